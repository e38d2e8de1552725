//! Each device's bounded pool of pinned staging memory.
//!
//! The memory is our own and only registered with the driver. A context that dies takes its
//! registrations with it but cannot unmap the memory. That may happen at any time, so a copy uses
//! only blocks that its own context has pinned.

use crate::context;
use crate::status::{Outcome, check, lock};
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

    /// Makes the current context, which has this id, the one that pins the block. Returns false if
    /// another context still does.
    fn pin(&mut self, context_id: u64) -> Outcome<bool> {
        if self.pinned_by == Some(context_id) {
            return Ok(true);
        }
        let (memory, portable) = (self.memory.as_ptr(), CU_MEMHOSTREGISTER_PORTABLE as _);
        // SAFETY: the memory is freed only by `free`, which unregisters it first.
        match unsafe { cuMemHostRegister_v2(memory.cast(), BLOCK_BYTES, portable) } {
            CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED => return Ok(false),
            code => check(code)?,
        }
        self.pinned_by = Some(context_id);
        Ok(true)
    }

    /// Takes the block from a living context, which waits for that one's work. If that context has
    /// faulted and cannot let go, its registration serves.
    fn take_over(&mut self, context_id: u64) -> Outcome {
        _ = self.unpin();
        self.pin(context_id).map(drop)
    }

    fn unpin(&mut self) -> Outcome {
        if self.pinned_by.is_some() {
            // SAFETY: no DMA is in flight between two loans.
            match unsafe { cuMemHostUnregister(self.memory.as_ptr().cast()) } {
                CUDA_SUCCESS | CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED => self.pinned_by = None,
                code => return Err(code),
            }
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
}

impl Ring {
    /// Counts blocks as lent, and returns those that need not be allocated, the context's own first.
    /// Others' are offered only when the ring is full, since pinning anew takes longer than a copy.
    fn lend(&mut self, count: usize, limit: usize, context_id: u64) -> Vec<Block> {
        self.lent += count;
        let mut blocks = Vec::with_capacity(count);
        let is_own = |block: &Block| block.pinned_by == Some(context_id);
        while blocks.len() < count
            && let Some(index) = self.idle.iter().rposition(is_own)
        {
            blocks.push(self.idle.remove(index));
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
    /// How many of the blocks, from the first on, the copy may use. Other contexts pin the rest.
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
        drop(rings);

        let mut lease = Self {
            device,
            blocks,
            usable: 0,
            reserved,
        };
        while lease.blocks.len() < reserved {
            lease.blocks.push(Block::allocate()?);
        }
        for index in 0..reserved {
            if lease.blocks[index].pin(context_id)? {
                lease.blocks.swap(lease.usable, index);
                lease.usable += 1;
            }
        }
        if lease.usable == 0 {
            lease.blocks[0].take_over(context_id)?;
            lease.usable = 1;
        }
        Ok(lease)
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

/// Unpins and frees the blocks that no copy is using.
pub(crate) fn release_idle(device: CUdevice) {
    let mut lease = {
        let mut rings = lock(&RINGS);
        let ring = rings.entry(device).or_default();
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
    fn a_full_ring_gives_up_the_blocks_that_were_idle_for_longest() {
        let mut ring = ring_pinned_by(&[1, 2, 3]);
        assert_eq!(contexts_of(&ring.lend(3, 4, 2)), [2, 1]);
        assert_eq!(contexts_of(&ring.idle), [3]);
    }
}
