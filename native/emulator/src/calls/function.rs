//! Attributes and occupancy of kernels.

use super::prelude::*;
use crate::state::module::{Function, constant_bytes};

pub fn cuFuncGetAttribute(
    driver: &mut Locked,
    out: Ptr<i32>,
    attribute: CUfunction_attribute,
    id: Id<Function>,
) -> Result {
    let function = driver.function(id)?;
    out.write(match attribute {
        CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK => function.max_threads() as i32,
        CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES => function.kernel().shared_bytes as i32,
        CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES => constant_bytes(&function.code) as i32,
        CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES => function.kernel().local_bytes as i32,
        CU_FUNC_ATTRIBUTE_NUM_REGS => function.kernel().registers as i32,
        CU_FUNC_ATTRIBUTE_PTX_VERSION => function.code.target() as i32,
        CU_FUNC_ATTRIBUTE_BINARY_VERSION => function.model.capability as i32,
        CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES => function.max_dynamic_shared as i32,
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT => function.carveout,
        _ if attribute < CU_FUNC_ATTRIBUTE_MAX => 0,
        _ => return Err(CUDA_ERROR_INVALID_VALUE.into()),
    })
}

pub fn cuFuncSetAttribute(
    driver: &mut Locked,
    id: Id<Function>,
    attribute: CUfunction_attribute,
    value: i32,
) -> Result {
    let function = driver.function(id)?;
    match attribute {
        CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES => {
            let most =
                function.model.shared_per_block_on_request() - function.kernel().shared_bytes;
            ensure!(
                (0..=most as i32).contains(&value),
                "{value} is not within 0 to {most}"
            );
            function.max_dynamic_shared = value as usize;
        }
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT => {
            ensure!(
                (CU_SHAREDMEM_CARVEOUT_DEFAULT..=CU_SHAREDMEM_CARVEOUT_MAX_SHARED).contains(&value)
            );
            function.carveout = value;
        }
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH..CU_FUNC_ATTRIBUTE_MAX => {
            return Err(not_emulated("clusters"));
        }
        _ => return Err(CUDA_ERROR_INVALID_VALUE.into()),
    }
    Ok(())
}

pub fn cuFuncSetCacheConfig(driver: &mut Locked, id: Id<Function>, config: CUfunc_cache) -> Result {
    // A preference, which a driver is free to ignore.
    driver.function(id)?;
    ensure!(config <= CU_FUNC_CACHE_PREFER_EQUAL);
    Ok(())
}

pub fn cuFuncSetSharedMemConfig(
    driver: &mut Locked,
    id: Id<Function>,
    config: CUsharedconfig,
) -> Result {
    driver.function(id)?;
    super::context::cuCtxSetSharedMemConfig(driver, config)
}

pub fn cuFuncGetModule(driver: &mut Locked, out: Ptr<CUmodule>, id: Id<Function>) -> Result {
    out.write(driver.function(id)?.module.handle())
}

pub fn cuFuncGetName(driver: &mut Locked, out: Ptr<*const c_char>, id: Id<Function>) -> Result {
    out.write(driver.function(id)?.name.as_ptr())
}

pub fn cuFuncGetParamInfo(
    driver: &mut Locked,
    id: Id<Function>,
    index: usize,
    offset: Ptr<usize>,
    size: Ptr<usize>,
) -> Result {
    let parameters = &driver.function(id)?.kernel().parameters;
    let parameter = parameters.get(index).ok_or(CUDA_ERROR_INVALID_VALUE)?;
    size.write_if_wanted(parameter.size);
    offset.write(parameter.offset)
}

pub fn cuFuncIsLoaded(
    driver: &mut Locked,
    out: Ptr<CUfunctionLoadingState>,
    id: Id<Function>,
) -> Result {
    driver.function(id)?;
    out.write(CU_FUNCTION_LOADING_STATE_LOADED)
}

pub fn cuFuncLoad(driver: &mut Locked, id: Id<Function>) -> Result {
    // Modules load eagerly.
    driver.function(id).map(drop)
}

pub fn cuOccupancyMaxActiveBlocksPerMultiprocessor(
    driver: &mut Locked,
    out: Ptr<i32>,
    id: Id<Function>,
    threads: i32,
    shared: usize,
) -> Result {
    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(driver, out, id, threads, shared, 0)
}

pub fn cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    driver: &mut Locked,
    out: Ptr<i32>,
    id: Id<Function>,
    threads: i32,
    shared: usize,
    flags: u32,
) -> Result {
    let function = driver.function(id)?;
    ensure!(threads > 0 && flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
    out.write(function.resident_blocks(threads as usize, shared) as i32)
}

pub fn cuOccupancyAvailableDynamicSMemPerBlock(
    driver: &mut Locked,
    out: Ptr<usize>,
    id: Id<Function>,
    blocks: i32,
    threads: i32,
) -> Result {
    let function = driver.function(id)?;
    ensure!(blocks > 0 && threads > 0);
    ensure!(blocks as usize <= function.resident_blocks(threads as usize, 0));
    let fixed = function.kernel().shared_bytes + function.model.shared_reserved_per_block;
    let available = function.model.shared_per_multiprocessor / blocks as usize - fixed;
    out.write(available.min(function.max_dynamic_shared))
}

pub fn cuOccupancyMaxPotentialBlockSize(
    driver: &mut Locked,
    grid: Ptr<i32>,
    block: Ptr<i32>,
    id: Id<Function>,
    shared_for: CUoccupancyB2DSize,
    shared: usize,
    limit: i32,
) -> Result {
    cuOccupancyMaxPotentialBlockSizeWithFlags(driver, grid, block, id, shared_for, shared, limit, 0)
}

pub fn cuOccupancyMaxPotentialBlockSizeWithFlags(
    driver: &mut Locked,
    grid: Ptr<i32>,
    block: Ptr<i32>,
    id: Id<Function>,
    shared_for: CUoccupancyB2DSize,
    shared: usize,
    limit: i32,
    flags: u32,
) -> Result {
    let mut largest = driver.function(id)?.max_threads();
    ensure!(limit >= 0 && flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
    if limit > 0 {
        largest = largest.min(limit as usize);
    }
    let (mut best_blocks, mut best_threads) = (0, 0);
    for warps in (1..=largest.div_ceil(hardware::WARP_SIZE)).rev() {
        let threads = largest.min(warps * hardware::WARP_SIZE);
        let shared = shared_for.map_or(shared, |ask| {
            // SAFETY: the application gave us this function to call with a block size.
            driver.unlocked(|| unsafe { ask(threads as i32) })
        });
        let blocks = driver.function(id)?.resident_blocks(threads, shared);
        if blocks * threads > best_blocks * best_threads {
            (best_blocks, best_threads) = (blocks, threads);
        }
    }
    grid.write((best_blocks * hardware::MULTIPROCESSORS) as i32)?;
    block.write(best_threads as i32)
}
