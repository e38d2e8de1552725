//! The types and state spaces of PTX.

use crate::float::Float;

/// An integer type. Untyped bits and predicates count as unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub bits: u32,
    pub signed: bool,
}

impl Integer {
    pub const fn unsigned(bits: u32) -> Self {
        let signed = false;
        Self { bits, signed }
    }

    pub const fn signed(bits: u32) -> Self {
        let signed = true;
        Self { bits, signed }
    }

    pub fn bytes(self) -> usize {
        self.bits.div_ceil(8) as usize
    }

    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    fn sign_bit(self) -> u64 {
        u64::from(self.signed) << (self.bits - 1)
    }

    /// Extends a register's value to 64 bits, without branching.
    pub fn extend(self, bits: u64) -> u64 {
        self.rank(bits).wrapping_sub(self.sign_bit())
    }

    /// A key whose unsigned order is the order of the values.
    pub fn rank(self, bits: u64) -> u64 {
        (bits & self.mask()) ^ self.sign_bit()
    }

    pub fn min(self, a: u64, b: u64) -> u64 {
        if self.rank(a) < self.rank(b) { a } else { b }
    }

    pub fn max(self, a: u64, b: u64) -> u64 {
        if self.rank(a) > self.rank(b) { a } else { b }
    }

    pub fn value(self, bits: u64) -> i128 {
        i128::from(self.rank(bits)) - i128::from(self.sign_bit())
    }

    /// The representable value nearest to `value`.
    pub fn saturate(self, value: i128) -> u64 {
        let least = -i128::from(self.sign_bit());
        value.clamp(least, least + i128::from(self.mask())) as u64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Integer(Integer),
    Float(Float),
    /// Two 16-bit floats in 32 bits.
    FloatPair(Float),
}

impl Type {
    pub const PREDICATE: Self = Self::Integer(Integer::unsigned(1));
    pub const U32: Self = Self::Integer(Integer::unsigned(32));
    pub const U64: Self = Self::Integer(Integer::unsigned(64));
    pub const F32: Self = Self::Float(Float::Single);

    /// The type with this name, given without its dot.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "pred" => Self::PREDICATE,
            "f16" => Self::Float(Float::Half),
            "bf16" => Self::Float(Float::Brain),
            "f32" => Self::Float(Float::Single),
            "f64" => Self::Float(Float::Double),
            "f16x2" => Self::FloatPair(Float::Half),
            "bf16x2" => Self::FloatPair(Float::Brain),
            _ => match name.split_at_checked(1)? {
                (kind @ ("b" | "u" | "s"), bits @ ("8" | "16" | "32" | "64")) => {
                    Self::Integer(Integer {
                        bits: bits.parse().ok()?,
                        signed: kind == "s",
                    })
                }
                _ => return None,
            },
        })
    }

    /// The integer type that moves this type's values unchanged.
    pub fn storage(self) -> Integer {
        match self {
            Self::Integer(integer) => integer,
            Self::Float(float) => Integer::unsigned(float.bits()),
            Self::FloatPair(_) => Integer::unsigned(32),
        }
    }

    pub fn bytes(self) -> usize {
        self.storage().bytes()
    }
}

/// Where an address points. Constant memory is global memory here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Generic,
    Global,
    Shared,
    Local,
    /// A kernel's parameters. Those of other functions lie in local memory.
    Parameter,
}

impl Space {
    /// The generic address of this space's address 0.
    ///
    /// No host address is this high. Each window starts in the middle of its range, so that an
    /// address just below it is still blamed on the right space.
    pub const fn window(self) -> u64 {
        match self {
            Self::Generic | Self::Global => 0,
            Self::Shared => 0x1800 << 48,
            Self::Local => 0x2800 << 48,
            Self::Parameter => 0x3800 << 48,
        }
    }

    /// The space into which a generic address points.
    pub fn of(address: u64) -> Self {
        match address >> 60 {
            1 => Self::Shared,
            2 => Self::Local,
            3 => Self::Parameter,
            _ => Self::Global,
        }
    }
}
