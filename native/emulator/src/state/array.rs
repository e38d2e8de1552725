//! CUDA arrays. They are stored densely, x fastest.

use std::sync::Arc;

use cuboid_ptx::Format;
use cuboid_sys::*;

use super::memory::Block;
use crate::error::{Result, ensure, invalid, not_emulated};
use crate::hardware::*;

pub struct Array {
    pub descriptor: CUDA_ARRAY3D_DESCRIPTOR,
    /// The bytes of a row, the rows of a slice, and the slices.
    pub extent: [usize; 3],
    pub block: Arc<Block>,
}

pub fn format_of(format: CUarray_format) -> Result<Format> {
    match format {
        CU_AD_FORMAT_UNSIGNED_INT8 => Ok(Format::U8),
        CU_AD_FORMAT_UNSIGNED_INT16 => Ok(Format::U16),
        CU_AD_FORMAT_UNSIGNED_INT32 => Ok(Format::U32),
        CU_AD_FORMAT_SIGNED_INT8 => Ok(Format::I8),
        CU_AD_FORMAT_SIGNED_INT16 => Ok(Format::I16),
        CU_AD_FORMAT_SIGNED_INT32 => Ok(Format::I32),
        CU_AD_FORMAT_HALF => Ok(Format::F16),
        CU_AD_FORMAT_FLOAT => Ok(Format::F32),
        CU_AD_FORMAT_UNORM_INT_101010_2 | CU_AD_FORMAT_BC1_UNORM..=CU_AD_FORMAT_SNORM_INT16X4 => {
            Err(not_emulated("packed, compressed and video formats"))
        }
        _ => Err(invalid(format!("{format:#x} is no array format"))),
    }
}

/// The bytes of one element.
pub fn element_size(format: CUarray_format, channels: u32) -> Result<usize> {
    let channel_size = format_of(format)?.bytes();
    ensure!(
        matches!(channels, 1 | 2 | 4),
        "an element has 1, 2 or 4 channels, not {channels}"
    );
    Ok(channel_size * channels as usize)
}

/// Checks a descriptor against the hardware's limits, and returns the array's extent.
pub fn extent_of(descriptor: &CUDA_ARRAY3D_DESCRIPTOR) -> Result<[usize; 3]> {
    const EMULATED: u32 = CUDA_ARRAY3D_LAYERED
        | CUDA_ARRAY3D_CUBEMAP
        | CUDA_ARRAY3D_SURFACE_LDST
        | CUDA_ARRAY3D_TEXTURE_GATHER;
    let flags = descriptor.Flags;
    ensure!(flags < CUDA_ARRAY3D_VIDEO_ENCODE_DECODE * 2);
    if flags & !EMULATED != 0 {
        return Err(not_emulated("sparse and graphics arrays"));
    }
    let element = element_size(descriptor.Format, descriptor.NumChannels)?;
    let size @ [width, height, depth] = [descriptor.Width, descriptor.Height, descriptor.Depth];
    let within = |limit: [usize; 3]| (0..3).all(|axis| size[axis] <= limit[axis]);
    let surface = flags & CUDA_ARRAY3D_SURFACE_LDST != 0;
    let layered = flags & CUDA_ARRAY3D_LAYERED != 0;
    let possible = if flags & CUDA_ARRAY3D_TEXTURE_GATHER != 0 {
        flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP) == 0
            && height > 0
            && within([GATHER_2D, GATHER_2D, 0])
    } else if flags & CUDA_ARRAY3D_CUBEMAP != 0 {
        let faces = if layered { CUBEMAP_LAYERS } else { 6 };
        let whole_cubes = width == height && depth > 0 && depth.is_multiple_of(6);
        whole_cubes && within([CUBEMAP_SIDE, CUBEMAP_SIDE, faces])
    } else if layered {
        depth > 0 && within(ARRAY_LAYERED)
    } else if depth > 0 {
        height > 0 && (within(ARRAY_3D) || !surface && within(ARRAY_3D_ALTERNATE))
    } else if height == 0 && surface {
        width <= SURFACE_1D
    } else {
        within([ARRAY_2D[0], ARRAY_2D[1], 0])
    };
    ensure!(
        width > 0 && possible,
        "no array of {width} x {height} x {depth} with flags {flags:#x} is possible"
    );
    Ok([width * element, height.max(1), depth.max(1)])
}
