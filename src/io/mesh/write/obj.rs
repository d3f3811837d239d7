//! Wavefront OBJ, with a colour after each position, and its library of materials.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::images::Images;
use super::painted::Painted;
use crate::base::{Result, UNMATCHED};
use crate::io::file::write_file;
use crate::io::mesh::appearance::Appearance;
use crate::io::mesh::frame::LPS_MARK;
use crate::io::mesh::material::Material;
use crate::io::outputs::require_writable;

pub(super) fn library_of(path: &Path) -> PathBuf {
    path.with_extension("mtl")
}

pub(super) fn images<'a>(path: &'a Path, look: &'a Appearance) -> Images<'a> {
    Images::new(path, look.materials.iter().flat_map(Material::images))
}

pub(super) fn write(path: &Path, painted: &Painted) -> Result<()> {
    let Painted { mesh, look } = painted;
    let (library, materials) = (library_of(path), named_apart(look));
    if !materials.is_empty() {
        require_writable(&[path, &library])?;
        let images = images(path, look);
        images.copy()?;
        let name_of = |image: &Path| images.name_of(image);
        write_file(&library, |file| materials.iter().try_for_each(|m| m.write(file, name_of)))?;
    }
    write_file(path, |file| {
        writeln!(file, "# {LPS_MARK}")?;
        if !materials.is_empty() {
            writeln!(file, "mtllib {}", library.file_name().unwrap_or_default().display())?;
        }
        for (at, [x, y, z]) in mesh.vertices.iter().enumerate() {
            match painted.colour(at) {
                Some([r, g, b]) => writeln!(file, "v {x:?} {y:?} {z:?} {r:?} {g:?} {b:?}")?,
                None => writeln!(file, "v {x:?} {y:?} {z:?}")?,
            }
        }
        let points = write_points(file, painted)?;
        write_faces(file, painted, &points, &materials)
    })
}

/// The materials, each under a name of its own. A last one is added for any faces that have none,
/// as they would go on with that of the face before.
fn named_apart(look: &Appearance) -> Vec<Material> {
    let (mut materials, mut taken) = (look.materials.clone(), HashSet::new());
    if !materials.is_empty() && look.face_materials.contains(&UNMATCHED) {
        materials.push(Material::named("unpainted"));
    }
    for (at, material) in materials.iter_mut().enumerate() {
        while material.name.is_empty() || !taken.insert(material.name.clone()) {
            material.name += &format!("_{at}");
        }
    }
    materials
}

/// The number of each vertex's each UV, from 1. Corners that share one show a reader where the
/// charts hang together.
type Points = HashMap<(u32, [u64; 2]), usize>;

fn write_points(file: &mut dyn Write, Painted { mesh, look }: &Painted) -> io::Result<Points> {
    let mut points = Points::new();
    for (face, uv) in mesh.faces.iter().zip(&look.uv) {
        points.try_reserve(3)?;
        for (&vertex, &[u, v]) in face.iter().zip(uv) {
            let (key, next) = ((vertex, [u, v].map(f64::to_bits)), points.len() + 1);
            if u.is_finite() && v.is_finite() && *points.entry(key).or_insert(next) == next {
                writeln!(file, "vt {u:?} {v:?}")?;
            }
        }
    }
    Ok(points)
}

fn write_faces(
    file: &mut dyn Write,
    painted: &Painted,
    points: &Points,
    materials: &[Material],
) -> io::Result<()> {
    let (Painted { mesh, look }, mut current) = (painted, None);
    for (at, face) in mesh.faces.iter().enumerate() {
        let material = materials.get(look.material_of(at) as usize).or(materials.last());
        if let Some(Material { name, .. }) = material
            && current.replace(name) != Some(name)
        {
            writeln!(file, "usemtl {name}")?;
        }
        let point = |k: usize| points.get(&(face[k], look.uv.get(at)?[k].map(f64::to_bits)));
        let [a, b, c] = face.map(|vertex| u64::from(vertex) + 1);
        match [0, 1, 2].map(point) {
            [Some(p), Some(q), Some(r)] => writeln!(file, "f {a}/{p} {b}/{q} {c}/{r}")?,
            _ => writeln!(file, "f {a} {b} {c}")?,
        }
    }
    Ok(())
}
