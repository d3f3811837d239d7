//! From a mesh as people save it to one that can be measured.

use super::bridges::bridges;
use super::cloud::NearestPoints;
use super::crumbs::drop_crumbs;
use super::geodesic::join_both_ways;
use super::inner_walls::drop_inner_walls;
use super::mesh::{area_normal, direction};
use super::pieces::Pieces;
use super::roughness::smooth_if_rough;
use super::spikes::drop_spikes;
use super::strays::without_strays;
use super::weld::{SortedFace, usable_faces, weld_vertices};
use super::winding::wind_outward;
use super::{Graph, Mesh, Point, PointTree, RepairReport};
use crate::base::{Error, Result, Run, UNMATCHED, gather, invalid, memory, quantile};

/// A mesh or a point cloud in one piece, facing outward, centred, and scaled to area 1.
/// It numbers its vertices in its own way.
#[derive(Clone, Debug, Default)]
pub struct Repaired {
    /// The position of each vertex.
    pub positions: Vec<Point>,
    /// The outward unit normal of each vertex, or zero where there is none.
    pub normals: Vec<Point>,
    /// The area that each vertex stands for. The sum is 1.
    pub areas: Vec<f64>,
    /// The faces, wound outward. A point cloud has none.
    pub faces: Vec<[u32; 3]>,
    /// The edges, with the bridges between pieces.
    pub graph: Graph,
    /// For each vertex, the caller's. One that subdivision made has a nearby one.
    pub origins: Vec<u32>,
    /// For each face, the caller's that it lies in.
    pub face_origins: Vec<u32>,
    /// For each of the caller's vertices, the one that stands for it. Only a vertex that is not
    /// finite and has no finite neighbour is [`UNMATCHED`].
    pub vertex_of: Vec<u32>,
    /// The centroid, in the caller's coordinates.
    pub centre: Point,
    /// The square root of the area, in the caller's units.
    pub scale: f64,
    /// What was found and done.
    pub report: RepairReport,
}

/// What a repair takes out beside faults: the traces of how a bone was scanned.
#[derive(Clone, Copy, Default)]
pub struct Cleaning {
    pub inner_walls: bool,
    pub roughness: bool,
}

impl Repaired {
    /// The most vertices that a mesh may have. It may have four times as many faces.
    pub const MOST_VERTICES: usize = 100_000_000;

    /// The peak, in bytes, of repairing `mesh`.
    pub fn memory(mesh: &Mesh) -> f64 {
        let for_each_vertex = if mesh.faces.is_empty() { 400.0 } else { 160.0 };
        for_each_vertex * mesh.vertices.len() as f64 + 120.0 * mesh.faces.len() as f64
    }

    /// Repairs `mesh`, which errors call `name`.
    pub fn new(mesh: &Mesh, name: &str, run: &Run) -> Result<Self> {
        Self::subdivided(mesh, name, f64::INFINITY, run)
    }

    /// Repairs `mesh`, and cuts up the edges that are above `longest_edge` at area 1.
    pub fn subdivided(mesh: &Mesh, name: &str, longest_edge: f64, run: &Run) -> Result<Self> {
        Self::cleaned(mesh, name, longest_edge, Cleaning::default(), run)
    }

