//! Capturing a stream's work as a graph.

use super::prelude::*;
use crate::state::capture::THREAD_MODE;

pub fn cuStreamBeginCapture_v2(
    driver: &mut Locked,
    id: Id<Stream>,
    mode: CUstreamCaptureMode,
) -> Result {
    let target = driver.find_stream(id)?;
    ensure!(mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    driver.begin_capture(target, mode)
}

pub fn cuStreamEndCapture(driver: &mut Locked, id: Id<Stream>, out: Ptr<CUgraph>) -> Result {
    let target = driver.find_stream(id)?;
    out.write(std::ptr::null_mut())?;
    out.write(driver.end_capture(target)?.handle())
}

pub fn cuStreamIsCapturing(
    driver: &mut Locked,
    id: Id<Stream>,
    status: Ptr<CUstreamCaptureStatus>,
) -> Result {
    cuStreamGetCaptureInfo(driver, id, status, Ptr::null())
}

pub fn cuStreamGetCaptureInfo(
    driver: &mut Locked,
    id: Id<Stream>,
    status: Ptr<CUstreamCaptureStatus>,
    serial: Ptr<u64>,
) -> Result {
    let target = driver.find_stream(id)?;
    let implicit = target.legacy && !driver.blocking_captures(target.context).is_empty();
    require(!implicit, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT)?;
    if !target.capturing {
        return status.write(CU_STREAM_CAPTURE_STATUS_NONE);
    }
    let Ok(frontier) = driver.frontier(target) else {
        return status.write(CU_STREAM_CAPTURE_STATUS_INVALIDATED);
    };
    serial.write_if_wanted(frontier.capture.number() as u64);
    status.write(CU_STREAM_CAPTURE_STATUS_ACTIVE)
}

pub fn cuThreadExchangeStreamCaptureMode(_: &mut Locked, mode: Ptr<CUstreamCaptureMode>) -> Result {
    let wanted = mode.read()?;
    ensure!(wanted <= CU_STREAM_CAPTURE_MODE_RELAXED);
    mode.write(THREAD_MODE.replace(wanted))
}
