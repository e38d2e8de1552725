//! Events.

use std::time::Instant;

use super::prelude::*;
use crate::state::stream::{Event, Record, Target};

pub fn cuEventCreate(driver: &mut Locked, out: Ptr<CUevent>, flags: u32) -> Result {
    let context = driver.current()?;
    ensure!(flags < CU_EVENT_INTERPROCESS * 2 && !out.is_null());
    ensure!(flags & CU_EVENT_INTERPROCESS == 0 || flags & CU_EVENT_DISABLE_TIMING != 0);
    let event = Event {
        context,
        flags,
        record: Record::Never,
    };
    out.write(driver.events.insert(event).handle())
}

pub fn cuEventDestroy_v2(driver: &mut Locked, id: Id<Event>) -> Result {
    driver.event(id)?;
    driver.events.remove(id).map(drop)
}

pub fn cuEventRecord(driver: &mut Locked, id: Id<Event>, stream: Id<Stream>) -> Result {
    cuEventRecordWithFlags(driver, id, stream, 0)
}

/// Recording and waiting each have one flag, which makes the event a node of the captured graph.
fn check_external_flag(target: Target, flags: u32) -> Result {
    ensure!(flags <= CU_EVENT_RECORD_EXTERNAL);
    if flags != 0 {
        require(target.capturing, CUDA_ERROR_ILLEGAL_STATE)?;
        return Err(not_emulated("event nodes"));
    }
    Ok(())
}

pub fn cuEventRecordWithFlags(
    driver: &mut Locked,
    id: Id<Event>,
    stream: Id<Stream>,
    flags: u32,
) -> Result {
    let target = driver.target(stream)?;
    check_external_flag(target, flags)?;
    driver.record_event(id, target)
}

pub fn cuStreamWaitEvent(
    driver: &mut Locked,
    stream: Id<Stream>,
    id: Id<Event>,
    flags: u32,
) -> Result {
    let target = driver.target(stream)?;
    check_external_flag(target, flags)?;
    driver.wait_for_event(target, id)
}

pub fn cuEventQuery(driver: &mut Locked, id: Id<Event>) -> Result {
    let (context, tasks) = driver.event_progress(id)?;
    driver.query(context, &tasks)
}

pub fn cuEventSynchronize(driver: &mut Locked, id: Id<Event>) -> Result {
    let (context, tasks) = driver.event_progress(id)?;
    driver.finish(context, &tasks)
}

pub fn cuEventElapsedTime(
    driver: &mut Locked,
    out: Ptr<f32>,
    start: Id<Event>,
    end: Id<Event>,
) -> Result {
    for id in [start, end] {
        let event = driver.event(id)?;
        let timed = event.flags & CU_EVENT_DISABLE_TIMING == 0;
        require(
            timed && !matches!(event.record, Record::Never),
            CUDA_ERROR_INVALID_HANDLE,
        )?;
    }
    let [start, end] = [start, end].map(|id| time_of(driver, id));
    let (start, end) = (start?, end?);
    // One of the two is zero.
    let seconds = (end - start).as_secs_f64() - (start - end).as_secs_f64();
    out.write((seconds * 1000.0) as f32)
}

pub fn cuEventElapsedTime_v2(
    driver: &mut Locked,
    out: Ptr<f32>,
    start: Id<Event>,
    end: Id<Event>,
) -> Result {
    cuEventElapsedTime(driver, out, start, end)
}

fn time_of(driver: &mut Locked, id: Id<Event>) -> Result<Instant> {
    cuEventQuery(driver, id)?;
    let time = match &driver.event(id)?.record {
        Record::Queued(_, time) => time.get().copied(),
        _ => None,
    };
    time.ok_or_else(|| CUDA_ERROR_NOT_READY.into())
}
