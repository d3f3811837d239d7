//! The full protocol: race, refine every survivor, judge, and refine the best to the end.

use super::confidence::among_rivals;
use super::judge::{Judged, MapJudge};
use super::race::{Heats, round_sizes, survivors};
use crate::base::{Error, Order, Result, Run, or_if_stopped};
use crate::registration::{MISFIT_NOISE, mirror_penalty};
use crate::shapes::prepare::guides::own_start;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::side::TwoWayMap;
use crate::shapes::refine::steps::Refinement;
use crate::shapes::tuning::{RUNNERS_UP, SAME_ANSWER};
use crate::solve::race::keep_distinct;
use crate::solve::{Scored, beyond_chance};

/// What a protocol settles on.
pub(crate) struct Decision {
    pub two_way: TwoWayMap,
    pub confidence: f64,
    /// For wholes, how far the logarithm of the misfit is above that of a perfect map.
    pub excess: f64,
    /// Whether one shape was taken as fused to itself, so that the map from it is torn.
    pub has_joins: bool,
    /// Whether a mirror image, which is ruled out, fits far better.
    pub mirror_fits_better: bool,
    /// Clearly different two-way maps of the samples, the best first. A cost is the logarithm of
    /// the misfit over that of the chosen one.
    pub rivals: Vec<Scored<TwoWayMap>>,
}

impl Decision {
    /// A two-way map that a stop has left unjudged.
    pub fn unjudged(two_way: TwoWayMap) -> Self {
        let (has_joins, mirror_fits_better, rivals) = (false, false, Vec::new());
        Self { two_way, confidence: 0.0, excess: 0.0, has_joins, mirror_fits_better, rivals }
    }

    /// `chosen`, weighed against those of the `field` that are another answer.
    pub fn among(pairing: &Pairing, chosen: Judged, mut field: Vec<Judged>) -> Self {
        let alike = |x: &Judged, y: &Judged| {
            pairing.separation(&x.two_way.maps[0], &y.two_way.maps[0]) < SAME_ANSWER
        };
        field.retain(|other| !alike(&chosen, other));
        field.sort_rising(|x| x.cost);
        let rivals = keep_distinct(field, usize::MAX, alike);
        let confidence = among_rivals(pairing, &chosen, &rivals);
        let relative =
            |rival: Judged| Scored { map: rival.two_way, cost: (rival.cost - chosen.cost).into() };
        let rivals = rivals.into_iter().take(RUNNERS_UP).map(relative).collect();
        Self { confidence, excess: chosen.excess(), rivals, ..Self::unjudged(chosen.two_way) }
    }

    /// The same, where a mirror image that is ruled out has a misfit less by `lead`. Things that
    /// are their own mirror image lead by a little, either way.
    fn despite_mirror_image(self, lead: f64) -> Self {
        let is_own_side =
            beyond_chance(2.0 * (mirror_penalty(true, MISFIT_NOISE) - lead) / MISFIT_NOISE);
        Self {
            confidence: self.confidence * is_own_side,
            mirror_fits_better: is_own_side < 0.5,
            ..self
        }
    }
}

/// The best two-way map, or the caller's start refined. Only with `doubt` is a start compared with
/// what a search finds.
///
/// Any change to a race leads to a slightly different map, better or worse by chance. So landmarks at
/// first only judge, and steer a second race if the winner misses one.
pub(crate) fn choose(pairing: &Pairing, doubt: bool, run: &Run) -> Result<Decision> {
    let is_raced = pairing.options.start.is_none();
    let unsteered = if is_raced { &pairing.without_landmarks() } else { pairing };
    let (mut candidates, sizes) = match &pairing.options.start {
        None => from_race(unsteered, &run.part(0.0, 0.55))?,
        Some(start) => from_start(pairing, start, run)?,
    };
    let first = candidates.first().ok_or(Error::Stopped(run.stop_reason()))?.clone();
    let mut settle = || {
        let allowed = candidates.len();
        if doubt && pairing.handedness == [false] && is_raced {
            candidates.extend(maps_of(survivors(
                unsteered,
                &Heats::of_other_side(pairing),
                &run.quiet(),
            )?));
        }
        let mut field =
            refine_and_judge([unsteered, pairing], &candidates, sizes, &run.part(0.55, 0.75))?;
        let mirrored = field.drain(allowed..).map(|other| other.cost).fold(f32::INFINITY, f32::min);
        let standing = |judged: &Judged| (judged.cost.into(), judged.two_way.mirrored);
        let mut best = take_best(&mut field, standing);
        if is_raced && pairing.guides.miss(&best.two_way.maps[0]) > 0.0 {
            field.extend(judged_survivors(pairing, &run.quiet())?.into_iter().chain([best]));
            best = take_best(&mut field, standing);
        }
        if doubt && !is_raced {
            field.extend(judged_survivors(pairing, &run.quiet())?);
        }
        let lead = f64::from(best.cost - mirrored);
        Ok(Decision::among(pairing, best, field).despite_mirror_image(lead))
    };
    let mut choice = or_if_stopped(settle(), Some(Decision::unjudged(first)))?;
    let finished = Refinement::to_nodes(pairing, run)
        .and_then(|steps| steps.improve(&mut choice.two_way, &run.part(0.75, 1.0)));
    or_if_stopped(finished, Some(()))?;
    Ok(choice)
}

