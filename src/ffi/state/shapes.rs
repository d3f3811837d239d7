//! The meshes in a solver's slots.

use std::sync::Arc;

use crate::base::{Matrix, Result};
use crate::ffi::status::{Outcome, fail};
use crate::geometry::Mesh;
use crate::io::Label;
use crate::options::{Job, Options};
use crate::shapes;
use crate::shapes::{PreparedShape, ShapeMatch, VertexMap};

/// The slot of the source shape.
pub const PCGM_SOURCE: usize = 0;
/// The slot of the target shape.
pub const PCGM_TARGET: usize = 1;

/// What the slots hold. Where a shape is prepared, its mesh is empty.
#[derive(Clone, Default)]
pub struct Shapes {
    pub meshes: Vec<Mesh>,
    pub prepared: Vec<Option<Arc<PreparedShape>>>,
    pub labels: Vec<Label>,
    pub landmarks: Vec<Option<Vec<[f64; 3]>>>,
    /// Where a match has sent the vertices of the source.
    pub images: Vec<[f64; 3]>,
    pub cargo: Cargo,
}

/// What is carried between the two meshes, and along which map.
#[derive(Clone, Default)]
pub struct Cargo {
    pub along: VertexMap,
    /// Whether that leads from the target to the source.
    pub is_reversed: bool,
    pub values: Matrix,
    pub blends: bool,
}

impl Shapes {
    pub fn count(&self) -> usize {
        self.meshes.len()
    }

    pub fn bytes(&self) -> usize {
        let bytes = |mesh: &Mesh| size_of_val(&mesh.vertices[..]) + size_of_val(&mesh.faces[..]);
        let points = self.landmarks.iter().flatten().chain([&self.images]);
        let points = points.map(|points| size_of_val(&points[..]));
        let cargo = 32 * self.cargo.along.map.len() + self.cargo.values.own_bytes();
        self.meshes.iter().map(bytes).chain(points).sum::<usize>() + cargo
    }

    pub fn meshes(&self) -> Outcome<&[Mesh]> {
        if self.prepared.iter().any(Option::is_some) {
            fail!(PCGM_INVALID, "this job takes meshes, not prepared shapes");
        }
        Ok(&self.meshes)
    }

    /// Matches the two shapes that there are.
    pub fn matched(&self, options: &Options) -> Result<ShapeMatch> {
        if let Ok([source, target]) = self.meshes() {
            return shapes::match_shapes(source, target, options);
        }
        let remembered = self.prepared.iter().flatten().next().map(|shape| shape.metric());
        let options = &Options { metric: options.metric.or(remembered), ..options.clone() };
        let run = Job::MatchShapes.begin(options)?.quiet();
        let prepare = |slot: usize, name| match &self.prepared[slot] {
            Some(shape) => Ok(Arc::clone(shape)),
            None => PreparedShape::prepare(&self.meshes[slot], name, options, &run).map(Arc::new),
        };
        let (source, target) = (prepare(PCGM_SOURCE, "source")?, prepare(PCGM_TARGET, "target")?);
        let time_limit = run.time_left().map(|left| left.as_secs_f64());
        shapes::match_prepared(&source, &target, &Options { time_limit, ..options.clone() })
    }
}
