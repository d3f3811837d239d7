//! The nearest point of a surface, from anywhere in space.

use super::locate::{Location, Locator};
use super::mesh::Point;
use super::nearest::PointTree;
use super::repair::Repaired;
use crate::base::{Result, Run};

/// Finds points on a shape, with no hint of where they are.
pub struct Projector<'a> {
    shape: &'a Repaired,
    tree: PointTree,
    locator: Locator<'a>,
}

impl<'a> Projector<'a> {
    /// Prepares to search `shape`, whose long edges should have been cut.
    pub fn new(shape: &'a Repaired, run: &Run) -> Result<Self> {
        let (tree, locator) = (PointTree::new(&shape.positions, run)?, Locator::new(shape, run)?);
        Ok(Self { shape, tree, locator })
    }

    /// The point of the surface that is nearest to `query`.
    pub fn nearest(&self, query: &Point) -> Location {
        // Across a thin wall, the nearest vertex may lie on the wrong side.
        let mut starts = Vec::new();
        self.tree.several_nearest(query, 8, &mut starts);
        let ends = starts.iter().map(|&(start, _)| self.locator.locate(query, start));
        let gap = |end: &Location| (end.position - query).norm_squared();
        let nearest = ends.min_by(|a, b| gap(a).total_cmp(&gap(b)));
        nearest.unwrap_or_else(|| self.locator.locate(query, 0))
    }

    /// A near point at which the surface faces about as `normal` does. A difference of 1 between
    /// the normals counts as much as the distance `reach`.
    pub fn facing(&self, query: &Point, normal: &Point, reach: f64) -> Location {
        let turning = |vertex: u32| (self.shape.normals[vertex as usize] - normal).norm_squared();
        let start = self.tree.cheapest(query, |vertex| reach * reach * turning(vertex)).0;
        self.locator.locate(query, start)
    }
}

impl Repaired {
    /// The caller's `point` in this shape's coordinates, unless it is not finite or absurdly far.
    pub fn inward(&self, point: [f64; 3]) -> Option<Point> {
        let inside = (Point::from(point) - self.centre) / self.scale;
        inside.iter().all(|x| x.abs() < 1e100).then_some(inside)
    }

    /// `point` in the caller's coordinates.
    pub fn outward(&self, point: &Point) -> [f64; 3] {
        (self.centre + self.scale * point).into()
    }
}
