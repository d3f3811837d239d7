//! A match of two shapes, from the caller's input to the caller's result.

use super::prepare::pairing::Pairing;
use super::prepare::prepared::PreparedShape;
use super::refine::dense::{rough_map, vertex_maps};
use super::result::{RunnerUp, ShapeMatch, VertexMap};
use super::search::choice::Choice;
use super::search::race::Contender;
use super::search::{choice, paper};
use super::settings::Settings;
use crate::base::{Result, Run, StopReason};
use crate::energy::pairwise_value;
use crate::geometry::Mesh;
use crate::options::{Job, Options, Protocol};

/// The lead over the runner-up, in the logarithm of the misfit, that gives a confidence of 1 − 1/e.
const CLEAR_LEAD: f32 = 0.05;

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
        preparing + settings.memory(vertices, run.threads()),
    )?;
    // The work on the nodes is the same at any size, and about that of 100,000 vertices.
    let share = 0.35 + 0.5 * vertices as f64 / (vertices as f64 + 2e5);
    let prepare = |s: usize| {
        let part = run.part(share * s as f64 / 2.0, share * (s + 1) as f64 / 2.0);
        PreparedShape::prepare(given[s].0, given[s].1, options, &part)
    };
    // Each keeps its own error, so that with two bad meshes the source's is always the one told.
    let shapes = run.try_map(2, |s| Ok(prepare(s)))?.into_iter().collect::<Result<Vec<_>>>()?;
    match_within([&shapes[0], &shapes[1]], options, &run.part(share, 1.0))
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
    run.require_memory("matching the shapes", settings.memory(vertices, run.threads()))?;
    match_within([source, target], options, &run)
}

/// As [`match_prepared`] within a running job.
pub fn match_within(
    shapes: [&PreparedShape; 2],
    options: &Options,
    run: &Run,
) -> Result<ShapeMatch> {
    let pairing = Pairing::new(shapes, options, run)?;
    let paper = pairing.settings.protocol == Protocol::Paper;
    let choose = if paper { paper::choose } else { choice::choose };
    let Choice { coupling, rivals } = choose(&pairing, &run.part(0.0, 0.9))?;

    run.report("mapping every vertex", 0.9);
    let vertex = |s: usize, node: u32| shapes[s].image_of_node(node as usize).0;
    let solved =
        (0..).zip(&coupling.maps[0]).filter(|_| paper).map(|(i, &j)| [vertex(0, i), vertex(1, j)]);
    let pins: Vec<[u32; 2]> = solved.chain(options.landmarks.iter().copied()).collect();
    let [VertexMap { map, faces, barycentric }, reverse] =
        vertex_maps(&pairing, &coupling, &pins, run)?;

    // After a stop there is time for the energy of the first round's samples only.
    let stopped = run.stop_reason() != StopReason::Converged;
    let size = if stopped { pairing.settings.start_size } else { pairing.settings.samples };
    let sources = (0..pairing.sizes(size)[0] as u32).map(|node| vertex(0, node));
    let sample_pairs: Vec<[u32; 2]> =
        sources.map(|source| [source, map[source as usize]]).collect();
    let calm = &run.unstoppable();
    let as_runner_up = |rival: &Contender| {
        let map = rough_map(&pairing.sides, &rival.map, calm)?;
        Ok(RunnerUp { map, mirrored: rival.mirrored, misfit: rival.score.exp().into() })
    };
    let searched = !stopped && options.start.is_none() && options.starts != Some(1);
    let unrivalled = if searched { f32::INFINITY } else { 0.0 };
    let lead = rivals.first().map_or(unrivalled, |rival| rival.score);
    let result = ShapeMatch {
        energy: energy_of(&pairing, &sample_pairs, calm)?,
        stop_reason: run.stop_reason(),
        mirrored: coupling.mirrored,
        confidence: (1.0 - (-lead / CLEAR_LEAD).exp()).into(),
        runners_up: rivals.iter().map(as_runner_up).collect::<Result<_>>()?,
        source_report: shapes[0].report(),
        target_report: shapes[1].report(),
        map,
        faces,
        barycentric,
        reverse,
        sample_pairs,
    };
    run.report("mapping every vertex", 1.0);
    Ok(result)
}

/// The energy of pairs of the caller's vertices, each taken at the node of its cell.
fn energy_of(pairing: &Pairing, pairs: &[[u32; 2]], run: &Run) -> Result<f64> {
    let affinities = |s: usize| {
        let side = &pairing.sides[s];
        let nodes: Vec<u32> =
            pairs.iter().map(|pair| side.prepared.node_of(pair[s]).unwrap_or(0)).collect();
        side.sampled.kernel_of(pairing.settings.kernel, &nodes, side.scale.into(), run)
    };
    let identity: Vec<u32> = (0..pairs.len() as u32).collect();
    Ok(pairwise_value(&affinities(0)?, &affinities(1)?, pairing.options.energy, &identity))
}
