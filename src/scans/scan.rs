//! A caller's scan as points near the origin.

use rand::RngExt;

use super::tuning::MESH_POINTS;
use crate::base::{Result, Run, invalid, memory, quantile, random};
use crate::geometry::{Mesh, Point, spread_sample};
use crate::registration::drop_repeats;

/// The finite points of a scan, around their median, which keeps map coordinates precise.
pub struct Scan {
    pub points: Vec<Point>,
    /// The caller's point that has become the origin.
    pub centre: Point,
}

impl Scan {
    /// How many points the scan of `mesh` has at most.
    pub fn size(mesh: &Mesh) -> usize {
        mesh.vertices.len() + if mesh.faces.is_empty() { 0 } else { MESH_POINTS }
    }

    /// From the argument `name`. Depth cameras write NaN where they saw nothing, so such points are skipped.
    /// Others write one point again and again, which counts once.
    pub fn new(mesh: &Mesh, name: &str, run: &Run) -> Result<Self> {
        let count = mesh.vertices.len();
        for (face, corners) in mesh.faces.iter().enumerate() {
            if let Some(vertex) = corners.iter().find(|&&corner| corner as usize >= count) {
                return Err(
                    invalid!("face {face} of {name} has vertex {vertex}, but there are {count}"; face, vertex),
                );
            }
        }
        let mut points = memory::with_capacity(Self::size(mesh))?;
        let vertices = mesh.vertices.iter().map(|&vertex| Point::from(vertex));
        points.extend(vertices.filter(|point| point.iter().all(|c| c.is_finite())));
        drop_repeats(&mut points);
        if count < MESH_POINTS {
            draw_on_faces(mesh, &mut points, run)?;
        }
        let sample = spread_sample(&points, 1001);
        let median = |c: usize| quantile(&mut sample.iter().map(|x| x[c]).collect::<Vec<_>>(), 0.5);
        let centre = Point::from_fn(|c, _| median(c).unwrap_or(0.0));
        points.iter_mut().for_each(|point| *point -= centre);
        Ok(Self { points, centre })
    }
}

/// Adds about [`MESH_POINTS`] points, spread over the faces by their areas.
fn draw_on_faces(mesh: &Mesh, points: &mut Vec<Point>, run: &Run) -> Result<()> {
    let corners = |face: &[u32; 3]| face.map(|corner| Point::from(mesh.vertices[corner as usize]));
    let area =
        |[a, b, c]: [Point; 3]| Some((b - a).cross(&(c - a)).norm()).filter(|x| x.is_finite());
    let mut areas: Vec<f64> =
        mesh.faces.iter().map(|face| area(corners(face)).unwrap_or(0.0)).collect();
    // The few faces of a vertex that a glitch threw far away must not take all the points.
    let large = quantile(&mut areas.clone(), 0.99).unwrap_or(0.0);
    areas
        .iter_mut()
        .filter(|area| mesh.vertices.len() > 1000 && **area > 30.0 * large)
        .for_each(|area| *area = 0.0);
    let (total, mut owed, mut random) = (areas.iter().sum::<f64>(), 0.0, random::stream(0, 0));
    for (step, (face, area)) in mesh.faces.iter().zip(areas).enumerate() {
        run.check_at(step)?;
        let [a, b, c] = corners(face);
        owed += area / total * MESH_POINTS as f64;
        while owed >= 1.0 {
            let (outward, across) = (random.random::<f64>().sqrt(), random.random::<f64>());
            points.push(a.lerp(&b.lerp(&c, across), outward));
            owed -= 1.0;
        }
    }
    Ok(())
}
