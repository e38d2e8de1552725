//! Instructions in which the lanes of a warp exchange values.

use super::interpret::Results;
use super::warp::{Path, State, Threads};
use crate::lanes::{Mask, Row, first_lane, lanes};
use crate::program::{Action, Collective, Program, Shuffle};
use crate::race::Detector;

/// Finishes the instruction in every lane whose fellow members have all reached one, or exited.
///
/// The members need not be on one path: each branch of an `if` may hold its own `__shfl_sync`.
pub fn complete(
    program: &Program,
    threads: &mut Threads,
    paths: &mut Vec<Path>,
    results: &mut Results,
    mut races: Option<&mut Detector>,
) {
    let mut inputs: [Row; 4] = Default::default();
    let mut arrived = 0;
    for path in paths
        .iter()
        .filter(|path| path.state == State::AtCollective)
    {
        for (row, &source) in inputs.iter_mut().zip(&program.ops[path.pc].inputs) {
            row.blend(threads.read(program, path.frame, source), path.mask);
        }
        arrived |= path.mask;
    }
    while arrived != 0 {
        let members = inputs[0][first_lane(arrived)] as Mask;
        let group = arrived & inputs[0].select(|it| it as Mask == members);
        arrived &= !group;
        if members & threads.live & !group != 0 {
            continue;
        }
        for index in 0..paths.len() {
            let (mask, op) = (paths[index].mask, &program.ops[paths[index].pc]);
            let Action::Collective(kind) = op.action else {
                continue;
            };
            if mask & group == 0 {
                continue;
            }
            if mask & !group != 0 {
                let waiting = paths[index].split_off(mask & !group);
                paths.push(waiting);
            }
            let path = &mut paths[index];
            match (&mut races, kind) {
                (Some(races), Collective::Sync) => {
                    races
                        .order
                        .synchronize_lanes(threads.index, group, threads.live)
                }
                (Some(races), _) if group == threads.live => races.order.meet(threads.index),
                _ => {}
            }
            evaluate(kind, &inputs, group, results);
            for (&output, result) in op.outputs.iter().zip(results.iter_mut()) {
                threads.commit(path.frame, output, path.mask, result);
            }
            path.pc += 1;
            path.state = State::Ready;
        }
    }
}

fn evaluate(kind: Collective, inputs: &[Row; 4], group: Mask, results: &mut Results) {
    let values = &inputs[1];
    let [result, predicate, ..] = results;
    let votes = || values.truth() & group;
    let matching =
        |mask: u64, lane: usize| group & values.select(|it| (it ^ values[lane]) & mask == 0);
    match kind {
        Collective::Sync => {}
        Collective::Elect => {
            let leader = first_lane(group);
            result.fill(leader as u64);
            lanes(group).for_each(|lane| predicate[lane] = (lane == leader).into());
        }
        Collective::VoteAll => result.fill((votes() == group).into()),
        Collective::VoteAny => result.fill((votes() != 0).into()),
        Collective::VoteUniform => result.fill((votes() == 0 || votes() == group).into()),
        Collective::Ballot => result.fill(votes().into()),
        Collective::MatchAny(ty) => {
            lanes(group).for_each(|lane| result[lane] = matching(ty.mask(), lane).into())
        }
        Collective::MatchAll(ty) => {
            let all = matching(ty.mask(), first_lane(group)) == group;
            result.fill(if all { group.into() } else { 0 });
            predicate.fill(all.into());
        }
        Collective::Reduce(ty, combine) => {
            let total = lanes(group)
                .map(|lane| values[lane])
                .reduce(|a, b| combine(ty, a, b));
            result.fill(total.unwrap_or_default());
        }
        Collective::Shuffle(mode) => {
            for lane in lanes(group) {
                let source = mode.source(lane, inputs[2][lane], inputs[3][lane]);
                result[lane] = values[source.unwrap_or(lane)];
                predicate[lane] = source.is_some().into();
            }
        }
    }
}

impl Shuffle {
    /// The lane to read, unless it lies outside the segment that `control` describes.
    fn source(self, lane: usize, operand: u64, control: u64) -> Option<usize> {
        let field = |bits: u64| bits as i32 & 31;
        let (lane, operand, segment) = (lane as i32, field(operand), field(control >> 8));
        let bound = lane & segment | field(control) & !segment;
        let source = match self {
            Self::Up => return (lane - operand >= bound).then(|| (lane - operand) as usize),
            Self::Down => lane + operand,
            Self::Butterfly => lane ^ operand,
            Self::Index => lane & segment | operand & !segment,
        };
        (source <= bound).then_some(source as usize)
    }
}
