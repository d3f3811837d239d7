use nalgebra::Matrix3;

use super::bendable::Bendable;
use super::fingerprint::{self, Fingerprint};
use super::settings::CollectionSettings;
use super::tuning::{NODES, PROBES};
use crate::base::{Result, Run, invalid};
use crate::geometry::{
    Mesh, Point, PointTree, RepairReport, Repaired, Surface, principal_axes, second_moment,
};
use crate::options::Scale;
use crate::registration::Tiles;

/// One shape of a collection, prepared once for all its pairs.
///
/// It is reduced to nodes in farthest-point order, so that any leading ones cover it evenly. They
/// are centred, and at area 1.
pub struct Specimen {
    pub(super) name: String,
    pub(super) fingerprint: Fingerprint,
    pub(super) report: RepairReport,
    /// The centroid and the root of the area, in the caller's coordinates.
    pub(super) centre: Point,
    pub(super) scale: f64,
    /// The scale if size counts, and otherwise 1.
    pub(super) size: f64,
    pub(super) positions: Vec<Point>,
    pub(super) normals: Vec<Point>,
    areas: Vec<f64>,
    /// The caller's vertex for each node.
    pub(super) vertices: Vec<u32>,
    pub(super) tree: PointTree,
    /// How many leading nodes are samples, and the one nearest to each node.
    pub(super) samples: usize,
    pub(super) sample_of: Vec<u16>,
    /// The area that each probe stands for.
    pub(super) probe_areas: Vec<f64>,
    /// The principal axes, as the columns of a rotation.
    pub(super) axes: Matrix3<f64>,
    /// The mean squared distance from the centroid along each of them, and in all.
    pub(super) moments: Point,
    pub(super) spread: f64,
    pub(super) bendable: Option<Bendable>,
}

impl Specimen {
    /// The bytes that a specimen keeps.
    pub(super) fn bytes(settings: &CollectionSettings) -> f64 {
        let bendable = if settings.rigid { 0.0 } else { Bendable::bytes(settings.samples) };
        130.0 * NODES.max(settings.samples) as f64 + bendable
    }

    /// `mesh` at full resolution, with no edge much longer than the gaps between nodes.
    pub(super) fn repaired(
        mesh: &Mesh,
        name: &str,
        settings: &CollectionSettings,
        run: &Run,
    ) -> Result<Repaired> {
        let longest_edge = 2.0 / (NODES.max(settings.samples) as f64).sqrt();
        Repaired::cleaned(mesh, name, longest_edge, settings.cleaning, run)
    }

    /// The specimen of `mesh`, which [`Self::repaired`] has made into `shape`.
    pub(super) fn new(
        (mesh, name): (&Mesh, &str),
        shape: &Repaired,
        settings: &CollectionSettings,
        run: &Run,
    ) -> Result<Self> {
        let surface = Surface::new(shape, NODES.max(settings.samples), run)?;
        if surface.count() < 3 {
            return Err(invalid!("{name} has fewer than 3 distinct points"));
        }
        let samples = settings.samples.min(surface.count());
        let mut probe_areas = vec![0.0; PROBES.min(surface.count())];
        for (probe, area) in
            nearest_of_first(probe_areas.len(), &surface, run)?.into_iter().zip(&surface.areas)
        {
            probe_areas[usize::from(probe)] += area;
        }
        let moment = second_moment(&surface.positions, &surface.areas);
        let (axes, given) = (principal_axes(moment), fingerprint::of_mesh(mesh, run)?);
        Ok(Self {
            name: name.into(),
            // Pairs that were stored for the mesh as it is given have other nodes.
            fingerprint: if shape.is_cleaned() { fingerprint::of_cleaned(given) } else { given },
            report: shape.report,
            centre: shape.centre,
            scale: shape.scale,
            size: if settings.options.scale == Some(Scale::Keep) { shape.scale } else { 1.0 },
            vertices: surface
                .vertices
                .iter()
                .map(|&vertex| shape.origins[vertex as usize])
                .collect(),
            tree: PointTree::new(&surface.positions, run)?,
            samples,
            sample_of: nearest_of_first(samples, &surface, run)?,
            probe_areas,
            axes,
            moments: (axes.transpose() * moment * axes).diagonal(),
            spread: moment.trace(),
            bendable: match settings.rigid {
                true => None,
                false => Some(Bendable::new((mesh, name), shape, &surface, settings, run)?),
            },
            positions: surface.positions,
            normals: surface.normals,
            areas: surface.areas,
        })
    }

    /// The root of the area, in the caller's unit.
    pub(crate) fn scale(&self) -> f64 {
        self.scale
    }

    /// How far it reaches across its length, at area 1.
    pub(crate) fn thickness(&self) -> f64 {
        (self.moments.y + self.moments.z).sqrt()
    }

    pub(super) fn coarse_tiles(&self, run: &Run) -> Result<Tiles> {
        let node = |at: usize| (self.positions[at], self.normals[at], self.areas[at]);
        Tiles::of_points((0..self.positions.len()).map(node), self.axes, run)
    }

    /// `point` in the caller's coordinates.
    pub(super) fn outward(&self, point: &Point) -> Point {
        self.centre + self.scale * point
    }

    /// Whether this is the source of its pair with `other`. That follows from the shapes alone, so
    /// that a pair's result holds in any collection.
    pub(super) fn comes_before(&self, other: &Self) -> bool {
        self.spread.total_cmp(&other.spread).then(self.fingerprint.cmp(&other.fingerprint)).is_le()
    }
}

/// For each node, the nearest of the first `count`.
fn nearest_of_first(count: usize, surface: &Surface, run: &Run) -> Result<Vec<u16>> {
    let tree = PointTree::new(&surface.positions[..count], run)?;
    Ok(surface.positions.iter().map(|position| tree.nearest(position).0 as u16).collect())
}
