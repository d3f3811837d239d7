//! The meshes that `pcgm match` writes with data from the other shape.

use std::path::{Path, PathBuf};

use pcgm::internal::MeshFormat;
use pcgm::io::read_painted_mesh_within;
use pcgm::{Appearance, Material, Mesh, Result, ShapeMatch, write_mesh};

use crate::errors::file_error;
use crate::session::Session;

/// The flags that write the appearance of the source, and that of the target.
pub const FLAGS: [&str; 2] = ["remeshed", "textured"];

/// The two meshes, each with its appearance if a flag needs that.
pub fn read_pair(session: &Session) -> Result<[(Mesh, Appearance); 2]> {
    let (paths, run) = (session.pair_paths(), session.options(0.0, 0.0).begin()?);
    run.report("reading", 0.0);
    let read = |side: usize| match session.paths(FLAGS[side]).is_empty() {
        true => {
            pcgm::io::read_mesh_within(paths[side], &run).map(|mesh| (mesh, Default::default()))
        }
        false => read_painted_mesh_within(paths[side], &run),
    };
    Ok([read(0)?, read(1)?])
}

/// Fails if the files could not be written with what they are meant to hold.
pub fn require_room(session: &Session, source: &Mesh, target: &Appearance) -> Result<()> {
    let is_cloud = source.faces.is_empty();
    for path in session.paths("remeshed") {
        if is_cloud && MeshFormat::of(path)? == MeshFormat::Stl {
            return Err(file_error(path, "STL cannot hold points without faces"));
        }
    }
    for path in session.paths("textured") {
        let format = MeshFormat::of(path)?;
        let has_uv = !target.uv.is_empty() && !is_cloud;
        let has_materials = target.materials.len() > 1 && !is_cloud && format == MeshFormat::Obj;
        let cause = if target.colours.is_empty() && !has_uv && !has_materials {
            match target.uv.is_empty() {
                true => "the target has no colours and no UVs to carry",
                false => "the target has only UVs, and the source has no faces for them",
            }
        } else if !format.holds_colours() {
            "STL cannot hold colours or UVs; write .ply or .obj"
        } else if has_uv && !format.holds_textures() {
            "OFF cannot hold UVs that have seams; write .ply or .obj"
        } else {
            continue;
        };
        return Err(file_error(path, cause));
    }
    Ok(())
}

/// The `.mtl` files, and the copies of images, that will be written.
pub fn files_beside(
    session: &Session,
    source: &Mesh,
    looks: [&Appearance; 2],
) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for (flag, look) in FLAGS.iter().zip(looks).filter(|_| !source.faces.is_empty()) {
        for path in session.paths(flag) {
            files.extend(MeshFormat::of(path)?.files_beside(path, look));
        }
    }
    Ok(files)
}

/// The materials' own files, which are inputs too.
pub fn material_files(looks: [&Appearance; 2]) -> impl Iterator<Item = &Path> {
    looks.into_iter().flat_map(|look| &look.materials).flat_map(Material::files)
}

/// Writes the files, and gives the report's lines on them.
pub fn write(
    session: &Session,
    source: &Mesh,
    looks: [&Appearance; 2],
    found: &ShapeMatch,
) -> Result<String> {
    let mut text = String::new();
    for path in session.paths("remeshed") {
        let format = MeshFormat::of(path)?;
        let (mesh, look) = remeshed(source, fitting(looks[0].clone(), format), found);
        write_mesh(path, &mesh, &look)?;
        text += &format!("remeshed    {} of {} faces", mesh.faces.len(), source.faces.len());
        text += &format!(", with {}\n", contents(&look));
    }
    for path in session.paths("textured") {
        let mut look = looks[1].carried(&found.carrier())?;
        if !MeshFormat::of(path)?.holds_textures() {
            look.materials.clear();
            look.face_materials.clear();
        }
        write_mesh(path, source, &look)?;
        text += &format!("textured    with {}\n", contents(&look));
    }
    Ok(text)
}

/// As much of `look` as `format` holds.
fn fitting(look: Appearance, format: MeshFormat) -> Appearance {
    match (format.holds_textures(), format.holds_colours()) {
        (true, _) => look,
        (_, true) => Appearance { colours: look.colours, ..Appearance::default() },
        _ => Appearance::default(),
    }
}

/// The source's faces on the images of its vertices, less those with a corner that has none.
fn remeshed(source: &Mesh, look: Appearance, found: &ShapeMatch) -> (Mesh, Appearance) {
    let has_image = |image: &[f64; 3]| image[0].is_finite();
    // Such a corner keeps its number, and a place on the target, as viewers choke on NaN.
    let spare = found.images.iter().copied().find(has_image).unwrap_or_default();
    let vertices = found.images.iter().map(|at| if has_image(at) { *at } else { spare }).collect();
    let is_whole = |face: &[u32; 3]| face.iter().all(|&v| has_image(&found.images[v as usize]));
    let kept: Vec<bool> = source.faces.iter().map(is_whole).collect();
    let (uv, face_materials) = (only(&look.uv, &kept), only(&look.face_materials, &kept));
    (
        Mesh { vertices, faces: only(&source.faces, &kept) },
        Appearance { uv, face_materials, ..look },
    )
}

fn only<T: Copy>(items: &[T], kept: &[bool]) -> Vec<T> {
    items.iter().zip(kept).filter(|(_, kept)| **kept).map(|(item, _)| *item).collect()
}

fn contents(look: &Appearance) -> String {
    let mut textures: Vec<_> = look.materials.iter().filter_map(Material::texture).collect();
    textures.sort();
    textures.dedup();
    let textures = textures.iter().map(|texture| {
        let missing = if texture.is_file() { "" } else { " (not found)" };
        format!("{}{missing}", texture.file_name().unwrap_or_default().display())
    });
    let lists = [("colours", look.colours.len()), ("UVs", look.uv.len())];
    let all: Vec<_> =
        lists.iter().filter(|x| x.1 > 0).map(|x| x.0.into()).chain(textures).collect();
    if all.is_empty() { "no colours or UVs".into() } else { all.join(", ") }
}
