//! Collects a mesh's colours, UVs and materials as it is parsed. One that is damaged is missing, and
//! no error, since the geometry is of use without it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use super::appearance::Appearance;
use super::material::{self, Material};
use crate::base::{Result, Run, UNMATCHED, gather, memory};
use crate::geometry::Mesh;
use crate::io::text::{self, Text};

/// Further materials, and further libraries, are passed over.
const MOST_NAMES: usize = 10_000;
const NO_COLOUR: [f64; 3] = [f64::NAN; 3];

#[derive(Default)]
pub(super) struct Paint {
    colours: Vec<[f64; 3]>,
    face_colours: Vec<[f64; 3]>,
    /// The largest number in each of those two lists, or in an alpha, which tells their scale.
    brightest: [f64; 2],
    /// The points of the atlas.
    points: Vec<[f64; 2]>,
    /// For each face, the points at its corners.
    pub corners: Vec<[u32; 3]>,
    /// A point for each vertex, which serves where a face has none.
    vertex_points: Vec<[f64; 2]>,
    /// The names of OBJ's materials, each with its number.
    materials: HashMap<String, u32>,
    libraries: Vec<String>,
    /// The names of PLY's images.
    textures: Vec<String>,
    face_materials: Vec<u32>,
}

impl Paint {
    pub fn bytes(&self) -> usize {
        24 * (self.colours.len() + self.face_colours.len())
            + 16 * (self.points.len() + self.vertex_points.len())
            + 12 * self.corners.len()
            + 4 * self.face_materials.len()
    }

    /// What [`Self::finish`] adds to [`Self::bytes`].
    pub fn finished_bytes(&self, mesh: &Mesh) -> usize {
        let each_vertex = if self.colours.len() + self.face_colours.len() > 0 { 32 } else { 0 };
        let each_face = if self.corners.len() + self.vertex_points.len() > 0 { 52 } else { 0 };
        each_vertex * mesh.vertices.len() + each_face * mesh.faces.len()
    }

    /// `numbers` are a colour if there are three, or four with an alpha.
    pub fn colour_vertex(&mut self, vertex: usize, numbers: &[f64]) -> Result<()> {
        let Some(colour) = self.colour(0, numbers) else { return Ok(()) };
        put(&mut self.colours, vertex..vertex + 1, colour, NO_COLOUR)
    }

    pub fn colour_faces(&mut self, faces: Range<usize>, numbers: &[f64]) -> Result<()> {
        let Some(colour) = self.colour(1, numbers) else { return Ok(()) };
        put(&mut self.face_colours, faces, colour, NO_COLOUR)
    }

    fn colour(&mut self, list: usize, numbers: &[f64]) -> Option<[f64; 3]> {
        let (&[r, g, b] | &[r, g, b, _]) = numbers else { return None };
        numbers.iter().all(|number| number.is_finite()).then(|| {
            self.brightest[list] = numbers.iter().copied().fold(self.brightest[list], f64::max);
            [r, g, b]
        })
    }

    pub fn has_colours(&self) -> bool {
        !self.colours.is_empty()
    }

    pub fn point_count(&self) -> usize {
        self.points.len()
    }

    pub fn add_point(&mut self, point: [f64; 2]) -> Result<()> {
        memory::reserve(&mut self.points, 1).map(|()| self.points.push(point))
    }

    pub fn set_vertex_point(&mut self, vertex: usize, point: [f64; 2]) -> Result<()> {
        put(&mut self.vertex_points, vertex..vertex + 1, point, [f64::NAN; 2])
    }

    /// Gives the fan of `faces` the `points` at its polygon's corners, if there is one for each.
    pub fn set_polygon_points(&mut self, faces: Range<usize>, points: &[u32]) -> Result<()> {
        if points.len() == faces.len() + 2 && !points.contains(&UNMATCHED) {
            for (face, side) in faces.zip(points[1..].windows(2)) {
                let corners = [points[0], side[0], side[1]];
                put(&mut self.corners, face..face + 1, corners, [UNMATCHED; 3])?;
            }
        }
        Ok(())
    }

    pub fn add_library(&mut self, name: String) {
        if self.libraries.len() < MOST_NAMES && !self.libraries.contains(&name) {
            self.libraries.push(name);
        }
    }

    pub fn add_texture(&mut self, name: String) {
        if self.textures.len() < MOST_NAMES && !name.is_empty() {
            self.textures.push(name);
        }
    }

    /// The number of the material called `name`.
    pub fn material(&mut self, name: String) -> u32 {
        let next = self.materials.len();
        if name.is_empty() || (next == MOST_NAMES && !self.materials.contains_key(&name)) {
            return UNMATCHED;
        }
        *self.materials.entry(name).or_insert(next as u32)
    }