    /// [`Self::subdivided`], after `cleaning`.
    pub fn cleaned(
        mesh: &Mesh,
        name: &str,
        longest_edge: f64,
        cleaning: Cleaning,
        run: &Run,
    ) -> Result<Self> {
        require_size(mesh, name)?;
        run.require_memory(name, Self::memory(mesh))?;
        let mut shape = Self { scale: 1.0, ..Self::default() };
        let mut welded = weld_vertices(mesh, name, &mut shape.report, run)?;
        let faces = usable_faces(mesh, &welded, name, &mut shape.report, run)?;
        let faces = drop_spikes(mesh, &mut welded, faces, &mut shape.report, run)?;
        let positions = shape.bring_to_unit_range(mesh, &welded, &faces, run)?;
        let mut faces = drop_crumbs(&positions, faces, &mut shape.report, run)?;
        if cleaning.inner_walls && !faces.is_empty() {
            shape.report.inner_faces = drop_inner_walls(&positions, &mut faces, run)?;
        }
        if shape.report.inner_faces > 0 {
            // The specks of a wall that were seen through a canal.
            let before = faces.len();
            faces = drop_crumbs(&positions, faces, &mut RepairReport::default(), run)?;
            shape.report.inner_faces += before - faces.len();
        }
        let faces = wind_outward(&positions, &faces, &mut shape.report, run)?;
        shape.renumber(&positions, &welded, faces, run)?;
        shape.adopt_left_out(mesh, &positions, &welded, run)?;
        drop((positions, welded));

        let mut links = Vec::new();
        if shape.faces.is_empty() {
            let cloud = NearestPoints::new(&shape.positions, run)?;
            (links, shape.normals, shape.areas) = (cloud.edges, cloud.normals, cloud.areas);
        } else {
            if cleaning.roughness && smooth_if_rough(&mut shape.positions, &shape.faces, run)? {
                shape.report.smoothed_vertices = shape.positions.len();
            }
            shape.measure_faces(run)?;
            let before = shape.faces.len();
            shape.subdivide(longest_edge * shape.areas.iter().sum::<f64>().sqrt(), run)?;
            if shape.faces.len() > before {
                shape.measure_faces(run)?;
            }
        }
        shape.normalise(run)?;
        shape.connect(&links, run)?;
        Ok(shape)
    }

    /// Whether a [`Cleaning`] has changed it.
    pub fn is_cleaned(&self) -> bool {
        self.report.inner_faces + self.report.smoothed_vertices > 0
    }

    /// Positions in which no area overflows or vanishes, whatever the caller's units.
    fn bring_to_unit_range(
        &mut self,
        mesh: &Mesh,
        welded: &[u32],
        faces: &[SortedFace],
        run: &Run,
    ) -> Result<Vec<Point>> {
        let mut used = gather(welded.iter().map(|&v| faces.is_empty() && v != UNMATCHED), run)?;
        for (step, face) in faces.iter().enumerate() {
            run.check_at(step)?;
            face.corners.iter().for_each(|&corner| used[corner as usize] = true);
        }
        let unused =
            (0..used.len()).filter(|&vertex| welded[vertex] == vertex as u32 && !used[vertex]);
        self.report.unused_vertices = unused.count();
        let in_use = mesh.vertices.iter().zip(&used).filter(|(_, used)| **used);
        let mut sizes = gather(in_use.map(|(&p, _)| Point::from(p).amax()), run)?;
        let mut largest = sizes.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        if let Some(usual) = quantile(&mut sizes, 0.5).filter(|&s| s > 0.0 && faces.is_empty()) {
            // A cloud still has its strays, and one of them must not shrink the rest to nothing.
            largest = largest.min(1e9 * usual);
        }
        // A power of two divides without rounding.
        self.scale = largest.log2().floor().min(1023.0).exp2();
        gather(mesh.vertices.iter().map(|&position| Point::from(position) / self.scale), run)
    }

    /// Keeps the vertices of `faces` in order of first use, or with no faces all but strays.
    fn renumber(
        &mut self,
        positions: &[Point],
        welded: &[u32],
        faces: Vec<SortedFace>,
        run: &Run,
    ) -> Result<()> {
        self.vertex_of = gather(welded.iter().map(|_| UNMATCHED), run)?;
        self.origins = memory::with_capacity(welded.len())?;
        let mut keep = |origin: u32| {
            if self.vertex_of[origin as usize] == UNMATCHED {
                self.vertex_of[origin as usize] = self.origins.len() as u32;
                self.origins.push(origin);
            }
            self.vertex_of[origin as usize]
        };
        self.faces = gather(faces.iter().map(|face| face.wound().map(&mut keep)), run)?;
        self.face_origins = gather(faces.iter().map(|face| face.origin), run)?;
        if faces.is_empty() {
            let distinct = (0..).zip(welded).filter(|&(vertex, &first)| vertex == first);
            let mut points: Vec<u32> = gather(distinct.map(|(vertex, _)| vertex), run)?;
            let count = points.len();
            points.retain(|&point| positions[point as usize].amax() < 1e100);
            let points = without_strays(positions, points, run)?;
            self.report.stray_vertices += count - points.len();
            gather(points.into_iter().map(|point| _ = keep(point)), run)?;
        }
        self.positions = gather(self.origins.iter().map(|&v| positions[v as usize]), run)?;
        Ok(())
    }

