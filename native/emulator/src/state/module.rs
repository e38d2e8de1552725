//! Loaded modules, their kernels and their variables.

use std::collections::HashSet;
use std::ffi::CString;
use std::sync::Arc;

use cuboid_ptx as ptx;
use cuboid_sys::*;

use super::context::Context;
use super::memory::{Block, Kind, Request};
use super::texture::{SurfaceReference, TextureReference};
use super::{Driver, Id};
use crate::error::{Error, Result};
use crate::hardware;

/// The PTX version of the CUDA release that the emulator claims to be.
const NEWEST_PTX: (u32, u32) = (9, 0);
/// The first bytes of each other kind of image.
const BINARY_IMAGES: [(&[u8], &str); 2] =
    [(b"\x7fELF", "cubin"), (b"\x50\xed\x55\xba", "fat binary")];

pub struct Module {
    pub context: Id<Context>,
    pub code: Arc<ptx::Module>,
    /// These four are in the order in which `code` lists them.
    pub variables: Vec<Arc<Block>>,
    pub functions: Vec<Id<Function>>,
    pub textures: Vec<Id<TextureReference>>,
    pub surfaces: Vec<Id<SurfaceReference>>,
}

pub struct Function {
    pub module: Id<Module>,
    pub code: Arc<ptx::Module>,
    pub index: usize,
    pub name: CString,
    /// The GPU that it was loaded on.
    pub model: hardware::Model,
    pub max_dynamic_shared: usize,
    pub carveout: i32,
    pub staged: StagedLaunch,
    /// The pairs of lines whose race has been warned of, each pair sorted.
    pub known_races: HashSet<[String; 2]>,
}

/// What the old launch calls set up piece by piece.
#[derive(Clone)]
pub struct StagedLaunch {
    pub block: [u32; 3],
    pub shared: u32,
    pub parameters: Vec<u8>,
}

impl Function {
    pub fn kernel(&self) -> &ptx::Kernel {
        &self.code.kernels()[self.index]
    }

    pub fn max_threads(&self) -> usize {
        let kernel = self.kernel();
        let required = kernel.required_block.map(|block| block.iter().product());
        let declared = required.or(kernel.max_threads).unwrap_or(u32::MAX);
        hardware::THREADS_PER_BLOCK.min(declared as usize)
    }

    /// How many blocks of this shape one multiprocessor holds.
    pub fn resident_blocks(&self, threads: usize, dynamic_shared: usize) -> usize {
        if threads > self.max_threads() || dynamic_shared > self.max_dynamic_shared {
            return 0;
        }
        let shared =
            self.kernel().shared_bytes + dynamic_shared + self.model.shared_reserved_per_block;
        let threads = threads.max(1).next_multiple_of(hardware::WARP_SIZE);
        self.model
            .blocks_per_multiprocessor
            .min(self.model.threads_per_multiprocessor / threads)
            .min(self.model.shared_per_multiprocessor / shared.max(1))
    }
}

/// A link in progress: the PTX files so far, and the text that `cuLinkComplete` handed out.
pub struct Linker {
    pub context: Id<Context>,
    pub text: String,
    pub log: super::jit_log::JitLog,
    pub output: CString,
}

/// The text of an image, if it is PTX.
pub fn ptx_text(image: &[u8]) -> Result<String> {
    for (magic, kind) in BINARY_IMAGES {
        if image.starts_with(magic) {
            let detail = format!("this is a {kind}, and the emulator runs only PTX");
            return Err(Error::new(CUDA_ERROR_NO_BINARY_FOR_GPU, detail));
        }
    }
    let text = image.split(|&byte| byte == 0).next().unwrap_or_default();
    let text = String::from_utf8_lossy(text);
    if !text.contains(".version") {
        let detail = "this is not PTX: it has no .version directive";
        return Err(Error::new(CUDA_ERROR_INVALID_IMAGE, detail));
    }
    Ok(text.into_owned())
}

