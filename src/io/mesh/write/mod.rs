//! Writing meshes. Each file is marked as being in LPS.

mod images;
mod obj;
mod off;
mod painted;
mod ply;
mod stl;

use std::path::{Path, PathBuf};

use self::painted::Painted;
pub use self::painted::colour_bytes;
use super::appearance::Appearance;
use super::is_mesh_name;
use crate::base::{Result, Run, gather, invalid};
use crate::geometry::Mesh;

/// The formats that are written.
#[derive(Clone, Copy, PartialEq)]
pub enum MeshFormat {
    Ply,
    Obj,
    Off,
    Stl,
}

impl MeshFormat {
    /// The one that `path` is named for.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("ply") => Ok(Self::Ply),
            Some("obj") => Ok(Self::Obj),
            Some("off") => Ok(Self::Off),
            Some("stl") => Ok(Self::Stl),
            _ => Err(invalid!("{}: the name must end in .ply, .obj, .off or .stl", path.display())),
        }
    }

    pub fn holds_colours(self) -> bool {
        self != Self::Stl
    }

    /// Whether it holds UVs with seams, and names their image.
    pub fn holds_textures(self) -> bool {
        matches!(self, Self::Ply | Self::Obj)
    }

    /// The files that are written beside the mesh at `path`.
    pub fn files_beside(self, path: &Path, look: &Appearance) -> Vec<PathBuf> {
        match self {
            Self::Obj if !look.materials.is_empty() => obj::images(path, look)
                .copies
                .into_values()
                .chain([obj::library_of(path)])
                .collect(),
            Self::Ply => ply::images(path, look).copies.into_values().collect(),
            _ => Vec::new(),
        }
    }
}

/// Writes a PLY, OBJ, OFF or STL file, as its extension says, in the mesh's order. What the format
/// cannot hold is an error. The materials of an OBJ go into a `.mtl` file of the same name, and
/// an image outside the file's folder is copied beside it.
pub fn write_mesh(path: impl AsRef<Path>, mesh: &Mesh, appearance: &Appearance) -> Result<()> {
    let path = path.as_ref();
    let write = match MeshFormat::of(path)? {
        MeshFormat::Ply => ply::write,
        MeshFormat::Obj => obj::write,
        MeshFormat::Off => off::write,
        MeshFormat::Stl => stl::write,
    };
    write(path, &Painted::new(mesh, appearance)?)
}

/// Writes a binary PLY file in the mesh's order. `colours` has a red, a green and a blue for each
/// vertex, or is empty. The file is marked as being in LPS, and its name must not be that of
/// another format.
pub fn write_ply(path: impl AsRef<Path>, mesh: &Mesh, colours: &[[u8; 3]]) -> Result<()> {
    let path = path.as_ref();
    if is_mesh_name(path) && !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ply")) {
        return Err(invalid!("{} would hold PLY, so its name must end in .ply", path.display()));
    }
    let shares = colours.iter().map(|colour| colour.map(|byte| f64::from(byte) / 255.0));
    let appearance = Appearance { colours: gather(shares, &Run::serial())?, ..Default::default() };
    ply::write(path, &Painted::new(mesh, &appearance)?)
}
