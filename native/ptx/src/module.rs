//! A loaded module and what it declares.

use std::fmt;

use crate::program::{Datum, Program};
use crate::{Device, Fault, Launch, LoadError, decode, run, syntax};

/// Decoded PTX. It is immutable and holds no device memory.
#[derive(Default)]
pub struct Module {
    pub(crate) version: (u32, u32),
    pub(crate) target: u32,
    pub(crate) kernels: Vec<Kernel>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) texture_references: Vec<String>,
    pub(crate) surface_references: Vec<String>,
    pub(crate) program: Program,
}

/// An entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernel {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub parameter_bytes: usize,
    /// Statically allocated shared memory, that of called functions included.
    pub shared_bytes: usize,
    pub local_bytes: usize,
    /// An estimate of what a GPU would use, at most 255.
    pub registers: usize,
    /// The limit that `__launch_bounds__` sets.
    pub max_threads: Option<u32>,
    pub required_block: Option<[u32; 3]>,
    pub uses_image_reference: bool,
    /// Whether it may call `malloc` or `free`.
    pub uses_heap: bool,
}

/// Where an argument lies among a launch's parameter bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub offset: usize,
    pub size: usize,
}

/// A `.global` or `.const` variable, whose storage the caller allocates at the start of a page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub size: usize,
    pub constant: bool,
}

impl Module {
    /// Parses and decodes PTX. Several files, one after another, are linked.
    pub fn load(text: &str) -> Result<Self, LoadError> {
        decode::link(&syntax::parse(text)?)
    }

    /// The newest PTX ISA version among the files.
    pub fn version(&self) -> (u32, u32) {
        self.version
    }

    /// The newest architecture among the files: 75 for `sm_75`.
    pub fn target(&self) -> u32 {
        self.target
    }

    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The names of the `.texref` variables.
    pub fn texture_references(&self) -> &[String] {
        &self.texture_references
    }

    /// The names of the `.surfref` variables.
    pub fn surface_references(&self) -> &[String] {
        &self.surface_references
    }

    /// Writes the initial value of variable `index` into its zeroed `storage`.
    ///
    /// # Panics
    ///
    /// If `storage` is shorter than the variable, or `addresses` lacks one of [`Self::variables`].
    pub fn initialize(&self, index: usize, addresses: &[u64], storage: &mut [u8]) {
        let initializer = &self.program.initializers[index];
        let size = initializer.element_bytes;
        for (position, datum) in initializer.elements.iter().enumerate() {
            let value = match *datum {
                Datum::Bits(bits) => bits,
                Datum::Address {
                    variable,
                    offset,
                    shift,
                } => addresses[variable].wrapping_add(offset) >> shift,
            };
            storage[position * size..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
        }
    }

    /// Runs a kernel to completion, on this thread and up to `launch.workers - 1` others.
    ///
    /// # Safety
    ///
    /// Every allocation that `device` returns as not freed, and every image, must stay readable and
    /// writable until this returns.
    pub unsafe fn launch(
        &self,
        launch: &Launch<'_>,
        device: &dyn Device,
    ) -> Result<(), Box<Fault>> {
        run::launch(self, launch, device).map_err(|mut fault| {
            if let Some(kernel) = self.kernels.get(launch.kernel) {
                fault.kernel.clone_from(&kernel.name);
            }
            fault
        })
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module")
            .field("kernels", &self.kernels)
            .field("variables", &self.variables)
            .finish_non_exhaustive()
    }
}
