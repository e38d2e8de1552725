//! Where a surface instruction reads or writes.

use super::{Image, Shape};
use crate::{Fault, FaultKind};

/// What happens outside the image.
#[derive(Clone, Copy)]
pub enum Boundary {
    Trap,
    Clamp,
    /// Reads give zero, and writes are dropped.
    Zero,
}

#[derive(Clone, Copy)]
pub struct SurfaceAccess {
    pub shape: Shape,
    pub boundary: Boundary,
    pub element_bytes: usize,
    pub count: usize,
    pub write: bool,
}

impl SurfaceAccess {
    /// The host address, unless the access is dropped. `x` counts bytes.
    pub fn locate(
        &self,
        image: &Image,
        [x, y, z]: [i32; 3],
        layer: i32,
    ) -> Result<Option<u64>, Box<Fault>> {
        image.check()?;
        let bytes = (self.element_bytes * self.count) as i64;
        let row_bytes = image.element_bytes() as i64 * i64::from(image.size[0]);
        let place = [x, y, if self.shape.is_layered() { layer } else { z }].map(i64::from);
        let last = [
            (row_bytes - bytes) & -bytes,
            i64::from(image.size[1]) - 1,
            i64::from(image.size[2]) - 1,
        ];
        let nearest = [0, 1, 2].map(|axis| place[axis].min(last[axis]).max(0));
        let fault = |kind, problem: &str| {
            let [width, height, depth] = image.size;
            let detail = format!(
                "a {bytes}-byte surface access at byte {x} of row {y}, slice {} is {problem}: the \
                 surface is {width} x {height} x {depth} elements of {} bytes",
                place[2],
                image.element_bytes(),
            );
            Err(Fault::new(kind, detail))
        };
        let address = image.address
            + nearest[0] as u64
            + nearest[1] as u64 * image.row_pitch
            + nearest[2] as u64 * image.slice_pitch;
        if place[0] & (bytes - 1) != 0 || address & (self.element_bytes as u64 - 1) != 0 {
            return fault(FaultKind::Misaligned, "misaligned");
        }
        match self.boundary {
            _ if nearest == place && last[0] >= 0 => Ok(Some(address)),
            Boundary::Trap => fault(FaultKind::OutOfBounds, "out of bounds"),
            Boundary::Clamp if last[0] >= 0 => Ok(Some(address)),
            Boundary::Clamp | Boundary::Zero => Ok(None),
        }
    }
}
