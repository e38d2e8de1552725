//! The emulated GPU's limits and attributes.

use cuboid_sys::*;

pub const NAME: &str = "Cuboid Emulator";
pub const MULTIPROCESSORS: usize = 4;
pub const WARP_SIZE: usize = 32;

pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
pub const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];
pub const THREADS_PER_BLOCK: usize = 1024;
pub const SHARED_PER_BLOCK: usize = 48 * 1024;
pub const CONSTANT_BYTES: usize = 64 * 1024;
pub const HIGHEST_PRIORITY: i32 = -5;

/// Of allocations, of the rows of `cuMemAllocPitch`, and of the origins of textures.
pub const ALIGNMENT: usize = 512;
pub const TEXTURE_PITCH_ALIGNMENT: usize = 32;

pub const ARRAY_2D: [usize; 2] = [131072, 65536];
pub const ARRAY_3D: [usize; 3] = [16384, 16384, 16384];
pub const ARRAY_3D_ALTERNATE: [usize; 3] = [8192, 8192, 32768];
pub const ARRAY_LAYERED: [usize; 3] = [32768, 32768, 2048];
pub const CUBEMAP_SIDE: usize = 32768;
/// Of all the cubes of a layered cubemap together, at six each.
pub const CUBEMAP_LAYERS: usize = 2046;
pub const SURFACE_1D: usize = 32768;
pub const GATHER_2D: usize = 32768;
pub const LINEAR_TEXTURE: usize = 1 << 28;
/// Width, height and pitch.
pub const PITCHED_TEXTURE: [usize; 3] = [131072, 65000, 2097120];

/// The limits in which the GPUs that can be emulated differ. The constants above hold for all.
#[derive(Clone, Copy)]
pub struct Model {
    /// 90 for compute capability 9.0.
    pub capability: usize,
    pub threads_per_multiprocessor: usize,
    pub blocks_per_multiprocessor: usize,
    pub shared_per_multiprocessor: usize,
    pub shared_reserved_per_block: usize,
}

pub const H100: Model = Model {
    capability: 90,
    threads_per_multiprocessor: 2048,
    blocks_per_multiprocessor: 32,
    shared_per_multiprocessor: 228 * 1024,
    shared_reserved_per_block: 1024,
};

const T4: Model = Model {
    capability: 75,
    threads_per_multiprocessor: 1024,
    blocks_per_multiprocessor: 16,
    shared_per_multiprocessor: 64 * 1024,
    shared_reserved_per_block: 0,
};

impl Model {
    pub fn with_capability(capability: usize) -> Option<Self> {
        [H100, T4]
            .into_iter()
            .find(|it| it.capability == capability)
    }

    /// The shared memory that a kernel may opt in to.
    pub fn shared_per_block_on_request(self) -> usize {
        self.shared_per_multiprocessor - self.shared_reserved_per_block
    }
}

pub fn bus(device: usize) -> usize {
    device + 1
}

/// The value of an attribute. Zero, for a feature, says that the emulator lacks it.
pub fn attribute(model: Model, attribute: CUdevice_attribute, device: usize) -> i32 {
    let value = match attribute {
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR => model.capability / 10,
        CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR => model.capability % 10,
        CU_DEVICE_ATTRIBUTE_NUMA_ID => return -1,
        CU_DEVICE_ATTRIBUTE_PCI_BUS_ID => bus(device),
        CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID => device,
        CU_DEVICE_ATTRIBUTE_GPU_OVERLAP
        | CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY
        | CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS
        | CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING
        | CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED
        | CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY
        | CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS
        | CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM
        | CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH
        | CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED
        | CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS
        | CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR
        | CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED => 1,
        CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT
        | CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO => 2,
        CU_DEVICE_ATTRIBUTE_CLOCK_RATE | CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE => 1_000_000,
        CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH => 64,
        CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE => 1 << 20,
        CU_DEVICE_ATTRIBUTE_MAX_PITCH => i32::MAX as usize,
        _ => launch_limit(model, attribute)
            .or(array_limit(attribute))
            .unwrap_or(0),
    };
    value as i32
}

fn launch_limit(model: Model, attribute: CUdevice_attribute) -> Option<usize> {
    Some(match attribute {
        CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT => MULTIPROCESSORS,
        CU_DEVICE_ATTRIBUTE_WARP_SIZE => WARP_SIZE,
        CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK => THREADS_PER_BLOCK,
        CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X => MAX_BLOCK[0] as usize,
        CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y => MAX_BLOCK[1] as usize,
        CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z => MAX_BLOCK[2] as usize,
        CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X => MAX_GRID[0] as usize,
        CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y => MAX_GRID[1] as usize,
        CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z => MAX_GRID[2] as usize,
        CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR => model.threads_per_multiprocessor,
        CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR => model.blocks_per_multiprocessor,
        CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK => SHARED_PER_BLOCK,
        CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN => {
            model.shared_per_block_on_request()
        }
        CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR => model.shared_per_multiprocessor,
        CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK => model.shared_reserved_per_block,
        CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY => CONSTANT_BYTES,
        CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK
        | CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR => 65536,
        _ => return None,
    })
}

fn array_limit(attribute: CUdevice_attribute) -> Option<usize> {
    Some(match attribute {
        CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT | CU_DEVICE_ATTRIBUTE_SURFACE_ALIGNMENT => ALIGNMENT,
        CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT => TEXTURE_PITCH_ALIGNMENT,
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH => ARRAY_2D[0],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT => ARRAY_2D[1],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH => ARRAY_3D[0],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT => ARRAY_3D[1],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH => ARRAY_3D[2],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE => ARRAY_3D_ALTERNATE[0],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE => ARRAY_3D_ALTERNATE[1],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE => ARRAY_3D_ALTERNATE[2],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_WIDTH
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_WIDTH => ARRAY_LAYERED[0],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_HEIGHT => ARRAY_LAYERED[1],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_LAYERS
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_LAYERS => ARRAY_LAYERED[2],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_WIDTH
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_WIDTH
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH => CUBEMAP_SIDE,
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS => CUBEMAP_LAYERS,
        CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH => SURFACE_1D,
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_HEIGHT => GATHER_2D,
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH => LINEAR_TEXTURE,
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH => PITCHED_TEXTURE[0],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT => PITCHED_TEXTURE[1],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH => PITCHED_TEXTURE[2],
        _ => return None,
    })
}
