//! The exports, and what happens around every call.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cuboid_sys::*;

use crate::abi::FromC;
use crate::error::{self, Error, Result, require};
use crate::state::Locked;
use crate::work::inside_host_function;

include!(concat!(env!("OUT_DIR"), "/exports.rs"));

/// Calls that report on the emulator or set it up. They need no `cuInit`, and are neither counted
/// nor failed on request.
const UNCOUNTED: [&str; 4] = [
    "cuGetErrorName",
    "cuGetErrorString",
    "cuCtxGetLimit",
    "cuCtxSetLimit",
];

/// Calls that only name a context or make it current. A GPU answers them even after a fault, and
/// code that frees anything relies on that, so they are neither counted nor failed on request.
const BOOKKEEPING: [&str; 5] = [
    "cuCtxGetId",
    "cuCtxGetCurrent",
    "cuCtxSetCurrent",
    "cuCtxPushCurrent_v2",
    "cuCtxPopCurrent_v2",
];

/// Parts of the names of the calls that give something back.
const RELEASING: [&str; 5] = ["Free", "Destroy", "Unload", "Unregister", "Release"];

fn enter(name: &str, call: impl FnOnce(&mut Locked) -> Result) -> CUresult {
    let outcome = catching(|| {
        let driver = &mut Locked::acquire();
        if UNCOUNTED.contains(&name) {
            return call(driver);
        }
        if inside_host_function() {
            let detail = format!("a host function or stream callback called {name}");
            return Err(Error::new(CUDA_ERROR_NOT_PERMITTED, detail));
        }
        let ready = driver.initialized || matches!(name, "cuInit" | "cuDriverGetVersion");
        require(ready, CUDA_ERROR_NOT_INITIALIZED)?;
        if BOOKKEEPING.contains(&name) {
            return call(driver);
        }
        let Some(failure) = driver.settings.count_call(name) else {
            return call(driver);
        };
        // No caller could recover from a release that did nothing, so no leak test could pass.
        if RELEASING.iter().any(|part| name.contains(part)) {
            call(driver)?;
        }
        Err(failure)
    });
    outcome.map_or_else(error::remember, |()| CUDA_SUCCESS)
}

fn unsupported(name: &str) -> CUresult {
    error::remember(error::not_emulated(name))
}

/// Turns a panic into an error.
pub fn catching(body: impl FnOnce() -> Result) -> Result {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let detail = format!("a bug in the emulator: {}", message(&*panic));
        Err(Error::new(CUDA_ERROR_UNKNOWN, detail))
    })
}

fn message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref().copied()).unwrap_or("")
}
