//! `malloc` and `free`, which the device serves.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Outcome;
use super::interpret::Interpreter;
use crate::lanes::{Row, lanes};
use crate::program::Op;
use crate::{Fault, FaultKind};

/// Counts the calls of `free` in all launches, since one kernel may free what another has cached.
static FREES: AtomicU64 = AtomicU64::new(0);

/// A number that changes whenever an allocation that a worker has cached may have ended.
#[inline]
pub fn generation() -> u64 {
    FREES.load(Ordering::Acquire)
}

impl Interpreter<'_, '_> {
    pub fn malloc(&self, op: &Op, result: &mut Row) {
        let (device, sizes) = (self.context.grid.device, self.input(op, 0));
        for lane in lanes(self.path.mask) {
            result[lane] = device.malloc(sizes[lane]).unwrap_or(0);
        }
    }

    pub fn free(&mut self, op: &Op) -> Outcome {
        for lane in lanes(self.path.mask) {
            self.lane = lane;
            let address = self.input(op, 0)[lane];
            if address == 0 {
                continue;
            }
            let outcome = self.context.grid.device.free(address);
            FREES.fetch_add(1, Ordering::AcqRel);
            outcome.map_err(|problem| {
                let detail = format!("free was given {address:#x}, which {problem}");
                Fault::new(FaultKind::InvalidFree, detail)
            })?;
        }
        Ok(())
    }
}
