//! PTX text as a tree.
//!
//! The `ptx-syntax` crate is not used. It gives each instruction form a type of its own, in over
//! 120,000 lines that every build would compile and the decoder would have to match one by one.
//! Here an instruction is just a name and operands, so one that is not emulated, or is newer than
//! this parser, still parses and is refused by name and line.

mod body;
mod declaration;
mod file;
mod tokens;

use std::collections::HashMap;

pub use file::parse;

use crate::LoadError;
use crate::float::{Float, Rounding};
use crate::types::Type;

type Parsed<T> = Result<T, LoadError>;

/// One PTX file.
#[derive(Default)]
pub struct File<'a> {
    pub version: (u32, u32),
    pub target: u32,
    pub variables: Vec<Declaration<'a>>,
    /// Definitions only.
    pub functions: Vec<Function<'a>>,
    pub source_files: HashMap<u32, &'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linkage {
    Private,
    Visible,
    Weak,
    Extern,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Register,
    Global,
    Constant,
    Shared,
    Local,
    Parameter,
    Texture,
    Surface,
}

#[derive(Clone)]
pub struct Declaration<'a> {
    pub line: u32,
    pub name: &'a str,
    pub linkage: Linkage,
    pub storage: Storage,
    pub element: Type,
    pub size: usize,
    pub align: usize,
    /// The `n` of `%r<n>`.
    pub range: Option<u32>,
    pub initializer: Vec<Initial<'a>>,
}

/// An element of an initializer: a number or an address, shifted right by `shift` bits.
#[derive(Clone)]
pub struct Initial<'a> {
    pub value: Operand<'a>,
    pub shift: u32,
}

pub struct Function<'a> {
    pub line: u32,
    pub name: &'a str,
    pub linkage: Linkage,
    pub is_kernel: bool,
    pub results: Vec<Declaration<'a>>,
    pub parameters: Vec<Declaration<'a>>,
    pub max_block: Option<[u32; 3]>,
    pub required_block: Option<[u32; 3]>,
    pub body: Vec<Statement<'a>>,
}

pub enum Statement<'a> {
    OpenScope,
    CloseScope,
    Declaration(Declaration<'a>),
    Label(&'a str),
    /// A named list of labels, for `brx.idx`.
    BranchTargets(&'a str, Vec<&'a str>),
    Location {
        position: Position,
        inlined_at: Option<Position>,
    },
    Instruction(Instruction<'a>),
}

/// A place in the CUDA source.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

pub struct Instruction<'a> {
    pub line: u32,
    /// A predicate, and the value for which the instruction runs.
    pub guard: Option<(&'a str, bool)>,
    /// With all its modifiers: `ld.global.f32`.
    pub name: &'a str,
    pub operands: Vec<Operand<'a>>,
}

#[derive(Clone)]
pub enum Operand<'a> {
    /// A register or a symbol, plus an offset.
    Name(&'a str, u64),
    Integer(u64),
    /// The bits of a `0f` literal.
    Single(u32),
    Double(f64),
    /// `!p`
    Not(&'a str),
    /// `a|b`
    Pair(Box<[Operand<'a>; 2]>),
    /// `{a, b}`
    Vector(Vec<Operand<'a>>),
    /// `(a, b)`
    List(Vec<Operand<'a>>),
    /// `[a]`, or `[image, coordinates]`
    Address(Vec<Operand<'a>>),
}

impl Operand<'_> {
    /// The bits of a number, where a value of type `ty` is expected.
    pub fn literal(&self, ty: Type) -> Option<u64> {
        let narrow = |format: Float, value| format.narrow(value, Rounding::Nearest);
        Some(match (self, ty) {
            (&Self::Integer(value), Type::Float(format @ (Float::Single | Float::Double))) => {
                narrow(format, value as i64 as f64)
            }
            (&Self::Integer(value), Type::PREDICATE) => u64::from(value != 0),
            (&Self::Integer(value), _) => value,
            (&Self::Single(bits), Type::Float(format)) if format != Float::Single => {
                narrow(format, f32::from_bits(bits).into())
            }
            (&Self::Single(bits), _) => bits.into(),
            (&Self::Double(value), Type::Float(format)) => narrow(format, value),
            (&Self::Double(value), _) if ty.bytes() == 8 => value.to_bits(),
            _ => return None,
        })
    }
}
