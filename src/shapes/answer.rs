//! From the chosen two-way map to the caller's result.

use super::prepare::pairing::Pairing;
use super::prepare::side::TwoWayMap;
use super::refine::dense::{rough_map, vertex_maps};
use super::refine::sureness::vertex_fits;
use super::result::{RunnerUp, ShapeMatch, VertexMap};
use super::search::choice::Decision;
use super::transfer::image_positions;
use crate::base::{Result, Run, StopReason, UNMATCHED, or_if_stopped};
use crate::geometry::Mesh;
use crate::options::Protocol;
use crate::problem::pairwise_value;
use crate::solve::Scored;

pub(super) fn write_out(
    pairing: &Pairing,
    [source, target]: [Mesh; 2],
    choice: Decision,
    run: &Run,
) -> Result<ShapeMatch> {
    let Decision { two_way, confidence, has_joins, mirror_fits_better, rivals, .. } = choice;
    run.report("mapping every vertex", 0.0);
    let pins = pins(pairing, &two_way);
    let is_one_sheet = pairing.are_wholes() && !has_joins;
    let [forth, reverse] = vertex_maps(pairing, &two_way, &pins, is_one_sheet, run)?;
    let sample_pairs = sample_pairs(pairing, &forth.map, run);
    let fits =
        run.check().and_then(|()| vertex_fits(pairing, [&forth, &reverse], two_way.mirrored, run));
    let mut vertex_confidence = or_if_stopped(fits, Some(vec![0.0; forth.map.len()]))?;
    vertex_confidence.iter_mut().for_each(|fit| *fit *= confidence);
    pairing.options.landmarks.iter().for_each(|pin| vertex_confidence[pin[0] as usize] = 1.0);
    let calm = &run.unstoppable();
    let as_runner_up = |rival: &Scored<TwoWayMap>| {
        Ok(RunnerUp {
            map: rough_map(&pairing.sides, &rival.map.maps[0], calm)?,
            mirrored: pairing.is_mirror_image(&rival.map),
            misfit: rival.cost.exp(),
        })
    };
    let images = image_positions(&forth, &target, calm)?;
    let VertexMap { map, faces, barycentric } = forth;
    let result = ShapeMatch {
        energy: energy_of(pairing, &sample_pairs, calm)?,
        stop_reason: run.stop_reason(),
        mirrored: pairing.is_mirror_image(&two_way),
        mirror_fits_better,
        confidence,
        vertex_confidence,
        part: pairing.settings.part,
        overlap: overlap(pairing, &two_way),
        runners_up: rivals.iter().map(as_runner_up).collect::<Result<_>>()?,
        source_report: pairing.sides[0].prepared.report(),
        target_report: pairing.sides[1].prepared.report(),
        map,
        faces,
        barycentric,
        reverse,
        sample_pairs,
        images,
        source,
        target,
    };
    run.report("mapping every vertex", 1.0);
    Ok(result)
}

fn overlap(pairing: &Pairing, two_way: &TwoWayMap) -> f64 {
    let shares = pairing.sides[0].shares(two_way.maps[0].len());
    let outside = shares.iter().zip(&two_way.maps[0]).filter(|pair| *pair.1 == UNMATCHED);
    (1.0 - outside.map(|(&share, _)| f64::from(share)).sum::<f64>()).max(0.0)
}

/// The caller's vertex at a `node` of side `own`.
fn vertex_at(pairing: &Pairing, own: usize, node: u32) -> u32 {
    pairing.sides[own].prepared.image_of_node(node as usize).0
}

/// The pairs of vertices that the map must hold: the landmarks, and the paper's own solution.
fn pins(pairing: &Pairing, two_way: &TwoWayMap) -> Vec<[u32; 2]> {
    let is_solution = pairing.settings.protocol == Protocol::Paper;
    let solved = (0..).zip(&two_way.maps[0]).filter(|_| is_solution);
    let solved = solved.map(|(i, &j)| [vertex_at(pairing, 0, i), vertex_at(pairing, 1, j)]);
    solved.chain(pairing.options.landmarks.iter().copied()).collect()
}

fn sample_pairs(pairing: &Pairing, map: &[u32], run: &Run) -> Vec<[u32; 2]> {
    // After a stop there is time for the energy of the first round's samples only.
    let stopped = run.stop_reason() != StopReason::Converged;
    let size = if stopped { pairing.settings.start_size } else { pairing.settings.samples };
    let sources = (0..pairing.sizes(size)[0] as u32).map(|node| vertex_at(pairing, 0, node));
    sources
        .map(|source| [source, map[source as usize]])
        .filter(|pair| pair[1] != UNMATCHED)
        .collect()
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
    let both = run.try_map(2, affinities)?;
    Ok(pairwise_value(&both[0], &both[1], pairing.options.energy, &identity))
}
