//! Spares the shadow the reads that cannot race, which are most of them.
//!
//! Between two barriers, a kernel usually either writes an array or reads it. So shared memory is cut
//! into 64 regions, and a read of regions that nobody has written since the last barrier is only put
//! on a list. The next barrier throws the list away. If a write to one of those regions comes first,
//! the list is entered in the shadow before it, and the race is found as usual.

use super::order::Time;
use super::{Touch, WarpAccess};
use crate::lanes::{Mask, lanes};

/// Bounds the list, in a kernel that reads for long without a barrier.
const MOST_POSTPONED: usize = 4096;
/// No access spans two regions of this size.
const SMALLEST_REGION: usize = 32;

/// A set of regions, one bit each.
type Regions = u64;

#[derive(Default)]
pub struct PostponedReads {
    reads: Vec<WarpAccess>,
    /// A region has two to the power of this many bytes.
    shift: u32,
    /// The time of the barrier since which `reads`, `read` and `written` have been collected.
    since: Time,
    read: Regions,
    written: Regions,
    /// An asynchronous copy may stay in flight across barriers, so these count as written for good.
    copied_into: Regions,
}

impl PostponedReads {
    pub fn cover(&mut self, shared_bytes: usize) {
        let region = shared_bytes.div_ceil(Regions::BITS as usize);
        self.shift = region.max(SMALLEST_REGION).next_power_of_two().ilog2();
    }

    /// The regions from that of the lowest offset to that of the highest.
    fn regions_spanned(&self, access: &WarpAccess) -> Regions {
        let widen = |(low, high): (u32, u32), offset: u32| (low.min(offset), high.max(offset));
        // The loop over a whole warp becomes SIMD code.
        let (low, high) = match access.lanes {
            Mask::MAX => access.offsets.into_iter().fold((u32::MAX, 0), widen),
            some => lanes(some)
                .map(|lane| access.offsets[lane])
                .fold((u32::MAX, 0), widen),
        };
        Regions::MAX << (low >> self.shift) & Regions::MAX >> (63 - (high >> self.shift))
    }

    /// Postpones an access, or else passes it to `enter`, after any earlier reads that it may race with.
    pub fn filter(
        &mut self,
        access: &WarpAccess,
        last_barrier: Time,
        mut enter: impl FnMut(&WarpAccess),
    ) {
        if self.since != last_barrier {
            self.reads.clear();
            (self.since, self.read, self.written) = (last_barrier, 0, self.copied_into);
        }
        let regions = self.regions_spanned(access);
        let only_reads = access.touch.only_reads();
        if only_reads && regions & self.written == 0 && self.reads.len() < MOST_POSTPONED {
            self.read |= regions;
            self.reads.push(*access);
            return;
        }
        if regions & self.read != 0 {
            self.reads.drain(..).for_each(|read| enter(&read));
            self.read = 0;
        }
        if !only_reads {
            self.written |= regions;
        }
        if access.touch == Touch::AsyncCopy {
            self.copied_into |= regions;
        }
        enter(access);
    }
}
