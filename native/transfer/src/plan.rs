//! How a copy of a given size is cut up. The constants come from the transfer benchmark.

use crate::host::Direction;
use crate::ring::BLOCK_BYTES;

const KIB: usize = 1024;

/// Up to this size, one thread and one DMA beat setting up a pipeline.
pub(crate) const DIRECT_BYTES: usize = 128 * KIB;

/// The most chunks of one copy that are in the ring at a time.
pub(crate) const SLOTS: usize = 8;

/// The shape of one staged copy. Sizes are powers of two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub direction: Direction,
    /// What one DMA moves.
    pub chunk_bytes: usize,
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
        let chunk_bytes = (rounded / SLOTS).clamp(128 * KIB, BLOCK_BYTES);
        // Each further thread costs a little to wake and saves less than the one before.
        let threads = (bytes / (16 * KIB)).isqrt().clamp(1, threads);
        Self {
            direction,
            chunk_bytes,
            piece_bytes: (rounded / 512).clamp(16 * KIB, 128 * KIB),
            workers: threads - 1,
            past_cache: match direction {
                // Many threads would compete with the DMA for memory, which the cache spares them.
                Direction::Upload => threads <= 4 || bytes <= 2 * SLOTS * BLOCK_BYTES,
                // A small result is better left in the cache, for whoever reads it next.
                Direction::Download => bytes >= BLOCK_BYTES,
            },
        }
    }
}
