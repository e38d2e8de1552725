//! Launching kernels, in today's ways and in the old one.

use cuboid_ptx::Kernel;

use super::prelude::*;
use crate::state::module::Function;
use crate::work::kernel::{Geometry, KernelLaunch, check_block};

/// The most bytes that the old calls can set.
const STAGED_PARAMETER_BYTES: usize = 32764;

/// Gathers the arguments, from a pointer to each or from one packed buffer.
fn read_arguments(
    kernel: &Kernel,
    pointers: Ptr<*mut c_void>,
    extra: Ptr<*mut c_void>,
) -> Result<Vec<u8>> {
    ensure!(
        pointers.is_null() || extra.is_null(),
        "both kernelParams and extra are given"
    );
    if !extra.is_null() {
        return read_packed(kernel, extra);
    }
    let mut bytes = vec![0; kernel.parameter_bytes];
    for (index, parameter) in kernel.parameters.iter().enumerate() {
        let argument = pointers
            .at(index)
            .follow()
            .and_then(|it| it.read_all(parameter.size));
        let missing = |_| invalid(format!("parameter {index} of {} is missing", kernel.name));
        bytes[parameter.offset..][..parameter.size].copy_from_slice(&argument.map_err(missing)?);
    }
    Ok(bytes)
}

fn read_packed(kernel: &Kernel, mut extra: Ptr<*mut c_void>) -> Result<Vec<u8>> {
    let (mut buffer, mut size) = (Ptr::null(), 0);
    loop {
        match extra.read()? {
            CU_LAUNCH_PARAM_END => break,
            CU_LAUNCH_PARAM_BUFFER_POINTER => buffer = extra.at(1).follow()?,
            CU_LAUNCH_PARAM_BUFFER_SIZE => size = extra.at(1).follow()?.read()?,
            other => return Err(invalid(format!("{other:?} is no key of extra"))),
        }
        extra = extra.at(2);
    }
    let (name, expected) = (&kernel.name, kernel.parameter_bytes);
    if size > expected {
        let detail = format!("{name} takes {expected} bytes of parameters, not {size}");
        return Err(Error::new(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, detail));
    }
    ensure!(size > 0 || kernel.parameter_bytes == 0);
    let mut bytes = buffer.read_all(size)?;
    bytes.resize(kernel.parameter_bytes, 0);
    Ok(bytes)
}

pub(super) fn prepare(
    driver: &mut Locked,
    id: Id<Function>,
    geometry: Geometry,
    pointers: Ptr<*mut c_void>,
    extra: Ptr<*mut c_void>,
) -> Result<KernelLaunch> {
    let arguments = read_arguments(driver.function(id)?.kernel(), pointers, extra)?;
    KernelLaunch::new(driver, id, geometry, arguments)
}

fn submit(
    driver: &mut Locked,
    stream: Id<Stream>,
    prepare: impl FnOnce(&mut Locked) -> Result<KernelLaunch>,
) -> Result {
    let target = driver.target(stream)?;
    let launch = prepare(driver)?;
    if launch.context != target.context {
        let detail = "the kernel and the stream belong to different contexts";
        return Err(Error::new(CUDA_ERROR_INVALID_HANDLE, detail));
    }
    if target.capturing && launch.kernel().uses_image_reference {
        let name = &launch.kernel().name;
        let detail = format!(
            "{name} uses a texture or surface reference, so it cannot be captured. Use an object"
        );
        let code = driver
            .spoil_capture(target, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED)
            .code;
        return Err(Error::new(code, detail));
    }
    driver.submit(target, Operation::Kernel(launch.into()))
}

pub fn cuLaunchKernel(
    driver: &mut Locked,
    id: Id<Function>,
    grid_x: u32,
    grid_y: u32,
    grid_z: u32,
    block_x: u32,
    block_y: u32,
    block_z: u32,
    shared: u32,
    stream: Id<Stream>,
    pointers: Ptr<*mut c_void>,
    extra: Ptr<*mut c_void>,
) -> Result {
    let (grid, block) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
    let geometry = Geometry::new(grid, block, shared);
    submit(driver, stream, |driver| {
        prepare(driver, id, geometry, pointers, extra)
    })
}

pub fn cuLaunchCooperativeKernel(
    driver: &mut Locked,
    id: Id<Function>,
    grid_x: u32,
    grid_y: u32,
    grid_z: u32,
    block_x: u32,
    block_y: u32,
    block_z: u32,
    shared: u32,
    stream: Id<Stream>,
    pointers: Ptr<*mut c_void>,
) -> Result {
    let (grid, block) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
    let mut geometry = Geometry::new(grid, block, shared);
    geometry.cooperative = true;
    submit(driver, stream, |driver| {
        prepare(driver, id, geometry, pointers, Ptr::null())
    })
}

