use super::settings::CollectionSettings;
use super::tuning::NODES;
use crate::base::{Matrix, Result, Run, gather};
use crate::geometry::{Mesh, Repaired, Surface, geodesic_distances};
use crate::options::Metric;
use crate::shapes::PreparedShape;

/// What a specimen keeps for the shape matcher.
pub(super) struct Bendable {
    pub prepared: PreparedShape,
    /// The specimen's node for each of the caller's vertices.
    pub node_of: Vec<u16>,
    /// To each node (a row) from each sample (a column).
    pub distances: Matrix<f32>,
}

impl Bendable {
    /// About the bytes that one keeps, for a mesh of 10,000 vertices.
    pub fn bytes(samples: usize) -> f64 {
        1.5e7 + 8.0 * samples as f64 * samples.max(NODES) as f64
    }

    pub fn new(
        (mesh, name): (&Mesh, &str),
        shape: &Repaired,
        surface: &Surface,
        settings: &CollectionSettings,
        run: &Run,
    ) -> Result<Self> {
        let samples: Vec<u32> = (0..settings.samples.min(surface.count()) as u32).collect();
        let straight =
            |node: usize, k: usize| (surface.positions[node] - surface.positions[k]).norm() as f32;
        let node =
            |&vertex: &u32| surface.node_of.get(vertex as usize).map_or(0, |&node| node as u16);
        Ok(Self {
            prepared: PreparedShape::prepare(mesh, name, &settings.options, run)?,
            node_of: gather(shape.vertex_of.iter().map(node), run)?,
            distances: match settings.options.metric {
                Some(Metric::Geodesic) => geodesic_distances(&surface.graph, &samples, run)?,
                _ => Matrix::from_fn(surface.count(), samples.len(), straight)?,
            },
        })
    }
}
