//! Two samplings of one surface or curve, in which no point has an exact partner. One attempt thins
//! both, matches their descriptors, finds a consensus, and refines the best [`poses`] by ICP. While
//! that leaves doubt, raw scans get further [`attempts`].

mod attempts;
mod descriptors;
pub mod many;
mod overlap;
mod poses;
mod returns;
mod sampling;
mod thinning;
mod tuning;

pub use attempts::{register_scans, register_surfaces};
pub use poses::{Registration, SurfaceSettings, registration_bytes};
pub use returns::drop_repeats;
