//! Evenly spaced points on a surface or along curves, each with the direction that it has there.

use nalgebra::Matrix3;

use super::thinning::thin;
use super::tuning::AXIS_RADIUS;
use crate::base::{Result, Run};
use crate::geometry::{Point, PointTree};

/// The fewest points of a sampling.
const FEWEST: usize = 8;

/// The principal axes of some points, the thinnest first, and the variance along each.
pub fn axes_and_spreads(points: impl Iterator<Item = Point> + Clone) -> ([Point; 3], [f64; 3]) {
    let count = points.clone().count().max(1) as f64;
    let mean = points.clone().sum::<Point>() / count;
    let scatter: Matrix3<f64> = points.map(|x| (x - mean) * (x - mean).transpose()).sum();
    let Some(eigen) = (scatter / count).try_symmetric_eigen(1e-9, 60) else {
        return ([Point::x(), Point::y(), Point::z()], [0.0; 3]);
    };
    let mut order = [0, 1, 2];
    order.sort_by(|&x, &y| eigen.eigenvalues[x].total_cmp(&eigen.eigenvalues[y]));
    (order.map(|at| eigen.eigenvectors.column(at).into()), order.map(|at| eigen.eigenvalues[at]))
}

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
                points.push(*point);
                axes.push(axes_and_spreads(near.iter().copied()).0[if on_curves { 2 } else { 0 }]);
            }
        }
        if points.len() < FEWEST {
            return Ok(None);
        }
        Ok(Some(Self { tree: PointTree::new(&points, run)?, points, axes, on_curves }))
    }

    /// The matrix that keeps of an offset the part that leaves the surface or curve, between two
    /// estimates of the axis. Their errors are independent, and so do not add up in a sum.
    #[inline]
    pub fn across(&self, axis: &Point, other: &Point) -> Matrix3<f64> {
        let outer = axis * other.transpose() * axis.dot(other).signum();
        let outer = 0.5 * (outer + outer.transpose());
        if self.on_curves { Matrix3::identity() - outer } else { outer }
    }

    /// The squared length of the part of `offset` that leaves the surface or curve at point `j`.
    #[inline]
    pub fn squared_height(&self, j: usize, offset: &Point) -> f64 {
        let along_axis = self.axes[j].dot(offset).powi(2);
        if self.on_curves { offset.norm_squared() - along_axis } else { along_axis }
    }
}
