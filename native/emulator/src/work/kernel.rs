//! Kernel launches: their validation, and the device that the interpreter runs them on.

use std::ffi::c_void;
use std::io::Write;
use std::sync::{Arc, LazyLock};

use cuboid_ptx::{self as ptx, FaultKind, Handle};
use cuboid_sys::*;
use parking_lot::Mutex;

use crate::abi::Kept;
use crate::error::{Error, Result, ensure, invalid};
use crate::hardware;
use crate::state::array::Array;
use crate::state::context::Context;
use crate::state::memory::{Block, Kind};
use crate::state::module::{Function, Module};
use crate::state::texture::{Resource, TextureReference, sampled};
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
    /// References as they were at the call. Binding them anew does not affect queued launches.
    textures: Vec<TextureReference>,
    surfaces: Vec<Option<Id<Array>>>,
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
        driver: &Driver,
        id: Id<Function>,
        geometry: Geometry,
        parameters: Vec<u8>,
    ) -> Result<Self> {
        let function = driver.functions.get(id)?;
        geometry.check(function)?;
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
            textures: textures.collect::<Result<_>>()?,
            surfaces: surfaces.collect::<Result<_>>()?,
        })
    }

    pub fn parameter_pointers(&self) -> *mut *mut c_void {
        self.parameter_pointers.as_ptr().cast_mut().cast()
    }

    pub fn run(&self) -> Result {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        let check_padding = {
            let driver = Locked::acquire();
            if driver.modules.get(self.module).is_err() {
                let name = &self.code.kernels()[self.index].name;
                let detail = format!("a graph launched {name} after its module was unloaded");
                return Err(Error::new(CUDA_ERROR_LAUNCH_FAILED, detail));
            }
            driver.settings.check_padding
        };
        let launch = ptx::Launch {
            kernel: self.index,
            grid: self.geometry.grid,
            block: self.geometry.block,
            dynamic_shared_bytes: self.geometry.dynamic_shared as usize,
            parameters: &self.parameters,
            variables: &self.variables,
            cooperative: self.geometry.cooperative,
            check_padding,
            workers: *CORES,
        };
        let device = DeviceView {
            launch: self,
            held: Mutex::default(),
            image_problem: Mutex::default(),
        };
        // SAFETY: the view holds every block that it has shown, which keeps its pages mapped. The
        // application may not unmap memory that is registered.
        let outcome = unsafe { self.code.launch(&launch, &device) };
        outcome.map_err(|fault| {
            let detail = match device.image_problem.lock().take() {
                Some(problem) if fault.kind == FaultKind::InvalidTexture => {
                    format!("{fault} ({problem})")
                }
                _ => fault.to_string(),
            };
            Error::new(code_of(&fault.kind), detail)
        })
    }
}

fn code_of(kind: &FaultKind) -> CUresult {
    use FaultKind::*;
    match kind {
        OutOfBounds | Freed | Padding | InvalidTexture => CUDA_ERROR_ILLEGAL_ADDRESS,
        Misaligned => CUDA_ERROR_MISALIGNED_ADDRESS,
        Assert => CUDA_ERROR_ASSERT,
        Trap | Deadlock | Cancelled | InvalidLaunch => CUDA_ERROR_LAUNCH_FAILED,
        StackOverflow => CUDA_ERROR_HARDWARE_STACK_ERROR,
        InvalidCall => CUDA_ERROR_INVALID_PC,
        OutOfResources => CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
    }
}

/// What one running kernel can reach.
struct DeviceView<'a> {
    launch: &'a KernelLaunch,
    held: Mutex<Vec<Arc<Block>>>,
    /// Why a texture or surface was not given, for the fault's message.
    image_problem: Mutex<Option<Arc<str>>>,
}

impl DeviceView<'_> {
    fn can_reach(&self, driver: &mut Driver, block: &Block) -> bool {
        let (own, owner) = (self.launch.context, block.owner.context);
        own == owner
            || block.kind().is_host()
            || block.kind() == Kind::Managed
            || driver.life(own).is_ok_and(|it| it.peers.contains(&owner))
    }

    fn image(&self, driver: &mut Driver, resource: Option<Resource>) -> Option<ptx::Image> {
        let found = resource?.image(driver).and_then(|(image, block)| {
            if !self.can_reach(driver, &block) {
                return Err(invalid(format!("{block} belongs to another context")));
            }
            self.held.lock().push(block);
            Ok(image)
        });
        found
            .map_err(|error| *self.image_problem.lock() = error.detail)
            .ok()
    }
}

impl ptx::Device for DeviceView<'_> {
    fn allocation(&self, address: u64) -> Option<ptx::Allocation> {
        let driver = &mut Locked::acquire();
        let block = driver.memory.nearest(address)?.clone();
        let rows = block.request.rows.map(|(pitch, width)| ptx::Rows {
            pitch: pitch as u64,
            width: width as u64,
        });
        let mut allocation = ptx::Allocation {
            start: block.start,
            size: block.size() as u64,
            label: block.label(),
            rows,
            freed: block.is_freed(),
        };
        if !allocation.freed && !self.can_reach(driver, &block) {
            let device = block.owner.device;
            allocation.label +=
                &format!(" (another context's, on device {device}, with no peer access)");
            allocation.size = 0;
        }
        let mut held = self.held.lock();
        if !held.iter().any(|it| Arc::ptr_eq(it, &block)) {
            held.push(block);
        }
        Some(allocation)
    }

    fn texture(&self, handle: Handle) -> Option<ptx::Texture> {
        let driver = &mut Locked::acquire();
        let (resource, sampling) = match handle {
            Handle::Object(number) => {
                let object = driver.textures.get(Id::numbered(number as usize)).ok()?;
                (Some(object.resource), object.sampling)
            }
            Handle::Reference(index) => {
                let reference = self.launch.textures.get(index)?;
                (reference.bound(), reference.sampling)
            }
        };
        Some(sampled(self.image(driver, resource)?, &sampling))
    }

    fn surface(&self, handle: Handle) -> Option<ptx::Image> {
        let driver = &mut Locked::acquire();
        let array = match handle {
            Handle::Object(number) => Some(
                driver
                    .surfaces
                    .get(Id::numbered(number as usize))
                    .ok()?
                    .array,
            ),
            Handle::Reference(index) => *self.launch.surfaces.get(index)?,
        };
        self.image(driver, array.map(Resource::Array))
    }

    fn print(&self, text: &[u8]) {
        let mut out = std::io::stdout().lock();
        // A closed standard output is no fault of the kernel's.
        let _ = out.write_all(text).and_then(|()| out.flush());
    }

    fn cancelled(&self) -> bool {
        Locked::acquire().healthy(self.launch.context).is_err()
    }
}
