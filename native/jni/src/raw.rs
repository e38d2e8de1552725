//! One entry point for each described function. They take primitives only, and cannot panic.

include!(concat!(env!("OUT_DIR"), "/raw.rs"));
