//! Frank-Wolfe on the pair score. Nearly every entry of its gradient is positive, and so of no use
//! to a matching that may leave nodes out; only the few others are kept.

use super::tuning::{
    CALIBRATING_PAIRS, GROWTH_BONUS, REACH, SCREENED_TARGETS, SCREENING_LIMIT, SCREENING_PAIRS,
};
use crate::assignment::{Offer, cheapest_offers};
use crate::base::vector::{columns_up_to, least_of_lanes};
use crate::base::{Order, Result, Run, memory};
use crate::geometry::spread_sample;
use crate::problem::partial::{Calibration, Pair, PairScore, REWARD};

/// A partial matching, with the scale and tolerance at which it is read.
#[derive(Clone, Debug, PartialEq)]
pub struct Inliers {
    /// The matched sources and targets.
    pub pairs: Vec<Pair>,
    /// The parameters of its score.
    pub calibration: Calibration,
}

impl Inliers {
    /// Takes one full step among the sources `rows`, but keeps only the best pairs, half as many
    /// again as there were. A few anchors cannot vouch for more.
    pub fn grow(&mut self, score: &PairScore, rows: &[u32], run: &Run) -> Result<()> {
        let offers = self.offers(score, rows, GROWTH_BONUS, run)?;
        let mut chosen = cheapest_offers(&offers, score.target.size(), run)?;
        chosen.sort_rising(|x| x.cost);
        chosen.truncate(self.pairs.len() * 3 / 2 + 2);
        self.pairs = chosen.iter().map(|offer| offer.pair).collect();
        Ok(())
    }

    /// The same matching from the target to the source.
    pub fn swapped(self) -> Self {
        let Calibration { scale, tolerance } = self.calibration;
        let calibration = Calibration { scale: scale.recip(), tolerance: tolerance * scale };
        Self { pairs: self.pairs.iter().map(|&[i, j]| [j, i]).collect(), calibration }
    }

    /// Fits the scale to the affinities that agree at present.
    pub fn refit_scale(&mut self, score: &PairScore) {
        let pairs = spread_sample(&self.pairs, CALIBRATING_PAIRS);
        let (cost, mut source_sum, mut target_sum) = (self.calibration.cost(), 0.0, 0.0);
        for (at, &[i, j]) in pairs.iter().enumerate() {
            for &[k, l] in &pairs[..at] {
                let (a, b) = (score.source.at(i, k), score.target.at(j, l));
                let weight = (REWARD - cost(a, b)) / (CALIBRATING_PAIRS.pow(2) as f64);
                source_sum += weight * a.abs();
                target_sum += weight * b.abs();
            }
        }
        if (target_sum / source_sum).is_normal() {
            self.calibration.scale = target_sum / source_sum;
        }
    }

    /// Descends until neither a full step nor a single move gains the share `least_gain`, and returns
    /// the energy. The pairs are a valid matching at every moment, also if the job stops.
    pub fn descend(&mut self, score: &PairScore, least_gain: f64, run: &Run) -> Result<f64> {
        let (n, m) = score.shape();
        let rows: Vec<u32> = (0..n as u32).collect();
        self.pairs = score.allowed.repair(self.pairs.iter().copied());
        let mut energy = score.energy(&self.pairs, self.calibration, run)?;
        loop {
            let mut offers = self.offers(score, &rows, 0.0, run)?;
            let chosen = cheapest_offers(&offers, m, run)?;
            let mut next = score.allowed.repair(chosen.iter().map(|offer| offer.pair));
            let mut next_energy = score.energy(&next, self.calibration, run)?;
            if next_energy >= energy {
                offers.sort_rising(|x| x.cost);
                next = self.after_single_moves(score, &offers, run)?;
                next_energy = score.energy(&next, self.calibration, run)?;
            }
            if next_energy >= energy {
                return Ok(energy);
            }
            let is_last = energy - next_energy < least_gain * next_energy.abs();
            (self.pairs, energy) = (next, next_energy);
            if is_last {
                return Ok(energy);
            }
        }
    }

    /// Drops each pair that costs more than it earns, then takes each offer that is worth the
    /// pairs it displaces.
    fn after_single_moves(
        &self,
        score: &PairScore,
        offers: &[Offer],
        run: &Run,
    ) -> Result<Vec<Pair>> {
        let calibration = self.calibration;
        let cost = |pair, others: &[_]| {
            score.alone(pair, calibration) + score.beside(pair, others, calibration)
        };
        let mut pairs = self.pairs.clone();
        for (step, &pair) in self.pairs.iter().enumerate() {
            run.check_at(step)?;
            if !score.allowed.is_fixed(pair) && cost(pair, &pairs) > 0.0 {
                pairs.retain(|&other| other != pair);
            }
        }
        for (step, &Offer { pair: pair @ [i, j], .. }) in offers.iter().enumerate() {
            run.check_at(step)?;
            let displaced: Vec<_> =
                pairs.iter().copied().filter(|&[k, l]| k == i || l == j).collect();
            if displaced == [pair] {
                continue;
            }
            let lost: f64 = displaced.iter().map(|&old| cost(old, &pairs)).sum();
            let counted_twice =
                displaced.first().map(|&old| score.beside(old, &displaced, calibration));
            if cost(pair, &pairs) < lost - counted_twice.unwrap_or(0.0) {
                pairs.retain(|old| !displaced.contains(old));
                pairs.push(pair);
            }
        }
        pairs.sort_unstable();
        Ok(pairs)
    }

