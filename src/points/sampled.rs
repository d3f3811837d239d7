//! Points that sample a curve or a surface, as those of a range scan do. Any wall then fits any
//! other, pair by pair, so such clouds are laid on each other as wholes.

use nalgebra::Matrix3;

use super::cloud::{PointCloud, median};
use super::model::{Found, Placement, narrowed};
use super::samplings::{
    Freedom, Registration, Thinning, axes_and_spreads, register, registration_bytes,
};
use super::scene::Scene;
use super::tuning::{
    EXACT_NOISE, EXACT_SHARE, FEWEST_SAMPLES, MOST_OFFERS, NEIGHBOURHOODS, RESIZING,
    SAMPLED_MIRROR_HANDICAP, SAMPLES, THIN,
};
use crate::base::{Result, Run};
use crate::geometry::{Point, PointTree, spread_nodes};
use crate::options::{Mirror, Model};
use crate::problem::partial::{Neighbourhoods, Pair, PairCosts};
use crate::registration::Motion;
use crate::solve::partial::{Hypothesis, Offer, cheapest_offers};
use crate::solve::race::or_if_stopped;

/// The points of a cloud whose surroundings tell what it samples.
const PROBES: usize = 32;

/// The peak of laying clouds of `n` and `m` points on each other.
pub fn sampled_bytes(n: usize, m: usize) -> f64 {
    if n.min(m) < FEWEST_SAMPLES { 0.0 } else { registration_bytes(n + m, SAMPLES.1) }
}

/// Two clouds that may both sample curves, or both surfaces.
pub struct SampledPair<'a> {
    scene: &'a Scene<'a>,
    /// Whether their neighbourhoods show it. A sparse sampling of thin parts does not.
    is_evident: bool,
    on_curves: bool,
    /// The usual distance from a target to its nearest other.
    gap: f64,
}

impl<'a> SampledPair<'a> {
    /// `None` if the points are few, fill a plane, or have descriptors or pairs to go by.
    pub fn detect(scene: &'a Scene<'a>) -> Option<Self> {
        let ([source, target], near) = (scene.clouds, &scene.survey.neighbourhoods);
        let are_many = source.places.len().min(target.places.len()) >= FEWEST_SAMPLES;
        let is_bare = matches!(scene.score.allowed.costs(), PairCosts::Free);
        if !(are_many && target.rank > 1 && is_bare && scene.settings.fixed.is_empty()) {
            return None;
        }
        let ((here, _), (there, gap)) =
            (sampled_dimension(source, &near[0]), sampled_dimension(target, &near[1]));
        let (is_evident, on_curves) =
            (here == there && there < target.rank, here == 1 && there == 1);
        (is_evident || target.rank == 3).then_some(Self { scene, is_evident, on_curves, gap })
    }

    /// The hypotheses of the usual search if the points turn out to have exact partners, or if the
    /// clouds do not lie on each other. Else the one that lays them so.
    pub fn search(&self, run: &Run) -> Result<Vec<Found>> {
        let hypotheses =
            self.scene.search(None, self.is_evident.then_some(1), &run.part(0.0, 0.4))?;
        let best = &hypotheses[0];
        let is_exact = self.is_close(best) && self.is_whole(best);
        if is_exact || (best.is_significant() && !self.is_evident) {
            return Ok(hypotheses);
        }
        let laid = or_if_stopped(self.lay(&run.part(0.4, 0.7)), Some(None))?;
        let is_trusted = laid.as_ref().is_some_and(|laid| laid.evidence > 0.0);
        let hypotheses = match self.is_evident && !is_trusted && run.check().is_ok() {
            true => self.scene.search(None, None, &run.part(0.7, 1.0))?,
            false => hypotheses,
        };
        let laid = laid
            .filter(|laid| (self.is_evident || is_trusted) && !self.prevails(&hypotheses[0], laid));
        Ok(laid.map_or(hypotheses, |laid| vec![laid]))
    }

    /// Whether a hypothesis fits so much closer than the points lie that they seem to be exact partners.
    fn is_close(&self, found: &Found) -> bool {
        found.is_significant() && found.form.noise < EXACT_NOISE * self.gap
    }

    fn is_whole(&self, found: &Found) -> bool {
        let (n, m) = self.scene.score.shape();
        found.inliers.pairs.len() as f64 > EXACT_SHARE * n.max(m) as f64
    }

    /// A bend can slide evenly spaced points onto each other, so a hypothesis of exact partners must
    /// agree with the `laid` clouds, or reach further.
    fn prevails(&self, found: &Found, laid: &Found) -> bool {
        let reach = laid.inliers.pairs.len() as f64 / found.inliers.pairs.len().max(1) as f64;
        let needed = if self.is_close(found) || self.is_whole(found) { EXACT_SHARE } else { 0.5 };
        let agrees = self.is_close(found) && laid.share_held(&found.inliers.pairs) > 0.8;
        agrees || (found.is_significant() && reach < needed)
    }

