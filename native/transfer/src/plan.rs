//! How a copy of a given size is cut up. The constants come from the transfer benchmark.

use crate::caches::PRIVATE_CACHE_BYTES;
use crate::geometry::Xyz;
use crate::host::Direction;
use crate::ring::BLOCK_BYTES;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// Up to this size, a second copy by the driver costs less than waiting for a DMA.
pub(crate) const BOUNCE_BYTES: usize = 32 * KIB;

/// Up to this size, one thread and one DMA beat setting up a pipeline.
pub(crate) const DIRECT_BYTES: usize = 128 * KIB;

/// The most of the ring that one copy takes. More gained nothing on the whole.
const RING_BYTES: usize = 32 * MIB;

/// The caches of more threads would still hold the ring when the next round's DMA writes to it.
const MOST_UNPACKERS: usize = RING_BYTES / PRIVATE_CACHE_BYTES * 2 / 3;

/// So few threads cannot keep up with the bus.
const FEW_THREADS: usize = 4;

/// The shape of one staged copy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub direction: Direction,
    /// The most that a chunk holds. A DMA moves one chunk, or several neighbours.
    pub chunk_bytes: usize,
    /// The staging memory that is wanted.
    pub ring_bytes: usize,
    /// What one thread packs at a time.
    pub piece_bytes: usize,
    /// The threads that can usefully help the caller.
    pub workers: usize,
    /// Whether pieces are written past the caches.
    pub past_cache: bool,
}

impl Plan {
    pub fn new(direction: Direction, size: Xyz, threads: usize) -> Self {
        let bytes = size.bytes();
        let rounded = 1 << bytes.ilog2();
        // Each further thread costs a little to wake and saves less than the one before.
        let threads = (bytes / (16 * KIB)).isqrt().clamp(1, threads);
        let threads = match direction {
            Direction::Download if bytes > RING_BYTES => threads.min(MOST_UNPACKERS),
            _ => threads,
        };
        let past_cache = match direction {
            // Many threads would compete with the DMA for memory, which the cache spares them.
            Direction::Upload => threads <= FEW_THREADS || bytes <= RING_BYTES,
            // A result that fits the caller's cache is better left there.
            Direction::Download => bytes > PRIVATE_CACHE_BYTES,
        };
        Self {
            direction,
            chunk_bytes: chunk_bytes(size, threads),
            ring_bytes: bytes.min(RING_BYTES),
            piece_bytes: (rounded / 512).clamp(16 * KIB, 128 * KIB),
            workers: threads - 1,
            past_cache,
        }
    }
}

/// Small chunks shorten the pipeline's start and end. They cost little as long as they join into
/// large DMAs, which takes threads that get ahead of the bus.
fn chunk_bytes(size: Xyz, threads: usize) -> usize {
    let rounded = 1 << size.bytes().ilog2();
    let largest = BLOCK_BYTES / 2;
    if threads <= FEW_THREADS {
        let chunks = if rounded > 8 * MIB { 16 } else { 8 };
        return (rounded / chunks).clamp(128 * KIB, largest);
    }
    let small = (rounded / 32).clamp(128 * KIB, MIB);
    // Parts of different slices cannot share a DMA, but whole slices can.
    let slice = (size.x * size.y).next_power_of_two();
    if size.z >= 8 && slice <= largest {
        small.max(slice)
    } else {
        small
    }
}
