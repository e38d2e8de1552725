//! An instruction whose modifiers are taken one by one. Any that is left over makes it unsupported.

use super::{Decoded, Refusal, invalid};
use crate::float::{Float, Rounding};
use crate::syntax::{self, Operand};
use crate::types::{Integer, Space, Type};

pub struct Instruction<'a> {
    pub opcode: &'a str,
    modifiers: Vec<&'a str>,
    pub operands: &'a [Operand<'a>],
}

impl<'a> Instruction<'a> {
    pub fn new(source: &'a syntax::Instruction<'a>) -> Self {
        let mut parts = source.name.split('.');
        Self {
            opcode: parts.next().unwrap_or_default(),
            modifiers: parts.collect(),
            operands: &source.operands,
        }
    }

    pub fn finish(&self) -> Decoded {
        if self.modifiers.is_empty() {
            Ok(())
        } else {
            Err(Refusal::Unsupported)
        }
    }

    /// Takes the first modifier that `parse` accepts.
    pub fn take_with<T>(&mut self, parse: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let mut candidates = self.modifiers.iter().enumerate();
        let (index, value) = candidates.find_map(|(index, name)| Some((index, parse(name)?)))?;
        self.modifiers.remove(index);
        Some(value)
    }

    pub fn take(&mut self, name: &str) -> bool {
        self.take_any(&[name]).is_some()
    }

    pub fn take_any(&mut self, names: &[&str]) -> Option<&'a str> {
        self.take_with(|name| names.contains(&name).then_some(name))
    }

    /// Takes a modifier that must be there, and gives the value listed for it.
    pub fn choose<T: Copy>(&mut self, choices: &[(&str, T)]) -> Decoded<T> {
        self.take_with(|name| Some(choices.iter().find(|choice| choice.0 == name)?.1))
            .ok_or(Refusal::Unsupported)
    }

    /// Drops the modifiers that pass `test`.
    pub fn ignore(&mut self, test: impl Fn(&str) -> bool) {
        self.modifiers.retain(|name| !test(name));
    }

    pub fn has_float_type(&self) -> bool {
        let mut types = self.modifiers.iter().filter_map(|name| Type::named(name));
        types.any(|ty| !matches!(ty, Type::Integer(_)))
    }

    /// Takes the next type.
    pub fn ty(&mut self) -> Decoded<Type> {
        self.take_with(Type::named).ok_or(Refusal::Unsupported)
    }

    pub fn integer(&mut self) -> Decoded<Integer> {
        match self.ty()? {
            Type::Integer(integer) => Ok(integer),
            _ => Err(Refusal::Unsupported),
        }
    }

    pub fn float(&mut self) -> Decoded<Float> {
        match self.ty()? {
            Type::Float(float) => Ok(float),
            _ => Err(Refusal::Unsupported),
        }
    }

    /// Takes `.rn` and its relatives, or with the suffix "i", `.rni` and its relatives.
    pub fn rounding(&mut self, suffix: &str) -> Option<Rounding> {
        self.take_with(|name| match name.strip_suffix(suffix)? {
            "rn" => Some(Rounding::Nearest),
            "rz" => Some(Rounding::Zero),
            "rm" => Some(Rounding::Down),
            "rp" => Some(Rounding::Up),
            _ => None,
        })
    }

    pub fn space(&mut self) -> Space {
        let space = self.take_with(|name| match name {
            "global" | "const" => Some(Space::Global),
            // Each block is a cluster of its own.
            "shared" | "shared::cta" | "shared::cluster" => Some(Space::Shared),
            "local" => Some(Space::Local),
            "param" | "param::entry" | "param::func" => Some(Space::Parameter),
            _ => None,
        });
        space.unwrap_or(Space::Generic)
    }

    pub fn vector_length(&mut self) -> usize {
        self.choose(&[("v2", 2), ("v4", 4)]).unwrap_or(1)
    }

    /// The operands, which must number `N`.
    pub fn exactly<const N: usize>(&self) -> Decoded<&'a [Operand<'a>; N]> {
        self.operands.try_into().or_else(|_| self.wrong_count(N))
    }

    pub fn wrong_count<T>(&self, expected: usize) -> Decoded<T> {
        let found = self.operands.len();
        invalid(format!("expected {expected} operands, found {found}"))
    }
}
