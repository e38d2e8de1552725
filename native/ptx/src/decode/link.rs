//! Resolves the module-level names of one or more files, and assembles the module.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Symbol;
use super::function::{self, Uses};
use crate::lanes::Row;
use crate::program::{Datum, Entry, FUNCTION_POINTER_BASE, Initializer, MAX_SHARED_BYTES};
use crate::syntax::{Declaration, File, Function, Linkage, Operand, Storage};
use crate::{Kernel, LoadError, Module, Variable};

/// A module under construction, and what the decoders of its functions share.
#[derive(Default)]
pub(super) struct Linker<'a> {
    pub module: Module,
    /// Keyed by file too for private names.
    symbols: HashMap<(Option<usize>, &'a str), Symbol>,
    constants: HashMap<u64, u32>,
    source_files: HashMap<&'a str, u32>,
    /// The size and alignment of each shared variable.
    shared: Vec<(usize, usize)>,
    dynamic_shared_align: usize,
    /// The functions that a call through a pointer may reach.
    pub address_taken: BTreeSet<usize>,
}

pub fn link<'a>(files: &'a [File<'a>]) -> Result<Module, LoadError> {
    let mut linker = Linker::default();
    let mut variables = Vec::new();
    let mut functions = Vec::new();
    // Weak definitions come last, and so yield to strong ones.
    for weak in [false, true] {
        for (unit, file) in files.iter().enumerate() {
            let due = |linkage| (linkage == Linkage::Weak) == weak;
            for variable in file.variables.iter().filter(|it| due(it.linkage)) {
                let (name, linkage) = (variable.name, variable.linkage);
                if linkage == Linkage::Extern && variable.storage == Storage::Shared {
                    let symbol = linker.allocate(variable)?;
                    linker.define(unit, name, Linkage::Private, symbol);
                } else if linker.is_new(unit, name, linkage, variable.line)? {
                    let symbol = linker.allocate(variable)?;
                    linker.define(unit, name, linkage, symbol);
                    variables.push((unit, variable, symbol));
                }
            }
            for function in file.functions.iter().filter(|it| due(it.linkage)) {
                if linker.is_new(unit, function.name, function.linkage, function.line)? {
                    let symbol = Symbol::Function(functions.len());
                    linker.define(unit, function.name, function.linkage, symbol);
                    functions.push((unit, function));
                }
            }
            linker.module.version = linker.module.version.max(file.version);
            linker.module.target = linker.module.target.max(file.target);
        }
    }
    for (unit, variable, symbol) in variables {
        linker.initialize(unit, variable, symbol)?;
    }
    let mut uses = Vec::new();
    for &(unit, function) in &functions {
        uses.push(function::decode(&mut linker, unit, &files[unit], function)?);
    }
    for (index, (_, function)) in functions.iter().enumerate() {
        if function.is_kernel {
            linker.add_kernel(index, function, &uses)?;
        }
    }
    Ok(linker.module)
}

/// Appends an item and returns its index.
fn append<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len() - 1
}

impl<'a> Linker<'a> {
    fn key(unit: usize, name: &'a str, linkage: Linkage) -> (Option<usize>, &'a str) {
        ((linkage == Linkage::Private).then_some(unit), name)
    }

    /// Whether this is a definition to keep.
    fn is_new(
        &self,
        unit: usize,
        name: &'a str,
        linkage: Linkage,
        line: u32,
    ) -> Result<bool, LoadError> {
        let known = self.symbols.contains_key(&Self::key(unit, name, linkage));
        if known && matches!(linkage, Linkage::Private | Linkage::Visible) {
            return Err(LoadError::new(line, format!("{name} is defined twice")));
        }
        Ok(!known && linkage != Linkage::Extern)
    }

    fn define(&mut self, unit: usize, name: &'a str, linkage: Linkage, symbol: Symbol) {
        self.symbols.insert(Self::key(unit, name, linkage), symbol);
    }

    pub fn lookup(&self, unit: usize, name: &'a str) -> Option<Symbol> {
        let private = self.symbols.get(&(Some(unit), name));
        private.or_else(|| self.symbols.get(&(None, name))).copied()
    }

