use std::borrow::Cow;
use std::sync::OnceLock;

use super::settings::LandmarkSettings;
use crate::base::{Result, Run, gather, memory};
use crate::collection::Specimen;
use crate::geometry::{Mesh, Point, Repaired};
use crate::registration::Tiles;
use crate::shapes::PreparedShape;

/// A template or a target, prepared for matching.
pub(super) struct Subject<'a> {
    pub shape: Repaired,
    /// The caller's mesh or, if that had to be cleaned, what is left of it.
    pub mesh: Cow<'a, Mesh>,
    pub specimen: Specimen,
    pub tiles: Tiles,
    /// The vertices at which the surface ends, each with the length of rim that it stands for.
    pub rim: Vec<(Point, f64)>,
    name: String,
    /// Made when a pair first needs it.
    bendable: OnceLock<PreparedShape>,
}

impl<'a> Subject<'a> {
    /// About the bytes that one keeps.
    pub fn bytes(mesh: &Mesh) -> f64 {
        2.0 * Repaired::memory(mesh) + 2e7
    }

    pub fn new(
        mesh: Cow<'a, Mesh>,
        name: &str,
        settings: &LandmarkSettings,
        run: &Run,
    ) -> Result<Self> {
        let (shape, specimen) = settings.rigid.prepare(&mesh, name, run)?;
        let (tiles, rim) = (Tiles::new(&shape, run)?, rim_of(&shape, run)?);
        let mesh = match shape.is_cleaned() {
            true => Cow::Owned(Mesh {
                vertices: gather(shape.positions.iter().map(|at| shape.outward(at)), run)?,
                faces: gather(shape.faces.iter().copied(), run)?,
            }),
            false => mesh,
        };
        Ok(Self { shape, mesh, specimen, tiles, rim, name: name.into(), bendable: OnceLock::new() })
    }

    pub fn bendable(&self, settings: &LandmarkSettings, run: &Run) -> Result<&PreparedShape> {
        if let Some(prepared) = self.bendable.get() {
            return Ok(prepared);
        }
        let prepared = PreparedShape::prepare(&self.mesh, &self.name, &settings.bending, run)?;
        Ok(self.bendable.get_or_init(|| prepared))
    }
}

fn rim_of(shape: &Repaired, run: &Run) -> Result<Vec<(Point, f64)>> {
    if shape.report.boundary_edges == 0 {
        return Ok(Vec::new());
    }
    // Round an inner vertex, each neighbour comes once after it in a face and once before. Round one
    // on the rim, the way from the neighbour before it to the one after it is left over.
    let mut ways = memory::filled(shape.positions.len(), Point::zeros())?;
    for (step, &face) in shape.faces.iter().enumerate() {
        run.check_at(step)?;
        let [a, b, c] = face.map(|corner| corner as usize);
        for (corner, after, before) in [(a, b, c), (b, c, a), (c, a, b)] {
            ways[corner] += shape.positions[after] - shape.positions[before];
        }
    }
    let lengths = shape.positions.iter().zip(ways).map(|(&at, way)| (at, way.norm() / 2.0));
    gather(lengths.filter(|&(_, length)| length > 1e-9), run)
}
