//! The nearest point of a surface, from anywhere in space.

use super::locate::{Location, Locator};
use super::mesh::{Point, area_normal, direction};
use super::nearest::PointTree;
use super::repair::Repaired;
use crate::base::{Result, Run};

// These were set by the share of triangles that fold between two pairs of skulls, at area 1. Higher
// costs keep more points on the right side of a thin wall, but send them farther to get there.

/// The squared distance that a difference of 1 between two normals counts as.
const TURNING_COST: f64 = 0.005 * 0.005;
/// A face is averted by as much as the product of the normals falls short of this.
const FACING: f64 = 0.3;
/// The squared distance that being averted by 1 counts as.
const AVERTED_COST: f64 = 0.02 * 0.02;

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

    /// A near point at which the surface faces about as `normal` does.
    pub fn facing(&self, query: &Point, normal: &Point) -> Location {
        let turning = |vertex: u32| (self.shape.normals[vertex as usize] - normal).norm_squared();
        let start = self.tree.cheapest(query, |vertex| TURNING_COST * turning(vertex)).0;
        self.locator.facing(query, normal, start)
    }
}

impl Locator<'_> {
    /// As [`Projector::facing`], by a walk from the vertex `start`.
    pub fn facing(&self, query: &Point, normal: &Point, start: u32) -> Location {
        let positions = &self.shape.positions;
        let averted =
            |face| (FACING - direction(area_normal(positions, face)).dot(normal)).max(0.0);
        let (end, cost) =
            self.walk_faces(query, start, |face| AVERTED_COST * averted(face).powi(2));
        // On a knife's edge every face is averted from the vertex's own normal.
        let corner = &positions[start as usize];
        if (corner - query).norm_squared() < cost { self.locate(corner, start) } else { end }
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
