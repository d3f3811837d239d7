//! Fingers and ears are finer than the nodes, so a map of nodes folds them. Here one working mesh is
//! bent onto the other, as a skin, which then carries every vertex.

use super::skin::{Pull, Skin};
use super::working::Working;
use crate::base::{Result, Run, UNMATCHED, gather, matched_pairs};
use crate::geometry::{Graph, Location, Locator, Repaired, walk_downhill};
use crate::shapes::prepare::side::Oriented;
use crate::shapes::tuning::skin::{DETAIL, LANDING_LEVER, NORMAL_WEIGHT, Stiffening};

/// The image of each vertex of the first of `shapes`, whose working meshes are `from` and `to`.
pub(super) fn fit_detail(
    shapes: [&Repaired; 2],
    [from, to]: [&Working; 2],
    mirrored: bool,
    locator: &Locator,
    run: &Run,
) -> Result<Vec<Option<Location>>> {
    let (mut forth, mut back) = (from.partners.clone(), to.partners.clone());
    let mut skin = Skin::new(&from.points, &from.untorn, &from.places, mirrored);
    // Each direction's pairs weigh a half for each point of the skin.
    let matched = |partners: &[u32]| matched_pairs(partners).count().max(1) as f32;
    let back_weight = 0.5 * matched(&forth) / matched(&back);
    for stage in Stiffening::steps(&DETAIL) {
        let places = skin.places();
        let mut pulls = vec![Pull::default(); places.len()];
        for ((place, partner), pull) in places.iter().zip(&mut forth).zip(&mut pulls) {
            let Some(gap) = walk(place, partner, &to.points, &to.surface.graph, stage.lever) else {
                continue;
            };
            pull.add(&to.points[*partner as usize], 0.5 * stage.trust(gap), stage.sliding);
        }
        run.check()?;
        for (goal, partner) in to.points.iter().zip(&mut back) {
            let Some(gap) = walk(goal, partner, &places, &from.untorn, stage.lever) else {
                continue;
            };
            pulls[*partner as usize].add(goal, back_weight * stage.trust(gap), stage.sliding);
        }
        for (point, goal) in &from.pins {
            pulls[*point as usize].hold(*goal, stage.stiffness);
        }
        skin.relax(&pulls, stage.stiffness, NORMAL_WEIGHT, run)?;
    }
    let places = skin.places();
    for (place, partner) in places.iter().zip(&mut forth) {
        walk(place, partner, &to.points, &to.surface.graph, LANDING_LEVER);
    }
    let is_whole = places.len() == shapes[0].positions.len();
    let carrier = (!is_whole).then(|| skin.carrier(from.surface.spacing() as f32));
    let land = |(vertex, &point): (usize, &u32)| {
        let own = || oriented(shapes[0], vertex as u32);
        let place = carrier
            .as_ref()
            .map_or(places[point as usize], |carrier| carrier.carried(&own(), point as usize));
        let gap = |other: u32| place.squared_gap(&oriented(shapes[1], other), LANDING_LEVER);
        let start = walk_downhill(
            &shapes[1].graph,
            *to.surface.vertices.get(forth[point as usize] as usize)?,
            gap,
        )
        .0;
        Some(locator.facing(&place.position.cast(), &place.normal.cast(), start))
    };
    gather(from.surface.node_of.iter().enumerate().map(land), run)
}

fn oriented(shape: &Repaired, vertex: u32) -> Oriented {
    Oriented {
        position: shape.positions[vertex as usize].cast(),
        normal: shape.normals[vertex as usize].cast(),
    }
}

/// Moves `at` along `graph` for as long as that finds one of `points` that is more like `query`,
/// and gives the squared gap that is left. A walk stays on its limb, whatever touches that.
fn walk(
    query: &Oriented,
    at: &mut u32,
    points: &[Oriented],
    graph: &Graph,
    lever: f32,
) -> Option<f32> {
    let gap = |point: u32| query.squared_gap(&points[point as usize], lever);
    let least;
    (*at, least) = (*at != UNMATCHED).then(|| walk_downhill(graph, *at, gap))?;
    Some(least)
}
