//! The race of starts, from few samples to more. The lowest energy is often a wrong map, so every
//! round ranks by how the surfaces lie in space too, and keeps maps that differ.

use super::choice::unless_stopped;
use super::judge::{Affinities, distance_score, guide_penalty, patch_score};
use super::starts::Starts;
use crate::base::{Error, Matching, Result, Run};
use crate::descent::{Effort, Start};
use crate::multistart::{descend_all, keep_distinct};
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::patches::{Patches, misfits};
use crate::shapes::prepare::side::Pair;

/// Starts whose results are held at once.
const BATCH: usize = 2048;
const GROWTH: usize = 3;
/// For each handedness, the survivors of the first round, the second, and any later one.
const SURVIVORS: [usize; 3] = [48, 16, 8];
/// The radius of the patches that rank the first round, and any later one.
const RADII: [f32; 2] = [0.5, 0.35];
/// Maps whose images lie nearer than this are one candidate.
const SAME_BASIN: f32 = 0.15;

/// A map between samples, and how badly it fits.
#[derive(Clone, Debug)]
pub(crate) struct Contender {
    pub map: Vec<u32>,
    pub mirrored: bool,
    pub score: f32,
}

/// Maps between the first `sizes` samples, the best first. There is at least one.
pub(crate) struct Field {
    pub contenders: Vec<Contender>,
    pub sizes: [usize; 2],
}

/// Distinct maps from the race of each kind of matching. If the job stops, they are those of the
/// last round that has any.
pub(crate) fn race(pairing: &Pairing, run: &Run) -> Result<Field> {
    let settings = &pairing.settings;
    let grow = |&size: &usize| {
        (size < settings.samples).then(|| size.saturating_mul(GROWTH).min(settings.samples))
    };
    let sizes = std::iter::successors(Some(settings.start_size), grow);
    let mut rounds: Vec<_> = sizes.map(|size| pairing.sizes(size)).collect();
    rounds.dedup();
    let starts = Starts::new(pairing, rounds[0]);
    let steps = (rounds.len() * settings.matchings.len()) as f64;
    // A list of contenders for each kind of matching.
    let mut fields: Vec<Vec<Contender>> = Vec::new();
    let mut reached = rounds[0];
    for (round, &sizes) in rounds.iter().enumerate() {
        let run_for = |(kind, &matching): (usize, &Matching)| {
            let step = (round * settings.matchings.len() + kind) as f64;
            let run = &run.part(step / steps, (step + 1.0) / steps);
            let count = fields.get(kind).map_or(starts.count(), Vec::len);
            let start = |index: usize| match fields.get(kind) {
                Some(survivors) => survivors[index].map.clone(),
                None => starts.start(index),
            };
            let found = run_round(pairing, matching, round, sizes, count, start, run);
            Ok(unless_stopped(found)?.unwrap_or_default())
        };
        let next = settings.matchings.iter().enumerate().map(run_for).collect::<Result<_>>()?;
        if round == 0 || run.check().is_ok() {
            (fields, reached) = (next, sizes);
        }
    }
    let mut contenders = fields.concat();
    contenders.sort_by(|x, y| x.score.total_cmp(&y.score));
    match contenders.is_empty() {
        true => Err(Error::Stopped(run.stop_reason())),
        false => Ok(Field { contenders, sizes: reached }),
    }
}

fn run_round(
    pairing: &Pairing,
    matching: Matching,
    round: usize,
    sizes: [usize; 2],
    count: usize,
    start: impl Fn(usize) -> Vec<u32> + Sync,
    run: &Run,
) -> Result<Vec<Contender>> {
    run.check()?;
    let ([source, target], handedness) = (&pairing.sides, pairing.settings.handedness);
    let energy = pairing.energy(matching, sizes, run)?;
    let patches = Patches::new(source, pairing.radius(RADII[round.min(1)]), sizes[0], run)?;
    let affinities = Affinities::new(pairing, 1.0, sizes, run)?;
    let rank = |map: &[u32], mirrored: bool| {
        let pairs: Vec<Pair> = (0..).zip(map).map(|(node, &image)| (node, image, 1.0)).collect();
        let rigidity: f32 =
            misfits(&patches.fit(source, target, &pairs, mirrored)).map(patch_score).iter().sum();
        let score =
            rigidity + distance_score(affinities.distortion(0, map)) + guide_penalty(pairing, map);
        Contender { map: map.to_vec(), mirrored, score }
    };
    let alike = |x: &Contender, y: &Contender| {
        x.mirrored == y.mirrored && pairing.separation(&x.map, &y.map) < SAME_BASIN
    };
    let mut best = Vec::new();
    for first in (0..count).step_by(BATCH).take_while(|_| run.check().is_ok()) {
        let size = BATCH.min(count - first);
        let part = run.part(first as f64 / count as f64, (first + size) as f64 / count as f64);
        let mut found = descend_all(
            &energy,
            Effort::Quick,
            size,
            |index| Start::Map(start(first + index)),
            &part,
        )?;
        found.sort_by(|x, y| x.cost.total_cmp(&y.cost));
        found.dedup_by(|x, y| x.map == y.map);
        // Once the job has stopped, there is time to rank only a few.
        let mut ranked: Vec<_> = found.iter().map(|found| (&found.map, Vec::new())).collect();
        run.for_each_with(
            &mut ranked,
            || (),
            |(), index, (map, contenders)| {
                if index < SURVIVORS[2] || run.check().is_ok() {
                    contenders.extend(handedness.iter().map(|&mirrored| rank(map, mirrored)));
                }
            },
        );
        best.extend(ranked.into_iter().flat_map(|(_, contenders)| contenders));
        best.sort_by(|x: &Contender, y| x.score.total_cmp(&y.score));
        best = keep_distinct(best, SURVIVORS[round.min(2)] * handedness.len(), alike);
    }
    Ok(best)
}
