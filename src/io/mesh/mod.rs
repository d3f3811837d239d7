//! Meshes and point clouds.

pub(super) mod appearance;
mod builder;
pub(crate) mod folder;
pub(super) mod frame;
pub(super) mod material;
mod obj;
mod off;
mod paint;
mod pcd;
mod ply;
mod ply_header;
mod polygons;
mod scalar;
mod stl;
pub(crate) mod write;
mod xyz;

use std::path::Path;

use appearance::Appearance;
use builder::Builder;
use paint::Paint;

use super::file::{in_file, load};
use crate::base::{Error, Result, Run};
use crate::geometry::Mesh;

type Parser = fn(&[u8], &mut Builder) -> Result<()>;
const FORMATS: &[(&str, Parser)] = &[
    ("off", off::parse),
    ("obj", obj::parse),
    ("ply", ply::parse),
    ("stl", stl::parse),
    ("pcd", pcd::parse),
    ("xyz", xyz::parse),
    ("xyzn", xyz::parse),
    ("xyzrgb", xyz::parse),
];

/// Reads an OFF, OBJ, PLY, STL, PCD or XYZ file, as its extension says.
///
/// Vertices keep the file's order. STL has none, so its equal corners are welded and numbered in
/// order of first use. Polygons become triangles, and a file of points has no faces. A mesh that
/// 3D Slicer has marked `SPACE=RAS` is turned into LPS, as landmarks are.
pub fn read_mesh(path: impl AsRef<Path>) -> Result<Mesh> {
    read_mesh_within(path, &Run::serial())
}

/// [`read_mesh`] under the cancel flag and the limits on time and memory of `run`.
pub fn read_mesh_within(path: impl AsRef<Path>, run: &Run) -> Result<Mesh> {
    parse_mesh(&content_of(path.as_ref(), run)?, path, run)
}

/// Reads the content of a file. `name` gives the format by its extension, and stands in errors.
pub fn parse_mesh(bytes: &[u8], name: impl AsRef<Path>, run: &Run) -> Result<Mesh> {
    Ok(parse(bytes, name.as_ref(), None, run)?.0)
}

/// [`read_mesh`], with the colours, the UVs and the materials of an OBJ, PLY or OFF file.
pub fn read_painted_mesh(path: impl AsRef<Path>) -> Result<(Mesh, Appearance)> {
    read_painted_mesh_within(path, &Run::serial())
}

/// [`read_painted_mesh`] under the cancel flag and the limits on time and memory of `run`.
pub fn read_painted_mesh_within(path: impl AsRef<Path>, run: &Run) -> Result<(Mesh, Appearance)> {
    parse_painted_mesh(&content_of(path.as_ref(), run)?, path, run)
}

/// [`parse_mesh`], with the appearance. The `.mtl` files that it names are read from beside `name`.
pub fn parse_painted_mesh(
    bytes: &[u8],
    name: impl AsRef<Path>,
    run: &Run,
) -> Result<(Mesh, Appearance)> {
    parse(bytes, name.as_ref(), Some(Paint::default()), run)
}

fn content_of(path: &Path, run: &Run) -> Result<Vec<u8>> {
    parser_for(path).and_then(|_| load(path, run)).map_err(|error| in_file(path, error))
}

fn parse(bytes: &[u8], name: &Path, paint: Option<Paint>, run: &Run) -> Result<(Mesh, Appearance)> {
    let parse = || {
        let parser = parser_for(name)?;
        if bytes.is_empty() {
            return Err(Error::Format("the file is empty".into()));
        }
        let mut builder = Builder::new(bytes.len(), paint, run);
        parser(bytes, &mut builder)?;
        builder.finish(name)
    };
    parse().map_err(|error| in_file(name, error))
}

/// Whether `path` has the extension of a format that is read.
pub fn is_mesh_name(path: &Path) -> bool {
    parser_for(path).is_ok()
}

fn parser_for(name: &Path) -> Result<Parser> {
    let extension = name.extension().unwrap_or_default();
    let format = FORMATS.iter().find(|format| extension.eq_ignore_ascii_case(format.0));
    let cause = "the name must end in .off, .obj, .ply, .stl, .pcd or .xyz, to give the format";
    format.map(|format| format.1).ok_or_else(|| Error::Format(cause.into()))
}
