//! What a collection takes beside its meshes, and its jobs.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use super::record::Record;
use super::shapes::Shapes;
use crate::base::{Error, Run};
use crate::collection::{CollectionJob, Specimen, all_pairs, match_pairs};
use crate::ffi::status::{Outcome, fail};
use crate::io::collection::{PairStore, StudyFolder};
use crate::io::outputs::FileSet;
use crate::options::{Job, Options};

#[derive(Clone, Default)]
pub struct Study {
    pub pairs: Arc<Vec<[u32; 2]>>,
    pub known: Arc<Vec<u8>>,
    pub folder: Option<PathBuf>,
    /// The files that the meshes were read from.
    pub inputs: Vec<PathBuf>,
    pub template: Option<usize>,
}

/// A job with what is known already, and its prepared shapes.
struct Begun<'a> {
    job: CollectionJob,
    specimens: Vec<Specimen>,
    folder: Option<StudyFolder<'a>>,
    store: Option<PairStore>,
}

impl Study {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.pairs[..]) + self.known.len()
    }

    fn begin(&self, shapes: &Shapes, options: &Options) -> Outcome<Begun<'_>> {
        let meshes = shapes.meshes()?;
        let mut job = CollectionJob::for_all_pairs(meshes.len(), options)?;
        job.template = self.template;
        let unread = job.results.merge(&self.known, &job.run)?;
        if unread > 0 && job.results.is_empty() {
            fail!(PCGM_INVALID, "known holds {unread} bytes, but no result of match_pairs");
        }
        let open = |path| StudyFolder::open(path, &shapes.labels, FileSet::new(&self.inputs));
        let folder = self.folder.as_deref().map(open).transpose()?;
        let store = folder.as_ref().map(|folder| folder.pairs(&mut job)).transpose()?;
        let specimens = job.prepare_meshes(meshes, &Vec::from_iter(0..meshes.len()))?;
        Ok(Begun { job, specimens, folder, store })
    }

    pub fn missing(&self, shapes: &Shapes, options: &Options) -> Outcome<Record> {
        let Begun { job, specimens, .. } = self.begin(shapes, options)?;
        let mut pairs = all_pairs(specimens.len())?;
        pairs.retain(|pair| !job.is_known(pair.map(|shape| &specimens[shape as usize])));
        Ok(Record::named("pairs", pairs))
    }

    pub fn match_pairs(&self, shapes: &Shapes, options: &Options) -> Outcome<Record> {
        Ok(Record::named("results", match_pairs(shapes.meshes()?, &self.pairs, options)?))
    }

    /// Adds the known pairs to those in the folder.
    pub fn keep_pairs(&self, options: &Options) -> Outcome<Record> {
        Job::MatchCollection.begin(options)?;
        let Some(folder) = &self.folder else {
            fail!(PCGM_OUT_OF_ORDER, "keep_pairs needs a folder to be set");
        };
        Ok(StudyFolder::add_pairs(folder, &self.known).map(|()| Record::default())?)
    }

    pub fn run(&self, shapes: &Shapes, options: &Options) -> Outcome<Record> {
        let Begun { job, specimens, folder, store } = self.begin(shapes, options)?;
        let all = shapes.meshes()?;
        let meshes = |at: usize, _: &Run| Ok(Cow::Borrowed(&all[at]));
        let mut collection = match store {
            Some(store) => store.finish(job, specimens, &meshes),
            None => job.finish(specimens, &meshes),
        }?;
        match folder.map(|folder| folder.write(&collection, &shapes.labels, &meshes, options)) {
            Some(Err(Error::Stopped(reason))) => collection.stop_reason = reason,
            written => _ = written.transpose()?,
        }
        Ok(collection.into())
    }
}
