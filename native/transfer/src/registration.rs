//! Pinning memory of our own by registering it with the driver, which not every system allows.

use crate::status::{Outcome, check};
use cuboid_sys::*;

/// The driver's answer to a request to pin memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Registration {
    /// The current context pins the memory now.
    Made,
    /// Another context pins it already.
    HeldElsewhere,
    /// The system pins no more memory, or none at all. Nothing is wrong with the context.
    Refused,
}

/// Asks the driver to pin memory, so that every context can copy it at the speed of the bus.
///
/// # Safety
/// The memory stays mapped until it is unregistered, or the current context has ended.
pub(crate) unsafe fn register(memory: *mut u8, bytes: usize) -> Outcome<Registration> {
    // SAFETY: the caller's promise.
    match unsafe { cuMemHostRegister_v2(memory.cast(), bytes, CU_MEMHOSTREGISTER_PORTABLE as _) } {
        CUDA_SUCCESS => Ok(Registration::Made),
        CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED => Ok(Registration::HeldElsewhere),
        // Our arguments are valid, so an invalid value too can only be the system's objection.
        CUDA_ERROR_NOT_SUPPORTED
        | CUDA_ERROR_NOT_PERMITTED
        | CUDA_ERROR_OUT_OF_MEMORY
        | CUDA_ERROR_OPERATING_SYSTEM
        | CUDA_ERROR_INVALID_VALUE => Ok(Registration::Refused),
        code => Err(code),
    }
}

/// Ends a registration, after the work queued on the device. One that has ended already, as it does
/// with its context, is no error.
///
/// # Safety
/// `memory` was given to [`register`], and no work that uses it is queued afterwards.
pub(crate) unsafe fn unregister(memory: *mut u8) -> Outcome {
    // SAFETY: the caller's promise.
    match unsafe { cuMemHostUnregister(memory.cast()) } {
        CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED => Ok(()),
        code => check(code),
    }
}

/// Spaces out the attempts to pin memory once the driver has refused one.
///
/// A refusal may take longer than the copy that asked. It need not be final either, since the
/// program may free other pinned memory. So each refusal doubles the number of copies that go by
/// without asking.
#[derive(Default)]
pub(crate) struct Backoff {
    copies_to_skip: u32,
    latest_gap: u32,
}

impl Backoff {
    const FIRST_GAP: u32 = 16;
    const LONGEST_GAP: u32 = 4096;

    /// Counts a copy that lacks pinned memory, and returns whether it should ask for some.
    pub fn allows_attempt(&mut self) -> bool {
        let is_due = self.copies_to_skip == 0;
        self.copies_to_skip = self.copies_to_skip.saturating_sub(1);
        is_due
    }

    pub fn note_refusal(&mut self) {
        self.latest_gap = (2 * self.latest_gap).clamp(Self::FIRST_GAP, Self::LONGEST_GAP);
        self.copies_to_skip = self.latest_gap;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gaps_between_refused_attempts_double_up_to_a_limit() {
        let mut backoff = Backoff::default();
        let mut skipped_before_attempt = || {
            let skipped = (0..).take_while(|_| !backoff.allows_attempt()).count();
            backoff.note_refusal();
            skipped
        };
        let gaps = [0, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 4096];
        assert_eq!(gaps.map(|_| skipped_before_attempt()), gaps);
    }
}
