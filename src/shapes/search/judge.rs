//! How badly a refined map fits.
//!
//! A wrong map can keep long distances as well as the right one does, but it has to shear or bend
//! the surface somewhere. So the misfit is a geometric mean of measures that are mostly local.

use crate::base::{Matrix, Result, Run};
use crate::options::Kernel;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::patches::{Patches, misfits};
use crate::shapes::prepare::side::Coupling;

/// The radii of the patches, and for each the weight of their positions and of their normals.
const RADII: [f32; 3] = [0.15, 0.3, 0.6];
const POSITION_WEIGHTS: [f32; 3] = [1.0, 0.5, 0.0];
const NORMAL_WEIGHTS: [f32; 3] = [1.0, 0.5, 0.5];
/// How far the distances reach that a map should keep, and their weight.
const REACH: f32 = 0.4;
const DISTANCE_WEIGHT: f32 = 1.0;
/// The weight of how far the two maps are from undoing each other.
const ROUND_TRIP_WEIGHT: f32 = 0.5;
/// The caller's landmarks and descriptors weigh as much as all the rest.
const GUIDE_WEIGHT: f32 = 6.0;
/// The samples whose distances are compared.
const COMPARED: usize = 150;
/// About what two samplings of one surface differ by, in a patch's misfit and in distances. A map
/// earns little by doing better, or a shape's own sampling would outweigh the caller's landmarks.
const PATCH_NOISE: f32 = 0.08;
const DISTANCE_NOISE: f32 = 0.015;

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
    if pairing.guides.count() == 0 {
        return 0.0;
    }
    let costs = (0..).zip(map).map(|(node, &image)| pairing.guides.cost(node, image));
    GUIDE_WEIGHT * distance_score((costs.sum::<f32>() / map.len() as f32).sqrt())
}

/// Wendland affinities between the samples of each side.
pub(crate) struct Affinities([Matrix<f32>; 2]);

impl Affinities {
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
        let map = &map[..map.len().min(COMPARED)];
        let row = |(i, &j): (usize, &u32)| {
            let (before, after) = (&self.0[own].row(i)[..i], self.0[1 - own].row(j as usize));
            before.iter().zip(map).map(|(a, &l)| (a - after[l as usize]).powi(2)).sum::<f32>()
        };
        (2.0 * map.iter().enumerate().map(row).sum::<f32>()).sqrt() / map.len() as f32
    }
}

pub(crate) struct Judge<'a> {
    pairing: &'a Pairing<'a>,
    shares: [Vec<f32>; 2],
    affinities: Option<Affinities>,
    /// For each radius, the patches of each side that has a map.
    patches: Vec<Vec<Patches>>,
}

impl<'a> Judge<'a> {
    pub fn new(pairing: &'a Pairing<'a>, run: &Run) -> Result<Self> {
        let sizes = pairing.judged_sizes();
        let patches = RADII.iter().map(|&radius| pairing.patches(radius, sizes, run));
        let affinities =
            (!pairing.settings.part).then(|| Affinities::new(pairing, REACH, sizes, run));
        Ok(Self {
            pairing,
            shares: pairing.shares(sizes),
            affinities: affinities.transpose()?,
            patches: patches.collect::<Result<_>>()?,
        })
    }

    /// The logarithm of the misfit.
    pub fn score(&self, coupling: &Coupling) -> f32 {
        let (sides, directions) = (&self.pairing.sides, self.pairing.settings.directions());
        // The weight and the score of each measure, in each direction.
        let mut terms = Vec::new();
        for own in 0..directions {
            let (forth, back) = (&coupling.maps[own], &coupling.maps[1 - own]);
            let pairs = coupling.pairs(own, &self.shares);
            for (at, patches) in self.patches.iter().enumerate() {
                let motions =
                    patches[own].fit(&sides[own], &sides[1 - own], &pairs, coupling.mirrored);
                let [positions, normals] = misfits(&motions).map(patch_score);
                terms.extend([(POSITION_WEIGHTS[at], positions), (NORMAL_WEIGHTS[at], normals)]);
            }
            // A part's images lie between the whole's samples, where no distances are held.
            if let Some(affinities) = &self.affinities {
                terms.push((DISTANCE_WEIGHT, distance_score(affinities.distortion(own, forth))));
                let gaps = (0..).zip(forth).map(|(k, &j)| sides[own].distance(back[j as usize], k));
                terms.push((
                    ROUND_TRIP_WEIGHT,
                    distance_score(gaps.sum::<f32>() / forth.len() as f32),
                ));
            }
        }
        let sum: f32 = terms.iter().map(|&(weight, score)| weight * score).sum();
        let total: f32 = terms.iter().map(|term| term.0).sum();
        (sum + directions as f32 * guide_penalty(self.pairing, &coupling.maps[0])) / total
    }
}
