//! The meshes in folders.

use std::fs;
use std::path::{Path, PathBuf};

use super::is_mesh_name;
use crate::base::{Error, Result};
use crate::io::file::in_file;

/// Those of `paths` that are files, and the meshes directly inside those that are folders.
pub fn mesh_files(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if !path.is_dir() {
            files.push(path.to_owned());
            continue;
        }
        let failed = |cause: String| in_file(path, Error::Io(cause));
        let entries =
            fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut inside: Vec<PathBuf> = entries.map_err(|error| failed(error.to_string()))?;
        // macOS leaves a hidden "._name.ply" beside each file that it copies to another system.
        let is_hidden = |file: &Path| {
            file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        inside.retain(|file| is_mesh_name(file) && !is_hidden(file));
        if inside.is_empty() {
            return Err(failed("holds no mesh file".into()));
        }
        inside.sort();
        files.extend(inside);
    }
    Ok(files)
}
