//! The points that correspond across a collection: the template's samples, carried to each shape.

use std::borrow::Cow;
use std::collections::HashSet;

use super::alignment::PairAlignment;
use super::pair::bending;
use super::settings::CollectionSettings;
use super::specimen::Specimen;
use crate::base::{Error, Result, Run, gather};
use crate::geometry::{Location, Mesh, Point, Projector, Repaired};
use crate::registration::{Deformation, Tiles};
use crate::shapes::{ShapeMatch, transfer_points};

/// Gives a shape's mesh again. A collection keeps none, so that it may have thousands.
pub type MeshSource<'a> = &'a (dyn Fn(usize, &Run) -> Result<Cow<'a, Mesh>> + Sync);

/// The corresponding points of one shape.
pub(super) struct CarriedPoints {
    /// With the shape centred and at area 1.
    pub positions: Vec<Point>,
    /// The caller's vertex that is nearest to each.
    pub vertices: Vec<u32>,
    /// How far the template stays from this shape, at area 1.
    pub misfit: f64,
    /// What the shape matcher says of a shape that bends.
    pub confidence: f64,
    pub mirror_fits_better: bool,
}

/// The points of each shape, given the `alignments` from the `template` to each. After a stop,
/// those of the remaining shapes are the nodes that their alignments name.
pub(super) fn carry_template(
    shapes: &[Specimen],
    (template, alignments): (usize, &[PairAlignment]),
    meshes: MeshSource,
    settings: &CollectionSettings,
    run: &Run,
) -> Result<Vec<CarriedPoints>> {
    let rough = shapes.iter().zip(alignments).map(|(shape, alignment)| {
        let nodes = || alignment.images[0].iter().map(|&node| usize::from(node));
        CarriedPoints {
            positions: nodes().map(|node| shape.positions[node]).collect(),
            vertices: nodes().map(|node| shape.vertices[node]).collect(),
            misfit: alignment.distance / shape.size,
            confidence: 0.0,
            mirror_fits_better: false,
        }
    });
    let mut all = gather(rough, &run.unstoppable())?;
    let mut refine = || {
        let quiet = &run.quiet();
        let repaired = |at: usize| {
            let mesh = meshes(at, quiet)?;
            Ok((Specimen::repaired(&mesh, &shapes[at].name, settings, quiet)?, mesh))
        };
        let tiles = Tiles::new(&repaired(template)?.0, quiet)?;
        run.try_for_each(&mut all, |at, points| {
            run.report("fitting the template", at as f64 / shapes.len() as f64);
            if at == template {
                return Ok(());
            }
            let ((shape, mesh), pair) = (repaired(at)?, [&shapes[template], &shapes[at]]);
            let (locations, misfit) = match settings.rigid {
                true => by_fit(pair[0], &tiles, &shape, &alignments[at], quiet)?,
                false => {
                    let found = bending::confirmed(pair, &alignments[at], settings, quiet)?;
                    points.confidence = found.confidence;
                    (by_match(pair[0], &shape, &found, quiet)?, points.misfit)
                }
            };
            let vertices = locations.iter().map(|at| nearest_vertex(at, &shape, &mesh)).collect();
            *points = CarriedPoints {
                positions: kept_apart(&locations, &shape),
                vertices,
                misfit,
                ..*points
            };
            Ok(())
        })
    };
    match if shapes.len() > 1 { refine() } else { Ok(()) } {
        Ok(()) | Err(Error::Stopped(_)) => Ok(all),
        Err(error) => Err(error),
    }
}

fn by_fit(
    template: &Specimen,
    tiles: &Tiles,
    shape: &Repaired,
    alignment: &PairAlignment,
    run: &Run,
) -> Result<(Vec<Location>, f64)> {
    let fit = Deformation::fitted(tiles, &Tiles::new(shape, run)?, &alignment.motion, run)?;
    let projector = Projector::new(shape, run)?;
    let samples = template.positions.iter().zip(&template.normals).take(template.samples);
    let locations = samples.map(|(position, normal)| fit.land(position, normal, &projector));
    Ok((gather(locations, run)?, fit.misfit))
}

fn by_match(
    template: &Specimen,
    shape: &Repaired,
    found: &ShapeMatch,
    run: &Run,
) -> Result<Vec<Location>> {
    let samples = template.positions[..template.samples].iter();
    let samples: Vec<_> = samples.map(|position| template.outward(position).into()).collect();
    let images = transfer_points([&found.source, &found.target], &found.images, &samples, run)?;
    let projector = Projector::new(shape, run)?;
    let locate = |image| projector.nearest(&shape.inward(image).unwrap_or_default());
    gather(images.into_iter().map(locate), run)
}

fn nearest_vertex(location: &Location, shape: &Repaired, mesh: &Mesh) -> u32 {
    let own = shape.origins[location.vertex as usize];
    let face = shape.face_origins.get(location.face as usize).map(|&at| mesh.faces[at as usize]);
    let position = |vertex: u32| shape.positions[shape.vertex_of[vertex as usize] as usize];
    let gap = |&vertex: &u32| (position(vertex) - location.position).norm_squared();
    face.into_iter().flatten().min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(own)
}

/// The positions of `locations`. Where several have landed on one corner of the surface, the later
/// ones move a little way from it, since splines through the points need them distinct.
fn kept_apart(locations: &[Location], shape: &Repaired) -> Vec<Point> {
    let mut taken = HashSet::new();
    let place = |(step, location): (usize, &Location)| {
        let rounded = location.position.map(|x| (x * 1e9).round() as i64);
        if taken.insert(rounded) {
            return location.position;
        }
        let neighbour = || shape.graph[location.vertex as usize].first().map(|edge| [edge.0; 3]);
        let corners = shape.faces.get(location.face as usize).copied().or_else(neighbour);
        let corners = corners.unwrap_or_default().map(|corner| shape.positions[corner as usize]);
        let share = 0.1 * (1.0 + step as f64 / locations.len() as f64);
        location.position.lerp(&(corners.iter().sum::<Point>() / 3.0), share)
    };
    locations.iter().enumerate().map(place).collect()
}
