//! Grows a map one pair at a time, the least doubtful first. Where symmetries or ties leave a
//! choice, each is made once and binds the rest; a gradient makes them all at once, and they clash.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::tuning::{LEAST_TRUST, OUTLOOK_NOISE, OUTLOOK_WEIGHT};
use crate::assignment::FORBIDDEN;
use crate::base::random::Random;
use crate::base::vector::{best_two, zero_prices};
use crate::base::{Matrix, Result, Run, UNMATCHED, inverse_map, matched_pairs};

/// A few sums over a node's closeness to the unmatched nodes, which no numbering changes.
type Outlook = [f32; 5];

/// Two graphs to grow maps between. The source has no more nodes than the target.
pub struct Growth<'a> {
    closeness: &'a [Matrix<f32>; 2],
    is_allowed: &'a (dyn Fn(usize, usize) -> bool + Sync),
    /// What unlike outlooks cost. It is small, so that they only break ties.
    outlook_cost: f32,
}

/// The unmatched nodes, and how badly each pair of them fits beside the matched ones.
struct Open {
    sources: Vec<usize>,
    targets: Vec<usize>,
    misfits: Matrix<f32>,
    /// The rows of `misfits` that are left, each with its greatest closeness to a matched node.
    rows: Vec<(usize, f32)>,
    /// +infinity for the columns that are taken.
    prices: Vec<f32>,
}

impl<'a> Growth<'a> {
    /// `closeness` falls from 1 on the diagonal toward 0.
    pub fn new(
        closeness: &'a [Matrix<f32>; 2],
        is_allowed: &'a (dyn Fn(usize, usize) -> bool + Sync),
    ) -> Self {
        let (_, deviation) = mean_and_deviation(closeness[1].values().iter().copied());
        Self { closeness, is_allowed, outlook_cost: OUTLOOK_WEIGHT * deviation * deviation }
    }

    /// Gives every unmatched node of `map` a target of its own. If `shaken`, it begins at a random
    /// node and breaks near ties at random.
    pub fn complete(
        &self,
        map: &mut [u32],
        shaken: bool,
        random: &mut Random,
        run: &Run,
    ) -> Result<()> {
        let mut open = self.open(map, shaken, random, run)?;
        for pair in matched_pairs(map) {
            run.check()?;
            self.add_anchor(pair, &mut open);
        }
        let mut first = shaken.then(|| random.random_range(0..open.rows.len().max(1)));
        while !open.rows.is_empty() {
            run.check()?;
            let next = first.take().unwrap_or_else(|| self.least_doubtful(&open));
            let (row, _) = open.rows.swap_remove(next);
            let column = best_two(open.misfits.row(row), &open.prices, None).column as usize;
            let (i, j) = (open.sources[row], open.targets[column]);
            (map[i], open.prices[column]) = (j as u32, f32::INFINITY);
            self.add_anchor((i, j), &mut open);
        }
        Ok(())
    }

    /// Unmatches the `count` nodes that lie closest to `centres`, on either side, or to a free target.
    pub fn loosen(&self, map: &mut [u32], centres: &[usize], count: usize, random: &mut Random) {
        let [a, b] = self.closeness;
        let mut far_centres = unmatched(&inverse_map(map, b.rows()));
        far_centres.shuffle(random);
        far_centres.truncate(centres.len());
        far_centres.extend(centres.iter().map(|&k| map[k] as usize));
        let closeness = |(i, j)| {
            let both =
                centres.iter().map(|&k| a[(k, i)]).chain(far_centres.iter().map(|&l| b[(l, j)]));
            (both.fold(0.0, f32::max) * random.random_range(1.0..1.1), i)
        };
        let mut closest: Vec<(f32, usize)> = matched_pairs(map).map(closeness).collect();
        closest.sort_by(|x, y| y.0.total_cmp(&x.0));
        closest.iter().take(count).for_each(|&(_, i)| map[i] = UNMATCHED);
    }

