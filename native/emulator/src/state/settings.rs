//! What a test can adjust.

use cuboid_ptx::RaceCheck;
use cuboid_sys::*;

use crate::error::Error;
use crate::hardware::{H100, Model};

pub const MAX_DEVICES: usize = 16;

pub struct Settings {
    pub devices: usize,
    pub model: Model,
    /// The bytes of each device.
    pub memory: usize,
    pub check_padding: bool,
    pub races: RaceCheck,
    /// Whether a fault spoils its whole device for good, and not just its context.
    pub lasting_faults: bool,
    /// The most bytes that `cuMemHostRegister` keeps registered at once. Zero means that the call
    /// is not supported at all.
    pub registration_limit: usize,
    /// The registrations so far that the limit has refused.
    pub refused_registrations: usize,
    /// The calls so far that could have been failed.
    pub calls: usize,
    /// Counts down to the call that is to fail. Zero when none is.
    pub calls_until_failure: usize,
    pub failure_code: CUresult,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            devices: 1,
            model: H100,
            memory: 8 << 30,
            check_padding: true,
            races: RaceCheck::Warn,
            lasting_faults: false,
            registration_limit: usize::MAX,
            refused_registrations: 0,
            calls: 0,
            calls_until_failure: 0,
            failure_code: CUDA_ERROR_UNKNOWN,
        }
    }
}

impl Settings {
    /// Counts a call, and returns its error if it is the one to fail.
    pub fn count_call(&mut self, name: &str) -> Option<Error> {
        self.calls += 1;
        self.calls_until_failure = self.calls_until_failure.checked_sub(1)?;
        (self.calls_until_failure == 0).then(|| {
            let detail = format!("the emulator was told to fail this call of {name}");
            Error::new(self.failure_code, detail)
        })
    }
}
