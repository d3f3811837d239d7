//! A file that is written under another name, so that its own only ever holds a whole one.

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

const START: &str = ".pcgm-";
const ENDING: &str = ".part";

/// Gives `file` all that `content` writes.
pub fn fill(
    file: impl Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    content(&mut writer).and_then(|()| writer.flush())
}

/// An empty draft. It is locked while it lives, which tells it from one that a kill has left.
pub fn new_draft(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        let draft = new_file_in(folder, START, ENDING)?;
        // Until it was locked, another process could take it for abandoned.
        let is_taken = matches!(draft.as_file().try_lock(), Err(TryLockError::WouldBlock));
        if !is_taken && draft.path().exists() {
            return Ok(draft);
        }
    }
}

/// Removes the file `name` if it is a draft that no process is writing.
pub fn remove_if_abandoned(folder: &Path, name: &OsStr) {
    let is_draft = name.to_str().is_some_and(|x| x.starts_with(START) && x.ends_with(ENDING));
    let path = folder.join(name);
    if is_draft
        && fs::symlink_metadata(&path).is_ok_and(|about| about.is_file())
        && let Ok(file) = File::options().write(true).open(&path)
        && file.try_lock().is_ok()
    {
        _ = fs::remove_file(&path);
    }
}

/// A file with a fresh name. It has the permissions of any new file, not a private one's.
pub fn new_file_in(folder: &Path, start: &str, ending: &str) -> io::Result<NamedTempFile> {
    let mut names = tempfile::Builder::new();
    names.prefix(start).rand_bytes(12).suffix(ending).make_in(folder, |path| File::create_new(path))
}
