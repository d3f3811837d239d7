//! The start for clouds with few outliers: a race on the distortion.

use crate::base::{Matrix, Result, Run};
use crate::graphs::whole_start;
use crate::options::{Options, Strategy};
use crate::points::cloud::PointCloud;
use crate::points::tuning::{WHOLE_SAMPLES, WHOLE_STARTS};
use crate::problem::Pairwise;
use crate::problem::partial::Pair;

/// The peak of [`whole`] for clouds of `n` and `m` points.
pub fn whole_bytes(n: usize, m: usize) -> f64 {
    8.0 * Pairwise::bytes(n.min(WHOLE_SAMPLES), m.min(WHOLE_SAMPLES))
}

/// A matching of well-spread samples of the two clouds, of which the target is `scale` times larger.
pub fn whole(clouds: [&PointCloud; 2], scale: f64, seed: u64, run: &Run) -> Result<Vec<Pair>> {
    let samples =
        [clouds[0].spread_out(WHOLE_SAMPLES, run)?, clouds[1].spread_out(WHOLE_SAMPLES, run)?];
    let distances = |side: usize, unit: f64| {
        let (cloud, samples) = (clouds[side].affinities(), &samples[side]);
        let entry = |i: usize, k: usize| cloud.at(samples[i], samples[k]) / unit;
        Matrix::from_fn_in((samples.len(), samples.len()), run, entry)
    };
    let options = Options {
        seed,
        starts: Some(WHOLE_STARTS),
        strategy: Strategy::Race,
        ..Options::default()
    };
    let pairs = whole_start(&distances(0, 1.0)?, &distances(1, scale)?, &options, run)?;
    Ok(pairs.iter().map(|&[i, j]| [samples[0][i as usize], samples[1][j as usize]]).collect())
}
