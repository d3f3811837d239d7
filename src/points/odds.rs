//! How much likelier a pair is to be true than a coincidence.

use super::association::probabilities;
use super::cloud::{Cloud, Place};
use super::warp::{Fit, Prediction, TAILS};
use crate::assignment::{Offer, cheapest_offers};
use crate::base::{Result, Run, memory};
use crate::energy::{PairCosts, PairScore, squared_distance};
use crate::partial::{Pair, Setting, log_choose};

/// Pairs with lower odds do not compete.
const LEAST_ODDS: f64 = 0.2;
/// The nearest targets that a point's probability is shared among, and the most if they tie.
const MOST_OFFERS: usize = 5;
const MOST_REPEATS: usize = 256;
/// The volume of the unit ball, and the peak of the noise's density, in 1 to 3 dimensions.
const BALL: [f64; 3] = [2.0, std::f64::consts::PI, 4.189];
const PEAK: [f64; 3] = [0.3796, 0.1592, 0.0725];

/// Weighs pairs by where a warp expects them.
pub struct Odds<'a> {
    score: PairScore<'a>,
    setting: &'a Setting<'a>,
    clouds: [&'a Cloud; 2],
    /// For each source, how many targets it may take, and how many times likelier than under an
    /// even spread the best one is.
    choices: Vec<(f64, f64)>,
    /// The sources that may take any.
    pub sources: usize,
    /// A volume that holds the targets.
    extent: f64,
}

