//! `NativeMemory`: direct buffers to addresses and back.

use crate::boundary;
use jni::EnvUnowned;
use jni::objects::{JByteBuffer, JClass};
use jni::sys::{jint, jlong};

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_natives_NativeMemory_address<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
    buffer: JByteBuffer<'local>,
) -> jlong {
    boundary::enter(&mut env, |env| {
        Ok(env.get_direct_buffer_address(&buffer)? as jlong)
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_natives_NativeMemory_newBuffer<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
    address: jlong,
    bytes: jint,
) -> JByteBuffer<'local> {
    boundary::enter(&mut env, |env| {
        // SAFETY: the Java caller uses the buffer only while the memory is valid.
        unsafe { env.new_direct_byte_buffer(address as *mut u8, bytes as usize) }
    })
}
