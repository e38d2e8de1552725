//! Stream memory operations: writing a word, and waiting for one to change.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use cuboid_sys::*;

use crate::error::{Result, ensure};
use crate::state::context::Context;
use crate::state::memory::Block;
use crate::state::{Driver, Id, Locked};

const POLL_INTERVAL: Duration = Duration::from_micros(200);

#[derive(Clone, Copy)]
pub enum Action {
    Write,
    Wait(CUstreamWaitValue_flags),
}

pub struct Signal {
    action: Action,
    address: u64,
    /// The bytes of the word: 4 or 8.
    size: usize,
    value: u64,
    block: Arc<Block>,
}

impl Signal {
    pub fn new(
        driver: &Driver,
        action: Action,
        address: u64,
        size: usize,
        value: u64,
    ) -> Result<Self> {
        ensure!(address.is_multiple_of(size as u64));
        let block = driver.memory.locate(address, size)?;
        Ok(Self {
            action,
            address,
            size,
            value,
            block,
        })
    }

    pub fn run(&self, context: Id<Context>) -> Result {
        self.block.check_still_live()?;
        match self.action {
            Action::Write => self.store(),
            Action::Wait(condition) => {
                while !self.holds(condition) && Locked::acquire().healthy(context).is_ok() {
                    thread::sleep(POLL_INTERVAL);
                }
            }
        }
        Ok(())
    }

    fn store(&self) {
        // SAFETY: `new` checked the alignment, and the bounds against the block that we hold.
        unsafe {
            match self.size {
                4 => AtomicU32::from_ptr(self.address as _)
                    .store(self.value as u32, Ordering::Release),
                _ => AtomicU64::from_ptr(self.address as _).store(self.value, Ordering::Release),
            }
        }
    }

    fn holds(&self, condition: CUstreamWaitValue_flags) -> bool {
        // SAFETY: as in `store`.
        let word = unsafe {
            match self.size {
                4 => u64::from(AtomicU32::from_ptr(self.address as _).load(Ordering::Acquire)),
                _ => AtomicU64::from_ptr(self.address as _).load(Ordering::Acquire),
            }
        };
        // With the word in the top bits, one comparison serves both sizes.
        let unused_bits = 64 - 8 * self.size;
        match condition {
            CU_STREAM_WAIT_VALUE_EQ => word == self.value,
            CU_STREAM_WAIT_VALUE_AND => word & self.value != 0,
            CU_STREAM_WAIT_VALUE_NOR => !(word | self.value) << unused_bits != 0,
            _ => (word.wrapping_sub(self.value) << unused_bits) as i64 >= 0,
        }
    }
}
