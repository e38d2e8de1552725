//! What the nodes of a graph do.

use super::prelude::*;
use crate::state::graph::{Executable, Graph, Node};
use crate::work::copy::{BoxCopy, places_3d};
use crate::work::fill::Fill;
use crate::work::kernel::{Geometry, KernelLaunch};

fn add(
    driver: &mut Locked,
    out: Ptr<CUgraphNode>,
    graph: Id<Graph>,
    after: Ptr<CUgraphNode>,
    count: usize,
    operation: Operation,
) -> Result {
    out.check()?;
    let dependencies = after.read_all(count)?.into_iter().map(Id::of).collect();
    out.write(driver.add_node(graph, dependencies, operation)?.handle())
}

fn replace(old: &mut Operation, new: Operation) -> Result {
    if old.node_type() != new.node_type() {
        return Err(wrong_type());
    }
    *old = new;
    Ok(())
}

fn wrong_type() -> Error {
    invalid("the node is of another type")
}

fn memcpy(driver: &Locked, parameters: Ptr<CUDA_MEMCPY3D>) -> Result<Operation> {
    let (from, to, extent) = places_3d!(parameters.read()?);
    let copy = BoxCopy::new(driver, from, to, extent)?;
    Ok(Operation::Copy(copy.into()))
}

fn memset(driver: &Locked, parameters: Ptr<CUDA_MEMSET_NODE_PARAMS>) -> Result<Operation> {
    let fill = Fill::new(driver, parameters.read()?)?;
    Ok(Operation::Fill(fill.into()))
}

fn host(parameters: Ptr<CUDA_HOST_NODE_PARAMS>) -> Result<Operation> {
    let call = parameters.read()?;
    ensure!(call.fn_.is_some());
    Ok(Operation::HostFunction(Kept(call)))
}

fn kernel(driver: &mut Locked, parameters: Ptr<CUDA_KERNEL_NODE_PARAMS>) -> Result<Operation> {
    let it = parameters.read()?;
    let grid = [it.gridDimX, it.gridDimY, it.gridDimZ];
    let block = [it.blockDimX, it.blockDimY, it.blockDimZ];
    let geometry = Geometry::new(grid, block, it.sharedMemBytes);
    // SAFETY: these two fields mean what the last two parameters of `cuLaunchKernel` do.
    let (pointers, extra) = unsafe { (Ptr::new(it.kernelParams), Ptr::new(it.extra)) };
    let launch = super::launch::prepare(driver, Id::of(it.func), geometry, pointers, extra)?;
    Ok(Operation::Kernel(launch.into()))
}

fn describe(launch: &KernelLaunch) -> CUDA_KERNEL_NODE_PARAMS {
    let Geometry {
        grid,
        block,
        dynamic_shared,
        ..
    } = launch.geometry;
    CUDA_KERNEL_NODE_PARAMS {
        func: launch.function.handle(),
        gridDimX: grid[0],
        gridDimY: grid[1],
        gridDimZ: grid[2],
        blockDimX: block[0],
        blockDimY: block[1],
        blockDimZ: block[2],
        sharedMemBytes: dynamic_shared,
        kernelParams: launch.parameter_pointers(),
        ctx: launch.context.handle(),
        ..Default::default()
    }
}

pub fn cuGraphNodeGetType(
    driver: &mut Locked,
    node: Id<Node>,
    out: Ptr<CUgraphNodeType>,
) -> Result {
    out.write(driver.node(node)?.operation.node_type())
}

pub fn cuGraphAddEmptyNode(
    driver: &mut Locked,
    out: Ptr<CUgraphNode>,
    graph: Id<Graph>,
    after: Ptr<CUgraphNode>,
    count: usize,
) -> Result {
    add(driver, out, graph, after, count, Operation::Nothing)
}

pub fn cuGraphAddMemcpyNode(
    driver: &mut Locked,
    out: Ptr<CUgraphNode>,
    graph: Id<Graph>,
    after: Ptr<CUgraphNode>,
    count: usize,
    parameters: Ptr<CUDA_MEMCPY3D>,
    _: CUcontext,
) -> Result {
    let operation = memcpy(driver, parameters)?;
    add(driver, out, graph, after, count, operation)
}

pub fn cuGraphMemcpyNodeGetParams(
    driver: &mut Locked,
    node: Id<Node>,
    out: Ptr<CUDA_MEMCPY3D>,
) -> Result {
    match &driver.node(node)?.operation {
        Operation::Copy(copy) => out.write(copy.description.0),
        _ => Err(wrong_type()),
    }
}

pub fn cuGraphMemcpyNodeSetParams(
    driver: &mut Locked,
    node: Id<Node>,
    parameters: Ptr<CUDA_MEMCPY3D>,
) -> Result {
    let operation = memcpy(driver, parameters)?;
    replace(&mut driver.node(node)?.operation, operation)
}

