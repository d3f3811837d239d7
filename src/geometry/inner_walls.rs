//! Walls that lie inside a shape, as that of the marrow cavity does in a surface from CT.
//!
//! They are found by what can be seen from outside, so they may hang together with the outer
//! surface, through a canal or at a cut.

use std::f64::consts::PI;

use nalgebra::{Matrix3, Vector3};

use super::axes::principal_axes;
use super::mesh::{Point, area_normal};
use super::pieces::Pieces;
use super::weld::SortedFace;
use crate::base::{Lists, Result, Run, UNMATCHED, gather, memory};

/// Walls with less of the area than this, together, disturb no match and are kept.
const LEAST_SHARE: f64 = 0.04;
/// A hidden region is a wall if its border is below this many roots of its area. A disc has 3.5, and
/// the hollows of a mouse skull, which are seen through many openings, have 30.
const LONGEST_BORDER: f64 = 3.0;
/// About how many faces are looked for first, which takes a twentieth of the time. Most shapes hide
/// none of them.
const FIRST_FACES: usize = 1200;
/// There is no wall to find if they show a border above this, at area 1. The skulls have 20.
const RAGGED: f64 = 10.0;
/// That is settled once one more line of sight leaves this share of it. The shadows of voxels' steps
/// fade faster.
const LASTING: f64 = 0.8;
/// The weights of the corners of a face at its middle, and at the two ends of a short line in it.
const SPOTS: [[f32; 3]; 3] = [[2.0, 2.0, 2.0], [4.0, 1.0, 1.0], [1.0, 4.0, 1.0]];
/// The lines of sight, along the principal axes: the diagonals of a cube and of an icosahedron. None
/// looks straight down a shaft.
const SIGHTS: [[f64; 3]; 10] = {
    const PHI: f64 = 1.618_033_988_749_895;
    [
        [1.0, 1.0, 1.0],
        [1.0, -1.0, 1.0],
        [1.0, 1.0, -1.0],
        [1.0, -1.0, -1.0],
        [0.0, 1.0, PHI],
        [0.0, -1.0, PHI],
        [1.0, PHI, 0.0],
        [-1.0, PHI, 0.0],
        [PHI, 0.0, 1.0],
        [PHI, 0.0, -1.0],
    ]
};

/// Takes the inner walls out of `faces`, and says how many faces they had.
pub(super) fn drop_inner_walls(
    positions: &[Point],
    faces: &mut Vec<SortedFace>,
    run: &Run,
) -> Result<usize> {
    let solid = Solid::new(positions, faces, run)?;
    let least = LEAST_SHARE * solid.area;
    if !solid.may_have_walls(least, run)? {
        return Ok(0);
    }
    let middles = gather((0..faces.len() as u32).map(|face| (face, 0)), run)?;
    let walls = solid.walls(&solid.hidden(middles, least, |_| false, run)?, run)?;
    let areas = solid.areas.iter().zip(&walls).filter(|(_, is_wall)| **is_wall);
    if areas.map(|(area, _)| area).sum::<f64>() < least {
        return Ok(0);
    }
    let mut is_wall = walls.iter();
    faces.retain(|_| is_wall.next() == Some(&false));
    Ok(walls.len() - faces.len())
}

/// A face, and one of its [`SPOTS`].
type Spot = (u32, u8);

struct Solid<'a> {
    positions: &'a [Point],
    faces: &'a [SortedFace],
    areas: Vec<f64>,
    area: f64,
    centre: Point,
    axes: Matrix3<f64>,
}

impl<'a> Solid<'a> {
    fn new(positions: &'a [Point], faces: &'a [SortedFace], run: &Run) -> Result<Self> {
        let areas = gather(faces.iter().map(|f| area_normal(positions, f.corners).norm()), run)?;
        let area = areas.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let middle = |face: &SortedFace| face.corners.iter().map(|&v| positions[v as usize]).sum();
        let middles = gather(faces.iter().map(middle).map(|sum: Point| sum / 3.0), run)?;
        let centre: Point =
            middles.iter().zip(&areas).map(|(middle, own)| middle * (own / area)).sum();
        run.check()?;
        let moment = |(at, own): (&Point, &f64)| (at - centre) * (at - centre).transpose() * *own;
        let axes =
            principal_axes(middles.iter().zip(&areas).map(moment).sum::<Matrix3<f64>>() / area);
        Ok(Self { positions, faces, areas, area, centre, axes })
    }

