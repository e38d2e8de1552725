//! Contexts, primary and created: their lives, their options, and access between them.

use super::control;
use super::prelude::*;
use crate::state::context::STACK;
use crate::state::heap::DEFAULT_HEAP_BYTES;

fn check_flags(flags: u32) -> Result {
    ensure!(flags & !CU_CTX_FLAGS_MASK == 0 && (flags & CU_CTX_SCHED_MASK).count_ones() <= 1);
    Ok(())
}

fn active_primary(driver: &mut Locked, device: usize) -> Option<Id<Context>> {
    let context = driver.primaries[device].context;
    context.filter(|&id| driver.life(id).is_ok())
}

pub fn cuDevicePrimaryCtxRetain(
    driver: &mut Locked,
    out: Ptr<CUcontext>,
    device: CUdevice,
) -> Result {
    let device = driver.device(device)?;
    out.check()?;
    let id = match driver.primaries[device].context {
        Some(id) => id,
        None => driver.contexts.insert(Context { device, life: None }),
    };
    if driver.life(id).is_err() {
        let flags = driver.primaries[device].flags;
        driver.begin_life(id, flags | CU_CTX_MAP_HOST)?;
    }
    driver.primaries[device].context = Some(id);
    driver.primaries[device].retained += 1;
    out.write(id.handle())
}

pub fn cuDevicePrimaryCtxRelease_v2(driver: &mut Locked, device: CUdevice) -> Result {
    let device = driver.device(device)?;
    let primary = &mut driver.primaries[device];
    require(primary.retained > 0, CUDA_ERROR_INVALID_CONTEXT)?;
    primary.retained -= 1;
    if primary.retained == 0
        && let Some(id) = primary.context
    {
        driver.drain(id);
        // Another thread may have retained it meanwhile.
        if driver.primaries[device].retained == 0 {
            driver.end_life(id)?;
        }
    }
    Ok(())
}

pub fn cuDevicePrimaryCtxReset_v2(driver: &mut Locked, device: CUdevice) -> Result {
    let device = driver.device(device)?;
    driver.primaries[device].flags = 0;
    if let Some(id) = driver.primaries[device].context {
        driver.drain(id);
        driver.end_life(id)?;
    }
    Ok(())
}

pub fn cuDevicePrimaryCtxSetFlags_v2(driver: &mut Locked, device: CUdevice, flags: u32) -> Result {
    let device = driver.device(device)?;
    check_flags(flags)?;
    driver.primaries[device].flags = flags;
    if let Some(id) = active_primary(driver, device) {
        driver.life(id)?.flags = flags | CU_CTX_MAP_HOST;
    }
    Ok(())
}

pub fn cuDevicePrimaryCtxGetState(
    driver: &mut Locked,
    device: CUdevice,
    flags: Ptr<u32>,
    active: Ptr<i32>,
) -> Result {
    let device = driver.device(device)?;
    flags.write(driver.primaries[device].flags)?;
    active.write(active_primary(driver, device).is_some().into())
}

pub fn cuCtxCreate_v2(
    driver: &mut Locked,
    out: Ptr<CUcontext>,
    flags: u32,
    device: CUdevice,
) -> Result {
    let device = driver.device(device)?;
    check_flags(flags)?;
    out.check()?;
    let id = driver.contexts.insert(Context { device, life: None });
    driver.begin_life(id, flags)?;
    STACK.with_borrow_mut(|stack| stack.push(id));
    out.write(id.handle())
}

pub fn cuCtxCreate_v4(
    driver: &mut Locked,
    out: Ptr<CUcontext>,
    parameters: Ptr<CUctxCreateParams>,
    flags: u32,
    device: CUdevice,
) -> Result {
    if let Ok(parameters) = parameters.read()
        && (parameters.numExecAffinityParams != 0 || !parameters.cigParams.is_null())
    {
        return Err(not_emulated("execution affinity and graphics contexts"));
    }
    cuCtxCreate_v2(driver, out, flags, device)
}

pub fn cuCtxDestroy_v2(driver: &mut Locked, id: Id<Context>) -> Result {
    ensure!(id != Id::NULL);
    let device = driver.context(id)?.device;
    require(
        driver.primaries[device].context != Some(id),
        CUDA_ERROR_INVALID_CONTEXT,
    )?;
    driver.life(id)?;
    driver.drain(id);
    driver.end_life(id)?;
    STACK.with_borrow_mut(|stack| stack.pop_if(|top| *top == id));
    Ok(())
}

pub fn cuCtxPushCurrent_v2(driver: &mut Locked, id: Id<Context>) -> Result {
    ensure!(id != Id::NULL);
    driver.context(id)?;
    STACK.with_borrow_mut(|stack| stack.push(id));
    Ok(())
}

pub fn cuCtxPopCurrent_v2(driver: &mut Locked, out: Ptr<CUcontext>) -> Result {
    out.write_if_wanted(driver.top()?.handle());
    STACK.with_borrow_mut(Vec::pop);
    Ok(())
}

pub fn cuCtxSetCurrent(driver: &mut Locked, id: Id<Context>) -> Result {
    let replacement = (id != Id::NULL).then_some(id);
    if let Some(id) = replacement {
        driver.context(id)?;
    }
    STACK.with_borrow_mut(|stack| {
        stack.pop();
        stack.extend(replacement);
    });
    Ok(())
}

pub fn cuCtxGetCurrent(driver: &mut Locked, out: Ptr<CUcontext>) -> Result {
    out.write(driver.top().unwrap_or(Id::NULL).handle())
}

