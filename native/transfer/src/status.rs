//! Driver result codes as Rust results.

use cuboid_sys::{CUDA_SUCCESS, CUresult};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A value, or the code of the driver call that failed.
pub type Outcome<T = ()> = Result<T, CUresult>;

pub(crate) fn check(code: CUresult) -> Outcome {
    if code == CUDA_SUCCESS {
        Ok(())
    } else {
        Err(code)
    }
}

/// The driver's code for an outcome.
pub fn code_of(outcome: Outcome) -> CUresult {
    outcome.err().unwrap_or(CUDA_SUCCESS)
}

/// Locks a pool. Each is consistent between any two statements, so poison means nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
