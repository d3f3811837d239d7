//! Points that sample a curve or a surface, as those of a range scan do. Any wall then fits any
//! other, pair by pair, so such clouds are laid on each other as wholes.

use super::scene::Scene;
use super::tuning::{EXACT_NOISE, EXACT_SHARE, NEIGHBOURHOODS, RESIZING, SAMPLES, THIN};
use crate::assignment::{Offer, cheapest_offers};
use crate::base::{Result, Run, or_if_stopped};
use crate::geometry::{Plane, spread_nodes};
use crate::options::Model;
use crate::problem::partial::{Neighbourhoods, Pair, PairCosts};
use crate::registration::{
    FittedModel, Found, MOST_OFFERS, Motion, PointCloud, Registration, SurfaceSettings,
    drop_repeats, median, narrowed, register_surfaces,
};
use crate::solve::partial::Hypothesis;

/// The points of a cloud whose surroundings tell what it samples.
const PROBES: usize = 32;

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
    /// `None` if the points fill a plane, or if short lists of candidates name their exact
    /// partners.
    pub fn detect(scene: &'a Scene<'a>) -> Option<Self> {
        let (clouds @ [_, target], near) = (scene.clouds, &scene.survey.neighbourhoods);
        if clouds.iter().any(|cloud| cloud.rank < 2) || !scene.score.allowed.allows_most() {
            return None;
        }
        let [here, there] = [0, 1].map(|side| sampled_dimension(clouds[side], &near[side]));
        let (is_evident, on_curves) =
            (here == there && there < target.rank, here == 1 && there == 1);
        let gap = near[1].gap_quartiles()[1];
        (is_evident || target.rank == 3).then_some(Self { scene, is_evident, on_curves, gap })
    }

    /// A short search for exact partners comes first. If it finds none, the clouds are laid on each
    /// other, and if that is not to be trusted either, the search is done in full.
    pub fn search(&self, run: &Run) -> Result<Vec<Found>> {
        let batches = if self.is_evident { 1 } else { usize::MAX };
        let mut hypotheses = self.scene.search(batches, &run.part(0.0, 0.4))?;
        let best = &hypotheses[0];
        if (self.is_close(best) && self.is_whole(best))
            || (best.is_significant() && !self.is_evident)
        {
            return Ok(hypotheses);
        }
        let laid = or_if_stopped(self.lay(&run.part(0.4, 0.7)), Some(None))?;
        let is_trusted = laid.as_ref().is_some_and(|laid| laid.evidence > 0.0);
        if self.is_evident && !is_trusted && run.check().is_ok() {
            hypotheses = self.scene.search(usize::MAX, &run.part(0.7, 1.0))?;
        }
        // Among motions that tie, only the search on pairs heeds what the caller has said.
        let allowed = self.scene.score.allowed;
        let is_bare = matches!(allowed.costs(), PairCosts::Free) && allowed.fixed().is_empty();
        let laid = laid.filter(|_| is_trusted || (self.is_evident && is_bare));
        Ok(laid
            .filter(|laid| !self.prevails(&hypotheses[0], laid))
            .map_or(hypotheses, |laid| vec![laid]))
    }

    /// Whether a hypothesis fits so much closer than the points lie that they seem to be exact
    /// partners.
    fn is_close(&self, found: &Found) -> bool {
        found.is_significant() && found.fitted.noise < EXACT_NOISE * self.gap
    }

    /// Whether `found` may only have slid the points along their curves or surfaces.
    pub fn may_slide(&self, found: &Found) -> bool {
        self.is_evident && !(self.is_close(found) && found.fitted.model <= Model::Affine)
    }

    fn is_whole(&self, found: &Found) -> bool {
        let (n, m) = self.scene.score.shape();
        found.inliers.pairs.len() as f64 > EXACT_SHARE * n.max(m) as f64
    }

    /// A bend can slide evenly spaced points onto each other, so a hypothesis of exact partners
    /// must agree with the `laid` clouds, or reach further.
    fn prevails(&self, found: &Found, laid: &Found) -> bool {
        let reach = laid.inliers.pairs.len() as f64 / found.inliers.pairs.len().max(1) as f64;
        let needed = if self.is_close(found) || self.is_whole(found) { EXACT_SHARE } else { 0.5 };
        let agrees = self.is_close(found) && laid.share_held(&found.inliers.pairs) > 0.8;
        agrees || (found.is_significant() && reach < needed)
    }

    /// Each point's nearest free target, once the clouds are laid on each other.
    fn lay(&self, run: &Run) -> Result<Option<Found>> {
        let (Scene { clouds, rules, settings, .. }, on_curves) = (self.scene, self.on_curves);
        let mut places = clouds.map(|cloud| cloud.places.clone());
        places.iter_mut().for_each(drop_repeats);
        let attempt = |scale: f64, fits_scale: bool| {
            let samples = if on_curves { SAMPLES.0 } else { SAMPLES.1 };
            let (limits, seed) = (rules.limits, settings.partial.seed);
            let settings = SurfaceSettings { samples, scale, fits_scale, on_curves, limits, seed };
            register_surfaces([&places[0], &places[1]], settings, &run.quiet())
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
        best.map(|(best, model)| self.hypothesis(&best, model, run)).transpose()
    }

    fn hypothesis(&self, best: &Registration, model: Model, run: &Run) -> Result<Found> {
        let Scene { clouds: [source, target], rules, survey, score, .. } = self.scene;
        let reach =
            survey.tolerance.map_or(best.spacings[1], |tolerance| tolerance * best.motion.ratio());
        let (tree, mut near, mut offers) =
            (survey.neighbourhoods[1].tree(), Vec::new(), Vec::new());
        for (i, point) in (0..).zip(&source.places) {
            run.check_at(i as usize)?;
            tree.several_nearest(&best.motion.apply(point), MOST_OFFERS.0, &mut near);
            near.retain(|near| score.allowed.cost([i, near.0]).is_finite());
            // The cost is concave, so that a point does not give way to let a row of others shift.
            let offer = |&(j, squared): &(u32, f64)| Offer {
                pair: [i, j],
                cost: -(1.0 - squared.sqrt() / reach).powi(3),
            };
            offers.extend(near.iter().map(offer).filter(|offer| offer.cost < 0.0));
        }
        let pairs: Vec<Pair> =
            cheapest_offers(&offers, target.len(), run)?.iter().map(|x| x.pair).collect();
        let mut inliers = survey.calibrated(score, pairs);
        inliers.calibration.scale = best.motion.ratio();

        let Motion { linear, shift } = best.motion;
        let in_space = linear.to_homogeneous().append_translation(&shift);
        let transform = narrowed(&in_space, rules.dimension());
        let mirrored = rules.limits.is_mirrored(&best.motion);
        let model = rules.model.unwrap_or(model);
        let probability = best.confidence.clamp(1e-9, 0.999);
        Ok(Hypothesis {
            confidence: vec![1.0; inliers.pairs.len()],
            evidence: (probability / (1.0 - probability)).ln(),
            starts: 1,
            fitted: FittedModel { model, transform, fundamental: None, mirrored, noise: self.gap },
            inliers,
        })
    }
}

/// 1 if most points lie along curves, 2 if on surfaces, or else 3.
fn sampled_dimension(cloud: &PointCloud, neighbourhoods: &Neighbourhoods) -> usize {
    // Noise hides the shape of a small neighbourhood, and bends hide that of a large one.
    let sizes = NEIGHBOURHOODS.into_iter().filter(|&size| 6 * size <= cloud.len());
    let largest = sizes.clone().max().unwrap_or(1);
    let near: Vec<_> =
        spread_nodes(cloud.len(), PROBES).map(|i| neighbourhoods.nearest(i, largest)).collect();
    let thickness = |nodes: &[u32], across: usize| {
        let spreads = Plane::through(nodes.iter().map(|&k| cloud.places[k as usize])).spreads;
        (spreads[across] / spreads[across + 1]).abs()
    };
    let is_thin = |size: usize, across: usize, limit: f64| {
        median(near.iter().map(|near| thickness(&near[..=size], across))) < limit
    };
    if sizes.clone().any(|size| is_thin(size, 1, THIN.0)) {
        return 1;
    }
    if sizes.skip(1).any(|size| is_thin(size, 0, THIN.1)) { 2 } else { 3 }
}
