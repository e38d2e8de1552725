//! Decodes one function, statement by statement.

use std::collections::{BTreeSet, HashMap};

use super::builder::Builder;
use super::link::Linker;
use super::scopes::Scopes;
use super::{Refusal, Symbol, instructions, registers, widened};
use crate::program::{self, Action, MAX_LOCAL_BYTES, MAX_REGISTERS, Origin};
use crate::syntax::{Declaration, File, Function, Instruction, Position, Statement, Storage};
use crate::{LoadError, Parameter};

/// The limit of CUDA 12.1 and later.
const MAX_PARAMETER_BYTES: usize = 32764;
/// Bounds what a short text can make the decoder allocate.
const MAX_OPS: usize = 1 << 24;
const MAX_CONSTANTS: usize = 1 << 20;

/// What a function needs from a launch.
#[derive(Default)]
pub struct Uses {
    pub kernel_parameters: Vec<Parameter>,
    pub shared: BTreeSet<usize>,
    pub callees: BTreeSet<usize>,
    pub calls_through_pointer: bool,
    pub image_reference: bool,
    pub heap: bool,
}

impl Uses {
    pub fn parameter_bytes(&self) -> usize {
        let last = self.kernel_parameters.last();
        last.map_or(0, |last| last.offset + last.size)
    }
}

/// Appends a function and its ops to the linker's program.
pub fn decode<'a>(
    linker: &mut Linker<'a>,
    unit: usize,
    file: &File<'a>,
    source: &'a Function<'a>,
) -> Result<Uses, LoadError> {
    let mut function = program::Function {
        start: linker.module.program.ops.len(),
        ..program::Function::default()
    };
    let mut builder = Builder {
        linker,
        unit,
        is_kernel: source.is_kernel,
        scopes: Scopes::new(&source.body),
        uses: Uses::default(),
        origin: Origin::default(),
        carry: None,
    };
    for result in &source.results {
        function.results.push(in_frame(&mut builder, result)?);
    }
    for parameter in &source.parameters {
        if source.is_kernel {
            kernel_parameter(&mut builder, parameter)?;
        } else {
            function.parameters.push(in_frame(&mut builder, parameter)?);
        }
    }
    body(&mut builder, file, &source.body)?;
    builder.origin.ptx_line = builder.origin.ptx_line.max(source.line);
    builder.emit(Action::Return, &[], &[]);

    let Builder { scopes, uses, .. } = builder;
    let program = &mut linker.module.program;
    let ops = &mut program.ops[function.start..];
    for op in ops.iter_mut() {
        if let Action::Jump(target) | Action::Branch { target, .. } = &mut op.action {
            *target = scopes.targets[*target];
        }
    }
    let entries = scopes
        .targets
        .iter()
        .map(|target| target.wrapping_sub(function.start));
    widened::mark_unused_elements(ops, scopes.registers);
    function.registers = registers::compact(ops, &entries.collect(), scopes.registers);
    if function.registers > MAX_REGISTERS {
        let message = format!("{} needs over {MAX_REGISTERS} registers", source.name);
        return Err(LoadError::new(source.line, message));
    }
    function.frame_bytes = scopes.frame_bytes;
    function.frame_align = scopes.frame_align;
    function.is_kernel = source.is_kernel;
    program.functions.push(function);
    Ok(uses)
}

fn body<'a>(
    builder: &mut Builder<'a, '_>,
    file: &File<'a>,
    statements: &'a [Statement<'a>],
) -> Result<(), LoadError> {
    let mut blamed = HashMap::new();
    for statement in statements {
        match statement {
            Statement::OpenScope => builder.scopes.enter(),
            Statement::CloseScope => builder.scopes.leave(),
            Statement::Declaration(declaration) => declare(builder, declaration)?,
            Statement::Label(name) => {
                if let Ok(label) = builder.scopes.label(name) {
                    builder.place(label);
                }
            }
            Statement::BranchTargets(..) => {}
            &Statement::Location {
                position,
                inlined_at,
            } => {
                let position = blame(&mut blamed, position, inlined_at);
                let name = file.source_files.get(&position.file);
                let name = name.filter(|_| position.line != 0);
                builder.origin.source =
                    name.map(|name| (builder.linker.source_file(name), position.line));
            }
            Statement::Instruction(source) => instruction(builder, source)?,
        }
    }
    Ok(())
}

/// The position to name in a fault: code that is inlined from another file is blamed on its caller.
fn blame(
    known: &mut HashMap<Position, Position>,
    position: Position,
    inlined_at: Option<Position>,
) -> Position {
    let caller = inlined_at.map(|site| *known.get(&site).unwrap_or(&site));
    let foreign_caller = caller.filter(|caller| caller.file != position.file);
    let blamed = foreign_caller.unwrap_or(position);
    known.insert(position, blamed);
    blamed
}

fn instruction<'a>(
    builder: &mut Builder<'a, '_>,
    source: &'a Instruction<'a>,
) -> Result<(), LoadError> {
    builder.origin.ptx_line = source.line;
    let decoded = instructions::decode(builder, source);
    let program = &builder.linker.module.program;
    let message = match decoded {
        Err(Refusal::Unsupported) => format!("unsupported instruction {}", source.name),
        Err(Refusal::Invalid(reason)) => format!("{}: {reason}", source.name),
        Ok(()) if program.ops.len() > MAX_OPS || program.constants.len() > MAX_CONSTANTS => {
            format!("the module has over {MAX_OPS} operations or {MAX_CONSTANTS} constants")
        }
        Ok(()) => return Ok(()),
    };
    Err(LoadError::new(source.line, message))
}

fn declare<'a>(
    builder: &mut Builder<'a, '_>,
    declaration: &Declaration<'a>,
) -> Result<(), LoadError> {
    match declaration.storage {
        Storage::Register => builder.scopes.define_registers(declaration),
        Storage::Local | Storage::Parameter => drop(in_frame(builder, declaration)?),
        _ => {
            let symbol = builder.linker.allocate(declaration)?;
            builder
                .linker
                .initialize(builder.unit, declaration, symbol)?;
            builder.scopes.define(declaration.name, symbol);
        }
    }
    Ok(())
}

fn check_fits(
    declaration: &Declaration<'_>,
    place: Parameter,
    limit: usize,
) -> Result<Parameter, LoadError> {
    let end = place.offset + place.size;
    if end > limit {
        let message = format!(
            "{} ends at byte {end}, past the limit of {limit}",
            declaration.name
        );
        return Err(LoadError::new(declaration.line, message));
    }
    Ok(place)
}

fn in_frame<'a>(
    builder: &mut Builder<'a, '_>,
    declaration: &Declaration<'a>,
) -> Result<Parameter, LoadError> {
    let place = builder.scopes.define_in_frame(declaration);
    check_fits(declaration, place, MAX_LOCAL_BYTES)
}

fn kernel_parameter<'a>(
    builder: &mut Builder<'a, '_>,
    declaration: &Declaration<'a>,
) -> Result<(), LoadError> {
    let offset = builder
        .uses
        .parameter_bytes()
        .next_multiple_of(declaration.align);
    let size = declaration.size;
    let place = check_fits(declaration, Parameter { offset, size }, MAX_PARAMETER_BYTES)?;
    builder.uses.kernel_parameters.push(place);
    builder
        .scopes
        .define(declaration.name, Symbol::KernelParameter(offset));
    Ok(())
}
