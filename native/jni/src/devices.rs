//! `Devices`: discovery, properties and pinned volumes. Each method returns the driver's code.

use crate::boundary;
use cuboid_sys::CUDA_SUCCESS;
use cuboid_transfer::{code_of, devices, pinned};
use jni::EnvUnowned;
use jni::objects::{JClass, JLongArray, JObjectArray, JString};
use jni::sys::{jint, jlong};

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_natives_Devices_count<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
    count: JLongArray<'local>,
) -> jint {
    boundary::enter(&mut env, |env| match devices::count() {
        Ok(devices) => count
            .set_region(env, 0, &[devices.into()])
            .map(|()| CUDA_SUCCESS),
        Err(code) => Ok(code),
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_natives_Devices_describe<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
    ordinal: jint,
    name: JObjectArray<'local, JString<'local>>,
    numbers: JLongArray<'local>,
) -> jint {
    boundary::enter(&mut env, |env| {
        let device = match devices::properties(ordinal as u32) {
            Ok(device) => device,
            Err(code) => return Ok(code),
        };
        let text = env.new_string(&device.name)?;
        name.set_element(env, 0, text)?;

        // In the order that `DeviceProperties` reads them.
        let mut values = vec![device.total_memory as jlong, device.max_pitch.into()];
        values.extend(device.compute_capability.map(jlong::from));
        values.extend(device.max_array_2d.map(jlong::from));
        values.extend(device.max_array_3d.map(jlong::from));
        values.extend(device.max_array_layered.map(jlong::from));
        numbers.set_region(env, 0, &values)?;
        Ok(CUDA_SUCCESS)
    })
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_natives_Devices_allocatePinned<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
    context: jlong,
    context_id: jlong,
    address_out: jlong,
    bytes: jlong,
) -> jint {
    let allocate = || {
        let allocated = pinned::allocate(bytes as usize);
        // SAFETY: `address_out` is aligned scratch memory.
        code_of(allocated.map(|address| unsafe { (address_out as *mut u64).write(address as u64) }))
    };
    // SAFETY: the objects pass a primary context.
    unsafe { boundary::enter_context(&mut env, context, context_id, allocate) }
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_natives_Devices_freePinned<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
    context: jlong,
    context_id: jlong,
    address: jlong,
) -> jint {
    boundary::enter(&mut env, |_| {
        // SAFETY: the objects pass the primary context that the memory was allocated in, and free
        // each allocation once, after its last use.
        let freed = unsafe { pinned::free(context as _, context_id as _, address as _) };
        Ok(code_of(freed))
    })
}
