//! From pairs of points to a motion.

mod deform;
mod motion;

pub use deform::{Deformation, Tiles};
pub use motion::{BestTurn, Motion};
