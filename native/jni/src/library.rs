//! `NativeLibrary`: opening the libraries that we bind.

use crate::boundary;
use jni::EnvUnowned;
use jni::objects::{JClass, JString};
use std::ffi::OsStr;

/// Returns the loader's complaint, or null on success.
fn open<'local>(
    mut env: EnvUnowned<'local>,
    library: &JString<'local>,
    open: fn(&OsStr) -> Result<(), String>,
) -> JString<'local> {
    boundary::enter(&mut env, |env| {
        match open(library.try_to_string(env)?.as_ref()) {
            Ok(()) => Ok(JString::default()),
            Err(reason) => env.new_string(reason),
        }
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_natives_NativeLibrary_openDriver<'local>(
    env: EnvUnowned<'local>,
    _class: JClass<'local>,
    library: JString<'local>,
) -> JString<'local> {
    open(env, &library, cuboid_sys::open_driver)
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_natives_NativeLibrary_openNvrtc<'local>(
    env: EnvUnowned<'local>,
    _class: JClass<'local>,
    library: JString<'local>,
) -> JString<'local> {
    open(env, &library, cuboid_sys::open_nvrtc)
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_natives_NativeLibrary_driverHasDevice<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
    library: JString<'local>,
) -> bool {
    boundary::enter(&mut env, |env| {
        Ok(cuboid_sys::driver_has_device(
            library.try_to_string(env)?.as_ref(),
        ))
    })
}