    pub fn set_material(&mut self, faces: Range<usize>, material: u32) -> Result<()> {
        put(&mut self.face_materials, faces, material, UNMATCHED)
    }

    /// The files that the mesh at `path` names are looked for from there.
    pub fn finish(mut self, mesh: &Mesh, path: &Path, run: &Run) -> Result<Appearance> {
        let materials = if mesh.faces.is_empty() { Vec::new() } else { self.materials(path, run)? };
        let mut face_materials = std::mem::take(&mut self.face_materials);
        if materials.is_empty() {
            face_materials.clear();
        } else if !face_materials.is_empty() {
            lengthen(&mut face_materials, mesh.faces.len(), UNMATCHED)?;
            let unknown = face_materials.iter_mut().filter(|at| **at as usize >= materials.len());
            unknown.for_each(|at| *at = UNMATCHED);
        }
        let has_points = self.corners.len() + self.vertex_points.len() > 0;
        let faces = mesh.faces.iter().enumerate().take(if has_points { usize::MAX } else { 0 });
        let mut uv = gather(faces.map(|(at, face)| self.uv(at, face)), run)?;
        if uv.iter().all(|face| face[0][0].is_nan()) {
            uv = Vec::new();
        }
        Ok(Appearance { colours: self.colours(mesh, run)?, uv, materials, face_materials })
    }

    fn materials(&self, path: &Path, run: &Run) -> Result<Vec<Material>> {
        let mut materials = vec![Material::default(); self.materials.len()];
        for (name, &at) in &self.materials {
            materials[at as usize] = Material::named(name);
        }
        for names in &self.libraries {
            material::define(&mut materials, names, path, run)?;
        }
        materials.extend(self.textures.iter().map(|x| Material::textured(material::find(x, path))));
        Ok(materials)
    }

    fn uv(&self, at: usize, face: &[u32; 3]) -> [[f64; 2]; 3] {
        let pick = |points: &[[f64; 2]], corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| points.get(corner as usize).copied());
            Some([a?, b?, c?]).filter(|uv| uv.as_flattened().iter().all(|x| x.is_finite()))
        };
        let own = self.corners.get(at).and_then(|corners| pick(&self.points, corners));
        own.or_else(|| pick(&self.vertex_points, face)).unwrap_or([[f64::NAN; 2]; 3])
    }

    fn colours(mut self, mesh: &Mesh, run: &Run) -> Result<Vec<[f64; 3]>> {
        let brightest = self.brightest[usize::from(self.colours.is_empty())];
        if self.colours.is_empty() && !self.face_colours.is_empty() {
            let mut sums: Vec<[f64; 4]> = memory::zeroed(mesh.vertices.len())?;
            for (step, (face, &[r, g, b])) in mesh.faces.iter().zip(&self.face_colours).enumerate()
            {
                run.check_at(step)?;
                for &corner in face.iter().filter(|_| !r.is_nan()) {
                    let sum = &mut sums[corner as usize];
                    *sum = [sum[0] + r, sum[1] + g, sum[2] + b, sum[3] + 1.0];
                }
            }
            self.colours = gather(sums.iter().map(|&[r, g, b, n]| [r / n, g / n, b / n]), run)?;
        }
        // Normals stand in the same place in some files, and are told by their signs.
        if self.colours.is_empty() || self.colours.as_flattened().iter().any(|&x| x < -0.01) {
            return Ok(Vec::new());
        }
        lengthen(&mut self.colours, mesh.vertices.len(), NO_COLOUR)?;
        self.colours.truncate(mesh.vertices.len());
        let white = match brightest {
            ..2.0 => 1.0,
            ..256.0 => 255.0,
            _ => 65535.0,
        };
        self.colours.as_flattened_mut().iter_mut().for_each(|x| *x = (*x / white).clamp(0.0, 1.0));
        Ok(self.colours)
    }
}

/// The words that are left on the line, as numbers or NaN, as far as they fit into `buffer`.
pub(super) fn numbers_left<'a>(text: &Text, buffer: &'a mut [f64]) -> &'a [f64] {
    let (mut ahead, mut count) = (text.clone(), 0);
    for (number, word) in buffer.iter_mut().zip(std::iter::from_fn(|| ahead.word())) {
        (*number, count) = (text::number(word).unwrap_or(f64::NAN), count + 1);
    }
    &buffer[..count]
}

fn put<T: Copy>(list: &mut Vec<T>, places: Range<usize>, value: T, blank: T) -> Result<()> {
    lengthen(list, places.end, blank).map(|()| list[places].fill(value))
}

fn lengthen<T: Copy>(list: &mut Vec<T>, length: usize, blank: T) -> Result<()> {
    let more = length.saturating_sub(list.len());
    memory::reserve(list, more).map(|()| list.extend(std::iter::repeat_n(blank, more)))
}
