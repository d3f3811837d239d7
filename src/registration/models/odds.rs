//! How much likelier a pair is to be true than a coincidence.

use super::fitting::Fit;
use super::tuning::{LEAST_ODDS, MOST_OFFERS, TAILS};
use super::warp::Prediction;
use crate::assignment::{Offer, likeliest_offers};
use crate::base::{Result, Run, memory};
use crate::geometry::{Point, squared_distance};
use crate::problem::partial::{AllowedPairs, Neighbourhoods, Pair, PairCosts, PairScore};
use crate::registration::cloud::PointCloud;
use crate::solve::log_choose;
use crate::solve::partial::SideSurvey;

/// The volume of the unit ball, and the peak of the noise's density, in 1 to 3 dimensions.
const BALL: [f64; 3] = [2.0, std::f64::consts::PI, 4.189];
const PEAK: [f64; 3] = [0.3796, 0.1592, 0.0725];

/// The radius of a ball that holds a cloud, in its units.
const EXTENT: f64 = 2.5;

/// Weighs pairs by where a model expects them.
pub struct Odds<'a> {
    score: PairScore<'a>,
    survey: &'a SideSurvey<'a>,
    target: &'a PointCloud,
    choices: Vec<Choices>,
    /// The sources that may take any target.
    sources: usize,
    /// See [`volumes`].
    volumes: &'a [f64],
}

/// The targets that one source may take.
struct Choices {
    count: f64,
    /// How many times likelier than under an even spread the best one is.
    likeliest: f64,
    /// A volume that holds them.
    volume: f64,
}

impl Choices {
    fn of(i: u32, allowed: &AllowedPairs, target: &PointCloud) -> Self {
        let list = allowed.list(i);
        // Candidates that were picked by position are near the truth whether they are true or not.
        let radius = list.filter(|list| list.len() > 2).map_or(EXTENT, |list| {
            list.iter().map(|&l| target.affinities().at(list[0], l)).fold(0.0, f64::max)
        });
        let add = |(count, least): (f64, f64), (_, cost)| (count + 1.0, least.min(cost));
        let (count, least_cost) = match (allowed.costs(), list) {
            (PairCosts::Free, None) => (target.len() as f64, 0.0),
            _ => allowed.targets(i).fold((0.0, 0.0), add),
        };
        Self {
            count,
            likeliest: (-least_cost).exp(),
            volume: ball(radius.min(EXTENT), target.rank),
        }
    }
}

/// The density of the noise at a `squared` distance.
pub fn student(squared: f64, variance: f64, dimension: usize) -> f64 {
    let power = dimension as i32;
    let falloff = (1.0 + squared / (TAILS * variance)).sqrt().powi(TAILS as i32 + power);
    PEAK[dimension - 1] / (variance.sqrt().powi(power) * falloff)
}

fn ball(radius: f64, dimension: usize) -> f64 {
    BALL[dimension - 1] * radius.powi(dimension as i32)
}

/// For each target, the volume that all targets would fill at the density around it.
pub fn volumes(
    target: &PointCloud,
    neighbourhoods: &Neighbourhoods,
    run: &Run,
) -> Result<Vec<f64>> {
    let mut volumes = vec![f64::NAN; target.len()];
    // The more points there are, the more neighbours may as well share one estimate. That is a
    // quarter of the time of a large frame.
    let sharing = (1 + target.len() / 100).min(9);
    for j in 0..target.len() {
        run.check_at(j)?;
        if volumes[j].is_nan() {
            let around = neighbourhoods.around(j as u32);
            let share = around.neighbours().len() as f64 / target.len() as f64;
            let volume = ball(around.radius, target.rank) / share;
            around.nodes.iter().take(sharing).for_each(|&k| volumes[k as usize] = volume);
        }
    }
    Ok(volumes)
}

impl<'a> Odds<'a> {
    /// For a `target` that has places, and its [`volumes`].
    pub fn new(
        score: PairScore<'a>,
        survey: &'a SideSurvey<'a>,
        (target, volumes): (&'a PointCloud, &'a [f64]),
        run: &Run,
    ) -> Result<Self> {
        let of_source = |i| run.check_at(i).map(|()| Choices::of(i as u32, score.allowed, target));
        let choices = (0..score.source.size()).map(of_source).collect::<Result<Vec<_>>>()?;
        let sources = choices.iter().filter(|choices| choices.count > 0.0).count();
        Ok(Self { score, survey, target, choices, sources, volumes })
    }

    /// The most pairs that a matching can have.
    pub fn most_pairs(&self) -> usize {
        self.sources.min(self.target.len())
    }

    fn dimension(&self) -> usize {
        self.target.rank
    }

    fn density(&self, squared: f64, variance: f64) -> f64 {
        student(squared, variance, self.dimension())
    }

    /// The log of how many times likelier than by chance a pair is, if its target has this `density`.
    pub fn gain(&self, pair: Pair, density: f64) -> f64 {
        (self.room(pair) * density).ln() - self.score.allowed.cost(pair)
    }

    /// The odds that a source has a partner, if about `matched` do.
    pub fn prior(&self, matched: f64) -> f64 {
        let left = |count: usize| (count as f64 - matched).max(0.0) + 1.0;
        // Only where any target may be taken do the taken ones make the others likelier.
        let (targets, is_listed) = (self.target.len(), !self.score.allowed.allows_most());
        matched / left(self.sources) * if is_listed { 1.0 } else { targets as f64 / left(targets) }
    }

