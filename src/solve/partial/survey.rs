//! The scale and the tolerance, as far as the options and the data give them.

use super::inliers::Inliers;
use super::settings::PartialSettings;
use super::tuning::{CALIBRATING_PAIRS, DEVIATIONS, NEIGHBOURS, TIGHTEST, WIDEST};
use crate::base::{Result, Run, quantile};
use crate::geometry::spread_sample;
use crate::problem::partial::{
    CROWDING, Calibration, Neighbourhoods, Pair, PairScore, Profile, SideAffinities,
};

/// The standard deviation of a normal distribution, in medians of its magnitude.
const DEVIATION_PER_MEDIAN: f64 = 1.48;

/// What is known before the search.
pub struct SideSurvey<'a> {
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
    /// Wider ones of the larger side, if it may be a denser copy of the smaller.
    pub(super) crowded: Option<Neighbourhoods<'a>>,
}

impl<'a> SideSurvey<'a> {
    /// The scale is `same_units` unless `settings` has it fitted.
    pub fn new(
        sides: [SideAffinities<'a>; 2],
        same_units: f64,
        settings: &PartialSettings,
        run: &Run,
    ) -> Result<Self> {
        let (source, target) = (Profile::new(sides[0], run)?, Profile::new(sides[1], run)?);
        let overall = match source.is_discrete() {
            true => target.spread / source.spread,
            false => target.level / source.level,
        };
        // Entries for "no path" agree only at their own ratio, so that is the scale if it can be.
        let of_huge = source.huge.zip(target.huge).map(|(here, there)| there / here);
        let of_huge = of_huge.filter(|ratio| (0.7..1.4).contains(&(ratio / overall)));
        let scale = if settings.fits_scale { of_huge } else { Some(same_units) };

        let [n, m] = sides.map(SideAffinities::size);
        let crowding = (n.max(m) as f64 / n.min(m) as f64).min(CROWDING.1);
        let crowd = (crowding * NEIGHBOURS as f64) as usize;
        let crowded = || Neighbourhoods::new(sides[usize::from(n < m)], crowd, run);
        let usual = |side| Neighbourhoods::new(side, NEIGHBOURS, run);
        Ok(Self {
            neighbourhoods: [usual(sides[0])?, usual(sides[1])?],
            crowded: (crowding > CROWDING.0).then(crowded).transpose()?,
            overall_scale: scale.or(overall.is_normal().then_some(overall)).unwrap_or(same_units),
            tolerance: settings.tolerance.or(source.is_discrete().then_some(source.spread)),
            profile: source,
            same_units,
            scale,
        })
    }

    /// The calibration when nothing is matched.
    pub fn first_calibration(&self) -> Calibration {
        let tolerance = self.tolerance.unwrap_or(self.widest());
        Calibration { scale: self.overall_scale, tolerance }
    }

    /// The greatest tolerance of a seed.
    pub(super) fn widest(&self) -> f64 {
        WIDEST * self.profile.spread
    }

    /// The standard deviation of the differences of matched affinities, from their median.
    pub fn noise(&self, score: &PairScore, pairs: &[Pair], scale: f64) -> f64 {
        let median = self.median_over(score, pairs, |a, b| (a - b / scale).abs()).unwrap_or(0.0);
        (DEVIATION_PER_MEDIAN * median).max(TIGHTEST / DEVIATIONS * self.profile.spread)
    }

    /// The allowed ones of `pairs`, at the calibration that suits them.
    pub fn calibrated(&self, score: &PairScore, pairs: Vec<Pair>) -> Inliers {
        let pairs = score.allowed.repair(pairs);
        let ratio =
            || self.median_over(score, &pairs, |a, b| b / a).filter(|r| r.is_normal() && *r > 0.0);
        let scale = self.scale.or_else(ratio).unwrap_or(self.overall_scale);
        let tolerance =
            self.tolerance.unwrap_or_else(|| DEVIATIONS * self.noise(score, &pairs, scale));
        Inliers { pairs, calibration: Calibration { scale, tolerance } }
    }

    /// The median of the finite values that `measure` takes on the ordinary matched affinities.
    fn median_over(
        &self,
        score: &PairScore,
        pairs: &[Pair],
        measure: impl Fn(f64, f64) -> f64,
    ) -> Option<f64> {
        let pairs = spread_sample(pairs, CALIBRATING_PAIRS);
        let mut values = Vec::with_capacity(pairs.len().pow(2) / 2);
        for (at, &[i, j]) in pairs.iter().enumerate() {
            let both =
                pairs[..at].iter().map(|&[k, l]| (score.source.at(i, k), score.target.at(j, l)));
            let ordinary = both.filter(|(a, _)| a.abs() <= self.profile.ceiling);
            values.extend(ordinary.map(|(a, b)| measure(a, b)).filter(|value| value.is_finite()));
        }
        quantile(&mut values, 0.5)
    }
}
