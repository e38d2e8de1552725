//! How a copy of a given size is cut up. The constants come from the transfer benchmark.

use crate::host::Direction;
use crate::ring::BLOCK_BYTES;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// Up to this size, one thread and one DMA beat setting up a pipeline.
pub(crate) const DIRECT_BYTES: usize = 128 * KIB;

/// The most of the ring that one copy takes. More made large downloads slower.
const RING_BYTES: usize = 32 * MIB;

/// The shape of one staged copy. Sizes are powers of two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub direction: Direction,
    /// What one DMA moves.
    pub chunk_bytes: usize,
    /// The most chunks that are in the ring at a time.
    pub slots: usize,
    /// What one thread packs at a time.
    pub piece_bytes: usize,
    /// The threads that can usefully help the caller.
    pub workers: usize,
    /// Whether pieces are written past the caches.
    pub past_cache: bool,
}

impl Plan {
    pub fn new(direction: Direction, bytes: usize, threads: usize) -> Self {
        let rounded = 1 << bytes.ilog2();
        // More chunks shorten the pipeline's start and end, but each costs microseconds to queue.
        let chunks = if rounded > 8 * MIB { 16 } else { 8 };
        let chunk_bytes = (rounded / chunks).clamp(128 * KIB, BLOCK_BYTES);
        // Each further thread costs a little to wake and saves less than the one before.
        let threads = (bytes / (16 * KIB)).isqrt().clamp(1, threads);
        Self {
            direction,
            chunk_bytes,
            slots: chunks.min(RING_BYTES / chunk_bytes),
            piece_bytes: (rounded / 512).clamp(16 * KIB, 128 * KIB),
            workers: threads - 1,
            past_cache: match direction {
                // Many threads would compete with the DMA for memory, which the cache spares them.
                Direction::Upload => threads <= 4 || bytes <= 2 * RING_BYTES,
                // A result that fits the workers' caches is better left there.
                Direction::Download => bytes > threads * 2 * MIB,
            },
        }
    }
}
