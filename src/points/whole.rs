//! The start for clouds with few outliers: a race on the distortion.

use super::cloud::{Cloud, distance};
use crate::base::{Matrix, Result, Run};
use crate::energy::Pairwise;
use crate::graphs::whole_start;
use crate::options::{Options, Strategy};
use crate::partial::Pair;

/// Points a side on which the wholes are matched, usually and at most, and the starts of that race.
const WHOLE_SAMPLES: (usize, usize) = (512, 4096);
const WHOLE_STARTS: usize = 32;

/// Whether two clouds of one size have the same shape as far as the spread of their radii shows.
fn are_alike(clouds: [&Cloud; 2]) -> bool {
    let [source, target] = clouds.map(|Cloud { coordinates, .. }| {
        let rows = || (0..coordinates.rows()).map(|i| coordinates.row(i));
        let mean = |c: usize| rows().map(|row| row[c]).sum::<f64>() / coordinates.rows() as f64;
        let centre: Vec<f64> = (0..coordinates.cols()).map(mean).collect();
        let moment = |power| rows().map(|row| distance(row, &centre).powi(power)).sum::<f64>();
        moment(4) / moment(2).powi(2)
    });
    (source / target - 1.0).abs() < 1e-3
}

/// A matching of well-spread samples of the two clouds.
pub fn whole(clouds: [&Cloud; 2], scale: f64, seed: u64, run: &Run) -> Result<Vec<Pair>> {
    // On a lattice, only all points together tell a copy from a shifted one.
    let [n, m] = clouds.map(|cloud| cloud.coordinates.rows());
    let count =
        if n == m && n <= WHOLE_SAMPLES.1 && are_alike(clouds) { n } else { WHOLE_SAMPLES.0 };
    let samples = [clouds[0].spread_out(count, run)?, clouds[1].spread_out(count, run)?];
    let distances = |side: usize, unit: f64| {
        let (cloud, samples) = (clouds[side].affinities(), &samples[side]);
        Matrix::from_fn_in((samples.len(), samples.len()), run, |i, k| {
            cloud.at(samples[i].0, samples[k].0) / unit
        })
    };
    let shape = (samples[0].len(), samples[1].len());
    run.require_memory("matching the wholes", 8.0 * Pairwise::bytes(shape.0, shape.1))?;
    let options = Options {
        seed,
        starts: Some(WHOLE_STARTS),
        strategy: Strategy::Race,
        ..Options::default()
    };
    let pairs = whole_start(&distances(0, 1.0)?, &distances(1, scale)?, &options, run)?;
    Ok(pairs.iter().map(|&[i, j]| [samples[0][i as usize].0, samples[1][j as usize].0]).collect())
}
