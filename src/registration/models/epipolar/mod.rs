//! Two photos of a still scene with depth. A pair is likely if its target lies on the line that the
//! [`fundamental`] matrix gives, and there at the [`parallax`] of its neighbours.

mod fundamental;
mod parallax;

use self::fundamental::{Ends, Fundamental, MINIMAL};
use self::parallax::Parallax;
use super::odds::{Odds, student};
use super::plain::PlainFit;
use super::rules::{FittedModel, Found, Rules};
use super::tuning::{
    DEEPER, EPIPOLAR_POOL, LEAST_ODDS, MOST_OFFERS, MOST_ROUNDS, STILL, SURE_PAIR,
};
use crate::assignment::Offer;
use crate::base::{Order, Result, Run, memory, quantile};
use crate::geometry::{Point, spread_sample};
use crate::options::Model;
use crate::problem::partial::{Pair, PairScore};
use crate::solve::partial::{Hypothesis, Inliers, SideSurvey};

/// The estimator of that model, for points in a plane.
pub struct EpipolarEstimator<'a> {
    pub(super) score: PairScore<'a>,
    pub(super) survey: &'a SideSurvey<'a>,
    pub(super) rules: &'a Rules<'a>,
    pub(super) odds: &'a Odds<'a>,
}

/// A matrix, and the pairs that it starts from.
type Start = (Fundamental, Vec<Pair>);

