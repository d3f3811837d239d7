//! The estimate of the job's peak.

use super::lookalikes::lookalike_bytes;
use super::starts::whole_bytes;
use super::tuning::SAMPLES;
use crate::base::{Matching, Matrix};
use crate::options::{Candidates, Options};
use crate::problem::partial::Neighbourhoods;
use crate::registration::{Basis, PointCloud, registration_bytes};

/// The bytes of one point's offers and hypotheses, of a candidate, and of what does not grow.
const POINT_BYTES: f64 = 600.0;
const CANDIDATE_BYTES: f64 = 100.0;
const FIXED_BYTES: f64 = 1e6;

/// In bytes, for matching `x` to `y`.
pub fn peak(x: &Matrix, y: &Matrix, options: &Options) -> f64 {
    let (n, m, dimension) = (x.rows(), y.rows(), x.cols().max(y.cols()));
    let dense = usize::from(options.linear.is_some() || options.source_descriptors.is_some())
        + usize::from(matches!(options.matching, Matching::Bijective | Matching::Injective));
    let descriptors = [&options.source_descriptors, &options.target_descriptors];
    let described: usize = descriptors.into_iter().flatten().map(|rows| rows.values().len()).sum();
    FIXED_BYTES
        + PointCloud::bytes(n, dimension)
        + PointCloud::bytes(m, dimension)
        + whole_bytes(n, m).max(lookalike_bytes(n, m)).max(registration_bytes(n + m, SAMPLES.1))
        + Neighbourhoods::bytes(n, m)
        + (n + m) as f64 * POINT_BYTES
        + n as f64 * Basis::BYTES
        + 20.0 * (dense * n) as f64 * m as f64
        + 8.0 * (described + 24 * dimension * dimension) as f64
        + CANDIDATE_BYTES * options.candidates.as_ref().map_or(0, Candidates::count) as f64
}
