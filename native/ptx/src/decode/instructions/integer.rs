//! Integer arithmetic.

use super::{Builder, Decoded, Instruction, Refusal, packed};
use crate::lanes::{RowFunction, per_lane, vectorized};
use crate::program::Source;
use crate::types::{Integer, Type};

pub(super) fn arithmetic<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    if let Ok(half) = instruction.choose(&[
        ("u16x2", Integer::unsigned(16)),
        ("s16x2", Integer::signed(16)),
    ]) {
        return packed::halves(builder, instruction, half);
    }
    let ty = instruction.integer()?;
    let opcode = instruction.opcode;
    let carry_out = instruction.take("cc");
    if carry_out || matches!(opcode, "addc" | "subc" | "madc") {
        return with_carry(builder, instruction, ty, carry_out);
    }
    let function = match opcode {
        "add" | "sub" if instruction.take("sat") => {
            let sign = if opcode == "add" { 1 } else { -1 };
            per_lane(move |[a, b, ..]| ty.saturate(ty.value(a) + sign * ty.value(b)))
        }
        "add" => vectorized(|[a, b, ..]| a.wrapping_add(b)),
        "sub" => vectorized(|[a, b, ..]| a.wrapping_sub(b)),
        "mul" | "mul24" | "mad" | "mad24" => multiply_add(instruction, ty)?,
        "div" => per_lane(move |[a, b, ..]| divide(ty, a, b).0),
        "rem" => per_lane(move |[a, b, ..]| divide(ty, a, b).1),
        "neg" => vectorized(|[a, ..]| a.wrapping_neg()),
        "abs" => vectorized(move |[a, ..]| (ty.extend(a) as i64).unsigned_abs()),
        "min" if instruction.take("relu") => per_lane(move |[a, b, ..]| ty.max(ty.min(a, b), 0)),
        "max" if instruction.take("relu") => per_lane(move |[a, b, ..]| ty.max(ty.max(a, b), 0)),
        "min" => vectorized(move |[a, b, ..]| ty.min(a, b)),
        "max" => vectorized(move |[a, b, ..]| ty.max(a, b)),
        "sad" => per_lane(move |[a, b, c, _]| c.wrapping_add(ty.rank(a).abs_diff(ty.rank(b)))),
        _ => return Err(Refusal::Unsupported),
    };
    let arity = match opcode {
        "neg" | "abs" => 1,
        "mad" | "mad24" | "sad" => 3,
        _ => 2,
    };
    builder.pure(instruction, &[Type::Integer(ty); 3][..arity], function)
}

/// The quotient and the remainder. Dividing by zero gives all ones.
fn divide(ty: Integer, a: u64, b: u64) -> (u64, u64) {
    match (ty.extend(a), ty.extend(b)) {
        (_, 0) => (u64::MAX, u64::MAX),
        (a, b) if ty.signed => {
            let (a, b) = (a as i64, b as i64);
            (a.wrapping_div(b) as u64, a.wrapping_rem(b) as u64)
        }
        (a, b) => (a / b, a % b),
    }
}

fn high_product(ty: Integer, a: u64, b: u64) -> u64 {
    (ty.value(a).wrapping_mul(ty.value(b)) >> ty.bits) as u64
}

/// Part of a product, plus a third operand, which is zero for `mul`.
fn multiply_add(instruction: &mut Instruction<'_>, ty: Integer) -> Decoded<RowFunction> {
    let part = instruction.take_any(&["lo", "hi", "wide"]);
    if instruction.opcode.ends_with("24") {
        let narrow = Integer { bits: 24, ..ty };
        let shift = if part == Some("hi") { 16 } else { 0 };
        return Ok(per_lane(move |[a, b, c, _]| {
            c.wrapping_add(((narrow.value(a) * narrow.value(b)) >> shift) as u64)
        }));
    }
    Ok(match part.ok_or(Refusal::Unsupported)? {
        "lo" if ty.bits <= 32 => {
            vectorized(|[a, b, c, _]| c.wrapping_add(u64::from(a as u32) * u64::from(b as u32)))
        }
        "lo" => vectorized(|[a, b, c, _]| c.wrapping_add(a.wrapping_mul(b))),
        "wide" => {
            vectorized(move |[a, b, c, _]| c.wrapping_add(ty.extend(a).wrapping_mul(ty.extend(b))))
        }
        _ if instruction.take("sat") => per_lane(move |[a, b, c, _]| {
            ty.saturate(ty.value(high_product(ty, a, b)) + ty.value(c))
        }),
        _ => per_lane(move |[a, b, c, _]| c.wrapping_add(high_product(ty, a, b))),
    })
}

/// The links of a multi-word addition, subtraction or multiplication.
fn with_carry<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
    ty: Integer,
    carry_out: bool,
) -> Decoded {
    let types = [Type::Integer(ty); 3];
    let (output, mut inputs) = match instruction.opcode {
        "add" | "addc" | "sub" | "subc" => builder.operands(instruction, &types[..2])?,
        "mad" | "madc" => {
            let (output, inputs) = builder.operands(instruction, &types)?;
            let product = builder.compute(&inputs[..2], multiply_add(instruction, ty)?);
            (output, vec![product, inputs[2]])
        }
        _ => return Err(Refusal::Unsupported),
    };
    let flag = *builder
        .carry
        .get_or_insert_with(|| builder.scopes.new_register());
    // The hardware subtracts by adding the complement and one, so the flag is set when there is no
    // borrow. Compiled code relies on that, where it follows `sub.cc` with `addc`.
    let subtracts = instruction.opcode.starts_with("sub");
    inputs.push(if instruction.opcode.ends_with('c') {
        Source::Register(flag)
    } else {
        builder.constant(subtracts.into())
    });
    let word = Integer::unsigned(ty.bits);
    let total = move |[a, b, carry, _]: [u64; 4]| {
        word.value(a) + word.value(if subtracts { !b } else { b }) + i128::from(carry & 1)
    };
    let result = builder.compute(&inputs, per_lane(move |operands| total(operands) as u64));
    if carry_out {
        let carry = per_lane(move |operands| (total(operands) >> word.bits) as u64);
        builder.compute_into(flag, &inputs, carry);
    }
    builder.copy(output, result);
    Ok(())
}
