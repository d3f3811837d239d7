//! The race of starts on bare matrices, from coarse to fine.

use std::ops::Range;

use super::descents::{descend_all, polished};
use super::plan::{Plan, RaceSettings};
use super::rounds::{Round, Standings, race};
use super::starts;
use crate::base::{
    Error, Matching, Result, Run, StopReason, UNMATCHED, matched_pairs, or_if_stopped, random,
};
use crate::problem::{DenseProblem, Energy, Pairwise};
use crate::solve::tuning::{GROWN_FINALISTS, SURVIVORS, THINNING};
use crate::solve::{Descent, Effort, Scored, Start, enumerate, is_enumerable};

/// The best map that the starts find, or the optimum if the problem is tiny. `extra` starts join the
/// last round, on top of those that the option `starts` counts.
pub fn race_by_levels(
    problem: &DenseProblem,
    energy: &Pairwise,
    settings: &RaceSettings,
    extra: Vec<Start>,
    run: &Run,
) -> Result<Vec<u32>> {
    let (n, m) = energy.shape();
    if is_enumerable(n, m, energy.matching()) {
        return Ok(enumerate(energy, run)?.map);
    }
    let run = &run.fitting(problem.held_bytes(), Descent::bytes(n, m));
    let own = problem.start.clone().map(Start::Map);
    let found = GraphStarts::new(energy, own.clone(), extra, settings, run)
        .and_then(|entrants| entrants.race(problem, energy, run));
    best_after_stop(energy, or_if_stopped(found, Some(None))?, own, run)
}

/// The starts of a race.
struct GraphStarts<'a> {
    plan: Plan<'a>,
    /// How many enter the first round: those that were `grown`, and then sampled ones.
    count: usize,
    grown: Vec<Vec<u32>>,
    /// Those that go straight to the last round.
    finalists: Vec<Start>,
    seed: u64,
    /// Whether the caller has said how many starts there are.
    is_counted: bool,
}

impl<'a> GraphStarts<'a> {
    fn new(
        energy: &'a Pairwise<'a>,
        own: Option<Start>,
        extra: Vec<Start>,
        settings: &RaceSettings,
        run: &Run,
    ) -> Result<Self> {
        let plan = Plan::new(energy, energy.sketches(run)?, settings, run)?;
        let total = settings.starts.unwrap_or((settings.effort * plan.default_starts()) as usize);
        let mut finalists: Vec<Start> = own.into_iter().chain([Start::Barycentre]).collect();
        finalists.truncate(total);
        let count = total - finalists.len();
        // A coarse bijection has other targets than those that the anchors were grown on.
        let most_grown =
            if energy.matching() == Matching::Bijective { GROWN_FINALISTS } else { count };
        let mut best_grown = plan.grown(most_grown.min(count / 2), run)?;
        let grown = best_grown.split_off(GROWN_FINALISTS.min(best_grown.len()));
        let count = count - best_grown.len();
        finalists.extend(extra.into_iter().chain(best_grown.into_iter().map(Start::Map)));
        Ok(Self {
            plan,
            count,
            grown,
            finalists,
            seed: settings.seed,
            is_counted: settings.starts.is_some(),
        })
    }

    /// Start number `index` of the first round, which has these nodes.
    fn start(&self, index: usize, (sources, targets): (&[u32], Option<&[u32]>)) -> Start {
        Start::Map(match self.grown.get(index) {
            Some(anchors) => sources.iter().map(|&i| anchors[i as usize]).collect(),
            None => self.plan.sampled(sources, targets, random::stream(self.seed, index as u64)),
        })
    }

    /// The winner's map. `None` if the job stopped before there was any.
    fn race(&self, problem: &DenseProblem, full: &Pairwise, run: &Run) -> Result<Option<Vec<u32>>> {
        let (plan, last) = (&self.plan, self.plan.sizes.len());
        let all_sources: Vec<u32> = (0..full.shape().0 as u32).collect();
        let mut effort = plan.effort();
        let prepare = |round: usize, survivors: &[Scored], run: &Run| {
            let fresh = if round == 0 { self.count } else { 0 };
            let maps = survivors.iter().map(|survivor| &survivor.map);
            let Some(&size) = plan.sizes.get(round) else {
                let lifted = maps.map(|map| Start::Map(plan.in_all_nodes(map)));
                let given: Vec<Start> = lifted.chain(self.finalists.iter().cloned()).collect();
                if given.len() + fresh == 1 {
                    effort = Effort::Exact;
                }
                let (entrants, nodes) = (self, (&all_sources[..], None));
                return Ok(Level {
                    entrants,
                    nodes,
                    coarse: None,
                    full,
                    effort,
                    given,
                    fresh,
                    keep: 1,
                });
            };
            let nodes = plan.nodes(size);
            let coarse = Some(problem.coarse_energy(nodes.0, nodes.1, run)?);
            let given = maps.cloned().map(Start::Map).collect();
            let first_keep = (self.count / 8).clamp(2, SURVIVORS);
            let keep = (0..round).fold(first_keep, |keep, _| (keep / THINNING).max(2));
            Ok(Level { entrants: self, nodes, coarse, full, effort, given, fresh, keep })
        };
        let Standings { leaders, round } = race(last + 1, prepare, run)?;
        let Some(best) = leaders.into_iter().next() else { return Ok(None) };
        Ok(Some(match effort {
            _ if round < last => completed(full, plan.in_all_nodes(&best.map)),
            Effort::Exact => best.map,
            _ => polished(full, best, run)?.map,
        }))
    }
}

/// One round, on a sample of the nodes or on all.
struct Level<'a> {
    entrants: &'a GraphStarts<'a>,
    nodes: (&'a [u32], Option<&'a [u32]>),
    coarse: Option<Pairwise<'a>>,
    full: &'a Pairwise<'a>,
    effort: Effort,
    /// The starts: these, and then `fresh` entrants.
    given: Vec<Start>,
    fresh: usize,
    keep: usize,
}

impl Round for Level<'_> {
    type Map = Vec<u32>;

    fn starts(&self) -> usize {
        self.given.len() + self.fresh
    }

    fn keep(&self) -> usize {
        self.keep
    }

    fn descend(
        &mut self,
        starts: Range<usize>,
        leaders: &mut Vec<Scored>,
        run: &Run,
    ) -> Result<()> {
        let start = |offset: usize| {
            let index = starts.start + offset;
            let fresh = || self.entrants.start(index - self.given.len(), self.nodes);
            self.given.get(index).cloned().unwrap_or_else(fresh)
        };
        let energy = self.coarse.as_ref().unwrap_or(self.full);
        leaders.extend(descend_all(energy, self.effort, starts.len(), start, run)?);
        Ok(())
    }

    fn alike(&self, better: &Vec<u32>, worse: &Vec<u32>) -> bool {
        self.coarse.is_some() && self.entrants.plan.same_basin(better, worse)
    }

    /// The best map on a sample may not lead to the best on all nodes.
    fn ends_on_repeats(&self) -> bool {
        self.coarse.is_none() && self.fresh > 0 && !self.entrants.is_counted
    }
}

/// The better of `best` and the caller's own start, which the stop may have kept from its turn.
pub fn best_after_stop(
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
