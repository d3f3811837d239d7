//! The rivals of a coupling are those that it has beaten in the race.

use super::evidence::{SIGNIFICANT, confidence};
use crate::base::{Matrix, Result, Run};
use crate::problem::coupling::{Level, Levels};
use crate::solve::Scored;

/// Couplings whose overlaps are this far apart are different answers.
pub const DISTINCT: f32 = 0.4;
/// Sampling n nodes or cells moves the root of a scaled energy by about this, over √n.
const SAMPLING_NOISE: f64 = 0.35;
/// What a near copy leads by, for each factor of e by which its energy is lower.
const LEAD_OF_COPY: f64 = 3.0;
/// Scaled energies below this are rounding.
const ROUNDING: f64 = 1e-5;

#[derive(Default)]
pub struct Rivals {
    /// The energy of the leader on the first level.
    first_cost: Option<f64>,
    /// The overlap and the lead of each in the last round, from the best on.
    running: Vec<(Matrix<f32>, f64)>,
    /// The same for those that dropped out of earlier rounds, the latest round last.
    dropped: Vec<Vec<(Matrix<f32>, f64)>>,
}

impl Rivals {
    /// Takes the ranked overlaps of a round on `level`, and gives the first one's lead over each.
    pub fn note(
        &mut self,
        levels: &Levels,
        level: &Level,
        ranked: Vec<Scored<Matrix<f32>>>,
    ) -> Vec<f64> {
        let best = ranked[0].cost;
        self.first_cost.get_or_insert(best);
        let lead = |rival: Scored<_>| (rival.map, lead([best, rival.cost], level, levels));
        self.running = ranked.into_iter().map(lead).collect();
        self.running.iter().map(|rival| rival.1).collect()
    }

    /// Only the first `count` of that round go on.
    pub fn drop_after(&mut self, count: usize) {
        self.dropped.push(self.running.split_off(count));
    }

    /// The probability that the leader of the last round is right, if any coupling is. A few
    /// `starts` may well have missed its rivals.
    pub fn confidence(self, levels: &Levels, starts: usize, run: &Run) -> Result<f64> {
        let (mut kept, mut least): (Vec<(Matrix<f32>, f64)>, f64) = (Vec::new(), 0.0);
        for (overlap, lead) in
            self.running.into_iter().chain(self.dropped.into_iter().rev().flatten())
        {
            if kept.iter().all(|other| levels.axes.separation(&other.0, &overlap) > DISTINCT) {
                // It is no better than a rival that has outlasted it.
                least = least.max(lead);
                kept.push((overlap, least));
            }
        }
        let costs = [self.first_cost.unwrap_or(f64::INFINITY), levels.barycentre_cost(run)?];
        let evidence = lead(costs, &levels.all()[0], levels);
        let searched = 1.0 - 0.5f64.powf(starts as f64);
        Ok(searched
            * confidence(2.0 * evidence - 0.5 * SIGNIFICANT, kept[1..].iter().map(|rival| rival.1)))
    }
}

/// Of a coupling over another, from their scaled energies on `level`.
fn lead(costs: [f64; 2], level: &Level, levels: &Levels) -> f64 {
    let [ours, theirs] = costs.map(|cost| cost.max(0.0) + ROUNDING + levels.blur);
    let count = level.cells(0).len().min(level.cells(1).len()) as f64;
    let sampled = (theirs.sqrt() - ours.sqrt()) * count.sqrt() / SAMPLING_NOISE;
    // Between cells, a symmetric copy is at a loss wherever they are cut otherwise.
    let is_on_nodes = std::ptr::eq(level, levels.nodes());
    sampled.max(if is_on_nodes { LEAD_OF_COPY * (theirs / ours).ln() } else { 0.0 })
}
