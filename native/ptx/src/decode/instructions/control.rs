//! Jumps, calls and returns.

use super::{Builder, Decoded, Instruction};
use crate::Parameter;
use crate::decode::scopes::Label;
use crate::decode::{Symbol, invalid};
use crate::lanes::vectorized;
use crate::program::{Access, Action, Call, Register, Semantics, Source, Special};
use crate::syntax::Operand;
use crate::types::{Integer, Space, Type};

pub(super) fn branch_target<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded<Label> {
    instruction.take("uni");
    match instruction.exactly()? {
        [Operand::Name(name, 0)] => builder.scopes.label(name),
        _ => invalid("expected a label"),
    }
}

pub(super) fn jump<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let target = branch_target(builder, instruction)?;
    builder.emit(Action::Jump(target), &[], &[]);
    Ok(())
}

/// `brx.idx`, as a chain of comparisons.
pub(super) fn indexed_jump<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    instruction.choose(&[("idx", ())])?;
    instruction.take("uni");
    let [index, Operand::Name(list, 0)] = instruction.exactly()? else {
        return invalid("expected an index and a list of targets");
    };
    let index = builder.source(index, Type::U32)?;
    for (position, name) in builder.scopes.branch_targets(list)?.iter().enumerate() {
        let chosen = vectorized(move |[a, ..]| u64::from(a as u32 == position as u32));
        let chosen = builder.compute(&[index], chosen);
        let target = builder.scopes.label(name)?;
        builder.emit(Action::Branch { target, when: true }, &[chosen], &[]);
    }
    builder.emit(Action::Trap, &[], &[]);
    Ok(())
}

pub(super) fn leave<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    instruction.take("uni");
    instruction.exactly::<0>()?;
    let action = match instruction.opcode {
        "ret" => Action::Return,
        "exit" => Action::Exit,
        _ => Action::Trap,
    };
    builder.emit(action, &[], &[]);
    Ok(())
}

/// Takes a leading `(a, b)` off `operands`, and gives the places of those variables.
fn parameter_list<'a>(
    builder: &mut Builder<'a, '_>,
    operands: &mut &'a [Operand<'a>],
) -> Decoded<Vec<Parameter>> {
    let Some((Operand::List(list), rest)) = operands.split_first() else {
        return Ok(Vec::new());
    };
    *operands = rest;
    let place = |operand: &Operand<'a>| {
        if let Operand::Name(name, 0) = *operand
            && let Some(Symbol::Frame(place)) = builder.lookup(name)
        {
            return Ok(place);
        }
        invalid("arguments and results must be .param variables")
    };
    list.iter().map(place).collect()
}

pub(super) fn call<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    instruction.take("uni");
    let mut operands = instruction.operands;
    let results = parameter_list(builder, &mut operands)?;
    let Some((&Operand::Name(name, 0), mut operands)) = operands.split_first() else {
        return invalid("expected a function");
    };
    let arguments = parameter_list(builder, &mut operands)?;
    let call = Call { arguments, results };
    let pointer = match builder.lookup(name) {
        Some(Symbol::Function(index)) => {
            builder.uses.callees.insert(index);
            builder.constant(crate::program::FUNCTION_POINTER_BASE + index as u64)
        }
        Some(Symbol::Register(register)) => {
            builder.uses.calls_through_pointer = true;
            Source::Register(register)
        }
        _ => return system_call(builder, name, &call),
    };
    builder.emit(Action::Call(Box::new(call)), &[pointer], &[]);
    Ok(())
}

/// The base and the access that reach a scalar in the frame.
fn frame_access(builder: &mut Builder<'_, '_>, place: Parameter) -> (Source, Access) {
    let access = Access {
        space: Space::Local,
        offset: 0,
        element: Integer::unsigned(if place.size >= 8 { 64 } else { 32 }),
        count: 1,
        semantics: Semantics::Plain,
        unused: 0,
    };
    (builder.read(Special::Frame(place.offset)), access)
}

/// A call of a function that the driver provides.
fn system_call(builder: &mut Builder<'_, '_>, name: &str, call: &Call) -> Decoded {
    let action = match (name, call.arguments.len(), call.results.len()) {
        ("vprintf", 2, 0 | 1) => Action::Print,
        ("malloc", 1, 1) => Action::Malloc,
        ("free", 1, 0) => Action::Free,
        ("__assertfail", 5, 0) => Action::AssertionFailed,
        _ => {
            return invalid(format!(
                "the function {name} is neither defined nor emulated"
            ));
        }
    };
    builder.uses.heap |= matches!(action, Action::Malloc | Action::Free);
    let mut inputs = Vec::new();
    for &argument in &call.arguments {
        let (base, access) = frame_access(builder, argument);
        let value = builder.scopes.new_register();
        builder.emit(Action::Load(access), &[base], &[value]);
        inputs.push(Source::Register(value));
    }
    let outputs: Vec<Register> = call
        .results
        .iter()
        .map(|_| builder.scopes.new_register())
        .collect();
    builder.emit(action, &inputs, &outputs);
    for (&result, value) in call.results.iter().zip(outputs) {
        let (base, access) = frame_access(builder, result);
        builder.emit(Action::Store(access), &[base, Source::Register(value)], &[]);
    }
    Ok(())
}
