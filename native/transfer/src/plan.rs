//! How a copy of a given size is cut up. The constants come from the transfer benchmark.

use crate::ring::BLOCK_BYTES;

const KIB: usize = 1024;

/// Up to this size, a bounce through pageable memory beats setting up a pipeline.
pub(crate) const DIRECT_BYTES: usize = 64 * KIB;

/// The most chunks of one copy that are in the ring at a time.
pub(crate) const MAX_SLOTS: usize = 32;

/// The sizes of one staged copy. All are powers of two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    /// What one DMA moves.
    pub chunk_bytes: usize,
    /// What one thread packs at a time.
    pub piece_bytes: usize,
    /// The ring space to ask for.
    pub ring_bytes: usize,
    /// The threads that can usefully help the caller.
    pub workers: usize,
}

impl Plan {
    pub fn new(bytes: usize, threads: usize) -> Self {
        let rounded = 1 << bytes.ilog2();
        let chunk_bytes = (rounded / 8).clamp(128 * KIB, BLOCK_BYTES);
        Self {
            chunk_bytes,
            piece_bytes: (chunk_bytes / 16).clamp(32 * KIB, 256 * KIB),
            ring_bytes: chunk_bytes * 8,
            workers: (bytes / (64 * KIB)).clamp(1, threads) - 1,
        }
    }
}
