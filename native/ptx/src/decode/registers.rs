//! Renumbers a function's registers so that short-lived ones share storage.
//!
//! PTX has a new register for nearly every instruction, and each takes 256 bytes in a warp. Reusing
//! them keeps the warps of a block in the processor's cache.

use std::collections::HashSet;

use crate::program::{Op, Register, Source};

#[derive(Clone, Copy)]
struct Lifetime {
    /// The run of ops, entered only at its top, where it first appears.
    region: usize,
    last_use: usize,
    /// Whether it is written before it is read, and never leaves its region.
    temporary: bool,
}

pub fn read(op: &Op) -> impl Iterator<Item = Register> + '_ {
    op.inputs.iter().filter_map(|source| match source {
        Source::Register(register) => Some(*register),
        Source::Constant(_) => None,
    })
}

fn lifetimes(ops: &[Op], entries: &HashSet<usize>, count: Register) -> Vec<Option<Lifetime>> {
    let mut lifetimes = vec![None; count as usize];
    let mut region = 0;
    for (index, op) in ops.iter().enumerate() {
        if entries.contains(&index) {
            region = index;
        }
        let reads = read(op).map(|register| (register, false));
        let writes = op.outputs.iter().map(|&register| (register, true));
        for (register, written) in reads.chain(writes) {
            let lifetime = lifetimes[register as usize].get_or_insert(Lifetime {
                region,
                last_use: index,
                temporary: written,
            });
            lifetime.last_use = index;
            lifetime.temporary &= lifetime.region == region;
        }
    }
    lifetimes
}

/// Returns how many registers remain. `entries` are the indices of the ops that jumps lead to.
pub fn compact(ops: &mut [Op], entries: &HashSet<usize>, count: Register) -> usize {
    let lifetimes = lifetimes(ops, entries, count);
    let mut slots: Vec<Option<Register>> = vec![None; count as usize];
    let mut free = Vec::new();
    let mut total = 0;
    for (index, op) in ops.iter_mut().enumerate() {
        let mut dying = Vec::new();
        let mut rename = |register: &mut Register| {
            let lifetime = lifetimes[*register as usize].filter(|it| it.temporary);
            *register = *slots[*register as usize].get_or_insert_with(|| {
                lifetime.and_then(|_| free.pop()).unwrap_or_else(|| {
                    total += 1;
                    total - 1
                })
            });
            if lifetime.is_some_and(|it| it.last_use == index) && !dying.contains(register) {
                dying.push(*register);
            }
        };
        for source in &mut op.inputs {
            if let Source::Register(register) = source {
                rename(register);
            }
        }
        op.outputs.iter_mut().for_each(rename);
        free.append(&mut dying);
    }
    total as usize
}
