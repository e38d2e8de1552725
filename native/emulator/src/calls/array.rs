//! CUDA arrays.

use super::prelude::*;
use crate::state::array::{Array, extent_of};
use crate::state::memory::{Kind, Request};

fn create(driver: &mut Locked, out: Ptr<CUarray>, descriptor: CUDA_ARRAY3D_DESCRIPTOR) -> Result {
    driver.current()?;
    out.check()?;
    let extent = extent_of(&descriptor)?;
    let request = Request::new(Kind::Array, "CUDA array", extent.iter().product());
    let block = driver.allocate(request)?;
    let array = Array {
        descriptor,
        extent,
        block,
    };
    out.write(driver.arrays.insert(array).handle())
}

pub fn cuArrayCreate_v2(
    driver: &mut Locked,
    out: Ptr<CUarray>,
    descriptor: Ptr<CUDA_ARRAY_DESCRIPTOR>,
) -> Result {
    let flat = descriptor.read()?;
    let descriptor = CUDA_ARRAY3D_DESCRIPTOR {
        Width: flat.Width,
        Height: flat.Height,
        Format: flat.Format,
        NumChannels: flat.NumChannels,
        ..Default::default()
    };
    create(driver, out, descriptor)
}

pub fn cuArray3DCreate_v2(
    driver: &mut Locked,
    out: Ptr<CUarray>,
    descriptor: Ptr<CUDA_ARRAY3D_DESCRIPTOR>,
) -> Result {
    create(driver, out, descriptor.read()?)
}

pub fn cuArrayGetDescriptor_v2(
    driver: &mut Locked,
    out: Ptr<CUDA_ARRAY_DESCRIPTOR>,
    id: Id<Array>,
) -> Result {
    let full = driver.arrays.get(id)?.descriptor;
    out.write(CUDA_ARRAY_DESCRIPTOR {
        Width: full.Width,
        Height: full.Height,
        Format: full.Format,
        NumChannels: full.NumChannels,
    })
}

pub fn cuArray3DGetDescriptor_v2(
    driver: &mut Locked,
    out: Ptr<CUDA_ARRAY3D_DESCRIPTOR>,
    id: Id<Array>,
) -> Result {
    out.write(driver.arrays.get(id)?.descriptor)
}

pub fn cuArrayDestroy(driver: &mut Locked, id: Id<Array>) -> Result {
    let block = driver.arrays.get(id)?.block.clone();
    driver.free(&block)?;
    driver.arrays.remove(id).map(drop)
}
