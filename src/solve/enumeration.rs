//! The optimum of a tiny problem, by trying every map.

use super::descent::Scored;
use super::tuning::MOST_MAPS;
use crate::base::{Error, Matching, Result, Run, UNMATCHED};
use crate::problem::Energy;

/// Whether there are few enough maps from `n` nodes into `m` to try them all.
pub fn is_enumerable(n: usize, m: usize, matching: Matching) -> bool {
    let choices = |i: usize| match matching {
        Matching::OneSided => m as f64,
        Matching::Partial => (m as f64 + 1.0 - 0.7 * i as f64).max(1.0),
        _ => m.saturating_sub(i) as f64,
    };
    n <= 64 && (0..n).map(choices).product::<f64>() <= MOST_MAPS
}

/// The map of least cost or, if the job stops, the best one so far.
pub fn enumerate(energy: &dyn Energy, run: &Run) -> Result<Scored> {
    let (n, m) = energy.shape();
    let blank = if energy.matching() == Matching::Partial { UNMATCHED } else { 0 };
    let map = vec![blank; n];
    let cost = energy.pair_cost(&map, run)?;
    let mut tree = Tree { energy, map, taken: vec![false; m], best: None, visits: 0 };
    match (tree.visit(0, cost, run), tree.best) {
        (_, Some(best)) => Ok(best),
        (outcome, None) => {
            outcome.and(Err(Error::Infeasible("every map holds a forbidden pair".into())))
        }
    }
}

struct Tree<'a> {
    energy: &'a dyn Energy,
    /// The nodes that are not placed yet stay where they began.
    map: Vec<u32>,
    taken: Vec<bool>,
    best: Option<Scored>,
    visits: usize,
}

impl Tree<'_> {
    fn visit(&mut self, i: usize, cost: f64, run: &Run) -> Result<()> {
        if i == self.map.len() {
            if self.best.as_ref().is_none_or(|best| cost < best.cost) {
                self.best = Some(Scored { map: self.map.clone(), cost });
            }
            self.visits += 1;
            return run.check_at(self.visits);
        }
        let (matching, blank) = (self.energy.matching(), self.map[i]);
        if matching == Matching::Partial {
            self.visit(i + 1, cost, run)?;
        }
        for j in 0..self.taken.len() {
            let linear = self.energy.linear_cost(i, j as u32);
            if self.taken[j] || linear.is_infinite() {
                continue;
            }
            let change = self.energy.pair_change(&self.map, i, j as u32);
            (self.map[i], self.taken[j]) = (j as u32, matching != Matching::OneSided);
            self.visit(i + 1, cost + change + linear, run)?;
            (self.map[i], self.taken[j]) = (blank, false);
        }
        Ok(())
    }
}
