//! The one way into native code that can fail or panic.
//!
//! A driver failure is no error here: entry points return its code, and Java words the message.

use cuboid_sys::CUresult;
pub(crate) use jni::errors::Error;
use jni::errors::ThrowRuntimeExAndDefault;
use jni::sys::jlong;
use jni::{Env, EnvUnowned};

/// Runs the body of a native method. A JNI error or a panic becomes a `RuntimeException`, unless a
/// Java exception is already pending.
pub(crate) fn enter<'local, T: Default>(
    env: &mut EnvUnowned<'local>,
    body: impl FnOnce(&mut Env<'local>) -> Result<T, Error>,
) -> T {
    env.with_env(body).resolve::<ThrowRuntimeExAndDefault>()
}

/// Runs a body that makes no JNI calls, with a context current.
///
/// # Safety
/// `context` is the handle of a primary context.
pub(crate) unsafe fn enter_context(
    env: &mut EnvUnowned,
    context: jlong,
    context_id: jlong,
    body: impl FnOnce() -> CUresult,
) -> CUresult {
    enter(env, |_| {
        // SAFETY: the caller's promise.
        Ok(unsafe { cuboid_transfer::context::within(context as _, context_id as _, body) })
    })
}