    /// Makes room for a variable that outlives a call.
    pub fn allocate(&mut self, declaration: &Declaration<'_>) -> Result<Symbol, LoadError> {
        let module = &mut self.module;
        let name = declaration.name.to_owned();
        Ok(match declaration.storage {
            Storage::Texture => {
                Symbol::ImageReference(append(&mut module.texture_references, name))
            }
            Storage::Surface => {
                Symbol::ImageReference(append(&mut module.surface_references, name))
            }
            Storage::Shared if declaration.linkage == Linkage::Extern => {
                self.dynamic_shared_align = self.dynamic_shared_align.max(declaration.align);
                Symbol::DynamicShared
            }
            Storage::Shared => Symbol::Shared(append(
                &mut self.shared,
                (declaration.size, declaration.align),
            )),
            Storage::Global | Storage::Constant => {
                module.program.initializers.push(Initializer {
                    element_bytes: declaration.element.bytes(),
                    elements: Vec::new(),
                });
                let variable = Variable {
                    name,
                    size: declaration.size,
                    constant: declaration.storage == Storage::Constant,
                };
                Symbol::Variable(append(&mut module.variables, variable))
            }
            Storage::Register | Storage::Local | Storage::Parameter => {
                let message = format!("{name} must be declared inside a function");
                return Err(LoadError::new(declaration.line, message));
            }
        })
    }

    /// Resolves a variable's initializer.
    pub fn initialize(
        &mut self,
        unit: usize,
        declaration: &Declaration<'a>,
        symbol: Symbol,
    ) -> Result<(), LoadError> {
        let Symbol::Variable(index) = symbol else {
            return Ok(());
        };
        let refuse = |what: &str| {
            let message = format!("{} cannot be initialized with {what}", declaration.name);
            LoadError::new(declaration.line, message)
        };
        for initial in &declaration.initializer {
            let shift = initial.shift;
            let datum = match initial.value {
                Operand::Name(name, offset) => match self.lookup(unit, name) {
                    Some(Symbol::Variable(variable)) => Datum::Address {
                        variable,
                        offset,
                        shift,
                    },
                    Some(Symbol::Function(function)) => {
                        self.address_taken.insert(function);
                        Datum::Bits((FUNCTION_POINTER_BASE + function as u64) >> shift)
                    }
                    _ => return Err(refuse(name)),
                },
                ref literal => {
                    let bits = literal.literal(declaration.element);
                    Datum::Bits(bits.ok_or_else(|| refuse("a number of another type"))?)
                }
            };
            self.module.program.initializers[index].elements.push(datum);
        }
        Ok(())
    }

    /// The index of the constant row that holds `value`.
    pub fn constant(&mut self, value: u64) -> u32 {
        let rows = &mut self.module.program.constants;
        let entry = self.constants.entry(value);
        *entry.or_insert_with(|| append(rows, Row::splat(value)) as u32)
    }

    pub fn source_file(&mut self, name: &'a str) -> u32 {
        let names = &mut self.module.program.source_files;
        let entry = self.source_files.entry(name);
        *entry.or_insert_with(|| append(names, name.replace("\\\\", "\\")) as u32)
    }

    /// The uses of a kernel and of all that it may call.
    fn reachable<'u>(&self, kernel: usize, uses: &'u [Uses]) -> Vec<&'u Uses> {
        let mut seen = BTreeSet::new();
        let mut pending = vec![kernel];
        while let Some(function) = pending.pop() {
            if seen.insert(function) {
                let uses = &uses[function];
                pending.extend(&uses.callees);
                if uses.calls_through_pointer {
                    pending.extend(&self.address_taken);
                }
            }
        }
        seen.into_iter().map(|function| &uses[function]).collect()
    }

    fn add_kernel(
        &mut self,
        index: usize,
        source: &Function<'_>,
        uses: &[Uses],
    ) -> Result<(), LoadError> {
        let mut shared_offsets = BTreeMap::new();
        let mut shared_bytes = 0_usize;
        let reachable = self.reachable(index, uses);
        for &variable in BTreeSet::from_iter(reachable.iter().flat_map(|it| &it.shared)) {
            let (size, align) = self.shared[variable];
            let offset = shared_bytes.next_multiple_of(align);
            shared_offsets.insert(variable, offset as u64);
            shared_bytes = offset + size;
            if shared_bytes > MAX_SHARED_BYTES {
                let message = format!("{} uses {shared_bytes} bytes of shared memory", source.name);
                return Err(LoadError::new(source.line, message));
            }
        }
        let function = &self.module.program.functions[index];
        let threads = |extent: [u32; 3]| extent.into_iter().fold(1, u32::saturating_mul);
        self.module.kernels.push(Kernel {
            name: source.name.to_owned(),
            parameter_bytes: uses[index].parameter_bytes(),
            parameters: uses[index].kernel_parameters.clone(),
            shared_bytes,
            local_bytes: function.frame_bytes,
            registers: function.registers.clamp(8, 255),
            max_threads: source.max_block.map(threads),
            required_block: source.required_block,
            uses_image_reference: reachable.iter().any(|it| it.image_reference),
            uses_heap: reachable.iter().any(|it| it.heap),
        });
        let align = self.dynamic_shared_align.max(16);
        self.module.program.entries.push(Entry {
            function: index,
            shared_offsets,
            dynamic_shared_offset: shared_bytes.next_multiple_of(align),
        });
        Ok(())
    }
}
