//! From maps between nodes to maps of every vertex.

use super::charts::Charts;
use super::copy::exact_map;
use super::detail::fit_detail;
use super::fitted::fitted_images;
use crate::base::{Result, Run, UNMATCHED, gather, memory, or_if_stopped};
use crate::geometry::{Location, Locator, unfold};
use crate::options::Metric;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::prepared::Image;
use crate::shapes::prepare::side::{Side, TwoWayMap};
use crate::shapes::result::VertexMap;
use crate::shapes::tuning::skin::MOST_VERTICES;

const NO_IMAGE: Image = (UNMATCHED, UNMATCHED, [0.0; 3]);

/// The maps from the source and from the target, with each pair of vertices in `pins` held. If the
/// job stops, each vertex goes where its node does. With `may_fit`, one whole surface is fitted
/// onto the other.
pub(crate) fn vertex_maps(
    pairing: &Pairing,
    two_way: &TwoWayMap,
    pins: &[[u32; 2]],
    may_fit: bool,
    run: &Run,
) -> Result<[VertexMap; 2]> {
    let sides = &pairing.sides;
    let maps = [0, 1].map(|own| on_all_nodes(&sides[own], &two_way.maps[own]));
    let two_way = TwoWayMap { maps, mirrored: two_way.mirrored };
    let fit = may_fit.then_some(pairing.settings.metric);
    let smooth = run.try_map(2, |own| smooth_map(sides, &two_way, own, pins, fit, run));
    if let Ok(maps) = or_if_stopped(smooth, Some(Vec::new()))?.try_into() {
        return Ok(maps);
    }
    let rough = |own: usize| {
        let (from, to) = (sides[own].prepared, sides[1 - own].prepared);
        let image = |&node: &u32| {
            if node == UNMATCHED { NO_IMAGE } else { to.image_of_node(node as usize) }
        };
        let images: Vec<Image> = two_way.maps[own].iter().map(image).collect();
        let image = |vertex| from.node_of(vertex).map_or(NO_IMAGE, |node| images[node as usize]);
        let mut map = collect(from.vertex_count(), image, &run.unstoppable())?;
        pins.iter().for_each(|pin| map.map[pin[own] as usize] = pin[1 - own]);
        Ok(map)
    };
    Ok([rough(0)?, rough(1)?])
}

/// Each source vertex's image, when it goes where its nearest sample does under `map`.
pub(crate) fn rough_map(sides: &[Side; 2], map: &[u32], run: &Run) -> Result<Vec<u32>> {
    let (source, target) = (sides[0].prepared, sides[1].prepared);
    let nodes = on_all_nodes(&sides[0], map);
    let images: Vec<u32> = nodes
        .iter()
        .map(|&node| if node == UNMATCHED { node } else { target.image_of_node(node as usize).0 })
        .collect();
    let image = |vertex| source.node_of(vertex).map_or(UNMATCHED, |node| images[node as usize]);
    gather((0..source.vertex_count() as u32).map(image), run)
}

fn on_all_nodes(side: &Side, map: &[u32]) -> Vec<u32> {
    side.sampled.nearest_samples(map.len()).iter().map(|&sample| map[sample as usize]).collect()
}

