//! Texture and surface references.

use super::prelude::*;
use crate::state::array::{Array, element_size};
use crate::state::texture::{Resource, SurfaceReference, TextureReference, check_texture_flags};

type Reference = Id<TextureReference>;

fn sampling(driver: &mut Locked, id: Reference) -> Result<&mut CUDA_TEXTURE_DESC> {
    Ok(&mut driver.texture_references.get_mut(id)?.sampling)
}

fn address_mode(driver: &mut Locked, id: Reference, axis: i32) -> Result<&mut CUaddress_mode> {
    let mode = sampling(driver, id)?.addressMode.get_mut(axis as usize);
    mode.ok_or_else(|| invalid(format!("{axis} is no axis")))
}

fn bind(
    driver: &mut Locked,
    id: Reference,
    resource: Resource,
    format: CUarray_format,
    channels: u32,
) -> Result {
    resource.check(driver)?;
    let reference = driver.texture_references.get_mut(id)?;
    reference.resource = Some(resource);
    (reference.format, reference.channels) = (format, channels);
    Ok(())
}

pub fn cuTexRefCreate(driver: &mut Locked, out: Ptr<CUtexref>) -> Result {
    let mut reference = TextureReference::new(driver.current()?);
    reference.free_standing = true;
    out.check()?;
    out.write(driver.texture_references.insert(reference).handle())
}

pub fn cuTexRefDestroy(driver: &mut Locked, id: Reference) -> Result {
    if driver.texture_references.get(id)?.free_standing {
        driver.texture_references.remove(id)?;
    }
    Ok(())
}

pub fn cuTexRefSetArray(
    driver: &mut Locked,
    id: Reference,
    array: Id<Array>,
    flags: u32,
) -> Result {
    let it = driver.arrays.get(array)?.descriptor;
    ensure!(flags <= CU_TRSA_OVERRIDE_FORMAT);
    bind(
        driver,
        id,
        Resource::Array(array),
        it.Format,
        it.NumChannels,
    )
}

pub fn cuTexRefSetAddress_v2(
    driver: &mut Locked,
    out_offset: Ptr<usize>,
    id: Reference,
    address: CUdeviceptr,
    size: usize,
) -> Result {
    let reference = driver.texture_references.get_mut(id)?;
    let offset = address as usize % hardware::ALIGNMENT;
    ensure!(
        offset == 0 || !out_offset.is_null(),
        "{address:#x} needs an offset, and there is no place for it"
    );
    out_offset.write_if_wanted(offset);
    if address == 0 {
        reference.resource = None;
        return Ok(());
    }
    let (format, channels) = (reference.format, reference.channels);
    let linear = CUDA_RESOURCE_DESC_res_linear {
        devPtr: address - offset as u64,
        format,
        numChannels: channels,
        sizeInBytes: size.saturating_add(offset),
    };
    bind(driver, id, Resource::Linear(linear), format, channels)
}

pub fn cuTexRefSetAddress2D_v3(
    driver: &mut Locked,
    id: Reference,
    descriptor: Ptr<CUDA_ARRAY_DESCRIPTOR>,
    address: CUdeviceptr,
    pitch: usize,
) -> Result {
    let it = descriptor.read()?;
    let pitched = CUDA_RESOURCE_DESC_res_pitch2D {
        devPtr: address,
        format: it.Format,
        numChannels: it.NumChannels,
        width: it.Width,
        height: it.Height,
        pitchInBytes: pitch,
    };
    bind(
        driver,
        id,
        Resource::Pitched(pitched),
        it.Format,
        it.NumChannels,
    )
}

pub fn cuTexRefGetArray(driver: &mut Locked, out: Ptr<CUarray>, id: Reference) -> Result {
    match driver.texture_references.get(id)?.resource {
        Some(Resource::Array(array)) => out.write(array.handle()),
        _ => Err(invalid("the reference is not bound to an array")),
    }
}

pub fn cuTexRefGetAddress_v2(driver: &mut Locked, out: Ptr<CUdeviceptr>, id: Reference) -> Result {
    match driver.texture_references.get(id)?.resource {
        Some(Resource::Linear(linear)) => out.write(linear.devPtr),
        Some(Resource::Pitched(pitched)) => out.write(pitched.devPtr),
        _ => Err(invalid("the reference is not bound to linear memory")),
    }
}

pub fn cuTexRefSetFormat(
    driver: &mut Locked,
    id: Reference,
    format: CUarray_format,
    channels: i32,
) -> Result {
    let reference = driver.texture_references.get_mut(id)?;
    element_size(format, channels as u32)?;
    (reference.format, reference.channels) = (format, channels as u32);
    Ok(())
}