impl<'a> Odds<'a> {
    /// For clouds that have places.
    pub fn new(
        score: PairScore<'a>,
        setting: &'a Setting<'a>,
        clouds: [&'a Cloud; 2],
        run: &Run,
    ) -> Result<Self> {
        let ((n, m), dimension) = (score.shape(), clouds[1].rank);
        let choices = |i: usize| match (score.allowed.costs(), score.allowed.list(i as u32)) {
            (PairCosts::Free, None) => Ok((m as f64, 1.0)),
            _ => run.check_at(i).map(|()| {
                let add = |(count, least): (f64, f64), (_, cost)| (count + 1.0, least.min(cost));
                let (count, least) = score.allowed.targets(i as u32).fold((0.0, 0.0), add);
                (count, (-least).exp())
            }),
        };
        let choices = (0..n).map(choices).collect::<Result<Vec<_>>>()?;
        let sources = choices.iter().filter(|choices| choices.0 > 0.0).count();
        let extent = BALL[dimension - 1] * 2.5_f64.powi(dimension as i32);
        Ok(Self { score, setting, clouds, choices, sources, extent })
    }

    fn dimension(&self) -> usize {
        self.clouds[1].rank
    }

    /// The log density of the noise at a squared distance.
    fn log_density(&self, squared: f64, variance: f64) -> f64 {
        let dimension = self.dimension() as f64;
        PEAK[self.dimension() - 1].ln()
            - 0.5 * dimension * variance.ln()
            - 0.5 * (TAILS + dimension) * (squared / (TAILS * variance)).ln_1p()
    }

    /// The log of the probability that a source would take this very target, over the density with
    /// which a false one falls there.
    fn log_rarity(&self, pair @ [i, j]: Pair) -> f64 {
        let (around, places) = (self.setting.neighbourhoods[1].around(j), &self.clouds[1].places);
        let ball = |radius: f64| BALL[self.dimension() - 1] * radius.powi(self.dimension() as i32);
        let crowding = around.neighbours().len() as f64 / places.len() as f64;
        let mut volume = (ball(around.radius) / crowding).min(self.extent);
        // Candidates that were picked by position are near the truth whether they are true or not.
        if let Some(list) = self.score.allowed.list(i).filter(|list| list.len() > 2) {
            let gap = |&l: &u32| squared_distance(places[j as usize], places[l as usize]);
            volume = volume.min(ball(list.iter().map(gap).fold(0.0, f64::max).sqrt()));
        }
        (volume.max(1e-12) / self.choices[i as usize].0.max(1.0)).ln()
            - self.score.allowed.cost(pair)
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
        let (places, dimension) = (&self.clouds[1].places, self.dimension() as f64);
        let left = |count: usize| (count as f64 - matched).max(0.0) + 1.0;
        let prior = matched * places.len() as f64 / (left(self.sources) * left(places.len()));
        let (mut offers, mut near) = (Vec::new(), Vec::new());
        for (i, &Prediction { place, variance }) in fit.predictions.iter().enumerate() {
            run.check_at(i)?;
            let (count, likeliest) = self.choices[i];
            let peak =
                prior * likeliest * self.extent / count * self.log_density(0.0, variance).exp();
            let reach =
                TAILS * variance * ((peak / LEAST_ODDS).powf(2.0 / (TAILS + dimension)) - 1.0);
            let reach = radius.map_or(reach, |radius| radius * radius);
            near.clear();
            let within = |j: u32| (squared_distance(place, places[j as usize]), j);
            match self.score.allowed.list(i as u32) {
                Some(list) => near.extend(list.iter().map(|&j| within(j)).filter(|x| x.0 < reach)),
                None if reach > 0.0 => points_within(place, reach, places, &mut near),
                None => {}
            }
            near.retain(|&(_, j)| self.score.allowed.cost([i as u32, j]).is_finite());
            if near.len() > MOST_OFFERS {
                near.select_nth_unstable_by(MOST_OFFERS, |x, y| x.0.total_cmp(&y.0));
                // Repeated points need as many offers as there are of them.
                let last = near[MOST_OFFERS].0;
                near.retain(|offer| offer.0 <= last);
                near.truncate(MOST_REPEATS);
            }
            memory::reserve(&mut offers, near.len())?;
            offers.extend(near.iter().map(|&(squared, j)| {
                let pair = [i as u32, j];
                let odds = prior.ln() + self.log_rarity(pair) + self.log_density(squared, variance);
                // Within the caller's tolerance, any pair is better than none.
                let least =
                    radius.map_or(odds, |radius| 0.01 * (1.0 - squared / (radius * radius)));
                Offer { pair, cost: -odds.max(least) }
            }));
        }
        Ok(offers)
    }

    /// The likeliest matching among the `offers` whose log odds are above `margin`, with the probability of each pair.
    pub fn choose(&self, offers: &[Offer], margin: f64, run: &Run) -> Result<Vec<(Pair, f64)>> {
        let targets = self.score.target.size();
        let wary = |offer: &Offer| Offer { cost: offer.cost + margin, ..*offer };
        let chosen = cheapest_offers(&offers.iter().map(wary).collect::<Vec<_>>(), targets, run)?;
        let mut chosen = chosen.iter().peekable();
        let all = offers.iter().map(|offer| offer.pair).zip(probabilities(offers, targets));
        Ok(all.filter(|(pair, _)| chosen.next_if(|offer| offer.pair == *pair).is_some()).collect())
    }

    /// See [`Finding::evidence`](crate::partial::Finding::evidence).
    pub fn evidence(&self, pairs: &[Pair], fit: &Fit) -> f64 {
        let (m, k) = (self.score.target.size() as f64, pairs.len() as f64);
        let gain = |(&pair, &squared)| self.log_rarity(pair) + self.log_density(squared, fit.noise);
        let gains: f64 = pairs.iter().zip(&fit.residuals).map(gain).sum();
        let distinct: f64 = (0..pairs.len()).map(|t| (m / (m - t as f64)).ln()).sum();
        // The similarity is fitted freely, which uses up about two pairs.
        let similarity = 2.0 * (gains / k + self.score.allowed.choices().ln()).max(0.0);
        gains + distinct - log_choose(self.sources, pairs.len()) - fit.complexity - similarity
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn points_within(centre: Place, squared: f64, places: &[Place], near: &mut Vec<(f64, u32)>) {
    for (j, &place) in places.iter().enumerate() {
        let gap = squared_distance(centre, place);
        if gap < squared {
            near.push((gap, j as u32));
        }
    }
}
