use std::path::Path;

use pcgm::{Error, Result};

/// An error in the file `path`.
pub fn file_error(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Io(format!("{}: {cause}", path.display()))
}

/// What `parse` makes of the file `path`, which may be a pipe. Its errors get the file's name.
pub fn read_file<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let bytes = std::fs::read(path).map_err(|error| file_error(path, error))?;
    parse(&bytes).map_err(|error| file_error(path, error))
}
