//! Resolves operands and emits ops, for the decoders of instructions.

use super::function::Uses;
use super::link::Linker;
use super::modifiers::Instruction;
use super::scopes::{Label, Scopes};
use super::{Decoded, Symbol, instructions, invalid};
use crate::Handle;
use crate::lanes::{RowFunction, vectorized};
use crate::program::{Action, FUNCTION_POINTER_BASE, Op, Origin, Register, Source, Special};
use crate::syntax::Operand;
use crate::types::Type;

pub struct Builder<'a, 'l> {
    pub linker: &'l mut Linker<'a>,
    /// The file that the function is in.
    pub unit: usize,
    pub is_kernel: bool,
    pub scopes: Scopes<'a>,
    pub uses: Uses,
    pub origin: Origin,
    /// The register that stands for the carry flag, once it is used.
    pub carry: Option<Register>,
}

/// The elements of `{a, b}`, or an operand on its own.
pub fn elements<'a>(operand: &'a Operand<'a>) -> &'a [Operand<'a>] {
    match operand {
        Operand::Vector(elements) => elements,
        single => std::slice::from_ref(single),
    }
}

/// The elements of a vector that must have `count` of them.
pub fn vector<'a>(operand: &'a Operand<'a>, count: usize) -> Decoded<&'a [Operand<'a>]> {
    match elements(operand) {
        found if found.len() == count => Ok(found),
        found => invalid(format!("expected {count} elements, found {}", found.len())),
    }
}

impl<'a> Builder<'a, '_> {
    pub fn emit(&mut self, action: Action, inputs: &[Source], outputs: &[Register]) {
        let program = &mut self.linker.module.program;
        program.origins.push(self.origin);
        program.ops.push(Op {
            action,
            inputs: inputs.to_vec(),
            outputs: outputs.to_vec(),
        });
    }

    /// Puts a label before the next op.
    pub fn place(&mut self, label: Label) {
        self.scopes.targets[label] = self.linker.module.program.ops.len();
    }

    pub fn constant(&mut self, value: u64) -> Source {
        Source::Constant(self.linker.constant(value))
    }

    /// Fills `inputs` up to `count` with zeros.
    pub fn pad(&mut self, inputs: &[Source], count: usize) -> Vec<Source> {
        let mut inputs = inputs.to_vec();
        inputs.resize(count, self.constant(0));
        inputs
    }

    pub fn compute_into(&mut self, output: Register, inputs: &[Source], function: RowFunction) {
        let inputs = self.pad(inputs, 4);
        self.emit(Action::Compute(function), &inputs, &[output]);
    }

    /// Computes an intermediate value.
    pub fn compute(&mut self, inputs: &[Source], function: RowFunction) -> Source {
        let output = self.scopes.new_register();
        self.compute_into(output, inputs, function);
        Source::Register(output)
    }

    pub fn copy(&mut self, output: Register, input: Source) {
        self.compute_into(output, &[input], vectorized(|[a, ..]| a));
    }

    /// The destination and the sources of an instruction of the usual form.
    pub fn operands(
        &mut self,
        instruction: &Instruction<'a>,
        types: &[Type],
    ) -> Decoded<(Register, Vec<Source>)> {
        match instruction.operands.split_first() {
            Some((output, inputs)) if inputs.len() == types.len() => {
                let inputs = inputs.iter().zip(types);
                let inputs = inputs.map(|(input, &ty)| self.source(input, ty));
                let inputs = inputs.collect::<Decoded<_>>()?;
                Ok((self.destination(output)?, inputs))
            }
            _ => instruction.wrong_count(types.len() + 1),
        }
    }

    /// Lowers an instruction whose first operand is a function of the others, which have `types`.
    pub fn pure(
        &mut self,
        instruction: &Instruction<'a>,
        types: &[Type],
        function: RowFunction,
    ) -> Decoded {
        let (output, inputs) = self.operands(instruction, types)?;
        self.compute_into(output, &inputs, function);
        Ok(())
    }

    pub fn read(&mut self, special: Special) -> Source {
        let output = self.scopes.new_register();
        self.emit(Action::Read(special), &[], &[output]);
        Source::Register(output)
    }

    pub fn lookup(&mut self, name: &'a str) -> Option<Symbol> {
        let inner = self.scopes.lookup(name);
        inner.or_else(|| self.linker.lookup(self.unit, name))
    }

    /// A register's value, or a symbol's address within its own state space.
    pub fn named(&mut self, name: &'a str) -> Decoded<Source> {
        let Some(symbol) = self.lookup(name) else {
            return instructions::special_register(self, name);
        };
        Ok(match symbol {
            Symbol::Register(register) => Source::Register(register),
            Symbol::Variable(index) => self.read(Special::Variable(index)),
            Symbol::Shared(index) => {
                self.uses.shared.insert(index);
                self.read(Special::SharedVariable(index))
            }
            Symbol::DynamicShared => self.read(Special::DynamicShared),
            Symbol::Frame(place) => self.read(Special::Frame(place.offset)),
            Symbol::KernelParameter(offset) => self.constant(offset as u64),
            Symbol::Function(index) => {
                self.linker.address_taken.insert(index);
                self.constant(FUNCTION_POINTER_BASE + index as u64)
            }
            Symbol::ImageReference(index) => {
                self.uses.image_reference = true;
                self.constant(Handle::Reference(index).to_bits())
            }
        })
    }

    pub fn source(&mut self, operand: &Operand<'a>, ty: Type) -> Decoded<Source> {
        match *operand {
            Operand::Name(name, 0) => self.named(name),
            Operand::Name(name, offset) => {
                let base = self.named(name)?;
                Ok(self.compute(&[base], vectorized(move |[a, ..]| a.wrapping_add(offset))))
            }
            Operand::Not(name) => {
                let predicate = self.named(name)?;
                Ok(self.compute(&[predicate], vectorized(|[a, ..]| !a)))
            }
            _ => match operand.literal(ty) {
                Some(bits) => Ok(self.constant(bits)),
                None => invalid("expected a register or a number of the instruction's type"),
            },
        }
    }

    pub fn sources(&mut self, operands: &[Operand<'a>], ty: Type) -> Decoded<Vec<Source>> {
        operands.iter().map(|it| self.source(it, ty)).collect()
    }

    pub fn destination(&mut self, operand: &Operand<'a>) -> Decoded<Register> {
        match *operand {
            Operand::Name("_", 0) => Ok(self.scopes.new_register()),
            Operand::Name(name, 0) => match self.scopes.lookup(name) {
                Some(Symbol::Register(register)) => Ok(register),
                _ => invalid(format!("{name} is not a declared register")),
            },
            _ => invalid("the destination must be a register"),
        }
    }

    pub fn destinations(&mut self, operands: &[Operand<'a>]) -> Decoded<Vec<Register>> {
        operands.iter().map(|it| self.destination(it)).collect()
    }

    /// The one or two registers of `a` or `a|b`.
    pub fn destination_pair(&mut self, operand: &Operand<'a>) -> Decoded<Vec<Register>> {
        match operand {
            Operand::Pair(pair) => self.destinations(&pair[..]),
            single => Ok(vec![self.destination(single)?]),
        }
    }
}
