//! Values across the 32 lanes of a warp, and functions over them.

use std::ops::{Deref, DerefMut};

pub const WARP_SIZE: usize = 32;

/// A set of lanes, one bit each.
pub type Mask = u32;

/// One register in every lane.
///
/// The bits above a value's width are unspecified, so whoever reads a value extends it by its type.
/// A predicate is bit 0.
#[derive(Clone, Default)]
#[repr(align(64))]
pub struct Row([u64; WARP_SIZE]);

impl Row {
    pub const fn splat(value: u64) -> Self {
        Self([value; WARP_SIZE])
    }

    /// Takes the lanes in `mask` from `other`.
    pub fn blend(&mut self, other: &Self, mask: Mask) {
        if mask == Mask::MAX {
            self.0 = other.0;
        } else {
            lanes(mask).for_each(|lane| self[lane] = other[lane]);
        }
    }

    /// The lanes whose value passes `test`.
    pub fn select(&self, test: impl Fn(u64) -> bool) -> Mask {
        let bit = |lane: usize| Mask::from(test(self[lane])) << lane;
        (0..WARP_SIZE).fold(0, |mask, lane| mask | bit(lane))
    }

    /// The lanes in which this predicate holds.
    pub fn truth(&self) -> Mask {
        self.select(|value| value & 1 != 0)
    }
}

impl Deref for Row {
    type Target = [u64; WARP_SIZE];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Row {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The lowest lane of a mask that is not empty.
pub fn first_lane(mask: Mask) -> usize {
    mask.trailing_zeros() as usize % WARP_SIZE
}

/// The lanes of a mask, lowest first.
pub fn lanes(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| first_lane(mask));
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// A pure function of up to four rows. It must fill in the lanes of the mask, and may fill in more.
pub type RowFunction = Box<dyn Fn([&Row; 4], Mask, &mut Row) + Send + Sync>;

/// A pure function of one lane's operands.
pub trait LaneFunction: Fn([u64; 4]) -> u64 + Send + Sync + 'static {}

impl<F: Fn([u64; 4]) -> u64 + Send + Sync + 'static> LaneFunction for F {}

/// Applies a costly function to the active lanes only.
pub fn per_lane(function: impl LaneFunction) -> RowFunction {
    Box::new(move |[a, b, c, d], mask, result| {
        for lane in lanes(mask) {
            result[lane] = function([a[lane], b[lane], c[lane], d[lane]]);
        }
    })
}

/// Applies a cheap function to all lanes, in a loop that the compiler turns into SIMD code.
pub fn vectorized(function: impl LaneFunction) -> RowFunction {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        // SAFETY: the processor has both features.
        return Box::new(move |rows, _, result| unsafe { apply_avx2(&function, rows, result) });
    }
    Box::new(move |rows, _, result| apply(&function, rows, result))
}

#[inline(always)]
fn apply(function: &impl LaneFunction, [a, b, c, d]: [&Row; 4], result: &mut Row) {
    for lane in 0..WARP_SIZE {
        result[lane] = function([a[lane], b[lane], c[lane], d[lane]]);
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma")]
fn apply_avx2(function: &impl LaneFunction, rows: [&Row; 4], result: &mut Row) {
    apply(function, rows, result);
}
