//! Graphs with labels on their nodes and edges. A partial map fixes an edit path, whose cost is a
//! constant less what its pairs and its kept edges save: a sum of sparse [`Terms`](super::Terms).

mod costs;
mod counting;
mod edits;
mod gains;
mod graph;
mod pair;

pub use costs::EditCosts;
pub use counting::counting_bound;
pub use edits::{Edit, EditKind, common_edges, for_each_edit};
pub use graph::{LabelledGraph, Link, given_labels, label_classes, require_labels};
pub use pair::Labelled;
