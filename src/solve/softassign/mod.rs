//! Softassign (Gold and Rangarajan, 1996): a soft map X follows the gradient while the temperature
//! falls, and Sinkhorn's scaling keeps it a matching. It is for energies that are not concave, on
//! which full steps stop at the first map they reach.
//!
//! The `sparse` iterate keeps a few pairs for each node, and spreads from those that stand out. The
//! `dense` one keeps all pairs in play, and so finds a match in which none does.

mod dense;
mod iterate;
mod sinkhorn;
mod smooth;
mod sparse;

pub use dense::{DENSE_MATRICES, dense_softassign};
pub use iterate::Iterate;
pub use sinkhorn::sinkhorn;
pub use smooth::smooth;
pub use sparse::{SPARSE_BYTES, sparse_softassign};
