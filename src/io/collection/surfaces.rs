//! A collection's meshes: each aligned, their mean, and pictures of how they vary.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use nalgebra::{Matrix3, Matrix3x4};

use super::label::Label;
use crate::base::{Result, Run, gather, memory};
use crate::collection::{Collection, MeshSource};
use crate::geometry::{Mesh, Point, Repaired, principal_axes, second_moment};
use crate::io::mesh::folder::MEAN_SHAPE;
use crate::io::mesh::is_mesh_name;
use crate::io::mesh::write::write_ply;
use crate::io::outputs::Outputs;
use crate::io::picture::{Caption, View, write_picture};
use crate::registration::{Deformation, Motion, Tiles};

pub const ALIGNED: &str = "aligned";
pub const PICTURES: [&str; 3] = ["pc1.png", "pc2.png", "pc3.png"];
pub const BONE: [u8; 3] = [228, 220, 200];
/// The colour of what moves most along a component.
const MOVING: [u8; 3] = [213, 60, 0];

/// The files, below a study's folder, that [`write_surfaces`] writes. The aligned meshes are first.
pub fn surface_files(labels: &[Label]) -> Vec<PathBuf> {
    let mut taken = HashSet::new();
    let aligned = labels.iter().map(|label| {
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_. ".contains(letter);
        let name = label.name.chars().map(|letter| if is_plain(letter) { letter } else { '_' });
        let mut name: String = name.take(60).collect();
        if is_mesh_name(Path::new(&name)) {
            name.truncate(name.rfind('.').unwrap_or(name.len()));
        }
        // Some systems do not tell capitals from small letters.
        let numbered = (1..).map(|n| if n == 1 { name.clone() } else { format!("{name}-{n}") });
        let free = { numbered }.find(|name| taken.insert(name.to_lowercase()));
        Path::new(ALIGNED).join(format!("{}.ply", free.unwrap_or_default()))
    });
    aligned.chain([MEAN_SHAPE].iter().chain(&PICTURES).map(PathBuf::from)).collect()
}

/// Writes the `meshes` of `found` as they lie on its template, the mean shape in the same place,
/// and the two extremes of each of the first components.
pub fn write_surfaces(
    folder: &Path,
    found: &Collection,
    labels: &[Label],
    meshes: MeshSource,
    outputs: &Outputs,
    run: &Run,
) -> Result<()> {
    if labels.is_empty() {
        return Ok(());
    }
    let (files, template) = (surface_files(labels), found.template_shape as usize);
    let save = |name: &Path, mesh: Mesh| {
        let colours = memory::filled(mesh.vertices.len(), BONE)?;
        outputs.write(|| write_ply(folder.join(name), &mesh, &colours))
    };
    run.try_map(labels.len(), |at| {
        let motion = found.motion(at, template)?;
        save(&files[at], aligned(&*meshes(at, run)?, motion.as_flattened(), run)?)
    })?;

    let mesh = meshes(template, run)?;
    let morph = Morph::new(found, &mesh, run)?;
    let to_mean = morph.along(&vec![0.0; found.procrustes.cols()], 0.0, run)?;
    let moved = |vertex| {
        let inside = morph.shape.inward(vertex);
        inside.map_or(vertex, |inside| morph.shape.outward(&to_mean.apply(&inside)))
    };
    save(MEAN_SHAPE.as_ref(), with_moved(&mesh, moved, false, run)?)?;
    for (component, name) in PICTURES.iter().enumerate().take(found.scores.cols()) {
        let views = morph.extremes(component, run)?;
        let titles = ["lowest score", "highest score"].map(Into::into);
        let text = format!("PC{}: red is what differs most", component + 1);
        let caption = Caption { titles, text, has_scale: false };
        outputs.write(|| write_picture(&folder.join(name), &views, &caption, run))?;
    }
    Ok(())
}

