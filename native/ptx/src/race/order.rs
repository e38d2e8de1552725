//! Which accesses of a block are ordered before which: the "happens before" relation.
//!
//! The block has one clock, which ticks at each synchronization, and every access is stamped with its
//! time. What a thread knows is a set of *horizons*: it is ordered after all that another thread did
//! before its horizon for that thread. This is a vector clock, kept at three levels so that the usual
//! cases are cheap:
//!
//! 1. A barrier of the whole block moves one horizon that all threads share.
//! 2. Named barriers, a full `__syncwarp()`, and fences with atomics move a horizon for each pair of
//!    warps. When one lane takes a lock or sets a flag, its whole warp is credited.
//! 3. A `__syncwarp(mask)` of some lanes moves a horizon for each pair of lanes in that warp.
//!
//! The clock never goes back, not even for a new block, so an old horizon is harmless and none is
//! ever reset.

use crate::lanes::{Mask, WARP_SIZE, lanes};
use crate::program::BARRIERS;

pub type Time = u64;

/// One horizon for each warp of a block, or for each lane of a warp. There are at most 32 of either.
type Horizons = [Time; WARP_SIZE];

/// Addresses share this many mailboxes, which bounds the memory. It is prime, to spread them evenly.
const MAILBOXES: u64 = 61;

fn merge(into: &mut Horizons, from: &Horizons) {
    for (own, other) in into.iter_mut().zip(from) {
        *own = (*own).max(*other);
    }
}

#[derive(Clone, Default)]
struct WarpKnowledge {
    /// What all its lanes know of each warp, this one included.
    warps: Horizons,
    /// What each lane knows of each other lane. Empty until some lanes synchronize without the rest.
    lanes: Vec<Horizons>,
    last_fence: Time,
    last_meeting: Time,
}

#[derive(Default)]
pub struct Order {
    now: Time,
    /// The time of the last barrier of the whole block.
    block_horizon: Time,
    warps: Vec<WarpKnowledge>,
    /// What the warps that have arrived at each barrier knew.
    barriers: Vec<Horizons>,
    /// What the warps that wrote to an address after a fence knew. Empty until one has.
    mailboxes: Vec<Horizons>,
}

impl Order {
    pub(super) fn start_block(&mut self, warps: usize) {
        self.warps.resize_with(warps, WarpKnowledge::default);
        self.barriers.resize(BARRIERS, Horizons::default());
        self.synchronize_block();
    }

    pub fn now(&self) -> Time {
        self.now
    }

    /// All that happened before this time is ordered before all that happens from now on.
    pub(super) fn block_horizon(&self) -> Time {
        self.block_horizon
    }

    /// Advances the clock, and returns a horizon that covers every access so far.
    fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    /// Whether what the thread `earlier` did at `time` is ordered before what `thread` does now.
    #[inline]
    pub(super) fn precedes(&self, earlier: usize, time: Time, thread: usize) -> bool {
        if time < self.block_horizon {
            return true;
        }
        let (warp, earlier_warp) = (thread / WARP_SIZE, earlier / WARP_SIZE % WARP_SIZE);
        let knowledge = &self.warps[warp];
        let lane_knows = || {
            let horizons = knowledge.lanes.get(thread % WARP_SIZE);
            horizons.is_some_and(|it| time < it[earlier % WARP_SIZE])
        };
        // An asynchronous copy in flight lies in the future, even for the thread that started it.
        (earlier == thread && time <= self.now)
            || time < knowledge.warps[earlier_warp]
            || (earlier_warp == warp && lane_knows())
    }

    /// Follows a barrier at which every thread of the block has waited, or else exited.
    pub fn synchronize_block(&mut self) {
        self.block_horizon = self.tick();
    }

    /// Follows a warp's arrival at a barrier, whether or not it waits there.
    pub fn arrive(&mut self, warp: usize, barrier: usize) {
        self.warps[warp].warps[warp] = self.tick();
        merge(&mut self.barriers[barrier], &self.warps[warp].warps);
    }

    /// Follows the completion of a barrier, at which the warps in `waiting` had waited.
    pub fn complete(&mut self, barrier: usize, waiting: Mask) {
        let arrived = std::mem::take(&mut self.barriers[barrier]);
        lanes(waiting).for_each(|warp| merge(&mut self.warps[warp].warps, &arrived));
    }

    /// Follows a `__syncwarp` of the lanes in `group`. The lanes outside `live` have exited.
    pub fn synchronize_lanes(&mut self, warp: usize, group: Mask, live: Mask) {
        let now = self.tick();
        let knowledge = &mut self.warps[warp];
        if group == live {
            knowledge.warps[warp] = now;
            return;
        }
        knowledge.lanes.resize(WARP_SIZE, Horizons::default());
        let mut pooled = Horizons::default();
        lanes(group).for_each(|lane| merge(&mut pooled, &knowledge.lanes[lane]));
        lanes(group | !live).for_each(|lane| pooled[lane] = now);
        lanes(group).for_each(|lane| knowledge.lanes[lane] = pooled);
    }

    /// Follows a shuffle or a vote of a whole warp. PTX promises nothing about memory for these, and
    /// they do not publish writes here. But each lane's earlier reads are over, and NVIDIA's own
    /// cooperative groups rely on that when they reuse a variable.
    pub fn meet(&mut self, warp: usize) {
        self.warps[warp].last_meeting = self.tick();
    }

    /// The reads that a warp made before this time are ordered before all that it does now.
    pub(super) fn last_meeting(&self, warp: usize) -> Time {
        self.warps[warp].last_meeting
    }

    pub fn fence(&mut self, warp: usize) {
        self.warps[warp].last_fence = self.tick();
    }

    /// Whether a warp's atomic and volatile writes hand its earlier accesses on, as they do after a
    /// fence. A barrier of the whole block leaves nothing to hand on.
    pub fn is_releasing(&self, warp: usize) -> bool {
        self.warps[warp].last_fence > self.block_horizon
    }

    /// Follows an atomic or volatile write that comes after a fence: the unlocking of a lock, say.
    pub fn release(&mut self, warp: usize, address: u64) {
        self.warps[warp].warps[warp] = self.tick();
        self.mailboxes
            .resize(MAILBOXES as usize, Horizons::default());
        let mailbox = &mut self.mailboxes[(address % MAILBOXES) as usize];
        merge(mailbox, &self.warps[warp].warps);
    }

    /// Follows an atomic or volatile read, which learns what was released at its address. The fence
    /// that should follow it is not insisted on, as kernels that work on a GPU often leave it out.
    pub fn acquire(&mut self, warp: usize, address: u64) {
        if let Some(mailbox) = self.mailboxes.get((address % MAILBOXES) as usize) {
            merge(&mut self.warps[warp].warps, mailbox);
        }
    }
}
