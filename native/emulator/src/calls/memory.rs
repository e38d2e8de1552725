//! Device and managed memory.

use super::prelude::*;
use crate::state::memory::{Kind, Request};

fn allocate(driver: &mut Locked, out: Ptr<CUdeviceptr>, request: Request) -> Result {
    driver.current()?;
    out.write(0)?;
    ensure!(request.size > 0, "the size is zero");
    out.write(driver.allocate(request)?.start)
}

pub fn cuMemGetInfo_v2(driver: &mut Locked, free: Ptr<usize>, total: Ptr<usize>) -> Result {
    let device = driver.current_owner()?.device;
    let size = driver.settings.memory;
    free.write_if_wanted(size.saturating_sub(driver.memory.used(device)));
    total.write_if_wanted(size);
    Ok(())
}

pub fn cuMemAlloc_v2(driver: &mut Locked, out: Ptr<CUdeviceptr>, size: usize) -> Result {
    allocate(driver, out, Request::new(Kind::Device, "cuMemAlloc", size))
}

pub fn cuMemAllocPitch_v2(
    driver: &mut Locked,
    out: Ptr<CUdeviceptr>,
    out_pitch: Ptr<usize>,
    width: usize,
    height: usize,
    element_size: u32,
) -> Result {
    driver.current()?;
    out_pitch.write(0)?;
    ensure!(
        matches!(element_size, 4 | 8 | 16),
        "the element size must be 4, 8 or 16, not {element_size}"
    );
    let pitch = width.checked_next_multiple_of(hardware::ALIGNMENT);
    let Some((pitch, size)) = pitch.and_then(|it| Some((it, it.checked_mul(height)?))) else {
        return Err(invalid(format!("{height} rows of {width} bytes overflow")));
    };
    let mut request = Request::new(Kind::Device, "cuMemAllocPitch", size);
    request.rows = Some((pitch, width));
    allocate(driver, out, request)?;
    out_pitch.write(pitch)
}

pub fn cuMemAllocManaged(
    driver: &mut Locked,
    out: Ptr<CUdeviceptr>,
    size: usize,
    flags: u32,
) -> Result {
    ensure!(matches!(flags, CU_MEM_ATTACH_GLOBAL | CU_MEM_ATTACH_HOST));
    allocate(
        driver,
        out,
        Request::new(Kind::Managed, "cuMemAllocManaged", size),
    )
}

pub fn cuMemFree_v2(driver: &mut Locked, address: CUdeviceptr) -> Result {
    if address == 0 {
        return Ok(());
    }
    let block = driver.memory.device_allocation(address)?;
    driver.free(&block)
}
