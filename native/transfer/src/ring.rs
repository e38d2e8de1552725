//! Each device's bounded pool of pinned staging memory.
//!
//! The memory is our own and only registered with the driver. A context that dies takes the
//! registration with it but cannot unmap the memory, and the next copy registers it again.

use crate::status::{Outcome, check, lock};
use cuboid_sys::*;
use std::alloc::{self, Layout};
use std::collections::BTreeMap;
use std::ptr::NonNull;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// The unit in which memory is pinned and lent.
pub(crate) const BLOCK_BYTES: usize = 4 << 20;

const HUGE_PAGE_BYTES: usize = 2 << 20;
const BLOCK_LAYOUT: Layout = match Layout::from_size_align(BLOCK_BYTES, HUGE_PAGE_BYTES) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

struct Block(NonNull<u8>);

// SAFETY: a block owns its memory, like a `Box`.
unsafe impl Send for Block {}

impl Block {
    fn allocate() -> Outcome<Self> {
        // SAFETY: the layout has a size.
        let memory = unsafe { alloc::alloc(BLOCK_LAYOUT) };
        let block = Self(NonNull::new(memory).ok_or(CUDA_ERROR_OUT_OF_MEMORY)?);
        #[cfg(target_os = "linux")]
        // SAFETY: the range is ours, and advice changes no contents.
        unsafe {
            libc::madvise(memory.cast(), BLOCK_BYTES, libc::MADV_HUGEPAGE)
        };
        Ok(block)
    }

    fn is_pinned(&self) -> Outcome<bool> {
        let mut flags = 0;
        // SAFETY: the driver only looks the address up.
        match unsafe { cuMemHostGetFlags(&mut flags, self.0.as_ptr().cast()) } {
            CUDA_ERROR_INVALID_VALUE => Ok(false),
            code => check(code).map(|()| true),
        }
    }

    fn pin(&self) -> Outcome {
        if self.is_pinned()? {
            return Ok(());
        }
        let portable = CU_MEMHOSTREGISTER_PORTABLE as _;
        // SAFETY: the memory is freed only by `free`, which unregisters it first.
        check(unsafe { cuMemHostRegister_v2(self.0.as_ptr().cast(), BLOCK_BYTES, portable) })
    }

    /// Frees the block, or hands it back if the driver may still have it pinned.
    fn free(self) -> Option<Self> {
        // SAFETY: an idle block has no DMA in flight.
        match unsafe { cuMemHostUnregister(self.0.as_ptr().cast()) } {
            CUDA_SUCCESS | CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED => {
                // SAFETY: it was allocated with this layout, and the driver has let go of it.
                unsafe { alloc::dealloc(self.0.as_ptr(), BLOCK_LAYOUT) };
                None
            }
            _ => Some(self),
        }
    }
}

#[derive(Default)]
struct Ring {
    idle: Vec<Block>,
    lent: usize,
    /// Spares small copies the system call of a needless notification.
    is_awaited: bool,
}

type Rings = BTreeMap<CUdevice, Ring>;

static RINGS: Mutex<Rings> = Mutex::new(Rings::new());
static RETURNED: Condvar = Condvar::new();

/// Pinned blocks, on loan to one copy.
pub(crate) struct Lease {
    device: CUdevice,
    blocks: Vec<Block>,
    /// Counted as lent. More than `blocks` holds if an allocation failed.
    reserved: usize,
}

impl Lease {
    /// Takes up to `wanted_bytes`, waiting until at least one block is within `limit_bytes`.
    pub fn take(device: CUdevice, wanted_bytes: usize, limit_bytes: usize) -> Outcome<Self> {
        let limit = (limit_bytes / BLOCK_BYTES).max(1);
        let mut rings = lock(&RINGS);
        while rings.entry(device).or_default().lent >= limit {
            rings.entry(device).or_default().is_awaited = true;
            rings = RETURNED.wait(rings).unwrap_or_else(PoisonError::into_inner);
        }
        let available = limit - rings[&device].lent;
        Self::reserve(
            rings,
            device,
            wanted_bytes.div_ceil(BLOCK_BYTES).min(available),
        )
    }

    /// Takes one block unless that leaves less than half of `limit_bytes`. Its holder may therefore
    /// wait on a stalled stream without starving anyone.
    pub fn spare_block(device: CUdevice, limit_bytes: usize) -> Outcome<Option<Self>> {
        let mut rings = lock(&RINGS);
        if rings.entry(device).or_default().lent >= limit_bytes / BLOCK_BYTES / 2 {
            return Ok(None);
        }
        Self::reserve(rings, device, 1).map(Some)
    }

    fn reserve(mut rings: MutexGuard<Rings>, device: CUdevice, reserved: usize) -> Outcome<Self> {
        let ring = rings.entry(device).or_default();
        ring.lent += reserved;
        let blocks = ring
            .idle
            .split_off(ring.idle.len().saturating_sub(reserved));
        drop(rings);

        let mut lease = Self {
            device,
            blocks,
            reserved,
        };
        while lease.blocks.len() < reserved {
            lease.blocks.push(Block::allocate()?);
        }
        lease.blocks.iter().try_for_each(Block::pin)?;
        Ok(lease)
    }

    pub fn bytes(&self) -> usize {
        self.blocks.len() * BLOCK_BYTES
    }

    /// Cuts the blocks into slots of `slot_bytes`, a power of two up to [`BLOCK_BYTES`].
    pub fn slots(&self, slot_bytes: usize) -> impl Iterator<Item = *mut u8> {
        self.blocks.iter().flat_map(move |block| {
            let offsets = (0..BLOCK_BYTES).step_by(slot_bytes);
            offsets.map(|offset| block.0.as_ptr().wrapping_add(offset))
        })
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
            reserved: blocks.len(),
            blocks,
        }
    };
    lease.blocks = lease.blocks.drain(..).filter_map(Block::free).collect();
}
