//! From pairs of points to a motion.
//!
//! [`consensus`] finds motions among pairs of which most are false, and [`models`] fit and weigh
//! them. [`icp`] and [`deform`] bring surfaces closer, rigidly or not. [`surfaces`] joins the first
//! and the third for raw scans. [`mirror`] says which turns and reflections are believed.

mod cloud;
mod consensus;
mod deform;
mod icp;
mod mirror;
mod models;
mod surfaces;

pub use cloud::{PointCloud, SPACE, distance, median};
pub use consensus::{Consensus, ConsensusSettings, near_copies};
pub use deform::{Deformation, Extent, Tiles, Trial};
pub use icp::{Correspondence, IcpFit, IcpSettings, icp};
pub use mirror::{MISFIT_NOISE, TurnLimits, mirror_penalty};
pub use models::{Basis, FittedModel, Found, ModelEstimator, Motion, Procrustes, Rules};
pub use models::{FEWEST_FOR_WARP, MOST_OFFERS, narrowed, volumes};
pub use models::{MeanShape, PointSets};
pub use surfaces::many::{Assembly, Placement, Proposal, ScanSet};
pub use surfaces::{Registration, SurfaceSettings, drop_repeats};
pub use surfaces::{register_scans, register_surfaces, registration_bytes};
