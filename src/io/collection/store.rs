//! A folder that keeps the finished pairs of a collection.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::base::{Error, Result};
use crate::collection::{Collection, CollectionJob, MeshSource, Specimen, all_pairs};
use crate::geometry::Mesh;
use crate::io::file::{failure_at, in_file, list, load, make_folder};
use crate::io::outputs::{Author, Outputs, new_file_in, tidy};
use crate::options::Options;

/// Every file with this ending is read. The number is the version of the format.
const ENDING: &str = ".v1.pairs";
const WHOLE: &str = "all";
const PART: &str = "part-";

/// As [`match_collection`](crate::match_collection), but each pair is kept in `folder` as soon as it
/// is done. After a stop or a kill, or with more shapes, a call only matches the missing pairs.
pub fn resume_collection(
    meshes: &[Mesh],
    folder: impl AsRef<Path>,
    options: &Options,
) -> Result<Collection> {
    let mut job = CollectionJob::for_all_pairs(meshes.len(), options)?;
    let store = PairStore::open(folder, &mut job)?;
    let shapes = job.prepare_meshes(meshes, &(0..meshes.len()).collect::<Vec<_>>())?;
    store.finish(job, shapes, &|at, _| Ok(Cow::Borrowed(&meshes[at])))
}

/// The files of pairs in one folder. Any number of jobs may add to it at once, each in its own file.
pub struct PairStore {
    folder: PathBuf,
    /// The files that jobs have added, and that were read.
    parts: Vec<PathBuf>,
    /// Made when the first pair is done.
    own_part: Mutex<Option<(File, PathBuf)>>,
}

impl PairStore {
    /// Makes `folder` if need be, and adds the pairs in it to the results of `job`.
    pub fn open(folder: impl AsRef<Path>, job: &mut CollectionJob) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        make_folder(&folder)?;
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut paths = list(&folder, |path| name(path).ends_with(ENDING))?;
        paths.iter().try_for_each(|path| merge(path, job).map(drop))?;
        paths.retain(|path| name(path).starts_with(PART));
        Ok(Self { folder, parts: paths, own_part: Mutex::default() })
    }

    /// Keeps `records` that were made elsewhere in `folder`.
    pub fn add(folder: &Path, records: &[u8]) -> Result<()> {
        make_folder(folder)?;
        let store = Self { folder: folder.into(), parts: Vec::new(), own_part: Mutex::default() };
        store.append(records).map_err(failure_at(folder))
    }

    /// Matches the missing ones of `pairs`, and keeps each as soon as it is done.
    pub fn match_pairs(
        &self,
        job: &mut CollectionJob,
        shapes: &[Specimen],
        pairs: &[[u32; 2]],
    ) -> Result<()> {
        job.match_pairs(shapes, pairs, &|record| {
            self.append(record).map_err(failure_at(&self.folder))
        })
    }

    /// Matches all missing pairs, gathers the folder's parts into one file, and finishes the job.
    pub fn finish(
        self,
        mut job: CollectionJob,
        shapes: Vec<Specimen>,
        meshes: MeshSource,
    ) -> Result<Collection> {
        self.match_pairs(&mut job, &shapes, &all_pairs(shapes.len())?)?;
        let Self { folder, mut parts, own_part } = self;
        let own_part = own_part.into_inner().unwrap_or_else(PoisonError::into_inner);
        parts.extend(own_part.map(|(_, path)| path));
        if !parts.is_empty() {
            // Another job may have finished meanwhile.
            let whole = folder.join(format!("{WHOLE}{ENDING}"));
            let is_sound = merge(&whole, &mut job)? == 0;
            let records = |file: &mut dyn Write| {
                job.results.records().try_for_each(|record| {
                    job.run.check().map_err(std::io::Error::other)?;
                    file.write_all(&record)
                })
            };
            let written = Outputs::of(Author::Study).write_store(&whole, is_sound, records);
            written.or_else(|error| job.run.check().and(Err(failure_at(&whole)(error))))?;
        }
        // One that cannot be removed only repeats what is now in the whole.
        parts.iter().for_each(|part| _ = fs::remove_file(part));
        tidy(&folder);
        job.finish(shapes, meshes)
    }

    fn append(&self, record: &[u8]) -> std::io::Result<()> {
        let mut own_part = self.own_part.lock().unwrap_or_else(PoisonError::into_inner);
        let (file, _) = match &mut *own_part {
            Some(part) => part,
            None => own_part.insert(new_file_in(&self.folder, PART, ENDING)?.keep()?),
        };
        file.write_all(record)
    }
}

/// Adds the pairs in the file `path` to those of `job`, and says how many bytes belong to none.
fn merge(path: &Path, job: &mut CollectionJob) -> Result<usize> {
    match load(path, &job.run).and_then(|bytes| job.results.merge(&bytes, &job.run)) {
        // A job that finishes removes the parts.
        Err(Error::Io(_)) if !path.exists() => Ok(0),
        merged => merged.map_err(|error| in_file(path, error)),
    }
}
