//! The paper's protocol: many sampled starts at one size, the lowest energy, and one upsampling.

use super::choice::{Decision, refine_and_judge};
use super::judge::Judged;
use crate::base::{Error, Result, Run, or_if_stopped, random};
use crate::shapes::prepare::guides::own_start;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::patches::{Patches, misfits};
use crate::shapes::prepare::side::{TwoWayMap, unweighted_pairs};
use crate::shapes::tuning::{RANKING_RADII, RUNNERS_UP, SAME_ANSWER};
use crate::solve::race::starts::{FEATURES, sampled, upsampled};
use crate::solve::race::{best_of, winner};
use crate::solve::{Effort, Scored, Start};

/// The lowest energy. Only with `doubt` is it judged against the next lowest.
pub(crate) fn choose(pairing: &Pairing, doubt: bool, run: &Run) -> Result<Decision> {
    let [source, target] = &pairing.sides;
    let coarse = pairing.sizes(pairing.settings.start_size);
    let patches = Patches::new(source, RANKING_RADII[1], coarse[0], run)?;
    let both_ways = |map: Vec<u32>| {
        let pairs = unweighted_pairs(&map[..coarse[0]]);
        let misfit = |mirrored| {
            misfits(&patches.fit(source, target, &pairs, mirrored)).iter().product::<f32>()
        };
        let targets = map.len();
        pairing.both_ways(map, targets, misfit(true) < misfit(false))
    };
    let lowest = lowest_energies(pairing, coarse, &run.part(0.0, 0.9))?;
    let best = &lowest.first().ok_or(Error::Stopped(run.stop_reason()))?.map;
    let two_way =
        both_ways(or_if_stopped(upsample(pairing, best, &run.part(0.9, 1.0)), Some(best.clone()))?);
    if !doubt {
        return Ok(Decision::unjudged(two_way));
    }
    // The judge knows refined maps only, so the answer takes the verdict on its refinement.
    let candidates: Vec<TwoWayMap> = lowest.into_iter().map(|found| both_ways(found.map)).collect();
    let judged = refine_and_judge([pairing; 2], &candidates, coarse, &run.quiet());
    let choice = judged.map(|mut field| {
        let chosen = Judged { two_way: two_way.clone(), ..field.remove(0) };
        Decision::among(pairing, chosen, field)
    });
    or_if_stopped(choice, Some(Decision::unjudged(two_way)))
}

/// The distinct maps between the first `sizes` samples that have the lowest energies.
fn lowest_energies(pairing: &Pairing, sizes: [usize; 2], run: &Run) -> Result<Vec<Scored>> {
    let options = pairing.options;
    let given = options.start.as_ref().map(|start| own_start(&pairing.sides, start, sizes, run));
    let given = given.transpose()?;
    let count = if given.is_some() { 1 } else { pairing.starts() };
    let features = FEATURES.min(sizes[0]);
    let start = |index: usize| {
        let mut random = random::stream(options.seed, index as u64);
        let triple = || {
            sampled(sizes[0], (features, features), pairing.sides[0].between_samples(), &mut random)
        };
        Start::Map(given.clone().unwrap_or_else(triple))
    };
    let alike = |x: &[u32], y: &[u32]| pairing.separation(x, y) < SAME_ANSWER;
    let energy = pairing.energy(pairing.settings.matchings[0], sizes, run)?;
    best_of(&energy, Effort::Thorough, count, start, (1 + RUNNERS_UP, alike), run)
}

fn upsample(pairing: &Pairing, map: &[u32], run: &Run) -> Result<Vec<u32>> {
    let sizes = pairing.sizes(pairing.settings.samples);
    let start = |_| Start::Map(upsampled(map, sizes[0], pairing.sides[0].between_samples()));
    let energy = pairing.energy(pairing.settings.matchings[0], sizes, run)?;
    let finished = winner(&energy, Effort::Exact, (1, false), start, run)?;
    finished.map(|finished| finished.map).ok_or(Error::Stopped(run.stop_reason()))
}
