//! A Java `HostBox` as the host side of the transfer engine.

use crate::boundary::Error;
use crate::critical::ArrayAccess;
use cuboid_transfer::{Direction, HostBox, Piece, Rows};
use jni::objects::{Global, JMethodID, JObject, JValue};
use jni::signature::{Primitive, ReturnType};
use jni::sys::{jint, jlong, jvalue};
use jni::{Env, JavaVM, jni_sig, jni_str};

/// The methods that the engine calls on a `HostBox`.
///
/// Java keeps these for us, and no static may. A method id ends with its class, whereas this
/// library and its statics can outlive a class loader and go on to serve the next one.
#[derive(Clone, Copy)]
pub(crate) struct Methods {
    exchange: JMethodID,
    request_workers: JMethodID,
}

impl Methods {
    /// Looks them up in the class loader of the native method that is running.
    pub fn find(env: &mut Env) -> Result<Self, Error> {
        let class = env.find_class(jni_str!("dev/cuboid/internal/transfer/HostBox"))?;
        Ok(Self {
            exchange: env.get_method_id(&class, jni_str!("exchange"), jni_sig!("(ZJJI)Z"))?,
            request_workers: env.get_method_id(
                &class,
                jni_str!("requestWorkers"),
                jni_sig!("(I)Z"),
            )?,
        })
    }
}

/// Every thread that calls this is a Java thread: the copy's caller, or a worker.
pub(crate) struct JavaBox {
    vm: JavaVM,
    object: Global<JObject<'static>>,
    methods: Methods,
    /// The one array that holds the box, if it can be reached directly.
    flat: Option<(Global<JObject<'static>>, Rows, ArrayAccess)>,
}

impl JavaBox {
    /// # Safety
    /// `object` is a `HostBox` of the class that `methods` were found in. `array` is null, or a
    /// primitive array that holds all its `rows`.
    pub unsafe fn new(
        env: &mut Env,
        object: &JObject,
        methods: Methods,
        array: &JObject,
        rows: Rows,
    ) -> Result<Self, Error> {
        let access = match array.is_null() {
            true => None,
            false => ArrayAccess::begin(env)?,
        };
        Ok(Self {
            vm: env.get_java_vm()?,
            object: env.new_global_ref(object)?,
            methods,
            flat: match access {
                Some(access) => Some((env.new_global_ref(array)?, rows, access)),
                None => None,
            },
        })
    }

    /// The methods catch what they can. An error on the way in, such as a stack overflow, counts
    /// as false, and must not stay pending while the thread goes on working.
    ///
    /// # Safety
    /// `method` takes these arguments, and returns a boolean.
    unsafe fn call(
        &self,
        env: &mut Env,
        method: JMethodID,
        arguments: &[jvalue],
    ) -> Result<bool, Error> {
        let boolean = ReturnType::Primitive(Primitive::Boolean);
        // SAFETY: the caller's promise.
        let result = unsafe { env.call_method_unchecked(&self.object, method, boolean, arguments) };
        result.inspect_err(|_| env.exception_clear())?.z()
    }
}

impl HostBox for JavaBox {
    unsafe fn exchange(&self, piece: Piece) -> bool {
        let moved = self.vm.with_top_local_frame(|env| {
            if let Some((array, rows, access)) = &self.flat {
                // SAFETY: `new` was promised that the rows lie in the array, and the caller vouches
                // for the piece.
                let exchange = |memory| unsafe { rows.exchange(memory, piece) };
                // SAFETY: the global reference keeps the array alive, and `exchange` only copies.
                if unsafe { access.with_elements(env, array.as_raw(), exchange) } {
                    return Ok(true);
                }
            }
            let arguments = [
                JValue::Bool(piece.direction == Direction::Upload),
                JValue::Long(piece.start as jlong),
                JValue::Long(piece.staging as jlong),
                JValue::Int(piece.length as jint),
            ];
            // SAFETY: the arguments match the signature in `Methods::find`.
            unsafe { self.call(env, self.methods.exchange, &arguments.map(|it| it.as_jni())) }
        });
        moved.unwrap_or(false)
    }

    fn request_workers(&self, count: usize) {
        let arguments = [JValue::Int(count as jint).as_jni()];
        // Without workers a copy is only slower.
        let _ = self.vm.with_top_local_frame(|env| {
            // SAFETY: the argument matches the signature in `Methods::find`.
            unsafe { self.call(env, self.methods.request_workers, &arguments) }
        });
    }
}
