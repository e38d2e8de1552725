//! Loads, stores, atomics and address conversions.

use super::{Builder, Decoded, Instruction, Refusal};
use crate::decode::builder::vector;
use crate::decode::{Symbol, invalid};
use crate::float::{Float, Rounding};
use crate::lanes::{LaneFunction, per_lane, vectorized};
use crate::program::{Access, Action, Semantics, Source};
use crate::syntax::Operand;
use crate::types::{Integer, Space, Type};

const SCOPES: [&str; 4] = ["cta", "cluster", "gpu", "sys"];

/// Drops what only steers caches, and the scope: the host's memory is coherent everywhere.
pub(super) fn ignore_hints(instruction: &mut Instruction<'_>) {
    instruction.ignore(|name| {
        let cache_operator = matches!(
            name,
            "nc" | "ca" | "cg" | "cs" | "lu" | "cv" | "wb" | "wt" | "weak"
        );
        let cache_level =
            name.starts_with("L1") || (name.starts_with("L2") && name != "L2::cache_hint");
        cache_operator || cache_level || SCOPES.contains(&name)
    });
}

/// The access that the modifiers describe, and its type. One that releases is a fence followed by
/// an atomic access, and this emits the fence.
fn describe(
    builder: &mut Builder<'_, '_>,
    instruction: &mut Instruction<'_>,
) -> Decoded<(Access, Type)> {
    ignore_hints(instruction);
    let order = instruction.take_any(&["volatile", "relaxed", "acquire", "release", "acq_rel"]);
    if matches!(order, Some("release" | "acq_rel")) {
        builder.emit(Action::Fence, &[], &[]);
    }
    let ty = instruction.ty()?;
    let access = Access {
        space: instruction.space(),
        offset: 0,
        element: ty.storage(),
        count: instruction.vector_length(),
        semantics: match order {
            None => Semantics::Plain,
            Some("volatile") => Semantics::Volatile,
            Some(_) => Semantics::Atomic,
        },
        unused: 0,
    };
    Ok((access, ty))
}

/// The base of `[base+offset]`. The offset goes into `access`, and so does a symbol's own space.
pub(super) fn address<'a>(
    builder: &mut Builder<'a, '_>,
    operand: &Operand<'a>,
    access: &mut Access,
) -> Decoded<Source> {
    let inner = match operand {
        Operand::Address(inner) => &inner[..],
        _ => &[],
    };
    match *inner {
        [Operand::Integer(absolute)] => Ok(builder.constant(absolute)),
        [Operand::Name(name, offset)] => {
            access.offset = offset;
            access.space = match builder.lookup(name) {
                Some(Symbol::Frame(_)) => Space::Local,
                Some(Symbol::Shared(_) | Symbol::DynamicShared) => Space::Shared,
                Some(Symbol::KernelParameter(_)) => Space::Parameter,
                _ => space_in_function(builder, access.space),
            };
            builder.named(name)
        }
        _ => invalid("expected an address in brackets"),
    }
}

fn space_in_function(builder: &Builder<'_, '_>, space: Space) -> Space {
    match space {
        Space::Parameter if !builder.is_kernel => Space::Local,
        space => space,
    }
}

/// The offset of an access that names a kernel parameter and stays within the parameters.
fn parameter_offset<'a>(
    builder: &mut Builder<'a, '_>,
    operand: &Operand<'a>,
    bytes: usize,
) -> Option<usize> {
    if let Operand::Address(inner) = operand
        && let [Operand::Name(name, offset)] = inner[..]
        && let Some(Symbol::KernelParameter(start)) = builder.lookup(name)
    {
        let offset = start.checked_add(offset as usize)?;
        return (offset.checked_add(bytes)? <= builder.uses.parameter_bytes()).then_some(offset);
    }
    None
}

pub(super) fn load<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let (mut access, ty) = describe(builder, instruction)?;
    let [to, from] = instruction.exactly()?;
    let outputs = builder.destinations(vector(to, access.count)?)?;
    if let Some(offset) = parameter_offset(builder, from, ty.bytes() * access.count) {
        for (index, output) in outputs.into_iter().enumerate() {
            let action = Action::ReadParameter(offset + index * ty.bytes(), access.element);
            builder.emit(action, &[], &[output]);
        }
    } else {
        let base = address(builder, from, &mut access)?;
        builder.emit(Action::Load(access), &[base], &outputs);
    }
    Ok(())
}

