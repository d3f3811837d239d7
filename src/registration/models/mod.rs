//! Models of how the points moved. Distances agree only within a patch if the points bend or are
//! seen in perspective, so a model carries the patch outward, and says how likely the result is.

mod epipolar;
mod estimator;
mod fitting;
mod mean_shape;
mod motion;
mod odds;
mod plain;
mod rules;
mod similarity;
mod tuning;
mod warp;

pub use estimator::ModelEstimator;
pub use mean_shape::{MeanShape, PointSets};
pub use motion::{Motion, Procrustes};
pub use odds::volumes;
pub use plain::narrowed;
pub use rules::{FittedModel, Found, Rules};
pub use tuning::{FEWEST_FOR_WARP, MOST_OFFERS};
pub use warp::Basis;