pub fn decode(text: &str) -> Result<ptx::Module> {
    let refuse = |detail: String| Error::new(CUDA_ERROR_INVALID_PTX, detail);
    let code = ptx::Module::load(text).map_err(|error| refuse(error.to_string()))?;
    if code.version() > NEWEST_PTX {
        let (major, minor) = code.version();
        let detail = format!("PTX {major}.{minor} is newer than the emulator");
        return Err(Error::new(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, detail));
    }
    if constant_bytes(&code) > hardware::CONSTANT_BYTES {
        return Err(refuse("the constants take more than 64 KiB".to_owned()));
    }
    let mut kernels = code.kernels().iter();
    if let Some(kernel) = kernels.find(|it| it.shared_bytes > hardware::SHARED_PER_BLOCK) {
        let name = &kernel.name;
        return Err(refuse(format!(
            "{name} declares more than 48 KiB of shared memory"
        )));
    }
    Ok(code)
}

pub fn constant_bytes(code: &ptx::Module) -> usize {
    let constants = code.variables().iter().filter(|it| it.constant);
    constants.fold(0, |sum, it| sum.saturating_add(it.size))
}

impl Driver {
    /// Gives decoded code its variables and handles in the current context.
    pub fn add_module(&mut self, code: ptx::Module) -> Result<Id<Module>> {
        let code = Arc::new(code);
        let context = self.current()?;
        let variables = self.allocate_variables(&code)?;
        let textures = code.texture_references().iter();
        let textures = textures.map(|_| {
            self.texture_references
                .insert(TextureReference::new(context))
        });
        let surfaces = code.surface_references().iter();
        let surfaces =
            surfaces.map(|_| self.surface_references.insert(SurfaceReference::default()));
        let module = self.modules.insert(Module {
            context,
            code: code.clone(),
            variables,
            functions: Vec::new(),
            textures: textures.collect(),
            surfaces: surfaces.collect(),
        });
        for (index, kernel) in code.kernels().iter().enumerate() {
            let function = self.functions.insert(Function {
                module,
                code: code.clone(),
                index,
                name: CString::new(kernel.name.as_str()).unwrap_or_default(),
                model: self.settings.model,
                max_dynamic_shared: hardware::SHARED_PER_BLOCK - kernel.shared_bytes,
                carveout: CU_SHAREDMEM_CARVEOUT_DEFAULT,
                known_races: HashSet::new(),
                staged: StagedLaunch {
                    block: [1; 3],
                    shared: 0,
                    parameters: vec![0; kernel.parameter_bytes],
                },
            });
            self.modules.get_mut(module)?.functions.push(function);
        }
        Ok(module)
    }

    fn allocate_variables(&mut self, code: &ptx::Module) -> Result<Vec<Arc<Block>>> {
        let owner = self.current_owner()?;
        let mut blocks = Vec::new();
        for variable in code.variables() {
            let origin = format!("variable {}", variable.name);
            let request = Request::new(Kind::Variable, origin, variable.size);
            match self.memory.allocate(request, owner, self.settings.memory) {
                Ok(block) => blocks.push(block),
                Err(error) => {
                    blocks.iter().for_each(|block| self.memory.free(block));
                    return Err(error);
                }
            }
        }
        let addresses: Vec<_> = blocks.iter().map(|block| block.start).collect();
        for (index, block) in blocks.iter().enumerate() {
            // SAFETY: the block maps these bytes, and nobody else has been told their address.
            let storage = unsafe { std::slice::from_raw_parts_mut(block.start as _, block.size()) };
            code.initialize(index, &addresses, storage);
        }
        Ok(blocks)
    }

    pub fn remove_module(&mut self, id: Id<Module>) -> Result {
        let module = self.modules.remove(id)?;
        module.variables.iter().for_each(|it| self.memory.free(it));
        self.functions.retain(|function| function.module != id);
        for texture in module.textures {
            self.texture_references.remove(texture)?;
        }
        for surface in module.surfaces {
            self.surface_references.remove(surface)?;
        }
        Ok(())
    }

    /// A module of a healthy context.
    pub fn module(&mut self, id: Id<Module>) -> Result<&Module> {
        self.healthy(self.modules.get(id)?.context)?;
        self.modules.get(id)
    }

    /// A function of a healthy context.
    pub fn function(&mut self, id: Id<Function>) -> Result<&mut Function> {
        self.module(self.functions.get(id)?.module)?;
        self.functions.get_mut(id)
    }
}
