//! The memory of pinned host volumes, which belongs to the current context.

use crate::cust_symbols::with_true_code;
use crate::status::Outcome;
use cust::memory::{cuda_free_locked, cuda_malloc_locked};

/// Allocates uninitialised page-locked memory.
pub fn allocate(bytes: usize) -> Outcome<*mut u8> {
    // SAFETY: only the address leaves here, so nothing reads the uninitialised bytes.
    with_true_code(unsafe { cuda_malloc_locked(bytes) })
}

/// Frees page-locked memory, after the work queued on the device.
///
/// # Safety
/// `address` came from [`allocate`], and nothing uses it afterwards.
pub unsafe fn free(address: *mut u8) -> Outcome {
    // SAFETY: the caller's promise.
    with_true_code(unsafe { cuda_free_locked(address) })
}
