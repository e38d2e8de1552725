//! Graphs, their nodes, and their executable form.

use std::collections::{HashMap, HashSet};

use super::{Driver, Id};
use crate::error::{Result, ensure, invalid};
use crate::work::Operation;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Id<Node>>,
}

#[derive(Clone)]
pub struct Node {
    pub graph: Id<Graph>,
    pub operation: Operation,
    pub dependencies: Vec<Id<Node>>,
    pub cloned_from: Option<Id<Node>>,
}

/// The work of a graph, in an order that respects every dependency.
pub struct Executable {
    pub flags: u64,
    pub steps: Vec<Step>,
}

impl Executable {
    pub fn step(&mut self, node: Id<Node>) -> Result<&mut Step> {
        let found = self.steps.iter_mut().find(|step| step.node == node);
        found.ok_or_else(|| invalid("the node is not part of this executable graph"))
    }
}

pub struct Step {
    pub node: Id<Node>,
    pub operation: Operation,
    pub enabled: bool,
}

/// A dependency: the node that runs first, and the one that waits for it.
pub type Edge = (Id<Node>, Id<Node>);

// The graph calls answer an unknown handle with CUDA_ERROR_INVALID_VALUE.
impl Driver {
    pub fn graph(&self, id: Id<Graph>) -> Result<&Graph> {
        self.graphs.get(id).map_err(|_| invalid("no such graph"))
    }

    pub fn node(&mut self, id: Id<Node>) -> Result<&mut Node> {
        self.nodes.get_mut(id).map_err(|_| invalid("no such node"))
    }

    pub fn executable(&mut self, id: Id<Executable>) -> Result<&mut Executable> {
        let found = self.executables.get_mut(id);
        found.map_err(|_| invalid("no such executable graph"))
    }

    pub fn check_member(&mut self, graph: Id<Graph>, node: Id<Node>) -> Result {
        ensure!(
            self.node(node)?.graph == graph,
            "the node belongs to another graph"
        );
        Ok(())
    }

    pub fn add_node(
        &mut self,
        graph: Id<Graph>,
        dependencies: Vec<Id<Node>>,
        operation: Operation,
    ) -> Result<Id<Node>> {
        self.graph(graph)?;
        let mut seen = HashSet::new();
        for &dependency in &dependencies {
            self.check_member(graph, dependency)?;
            ensure!(seen.insert(dependency), "a dependency is listed twice");
        }
        let node = self.nodes.insert(Node {
            graph,
            operation,
            dependencies,
            cloned_from: None,
        });
        self.graphs.get_mut(graph)?.nodes.push(node);
        Ok(node)
    }

    pub fn destroy_graph(&mut self, id: Id<Graph>) -> Result {
        self.graph(id)?;
        for node in self.graphs.remove(id)?.nodes {
            self.nodes.remove(node)?;
        }
        Ok(())
    }

    pub fn edges(&self, graph: Id<Graph>) -> Result<Vec<Edge>> {
        let mut edges = Vec::new();
        for &to in &self.graph(graph)?.nodes {
            let dependencies = &self.nodes.get(to)?.dependencies;
            edges.extend(dependencies.iter().map(|&from| (from, to)));
        }
        Ok(edges)
    }

    /// The nodes that nothing depends on.
    pub fn leaves(&self, graph: Id<Graph>) -> Result<Vec<Id<Node>>> {
        let inner: HashSet<_> = self.edges(graph)?.iter().map(|edge| edge.0).collect();
        let nodes = self.graph(graph)?.nodes.iter().copied();
        Ok(nodes.filter(|node| !inner.contains(node)).collect())
    }

    /// Sorts a graph's nodes so that each follows its dependencies.
    pub fn steps(&self, graph: Id<Graph>) -> Result<Vec<Step>> {
        let nodes = &self.graph(graph)?.nodes;
        let mut blockers: HashMap<_, usize> = HashMap::new();
        let mut dependents: HashMap<_, Vec<_>> = HashMap::new();
        for (from, to) in self.edges(graph)? {
            *blockers.entry(to).or_default() += 1;
            dependents.entry(from).or_default().push(to);
        }
        // Taking the newest ready node first makes a forgotten dependency show.
        let mut ready = nodes.clone();
        ready.retain(|node| !blockers.contains_key(node));
        let mut steps = Vec::new();
        while let Some(node) = ready.pop() {
            steps.push(Step {
                node,
                operation: self.nodes.get(node)?.operation.clone(),
                enabled: true,
            });
            for dependent in dependents.remove(&node).unwrap_or_default() {
                let left = blockers.entry(dependent).or_default();
                *left -= 1;
                if *left == 0 {
                    ready.push(dependent);
                }
            }
        }
        ensure!(steps.len() == nodes.len(), "the graph has a cycle");
        Ok(steps)
    }
}
