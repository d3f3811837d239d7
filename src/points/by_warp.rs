//! Finishing and weighing a matching of points. Distances agree only within a patch if the points
//! bend or are seen in perspective, so a warp carries the patch outward.

use super::cloud::Cloud;
use super::odds::Odds;
use super::warp::{Basis, Warp};
use crate::base::{Result, Run};
use crate::energy::PairScore;
use crate::multistart::or_if_stopped;
use crate::partial::{Finding, Judge, Pair, Setting};
use crate::partial::{Trial, spread_sample};

/// The most rounds of growing, and of settling.
const MOST_ROUNDS: (usize, usize) = (40, 8);
/// Rounds without growth that end the growing.
const PATIENCE: usize = 3;
/// While growing and while settling. See [`Warp::fit`].
const DOUBT: (f64, f64) = (2.0, 0.002);
/// While a patch grows, at least this share of the points is expected to have a partner.
const EXPECTED_SHARE: f64 = 0.55;
/// While a patch grows, a pair must be at least this probable.
const CAUTION: f64 = 0.45;
/// In the end, the log of a pair's odds must be above this: a fit flatters the pairs that it holds.
const MARGIN: f64 = 0.5;
/// A rigid fit is tried if distances differ by less than this many times the warp's noise.
const NEARLY_RIGID: f64 = 3.0;

/// The judge for points in up to three dimensions.
pub struct ByWarp<'a> {
    score: PairScore<'a>,
    setting: &'a Setting<'a>,
    clouds: [&'a Cloud; 2],
    admits: &'a (dyn Fn(&[Pair]) -> bool + Sync),
    basis: Basis,
    odds: Odds<'a>,
}

impl<'a> ByWarp<'a> {
    /// For clouds that have places.
    pub fn new(
        score: PairScore<'a>,
        setting: &'a Setting<'a>,
        clouds: [&'a Cloud; 2],
        admits: &'a (dyn Fn(&[Pair]) -> bool + Sync),
        run: &Run,
    ) -> Result<Self> {
        let (basis, odds) = (Basis::new(clouds[0], run)?, Odds::new(score, setting, clouds, run)?);
        Ok(Self { score, setting, clouds, admits, basis, odds })
    }

    /// The standard deviation of the differences of distances, in the target's units.
    fn noise(&self, Trial { pairs, gauge }: &Trial) -> f64 {
        self.setting.noise(&self.score, pairs, gauge.scale) * gauge.scale
    }

    /// Leaves in `found` the best matching so far.
    fn extend(&self, mut trial: Trial, found: &mut Option<Finding>, run: &Run) -> Result<()> {
        // A warp would bend to the wrong pairs of a start.
        let (sample, gauge) = (spread_sample(&trial.pairs, 64), trial.gauge);
        let agrees =
            |&pair: &Pair| self.score.beside(pair, &sample, gauge) < 0.4 * sample.len() as f64;
        trial.pairs.retain(|pair| self.score.allowed.cost(*pair).is_finite() && agrees(pair));
        trial.pairs.sort_unstable();
        let mut warp = Warp::new(&self.basis, self.clouds, self.noise(&trial));
        self.grow(&mut warp, trial, found, run)?;
        let Some(grown) = found.clone() else { return Ok(()) };
        *found = self.settle(&mut warp, grown, run)?.or(found.take());
        // False pairs and a bend can vouch for each other.
        if let Some(bent) = found.clone()
            && self.noise(&bent.trial) < NEARLY_RIGID * warp.noise()
        {
            warp.stiffen();
            let rigid = self.settle(&mut warp, bent.clone(), run)?;
            *found = rigid.filter(|rigid| rigid.evidence > bent.evidence).or(Some(bent));
        }
        Ok(())
    }

    fn grow(
        &self,
        warp: &mut Warp,
        mut trial: Trial,
        found: &mut Option<Finding>,
        run: &Run,
    ) -> Result<()> {
        let expected = EXPECTED_SHARE * self.odds.sources.min(self.score.target.size()) as f64;
        let (mut most, mut stalls, mut confidence) = (0, 0, vec![CAUTION; trial.pairs.len()]);
        for _ in 0..MOST_ROUNDS.0 {
            let count = trial.pairs.len();
            stalls = if count > most + most / 64 { 0 } else { stalls + 1 };
            most = most.max(count);
            let Some(fit) = warp.fit(&trial.pairs, DOUBT.0, run)? else { break };
            let evidence = self.odds.evidence(&trial.pairs, &fit);
            *found = Some(Finding { trial: trial.clone(), confidence, evidence });
            if stalls == PATIENCE {
                break;
            }
            let offers = self.odds.offers(&fit, expected.max(count as f64), None, run)?;
            let mut chosen = self.odds.choose(&offers, 0.0, run)?;
            chosen.retain(|&(_, probability)| probability > CAUTION);
            chosen.sort_by(|x, y| y.1.total_cmp(&x.1));
            chosen.truncate(2 * count);
            chosen.sort_unstable_by_key(|entry| entry.0);
            (trial.pairs, confidence) = chosen.into_iter().unzip();
        }
        Ok(())
    }

    /// Alternates fits and choices, with a warp that is believed to be as stiff as it looks.
    fn settle(&self, warp: &mut Warp, mut next: Finding, run: &Run) -> Result<Option<Finding>> {
        let radius = self.setting.tolerance.map(|radius| radius * next.trial.gauge.scale);
        let mut settled: Option<Finding> = None;
        for round in 0..MOST_ROUNDS.1 {
            let pairs = &next.trial.pairs;
            let Some(fit) = warp.fit(pairs, DOUBT.1, run)? else { break };
            next.evidence = self.odds.evidence(pairs, &fit);
            let last = settled.replace(next.clone());
            if round > 1
                && last.is_some_and(|last| {
                    next.evidence < last.evidence + 0.5 + pairs.len() as f64 / 200.0
                })
            {
                break;
            }
            let offers = self.odds.offers(&fit, pairs.len() as f64, radius, run)?;
            let chosen = self.odds.choose(&offers, radius.map_or(MARGIN, |_| 0.0), run)?;
            (next.trial.pairs, next.confidence) = chosen.into_iter().unzip();
        }
        Ok(settled)
    }
}

impl Judge for ByWarp<'_> {
    fn admits(&self, pairs: &[Pair]) -> bool {
        (self.admits)(pairs)
    }

    fn finish(&self, trial: Trial, run: &Run) -> Result<Option<Finding>> {
        let mut found = None;
        or_if_stopped(self.extend(trial, &mut found, run), Some(()))?;
        let found =
            found.filter(|found| found.evidence.is_finite() && self.admits(&found.trial.pairs));
        Ok(found.map(|found| {
            let trial = self.setting.trial(&self.score, found.trial.pairs.clone());
            let confidence = |&pair: &Pair| found.confidence_in(pair).unwrap_or(1.0);
            Finding { confidence: trial.pairs.iter().map(confidence).collect(), trial, ..found }
        }))
    }
}
