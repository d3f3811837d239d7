//! Energies and their gradients.
//!
//! The searches work on a *cost*: the energy up to a constant and a positive factor, chosen so that
//! gradients are about 1 whatever the caller's units. Gradients are in single precision, and may
//! differ from the true ones by offsets of rows and columns that no matching feels.

mod adjacency;
mod affinity;
mod cost;
mod exact_gradient;
mod factors;
mod general;
mod gradient;
mod lines;
mod low_rank;
mod pairwise;
mod shared_targets;
mod sketch;
mod split;
#[cfg(test)]
mod tests;
mod tuning;
mod value;

pub use adjacency::Adjacencies;
pub use affinity::{largest_magnitude, shrink_for};
pub use cost::Energy;
pub use exact_gradient::ExactGradient;
pub use factors::Factors;
pub use general::General;
pub use gradient::Gradient;
pub use low_rank::{CELL, LowRank, Overlap};
pub use pairwise::Pairwise;
pub use sketch::{Sketch, orthonormal};
pub use split::ListedGradient;
pub use tuning::RANK;
pub use value::{general_value, linear_value, pairwise_value, pairwise_value_in, term};
