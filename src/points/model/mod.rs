//! Models of how the points moved. Distances agree only within a patch if the points bend or are
//! seen in perspective, so a model carries the patch outward, and says how likely the result is.

mod association;
mod estimator;
mod fitting;
mod odds;
mod plain;
mod rules;
mod similarity;
mod warp;

pub use estimator::ByModel;
pub use odds::volumes;
pub use plain::narrowed;
pub use rules::{Found, Placement, Rules};
pub use warp::Basis;
