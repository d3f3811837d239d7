use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::read::in_file;
use crate::base::{Error, Result, invalid};
use crate::geometry::Mesh;

/// Writes a binary PLY file with a red, green and blue for each vertex, in the mesh's order.
pub fn write_ply(path: impl AsRef<Path>, mesh: &Mesh, colours: &[[u8; 3]]) -> Result<()> {
    let (vertices, faces) = (mesh.vertices.len(), mesh.faces.len());
    if colours.len() != vertices {
        return Err(invalid!("there are {} colours for {vertices} vertices", colours.len()));
    }
    if let Some(at) = mesh.faces.iter().position(|f| f.iter().any(|&v| v as usize >= vertices)) {
        return Err(invalid!(
            "face {at} is {corners}, but there are {vertices} vertices"; corners = mesh.faces[at], at
        ));
    }
    write_file(path, |file| {
        writeln!(file, "ply\nformat binary_little_endian 1.0\nelement vertex {vertices}")?;
        writeln!(file, "property double x\nproperty double y\nproperty double z")?;
        writeln!(file, "property uchar red\nproperty uchar green\nproperty uchar blue")?;
        writeln!(file, "element face {faces}\nproperty list uchar int vertex_indices\nend_header")?;
        for (vertex, colour) in mesh.vertices.iter().zip(colours) {
            file.write_all(vertex.map(f64::to_le_bytes).as_flattened())?;
            file.write_all(colour)?;
        }
        for face in &mesh.faces {
            file.write_all(&[3])?;
            file.write_all(face.map(u32::to_le_bytes).as_flattened())?;
        }
        Ok(())
    })
}

/// Writes what `content` gives it. A file that was there stays whole until the new one is.
pub fn write_file(
    path: impl AsRef<Path>,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    replace(path, content).map_err(|error| in_file(path, Error::Io(error.to_string())))
}

fn replace(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut writer = BufWriter::new(file);
        content(&mut writer).and_then(|()| writer.flush())
    };
    let old = fs::metadata(path).ok();
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fill(&File::create(path)?);
    }
    // A link stays a link, and a file that may not be written stays as it is.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if old.is_some() {
        File::options().append(true).open(&path)?;
    }
    let draft = new_file_in(path.parent().unwrap_or(&path), ".pcgm-", ".part")?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    fill(draft.as_file())?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(&path).map(drop)?)
}

/// A file with a fresh name. It has the permissions of any new file, not a private one's.
pub(super) fn new_file_in(folder: &Path, start: &str, ending: &str) -> io::Result<NamedTempFile> {
    let mut names = tempfile::Builder::new();
    names.prefix(start).rand_bytes(12).suffix(ending).make_in(folder, |path| File::create_new(path))
}
