//! The optimum of a tiny problem, by trying every map.

use super::descent::Scored;
use super::tuning::MOST_MAPS;
use crate::base::{Error, Matching, Matrix, Result, Run, UNMATCHED};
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
    // With few sources there is little to prune, and the target may be large.
    if n > 2
        && let Some((weight, graphs)) = energy.as_distortion()?
    {
        return by_distortion(energy, weight, &graphs, run);
    }
    let blank = if energy.matching() == Matching::Partial { UNMATCHED } else { 0 };
    let map = vec![blank; n];
    let cost = energy.pair_cost(&map, run)?;
    let mut tree = Tree { energy, map, taken: vec![false; m], best: None, visits: 0 };
    ended(tree.visit(0, cost, run), tree.best)
}

fn ended(outcome: Result<()>, best: Option<Scored>) -> Result<Scored> {
    match (outcome, best) {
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

/// A distortion only grows as pairs are added, so most maps are ruled out early.
fn by_distortion(
    energy: &dyn Energy,
    weight: f64,
    graphs @ [a, b]: &[Matrix; 2],
    run: &Run,
) -> Result<Scored> {
    let (n, m) = energy.shape();
    let alone = |at: usize| {
        let (i, j) = (at / m, at % m);
        energy.linear_cost(i, j as u32) + weight * (a[(i, i)] - b[(j, j)]).powi(2)
    };
    let mut costs = Vec::from_iter((0..n * m).map(alone));
    costs.resize(n * (n + 1) / 2 * m, 0.0);
    let is_exclusive = energy.matching() != Matching::OneSided;
    let mut tree = PrunedTree {
        graphs,
        weight,
        is_exclusive,
        map: vec![0; n],
        best: None,
        ceiling: 0.0,
        visits: 0,
    };
    // A low ceiling rules wrong first pairs out before any good map is known.
    let (first, mut outcome) = (costs[..n * m].to_vec(), Ok(()));
    let floor: f64 = first.chunks(m).map(least).sum();
    for share in [0.004, 0.04, f64::INFINITY] {
        if outcome.is_ok() && tree.best.is_none() {
            costs[..n * m].copy_from_slice(&first);
            tree.ceiling = floor + share * weight * (n * n) as f64;
            outcome = tree.visit(0, 0.0, &mut costs, run);
        }
    }
    let best = ended(outcome, tree.best)?;
    Ok(Scored { cost: energy.cost(&best.map, &run.unstoppable())?, ..best })
}

struct PrunedTree<'a> {
    graphs: &'a [Matrix; 2],
    weight: f64,
    is_exclusive: bool,
    /// Only maps below this are looked for.
    ceiling: f64,
    map: Vec<u32>,
    best: Option<Scored>,
    visits: usize,
}

impl PrunedTree<'_> {
    /// `room` begins with what each pair of the sources from `i` on would add to the `cost`.
    fn visit(&mut self, i: usize, cost: f64, room: &mut [f64], run: &Run) -> Result<()> {
        let ([a, b], n, m) = (self.graphs, self.map.len(), self.graphs[1].rows());
        if i == n {
            (self.best, self.ceiling) = (Some(Scored { map: self.map.clone(), cost }), cost);
            return Ok(());
        }
        self.visits += 1;
        if self.best.is_some() {
            run.check_at(self.visits)?;
        }
        let (costs, deeper) = room.split_at_mut((n - i) * m);
        let (own, later) = costs.split_at_mut(m);
        let rest: f64 = later.chunks(m).map(least).sum();
        loop {
            let j = (0..m).fold(0, |best, j| if own[j] < own[best] { j } else { best });
            let cost = cost + std::mem::replace(&mut own[j], f64::INFINITY);
            if (cost + rest).min(f64::MAX) >= self.ceiling.min(f64::MAX) {
                return Ok(());
            }
            for (k, (old, new)) in (i + 1..).zip(later.chunks(m).zip(deeper.chunks_mut(m))) {
                for l in 0..m {
                    let gaps = (a[(i, k)] - b[(j, l)]).powi(2) + (a[(k, i)] - b[(l, j)]).powi(2);
                    new[l] = old[l] + self.weight * gaps;
                }
                if self.is_exclusive {
                    new[j] = f64::INFINITY;
                }
            }
            self.map[i] = j as u32;
            self.visit(i + 1, cost, deeper, run)?;
        }
    }
}

fn least(row: &[f64]) -> f64 {
    row.iter().fold(f64::INFINITY, |least, &x| if x < least { x } else { least })
}
