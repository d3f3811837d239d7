//! Where two surfaces differ in their fine detail, setting the vertices of one down on the other
//! turns some triangles over. Smoothing undoes a wide fold, but it shrinks a finger, which then folds
//! all the more. So a place is smoothed only if that leaves fewer folds, and then single corners are
//! moved where that gives the triangles about them more of their area.

use std::cmp::Reverse;

use super::locate::{Location, Locator};
use super::mesh::{Point, area_normal, direction};
use super::pieces::Pieces;
use super::repair::Repaired;
use crate::base::{Result, Run, UNMATCHED, gather};

// Set on the flipped triangles of ten pairs of FAUST_r, and checked on a pair of skulls.

/// The rings of neighbours about a fold that are smoothed, round by round, and the sweeps for each
/// ring. Without that, a pair of 80,000 vertices keeps over twice the folds.
const SMOOTHED_RINGS: [usize; 3] = [0, 1, 2];
const SWEEPS: usize = 4;
/// An edge is torn if its image is longer than this many times itself, and this length.
const TEAR: (f64, f64) = (4.0, 0.05);
/// On the skulls, four rounds leave an eighth more folds. On people, forty leave no fewer.
const ROUNDS: usize = 10;
/// A triangle that covers less than this share of its area is eased. At 0, a tenth more stay folded.
const CRUMPLED: f64 = 0.05;
/// The share that easing aims for. Twice this did no better.
const SMOOTH: f64 = 0.15;
/// The multiples of a remedy that are tried in turn. A target is not the plane that it assumes.
const PACES: [f64; 3] = [2.0, 1.0, 0.5];
/// An image whose sides are all within this share of its own is left alone, however sharply the
/// target bends there. So a near copy keeps its map.
const CONGRUENT: f64 = 0.01;

/// Moves the `images` of the vertices of `source` along the `target`, so that fewer of its
/// triangles are turned over. Those of the `held` vertices stay, as do those at a rim or a tear.
pub fn unfold(
    images: &mut [Option<Location>],
    held: &[u32],
    [source, target]: [&Locator; 2],
    run: &Run,
) -> Result<()> {
    if target.shape.faces.is_empty() {
        return Ok(());
    }
    let nowhere = Location { position: Point::repeat(f64::NAN), vertex: 0, face: UNMATCHED };
    let mut all = gather(images.iter().map(|image| image.unwrap_or(nowhere)), run)?;
    let mut cloth = Cloth::new(&mut all, held, [source, target], run)?;
    let is_crumpled = (0..source.shape.faces.len() as u32).map(|face| cloth.is_crumpled(face));
    let faces = (0..).zip(gather(is_crumpled, run)?);
    let mut suspects = Vec::from_iter(faces.filter(|face| face.1).map(|face| face.0));
    for rings in SMOOTHED_RINGS {
        for patch in cloth.about_folds(&suspects, rings, run)? {
            suspects.extend(cloth.smooth(&patch, SWEEPS * (rings + 1), run)?);
        }
        suspects = distinct(suspects);
    }
    ease_corners(&mut cloth, suspects, run)?;
    images.iter_mut().zip(all).for_each(|(image, eased)| *image = image.and(Some(eased)));
    Ok(())
}

/// Whether a map tears an edge of this `length`, if the images of its ends are a `gap` apart.
pub fn is_torn(length: f64, gap: f64) -> bool {
    gap > TEAR.0 * length + TEAR.1
}

fn ease_corners(cloth: &mut Cloth, mut suspects: Vec<u32>, run: &Run) -> Result<()> {
    for _ in 0..ROUNDS {
        let mut corners = Vec::new();
        for (step, face) in suspects.drain(..).enumerate() {
            run.check_at(step)?;
            if cloth.is_crumpled(face) {
                corners.extend(cloth.corners(face));
            }
        }
        // The worst go first, so that the order of the vertices does not matter.
        let ranked = |corner: u32| (Reverse(cloth.crumpling(corner).to_bits()), corner);
        let corners = distinct(gather(distinct(corners).into_iter().map(ranked), run)?);
        for (step, (_, corner)) in corners.into_iter().enumerate() {
            run.check_at(step)?;
            if cloth.ease(corner) {
                suspects.extend(cloth.faces_around(corner));
            }
        }
        suspects = distinct(suspects);
    }
    Ok(())
}

fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

/// The source's triangles as they lie on the target.
struct Cloth<'a> {
    images: &'a mut [Location],
    source: &'a Locator<'a>,
    is_held: Vec<bool>,
    target: &'a Locator<'a>,
    /// The unit normal of each face of the target, reversed if the map is a mirror image.
    facing: Vec<Point>,
    /// The area of each face of the source.
    areas: Vec<f64>,
}

