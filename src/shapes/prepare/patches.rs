//! Overlapping patches that each move rigidly.
//!
//! Distances along a surface cannot tell left from right, nor a belly from a back. How the surface
//! lies in space can: under the right map a small patch is nearly a turned copy of its image.

use nalgebra::Matrix3;

use super::side::{Oriented, Pair, Side, Vector};
use crate::base::vector::columns_below;
use crate::base::{Lists, Result, Run};
use crate::registration::Procrustes;
use crate::shapes::tuning::{LEVER, PATCH_OVERLAP};

pub(crate) struct Patches {
    radius: f32,
    /// The length that a unit normal counts as.
    pub lever: f32,
    count: usize,
    /// For each node, the patches that hold it and weights that sum to 1.
    members: Lists<(u32, f32)>,
}

/// Weighted sums over the pairs of a patch, in one array so that they are added side by side: of 1,
/// of both ends, of their squares, and of the outer products of the positions and of the normals.
#[derive(Clone, Copy, Default)]
struct Moments([f32; 32]);

/// The centres of a patch's pairs, their covariances, and the sum of both ends' variances.
struct Means {
    weight: f32,
    centres: [Vector; 2],
    positions: Matrix3<f32>,
    normals: Matrix3<f32>,
    spread: f32,
}

/// The rigid motion that best explains a patch's pairs, and the mean squares that it leaves.
#[derive(Clone, Copy, Default)]
pub(crate) struct PatchMotion {
    turn: Matrix3<f32>,
    shift: Vector,
    weight: f32,
    /// In units of the patch's radius.
    position_misfit: f32,
    normal_misfit: f32,
}

impl Patches {
    /// Patches of about `radius` over the first `nodes` nodes.
    pub fn new(side: &Side, radius: f32, nodes: usize, run: &Run) -> Result<Self> {
        let count = side.samples_within(radius / PATCH_OVERLAP);
        let radius = radius.max(PATCH_OVERLAP * side.reach_of(count));
        let (limit, mut near) = (radius / side.scale, Vec::new());
        let of_node = |node: usize, entries: &mut Vec<(u32, f32)>| {
            let distances = &side.sampled.distances.row(node)[..count];
            columns_below(distances, 0.99 * limit, &mut near);
            let bump = |patch: u32| (1.0 - (distances[patch as usize] / limit).powi(2)).powi(2);
            entries.extend(near.drain(..).map(|patch| (patch, bump(patch))));
            if entries.is_empty() {
                let nearest = (0..).zip(distances).min_by(|a, b| a.1.total_cmp(b.1));
                entries.push((nearest.map_or(0, |near| near.0), 1.0));
            }
            let total: f32 = entries.iter().map(|entry| entry.1).sum();
            entries.iter_mut().for_each(|entry| entry.1 /= total);
        };
        let members = Lists::from_fn(nodes, of_node, run)?;
        Ok(Self { radius, lever: LEVER * radius, count, members })
    }

    /// The same patches, in which a normal counts as an arm of `radii`.
    pub fn with_lever(self, radii: f32) -> Self {
        Self { lever: radii * self.radius, ..self }
    }

    /// The motion of each patch of `own` toward `other`, a reflection if `mirrored`.
    pub fn fit(
        &self,
        own: &Side,
        other: &Side,
        pairs: &[Pair],
        mirrored: bool,
    ) -> Vec<PatchMotion> {
        let sums = summed_moments(&self.members, self.count, [&own.nodes, &other.nodes], pairs);
        let means = Vec::from_iter(sums.iter().map(Moments::means));
        let covariance = |own: &Means| own.positions + own.normals * (self.lever * self.lever);
        let mut turns = Vec::from_iter(means.iter().map(covariance));
        Procrustes::quickly(&mut turns, mirrored);
        means.iter().zip(turns).map(|(own, turn)| own.motion(turn, self.radius)).collect()
    }

    /// The area of each patch, given that of each node.
    pub fn areas(&self, of_nodes: &[f32]) -> Vec<f32> {
        let mut areas = vec![0.0; self.count];
        for (node, &(patch, membership)) in self.members.entries() {
            areas[patch as usize] += membership * of_nodes[node as usize];
        }
        areas
    }