pub fn cuTexRefGetFormat(
    driver: &mut Locked,
    format: Ptr<CUarray_format>,
    channels: Ptr<i32>,
    id: Reference,
) -> Result {
    let reference = driver.texture_references.get(id)?;
    format.write_if_wanted(reference.format);
    channels.write_if_wanted(reference.channels as i32);
    Ok(())
}

pub fn cuTexRefSetAddressMode(
    driver: &mut Locked,
    id: Reference,
    axis: i32,
    mode: CUaddress_mode,
) -> Result {
    *address_mode(driver, id, axis)? = mode;
    Ok(())
}

pub fn cuTexRefGetAddressMode(
    driver: &mut Locked,
    out: Ptr<CUaddress_mode>,
    id: Reference,
    axis: i32,
) -> Result {
    out.write(*address_mode(driver, id, axis)?)
}

pub fn cuTexRefSetFlags(driver: &mut Locked, id: Reference, flags: u32) -> Result {
    check_texture_flags(flags)?;
    sampling(driver, id)?.flags = flags;
    Ok(())
}

pub fn cuTexRefGetFlags(driver: &mut Locked, out: Ptr<u32>, id: Reference) -> Result {
    out.write(sampling(driver, id)?.flags)
}

pub fn cuTexRefSetFilterMode(driver: &mut Locked, id: Reference, mode: CUfilter_mode) -> Result {
    sampling(driver, id).map(|it| it.filterMode = mode)
}

pub fn cuTexRefGetFilterMode(
    driver: &mut Locked,
    out: Ptr<CUfilter_mode>,
    id: Reference,
) -> Result {
    out.write(sampling(driver, id)?.filterMode)
}

pub fn cuTexRefSetBorderColor(driver: &mut Locked, id: Reference, color: Ptr<f32>) -> Result {
    sampling(driver, id)?.borderColor = color.cast().read()?;
    Ok(())
}

pub fn cuTexRefGetBorderColor(driver: &mut Locked, out: Ptr<f32>, id: Reference) -> Result {
    out.cast().write(sampling(driver, id)?.borderColor)
}

pub fn cuTexRefSetMaxAnisotropy(driver: &mut Locked, id: Reference, most: u32) -> Result {
    sampling(driver, id).map(|it| it.maxAnisotropy = most)
}

pub fn cuTexRefGetMaxAnisotropy(driver: &mut Locked, out: Ptr<i32>, id: Reference) -> Result {
    out.write(sampling(driver, id)?.maxAnisotropy as i32)
}

pub fn cuTexRefSetMipmapFilterMode(
    driver: &mut Locked,
    id: Reference,
    mode: CUfilter_mode,
) -> Result {
    sampling(driver, id).map(|it| it.mipmapFilterMode = mode)
}

pub fn cuTexRefGetMipmapFilterMode(
    driver: &mut Locked,
    out: Ptr<CUfilter_mode>,
    id: Reference,
) -> Result {
    out.write(sampling(driver, id)?.mipmapFilterMode)
}

pub fn cuTexRefSetMipmapLevelBias(driver: &mut Locked, id: Reference, bias: f32) -> Result {
    sampling(driver, id).map(|it| it.mipmapLevelBias = bias)
}

pub fn cuTexRefGetMipmapLevelBias(driver: &mut Locked, out: Ptr<f32>, id: Reference) -> Result {
    out.write(sampling(driver, id)?.mipmapLevelBias)
}

pub fn cuTexRefSetMipmapLevelClamp(
    driver: &mut Locked,
    id: Reference,
    min: f32,
    max: f32,
) -> Result {
    sampling(driver, id).map(|it| (it.minMipmapLevelClamp, it.maxMipmapLevelClamp) = (min, max))
}

pub fn cuTexRefGetMipmapLevelClamp(
    driver: &mut Locked,
    min: Ptr<f32>,
    max: Ptr<f32>,
    id: Reference,
) -> Result {
    let sampling = sampling(driver, id)?;
    min.write(sampling.minMipmapLevelClamp)?;
    max.write(sampling.maxMipmapLevelClamp)
}

pub fn cuSurfRefSetArray(
    driver: &mut Locked,
    id: Id<SurfaceReference>,
    array: Id<Array>,
    flags: u32,
) -> Result {
    let array_flags = driver.arrays.get(array)?.descriptor.Flags;
    ensure!(flags == 0);
    ensure!(
        array_flags & CUDA_ARRAY3D_SURFACE_LDST != 0,
        "the array lacks CUDA_ARRAY3D_SURFACE_LDST"
    );
    driver.surface_references.get_mut(id)?.array = Some(array);
    Ok(())
}

pub fn cuSurfRefGetArray(
    driver: &mut Locked,
    out: Ptr<CUarray>,
    id: Id<SurfaceReference>,
) -> Result {
    let array = driver.surface_references.get(id)?.array;
    out.write(array.ok_or(CUDA_ERROR_INVALID_VALUE)?.handle())
}
