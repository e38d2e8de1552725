//! `Transfers` and `Workers`: the transfer engine's entry points.

use crate::boundary;
use crate::critical;
use crate::host_box::{JavaBox, Methods};
use cuboid_sys::CUDA_MEMCPY3D;
use cuboid_transfer::{Direction, Limits, Rows, code_of, context, workers};
use jni::EnvUnowned;
use jni::objects::{JClass, JObject};
use jni::sys::{jboolean, jint, jlong};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Returns the address of the [`Methods`]. They are never freed: each class loader asks once.
#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_transfer_Transfers_findHostMethods<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
) -> jlong {
    boundary::enter(&mut env, |env| {
        Ok(Box::into_raw(Box::new(Methods::find(env)?)) as jlong)
    })
}

/// Context 0 means the thread's current one.
#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_transfer_Transfers_copy<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
    context: jlong,
    context_id: jlong,
    upload: jboolean,
    host: JObject<'local>,
    host_methods: jlong,
    array: JObject<'local>,
    offset: jlong,
    pitch: jlong,
    slice_pitch: jlong,
    width: jlong,
    height: jlong,
    depth: jlong,
    description: jlong,
    stream: jlong,
    threads: jint,
    pinned_bytes: jlong,
) -> jint {
    boundary::enter(&mut env, |env| {
        // SAFETY: the description lies in scratch memory.
        let description = unsafe { &*(description as *const CUDA_MEMCPY3D) };
        let described = [
            description.WidthInBytes,
            description.Height,
            description.Depth,
        ];
        let bytes = described.into_iter().fold(1, usize::saturating_mul);
        assert!(
            array.is_null() || bytes <= (width * height * depth) as usize,
            "the copy is larger than its host side"
        );
        let rows = Rows {
            offset: offset as usize,
            pitch: pitch as usize,
            slice_pitch: slice_pitch as usize,
            width: width as usize,
            height: height as usize,
        };
        // SAFETY: the address is what `findHostMethods` gave to the class that is calling.
        let methods = unsafe { *(host_methods as *const Methods) };
        // SAFETY: `HostBox.of` has checked the rows against the array.
        let host = Arc::new(unsafe { JavaBox::new(env, &host, methods, &array, rows)? });
        let direction = if upload {
            Direction::Upload
        } else {
            Direction::Download
        };
        let limits = Limits {
            threads: threads as usize,
            pinned_bytes: pinned_bytes as usize,
        };
        // SAFETY: Java checks the host side's bounds, and the driver those of the far side.
        let copy = || unsafe {
            code_of(cuboid_transfer::copy(
                direction,
                host,
                description,
                stream as _,
                limits,
            ))
        };
        Ok(match context {
            0 => copy(),
            // SAFETY: the objects pass a primary context.
            _ => unsafe { context::within(context as _, context_id as _, copy) },
        })
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_transfer_Transfers_releaseIdleResources<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
    context: jlong,
    context_id: jlong,
) -> jint {
    let release = || code_of(cuboid_transfer::release_idle_resources());
    // SAFETY: the objects pass a primary context.
    unsafe { boundary::enter_context(&mut env, context, context_id, release) }
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_transfer_Transfers_arrayCopies(
    _env: EnvUnowned,
    _class: JClass,
) -> jlong {
    critical::ARRAY_COPIES.load(Relaxed) as jlong
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_transfer_Transfers_packedCopies(
    _env: EnvUnowned,
    _class: JClass,
) -> jlong {
    critical::PACKED_COPIES.load(Relaxed) as jlong
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_transfer_Workers_serve<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
) {
    boundary::enter(&mut env, |_| {
        workers::serve();
        Ok(())
    })
}
