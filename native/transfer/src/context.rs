//! Running work in a context without disturbing the thread's own.

use crate::status::{Outcome, check};
use cuboid_sys::*;
use std::ptr;

/// Runs `work` with a primary context current, then restores the thread's context.
///
/// A reset keeps the handle and changes the id. The result is then
/// `CUDA_ERROR_CONTEXT_IS_DESTROYED`, and `work` does not run.
///
/// # Safety
/// `handle` must have come from `cuDevicePrimaryCtxRetain`.
pub unsafe fn within(handle: CUcontext, id: u64, work: impl FnOnce() -> CUresult) -> CUresult {
    // SAFETY: a primary context's handle stays valid for the life of the process.
    match unsafe { id_of(handle) } {
        Ok(actual) if actual == id => {}
        Ok(_) => return CUDA_ERROR_CONTEXT_IS_DESTROYED,
        Err(code) => return code,
    }
    // SAFETY: as above.
    if let Err(code) = check(unsafe { cuCtxPushCurrent_v2(handle) }) {
        return code;
    }
    let _pop = PopOnDrop;
    work()
}

struct PopOnDrop;

impl Drop for PopOnDrop {
    fn drop(&mut self) {
        let mut popped = ptr::null_mut();
        // SAFETY: `popped` is a valid out-parameter.
        unsafe { cuCtxPopCurrent_v2(&mut popped) };
    }
}

/// Tells whether the context that a copy began in still lives.
///
/// Other code may reset or destroy it at any moment, and the driver does not always say so. A copy
/// within host memory makes no driver call that could fail. And once the primary context has been
/// retained again, its handle works as before, while the copy's addresses, stream and events may
/// belong to someone else. So a copy asks before it hands any of those to the driver, and again at
/// its end. It is the same cheap question that precedes every launch.
#[derive(Clone, Copy)]
pub(crate) struct Watch {
    pub id: u64,
}

impl Watch {
    pub fn of_current() -> Outcome<Self> {
        current_id().map(|id| Self { id })
    }

    /// Fails with `CUDA_ERROR_CONTEXT_IS_DESTROYED` if the context has ended.
    pub fn check(self) -> Outcome {
        match current_id() {
            Ok(id) if id == self.id => Ok(()),
            Ok(_) | Err(CUDA_ERROR_INVALID_CONTEXT) => Err(CUDA_ERROR_CONTEXT_IS_DESTROYED),
            Err(code) => Err(code),
        }
    }
}

/// The id of the thread's current context. Unlike handles, ids are never reused.
pub(crate) fn current_id() -> Outcome<u64> {
    // SAFETY: the null handle means the current context.
    unsafe { id_of(ptr::null_mut()) }
}

pub(crate) fn current_device() -> Outcome<CUdevice> {
    let mut device = 0;
    // SAFETY: `device` is a valid out-parameter.
    check(unsafe { cuCtxGetDevice(&mut device) })?;
    Ok(device)
}

unsafe fn id_of(handle: CUcontext) -> Outcome<u64> {
    let mut id = 0;
    // SAFETY: the caller vouches for the handle, and `id` is a valid out-parameter.
    check(unsafe { cuCtxGetId(handle, &mut id) })?;
    Ok(id)
}
