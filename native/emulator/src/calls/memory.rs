//! Device and managed memory, and questions about addresses.

use super::prelude::*;
use crate::state::memory::{Block, Kind, Request};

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
    let block = driver
        .memory
        .starting_at(address, &[Kind::Device, Kind::Managed])?;
    driver.free(&block)
}

pub fn cuMemGetAddressRange_v2(
    driver: &mut Locked,
    start: Ptr<CUdeviceptr>,
    size: Ptr<usize>,
    address: CUdeviceptr,
) -> Result {
    driver.current()?;
    let block = driver.memory.holding(address).ok_or(CUDA_ERROR_NOT_FOUND)?;
    start.write_if_wanted(block.start);
    size.write_if_wanted(block.size());
    Ok(())
}

pub fn cuPointerGetAttribute(
    driver: &mut Locked,
    out: Ptr<c_void>,
    attribute: CUpointer_attribute,
    address: CUdeviceptr,
) -> Result {
    let block = driver.memory.locate(address, 1)?;
    ensure!(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || host_can_reach(&block));
    write_attribute(out, attribute, address, &block)
}

pub fn cuPointerGetAttributes(
    driver: &mut Locked,
    count: u32,
    attributes: Ptr<CUpointer_attribute>,
    outs: Ptr<*mut c_void>,
    address: CUdeviceptr,
) -> Result {
    ensure!(count > 0);
    for (index, attribute) in attributes.read_all(count as usize)?.into_iter().enumerate() {
        let out = outs.at(index).follow()?;
        match driver.memory.holding(address) {
            Some(block) => write_attribute(out, attribute, address, block)?,
            None => write_pageable_attribute(out, attribute, address)?,
        }
    }
    Ok(())
}

fn host_can_reach(block: &Block) -> bool {
    block.kind().is_host() || block.kind() == Kind::Managed
}

fn write_attribute(
    out: Ptr<c_void>,
    attribute: CUpointer_attribute,
    address: u64,
    block: &Block,
) -> Result {
    let (narrow, wide) = (out.cast::<u32>(), out.cast::<u64>());
    match attribute {
        CU_POINTER_ATTRIBUTE_CONTEXT => wide.write(block.owner.context.number() as u64),
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE if block.kind().is_host() => {
            narrow.write(CU_MEMORYTYPE_HOST)
        }
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE => narrow.write(CU_MEMORYTYPE_DEVICE),
        CU_POINTER_ATTRIBUTE_HOST_POINTER if !host_can_reach(block) => wide.write(0),
        CU_POINTER_ATTRIBUTE_DEVICE_POINTER | CU_POINTER_ATTRIBUTE_HOST_POINTER => {
            wide.write(address)
        }
        CU_POINTER_ATTRIBUTE_BUFFER_ID | CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID => {
            wide.write(block.serial)
        }
        CU_POINTER_ATTRIBUTE_IS_MANAGED | CU_POINTER_ATTRIBUTE_SYNC_MEMOPS => {
            narrow.write((block.kind() == Kind::Managed).into())
        }
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL => narrow.write(block.owner.device as u32),
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR | CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR => {
            wide.write(block.start)
        }
        CU_POINTER_ATTRIBUTE_RANGE_SIZE | CU_POINTER_ATTRIBUTE_MAPPING_SIZE => {
            wide.write(block.size() as u64)
        }
        CU_POINTER_ATTRIBUTE_MAPPED => narrow.write(1),
        CU_POINTER_ATTRIBUTE_ACCESS_FLAGS => {
            narrow.write(CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE)
        }
        CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE
        | CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE
        | CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE => narrow.write(0),
        CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES | CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE => {
            wide.write(0)
        }
        CU_POINTER_ATTRIBUTE_P2P_TOKENS => Err(not_emulated("peer-to-peer tokens")),
        _ => Err(CUDA_ERROR_INVALID_VALUE.into()),
    }
}

fn write_pageable_attribute(
    out: Ptr<c_void>,
    attribute: CUpointer_attribute,
    address: u64,
) -> Result {
    match attribute {
        CU_POINTER_ATTRIBUTE_HOST_POINTER => out.cast().write(address),
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL => out.cast().write(CU_DEVICE_INVALID),
        CU_POINTER_ATTRIBUTE_CONTEXT
        | CU_POINTER_ATTRIBUTE_DEVICE_POINTER
        | CU_POINTER_ATTRIBUTE_BUFFER_ID => out.cast().write(0u64),
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE
        | CU_POINTER_ATTRIBUTE_IS_MANAGED
        | CU_POINTER_ATTRIBUTE_SYNC_MEMOPS
        | CU_POINTER_ATTRIBUTE_MAPPED => out.cast().write(0u32),
        1..=CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE => Ok(()),
        _ => Err(CUDA_ERROR_INVALID_VALUE.into()),
    }
}

/// Managed memory has only one home here, so a hint about where to keep it is merely checked.
fn check_hint(
    driver: &mut Locked,
    address: CUdeviceptr,
    size: usize,
    stream: Id<Stream>,
) -> Result {
    driver.find_stream(stream)?;
    let block = driver.memory.locate(address, size)?;
    ensure!(block.kind() == Kind::Managed, "{block} is not managed");
    Ok(())
}

pub fn cuMemPrefetchAsync(
    driver: &mut Locked,
    address: CUdeviceptr,
    size: usize,
    device: CUdevice,
    stream: Id<Stream>,
) -> Result {
    if device != CU_DEVICE_CPU {
        driver.device(device)?;
    }
    check_hint(driver, address, size, stream)
}

pub fn cuMemPrefetchAsync_v2(
    driver: &mut Locked,
    address: CUdeviceptr,
    size: usize,
    location: CUmemLocation,
    flags: u32,
    stream: Id<Stream>,
) -> Result {
    ensure!(flags == 0 && location.type_ != CU_MEM_LOCATION_TYPE_INVALID);
    check_hint(driver, address, size, stream)
}

pub fn cuStreamAttachMemAsync(
    driver: &mut Locked,
    stream: Id<Stream>,
    address: CUdeviceptr,
    size: usize,
    flags: u32,
) -> Result {
    ensure!(matches!(
        flags,
        CU_MEM_ATTACH_GLOBAL | CU_MEM_ATTACH_HOST | CU_MEM_ATTACH_SINGLE
    ));
    check_hint(driver, address, size, stream)
}
