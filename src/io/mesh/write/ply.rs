//! Binary PLY, with UVs and textures as MeshLab has them.

use std::io::{self, Write};
use std::path::Path;

use super::images::Images;
use super::painted::Painted;
use crate::base::Result;
use crate::io::file::write_file;
use crate::io::mesh::appearance::Appearance;
use crate::io::mesh::frame::LPS_MARK;
use crate::io::mesh::material::Material;

pub(super) fn images<'a>(path: &'a Path, look: &'a Appearance) -> Images<'a> {
    Images::new(path, look.materials.iter().filter_map(Material::texture))
}

pub(super) fn write(path: &Path, painted: &Painted) -> Result<()> {
    let Painted { mesh, look } = painted;
    let (images, mut textures) = (images(path, look), Vec::new());
    images.copy()?;
    let mut number = |texture: &Path| {
        let name = images.name_of(texture);
        textures.iter().position(|known| *known == name).unwrap_or_else(|| {
            textures.push(name);
            textures.len() - 1
        }) as i32
    };
    let numbers: Vec<_> =
        look.materials.iter().map(|material| material.texture().map_or(-1, &mut number)).collect();
    let has_numbers = !textures.is_empty() && numbers.iter().any(|&number| number != 0);
    write_file(path, |file| {
        write_header(file, painted, &textures, has_numbers)?;
        for (at, vertex) in mesh.vertices.iter().enumerate() {
            file.write_all(vertex.map(f64::to_le_bytes).as_flattened())?;
            file.write_all(painted.colour_bytes(at).as_slice().as_flattened())?;
        }
        for (at, face) in mesh.faces.iter().enumerate() {
            file.write_all(&[3])?;
            file.write_all(face.map(u32::to_le_bytes).as_flattened())?;
            if let Some(uv) = look.uv.get(at) {
                file.write_all(&[6])?;
                let bytes = uv.map(|point| point.map(|x| (x as f32).to_le_bytes()));
                file.write_all(bytes.as_flattened().as_flattened())?;
            }
            if has_numbers {
                let number = numbers.get(look.material_of(at) as usize).unwrap_or(&-1);
                file.write_all(&number.to_le_bytes())?;
            }
        }
        Ok(())
    })
}

fn write_header(
    file: &mut dyn Write,
    Painted { mesh, look }: &Painted,
    textures: &[String],
    has_numbers: bool,
) -> io::Result<()> {
    writeln!(file, "ply\nformat binary_little_endian 1.0\ncomment {LPS_MARK}")?;
    textures.iter().try_for_each(|name| writeln!(file, "comment TextureFile {name}"))?;
    writeln!(file, "element vertex {}", mesh.vertices.len())?;
    writeln!(file, "property double x\nproperty double y\nproperty double z")?;
    if !look.colours.is_empty() {
        writeln!(file, "property uchar red\nproperty uchar green\nproperty uchar blue")?;
    }
    writeln!(file, "element face {}\nproperty list uchar int vertex_indices", mesh.faces.len())?;
    if !look.uv.is_empty() {
        writeln!(file, "property list uchar float texcoord")?;
    }
    if has_numbers {
        writeln!(file, "property int texnumber")?;
    }
    writeln!(file, "end_header")
}
