//! `cvt`.

use super::float8::Float8;
use super::floating::Finish;
use super::{Builder, Decoded, Instruction, Refusal};
use crate::float::{Float, Rounding};
use crate::lanes::{RowFunction, per_lane, vectorized};
use crate::types::{Integer, Type};

pub(super) fn convert<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    if let Some(format) = Float8::take(instruction) {
        return format.convert(builder, instruction);
    }
    let (to, from) = (instruction.ty()?, instruction.ty()?);
    let function = match (to, from) {
        (Type::Integer(to), Type::Integer(from)) if instruction.take("sat") => {
            per_lane(move |[a, ..]| to.saturate(from.value(a)))
        }
        (Type::Integer(to), Type::Integer(from)) => {
            vectorized(move |[a, ..]| to.extend(from.extend(a)))
        }
        (Type::Integer(to), Type::Float(from)) => float_to_integer(instruction, to, from)?,
        (Type::Float(to), Type::Integer(from)) => integer_to_float(instruction, to, from),
        (Type::Float(to), Type::Float(from)) => {
            let one = between_floats(instruction, to, from);
            per_lane(move |[a, ..]| one(a))
        }
        (Type::FloatPair(to), Type::F32) => {
            let one = between_floats(instruction, to, Float::Single);
            let function = per_lane(move |[high, low, ..]| one(high) << 16 | one(low));
            return builder.pure(instruction, &[from; 2], function);
        }
        _ => return Err(Refusal::Unsupported),
    };
    builder.pure(instruction, &[from], function)
}

/// `.ftz` concerns only the side of a conversion that is `f32`.
fn finish_for(mut finish: Finish, format: Float) -> Finish {
    finish.flush &= format == Float::Single;
    finish
}

fn float_to_integer(
    instruction: &mut Instruction<'_>,
    to: Integer,
    from: Float,
) -> Decoded<RowFunction> {
    let rounding = instruction.rounding("i").ok_or(Refusal::Unsupported)?;
    let finish = finish_for(Finish::take(instruction), from);
    let from_nan = if from == Float::Double || to.bits == 64 {
        1 << (to.bits - 1)
    } else {
        0
    };
    let (least, most) = (to.saturate(i128::MIN), to.saturate(i128::MAX));
    Ok(per_lane(move |[a, ..]| match finish.operand(from, a) {
        value if value.is_nan() => to.extend(from_nan),
        value if to.signed => {
            (rounding.to_integral(value) as i64).clamp(least as i64, most as i64) as u64
        }
        value => (rounding.to_integral(value) as u64).min(most),
    }))
}

fn integer_to_float(instruction: &mut Instruction<'_>, to: Float, from: Integer) -> RowFunction {
    let rounding = instruction.rounding("").unwrap_or(Rounding::Nearest);
    let finish = Finish::take(instruction);
    let fits_i32 = from.bits < 32 || from == Integer::signed(32);
    if fits_i32 && (to, rounding) == (Float::Single, Rounding::Nearest) && !finish.clamps() {
        return vectorized(move |[a, ..]| (from.extend(a) as i32 as f32).to_bits().into());
    }
    per_lane(move |[a, ..]| finish.result(to, to.round_integer(from.value(a), rounding)))
}

fn between_floats(
    instruction: &mut Instruction<'_>,
    to: Float,
    from: Float,
) -> impl Fn(u64) -> u64 + use<> {
    let integral = instruction.rounding("i");
    let rounding = instruction.rounding("").unwrap_or(Rounding::Nearest);
    let finish = Finish::take(instruction);
    move |bits| {
        let value = finish_for(finish, from).operand(from, bits);
        let value = integral.map_or(value, |mode| mode.to_integral(value));
        finish_for(finish, to).result(to, to.narrow(value, rounding))
    }
}
