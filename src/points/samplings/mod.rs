//! Two samplings of one surface or curve, in which no point has an exact partner: thin both, describe
//! each point, find the sets of look-alikes that agree in their distances, and refine those motions.

mod contact;
mod descriptors;
mod poses;
mod sampling;
mod thinning;
mod tuning;

pub use contact::Adjustment;
pub use poses::Freedom;
pub use sampling::{Sampling, axes_and_spreads};

use self::contact::Samplings;
use self::poses::{Pose, poses};
use self::thinning::Spacing;
use self::tuning::{LEAST_GRIP, MOST_UNEVEN, ODDS, TIE};
use crate::base::{Result, Run};
use crate::geometry::Point;
use crate::registration::Motion;
use crate::solve::{Scored, confidence, weigh_signs};

/// How two clouds are thinned.
#[derive(Clone, Copy)]
pub struct Thinning {
    /// About how many points each keeps.
    pub count: usize,
    /// How many times larger the target is taken to be.
    pub scale: f64,
    pub on_curves: bool,
}

/// The best motion between two clouds.
pub struct Registration {
    /// In the clouds' units.
    pub motion: Motion,
    /// The probability that it is right.
    pub confidence: f64,
    /// The share of the smaller sampling that lies on the other.
    pub share: f64,
    /// The target's sampling, and the length in the target that is its unit.
    pub target: Sampling,
    pub spacing: f64,
}

/// The peak of [`register`], beyond the clouds themselves.
pub fn registration_bytes(points: usize, count: usize) -> f64 {
    40.0 * points as f64 + 700.0 * points.min(count.saturating_mul(10)) as f64 + 2e6
}

/// The motion that lays the first of two finite `clouds` on the second. `None` if they have too few
/// points, or no three look-alikes agree.
pub fn register(
    clouds: [&[Point]; 2],
    Thinning { count, scale, on_curves }: Thinning,
    freedom: Freedom,
    run: &Run,
) -> Result<Option<Registration>> {
    run.report("thinning", 0.0);
    let spacing_of = |cloud| Spacing::of(cloud, count, on_curves, run);
    let (Some(here), Some(there)) = (spacing_of(clouds[0])?, spacing_of(clouds[1])?) else {
        return Ok(None);
    };
    // One spacing serves both, even if that leaves many points of the one and few of the other.
    let wishes = [scale * here.thinned, there.thinned];
    let least = (scale * here.own).max(there.own).max(wishes[0].max(wishes[1]) / MOST_UNEVEN);
    let spacing = (wishes[0] * wishes[1]).sqrt().max(least);
    let sampling = |cloud, spacing| Sampling::new(cloud, spacing, on_curves, run);
    let (Some(source), Some(target)) =
        (sampling(clouds[0], spacing / scale)?, sampling(clouds[1], spacing)?)
    else {
        return Ok(None);
    };

    let poses = poses(Samplings([&source, &target]), freedom, &run.part(0.1, 1.0))?;
    let fewer = source.points.len().min(target.points.len()) as f64;
    let Some(Scored { map: best, .. }) = poses.first() else { return Ok(None) };
    let motion = Motion { linear: scale * best.motion.linear, shift: spacing * best.motion.shift };
    let (confidence, share) = (confidence_in(&poses), best.contact.near / fewer);
    Ok(Some(Registration { motion, confidence, share, target, spacing }))
}

/// The probability that the first of the ranked `poses` is right.
fn confidence_in(poses: &[Scored<Pose>]) -> f64 {
    let (best, lead_over) =
        (poses[0].map.contact, |rival: &Scored<Pose>| rival.cost - poses[0].cost);
    let lead = poses.get(1).map_or(2.0, lead_over).min(2.0);
    let signs = [1.0, lead, best.clearance().ln(), (best.grip + 0.3).ln()];
    let leads = poses[1..].iter().map(|rival| TIE.1 * (lead_over(rival) - TIE.0).max(0.0));
    let slack = (LEAST_GRIP * (best.touching + 1.0) / best.grip).powi(2);
    confidence(weigh_signs(signs, ODDS), leads) / (1.0 + slack)
}