/// `mesh` after the motion with these 3×4 `entries`, by rows.
pub fn aligned(mesh: &Mesh, entries: &[f64], run: &Run) -> Result<Mesh> {
    let motion = Matrix3x4::from_row_slice(entries);
    let moved = |vertex: [f64; 3]| (motion * Point::from(vertex).push(1.0)).into();
    with_moved(mesh, moved, motion.fixed_columns::<3>(0).determinant() < 0.0, run)
}

fn with_moved(
    mesh: &Mesh,
    moved: impl Fn([f64; 3]) -> [f64; 3],
    is_mirrored: bool,
    run: &Run,
) -> Result<Mesh> {
    let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
    let vertices = gather(mesh.vertices.iter().copied().map(moved), run)?;
    Ok(Mesh { vertices, faces: gather(mesh.faces.iter().map(wound), run)? })
}

/// Bends the template's surface into any shape of the Procrustes space.
struct Morph<'a> {
    found: &'a Collection,
    shape: Repaired,
    tiles: Tiles,
    /// The corresponding points on `shape`.
    points: Vec<Point>,
    /// From the Procrustes space to `shape`.
    motion: Motion,
}

impl<'a> Morph<'a> {
    fn new(found: &'a Collection, template: &Mesh, run: &Run) -> Result<Self> {
        let (at, shape) =
            (found.template_shape as usize, Repaired::new(template, "template", run)?);
        let own = found.points.row(at).as_chunks().0.iter();
        let points: Vec<Point> =
            own.map(|&point| shape.inward(point).unwrap_or_default()).collect();
        let superimposed = found.procrustes.row(at);
        let size = superimposed.iter().map(|x| x * x).sum::<f64>().sqrt();
        let pairs = superimposed.as_chunks().0.iter().zip(&points);
        let pairs = pairs.map(|(&from, &to)| [Point::from(from), to]);
        let motion =
            Motion::fitted(pairs, found.sizes[at] / shape.scale / size, found.mirrored[at]);
        Ok(Self { found, tiles: Tiles::new(&shape, run)?, shape, points, motion })
    }

    /// The deformation into the mean shape plus `score` times `direction`.
    fn along(&self, direction: &[f64], score: f64, run: &Run) -> Result<Deformation> {
        let goals = self.found.mean_shape.iter().zip(direction.as_chunks().0);
        let goals = goals.map(|(&mean, &step)| Point::from(mean) + score * Point::from(step));
        let pairs = self.points.iter().zip(goals).map(|(&from, to)| [from, self.motion.apply(&to)]);
        Deformation::through(&self.tiles, &gather(pairs, run)?, run)
    }

    /// The shapes at the least and the greatest score of `component`, coloured by how far they differ.
    fn extremes(&self, component: usize, run: &Run) -> Result<[View; 2]> {
        let scores = || (0..self.found.scores.rows()).map(|i| self.found.scores[(i, component)]);
        let positions_at = |score: f64| {
            let deformation = self.along(self.found.components.row(component), score, run)?;
            gather(self.shape.positions.iter().map(|position| deformation.apply(position)), run)
        };
        let least = positions_at(scores().fold(0.0, f64::min))?;
        let greatest = positions_at(scores().fold(0.0, f64::max))?;
        let gaps = || least.iter().zip(&greatest).map(|(a, b)| (a - b).norm());
        let widest = gaps().fold(1e-9, f64::max);
        let [bone, moving] = [BONE, MOVING].map(|colour| Point::from(colour.map(f64::from)));
        let colour = |gap: f64| bone.lerp(&moving, (gap / widest).powi(2)).map(|x| x as u8).into();
        let colours: Vec<[u8; 3]> = gather(gaps().map(colour), run)?;
        let axes: Matrix3<f64> =
            principal_axes(second_moment(&self.shape.positions, &self.shape.areas));
        Ok([least, greatest].map(|positions| {
            let origins = (0..positions.len() as u32).collect();
            let shape = Repaired { positions, origins, ..self.shape.clone() };
            View { shape, colours: colours.clone(), board: Vec::new(), turn: axes.transpose() }
        }))
    }
}