    /// Finds a stand-in for each of the caller's vertices that was not kept.
    fn adopt_left_out(
        &mut self,
        mesh: &Mesh,
        positions: &[Point],
        welded: &[u32],
        run: &Run,
    ) -> Result<()> {
        let mut tree = None;
        for (vertex, &first) in welded.iter().enumerate().filter(|(_, v)| **v != UNMATCHED) {
            run.check_at(vertex)?;
            self.vertex_of[vertex] = self.vertex_of[first as usize];
            if self.vertex_of[vertex] == UNMATCHED {
                run.check()?;
                let tree = match &tree {
                    Some(tree) => tree,
                    None => tree.insert(PointTree::new(&self.positions, run)?),
                };
                self.vertex_of[vertex] = tree.nearest(&positions[vertex]).0;
            }
        }
        if self.report.non_finite_vertices > 0 {
            for (step, face) in mesh.faces.iter().enumerate() {
                run.check_at(step)?;
                let [a, b, c] = face.map(|corner| self.vertex_of[corner as usize]);
                for &corner in face.iter().filter(|&&corner| welded[corner as usize] == UNMATCHED) {
                    self.vertex_of[corner as usize] = a.min(b).min(c);
                }
            }
        }
        Ok(())
    }

    fn measure_faces(&mut self, run: &Run) -> Result<()> {
        self.areas = memory::zeroed(self.positions.len())?;
        self.normals = gather(self.positions.iter().map(|_| Point::zeros()), run)?;
        for (step, &face) in self.faces.iter().enumerate() {
            run.check_at(step)?;
            let normal = area_normal(&self.positions, face);
            for corner in face {
                self.areas[corner as usize] += normal.norm() / 3.0;
                self.normals[corner as usize] += normal;
            }
        }
        Ok(())
    }

    fn normalise(&mut self, run: &Run) -> Result<()> {
        let area: f64 = self.areas.iter().sum();
        let moments = self.positions.iter().zip(&self.areas).map(|(p, share)| p * (share / area));
        let centre: Point = moments.sum();
        for vertex in 0..self.positions.len() {
            run.check_at(vertex)?;
            self.positions[vertex] = (self.positions[vertex] - centre) / area.sqrt();
            self.normals[vertex] = direction(self.normals[vertex]);
            self.areas[vertex] /= area;
        }
        self.centre = centre * self.scale;
        self.scale *= area.sqrt();
        Ok(())
    }

    fn connect(&mut self, links: &[[u32; 2]], run: &Run) -> Result<()> {
        let sides = || self.faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let edges = || sides().chain(links.iter().copied());
        let pieces = Pieces::new(self.positions.len(), edges(), run)?;
        self.report.bridged_pieces = pieces.count() - 1;
        let bridges = bridges(&self.positions, pieces, run)?;
        self.graph =
            join_both_ways(&self.positions, || edges().chain(bridges.iter().copied()), run)?;
        Ok(())
    }
}

fn require_size(mesh: &Mesh, name: &str) -> Result<()> {
    let (vertices, faces, most) = (mesh.vertices.len(), mesh.faces.len(), Repaired::MOST_VERTICES);
    if vertices == 0 {
        return Err(invalid!("{name} has no vertices"));
    }
    if vertices > most || faces > 4 * most {
        return Err(Error::TooLarge(format!(
            "{name} has {vertices} vertices and {faces} faces, but the limits are {most} and {}",
            4 * most
        )));
    }
    Ok(())
}
