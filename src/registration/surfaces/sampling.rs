//! Evenly spaced points on a surface or along curves, each with the direction that it has there.

use nalgebra::SVector;

use super::thinning::thin;
use super::tuning::{AXIS_RADIUS, LINE};
use crate::base::{Result, Run};
use crate::geometry::{Plane, Point, PointTree};
use crate::registration::cloud::median;

/// The fewest points of a sampling.
const FEWEST: usize = 8;

/// A thinned cloud, in units of its spacing.
pub struct Sampling {
    pub points: Vec<Point>,
    /// A surface's normal, or a curve's tangent. The sign means nothing.
    pub axes: Vec<Point>,
    pub tree: PointTree,
    pub on_curves: bool,
    /// The usual distance of a point from the plane or line of its neighbours.
    pub roughness: f64,
    /// The centre and the radius of a ball that holds the points.
    pub ball: (Point, f64),
    /// The least and the most of their [`heights`], which stand for their convex hull.
    hull: (Heights, Heights),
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
        let mut thicknesses = Vec::new();
        for (step, point) in thinned.iter().enumerate() {
            run.check_at(step)?;
            // One scan line has no normal, so the next must be reached.
            for radius in [AXIS_RADIUS, 2.0 * AXIS_RADIUS] {
                near.clear();
                tree.within(point, radius.powi(2), |k, _| near.push(thinned[k as usize]));
                let plane = Plane::through(near.iter().copied());
                if !on_curves && near.len() >= 3 && plane.spreads[1] < LINE * plane.spreads[2] {
                    continue;
                }
                if near.len() >= fewest {
                    points.push(*point);
                    axes.push(if on_curves { plane.tangent } else { plane.normal });
                    thicknesses.push(plane.spreads[usize::from(on_curves)] / near.len() as f64);
                }
                break;
            }
        }
        if points.len() < FEWEST {
            return Ok(None);
        }
        let first = heights(&points[0]);
        let centre = points.iter().sum::<Point>() / points.len() as f64;
        let radius = points.iter().map(|point| (point - centre).norm()).fold(0.0, f64::max);
        Ok(Some(Self {
            tree: PointTree::new(&points, run)?,
            roughness: median(thicknesses).max(0.0).sqrt(),
            ball: (centre, radius),
            hull: points
                .iter()
                .map(heights)
                .fold((first, first), |(low, high), own| (low.inf(&own), high.sup(&own))),
            points,
            axes,
            on_curves,
        }))
    }

    /// Whether `point` lies in the hull.
    pub fn encloses(&self, point: &Point) -> bool {
        // The slack lets a flat hull hold what lies in its plane.
        let own = heights(point);
        own.add_scalar(0.1) >= self.hull.0 && own.add_scalar(-0.1) <= self.hull.1
    }

    /// The part of `offset` that leaves the surface or curve at point `j`.
    #[inline]
    pub fn across(&self, j: usize, offset: &Point) -> Point {
        let along_axis = self.axes[j] * self.axes[j].dot(offset);
        if self.on_curves { offset - along_axis } else { along_axis }
    }
}

type Heights = SVector<f64, 13>;

/// How far `point` lies toward the faces, edges and corners of a cube.
fn heights(point: &Point) -> Heights {
    let [x, y, z]: [f64; 3] = (*point).into();
    let (sum, difference) = (x + y, x - y);
    [
        x,
        y,
        z,
        sum,
        difference,
        x + z,
        x - z,
        y + z,
        y - z,
        sum + z,
        sum - z,
        difference + z,
        difference - z,
    ]
    .into()
}
