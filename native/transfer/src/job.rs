//! The host's share of one copy: pieces of chunks, which any thread may claim and move.
//!
//! # Memory ordering
//!
//! Staging memory and the user's data are read and written with plain instructions. Two pairs of a
//! release and an acquire hand them from thread to thread. x86 would forgive a missing one, and Arm
//! would not.
//!
//! - **From the caller to a mover:** [`Job::open`] releases `open_pieces`, and
//!   [`Job::move_one_piece`] acquires it before it claims a piece below that number. So a mover sees
//!   what the program wrote before the copy, and what a DMA wrote before the caller saw its event.
//!   Nor can it overwrite a slot that an earlier DMA still reads. A stale number is a smaller one,
//!   which only delays a claim.
//! - **From a mover to the caller:** dropping [`Claimed`] adds to the slot's `finished` with a
//!   release, and [`Job::is_moved`] and [`Job::close`] acquire it. Every write to that counter is an
//!   addition, so a load that sees the last one is ordered after all the movers before it. The
//!   caller then gives the slot to the driver, whose own barrier passes the data on to the device, as
//!   for any pinned memory that another thread has filled.
//!
//! `failed` can be relaxed because it rides on the second pair: it is set before the release, and
//! read after the acquire. `next_piece` hands no data over. It needs only that its updates have one
//! order, so that each piece is claimed once, and either before `close` or never.

use crate::geometry::Chunks;
use crate::host::{Direction, HostBox, Piece, Stores};
use crate::idling::Idler;
use crate::plan::Plan;
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// A counter on cache lines of its own, as every worker polls or bumps it.
#[repr(align(128))]
pub(crate) struct Counter(pub AtomicUsize);

impl Counter {
    pub const fn zero() -> Self {
        Self(AtomicUsize::new(0))
    }
}

struct Slot {
    memory: *mut u8,
    /// The pieces finished in this slot, over all the chunks that it has held.
    finished: Counter,
}

/// Chunk `n` lies in slot `n % slots`. Its pieces can be claimed once it has been opened.
pub(crate) struct Job {
    pub host: Arc<dyn HostBox>,
    pub chunks: Chunks,
    pub plan: Plan,
    slots: Vec<Slot>,
    slots_per_block: usize,
    pieces_per_chunk: usize,
    next_piece: Counter,
    open_pieces: Counter,
    failed: AtomicBool,
    /// Whether no other copy wants the workers. It only steers choices of speed, so it is relaxed.
    is_alone: AtomicBool,
}

// SAFETY: a slot's memory is touched only through a claimed piece, and pieces are disjoint.
unsafe impl Send for Job {}
// SAFETY: as above.
unsafe impl Sync for Job {}

