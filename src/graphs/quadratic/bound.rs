//! The lower bound of `solve_quadratic`. All maps here are those of the searches.

use super::energy::Quadratic;
use crate::base::{Matching, Matrix, Result, Run, UNMATCHED, inverse_map};
use crate::graphs::tuning::{BRANCHING_WORK, PROOF_PATIENCE, QUADRATIC_STEPS, RELAXED_TERMS};
use crate::options::Options;
use crate::problem::{Terms, grain, quadratic_terms};
use crate::solve::{Bracket, branch, relax};

impl Quadratic<'_> {
    /// A map of the terms, in which the target after the last stands for none, with its energy.
    pub fn finished(&self, map: &[u32]) -> (Vec<u32>, f64) {
        let (reduction, (n, m)) = (self.reduction, self.reduction.shape());
        let map = Vec::from_iter(
            (0..n).map(|i| *map.get(i).filter(|&&j| (j as usize) < m).unwrap_or(&UNMATCHED)),
        );
        let is_valid = reduction.is_empty() || reduction.matching.admits(&map, m);
        let energy = if is_valid { self.value(&reduction.restore(&map)) } else { f64::INFINITY };
        (map, energy)
    }

    pub fn grain(&self) -> f64 {
        let entries = (0..self.matrix.shape().0).flat_map(|x| self.matrix.stored_row(x));
        let linear = self.linear.iter().flat_map(|linear| linear.values()).copied();
        grain(entries.map(|entry| entry.1).chain(linear))
    }

    /// Narrows `bracket` as far as the time allows, and the memory beside `held` bytes.
    pub fn close(
        &self,
        bracket: &mut Bracket,
        options: &Options,
        held: f64,
        run: &Run,
    ) -> Result<()> {
        let (reduction, variables, (n, m)) =
            (self.reduction, self.variables(), self.reduction.shape());
        if reduction.is_empty() {
            bracket.raise(bracket.energy);
            return Ok(());
        }
        let places = &inverse_map(&variables, self.matrix.shape().0);
        let row = |place: usize| {
            let entries = self.matrix.stored_row(variables[place] as usize);
            let entries = entries.filter(|&(y, cost)| cost != 0.0 && places[y] != UNMATCHED);
            let pair = |place: usize| [place / m, place % m].map(|node| node as u32);
            entries.map(move |(y, cost)| (pair(place), pair(places[y] as usize), cost))
        };
        let (constant, linear) = self.on_single_pairs(run)?;

        // Each pair has at best the lowest cost with each other source (Gilmore and Lawler).
        let (mut bound, mut stored, mut work, mut lowest) = (constant, 0.0, 0.0, vec![f64::MAX; n]);
        let (mut size, mut repels) = (constant.abs(), false);
        for i in 0..n {
            let mut least =
                if reduction.matching == Matching::Partial { 0.0 } else { f64::INFINITY };
            for (j, &own) in linear.row(i).iter().enumerate().filter(|pair| pair.1.is_finite()) {
                run.check_at(j)?;
                let (mut others, mut count) = (Vec::new(), 0.0);
                for (_, [k, _], cost) in row(i * m + j).filter(|entry| entry.1[0] as usize != i) {
                    repels |= cost > 0.0;
                    others.extend((lowest[k as usize] == f64::MAX).then_some(k as usize));
                    (lowest[k as usize], count) =
                        (lowest[k as usize].min(cost.min(0.0)), count + 2.0);
                }
                (stored, work) = (stored + count, work + count * others.len() as f64);
                let rest: f64 =
                    others.into_iter().map(|k| std::mem::replace(&mut lowest[k], f64::MAX)).sum();
                (least, size) = (least.min(own + rest), size.max(own.abs() - rest));
            }
            bound += least;
        }
        bracket.raise(bound - 1e-15 * n as f64 * size);

        let has_time = options.time_limit.is_some();
        let most = RELAXED_TERMS * if has_time { PROOF_PATIENCE } else { 1.0 };
        let lifted =
            if repels { most.min((variables.len() as f64 + n as f64).powi(2)) } else { 0.0 };
        if bracket.is_closed()
            || work > 4.0 * most
            || !run.has_room(held + Terms::bytes(variables.len() as f64, stored + lifted))
        {
            return Ok(());
        }
        let costs = || (0..variables.len()).flat_map(row);
        let terms = quadratic_terms((constant, &linear), costs, reduction.matching, most, run)?;
        let entries = terms.entries();
        if entries > most
            || !run.has_room(held + Terms::bytes(variables.len() as f64, entries.max(stored)))
        {
            return Ok(());
        }
        let dual = relax(terms, bracket, QUADRATIC_STEPS * n, options.seed, &run.part(0.0, 0.5))?;
        branch(
            dual,
            bracket,
            if has_time { usize::MAX } else { BRANCHING_WORK },
            options.seed,
            &run.part(0.5, 1.0),
        )
    }

    /// The energy of the fixed pairs, and what each other pair adds to it alone.
    fn on_single_pairs(&self, run: &Run) -> Result<(f64, Matrix)> {
        let own = self.beside_fixed(1.0, true, |_, _, value| value, run)?;
        Ok((self.value(&self.reduction.fixed), own))
    }
}
