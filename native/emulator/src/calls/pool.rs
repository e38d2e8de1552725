//! Memory pools, and allocation in stream order.

use super::prelude::*;
use crate::state::pool::Pool;

/// The device of a pool with this location and type.
fn device_at(driver: &Locked, location: CUmemLocation, kind: CUmemAllocationType) -> Result<usize> {
    match (location.type_, kind) {
        (CU_MEM_LOCATION_TYPE_DEVICE, CU_MEM_ALLOCATION_TYPE_PINNED) => driver.device_at(location),
        (
            CU_MEM_LOCATION_TYPE_HOST | CU_MEM_LOCATION_TYPE_HOST_NUMA,
            CU_MEM_ALLOCATION_TYPE_PINNED,
        )
        | (_, CU_MEM_ALLOCATION_TYPE_MANAGED) => {
            Err(not_emulated("pools of host or managed memory"))
        }
        (place, _) => Err(invalid(format!(
            "no pool has location type {place} and allocation type {kind}"
        ))),
    }
}

pub fn cuMemPoolCreate(
    driver: &mut Locked,
    out: Ptr<CUmemoryPool>,
    properties: Ptr<CUmemPoolProps>,
) -> Result {
    out.check()?;
    let properties = properties.read()?;
    let mut pool = Pool::new(device_at(
        driver,
        properties.location,
        properties.allocType,
    )?);
    if properties.handleTypes != CU_MEM_HANDLE_TYPE_NONE {
        return Err(not_emulated("pools that are shared between processes"));
    }
    if properties.maxSize != 0 {
        pool.most_bytes = properties.maxSize;
    }
    out.write(driver.pools.insert(pool).handle())
}

pub fn cuMemPoolDestroy(driver: &mut Locked, id: Id<Pool>) -> Result {
    let pool = driver.pool(id)?;
    ensure!(
        !pool.is_default,
        "a device's default pool cannot be destroyed"
    );
    pool.destroyed = true;
    if pool.used_bytes == 0 {
        driver.pools.remove(id)?;
    }
    Ok(())
}

pub fn cuDeviceGetDefaultMemPool(
    driver: &mut Locked,
    out: Ptr<CUmemoryPool>,
    device: CUdevice,
) -> Result {
    let device = driver.device(device)?;
    out.write(driver.default_pool(device).handle())
}

pub fn cuDeviceGetMemPool(driver: &mut Locked, out: Ptr<CUmemoryPool>, device: CUdevice) -> Result {
    let device = driver.device(device)?;
    out.write(driver.current_pool(device).handle())
}

pub fn cuDeviceSetMemPool(driver: &mut Locked, device: CUdevice, id: Id<Pool>) -> Result {
    let (device, home) = (driver.device(device)?, driver.pool(id)?.device);
    ensure!(device == home, "the pool is on device {home}, not {device}");
    driver.chosen_pools[device] = Some(id);
    Ok(())
}

pub fn cuMemGetDefaultMemPool(
    driver: &mut Locked,
    out: Ptr<CUmemoryPool>,
    location: Ptr<CUmemLocation>,
    kind: CUmemAllocationType,
) -> Result {
    let device = device_at(driver, location.read()?, kind)?;
    cuDeviceGetDefaultMemPool(driver, out, device as CUdevice)
}

pub fn cuMemGetMemPool(
    driver: &mut Locked,
    out: Ptr<CUmemoryPool>,
    location: Ptr<CUmemLocation>,
    kind: CUmemAllocationType,
) -> Result {
    let device = device_at(driver, location.read()?, kind)?;
    cuDeviceGetMemPool(driver, out, device as CUdevice)
}

pub fn cuMemSetMemPool(
    driver: &mut Locked,
    location: Ptr<CUmemLocation>,
    kind: CUmemAllocationType,
    id: Id<Pool>,
) -> Result {
    let device = device_at(driver, location.read()?, kind)?;
    cuDeviceSetMemPool(driver, device as CUdevice, id)
}

pub fn cuMemPoolTrimTo(driver: &mut Locked, id: Id<Pool>, _bytes_to_keep: usize) -> Result {
    // It holds nothing but its allocations.
    driver.pool(id).map(drop)
}

const FIRST_POLICY: CUmemPool_attribute = CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES;
const LAST_POLICY: CUmemPool_attribute = CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES;

