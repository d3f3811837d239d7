//! The search for the hypothesis with most evidence: which starts are refined, and when to stop.

use super::batches::{Batch, SeedKind};
use super::hypothesis::{Estimator, Hypothesis};
use super::inliers::Inliers;
use super::settings::PartialSettings;
use super::survey::SideSurvey;
use super::tuning::{BATCHES, CALIBRATING_PAIRS, FINALISTS, SETTLING_STARTS};
use crate::base::{Order, Result, Run, or_if_stopped};
use crate::geometry::spread_sample;
use crate::problem::partial::{AllowedPairs, Pair, PairScore};

/// One search for a partial matching.
pub struct Search<'a, E: Estimator> {
    estimator: &'a E,
    survey: &'a SideSurvey<'a>,
    score: PairScore<'a>,
    settings: &'a PartialSettings,
    /// The distinct hypotheses so far, best first.
    leaders: Vec<Hypothesis<E::Fitted>>,
}

impl<'a, E: Estimator> Search<'a, E> {
    pub fn new(
        estimator: &'a E,
        survey: &'a SideSurvey<'a>,
        score: PairScore<'a>,
        settings: &'a PartialSettings,
    ) -> Self {
        Self { estimator, survey, score, settings, leaders: Vec::new() }
    }

    /// Refines `start`, and tells whether it holds so well that no seeds are needed.
    pub fn resume(&mut self, start: &[Pair], run: &Run) -> Result<bool> {
        let found = if start.is_empty() { None } else { self.refine_start(start, run)? };
        let holds =
            found.as_ref().is_some_and(|found| found.is_significant() && found.covers(start));
        self.enter(found);
        if !holds && self.score.allowed.fixed().len() > 1 {
            self.enter(self.refine_start(&[], run)?);
        }
        Ok(holds)
    }

    /// The batches of seeds. They are looked for in the `shortlist` first, and the kinds take
    /// turns.
    pub fn seeds(&self, shortlist: Option<&'a AllowedPairs<'a>>) -> Vec<Batch<'a>> {
        let (mut batches, estimator) = (Vec::new(), self.estimator);
        for kind in SeedKind::all(self.survey, self.score, shortlist) {
            let size = kind.batch_size();
            let most = if self.score.allowed.allows_most() { BATCHES.0 } else { BATCHES.1 };
            let mut anchors = kind.anchors(self.settings.seed);
            anchors.truncate(self.settings.anchors.unwrap_or(most * size));
            let batch = |anchors: Vec<u32>| {
                Batch::local(move |run| kind.proposals(&anchors, estimator, run))
            };
            batches.extend(anchors.chunks(size).map(Vec::from).map(batch).enumerate());
        }
        batches.sort_rising(|(turn, _)| *turn);
        batches.into_iter().map(|(_, batch)| batch).collect()
    }

    /// The distinct hypotheses, best first. If the job stops, those so far, which may be none.
    pub fn run(mut self, batches: &[Batch], run: &Run) -> Result<Vec<Hypothesis<E::Fitted>>> {
        let go_through = |(at, batch): (usize, &Batch)| {
            let sure = self.settled().map(|best| best.inliers.pairs.len());
            if !batch.is_local {
                self.refine_all((batch.propose)(sure.unwrap_or(0), &run.quiet())?, run)?;
            } else if sure.is_none() || self.settings.anchors.is_some() {
                run.report("matching", at as f64 / batches.len() as f64);
                self.refine_best((batch.propose)(0, &run.quiet())?, run)?;
            }
            run.check()
        };
        or_if_stopped(batches.iter().enumerate().try_for_each(go_through), Some(()))?;
        Ok(self.leaders)
    }

    /// A model would bend to the wrong pairs of a start, so those that agree with few are left out.
    fn refine_start(&self, start: &[Pair], run: &Run) -> Result<Option<Hypothesis<E::Fitted>>> {
        let mut inliers = self.survey.calibrated(&self.score, start.to_vec());
        let (sample, calibration) =
            (spread_sample(&inliers.pairs, CALIBRATING_PAIRS), inliers.calibration);
        inliers.pairs.retain(|&pair| {
            self.score.beside(pair, &sample, calibration) < 0.4 * sample.len() as f64
        });
        or_if_stopped(self.estimator.refine(inliers, run), Some(None))
    }

    fn refine_all(&mut self, proposals: Vec<Inliers>, run: &Run) -> Result<()> {
        let (n, m) = self.score.shape();
        for inliers in proposals {
            let mut found = self.estimator.refine(inliers, run)?;
            // What matches a whole side leaves no room for better, and so settles the search.
            if let Some(whole) =
                found.as_mut().filter(|found| found.inliers.pairs.len() == n.min(m))
            {
                whole.starts = SETTLING_STARTS.0;
            }
            self.enter(found);
        }
        Ok(())
    }

    fn refine_best(&mut self, proposals: Vec<Inliers>, run: &Run) -> Result<()> {
        let (mut left, mut refined) = (FINALISTS.0, 0);
        for inliers in proposals {
            // A hypothesis that may be chance gets another try from a seed that differs a little.
            let holds = |old: &&mut Hypothesis<_>| {
                old.share_held(&inliers.pairs) >= if old.is_significant() { 0.5 } else { 0.85 }
            };
            let is_penalised = self.best().is_some_and(|best| self.estimator.is_penalised(best));
            if let Some(holder) = self.leaders.iter_mut().find(holds) {
                holder.starts += 1;
            } else if (left > 0 || is_penalised) && refined < FINALISTS.1 {
                let found = self.estimator.refine(inliers, run)?;
                // Confidence is shared among the maps that tie, so it pays to find more of them.
                if !found
                    .as_ref()
                    .zip(self.best())
                    .is_some_and(|(found, best)| found.ties_with(best))
                {
                    left -= left.min(if self.settled().is_some() { 2 } else { 1 });
                }
                refined += 1;
                self.enter(found);
            }
        }
        Ok(())
    }

    /// The best hypothesis, if chance does not explain it.
    fn best(&self) -> Option<&Hypothesis<E::Fitted>> {
        self.leaders.first().filter(|best| best.is_significant())
    }

    /// That one, if it is so common that a better one would have shown up too.
    fn settled(&self) -> Option<&Hypothesis<E::Fitted>> {
        let (usual, penalised) = SETTLING_STARTS;
        self.best().filter(|best| {
            best.starts >= if self.estimator.is_penalised(best) { penalised } else { usual }
        })
    }

    /// Ranks `found` among the leaders, or counts it toward the one that it repeats.
    fn enter(&mut self, found: Option<Hypothesis<E::Fitted>>) {
        let Some(mut found) = found else { return };
        while let Some(at) = self.leaders.iter().position(|old| old.is_alike(&found)) {
            let old = self.leaders.remove(at);
            let starts = old.starts + found.starts;
            found =
                Hypothesis { starts, ..if old.evidence >= found.evidence { old } else { found } };
        }
        let rank = self.leaders.partition_point(|old| old.evidence >= found.evidence);
        self.leaders.insert(rank, found);
        self.leaders.truncate(4 * FINALISTS.1);
    }
}
