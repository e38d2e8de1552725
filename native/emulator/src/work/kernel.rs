//! Kernel launches: validated when they are submitted, and interpreted when their turn comes.

use std::ffi::c_void;
use std::sync::{Arc, LazyLock};

use cuboid_ptx::{self as ptx, FaultKind};
use cuboid_sys::*;

use super::device_view::DeviceView;
use crate::abi::Kept;
use crate::error::{Error, Result, ensure};
use crate::hardware;
use crate::state::array::Array;
use crate::state::context::Context;
use crate::state::module::{Function, Module};
use crate::state::texture::TextureReference;
use crate::state::{Driver, Id, Locked};

#[derive(Clone, Copy)]
pub struct Geometry {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared: u32,
    pub cooperative: bool,
}

pub struct KernelLaunch {
    pub function: Id<Function>,
    pub geometry: Geometry,
    pub context: Id<Context>,
    module: Id<Module>,
    code: Arc<ptx::Module>,
    index: usize,
    parameters: Vec<u8>,
    /// Points at each parameter, for `cuGraphKernelNodeGetParams`.
    parameter_pointers: Vec<Kept<*const u8>>,
    variables: Vec<u64>,
    check_padding: bool,
    races: ptx::RaceCheck,
    /// References as they were at the call. Binding them anew does not affect queued launches.
    pub(super) textures: Vec<TextureReference>,
    pub(super) surfaces: Vec<Option<Id<Array>>>,
}

pub fn check_block(block: [u32; 3], max_threads: usize) -> Result {
    ensure!(
        (0..3).all(|axis| (1..=hardware::MAX_BLOCK[axis]).contains(&block[axis]))
            && block.iter().product::<u32>() as usize <= max_threads,
        "a block of {block:?} is not within {:?} and {max_threads} threads",
        hardware::MAX_BLOCK
    );
    Ok(())
}

impl Geometry {
    pub fn new(grid: [u32; 3], block: [u32; 3], dynamic_shared: u32) -> Self {
        Self {
            grid,
            block,
            dynamic_shared,
            cooperative: false,
        }
    }

    fn check(&self, function: &Function) -> Result {
        let Self {
            grid,
            block,
            dynamic_shared,
            ..
        } = *self;
        ensure!(
            (0..3).all(|axis| (1..=hardware::MAX_GRID[axis]).contains(&grid[axis])),
            "a grid of {grid:?} is not within {:?}",
            hardware::MAX_GRID
        );
        check_block(block, function.max_threads())?;
        let required = function.kernel().required_block.unwrap_or(block);
        ensure!(block == required, "the kernel needs blocks of {required:?}");
        let most = function.max_dynamic_shared;
        ensure!(
            dynamic_shared as usize <= most,
            "{dynamic_shared} bytes of dynamic shared memory exceed the kernel's {most}"
        );
        let threads = block.iter().product::<u32>() as usize;
        let resident = function.resident_blocks(threads, dynamic_shared as usize);
        let blocks: u64 = grid.iter().map(|&it| u64::from(it)).product();
        if self.cooperative && blocks > (resident * hardware::MULTIPROCESSORS) as u64 {
            return Err(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE.into());
        }
        Ok(())
    }
}

impl KernelLaunch {
    /// `parameters` are laid out as the kernel declares them.
    pub fn new(
        driver: &mut Driver,
        id: Id<Function>,
        geometry: Geometry,
        parameters: Vec<u8>,
    ) -> Result<Self> {
        let function = driver.functions.get(id)?;
        geometry.check(function)?;
        if function.kernel().uses_heap {
            driver.prepare_heap(driver.modules.get(function.module)?.context)?;
        }
        let function = driver.functions.get(id)?;
        let module = driver.modules.get(function.module)?;
        let offsets = function.kernel().parameters.iter().map(|it| it.offset);
        let textures = module
            .textures
            .iter()
            .map(|&it| driver.texture_references.get(it).cloned());
        let surfaces = module
            .surfaces
            .iter()
            .map(|&it| Ok(driver.surface_references.get(it)?.array));
        Ok(Self {
            function: id,
            geometry,
            context: module.context,
            module: function.module,
            code: function.code.clone(),
            index: function.index,
            parameter_pointers: offsets.map(|it| Kept(parameters[it..].as_ptr())).collect(),
            parameters,
            variables: module.variables.iter().map(|block| block.start).collect(),
            check_padding: driver.settings.check_padding,
            races: driver.settings.races,
            textures: textures.collect::<Result<_>>()?,
            surfaces: surfaces.collect::<Result<_>>()?,
        })
    }

    pub fn kernel(&self) -> &ptx::Kernel {
        &self.code.kernels()[self.index]
    }

    pub fn parameter_pointers(&self) -> *mut *mut c_void {
        self.parameter_pointers.as_ptr().cast_mut().cast()
    }

    pub fn run(&self) -> Result {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        if Locked::acquire().modules.get(self.module).is_err() {
            let name = &self.kernel().name;
            let detail = format!("a graph launched {name} after its module was unloaded");
            return Err(Error::new(CUDA_ERROR_LAUNCH_FAILED, detail));
        }
        let launch = ptx::Launch {
            kernel: self.index,
            grid: self.geometry.grid,
            block: self.geometry.block,
            dynamic_shared_bytes: self.geometry.dynamic_shared as usize,
            parameters: &self.parameters,
            variables: &self.variables,
            cooperative: self.geometry.cooperative,
            check_padding: self.check_padding,
            races: self.races,
            workers: *CORES,
        };
        let device = DeviceView::new(self);
        // SAFETY: the view holds every block that it has shown, which keeps its pages mapped. The
        // application may not unmap memory that is registered.
        let outcome = unsafe { self.code.launch(&launch, &device) };
        outcome.map_err(|fault| Error::new(code_of(&fault.kind), device.explain(&fault)))
    }
}

fn code_of(kind: &FaultKind) -> CUresult {
    use FaultKind::*;
    match kind {
        OutOfBounds | Freed | Padding | InvalidTexture => CUDA_ERROR_ILLEGAL_ADDRESS,
        Misaligned => CUDA_ERROR_MISALIGNED_ADDRESS,
        Assert => CUDA_ERROR_ASSERT,
        Trap | Deadlock | Race | InvalidFree | Cancelled | InvalidLaunch => {
            CUDA_ERROR_LAUNCH_FAILED
        }
        StackOverflow => CUDA_ERROR_HARDWARE_STACK_ERROR,
        InvalidCall => CUDA_ERROR_INVALID_PC,
        OutOfResources => CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
    }
}
