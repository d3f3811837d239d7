//! From the hypotheses to one answer: the objects that move separately, and how sure each pair is.

use super::scene::Scene;
use super::tuning::{AROUND, MOST_GROUPS};
use crate::base::{Result, Run, UNMATCHED, or_if_stopped};
use crate::geometry::PointTree;
use crate::options::Model;
use crate::problem::partial::Pair;
use crate::registration::{FEWEST_FOR_WARP, Found, ModelEstimator, Rules};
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
        leads.sort_unstable_by(f64::total_cmp);
        let of_best = confidence(most, leads.into_iter().skip(1));
        let with_probability = |found: Found| {
            let probability = of_best * (-lead_over(&found)).exp();
            (found, probability)
        };
        let rivals = hypotheses.into_iter().map(with_probability).collect();
        (Self { rivals }, apart.into_iter().next().map_or(Vec::new(), |next| next.inliers.pairs))
    }

    /// Puts a scene with depth in the winner's place. Its rivals stay, unless chance explained it.
    fn deepen(&mut self, deep: Found, rules: &Rules) {
        match self.winner().is_significant() {
            true => self.rivals[0].0 = deep,
            false => *self = Self::new(vec![deep], rules).0,
        }
    }

    /// Such a scene holds the pairs that it doubts only so that no further group is made of them.
    fn drop_doubted(&mut self) {
        let Found { inliers, confidence, fitted, .. } = &mut self.rivals[0].0;
        if fitted.model == Model::Epipolar {
            let all = inliers.pairs.iter().zip(&*confidence).map(|(&pair, &sure)| (pair, sure));
            (inliers.pairs, *confidence) = all.filter(|own| own.1 > 0.0).unzip();
        }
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
    /// Whether the points may be keypoints in photos. Along a curve, any lines find partners.
    may_have_depth: bool,
}

impl Groups {
    /// Takes the best of `hypotheses`, and searches what it leaves for further objects.
    pub fn new(
        scene: &Scene,
        hypotheses: Vec<Found>,
        are_samplings: bool,
        run: &Run,
    ) -> Result<Self> {
        let (first, mut hint) = Rivals::new(hypotheses, &scene.rules);
        let mut groups = Self { groups: Vec::new(), may_have_depth: !are_samplings };
        groups.add(first, scene, run)?;
        for _ in 1..MOST_GROUPS {
            let taken = groups.matched().pairs;
            let left = scene.clouds[0].len().min(scene.clouds[1].len()) - taken.len();
            if hint.is_empty() {
                hint.clone_from(&scene.settings.partial.start);
            }
            let is_blind = hint.is_empty() && scene.score.allowed.allows_most();
            if left < FEWEST_FOR_WARP || is_blind || !groups.groups[0].winner().is_significant() {
                break;
            }
            let hypotheses = scene.search_rest(&taken, &hint, &run.quiet());
            let hypotheses = or_if_stopped(hypotheses, Some(Vec::new()))?;
            if !hypotheses.first().is_some_and(Found::is_significant) {
                break;
            }
            let next;
            (next, hint) = Rivals::new(hypotheses, &scene.rules);
            groups.add(next, scene, run)?;
            if groups.matched().pairs.len() < taken.len() + FEWEST_FOR_WARP / 2 {
                break;
            }
        }
        groups.groups.iter_mut().for_each(Rivals::drop_doubted);
        Ok(groups)
    }

    /// Adds `next` to a group from which it differs only in depth, or else as one of its own.
    fn add(&mut self, mut next: Rivals, scene: &Scene, run: &Run) -> Result<()> {
        if !self.may_have_depth {
            self.groups.push(next);
            return Ok(());
        }
        let taken_beside = |at: usize| {
            let others = self.groups.iter().enumerate().filter(|&(other, _)| other != at);
            Vec::from_iter(others.flat_map(|(_, group)| group.winner().inliers.pairs.clone()))
        };
        let is_wanted = scene.settings.model == Some(Model::Epipolar);
        let deepened = |estimator: &ModelEstimator, seed| {
            estimator.deepened(next.winner(), is_wanted, seed, run)
        };
        if let Some(deep) = scene.in_depth(&taken_beside(usize::MAX), deepened, run)? {
            next.deepen(deep, &scene.rules);
        }
        for at in 0..self.groups.len() {
            let both = [self.groups[at].winner(), next.winner()];
            let joined = |estimator: &ModelEstimator, seed| estimator.joined(both, seed, run);
            if let Some(deep) = scene.in_depth(&taken_beside(at), joined, run)? {
                self.groups[at].deepen(deep, &scene.rules);
                return Ok(());
            }
        }
        if !self.is_echo(next.winner(), scene, run)? {
            self.groups.push(next);
        }
        Ok(())
    }

    /// A surface moves in one way only. A group amid the points of a scene with depth, in either photo,
    /// pairs copies of a repeated texture.
    fn is_echo(&self, found: &Found, scene: &Scene, run: &Run) -> Result<bool> {
        let deep = self.groups().filter(|group| group.fitted.model == Model::Epipolar);
        let (own, mut near) = (&found.inliers.pairs, Vec::new());
        let all = Vec::from_iter(own.iter().chain(deep.flat_map(|group| &group.inliers.pairs)));
        for (side, cloud) in scene.clouds.iter().enumerate().filter(|_| all.len() > own.len()) {
            let places = Vec::from_iter(all.iter().map(|pair| cloud.places[pair[side] as usize]));
            let (tree, mut foreign) = (PointTree::new(&places, run)?, 0);
            for place in &places[..own.len()] {
                tree.several_nearest(place, AROUND + 1, &mut near);
                foreign += near.iter().filter(|x| x.0 as usize >= own.len()).count();
            }
            if 3 * foreign > AROUND * own.len() {
                return Ok(true);
            }
        }
        Ok(false)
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
