//! Moves, logic, shifts and bit fields.

use super::{Builder, Decoded, Instruction, Refusal};
use crate::decode::builder::elements;
use crate::decode::invalid;
use crate::lanes::{per_lane, vectorized};
use crate::program::Source;
use crate::types::{Integer, Type};

const NOT_FOUND: u64 = u32::MAX as u64;

/// `mov`, which also packs and unpacks vectors.
pub(super) fn copy<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let ty = instruction.ty()?;
    let [to, from] = instruction.exactly()?;
    let outputs = builder.destinations(elements(to))?;
    let inputs = builder.sources(elements(from), ty)?;
    let part = |count: usize| Integer::unsigned(ty.bytes() as u32 * 8 / count as u32);
    match (&outputs[..], &inputs[..]) {
        (&[output], &[input]) => builder.copy(output, input),
        (&[output], [_, _] | [_, _, _, _]) => {
            let (mask, bits) = (part(inputs.len()).mask(), part(inputs.len()).bits);
            let pack =
                move |parts: [u64; 4]| parts.iter().rfold(0, |all, it| all << bits | it & mask);
            builder.compute_into(output, &inputs, vectorized(pack));
        }
        ([_, _] | [_, _, _, _], &[input]) => {
            let whole = builder.scopes.new_register();
            builder.copy(whole, input);
            for (index, &output) in outputs.iter().enumerate() {
                let shift = index as u32 * part(outputs.len()).bits;
                let unpack = vectorized(move |[a, ..]| a >> shift);
                builder.compute_into(output, &[Source::Register(whole)], unpack);
            }
        }
        _ => return invalid("only one side may be a vector, of 2 or 4 elements"),
    }
    Ok(())
}

/// PTX does not wrap shift amounts.
fn shift_left(value: u64, amount: u64) -> u64 {
    if amount < 64 { value << amount } else { 0 }
}

fn shift_right(ty: Integer, value: u64, amount: u64) -> u64 {
    let value = ty.extend(value);
    let fill = (u64::from(ty.signed) & value >> 63).wrapping_neg();
    let shifted = if amount < 64 {
        (value ^ fill) >> amount
    } else {
        0
    };
    shifted ^ fill
}

/// The lowest `count` bits.
fn ones(count: u64) -> u64 {
    shift_left(1, count).wrapping_sub(1)
}

pub(super) fn logic<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let ty = instruction.integer()?;
    let (mask, unused) = (ty.mask(), 64 - ty.bits);
    let amount = |b: u64| u64::from(b as u32);
    let function = match instruction.opcode {
        "and" => vectorized(|[a, b, ..]| a & b),
        "or" => vectorized(|[a, b, ..]| a | b),
        "xor" => vectorized(|[a, b, ..]| a ^ b),
        "not" => vectorized(|[a, ..]| !a),
        "shl" => vectorized(move |[a, b, ..]| shift_left(a, amount(b))),
        "shr" => vectorized(move |[a, b, ..]| shift_right(ty, a, amount(b))),
        "cnot" => per_lane(move |[a, ..]| u64::from(a & mask == 0)),
        "popc" => per_lane(move |[a, ..]| (a & mask).count_ones().into()),
        "clz" => per_lane(move |[a, ..]| ((a & mask).leading_zeros() - unused).into()),
        "brev" => per_lane(move |[a, ..]| a.reverse_bits() >> unused),
        _ => return Err(Refusal::Unsupported),
    };
    let arity = match instruction.opcode {
        "and" | "or" | "xor" | "shl" | "shr" => 2,
        _ => 1,
    };
    builder.pure(instruction, &[Type::Integer(ty); 2][..arity], function)
}

pub(super) fn field<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let ty = instruction.integer()?;
    let function = match instruction.opcode {
        "bfe" => per_lane(move |[a, position, length, _]| {
            extend_lowest(ty, shift_right(ty, a, position & 0xff), length & 0xff)
        }),
        "bfi" => per_lane(|[field, base, position, length]| {
            let mask = shift_left(ones(length & 0xff), position & 0xff);
            base & !mask | shift_left(field, position & 0xff) & mask
        }),
        "bfind" => {
            let as_shift = instruction.take("shiftamt");
            per_lane(move |[a, ..]| match highest_unlike_sign(ty, a) {
                None => NOT_FOUND,
                Some(bit) if as_shift => (ty.bits - 1 - bit).into(),
                Some(bit) => bit.into(),
            })
        }
        "bmsk" => {
            let limit = amount_limit(instruction)?;
            per_lane(move |[position, length, ..]| ones(limit(length)) << limit(position))
        }
        "szext" => {
            let limit = amount_limit(instruction)?;
            per_lane(move |[a, length, ..]| extend_lowest(ty, a, limit(length)))
        }
        "fns" => per_lane(|[mask, base, offset, _]| nth_set_bit(mask, base & 31, offset as i32)),
        _ => return Err(Refusal::Unsupported),
    };
    let arity = match instruction.opcode {
        "bfind" => 1,
        "bmsk" | "szext" => 2,
        "bfi" => 4,
        _ => 3,
    };
    builder.pure(instruction, &[Type::Integer(ty); 4][..arity], function)
}

