//! Iterative closest points, point to plane, with Tukey's weights (Chen and Medioni 1991).

use nalgebra::{Rotation3, SMatrix, SVector};

use super::models::Motion;
use crate::base::{Result, Run};
use crate::geometry::Point;

/// Keeps a step short along directions in which the surfaces slide freely, as a share of what all
/// correspondences could resist.
const DAMPING: f64 = 1e-3;

/// A point of the moved source, and where the target lies from there.
pub struct Correspondence {
    pub point: Point,
    /// The shortest way to the target's tangent plane or line.
    pub gap: Point,
    pub weight: f64,
}

/// How far [`icp`] goes.
#[derive(Clone, Copy)]
pub struct IcpSettings<'a> {
    /// For each step, the gap beyond which a correspondence has no say. It may be infinite.
    pub thresholds: &'a [f64],
    /// If given, it ends at the first step that takes less than this share off the distance.
    pub least_gain: Option<f64>,
    /// Whether the source may also grow or shrink.
    pub fits_scale: bool,
}

/// What [`icp`] ends on.
#[derive(Clone, Copy)]
pub struct IcpFit {
    pub motion: Motion,
    /// The weighted root mean square of the gaps, when they were last measured.
    pub distance: f64,
}

/// Improves `start`. `correspond` gives the correspondences under a motion, for a threshold.
pub fn icp(
    start: Motion,
    settings: IcpSettings,
    correspond: impl Fn(&Motion, f64) -> Vec<Correspondence>,
    run: &Run,
) -> Result<IcpFit> {
    let mut last = IcpFit { motion: start, distance: f64::INFINITY };
    let mut motion = start;
    for &threshold in settings.thresholds {
        run.check()?;
        let mut found = correspond(&motion, threshold);
        for Correspondence { gap, weight, .. } in &mut found {
            *weight *= (1.0 - gap.norm_squared() / threshold.powi(2)).max(0.0).powi(2);
        }
        let total = found.iter().map(|own| own.weight).sum::<f64>() + f64::MIN_POSITIVE;
        found.iter_mut().for_each(|own| own.weight /= total);
        let distance =
            found.iter().map(|own| own.weight * own.gap.norm_squared()).sum::<f64>().sqrt();
        if settings.least_gain.is_some_and(|gain| distance >= (1.0 - gain) * last.distance) {
            return Ok(if distance < last.distance { IcpFit { motion, distance } } else { last });
        }
        last = IcpFit { motion, distance };
        motion = motion.then(&gauss_newton_step(&found, settings.fits_scale));
    }
    Ok(IcpFit { motion, ..last })
}

/// How far a point at `arm` from the centre moves along `direction`, for each of a small turn,
/// shift and growth.
#[inline]
pub(super) fn jacobian(arm: &Point, direction: &Point) -> SVector<f64, 7> {
    let turn = arm.cross(direction);
    [turn.x, turn.y, turn.z, direction.x, direction.y, direction.z, arm.dot(direction)].into()
}

/// The small motion that best closes the gaps, whose weights sum to 1.
fn gauss_newton_step(correspondences: &[Correspondence], fits_scale: bool) -> Motion {
    let centre: Point = correspondences.iter().map(|own| own.weight * own.point).sum();
    let (mut matrix, mut right, mut spread) =
        (SMatrix::<f64, 7, 7>::zeros(), SVector::zeros(), 0.0);
    for Correspondence { point, gap, weight } in correspondences {
        let mut row = jacobian(&(point - centre), &gap.try_normalize(0.0).unwrap_or_default());
        row[6] *= f64::from(fits_scale);
        matrix += *weight * row * row.transpose();
        right += weight * gap.norm() * row;
        spread += weight * (point - centre).norm_squared();
    }
    let damping = DAMPING * SVector::from([spread, spread, spread, 1.0, 1.0, 1.0, spread]);
    let factor = (matrix + SMatrix::from_diagonal(&damping)).cholesky();
    let step = factor.map_or(SVector::zeros(), |factor| factor.solve(&right));
    let linear = Rotation3::new(step.xyz()).into_inner() * step[6].clamp(-0.1, 0.1).exp();
    Motion { linear, shift: centre + step.fixed_rows::<3>(3) - linear * centre }
}
