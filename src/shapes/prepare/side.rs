//! One shape of a pair, in the pair's common units.

use nalgebra::{Matrix3, Vector3};

use super::prepared::PreparedShape;
use super::sampled::Sampled;
use crate::base::{Order, UNMATCHED};

pub(crate) type Vector = Vector3<f32>;

/// A position with its outward normal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Oriented {
    pub position: Vector,
    pub normal: Vector,
}

impl Oriented {
    /// The position, and the normal as an arm as long as `lever`.
    pub fn flattened(self, lever: f32) -> [f32; 6] {
        let (at, arm) = (self.position, self.normal * lever);
        [at.x, at.y, at.z, arm.x, arm.y, arm.z]
    }

    /// The squared distance between the two, [flattened](Self::flattened).
    pub fn squared_gap(&self, other: &Self, lever: f32) -> f32 {
        (self.position - other.position).norm_squared()
            + lever * lever * (self.normal - other.normal).norm_squared()
    }
}

#[derive(Clone)]
pub(crate) struct Side<'a> {
    pub prepared: &'a PreparedShape,
    pub sampled: &'a Sampled,
    /// The square root of the area.
    pub scale: f32,
    pub nodes: Vec<Oriented>,
    /// For each sample, how far it is from those before it. These never rise.
    gaps: Vec<f32>,
    /// For each node, the nearest sample.
    cells: Vec<u32>,
}

impl<'a> Side<'a> {
    pub fn new(prepared: &'a PreparedShape, scale: f64) -> Self {
        Self::measured_by(prepared, &prepared.sampled, scale)
    }

    /// With the distances and eigenfunctions of `sampled`, which has the nodes of `prepared`.
    pub fn measured_by(prepared: &'a PreparedShape, sampled: &'a Sampled, scale: f64) -> Self {
        let surface = &sampled.surface;
        let orient = |node: usize| Oriented {
            position: (surface.positions[node] * scale).cast(),
            normal: surface.normals[node].cast(),
        };
        let scale = scale as f32;
        let mut gap = f32::INFINITY;
        let next_gap = |k: usize| {
            gap = sampled.distances.row(k)[..k].iter().fold(gap, |gap, d| gap.min(scale * d));
            gap
        };
        let gaps = (0..sampled.count()).map(next_gap).collect();
        let cells = sampled.nearest_samples(sampled.count());
        Self {
            cells,
            prepared,
            sampled,
            scale,
            nodes: (0..surface.count()).map(orient).collect(),
            gaps,
        }
    }

    pub fn distance(&self, node: u32, sample: u32) -> f32 {
        self.scale * self.sampled.distances[(node as usize, sample as usize)]
    }

    /// The distance between two samples, as the paper's starts take it.
    pub fn between_samples(&self) -> impl Fn(usize, usize) -> f64 {
        |i, k| self.distance(i as u32, k as u32).into()
    }

    /// The rows are two tangents at `node` and the direction of `normal`. A far sample sets the
    /// first, so that the frame turns with the shape.
    pub fn frame(&self, node: u32, normal: Vector) -> Matrix3<f32> {
        let direction = |vector: Vector| vector.try_normalize(1e-12).unwrap_or_default();
        let (centre, normal) = (self.nodes[node as usize].position, direction(normal));
        let tangents = self.nodes.iter().take(8).map(|far| normal.cross(&(far.position - centre)));
        let first = direction(tangents.max_by_key(|t| t.norm().to_bits()).unwrap_or_default());
        Matrix3::from_columns(&[first, normal.cross(&first), normal]).transpose()
    }

    /// The `count` most central of the first `among` samples.
    pub fn central(&self, among: usize, count: usize) -> Vec<u32> {
        let remoteness =
            |k: u32| self.sampled.distances.row(k as usize).iter().map(|d| d * d).sum::<f32>();
        let mut order: Vec<u32> = (0..among.min(self.sampled.count()) as u32).collect();
        order.sort_rising(|&k| remoteness(k));
        order.truncate(count);
        order
    }

    /// The sample nearest to `node`.
    pub fn sample_at(&self, node: u32) -> u32 {
        self.cells[node as usize]
    }

    /// How many samples it takes to come within `reach` of every point.
    pub fn samples_within(&self, reach: f32) -> usize {
        self.gaps.partition_point(|&gap| gap > reach).max(1)
    }

    /// How near the first `count` samples come to every point.
    pub fn reach_of(&self, count: usize) -> f32 {
        self.gaps.get(count).copied().unwrap_or(0.0)
    }

    /// The share of the area that is nearest to each of the first `count` nodes.
    pub fn shares(&self, count: usize) -> Vec<f32> {
        let mut shares = vec![0.0; count];
        let cells = self.sampled.nearest_samples(count).into_iter();
        cells.zip(&self.sampled.surface.areas).for_each(|(k, &a)| shares[k as usize] += a as f32);
        shares
    }
}

/// A map in each direction between the leading nodes of two sides.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TwoWayMap {
    /// From the source, then from the target. A node outside the overlap is unmatched.
    pub maps: [Vec<u32>; 2],
    pub mirrored: bool,
}

/// A node of one side, a node of the other, and how much the pair counts.
pub(crate) type Pair = (u32, u32, f32);

/// The pairs of `map`, all of one weight.
pub(crate) fn unweighted_pairs(map: &[u32]) -> Vec<Pair> {
    (0..).zip(map).map(|(node, &image)| (node, image, 1.0)).collect()
}

impl TwoWayMap {
    /// The pairs of both maps as side `own` sees them, each weighted by the share that it maps.
    pub fn pairs(&self, own: usize, shares: &[Vec<f32>; 2]) -> Vec<Pair> {
        let listed = |side: usize| (0..).zip(&self.maps[side]).zip(&shares[side]);
        let outgoing = listed(own).map(|((node, &image), &share)| (node, image, share));
        let incoming = listed(1 - own).map(|((other, &node), &share)| (node, other, share));
        outgoing.chain(incoming).filter(|pair| pair.0.max(pair.1) != UNMATCHED).collect()
    }
}
