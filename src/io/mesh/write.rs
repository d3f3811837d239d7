use std::path::Path;

use super::frame::LPS_MARK;
use super::is_mesh_name;
use crate::base::{Result, invalid};
use crate::geometry::Mesh;
use crate::io::file::write_file;

/// Writes a binary PLY file in the mesh's order. `colours` has a red, a green and a blue for each
/// vertex, or is empty. The file is marked as being in LPS, and its name must not be that of
/// another format.
pub fn write_ply(path: impl AsRef<Path>, mesh: &Mesh, colours: &[[u8; 3]]) -> Result<()> {
    let path = path.as_ref();
    if is_mesh_name(path) && !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ply")) {
        return Err(invalid!("{} would hold PLY, so its name must end in .ply", path.display()));
    }
    let (vertices, faces) = (mesh.vertices.len(), mesh.faces.len());
    if colours.len() != vertices && !colours.is_empty() {
        return Err(invalid!("there are {} colours for {vertices} vertices", colours.len()));
    }
    if let Some(at) = mesh.faces.iter().position(|f| f.iter().any(|&v| v as usize >= vertices)) {
        return Err(invalid!(
            "face {at} is {corners}, but there are {vertices} vertices"; corners = mesh.faces[at], at
        ));
    }
    write_file(path, |file| {
        writeln!(file, "ply\nformat binary_little_endian 1.0\ncomment {LPS_MARK}")?;
        writeln!(file, "element vertex {vertices}")?;
        writeln!(file, "property double x\nproperty double y\nproperty double z")?;
        if !colours.is_empty() {
            writeln!(file, "property uchar red\nproperty uchar green\nproperty uchar blue")?;
        }
        writeln!(file, "element face {faces}\nproperty list uchar int vertex_indices\nend_header")?;
        for (at, vertex) in mesh.vertices.iter().enumerate() {
            file.write_all(vertex.map(f64::to_le_bytes).as_flattened())?;
            file.write_all(colours.get(at).map_or(&[], |colour| colour))?;
        }
        for face in &mesh.faces {
            file.write_all(&[3])?;
            file.write_all(face.map(u32::to_le_bytes).as_flattened())?;
        }
        Ok(())
    })
}