    /// As [`Self::moved`] where pairs cover only some of the patches' `areas`, with the weight of
    /// pairs that each area around `node` has. A patch counts by that weight.
    pub fn extended(
        &self,
        side: &Side,
        motions: &[PatchMotion],
        areas: &[f32],
        node: usize,
    ) -> (Oriented, f32) {
        self.blend(side, motions, node, |patch| motions[patch].weight / areas[patch].max(1e-20))
    }

    /// Where the blend of its patches' motions takes `node`.
    pub fn moved(&self, side: &Side, motions: &[PatchMotion], node: usize) -> Oriented {
        self.blend(side, motions, node, |patch| f32::from(motions[patch].weight > 0.0)).0
    }

    fn blend(
        &self,
        side: &Side,
        motions: &[PatchMotion],
        node: usize,
        trust: impl Fn(usize) -> f32,
    ) -> (Oriented, f32) {
        let (mut turn, mut shift, mut total) = (Matrix3::zeros(), Vector::zeros(), 1e-20);
        for &(patch, weight) in &self.members[node] {
            let motion = &motions[patch as usize];
            let weight = weight * trust(patch as usize);
            turn += motion.turn * weight;
            shift += motion.shift * weight;
            total += weight;
        }
        let Oriented { position, normal } = side.nodes[node];
        (
            Oriented { position: (turn * position + shift) / total, normal: turn * normal / total },
            total,
        )
    }
}

/// How far the patches are from rigid: in their positions, and in their normals.
pub(crate) fn misfits(motions: &[PatchMotion]) -> [f32; 2] {
    let total: f32 = motions.iter().map(|motion| motion.weight).sum();
    let mean = |square: fn(&PatchMotion) -> f32| {
        motions.iter().map(|motion| motion.weight * square(motion).sqrt()).sum::<f32>()
            / total.max(1e-20)
    };
    [mean(|motion| motion.position_misfit), mean(|motion| motion.normal_misfit)]
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn summed_moments(
    members: &Lists<(u32, f32)>,
    count: usize,
    [own, other]: [&[Oriented]; 2],
    pairs: &[Pair],
) -> Vec<Moments> {
    let mut sums = vec![Moments::default(); count];
    for &(node, image, weight) in pairs {
        let Moments(of_pair) = Moments::of(own[node as usize], other[image as usize]);
        for &(patch, membership) in &members[node as usize] {
            let (Moments(sum), weight) = (&mut sums[patch as usize], weight * membership);
            for k in 0..sum.len() {
                sum[k] += weight * of_pair[k];
            }
        }
    }
    sums
}

impl Moments {
    #[inline(always)]
    fn of(from: Oriented, to: Oriented) -> Self {
        let mut all = [0.0; 32];
        all[0] = 1.0;
        all[1..4].copy_from_slice(from.position.as_slice());
        all[4..7].copy_from_slice(to.position.as_slice());
        all[7] = from.position.norm_squared() + to.position.norm_squared();
        all[8..17].copy_from_slice((to.position * from.position.transpose()).as_slice());
        all[17..26].copy_from_slice((to.normal * from.normal.transpose()).as_slice());
        Self(std::hint::black_box(all))
    }

    fn means(&self) -> Means {
        let (weight, per_weight) = (self.0[0], self.0[0].max(1e-20).recip());
        let means = self.0.map(|sum| sum * per_weight);
        let centres @ [from, to] = [1, 4].map(|at| Vector::from_fn(|c, _| means[at + c]));
        let [products, normals] = [8, 17].map(|at| Matrix3::from_fn(|r, c| means[at + r + 3 * c]));
        let spread = means[7] - from.norm_squared() - to.norm_squared();
        Means { weight, centres, positions: products - to * from.transpose(), normals, spread }
    }
}

impl Means {
    fn motion(&self, turn: Matrix3<f32>, radius: f32) -> PatchMotion {
        let Self { weight, centres: [from, to], positions, normals, spread } = *self;
        if weight < 1e-20 {
            return PatchMotion::default();
        }
        PatchMotion {
            turn,
            shift: to - turn * from,
            weight,
            position_misfit: (spread - 2.0 * turn.dot(&positions)).max(0.0) / (radius * radius),
            normal_misfit: (2.0 - 2.0 * turn.dot(&normals)).max(0.0),
        }
    }
}
