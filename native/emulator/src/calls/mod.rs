//! The emulated driver calls, each under its exact symbol.
//!
//! The build script exports every `pub fn` in this folder. Parameters come in C's order, with
//! pointers as `Ptr` and handles as `Id`.

#![allow(non_snake_case, clippy::too_many_arguments)]

pub mod advice;
pub mod array;
pub mod capture;
pub mod context;
mod control;
pub mod copy;
pub mod device;
pub mod event;
pub mod fill;
pub mod function;
pub mod graph;
pub mod graph_executable;
pub mod graph_node;
pub mod host_memory;
pub mod launch;
pub mod memory;
pub mod module;
pub mod pointer;
pub mod pool;
pub mod stream;
pub mod texture_object;
pub mod texture_reference;

mod prelude {
    pub use std::ffi::{c_char, c_void};
    pub use std::sync::Arc;

    pub use cuboid_sys::*;

    pub use crate::abi::{Kept, Ptr};
    pub(crate) use crate::error::ensure;
    pub use crate::error::{Error, Result, invalid, not_emulated, require};
    pub(crate) use crate::hardware;
    pub use crate::state::context::Context;
    pub use crate::state::stream::{LEGACY, Stream};
    pub use crate::state::{Id, Locked};
    pub use crate::work::Operation;
}
