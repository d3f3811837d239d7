//! Reading and writing a whole file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::outputs::rule;
use crate::base::{Error, Result, Run, memory};

/// The size of the largest file that is read.
pub const MOST_FILE_BYTES: u64 = 16_000_000_000;
/// Bytes read between two looks at the clock.
const PIECE: u64 = 1 << 20;

/// The bytes of a regular file.
pub(super) fn load(path: &Path, run: &Run) -> Result<Vec<u8>> {
    let failed = |error: std::io::Error| Error::Io(error.to_string());
    let metadata = fs::metadata(path).map_err(failed)?;
    // Opening a pipe can wait for ever, and a device may never end.
    if !metadata.is_file() {
        return Err(Error::Io("not a regular file".into()));
    }
    let size = metadata.len();
    if size > MOST_FILE_BYTES {
        return Err(Error::TooLarge(format!("{size} bytes, and the limit is {MOST_FILE_BYTES}")));
    }
    run.require_memory("reading it", size as f64)?;
    let mut bytes = memory::with_capacity(size.try_into().unwrap_or(usize::MAX))?;
    let mut file = File::open(path).map_err(failed)?.take(size);
    while file.by_ref().take(PIECE).read_to_end(&mut bytes).map_err(failed)? > 0 {
        run.check()?;
    }
    Ok(bytes)
}

/// Puts the file's name before the text of `error`.
pub(super) fn in_file(path: &Path, error: Error) -> Error {
    let named = |text: String| format!("{}: {text}", path.display());
    match error {
        Error::Io(text) => Error::Io(named(text)),
        Error::Format(text) => Error::Format(named(text)),
        Error::TooLarge(text) => Error::TooLarge(named(text)),
        Error::OutOfMemory(text) => Error::OutOfMemory(named(text)),
        other => other,
    }
}

/// Makes the system's error one that names `path`.
pub(super) fn failure_at(path: &Path) -> impl Fn(io::Error) -> Error {
    |error| in_file(path, Error::Io(error.to_string()))
}

/// Makes the folder `path`, and those above it, if need be.
pub(super) fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(failure_at(path))
}

/// The paths directly inside `folder` that are `wanted`, in the order of their names.
pub(super) fn list(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(failure_at(folder))?;
    paths.retain(|path| wanted(path));
    paths.sort();
    Ok(paths)
}

/// Writes what `content` gives it, under the rule for outputs. A file that was there stays whole
/// until the new one is.
pub fn write_file(
    path: impl AsRef<Path>,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    rule::write(path, content).map_err(failure_at(path))
}
