//! The race of starts on bare matrices, from coarse to fine.

use super::GraphProblem;
use super::race_plan::Plan;
use crate::base::{Error, Matching, Result, Run, StopReason, UNMATCHED, matched_pairs, random};
use crate::descent::{Descent, Start, enumerate, is_enumerable};
use crate::energy::{Energy, Pairwise};
use crate::multistart::starts;
use crate::multistart::{best_of, winner};
use crate::options::Options;

/// The most survivors of the first round, and by how much each later round thins them.
const SURVIVORS: usize = 60;
const THINNING: usize = 5;
/// Grown starts that go straight to the last round.
const GROWN_FINALISTS: usize = 4;

/// The best map that the starts find, or the optimum if the problem is tiny. `extra` starts join the
/// last round, on top of those that the option `starts` counts.
pub fn race(
    problem: &GraphProblem,
    energy: &Pairwise,
    extra: Vec<Start>,
    options: &Options,
    run: &Run,
) -> Result<Vec<u32>> {
    let (n, m) = energy.shape();
    if is_enumerable(n, m, energy.matching()) {
        return Ok(enumerate(energy, run)?.map);
    }
    let run = &run.fitting(GraphProblem::bytes((n, m), 0, options), Descent::bytes(n, m));
    let own = problem.reduction.start(options);
    let mut finalists: Vec<Start> = own.clone().into_iter().chain([Start::Barycentre]).collect();
    finalists.truncate(options.starts.unwrap_or(usize::MAX));
    let mut race = Race { problem, energy, options, finalists, leader: None };
    let best = match race.run(extra, run) {
        Ok(Some(best)) => Some(best),
        Ok(None) | Err(Error::Stopped(_)) => race.leader.map(|map| completed(energy, map)),
        Err(error) => return Err(error),
    };
    best_after_stop(energy, best, own, run)
}

struct Race<'a> {
    problem: &'a GraphProblem<'a>,
    energy: &'a Pairwise<'a>,
    options: &'a Options,
    /// The starts of the last round.
    finalists: Vec<Start>,
    /// The best map of the latest coarse round, in case the job stops before the last.
    leader: Option<Vec<u32>>,
}

impl Race<'_> {
    fn run(&mut self, extra: Vec<Start>, run: &Run) -> Result<Option<Vec<u32>>> {
        let Self { energy, options, .. } = *self;
        let plan = Plan::new(energy, energy.sketches(run)?, options, run)?;
        let count = options.starts.unwrap_or(plan.default_starts()) - self.finalists.len();
        // A coarse bijection has other targets than those that the anchors were grown on.
        let most_grown =
            if energy.matching() == Matching::Bijective { GROWN_FINALISTS } else { count };
        let mut grown = plan.grown(most_grown.min(count / 2), run)?;
        let entrants = grown.split_off(GROWN_FINALISTS.min(grown.len()));
        let count = count - grown.len();
        self.finalists.extend(extra.into_iter().chain(grown.into_iter().map(Start::Map)));
        let entrant = |index: usize, (sources, targets): (&[u32], Option<&[u32]>)| {
            Start::Map(match entrants.get(index) {
                Some(anchors) => sources.iter().map(|&i| anchors[i as usize]).collect(),
                None => plan.sampled(sources, targets, random::stream(options.seed, index as u64)),
            })
        };
        let rounds = (plan.sizes.len() + 1) as f64;
        let coarse = run.part(0.0, 1.0 - 1.0 / rounds);
        let unraced = match plan.sizes.first() {
            Some(&size) => {
                self.coarse_rounds(
                    &plan,
                    count,
                    &|index| entrant(index, plan.nodes(size)),
                    &coarse,
                )?;
                0
            }
            None => count,
        };
        let nodes: Vec<u32> = (0..energy.shape().0 as u32).collect();
        let start = |index: usize| match index.checked_sub(self.finalists.len()) {
            Some(index) => entrant(index, (&nodes, None)),
            None => self.finalists[index].clone(),
        };
        let (count, last) = (self.finalists.len() + unraced, run.part(1.0 - 1.0 / rounds, 1.0));
        Ok(winner(energy, plan.effort(), count, start, &last)?.map(|best| best.map))
    }

    /// Races `count` entrants, and puts those that survive at the head of the finalists.
    fn coarse_rounds(
        &mut self,
        plan: &Plan,
        mut count: usize,
        entrant: &(dyn Fn(usize) -> Start + Sync),
        run: &Run,
    ) -> Result<()> {
        let mut survivors: Vec<Vec<u32>> = Vec::new();
        let mut keep = (count / 8).clamp(2, SURVIVORS);
        let rounds = plan.sizes.len() as f64;
        for (round, &size) in plan.sizes.iter().enumerate() {
            let (sources, targets) = plan.nodes(size);
            let energy = self.problem.coarse_energy(sources, targets, run)?;
            let start = |index: usize| match round {
                0 => entrant(index),
                _ => Start::Map(survivors[index].clone()),
            };
            let part = run.part(round as f64 / rounds, (round + 1) as f64 / rounds);
            let alike = |x: &[u32], y: &[u32]| plan.same_basin(x, y);
            let best = best_of(&energy, plan.effort(), count, start, (keep, alike), &part)?;
            if let Some(best) = best.first() {
                self.leader = Some(plan.in_all_nodes(&best.map));
            }
            run.check()?;
            survivors = best.into_iter().map(|candidate| candidate.map).collect();
            (count, keep) = (survivors.len(), (keep / THINNING).max(2));
        }
        self.finalists.splice(0..0, survivors.iter().map(|map| Start::Map(plan.in_all_nodes(map))));
        Ok(())
    }
}

/// The better of `best` and the caller's own start, which the stop may have kept from its turn.
pub(super) fn best_after_stop(
    energy: &dyn Energy,
    best: Option<Vec<u32>>,
    own: Option<Start>,
    run: &Run,
) -> Result<Vec<u32>> {
    let cost = |map: &[u32]| energy.cost(map, &run.unstoppable());
    match (
        best,
        own.filter(|_| run.stop_reason() != StopReason::Converged)
            .and_then(|own| own.into_valid_map(energy)),
    ) {
        (Some(best), Some(own)) => Ok(if cost(&own)? < cost(&best)? { own } else { best }),
        (best, own) => best.or(own).ok_or(Error::Stopped(run.stop_reason())),
    }
}

/// A valid map from a coarse one, in a hurry: each node takes the free target that agrees best
/// with a few of the matched ones.
fn completed(energy: &Pairwise, mut map: Vec<u32>) -> Vec<u32> {
    let [a, b] = energy.scaled_matrices();
    let matched = matched_pairs(&map).count();
    let anchors: Vec<_> = matched_pairs(&map).step_by(matched.div_ceil(4).max(1)).collect();
    let mut agreement = starts::Agreement::new(a, b);
    let exclusive = energy.matching() != Matching::OneSided;
    matched_pairs(&map).filter(|_| exclusive).for_each(|(_, j)| agreement.exclude(j));
    for (i, target) in map.iter_mut().enumerate().filter(|(_, j)| **j == UNMATCHED) {
        *target = agreement.best_target(i, anchors.iter().copied()).0 as u32;
        if exclusive {
            agreement.exclude(*target as usize);
        }
    }
    map
}