impl Job {
    /// Lays slots end to end in blocks of `block_bytes`.
    ///
    /// # Safety
    /// Each block holds the largest chunk, and stays valid until [`Self::close`] has returned.
    pub unsafe fn new(
        host: Arc<dyn HostBox>,
        plan: Plan,
        chunks: Chunks,
        blocks: impl Iterator<Item = *mut u8>,
        block_bytes: usize,
    ) -> Self {
        let slots_per_block = block_bytes / chunks.largest_bytes();
        let slots_in = |block: *mut u8| {
            (0..slots_per_block).map(move |index| Slot {
                memory: block.wrapping_add(index * chunks.largest_bytes()),
                finished: Counter::zero(),
            })
        };
        Self {
            host,
            chunks,
            plan,
            slots: blocks.flat_map(slots_in).take(chunks.count()).collect(),
            slots_per_block,
            pieces_per_chunk: chunks.largest_bytes().div_ceil(plan.piece_bytes),
            next_piece: Counter::zero(),
            open_pieces: Counter::zero(),
            failed: AtomicBool::new(false),
            is_alone: AtomicBool::new(true),
        }
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub fn memory_of(&self, chunk: usize) -> *mut u8 {
        self.slot_of(chunk).memory
    }

    fn slot_of(&self, chunk: usize) -> &Slot {
        &self.slots[chunk % self.slots.len()]
    }

    pub fn is_alone(&self) -> bool {
        self.is_alone.load(Relaxed)
    }

    pub fn set_alone(&self, is_alone: bool) {
        self.is_alone.store(is_alone, Relaxed);
    }

    /// How many chunks from this one on follow each other in both their box and their block, so
    /// that one DMA can move them.
    pub fn neighbours(&self, chunk: usize) -> usize {
        let slot = chunk % self.slots.len();
        let in_block = self.slots_per_block - slot % self.slots_per_block;
        let in_ring = self.slots.len() - slot;
        self.chunks.in_line(chunk).min(in_block).min(in_ring)
    }

    /// Lets threads move the first `chunks` chunks.
    pub fn open(&self, chunks: usize) {
        let pieces = chunks.min(self.chunks.count()) * self.pieces_per_chunk;
        self.open_pieces.0.store(pieces, Release);
    }

    /// Whether every piece of a chunk has been moved.
    pub fn is_moved(&self, chunk: usize) -> bool {
        let rounds = chunk / self.slots.len() + 1;
        self.slot_of(chunk).finished.0.load(Acquire) >= rounds * self.pieces_per_chunk
    }

    /// Is sure to know of a failed piece only once [`Self::is_moved`] has been true of its chunk.
    pub fn has_failed(&self) -> bool {
        self.failed.load(Relaxed)
    }

    /// Whether a chunk's staging memory stays in the caches of those who move it, so that they
    /// should demote it when they are idle. Later pieces push it out, unless it is in the ring's
    /// last round.
    fn lingers(&self, chunk: usize) -> bool {
        let is_cached =
            self.plan.direction == Direction::Download || self.plan.stores == Stores::Cached;
        is_cached && chunk + self.slots.len() >= self.chunks.count() && self.is_alone()
    }

    /// Demoting slows the threads down, so it is left out while other copies want them too.
    fn stores(&self) -> Stores {
        if self.plan.may_demote && self.is_alone() {
            Stores::Demoted
        } else {
            self.plan.stores
        }
    }

    /// Claims one piece and moves it. Returns false if none is open.
    pub fn move_one_piece(&self, idler: &mut Idler) -> bool {
        let open = self.open_pieces.0.load(Acquire);
        let claim = |piece| (piece < open).then(|| piece + 1);
        let Ok(piece) = self.next_piece.0.fetch_update(AcqRel, Relaxed, claim) else {
            return false;
        };
        let turn = piece / self.pieces_per_chunk;
        let (chunk, slot) = (self.chunks.get(turn), self.slot_of(turn));
        let offset = piece % self.pieces_per_chunk * self.plan.piece_bytes;
        let length = chunk
            .size
            .bytes()
            .saturating_sub(offset)
            .min(self.plan.piece_bytes);

        let mut claimed = Claimed {
            job: self,
            slot,
            succeeded: false,
        };
        let piece = Piece {
            direction: self.plan.direction,
            start: chunk.start + offset,
            length,
            staging: slot.memory.wrapping_add(offset),
            stores: self.stores(),
        };
        // SAFETY: the piece lies within its slot, is ours alone, and `close` waits for it.
        claimed.succeeded = length == 0 || unsafe { self.host.exchange(piece) };
        let address = piece.staging.addr();
        let lingers = piece.stores != Stores::Demoted && self.lingers(turn);
        let lingering = if lingers { length } else { 0 };
        idler.reset_after(address..address + lingering);
        true
    }

    /// Stops further claims, and waits for the pieces that are being moved.
    pub fn close(&self) {
        let claimed = self.next_piece.0.swap(usize::MAX, AcqRel);
        let finished = |slot: &Slot| slot.finished.0.load(Acquire);
        while self.slots.iter().map(finished).sum::<usize>() < claimed {
            std::thread::yield_now();
        }
    }
}

/// Counts a piece as finished even after a panic, so that nobody waits for it.
struct Claimed<'a> {
    job: &'a Job,
    slot: &'a Slot,
    succeeded: bool,
}

impl Drop for Claimed<'_> {
    fn drop(&mut self) {
        if !self.succeeded {
            self.job.failed.store(true, Relaxed);
        }
        self.slot.finished.0.fetch_add(1, Release);
    }
}
