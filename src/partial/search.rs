//! The order in which starts are tried, and when to stop.

use rand::seq::SliceRandom;

use super::finding::Findings;
use super::{Finding, Judge, Pair, Setting, pairs_of};
use super::{Neighbourhoods, Seeding, Trial};
use crate::base::{Result, Run, random};
use crate::energy::{AllowedPairs, PairCosts, PairScore};
use crate::multistart::or_if_stopped;
use crate::options::Options;

/// Anchors in a batch if every target is allowed, and at most.
const BATCH: (f64, f64) = (16.0, 96.0);
/// Batches of each kind, unless the option `starts` sets the number of anchors.
const BATCHES: usize = 6;
const LOOSENESS: [f64; 2] = [1.0, 1.8];
/// The ratios of sizes between which the larger side may be a denser copy of the smaller.
const CROWDING: (f64, f64) = (1.5, 8.0);
/// The trials of a batch that are finished.
const FINALISTS: usize = 3;

/// One search for the partial matching with most evidence.
pub struct Search<'a> {
    /// What is known.
    pub setting: &'a Setting<'a>,
    /// The energy on all allowed pairs.
    pub score: PairScore<'a>,
    /// The energy on the likeliest pairs only, where seeds are looked for first.
    pub shortlist: Option<PairScore<'a>>,
    /// Finishes and weighs the trials.
    pub judge: &'a dyn Judge,
    /// Matches the sides as wholes, which is the best start if there are few outliers.
    pub whole: &'a dyn Fn(&Run) -> Result<Vec<Pair>>,
}

/// Anchors whose seeds race together.
struct Batch<'a> {
    seeding: Seeding<'a>,
    /// Whether the seeds go from the target to the source.
    swapped: bool,
    anchors: Vec<u32>,
}

impl Search<'_> {
    /// The distinct findings, best first. If the job stops, those so far, which may be none.
    pub fn run(&self, options: &Options, run: &Run) -> Result<Vec<Finding>> {
        let mut findings = Findings::default();
        or_if_stopped(self.fill(&mut findings, options, run), Some(()))?;
        Ok(findings.iter().cloned().collect())
    }

    fn finish(&self, pairs: Vec<Pair>, run: &Run) -> Result<Option<Finding>> {
        self.judge.finish(self.setting.trial(&self.score, pairs), run)
    }

    fn fill(&self, findings: &mut Findings, options: &Options, run: &Run) -> Result<()> {
        let (score, (n, m)) = (self.score, self.score.shape());
        if let Some(start) = options.start.as_deref().map(pairs_of).filter(|s| !s.is_empty()) {
            findings.add(self.finish(start.clone(), run)?);
            if findings.best().is_some_and(|best| best.is_significant() && best.covers(&start)) {
                return Ok(());
            }
        }
        if score.allowed.fixed().len() > 1 {
            findings.add(self.finish(Vec::new(), run)?);
        }
        let free = AllowedPairs::new((m, n), PairCosts::Free, &[]);
        let upward = if n > m { score.swapped(&free) } else { score };
        let crowding = (n.max(m) as f64 / n.min(m) as f64).min(CROWDING.1);
        let crowded = Neighbourhoods::of([upward.source, upward.target], crowding)?;
        let batches = self.batches((crowding > CROWDING.0).then_some((upward, &crowded)), options);
        for (index, batch) in batches.iter().enumerate() {
            run.report("matching", index as f64 / batches.len() as f64);
            self.try_batch(batch, findings, run)?;
            let matched = findings.best().filter(|_| findings.is_settled());
            let matched = matched.map_or(0, |best| best.trial.pairs.len());
            if index == 0 && matched < n.min(m) && self.allows_most() {
                findings.add(self.finish((self.whole)(&run.quiet())?, run)?);
            }
            self.join_leaders(findings, run)?;
            if findings.is_settled() && options.starts.is_none() {
                break;
            }
        }
        if batches.is_empty() {
            findings.add(self.finish((self.whole)(run)?, run)?);
        }
        Ok(())
    }

    /// False for short lists of candidates.
    fn allows_most(&self) -> bool {
        !matches!(self.score.allowed.costs(), PairCosts::Listed(_))
            || 2.0 * self.score.allowed.choices() > self.score.target.size() as f64
    }

    fn try_batch(&self, batch: &Batch, findings: &mut Findings, run: &Run) -> Result<()> {
        let upright = |trial: Trial| if batch.swapped { trial.swapped() } else { trial };
        let admits = |trial: &Trial| self.judge.admits(&upright(trial.clone()).pairs);
        let mut finalists = FINALISTS;
        for trial in batch.seeding.trials(&batch.anchors, &admits, run)?.into_iter().map(upright) {
            if !findings.absorb(&trial.pairs) && finalists > 0 {
                finalists -= if findings.is_settled() { finalists.min(2) } else { 1 };
                findings.add(self.judge.finish(trial, run)?);
            }
        }
        Ok(())
    }

    /// Two real findings that do not clash may be patches of one.
    fn join_leaders(&self, findings: &mut Findings, run: &Run) -> Result<()> {
        let Some(best) = findings.best() else { return Ok(()) };
        let fits =
            |other: &&Finding| other.is_significant() && best.clashes(&other.trial.pairs) < 0.3;
        let Some(other) = findings.iter().skip(1).find(fits) else { return Ok(()) };
        let joined = self.finish([&best.trial.pairs[..], &other.trial.pairs].concat(), run)?;
        findings.add(joined);
        Ok(())
    }

    fn batches<'b>(
        &'b self,
        crowded: Option<(PairScore<'b>, &'b [Neighbourhoods<'b>; 2])>,
        options: &Options,
    ) -> Vec<Batch<'b>> {
        let ((n, m), setting) = (self.score.shape(), self.setting);
        let plain = |score| (score, &setting.neighbourhoods, false);
        let crowded =
            crowded.filter(|_| self.allows_most()).map(|(score, near)| (score, near, n > m));
        let kinds = self.shortlist.map(plain).into_iter().chain([plain(self.score)]).chain(crowded);
        let mut batches = Vec::new();
        for (score, neighbourhoods, swapped) in kinds.filter(|_| !setting.profile.is_discrete()) {
            let (sources, targets) = score.shape();
            let mut anchors: Vec<u32> = (0..sources as u32).collect();
            anchors.retain(|&i| score.allowed.list(i) != Some(&[]));
            anchors.shuffle(&mut random::stream(options.seed, 0));
            anchors.sort_by_key(|&i| score.allowed.list(i).is_none_or(|list| list.len() > 1));
            let size =
                BATCH.0 * targets as f64 / score.allowed.choices() / neighbourhoods[1].crowding();
            let size = size.min(BATCH.1) as usize;
            anchors.truncate(options.starts.unwrap_or(BATCHES * size));
            let turned = |scale: f64| if swapped { scale.recip() } else { scale };
            for (pass, looseness) in LOOSENESS.into_iter().enumerate() {
                let seeding = Seeding {
                    score,
                    neighbourhoods,
                    scale: setting.scale.map(turned),
                    overall_scale: turned(setting.overall_scale),
                    widest: setting.widest() * if swapped { setting.overall_scale } else { 1.0 },
                    looseness,
                };
                let batch = |anchors: &[u32]| Batch { seeding, swapped, anchors: anchors.to_vec() };
                // The kinds take turns, and looser batches come a little later.
                batches.extend((2 * pass..).zip(anchors.chunks(size).map(batch)));
            }
        }
        batches.sort_by_key(|(turn, _)| *turn);
        batches.into_iter().map(|(_, batch)| batch).collect()
    }
}