impl EpipolarEstimator<'_> {
    /// The scene that `flat` may be a part of. Unless it `is_wanted`, `None` where depth would neither
    /// fit those pairs more closely nor add to them.
    pub fn deepened(
        &self,
        flat: &Found,
        is_wanted: bool,
        seed: u64,
        run: &Run,
    ) -> Result<Option<Found>> {
        let pairs = &flat.inliers.pairs;
        let is_promising = |(fit, start): &Start| {
            let is_closer = fit.noise(&self.ends(start)) < DEEPER.0 * flat.fitted.noise;
            let is_larger = start.len() as f64 > DEEPER.1 * (pairs.len() + MINIMAL) as f64;
            is_wanted || is_closer || is_larger
        };
        let mut best: Option<Found> = None;
        for pool in [pairs, &self.likeliest(run)?] {
            let start = self.start(&spread_sample(pool, EPIPOLAR_POOL), pool, seed, run)?;
            let is_new = |start: &Start| !best.as_ref().is_some_and(|best| best.covers(&start.1));
            if let Some(start) = start.filter(is_promising).filter(is_new) {
                // Two objects may share a matrix that fits neither of them closely.
                let is_still = |deep: &Found| {
                    let fit = deep.fitted.fundamental.map(Fundamental);
                    is_wanted
                        || !flat.is_significant()
                        || fit.is_some_and(|fit| self.holds(&fit, flat))
                };
                let found = self.settle(start, run)?.filter(is_still).into_iter().chain(best);
                best = found.max_by(|x, y| x.evidence.total_cmp(&y.evidence));
            }
        }
        Ok(best)
    }

    /// Two `groups` as one scene, unless they move apart.
    pub fn joined(&self, groups: [&Found; 2], seed: u64, run: &Run) -> Result<Option<Found>> {
        let pairs = groups.map(|group| &group.inliers.pairs[..]);
        let sample = pairs.map(|pairs| spread_sample(pairs, EPIPOLAR_POOL / 2)).concat();
        let Some((fit, _)) = self.start(&sample, &sample, seed, run)? else { return Ok(None) };
        let (mut all, fit) = (pairs.concat(), fit.refitted_often(&self.ends(&sample)));
        if !groups.iter().all(|group| self.holds(&fit, group)) {
            return Ok(None);
        }
        all.sort_unstable();
        self.settle((fit, all), run)
    }

    /// Each source's likeliest target, where its costs tell one.
    fn likeliest(&self, run: &Run) -> Result<Vec<Pair>> {
        let (allowed, mut pairs) = (self.score.allowed, Vec::new());
        for i in (0..self.score.source.size() as u32).take_while(|_| allowed.has_costs()) {
            run.check_at(i as usize)?;
            let best = allowed.targets(i).min_by(|x, y| x.1.total_cmp(&y.1));
            pairs.extend(best.map(|(j, _)| [i, j]));
        }
        Ok(allowed.repair(pairs))
    }

    /// The best matrix for a `sample`, with its inliers among the `pool`.
    fn start(&self, sample: &[Pair], pool: &[Pair], seed: u64, run: &Run) -> Result<Option<Start>> {
        let found = Fundamental::among(&self.ends(sample), seed, run)?;
        Ok(found.map(|(fit, reach)| {
            let near = pool.iter().zip(self.ends(pool)).filter(|x| fit.distance(&x.1) <= reach);
            (fit, near.map(|(&pair, _)| pair).collect())
        }))
    }

    /// Alternates fits and choices while the evidence rises.
    fn settle(&self, (mut fit, mut pairs): Start, run: &Run) -> Result<Option<Found>> {
        let (mut best, mut confidence) = (None::<Found>, Vec::new());
        for _ in 0..MOST_ROUNDS.1 {
            let (ends, count) = (self.ends(&pairs), pairs.len());
            if count < 2 * MINIMAL {
                break;
            }
            fit = fit.refitted_often(&ends);
            let depth = Depth::new(self.rules, fit, &pairs, &ends, run)?;
            if !confidence.is_empty() {
                let found = self.hypothesis(&depth, pairs, confidence, run)?;
                let before = best.as_ref().map_or(f64::NEG_INFINITY, |best| best.evidence);
                let gain = found.evidence - before;
                best = if gain > 0.0 { Some(found) } else { best };
                if gain < 0.5 + count as f64 / 20.0 {
                    break;
                }
            }
            let chosen = self.odds.choose(&self.offers(&depth, count, run)?, run)?;
            (pairs, confidence) = chosen.into_iter().unzip();
        }
        Ok(best)
    }

    /// At the edge of a surface a false candidate may lie on the line, and at a likely depth. So where a source
    /// had a choice, its pair must have `gains` far above chance, or near the usual. Others get no `confidence`.
    fn doubt(&self, pairs: &[Pair], gains: &[f64], confidence: &mut [f64]) {
        let usual = quantile(&mut gains.to_vec(), 0.5).unwrap_or(0.0);
        let least =
            (SURE_PAIR.0 - self.odds.prior(pairs.len() as f64).ln()).min(usual - SURE_PAIR.1);
        for ((&[source, _], &gain), confidence) in pairs.iter().zip(gains).zip(confidence) {
            if gain < least && self.score.allowed.list(source).is_none_or(|list| list.len() > 1) {
                *confidence = 0.0;
            }
        }
    }

    /// Whether `group` stands still under `fit`: a matrix of its own would explain it hardly better.
    fn holds(&self, fit: &Fundamental, group: &Found) -> bool {
        let ends = self.ends(&spread_sample(&group.inliers.pairs, EPIPOLAR_POOL));
        let (own, count) = (fit.refitted_often(&ends), ends.len() as f64);
        let noise = match ends.len() < 2 * MINIMAL {
            true => group.fitted.noise,
            false => own.noise(&ends) * count / (count - MINIMAL as f64),
        };
        let density =
            |fit: &Fundamental, ends| student(fit.distance(ends).powi(2), noise * noise, 1);
        let lead: f64 =
            ends.iter().map(|ends| (density(&own, ends) / density(fit, ends)).ln()).sum();
        // Each of its parameters gains a half by chance.
        lead < 0.5 * MINIMAL as f64 + STILL * count
    }

    fn offers(&self, depth: &Depth, matched: usize, run: &Run) -> Result<Vec<Offer>> {
        let ([source, target], allowed) = (self.rules.clouds, self.score.allowed);
        let (prior, tree) = (self.odds.prior(matched as f64), self.survey.neighbourhoods[1].tree());
        let (mut offers, mut own) = (Vec::new(), Vec::new());
        let band = self.survey.tolerance.map_or(10.0 * depth.noise, |radius| radius * depth.scale);
        for (i, place) in (0..).zip(&source.places) {
            run.check_at(i as usize)?;
            let (line, mut targets) = (depth.fit.line(place), Vec::new());
            let is_on_line = |&j: &u32| line.distance(&target.places[j as usize]) < band;
            if let Some(list) = allowed.list(i) {
                targets.extend(list.iter().copied().filter(is_on_line));
            } else {
                let reach = depth.parallax.reach(&depth.parallax.around(place));
                let visit = |j, _| targets.extend(Some(j).filter(is_on_line));
                tree.within(&depth.plane.apply(place), reach * reach, visit);
            }
            for j in targets {
                let density = depth.density(&[*place, target.places[j as usize]]);
                let cost = -prior.ln() - self.odds.gain([i, j], density);
                own.extend((cost < -LEAST_ODDS.ln()).then_some(Offer { pair: [i, j], cost }));
            }
            own.sort_rising(|x| x.cost);
            memory::reserve(&mut offers, MOST_OFFERS.0)?;
            offers.extend(own.drain(..).take(MOST_OFFERS.0));
        }
        Ok(offers)
    }

    fn hypothesis(
        &self,
        depth: &Depth,
        pairs: Vec<Pair>,
        mut confidence: Vec<f64>,
        run: &Run,
    ) -> Result<Found> {
        let ends = self.ends(&pairs);
        let density = |at: usize| run.check_at(at).map(|()| depth.density(&ends[at]));
        let densities = (0..ends.len()).map(density).collect::<Result<Vec<_>>>()?;
        // The matrix has one degree of freedom less than a homography, and the slope is one more.
        let complexity = depth.plane.complexity(2, depth.noise.powi(2), 0.0);
        let evidence = self.odds.evidence_of(&pairs, densities.iter().copied(), complexity);
        let gains =
            Vec::from_iter(pairs.iter().zip(densities).map(|(&x, at)| self.odds.gain(x, at)));
        if self.score.allowed.has_costs() {
            self.doubt(&pairs, &gains, &mut confidence);
        }
        let fitted = FittedModel {
            model: Model::Epipolar,
            transform: depth.plane.matrix(2),
            fundamental: Some(depth.fit.0),
            mirrored: false,
            noise: depth.noise,
        };
        let inliers = Inliers { pairs, calibration: self.survey.first_calibration() };
        Ok(Hypothesis { inliers, confidence, evidence, starts: 1, fitted })
    }

    fn ends(&self, pairs: &[Pair]) -> Vec<Ends> {
        let place = |side: usize, pair: &Pair| self.rules.clouds[side].places[pair[side] as usize];
        pairs.iter().map(|pair| [place(0, pair), place(1, pair)]).collect()
    }
}

