//! Evenly spaced points on a surface or along curves, each with the direction that it has there.

use super::thinning::thin;
use super::tuning::AXIS_RADIUS;
use crate::base::{Result, Run};
use crate::geometry::{Plane, Point, PointTree};

/// The fewest points of a sampling.
const FEWEST: usize = 8;

/// A thinned cloud, in units of its spacing.
pub struct Sampling {
    pub points: Vec<Point>,
    /// A surface's normal, or a curve's tangent. The sign means nothing.
    pub axes: Vec<Point>,
    pub tree: PointTree,
    pub on_curves: bool,
}

impl Sampling {
    /// Thins `cloud` to `spacing`, and drops the points that stand alone. `None` if too few are left.
    pub fn new(cloud: &[Point], spacing: f64, on_curves: bool, run: &Run) -> Result<Option<Self>> {
        let thinned: Vec<Point> = thin(cloud, spacing, run)?.iter().map(|x| x / spacing).collect();
        if thinned.len() < FEWEST {
            return Ok(None);
        }
        let (tree, fewest) = (PointTree::new(&thinned, run)?, if on_curves { 3 } else { 5 });
        let (mut points, mut axes, mut near) = (Vec::new(), Vec::new(), Vec::new());
        for (step, point) in thinned.iter().enumerate() {
            run.check_at(step)?;
            near.clear();
            tree.within(point, AXIS_RADIUS.powi(2), |k, _| near.push(thinned[k as usize]));
            if near.len() >= fewest {
                let plane = Plane::through(near.iter().copied());
                points.push(*point);
                axes.push(if on_curves { plane.tangent } else { plane.normal });
            }
        }
        if points.len() < FEWEST {
            return Ok(None);
        }
        Ok(Some(Self { tree: PointTree::new(&points, run)?, points, axes, on_curves }))
    }

    /// The part of `offset` that leaves the surface or curve at point `j`.
    #[inline]
    pub fn across(&self, j: usize, offset: &Point) -> Point {
        let along_axis = self.axes[j] * self.axes[j].dot(offset);
        if self.on_curves { offset - along_axis } else { along_axis }
    }
}
