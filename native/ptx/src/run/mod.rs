//! Runs a launch: a grid of blocks over threads, a block's warps in turn, a warp's lanes together.

mod block;
mod call;
mod collective;
mod grid;
mod heap;
mod images;
mod interpret;
mod memory;
mod print;
mod races;
mod warp;

pub use grid::launch;

use crate::Fault;

type Outcome<T = ()> = Result<T, Box<Fault>>;

/// The coordinates of the `index`th element of a box, where x varies fastest.
fn coordinates(index: u64, extent: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = extent.map(u64::from);
    [
        index % width,
        index / width % height,
        index / width / height,
    ]
    .map(|it| it as u32)
}
