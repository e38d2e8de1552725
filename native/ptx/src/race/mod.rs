//! Finds races on the shared memory of one block.
//!
//! Two accesses race if they touch the same byte from different threads, at least one of them
//! writes, and no synchronization orders them. The verdict does not depend on the order in which the
//! interpreter happened to run the two: a race is found even when the kernel's result is right.
//!
//! - `order` follows the synchronization, and answers whether an earlier access is ordered before
//!   what a thread does now.
//! - `shadow` remembers the latest accesses to each part of shared memory, and compares every new
//!   access with them.
//! - `postponed` keeps most reads away from the shadow, for speed.
//! - `copies` knows which `cp.async` copies a thread has yet to wait for.
//!
//! Wherever these simplify, they err towards calling two accesses ordered, or forget an access. So an
//! unusual race may be missed, but a synchronized kernel is not accused.
//!
//! The rules are those of compute-sanitizer's racecheck, so that a kernel gets one verdict from both:
//! `volatile` orders nothing, a shuffle does not publish writes, a write of the value that is already
//! there is harmless, and nobody may touch the target of an asynchronous copy before the wait. In
//! addition, locks and flags that are built from fences and atomics are honoured, as PTX's memory
//! model does.

mod copies;
mod order;
mod postponed;
mod shadow;

pub use order::Order;
pub use shadow::{BYTES_PER_SHARED_BYTE, Conflict, Touch};

use crate::lanes::{Mask, WARP_SIZE, lanes};
use copies::PendingCopies;
use order::Time;
use postponed::PostponedReads;
use shadow::Shadow;

/// What to do about a race on shared memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RaceCheck {
    /// Tell [`Device::warn_of_race`](crate::Device::warn_of_race), and go on.
    Warn,
    /// End the launch with a fault.
    Fail,
    Off,
}

/// One instruction's accesses to shared memory, in some lanes of a warp.
#[derive(Clone, Copy)]
pub struct WarpAccess {
    pub time: Time,
    pub touch: Touch,
    /// The op to blame.
    pub op: usize,
    pub warp: usize,
    pub lanes: Mask,
    /// The lanes that changed memory. The others stored the value that was there.
    pub changed: Mask,
    /// Where in shared memory each lane's access starts.
    pub offsets: [u32; WARP_SIZE],
    pub bytes: usize,
}

/// Watches one block at a time.
#[derive(Default)]
pub struct Detector {
    pub order: Order,
    shadow: Shadow,
    postponed: PostponedReads,
    copies: PendingCopies,
}

impl Detector {
    /// Begins a block. What earlier blocks left in the shadow counts as ordered, so nothing is wiped.
    pub fn start_block(&mut self, warps: usize, shared_bytes: usize) {
        for copy in self.copies.take_all() {
            self.shadow.land(&copy, self.order.now());
        }
        self.order.start_block(warps);
        self.shadow.cover(shared_bytes);
        self.postponed.cover(shared_bytes);
    }

    /// Notes an access, and adds the races that it completes to `conflicts`.
    pub fn access(&mut self, access: &WarpAccess, conflicts: &mut Vec<Conflict>) {
        let enter = |access: &WarpAccess| self.shadow.access(access, &self.order, conflicts);
        self.postponed
            .filter(access, self.order.block_horizon(), enter);
        if access.touch == Touch::AsyncCopy {
            for lane in lanes(access.lanes) {
                let offset = access.offsets[lane] as usize;
                self.copies
                    .start(access.warp * WARP_SIZE + lane, offset, access.bytes);
            }
        }
    }

    /// Follows `cp.async.commit_group`.
    pub fn commit_copies(&mut self, warp: usize, mask: Mask) {
        lanes(mask).for_each(|lane| self.copies.commit(warp * WARP_SIZE + lane));
    }

    /// Follows `cp.async.wait_group`. Each copy that it waits for becomes a write made now.
    pub fn await_copies(&mut self, warp: usize, mask: Mask, groups_left: u64) {
        for lane in lanes(mask) {
            for copy in self.copies.finish(warp * WARP_SIZE + lane, groups_left) {
                self.shadow.land(&copy, self.order.now());
            }
        }
    }
}
