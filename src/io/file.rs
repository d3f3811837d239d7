//! Reading and writing a whole file.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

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

/// Writes what `content` gives it. A file that was there stays whole until the new one is.
pub fn write_file(
    path: impl AsRef<Path>,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    replace(path, content).map_err(failure_at(path))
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
