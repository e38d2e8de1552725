//! Every kind of `cuMemset`. `None` for a stream stands for a call that takes none.

use super::prelude::*;
use crate::work::fill::Fill;

/// `rows` holds the pitch in bytes, the width in elements, and the height.
fn fill<T: Into<u32>>(
    driver: &mut Locked,
    dst: CUdeviceptr,
    value: T,
    rows: [usize; 3],
    stream: Option<Id<Stream>>,
) -> Result {
    let target = driver.target(stream.unwrap_or(LEGACY))?;
    let [pitch, width, height] = rows;
    if width == 0 || height == 0 {
        return Ok(());
    }
    let description = CUDA_MEMSET_NODE_PARAMS {
        dst,
        pitch,
        value: value.into(),
        elementSize: size_of::<T>() as u32,
        width,
        height,
    };
    let fill = Fill::new(driver, description)?;
    if stream.is_none() && fill.block.kind().is_host() {
        driver.perform(target, Operation::Fill(fill.into()))
    } else {
        driver.submit(target, Operation::Fill(fill.into()))
    }
}

pub fn cuMemsetD8_v2(driver: &mut Locked, to: CUdeviceptr, value: u8, count: usize) -> Result {
    fill(driver, to, value, [0, count, 1], None)
}

pub fn cuMemsetD2D8_v2(
    driver: &mut Locked,
    to: CUdeviceptr,
    pitch: usize,
    value: u8,
    width: usize,
    height: usize,
) -> Result {
    fill(driver, to, value, [pitch, width, height], None)
}

pub fn cuMemsetD8Async(
    driver: &mut Locked,
    to: CUdeviceptr,
    value: u8,
    count: usize,
    stream: Id<Stream>,
) -> Result {
    fill(driver, to, value, [0, count, 1], Some(stream))
}

pub fn cuMemsetD2D8Async(
    driver: &mut Locked,
    to: CUdeviceptr,
    pitch: usize,
    value: u8,
    width: usize,
    height: usize,
    stream: Id<Stream>,
) -> Result {
    fill(driver, to, value, [pitch, width, height], Some(stream))
}

pub fn cuMemsetD16_v2(driver: &mut Locked, to: CUdeviceptr, value: u16, count: usize) -> Result {
    fill(driver, to, value, [0, count, 1], None)
}

pub fn cuMemsetD2D16_v2(
    driver: &mut Locked,
    to: CUdeviceptr,
    pitch: usize,
    value: u16,
    width: usize,
    height: usize,
) -> Result {
    fill(driver, to, value, [pitch, width, height], None)
}

pub fn cuMemsetD16Async(
    driver: &mut Locked,
    to: CUdeviceptr,
    value: u16,
    count: usize,
    stream: Id<Stream>,
) -> Result {
    fill(driver, to, value, [0, count, 1], Some(stream))
}

pub fn cuMemsetD2D16Async(
    driver: &mut Locked,
    to: CUdeviceptr,
    pitch: usize,
    value: u16,
    width: usize,
    height: usize,
    stream: Id<Stream>,
) -> Result {
    fill(driver, to, value, [pitch, width, height], Some(stream))
}

pub fn cuMemsetD32_v2(driver: &mut Locked, to: CUdeviceptr, value: u32, count: usize) -> Result {
    fill(driver, to, value, [0, count, 1], None)
}

pub fn cuMemsetD2D32_v2(
    driver: &mut Locked,
    to: CUdeviceptr,
    pitch: usize,
    value: u32,
    width: usize,
    height: usize,
) -> Result {
    fill(driver, to, value, [pitch, width, height], None)
}

pub fn cuMemsetD32Async(
    driver: &mut Locked,
    to: CUdeviceptr,
    value: u32,
    count: usize,
    stream: Id<Stream>,
) -> Result {
    fill(driver, to, value, [0, count, 1], Some(stream))
}

pub fn cuMemsetD2D32Async(
    driver: &mut Locked,
    to: CUdeviceptr,
    pitch: usize,
    value: u32,
    width: usize,
    height: usize,
    stream: Id<Stream>,
) -> Result {
    fill(driver, to, value, [pitch, width, height], Some(stream))
}
