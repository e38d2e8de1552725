//! The shape of graphs: nodes and the dependencies between them.

use std::collections::{HashMap, HashSet};

use super::prelude::*;
use crate::state::graph::{Edge, Graph, Node};

pub fn cuGraphCreate(driver: &mut Locked, out: Ptr<CUgraph>, flags: u32) -> Result {
    ensure!(flags == 0 && !out.is_null());
    out.write(driver.graphs.insert(Graph::default()).handle())
}

pub fn cuGraphDestroy(driver: &mut Locked, graph: Id<Graph>) -> Result {
    driver.destroy_graph(graph)
}

pub fn cuGraphClone(driver: &mut Locked, out: Ptr<CUgraph>, original: Id<Graph>) -> Result {
    out.check()?;
    let nodes = driver.graph(original)?.nodes.clone();
    let edges = driver.edges(original)?;
    let clone = driver.graphs.insert(Graph::default());
    let mut twins = HashMap::new();
    for node in nodes {
        let operation = driver.node(node)?.operation.clone();
        let twin = driver.add_node(clone, Vec::new(), operation)?;
        driver.node(twin)?.cloned_from = Some(node);
        twins.insert(node, twin);
    }
    for (from, to) in edges {
        driver.node(twins[&to])?.dependencies.push(twins[&from]);
    }
    out.write(clone.handle())
}

pub fn cuGraphNodeFindInClone(
    driver: &mut Locked,
    out: Ptr<CUgraphNode>,
    original: Id<Node>,
    clone: Id<Graph>,
) -> Result {
    let mut nodes = driver.nodes.iter();
    let found = nodes.find(|(_, node)| node.graph == clone && node.cloned_from == Some(original));
    out.write(found.ok_or(CUDA_ERROR_INVALID_VALUE)?.0.handle())
}

pub fn cuGraphDestroyNode(driver: &mut Locked, id: Id<Node>) -> Result {
    let graph = driver.node(id)?.graph;
    driver.graphs.get_mut(graph)?.nodes.retain(|&it| it != id);
    for node in driver.nodes.values_mut() {
        node.dependencies.retain(|&it| it != id);
    }
    driver.nodes.remove(id).map(drop)
}

/// Answers a query for lists: with their length if the arrays are null, else with as many entries
/// as the arrays hold.
fn report<const N: usize>(
    rows: Vec<[Id<Node>; N]>,
    columns: [Ptr<CUgraphNode>; N],
    edge_data: Ptr<CUgraphEdgeData>,
    count: Ptr<usize>,
) -> Result {
    if columns.iter().all(|column| column.is_null()) {
        return count.write(rows.len());
    }
    let capacity = count.read()?;
    for index in 0..capacity {
        let row = rows.get(index).unwrap_or(&[Id::NULL; N]);
        for (column, node) in columns.iter().zip(row) {
            column.at(index).write(node.handle())?;
        }
        edge_data
            .at(index)
            .write_if_wanted(CUgraphEdgeData::default());
    }
    count.write(capacity.min(rows.len()))
}

pub fn cuGraphGetNodes(
    driver: &mut Locked,
    graph: Id<Graph>,
    out: Ptr<CUgraphNode>,
    count: Ptr<usize>,
) -> Result {
    let nodes = driver.graph(graph)?.nodes.iter().map(|&node| [node]);
    report(nodes.collect(), [out], Ptr::null(), count)
}

pub fn cuGraphGetRootNodes(
    driver: &mut Locked,
    graph: Id<Graph>,
    out: Ptr<CUgraphNode>,
    count: Ptr<usize>,
) -> Result {
    let waiting: HashSet<_> = driver.edges(graph)?.iter().map(|edge| edge.1).collect();
    let nodes = driver.graph(graph)?.nodes.iter();
    let roots = nodes
        .filter(|node| !waiting.contains(node))
        .map(|&node| [node]);
    report(roots.collect(), [out], Ptr::null(), count)
}

pub fn cuGraphGetEdges(
    driver: &mut Locked,
    graph: Id<Graph>,
    from: Ptr<CUgraphNode>,
    to: Ptr<CUgraphNode>,
    count: Ptr<usize>,
) -> Result {
    cuGraphGetEdges_v2(driver, graph, from, to, Ptr::null(), count)
}