    /// Whether a sample of the faces shows about the `least` area hidden, within a short border.
    fn may_have_walls(&self, least: f64, run: &Run) -> Result<bool> {
        let stride = self.faces.len().div_ceil(FIRST_FACES).max(1);
        let faces = (0..self.faces.len() as u32).step_by(stride);
        let ends = gather(faces.flat_map(|face| [(face, 1), (face, 2)]), run)?;
        let mut former = f64::INFINITY;
        let is_ragged = |hidden: &[Spot]| {
            let border = stride as f64 * self.border(hidden) / self.area.sqrt();
            border > RAGGED.max(LASTING * std::mem::replace(&mut former, border))
        };
        Ok(!self.hidden(ends, least / stride as f64, is_ragged, run)?.is_empty())
    }

    /// The length of the border in the sampled faces. By Crofton's formula it follows from how many of
    /// their lines have just one end `hidden`.
    fn border(&self, hidden: &[Spot]) -> f64 {
        let crossed = hidden.chunk_by(|a, b| a.0 == b.0).filter(|ends| ends.len() == 1);
        let length = |ends: &[Spot]| {
            let face = ends[0].0 as usize;
            let [a, b, _] = self.faces[face].corners.map(|corner| self.positions[corner as usize]);
            PI * self.areas[face] / (a - b).norm().max(f64::MIN_POSITIVE)
        };
        crossed.map(length).sum()
    }

    /// Those of the spots that no line of sight reaches from either end. There are none if their faces
    /// have less area than `least`, or if on the way they show that it `is_hopeless`.
    fn hidden(
        &self,
        mut hidden: Vec<Spot>,
        least: f64,
        mut is_hopeless: impl FnMut(&[Spot]) -> bool,
        run: &Run,
    ) -> Result<Vec<Spot>> {
        for sight in SIGHTS {
            let depth = self.axes * Point::from(sight).normalize();
            let across = depth.cross(&self.axes.column(0)).normalize();
            let view = Matrix3::from_columns(&[across, depth.cross(&across), depth]).transpose();
            hidden = self.hidden_in(view / self.area.sqrt(), &hidden, run)?;
            if hidden.iter().map(|spot| self.areas[spot.0 as usize]).sum::<f64>() < least
                || is_hopeless(&hidden)
            {
                return Ok(Vec::new());
            }
        }
        Ok(hidden)
    }

