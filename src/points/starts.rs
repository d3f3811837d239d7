//! Starts that local seeds do not give: for clouds with few outliers, and for candidates of which
//! so few are true that no two of those are neighbours.

use super::tuning::{
    CONSENSUS_ANCHORS, CONSENSUS_BATCH, CONSENSUS_TOLERANCE, POOL, WHOLE_SAMPLES, WHOLE_STARTS,
};
use crate::base::{Matrix, Result, Run};
use crate::graphs::whole_start;
use crate::options::{Options, Strategy};
use crate::problem::Pairwise;
use crate::problem::partial::{AllowedPairs, Pair};
use crate::registration::{Consensus, ConsensusSettings, PointCloud, Rules};

/// The peak of [`whole`] for clouds of `n` and `m` points.
pub fn whole_bytes(n: usize, m: usize) -> f64 {
    8.0 * Pairwise::bytes(n.min(WHOLE_SAMPLES), m.min(WHOLE_SAMPLES))
}

/// A race on the distortion, between well-spread samples of the two clouds. The target is `scale`
/// times larger.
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

/// The consensus of the likelier of the `listed` pairs. It is empty beyond three dimensions.
pub fn consensus_of<'a>(rules: &Rules<'a>, listed: &AllowedPairs, seed: u64) -> Consensus<'a> {
    let points = rules.clouds.map(|cloud| &cloud.places[..]);
    let likelier = |i| listed.targets(i).filter(|x| x.1 <= 1e-9).map(move |(j, _)| [i, j]);
    let settings = ConsensusSettings {
        tolerance: CONSENSUS_TOLERANCE,
        cosine_tolerance: 0.0,
        known_scale: Some(rules.same_units),
        estimated_scales: rules.fits_scale.then_some(0.0..f64::INFINITY),
        limits: rules.limits.widened(),
        most_candidates: POOL,
        seed,
    };
    Consensus::new(points, None, (0..points[0].len() as u32).flat_map(likelier).collect(), settings)
}

/// How many batches of anchors `consensus` is worth.
pub fn consensus_batches(consensus: &Consensus) -> usize {
    consensus
        .len()
        .div_ceil(CONSENSUS_ANCHORS.0)
        .min(CONSENSUS_ANCHORS.1)
        .div_ceil(CONSENSUS_BATCH.0)
}

/// The best cliques around the anchors of one `batch`.
pub fn cliques(consensus: &Consensus, batch: usize, run: &Run) -> Result<Vec<Vec<Pair>>> {
    let (anchors, best) = CONSENSUS_BATCH;
    let hypotheses = consensus.hypotheses(batch * anchors..(batch + 1) * anchors, run)?;
    Ok(hypotheses.into_iter().take(best).map(|hypothesis| hypothesis.clique).collect())
}
