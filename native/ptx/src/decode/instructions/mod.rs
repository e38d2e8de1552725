//! The instruction set, a family to a file.

mod asynchronous;
mod bits;
mod compare;
mod control;
mod convert;
mod float8;
mod floating;
mod image;
mod integer;
mod memory;
mod packed;
mod special;
mod synchronize;

pub(super) use special::special_register;

use super::builder::Builder;
use super::modifiers::Instruction;
use super::{Decoded, Refusal};
use crate::program::Action;
use crate::syntax;

pub(super) fn decode<'a>(
    builder: &mut Builder<'a, '_>,
    source: &'a syntax::Instruction<'a>,
) -> Decoded {
    let mut instruction = Instruction::new(source);
    match source.guard {
        None => unguarded(builder, &mut instruction)?,
        Some((name, when)) => {
            let predicate = [builder.named(name)?];
            if instruction.opcode == "bra" {
                let target = control::branch_target(builder, &mut instruction)?;
                builder.emit(Action::Branch { target, when }, &predicate, &[]);
            } else {
                // Compilers seldom guard anything but branches, so ops need no guards of their own.
                let (target, when) = (builder.scopes.new_label(), !when);
                builder.emit(Action::Branch { target, when }, &predicate, &[]);
                unguarded(builder, &mut instruction)?;
                builder.place(target);
            }
        }
    }
    instruction.finish()
}

fn unguarded<'a>(builder: &mut Builder<'a, '_>, instruction: &mut Instruction<'a>) -> Decoded {
    let decoder = match instruction.opcode {
        "add" | "sub" | "mul" | "mad" | "div" | "abs" | "neg" | "min" | "max"
            if instruction.has_float_type() =>
        {
            floating::arithmetic
        }
        "fma" | "rcp" | "sqrt" | "rsqrt" | "sin" | "cos" | "lg2" | "ex2" | "tanh" | "copysign" => {
            floating::arithmetic
        }
        "add" | "addc" | "sub" | "subc" | "mul" | "mad" | "madc" | "mul24" | "mad24" | "div"
        | "rem" | "abs" | "neg" | "min" | "max" | "sad" => integer::arithmetic,
        "dp4a" | "dp2a" => packed::dot_product,
        "vabsdiff" | "vabsdiff2" | "vabsdiff4" => packed::absolute_difference,
        "and" | "or" | "xor" | "not" | "cnot" | "shl" | "shr" | "popc" | "clz" | "brev" => {
            bits::logic
        }
        "bfe" | "bfi" | "bfind" | "bmsk" | "szext" | "fns" => bits::field,
        "lop3" => bits::truth_table,
        "shf" => bits::funnel_shift,
        "prmt" => bits::permute,
        "mov" => bits::copy,
        "set" | "setp" => compare::compare,
        "selp" | "slct" => compare::select,
        "testp" => compare::classify,
        "cvt" => convert::convert,
        "ld" | "ldu" => memory::load,
        "st" => memory::store,
        "atom" | "red" => memory::atomic,
        "cp" => asynchronous::copy,
        "mbarrier" => asynchronous::barrier,
        "cvta" | "isspacep" => memory::address_space,
        "prefetch" | "prefetchu" => memory::prefetch,
        "tex" | "tld4" => image::texture,
        "suld" | "sust" => image::surface,
        "txq" | "suq" => image::query,
        "bra" => control::jump,
        "brx" => control::indexed_jump,
        "call" => control::call,
        "ret" | "exit" | "trap" | "brkpt" => control::leave,
        "bar" | "barrier" => synchronize::barrier,
        "membar" | "fence" | "nanosleep" => synchronize::fence,
        "shfl" | "vote" | "match" | "redux" => synchronize::collective,
        "elect" => synchronize::elect,
        "griddepcontrol" => synchronize::grid_dependency,
        "activemask" => special::active_mask,
        _ => return Err(Refusal::Unsupported),
    };
    decoder(builder, instruction)
}
