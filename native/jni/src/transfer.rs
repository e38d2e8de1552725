//! `Transfers` and `Workers`: the transfer engine, with a Java `HostBox` as its host side.

use crate::boundary::{self, Error};
use cuboid_sys::CUDA_MEMCPY3D;
use cuboid_transfer::{Direction, HostBox, Limits, code_of, context, workers};
use jni::objects::{Global, JClass, JMethodID, JObject, JValue};
use jni::signature::{Primitive, ReturnType};
use jni::sys::{jboolean, jint, jlong};
use jni::{Env, EnvUnowned, JavaVM, jni_sig, jni_str};
use once_cell::sync::OnceCell;
use std::sync::Arc;

struct Methods {
    exchange: JMethodID,
    request_workers: JMethodID,
}

impl Methods {
    fn get(env: &mut Env) -> Result<&'static Self, Error> {
        static METHODS: OnceCell<Methods> = OnceCell::new();
        METHODS.get_or_try_init(|| {
            let class = env.find_class(jni_str!("dev/cuboid/internal/transfer/HostBox"))?;
            Ok(Self {
                exchange: env.get_method_id(&class, jni_str!("exchange"), jni_sig!("(ZJJI)Z"))?,
                request_workers: env.get_method_id(
                    &class,
                    jni_str!("requestWorkers"),
                    jni_sig!("(I)Z"),
                )?,
            })
        })
    }
}

/// Every thread that calls this is a Java thread: the copy's caller, or a worker.
struct JavaBox {
    vm: JavaVM,
    object: Global<JObject<'static>>,
    methods: &'static Methods,
}

impl JavaBox {
    /// The methods catch what they can. An error on the way in, such as a stack overflow, counts
    /// as false, and must not stay pending while the thread goes on working.
    ///
    /// # Safety
    /// `method` takes these arguments, and returns a boolean.
    unsafe fn call(&self, method: JMethodID, arguments: &[jni::sys::jvalue]) -> bool {
        let returned = self.vm.with_top_local_frame(|env| {
            let boolean = ReturnType::Primitive(Primitive::Boolean);
            // SAFETY: the caller's promise.
            let result =
                unsafe { env.call_method_unchecked(&self.object, method, boolean, arguments) };
            result.inspect_err(|_| env.exception_clear())?.z()
        });
        returned.unwrap_or(false)
    }
}

impl HostBox for JavaBox {
    unsafe fn exchange(
        &self,
        direction: Direction,
        start: usize,
        staging: *mut u8,
        length: usize,
    ) -> bool {
        let arguments = [
            JValue::Bool(direction == Direction::Upload),
            JValue::Long(start as jlong),
            JValue::Long(staging as jlong),
            JValue::Int(length as jint),
        ];
        // SAFETY: the arguments match the signature in `Methods::get`.
        unsafe {
            self.call(
                self.methods.exchange,
                &arguments.map(|value| value.as_jni()),
            )
        }
    }

    fn request_workers(&self, count: usize) {
        // SAFETY: the argument matches the signature in `Methods::get`.
        unsafe {
            self.call(
                self.methods.request_workers,
                &[JValue::Int(count as jint).as_jni()],
            )
        };
    }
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
    description: jlong,
    stream: jlong,
    threads: jint,
    pinned_bytes: jlong,
) -> jint {
    boundary::enter(&mut env, |env| {
        let host = Arc::new(JavaBox {
            vm: env.get_java_vm()?,
            object: env.new_global_ref(&host)?,
            methods: Methods::get(env)?,
        });
        let direction = if upload {
            Direction::Upload
        } else {
            Direction::Download
        };
        let limits = Limits {
            threads: threads as usize,
            pinned_bytes: pinned_bytes as usize,
        };
        // SAFETY: the description lies in scratch memory. Java checks the host side's bounds, and
        // the driver those of the far side.
        let copy = || unsafe {
            let description = &*(description as *const CUDA_MEMCPY3D);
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
extern "system" fn Java_dev_cuboid_internal_transfer_Workers_serve<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
) {
    boundary::enter(&mut env, |_| {
        workers::serve();
        Ok(())
    })
}
