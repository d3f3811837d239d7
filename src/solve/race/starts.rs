//! Maps to start from.

use rand::seq::{SliceRandom, index};

use crate::base::random::Random;
use crate::base::vector::{best_two, sum_of, zero_prices};
use crate::base::{Matrix, Order, Result, Run, UNMATCHED};
use crate::problem::{centre_and_spread, largest_magnitude, shrink_for};

/// The paper draws its triples from this many feature points a side.
pub const FEATURES: usize = 8;
/// Anchors in a grown start: enough to pin down a rigid motion in a few dimensions.
const ANCHORS: usize = 8;

/// The paper's start. It pairs three of the first `source_features` nodes with three of the first
/// `target_features`, and sends each of the `n` source nodes to the partner of its nearest one.
pub fn sampled(
    n: usize,
    (source_features, target_features): (usize, usize),
    separation: impl Fn(usize, usize) -> f64,
    random: &mut Random,
) -> Vec<u32> {
    let count = source_features.min(target_features).min(3);
    let sources = index::sample(random, source_features, count).into_vec();
    let targets = index::sample(random, target_features, count).into_vec();
    let partner = |i| {
        let gaps = sources.iter().zip(&targets).map(|(&k, &l)| (separation(i, k), l));
        gaps.min_by(|x, y| x.0.total_cmp(&y.0)).map_or(UNMATCHED, |(_, l)| l as u32)
    };
    (0..n).map(partner).collect()
}

/// The paper's upsampling. `coarse` maps the leading nodes, and each other one of the `n` goes
/// where its nearest leading node went.
pub fn upsampled(coarse: &[u32], n: usize, separation: impl Fn(usize, usize) -> f64) -> Vec<u32> {
    let nearest = |i| {
        let gaps = coarse.iter().enumerate().map(|(k, &j)| (separation(i, k), j));
        gaps.min_by(|x, y| x.0.total_cmp(&y.0)).map_or(UNMATCHED, |(_, j)| j)
    };
    coarse.iter().copied().chain((coarse.len()..n).map(nearest)).collect()
}

/// A random map from `n` nodes into `m`, which shares targets only if there are too few.
pub fn shuffled(n: usize, m: usize, random: &mut Random) -> Vec<u32> {
    let mut targets: Vec<u32> = (0..n.max(m)).map(|j| (j % m) as u32).collect();
    targets.shuffle(random);
    targets.truncate(n);
    targets
}

/// As [`shuffled`], with only `kept` random nodes matched.
pub fn scattered(n: usize, m: usize, kept: usize, random: &mut Random) -> Vec<u32> {
    let mut map = shuffled(n, m, random);
    index::sample(random, n, n.saturating_sub(kept)).iter().for_each(|i| map[i] = UNMATCHED);
    map
}

/// Each source on the target whose affinities are distributed most like its own.
pub fn by_profiles(graphs: [&Matrix; 2], run: &Run) -> Result<Vec<u32>> {
    let (ours, theirs) = (profiles(graphs[0], run)?, profiles(graphs[1], run)?);
    let (mut misfits, mut free) = (vec![0.0; theirs[0].len()], Vec::new());
    zero_prices(&mut free, misfits.len());
    let likest = |i: usize| {
        misfits.fill(0.0);
        ours.iter()
            .zip(&theirs)
            .for_each(|(ours, theirs)| add_misfits(&mut misfits, ours[i], theirs));
        run.check_at(i).map(|()| best_two(&misfits, &free, None).column)
    };
    (0..graphs[0].rows()).map(likest).collect()
}

/// The mean and the spread of each node's row, and its covariances with the means and spreads of all.
fn profiles(graph: &Matrix, run: &Run) -> Result<[Vec<f32>; 4]> {
    let (n, shrink) = (graph.rows(), shrink_for(largest_magnitude(graph.values())));
    let of_rows = |of_row: &dyn Fn(&[f64], usize) -> f64| {
        (0..n)
            .map(|i| run.check_at(i).map(|()| of_row(graph.row(i), i) / n as f64))
            .collect::<Result<Vec<_>>>()
    };
    let standard = |values: &[f64]| {
        let (centre, spread) = centre_and_spread(values.iter().copied());
        Vec::from_iter(values.iter().map(|value| (value - centre) / spread.max(1e-12)))
    };
    let means = of_rows(&|row, _| sum_of(row, row, |x, _| shrink * x))?;
    let spreads =
        of_rows(&|row, i| sum_of(row, row, |x, _| (shrink * x - means[i]).powi(2)).sqrt())?;
    let [means, spreads] = [standard(&means), standard(&spreads)];
    let [with_means, with_spreads] =
        [&means, &spreads].map(|all| of_rows(&|row, _| sum_of(row, all, |x, y| shrink * x * y)));
    let all = [means, spreads, standard(&with_means?), standard(&with_spreads?)];
    Ok(all.map(|values| values.into_iter().map(|value| value as f32).collect()))
}

