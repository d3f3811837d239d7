//! The race of starts, from few samples to more. The lowest energy is often a wrong map, so every
//! round ranks by how the surfaces lie in space too, and keeps maps that differ.

use std::ops::Range;

use super::judge::{NearAffinities, distance_score, guide_penalty, patch_score};
use super::starts::Starts;
use crate::base::{Matching, Order, Result, Run};
use crate::problem::Pairwise;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::patches::{Patches, misfits};
use crate::shapes::prepare::side::{TwoWayMap, unweighted_pairs};
use crate::shapes::tuning::{OTHER_SIDE_RACE, RACE_GROWTH, RANKING_RADII, SAME_ANSWER, SURVIVORS};
use crate::solve::race::{Round, descend_all, race};
use crate::solve::{Effort, Scored, Start};

/// How a race is run.
pub(crate) struct Heats {
    /// The values that a two-way map's `mirrored` may have.
    pub handedness: &'static [bool],
    /// Each has a race of its own,
    pub matchings: &'static [Matching],
    /// with this many starts.
    pub starts: usize,
    /// For each handedness, those of the first round and of any later one.
    pub survivors: [usize; 2],
}

impl Heats {
    pub fn usual(pairing: &Pairing) -> Self {
        let (handedness, matchings) = (pairing.handedness, pairing.settings.matchings);
        Self { handedness, matchings, starts: pairing.starts(), survivors: SURVIVORS }
    }

    /// A short race of mirror images, to see whether one would have won.
    pub fn of_other_side(pairing: &Pairing) -> Self {
        let ((starts, survivors), matchings) = (OTHER_SIDE_RACE, &pairing.settings.matchings[..1]);
        Self { handedness: &[true], matchings, starts, survivors }
    }
}

/// Distinct two-way maps from the race of each kind of matching, the best first. If the job stops,
/// they are those of the last round that has any, and there may be none.
pub(crate) fn survivors(
    pairing: &Pairing,
    heats: &Heats,
    run: &Run,
) -> Result<Vec<Scored<TwoWayMap>>> {
    let (rounds, matchings) = (round_sizes(pairing), heats.matchings);
    let starts = Starts::new(pairing, rounds[0], heats.starts, heats.handedness);
    let mut survivors = Vec::new();
    for (kind, &matching) in matchings.iter().enumerate() {
        let prepare = |round: usize, earlier: &[Scored<TwoWayMap>], run: &Run| {
            let entrants = match round {
                0 => RoundStarts::Fresh(&starts),
                _ => RoundStarts::Survivors(earlier.to_vec()),
            };
            SampleRound::new(pairing, (heats, matching), round, rounds[round], entrants, run)
        };
        let [from, to] = [kind, kind + 1].map(|kind| kind as f64 / matchings.len() as f64);
        let standings = race(rounds.len(), prepare, &run.part(from, to))?;
        for Scored { map: TwoWayMap { maps: [map, _], mirrored }, cost } in standings.leaders {
            let targets = rounds[standings.round][1];
            survivors.push(Scored { map: pairing.both_ways(map, targets, mirrored), cost });
        }
    }
    survivors.sort_rising(|x| x.cost);
    Ok(survivors)
}

/// The samples of each side in each round.
pub(crate) fn round_sizes(pairing: &Pairing) -> Vec<[usize; 2]> {
    let last = pairing.settings.samples;
    let grow = |&size: &usize| (size < last).then(|| size.saturating_mul(RACE_GROWTH).min(last));
    let sizes = std::iter::successors(Some(pairing.settings.start_size), grow);
    let mut rounds: Vec<_> = sizes.map(|size| pairing.sizes(size)).collect();
    rounds.dedup();
    rounds
}

enum RoundStarts<'a> {
    Fresh(&'a Starts<'a>),
    Survivors(Vec<Scored<TwoWayMap>>),
}

/// A round on the leading samples. Its two-way maps have no map back yet.
struct SampleRound<'a> {
    pairing: &'a Pairing<'a>,
    entrants: RoundStarts<'a>,
    handedness: &'static [bool],
    keep: usize,
    energy: Pairwise<'static>,
    patches: Patches,
    affinities: NearAffinities,
}

impl<'a> SampleRound<'a> {
    fn new(
        pairing: &'a Pairing<'a>,
        (heats, matching): (&Heats, Matching),
        round: usize,
        sizes: [usize; 2],
        entrants: RoundStarts<'a>,
        run: &Run,
    ) -> Result<Self> {
        run.check()?;
        let radius = RANKING_RADII[round.min(1)] * pairing.unit();
        Ok(Self {
            pairing,
            entrants,
            handedness: heats.handedness,
            keep: heats.survivors[round.min(1)] * heats.handedness.len(),
            energy: pairing.energy(matching, sizes, run)?,
            patches: Patches::new(&pairing.sides[0], radius, sizes[0], run)?,
            affinities: NearAffinities::new(pairing, 1.0, sizes, run)?,
        })
    }

    fn scored(&self, map: &[u32], mirrored: bool) -> Scored<TwoWayMap> {
        let [source, target] = &self.pairing.sides;
        let motions = self.patches.fit(source, target, &unweighted_pairs(map), mirrored);
        let bending: f32 = misfits(&motions).map(patch_score).iter().sum();
        let stretching = distance_score(self.affinities.distortion(0, map));
        let cost = bending + stretching + guide_penalty(self.pairing, map);
        Scored { map: TwoWayMap { maps: [map.to_vec(), Vec::new()], mirrored }, cost: cost.into() }
    }
}

impl Round for SampleRound<'_> {
    type Map = TwoWayMap;

    fn starts(&self) -> usize {
        match &self.entrants {
            RoundStarts::Fresh(starts) => starts.count(),
            RoundStarts::Survivors(survivors) => survivors.len(),
        }
    }

    fn keep(&self) -> usize {
        self.keep
    }

    fn descend(
        &mut self,
        starts: Range<usize>,
        leaders: &mut Vec<Scored<TwoWayMap>>,
        run: &Run,
    ) -> Result<()> {
        let start = |index: usize| match &self.entrants {
            RoundStarts::Fresh(fresh) => Start::Map(fresh.start(starts.start + index)),
            RoundStarts::Survivors(all) => {
                Start::Map(all[starts.start + index].map.maps[0].clone())
            }
        };
        let mut found = descend_all(&self.energy, Effort::Quick, starts.len(), start, run)?;
        found.sort_rising(|x| x.cost);
        found.dedup_by(|x, y| x.map == y.map);
        let mut ranked = vec![Vec::new(); found.len()];
        let rank = |(): &mut (), index: usize, ranked: &mut Vec<_>| {
            // Once the job has stopped, there is time to rank only the lowest energy.
            if index == 0 || run.check().is_ok() {
                let hands = self.handedness.iter();
                ranked.extend(hands.map(|&mirrored| self.scored(&found[index].map, mirrored)));
            }
        };
        run.for_each_with(&mut ranked, || (), rank);
        leaders.extend(ranked.into_iter().flatten());
        Ok(())
    }

    fn alike(&self, better: &TwoWayMap, worse: &TwoWayMap) -> bool {
        better.mirrored == worse.mirrored
            && self.pairing.separation(&better.maps[0], &worse.maps[0]) < SAME_ANSWER
    }
}
