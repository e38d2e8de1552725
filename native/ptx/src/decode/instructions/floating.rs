//! Floating-point arithmetic. Approximate instructions are computed more exactly than on a GPU.

use super::{Builder, Decoded, Instruction, Refusal};
use crate::float::{Float, Rounding, power_of_two};
use crate::lanes::{RowFunction, per_lane, vectorized};
use crate::types::Type;

/// The modifiers that act on a result after it is rounded.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    pub flush: bool,
    saturate: bool,
    relu: bool,
}

impl Finish {
    pub fn take(instruction: &mut Instruction<'_>) -> Self {
        Self {
            flush: instruction.take("ftz"),
            saturate: instruction.take("sat"),
            relu: instruction.take("relu"),
        }
    }

    pub fn clamps(self) -> bool {
        self.saturate || self.relu
    }

    pub fn operand(self, format: Float, bits: u64) -> f64 {
        format.widen(format.flush_if(self.flush, bits))
    }

    pub fn result(self, format: Float, bits: u64) -> u64 {
        let bits = format.flush_if(self.flush, bits);
        if !self.clamps() {
            return bits;
        }
        match format.widen(bits) {
            value if value <= 0.0 || (self.saturate && value.is_nan()) => 0,
            value if self.saturate && value > 1.0 => format.narrow(1.0, Rounding::Nearest),
            _ => bits,
        }
    }
}

pub(super) fn arithmetic<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let ty = instruction.ty()?;
    let (Type::Float(format) | Type::FloatPair(format)) = ty else {
        return Err(Refusal::Unsupported);
    };
    if instruction.opcode == "copysign" {
        let sign = format.sign_bit();
        let function = vectorized(move |[a, b, ..]| a & sign | b & !sign);
        return builder.pure(instruction, &[ty; 2], function);
    }
    let arity = match instruction.opcode {
        "fma" | "mad" => 3,
        "add" | "sub" | "mul" | "div" | "min" | "max" => 2,
        _ => 1,
    };
    let variant = instruction.take_any(&["approx", "full", "NaN"]);
    let operation = match (instruction.opcode, variant) {
        ("mad", _) => "fma",
        ("div", Some("approx")) => "div.approx",
        ("min", Some("NaN")) => "min.NaN",
        ("max", Some("NaN")) => "max.NaN",
        (opcode, _) => opcode,
    };
    let rounding = instruction.rounding("").unwrap_or(Rounding::Nearest);
    let finish = Finish::take(instruction);
    let plain = rounding == Rounding::Nearest && !finish.clamps();
    let fast = match ty {
        Type::Float(Float::Single) if plain => on_host_singles(operation, finish.flush),
        Type::Float(Float::Double) if plain && !finish.flush => on_host_doubles(operation),
        _ => None,
    };
    let function = match fast {
        Some(function) => function,
        None => {
            let operation = in_any_format(operation)?;
            let one = move |[a, b, c, _]: [u64; 4]| {
                let operands = [a, b, c].map(|bits| finish.operand(format, bits));
                finish.result(format, operation(format, operands, rounding))
            };
            match ty {
                Type::FloatPair(_) => {
                    per_lane(move |bits| one(bits) | one(bits.map(|it| it >> 16)) << 16)
                }
                _ => per_lane(one),
            }
        }
    };
    builder.pure(instruction, &[ty; 3][..arity], function)
}

/// The lesser number, where -0 is less than +0 and NaN is ignored.
macro_rules! minimum {
    ($float:ty, $a:expr, $b:expr) => {{
        let (a, b): ($float, $float) = ($a, $b);
        if a == b {
            <$float>::from_bits(a.to_bits() | b.to_bits())
        } else if a < b || b.is_nan() {
            a
        } else {
            b
        }
    }};
}

