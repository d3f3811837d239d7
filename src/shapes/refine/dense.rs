//! From maps between nodes to maps of every vertex.

use super::charts::Charts;
use super::copy::exact_map;
use super::detail::fit_detail;
use super::fitted::{fitted_images, misses_a_tip};
use super::landmarks::meet_landmarks;
use super::thin::match_thin_parts;
use super::working::Working;
use crate::base::{Result, Run, UNMATCHED, gather, memory, or_if_stopped};
use crate::geometry::{Location, Locator, unfold};
use crate::options::{Metric, Protocol};
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::prepared::Image;
use crate::shapes::prepare::side::{Side, TwoWayMap};
use crate::shapes::result::VertexMap;

const NO_IMAGE: Image = (UNMATCHED, UNMATCHED, [0.0; 3]);

/// The maps from the source and from the target, with each pair of vertices in `pins` held. If the
/// job stops, each vertex goes where its node does. Unless it `is_one_sheet`, the map has
/// rims or tears.
pub(crate) fn vertex_maps(
    pairing: &Pairing,
    two_way: &TwoWayMap,
    pins: &[[u32; 2]],
    is_one_sheet: bool,
    run: &Run,
) -> Result<[VertexMap; 2]> {
    let sides = &pairing.sides;
    let maps = [0, 1].map(|own| on_all_nodes(&sides[own], &two_way.maps[own]));
    let two_way = TwoWayMap { maps, mirrored: two_way.mirrored };
    let smooth = smooth_maps(pairing, &two_way, pins, is_one_sheet, run);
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

fn smooth_maps(
    pairing: &Pairing,
    two_way: &TwoWayMap,
    pins: &[[u32; 2]],
    is_one_sheet: bool,
    run: &Run,
) -> Result<Vec<VertexMap>> {
    let (sides, shapes) = (&pairing.sides, pairing.shapes());
    let ordered = |own: usize| [shapes[own], shapes[1 - own]];
    let is_full = pairing.settings.protocol == Protocol::Full;
    if is_one_sheet && is_full {
        let exact = run.try_map(2, |own| exact_map(ordered(own), &two_way.maps[own], run))?;
        if let Some(exact) = exact.into_iter().collect::<Option<Vec<_>>>()
            && pins.iter().all(|pin| exact[0].map[pin[0] as usize] == pin[1])
        {
            return Ok(exact);
        }
    }
    let locators = run.try_map(2, |side| Locator::new(&shapes[side].shape, run))?;
    let mut images = match is_full {
        true => fitted_or_bent(pairing, two_way, is_one_sheet, &locators, run)?,
        false => {
            run.try_map(2, |own| charted_locations(sides, two_way, own, &locators[1 - own], run))?
        }
    };
    run.try_for_each(&mut images, |own, images| {
        let [from, to] = ordered(own).map(|side| &side.shape);
        let kept = |pin: &[u32; 2]| {
            [from.vertex_of[pin[own] as usize], to.vertex_of[pin[1 - own] as usize]]
        };
        let pins: Vec<[u32; 2]> = pins.iter().map(kept).collect();
        meet_landmarks(images, from, &pins, &locators[1 - own], run)?;
        let held = Vec::from_iter(pins.iter().map(|pin| pin[0]));
        if is_full {
            unfold(images, &held, [&locators[own], &locators[1 - own]], run)
        } else {
            Ok(())
        }
    })?;
    run.try_map(2, |own| {
        let [from, to] = ordered(own);
        let image = |vertex: u32| {
            let location = images[own].get(from.shape.vertex_of[vertex as usize] as usize);
            location.and_then(Option::as_ref).map_or(NO_IMAGE, |at| to.image_at(at))
        };
        let mut map = collect(from.vertex_count(), image, run)?;
        // A pin may name a repeated vertex, or two vertices that were welded.
        pins.iter().for_each(|pin| map.map[pin[own] as usize] = pin[1 - own]);
        Ok(map)
    })
}

/// Where each vertex of each shape goes: by one fit if they hardly bend, and else with a skin.
fn fitted_or_bent(
    pairing: &Pairing,
    two_way: &TwoWayMap,
    is_one_sheet: bool,
    locators: &[Locator],
    run: &Run,
) -> Result<Vec<Vec<Option<Location>>>> {
    let (shapes, metric) = (pairing.shapes(), pairing.settings.metric);
    let fit = |own: usize| {
        let fitted = is_one_sheet.then(|| {
            fitted_images([shapes[own], shapes[1 - own]], &two_way.maps[own], metric, run)
        });
        fitted
            .transpose()?
            .flatten()
            .map(|images| gather(images.into_iter().map(Some), run))
            .transpose()
    };
    let (mut images, mut both) = (run.try_map(2, fit)?, Vec::new());
    if metric == Metric::Geodesic || images.iter().any(Option::is_none) {
        both = Working::both(&pairing.sides, two_way, is_one_sheet, locators, run)?;
        match_thin_parts(pairing, &mut both, two_way.mirrored, run)?;
        for (images, working) in images.iter_mut().zip(&both) {
            images.take_if(|images| misses_a_tip(images, working, metric));
        }
    }
    run.try_for_each(&mut images, |own, images| {
        if images.is_none() {
            let (ordered, working) =
                ([own, 1 - own].map(|side| &shapes[side].shape), [&both[own], &both[1 - own]]);
            *images =
                Some(fit_detail(ordered, working, two_way.mirrored, &locators[1 - own], run)?);
        }
        Ok(())
    })?;
    Ok(images.into_iter().flatten().collect())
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
