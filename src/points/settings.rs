//! What point matching reads of the options, and what it needs of its input.

use crate::base::{Error, Matching, Matrix, Result, Run, invalid};
use crate::options::{Mirror, Model, Options, Scale};
use crate::problem::Reduction;
use crate::problem::partial::Pair;
use crate::registration::{SPACE, TurnLimits};
use crate::solve::partial::PartialSettings;

/// The most points on one side.
const MOST_POINTS: usize = 100_000;

/// The options of [`match_points`](super::match_points), checked against its input.
pub struct PointSettings {
    /// The kind of matching, and the fixed pairs as a map.
    pub nodes: Reduction,
    /// The pairs that the map must hold.
    pub fixed: Vec<Pair>,
    /// Its tolerance is in the caller's units.
    pub partial: PartialSettings,
    /// `None`: the simplest that explains the matches.
    pub model: Option<Model>,
    pub limits: TurnLimits,
}

impl PointSettings {
    /// Fails if the job cannot be done.
    pub fn new(x: &Matrix, y: &Matrix, options: &Options) -> Result<Self> {
        let (n, m, dimension) = (x.rows(), y.rows(), x.cols());
        if n.max(m) > MOST_POINTS {
            return Err(Error::TooLarge(format!("{} points, of at most {MOST_POINTS}", n.max(m))));
        }
        if n.min(m) > 0 && (dimension != y.cols() || dimension == 0) {
            let there = y.cols();
            return Err(invalid!(
                "X is {n}×{dimension} and Y is {m}×{there}, but each point must be a row of the same length"
            ));
        }
        let matching =
            if options.matching == Matching::Auto { Matching::Partial } else { options.matching };
        x.require_finite("X")?;
        y.require_finite("Y")?;

        let nodes = Reduction::new(n, m, matching, options, &Run::serial())?;
        let is_rigid = options.model == Some(Model::Rigid);
        let settings = Self {
            fixed: options.fixed.clone(),
            partial: PartialSettings::new(options, options.scale != Some(Scale::Keep) && !is_rigid),
            model: options.model,
            limits: TurnLimits::new(options, Mirror::Allow, dimension),
            nodes,
        };
        if is_rigid && options.scale == Some(Scale::Remove) {
            return Err(invalid!("model is rigid, which keeps the scale, but scale is remove"));
        }
        if settings.limits.limits_turn() && settings.limits.mirror == Mirror::Require {
            return Err(invalid!("max_turn rules mirror images out, but mirror is require"));
        }
        if settings.model == Some(Model::Epipolar) && dimension != 2 && n.min(m) > 0 {
            return Err(invalid!(
                "model is epipolar, which needs 2 dimensions, but the points have {dimension}"
            ));
        }
        match settings.model.filter(|&model| dimension > SPACE && model > Model::Similarity) {
            Some(model) => Err(invalid!(
                "model is {model}, which needs at most {SPACE} dimensions, but the points have {dimension}"
            )),
            None => Ok(settings),
        }
    }
}
