//! Special registers.

use super::{Builder, Decoded, Instruction};
use crate::decode::invalid;
use crate::lanes::{WARP_SIZE, per_lane};
use crate::program::{Action, Source, Special};

pub(in crate::decode) fn special_register(
    builder: &mut Builder<'_, '_>,
    name: &str,
) -> Decoded<Source> {
    let (base, axis) = match name.split_once('.') {
        Some((base, "x")) => (base, Some(0)),
        Some((base, "y")) => (base, Some(1)),
        Some((base, "z")) => (base, Some(2)),
        _ => (name, None),
    };
    let mut from_lane_bit = |function: fn(u64) -> u64| {
        let lane = builder.read(Special::Lane);
        Ok(builder.compute(
            &[lane],
            per_lane(move |[lane, ..]| function(1 << (lane & 31))),
        ))
    };
    let special = match (base, axis) {
        ("%tid", Some(axis)) => Special::Thread(axis),
        ("%ntid", Some(axis)) => Special::BlockSize(axis),
        ("%ctaid", Some(axis)) => Special::Block(axis),
        ("%nctaid", Some(axis)) => Special::GridSize(axis),
        ("%laneid", None) => Special::Lane,
        ("%warpid", None) => Special::Warp,
        ("%clock" | "%clock64" | "%globaltimer" | "%globaltimer_lo", None) => Special::Nanoseconds,
        ("%dynamic_smem_size", None) => Special::DynamicSharedBytes,
        ("%total_smem_size", None) => Special::TotalSharedBytes,
        ("%reserved_smem_offset_1", None) => {
            builder.linker.module.program.uses_reserved_shared = true;
            Special::ReservedShared
        }
        ("%envreg1", None) => Special::GridWorkspace(32),
        ("%envreg2", None) => Special::GridWorkspace(0),
        ("%lanemask_eq", None) => return from_lane_bit(|bit| bit),
        ("%lanemask_lt", None) => return from_lane_bit(|bit| bit - 1),
        ("%lanemask_le", None) => return from_lane_bit(|bit| 2 * bit - 1),
        ("%lanemask_gt", None) => return from_lane_bit(|bit| !(2 * bit - 1)),
        ("%lanemask_ge", None) => return from_lane_bit(|bit| !(bit - 1)),
        ("%smid", None) => return Ok(builder.constant(0)),
        ("%nsmid", None) => return Ok(builder.constant(1)),
        ("%nwarpid", None) => return Ok(builder.constant(64)),
        ("WARP_SZ", None) => return Ok(builder.constant(WARP_SIZE as u64)),
        _ => {
            return invalid(format!(
                "{name} is neither defined nor an emulated special register"
            ));
        }
    };
    Ok(builder.read(special))
}

pub(super) fn active_mask<'a>(
    builder: &mut Builder<'a, '_>,
    instruction: &mut Instruction<'a>,
) -> Decoded {
    instruction.take("b32");
    let (output, _) = builder.operands(instruction, &[])?;
    builder.emit(Action::Read(Special::ActiveMask), &[], &[output]);
    Ok(())
}
