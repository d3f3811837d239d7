//! Shapes that are incomplete.
//!
//! Distances along a cut surface are wrong, and its eigenfunctions are not those of the whole. So
//! this search uses neither. It lays small pieces on each other (`seeds`), lets each grow until a
//! surface ends (`growth`), and keeps the one that fits best against chance (`evidence`). Only then
//! do short distances come in, to put the limbs of a part right (`limbs`).

mod evidence;
mod growth;
mod limbs;
mod placements;
mod seeds;

pub use self::placements::placements;

use self::evidence::Evidence;
use self::growth::OverlapGrowth;
use crate::base::{Error, Order, Result, Run, or_if_stopped};
use crate::shapes::prepare::guides::start_on_nodes;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::side::TwoWayMap;
use crate::shapes::result::Part;
use crate::shapes::search::choice::{Decision, rivals_of, take_best};
use crate::shapes::search::confidence::after_search;
use crate::shapes::search::judge::bending;
use crate::shapes::tuning::RUNNERS_UP;
use crate::shapes::tuning::parts::{
    CHANCE_FIT, CHANCE_FIT_NOISE, CLOSE_CALL, FINISH, SAME_OVERLAP, SEARCH, SMOOTHING, Stage,
};
use crate::solve::Scored;

/// The best two-way map, or the caller's start refined. Nodes outside the overlap are unmatched.
pub(super) fn choose(pairing: &Pairing, run: &Run) -> Result<Decision> {
    let growth = OverlapGrowth::new(pairing, SEARCH, run)?;
    let start = pairing.options.start.as_ref().map(|map| start_on_nodes(&pairing.sides, map, run));
    let given = start.transpose()?.map_or(Vec::new(), |images| {
        let both_ways =
            |&mirrored: &bool| TwoWayMap { maps: [images.clone(), Vec::new()], mirrored };
        pairing.handedness.iter().map(|mirrored| growth.adopt(&both_ways(mirrored))).collect()
    });
    let starts = given.len();
    let seeds = [given, seeds::overlays(pairing, &growth, &run.part(0.0, 0.1))?].concat();
    let first = seeds.first().ok_or(Error::Stopped(run.stop_reason()))?.clone();
    let chosen = grow_and_choose(pairing, &growth, seeds, starts, &run.part(0.1, 0.85));
    let mut choice = or_if_stopped(chosen, Some(Decision::unjudged(first)))?;
    or_if_stopped(refine(pairing, &FINISH, &mut choice.two_way, &run.part(0.85, 1.0)), Some(()))?;
    growth::cover_part(pairing, &mut choice.two_way);
    Ok(choice)
}

/// The first `starts` of `seeds` are the caller's. If there are any, one of them is chosen.
fn grow_and_choose(
    pairing: &Pairing,
    growth: &OverlapGrowth,
    seeds: Vec<TwoWayMap>,
    starts: usize,
    run: &Run,
) -> Result<Decision> {
    let evidence = Evidence::new(pairing, growth, run)?;
    let measured = run.try_map(seeds.len(), |index| {
        run.report("choosing", index as f64 / seeds.len() as f64);
        let mut two_way = seeds[index].clone();
        growth.grow(&mut two_way, run)?;
        Ok(evidence.measure(two_way))
    })?;
    let mut field = evidence.against_chance(measured);
    let mut eligible: Vec<_> =
        field.drain(..if starts > 0 { starts } else { field.len() }).collect();
    let chosen = take_best(&mut eligible, |scored| (scored.cost, scored.map.mirrored));
    field.extend(eligible);

    let alike = |x: &TwoWayMap, y: &TwoWayMap| {
        x.mirrored == y.mirrored && growth.agreement(x, y) > SAME_OVERLAP
    };
    let mut rivals = rivals_of(&chosen, field, 4 * RUNNERS_UP, alike);
    let chance = CHANCE_FIT[usize::from(pairing.settings.part == Part::Both)];
    let evidence = (chance - chosen.cost) / CHANCE_FIT_NOISE;

    let run = &run.quiet();
    let mut best = smoothed(pairing, &chosen.map, run)?;
    // Between two parts, two-way maps cover different ground, and how they bend does not compare.
    if pairing.settings.part != Part::Both && starts == 0 {
        settle_close_calls(pairing, &mut best, &mut rivals, run)?;
        let relaid = limbs::relaid(pairing, &best.map, run)?;
        let relaid = run.try_map(relaid.len(), |k| smoothed(pairing, &relaid[k], run))?;
        best = relaid.into_iter().fold(best, |best, x| if x.cost < best.cost { x } else { best });
    }
    let confidence = after_search(pairing, evidence, rivals.iter().map(|rival| rival.cost));
    rivals.truncate(RUNNERS_UP);
    Ok(Decision { confidence, rivals, ..Decision::unjudged(best.map) })
}

/// A left forearm differs from a right one in finer detail than the search sees. So the `rivals`
/// that came close are smoothed too, and each one's cost becomes the mean of the two leads over it.
fn settle_close_calls(
    pairing: &Pairing,
    best: &mut Scored<TwoWayMap>,
    rivals: &mut [Scored<TwoWayMap>],
    run: &Run,
) -> Result<()> {
    // A mirror image that led by less than its margin has lost already.
    let mirrored = best.map.mirrored;
    let trails_by_under = |lead: f64| {
        move |rival: &&mut Scored<TwoWayMap>| rival.cost < lead && rival.map.mirrored == mirrored
    };
    for rival in rivals.iter_mut().take(RUNNERS_UP).filter(trails_by_under(CLOSE_CALL)) {
        let finer = smoothed(pairing, &rival.map, run)?;
        *rival = Scored { cost: f64::midpoint(rival.cost, finer.cost - best.cost), map: finer.map };
    }
    rivals.sort_rising(|x| x.cost);
    if let Some(winner) = rivals.iter_mut().find(trails_by_under(0.0)) {
        std::mem::swap(&mut winner.map, &mut best.map);
        best.cost = bending(pairing, &best.map, pairing.smaller_side(), run)?;
        let lead = -std::mem::take(&mut winner.cost);
        rivals.iter_mut().for_each(|rival| rival.cost += lead);
        rivals.sort_rising(|x| x.cost);
    }
    Ok(())
}

/// `two_way` on finer nodes, and how far it bends the smaller shape.
fn smoothed(pairing: &Pairing, two_way: &TwoWayMap, run: &Run) -> Result<Scored<TwoWayMap>> {
    let mut map = two_way.clone();
    refine(pairing, &SMOOTHING, &mut map, run)?;
    growth::cover_part(pairing, &mut map);
    Ok(Scored { cost: bending(pairing, &map, pairing.smaller_side(), run)?, map })
}

/// Takes `two_way` through `stages`. If the job stops, it is as the last one left it.
fn refine(pairing: &Pairing, stages: &[Stage], two_way: &mut TwoWayMap, run: &Run) -> Result<()> {
    for (at, &stage) in stages.iter().enumerate() {
        run.report("refining", at as f64 / stages.len() as f64);
        let growth = OverlapGrowth::new(pairing, stage, run)?;
        let mut finer = growth.adopt(two_way);
        growth.grow(&mut finer, run)?;
        *two_way = finer;
    }
    Ok(())
}
