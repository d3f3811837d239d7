//! Fingers and ears are finer than the nodes, so a map of nodes folds them. Here the mesh itself
//! is bent onto the other, as a skin.

use super::skin::{Pull, Skin};
use crate::base::{Result, Run, gather};
use crate::geometry::{Graph, Location, Locator, Repaired, walk_downhill};
use crate::shapes::prepare::side::Oriented;
use crate::shapes::tuning::skin::{DETAIL, LANDING_LEVER, NORMAL_WEIGHT, Stiffening};

/// Moves `images`, one for each vertex of `from`, to where its skin settles on `to`. For each
/// vertex of `to`, `back` has one of `from` near its partner.
pub(super) fn fit_detail(
    [from, to]: [&Repaired; 2],
    images: &mut [Location],
    mut back: Vec<u32>,
    mirrored: bool,
    locator: &Locator,
    run: &Run,
) -> Result<()> {
    let (rest, goals) = (oriented(from, run)?, oriented(to, run)?);
    let mut forth: Vec<u32> = images.iter().map(|image| image.vertex).collect();
    let place = |image: &Location| Oriented {
        position: image.position.cast(),
        ..goals[image.vertex as usize]
    };
    let mut skin = Skin::new(&rest, &from.graph, &gather(images.iter().map(place), run)?, mirrored);
    // Each direction's pairs weigh a half for each vertex of the skin.
    let back_weight = 0.5 * forth.len() as f32 / back.len() as f32;
    for stage in Stiffening::steps(&DETAIL) {
        let places = skin.places();
        let mut pulls = vec![Pull::default(); places.len()];
        for ((place, partner), pull) in places.iter().zip(&mut forth).zip(&mut pulls) {
            let gap = walk(place, partner, &goals, &to.graph, stage.lever);
            pull.add(&goals[*partner as usize], 0.5 * stage.trust(gap), stage.sliding);
        }
        run.check()?;
        for (goal, partner) in goals.iter().zip(&mut back) {
            let gap = walk(goal, partner, &places, &from.graph, stage.lever);
            pulls[*partner as usize].add(goal, back_weight * stage.trust(gap), stage.sliding);
        }
        skin.relax(&pulls, stage.stiffness, NORMAL_WEIGHT, run)?;
    }
    for (vertex, (image, partner)) in images.iter_mut().zip(&mut forth).enumerate() {
        run.check_at(vertex)?;
        let place = skin.place(vertex);
        walk(&place, partner, &goals, &to.graph, LANDING_LEVER);
        *image = locator.facing(&place.position.cast(), &place.normal.cast(), *partner);
    }
    Ok(())
}

fn oriented(shape: &Repaired, run: &Run) -> Result<Vec<Oriented>> {
    let vertices = shape.positions.iter().zip(&shape.normals);
    gather(
        vertices.map(|(at, normal)| Oriented { position: at.cast(), normal: normal.cast() }),
        run,
    )
}

/// Moves `at` along `graph` for as long as that finds one of `points` that is more like `query`,
/// and gives the squared gap that is left. A walk stays on its limb, whatever touches that.
fn walk(query: &Oriented, at: &mut u32, points: &[Oriented], graph: &Graph, lever: f32) -> f32 {
    let gap = |point: u32| query.squared_gap(&points[point as usize], lever);
    let least;
    (*at, least) = walk_downhill(graph, *at, gap);
    least
}
