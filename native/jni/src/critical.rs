//! Brief direct access to a Java array, for the copies that the JVM's own loops are too slow for.
//!
//! A critical section holds the collector up. That is harmless for the microseconds of one piece,
//! but a thread that needs a full collection tries only three times before it throws
//! `OutOfMemoryError`, and busy workers would be in its way each time. So whoever is kept waiting by
//! a collection closes the door for a while, and pieces go through Java until it opens again.

use jni::Env;
use jni::objects::{JByteArray, Weak};
use jni::sys::{JNI_ABORT, JNIEnv, jarray};
use once_cell::sync::{Lazy, OnceCell};
use std::ptr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Entering or leaving takes 50 ns. Longer than this, the thread was interrupted or the JVM paused.
const PAUSE: Duration = Duration::from_micros(20);
const CLOSED_FOR: Duration = Duration::from_millis(200);

static EPOCH: Lazy<Instant> = Lazy::new(Instant::now);
static CLOSED_UNTIL_MICROS: AtomicU64 = AtomicU64::new(0);

/// Young garbage, so gone after any collection. It tells those from mere interruptions.
static CANARY: Mutex<Option<Weak<JByteArray<'static>>>> = Mutex::new(None);

struct Section {
    env: *mut JNIEnv,
    array: jarray,
    elements: *mut u8,
}

impl Section {
    /// # Safety
    /// `array` is a live reference to a primitive array. Until the drop, the thread makes no other
    /// JNI call and waits for nothing.
    unsafe fn enter(env: &Env, array: jarray) -> Option<Self> {
        let env = env.get_raw();
        // SAFETY: the caller's promise. jni's wrapper would need to know the element type.
        let elements =
            unsafe { ((**env).v1_2.GetPrimitiveArrayCritical)(env, array, ptr::null_mut()) };
        (!elements.is_null()).then(|| Self {
            env,
            array,
            elements: elements.cast(),
        })
    }
}

impl Drop for Section {
    fn drop(&mut self) {
        let Self {
            env,
            array,
            elements,
        } = *self;
        // SAFETY: this undoes `enter`. The elements are the array's own, so none are copied back.
        unsafe {
            ((**env).v1_2.ReleasePrimitiveArrayCritical)(env, array, elements.cast(), JNI_ABORT)
        }
    }
}

/// Whether critical sections reach the array itself. Under `-Xcheck:jni` each copies all of it.
pub(crate) fn is_direct(env: &mut Env) -> jni::errors::Result<bool> {
    static IS_DIRECT: OnceCell<bool> = OnceCell::new();
    IS_DIRECT
        .get_or_try_init(|| {
            *CANARY.lock().unwrap_or_else(PoisonError::into_inner) = Some(new_canary(env)?);
            let probe = JByteArray::new(env, 1)?;
            // SAFETY: the array is ours, and critical sections may nest.
            let enter = || unsafe { Section::enter(env, probe.as_raw()) };
            let (outer, inner) = (enter(), enter());
            let sections = outer.as_ref().zip(inner.as_ref());
            Ok(sections.is_some_and(|(outer, inner)| outer.elements == inner.elements))
        })
        .copied()
}

/// Runs `work` on the array's elements, or returns false if the collector needs to be left alone.
///
/// # Safety
/// [`is_direct`] holds, `array` is a live reference to a primitive array, and `work` only copies.
pub(crate) unsafe fn with_elements(
    env: &mut Env,
    array: jarray,
    work: impl FnOnce(*mut u8),
) -> bool {
    let before_entry = EPOCH.elapsed();
    if before_entry.as_micros() < CLOSED_UNTIL_MICROS.load(Relaxed).into() {
        return false;
    }
    // SAFETY: the caller's promise.
    let Some(section) = (unsafe { Section::enter(env, array) }) else {
        return false;
    };
    let entered_at_once = EPOCH.elapsed() - before_entry < PAUSE;
    if entered_at_once {
        work(section.elements);
    }
    let before_exit = EPOCH.elapsed();
    drop(section);
    if !entered_at_once || EPOCH.elapsed() - before_exit >= PAUSE {
        close_if_collected(env);
    }
    entered_at_once
}

fn close_if_collected(env: &mut Env) {
    let mut canary = CANARY.lock().unwrap_or_else(PoisonError::into_inner);
    if canary
        .as_ref()
        .is_some_and(|it| matches!(it.is_garbage_collected(env), Ok(false)))
    {
        return;
    }
    CLOSED_UNTIL_MICROS.store((EPOCH.elapsed() + CLOSED_FOR).as_micros() as u64, Relaxed);
    // A heap too full for a new one leaves none, which keeps the door closing.
    *canary = new_canary(env).inspect_err(|_| env.exception_clear()).ok();
}

fn new_canary(env: &mut Env) -> jni::errors::Result<Weak<JByteArray<'static>>> {
    env.with_local_frame(1, |env| {
        let garbage = JByteArray::new(env, 1)?;
        env.new_weak_ref(garbage)
    })
}