/// What a race finds, refined and judged.
pub(crate) fn judged_survivors(pairing: &Pairing, run: &Run) -> Result<Vec<Judged>> {
    let (candidates, sizes) = from_race(pairing, run)?;
    refine_and_judge([pairing; 2], &candidates, sizes, run)
}

/// The survivors of a race, and how many samples of each side they are on.
fn from_race(pairing: &Pairing, run: &Run) -> Result<(Vec<TwoWayMap>, [usize; 2])> {
    let sizes = *round_sizes(pairing).last().expect("a race has a round");
    Ok((maps_of(survivors(pairing, &Heats::usual(pairing), run)?), sizes))
}

fn maps_of(survivors: Vec<Scored<TwoWayMap>>) -> Vec<TwoWayMap> {
    survivors.into_iter().map(|survivor| survivor.map).collect()
}

/// The caller's `start` with each handedness, and how many samples of each side it is on.
fn from_start(pairing: &Pairing, start: &[u32], run: &Run) -> Result<(Vec<TwoWayMap>, [usize; 2])> {
    let sizes = pairing.sample_counts();
    let map = own_start(&pairing.sides, start, sizes, run)?;
    let both_ways = |&mirrored: &bool| pairing.both_ways(map.clone(), sizes[1], mirrored);
    Ok((pairing.handedness.iter().map(both_ways).collect(), sizes))
}

/// `candidates` are two-way maps of the first `sizes` samples.
pub(crate) fn refine_and_judge(
    [steering, judging]: [&Pairing; 2],
    candidates: &[TwoWayMap],
    sizes: [usize; 2],
    run: &Run,
) -> Result<Vec<Judged>> {
    run.check()?;
    let (refinement, judge) =
        (Refinement::to_samples(steering, sizes, run)?, MapJudge::new(judging, run)?);
    run.try_map(candidates.len(), |index| {
        run.report("choosing", index as f64 / candidates.len() as f64);
        let mut two_way = candidates[index].clone();
        refinement.improve(&mut two_way, &run.quiet())?;
        Ok(judge.judged(two_way))
    })
}

/// Takes the best out of `field`, given each one's cost and whether it is mirrored. A mirror image
/// must win by a margin.
pub(crate) fn take_best<T>(field: &mut Vec<T>, standing: impl Fn(&T) -> (f64, bool)) -> T {
    let cost = |(cost, mirrored): (f64, bool)| cost + mirror_penalty(mirrored, MISFIT_NOISE);
    field.sort_rising(|x| cost(standing(x)));
    field.remove(0)
}

/// Up to `most` of `field` that are other answers than `best`, in order, each with how far it
/// trails.
pub(crate) fn rivals_of<M>(
    best: &Scored<M>,
    mut field: Vec<Scored<M>>,
    most: usize,
    alike: impl Fn(&M, &M) -> bool,
) -> Vec<Scored<M>> {
    field.retain(|other| !alike(&best.map, &other.map));
    field.iter_mut().for_each(|other| other.cost -= best.cost);
    field.sort_rising(|x| x.cost);
    keep_distinct(field, most, |x, y| alike(&x.map, &y.map))
}