/// Up to `count` starts of a few anchors each, the most consistent first. The first of the
/// source's `features` is tried on every target, and the others follow greedily to where their
/// affinities agree best. This finds a part inside a whole, and a copy of a symmetric shape.
pub fn grown(
    [a, b]: [&Matrix<f32>; 2],
    features: &[u32],
    count: usize,
    run: &Run,
) -> Result<Vec<Vec<u32>>> {
    let (m, features) = (b.rows(), &features[..features.len().min(ANCHORS)]);
    if features.len() < 2 || m < 2 {
        return Ok(Vec::new());
    }
    // One affinity leaves a whole shell of places for the second anchor.
    let tries = (8_000_000 / (m * m)).clamp(2, 16).min(m);
    let features: Vec<usize> = features.iter().map(|&k| k as usize).collect();
    let mut grown = run.try_map(m, |first| {
        let mut agreement = Agreement::new(a, b);
        agreement.best_target(features[1], [(features[0], first)]);
        let mut seconds: Vec<(f32, usize)> = agreement.misfits.iter().copied().zip(0..).collect();
        seconds.select_nth_unstable_by(tries - 1, |x, y| x.0.total_cmp(&y.0));
        let mut best = (f32::INFINITY, Vec::new());
        for &(mut total, second) in &seconds[..tries] {
            let mut anchors = vec![first, second];
            while anchors.len() < features.len() && total < best.0 {
                let known = features.iter().copied().zip(anchors.iter().copied());
                let (target, misfit) = agreement.best_target(features[anchors.len()], known);
                anchors.push(target);
                total += misfit;
            }
            if total < best.0 {
                best = (total, anchors);
            }
        }
        Ok(best)
    })?;
    grown.sort_rising(|x| x.0);
    let start = |(_, anchors): &(f32, Vec<usize>)| {
        let mut map = vec![UNMATCHED; a.rows()];
        features.iter().zip(anchors).for_each(|(&k, &l)| map[k] = l as u32);
        map
    };
    Ok(grown.iter().take(count).map(start).collect())
}

/// Finds the target whose affinities to some anchors agree best with a source node's.
pub struct Agreement<'a> {
    a: &'a Matrix<f32>,
    b: &'a Matrix<f32>,
    misfits: Vec<f32>,
    penalties: Vec<f32>,
}

impl<'a> Agreement<'a> {
    /// For the source `a` and the target `b`.
    pub fn new(a: &'a Matrix<f32>, b: &'a Matrix<f32>) -> Self {
        let mut penalties = Vec::new();
        zero_prices(&mut penalties, b.rows());
        Self { a, b, misfits: vec![0.0; b.rows()], penalties }
    }

    /// Never gives target `j` again.
    pub fn exclude(&mut self, j: usize) {
        self.penalties[j] = f32::INFINITY;
    }

    /// The best target for node `i`, and its sum of squared differences.
    pub fn best_target(
        &mut self,
        i: usize,
        anchors: impl IntoIterator<Item = (usize, usize)>,
    ) -> (usize, f32) {
        self.misfits.fill(0.0);
        for (k, l) in anchors {
            add_misfits(&mut self.misfits, self.a[(k, i)], self.b.row(l));
        }
        let found = best_two(&self.misfits, &self.penalties, None);
        (found.column as usize, found.best)
    }
}

/// Adds the square of each of the `affinities` less the `wanted` one.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn add_misfits(misfits: &mut [f32], wanted: f32, affinities: &[f32]) {
    for (misfit, affinity) in misfits.iter_mut().zip(affinities) {
        *misfit += (affinity - wanted).powi(2);
    }
}
