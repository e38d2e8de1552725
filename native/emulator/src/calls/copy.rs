//! Every kind of `cuMemcpy`. `None` for a stream stands for a call that takes none.

use super::prelude::*;
use crate::work::copy::{BoxCopy, Place, places_3d};

fn copy(
    driver: &mut Locked,
    (from, to, extent): (Place, Place, [usize; 3]),
    stream: Option<Id<Stream>>,
) -> Result {
    let target = driver.target(stream.unwrap_or(LEGACY))?;
    if extent.contains(&0) {
        return Ok(());
    }
    let mut copy = BoxCopy::new(driver, from, to, extent)?;
    if stream.is_some() && !target.capturing {
        copy.stage();
    }
    if copy.makes_caller_wait(stream.is_some()) {
        driver.perform(target, Operation::Copy(copy.into()))
    } else {
        driver.submit(target, Operation::Copy(copy.into()))
    }
}

fn line(to: Place, from: Place, size: usize) -> (Place, Place, [usize; 3]) {
    (from, to, [size, 1, 1])
}

fn host(pointer: Ptr<c_void>) -> Place {
    Place::at(CU_MEMORYTYPE_HOST, pointer.address())
}

fn device(address: CUdeviceptr) -> Place {
    Place::at(CU_MEMORYTYPE_DEVICE, address)
}

fn unified(address: CUdeviceptr) -> Place {
    Place::at(CU_MEMORYTYPE_UNIFIED, address)
}

fn array(array: CUarray, offset: usize) -> Place {
    Place {
        array,
        origin: [offset, 0, 0],
        ..Place::at(CU_MEMORYTYPE_ARRAY, 0)
    }
}

fn places_2d(it: CUDA_MEMCPY2D) -> (Place, Place, [usize; 3]) {
    let from = Place {
        host: it.srcHost,
        device: it.srcDevice,
        array: it.srcArray,
        origin: [it.srcXInBytes, it.srcY, 0],
        pitch: it.srcPitch,
        ..Place::at(it.srcMemoryType, 0)
    };
    let to = Place {
        host: it.dstHost,
        device: it.dstDevice,
        array: it.dstArray,
        origin: [it.dstXInBytes, it.dstY, 0],
        pitch: it.dstPitch,
        ..Place::at(it.dstMemoryType, 0)
    };
    (from, to, [it.WidthInBytes, it.Height, 1])
}

pub fn cuMemcpy(driver: &mut Locked, to: CUdeviceptr, from: CUdeviceptr, size: usize) -> Result {
    copy(driver, line(unified(to), unified(from), size), None)
}

pub fn cuMemcpyAsync(
    driver: &mut Locked,
    to: CUdeviceptr,
    from: CUdeviceptr,
    size: usize,
    stream: Id<Stream>,
) -> Result {
    copy(driver, line(unified(to), unified(from), size), Some(stream))
}

pub fn cuMemcpyPeer(
    driver: &mut Locked,
    to: CUdeviceptr,
    _: CUcontext,
    from: CUdeviceptr,
    _: CUcontext,
    size: usize,
) -> Result {
    copy(driver, line(device(to), device(from), size), None)
}

pub fn cuMemcpyPeerAsync(
    driver: &mut Locked,
    to: CUdeviceptr,
    _: CUcontext,
    from: CUdeviceptr,
    _: CUcontext,
    size: usize,
    stream: Id<Stream>,
) -> Result {
    copy(driver, line(device(to), device(from), size), Some(stream))
}

pub fn cuMemcpyHtoD_v2(
    driver: &mut Locked,
    to: CUdeviceptr,
    from: Ptr<c_void>,
    size: usize,
) -> Result {
    copy(driver, line(device(to), host(from), size), None)
}

pub fn cuMemcpyHtoDAsync_v2(
    driver: &mut Locked,
    to: CUdeviceptr,
    from: Ptr<c_void>,
    size: usize,
    stream: Id<Stream>,
) -> Result {
    copy(driver, line(device(to), host(from), size), Some(stream))
}

pub fn cuMemcpyDtoH_v2(
    driver: &mut Locked,
    to: Ptr<c_void>,
    from: CUdeviceptr,
    size: usize,
) -> Result {
    copy(driver, line(host(to), device(from), size), None)
}

pub fn cuMemcpyDtoHAsync_v2(
    driver: &mut Locked,
    to: Ptr<c_void>,
    from: CUdeviceptr,
    size: usize,
    stream: Id<Stream>,
) -> Result {
    copy(driver, line(host(to), device(from), size), Some(stream))
}

