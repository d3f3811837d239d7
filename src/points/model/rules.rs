//! Which motions the options allow, and which of them must prove more than others.

use nalgebra::DMatrix;

use super::similarity::Similarity;
use crate::options::{Mirror, Model};
use crate::partial::{Finding, Pair};
use crate::points::cloud::PointCloud;
use crate::points::settings::PointSettings;
use crate::points::tuning::{MIRROR_HANDICAP, SAME_SIZE};

/// How the points of a finding moved.
#[derive(Clone, Debug)]
pub struct Placement {
    pub model: Model,
    /// On homogeneous columns, in the clouds' units. For a smooth model, the nearest plain one.
    pub transform: DMatrix<f64>,
    pub mirrored: bool,
    /// The standard deviation of what the model leaves along each axis, in the target's units.
    pub noise: f64,
}

/// A finding between points.
pub type Found = Finding<Placement>;

/// The options' say on the motion between two clouds.
pub struct Rules<'a> {
    /// The source and the target.
    pub clouds: [&'a PointCloud; 2],
    /// The scale between the clouds at which the caller's lengths are kept.
    pub same_units: f64,
    /// `None`: the simplest that explains the matches.
    pub model: Option<Model>,
    pub mirror: Mirror,
    /// In degrees.
    pub max_turn: Option<f64>,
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

    /// Whether every motion is allowed.
    pub fn allow_all(&self) -> bool {
        self.mirror == Mirror::Allow && self.fits_scale && self.max_turn.is_none()
    }

    /// The evidence that a matching of `pairs` loses: some if it is a mirror image, and all if it
    /// is ruled out even with `slack` degrees more turn.
    pub fn handicap(&self, pairs: &[Pair], slack: f64) -> f64 {
        let fit = self.similarity(pairs, |_| 1.0);
        let is_resized = (fit.scale / self.same_units).ln().abs() > SAME_SIZE.ln();
        let turns_too_far = |most: f64| fit.mirrored || fit.degrees() > most + slack + 1e-4;
        let is_ruled_out = fit.mirrored == (self.mirror == Mirror::Forbid)
            && self.mirror != Mirror::Allow
            || pairs.len() > 2 && !self.fits_scale && is_resized
            || pairs.len() > 1 && self.max_turn.is_some_and(turns_too_far);
        if is_ruled_out {
            f64::INFINITY
        } else if fit.mirrored && self.mirror == Mirror::Allow {
            MIRROR_HANDICAP * ((self.clouds[0].centre.len() * pairs.len()) as f64).sqrt()
        } else {
            0.0
        }
    }

    /// A finding that rests on distances alone, with its similarity.
    pub fn placed(&self, finding: Finding<()>) -> Found {
        let mut fit = self.similarity(&finding.trial.pairs, |_| 1.0);
        let gauge = finding.trial.gauge;
        let keeps_size = (fit.scale - self.same_units).abs() < gauge.tolerance * gauge.scale / 3.0;
        let is_rigid = !self.fits_scale || keeps_size || finding.trial.pairs.len() < 2;
        let model = self.model.unwrap_or(if is_rigid { Model::Rigid } else { Model::Similarity });
        if model == Model::Rigid || finding.trial.pairs.len() < 2 {
            fit.scale = self.same_units;
        }
        let noise = gauge.tolerance * gauge.scale / 3.0;
        finding.with_form(Placement {
            model,
            transform: fit.matrix(),
            mirrored: fit.mirrored,
            noise,
        })
    }
}