    /// The `sought` spots that have faces both before and behind them, along the z of `view`.
    fn hidden_in(&self, view: Matrix3<f64>, sought: &[Spot], run: &Run) -> Result<Vec<Spot>> {
        let seen = self.positions.iter().map(|at| (view * (at - self.centre)).cast::<f32>());
        let seen = gather(seen, run)?;
        let corners = |face: u32| self.faces[face as usize].corners.map(|v| seen[v as usize]);
        let place = |&(face, spot): &Spot| {
            Matrix3::from_columns(&corners(face)) * Vector3::from(SPOTS[usize::from(spot)]) / 6.0
        };
        let places = gather(sought.iter().map(place), run)?;

        let side = (sought.len().max(self.faces.len() / 2) as f64).sqrt() as usize + 1;
        let reach = places.iter().fold(Vector3::repeat(1e-9), |most, at| at.abs().sup(&most));
        let (scale, last) = (reach.map(|reach| side as f32 / (2.0 * reach)), side as u32 - 1);
        let cell = |at: &Vector3<f32>| {
            let (x, y) = ((at.x + reach.x) * scale.x, (at.y + reach.y) * scale.y);
            ((x as u32).min(last), (y as u32).min(last))
        };
        let filed = || places.iter().map(cell).map(|(x, y)| y * side as u32 + x).zip(0u32..);
        let (cells, cell_of) =
            (Lists::group(side * side, filed, run)?, gather(seen.iter().map(cell), run)?);

        let mut is_covered = memory::filled(sought.len(), [false; 2])?;
        for (face, &SortedFace { corners: [a, b, c], .. }) in (0..).zip(self.faces) {
            run.check_at(face as usize)?;
            let (a, b, c) = (cell_of[a as usize], cell_of[b as usize], cell_of[c as usize]);
            let (left, right) = (a.0.min(b.0).min(c.0) as usize, a.0.max(b.0).max(c.0) as usize);
            for row in a.1.min(b.1).min(c.1) as usize..a.1.max(b.1).max(c.1) as usize + 1 {
                let (first, last) = (row * side + left, row * side + right);
                if cells.span(first).start == cells.span(last).end {
                    continue;
                }
                let (triangle, near) = (corners(face), (first..last + 1).flat_map(|at| &cells[at]));
                for &at in near.filter(|&&at| sought[at as usize].0 != face) {
                    if let Some(depth) = depth_over(triangle, &places[at as usize]) {
                        is_covered[at as usize][usize::from(depth > 0.0)] = true;
                    }
                }
            }
        }
        let covered = sought.iter().zip(is_covered).filter(|(_, sides)| *sides == [true; 2]);
        gather(covered.map(|(&spot, _)| spot), run)
    }

    /// For each face, whether it lies in a region of `hidden` ones that is nearly sealed off.
    fn walls(&self, hidden: &[Spot], run: &Run) -> Result<Vec<bool>> {
        let corners = |face: u32| self.faces[face as usize].corners;
        let edges =
            hidden.iter().map(|spot| corners(spot.0)).flat_map(|[a, b, c]| [[a, b], [a, c]]);
        let regions = Pieces::new(self.positions.len(), edges, run)?.labels(run)?;
        let mut region_of = memory::filled(self.faces.len(), UNMATCHED)?;
        let mut is_inside = memory::filled(regions.len(), false)?;
        let mut sizes = memory::filled(regions.len(), (0.0, 0.0))?;
        for &(face, _) in hidden {
            region_of[face as usize] = regions[corners(face)[0] as usize];
            sizes[region_of[face as usize] as usize].0 += self.areas[face as usize];
            corners(face).iter().for_each(|&corner| is_inside[corner as usize] = true);
        }
        for face in (0..self.faces.len()).filter(|&face| region_of[face] == UNMATCHED) {
            run.check_at(face)?;
            let own = self.faces[face].corners.map(|corner| corner as usize);
            // A lone face that is seen through a canal is no opening.
            if let [a, b, c] = own.map(|corner| is_inside[corner])
                && u8::from(a) + u8::from(b) + u8::from(c) == 2
            {
                let (from, to) = (own[usize::from(!a)], own[1 + usize::from(c)]);
                sizes[regions[from] as usize].1 +=
                    (self.positions[from] - self.positions[to]).norm();
            }
        }
        let is_sealed = |&(area, border): &(f64, f64)| border < LONGEST_BORDER * area.sqrt();
        gather(region_of.iter().map(|&at| sizes.get(at as usize).is_some_and(is_sealed)), run)
    }
}

/// How far the `triangle` lies from `point` along z, if that line meets it.
fn depth_over(triangle: [Vector3<f32>; 3], point: &Vector3<f32>) -> Option<f32> {
    let (a, b, c) = (triangle[0] - point, triangle[1] - point, triangle[2] - point);
    let shares = Vector3::new(b.cross(&c).z, c.cross(&a).z, a.cross(&b).z);
    let is_met = (shares.min() >= 0.0 || shares.max() <= 0.0) && shares.sum() != 0.0;
    is_met.then(|| shares.dot(&Vector3::new(a.z, b.z, c.z)) / shares.sum())
}
