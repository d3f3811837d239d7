//! How two samplings lie against each other under a motion.

use nalgebra::Matrix6;

use super::sampling::Sampling;
use super::tuning::{FREE_SPACE, INLIER_GAP, PARALLEL};
use crate::geometry::{Point, spread_nodes};
use crate::registration::icp::jacobian;
use crate::registration::models::Motion;

/// A point of one sampling, moved, beside the nearest point of the other.
pub struct ClosestPair {
    pub point: Point,
    /// At the point and at its partner.
    axes: [Point; 2],
    /// The way to the partner: across the other sampling, and the squared length along it.
    pub gap: Point,
    squared_slip: f64,
}

impl ClosestPair {
    /// Of about `probes` points of `own`, those that `motion` brings within `reach` of `other`.
    pub fn all(
        [own, other]: [&Sampling; 2],
        motion: &Motion,
        probes: usize,
        reach: f64,
    ) -> Vec<Self> {
        let turn = motion.linear / motion.ratio();
        let closest = |i: usize| {
            let point = motion.apply(&own.points[i]);
            let j = other.tree.nearest_within(&point, reach * reach)?.0 as usize;
            let offset = other.points[j] - point;
            let (axes, gap) = ([turn * own.axes[i], other.axes[j]], other.across(j, &offset));
            Some(Self { point, axes, gap, squared_slip: (offset - gap).norm_squared() })
        };
        spread_nodes(own.points.len(), probes).filter_map(|i| closest(i as usize)).collect()
    }

    /// Whether the axes agree.
    pub fn is_parallel(&self) -> bool {
        self.axes[0].dot(&self.axes[1]).abs() > PARALLEL
    }
}

/// Counts of points of the samplings, as the mean of the two directions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overlap {
    /// The points that lie on the other side, each counted by how closely.
    pub inliers: f64,
    /// The points that lie near the other side, however loosely.
    pub near: f64,
    /// The points that hover over the other side, in what its scanner saw as free space.
    pub violations: f64,
    /// The inliers that resist the motion which is resisted least. Along a wall, none do. It is the
    /// geometric stability of Gelfand et al. (2003).
    pub stability: f64,
}

impl Overlap {
    /// That under `motion`, from about `probes` points of each side.
    pub fn new([source, target]: [&Sampling; 2], motion: &Motion, probes: usize) -> Self {
        let mut overlap = Self::default();
        for (sides, motion) in [([source, target], *motion), ([target, source], motion.inverse())] {
            let count = sides[0].points.len();
            let (share, mut inliers) = (0.5 * count as f64 / probes.min(count) as f64, Vec::new());
            let pairs = ClosestPair::all(sides, &motion, probes, FREE_SPACE.1);
            for pair in pairs.iter().filter(|pair| pair.squared_slip <= 1.0) {
                if pair.gap.norm() > FREE_SPACE.0 {
                    overlap.violations += share;
                    continue;
                }
                overlap.near += share;
                if pair.is_parallel() {
                    inliers.push((
                        pair,
                        share * (-pair.gap.norm_squared() / INLIER_GAP.powi(2)).exp(),
                    ));
                }
            }
            overlap.inliers += inliers.iter().map(|(_, weight)| weight).sum::<f64>();
            overlap.stability += stability(&inliers, source.on_curves);
        }
        overlap
    }

    /// From 1 if no point violates free space, toward 0 if most do.
    pub fn clearance(&self) -> f64 {
        (self.inliers + 1.0) / (self.inliers + 2.0 * self.violations + 1.0)
    }
}

/// The least resistance of the weighted pairs to any motion that moves them by one unit.
fn stability(inliers: &[(&ClosestPair, f64)], on_curves: bool) -> f64 {
    let total: f64 = inliers.iter().map(|(_, weight)| weight).sum();
    let centre = inliers.iter().map(|(pair, weight)| *weight * pair.point).sum::<Point>() / total;
    let (mut along_axes, mut moved) = (Matrix6::zeros(), Matrix6::zeros());
    for (ClosestPair { point, axes: [first, second], .. }, weight) in inliers {
        let row =
            |along: &Point| jacobian(&(point - centre), along).fixed_rows::<6>(0).into_owned();
        // The errors of the two axes are independent, and so do not add up in the sum.
        along_axes += weight.copysign(first.dot(second)) * row(first) * row(second).transpose();
        for row in [Point::x(), Point::y(), Point::z()].iter().map(row) {
            moved += weight / total * row * row.transpose();
        }
    }
    let along_axes = 0.5 * (along_axes + along_axes.transpose());
    let resisted = if on_curves { total * moved - along_axes } else { along_axes };
    let whitening =
        (moved + Matrix6::identity() * 1e-3).cholesky().and_then(|f| f.l().try_inverse());
    let spectrum =
        whitening.and_then(|w| (w * resisted * w.transpose()).try_symmetric_eigen(1e-9, 200));
    spectrum.map_or(0.0, |spectrum| spectrum.eigenvalues.min().max(0.0))
}
