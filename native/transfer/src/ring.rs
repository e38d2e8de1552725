//! Each device's bounded pool of pinned staging memory.
//!
//! The memory is our own and only registered with the driver. A context that dies takes its
//! registrations with it but cannot unmap the memory. That may happen at any time, so a copy uses
//! only blocks that its own context has pinned.
//!
//! Some systems pin little memory or none. A copy then makes do with the blocks that are pinned,
//! and if there is none it uses one block as pageable memory, which the driver copies more slowly.

use crate::context;
use crate::registration::{self, Backoff, Registration};
use crate::status::{Outcome, lock};
use cuboid_sys::*;
use std::alloc::{self, Layout};
use std::collections::BTreeMap;
use std::ptr::NonNull;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// The unit in which memory is pinned and lent, and so the largest DMA. The bus stands still for
/// 3 µs between two, which at this size is 2% of the time.
pub(crate) const BLOCK_BYTES: usize = 8 << 20;

const HUGE_PAGE_BYTES: usize = 2 << 20;
const BLOCK_LAYOUT: Layout = match Layout::from_size_align(BLOCK_BYTES, HUGE_PAGE_BYTES) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

struct Block {
    memory: NonNull<u8>,
    /// The id of the context that registered it.
    pinned_by: Option<u64>,
}

// SAFETY: a block owns its memory, like a `Box`.
unsafe impl Send for Block {}

impl Block {
    fn allocate() -> Outcome<Self> {
        // SAFETY: the layout has a size.
        let memory = unsafe { alloc::alloc(BLOCK_LAYOUT) };
        let memory = NonNull::new(memory).ok_or(CUDA_ERROR_OUT_OF_MEMORY)?;
        #[cfg(target_os = "linux")]
        // SAFETY: the range is ours, and advice changes no contents.
        unsafe {
            libc::madvise(memory.as_ptr().cast(), BLOCK_BYTES, libc::MADV_HUGEPAGE)
        };
        Ok(Self {
            memory,
            pinned_by: None,
        })
    }

    fn is_pinned_by(&self, context_id: u64) -> bool {
        self.pinned_by == Some(context_id)
    }

    /// Asks the driver to pin the block for the current context, which has this id.
    fn pin(&mut self, context_id: u64) -> Outcome<Registration> {
        // SAFETY: the memory is freed only by `free`, which unregisters it first.
        let answer = unsafe { registration::register(self.memory.as_ptr(), BLOCK_BYTES)? };
        if answer == Registration::Made {
            self.pinned_by = Some(context_id);
        }
        Ok(answer)
    }

    fn unpin(&mut self) -> Outcome {
        if self.pinned_by.is_some() {
            // SAFETY: no DMA is in flight between two loans.
            unsafe { registration::unregister(self.memory.as_ptr())? };
            self.pinned_by = None;
        }
        Ok(())
    }

    /// Frees the block, or hands it back if the driver may still have it pinned.
    fn free(mut self) -> Option<Self> {
        if self.unpin().is_err() {
            return Some(self);
        }
        // SAFETY: it was allocated with this layout, and the driver has let go of it.
        unsafe { alloc::dealloc(self.memory.as_ptr(), BLOCK_LAYOUT) };
        None
    }
}

#[derive(Default)]
struct Ring {
    /// The one that has been idle for longest comes first.
    idle: Vec<Block>,
    lent: usize,
    /// Spares small copies the system call of a needless notification.
    is_awaited: bool,
    backoff: Backoff,
}

impl Ring {
    /// Counts blocks as lent, and returns those that need not be allocated, the context's own first
    /// and then those that nobody pins. Other contexts' blocks are offered only when the ring is
    /// full, since pinning anew takes longer than a copy.
    fn lend(&mut self, count: usize, limit: usize, context_id: u64) -> Vec<Block> {
        self.lent += count;
        let mut blocks = Vec::with_capacity(count);
        for pinner in [Some(context_id), None] {
            while blocks.len() < count
                && let Some(index) = self.idle.iter().rposition(|it| it.pinned_by == pinner)
            {
                blocks.push(self.idle.remove(index));
            }
        }
        let surplus = (self.lent + self.idle.len()).saturating_sub(limit);
        blocks.extend(self.idle.drain(..surplus.min(count - blocks.len())));
        blocks
    }
}

type Rings = BTreeMap<CUdevice, Ring>;

static RINGS: Mutex<Rings> = Mutex::new(Rings::new());
static RETURNED: Condvar = Condvar::new();

/// Blocks on loan to one copy.
pub(crate) struct Lease {
    device: CUdevice,
    blocks: Vec<Block>,
    /// How many of the blocks, from the first on, the copy may use. Its context could not pin
    /// the rest.
    usable: usize,
    /// Counted as lent. More than `blocks` holds if an allocation failed.
    reserved: usize,
}

impl Lease {
    /// Takes up to `wanted` blocks, waiting until at least one is within `limit_bytes`.
    pub fn take(wanted: usize, limit_bytes: usize) -> Outcome<Self> {
        let device = context::current_device()?;
        let limit = (limit_bytes / BLOCK_BYTES).max(1);
        let mut rings = lock(&RINGS);
        while rings.entry(device).or_default().lent >= limit {
            rings.entry(device).or_default().is_awaited = true;
            rings = RETURNED.wait(rings).unwrap_or_else(PoisonError::into_inner);
        }
        let available = limit - rings[&device].lent;
        Self::reserve(rings, device, wanted.min(available), limit)
    }

