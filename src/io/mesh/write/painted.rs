//! A mesh and an appearance that fit each other.

use std::path::Path;

use crate::base::{Error, Result, UNMATCHED, invalid};
use crate::geometry::Mesh;
use crate::io::mesh::appearance::Appearance;
use crate::io::mesh::material::Material;

/// No format can leave out the colour of some vertices, so they get this one.
const GREY: [f64; 3] = [170.0 / 255.0; 3];

pub(super) struct Painted<'a> {
    pub mesh: &'a Mesh,
    pub look: &'a Appearance,
}

impl<'a> Painted<'a> {
    pub fn new(mesh: &'a Mesh, look: &'a Appearance) -> Result<Self> {
        let (vertices, faces) = (mesh.vertices.len(), mesh.faces.len());
        for (count, what, wanted, owners) in [
            (look.colours.len(), "colours", vertices, "vertices"),
            (look.uv.len(), "rows of uv", faces, "faces"),
            (look.face_materials.len(), "face_materials", faces, "faces"),
        ] {
            if count != wanted && count != 0 {
                return Err(invalid!("there are {count} {what} for {wanted} {owners}"));
            }
        }
        mesh.require_corners()?;
        let colours = look.colours.as_flattened();
        if let Some(at) = colours.iter().position(|&x| !(x.is_nan() || (0.0..=1.0).contains(&x))) {
            let value = colours[at];
            return Err(
                invalid!("colours{at} is {value}, but must be from 0 to 1"; at = [at / 3, at % 3]),
            );
        }
        let count = look.materials.len();
        let is_unknown = |&material: &u32| material != UNMATCHED && material as usize >= count;
        if let Some(face) = look.face_materials.iter().position(is_unknown) {
            return Err(
                invalid!("face {face} has a material beyond the {count} that there are"; face),
            );
        }
        look.materials.iter().try_for_each(Material::require_plain_names)?;
        Ok(Self { mesh, look })
    }

    /// That of `vertex`, if the mesh has colours.
    pub fn colour(&self, vertex: usize) -> Option<[f64; 3]> {
        self.look.colours.get(vertex).copied().map(or_grey)
    }

    pub fn colour_bytes(&self, vertex: usize) -> Option<[u8; 3]> {
        self.look.colours.get(vertex).copied().map(colour_bytes)
    }

    pub fn has_texture(&self) -> bool {
        self.look.materials.iter().any(|material| material.texture().is_some())
    }
}

fn or_grey(colour: [f64; 3]) -> [f64; 3] {
    if colour.iter().any(|x| x.is_nan()) { GREY } else { colour }
}

pub fn colour_bytes(colour: [f64; 3]) -> [u8; 3] {
    or_grey(colour).map(|share| (255.0 * share).round() as u8)
}

/// That the format of the file at `path` has no place for `what`.
pub(super) fn cannot_hold(path: &Path, what: &str) -> Error {
    let format = path.extension().unwrap_or_default().to_string_lossy().to_uppercase();
    invalid!("{}: {format} cannot hold {what}; write .ply or .obj", path.display())
}
