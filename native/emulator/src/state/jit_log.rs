//! The options of the loader and the linker. Only those that ask for a report mean anything here.

use std::ffi::c_void;
use std::time::Instant;

use cuboid_sys::*;

use crate::abi::{Kept, Ptr};
use crate::error::{Result, ensure};

/// Where the application wants its reports. A linker keeps this until it is destroyed.
pub struct JitLog {
    /// Each option with the slot that holds its value, and the value that the slot started with.
    options: Vec<Kept<(CUjit_option, Ptr<*mut c_void>, usize)>>,
    started: Instant,
}

impl JitLog {
    pub fn read(count: u32, options: Ptr<CUjit_option>, values: Ptr<*mut c_void>) -> Result<Self> {
        let mut log = Self {
            options: Vec::new(),
            started: Instant::now(),
        };
        for (index, option) in options.read_all(count as usize)?.into_iter().enumerate() {
            ensure!(option < CU_JIT_NUM_OPTIONS, "{option} is no JIT option");
            let slot = values.at(index);
            log.options
                .push(Kept((option, slot, slot.read()? as usize)));
        }
        Ok(log)
    }

    /// Fills in the logs and the time for an outcome, and passes that on.
    pub fn report<T>(&self, outcome: Result<T>) -> Result<T> {
        let problem = outcome.as_ref().err().and_then(|it| it.detail.as_deref());
        self.write(
            CU_JIT_INFO_LOG_BUFFER,
            CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
            "",
        )?;
        self.write(
            CU_JIT_ERROR_LOG_BUFFER,
            CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
            problem.unwrap_or(""),
        )?;
        if let Some((slot, _)) = self.find(CU_JIT_WALL_TIME) {
            slot.cast()
                .write(self.started.elapsed().as_secs_f32() * 1000.0)?;
        }
        outcome
    }

    fn find(&self, wanted: CUjit_option) -> Option<(Ptr<*mut c_void>, usize)> {
        let Kept((_, slot, value)) = self.options.iter().find(|it| it.0.0 == wanted)?;
        Some((*slot, *value))
    }

    fn write(&self, buffer: CUjit_option, size: CUjit_option, text: &str) -> Result {
        let (Some((buffer, address)), Some((size, capacity))) =
            (self.find(buffer), self.find(size))
        else {
            return Ok(());
        };
        // The size is an unsigned int in a pointer's place.
        let capacity = capacity as u32 as usize;
        if address == 0 || capacity == 0 {
            return Ok(());
        }
        size.cast()
            .write(buffer.follow()?.write_text(text, capacity)?)
    }
}
