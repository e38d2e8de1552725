//! How a copy of a given size is cut up. The constants come from the transfer benchmark.

use crate::caches::{self, PRIVATE_CACHE_BYTES};
use crate::geometry::Xyz;
use crate::host::{Direction, Stores};
use crate::ring::BLOCK_BYTES;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// Up to this size, a second copy by the driver costs less than waiting for a DMA.
pub(crate) const BOUNCE_BYTES: usize = 32 * KIB;

/// Up to this size, one thread and one DMA beat setting up a pipeline.
pub(crate) const DIRECT_BYTES: usize = 128 * KIB;

/// Up to this size a copy takes a tenth of a millisecond on PCIe 5, so each call of the driver shows
/// in its time. Even when it is cut unevenly, such a copy fits one block of the ring.
const BRIEF_BYTES: usize = BLOCK_BYTES / 2;

/// The most of the ring that a copy usually takes.
const RING_BYTES: usize = 32 * MIB;

/// A download of at least this size takes more of the ring. The threads that unpack it then have
/// longer to drop a slot from their caches before the next DMA writes to it.
const LONG_DOWNLOAD_BYTES: usize = 192 * MIB;
const RING_BYTES_OF_A_LONG_DOWNLOAD: usize = 48 * MIB;

/// The caches of more threads would still hold the ring when the next round's DMA writes to it.
const MOST_UNPACKERS: usize = RING_BYTES / PRIVATE_CACHE_BYTES * 2 / 3;

/// This many threads, or fewer, cannot keep up with the bus.
const FEW_THREADS: usize = 4;

/// With cached stores, this many threads may fail to get ahead of the bus. Each DMA then reads from
/// their caches, and a long upload takes up to twice as long as with streaming stores.
const MOST_STREAMING_PACKERS: usize = 7;

/// Demoting halves a thread's speed, so it takes this many threads to keep up with the bus.
const THREADS_FOR_DEMOTING: usize = 12;

/// Demoting speeds up the first DMAs, which follow right behind the packing. In a longer upload the
/// threads get ahead, and later pieces push the earlier ones out of their caches at no cost. Demoting
/// then gains nothing on some hosts, and on others takes up to half as long again.
const MOST_DEMOTED_BYTES: usize = 2 * RING_BYTES;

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
    /// How pieces are written, unless they are demoted.
    pub stores: Stores,
    /// Whether pieces are demoted, as long as the copy has the threads to itself.
    pub may_demote: bool,
    /// Whether the copy is so short, and has so many threads, that it goes in a few DMAs of fixed
    /// sizes. Other copies adapt their DMAs to the speed of the threads, which takes more calls.
    pub is_brief: bool,
}

impl Plan {
    pub fn new(direction: Direction, size: Xyz, threads: usize) -> Self {
        let bytes = size.bytes();
        // Each further thread costs a little to wake and saves less than the one before.
        let threads = (bytes / (8 * KIB)).isqrt().clamp(1, threads);
        let threads = match direction {
            Direction::Download if bytes > RING_BYTES => threads.min(MOST_UNPACKERS),
            _ => threads,
        };
        let is_brief = bytes <= BRIEF_BYTES && threads > FEW_THREADS;
        let streams = match direction {
            // Many threads would compete with the DMA for memory, which the cache spares them.
            Direction::Upload => threads <= MOST_STREAMING_PACKERS || bytes <= RING_BYTES,
            // A small result is better left in the caller's cache, if that is where it would be.
            Direction::Download => bytes > PRIVATE_CACHE_BYTES || threads > FEW_THREADS,
        };
        let ring_bytes = match direction {
            Direction::Download if bytes >= LONG_DOWNLOAD_BYTES => RING_BYTES_OF_A_LONG_DOWNLOAD,
            _ => bytes.min(RING_BYTES),
        };
        Self {
            direction,
            chunk_bytes: chunk_bytes(direction, size, threads, is_brief),
            ring_bytes,
            piece_bytes: piece_bytes(bytes),
            workers: threads - 1,
            stores: if streams {
                Stores::Streaming
            } else {
                Stores::Cached
            },
            may_demote: direction == Direction::Upload
                && !is_brief
                && bytes <= MOST_DEMOTED_BYTES
                && threads >= THREADS_FOR_DEMOTING
                && caches::can_demote(),
            is_brief,
        }
    }
}

/// Small pieces spread the start and the end of a copy over all the threads, and large ones cost
/// less to claim. So pieces grow with the copy, from 16 KiB at 1 MiB to 256 KiB at 64 MiB.
fn piece_bytes(bytes: usize) -> usize {
    let doublings = (bytes / MIB).max(1).ilog2() * 2 / 3;
    (16 * KIB) << doublings.min(4)
}

/// Small chunks shorten the pipeline's start and end. They cost little as long as they join into
/// large DMAs, which takes threads that get ahead of the bus.
fn chunk_bytes(direction: Direction, size: Xyz, threads: usize, is_brief: bool) -> usize {
    let rounded = 1 << size.bytes().ilog2();
    let largest = BLOCK_BYTES / 2;
    if threads <= FEW_THREADS {
        let chunks = if rounded > 8 * MIB { 16 } else { 8 };
        return (rounded / chunks).clamp(128 * KIB, largest);
    }
    let small = match (is_brief, direction) {
        (true, Direction::Upload) => (rounded / 2).clamp(128 * KIB, 256 * KIB),
        (true, Direction::Download) => (rounded / 16).max(64 * KIB),
        (false, _) => (rounded / 32).clamp(128 * KIB, MIB),
    };
    // Parts of different slices cannot share a DMA, but whole slices can.
    let slice = (size.x * size.y).next_power_of_two();
    if size.z >= 8 && slice <= largest {
        small.max(slice)
    } else {
        small
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Chunks;

    /// The pipeline relies on this, since it never reuses a slot of a brief copy.
    #[test]
    fn all_the_chunks_of_a_brief_copy_fit_one_block() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..20_000 {
            let bytes = random.usize(BRIEF_BYTES / 2..=BRIEF_BYTES);
            let mut side = || (1 << random.u32(0..6)) + random.usize(0..8);
            let (y, z) = (side(), side());
            let x = bytes / (y * z);
            let size = Xyz { x, y, z };
            for direction in [Direction::Upload, Direction::Download] {
                let plan = Plan::new(direction, size, 14);
                let chunks = Chunks::new(size, plan.chunk_bytes);
                assert!(plan.is_brief);
                assert!(
                    chunks.count() * chunks.largest_bytes() <= BLOCK_BYTES,
                    "{size:?}"
                );
            }
        }
    }
}
