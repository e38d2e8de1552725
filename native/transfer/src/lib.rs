//! Plans and runs box copies between the GPU and host data that the driver cannot be given.
//!
//! A small copy is a single DMA (`direct`). A large one is cut into chunks (`geometry`, `plan`) that
//! pass through pinned memory (`ring`): worker threads pack or unpack them (`job`,
//! [`workers`]) while the calling thread keeps the DMA engine busy (`pipeline`, `lane`).
//!
//! The crate knows no JNI. Host data sits behind [`HostBox`], for which [`Rows`] can do the copying.

mod caches;
pub mod context;
mod copy;
mod cust_symbols;
pub mod devices;
mod direct;
mod far_side;
mod geometry;
mod host;
mod idling;
mod job;
mod lane;
mod packing;
pub mod pinned;
mod pipeline;
mod plan;
mod registration;
mod ring;
mod status;
pub mod workers;

pub use copy::{Limits, copy, release_idle_resources};
pub use host::{Direction, HostBox, Piece};
pub use packing::Rows;
pub use status::{Outcome, code_of};