pub fn cuLaunchKernelEx(
    driver: &mut Locked,
    config: Ptr<CUlaunchConfig>,
    id: Id<Function>,
    pointers: Ptr<*mut c_void>,
    extra: Ptr<*mut c_void>,
) -> Result {
    let it = config.read()?;
    let grid = [it.gridDimX, it.gridDimY, it.gridDimZ];
    let block = [it.blockDimX, it.blockDimY, it.blockDimZ];
    let mut geometry = Geometry::new(grid, block, it.sharedMemBytes);
    // SAFETY: the configuration points at that many attributes.
    for attribute in unsafe { Ptr::new(it.attrs) }.read_all(it.numAttrs as usize)? {
        match attribute.id {
            CU_LAUNCH_ATTRIBUTE_COOPERATIVE => {
                // SAFETY: the id says which member is meant.
                geometry.cooperative = unsafe { attribute.value.cooperative } != 0;
            }
            CU_LAUNCH_ATTRIBUTE_IGNORE
            | CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW
            | CU_LAUNCH_ATTRIBUTE_PRIORITY
            | CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT => {}
            other => return Err(not_emulated(&format!("launch attribute {other}"))),
        }
    }
    submit(driver, Id::of(it.hStream), |driver| {
        prepare(driver, id, geometry, pointers, extra)
    })
}

pub fn cuFuncSetBlockShape(
    driver: &mut Locked,
    id: Id<Function>,
    x: i32,
    y: i32,
    z: i32,
) -> Result {
    let function = driver.function(id)?;
    let block = [x, y, z].map(i32::cast_unsigned);
    check_block(block, hardware::THREADS_PER_BLOCK)?;
    function.staged.block = block;
    Ok(())
}

pub fn cuFuncSetSharedSize(driver: &mut Locked, id: Id<Function>, bytes: u32) -> Result {
    driver.function(id)?.staged.shared = bytes;
    Ok(())
}

pub fn cuParamSetSize(driver: &mut Locked, id: Id<Function>, bytes: u32) -> Result {
    // The kernel's own declaration says how much it reads.
    driver.function(id)?;
    ensure!(bytes as usize <= STAGED_PARAMETER_BYTES);
    Ok(())
}

fn stage(driver: &mut Locked, id: Id<Function>, offset: i32, bytes: &[u8]) -> Result {
    let parameters = &mut driver.function(id)?.staged.parameters;
    ensure!(offset >= 0 && offset as usize + bytes.len() <= STAGED_PARAMETER_BYTES);
    // The kernel cannot see what lies past its own parameters.
    for (staged, &byte) in parameters.iter_mut().skip(offset as usize).zip(bytes) {
        *staged = byte;
    }
    Ok(())
}

pub fn cuParamSeti(driver: &mut Locked, id: Id<Function>, offset: i32, value: u32) -> Result {
    stage(driver, id, offset, &value.to_ne_bytes())
}

pub fn cuParamSetf(driver: &mut Locked, id: Id<Function>, offset: i32, value: f32) -> Result {
    stage(driver, id, offset, &value.to_ne_bytes())
}

pub fn cuParamSetv(
    driver: &mut Locked,
    id: Id<Function>,
    offset: i32,
    value: Ptr<c_void>,
    size: u32,
) -> Result {
    ensure!(size as usize <= STAGED_PARAMETER_BYTES);
    stage(driver, id, offset, &value.cast().read_all(size as usize)?)
}

pub fn cuParamSetTexRef(driver: &mut Locked, id: Id<Function>, _unit: i32, _: CUtexref) -> Result {
    // A kernel sees all the references of its module without this.
    driver.function(id).map(drop)
}

pub fn cuLaunch(driver: &mut Locked, id: Id<Function>) -> Result {
    cuLaunchGrid(driver, id, 1, 1)
}

pub fn cuLaunchGrid(driver: &mut Locked, id: Id<Function>, width: i32, height: i32) -> Result {
    cuLaunchGridAsync(driver, id, width, height, LEGACY)
}

pub fn cuLaunchGridAsync(
    driver: &mut Locked,
    id: Id<Function>,
    width: i32,
    height: i32,
    stream: Id<Stream>,
) -> Result {
    submit(driver, stream, |driver| {
        let staged = driver.function(id)?.staged.clone();
        let grid = [width, height, 1].map(i32::cast_unsigned);
        let geometry = Geometry::new(grid, staged.block, staged.shared);
        KernelLaunch::new(driver, id, geometry, staged.parameters)
    })
}
