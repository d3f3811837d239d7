//! What a collection takes beside its meshes, and its jobs.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use super::record::Record;
use super::shapes::Shapes;
use crate::base::{Error, Run};
use crate::collection::{CollectionJob, Specimen, all_pairs, match_pairs};
use crate::ffi::status::{Outcome, fail};
use crate::io::collection::{PairStore, write_surfaces};
use crate::io::write_collection;
use crate::options::Options;

#[derive(Clone, Default)]
pub struct Study {
    pub pairs: Arc<Vec<[u32; 2]>>,
    pub known: Arc<Vec<u8>>,
    pub folder: Option<PathBuf>,
    pub template: Option<usize>,
}

impl Study {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.pairs[..]) + self.known.len()
    }

    /// The job with what is known already, its store, and the prepared shapes.
    fn begin(
        &self,
        shapes: &Shapes,
        options: &Options,
    ) -> Outcome<(CollectionJob, Option<PairStore>, Vec<Specimen>)> {
        let meshes = shapes.meshes()?;
        let mut job = CollectionJob::for_all_pairs(meshes.len(), options)?;
        job.template = self.template;
        let unread = job.results.merge(&self.known, &job.run)?;
        if unread > 0 && job.results.is_empty() {
            fail!(PCGM_INVALID, "known holds {unread} bytes, but no result of match_pairs");
        }
        let open = |folder: &PathBuf| PairStore::open(folder.join("pairs"), &mut job);
        let store = self.folder.as_ref().map(open).transpose()?;
        let specimens = job.prepare_meshes(meshes, &Vec::from_iter(0..meshes.len()))?;
        Ok((job, store, specimens))
    }

    pub fn missing(&self, shapes: &Shapes, options: &Options) -> Outcome<Record> {
        let (job, _, specimens) = self.begin(shapes, options)?;
        let mut pairs = all_pairs(specimens.len())?;
        pairs.retain(|pair| !job.is_known(pair.map(|shape| &specimens[shape as usize])));
        Ok(Record::named("pairs", pairs))
    }

    pub fn match_pairs(&self, shapes: &Shapes, options: &Options) -> Outcome<Record> {
        Ok(Record::named("results", match_pairs(shapes.meshes()?, &self.pairs, options)?))
    }

    pub fn run(&self, shapes: &Shapes, options: &Options) -> Outcome<Record> {
        let (job, store, specimens) = self.begin(shapes, options)?;
        let (all, run) = (shapes.meshes()?, job.run.clone());
        let meshes = |at: usize, _: &Run| Ok(Cow::Borrowed(&all[at]));
        let mut collection = match store {
            Some(store) => store.finish(job, specimens, &meshes),
            None => job.finish(specimens, &meshes),
        }?;
        if let Some(folder) = &self.folder {
            write_collection(folder, &collection, &shapes.labels)?;
            match write_surfaces(folder, &collection, &shapes.labels, &meshes, &run) {
                Err(Error::Stopped(reason)) => collection.stop_reason = reason,
                written => written?,
            }
        }
        Ok(collection.into())
    }
}
