//! The paper's protocol: many sampled starts at one size, the lowest energy, and one upsampling.

use super::choice::{Choice, RUNNERS_UP, SAME_ANSWER, unless_stopped};
use super::judge::{Affinities, distance_score};
use super::race::Contender;
use crate::base::{Error, Result, Run, random};
use crate::descent::{Effort, Start};
use crate::multistart::starts::{FEATURES, sampled, upsampled};
use crate::multistart::{best_of, winner};
use crate::shapes::prepare::guides::own_start;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::patches::{Patches, misfits};
use crate::shapes::prepare::side::Pair;

const STARTS: usize = 2000;
/// The radius of the patches that tell whether a map is mirrored.
const RADIUS: f32 = 0.3;

pub(crate) fn choose(pairing: &Pairing, run: &Run) -> Result<Choice> {
    let (settings, options, [source, target]) =
        (&pairing.settings, pairing.options, &pairing.sides);
    let [coarse, fine] = [settings.start_size, settings.samples].map(|size| pairing.sizes(size));
    let distance = |i: usize, k: usize| f64::from(source.distance(i as u32, k as u32));
    let own = options
        .start
        .as_ref()
        .map(|start| own_start(&pairing.sides, start, coarse, run))
        .transpose()?;
    let count = if own.is_some() { 1 } else { options.starts.unwrap_or(STARTS) };
    let start = |index: usize| {
        let (features, mut random) =
            (FEATURES.min(coarse[0]), random::stream(options.seed, index as u64));
        Start::Map(
            own.clone()
                .unwrap_or_else(|| sampled(coarse[0], (features, features), distance, &mut random)),
        )
    };
    let patches = Patches::new(source, RADIUS, coarse[0], run)?;
    let affinities = Affinities::new(pairing, 1.0, coarse, run)?;
    let alike = |x: &[u32], y: &[u32]| pairing.separation(x, y) < SAME_ANSWER;
    let matching = settings.matchings[0];
    let energy = pairing.energy(matching, coarse, run)?;
    let found = best_of(
        &energy,
        Effort::Thorough,
        count,
        start,
        (1 + RUNNERS_UP, &alike),
        &run.part(0.0, 0.9),
    )?;
    let best = &found.first().ok_or(Error::Stopped(run.stop_reason()))?.map;

    let upsample = |_| Start::Map(upsampled(best, fine[0], distance));
    let finish = pairing
        .energy(matching, fine, run)
        .and_then(|energy| winner(&energy, Effort::Exact, 1, upsample, &run.part(0.9, 1.0)));
    let map =
        unless_stopped(finish)?.flatten().map_or_else(|| best.clone(), |finished| finished.map);

    let is_mirrored = |map: &[u32]| {
        let pairs: Vec<Pair> =
            (0..coarse[0] as u32).zip(map).map(|(node, &image)| (node, image, 1.0)).collect();
        let misfit = |mirrored| {
            misfits(&patches.fit(source, target, &pairs, mirrored)).iter().product::<f32>()
        };
        misfit(true) < misfit(false)
    };
    let score = |map: &[u32]| distance_score(affinities.distortion(0, map));
    let as_rival = |map: &Vec<u32>| Contender {
        map: map.clone(),
        mirrored: is_mirrored(map),
        score: (score(map) - score(best)).max(0.0),
    };
    let mut rivals: Vec<_> = found[1..].iter().map(|rival| as_rival(&rival.map)).collect();
    rivals.sort_by(|x, y| x.score.total_cmp(&y.score));
    let (targets, mirrored) = (map.len(), is_mirrored(&map));
    Ok(Choice { coupling: pairing.couple(map, targets, mirrored), rivals })
}
