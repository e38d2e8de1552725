//! The asynchronous copies that threads have started and not yet waited for.
//!
//! The interpreter copies at once, so this matters only for finding races.

use std::collections::BTreeMap;

/// The part of shared memory that one thread's copy fills.
pub struct CopyTarget {
    pub thread: usize,
    pub offset: usize,
    pub bytes: usize,
}

#[derive(Default)]
struct ThreadCopies {
    /// How many groups the thread has committed, which is also the number of its open group.
    committed: u64,
    /// The group of each copy, by its offset and size. Being a map bounds it in a loop that never waits.
    groups: BTreeMap<(usize, usize), u64>,
}

impl ThreadCopies {
    fn take_before(&mut self, thread: usize, first_kept: u64) -> Vec<CopyTarget> {
        let mut taken = Vec::new();
        self.groups.retain(|&(offset, bytes), group| {
            if *group < first_kept {
                taken.push(CopyTarget {
                    thread,
                    offset,
                    bytes,
                });
            }
            *group >= first_kept
        });
        taken
    }
}

#[derive(Default)]
pub struct PendingCopies(BTreeMap<usize, ThreadCopies>);

impl PendingCopies {
    pub fn start(&mut self, thread: usize, offset: usize, bytes: usize) {
        let copies = self.0.entry(thread).or_default();
        copies.groups.insert((offset, bytes), copies.committed);
    }

    pub fn commit(&mut self, thread: usize) {
        self.0.entry(thread).or_default().committed += 1;
    }

    /// Removes the copies of all a thread's committed groups but the latest `groups_left`.
    pub fn finish(&mut self, thread: usize, groups_left: u64) -> Vec<CopyTarget> {
        self.0.get_mut(&thread).map_or_else(Vec::new, |copies| {
            copies.take_before(thread, copies.committed.saturating_sub(groups_left))
        })
    }

    pub fn take_all(&mut self) -> impl Iterator<Item = CopyTarget> + use<> {
        let threads = std::mem::take(&mut self.0).into_iter();
        threads.flat_map(|(thread, mut copies)| copies.take_before(thread, u64::MAX))
    }
}
