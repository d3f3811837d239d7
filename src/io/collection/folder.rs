//! The folder of a study, as every front end writes it.

use std::path::{Path, PathBuf};

use super::label::Label;
use super::store::PairStore;
use super::surfaces::{ALIGNED, PICTURES, surface_files, write_surfaces};
use super::{tables, unlisted};
use crate::base::{Result, StopReason};
use crate::collection::{Collection, CollectionJob, MeshSource};
use crate::io::file::{list, make_folder};
use crate::io::outputs::{Author, FileSet, Notice, Origin, Outputs};
use crate::io::outputs::{origin_of, require_writable, tidy};
use crate::options::Options;

const PAIRS: &str = "pairs";

/// Writes the tables and the plots of `collection` into `folder`, with a label for each shape.
/// Those of a collection that was cut short replace no others but their like.
pub fn write_collection(
    folder: impl AsRef<Path>,
    collection: &Collection,
    labels: &[Label],
) -> Result<()> {
    write_tables(folder.as_ref(), collection, labels).map(drop)
}

/// Says whether it wrote them.
fn write_tables(folder: &Path, found: &Collection, labels: &[Label]) -> Result<bool> {
    let is_rough = found.stop_reason != StopReason::Converged;
    let outputs = Outputs::of(if is_rough { Author::RoughStudy } else { Author::Study });
    let is_better = |name| {
        !matches!(
            origin_of(&folder.join(name)),
            Origin::Blank | Origin::Written(Author::RoughStudy)
        )
    };
    if is_rough && tables::collection_files().any(is_better) {
        outputs.tell(Notice::NotWritten(folder.into()));
        return Ok(false);
    }
    outputs.write(|| tables::write_collection(folder, found, labels)).map(|()| true)
}

/// A folder that has been found fit for a study's files.
pub struct StudyFolder<'a> {
    path: &'a Path,
    inputs: FileSet,
}

impl<'a> StudyFolder<'a> {
    /// Makes the folder, unless a file of the shapes with these `labels` would be one of `inputs`.
    pub fn open(path: &'a Path, labels: &[Label], inputs: FileSet) -> Result<Self> {
        let names = tables::collection_files().map(PathBuf::from).chain(surface_files(labels));
        let files: Vec<_> = names.map(|name| path.join(name)).collect();
        inputs.require_apart(&files)?;
        make_folder(path)?;
        make_folder(&path.join(ALIGNED))?;
        require_writable(&files).map(|()| Self { path, inputs })
    }

    /// Keeps `records` of pairs that were matched elsewhere in the folder `path`.
    pub fn add_pairs(path: &Path, records: &[u8]) -> Result<()> {
        PairStore::add(&path.join(PAIRS), records)
    }

    /// Adds the stored pairs to the results of `job`.
    pub fn pairs(&self, job: &mut CollectionJob) -> Result<PairStore> {
        PairStore::open(self.path.join(PAIRS), job)
    }

    /// Writes all that there is of `found`, and says whether it wrote anything.
    pub fn write(
        &self,
        found: &Collection,
        labels: &[Label],
        meshes: MeshSource,
        options: &Options,
    ) -> Result<bool> {
        if found.stop_reason != StopReason::Converged {
            return write_tables(self.path, found, labels);
        }
        // A time limit must not leave half of one study and half of another.
        let run = Options { time_limit: None, ..options.clone() }.begin()?;
        run.report("writing meshes", 1.0);
        let (outputs, aligned) = (Outputs::of(Author::Study), self.path.join(ALIGNED));
        unlisted::settle(self.path, labels, meshes, &self.inputs, &run)?;
        write_tables(self.path, found, labels)?;
        write_surfaces(self.path, found, labels, meshes, &outputs, &run)?;

        let current = FileSet::new(surface_files(labels).iter().map(|name| self.path.join(name)));
        let pictures = PICTURES.iter().skip(found.scores.cols()).map(|name| self.path.join(name));
        let former = list(&aligned, |file| !current.contains(file))?.into_iter().chain(pictures);
        former.filter(|file| !self.inputs.contains(file)).for_each(|file| outputs.remove(&file));
        [self.path, &aligned].into_iter().for_each(tidy);
        Ok(true)
    }
}
