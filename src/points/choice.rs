//! From the findings to one answer: the objects that move separately, and how sure each pair is.

use super::model::Found;
use super::scene::Scene;
use super::tuning::{FEWEST_FOR_WARP, MOST_GROUPS, TIE_WIDTH};
use crate::base::{Result, Run, UNMATCHED};
use crate::partial::{Pair, Trial};
use crate::solve::race::or_if_stopped;

/// The findings for one object, which exclude each other.
struct Contest {
    /// The chosen one first, each with the probability that it is the truth.
    rivals: Vec<(Found, f64)>,
}

impl Contest {
    /// Also gives the pairs of the best real finding on other points, if there is one.
    fn new(mut findings: Vec<Found>, dimension: usize) -> (Self, Vec<Pair>) {
        let best = findings.remove(0);
        let competes = |other: &Found| {
            !other.is_significant() || best.is_rival_of(other) || best.covers(&other.trial.pairs)
        };
        let (mut findings, apart): (Vec<_>, Vec<_>) = findings.into_iter().partition(competes);
        findings.insert(0, best);

        let most = findings.iter().map(|found| found.evidence).fold(f64::NEG_INFINITY, f64::max);
        let is_real = 1.0 / (1.0 + (-most).exp());
        // On a symmetric object noise picks the winner, and does so by more the more pairs there are.
        let width = TIE_WIDTH * ((dimension * findings[0].trial.pairs.len()) as f64).sqrt();
        let weight = |found: &Found| {
            let lead = if found.evidence < most { most - found.evidence } else { 0.0 };
            // A rival that chance explains ties with nothing.
            (-lead / if found.evidence > 0.0 { width.max(1.0) } else { 1.0 }).exp()
        };
        let total: f64 = findings.iter().map(weight).sum();
        let with_probability = |found: Found| {
            let probability = is_real * weight(&found) / total;
            (found, probability)
        };
        let rivals = findings.into_iter().map(with_probability).collect();
        (Self { rivals }, apart.into_iter().next().map_or(Vec::new(), |next| next.trial.pairs))
    }

    fn winner(&self) -> &Found {
        &self.rivals[0].0
    }

    fn probability(&self, pair: Pair) -> f64 {
        let support = |(found, share): &(Found, f64)| Some(share * found.confidence_in(pair)?);
        self.rivals.iter().filter_map(support).sum::<f64>().clamp(0.0, 1.0)
    }
}

/// A contest for each object, the surest first.
pub struct Verdict {
    contests: Vec<Contest>,
}

impl Verdict {
    /// Takes the best of `findings`, and searches what it leaves for further objects.
    pub fn new(scene: &Scene, findings: Vec<Found>, run: &Run) -> Result<Self> {
        let dimension = scene.rules.dimension();
        let (first, mut hint) = Contest::new(findings, dimension);
        let mut verdict = Self { contests: vec![first] };
        while verdict.contests.len() < MOST_GROUPS && verdict.contests[0].winner().is_significant()
        {
            let taken = verdict.matched().pairs;
            let left = scene.clouds[0].len().min(scene.clouds[1].len()) - taken.len();
            if hint.is_empty() {
                hint.clone_from(&scene.settings.partial.start);
            }
            if left < FEWEST_FOR_WARP || (hint.is_empty() && scene.score.allowed.allows_most()) {
                break;
            }
            let findings = scene.search_rest(&taken, &hint, &run.quiet());
            let findings = or_if_stopped(findings, Some(Vec::new()))?;
            if !findings.first().is_some_and(Found::is_significant) {
                break;
            }
            let next;
            (next, hint) = Contest::new(findings, dimension);
            verdict.contests.push(next);
        }
        Ok(verdict)
    }

    /// The chosen finding of each object.
    pub fn groups(&self) -> impl Iterator<Item = &Found> {
        self.contests.iter().map(Contest::winner).filter(|found| !found.trial.pairs.is_empty())
    }

    /// The pairs of all objects, at the gauge of the first.
    pub fn matched(&self) -> Trial {
        let pairs = self.groups().flat_map(|found| found.trial.pairs.iter().copied()).collect();
        Trial { pairs, gauge: self.contests[0].winner().trial.gauge }
    }

    /// The group that holds `pair`, or [`UNMATCHED`], and the probability that the pair is right.
    pub fn assess(&self, pair: Pair) -> (u32, f64) {
        let holds = |contest: &Contest| contest.winner().confidence_in(pair).is_some();
        let group = self.contests.iter().position(holds);
        let probability = self.contests[group.unwrap_or(0)].probability(pair);
        (group.map_or(UNMATCHED, |group| group as u32), probability)
    }

    /// The probability that the first object's finding is right in most of its pairs.
    pub fn confidence(&self) -> f64 {
        let Some(best) = self.groups().next() else { return 0.0 };
        let agreeing =
            self.contests[0].rivals.iter().filter(|rival| rival.0.covers(&best.trial.pairs));
        agreeing.map(|rival| rival.1).sum::<f64>().min(1.0)
    }
}