    /// Whether a pair agrees at all with one of the first two, which are the surest.
    fn is_within_reach(&self, score: &PairScore, [i, j]: Pair) -> bool {
        let Calibration { scale, tolerance } = self.calibration;
        let misfit = |&[k, l]: &Pair| score.source.at(i, k) - score.target.at(j, l) / scale;
        self.pairs.iter().take(2).any(|pair| misfit(pair).abs() < REACH * tolerance)
    }

    /// The negative entries in the `rows` of the gradient, with `bonus` added to the reward.
    fn offers(&self, score: &PairScore, rows: &[u32], bonus: f64, run: &Run) -> Result<Vec<Offer>> {
        let (mut screen, mut targets, mut offers) = (None, Vec::new(), Vec::new());
        let mut room = Vec::new();
        for (step, &i) in rows.iter().enumerate() {
            run.check_at(step)?;
            targets.clear();
            match score.allowed.list(i) {
                // While a seed grows, most listed targets are far from it.
                Some(list) if bonus > 0.0 => {
                    targets.extend(list.iter().filter(|&&j| self.is_within_reach(score, [i, j])));
                }
                Some(list) => targets.extend(list),
                None => {
                    let screen = screen.get_or_insert_with(|| Screen::new(self, score));
                    screen.shortlist(score, i, &mut targets);
                    let partner = self.pairs.iter().find(|pair| pair[0] == i).map(|pair| pair[1]);
                    targets.extend(partner.filter(|partner| !targets.contains(partner)));
                }
            }
            memory::reserve(&mut offers, targets.len())?;
            let beside = score.beside_source(i, &self.pairs, self.calibration, &mut room);
            offers.extend(targets.iter().filter_map(|&j| {
                let pair = [i, j];
                let cost = score.alone(pair, self.calibration) + beside(j)
                    - 2.0 * bonus * self.pairs.len() as f64;
                (cost < 0.0).then_some(Offer { pair, cost })
            }));
        }
        Ok(offers)
    }
}

/// A rough gradient in single precision, from a sample of the matched pairs.
struct Screen {
    anchors: Vec<Pair>,
    per_tolerance: f64,
    /// How many matched pairs an anchor stands for.
    weight: f64,
    /// The target's row of each anchor, in tolerances.
    rows: Vec<f32>,
    misfits: Vec<f32>,
    linear: Vec<f32>,
}

impl Screen {
    fn new(Inliers { pairs, calibration }: &Inliers, score: &PairScore) -> Self {
        let (anchors, m) = (spread_sample(pairs, SCREENING_PAIRS), score.target.size());
        let per_tolerance = calibration.tolerance.recip();
        let mut rows = Vec::with_capacity(anchors.len() * m);
        for &[_, l] in &anchors {
            score.target.append_row(l, per_tolerance / calibration.scale, &mut rows);
        }
        let weight = 2.0 * pairs.len().max(1) as f64 / anchors.len().max(1) as f64;
        Self { anchors, per_tolerance, weight, rows, misfits: vec![0.0; m], linear: Vec::new() }
    }

    fn shortlist(&mut self, score: &PairScore, i: u32, targets: &mut Vec<u32>) {
        let Self { anchors, misfits, linear, .. } = self;
        let mut wanted = [0.0; SCREENING_PAIRS];
        for (wanted, &[k, _]) in wanted.iter_mut().zip(&*anchors) {
            *wanted = (score.source.at(k, i) * self.per_tolerance) as f32;
        }
        sum_misfits(&wanted, &self.rows, misfits);
        // Without costs, all sources that have no list may take the same targets.
        if linear.is_empty() || score.allowed.has_costs() {
            let cost = |j| (score.allowed.cost([i, j]) / self.weight) as f32;
            linear.clear();
            linear.extend((0..misfits.len() as u32).map(cost));
        }
        // Under a wide tolerance most targets pass, and few of them beat the best of other lanes.
        let mut leasts = least_of_lanes(misfits, linear);
        let beaten = *leasts.select_nth_unstable_by(SCREENED_TARGETS - 1, f32::total_cmp).1;
        let limit = (SCREENING_LIMIT * anchors.len() as f32).max(REWARD as f32);
        columns_up_to(misfits, linear, limit.min(beaten), targets);
        let mut best = [(f32::INFINITY, 0); SCREENED_TARGETS];
        for j in targets.drain(..) {
            let rough = misfits[j as usize] + linear[j as usize];
            if rough < best[SCREENED_TARGETS - 1].0 {
                let rank = best.partition_point(|held| held.0 <= rough);
                best[rank..].rotate_right(1);
                best[rank] = (rough, j);
            }
        }
        targets.extend(best.iter().filter(|held| held.0 < f32::INFINITY).map(|held| held.1));
    }
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx2+fma"
))]
fn sum_misfits(wanted: &[f32], rows: &[f32], misfits: &mut [f32]) {
    const BLOCK: usize = 64;
    let width = misfits.len();
    let misfit = |entry: f32, wanted: f32| {
        let square = (entry - wanted) * (entry - wanted);
        if square < 1.0 { square } else { 1.0 }
    };
    let rows = || wanted.iter().zip(rows.chunks_exact(width.max(1)));
    let (blocks, rest) = misfits.as_chunks_mut::<BLOCK>();
    for (block, out) in blocks.iter_mut().enumerate() {
        let mut sums = [0.0; BLOCK];
        for (&wanted, row) in rows() {
            let entries = &row.as_chunks::<BLOCK>().0[block];
            (0..BLOCK).for_each(|k| sums[k] += misfit(entries[k], wanted));
        }
        *out = sums;
    }
    rest.fill(0.0);
    for (&wanted, row) in rows() {
        let entries = &row[width - rest.len()..];
        rest.iter_mut().zip(entries).for_each(|(sum, &entry)| *sum += misfit(entry, wanted));
    }
}
