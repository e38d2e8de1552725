//! Initialisation, error texts and devices.

use super::prelude::*;
use crate::error;

pub fn cuInit(driver: &mut Locked, flags: u32) -> Result {
    ensure!(flags == 0);
    require(driver.settings.devices > 0, CUDA_ERROR_NO_DEVICE)?;
    driver.initialized = true;
    Ok(())
}

pub fn cuDriverGetVersion(_: &mut Locked, version: Ptr<i32>) -> Result {
    version.write(CUDA_VERSION as i32)
}

pub fn cuGetErrorName(_: &mut Locked, code: CUresult, out: Ptr<*const c_char>) -> Result {
    write_error_text(out, error_name(code).map(|name| name.as_ptr()))
}

pub fn cuGetErrorString(driver: &mut Locked, code: CUresult, out: Ptr<*const c_char>) -> Result {
    write_error_text(out, error::describe(code, driver.latest_fault.as_ref()))
}

fn write_error_text(out: Ptr<*const c_char>, text: Option<*const c_char>) -> Result {
    out.write(text.unwrap_or(std::ptr::null()))?;
    require(text.is_some(), CUDA_ERROR_INVALID_VALUE)
}

pub fn cuDeviceGetCount(driver: &mut Locked, count: Ptr<i32>) -> Result {
    count.write(driver.settings.devices as i32)
}

pub fn cuDeviceGet(driver: &mut Locked, device: Ptr<CUdevice>, ordinal: i32) -> Result {
    driver.device(ordinal)?;
    device.write(ordinal)
}

pub fn cuDeviceGetName(
    driver: &mut Locked,
    name: Ptr<c_char>,
    capacity: i32,
    device: CUdevice,
) -> Result {
    driver.device(device)?;
    name.write_text(hardware::NAME, capacity.max(0) as usize)
        .map(drop)
}

pub fn cuDeviceGetUuid_v2(driver: &mut Locked, uuid: Ptr<CUuuid>, device: CUdevice) -> Result {
    let mut bytes = *b"cuboid-emulator\0";
    bytes[15] = driver.device(device)? as u8;
    uuid.cast().write(bytes)
}

pub fn cuDeviceTotalMem_v2(driver: &mut Locked, bytes: Ptr<usize>, device: CUdevice) -> Result {
    driver.device(device)?;
    bytes.write(driver.settings.memory)
}

pub fn cuDeviceGetAttribute(
    driver: &mut Locked,
    value: Ptr<i32>,
    attribute: CUdevice_attribute,
    device: CUdevice,
) -> Result {
    let device = driver.device(device)?;
    ensure!((1..CU_DEVICE_ATTRIBUTE_MAX).contains(&attribute));
    value.write(hardware::attribute(
        driver.settings.model,
        attribute,
        device,
    ))
}

pub fn cuDeviceComputeCapability(
    driver: &mut Locked,
    major: Ptr<i32>,
    minor: Ptr<i32>,
    device: CUdevice,
) -> Result {
    driver.device(device)?;
    let capability = driver.settings.model.capability as i32;
    major.write(capability / 10)?;
    minor.write(capability % 10)
}

pub fn cuDeviceGetProperties(driver: &mut Locked, out: Ptr<CUdevprop>, device: CUdevice) -> Result {
    let device = driver.device(device)?;
    let get = |attribute| hardware::attribute(driver.settings.model, attribute, device);
    out.write(CUdevprop {
        maxThreadsPerBlock: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        maxThreadsDim: hardware::MAX_BLOCK.map(u32::cast_signed),
        maxGridSize: hardware::MAX_GRID.map(u32::cast_signed),
        sharedMemPerBlock: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
        totalConstantMemory: get(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
        SIMDWidth: get(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
        memPitch: get(CU_DEVICE_ATTRIBUTE_MAX_PITCH),
        regsPerBlock: get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
        clockRate: get(CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
        textureAlign: get(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT),
    })
}

pub fn cuDeviceGetTexture1DLinearMaxWidth(
    driver: &mut Locked,
    width: Ptr<usize>,
    format: CUarray_format,
    channels: u32,
    device: CUdevice,
) -> Result {
    driver.device(device)?;
    crate::state::array::element_size(format, channels)?;
    width.write(hardware::LINEAR_TEXTURE)
}

fn bus_id(device: usize) -> String {
    format!("0000:{:02X}:00.0", hardware::bus(device))
}

pub fn cuDeviceGetPCIBusId(
    driver: &mut Locked,
    text: Ptr<c_char>,
    capacity: i32,
    device: CUdevice,
) -> Result {
    let id = bus_id(driver.device(device)?);
    text.write_text(&id, capacity.max(0) as usize).map(drop)
}

pub fn cuDeviceGetByPCIBusId(driver: &mut Locked, out: Ptr<CUdevice>, text: Ptr<c_char>) -> Result {
    let text = text.read_text()?.to_uppercase();
    let found = (0..driver.settings.devices).find(|&device| bus_id(device) == text);
    out.write(found.ok_or(CUDA_ERROR_INVALID_DEVICE)? as CUdevice)
}

pub fn cuDeviceCanAccessPeer(
    driver: &mut Locked,
    out: Ptr<i32>,
    device: CUdevice,
    peer: CUdevice,
) -> Result {
    out.write((driver.device(device)? != driver.device(peer)?).into())
}

pub fn cuDeviceGetP2PAttribute(
    driver: &mut Locked,
    value: Ptr<i32>,
    attribute: CUdevice_P2PAttribute,
    from: CUdevice,
    to: CUdevice,
) -> Result {
    require(
        driver.device(from)? != driver.device(to)?,
        CUDA_ERROR_INVALID_DEVICE,
    )?;
    value.write(match attribute {
        CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED
            ..=CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED => 1,
        CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK
        | CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED => 0,
        _ => return Err(CUDA_ERROR_INVALID_VALUE.into()),
    })
}

pub fn cuProfilerStart(driver: &mut Locked) -> Result {
    // With no profiler attached, a GPU does nothing either.
    driver.current().map(drop)
}

pub fn cuProfilerStop(driver: &mut Locked) -> Result {
    cuProfilerStart(driver)
}