    /// Takes `wanted` blocks unless that leaves less than half of `limit_bytes`. Their holder may
    /// therefore wait on a stalled stream without starving anyone.
    pub fn take_spare(wanted: usize, limit_bytes: usize) -> Outcome<Option<Self>> {
        let device = context::current_device()?;
        let limit = limit_bytes / BLOCK_BYTES;
        let mut rings = lock(&RINGS);
        if rings.entry(device).or_default().lent + wanted > limit / 2 {
            return Ok(None);
        }
        Self::reserve(rings, device, wanted, limit).map(Some)
    }

    fn reserve(
        mut rings: MutexGuard<Rings>,
        device: CUdevice,
        reserved: usize,
        limit: usize,
    ) -> Outcome<Self> {
        let context_id = context::current_id()?;
        let ring = rings.entry(device).or_default();
        let blocks = ring.lend(reserved, limit, context_id);
        let own = blocks.iter().filter(|it| it.is_pinned_by(context_id));
        let usable = own.count();
        let may_pin = usable < reserved && ring.backoff.allows_attempt();
        drop(rings);

        let mut lease = Self {
            device,
            blocks,
            usable,
            reserved,
        };
        while lease.blocks.len() < reserved {
            lease.blocks.push(Block::allocate()?);
        }
        if may_pin {
            lease.pin_the_rest(context_id)?;
        }
        if lease.usable == 0 {
            lease.settle_for_one(context_id, may_pin)?;
        }
        Ok(lease)
    }

    /// Pins what blocks it can, until the driver refuses one, and moves them to the front.
    fn pin_the_rest(&mut self, context_id: u64) -> Outcome {
        for index in self.usable..self.blocks.len() {
            match self.pin(index, context_id)? {
                Registration::Made => {
                    self.blocks.swap(self.usable, index);
                    self.usable += 1;
                }
                Registration::HeldElsewhere => {}
                Registration::Refused => break,
            }
        }
        Ok(())
    }

    /// Makes one block usable although the context could pin none.
    ///
    /// A block that nobody pins serves as pageable memory. If other contexts pin them all, one is
    /// taken over, which waits for that context's work. If that context has faulted and cannot let
    /// go, its registration serves.
    fn settle_for_one(&mut self, context_id: u64, may_pin: bool) -> Outcome {
        match self.blocks.iter().position(|it| it.pinned_by.is_none()) {
            Some(pageable) => self.blocks.swap(0, pageable),
            None => {
                _ = self.blocks[0].unpin();
                if may_pin {
                    self.pin(0, context_id)?;
                }
            }
        }
        self.usable = 1;
        Ok(())
    }

    /// Tries to pin a block, and lets later copies know of a refusal.
    fn pin(&mut self, index: usize, context_id: u64) -> Outcome<Registration> {
        let answer = self.blocks[index].pin(context_id)?;
        if answer == Registration::Refused {
            let mut rings = lock(&RINGS);
            rings.entry(self.device).or_default().backoff.note_refusal();
        }
        Ok(answer)
    }

    /// Where each usable block starts. There is at least one.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = *mut u8> {
        let usable = &self.blocks[..self.usable];
        usable.iter().map(|block| block.memory.as_ptr())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut rings = lock(&RINGS);
        let ring = rings.entry(self.device).or_default();
        ring.idle.append(&mut self.blocks);
        ring.lent -= self.reserved;
        if std::mem::take(&mut ring.is_awaited) {
            RETURNED.notify_all();
        }
    }
}

/// Unpins and frees the blocks that no copy is using, and forgets the driver's refusals.
pub(crate) fn release_idle(device: CUdevice) {
    let mut lease = {
        let mut rings = lock(&RINGS);
        let ring = rings.entry(device).or_default();
        ring.backoff = Backoff::default();
        let blocks = std::mem::take(&mut ring.idle);
        ring.lent += blocks.len();
        Lease {
            device,
            usable: 0,
            reserved: blocks.len(),
            blocks,
        }
    };
    lease.blocks = lease.blocks.drain(..).filter_map(Block::free).collect();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ring_pinned_by(contexts: &[u64]) -> Ring {
        let block = |&context_id| Block {
            memory: NonNull::dangling(),
            pinned_by: Some(context_id),
        };
        Ring {
            idle: contexts.iter().map(block).collect(),
            ..Ring::default()
        }
    }

    fn contexts_of(blocks: &[Block]) -> Vec<u64> {
        blocks.iter().filter_map(|block| block.pinned_by).collect()
    }

    #[test]
    fn other_contexts_keep_their_blocks_while_the_ring_can_grow() {
        let mut ring = ring_pinned_by(&[1, 2, 3]);
        assert_eq!(contexts_of(&ring.lend(3, 5, 2)), [2]);
        assert_eq!(contexts_of(&ring.idle), [1, 3]);
    }

    #[test]
    fn a_block_that_could_not_be_pinned_is_lent_again_before_the_ring_grows() {
        let mut ring = ring_pinned_by(&[1, 2, 3]);
        ring.idle[2].pinned_by = None;
        let lent = ring.lend(3, 16, 2);
        let pinners: Vec<_> = lent.iter().map(|block| block.pinned_by).collect();
        assert_eq!(pinners, [Some(2), None]);
    }

    #[test]
    fn a_full_ring_gives_up_the_blocks_that_were_idle_for_longest() {
        let mut ring = ring_pinned_by(&[1, 2, 3]);
        assert_eq!(contexts_of(&ring.lend(3, 4, 2)), [2, 1]);
        assert_eq!(contexts_of(&ring.idle), [3]);
    }
}
