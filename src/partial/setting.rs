//! The scale and the tolerance, as far as the options and the data give them.

use super::{Neighbourhoods, Trial, spread_sample};
use super::{Pair, Profile};
use crate::base::{Result, Run, quantile};
use crate::energy::{Affinities, Gauge, PairScore};

/// The tolerance in standard deviations of the noise.
pub(super) const DEVIATIONS: f64 = 3.0;
/// The least and, for seeds, the greatest tolerance, in spreads of the source's affinities.
const TIGHTEST: f64 = 2e-3;
const WIDEST: f64 = 0.4;

/// What is known before the search.
pub struct Setting<'a> {
    /// Of the source and of the target.
    pub neighbourhoods: [Neighbourhoods<'a>; 2],
    /// Of the source's affinities.
    pub profile: Profile,
    /// The scale at which both sides are in the same units.
    pub same_units: f64,
    /// The scale, if it is not to be fitted.
    pub scale: Option<f64>,
    /// The tolerance, if it is not to be fitted.
    pub tolerance: Option<f64>,
    /// The scale, known or as the two sides suggest as wholes.
    pub overall_scale: f64,
}

impl<'a> Setting<'a> {
    /// The scale is `same_units` unless it is `fitted`.
    pub fn new(
        sides: [Affinities<'a>; 2],
        (same_units, fitted): (f64, bool),
        tolerance: Option<f64>,
        run: &Run,
    ) -> Result<Self> {
        let (profile, target) = (Profile::new(sides[0], run)?, Profile::new(sides[1], run)?);
        let ratio = target.level / profile.level;
        let ratio = if profile.is_discrete() { target.spread / profile.spread } else { ratio };
        Ok(Self {
            neighbourhoods: Neighbourhoods::of(sides, 1.0)?,
            overall_scale: if fitted && ratio.is_normal() { ratio } else { same_units },
            scale: (!fitted).then_some(same_units),
            tolerance: tolerance.or(profile.is_discrete().then_some(profile.spread)),
            profile,
            same_units,
        })
    }

    /// The gauge when nothing is matched.
    pub fn first_gauge(&self) -> Gauge {
        let tolerance = self.tolerance.unwrap_or(self.widest());
        Gauge { scale: self.overall_scale, tolerance }
    }

    /// The greatest tolerance of a seed.
    pub fn widest(&self) -> f64 {
        WIDEST * self.profile.spread
    }

    /// The standard deviation of the differences of matched affinities, from their median.
    pub fn noise(&self, score: &PairScore, pairs: &[Pair], scale: f64) -> f64 {
        let median = median_over(score, pairs, |a, b| (a - b / scale).abs()).unwrap_or(0.0);
        (1.48 * median).max(TIGHTEST / DEVIATIONS * self.profile.spread)
    }

    /// The allowed ones of `pairs`, at the gauge that suits them.
    pub fn trial(&self, score: &PairScore, pairs: Vec<Pair>) -> Trial {
        let pairs = score.allowed.repair(pairs);
        let ratio = median_over(score, &pairs, |a, b| b / a).filter(|r| r.is_normal() && *r > 0.0);
        let scale = self.scale.or(ratio).unwrap_or(self.overall_scale);
        let tolerance = self.tolerance.unwrap_or(DEVIATIONS * self.noise(score, &pairs, scale));
        Trial { pairs, gauge: Gauge { scale, tolerance } }
    }
}

/// The median of the finite values that `measure` takes on the matched affinities.
fn median_over(
    score: &PairScore,
    pairs: &[Pair],
    measure: impl Fn(f64, f64) -> f64,
) -> Option<f64> {
    let (pairs, mut values) = (spread_sample(pairs, 64), Vec::new());
    for (at, &[i, j]) in pairs.iter().enumerate() {
        let value = |&[k, l]: &Pair| measure(score.source.at(i, k), score.target.at(j, l));
        values.extend(pairs[..at].iter().map(value).filter(|value| value.is_finite()));
    }
    quantile(&mut values, 0.5)
}
