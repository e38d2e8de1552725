//! The one way into native code that can fail or panic.
//!
//! A driver failure is no error here: entry points return its code, and Java words the message.

pub(crate) use jni::errors::Error;
use jni::errors::ThrowRuntimeExAndDefault;
use jni::{Env, EnvUnowned};

/// Runs the body of a native method. A JNI error or a panic becomes a `RuntimeException`, unless a
/// Java exception is already pending.
pub(crate) fn enter<'local, T: Default>(
    env: &mut EnvUnowned<'local>,
    body: impl FnOnce(&mut Env<'local>) -> Result<T, Error>,
) -> T {
    env.with_env(body).resolve::<ThrowRuntimeExAndDefault>()
}
