//! The probability that each vertex's image is near the truth, if the map as a whole is right.

use crate::base::{Result, Run, UNMATCHED, gather};
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::patches::Patches;
use crate::shapes::prepare::side::TwoWayMap;
use crate::shapes::result::VertexMap;
use crate::shapes::tuning::{COMPARED_SAMPLES, SIGN_RADIUS, VERTEX_WEIGHTS};
use crate::solve::{beyond_chance, weigh_signs};

/// What is measured at a node: the gap after a round trip, its slip from a rigid motion of its
/// surroundings, the change in its distances, how near a surface ends, and how flat it is.
type Measures = [f32; 5];

/// That of each of the caller's source vertices. It is 0 for one with no image.
pub(crate) fn vertex_fits(
    pairing: &Pairing,
    maps: [&VertexMap; 2],
    mirrored: bool,
    run: &Run,
) -> Result<Vec<f64>> {
    let shapes = pairing.shapes();
    let on_nodes = |own: usize| {
        let image = |node: usize| maps[own].map[shapes[own].image_of_node(node).0 as usize];
        (0..shapes[own].surface().count())
            .map(|node| shapes[1 - own].node_of(image(node)).unwrap_or(UNMATCHED))
            .collect()
    };
    let measures = measures(pairing, &TwoWayMap { maps: [0, 1].map(on_nodes), mirrored }, run)?;
    let usual = mean(measures.iter().flatten());
    let signs = |node: usize| {
        let around =
            shapes[0].surface().graph[node].iter().map(|edge| edge.0 as usize).chain([node]);
        let [trip, slip, change, cut, _] =
            mean(around.filter_map(|other| measures[other].as_ref()));
        let log = |length: f32| f64::from(length + 0.005).ln();
        [
            1.0,
            log(trip),
            log(slip),
            log(change),
            cut.into(),
            log(usual[2]),
            usual[4].into(),
            usual[3].into(),
        ]
    };
    let fit = |node: usize| beyond_chance(weigh_signs(signs(node), VERTEX_WEIGHTS));
    let fits = gather((0..measures.len()).map(fit), run)?;
    let of_vertex = |(vertex, &image): (u32, &u32)| {
        shapes[0]
            .node_of(vertex)
            .filter(|_| image != UNMATCHED)
            .map_or(0.0, |node| fits[node as usize])
    };
    gather((0..).zip(&maps[0].map).map(of_vertex), run)
}

fn mean<'a>(all: impl Iterator<Item = &'a Measures>) -> Measures {
    let (mut sums, mut count) = (Measures::default(), 1e-9);
    for measures in all {
        sums.iter_mut().zip(measures).for_each(|(sum, measure)| *sum += measure);
        count += 1.0;
    }
    sums.map(|sum| sum / count)
}

/// Those of each source node that has an image, at the target's area 1.
fn measures(pairing: &Pairing, two_way: &TwoWayMap, run: &Run) -> Result<Vec<Option<Measures>>> {
    let ([source, target], [forth, back]) = (&pairing.sides, &two_way.maps);
    let patches = Patches::new(source, SIGN_RADIUS * pairing.unit(), forth.len(), run)?;
    let pairs = two_way.pairs(0, &pairing.shares(pairing.node_counts()));
    let motions = patches.fit(source, target, &pairs, two_way.mirrored);
    let samples = (0..)
        .zip(forth)
        .take(COMPARED_SAMPLES.min(source.sampled.count()))
        .filter(|pair| *pair.1 != UNMATCHED);
    let samples: Vec<(u32, u32)> =
        samples.map(|(sample, &image)| (sample, target.sample_at(image))).collect();
    let is_cut = |node: usize| {
        source.prepared.outline.on_rim[node]
            || *target.prepared.outline.on_rim.get(forth[node] as usize).unwrap_or(&true)
    };
    let mut cuts: Vec<u32> = (0..forth.len())
        .filter(|&node| is_cut(node))
        .map(|node| source.sample_at(node as u32))
        .collect();
    cuts.sort_unstable();
    cuts.dedup();
    let measure = |node: usize| {
        let (image, own) = (forth[node], source.nodes[node]);
        let (found, expected) =
            (target.nodes.get(image as usize)?, patches.moved(source, &motions, node));
        let returned = source.nodes.get(back[image as usize] as usize);
        let (mut change, mut total) = (0.0, 1e-9);
        for &(sample, other) in &samples {
            let distance = source.distance(node as u32, sample);
            let weight = (1.0 + (distance / (3.0 * SIGN_RADIUS)).powi(2)).powi(-2);
            change += weight * (distance - target.distance(image, other)).abs();
            total += weight;
        }
        let around = &source.sampled.surface.graph[node];
        let to_cut =
            cuts.iter().map(|&cut| source.distance(node as u32, cut)).fold(f32::MAX, f32::min);
        let flatness: f32 =
            around.iter().map(|edge| source.nodes[edge.0 as usize].normal.dot(&own.normal)).sum();
        Some([
            returned.map_or(SIGN_RADIUS, |returned| (returned.position - own.position).norm()),
            (expected.position - found.position).norm(),
            change / total,
            (1.0 - to_cut / (2.0 * SIGN_RADIUS)).max(0.0),
            flatness / around.len().max(1) as f32,
        ])
    };
    gather((0..forth.len()).map(measure), run)
}
