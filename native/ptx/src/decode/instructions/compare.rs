//! Comparison and selection.

use super::{Builder, Decoded, Instruction, Refusal};
use crate::float::{Float, Rounding};
use crate::lanes::{RowFunction, per_lane, vectorized};
use crate::program::Source;
use crate::syntax::Operand;
use crate::types::{Integer, Type};

/// The outcomes for which a comparison holds.
#[derive(Clone, Copy)]
struct Relation {
    less: bool,
    equal: bool,
    greater: bool,
    unordered: bool,
}

impl Relation {
    fn named(name: &str) -> Option<Self> {
        let (less, equal, greater) = match name {
            "eq" | "equ" => (false, true, false),
            "ne" | "neu" => (true, false, true),
            "lt" | "ltu" | "lo" => (true, false, false),
            "le" | "leu" | "ls" => (true, true, false),
            "gt" | "gtu" | "hi" => (false, false, true),
            "ge" | "geu" | "hs" => (false, true, true),
            "num" => (true, true, true),
            "nan" => (false, false, false),
            _ => return None,
        };
        Some(Self {
            less,
            equal,
            greater,
            unordered: name == "nan" || name.ends_with('u'),
        })
    }

    fn test<T: PartialOrd>(self, a: T, b: T) -> u64 {
        let (less, equal, greater) = (a < b, a == b, a > b);
        let unordered = !(less | equal | greater);
        u64::from(
            less & self.less
                | equal & self.equal
                | greater & self.greater
                | unordered & self.unordered,
        )
    }

    /// Compares values of type `ty`. Of a pair, it takes the half at bit `shift`.
    fn function(self, ty: Type, flush: bool, shift: u32) -> RowFunction {
        match ty {
            Type::Integer(ty) => vectorized(move |[a, b, ..]| self.test(ty.rank(a), ty.rank(b))),
            Type::Float(Float::Double) => {
                vectorized(move |[a, b, ..]| self.test(f64::from_bits(a), f64::from_bits(b)))
            }
            Type::F32 if !flush => vectorized(move |[a, b, ..]| {
                self.test(f32::from_bits(a as u32), f32::from_bits(b as u32))
            }),
            Type::Float(format) | Type::FloatPair(format) => {
                let value = move |bits| format.widen(format.flush_if(flush, bits));
                per_lane(move |[a, b, ..]| self.test(value(a >> shift), value(b >> shift)))
            }
        }
    }
}

/// A comparison, and the predicate that is combined with its outcome.
struct Condition<'a> {
    relation: Relation,
    flush: bool,
    ty: Type,
    inputs: Vec<Source>,
    combine: Option<(&'a str, Source)>,
}

impl<'a> Condition<'a> {
    /// Returns the destination too.
    fn take(
        builder: &mut Builder<'a, '_>,
        instruction: &mut Instruction<'a>,
    ) -> Decoded<(&'a Operand<'a>, Self)> {
        let combine = match instruction.take_any(&["and", "or", "xor"]) {
            Some(name) => Some((
                name,
                builder.source(&instruction.exactly::<4>()?[3], Type::PREDICATE)?,
            )),
            None => instruction.exactly::<3>().map(|_| None)?,
        };
        let ty = instruction.ty()?;
        let condition = Self {
            relation: instruction
                .take_with(Relation::named)
                .ok_or(Refusal::Unsupported)?,
            flush: instruction.take("ftz"),
            ty,
            inputs: builder.sources(&instruction.operands[1..3], ty)?,
            combine,
        };
        Ok((&instruction.operands[0], condition))
    }

    /// Result 0 is the outcome. Result 1 is that of a pair's upper half, or else its opposite.
    fn evaluate(&self, builder: &mut Builder<'a, '_>, result: usize) -> Source {
        let shift = if result == 1 && self.is_pair() { 16 } else { 0 };
        let function = self.relation.function(self.ty, self.flush, shift);
        let mut outcome = builder.compute(&self.inputs, function);
        if result == 1 && !self.is_pair() {
            outcome = builder.compute(&[outcome], vectorized(|[a, ..]| !a));
        }
        let Some((operator, other)) = self.combine else {
            return outcome;
        };
        let function = match operator {
            "and" => per_lane(|[a, b, ..]| a & b),
            "or" => per_lane(|[a, b, ..]| a | b),
            _ => per_lane(|[a, b, ..]| a ^ b),
        };
        builder.compute(&[outcome, other], function)
    }

    fn is_pair(&self) -> bool {
        matches!(self.ty, Type::FloatPair(_))
    }
}

pub(super) fn compare<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    if instruction.opcode == "set" {
        return set(builder, instruction);
    }
    let (destination, condition) = Condition::take(builder, instruction)?;
    let outputs = builder.destination_pair(destination)?;
    if let (&[output], None) = (&outputs[..], condition.combine) {
        let function = condition
            .relation
            .function(condition.ty, condition.flush, 0);
        builder.compute_into(output, &condition.inputs, function);
        return Ok(());
    }
    let results: Vec<_> = (0..outputs.len())
        .map(|index| condition.evaluate(builder, index))
        .collect();
    for (output, result) in outputs.into_iter().zip(results) {
        builder.copy(output, result);
    }
    Ok(())
}

/// Gives 1.0 or all ones where the condition holds.
fn set<'a>(builder: &mut Builder<'a, '_>, instruction: &mut Instruction<'a>) -> Decoded {
    let result_type = instruction.ty()?;
    let (destination, condition) = Condition::take(builder, instruction)?;
    let truth = match result_type {
        Type::Float(format) | Type::FloatPair(format) => format.narrow(1.0, Rounding::Nearest),
        Type::Integer(_) if condition.is_pair() => Integer::unsigned(16).mask(),
        Type::Integer(_) => u64::MAX,
    };
    let count = 1 + usize::from(condition.is_pair());
    let outcomes: Vec<_> = (0..count)
        .map(|index| condition.evaluate(builder, index))
        .collect();
    let function =
        per_lane(move |[low, high, ..]| ((low & 1) * truth) | ((high & 1) * truth) << 16);
    let output = builder.destination(destination)?;
    builder.compute_into(output, &outcomes, function);
    Ok(())
}

pub(super) fn select<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let ty = instruction.ty()?;
    let by_sign = instruction.opcode == "slct";
    let selector = if by_sign {
        instruction.ty()?
    } else {
        Type::PREDICATE
    };
    let (output, mut inputs) = builder.operands(instruction, &[ty, ty, selector])?;
    if by_sign {
        let at_least = Relation::named("ge").ok_or(Refusal::Unsupported)?;
        let function = at_least.function(selector, instruction.take("ftz"), 0);
        inputs[2] = builder.compute(&inputs[2..], function);
    }
    builder.compute_into(
        output,
        &inputs,
        vectorized(|[a, b, c, _]| if c & 1 == 1 { a } else { b }),
    );
    Ok(())
}

pub(super) fn classify<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let format = instruction.float()?;
    // The test is told the value, and whether it is subnormal.
    let test = instruction.choose::<fn(f64, bool) -> bool>(&[
        ("finite", |value, _| value.is_finite()),
        ("infinite", |value, _| value.is_infinite()),
        ("number", |value, _| !value.is_nan()),
        ("notanumber", |value, _| value.is_nan()),
        ("normal", |value, subnormal| value.is_finite() && !subnormal),
        ("subnormal", |_, subnormal| subnormal),
    ])?;
    let function = per_lane(move |[a, ..]| {
        let value = format.widen(a);
        test(value, value != 0.0 && format.widen(format.flush(a)) == 0.0).into()
    });
    builder.pure(instruction, &[Type::Float(format)], function)
}
