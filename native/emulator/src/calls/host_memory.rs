//! Pinned and registered host memory.

use super::prelude::*;
use crate::state::memory::{Block, Kind, Request};

pub fn cuMemAllocHost_v2(driver: &mut Locked, out: Ptr<*mut c_void>, size: usize) -> Result {
    cuMemHostAlloc(driver, out, size, 0)
}

pub fn cuMemHostAlloc(
    driver: &mut Locked,
    out: Ptr<*mut c_void>,
    size: usize,
    flags: u32,
) -> Result {
    driver.current()?;
    ensure!(flags < CU_MEMHOSTALLOC_WRITECOMBINED * 2);
    out.write(std::ptr::null_mut())?;
    if size == 0 {
        return Ok(());
    }
    let mut request = Request::new(Kind::Pinned, "cuMemHostAlloc", size);
    request.host_flags = flags & !CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
    out.write(driver.allocate(request)?.start as *mut c_void)
}

pub fn cuMemFreeHost(driver: &mut Locked, pointer: Ptr<c_void>) -> Result {
    if pointer.is_null() {
        return Ok(());
    }
    let block = driver
        .memory
        .starting_at(pointer.address(), &[Kind::Pinned])?;
    driver.free(&block)
}

pub fn cuMemHostRegister_v2(
    driver: &mut Locked,
    pointer: Ptr<c_void>,
    size: usize,
    flags: u32,
) -> Result {
    let owner = driver.current_owner()?;
    ensure!(!pointer.is_null() && size > 0 && flags < CU_MEMHOSTREGISTER_READ_ONLY * 2);
    if flags & (CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY) != 0 {
        return Err(not_emulated("read-only and I/O registrations"));
    }
    driver.refuse_during_capture()?;
    check_registration_limit(driver, size)?;
    let mut request = Request::new(Kind::Registered, "cuMemHostRegister", size);
    request.host_flags = flags | CU_MEMHOSTREGISTER_DEVICEMAP;
    driver.memory.register(pointer.address(), request, owner)
}

/// Refuses as the driver of a system does that pins little of the application's memory, or none.
fn check_registration_limit(driver: &mut Locked, size: usize) -> Result {
    let limit = driver.settings.registration_limit;
    let blocks = driver.memory.live();
    let registered = blocks.filter(|block| block.kind() == Kind::Registered);
    let held: usize = registered.map(|block| block.size()).sum();
    if held.saturating_add(size) <= limit {
        return Ok(());
    }
    driver.settings.refused_registrations += 1;
    let code = match limit {
        0 => CUDA_ERROR_NOT_SUPPORTED,
        _ => CUDA_ERROR_OUT_OF_MEMORY,
    };
    let detail = format!(
        "{size} bytes were to be registered beside {held}, and the emulator's limit is {limit}"
    );
    Err(Error::new(code, detail))
}

pub fn cuMemHostUnregister(driver: &mut Locked, pointer: Ptr<c_void>) -> Result {
    pointer.check()?;
    let known = driver.memory.holding(pointer.address()).is_some();
    require(known, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED)?;
    let block = driver
        .memory
        .starting_at(pointer.address(), &[Kind::Registered])?;
    driver.free(&block)
}

fn host_block(driver: &mut Locked, pointer: Ptr<c_void>) -> Result<Arc<Block>> {
    driver.current()?;
    let block = driver.memory.locate(pointer.address(), 1)?;
    ensure!(block.kind().is_host(), "{block} is not host memory");
    Ok(block)
}

pub fn cuMemHostGetFlags(driver: &mut Locked, out: Ptr<u32>, pointer: Ptr<c_void>) -> Result {
    out.write(host_block(driver, pointer)?.request.host_flags)
}

pub fn cuMemHostGetDevicePointer_v2(
    driver: &mut Locked,
    out: Ptr<CUdeviceptr>,
    pointer: Ptr<c_void>,
    flags: u32,
) -> Result {
    host_block(driver, pointer)?;
    ensure!(flags == 0);
    out.write(pointer.address())
}
