//! Finds out before the long work whether its results can be written.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::draft::new_draft;
use super::ledger::folder_of;
use super::rule::behind_links;
use crate::base::{Error, Result, invalid};
use crate::io::file::in_file;

/// What is the same for all names of one file.
#[derive(PartialEq, Eq, Hash)]
enum FileIdentity {
    #[cfg(unix)]
    Node(u64, u64),
    Path(PathBuf),
}

impl FileIdentity {
    fn of(path: &Path) -> Self {
        #[cfg(unix)]
        if let Ok(about) = fs::metadata(path) {
            use std::os::unix::fs::MetadataExt;
            return Self::Node(about.dev(), about.ino());
        }
        Self::Path(full_name(path))
    }
}

/// The one spelling of `path`, which need not exist.
fn full_name(path: &Path) -> PathBuf {
    let path = behind_links(path).unwrap_or_else(|_| path.into());
    let in_folder = || Some(fs::canonicalize(folder_of(&path)).ok()?.join(path.file_name()?));
    fs::canonicalize(&path).ok().or_else(in_folder).unwrap_or(path)
}

fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// Some files, such as the inputs of a job, under any of their names.
pub struct FileSet(HashSet<FileIdentity>);

impl FileSet {
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let present = paths.into_iter().filter(|path| path.as_ref().exists());
        Self(present.map(|path| FileIdentity::of(path.as_ref())).collect())
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains(&FileIdentity::of(path))
    }

    /// Fails if one of `outputs` is one of these inputs, or another output.
    pub fn require_apart(&self, outputs: &[impl AsRef<Path>]) -> Result<()> {
        let mut taken = HashSet::new();
        for output in outputs.iter().map(AsRef::as_ref).filter(|output| !is_device(output)) {
            if self.contains(output) {
                return Err(invalid!("{} is an input, and would be overwritten", output.display()));
            } else if !taken.insert(full_name(output)) {
                return Err(invalid!("{} is named for two outputs", output.display()));
            }
        }
        Ok(())
    }
}

/// Fails if one of `outputs` cannot be written.
pub fn require_writable(outputs: &[impl AsRef<Path>]) -> Result<()> {
    let mut tried = HashSet::new();
    for output in outputs.iter().map(AsRef::as_ref).filter(|output| !is_device(output)) {
        let refused = |cause: String| in_file(output, Error::Io(cause));
        let is_folder_name = output.to_string_lossy().ends_with(std::path::is_separator);
        if output.is_dir() || is_folder_name || output.file_name().is_none() {
            return Err(refused("is a folder, but must be a file".into()));
        }
        let mut attempt = || {
            let path = behind_links(output)?;
            if path.exists() {
                File::options().append(true).open(&path)?;
            }
            let folder = folder_of(&path);
            tried.insert(folder.clone()).then(|| new_draft(&folder)).transpose()
        };
        attempt().map_err(|error| refused(format!("cannot be written: {error}")))?;
    }
    Ok(())
}
