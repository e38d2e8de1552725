//! Textures and surfaces, objects and references, and the images that kernels see through them.

use std::sync::Arc;

use cuboid_ptx::{AddressMode, Image, Shape, Texture};
use cuboid_sys::*;

use super::array::{Array, element_size, format_of};
use super::context::Context;
use super::memory::Block;
use super::{Driver, Id, view};
use crate::abi::Kept;
use crate::error::{Result, ensure, invalid, not_emulated};
use crate::hardware;

const TEXTURE_FLAGS: u32 = CU_TRSF_READ_AS_INTEGER
    | CU_TRSF_NORMALIZED_COORDINATES
    | CU_TRSF_SRGB
    | CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION
    | CU_TRSF_SEAMLESS_CUBEMAP;

/// What a texture or surface is bound to.
#[derive(Clone, Copy)]
pub enum Resource {
    Array(Id<Array>),
    View(Id<Array>, CUDA_RESOURCE_VIEW_DESC),
    Linear(CUDA_RESOURCE_DESC_res_linear),
    Pitched(CUDA_RESOURCE_DESC_res_pitch2D),
}

pub struct TextureObject {
    pub context: Id<Context>,
    pub description: Kept<CUDA_RESOURCE_DESC>,
    pub resource: Resource,
    pub sampling: CUDA_TEXTURE_DESC,
}

pub struct SurfaceObject {
    pub context: Id<Context>,
    pub description: Kept<CUDA_RESOURCE_DESC>,
    pub array: Id<Array>,
}

#[derive(Clone)]
pub struct TextureReference {
    pub context: Id<Context>,
    /// Made by `cuTexRefCreate`, so that no module owns it.
    pub free_standing: bool,
    pub resource: Option<Resource>,
    pub format: CUarray_format,
    pub channels: u32,
    pub sampling: CUDA_TEXTURE_DESC,
}

impl TextureReference {
    pub fn new(context: Id<Context>) -> Self {
        Self {
            context,
            free_standing: false,
            resource: None,
            format: CU_AD_FORMAT_FLOAT,
            channels: 1,
            sampling: CUDA_TEXTURE_DESC {
                addressMode: [CU_TR_ADDRESS_MODE_CLAMP; 3],
                ..Default::default()
            },
        }
    }

    /// What it is bound to. Linear memory takes the format that the reference has by now.
    pub fn bound(&self) -> Option<Resource> {
        let mut resource = self.resource?;
        if let Resource::Linear(linear) = &mut resource {
            (linear.format, linear.numChannels) = (self.format, self.channels);
        }
        Some(resource)
    }
}

#[derive(Default)]
pub struct SurfaceReference {
    pub array: Option<Id<Array>>,
}

impl Resource {
    pub fn read(description: &CUDA_RESOURCE_DESC) -> Result<Self> {
        ensure!(description.flags == 0);
        // SAFETY: the type says which member is meant, and every bit pattern is valid for each.
        unsafe {
            match description.resType {
                CU_RESOURCE_TYPE_ARRAY => Ok(Self::Array(Id::of(description.res.array.hArray))),
                CU_RESOURCE_TYPE_LINEAR => Ok(Self::Linear(description.res.linear)),
                CU_RESOURCE_TYPE_PITCH2D => Ok(Self::Pitched(description.res.pitch2D)),
                CU_RESOURCE_TYPE_MIPMAPPED_ARRAY => Err(not_emulated("mipmapped arrays")),
                other => Err(invalid(format!("{other} is no resource type"))),
            }
        }
    }

    /// The checks that a GPU makes when it binds. Bounds are checked when a kernel fetches.
    pub fn check(self, driver: &Driver) -> Result {
        let address = match self {
            Self::Array(array) => {
                ensure!(driver.arrays.get(array).is_ok(), "no such array");
                return Ok(());
            }
            Self::View(..) => return self.image(driver).map(drop),
            Self::Linear(it) => {
                let elements = it.sizeInBytes / element_size(it.format, it.numChannels)?;
                ensure!(elements <= hardware::LINEAR_TEXTURE);
                it.devPtr
            }
            Self::Pitched(it) => {
                element_size(it.format, it.numChannels)?;
                let size @ [_, _, pitch] = [it.width, it.height, it.pitchInBytes];
                let limit = hardware::PITCHED_TEXTURE;
                ensure!(
                    (0..3).all(|index| size[index] <= limit[index]),
                    "a width, height and pitch of {size:?} exceed {limit:?}"
                );
                ensure!(
                    pitch.is_multiple_of(hardware::TEXTURE_PITCH_ALIGNMENT),
                    "a texture's pitch must be a multiple of 32, not {pitch}"
                );
                it.devPtr
            }
        };
        ensure!(
            address != 0 && address.is_multiple_of(hardware::ALIGNMENT as u64),
            "a texture must start at a multiple of 512, not at {address:#x}"
        );
        Ok(())
    }