/// The lowest `count` bits, as a number with the signedness of `ty`.
fn extend_lowest(ty: Integer, value: u64, count: u64) -> u64 {
    match count.min(64) as u32 {
        0 => 0,
        bits => Integer { bits, ..ty }.extend(value),
    }
}

/// The position of the highest bit that differs from the sign.
fn highest_unlike_sign(ty: Integer, value: u64) -> Option<u32> {
    let signs = shift_right(ty, value, 64);
    (ty.extend(value) ^ signs).checked_ilog2()
}

fn nth_set_bit(mask: u64, base: u64, offset: i32) -> u64 {
    let is_set = |bit: &u64| mask >> bit & 1 == 1;
    let skipped = offset.unsigned_abs().saturating_sub(1) as usize;
    let found = match offset {
        0 => Some(base).filter(is_set),
        1.. => (base..32).filter(is_set).nth(skipped),
        _ => (0..=base).rev().filter(is_set).nth(skipped),
    };
    found.unwrap_or(NOT_FOUND)
}

/// How `.clamp` or `.wrap` limits a number of bits.
fn amount_limit(instruction: &mut Instruction<'_>) -> Decoded<impl Fn(u64) -> u64 + use<>> {
    let mask = instruction.choose(&[("clamp", u32::MAX), ("wrap", 31)])?;
    Ok(move |amount| u64::from((amount as u32 & mask).min(32)))
}

fn concatenate(low: u64, high: u64) -> u64 {
    high << 32 | u64::from(low as u32)
}

pub(super) fn funnel_shift<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let limit = amount_limit(instruction)?;
    instruction.take("b32");
    let function = if instruction.choose(&[("l", true), ("r", false)])? {
        vectorized(move |[a, b, c, _]| concatenate(a, b) << limit(c) >> 32)
    } else {
        vectorized(move |[a, b, c, _]| concatenate(a, b) >> limit(c))
    };
    builder.pure(instruction, &[Type::U32; 3], function)
}

pub(super) fn truth_table<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    instruction.take("b32");
    let function = vectorized(|[a, b, c, table]| {
        let spread = |value: u64, bit: u32| (value >> bit & 1).wrapping_neg();
        (0..8).fold(0, |result, row| {
            let differs = (a ^ spread(row, 2)) | (b ^ spread(row, 1)) | (c ^ spread(row, 0));
            result | !differs & spread(table, row as u32)
        })
    });
    builder.pure(instruction, &[Type::U32; 4], function)
}

pub(super) fn permute<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    instruction.take("b32");
    // Each named mode picks one of four ordinary selectors.
    let mode = instruction.choose(&[
        ("f4e", [0x3210, 0x4321, 0x5432, 0x6543]),
        ("b4e", [0x5670, 0x6701, 0x7012, 0x0123]),
        ("rc8", [0x0000, 0x1111, 0x2222, 0x3333]),
        ("ecl", [0x3210, 0x3211, 0x3222, 0x3333]),
        ("ecr", [0x0000, 0x1110, 0x2210, 0x3210]),
        ("rc16", [0x1010, 0x3232, 0x1010, 0x3232]),
    ]);
    let mode = mode.ok();
    let function = per_lane(move |[a, b, c, _]| {
        let selectors = mode.map_or(c, |selectors| selectors[c as usize & 3]);
        (0..4).fold(0, |result, index| {
            let selector = selectors >> (4 * index);
            let byte = (concatenate(a, b) >> (8 * (selector & 7))) as i8;
            let byte = if selector & 8 == 0 { byte } else { byte >> 7 };
            result | u64::from(byte as u8) << (8 * index)
        })
    });
    builder.pure(instruction, &[Type::U32; 3], function)
}