impl<'a> Cloth<'a> {
    fn new(
        images: &'a mut [Location],
        held: &[u32],
        [source, target]: [&'a Locator; 2],
        run: &Run,
    ) -> Result<Self> {
        let normals = |shape: &'a Repaired| {
            shape.faces.iter().map(|&face| area_normal(&shape.positions, face))
        };
        let mut is_held = vec![false; images.len()];
        held.iter().for_each(|&vertex| is_held[vertex as usize] = true);
        for (from, &(to, length)) in source.shape.graph.entries() {
            let gap = (images[from as usize].position - images[to as usize].position).norm();
            is_held[from as usize] |= gap.is_nan() || is_torn(length.into(), gap);
        }
        let mut cloth = Self {
            images,
            source,
            is_held,
            target,
            facing: gather(normals(target.shape).map(direction), run)?,
            areas: gather(normals(source.shape).map(|normal| normal.norm().max(1e-20)), run)?,
        };
        let some = (0..cloth.areas.len() as u32).step_by(cloth.areas.len() / 1000 + 1);
        if some.map(|face| cloth.cover(face).signum()).filter(|x| !x.is_nan()).sum::<f64>() < 0.0 {
            cloth.facing.iter_mut().for_each(|normal| *normal = -*normal);
        }
        Ok(cloth)
    }

    fn corners(&self, face: u32) -> [u32; 3] {
        self.source.shape.faces[face as usize]
    }

    fn faces_around(&self, vertex: u32) -> &[u32] {
        &self.source.faces_around[vertex as usize]
    }

    fn place(&self, vertex: u32) -> Point {
        self.images[vertex as usize].position
    }

    /// The way that the target faces under `face`, over twice the area of that at rest.
    fn outward(&self, face: u32) -> Point {
        let landed = self.corners(face).map(|corner| self.images[corner as usize].face as usize);
        let sum = landed.iter().filter_map(|&under| self.facing.get(under)).sum();
        direction(sum) / (2.0 * self.areas[face as usize])
    }

    /// The share of its area that `face` covers, which is negative if it is turned over.
    fn cover(&self, face: u32) -> f64 {
        let [a, b, c] = self.corners(face).map(|corner| self.place(corner));
        (b - a).cross(&(c - a)).dot(&self.outward(face))
    }

    fn is_folded(&self, face: u32) -> bool {
        self.cover(face) < 0.0 && self.is_crumpled(face)
    }

    /// The connected patches of the vertices within some `rings` of the folds among `faces`.
    fn about_folds(&self, faces: &[u32], rings: usize, run: &Run) -> Result<Vec<Vec<u32>>> {
        let neighbours =
            |vertex: u32| self.source.shape.graph[vertex as usize].iter().map(|edge| edge.0);
        let folds = faces.iter().filter(|&&face| self.is_folded(face));
        let mut near = distinct(folds.flat_map(|&face| self.corners(face)).collect());
        for _ in 0..rings {
            run.check()?;
            near = distinct(
                near.iter().flat_map(|&vertex| neighbours(vertex).chain([vertex])).collect(),
            );
        }
        near.retain(|&vertex| !self.is_held[vertex as usize]);
        let number = |vertex: u32| near.binary_search(&vertex).ok().map(|at| at as u32);
        let edges = (0..).zip(&near).flat_map(|(at, &vertex)| {
            neighbours(vertex).filter_map(number).map(move |other| [at, other])
        });
        let labels = Pieces::new(near.len(), edges, run)?.labels(run)?;
        // A patch is swept from the shape's centre out, so that the order of the vertices does not matter.
        let key = |(&label, &vertex): (&u32, &u32)| {
            (label, self.source.shape.positions[vertex as usize].norm().to_bits(), vertex)
        };
        let sorted = distinct(labels.iter().zip(&near).map(key).collect());
        Ok(sorted
            .chunk_by(|x, y| x.0 == y.0)
            .map(|patch| patch.iter().map(|key| key.2).collect())
            .collect())
    }

    /// Moves each vertex of `patch` to the middle of its neighbours, some `sweeps` over, and keeps
    /// the state with the fewest folds. Gives the faces that this may have changed.
    fn smooth(&mut self, patch: &[u32], sweeps: usize, run: &Run) -> Result<Vec<u32>> {
        let faces =
            distinct(patch.iter().flat_map(|&vertex| self.faces_around(vertex)).copied().collect());
        let folds = |cloth: &Self| faces.iter().filter(|&&face| cloth.is_folded(face)).count();
        let state = |cloth: &Self| {
            Vec::from_iter(patch.iter().map(|&vertex| cloth.images[vertex as usize]))
        };
        let mut best = (folds(self), state(self));
        for _ in 0..sweeps / 2 {
            for (step, &vertex) in patch.iter().chain(patch).enumerate() {
                run.check_at(step)?;
                let weighted = self.source.shape.graph[vertex as usize]
                    .iter()
                    .map(|edge| (self.place(edge.0), f64::from(edge.1).recip()));
                let (sum, total) = weighted
                    .fold((Point::zeros(), 0.0), |(sum, total), (place, weight)| {
                        (sum + place * weight, total + weight)
                    });
                self.images[vertex as usize] =
                    self.target.locate(&(sum / total), self.images[vertex as usize].vertex);
            }
            match folds(self) {
                0 => return Ok(faces),
                now if now < best.0 => best = (now, state(self)),
                _ => {}
            }
        }
        patch.iter().zip(best.1).for_each(|(&vertex, image)| self.images[vertex as usize] = image);
        Ok(faces)
    }

