//! Which motions the options allow, and which of them must prove more than others.

use nalgebra::DMatrix;

use super::similarity::Similarity;
use crate::options::{Mirror, Model};
use crate::points::cloud::PointCloud;
use crate::points::settings::{PointSettings, TurnLimit};
use crate::points::tuning::{MIRROR_HANDICAP, SAME_SIZE};
use crate::problem::partial::Pair;
use crate::solve::partial::Hypothesis;

/// How the points of a hypothesis moved.
#[derive(Clone, Debug)]
pub struct Placement {
    pub model: Model,
    /// On homogeneous columns, in the clouds' units. For a smooth model, the nearest plain one.
    pub transform: DMatrix<f64>,
    pub mirrored: bool,
    /// The standard deviation of what the model leaves along each axis, in the target's units.
    pub noise: f64,
}

/// A hypothesis between points.
pub type Found = Hypothesis<Placement>;

/// The options' say on the motion between two clouds.
pub struct Rules<'a> {
    /// The source and the target.
    pub clouds: [&'a PointCloud; 2],
    /// The scale between the clouds at which the caller's lengths are kept.
    pub same_units: f64,
    /// `None`: the simplest that explains the matches.
    pub model: Option<Model>,
    pub mirror: Mirror,
    pub max_turn: TurnLimit,
    pub fits_scale: bool,
}

impl<'a> Rules<'a> {
    pub fn new(clouds @ [source, target]: [&'a PointCloud; 2], settings: &PointSettings) -> Self {
        Self {
            clouds,
            // Distances are divided by this ratio, and must stay finite.
            same_units: (source.unit / target.unit).clamp(1e-100, 1e100),
            model: settings.model,
            mirror: settings.mirror,
            max_turn: settings.max_turn,
            fits_scale: settings.partial.fits_scale,
        }
    }

    pub(super) fn similarity(&self, pairs: &[Pair], weight: impl Fn(usize) -> f64) -> Similarity {
        Similarity::new(self.clouds.map(|cloud| &cloud.coordinates), pairs, weight, self.mirror)
    }

    /// The number of coordinates of a point.
    pub fn dimension(&self) -> usize {
        self.clouds[0].centre.len()
    }

    /// Whether every motion is allowed.
    pub fn allow_all(&self) -> bool {
        self.mirror == Mirror::Allow && self.fits_scale && !self.max_turn.is_set()
    }

    /// The evidence that a matching of `pairs` loses: some if it is a mirror image, and all if it
    /// is ruled out even with `slack` degrees more turn.
    pub fn handicap(&self, pairs: &[Pair], slack: f64) -> f64 {
        let fit = self.similarity(pairs, |_| 1.0);
        let is_resized = (fit.scale / self.same_units).ln().abs() > SAME_SIZE.ln();
        let turns_too_far = || fit.mirrored || fit.degrees() > self.max_turn.0 + slack + 1e-4;
        if (pairs.len() > 2 && !self.fits_scale && is_resized)
            || (pairs.len() > 1 && self.max_turn.is_set() && turns_too_far())
        {
            return f64::INFINITY;
        }
        let coordinates = self.dimension() * pairs.len();
        self.mirror_handicap(fit.mirrored, MIRROR_HANDICAP * (coordinates as f64).sqrt())
    }

    /// What a motion loses by being `mirrored` or not, where a mirror image that is allowed loses `doubt`.
    pub fn mirror_handicap(&self, mirrored: bool, doubt: f64) -> f64 {
        match (self.mirror, mirrored) {
            (Mirror::Forbid, true) | (Mirror::Require, false) => f64::INFINITY,
            (Mirror::Allow, true) => doubt,
            _ => 0.0,
        }
    }

    /// A hypothesis that rests on distances alone, with its similarity.
    pub fn placed(&self, hypothesis: Hypothesis<()>) -> Found {
        let mut fit = self.similarity(&hypothesis.inliers.pairs, |_| 1.0);
        let calibration = hypothesis.inliers.calibration;
        let keeps_size =
            (fit.scale - self.same_units).abs() < calibration.tolerance * calibration.scale / 3.0;
        let is_rigid = !self.fits_scale || keeps_size || hypothesis.inliers.pairs.len() < 2;
        let model = self.model.unwrap_or(if is_rigid { Model::Rigid } else { Model::Similarity });
        if model == Model::Rigid || hypothesis.inliers.pairs.len() < 2 {
            fit.scale = self.same_units;
        }
        let noise = calibration.tolerance * calibration.scale / 3.0;
        let (transform, mirrored) = (fit.matrix(), fit.mirrored);
        hypothesis.with_form(Placement { model, transform, mirrored, noise })
    }
}