pub fn cuMemPoolGetAttribute(
    driver: &mut Locked,
    id: Id<Pool>,
    attribute: CUmemPool_attribute,
    out: Ptr<c_void>,
) -> Result {
    let pool = driver.pool(id)?;
    match attribute {
        FIRST_POLICY..=LAST_POLICY => out.cast().write(i32::from(
            pool.reuse_policies[(attribute - FIRST_POLICY) as usize],
        )),
        CU_MEMPOOL_ATTR_RELEASE_THRESHOLD => out.cast().write(pool.release_threshold),
        CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT | CU_MEMPOOL_ATTR_USED_MEM_CURRENT => {
            out.cast().write(pool.used_bytes)
        }
        CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH => out.cast().write(pool.peaks[0]),
        CU_MEMPOOL_ATTR_USED_MEM_HIGH => out.cast().write(pool.peaks[1]),
        _ => Err(invalid(format!("{attribute} is no attribute of a pool"))),
    }
}

pub fn cuMemPoolSetAttribute(
    driver: &mut Locked,
    id: Id<Pool>,
    attribute: CUmemPool_attribute,
    value: Ptr<c_void>,
) -> Result {
    let pool = driver.pool(id)?;
    match attribute {
        FIRST_POLICY..=LAST_POLICY => {
            pool.reuse_policies[(attribute - FIRST_POLICY) as usize] =
                value.cast::<i32>().read()? != 0;
        }
        CU_MEMPOOL_ATTR_RELEASE_THRESHOLD => pool.release_threshold = value.cast().read()?,
        CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH | CU_MEMPOOL_ATTR_USED_MEM_HIGH => {
            ensure!(
                value.cast::<u64>().read()? == 0,
                "a high-water mark can only be reset, with zero"
            );
            pool.peaks[usize::from(attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH)] = pool.used_bytes;
        }
        _ => {
            return Err(invalid(format!(
                "{attribute} is no attribute that can be set"
            )));
        }
    }
    Ok(())
}

pub fn cuMemPoolSetAccess(
    driver: &mut Locked,
    id: Id<Pool>,
    rights: Ptr<CUmemAccessDesc>,
    count: usize,
) -> Result {
    let &mut Pool {
        device: home,
        mut accessible,
        ..
    } = driver.pool(id)?;
    for right in rights.read_all(count)? {
        let device = driver.device_at(right.location)?;
        accessible[device] = match right.flags {
            CU_MEM_ACCESS_FLAGS_PROT_READWRITE => true,
            CU_MEM_ACCESS_FLAGS_PROT_NONE => false,
            CU_MEM_ACCESS_FLAGS_PROT_READ => {
                return Err(not_emulated("read-only access to a pool"));
            }
            other => return Err(invalid(format!("{other} is no kind of access"))),
        };
    }
    ensure!(accessible[home], "a pool's own device always has access");
    driver.pool(id)?.accessible = accessible;
    Ok(())
}

pub fn cuMemPoolGetAccess(
    driver: &mut Locked,
    out: Ptr<CUmemAccess_flags>,
    id: Id<Pool>,
    location: Ptr<CUmemLocation>,
) -> Result {
    let device = driver.device_at(location.read()?)?;
    out.write(match driver.pool(id)?.accessible[device] {
        true => CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
        false => CU_MEM_ACCESS_FLAGS_PROT_NONE,
    })
}

pub fn cuMemAllocAsync(
    driver: &mut Locked,
    out: Ptr<CUdeviceptr>,
    size: usize,
    stream: Id<Stream>,
) -> Result {
    let context = driver.find_stream(stream)?.context;
    let device = driver.context(context)?.device;
    let pool = driver.current_pool(device);
    cuMemAllocFromPoolAsync(driver, out, size, pool, stream)
}

pub fn cuMemAllocFromPoolAsync(
    driver: &mut Locked,
    out: Ptr<CUdeviceptr>,
    size: usize,
    id: Id<Pool>,
    stream: Id<Stream>,
) -> Result {
    let target = driver.target(stream)?;
    driver.pool(id)?;
    out.write(0)?;
    if size > 0 {
        out.write(driver.allocate_in_stream(id, size, target)?)?;
    }
    Ok(())
}

pub fn cuMemFreeAsync(driver: &mut Locked, address: CUdeviceptr, stream: Id<Stream>) -> Result {
    let target = driver.target(stream)?;
    if address == 0 {
        return Ok(());
    }
    let block = driver.memory.device_allocation(address)?;
    driver.free_in_stream(block, target)
}
