//! How badly a refined map fits.
//!
//! A wrong map can keep long distances as well as the right one does, but it has to shear or bend
//! the surface somewhere. So the misfit is a geometric mean of measures that are mostly local.

use crate::base::{Matrix, Result, Run};
use crate::options::Kernel;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::patches::{Patches, misfits};
use crate::shapes::prepare::side::{Pair, TwoWayMap};
use crate::shapes::tuning::{
    COMPARED_SAMPLES, DISTANCE_NOISE, DISTANCE_REACH, GUIDE_WEIGHT, JUDGING_PATCHES, PATCH_NOISE,
    ROUND_TRIP_WEIGHT, SAMPLING_DISTORTION, SAMPLING_ROUND_TRIP,
};

/// The score of a patch's misfit.
pub(crate) fn patch_score(misfit: f32) -> f32 {
    (misfit + PATCH_NOISE).ln()
}

/// The score of a difference in distances or affinities.
pub(crate) fn distance_score(difference: f32) -> f32 {
    (difference + DISTANCE_NOISE).ln()
}

/// What `map` pays for going against the caller's landmarks and descriptors.
pub(crate) fn guide_penalty(pairing: &Pairing, map: &[u32]) -> f32 {
    let costs = (0..).zip(map).map(|(node, &image)| pairing.guides.unlikeness(node, image));
    let described =
        distance_score((costs.sum::<f32>() / map.len() as f32).sqrt()) - distance_score(0.0);
    GUIDE_WEIGHT * (described + pairing.guides.miss(map))
}

/// Wendland affinities between the samples of each side.
pub(crate) struct NearAffinities([Matrix<f32>; 2]);

impl NearAffinities {
    /// They vanish beyond the distance `reach`.
    pub fn new(pairing: &Pairing, reach: f32, sizes: [usize; 2], run: &Run) -> Result<Self> {
        let of = |s: usize| {
            let distance = |i: usize, k: usize| pairing.sides[s].distance(i as u32, k as u32);
            let affinity = |i, k| Kernel::C31.at((distance(i, k) / reach).into()) as f32;
            Matrix::from_fn_in((sizes[s], sizes[s]), run, affinity)
        };
        Ok(Self([of(0)?, of(1)?]))
    }

    /// The root mean square change that a `map` from side `own` makes in them.
    pub fn distortion(&self, own: usize, map: &[u32]) -> f32 {
        let map = &map[..map.len().min(COMPARED_SAMPLES)];
        let row = |(i, &j): (usize, &u32)| {
            let (before, after) = (&self.0[own].row(i)[..i], self.0[1 - own].row(j as usize));
            before.iter().zip(map).map(|(a, &l)| (a - after[l as usize]).powi(2)).sum::<f32>()
        };
        (2.0 * map.iter().enumerate().map(row).sum::<f32>()).sqrt() / map.len() as f32
    }
}

/// A refined two-way map and how it fits, as logarithms.
#[derive(Clone, Debug)]
pub(crate) struct Judged {
    pub two_way: TwoWayMap,
    /// The misfit of the surfaces alone.
    pub misfit: f32,
    /// What that would be for a perfect map, if the two shapes were sampled apart.
    pub floor: f32,
    /// The misfit with what the map pays for going against landmarks and descriptors.
    pub cost: f32,
}

impl Judged {
    pub fn excess(&self) -> f64 {
        (self.misfit - self.floor).into()
    }
}

pub(crate) struct MapJudge<'a> {
    pairing: &'a Pairing<'a>,
    shares: [Vec<f32>; 2],
    affinities: NearAffinities,
    /// For each radius, the patches of each side.
    patches: Vec<[Patches; 2]>,
    floor: f32,
}

impl<'a> MapJudge<'a> {
    pub fn new(pairing: &'a Pairing<'a>, run: &Run) -> Result<Self> {
        let sizes = pairing.sample_counts();
        let patches = |k: usize| pairing.patches(JUDGING_PATCHES[k].0 * pairing.unit(), sizes, run);
        let judge = Self {
            pairing,
            floor: 0.0,
            shares: pairing.shares(sizes),
            affinities: NearAffinities::new(pairing, DISTANCE_REACH, sizes, run)?,
            patches: run.try_map(JUDGING_PATCHES.len(), patches)?,
        };
        Ok(Self { floor: judge.mean_of(|own| judge.sampling_measures(own)).0, ..judge })
    }