pub fn cuGraphGetEdges_v2(
    driver: &mut Locked,
    graph: Id<Graph>,
    from: Ptr<CUgraphNode>,
    to: Ptr<CUgraphNode>,
    data: Ptr<CUgraphEdgeData>,
    count: Ptr<usize>,
) -> Result {
    let edges = driver.edges(graph)?.into_iter().map(Into::into);
    report(edges.collect(), [from, to], data, count)
}

pub fn cuGraphNodeGetDependencies(
    driver: &mut Locked,
    node: Id<Node>,
    out: Ptr<CUgraphNode>,
    count: Ptr<usize>,
) -> Result {
    cuGraphNodeGetDependencies_v2(driver, node, out, Ptr::null(), count)
}

pub fn cuGraphNodeGetDependencies_v2(
    driver: &mut Locked,
    node: Id<Node>,
    out: Ptr<CUgraphNode>,
    data: Ptr<CUgraphEdgeData>,
    count: Ptr<usize>,
) -> Result {
    let dependencies = driver.node(node)?.dependencies.iter().map(|&it| [it]);
    report(dependencies.collect(), [out], data, count)
}

pub fn cuGraphNodeGetDependentNodes(
    driver: &mut Locked,
    node: Id<Node>,
    out: Ptr<CUgraphNode>,
    count: Ptr<usize>,
) -> Result {
    cuGraphNodeGetDependentNodes_v2(driver, node, out, Ptr::null(), count)
}

pub fn cuGraphNodeGetDependentNodes_v2(
    driver: &mut Locked,
    node: Id<Node>,
    out: Ptr<CUgraphNode>,
    data: Ptr<CUgraphEdgeData>,
    count: Ptr<usize>,
) -> Result {
    let graph = driver.node(node)?.graph;
    let edges = driver.edges(graph)?.into_iter();
    let dependents = edges.filter(|edge| edge.0 == node).map(|edge| [edge.1]);
    report(dependents.collect(), [out], data, count)
}

/// Reads edges that must all be in the graph already, or must all be new to it.
fn read_edges(
    driver: &mut Locked,
    graph: Id<Graph>,
    ends: [Ptr<CUgraphNode>; 2],
    data: Ptr<CUgraphEdgeData>,
    count: usize,
    existing: bool,
) -> Result<Vec<Edge>> {
    driver.graph(graph)?;
    let mut edges = Vec::new();
    for index in 0..count {
        let from = Id::of(ends[0].at(index).read()?);
        let to = Id::of(ends[1].at(index).read()?);
        driver.check_member(graph, from)?;
        driver.check_member(graph, to)?;
        ensure!(from != to && !edges.contains(&(from, to)));
        ensure!(driver.node(to)?.dependencies.contains(&from) == existing);
        // Absent data, or all zeros, means an ordinary edge.
        let options = data.at(index).cast::<u64>().read().unwrap_or(0);
        if options != 0 {
            return Err(not_emulated("programmatic dependencies"));
        }
        edges.push((from, to));
    }
    Ok(edges)
}

pub fn cuGraphAddDependencies(
    driver: &mut Locked,
    graph: Id<Graph>,
    from: Ptr<CUgraphNode>,
    to: Ptr<CUgraphNode>,
    count: usize,
) -> Result {
    cuGraphAddDependencies_v2(driver, graph, from, to, Ptr::null(), count)
}

pub fn cuGraphAddDependencies_v2(
    driver: &mut Locked,
    graph: Id<Graph>,
    from: Ptr<CUgraphNode>,
    to: Ptr<CUgraphNode>,
    data: Ptr<CUgraphEdgeData>,
    count: usize,
) -> Result {
    for (from, to) in read_edges(driver, graph, [from, to], data, count, false)? {
        driver.node(to)?.dependencies.push(from);
    }
    Ok(())
}

pub fn cuGraphRemoveDependencies(
    driver: &mut Locked,
    graph: Id<Graph>,
    from: Ptr<CUgraphNode>,
    to: Ptr<CUgraphNode>,
    count: usize,
) -> Result {
    cuGraphRemoveDependencies_v2(driver, graph, from, to, Ptr::null(), count)
}

pub fn cuGraphRemoveDependencies_v2(
    driver: &mut Locked,
    graph: Id<Graph>,
    from: Ptr<CUgraphNode>,
    to: Ptr<CUgraphNode>,
    data: Ptr<CUgraphEdgeData>,
    count: usize,
) -> Result {
    for (from, to) in read_edges(driver, graph, [from, to], data, count, true)? {
        driver.node(to)?.dependencies.retain(|&it| it != from);
    }
    Ok(())
}
