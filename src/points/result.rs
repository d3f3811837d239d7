//! The answer, in the caller's units.

use nalgebra::{DMatrix, Matrix3, Vector2};

use super::choice::Groups;
use super::scene::Scene;
use super::settings::PointSettings;
use crate::base::{Matrix, Result, Run, StopReason, UNMATCHED, record};
use crate::options::{Mirror, Model};
use crate::problem::partial::{AllowedPairs, PairCosts, pairs_of};

record! {
    /// A map between two sets of points, and the motion that explains it.
    #[derive(Clone, Debug, PartialEq)]
    pub struct PointMatch {
        /// For each source point its target, if it has one.
        pub map: Vec<u32>,
        /// For each source point, the probability that its match is right; 0 if it has none.
        pub confidence: Vec<f64>,
        /// The probability that the first group, as a whole, is the right match.
        pub match_confidence: f64,
        /// The model of the first group.
        pub model: Model,
        /// The (d + 1)×(d + 1) matrix that takes a source point of the first group, as a homogeneous
        /// column, onto the target. For a smooth or epipolar model, it is the nearest plain one.
        pub transform: Matrix,
        /// For each source point, the object that it moves with, if any. The surest comes first.
        pub groups: Vec<u32>,
        /// The transform of each group.
        pub transforms: Vec<Matrix>,
        /// The pair score of `map` on the distances, at `scale` and `tolerance`. Above 10,000 pairs it is estimated from a sample.
        pub energy: f64,
        /// How many times larger the target is.
        pub scale: f64,
        /// The difference, in the source's units, at which two distances stop agreeing.
        pub tolerance: f64,
        /// Whether the matched points are a mirror image.
        pub mirrored: bool,
        /// Whether mirror images are forbidden, and one fits far better. The confidences are then low.
        pub mirror_fits_better: bool,
        /// As in `Match`. No bound is known for points.
        pub lower_bound: Option<f64>,
        /// As in `Match`, and so false.
        pub optimal: bool,
        /// Why the job ended.
        pub stop_reason: StopReason,
        /// For an epipolar model, the 3×3 matrix F with yᵀFx = 0 for each source x of the first group
        /// and its target y, as homogeneous columns. For any other model it is empty.
        pub fundamental: Matrix,
    }
}

impl PointMatch {
    /// The answer that matches none of `n` points.
    pub(super) fn empty(
        n: usize,
        dimension: usize,
        settings: &PointSettings,
        stop_reason: StopReason,
    ) -> Result<Self> {
        Ok(Self {
            map: vec![UNMATCHED; n],
            confidence: vec![0.0; n],
            match_confidence: 0.0,
            model: settings.model.unwrap_or(Model::Rigid),
            transform: Matrix::from_fn(dimension + 1, dimension + 1, |r, c| f64::from(r == c))?,
            groups: vec![UNMATCHED; n],
            transforms: Vec::new(),
            energy: 0.0,
            scale: 1.0,
            tolerance: settings.partial.tolerance.unwrap_or(0.0),
            mirrored: settings.limits.mirror == Mirror::Require,
            mirror_fits_better: false,
            lower_bound: None,
            optimal: false,
            stop_reason,
            fundamental: Matrix::default(),
        })
    }

    pub(super) fn new(scene: &Scene, groups: &Groups, map: Vec<u32>, run: &Run) -> Result<Self> {
        let ([source, target], calibration) = (scene.clouds, groups.matched().calibration);
        let dimension = source.centre.len().max(target.centre.len());
        let mut answer = Self::empty(map.len(), dimension, scene.settings, run.stop_reason())?;
        let pairs = pairs_of(&map);
        for &pair @ [i, _] in &pairs {
            let (group, probability) = groups.assess(pair);
            let is_fixed = scene.score.allowed.is_fixed(pair);
            answer.groups[i as usize] = group;
            answer.confidence[i as usize] = if is_fixed { 1.0 } else { probability };
        }
        for hypothesis in groups.groups() {
            answer.transforms.push(in_callers_units(scene, &hypothesis.fitted.transform)?);
        }
        if let Some(first) = groups.groups().next() {
            answer.transform.clone_from(&answer.transforms[0]);
            (answer.model, answer.mirrored) = (first.fitted.model, first.fitted.mirrored);
            if let Some(between_clouds) = first.fitted.fundamental {
                let [from, to] = scene.clouds.map(|cloud| {
                    let shift = -Vector2::from_column_slice(&cloud.centre);
                    let inward =
                        Matrix3::new_translation(&shift).append_scaling(cloud.unit.recip());
                    inward / inward.amax()
                });
                let whole = to.transpose() * between_clouds * from;
                let whole = (whole / whole.amax()).try_normalize(0.0).unwrap_or(whole);
                answer.fundamental = Matrix::from_fn(3, 3, |r, c| whole[(r, c)])?;
            }
        }
        let free = AllowedPairs::new(scene.score.shape(), &PairCosts::Free, &[]);
        Ok(Self {
            map,
            match_confidence: groups.confidence(),
            energy: scene.score.restricted_to(&free).energy(
                &pairs,
                calibration,
                &run.unstoppable(),
            )?,
            scale: calibration.scale * target.unit / source.unit,
            tolerance: calibration.tolerance * source.unit,
            ..answer
        })
    }
}

/// A homogeneous matrix between the clouds, as one between the caller's points.
fn in_callers_units(scene: &Scene, between_clouds: &DMatrix<f64>) -> Result<Matrix> {
    let ([source, target], last) = (scene.clouds, between_clouds.nrows() - 1);
    let scaled_and_shifted = |factor: f64, shift: &dyn Fn(usize) -> f64| {
        DMatrix::from_fn(last + 1, last + 1, |r, c| match (r == last, c == last) {
            (false, false) if r == c => factor,
            (false, true) => shift(r),
            (is_last_row, is_last_column) => f64::from(is_last_row && is_last_column),
        })
    };
    let inward = scaled_and_shifted(source.unit.recip(), &|r| -source.centre[r] / source.unit);
    let outward = scaled_and_shifted(target.unit, &|r| target.centre[r]);
    let whole = outward * between_clouds * inward;
    // A homography is usually written with a 1 in its corner.
    let corner = Some(whole[(last, last)]).filter(|corner| corner.abs() > 1e-9).unwrap_or(1.0);
    Matrix::from_fn(last + 1, last + 1, |r, c| whole[(r, c)] / corner)
}
