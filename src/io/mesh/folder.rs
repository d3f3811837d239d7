//! The meshes in folders.

use std::path::{Path, PathBuf};

use super::is_mesh_name;
use crate::base::{Error, Result};
use crate::io::file::{in_file, list};
use crate::io::outputs::{Author, origin_of};

/// The one mesh that a study writes directly into its folder.
pub const MEAN_SHAPE: &str = "mean_shape.ply";

/// Those of `paths` that are files, and the meshes directly inside those that are folders.
pub fn mesh_files(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let found = if path.is_dir() { meshes_in(path)? } else { vec![path.to_owned()] };
        if found.is_empty() {
            return Err(in_file(path, Error::Io("holds no mesh file".into())));
        }
        files.extend(found);
    }
    Ok(files)
}

/// The mesh files directly inside `folder`, in the order of their names.
pub fn meshes_in(folder: &Path) -> Result<Vec<PathBuf>> {
    // macOS leaves a hidden "._name.ply" beside each file that it copies to another system.
    let is_hidden = |file: &Path| {
        file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    // A study may be written into the folder of its specimens.
    let is_mean_shape = |file: &Path| {
        file.ends_with(MEAN_SHAPE)
            && folder.join("pairs").is_dir()
            && folder.join("pca.csv").is_file()
            && origin_of(file).may_be_written_by(Author::Study)
    };
    list(folder, |file| is_mesh_name(file) && !is_hidden(file) && !is_mean_shape(file))
}
