//! The last refinement, on the scans' own points.

use super::tuning::{HEIGHTS, OVERLAP_REACH, PROBES};
use crate::base::{Result, Run};
use crate::geometry::{Point, PointTree, spread_sample};
use crate::points::{Adjustment, Registration};
use crate::registration::Motion;

/// A motion between two scans, and how well they then fit.
pub struct Polished {
    pub motion: Motion,
    /// The share of the source that lies on the target.
    pub overlap: f64,
    /// The root mean square distance from that share to the nearest points of the target.
    pub rmse: f64,
}

/// Pulls source points toward the tangent planes of their nearest target points.
pub fn polish(
    [source, target]: [&[Point]; 2],
    found: &Registration,
    run: &Run,
) -> Result<Polished> {
    let (tree, probes) = (PointTree::new(target, run)?, spread_sample(source, PROBES));
    let (sampling, spacing, mut motion) = (&found.target, found.spacing, found.motion);
    let partner = |point: &Point| tree.nearest_within(point, (OVERLAP_REACH * spacing).powi(2));
    for height in HEIGHTS {
        run.check()?;
        let mut adjustment = Adjustment::about(Point::zeros());
        for point in probes.iter().map(|probe| motion.apply(probe)) {
            let Some((j, _)) = partner(&point) else { continue };
            let (point, goal) = (point / spacing, target[j as usize] / spacing);
            let Some((sample, _)) = sampling.tree.nearest_within(&goal, 1.0) else { continue };
            let (offset, normal) = (goal - point, sampling.axes[sample as usize]);
            let weight = (1.0 - (offset.dot(&normal) / height).powi(2)).max(0.0).powi(2);
            adjustment.add(&point, &offset, &(weight * normal * normal.transpose()));
        }
        let step = adjustment.solve(false);
        motion = motion.then(&Motion { shift: spacing * step.shift, ..step });
    }
    let squares: Vec<f64> =
        probes.iter().filter_map(|x| Some(partner(&motion.apply(x))?.1)).collect();
    let rmse = (squares.iter().sum::<f64>() / squares.len().max(1) as f64).sqrt();
    Ok(Polished { motion, overlap: squares.len() as f64 / probes.len() as f64, rmse })
}