    fn is_crumpled(&self, face: u32) -> bool {
        let rest = |vertex: u32| self.source.shape.positions[vertex as usize];
        let is_kept = |[from, to]: [u32; 2]| {
            let stretch =
                (self.place(to) - self.place(from)).norm() / (rest(to) - rest(from)).norm();
            (stretch - 1.0).abs() < CONGRUENT
        };
        let [a, b, c] = self.corners(face);
        self.cover(face) < CRUMPLED && ![[a, b], [b, c], [c, a]].into_iter().all(is_kept)
    }

    /// What the triangles about `vertex` lack of being smooth, and as much again for each fold.
    fn crumpling(&self, vertex: u32) -> f64 {
        let cost = |cover: f64| (SMOOTH - cover).max(0.0) + SMOOTH * f64::from(cover < 0.0);
        self.faces_around(vertex).iter().map(|&face| cost(self.cover(face))).sum()
    }

    /// The shift of `vertex` that would make up for that lack on a plane, by least squares.
    fn remedy(&self, vertex: u32) -> Point {
        let slope_and_lack = |&face: &u32| {
            let (corners, lack) = (self.corners(face), SMOOTH - self.cover(face));
            let own = corners.iter().position(|&corner| corner == vertex).filter(|_| lack > 0.0)?;
            let [next, last] = [1, 2].map(|on| self.place(corners[(own + on) % 3]));
            Some((self.outward(face).cross(&(last - next)), lack))
        };
        let lacking: Vec<_> = self.faces_around(vertex).iter().filter_map(slope_and_lack).collect();
        let push: Point = lacking.iter().map(|(slope, lack)| slope * *lack).sum();
        let curvature: f64 = lacking.iter().map(|(slope, _)| slope.dot(&push).powi(2)).sum();
        push * (push.norm_squared() / curvature.max(f64::MIN_POSITIVE))
    }

    /// Moves `vertex` to a place where it crumples less, and tells whether it found one.
    fn ease(&mut self, vertex: u32) -> bool {
        let (old, before) = (self.images[vertex as usize], self.crumpling(vertex));
        if before <= SMOOTH - CRUMPLED || self.is_held[vertex as usize] {
            return false;
        }
        let edges = &self.source.shape.graph[vertex as usize];
        let middle =
            edges.iter().map(|edge| self.place(edge.0)).sum::<Point>() / edges.len() as f64;
        let reach = edges.iter().map(|edge| f64::from(edge.1)).fold(0.0, f64::max);
        let remedy = self.remedy(vertex).cap_magnitude(reach / PACES[0]);
        for goal in [middle].into_iter().chain(PACES.map(|pace| old.position + remedy * pace)) {
            self.images[vertex as usize] = self.target.locate(&goal, old.vertex);
            if self.crumpling(vertex) < 0.99 * before {
                return true;
            }
        }
        self.images[vertex as usize] = old;
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Mesh;

    #[test]
    fn vertices_that_overtake_their_neighbours_are_put_back_and_few_others_move() {
        let vertices = (0..400).map(|v| [f64::from(v % 20), f64::from(v / 20), 0.0]).collect();
        let cells = (0..380).filter(|v| v % 20 < 19);
        let faces = cells.flat_map(|v| [[v, v + 1, v + 21], [v, v + 21, v + 20]]).collect();
        let run = &Run::serial();
        let sheet = Repaired::new(&Mesh { vertices, faces }, "sheet", run).unwrap();
        let locator = Locator::new(&sheet, run).unwrap();
        let pushed = [105, 210, 211, 312].map(|vertex| sheet.vertex_of[vertex] as usize);
        for side in [1.0, -1.0] {
            let image = |(vertex, at): (usize, &Point)| {
                let push = if pushed.contains(&vertex) { 1.6 / 19.0 } else { 0.0 };
                locator.locate(&Point::new(at.x + push, side * at.y, 0.0), 0)
            };
            let folded: Vec<_> = sheet.positions.iter().enumerate().map(image).collect();
            let mut images: Vec<_> = folded.iter().copied().map(Some).collect();
            unfold(&mut images, &[], [&locator; 2], run).unwrap();
            let images: Vec<_> = images.into_iter().flatten().collect();
            let folds = |images: &[Location]| {
                let places: Vec<_> = images.iter().map(|image| image.position).collect();
                let way =
                    |face| area_normal(&places, face).dot(&area_normal(&sheet.positions, face));
                sheet.faces.iter().filter(|&&face| side * way(face) <= 0.0).count()
            };
            assert!(folds(&folded) >= 6);
            assert_eq!(folds(&images), 0);
            let moved = images.iter().zip(&folded).filter(|(a, b)| a.position != b.position);
            assert!(moved.count() <= 24);
        }
    }
}
