//! Carries any points across a match.

use super::result::{ShapeMatch, VertexMap};
use crate::base::{Result, Run, gather, invalid};
use crate::geometry::{Location, Mesh, Point, Projector, Repaired, nearest_in_triangle};

/// Edges are cut to this length, at area 1, so that a near vertex leads to the nearest face.
const LONGEST_EDGE: f64 = 0.04;
/// A face lies across a tear of the map if an edge's image is this many times as long as the edge,
/// and longer than [`LONGEST_EDGE`].
const TORN: f64 = 4.0;

impl ShapeMatch {
    /// Where the source's `points` lie on the target's surface.
    ///
    /// A point off the source stands for the nearest one on it. One that is not finite, or that
    /// has no image, gives NaN.
    pub fn transfer(&self, points: &[[f64; 3]]) -> Result<Vec<[f64; 3]>> {
        transfer_points([&self.source, &self.target], &self.images, points, &Run::serial())
    }
}

/// The position on `target` of each image of `map`, or NaN.
pub(super) fn image_positions(map: &VertexMap, target: &Mesh, run: &Run) -> Result<Vec<[f64; 3]>> {
    let position = |vertex: u32| target.vertices.get(vertex as usize).copied().map(Point::from);
    let image = |at: usize| match target.faces.get(map.faces[at] as usize) {
        Some(face) => (0..3).map(|k| Some(position(face[k])? * map.barycentric[at][k])).sum(),
        None => position(map.map[at]),
    };
    gather((0..map.map.len()).map(|at| image(at).map_or([f64::NAN; 3], Into::into)), run)
}

/// [`ShapeMatch::transfer`], for the map that sends the source's vertices to `images`.
pub fn transfer_points(
    [source, target]: [&Mesh; 2],
    images: &[[f64; 3]],
    points: &[[f64; 3]],
    run: &Run,
) -> Result<Vec<[f64; 3]>> {
    if images.len() != source.vertices.len() {
        let (images, vertices) = (images.len(), source.vertices.len());
        return Err(invalid!("there are {images} images for {vertices} vertices"));
    }
    let from = Repaired::subdivided(source, "source", LONGEST_EDGE, run)?;
    let to = Repaired::subdivided(target, "target", LONGEST_EDGE, run)?;
    let (on_source, on_target) = (Projector::new(&from, run)?, Projector::new(&to, run)?);
    let carry = |&point: &[f64; 3]| {
        let location = on_source.nearest(&from.inward(point)?);
        let image = interpolated(&location, source, &from, |v| to.inward(images[v as usize]))?;
        Some(to.outward(&on_target.nearest(&image).position))
    };
    gather(points.iter().map(|point| carry(point).unwrap_or([f64::NAN; 3])), run)
}

/// The blend of the `image`s of the caller's vertices around `location`.
fn interpolated(
    location: &Location,
    mesh: &Mesh,
    shape: &Repaired,
    image: impl Fn(u32) -> Option<Point>,
) -> Option<Point> {
    let of_nearest = image(shape.origins[location.vertex as usize]);
    let blend = || {
        let face = mesh.faces[*shape.face_origins.get(location.face as usize)? as usize];
        let corners = face.map(|v| shape.positions[shape.vertex_of[v as usize] as usize]);
        let images = [image(face[0])?, image(face[1])?, image(face[2])?];
        let is_torn = |(a, b): (usize, usize)| {
            let longest = (TORN * (corners[a] - corners[b]).norm()).max(LONGEST_EDGE);
            (images[a] - images[b]).norm() > longest
        };
        let weights = nearest_in_triangle(&location.position, corners);
        let is_whole = ![(0, 1), (1, 2), (2, 0)].into_iter().any(is_torn);
        is_whole.then(|| (0..3).map(|k| images[k] * weights[k]).sum())
    };
    blend().or(of_nearest)
}
