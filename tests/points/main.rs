//! Matching sets of points.

mod awkward_input;
mod confidence;
mod descriptors;
mod lookalikes;
mod models;
mod near_copies;
mod options;
mod outliers;
mod raw_scans;
#[allow(dead_code)]
#[path = "../solver/reference.rs"]
mod reference;
mod samplings;
mod scans;
mod scene;
mod shapes;
