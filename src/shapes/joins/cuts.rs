//! Where a fused shape is joined, and its distances with those places cut.

use crate::base::{Lists, Result, Run};
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::sampled::Sampled;
use crate::shapes::prepare::side::TwoWayMap;
use crate::shapes::tuning::joins::{CREASE, CREASE_WIDTH, CUT_TOLL, FOLD, TEAR};

/// The edges of side `own` whose ends `two_way` takes far apart, in sorted order.
pub(super) fn tears(pairing: &Pairing, two_way: &TwoWayMap, own: usize) -> Vec<[u32; 2]> {
    let (sampled, other) = (pairing.sides[own].sampled, &pairing.sides[1 - own]);
    let (map, limit) = (&two_way.maps[own], TEAR * pairing.unit());
    let cells = sampled.nearest_samples(map.len());
    let is_torn = |edge: &[u32; 2]| {
        let [a, b] = edge.map(|node| map[cells[node as usize] as usize]);
        other.distance(a, other.sample_at(b)).min(other.distance(b, other.sample_at(a))) > limit
    };
    let edges = sampled.surface.graph.entries().map(|(from, edge)| [from, edge.0]);
    let mut torn: Vec<_> = edges.filter(is_torn).collect();
    torn.sort_unstable();
    torn
}

/// `sampled` measured anew. The edges `torn`, and those that fold inward, are all but cut: a toll
/// lets nothing fall off. A path can cross a crease aslant and hardly fold, so it also pays `toll`
/// at each end of an edge that lies in one.
pub(super) fn with_tolls(
    sampled: &Sampled,
    torn: &[[u32; 2]],
    toll: f32,
    run: &Run,
) -> Result<Sampled> {
    let surface = &sampled.surface;
    // Twice the sine of half the angle by which the surface folds inward along an edge.
    let fold = |from: u32, to: u32| {
        let [from, to] = [from as usize, to as usize];
        let chord = (surface.positions[to] - surface.positions[from]).try_normalize(0.0);
        (surface.normals[from] - surface.normals[to]).dot(&chord.unwrap_or_default())
    };
    let toll_at = |node: u32| {
        let mut near = surface.graph[node as usize].iter().filter(|edge| edge.1 < CREASE_WIDTH);
        toll * f32::from(near.any(|edge| fold(node, edge.0) > CREASE))
    };
    let tolls: Vec<f32> = (0..surface.count() as u32).map(toll_at).collect();
    let tolled = |(from, &(to, length)): (u32, &(u32, f32))| {
        let is_cut = fold(from, to) > FOLD || torn.binary_search(&[from, to]).is_ok();
        let at_ends = tolls[from as usize] + tolls[to as usize];
        (from, (to, length + CUT_TOLL * f32::from(is_cut) + at_ends))
    };
    let graph = Lists::group(surface.count(), || surface.graph.entries().map(tolled), run)?;
    sampled.along(graph, run)
}