    fn open(&self, map: &[u32], shaken: bool, random: &mut Random, run: &Run) -> Result<Open> {
        let [a, b] = self.closeness;
        let (sources, mut targets) = (unmatched(map), unmatched(&inverse_map(map, b.rows())));
        targets.shuffle(random);
        let (ours, theirs) = (outlooks(a, &sources, run)?, outlooks(b, &targets, run)?);
        let (noise, trust) = match shaken {
            true => (OUTLOOK_NOISE, LEAST_TRUST.powf(random.random::<f32>().powi(2))),
            false => (0.0, 1.0),
        };
        let weights: Outlook = std::array::from_fn(|at| {
            let (mean, deviation) = mean_and_deviation(ours.iter().chain(&theirs).map(|o| o[at]));
            // Where all nodes look alike, their differences are only noise.
            trust * self.outlook_cost / (5.0 * (deviation + 0.01 * mean)).max(1e-9)
        });
        let misfit = |row: usize, column: usize| {
            let gaps = (0..5).map(|at| weights[at] * (ours[row][at] - theirs[column][at]).abs());
            match (self.is_allowed)(sources[row], targets[column]) {
                true => gaps.sum::<f32>() * (1.0 + noise * random.random::<f32>()),
                false => FORBIDDEN,
            }
        };
        let misfits = Matrix::from_fn_in((sources.len(), targets.len()), run, misfit)?;
        let (rows, mut prices) = ((0..sources.len()).map(|row| (row, 0.0)).collect(), Vec::new());
        zero_prices(&mut prices, targets.len());
        Ok(Open { sources, targets, misfits, rows, prices })
    }

    fn add_anchor(&self, (k, l): (usize, usize), open: &mut Open) {
        let (ours, theirs) = (self.closeness[0].row(k), self.closeness[1].row(l));
        let theirs: Vec<f32> = open.targets.iter().map(|&j| theirs[j]).collect();
        for (row, attachment) in &mut open.rows {
            let wanted = ours[open.sources[*row]];
            *attachment = attachment.max(wanted);
            add_misfits(open.misfits.row_mut(*row), wanted, &theirs);
        }
    }

    /// The place in `open.rows` whose best target leads by most. Among ties it is the one closest
    /// to the matched nodes.
    fn least_doubtful(&self, open: &Open) -> usize {
        let sureness = |&(row, attachment): &(usize, f32)| {
            let found = best_two(open.misfits.row(row), &open.prices, None);
            let (best, second) = (found.best, found.second.min(FORBIDDEN));
            (second - best) / (second + best + 1e-3 * self.outlook_cost) + 1e-4 * attachment
        };
        let surest = open.rows.iter().map(sureness).enumerate().max_by(|x, y| x.1.total_cmp(&y.1));
        surest.map_or(0, |(at, _)| at)
    }
}

fn unmatched(map: &[u32]) -> Vec<usize> {
    (0..map.len()).filter(|&i| map[i] == UNMATCHED).collect()
}

/// How crowded each of `nodes` is by the others, far and near, and how crowded its neighbours are.
fn outlooks(closeness: &Matrix<f32>, nodes: &[usize], run: &Run) -> Result<Vec<Outlook>> {
    let line = |at: usize| nodes.iter().map(move |&k| closeness[(nodes[at], k)]);
    let crowding = |at| run.check_at(at).map(|()| line(at).map(|c| c.powi(4)).sum());
    let crowding: Vec<f32> = (0..nodes.len()).map(crowding).collect::<Result<_>>()?;
    let outlook = |at: usize| {
        run.check_at(at)?;
        let mut sums = [0.0, 0.0, crowding[at], 0.0, 0.0];
        for (far, crowding) in line(at).zip(&crowding) {
            let near = far * far;
            sums[0] += far;
            sums[1] += near;
            sums[3] += near * crowding;
            sums[4] += (near * crowding).powi(2);
        }
        Ok(sums)
    };
    (0..nodes.len()).map(outlook).collect()
}

fn mean_and_deviation(values: impl Iterator<Item = f32> + Clone) -> (f32, f32) {
    let (values, count) = (values.clone().map(f64::from), values.count().max(1) as f64);
    let mean = values.clone().sum::<f64>() / count;
    let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / count;
    (mean as f32, variance.sqrt() as f32)
}

/// Adds the square of each of the `affinities` less the `wanted` one.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub fn add_misfits(misfits: &mut [f32], wanted: f32, affinities: &[f32]) {
    for (misfit, affinity) in misfits.iter_mut().zip(affinities) {
        *misfit += (affinity - wanted).powi(2);
    }
}
