//! Streams, and the host code and memory operations that they can carry.

use super::prelude::*;
use crate::work::signal::{Action, Signal};

pub fn cuStreamCreate(driver: &mut Locked, out: Ptr<CUstream>, flags: u32) -> Result {
    cuStreamCreateWithPriority(driver, out, flags, 0)
}

pub fn cuStreamCreateWithPriority(
    driver: &mut Locked,
    out: Ptr<CUstream>,
    flags: u32,
    priority: i32,
) -> Result {
    let context = driver.current()?;
    ensure!(flags <= CU_STREAM_NON_BLOCKING && !out.is_null());
    let stream = Stream {
        built_in: false,
        flags,
        priority: priority.clamp(hardware::HIGHEST_PRIORITY, 0),
        ..Stream::built_in(context)
    };
    out.write(driver.streams.insert(stream).handle())
}

pub fn cuStreamDestroy_v2(driver: &mut Locked, id: Id<Stream>) -> Result {
    let context = driver.streams.get(id)?.context;
    let mut blocking_work = std::mem::take(&mut driver.healthy(context)?.blocking_work);
    // Its work goes on, and the legacy stream still waits for that.
    blocking_work.retain(|_, task| !driver.queue.is_done(*task));
    driver.life(context)?.blocking_work = blocking_work;
    driver.abandon_capture_begun_by(id);
    driver.streams.remove(id).map(drop)
}

pub fn cuStreamSynchronize(driver: &mut Locked, id: Id<Stream>) -> Result {
    let (context, tasks) = driver.stream_progress(id)?;
    driver.finish(context, &tasks)
}

pub fn cuStreamQuery(driver: &mut Locked, id: Id<Stream>) -> Result {
    let (context, tasks) = driver.stream_progress(id)?;
    driver.query(context, &tasks)
}

pub fn cuStreamGetFlags(driver: &mut Locked, id: Id<Stream>, out: Ptr<u32>) -> Result {
    out.write(driver.stream_mut(id)?.flags)
}

pub fn cuStreamGetPriority(driver: &mut Locked, id: Id<Stream>, out: Ptr<i32>) -> Result {
    out.write(driver.stream_mut(id)?.priority)
}

pub fn cuStreamGetId(driver: &mut Locked, id: Id<Stream>, out: Ptr<u64>) -> Result {
    out.write(driver.find_stream(id)?.stream.number() as u64)
}

pub fn cuStreamGetCtx(driver: &mut Locked, id: Id<Stream>, out: Ptr<CUcontext>) -> Result {
    out.write(driver.find_stream(id)?.context.handle())
}

pub fn cuStreamGetCtx_v2(
    driver: &mut Locked,
    id: Id<Stream>,
    out: Ptr<CUcontext>,
    green: Ptr<CUgreenCtx>,
) -> Result {
    out.write_if_wanted(driver.find_stream(id)?.context.handle());
    green.write_if_wanted(std::ptr::null_mut());
    Ok(())
}

pub fn cuStreamGetDevice(driver: &mut Locked, id: Id<Stream>, out: Ptr<CUdevice>) -> Result {
    let context = driver.find_stream(id)?.context;
    out.write(driver.context(context)?.device as CUdevice)
}

fn default_attribute(stream: &Stream, attribute: CUstreamAttrID) -> Result<CUstreamAttrValue> {
    let mut value = CUstreamAttrValue::default();
    match attribute {
        CU_STREAM_ATTRIBUTE_PRIORITY => value.priority = stream.priority,
        CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY => value.syncPolicy = CU_SYNC_POLICY_AUTO,
        CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW
        | CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP
        | CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN => {}
        _ => return Err(invalid(format!("{attribute} is no stream attribute"))),
    }
    Ok(value)
}

pub fn cuStreamGetAttribute(
    driver: &mut Locked,
    id: Id<Stream>,
    attribute: CUstreamAttrID,
    out: Ptr<CUstreamAttrValue>,
) -> Result {
    let stream = driver.stream_mut(id)?;
    let default = default_attribute(stream, attribute)?;
    out.write(stream.attributes.get(&attribute).map_or(default, |it| it.0))
}

pub fn cuStreamSetAttribute(
    driver: &mut Locked,
    id: Id<Stream>,
    attribute: CUstreamAttrID,
    value: Ptr<CUstreamAttrValue>,
) -> Result {
    let stream = driver.stream_mut(id)?;
    default_attribute(stream, attribute)?;
    if attribute == CU_STREAM_ATTRIBUTE_PRIORITY {
        let priority: i32 = value.cast().read()?;
        stream.priority = priority.clamp(hardware::HIGHEST_PRIORITY, 0);
    } else {
        stream.attributes.insert(attribute, Kept(value.read()?));
    }
    Ok(())
}

pub fn cuStreamCopyAttributes(driver: &mut Locked, to: Id<Stream>, from: Id<Stream>) -> Result {
    let from = driver.stream_mut(from)?;
    let copied = (from.priority, from.attributes.clone());
    let to = driver.stream_mut(to)?;
    (to.priority, to.attributes) = copied;
    Ok(())
}

pub fn cuStreamAddCallback(
    driver: &mut Locked,
    id: Id<Stream>,
    callback: CUstreamCallback,
    data: *mut c_void,
    flags: u32,
) -> Result {
    let target = driver.target(id)?;
    ensure!(callback.is_some() && flags == 0);
    if target.capturing {
        return Err(driver.spoil_capture(target, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
    }
    driver.submit(
        target,
        Operation::Callback(Kept((callback, id.handle(), data))),
    )
}

pub fn cuLaunchHostFunc(
    driver: &mut Locked,
    id: Id<Stream>,
    function: CUhostFn,
    data: *mut c_void,
) -> Result {
    let target = driver.target(id)?;
    ensure!(function.is_some());
    let call = CUDA_HOST_NODE_PARAMS {
        fn_: function,
        userData: data,
    };
    driver.submit(target, Operation::HostFunction(Kept(call)))
}

fn signal<T: Into<u64>>(
    driver: &mut Locked,
    id: Id<Stream>,
    action: Action,
    address: CUdeviceptr,
    value: T,
) -> Result {
    let target = driver.target(id)?;
    let signal = Signal::new(driver, action, address, size_of::<T>(), value.into())?;
    driver.submit(target, Operation::Signal(signal.into()))
}

fn wait(flags: u32) -> Result<Action> {
    ensure!(flags <= CU_STREAM_WAIT_VALUE_NOR);
    Ok(Action::Wait(flags))
}

fn write(flags: u32) -> Result<Action> {
    ensure!(flags <= CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER);
    Ok(Action::Write)
}

pub fn cuStreamWaitValue32_v2(
    driver: &mut Locked,
    id: Id<Stream>,
    address: CUdeviceptr,
    value: u32,
    flags: u32,
) -> Result {
    signal(driver, id, wait(flags)?, address, value)
}

pub fn cuStreamWaitValue64_v2(
    driver: &mut Locked,
    id: Id<Stream>,
    address: CUdeviceptr,
    value: u64,
    flags: u32,
) -> Result {
    signal(driver, id, wait(flags)?, address, value)
}

pub fn cuStreamWriteValue32_v2(
    driver: &mut Locked,
    id: Id<Stream>,
    address: CUdeviceptr,
    value: u32,
    flags: u32,
) -> Result {
    signal(driver, id, write(flags)?, address, value)
}

pub fn cuStreamWriteValue64_v2(
    driver: &mut Locked,
    id: Id<Stream>,
    address: CUdeviceptr,
    value: u64,
    flags: u32,
) -> Result {
    signal(driver, id, write(flags)?, address, value)
}
