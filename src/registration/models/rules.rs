//! Which motions the options allow, and which of them must prove more than others.

use nalgebra::{DMatrix, Matrix3};

use super::similarity::Similarity;
use super::tuning::{EVIDENCE_NOISE, SAME_SIZE};
use crate::options::Model;
use crate::problem::partial::Pair;
use crate::registration::cloud::PointCloud;
use crate::registration::mirror::TurnLimits;
use crate::solve::partial::Hypothesis;

/// How the points of a hypothesis moved.
#[derive(Clone, Debug)]
pub struct FittedModel {
    pub model: Model,
    /// On homogeneous columns, in the clouds' units. For a smooth or epipolar model, the nearest
    /// plain one.
    pub transform: DMatrix<f64>,
    /// That of an epipolar model, in the same units.
    pub fundamental: Option<Matrix3<f64>>,
    pub mirrored: bool,
    /// The standard deviation of what the model leaves along each axis, in the target's units.
    pub noise: f64,
}

/// A hypothesis between points.
pub type Found = Hypothesis<FittedModel>;

/// The options' say on the motion between two clouds.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    /// The source and the target.
    pub clouds: [&'a PointCloud; 2],
    /// The scale between the clouds at which the caller's lengths are kept.
    pub same_units: f64,
    /// `None`: the simplest that explains the matches.
    pub model: Option<Model>,
    pub limits: TurnLimits,
    pub fits_scale: bool,
}

impl Rules<'_> {
    pub(super) fn similarity(&self, pairs: &[Pair], weight: impl Fn(usize) -> f64) -> Similarity {
        Similarity::new(
            self.clouds.map(|cloud| &cloud.coordinates),
            pairs,
            weight,
            self.limits.mirror,
        )
    }

    /// The number of coordinates of a point.
    pub fn dimension(&self) -> usize {
        self.limits.dimension
    }

    /// Whether every motion is allowed.
    pub fn allow_all(&self) -> bool {
        self.limits.handedness().is_none() && self.fits_scale
    }

    /// Those for a start, which may turn a little too far.
    pub fn widened(&self) -> Self {
        Self { limits: self.limits.widened(), ..*self }
    }

    /// By how much noise alone makes the evidence of two maps of `count` pairs differ.
    pub fn evidence_noise(&self, count: usize) -> f64 {
        EVIDENCE_NOISE * ((self.dimension() * count) as f64).sqrt()
    }

    /// The evidence that a matching of `pairs` loses: some if it is a mirror image, and all if it
    /// is ruled out.
    pub fn penalty(&self, pairs: &[Pair]) -> f64 {
        let fit = self.similarity(pairs, |_| 1.0);
        let is_resized = (fit.scale / self.same_units).ln().abs() > SAME_SIZE.ln();
        if pairs.len() > 2 && !self.fits_scale && is_resized {
            return f64::INFINITY;
        }
        let cosine = || if pairs.len() > 1 { fit.cosine() } else { 1.0 };
        self.limits.penalty(fit.mirrored, cosine, self.evidence_noise(pairs.len()))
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
        hypothesis.with_fitted(FittedModel { model, transform, fundamental: None, mirrored, noise })
    }
}
