use super::search::Found;
use crate::base::{Run, StopReason, record};
use crate::problem::labelled::{Edit, Labelled, common_edges, for_each_edit};

record! {
    /// How one labelled graph becomes another.
    #[derive(Clone, Debug, PartialEq)]
    pub struct EditPath {
        /// What the edits cost. For a common subgraph, the number of edges that only one graph has.
        pub distance: f64,
        /// For each source node its target, or [`UNMATCHED`](crate::UNMATCHED) if it is deleted.
        pub map: Vec<u32>,
        /// In an order in which they can be carried out.
        pub edits: Vec<Edit>,
        /// The source's edges that `map` takes onto edges with the same label.
        pub common_edges: Vec<[u32; 2]>,
        /// No map has a lower distance than this.
        pub lower_bound: f64,
        /// Whether `distance` is proven to be the least.
        pub optimal: bool,
        /// Why the job ended.
        pub stop_reason: StopReason,
    }
}

impl EditPath {
    pub(super) fn new(pair: &Labelled, found: &Found, run: &Run) -> Self {
        let (map, mut edits) = (pair.named(&found.map), Vec::new());
        for_each_edit(
            pair.given,
            (&pair.costs, pair.problem.linear),
            &map,
            |kind, source, target, cost| {
                edits.push(Edit { kind, source: source.into(), target: target.into(), cost });
            },
        );
        Self {
            distance: found.distance,
            common_edges: common_edges(pair.given, pair.costs.directed, &map).collect(),
            map,
            edits,
            lower_bound: found.lower_bound,
            optimal: found.is_optimal,
            stop_reason: run.stop_reason(),
        }
    }
}
