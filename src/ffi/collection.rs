//! What a collection takes beside its meshes.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use libc::c_char;

use super::handle::{State, pcgm_solver, with_idle};
use super::inputs::Input;
use super::meshes::Shapes;
use super::pointers;
use super::record::Record;
use super::status::{Outcome, fail, pcgm_status};
use super::view::{MatrixView, pcgm_matrix};
use crate::base::{Error, Run, memory};
use crate::collection::{CollectionJob, Specimen, all_pairs, match_pairs};
use crate::io::collection::{PairStore, write_surfaces};
use crate::io::{Label, write_collection};
use crate::options::Options;

#[derive(Clone, Default)]
pub(super) struct Study {
    pub pairs: Arc<Vec<[u32; 2]>>,
    known: Arc<Vec<u8>>,
    folder: Option<PathBuf>,
    template: Option<usize>,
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

/// Sets the k×2 pairs of slots that `pcgm_solver_match_pairs` matches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_pairs(
    solver: *mut pcgm_solver,
    pairs: *const pcgm_matrix,
) -> pcgm_status {
    let set = |state: &mut State| {
        let pairs = unsafe { MatrixView::new(pairs, "pairs") }?;
        state.problem.study.pairs = Arc::new(state.numbering.rows(&pairs, &state.copying())?);
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Hands `pcgm_solver_match_collection` the `results` of any calls of `pcgm_solver_match_pairs`,
/// joined in any order, so that it need not match those pairs. With no `length`, null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_known(
    solver: *mut pcgm_solver,
    results: *const u8,
    length: usize,
) -> pcgm_status {
    let set = |state: &mut State| {
        state.copying().require_memory("a copy of the known pairs", length as f64)?;
        let mut known = memory::with_capacity(length)?;
        if length > 0 {
            pointers::require(results, "results")?;
            known.extend_from_slice(unsafe { std::slice::from_raw_parts(results, length) });
        }
        state.problem.study.known = Arc::new(known);
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Has `pcgm_solver_match_collection` keep each finished pair in the folder `path`, go on from
/// those that are there, and write its tables, plots and meshes there. Null turns that off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_folder(
    solver: *mut pcgm_solver,
    path: *const c_char,
) -> pcgm_status {
    let set = |state: &mut State| {
        let folder = (!path.is_null()).then(|| unsafe { pointers::path(path) }).transpose()?;
        if folder.as_ref().is_some_and(|folder| folder.as_os_str().is_empty()) {
            fail!(PCGM_INVALID, "the folder's path is empty");
        }
        state.problem.study.folder = folder;
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Makes the samples of the mesh in `slot` the corresponding points of
/// `pcgm_solver_match_collection`. `SIZE_MAX` leaves the choice to the job again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_template(
    solver: *mut pcgm_solver,
    slot: usize,
) -> pcgm_status {
    let set = |state: &mut State| {
        state.problem.study.template = (slot != usize::MAX).then_some(slot);
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Labels the mesh in `slot` for the tables and the plot. Shapes of one `group` share a colour, and
/// are joined in the order of their `time`, which is NaN if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_label(
    solver: *mut pcgm_solver,
    slot: usize,
    name: *const c_char,
    group: *const c_char,
    time: f64,
) -> pcgm_status {
    let set = |state: &mut State| {
        let (name, group) =
            unsafe { (pointers::text(name, "name")?, pointers::text(group, "group")?) };
        if time.is_infinite() {
            fail!(PCGM_INVALID, "times{at} is {time}, but must be finite or NaN"; at = [slot]);
        }
        let time = (!time.is_nan()).then_some(time);
        match &mut state.problem.input {
            Input::Shapes(shapes) if slot < shapes.count() => {
                Arc::make_mut(shapes).labels[slot] =
                    Label { name: name.into(), group: group.into(), time };
                Ok(())
            }
            _ => fail!(PCGM_OUT_OF_ORDER, "slot is {slot}, which holds no mesh"),
        }
    };
    unsafe { with_idle(solver, set) }
}
