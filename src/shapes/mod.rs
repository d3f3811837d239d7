//! Matching meshes and point clouds.
//!
//! Each shape is reduced to nodes and samples (`prepare`). The concave solver races many starts on
//! the samples (`search`), and the best becomes a map of every vertex (`refine`).
//! Incomplete shapes have a search of their own (`parts`). Wholes that fit badly may turn out
//! to be a part and a whole (`second_look`), or one may be fused to itself (`joins`).

mod answer;
mod atlas;
mod carry;
mod creature;
mod joins;
mod parts;
mod prepare;
mod refine;
mod result;
mod search;
mod second_look;
mod settings;
mod transfer;
mod tuning;
mod viewpoints;

pub use atlas::{FaceUv, NO_UV};
pub use carry::Carrier;
pub use creature::{Creature, creature};
pub(crate) use parts::placements;
pub use prepare::prepared::PreparedShape;
pub use prepare::sampled::{SampledKernel, sample_kernel};
pub use result::{Part, RunnerUp, ShapeMatch, VertexMap};
pub use transfer::transfer_points;
pub use viewpoints::{looking, viewpoints};

use self::prepare::pairing::Pairing;
use self::prepare::sampled::Sampled;
use self::search::{choice, paper};
use self::settings::ShapeSettings;
use crate::base::{Result, Run, or_if_stopped};
use crate::geometry::Mesh;
use crate::options::{Job, Options, Protocol};
use crate::registration::Deformation;
use crate::solve::Descent;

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
    let (settings, run) = (ShapeSettings::new(options)?, Job::MatchShapes.begin(options)?);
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
    let (settings, run) = (ShapeSettings::new(options)?, Job::MatchShapes.begin(options)?);
    let vertices = source.vertex_count() + target.vertex_count();
    run.require_memory("matching the shapes", memory(&settings, vertices, run.threads()))?;
    match_pair([source, target], options, true, &run)
}

/// As [`match_prepared`] within a running job that only needs the map. It spends no time on the
/// confidence of a `start`, or on looking for a part. A match that is cut short would pass for a
/// finished one, so a stop is an error.
pub fn match_within(
    shapes: [&PreparedShape; 2],
    options: &Options,
    run: &Run,
) -> Result<ShapeMatch> {
    let found = match_pair(shapes, options, false, &run.all_or_nothing())?;
    run.check().map(|()| found)
}

fn match_pair(
    shapes: [&PreparedShape; 2],
    options: &Options,
    doubt: bool,
    run: &Run,
) -> Result<ShapeMatch> {
    let settings = ShapeSettings::new(options)?;
    let pairing = Pairing::new(shapes, options, settings, run)?;
    // Once the job has stopped, there is no time for these.
    let meshes = [shapes[0].mesh(run)?, shapes[1].mesh(run)?];
    let searching = &run.part(0.0, 0.8);
    let mut decision = match settings.protocol {
        Protocol::Paper => paper::choose(&pairing, doubt, searching)?,
        Protocol::Full if pairing.are_wholes() => choice::choose(&pairing, doubt, searching)?,
        Protocol::Full => parts::choose(&pairing, searching)?,
    };
    let mut as_part = None;
    if doubt && settings.may_find_part {
        let found = second_look::as_part(&pairing, &mut decision, &run.part(0.8, 0.85));
        as_part = or_if_stopped(found, Some(None))?;
    }
    if doubt && settings.may_find_joins && as_part.is_none() {
        let found = joins::as_fused(&pairing, &decision, &run.part(0.85, 0.9));
        decision = or_if_stopped(found, Some(None))?.unwrap_or(decision);
    }
    let (pairing, decision) = as_part.unwrap_or((pairing, decision));
    answer::write_out(&pairing, meshes, decision, &run.part(0.9, 1.0))
}

/// The peak, in bytes, of matching prepared shapes with `vertices` between them.
fn memory(settings: &ShapeSettings, vertices: usize, threads: usize) -> f64 {
    let samples = settings.prepared_samples();
    let descents = threads.min(16) as f64 * Descent::bytes(samples, samples);
    let refinement = 4e3 * tuning::NODES.max(samples) as f64;
    let seeds = 4e4 * settings.most_seeds as f64;
    3.0 * Sampled::memory(samples)
        + descents
        + refinement
        + seeds.max(Deformation::BYTES)
        + 260.0 * vertices as f64
}
