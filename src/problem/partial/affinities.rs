//! One side of a partial matching: a square matrix, or points that stand for their distances.

use super::tuning::PROFILE_NODES;
use crate::base::{Matrix, Order, Result, Run};
use crate::geometry::{Point, squared_distance};

/// One side's affinities.
#[derive(Clone, Copy)]
pub enum SideAffinities<'a> {
    /// A square matrix.
    Stored {
        /// The entries.
        matrix: &'a Matrix,
        /// The affinity of nodes that coincide, if the diagonal does not tell it.
        closest: Option<f64>,
    },
    /// The distances between points, computed when they are needed.
    Distances(&'a [Point]),
}

impl<'a> SideAffinities<'a> {
    /// Those of a finite square matrix.
    pub fn stored(matrix: &'a Matrix) -> Self {
        Self::Stored { matrix, closest: closest_under_heavy_diagonal(matrix) }
    }

    /// The number of nodes.
    pub fn size(self) -> usize {
        match self {
            Self::Stored { matrix, .. } => matrix.rows(),
            Self::Distances(points) => points.len(),
        }
    }

    /// One entry.
    #[inline(always)]
    pub fn at(self, i: u32, k: u32) -> f64 {
        match self {
            Self::Stored { matrix, .. } => matrix[(i as usize, k as usize)],
            Self::Distances(points) => {
                squared_distance(points[i as usize], points[k as usize]).sqrt()
            }
        }
    }

    /// Row `i`, if it is stored.
    #[inline]
    pub fn row(self, i: u32) -> Option<&'a [f64]> {
        let Self::Stored { matrix, .. } = self else { return None };
        Some(matrix.row(i as usize))
    }

    /// How far `k` is from `i`: by how much their affinity differs from that of `i` with itself.
    /// That orders neighbours rightly for distances and for similarities.
    #[inline(always)]
    pub fn gap(self, i: u32, k: u32) -> f64 {
        match self {
            Self::Stored { .. } if i == k => 0.0,
            Self::Stored { closest, .. } => {
                (self.at(i, k) - closest.unwrap_or_else(|| self.at(i, i))).abs()
            }
            Self::Distances(_) => self.at(i, k),
        }
    }

    /// Appends row `i` times `factor`, in single precision.
    pub fn append_row(self, i: u32, factor: f64, out: &mut Vec<f32>) {
        match self {
            Self::Stored { matrix, .. } => {
                out.extend(matrix.row(i as usize).iter().map(|x| (x * factor) as f32));
            }
            Self::Distances(points) => append_distances(points, points[i as usize], factor, out),
        }
    }

    pub fn is_symmetric(self, run: &Run) -> Result<bool> {
        let Self::Stored { matrix, .. } = self else { return Ok(true) };
        matrix.is_symmetric(0.0, run)
    }
}

/// A diagonal far outside the other entries does not tell which end of them means "near". That is
/// the end at which the two nodes nearest to a third are also near each other.
fn closest_under_heavy_diagonal(matrix: &Matrix) -> Option<f64> {
    let n = Some(matrix.rows()).filter(|&n| n > 4)?;
    let (mut least, mut most, mut leaning) = (f64::INFINITY, f64::NEG_INFINITY, 0);
    for i in (0..n).step_by(n.div_ceil(PROFILE_NODES)) {
        let mut order: Vec<usize> = (0..n).filter(|&k| k != i).collect();
        order.sort_rising(|&k| matrix[(i, k)]);
        let [low, median, high] = [0, n / 2 - 1, n - 2].map(|rank| matrix[(i, order[rank])]);
        (least, most) = (least.min(low), most.max(high));
        leaning += i32::from(matrix[(order[n - 2], order[n - 3])] > median);
        leaning -= i32::from(matrix[(order[0], order[1])] < median);
    }
    let (diagonal, range) = (matrix[(0, 0)], most - least);
    let is_heavy = diagonal != 0.0 && (diagonal - most).max(least - diagonal) > 3.0 * range;
    (is_heavy && range > 0.0).then_some(if leaning > 0 { most } else { least.min(0.0) })
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn append_distances(points: &[Point], from: Point, factor: f64, out: &mut Vec<f32>) {
    let first = out.len();
    out.resize(first + points.len(), 0.0);
    for (entry, &point) in out[first..].iter_mut().zip(points) {
        *entry = (squared_distance(point, from) as f32).sqrt() * factor as f32;
    }
}