fn smooth_map(
    sides: &[Side; 2],
    two_way: &TwoWayMap,
    own: usize,
    pins: &[[u32; 2]],
    fit: Option<Metric>,
    run: &Run,
) -> Result<VertexMap> {
    let (from, to) = (sides[own].prepared, sides[1 - own].prepared);
    if fit.is_some()
        && let Some(exact) = exact_map([from, to], &two_way.maps[own], run)?
    {
        return Ok(exact);
    }
    let locator = Locator::new(&to.shape, run)?;
    let mut images = if let Some(metric) = fit {
        let fitted = fitted_images([from, to], &two_way.maps[own], metric, run)?;
        let mut locations = match fitted {
            Some(locations) => locations,
            None => bent_locations(sides, two_way, own, &locator, run)?,
        };
        unfold(&mut locations, &from.shape, &locator, run)?;
        gather(locations.iter().map(|location| to.image_at(location)), run)?
    } else {
        let image = |at: &Option<Location>| at.as_ref().map_or(NO_IMAGE, |at| to.image_at(at));
        gather(charted_locations(sides, two_way, own, &locator, run)?.iter().map(image), run)?
    };
    for pin in pins {
        let vertex = to.shape.vertex_of[pin[1 - own] as usize];
        let location = locator.locate(&to.shape.positions[vertex as usize], vertex);
        images[from.shape.vertex_of[pin[own] as usize] as usize] = to.image_at(&location);
    }
    let image = |vertex: u32| {
        *images.get(from.shape.vertex_of[vertex as usize] as usize).unwrap_or(&NO_IMAGE)
    };
    let mut map = collect(from.vertex_count(), image, run)?;
    // A pin may name a repeated vertex, or two vertices that were welded.
    pins.iter().for_each(|pin| map.map[pin[own] as usize] = pin[1 - own]);
    Ok(map)
}

/// Where each vertex of the whole shape `own` goes, if no one motion takes it near.
fn bent_locations(
    sides: &[Side; 2],
    two_way: &TwoWayMap,
    own: usize,
    locator: &Locator,
    run: &Run,
) -> Result<Vec<Location>> {
    let (from, to) = (sides[own].prepared, sides[1 - own].prepared);
    let charted = charted_locations(sides, two_way, own, locator, run)?;
    let mut locations = gather(charted.into_iter().flatten(), run)?;
    if from.shape.positions.len().max(to.shape.positions.len()) <= MOST_VERTICES {
        let partner = |&node: &u32| two_way.maps[1 - own][node as usize] as usize;
        let back = to.surface().node_of.iter().map(|node| from.surface().vertices[partner(node)]);
        let shapes = [&from.shape, &to.shape];
        fit_detail(shapes, &mut locations, back.collect(), two_way.mirrored, locator, run)?;
    }
    Ok(locations)
}

/// Where the charts about the nodes take each vertex of the repaired shape `own`.
fn charted_locations(
    sides: &[Side; 2],
    two_way: &TwoWayMap,
    own: usize,
    locator: &Locator,
    run: &Run,
) -> Result<Vec<Option<Location>>> {
    let (from, to, nodes) = (sides[own].prepared, sides[1 - own].prepared, &two_way.maps[own]);
    let (surface, other) = (&from.sampled.surface, &to.sampled.surface);
    let charts = Charts::new(sides, two_way, own, run)?;
    let mut ends: Vec<Option<Location>> = memory::filled(from.shape.positions.len(), None)?;
    for (vertex, position) in from.shape.positions.iter().enumerate() {
        run.check_at(vertex)?;
        let node = surface.node_of[vertex] as usize;
        let Some(image) = charts.image(node, position) else { continue };
        // A walk starts where a neighbour's ended, so it is short on a mesh of any size, unless
        // that lies across a tear.
        let home = nodes[node];
        let near_home = |end: &u32| {
            let cell = other.node_of[*end as usize];
            cell == home || other.graph[home as usize].iter().any(|edge| edge.0 == cell)
        };
        let ended = from.shape.graph[vertex].iter().filter_map(|edge| ends[edge.0 as usize]);
        let start = ended.take(2).map(|end| end.vertex).find(near_home);
        ends[vertex] = Some(locator.locate(&image, start.unwrap_or(other.vertices[home as usize])));
    }
    Ok(ends)
}

fn collect(count: usize, image: impl Fn(u32) -> Image, run: &Run) -> Result<VertexMap> {
    let mut result = VertexMap {
        map: memory::with_capacity(count)?,
        faces: memory::with_capacity(count)?,
        barycentric: memory::with_capacity(count)?,
    };
    for vertex in 0..count {
        run.check_at(vertex)?;
        let (nearest, face, weights) = image(vertex as u32);
        result.map.push(nearest);
        result.faces.push(face);
        result.barycentric.push(weights);
    }
    Ok(result)
}