    /// Each point's nearest free target, once the clouds are laid on each other.
    fn lay(&self, run: &Run) -> Result<Option<Found>> {
        let Scene { clouds, rules, settings, .. } = self.scene;
        let points =
            clouds.map(|cloud| cloud.places.iter().map(|&x| x.into()).collect::<Vec<Point>>());
        let attempt = |scale: f64, may_grow: bool| {
            let count = if self.on_curves { SAMPLES.0 } else { SAMPLES.1 };
            let thinning = Thinning { count, scale, on_curves: self.on_curves };
            let may_reflect = rules.mirror != Mirror::Forbid && clouds[0].rank == 3;
            let handicap = &|motion: &Motion| self.handicap(motion);
            let freedom = Freedom { may_grow, may_reflect, handicap, seed: settings.partial.seed };
            register([&points[0], &points[1]], thinning, freedom, run)
        };
        let is_plausible = !rules.fits_scale || rules.same_units.ln().abs() < 1.0;
        let rigid = if is_plausible { attempt(rules.same_units, false)? } else { None };
        let bar = rigid.as_ref().map_or(0.0, |rigid| RESIZING * rigid.share);
        let resized = if rules.fits_scale && bar < 1.0 {
            attempt(self.scene.survey.overall_scale, true)?
        } else {
            None
        };
        let resized = resized.filter(|resized| resized.share > bar).map(|x| (x, Model::Similarity));
        let best = resized.or(rigid.map(|rigid| (rigid, Model::Rigid)));
        best.map(|(best, model)| self.hypothesis(&points, &best, model, run)).transpose()
    }

    /// The part of `motion` that acts on the points' own coordinates.
    fn linear_part(&self, motion: &Motion) -> Matrix3<f64> {
        let mut linear = motion.linear / motion.ratio();
        // A plane that is turned over in space is mirrored in itself.
        if self.scene.rules.dimension() == 2 {
            linear.m33 = 1.0;
        }
        linear
    }

    fn handicap(&self, motion: &Motion) -> f64 {
        let (rules, turn) = (&self.scene.rules, self.linear_part(motion));
        let (mirrored, cosine) = (turn.determinant() < 0.0, (turn.trace() - 1.0) / 2.0);
        if rules.max_turn.is_set() && (mirrored || cosine < rules.max_turn.least_cosine(0.0)) {
            return f64::INFINITY;
        }
        rules.mirror_handicap(mirrored, SAMPLED_MIRROR_HANDICAP)
    }

    fn hypothesis(
        &self,
        points: &[Vec<Point>; 2],
        best: &Registration,
        model: Model,
        run: &Run,
    ) -> Result<Found> {
        let Scene { rules, survey, score, .. } = self.scene;
        let reach =
            survey.tolerance.map_or(best.spacing, |tolerance| tolerance * best.motion.ratio());
        let (tree, mut near, mut offers) =
            (PointTree::new(&points[1], run)?, Vec::new(), Vec::new());
        for (i, point) in (0..).zip(&points[0]) {
            run.check_at(i as usize)?;
            tree.several_nearest(&best.motion.apply(point), MOST_OFFERS.0, &mut near);
            // The cost is concave, so that a point does not give way to let a row of others shift.
            let offer = |&(j, squared): &(u32, f64)| Offer {
                pair: [i, j],
                cost: -(1.0 - squared.sqrt() / reach).powi(3),
            };
            offers.extend(near.iter().map(offer).filter(|offer| offer.cost < 0.0));
        }
        let pairs: Vec<Pair> =
            cheapest_offers(&offers, points[1].len(), run)?.iter().map(|x| x.pair).collect();
        let mut inliers = survey.calibrated(score, pairs);
        inliers.calibration.scale = best.motion.ratio();

        let Motion { linear, shift } = best.motion;
        let in_space = linear.to_homogeneous().append_translation(&shift);
        let transform = narrowed(&in_space, rules.dimension());
        let mirrored = self.linear_part(&best.motion).determinant() < 0.0;
        let model = rules.model.unwrap_or(model);
        let probability = best.confidence.clamp(1e-9, 0.999);
        Ok(Hypothesis {
            confidence: vec![1.0; inliers.pairs.len()],
            evidence: (probability / (1.0 - probability)).ln(),
            starts: 1,
            form: Placement { model, transform, mirrored, noise: self.gap },
            inliers,
        })
    }
}

/// 1 if most points lie along curves, 2 if on surfaces, or else 3, and the usual gap between them.
fn sampled_dimension(cloud: &PointCloud, neighbourhoods: &Neighbourhoods) -> (usize, f64) {
    // Noise hides the shape of a small neighbourhood, and bends hide that of a large one.
    let sizes = NEIGHBOURHOODS.into_iter().filter(|&size| 6 * size <= cloud.len());
    let largest = sizes.clone().max().unwrap_or(1);
    let near: Vec<_> =
        spread_nodes(cloud.len(), PROBES).map(|i| neighbourhoods.nearest(i, largest)).collect();
    let median_of =
        |measure: &dyn Fn(&[u32]) -> f64| median(near.iter().map(|near| measure(near).abs()));
    let thickness = |nodes: &[u32], across: usize| {
        let (_, spreads) = axes_and_spreads(nodes.iter().map(|&k| cloud.places[k as usize].into()));
        spreads[across] / spreads[across + 1]
    };
    let is_thin = |size: usize, across: usize, limit: f64| {
        median_of(&|near| thickness(&near[..=size], across)) < limit
    };
    let gap = median_of(&|near| cloud.affinities().at(near[0], near[1]));
    if sizes.clone().any(|size| is_thin(size, 1, THIN.0)) {
        return (1, gap);
    }
    (if sizes.skip(1).any(|size| is_thin(size, 0, THIN.1)) { 2 } else { 3 }, gap)
}
