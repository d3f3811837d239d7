//! The edit path of a map.

use super::costs::EditCosts;
use super::graph::LabelledGraph;
use crate::base::{Listed, Matrix, UNMATCHED, choice, inverse_map, record};

choice! {
    /// What an edit does.
    EditKind {
        /// Gives a node the label of its target.
        SubstituteNode = "substitute_node",
        /// Removes a source node.
        DeleteNode = "delete_node",
        /// Adds a target node.
        InsertNode = "insert_node",
        /// Gives an edge the label of its target.
        SubstituteEdge = "substitute_edge",
        /// Removes a source edge.
        DeleteEdge = "delete_edge",
        /// Adds a target edge.
        InsertEdge = "insert_edge",
    }
}

record! {
    /// One step from the source graph to the target.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Edit {
        /// What it does.
        pub kind: EditKind,
        /// The two ends of the source's edge, or its node twice. [`UNMATCHED`](crate::UNMATCHED) for an insertion.
        pub source: Vec<u32>,
        /// The same in the target. [`UNMATCHED`](crate::UNMATCHED) for a deletion.
        pub target: Vec<u32>,
        /// What it costs.
        pub cost: f64,
    }
}

impl Listed for Edit {}

impl Default for Edit {
    fn default() -> Self {
        Self { kind: EditKind::DeleteNode, source: NONE.into(), target: NONE.into(), cost: 0.0 }
    }
}

const NONE: [u32; 2] = [UNMATCHED; 2];

/// Visits the kind, the source, the target and the cost of each edit, in an order in which they can
/// be carried out. `linear` adds to the cost of matching two nodes.
pub fn for_each_edit(
    [a, b]: [&LabelledGraph; 2],
    (costs, linear): (&EditCosts, Option<&Matrix>),
    map: &[u32],
    mut visit: impl FnMut(EditKind, [u32; 2], [u32; 2], f64),
) {
    let (owners, EditCosts { nodes, edges, directed }) = (inverse_map(map, b.nodes()), *costs);
    let is_kept = |from: f64, to: f64| from != 0.0 && to != 0.0 && edges.saving(from, to) >= 0.0;
    for (ends, from) in a.edges(directed) {
        let (images, to) = image(ends, map, b);
        if !is_kept(from, to) {
            visit(EditKind::DeleteEdge, ends, NONE, edges.alone(0, from));
        } else if from != to || edges.substitute(from, to) != 0.0 {
            visit(EditKind::SubstituteEdge, ends, images, edges.substitute(from, to));
        }
    }
    for ((i, &j), &from) in (0..).zip(map).zip(&a.labels) {
        let Some(&to) = b.labels.get(j as usize) else {
            visit(EditKind::DeleteNode, [i; 2], NONE, nodes.alone(0, from));
            continue;
        };
        let own = linear.map_or(0.0, |linear| linear[(i as usize, j as usize)]);
        let cost = nodes.substitute(from, to) + own;
        if from != to || cost != 0.0 {
            visit(EditKind::SubstituteNode, [i; 2], [j; 2], cost);
        }
    }
    for (j, &to) in
        (0..).zip(&b.labels).filter(|node: &(u32, _)| owners[node.0 as usize] == UNMATCHED)
    {
        visit(EditKind::InsertNode, NONE, [j; 2], nodes.alone(1, to));
    }
    for (ends, to) in
        b.edges(directed).filter(|&(ends, to)| !is_kept(image(ends, &owners, a).1, to))
    {
        visit(EditKind::InsertEdge, NONE, ends, edges.alone(1, to));
    }
}

/// The source's edges that `map` takes onto edges with the same label.
pub fn common_edges<'a>(
    [a, b]: [&'a LabelledGraph; 2],
    directed: bool,
    map: &'a [u32],
) -> impl Iterator<Item = [u32; 2]> + 'a {
    a.edges(directed)
        .filter(move |&(ends, label)| image(ends, map, b).1 == label)
        .map(|edge| edge.0)
}

/// Where two `ends` go, and the label of the edge there.
fn image(ends: [u32; 2], map: &[u32], onto: &LabelledGraph) -> ([u32; 2], f64) {
    let images = ends.map(|i| map[i as usize]);
    (images, if images.contains(&UNMATCHED) { 0.0 } else { onto.edge(images) })
}
