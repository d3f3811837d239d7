//! Matching all pairs of a collection, and the shape space that they span.
//!
//! A [`CollectionJob`] has three steps. It prepares each shape as a [`Specimen`]. It matches pairs,
//! each on its own, into [`PairResults`], which alone are stored and sent between machines. Then it
//! synchronises the pairs, so that they agree along cycles, fits a template to every shape, and
//! sums up in a [`Collection`].

mod alignment;
mod bendable;
mod confidence;
mod distances;
mod embedding;
pub(crate) mod fingerprint;
mod flags;
mod job;
mod pair;
mod pairs;
mod points;
mod procrustes;
mod records;
mod result;
mod rigid_matcher;
mod settings;
mod specimen;
mod summary;
mod synchronisation;
mod table;
mod tuning;

pub use distances::{Item, distance_matrix, pair_distances};
pub use job::CollectionJob;
pub(crate) use pair::reading::Reading;
pub(crate) use pair::survey::Survey;
pub use pairs::{all_pairs, require_pairs};
pub use points::MeshSource;
pub use records::PairResults;
pub use result::Collection;
pub(crate) use rigid_matcher::RigidMatcher;
pub use specimen::Specimen;
pub(crate) use tuning::survey::RIGHT_WITHIN;

use std::borrow::Cow;

use crate::base::{Result, memory};
use crate::geometry::Mesh;
use crate::options::Options;

/// Matches all pairs of `meshes`, and gives their shape space.
///
/// By default distances are Euclidean, size is removed and mirror images are allowed. A stop before
/// the last pair is done gives [`Error::Stopped`]; [`resume_collection`](crate::io::resume_collection)
/// keeps the finished pairs.
pub fn match_collection(meshes: &[Mesh], options: &Options) -> Result<Collection> {
    merge_pairs(meshes, &[], options)
}

/// The raw results of the listed `pairs` of `meshes`, as bytes for [`merge_pairs`].
///
/// They are filed under the shapes' content, not their numbers, so `meshes` need only hold those
/// that `pairs` names. The bytes of several calls may be joined in any order.
pub fn match_pairs(meshes: &[Mesh], pairs: &[[u32; 2]], options: &Options) -> Result<Vec<u8>> {
    let count = meshes.len();
    require_pairs(pairs, count, "shapes")?;
    let mut is_used = memory::filled(count, false)?;
    pairs.as_flattened().iter().for_each(|&shape| is_used[shape as usize] = true);
    let used: Vec<usize> = (0..count).filter(|&shape| is_used[shape]).collect();
    let mut job = CollectionJob::new(used.len(), pairs.len(), options)?;
    let shapes = job.prepare_meshes(meshes, &used)?;
    let mut renumbered = memory::with_capacity(pairs.len())?;
    let number = |shape: u32| used.partition_point(|&other| other < shape as usize) as u32;
    renumbered.extend(pairs.iter().map(|pair| pair.map(number)));
    job.match_pairs(&shapes, &renumbered, &|_| Ok(()))?;
    job.results.to_bytes()
}

/// As [`match_collection`], and with the same result, but it only matches the pairs that `known`
/// lacks. That holds the bytes of any calls of [`match_pairs`].
pub fn merge_pairs(meshes: &[Mesh], known: &[u8], options: &Options) -> Result<Collection> {
    whole_job(meshes, known, None, options)
}

/// As [`match_collection`], with the samples of `meshes[template]` as the corresponding points.
pub fn match_collection_with_template(
    meshes: &[Mesh],
    template: usize,
    options: &Options,
) -> Result<Collection> {
    whole_job(meshes, &[], Some(template), options)
}

fn whole_job(
    meshes: &[Mesh],
    known: &[u8],
    template: Option<usize>,
    options: &Options,
) -> Result<Collection> {
    let mut job = CollectionJob::for_all_pairs(meshes.len(), options)?;
    job.template = template;
    job.results.merge(known, &job.run)?;
    let shapes = job.prepare_meshes(meshes, &(0..meshes.len()).collect::<Vec<_>>())?;
    job.finish(shapes, &|at, _| Ok(Cow::Borrowed(&meshes[at])))
}
