//! Device discovery and properties. The driver must be initialised.

use crate::cust_symbols::with_true_code;
use crate::status::Outcome;
use cust::device::{Device, DeviceAttribute};

/// What the object API needs to know of a device.
pub struct Properties {
    pub name: String,
    pub total_memory: usize,
    /// Major and minor.
    pub compute_capability: [i32; 2],
    pub max_pitch: i32,
    /// The largest 2D CUDA array, in elements.
    pub max_array_2d: [i32; 2],
    /// The largest 3D CUDA array, in elements.
    pub max_array_3d: [i32; 3],
    /// The largest layered 2D CUDA array, in elements and layers.
    pub max_array_layered: [i32; 3],
}

/// The number of devices.
pub fn count() -> Outcome<u32> {
    with_true_code(Device::num_devices())
}

/// The properties of one device.
pub fn properties(ordinal: u32) -> Outcome<Properties> {
    use DeviceAttribute::*;
    let device = with_true_code(Device::get_device(ordinal))?;
    let get = |attribute| with_true_code(device.get_attribute(attribute));
    Ok(Properties {
        name: with_true_code(device.name())?,
        total_memory: with_true_code(device.total_memory())?,
        compute_capability: [get(ComputeCapabilityMajor)?, get(ComputeCapabilityMinor)?],
        max_pitch: get(MaxPitch)?,
        max_array_2d: [get(MaximumTexture2DWidth)?, get(MaximumTexture2DHeight)?],
        max_array_3d: [
            get(MaximumTexture3DWidth)?,
            get(MaximumTexture3DHeight)?,
            get(MaximumTexture3DDepth)?,
        ],
        max_array_layered: [
            get(MaximumTexture2DLayeredWidth)?,
            get(MaximumTexture2DLayeredHeight)?,
            get(MaximumTexture2DLayeredLayers)?,
        ],
    })
}
