//! Errors, and the explanations that `cuGetErrorString` gives for them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CString, c_char};
use std::sync::Arc;
use std::time::Instant;

use cuboid_sys::*;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A result code, with what the emulator knows beyond it.
#[derive(Clone, Debug)]
pub struct Error {
    pub code: CUresult,
    pub detail: Option<Arc<str>>,
}

impl Error {
    pub fn new(code: CUresult, detail: impl Into<String>) -> Self {
        let detail = Some(detail.into().into());
        Self { code, detail }
    }
}

impl From<CUresult> for Error {
    fn from(code: CUresult) -> Self {
        Self { code, detail: None }
    }
}

pub fn require(condition: bool, code: CUresult) -> Result {
    if condition { Ok(()) } else { Err(code.into()) }
}

/// Fails with `CUDA_ERROR_INVALID_VALUE` unless the condition holds, with an optional explanation.
macro_rules! ensure {
    ($condition:expr) => {
        $crate::error::require($condition, cuboid_sys::CUDA_ERROR_INVALID_VALUE)?
    };
    ($condition:expr, $($detail:tt)+) => {
        if !$condition {
            return Err($crate::error::invalid(format!($($detail)+)));
        }
    };
}
pub(crate) use ensure;

pub fn invalid(detail: impl Into<String>) -> Error {
    Error::new(CUDA_ERROR_INVALID_VALUE, detail)
}

/// The error for a feature that a GPU has and the emulator lacks.
pub fn not_emulated(feature: &str) -> Error {
    let detail = format!("the emulator lacks {feature}");
    Error::new(CUDA_ERROR_NOT_SUPPORTED, detail)
}

/// An error, and when it happened.
pub type Occurrence = (Instant, Error);

thread_local! {
    /// This thread's latest error of each code.
    static LATEST: RefCell<HashMap<CUresult, Occurrence>> = RefCell::default();
    /// Keeps each string that was handed out until the same code is asked about again.
    static HANDED_OUT: RefCell<HashMap<CUresult, CString>> = RefCell::default();
}

/// Notes an error that a call is about to return.
pub fn remember(error: Error) -> CUresult {
    let code = error.code;
    // A call from a thread's last destructors finds the storage gone, and goes unexplained.
    let _ = LATEST.try_with(|latest| latest.borrow_mut().insert(code, (Instant::now(), error)));
    code
}

/// The text for a code, followed by the detail of its latest occurrence.
///
/// `fault` is the latest kernel fault. It counts on every thread, since the one that asks is often
/// not the one that waited.
pub fn describe(code: CUresult, fault: Option<&Occurrence>) -> Option<*const c_char> {
    let name = error_name(code)?.to_string_lossy();
    let mut text = match name.strip_prefix("CUDA_ERROR_") {
        Some(words) => words.replace('_', " ").to_lowercase(),
        None => "no error".to_owned(),
    };
    let own = LATEST.with_borrow(|latest| latest.get(&code).cloned());
    let candidates = own.iter().chain(fault.filter(|it| it.1.code == code));
    let latest = candidates.max_by_key(|(time, _)| time);
    if let Some(detail) = latest.and_then(|(_, error)| error.detail.as_ref()) {
        text = format!("{text}: {}", detail.replace('\0', " "));
    }
    let text = CString::new(text).ok()?;
    HANDED_OUT
        .with_borrow_mut(|strings| Some(strings.entry(code).insert_entry(text).get().as_ptr()))
}