/// The model, fitted to some pairs.
struct Depth {
    fit: Fundamental,
    /// The nearest homography, and how many times it enlarges.
    plane: PlainFit,
    scale: f64,
    parallax: Parallax,
    /// Across the lines, as a standard deviation.
    noise: f64,
}

impl Depth {
    fn new(
        rules: &Rules,
        fit: Fundamental,
        pairs: &[Pair],
        ends: &[Ends],
        run: &Run,
    ) -> Result<Self> {
        let count = pairs.len() as f64;
        let noise = fit.noise(ends) * count / (count - MINIMAL as f64);
        let weights = vec![1.0; pairs.len()];
        let plane = PlainFit::new(rules, Model::Homography, pairs, &weights, noise * noise);
        let sources: Vec<Point> = ends.iter().map(|ends| ends[0]).collect();
        let shifts = ends.iter().map(|[from, to]| to - plane.apply(from)).collect();
        let parallax = Parallax::new(&sources, shifts, |source| fit.line(source), noise, run)?;
        Ok(Self { fit, scale: plane.scale, plane, parallax, noise })
    }

    /// That of the target's place, given the source's.
    fn density(&self, [from, to]: &Ends) -> f64 {
        let (line, near) = (self.fit.line(from), self.parallax.around(from));
        let across = student(line.distance(to).powi(2), self.noise.powi(2), 1);
        across * self.parallax.density(&near, &line, &(to - self.plane.apply(from)))
    }
}
