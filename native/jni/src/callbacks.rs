//! The natives of `Upcalls`: the C functions that the driver calls, which forward to Java.
//!
//! This uses JNI's own function table, because the driver's threads must attach as daemons or they
//! would keep the JVM from exiting, and the `jni` crate no longer offers that.

use std::cell::OnceCell as LocalCell;
use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use cuboid_sys::{CUasyncCallbackHandle, CUasyncNotificationInfo, CUlogLevel, CUresult, CUstream};
use jni::sys::{
    JNI_OK, JNI_VERSION_1_8, JNIEnv, JavaVM, JavaVMAttachArgs, jclass, jint, jlong, jmethodID,
    jvalue,
};
use once_cell::sync::OnceCell;

/// `Upcalls.dispatch`, and the JVM that it lives in.
struct Dispatcher {
    vm: *mut JavaVM,
    class: jclass,
    method: jmethodID,
}

// SAFETY: a JavaVM, a global reference and a method id are valid on every thread.
unsafe impl Send for Dispatcher {}
// SAFETY: as above, and none of them changes.
unsafe impl Sync for Dispatcher {}

static DISPATCHER: OnceCell<Dispatcher> = OnceCell::new();

/// Detaches a thread that we attached, when it ends.
struct Attachment(*mut JavaVM);

impl Drop for Attachment {
    fn drop(&mut self) {
        // SAFETY: the thread is ending, so it has no Java frames.
        unsafe { ((**self.0).v1_2.DetachCurrentThread)(self.0) };
    }
}

thread_local! {
    static ATTACHMENT: LocalCell<Attachment> = const { LocalCell::new() };
}

impl Dispatcher {
    /// # Safety
    ///
    /// `env` is the current thread's, and `class` is `Upcalls`.
    unsafe fn find(env: *mut JNIEnv, class: jclass) -> Option<Self> {
        // SAFETY: the caller's promise. A failed look-up leaves its exception for Java to see.
        unsafe {
            let functions = &(**env).v1_2;
            let (name, signature) = (c"dispatch".as_ptr(), c"(JJJJ)J".as_ptr());
            let method = (functions.GetStaticMethodID)(env, class, name, signature);
            let mut vm = null_mut();
            if method.is_null() || (functions.GetJavaVM)(env, &mut vm) != JNI_OK {
                return None;
            }
            let class = (functions.NewGlobalRef)(env, class);
            (!class.is_null()).then_some(Self { vm, class, method })
        }
    }

    /// The current thread's environment, or none if the JVM is shutting down.
    fn environment(&self) -> Option<*mut JNIEnv> {
        let mut env = null_mut();
        let mut thread = JavaVMAttachArgs {
            version: JNI_VERSION_1_8,
            name: c"cuboid-callback".as_ptr().cast_mut(),
            group: null_mut(),
        };
        // SAFETY: `vm` came from GetJavaVM, and the other pointers are to live locals.
        unsafe {
            let functions = &(**self.vm).v1_4;
            if (functions.GetEnv)(self.vm, &mut env, JNI_VERSION_1_8) != JNI_OK {
                let thread = (&raw mut thread).cast();
                if (functions.AttachCurrentThreadAsDaemon)(self.vm, &mut env, thread) != JNI_OK {
                    return None;
                }
                let _ = ATTACHMENT.try_with(|cell| _ = cell.get_or_init(|| Attachment(self.vm)));
            }
        }
        Some(env.cast())
    }
}

fn dispatch(user_data: *mut c_void, [first, second, third]: [jlong; 3]) -> jlong {
    let Some(dispatcher) = DISPATCHER.get() else {
        return 0;
    };
    let Some(env) = dispatcher.environment() else {
        return 0;
    };
    let arguments = [user_data as jlong, first, second, third].map(|j| jvalue { j });
    // SAFETY: `env` is this thread's, and the arguments match the method's signature.
    unsafe {
        let functions = &(**env).v1_2;
        let (class, method) = (dispatcher.class, dispatcher.method);
        let result = (functions.CallStaticLongMethodA)(env, class, method, arguments.as_ptr());
        // Only the uncaught exception handler's own failure gets here. This prints and clears it.
        if (functions.ExceptionCheck)(env) {
            (functions.ExceptionDescribe)(env);
        }
        result
    }
}

extern "C" fn host_function(user_data: *mut c_void) {
    dispatch(user_data, [0; 3]);
}

extern "C" fn stream_callback(stream: CUstream, status: CUresult, user_data: *mut c_void) {
    dispatch(user_data, [stream as jlong, status.into(), 0]);
}

extern "C" fn block_size_to_shared_memory(block_size: i32) -> usize {
    dispatch(null_mut(), [block_size.into(), 0, 0]) as usize
}

extern "C" fn async_notification(
    info: *mut CUasyncNotificationInfo,
    user_data: *mut c_void,
    handle: CUasyncCallbackHandle,
) {
    dispatch(user_data, [info as jlong, handle as jlong, 0]);
}

extern "C" fn log_message(
    user_data: *mut c_void,
    level: CUlogLevel,
    message: *mut c_char,
    length: usize,
) {
    dispatch(user_data, [level.into(), message as jlong, length as jlong]);
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_dev_cuboid_internal_natives_Upcalls_trampolineAddress(
    env: *mut JNIEnv,
    class: jclass,
    kind: jint,
) -> jlong {
    // SAFETY: the JVM passes this thread's environment and the declaring class.
    let found = DISPATCHER.get_or_try_init(|| unsafe { Dispatcher::find(env, class) }.ok_or(()));
    // In the order of `Upcalls.Kind`.
    let trampolines = [
        host_function as *const (),
        stream_callback as *const (),
        block_size_to_shared_memory as *const (),
        async_notification as *const (),
        log_message as *const (),
    ];
    match (found, trampolines.get(kind as usize)) {
        (Ok(_), Some(&trampoline)) => trampoline as jlong,
        _ => 0,
    }
}