    /// The volume in which a source has one false target to choose, around this target.
    fn room(&self, [i, j]: Pair) -> f64 {
        let own = &self.choices[i as usize];
        self.volumes[j as usize].min(own.volume).max(1e-12) / own.count.max(1.0)
    }

    /// The pairs that are plausible, or else within `radius`, each at minus the log of its odds if
    /// about `matched` pairs are true.
    pub fn offers(
        &self,
        fit: &Fit,
        matched: f64,
        radius: Option<f64>,
        run: &Run,
    ) -> Result<Vec<Offer>> {
        let (prior, is_listed) = (self.prior(matched), !self.score.allowed.allows_most());
        let (mut offers, mut near) = (Vec::new(), Vec::new());
        for (i, &Prediction { place, variance }) in (0..).zip(&fit.predictions) {
            run.check_at(i as usize)?;
            let choices = &self.choices[i as usize];
            if choices.count == 0.0 {
                continue;
            }
            // Far from all matches, a point is less likely to belong to the same object (photos).
            let prior = prior * fit.noise / variance;
            let reach = match radius {
                Some(radius) => radius * radius,
                // A short list is quicker to go through than the reach is to work out.
                None if is_listed => 400.0 * variance,
                None => self.reach(choices, prior, variance),
            };
            self.nearest_targets(i, place, reach, &mut near);
            memory::reserve(&mut offers, near.len())?;
            let offer = |&(squared, j): &(f64, u32)| {
                let odds = self.gain([i, j], prior * self.density(squared, variance));
                // Within the caller's tolerance, any pair is better than none.
                let least =
                    radius.map_or(odds, |radius| 0.01 * (1.0 - squared / (radius * radius)));
                Offer { pair: [i, j], cost: -odds.max(least) }
            };
            offers.extend(near.iter().map(offer).filter(|offer| offer.cost < -LEAST_ODDS.ln()));
        }
        Ok(offers)
    }

    /// The squared distance beyond which not even the rarest target of a source has the least odds.
    fn reach(&self, choices: &Choices, prior: f64, variance: f64) -> f64 {
        let Choices { count, likeliest, volume } = choices;
        let peak = prior * likeliest * volume / count * self.density(0.0, variance);
        let falloff = (peak / LEAST_ODDS).powf(2.0 / (TAILS + self.dimension() as f64));
        TAILS * variance * (falloff - 1.0)
    }

    /// Sets `near` to the few nearest targets that source `i` may take, with their squared distances
    /// from `place`, as far as those are below `reach`.
    fn nearest_targets(&self, i: u32, place: Point, reach: f64, near: &mut Vec<(f64, u32)>) {
        let (places, allowed) = (&self.target.places, self.score.allowed);
        let with_gap = |&j: &u32| (squared_distance(place, places[j as usize]), j);
        near.clear();
        let tree = self.survey.neighbourhoods[1].tree();
        match allowed.list(i) {
            // Which of them is in reach is too irregular to branch on.
            Some(list) => {
                near.resize(list.len(), (0.0, 0));
                let mut count = 0;
                for found in list.iter().map(with_gap) {
                    near[count] = found;
                    count += usize::from(found.0 < reach);
                }
                near.truncate(count);
            }
            None => tree.within(&place, reach, |j, gap| near.push((gap, j))),
        }
        near.retain(|&(_, j)| allowed.cost([i, j]).is_finite());
        if near.len() > MOST_OFFERS.0 {
            near.select_nth_unstable_by(MOST_OFFERS.0, |x, y| x.0.total_cmp(&y.0));
            // Repeated points need as many offers as there are of them.
            let last = near[MOST_OFFERS.0].0;
            near.retain(|offer| offer.0 <= last);
            near.truncate(MOST_OFFERS.1);
        }
    }

    /// The likeliest matching among the `offers`, with the probability of each pair.
    pub fn choose(&self, offers: &[Offer], run: &Run) -> Result<Vec<(Pair, f64)>> {
        likeliest_offers(offers, self.score.target.size(), run)
    }

    /// See [`Hypothesis::evidence`](crate::solve::partial::Hypothesis::evidence).
    pub fn evidence(&self, fit: &Fit) -> f64 {
        let densities = fit.residuals.iter().map(|&squared| self.density(squared, fit.noise));
        self.evidence_of(&fit.pairs, densities, fit.complexity)
    }

    /// The same, for any model of this `complexity` that gives the targets these `densities`.
    pub fn evidence_of(
        &self,
        pairs: &[Pair],
        densities: impl Iterator<Item = f64>,
        complexity: f64,
    ) -> f64 {
        let gains: f64 = pairs.iter().zip(densities).map(|(&pair, x)| self.gain(pair, x)).sum();
        // Where any target may be taken, each pair leaves the next one fewer to choose from.
        let (m, choices) = (self.target.len() as f64, self.score.allowed.choices());
        let distinct =
            (0..pairs.len()).map(|t| (m / (m - t as f64)).ln()).sum::<f64>() * choices / m;
        let subsets = log_choose(self.sources, pairs.len()) + (self.most_pairs() as f64).ln();
        gains + distinct - subsets - complexity
    }
}
