use std::path::Path;

use pcgm::Error;

/// An error in the file `path`.
pub fn file_error(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Io(format!("{}: {cause}", path.display()))
}