/// The operations that the host's own arithmetic rounds as a GPU does.
macro_rules! on_host {
    ($operation:expr, $float:ty, $lift:ident $(, $argument:expr)?) => {
        Some(match $operation {
            "add" => $lift($($argument,)? |a, b, _| a + b),
            "sub" => $lift($($argument,)? |a, b, _| a - b),
            "mul" => $lift($($argument,)? |a, b, _| a * b),
            "div" => $lift($($argument,)? |a, b, _| a / b),
            "fma" => $lift($($argument,)? <$float>::mul_add),
            "rcp" => $lift($($argument,)? |a, _, _| 1.0 / a),
            "sqrt" => $lift($($argument,)? |a, _, _| a.sqrt()),
            "abs" => $lift($($argument,)? |a, _, _| a.abs()),
            "neg" => $lift($($argument,)? |a, _, _| -a),
            "min" => $lift($($argument,)? |a, b, _| minimum!($float, a, b)),
            "max" => $lift($($argument,)? |a, b, _| -minimum!($float, -a, -b)),
            _ => return None,
        })
    };
}

fn on_host_singles(operation: &str, flush: bool) -> Option<RowFunction> {
    fn lift(
        flush: bool,
        function: impl Fn(f32, f32, f32) -> f32 + Send + Sync + 'static,
    ) -> RowFunction {
        const SIGN: u32 = 1 << 31;
        let subnormal_mask = if flush { SIGN } else { u32::MAX };
        let flushed = move |bits: u32| {
            if bits & 0x7f80_0000 == 0 {
                bits & subnormal_mask
            } else {
                bits
            }
        };
        vectorized(move |[a, b, c, _]| {
            let operand = |bits: u64| f32::from_bits(flushed(bits as u32));
            let result = function(operand(a), operand(b), operand(c));
            u64::from(if result.is_nan() {
                !SIGN
            } else {
                flushed(result.to_bits())
            })
        })
    }
    on_host!(operation, f32, lift, flush)
}

fn on_host_doubles(operation: &str) -> Option<RowFunction> {
    fn lift(function: impl Fn(f64, f64, f64) -> f64 + Send + Sync + 'static) -> RowFunction {
        let operand = f64::from_bits;
        vectorized(move |[a, b, c, _]| function(operand(a), operand(b), operand(c)).to_bits())
    }
    on_host!(operation, f64, lift)
}

type Operation = fn(Float, [f64; 3], Rounding) -> u64;

fn in_any_format(operation: &str) -> Decoded<Operation> {
    Ok(match operation {
        "add" => |format, [a, b, _], mode| format.add(a, b, mode),
        "sub" => |format, [a, b, _], mode| format.add(a, -b, mode),
        "mul" => |format, [a, b, _], mode| format.multiply(a, b, mode),
        "div" => |format, [a, b, _], mode| format.divide(a, b, mode),
        "div.approx" => |format, [a, b, _], mode| {
            // It multiplies by a reciprocal that is flushed to zero.
            let underflows = b.abs() > power_of_two(126);
            let quotient = if underflows {
                a * 0_f64.copysign(b)
            } else {
                a / b
            };
            format.narrow(quotient, mode)
        },
        "fma" => |format, [a, b, c], mode| format.multiply_add(a, b, c, mode),
        "rcp" => |format, [a, ..], mode| format.divide(1.0, a, mode),
        "sqrt" => |format, [a, ..], mode| format.square_root(a, mode),
        "rsqrt" => |format, [a, ..], mode| format.narrow(1.0 / a.sqrt(), mode),
        "sin" => |format, [a, ..], mode| format.narrow(a.sin(), mode),
        "cos" => |format, [a, ..], mode| format.narrow(a.cos(), mode),
        "lg2" => |format, [a, ..], mode| format.narrow(a.log2(), mode),
        "ex2" => |format, [a, ..], mode| format.narrow(a.exp2(), mode),
        "tanh" => |format, [a, ..], mode| format.narrow(a.tanh(), mode),
        "abs" => |format, [a, ..], mode| format.narrow(a.abs(), mode),
        "neg" => |format, [a, ..], mode| format.narrow(-a, mode),
        "min" => |format, [a, b, _], mode| format.narrow(minimum!(f64, a, b), mode),
        "max" => |format, [a, b, _], mode| format.narrow(-minimum!(f64, -a, -b), mode),
        "min.NaN" => |format, [a, b, _], mode| format.narrow(minimum_or_nan(a, b), mode),
        "max.NaN" => |format, [a, b, _], mode| format.narrow(-minimum_or_nan(-a, -b), mode),
        _ => return Err(Refusal::Unsupported),
    })
}

fn minimum_or_nan(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() {
        f64::NAN
    } else {
        minimum!(f64, a, b)
    }
}
