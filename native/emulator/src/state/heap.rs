//! The heap from which a context's kernels `malloc`.
//!
//! It is one block, so that a hundred thousand small allocations do not each take pages of their own.
//! What is where is kept outside it, where no kernel can damage it.

use std::collections::BTreeMap;
use std::sync::Arc;

use cuboid_ptx::Allocation;
use cuboid_sys::CU_LIMIT_MALLOC_HEAP_SIZE;

use super::context::Context;
use super::memory::{Block, Kind, Owner, Request};
use super::{Driver, Id};
use crate::error::Result;

pub const DEFAULT_HEAP_BYTES: usize = 8 << 20;
/// What `malloc` aligns to. As many unused bytes follow each allocation, so that an overrun shows.
const ALIGNMENT: u64 = 16;

pub struct Heap {
    block: Arc<Block>,
    /// The size of each allocation, by its address.
    live: BTreeMap<u64, u64>,
    /// The same for those that were freed, until their space is used again.
    freed: BTreeMap<u64, u64>,
    taken: u64,
    /// The search for space goes on from here, so freed space rests as long as it can.
    cursor: u64,
}

/// The bytes of the heap that an allocation takes.
fn footprint(size: u64) -> u64 {
    size.next_multiple_of(ALIGNMENT) + ALIGNMENT
}

impl Heap {
    /// The address of poisoned memory, or `None` if there is no room.
    pub fn allocate(&mut self, size: u64) -> Option<u64> {
        let room = self.block.size() as u64 - self.taken;
        if size > room || footprint(size) > room {
            return None;
        }
        let needed = footprint(size);
        let start = self
            .find_gap(self.cursor, needed)
            .or_else(|| self.find_gap(self.block.start, needed))?;
        while let Some((&address, &size)) = self.freed.range(..start + needed).next_back()
            && address + footprint(size) > start
        {
            self.freed.remove(&address);
        }
        self.live.insert(start, size);
        self.taken += needed;
        self.cursor = start + needed;
        self.block.poison_range(start, size as usize);
        Some(start)
    }

    /// The first gap of `needed` bytes from an address that is not inside an allocation.
    fn find_gap(&self, mut start: u64, needed: u64) -> Option<u64> {
        for (&address, &size) in self.live.range(start..) {
            if address - start >= needed {
                break;
            }
            start = address + footprint(size);
        }
        (start + needed <= self.block.end()).then_some(start)
    }

    /// Frees an allocation, or says what is wrong with the address.
    pub fn free(&mut self, address: u64) -> Result<(), &'static str> {
        let Some(size) = self.live.remove(&address) else {
            return Err(match self.freed.contains_key(&address) {
                true => "has been freed already",
                false => "did not come from malloc",
            });
        };
        self.taken -= footprint(size);
        self.freed.insert(address, size);
        Ok(())
    }

    /// The allocation, live or freed, that holds an address in the heap or lies just before it.
    pub fn nearest(&self, address: u64) -> Option<Allocation> {
        let candidates = [(&self.live, false), (&self.freed, true)].map(|(sizes, freed)| {
            let (&start, &size) = sizes.range(..=address).next_back()?;
            let label = "memory from malloc".to_owned();
            Some(Allocation {
                start,
                size,
                label,
                rows: None,
                freed,
            })
        });
        candidates.into_iter().flatten().max_by_key(|it| it.start)
    }
}

impl Driver {
    /// Gives a context its heap, unless it has one. Its size is fixed from then on.
    pub fn prepare_heap(&mut self, context: Id<Context>) -> Result {
        let life = self.life(context)?;
        if life.heap.is_some() {
            return Ok(());
        }
        let limit = life.limits.get(&CU_LIMIT_MALLOC_HEAP_SIZE).copied();
        let request = Request::new(
            Kind::Heap,
            "the heap of malloc",
            limit.unwrap_or(DEFAULT_HEAP_BYTES),
        );
        let device = self.context(context)?.device;
        let block =
            self.memory
                .allocate(request, Owner { context, device }, self.settings.memory)?;
        self.life(context)?.heap = Some(Heap {
            cursor: block.start,
            block,
            live: BTreeMap::new(),
            freed: BTreeMap::new(),
            taken: 0,
        });
        Ok(())
    }

    pub fn heap(&mut self, context: Id<Context>) -> Option<&mut Heap> {
        self.life(context).ok()?.heap.as_mut()
    }
}
