//! Matching meshes and point clouds.
//!
//! Each shape is reduced to nodes and samples (`prepare`). The concave solver races many starts on
//! the samples (`search`), and the best becomes a map of every vertex (`refine`).

mod answer;
mod creature;
mod prepare;
mod refine;
mod result;
mod search;
mod settings;
mod transfer;
mod tuning;

pub use creature::{Creature, creature};
pub use prepare::prepared::PreparedShape;
pub use prepare::sampled::{SampledKernel, sample_kernel};
pub use result::{RunnerUp, ShapeMatch, VertexMap};
pub use transfer::transfer_points;

use self::prepare::pairing::Pairing;
use self::prepare::sampled::Sampled;
use self::search::{choice, paper};
use self::settings::Settings;
use crate::base::{Result, Run};
use crate::descent::Descent;
use crate::geometry::{Deformation, Mesh};
use crate::options::{Job, Options, Protocol};

/// The correspondence of two meshes or point clouds.
///
/// ```
/// let pair = pcgm::creature(2000)?;
/// let found = pcgm::match_shapes(&pair.source, &pair.target, &pcgm::Options::default())?;
/// assert_eq!(found.map.len(), pair.source.vertices.len());
/// assert!(!found.mirrored);
/// # Ok::<(), pcgm::Error>(())
/// ```
pub fn match_shapes(source: &Mesh, target: &Mesh, options: &Options) -> Result<ShapeMatch> {
    let (settings, run) = (Settings::new(options)?, Job::MatchShapes.begin(options)?);
    let given = [(source, "source"), (target, "target")];
    let vertices = source.vertices.len() + target.vertices.len();
    let preparing: f64 = given.iter().map(|(mesh, _)| PreparedShape::memory(mesh, &settings)).sum();
    run.require_memory(
        "matching the shapes",
        preparing + memory(&settings, vertices, run.threads()),
    )?;
    // The work on the nodes is the same at any size, and about that of 100,000 vertices.
    let share = 0.35 + 0.5 * vertices as f64 / (vertices as f64 + 2e5);
    let prepare = |s: usize| {
        let part = run.part(share * s as f64 / 2.0, share * (s + 1) as f64 / 2.0);
        PreparedShape::prepare(given[s].0, given[s].1, options, &part)
    };
    // Each keeps its own error, so that with two bad meshes the source's is always the one told.
    let shapes = run.try_map(2, |s| Ok(prepare(s)))?.into_iter().collect::<Result<Vec<_>>>()?;
    match_pair([&shapes[0], &shapes[1]], options, true, &run.part(share, 1.0))
}

/// As [`match_shapes`], for shapes that are prepared already.
pub fn match_prepared(
    source: &PreparedShape,
    target: &PreparedShape,
    options: &Options,
) -> Result<ShapeMatch> {
    let options = &Options { metric: options.metric.or(Some(source.metric())), ..options.clone() };
    let (settings, run) = (Settings::new(options)?, Job::MatchShapes.begin(options)?);
    let vertices = source.vertex_count() + target.vertex_count();
    run.require_memory("matching the shapes", memory(&settings, vertices, run.threads()))?;
    match_pair([source, target], options, true, &run)
}

/// As [`match_prepared`] within a running job that only needs the map. It spends no time on the
/// confidence of a `start`.
pub fn match_within(
    shapes: [&PreparedShape; 2],
    options: &Options,
    run: &Run,
) -> Result<ShapeMatch> {
    match_pair(shapes, options, false, run)
}

fn match_pair(
    shapes: [&PreparedShape; 2],
    options: &Options,
    doubt: bool,
    run: &Run,
) -> Result<ShapeMatch> {
    let pairing = Pairing::new(shapes, options, run)?;
    let choice = match pairing.settings.protocol {
        Protocol::Full => choice::choose(&pairing, doubt, &run.part(0.0, 0.9))?,
        Protocol::Paper => paper::choose(&pairing, doubt, &run.part(0.0, 0.9))?,
    };
    answer::write_out(&pairing, choice, &run.part(0.9, 1.0))
}

/// The peak, in bytes, of matching prepared shapes with `vertices` between them.
fn memory(settings: &Settings, vertices: usize, threads: usize) -> f64 {
    let samples = settings.prepared_samples();
    let descents = threads.min(16) as f64 * Descent::bytes(samples, samples);
    let refinement = 4e3 * tuning::NODES.max(samples) as f64;
    2.0 * Sampled::memory(samples)
        + descents
        + refinement.max(Deformation::BYTES)
        + 260.0 * vertices as f64
}
