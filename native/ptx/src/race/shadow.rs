//! The latest accesses to each part of shared memory.
//!
//! Memory is divided into equal cells. They start as wide as the widest access, and are all split when
//! a narrower access comes. So an access always covers whole cells, which makes the check exact to the
//! byte, and yet a kernel of floats pays for one cell an access and not four.
//!
//! A cell keeps its last write, its last atomic update, and two reads. Two are enough where barriers
//! span the block: a writer that races with any reader then races with one of any two.

use super::WarpAccess;
use super::copies::CopyTarget;
use super::order::{Order, Time};
use crate::lanes::{WARP_SIZE, lanes};

/// The shadow's size against that of the memory, for a kernel whose narrowest access is a word.
pub const BYTES_PER_SHARED_BYTE: usize = size_of::<Cell>() / 4;

const WIDEST_ACCESS: usize = 16;
/// The time of an asynchronous copy that has not been waited for. Nothing is ordered after it.
const IN_FLIGHT: Time = Time::MAX;

/// What an access does, as far as races go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Touch {
    #[default]
    Read,
    /// An atomic or volatile read, which may watch what atomics change.
    Poll,
    Write,
    /// The write of `cp.async`.
    AsyncCopy,
    /// An atomic write or update.
    Update,
    /// A loop around a compare-and-swap starts from a plain read, as a guess that the swap verifies.
    /// So unlike other updates, this does not race with plain reads.
    CompareAndSwap,
}

impl Touch {
    pub(super) fn only_reads(self) -> bool {
        matches!(self, Self::Read | Self::Poll)
    }

    /// Whether two accesses race, if nothing orders them.
    fn clashes_with(self, other: Self) -> bool {
        use Touch::*;
        matches!(
            (self, other),
            (Write | AsyncCopy, _) | (_, Write | AsyncCopy) | (Read, Update) | (Update, Read)
        )
    }
}

/// One thread's access. The default is older than every block.
#[derive(Clone, Copy, Default)]
pub struct Record {
    time: Time,
    pub op: u32,
    /// The thread's number within its block.
    pub thread: u16,
    pub touch: Touch,
}

impl Record {
    pub fn is_in_flight(&self) -> bool {
        self.time == IN_FLIGHT
    }

    #[inline]
    fn precedes(&self, later: &Self, order: &Order) -> bool {
        order.precedes(self.thread.into(), self.time, later.thread.into())
            || (self.touch.only_reads()
                && self.warp() == later.warp()
                && self.time < order.last_meeting(self.warp()))
    }

    fn warp(&self) -> usize {
        usize::from(self.thread) / WARP_SIZE
    }
}

/// Two accesses that race, in the order in which they ran.
pub struct Conflict {
    pub earlier: Record,
    pub later: Record,
    pub offset: usize,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Cell {
    write: Record,
    update: Record,
    reads: [Record; 2],
}

impl Cell {
    /// Notes a read, in place of one that it follows: whatever races with that races with this too.
    /// Of three unordered reads, it keeps two from different warps, which no `__syncwarp` can cover.
    #[inline]
    fn add_read(&mut self, read: Record, order: &Order) {
        let [first, second] = &mut self.reads;
        if first.time < order.block_horizon() {
            *first = read;
        } else if second.time < order.block_horizon() {
            if first.thread == read.thread {
                *first = read;
            } else {
                *second = read;
            }
        } else if first.precedes(&read, order) && second.thread != read.thread {
            *first = read;
        } else if first.warp() != read.warp() || second.precedes(&read, order) {
            *second = read;
        }
    }

    /// Notes an access, and calls `race` with each earlier one that it races with.
    #[inline(always)]
    fn add(&mut self, new: Record, changed: bool, order: &Order, mut race: impl FnMut(&Record)) {
        let mut check = |old: &Record| {
            if old.time >= order.block_horizon()
                && old.touch.clashes_with(new.touch)
                && !old.precedes(&new, order)
            {
                race(old);
            }
        };
        match new.touch {
            Touch::Read | Touch::Poll => {
                check(&self.write);
                check(&self.update);
                self.add_read(new, order);
            }
            Touch::Update | Touch::CompareAndSwap => {
                check(&self.write);
                self.reads.iter().for_each(check);
                self.update = new;
            }
            Touch::Write | Touch::AsyncCopy => {
                check(&self.update);
                if changed {
                    check(&self.write);
                    self.reads.iter().for_each(check);
                } else if !self.write.precedes(&new, order) {
                    // Two threads agree on the value. The second matters just as a read of that value
                    // would: it races with a write of another.
                    return self.add_read(new, order);
                }
                self.write = new;
                if new.touch == Touch::AsyncCopy {
                    self.write.time = IN_FLIGHT;
                }
            }
        }
    }
}

pub struct Shadow {
    cells: Vec<Cell>,
    /// A cell stands for two to the power of this many bytes.
    shift: u32,
}

impl Default for Shadow {
    fn default() -> Self {
        Self {
            cells: Vec::new(),
            shift: WIDEST_ACCESS.ilog2(),
        }
    }
}

impl Shadow {
    pub fn cover(&mut self, shared_bytes: usize) {
        let cells = shared_bytes.next_multiple_of(WIDEST_ACCESS) >> self.shift;
        self.cells.resize(cells, Cell::default());
    }

    #[cold]
    fn split_cells(&mut self, shift: u32) {
        let parts = 1 << (self.shift - shift);
        let cells = self.cells.iter();
        self.cells = cells
            .flat_map(|&cell| std::iter::repeat_n(cell, parts))
            .collect();
        self.shift = shift;
    }

    /// The access must be aligned to its size and lie within shared memory.
    pub fn access(&mut self, access: &WarpAccess, order: &Order, found: &mut Vec<Conflict>) {
        if access.bytes.trailing_zeros() < self.shift {
            self.split_cells(access.bytes.trailing_zeros());
        }
        // Reads are by far the commonest, so they get a copy of the loop that knows what they are.
        match access.touch {
            Touch::Read => self.access_as(Touch::Read, access, order, found),
            other => self.access_as(other, access, order, found),
        }
    }

    #[inline(always)]
    fn access_as(
        &mut self,
        touch: Touch,
        access: &WarpAccess,
        order: &Order,
        found: &mut Vec<Conflict>,
    ) {
        for lane in lanes(access.lanes) {
            let later = Record {
                time: access.time,
                op: access.op as u32,
                thread: (access.warp * WARP_SIZE + lane) as u16,
                touch,
            };
            let offset = access.offsets[lane] as usize;
            for cell in self.cells_at(offset, access.bytes) {
                cell.add(later, access.changed >> lane & 1 != 0, order, |&earlier| {
                    if !found.iter().any(|it| it.earlier.op == earlier.op) {
                        found.push(Conflict {
                            earlier,
                            later,
                            offset,
                        });
                    }
                });
            }
        }
    }

    /// Turns a copy in flight into a write that its thread made at `time`.
    pub fn land(&mut self, copy: &CopyTarget, time: Time) {
        for cell in self.cells_at(copy.offset, copy.bytes) {
            if cell.write.is_in_flight() && usize::from(cell.write.thread) == copy.thread {
                cell.write.time = time;
            }
        }
    }

    #[inline]
    fn cells_at(&mut self, offset: usize, bytes: usize) -> &mut [Cell] {
        &mut self.cells[offset >> self.shift..][..bytes >> self.shift]
    }
}
