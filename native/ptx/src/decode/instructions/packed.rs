//! Arithmetic on several small integers in one register.

use super::{Builder, Decoded, Instruction, Refusal};
use crate::lanes::per_lane;
use crate::types::{Integer, Type};

/// `add`, `min` and `max` on two 16-bit halves.
pub(super) fn halves<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
    half: Integer,
) -> Decoded {
    let operation: fn(Integer, u64, u64) -> u64 = match instruction.opcode {
        "add" => |_, a, b| a.wrapping_add(b),
        "min" => Integer::min,
        "max" => Integer::max,
        _ => return Err(Refusal::Unsupported),
    };
    let relu = instruction.take("relu");
    let one = move |a, b| {
        let result = operation(half, a, b);
        half.mask() & if relu { half.max(result, 0) } else { result }
    };
    let function = per_lane(move |[a, b, ..]| one(a, b) | one(a >> 16, b >> 16) << 16);
    builder.pure(instruction, &[Type::U32; 2], function)
}

pub(super) fn dot_product<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let (count, first_byte) = match instruction.opcode {
        "dp4a" => (4, 0),
        _ => (2, instruction.choose(&[("lo", 0), ("hi", 2)])?),
    };
    let (mut left, mut right) = (instruction.integer()?, instruction.integer()?);
    (left.bits, right.bits) = (32 / count, 8);
    let function = per_lane(move |[a, b, c, _]| {
        let term = |i| left.value(a >> (i * left.bits)) * right.value(b >> ((first_byte + i) * 8));
        c.wrapping_add((0..count).map(term).sum::<i128>() as u64)
    });
    builder.pure(instruction, &[Type::U32; 3], function)
}

/// The one video instruction that compilers still emit, without operand selectors.
pub(super) fn absolute_difference<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let count = match instruction.opcode {
        "vabsdiff4" => 4,
        "vabsdiff2" => 2,
        _ => 1,
    };
    let bits = 32 / count;
    let mut part = || {
        Ok(Integer {
            bits,
            ..instruction.integer()?
        })
    };
    let (result, left, right) = (part()?, part()?, part()?);
    let (accumulate, saturate) = (instruction.take("add"), instruction.take("sat"));
    let function = per_lane(move |[a, b, c, _]| {
        let mut total = if accumulate { c } else { 0 };
        for at in (0..count).map(|index| index * bits) {
            let exact = (left.value(a >> at) - right.value(b >> at)).abs();
            let value = if saturate {
                result.saturate(exact)
            } else {
                exact as u64
            };
            if accumulate {
                total = total.wrapping_add(value);
            } else {
                total |= (value & result.mask()) << at;
            }
        }
        total
    });
    let arity = if count == 1 && !accumulate { 2 } else { 3 };
    builder.pure(instruction, &[Type::U32; 3][..arity], function)
}
