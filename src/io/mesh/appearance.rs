//! What a mesh file holds beside the geometry.

use std::path::Path;

use super::material::Material;
use crate::base::{Matrix, Result, Run, UNMATCHED, gather};
use crate::shapes::{Carrier, FaceUv, NO_UV};

/// The colours, the UVs and the materials of a mesh. Each list is empty if the mesh has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Appearance {
    /// The red, green and blue of each vertex, from 0 to 1, or NaN where it has no colour.
    pub colours: Vec<[f64; 3]>,
    /// The u and v at the three corners of each face, or NaN where it has none.
    pub uv: Vec<FaceUv>,
    /// What the faces are made of.
    pub materials: Vec<Material>,
    /// Each face's place in `materials`, or [`UNMATCHED`]. If this is empty, all have the first.
    pub face_materials: Vec<u32>,
}

impl Appearance {
    /// The image that the UVs refer to, if there is exactly one.
    pub fn texture(&self) -> Option<&Path> {
        let mut textures = self.materials.iter().filter_map(Material::texture);
        textures.next().filter(|&first| textures.all(|other| other == first))
    }

    /// All of it on the other shape of a match. A cloud gets only the colours.
    pub fn carried(&self, carrier: &Carrier) -> Result<Self> {
        let (mut carried, run) = (Self::default(), &Run::serial());
        if !self.colours.is_empty() {
            let colours = Matrix::from_fn(self.colours.len(), 3, |i, j| self.colours[i][j])?;
            let colours = carrier.carry(&colours)?;
            carried.colours = gather(colours.values().as_chunks().0.iter().copied(), run)?;
        }
        if carrier.has_faces() && !(self.uv.is_empty() && self.materials.is_empty()) {
            let blank = self.face_materials.iter().filter(|_| self.uv.is_empty());
            let blank = gather(blank.map(|_| NO_UV), run)?;
            let uv = if self.uv.is_empty() { &blank } else { &self.uv };
            if !uv.is_empty() {
                let (uv, faces) = carrier.carry_faces(uv, &self.face_materials, run)?;
                let material = |&face: &u32| self.material_of(face as usize);
                let materials = faces.iter().filter(|_| !self.face_materials.is_empty());
                carried.face_materials = gather(materials.map(material), run)?;
                carried.uv = if self.uv.is_empty() { Vec::new() } else { uv };
            }
            carried.materials = self.materials.clone();
        }
        Ok(carried)
    }

    pub(super) fn material_of(&self, face: usize) -> u32 {
        let default = if self.face_materials.is_empty() { 0 } else { UNMATCHED };
        self.face_materials.get(face).copied().unwrap_or(default)
    }
}
