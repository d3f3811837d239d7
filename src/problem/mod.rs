//! What is to be matched. A [`Problem`] is the caller's own; the searches take it as a
//! [`DenseProblem`] with its energies, or as a [`Network`]. Nodes with weights make a
//! [`coupling`], and [`labelled`] graphs a sum of sparse [`Terms`].

mod candidates;
pub mod coupling;
mod dense;
mod description;
mod energy;
mod gaps;
mod held_pairs;
mod hints;
mod huge_values;
pub mod labelled;
mod levels;
mod network;
pub mod partial;
mod quadratic_terms;
mod reduction;
mod terms;
mod tuning;

pub use candidates::{Listing, listings};
pub use dense::DenseProblem;
pub use description::{Problem, graph_sizes};
pub use energy::{
    Adjacencies, CELL, Energy, ExactGradient, Factors, General, Gradient, ListedGradient, LowRank,
    Overlap, Pairwise, RANK, Sketch, general_value, largest_magnitude, linear_value,
    pairwise_value, shrink_for,
};
pub use gaps::{LongSum, Magnitudes, Narrowing, best_at_any_width};
pub use held_pairs::HeldPairs;
pub use hints::Hints;
pub use huge_values::{despite_huge_values, has_huge_values, without_huge_values};
pub use levels::{centre_and_spread, typical_weight};
pub use network::{
    GradientRow, Graph, Network, NetworkMap, Supported, WINDOW, agreement, keep_first, reach,
    sharpened, skeletons, widened,
};
pub use quadratic_terms::quadratic_terms;
pub use reduction::{Reduction, require_costs, require_nodes};
pub use terms::{Terms, grain};
pub use tuning::{COST_IN_UNLIKENESS, GAP_WIDTHS, HARMLESS_GAP, WIDEST};
