//! Finds out before the long work whether its results can be written.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use pcgm::Result;

use crate::errors::file_error;

/// Fails if one of `outputs` is not named for its `format`.
pub fn require_ending(outputs: &[&Path], format: &str) -> Result<()> {
    let is_named =
        |path: &&&Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(format));
    match outputs.iter().find(|path| !is_named(path)) {
        Some(path) => Err(file_error(path, format_args!("the name must end in .{format}"))),
        None => Ok(()),
    }
}

/// Fails if one of `outputs` cannot be written, or is an input or another output.
pub fn require_writable<'a>(
    outputs: &[impl AsRef<Path>],
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let inputs: Vec<PathBuf> =
        inputs.into_iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
    let mut taken = Vec::new();
    for output in outputs.iter().map(AsRef::as_ref) {
        let failed =
            |error: std::io::Error| file_error(output, format_args!("cannot be written: {error}"));
        let is_folder_name =
            output.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
        let Some(name) = output.file_name().filter(|_| !output.is_dir() && !is_folder_name) else {
            return Err(file_error(output, "is a folder, but must be a file"));
        };
        if output.exists() && !output.is_file() {
            continue;
        }
        let in_folder = || Ok(fs::canonicalize(output.with_file_name("."))?.join(name));
        let path = fs::canonicalize(output).or_else(|_| in_folder()).map_err(failed)?;
        if inputs.contains(&path) {
            return Err(file_error(output, "is an input, and would be overwritten"));
        } else if taken.contains(&path) {
            return Err(file_error(output, "is named for two outputs"));
        } else if path.exists() {
            File::options().append(true).open(&path).map_err(failed)?;
        }
        tempfile::tempfile_in(path.with_file_name(".")).map_err(failed)?;
        taken.push(path);
    }
    Ok(())
}
