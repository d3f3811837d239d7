//! A surface as small flat pieces, which depend neither on its pose nor on how it is numbered.

use std::collections::BTreeMap;

use nalgebra::Matrix3;

use super::tuning::{COARSE_WIDTH, TILE_WIDTH};
use crate::base::{Result, Run, gather};
use crate::geometry::{Point, Repaired, area_normal, direction, principal_axes, second_moment};
use crate::registration::models::Motion;

/// A piece of a surface.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tile {
    pub centre: Point,
    pub normal: Point,
    pub area: f64,
}

/// The tiles of a shape. One is the mean of all that lies in one cube of a grid and faces one way,
/// so the two sides of a thin bone stay apart, and noise on the vertices averages out.
#[derive(Clone, Debug)]
pub struct Tiles {
    pub(super) tiles: Vec<Tile>,
    /// The principal axes, as the columns of a rotation. The grid lies along them.
    pub(super) axes: Matrix3<f64>,
    /// The side of a cube.
    pub(super) width: f64,
}

impl Tiles {
    /// The tiles of `shape`.
    pub fn new(shape: &Repaired, run: &Run) -> Result<Self> {
        let axes = principal_axes(second_moment(&shape.positions, &shape.areas));
        let count = if shape.faces.is_empty() { shape.positions.len() } else { shape.faces.len() };
        Self::of((0..count).map(|at| element(shape, at)), axes, TILE_WIDTH, run)
    }

    /// The coarse tiles of a surface that is given as points, each with its normal and its area.
    pub fn of_points(
        points: impl Iterator<Item = (Point, Point, f64)>,
        axes: Matrix3<f64>,
        run: &Run,
    ) -> Result<Self> {
        let tiles = points.map(|(centre, normal, area)| Tile { centre, normal, area });
        Self::of(tiles, axes, COARSE_WIDTH, run)
    }

    fn of(
        elements: impl Iterator<Item = Tile>,
        axes: Matrix3<f64>,
        width: f64,
        run: &Run,
    ) -> Result<Self> {
        let to_grid = axes.transpose() / width;
        let mut sums = BTreeMap::<_, Tile>::new();
        for (at, Tile { centre, normal, area }) in elements.enumerate() {
            run.check_at(at)?;
            let sum = sums.entry(cell(to_grid * centre, to_grid * normal)).or_default();
            sum.centre += area * centre;
            sum.normal += area * normal;
            sum.area += area;
        }
        let mean = |Tile { centre, normal, area }| Tile {
            centre: centre / area,
            normal: direction(normal),
            area,
        };
        let tiles = gather(sums.into_values().filter(|sum| sum.area > 0.0).map(mean), run)?;
        Ok(Self { tiles, axes, width })
    }

    /// The tiles after `motion`.
    pub(super) fn moved(&self, motion: &Motion, run: &Run) -> Result<Vec<Tile>> {
        let turn = motion.linear / motion.ratio();
        let moved = |tile: &Tile| Tile {
            centre: motion.apply(&tile.centre),
            normal: turn * tile.normal,
            area: tile.area,
        };
        gather(self.tiles.iter().map(moved), run)
    }
}

/// A face or, in a point cloud, a point.
fn element(shape: &Repaired, at: usize) -> Tile {
    let Some(&face) = shape.faces.get(at) else {
        let (centre, normal) = (shape.positions[at], shape.normals[at]);
        return Tile { centre, normal, area: shape.areas[at] };
    };
    let normal = area_normal(&shape.positions, face);
    let corners: Point = face.iter().map(|&corner| shape.positions[corner as usize]).sum();
    Tile { centre: corners / 3.0, normal: direction(normal), area: normal.norm() }
}

/// The cube that holds `place`, and which of its six sides `normal` points to.
fn cell(place: Point, normal: Point) -> ([i32; 3], u8) {
    let axis = normal.iamax();
    (place.map(|x| x.round() as i32).into(), 2 * axis as u8 + u8::from(normal[axis] < 0.0))
}
