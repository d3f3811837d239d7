//! The Gromov-Wasserstein problem: the paper's energy on couplings T ≥ 0 whose rows and columns sum
//! to the weights of the nodes. Its loss is Σ (A_ik − B_jl)² T_ij T_kl.
//!
//! A coupling is a list of flows. If only a share of the mass moves, each side has one more node,
//! the *reservoir*, which takes what the other side keeps.

mod axes;
mod description;
mod exact;
mod factors;
mod gradient;
mod level;
mod levels;
mod linear;
mod loss;
mod marginals;
mod side;
mod space;
mod tuning;
mod weighted;

pub use description::CouplingProblem;
pub use exact::Exact;
pub use factors::factor_bytes;
pub use gradient::{Linearisation, block_entries};
pub use level::Level;
pub use levels::{Levels, Spectra};
pub use space::Space;
pub use weighted::Weighted;
