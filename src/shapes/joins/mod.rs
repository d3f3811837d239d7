//! Shapes that are fused to themselves, as a hand to a hip.
//!
//! A join closes a loop and shortens distances, so the fused shape is the one with shortcuts. It is
//! searched again with tolls on its creases (`cuts`). No toll is just right, so the maps are
//! compared by bending the clean shape onto the fused one (`drape`). The best of them tears at the
//! joins, and the next search has those cut too.

mod cuts;
mod drape;

use self::cuts::{tears, with_tolls};
use self::drape::Drape;
use super::prepare::pairing::Pairing;
use super::prepare::sampled::Sampled;
use super::prepare::side::{Side, TwoWayMap};
use super::search::choice::{Decision, judged_survivors, rivals_of, take_best};
use super::search::confidence::{after_search, evidence_of_wholes};
use super::search::judge::Judged;
use super::tuning::joins::{
    CANDIDATES, CHOOSING, CREASE_TOLLS, FINISH, LEAST_SHORTCUTS, SAME_CANDIDATE, SHORTCUT,
};
use super::tuning::{COMPARED_SAMPLES, RUNNERS_UP, SAME_ANSWER};
use crate::base::{Order, Result, Run};
use crate::solve::race::keep_distinct;

/// The match that takes one shape as fused, if the `first` map shows joins.
pub(super) fn as_fused(pairing: &Pairing, first: &Decision, run: &Run) -> Result<Option<Decision>> {
    // After a stop, the first map may be of too few samples.
    run.check()?;
    let shares = [0, 1].map(|own| share_of_shortcuts(pairing, &first.two_way, own));
    let fused = usize::from(shares[1] > shares[0]);
    // A limb that is merely shorter has shortcuts too, but it closes no loop.
    if shares[fused] < LEAST_SHORTCUTS || pairing.shapes()[fused].outline.is_sphere {
        return Ok(None);
    }
    let drape = Drape::new(pairing, 1 - fused, &CHOOSING, run)?;
    let mut field = vec![drape.fitted(&on_samples(pairing, &first.two_way), run)?];
    let (mut joins, mut excess) = (Vec::new(), first.excess);
    for (round, &toll) in CREASE_TOLLS.iter().enumerate() {
        run.report("choosing", round as f64 / CREASE_TOLLS.len() as f64);
        let parted = with_tolls(pairing.sides[fused].sampled, &joins, toll, run)?;
        let found = search_with(pairing, fused, &parted, &run.quiet())?;
        excess = found.iter().map(Judged::excess).fold(excess, f64::min);
        field.extend(run.try_map(found.len(), |index| drape.fitted(&found[index].two_way, run))?);
        field.sort_rising(|x| x.cost);
        joins = tears(pairing, &field[0].map, fused);
    }
    let best = take_best(&mut field, |scored| (scored.cost, scored.map.mirrored));
    let alike =
        |x: &TwoWayMap, y: &TwoWayMap| pairing.separation(&x.maps[0], &y.maps[0]) < SAME_ANSWER;
    let mut rivals = rivals_of(&best, field, usize::MAX, alike);
    let leads = rivals.iter().map(|rival| rival.cost);
    let confidence = after_search(pairing, evidence_of_wholes(excess), leads);
    rivals.truncate(RUNNERS_UP);
    let two_way = Drape::new(pairing, 1 - fused, &FINISH, run)?.fitted(&best.map, run)?.map;
    Ok(Some(Decision {
        confidence,
        excess,
        has_joins: true,
        rivals,
        ..Decision::unjudged(two_way)
    }))
}

/// The share of the distances of the other side that are much shorter on side `own`. The map from
/// there tells, as a join does not tear that one.
fn share_of_shortcuts(pairing: &Pairing, two_way: &TwoWayMap, own: usize) -> f32 {
    let (side, other) = (&pairing.sides[own], &pairing.sides[1 - own]);
    let count = COMPARED_SAMPLES.min(other.sampled.count()) as u32;
    let image = |sample: u32| side.sample_at(two_way.maps[1 - own][sample as usize]);
    let saving = |(i, k): (u32, u32)| other.distance(i, k) - side.distance(image(i), image(k));
    let savings = (0..count).flat_map(|i| (0..i).map(move |k| (i, k))).map(saving);
    let least = SHORTCUT * pairing.unit();
    let shortcuts = savings.filter(|&saving| saving > least).count();
    2.0 * shortcuts as f32 / (count * count) as f32
}

/// `two_way`, which may be of all nodes, on the samples.
fn on_samples(pairing: &Pairing, two_way: &TwoWayMap) -> TwoWayMap {
    let of = |own: usize| {
        let images = two_way.maps[own].iter().take(pairing.sample_counts()[own]);
        images.map(|&image| pairing.sides[1 - own].sample_at(image)).collect()
    };
    TwoWayMap { maps: [0, 1].map(of), mirrored: two_way.mirrored }
}

/// The best distinct two-way maps of a search in which side `fused` is measured as `parted`.
fn search_with(
    pairing: &Pairing,
    fused: usize,
    parted: &Sampled,
    run: &Run,
) -> Result<Vec<Judged>> {
    let side = &pairing.sides[fused];
    let mut pairing = Pairing::new(pairing.shapes(), pairing.options, pairing.settings, run)?;
    pairing.sides[fused] = Side::measured_by(side.prepared, parted, side.scale.into());
    let mut field = judged_survivors(&pairing, run)?;
    field.sort_rising(|x| x.cost);
    let alike = |x: &Judged, y: &Judged| {
        x.two_way.mirrored == y.two_way.mirrored
            && pairing.separation(&x.two_way.maps[0], &y.two_way.maps[0]) < SAME_CANDIDATE
    };
    Ok(keep_distinct(field, CANDIDATES, alike))
}
