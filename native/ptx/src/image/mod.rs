//! Textures and surfaces over host memory.

mod cube;
mod filter;
mod surface;
mod texture;

pub(crate) use surface::{Boundary, SurfaceAccess};
pub(crate) use texture::{Fetch, Sampler};

use crate::{Fault, FaultKind};

/// The type of each channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    U8,
    U16,
    U32,
    I8,
    I16,
    I32,
    F16,
    F32,
}

impl Format {
    pub const fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Linear memory, read by index with `tex1Dfetch`.
    Buffer,
    D1,
    /// An array or pitched memory.
    D2,
    D3,
    Layered1D,
    Layered2D,
    /// Six square layers, read by direction.
    Cube,
    LayeredCube,
}

impl Shape {
    /// The number of coordinates, not counting the layer.
    pub(crate) fn axes(self) -> usize {
        match self {
            Self::Buffer | Self::D1 | Self::Layered1D => 1,
            Self::D2 | Self::Layered2D => 2,
            Self::D3 | Self::Cube | Self::LayeredCube => 3,
        }
    }

    pub(crate) fn is_layered(self) -> bool {
        matches!(self, Self::Layered1D | Self::Layered2D | Self::LayeredCube)
    }

    pub(crate) fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::LayeredCube)
    }
}

/// Elements in host memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    pub address: u64,
    pub shape: Shape,
    pub format: Format,
    /// 1, 2 or 4.
    pub channels: u32,
    /// In elements. An unused axis is 1, and layers lie along the last.
    pub size: [u32; 3],
    pub row_pitch: u64,
    pub slice_pitch: u64,
}

impl Image {
    pub fn element_bytes(&self) -> u64 {
        self.format.bytes() as u64 * u64::from(self.channels)
    }

    /// The bytes from the first element to the end of the last, of an image that is not empty.
    pub fn span(&self) -> u64 {
        let [width, height, depth] = self.size.map(u64::from);
        (depth - 1) * self.slice_pitch
            + (height - 1) * self.row_pitch
            + width * self.element_bytes()
    }

    /// Refuses a description that would lead to a wild or misaligned access.
    fn check(&self) -> Result<(), Box<Fault>> {
        let offsets = self.address | self.row_pitch | self.slice_pitch;
        let aligned = offsets.is_multiple_of(self.format.bytes() as u64);
        let [width, height, depth] = self.size;
        let has_cubes =
            !self.shape.is_cube() || (width == height && depth.is_multiple_of(cube::FACES));
        if aligned && has_cubes && (1..=4).contains(&self.channels) && !self.size.contains(&0) {
            Ok(())
        } else {
            Err(Fault::new(
                FaultKind::InvalidTexture,
                format!("{self:?} is empty or misaligned"),
            ))
        }
    }
}

/// What a coordinate outside the image reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressMode {
    Wrap,
    Clamp,
    Mirror,
    Border,
}

/// An image and the way to sample it, with every field as the user set it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texture {
    pub image: Image,
    pub address_modes: [AddressMode; 3],
    pub linear_filter: bool,
    pub normalized_coordinates: bool,
    /// Whether 8-bit and 16-bit integers stay integers, rather than map to [0, 1] or [-1, 1].
    pub read_as_integer: bool,
    /// Whether filtering reaches across the edges of a cubemap's faces.
    pub seamless: bool,
    pub border_color: [f32; 4],
}