    /// The texels, and the allocation that holds them all.
    pub fn image(self, driver: &Driver) -> Result<(Image, Arc<Block>)> {
        let image = match self {
            Self::Array(id) => {
                let array = driver.arrays.get(id);
                let array = array.map_err(|_| invalid("its array has been destroyed"))?;
                let (it, [pitch, height, depth]) = (&array.descriptor, array.extent);
                Image {
                    address: array.block.start,
                    shape: shape_of(it),
                    format: format_of(it.Format)?,
                    channels: it.NumChannels,
                    size: [it.Width as u32, height as u32, depth as u32],
                    row_pitch: pitch as u64,
                    slice_pitch: (pitch * height) as u64,
                }
            }
            Self::View(id, view) => {
                let (whole, _) = Self::Array(id).image(driver)?;
                view::apply(&view, driver.arrays.get(id)?, whole)?
            }
            Self::Linear(it) => {
                let width = it.sizeInBytes / element_size(it.format, it.numChannels)?;
                Image {
                    address: it.devPtr,
                    shape: Shape::Buffer,
                    format: format_of(it.format)?,
                    channels: it.numChannels,
                    size: [width as u32, 1, 1],
                    row_pitch: 0,
                    slice_pitch: 0,
                }
            }
            Self::Pitched(it) => Image {
                address: it.devPtr,
                shape: Shape::D2,
                format: format_of(it.format)?,
                channels: it.numChannels,
                size: [it.width as u32, it.height as u32, 1],
                row_pitch: it.pitchInBytes as u64,
                slice_pitch: 0,
            },
        };
        ensure!(!image.size.contains(&0), "it is empty");
        let block = driver.memory.locate(image.address, image.span() as usize)?;
        Ok((image, block))
    }
}

fn shape_of(array: &CUDA_ARRAY3D_DESCRIPTOR) -> Shape {
    let layered = array.Flags & CUDA_ARRAY3D_LAYERED != 0;
    let cubemap = array.Flags & CUDA_ARRAY3D_CUBEMAP != 0;
    match (layered, array.Height, array.Depth) {
        (true, _, _) if cubemap => Shape::LayeredCube,
        (false, _, _) if cubemap => Shape::Cube,
        (true, 0, _) => Shape::Layered1D,
        (true, _, _) => Shape::Layered2D,
        (false, 0, _) => Shape::D1,
        (false, _, 0) => Shape::D2,
        (false, _, _) => Shape::D3,
    }
}

pub fn check_texture_flags(flags: u32) -> Result {
    ensure!(flags & !TEXTURE_FLAGS == 0);
    if flags & CU_TRSF_SRGB != 0 {
        return Err(not_emulated("sRGB textures"));
    }
    Ok(())
}

pub fn sampled(image: Image, sampling: &CUDA_TEXTURE_DESC) -> Texture {
    Texture {
        image,
        address_modes: sampling.addressMode.map(|mode| match mode {
            CU_TR_ADDRESS_MODE_WRAP => AddressMode::Wrap,
            CU_TR_ADDRESS_MODE_MIRROR => AddressMode::Mirror,
            CU_TR_ADDRESS_MODE_BORDER => AddressMode::Border,
            _ => AddressMode::Clamp,
        }),
        linear_filter: sampling.filterMode == CU_TR_FILTER_MODE_LINEAR,
        normalized_coordinates: sampling.flags & CU_TRSF_NORMALIZED_COORDINATES != 0,
        read_as_integer: sampling.flags & CU_TRSF_READ_AS_INTEGER != 0,
        seamless: sampling.flags & CU_TRSF_SEAMLESS_CUBEMAP != 0,
        border_color: sampling.borderColor,
    }
}
