//! The work on one shape that no partner changes.

use super::outline::Outline;
use super::sampled::Sampled;
use crate::base::{Result, Run, UNMATCHED, gather, memory};
use crate::geometry::{Location, Mesh, RepairReport, Repaired, Surface, nearest_in_triangle};
use crate::options::{Job, Metric, Options};
use crate::shapes::settings::ShapeSettings;
use crate::shapes::tuning::{LONGEST_EDGE, NODES};

/// A vertex, a face and barycentric coordinates, all in the caller's numbering.
pub(crate) type Image = (u32, u32, [f64; 3]);

/// A shape that is repaired, reduced and measured, for any number of matches.
#[derive(Clone, Debug)]
pub struct PreparedShape {
    pub(crate) shape: Repaired,
    pub(crate) sampled: Sampled,
    pub(crate) outline: Outline,
    /// The mesh as the caller gave it.
    pub(crate) given: Mesh,
    /// For each of the caller's vertices, the node whose cell holds it.
    given_nodes: Vec<u32>,
    /// For each node, a face of the repaired shape that it is a corner of.
    node_faces: Vec<u32>,
}

impl PreparedShape {
    /// Prepares `mesh` for matches with the same `metric`, and no more `samples`, than in `options`.
    pub fn new(mesh: &Mesh, options: &Options) -> Result<Self> {
        let (settings, run) = (ShapeSettings::new(options)?, Job::MatchShapes.begin(options)?);
        run.require_memory("preparing the shape", Self::memory(mesh, &settings))?;
        Self::prepare(mesh, "mesh", options, &run)
    }

    /// The reduced shape, whose first nodes are the samples.
    pub(crate) fn surface(&self) -> &Surface {
        &self.sampled.surface
    }

    /// How it measures distance, which is the default of its matches.
    pub fn metric(&self) -> Metric {
        self.sampled.metric
    }

    /// What was repaired.
    pub fn report(&self) -> RepairReport {
        self.shape.report
    }

    /// How many vertices the caller's mesh has.
    pub fn vertex_count(&self) -> usize {
        self.shape.vertex_of.len()
    }

    pub(crate) fn memory(mesh: &Mesh, settings: &ShapeSettings) -> f64 {
        Repaired::memory(mesh)
            + 24.0 * mesh.vertices.len() as f64
            + Sampled::memory(settings.prepared_samples())
    }

    /// As [`Self::new`] within a running job, whose errors call the mesh `name`.
    pub(crate) fn prepare(mesh: &Mesh, name: &str, options: &Options, run: &Run) -> Result<Self> {
        let settings = ShapeSettings::new(options)?;
        let samples = settings.prepared_samples();
        let longest_edge = LONGEST_EDGE / (NODES.max(samples) as f64).sqrt();
        run.report("repairing", 0.0);
        let shape = Repaired::subdivided(mesh, name, longest_edge, run)?;
        run.report("sampling", 0.3);
        let sampled = Sampled::new(&shape, settings.metric, samples, run)?;
        run.report("sampling", 0.7);
        let sampled = sampled.with_functions(run)?;
        let surface = &sampled.surface;
        let mut node_faces = memory::filled(surface.count(), UNMATCHED)?;
        for (face, corners) in shape.faces.iter().enumerate() {
            run.check_at(face)?;
            for &corner in corners {
                let node = surface.node_of[corner as usize] as usize;
                if surface.vertices[node] == corner {
                    node_faces[node] = face as u32;
                }
            }
        }
        let given = Mesh {
            vertices: gather(mesh.vertices.iter().copied(), run)?,
            faces: gather(mesh.faces.iter().copied(), run)?,
        };
        let node = |&kept: &u32| *surface.node_of.get(kept as usize).unwrap_or(&UNMATCHED);
        let given_nodes = gather(shape.vertex_of.iter().map(node), run)?;
        let outline = Outline::new(&shape, surface, mesh.faces.len(), run)?;
        Ok(Self { shape, sampled, outline, given, given_nodes, node_faces })
    }

    /// The caller's mesh, with each vertex where the one that stands for it is.
    pub(crate) fn mesh(&self, run: &Run) -> Result<Mesh> {
        let position = |&kept: &u32| {
            let position = self.shape.positions.get(kept as usize);
            position.map_or([f64::NAN; 3], |position| self.shape.outward(position))
        };
        let vertices = gather(self.shape.vertex_of.iter().map(position), run)?;
        Ok(Mesh { vertices, faces: gather(self.given.faces.iter().copied(), run)? })
    }

    /// The node whose cell holds the caller's `vertex`, unless that has no position.
    pub(crate) fn node_of(&self, vertex: u32) -> Option<u32> {
        self.given_nodes.get(vertex as usize).copied().filter(|&node| node != UNMATCHED)
    }

    /// Where `node` is on the caller's mesh.
    pub(crate) fn image_of_node(&self, node: usize) -> Image {
        let surface = &self.sampled.surface;
        let (position, vertex) = (surface.positions[node], surface.vertices[node]);
        self.image_at(&Location { position, vertex, face: self.node_faces[node] })
    }

    /// Where `location` is on the caller's mesh.
    pub(crate) fn image_at(&self, location: &Location) -> Image {
        let shape = &self.shape;
        let Some(&face) = shape.face_origins.get(location.face as usize) else {
            return (shape.origins[location.vertex as usize], UNMATCHED, [1.0, 0.0, 0.0]);
        };
        let vertices =
            self.given.faces[face as usize].map(|v| shape.vertex_of[v as usize] as usize);
        let gap = |vertex: usize| (shape.positions[vertex] - location.position).norm_squared();
        let nearer = |a: usize, b: usize| if (gap(b), b) < (gap(a), a) { b } else { a };
        let nearest = nearer(nearer(vertices[0], vertices[1]), vertices[2]);
        let corners = vertices.map(|vertex| shape.positions[vertex]);
        (shape.origins[nearest], face, nearest_in_triangle(&location.position, corners))
    }
}
