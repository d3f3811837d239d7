//! Pair exchange: two sources trade their targets.
//!
//! On a network the gradient names the few exchanges that can gain, and each costs only as much as
//! its nodes have links. On dense matrices any can, so tabu search keeps the change of every one.

mod population;
mod sparse;
mod tabu;

pub use population::evolve;
pub use sparse::{exchange, rivals};
pub use tabu::Tabu;
