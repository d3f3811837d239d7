//! Finds out before the long work whether its results are named for their formats.

use std::path::Path;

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