pub(super) fn store<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let (mut access, ty) = describe(builder, instruction)?;
    let [to, from] = instruction.exactly()?;
    let mut inputs = vec![address(builder, to, &mut access)?];
    inputs.extend(builder.sources(vector(from, access.count)?, ty)?);
    builder.emit(Action::Store(access), &inputs, &[]);
    Ok(())
}

pub(super) fn atomic<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let (mut access, ty) = describe(builder, instruction)?;
    let names = [
        "add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas",
    ];
    let operation = instruction.take_any(&names).filter(|_| access.count == 1);
    let operation = operation.ok_or(Refusal::Unsupported)?;
    access.semantics = match operation {
        "cas" => Semantics::CompareAndSwap,
        _ => Semantics::Atomic,
    };
    instruction.take("noftz");
    let results = usize::from(instruction.opcode == "atom");
    let expected = results + 2 + usize::from(operation == "cas");
    if instruction.operands.len() != expected {
        return instruction.wrong_count(expected);
    }
    let (outputs, operands) = instruction.operands.split_at(results);
    let mut inputs = vec![address(builder, &operands[0], &mut access)?];
    inputs.extend(builder.sources(&operands[1..], ty)?);
    let update = match (operation, ty) {
        (_, Type::Integer(ty)) => integer_update(operation, ty),
        ("add", Type::Float(format)) => {
            let flush = format == Float::Single && access.space != Space::Shared;
            Box::new(move |[old, a, ..]: [u64; 4]| float_sum(format, flush, old, a))
        }
        ("add", Type::FloatPair(format)) => Box::new(move |[old, a, ..]: [u64; 4]| {
            float_sum(format, false, old, a) | float_sum(format, false, old >> 16, a >> 16) << 16
        }),
        _ => return Err(Refusal::Unsupported),
    };
    let (inputs, outputs) = (builder.pad(&inputs, 3), builder.destinations(outputs)?);
    builder.emit(Action::Atomic(access, update), &inputs, &outputs);
    Ok(())
}

fn float_sum(format: Float, flush: bool, a: u64, b: u64) -> u64 {
    let flushed = |bits| format.flush_if(flush, bits);
    let sum = format.widen(flushed(a)) + format.widen(flushed(b));
    flushed(format.narrow(sum, Rounding::Nearest))
}

fn integer_update(operation: &str, ty: Integer) -> Box<dyn LaneFunction> {
    let update: fn(Integer, u64, u64, u64) -> u64 = match operation {
        "add" => |_, old, a, _| old.wrapping_add(a),
        "min" => |ty, old, a, _| ty.min(old, a),
        "max" => |ty, old, a, _| ty.max(old, a),
        "inc" => |_, old, limit, _| if old >= limit { 0 } else { old + 1 },
        "dec" => |_, old, limit, _| old.wrapping_sub(1).min(limit),
        "and" => |_, old, a, _| old & a,
        "or" => |_, old, a, _| old | a,
        "xor" => |_, old, a, _| old ^ a,
        "cas" => |_, old, expected, new| if old == expected { new } else { old },
        _ => |_, _, a, _| a,
    };
    Box::new(move |[old, a, b, _]: [u64; 4]| update(ty, old, a & ty.mask(), b))
}

pub(super) fn address_space<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let space = space_in_function(builder, instruction.space());
    let function = if instruction.opcode == "isspacep" {
        per_lane(move |[a, ..]| u64::from(Space::of(a) == space))
    } else {
        instruction.choose(&[("u64", ())])?;
        let window = space.window();
        let offset = if instruction.take("to") {
            window.wrapping_neg()
        } else {
            window
        };
        vectorized(move |[a, ..]| a.wrapping_add(offset))
    };
    builder.pure(instruction, &[Type::U64], function)
}

pub(super) fn prefetch<'a>(_: &mut Builder<'a, '_>, instruction: &mut Instruction<'a>) -> Decoded {
    instruction.space();
    ignore_hints(instruction);
    Ok(())
}
