//! Synchronisation: makes the pairwise relations of many inputs agree along cycles.
//!
//! The [`routes`] through third inputs are second opinions on a pair. The [`forest`] of the strongest
//! pairs has no cycle to break, and so relates all inputs of a tree without contradiction. Where the
//! relations are maps between nodes, that is only the start: [`labels`] then matches each input
//! against a mean of others, its [`witnesses`].

mod beam;
mod forest;
mod group;
mod labels;
mod maps;
mod mean_graph;
mod presence;
mod routes;
mod tuning;
mod witnesses;

pub use beam::{Beam, Path, suits_beam};
pub use forest::{Forest, Link};
pub use group::{Labelled, Search};
pub use labels::label_all;
pub use maps::{PairMap, partners};
pub use mean_graph::Graphs;
pub use routes::{Relations, Routes};
pub use tuning::WITNESSES;
pub use witnesses::{Inputs, Weighing, Witnesses};
