//! The race of a partial matching: which starts are finished, and when to stop.

use std::ops::Range;

use super::batches::Batch;
use super::hypothesis::{Estimator, Hypothesis};
use super::inliers::Inliers;
use super::settings::PartialSettings;
use super::survey::SideSurvey;
use super::tuning::{FINALISTS, SETTLING_STARTS, WHOLE_SHARE};
use crate::base::{Result, Run};
use crate::problem::partial::{Pair, PairScore};
use crate::solve::Scored;
use crate::solve::race::{Round, or_if_stopped, race};

/// The hypotheses so far, best first. Their cost is minus their evidence.
type Leaders<E> = Vec<Scored<Hypothesis<<E as Estimator>::Form>>>;

/// One search for the partial matching with most evidence.
pub struct Search<'a, E: Estimator> {
    estimator: &'a E,
    survey: &'a SideSurvey<'a>,
    score: PairScore<'a>,
    ends_when_settled: bool,
    /// What was found before the batches.
    given: Leaders<E>,
    batches: Vec<Batch<'a>>,
    /// The batch that comes next.
    next: usize,
}

impl<'a, E: Estimator> Search<'a, E> {
    /// A search with no starts yet.
    pub fn new(
        estimator: &'a E,
        survey: &'a SideSurvey<'a>,
        score: PairScore<'a>,
        settings: &PartialSettings,
    ) -> Self {
        let (ends_when_settled, given) = (settings.anchors.is_none(), Vec::new());
        Self { estimator, survey, score, ends_when_settled, given, batches: Vec::new(), next: 0 }
    }

    /// Finishes `start`, and tells whether it holds so well that no seeds are needed.
    pub fn resume(&mut self, start: &[Pair], run: &Run) -> Result<bool> {
        let found = if start.is_empty() { None } else { self.finish(start.to_vec(), run)? };
        let holds =
            found.as_ref().is_some_and(|found| found.is_significant() && found.covers(start));
        enter(&mut self.given, found);
        if !holds && self.score.allowed.fixed().len() > 1 {
            let from_fixed = self.finish(Vec::new(), run)?;
            enter(&mut self.given, from_fixed);
        }
        Ok(holds)
    }

    /// Sets the starts. The `wholes` follow the first of the `local` batches.
    pub fn plan(&mut self, mut local: Vec<Batch<'a>>, wholes: Vec<Batch<'a>>) {
        let after_first = local.len().min(1);
        local.splice(after_first..after_first, wholes);
        self.batches.append(&mut local);
    }

    /// Puts `batch` before those of [`Self::plan`].
    pub fn lead_with(&mut self, batch: Batch<'a>) {
        self.batches.insert(0, batch);
    }

    /// The distinct hypotheses, best first. If the job stops, those so far, which may be none.
    pub fn run(mut self, run: &Run) -> Result<Vec<Hypothesis<E::Form>>> {
        let mut search = Some(&mut self);
        let only_round = |_, _: &[_], _: &Run| Ok(search.take().expect("there is one round"));
        let mut leaders = race(1, only_round, run)?.leaders;
        leaders.append(&mut self.given);
        Ok(leaders.into_iter().map(|leader| leader.map).collect())
    }

    fn finish(&self, pairs: Vec<Pair>, run: &Run) -> Result<Option<Hypothesis<E::Form>>> {
        let finished = self.estimator.refine(self.survey.calibrated(&self.score, pairs), run);
        or_if_stopped(finished, Some(None))
    }