pub fn cuCtxGetDevice(driver: &mut Locked, out: Ptr<CUdevice>) -> Result {
    cuCtxGetDevice_v2(driver, out, Id::NULL)
}

pub fn cuCtxGetDevice_v2(driver: &mut Locked, out: Ptr<CUdevice>, id: Id<Context>) -> Result {
    out.write(driver.context(driver.given_or_top(id)?)?.device as CUdevice)
}

pub fn cuCtxGetId(driver: &mut Locked, id: Id<Context>, out: Ptr<u64>) -> Result {
    let id = driver.given_or_top(id)?;
    out.write(driver.life(id)?.serial)
}

pub fn cuCtxGetApiVersion(driver: &mut Locked, id: Id<Context>, out: Ptr<u32>) -> Result {
    let id = driver.given_or_top(id)?;
    require(driver.life(id).is_ok(), CUDA_ERROR_INVALID_CONTEXT)?;
    out.write(3020)
}

pub fn cuCtxGetFlags(driver: &mut Locked, out: Ptr<u32>) -> Result {
    out.write(driver.current_life()?.flags)
}

pub fn cuCtxSetFlags(driver: &mut Locked, flags: u32) -> Result {
    let life = driver.current_life()?;
    check_flags(flags)?;
    life.flags = flags | life.flags & CU_CTX_MAP_HOST;
    Ok(())
}

pub fn cuCtxSynchronize(driver: &mut Locked) -> Result {
    cuCtxSynchronize_v2(driver, Id::NULL)
}

pub fn cuCtxSynchronize_v2(driver: &mut Locked, id: Id<Context>) -> Result {
    let id = driver.given_or_top(id)?;
    driver.refuse_context_wait(id)?;
    driver.synchronize(id)
}

fn default_limit(model: hardware::Model, limit: CUlimit) -> Result<usize> {
    Ok(match limit {
        CU_LIMIT_STACK_SIZE => 1024,
        CU_LIMIT_PRINTF_FIFO_SIZE => 8 << 20,
        CU_LIMIT_MALLOC_HEAP_SIZE => DEFAULT_HEAP_BYTES,
        CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT => 2048,
        CU_LIMIT_MAX_L2_FETCH_GRANULARITY => 64,
        CU_LIMIT_PERSISTING_L2_CACHE_SIZE => 0,
        CU_LIMIT_SHMEM_SIZE => model.shared_per_block_on_request(),
        _ if limit < CU_LIMIT_MAX => return Err(CUDA_ERROR_UNSUPPORTED_LIMIT.into()),
        _ => return Err(CUDA_ERROR_INVALID_VALUE.into()),
    })
}

pub fn cuCtxGetLimit(driver: &mut Locked, out: Ptr<usize>, limit: CUlimit) -> Result {
    if control::is_control(limit) {
        return out.write(control::get(driver, limit)?);
    }
    let set = driver.current_life()?.limits.get(&limit).copied();
    out.write(set.unwrap_or(default_limit(driver.settings.model, limit)?))
}

pub fn cuCtxSetLimit(driver: &mut Locked, limit: CUlimit, value: usize) -> Result {
    if control::is_control(limit) {
        return control::set(driver, limit, value);
    }
    let model = driver.settings.model;
    let life = driver.current_life()?;
    default_limit(model, limit)?;
    ensure!(
        limit != CU_LIMIT_MALLOC_HEAP_SIZE || life.heap.is_none(),
        "the heap's size is fixed once a kernel that uses malloc or free has been launched"
    );
    life.limits.insert(limit, value);
    Ok(())
}

pub fn cuCtxGetCacheConfig(driver: &mut Locked, out: Ptr<CUfunc_cache>) -> Result {
    out.write(driver.current_life()?.cache_config)
}

pub fn cuCtxSetCacheConfig(driver: &mut Locked, config: CUfunc_cache) -> Result {
    let life = driver.current_life()?;
    ensure!(config <= CU_FUNC_CACHE_PREFER_EQUAL);
    life.cache_config = config;
    Ok(())
}

pub fn cuCtxGetSharedMemConfig(driver: &mut Locked, out: Ptr<CUsharedconfig>) -> Result {
    driver.current()?;
    out.write(CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE)
}

pub fn cuCtxSetSharedMemConfig(driver: &mut Locked, config: CUsharedconfig) -> Result {
    // The bank size is fixed on every GPU that CUDA 12 supports.
    driver.current()?;
    ensure!(config <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE);
    Ok(())
}

pub fn cuCtxGetStreamPriorityRange(
    driver: &mut Locked,
    least: Ptr<i32>,
    greatest: Ptr<i32>,
) -> Result {
    driver.current()?;
    least.write_if_wanted(0);
    greatest.write_if_wanted(hardware::HIGHEST_PRIORITY);
    Ok(())
}

pub fn cuCtxEnablePeerAccess(driver: &mut Locked, peer: Id<Context>, flags: u32) -> Result {
    let own = driver.current_owner()?;
    driver.life(peer)?;
    ensure!(flags == 0);
    require(
        driver.context(peer)?.device != own.device,
        CUDA_ERROR_PEER_ACCESS_UNSUPPORTED,
    )?;
    let peers = &mut driver.current_life()?.peers;
    require(
        !peers.contains(&peer),
        CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED,
    )?;
    peers.push(peer);
    Ok(())
}

pub fn cuCtxDisablePeerAccess(driver: &mut Locked, peer: Id<Context>) -> Result {
    driver.context(peer)?;
    let peers = &mut driver.current_life()?.peers;
    require(peers.contains(&peer), CUDA_ERROR_PEER_ACCESS_NOT_ENABLED)?;
    peers.retain(|&other| other != peer);
    Ok(())
}
