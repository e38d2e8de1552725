//! Texture and surface instructions.

use super::{Builder, Decoded, Instruction, Refusal};
use crate::decode::builder::{elements, vector};
use crate::decode::invalid;
use crate::float::Float;
use crate::image::{Boundary, Fetch, Shape, SurfaceAccess};
use crate::program::{Action, Source};
use crate::syntax::Operand;
use crate::types::Type;

fn shape(instruction: &mut Instruction<'_>) -> Decoded<Shape> {
    instruction.choose(&[
        ("1d", Shape::D1),
        ("2d", Shape::D2),
        ("3d", Shape::D3),
        ("a1d", Shape::Layered1D),
        ("a2d", Shape::Layered2D),
        ("cube", Shape::Cube),
        ("acube", Shape::LayeredCube),
    ])
}

/// The handle, the layer and three coordinates, from `[handle, {layer, x, y}]`.
fn place<'a>(
    builder: &mut Builder<'a, '_>,
    operand: &'a Operand<'a>,
    shape: Shape,
    ty: Type,
) -> Decoded<Vec<Source>> {
    let layers = usize::from(shape.is_layered());
    if let Operand::Address(inner) = operand
        && let [handle, coordinates] = &inner[..]
        && let Some(coordinates) = elements(coordinates).get(..layers + shape.axes())
    {
        let (layer, coordinates) = coordinates.split_at(layers);
        let mut inputs = vec![builder.source(handle, Type::U64)?];
        inputs.extend(builder.sources(layer, Type::U32)?);
        inputs = builder.pad(&inputs, 2);
        inputs.extend(builder.sources(coordinates, ty)?);
        return Ok(builder.pad(&inputs, 5));
    }
    invalid("expected a handle and enough coordinates, in brackets")
}

pub(super) fn texture<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let shape = shape(instruction)?;
    let gather = match instruction.opcode {
        "tld4" => Some(instruction.choose(&[("r", 0), ("g", 1), ("b", 2), ("a", 3)])?),
        _ => None,
    };
    instruction.take("base");
    let has_level = instruction.take("level");
    instruction.choose(&[("v4", ())])?;
    let (result, coordinate) = (instruction.ty()?, instruction.ty()?);
    instruction.finish()?;
    let (to, from, level) = match instruction.operands {
        [to, from] if !has_level => (to, from, builder.constant(0)),
        [to, from, level] if has_level => (to, from, builder.source(level, coordinate)?),
        _ => return invalid("offsets and depth comparisons are not supported"),
    };
    let mut inputs = place(builder, from, shape, coordinate)?;
    inputs.push(level);
    let fetch = Fetch {
        shape,
        integer_coordinates: coordinate != Type::F32,
        half_result: result == Type::Float(Float::Half),
        gather,
    };
    let outputs = builder.destinations(vector(to, 4)?)?;
    builder.emit(Action::Texture(fetch), &inputs, &outputs);
    Ok(())
}

pub(super) fn surface<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    instruction.choose(&[("b", ())])?;
    super::memory::ignore_hints(instruction);
    let boundaries = [
        ("trap", Boundary::Trap),
        ("clamp", Boundary::Clamp),
        ("zero", Boundary::Zero),
    ];
    let ty = instruction.ty()?;
    let access = SurfaceAccess {
        shape: shape(instruction)?,
        boundary: instruction.choose(&boundaries)?,
        element_bytes: ty.bytes(),
        count: instruction.vector_length(),
        write: instruction.opcode == "sust",
    };
    if access.shape.is_cube() {
        return Err(Refusal::Unsupported);
    }
    let [first, second] = instruction.exactly()?;
    let (target, data) = if access.write {
        (first, second)
    } else {
        (second, first)
    };
    let data = vector(data, access.count)?;
    let mut inputs = place(builder, target, access.shape, Type::U32)?;
    let mut outputs = Vec::new();
    if access.write {
        inputs.extend(builder.sources(data, ty)?);
    } else {
        outputs = builder.destinations(data)?;
    }
    builder.emit(Action::Surface(access), &inputs, &outputs);
    Ok(())
}

pub(super) fn query<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    let axis = instruction.choose(&[("width", 0), ("height", 1), ("depth", 2)])?;
    instruction.take("b32");
    let [to, Operand::Address(handle)] = instruction.exactly()? else {
        return invalid("expected a handle in brackets");
    };
    let handle = builder.sources(handle, Type::U64)?;
    let (inputs, output) = (builder.pad(&handle, 1), builder.destination(to)?);
    let surface = instruction.opcode == "suq";
    builder.emit(Action::Extent { surface, axis }, &inputs, &[output]);
    Ok(())
}
