//! Questions about addresses.

use super::prelude::*;
use crate::state::memory::{Block, Kind};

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
    ensure!(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || block.kind().is_visible_everywhere());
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
        CU_POINTER_ATTRIBUTE_HOST_POINTER if !block.kind().is_visible_everywhere() => wide.write(0),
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
        CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES => wide.write(0),
        CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE => wide.write(match block.kind() {
            Kind::Pooled(pool) => pool.number() as u64,
            _ => 0,
        }),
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
