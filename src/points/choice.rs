//! From the hypotheses to one answer: the objects that move separately, and how sure each pair is.

use super::scene::Scene;
use super::tuning::MOST_GROUPS;
use crate::base::{Result, Run, UNMATCHED, or_if_stopped};
use crate::problem::partial::Pair;
use crate::registration::{FEWEST_FOR_WARP, Found, Rules};
use crate::solve::confidence;
use crate::solve::partial::Inliers;

/// The hypotheses for one object, which exclude each other.
struct Rivals {
    /// The chosen one first, each with the probability that it is the truth.
    rivals: Vec<(Found, f64)>,
}

impl Rivals {
    /// Also gives the pairs of the best real hypothesis on other points, if there is one.
    fn new(mut hypotheses: Vec<Found>, rules: &Rules) -> (Self, Vec<Pair>) {
        let best = hypotheses.remove(0);
        let competes = |other: &Found| {
            !other.is_significant() || best.is_rival_of(other) || best.covers(&other.inliers.pairs)
        };
        let (mut hypotheses, apart): (Vec<_>, Vec<_>) = hypotheses.into_iter().partition(competes);
        hypotheses.insert(0, best);

        let most = hypotheses.iter().map(|found| found.evidence).fold(f64::NEG_INFINITY, f64::max);
        let width = rules.evidence_noise(hypotheses[0].inliers.pairs.len());
        let lead_over = |found: &Found| {
            let lead = if found.evidence < most { most - found.evidence } else { 0.0 };
            // A rival that chance explains ties with nothing.
            lead / if found.evidence > 0.0 { width.max(1.0) } else { 1.0 }
        };
        let mut leads: Vec<f64> = hypotheses.iter().map(lead_over).collect();
        leads.sort_by(f64::total_cmp);
        let of_best = confidence(most, leads.into_iter().skip(1));
        let with_probability = |found: Found| {
            let probability = of_best * (-lead_over(&found)).exp();
            (found, probability)
        };
        let rivals = hypotheses.into_iter().map(with_probability).collect();
        (Self { rivals }, apart.into_iter().next().map_or(Vec::new(), |next| next.inliers.pairs))
    }

    fn winner(&self) -> &Found {
        &self.rivals[0].0
    }

    fn probability(&self, pair: Pair) -> f64 {
        let support = |(found, share): &(Found, f64)| Some(share * found.confidence_in(pair)?);
        self.rivals.iter().filter_map(support).sum::<f64>().clamp(0.0, 1.0)
    }
}

/// The rivals for each object, the surest first.
pub struct Groups {
    groups: Vec<Rivals>,
}

impl Groups {
    /// Takes the best of `hypotheses`, and searches what it leaves for further objects.
    pub fn new(scene: &Scene, hypotheses: Vec<Found>, run: &Run) -> Result<Self> {
        let (first, mut hint) = Rivals::new(hypotheses, &scene.rules);
        let mut groups = Self { groups: vec![first] };
        while groups.groups.len() < MOST_GROUPS && groups.groups[0].winner().is_significant() {
            let taken = groups.matched().pairs;
            let left = scene.clouds[0].len().min(scene.clouds[1].len()) - taken.len();
            if hint.is_empty() {
                hint.clone_from(&scene.settings.partial.start);
            }
            if left < FEWEST_FOR_WARP || (hint.is_empty() && scene.score.allowed.allows_most()) {
                break;
            }
            let hypotheses = scene.search_rest(&taken, &hint, &run.quiet());
            let hypotheses = or_if_stopped(hypotheses, Some(Vec::new()))?;
            if !hypotheses.first().is_some_and(Found::is_significant) {
                break;
            }
            let next;
            (next, hint) = Rivals::new(hypotheses, &scene.rules);
            groups.groups.push(next);
        }
        Ok(groups)
    }

    /// The chosen hypothesis of each object.
    pub fn groups(&self) -> impl Iterator<Item = &Found> {
        self.groups.iter().map(Rivals::winner).filter(|found| !found.inliers.pairs.is_empty())
    }

    /// The pairs of all objects, at the calibration of the first.
    pub fn matched(&self) -> Inliers {
        let pairs = self.groups().flat_map(|found| found.inliers.pairs.iter().copied()).collect();
        Inliers { pairs, calibration: self.groups[0].winner().inliers.calibration }
    }

    /// The group that holds `pair`, or [`UNMATCHED`], and the probability that the pair is right.
    pub fn assess(&self, pair: Pair) -> (u32, f64) {
        let holds = |rivals: &Rivals| rivals.winner().confidence_in(pair).is_some();
        let group = self.groups.iter().position(holds);
        let probability = self.groups[group.unwrap_or(0)].probability(pair);
        (group.map_or(UNMATCHED, |group| group as u32), probability)
    }

    /// The probability that the first object's hypothesis is right in most of its pairs.
    pub fn confidence(&self) -> f64 {
        let Some(best) = self.groups().next() else { return 0.0 };
        let agreeing =
            self.groups[0].rivals.iter().filter(|rival| rival.0.covers(&best.inliers.pairs));
        agreeing.map(|rival| rival.1).sum::<f64>().min(1.0)
    }
}