    /// The best hypothesis, if it is real and so common that a better one would have shown up too.
    fn settled<'b>(
        &self,
        leaders: &'b [Scored<Hypothesis<E::Form>>],
    ) -> Option<&'b Hypothesis<E::Form>> {
        let best = leaders.first().map(|best| &best.map).filter(|best| best.is_significant())?;
        let enough =
            if self.estimator.is_handicapped(best) { SETTLING_STARTS.1 } else { SETTLING_STARTS.0 };
        (best.starts >= enough).then_some(best)
    }

    fn leader_is_handicapped(&self, leaders: &Leaders<E>) -> bool {
        leaders.first().is_some_and(|best| {
            best.map.is_significant() && self.estimator.is_handicapped(&best.map)
        })
    }

    /// What matches the sides as wholes leaves no room for better, and so settles the search.
    fn as_whole(&self, found: Hypothesis<E::Form>) -> Hypothesis<E::Form> {
        let (n, m) = self.score.shape();
        let is_whole = found.inliers.pairs.len() as f64 >= WHOLE_SHARE * n.min(m) as f64;
        Hypothesis { starts: if is_whole { SETTLING_STARTS.0 } else { 1 }, ..found }
    }

    fn finish_best(
        &self,
        proposals: Vec<Inliers>,
        leaders: &mut Leaders<E>,
        run: &Run,
    ) -> Result<()> {
        let (mut left, mut finished) = (FINALISTS.0, 0);
        for inliers in proposals {
            // A hypothesis that may be chance gets another try from a seed that differs a little.
            let holds = |old: &&mut Hypothesis<_>| {
                old.share_held(&inliers.pairs) >= if old.is_significant() { 0.5 } else { 0.85 }
            };
            if let Some(holder) = leaders.iter_mut().map(|old| &mut old.map).find(holds) {
                holder.starts += 1;
            } else if (left > 0 || self.leader_is_handicapped(leaders)) && finished < FINALISTS.1 {
                let found = self.estimator.refine(inliers, run)?;
                // Confidence is shared among the maps that tie, so it pays to find more of them.
                let best = leaders.first().map(|best| &best.map);
                if !found.as_ref().zip(best).is_some_and(|(found, best)| found.ties_with(best)) {
                    left -= if self.settled(leaders).is_some() { left.min(2) } else { left.min(1) };
                }
                finished += 1;
                enter(leaders, found);
            }
        }
        Ok(())
    }
}

impl<E: Estimator> Round for &mut Search<'_, E> {
    type Map = Hypothesis<E::Form>;

    const BATCH: usize = 1;

    fn starts(&self) -> usize {
        self.batches.len()
    }

    fn keep(&self) -> usize {
        4 * FINALISTS.1
    }

    fn descend(&mut self, starts: Range<usize>, leaders: &mut Leaders<E>, run: &Run) -> Result<()> {
        leaders.append(&mut self.given);
        self.next = starts.end;
        let batch = &self.batches[starts.start];
        if batch.is_local {
            run.report("matching", 0.0);
        }
        let sure = self.settled(leaders).map_or(0, |best| best.inliers.pairs.len());
        let proposals = (batch.propose)(sure, &run.quiet())?;
        if batch.is_local {
            self.finish_best(proposals, leaders, run)?;
        } else {
            for inliers in proposals {
                let found = self.estimator.refine(inliers, run)?;
                enter(leaders, found.map(|found| self.as_whole(found)));
            }
        }
        Ok(())
    }

    fn alike(&self, better: &Self::Map, worse: &Self::Map) -> bool {
        better.is_alike(worse)
    }

    fn is_settled(&self, leaders: &[Scored<Self::Map>]) -> bool {
        let only_seeds_remain = self.batches.get(self.next).is_none_or(|next| next.is_local);
        self.ends_when_settled && only_seeds_remain && self.settled(leaders).is_some()
    }
}

/// Ranks `found` among the `leaders`, or counts it toward the one that it repeats.
fn enter<F>(leaders: &mut Vec<Scored<Hypothesis<F>>>, found: Option<Hypothesis<F>>) {
    let Some(mut found) = found else { return };
    if let Some(at) = leaders.iter().position(|old| old.map.is_alike(&found)) {
        let old = leaders.remove(at).map;
        let starts = old.starts + found.starts;
        found = Hypothesis { starts, ..if old.evidence >= found.evidence { old } else { found } };
    }
    let rank = leaders.partition_point(|old| old.map.evidence >= found.evidence);
    leaders.insert(rank, Scored { cost: -found.evidence, map: found });
}