pub fn cuGraphExecMemcpyNodeSetParams(
    driver: &mut Locked,
    id: Id<Executable>,
    node: Id<Node>,
    parameters: Ptr<CUDA_MEMCPY3D>,
    _: CUcontext,
) -> Result {
    let operation = memcpy(driver, parameters)?;
    replace(&mut driver.executable(id)?.step(node)?.operation, operation)
}

pub fn cuGraphAddMemsetNode(
    driver: &mut Locked,
    out: Ptr<CUgraphNode>,
    graph: Id<Graph>,
    after: Ptr<CUgraphNode>,
    count: usize,
    parameters: Ptr<CUDA_MEMSET_NODE_PARAMS>,
    _: CUcontext,
) -> Result {
    let operation = memset(driver, parameters)?;
    add(driver, out, graph, after, count, operation)
}

pub fn cuGraphMemsetNodeGetParams(
    driver: &mut Locked,
    node: Id<Node>,
    out: Ptr<CUDA_MEMSET_NODE_PARAMS>,
) -> Result {
    match &driver.node(node)?.operation {
        Operation::Fill(fill) => out.write(fill.description),
        _ => Err(wrong_type()),
    }
}

pub fn cuGraphMemsetNodeSetParams(
    driver: &mut Locked,
    node: Id<Node>,
    parameters: Ptr<CUDA_MEMSET_NODE_PARAMS>,
) -> Result {
    let operation = memset(driver, parameters)?;
    replace(&mut driver.node(node)?.operation, operation)
}

pub fn cuGraphExecMemsetNodeSetParams(
    driver: &mut Locked,
    id: Id<Executable>,
    node: Id<Node>,
    parameters: Ptr<CUDA_MEMSET_NODE_PARAMS>,
    _: CUcontext,
) -> Result {
    let operation = memset(driver, parameters)?;
    replace(&mut driver.executable(id)?.step(node)?.operation, operation)
}

pub fn cuGraphAddHostNode(
    driver: &mut Locked,
    out: Ptr<CUgraphNode>,
    graph: Id<Graph>,
    after: Ptr<CUgraphNode>,
    count: usize,
    parameters: Ptr<CUDA_HOST_NODE_PARAMS>,
) -> Result {
    let operation = host(parameters)?;
    add(driver, out, graph, after, count, operation)
}

pub fn cuGraphHostNodeGetParams(
    driver: &mut Locked,
    node: Id<Node>,
    out: Ptr<CUDA_HOST_NODE_PARAMS>,
) -> Result {
    match &driver.node(node)?.operation {
        Operation::HostFunction(call) => out.write(call.0),
        _ => Err(wrong_type()),
    }
}

pub fn cuGraphHostNodeSetParams(
    driver: &mut Locked,
    node: Id<Node>,
    parameters: Ptr<CUDA_HOST_NODE_PARAMS>,
) -> Result {
    let operation = host(parameters)?;
    replace(&mut driver.node(node)?.operation, operation)
}

pub fn cuGraphExecHostNodeSetParams(
    driver: &mut Locked,
    id: Id<Executable>,
    node: Id<Node>,
    parameters: Ptr<CUDA_HOST_NODE_PARAMS>,
) -> Result {
    let operation = host(parameters)?;
    replace(&mut driver.executable(id)?.step(node)?.operation, operation)
}

pub fn cuGraphAddKernelNode_v2(
    driver: &mut Locked,
    out: Ptr<CUgraphNode>,
    graph: Id<Graph>,
    after: Ptr<CUgraphNode>,
    count: usize,
    parameters: Ptr<CUDA_KERNEL_NODE_PARAMS>,
) -> Result {
    let operation = kernel(driver, parameters)?;
    add(driver, out, graph, after, count, operation)
}

pub fn cuGraphKernelNodeGetParams_v2(
    driver: &mut Locked,
    node: Id<Node>,
    out: Ptr<CUDA_KERNEL_NODE_PARAMS>,
) -> Result {
    match &driver.node(node)?.operation {
        Operation::Kernel(launch) => out.write(describe(launch)),
        _ => Err(wrong_type()),
    }
}

pub fn cuGraphKernelNodeSetParams_v2(
    driver: &mut Locked,
    node: Id<Node>,
    parameters: Ptr<CUDA_KERNEL_NODE_PARAMS>,
) -> Result {
    let operation = kernel(driver, parameters)?;
    replace(&mut driver.node(node)?.operation, operation)
}

pub fn cuGraphExecKernelNodeSetParams_v2(
    driver: &mut Locked,
    id: Id<Executable>,
    node: Id<Node>,
    parameters: Ptr<CUDA_KERNEL_NODE_PARAMS>,
) -> Result {
    let operation = kernel(driver, parameters)?;
    replace(&mut driver.executable(id)?.step(node)?.operation, operation)
}
