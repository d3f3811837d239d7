//! How two samplings lie against each other under a motion.

use nalgebra::{Matrix3, SMatrix};

use super::sampling::Sampling;
use super::tuning::{FREE_SPACE, INLIER_GAP, MOST_UNEVEN, PARALLEL};
use crate::geometry::{Point, spread_nodes, spread_sample};
use crate::registration::cloud::median;
use crate::registration::icp::jacobian;
use crate::registration::models::Motion;

/// On a small turn, shift and growth.
type Moments = SMatrix<f64, 7, 7>;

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
    /// Of the `probes` of `own`, those that `motion` brings within `reach` of `other`.
    pub fn all(
        [own, other]: [&Sampling; 2],
        motion: &Motion,
        probes: &[u32],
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
        probes.iter().filter_map(|&i| closest(i as usize)).collect()
    }

    /// Whether the axes agree.
    pub fn is_parallel(&self) -> bool {
        self.axes[0].dot(&self.axes[1]).abs() > PARALLEL
    }
}

/// About `count` points of `own` that `motion` may bring near `other`, and for how many each stands.
pub fn probes([own, other]: [&Sampling; 2], motion: &Motion, count: usize) -> (Vec<u32>, f64) {
    let (mut among, mut chosen) = (own.points.len(), Vec::new());
    if among as f64 > MOST_UNEVEN.0 * other.points.len() as f64 {
        // Most of a far larger side is nowhere near the other.
        let (centre, radius) = (motion.inverse().apply(&other.ball.0), other.ball.1 + FREE_SPACE.1);
        own.tree.within(&centre, (radius / motion.ratio()).powi(2), |i, _| chosen.push(i));
        (among, chosen) = (chosen.len(), spread_sample(&chosen, count));
    } else {
        chosen.extend(spread_nodes(among, count));
    }
    let stands_for = among as f64 / chosen.len().max(1) as f64;
    (chosen, stands_for)
}

/// How the samplings meet. Counts of points are the mean of the two directions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overlap {
    /// The points that lie on the other side, each counted by how closely.
    pub inliers: f64,
    /// The points that lie near the other side, however loosely.
    pub near: f64,
    /// The inliers, and the points that hover over the other side in what its scanner saw as free
    /// space. Any ground lies on any other, so each counts by how rare its axis is among the inliers.
    pub support: f64,
    pub violations: f64,
    /// The inliers that resist the motion or growth which is resisted least. Along a wall none do, nor
    /// in a bare corner, which fits any other. It is the geometric stability of Gelfand et al. (2003).
    pub stability: f64,
    /// The median gap of the inliers.
    pub gap: f64,
    /// Of one side's points that lie near the other or inside its hull, the share that lie near it,
    /// again by rarity. Two streets may have a house in common, but not most of them.
    pub explained: f64,
}

impl Overlap {
    /// That under `motion`, from about `count` points of each side.
    pub fn new([source, target]: [&Sampling; 2], motion: &Motion, count: usize) -> Self {
        let mut overlap = Self::default();
        for (sides, motion) in [([source, target], *motion), ([target, source], motion.inverse())] {
            let (probes, stands_for) = probes(sides, &motion, count);
            let pairs = ClosestPair::all(sides, &motion, &probes, FREE_SPACE.1);
            let share = 0.5 * stands_for;
            let facing = pairs.iter().filter(|pair| pair.squared_slip <= 1.0);
            let (hovering, near): (Vec<_>, Vec<_>) =
                facing.partition(|pair| pair.gap.norm() > FREE_SPACE.0);
            overlap.near += share * near.len() as f64;
            let closeness = |gap: Point| (-gap.norm_squared() / INLIER_GAP.powi(2)).exp();
            let parallel = near.iter().copied().filter(|pair| pair.is_parallel());
            let inliers: Vec<_> =
                parallel.map(|pair| (pair, share * closeness(pair.gap))).collect();
            let total: f64 = inliers.iter().map(|(_, weight)| weight).sum();

            let moment = |(pair, weight): &(&ClosestPair, f64)| {
                weight / total * pair.axes[0] * pair.axes[0].transpose()
            };
            let common: Matrix3<f64> = inliers.iter().map(moment).sum();
            let rarity_of = |axis: &Point| 1.0 - axis.dot(&(common * axis));
            let rarity = |pair: &ClosestPair| rarity_of(&pair.axes[0]);
            overlap.inliers += total;
            overlap.support += inliers.iter().map(|(x, weight)| weight * rarity(x)).sum::<f64>();
            overlap.violations += share * hovering.into_iter().map(rarity).sum::<f64>();
            overlap.stability += stability(&inliers, source.on_curves);
            overlap.gap += 0.5 * median(inliers.iter().map(|(pair, _)| pair.gap.norm()));

            let ([own, other], turn) = (sides, motion.linear / motion.ratio());
            let inside = probes
                .iter()
                .map(|&i| i as usize)
                .filter(|&i| other.encloses(&motion.apply(&own.points[i])));
            let outside = near.iter().copied().filter(|pair| !other.encloses(&pair.point));
            let expected: f64 =
                inside.map(|i| rarity_of(&(turn * own.axes[i]))).chain(outside.map(rarity)).sum();
            overlap.explained =
                overlap.explained.max(near.into_iter().map(rarity).sum::<f64>() / expected);
        }
        overlap
    }

    /// From 1 if no point violates free space, toward 0 if most do.
    pub fn clearance(&self) -> f64 {
        (self.support + 1.0) / (self.support + 2.0 * self.violations + 1.0)
    }
}

/// The least resistance of the weighted pairs to any motion or growth that moves them by one unit.
fn stability(inliers: &[(&ClosestPair, f64)], on_curves: bool) -> f64 {
    let total: f64 = inliers.iter().map(|(_, weight)| weight).sum();
    let centre = inliers.iter().map(|(pair, weight)| *weight * pair.point).sum::<Point>() / total;
    let (mut along_axes, mut moved) = (Moments::zeros(), Moments::zeros());
    for (ClosestPair { point, axes: [first, second], .. }, weight) in inliers {
        let row = |along: &Point| jacobian(&(point - centre), along);
        // The errors of the two axes are independent, and so do not add up in the sum.
        along_axes += weight.copysign(first.dot(second)) * row(first) * row(second).transpose();
        for row in [Point::x(), Point::y(), Point::z()].iter().map(row) {
            moved += weight / total * row * row.transpose();
        }
    }
    let along_axes = 0.5 * (along_axes + along_axes.transpose());
    let resisted = if on_curves { total * moved - along_axes } else { along_axes };
    let whitening =
        (moved + Moments::identity() * 1e-3).cholesky().and_then(|f| f.l().try_inverse());
    let spectrum =
        whitening.and_then(|w| (w * resisted * w.transpose()).try_symmetric_eigen(1e-9, 200));
    spectrum.map_or(0.0, |spectrum| spectrum.eigenvalues.min().max(0.0))
}
