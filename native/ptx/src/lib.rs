//! Loads PTX and runs its kernels on the CPU, with checks that a GPU does not make.
//!
//! Text goes through three stages:
//!
//! 1. `syntax` parses it into a tree that knows nothing about particular instructions.
//! 2. `decode` links the files and lowers each instruction, once, to the operations of `program`.
//! 3. `run` executes those a warp at a time, with blocks spread over threads. It shows `race` every
//!    access to shared memory and every synchronization.
//!
//! The crate owns no device memory. The caller describes it through [`Device`], and device
//! addresses are host addresses.
//!
//! ```
//! let module = cuboid_ptx::Module::load(
//!     ".version 8.0 .target sm_75 .address_size 64
//!      .visible .entry nothing(.param .u32 count, .param .u64 data) { ret; }",
//! )?;
//! assert_eq!(module.kernels()[0].parameters[1].offset, 8);
//! # Ok::<(), cuboid_ptx::LoadError>(())
//! ```

mod decode;
mod device;
mod error;
mod float;
mod host;
mod image;
mod lanes;
mod module;
mod program;
mod race;
mod run;
mod syntax;
mod types;

pub use device::{Allocation, Device, Handle, Launch, Rows};
pub use error::{Fault, FaultKind, LoadError, SourceLine};
pub use image::{AddressMode, Format, Image, Shape, Texture};
pub use module::{Kernel, Module, Parameter, Variable};
pub use race::RaceCheck;
