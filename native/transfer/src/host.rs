//! The host side of a copy.

use cuboid_sys::{CUDA_ERROR_UNKNOWN, CUresult};

/// What a copy returns when its [`HostBox`] failed, which knows the true reason.
pub(crate) const HOST_FAILED: CUresult = CUDA_ERROR_UNKNOWN;

/// Which way a copy goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Upload,
    Download,
}

/// A box of host data, seen as its bytes in dense order: x fastest, with no gaps.
pub trait HostBox: Send + Sync {
    /// Moves `length` bytes, from byte `start` of the box on: into `staging` for an upload, and
    /// out of it for a download. Several threads call this at once, on disjoint ranges.
    ///
    /// Returns false if that failed. The box keeps the reason, and the copy is abandoned.
    ///
    /// # Safety
    /// `staging` is valid for `length` bytes, which nothing else touches during the call.
    unsafe fn exchange(
        &self,
        direction: Direction,
        start: usize,
        staging: *mut u8,
        length: usize,
    ) -> bool;

    /// Asks that this many threads be in [`crate::workers::serve`]. A copy completes without them.
    fn request_workers(&self, count: usize);
}