pub fn cuMemcpyDtoD_v2(
    driver: &mut Locked,
    to: CUdeviceptr,
    from: CUdeviceptr,
    size: usize,
) -> Result {
    copy(driver, line(device(to), device(from), size), None)
}

pub fn cuMemcpyDtoDAsync_v2(
    driver: &mut Locked,
    to: CUdeviceptr,
    from: CUdeviceptr,
    size: usize,
    stream: Id<Stream>,
) -> Result {
    copy(driver, line(device(to), device(from), size), Some(stream))
}

pub fn cuMemcpyHtoA_v2(
    driver: &mut Locked,
    to: CUarray,
    to_offset: usize,
    from: Ptr<c_void>,
    size: usize,
) -> Result {
    copy(driver, line(array(to, to_offset), host(from), size), None)
}

pub fn cuMemcpyHtoAAsync_v2(
    driver: &mut Locked,
    to: CUarray,
    to_offset: usize,
    from: Ptr<c_void>,
    size: usize,
    stream: Id<Stream>,
) -> Result {
    copy(
        driver,
        line(array(to, to_offset), host(from), size),
        Some(stream),
    )
}

pub fn cuMemcpyAtoH_v2(
    driver: &mut Locked,
    to: Ptr<c_void>,
    from: CUarray,
    from_offset: usize,
    size: usize,
) -> Result {
    copy(driver, line(host(to), array(from, from_offset), size), None)
}

pub fn cuMemcpyAtoHAsync_v2(
    driver: &mut Locked,
    to: Ptr<c_void>,
    from: CUarray,
    from_offset: usize,
    size: usize,
    stream: Id<Stream>,
) -> Result {
    copy(
        driver,
        line(host(to), array(from, from_offset), size),
        Some(stream),
    )
}

pub fn cuMemcpyDtoA_v2(
    driver: &mut Locked,
    to: CUarray,
    to_offset: usize,
    from: CUdeviceptr,
    size: usize,
) -> Result {
    copy(driver, line(array(to, to_offset), device(from), size), None)
}

pub fn cuMemcpyAtoD_v2(
    driver: &mut Locked,
    to: CUdeviceptr,
    from: CUarray,
    from_offset: usize,
    size: usize,
) -> Result {
    copy(
        driver,
        line(device(to), array(from, from_offset), size),
        None,
    )
}

pub fn cuMemcpyAtoA_v2(
    driver: &mut Locked,
    to: CUarray,
    to_offset: usize,
    from: CUarray,
    from_offset: usize,
    size: usize,
) -> Result {
    copy(
        driver,
        line(array(to, to_offset), array(from, from_offset), size),
        None,
    )
}

pub fn cuMemcpy2D_v2(driver: &mut Locked, what: Ptr<CUDA_MEMCPY2D>) -> Result {
    copy(driver, places_2d(what.read()?), None)
}

pub fn cuMemcpy2DUnaligned_v2(driver: &mut Locked, what: Ptr<CUDA_MEMCPY2D>) -> Result {
    copy(driver, places_2d(what.read()?), None)
}

pub fn cuMemcpy2DAsync_v2(
    driver: &mut Locked,
    what: Ptr<CUDA_MEMCPY2D>,
    stream: Id<Stream>,
) -> Result {
    copy(driver, places_2d(what.read()?), Some(stream))
}

pub fn cuMemcpy3D_v2(driver: &mut Locked, what: Ptr<CUDA_MEMCPY3D>) -> Result {
    copy(driver, places_3d!(what.read()?), None)
}

pub fn cuMemcpy3DAsync_v2(
    driver: &mut Locked,
    what: Ptr<CUDA_MEMCPY3D>,
    stream: Id<Stream>,
) -> Result {
    copy(driver, places_3d!(what.read()?), Some(stream))
}

pub fn cuMemcpy3DPeer(driver: &mut Locked, what: Ptr<CUDA_MEMCPY3D_PEER>) -> Result {
    copy(driver, places_3d!(what.read()?), None)
}

pub fn cuMemcpy3DPeerAsync(
    driver: &mut Locked,
    what: Ptr<CUDA_MEMCPY3D_PEER>,
    stream: Id<Stream>,
) -> Result {
    copy(driver, places_3d!(what.read()?), Some(stream))
}