    pub fn judged(&self, two_way: TwoWayMap) -> Judged {
        let (misfit, weight) = self.mean_of(|own| self.measures(&two_way, own));
        let penalty = guide_penalty(self.pairing, &two_way.maps[0]) / weight;
        Judged { two_way, misfit, floor: self.floor, cost: misfit + penalty }
    }

    /// The mean score of the `measures` of each direction, and the weight of one direction's.
    fn mean_of(&self, measures: impl Fn(usize) -> Vec<Measure>) -> (f32, f32) {
        let measures: Vec<_> = (0..2).flat_map(measures).collect();
        let total: f32 = measures.iter().map(|&(weight, _)| weight).sum();
        let sum: f32 = measures.iter().map(|&(weight, score)| weight * score).sum();
        (sum / total, total / 2.0)
    }

    fn measures(&self, two_way: &TwoWayMap, own: usize) -> Vec<Measure> {
        let pairs = two_way.pairs(own, &self.shares);
        let mut measures = self.bending([own, 1 - own], &pairs, two_way.mirrored);
        let (forth, back) = (&two_way.maps[own], &two_way.maps[1 - own]);
        let gap = |(k, &j): (u32, &u32)| self.pairing.sides[own].distance(back[j as usize], k);
        let round_trip = (0..).zip(forth).map(gap).sum::<f32>() / forth.len() as f32;
        measures.extend(stretching(self.affinities.distortion(own, forth), round_trip));
        measures
    }

    /// The measures of side `own` against itself, when each sample goes to the next node. That is
    /// about as far as the nearest sample of another sampling would be.
    fn sampling_measures(&self, own: usize) -> Vec<Measure> {
        let graph = &self.pairing.sides[own].sampled.surface.graph;
        let displaced = |(node, &share): (u32, &f32)| {
            let nearest = graph[node as usize].iter().min_by_key(|edge| edge.1.to_bits());
            (node, nearest.map_or(node, |edge| edge.0), share)
        };
        let pairs: Vec<Pair> = (0..).zip(&self.shares[own]).map(displaced).collect();
        let mut measures = self.bending([own, own], &pairs, false);
        measures.extend(stretching(SAMPLING_DISTORTION, SAMPLING_ROUND_TRIP));
        measures
    }

    fn bending(&self, [from, to]: [usize; 2], pairs: &[Pair], mirrored: bool) -> Vec<Measure> {
        let sides = &self.pairing.sides;
        let of_radius = |(patches, (_, weights)): (&[Patches; 2], (f32, [f32; 2]))| {
            let motions = patches[from].fit(&sides[from], &sides[to], pairs, mirrored);
            weights.into_iter().zip(misfits(&motions).map(patch_score))
        };
        self.patches.iter().zip(JUDGING_PATCHES).flat_map(of_radius).collect()
    }
}

/// A weight and a score.
type Measure = (f32, f32);

fn stretching(distortion: f32, round_trip: f32) -> [Measure; 2] {
    [(1.0, distance_score(distortion)), (ROUND_TRIP_WEIGHT, distance_score(round_trip))]
}

/// How far the map from side `own` is from rigid, as a logarithm. It is measured in that side's own
/// size and on as many nodes as the map has, so that readings at different scales compare.
pub(crate) fn bending(
    pairing: &Pairing,
    two_way: &TwoWayMap,
    own: usize,
    run: &Run,
) -> Result<f64> {
    let (from, to) = (&pairing.sides[own], &pairing.sides[1 - own]);
    let nodes = two_way.maps[own].len();
    let mut shares = [Vec::new(), Vec::new()];
    shares[own] = from.shares(nodes);
    let (pairs, mut sum) = (two_way.pairs(own, &shares), 0.0);
    for (radius, _) in JUDGING_PATCHES {
        let patches = Patches::new(from, radius * from.scale, nodes, run)?;
        let motions = patches.fit(from, to, &pairs, two_way.mirrored);
        sum += misfits(&motions).map(patch_score).iter().sum::<f32>();
    }
    Ok(f64::from(sum) / (2 * JUDGING_PATCHES.len()) as f64)
}
