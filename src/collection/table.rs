use super::alignment::PairAlignment;
use super::specimen::Specimen;
use crate::base::Order;
use crate::registration::Motion;

/// The alignment of every two of `count` shapes.
pub(super) struct Table {
    pub count: usize,
    /// From i to j for each j < i, in the order of `all_pairs`.
    pub alignments: Vec<PairAlignment>,
}

impl Table {
    fn stored(&self, i: usize, j: usize) -> &PairAlignment {
        &self.alignments[Self::place(i, j)]
    }

    /// Where the pair of `i` and `j` is in `alignments`.
    pub fn place(i: usize, j: usize) -> usize {
        let (high, low) = (i.max(j), i.min(j));
        high * (high - 1) / 2 + low
    }

    /// From `i` to another shape `j`.
    pub fn get(&self, i: usize, j: usize) -> PairAlignment {
        if i > j { self.stored(i, j).clone() } else { self.stored(i, j).reversed() }
    }

    /// From `i` to `j` among `shapes`, which may be the same.
    pub fn between(&self, i: usize, j: usize, shapes: &[Specimen]) -> PairAlignment {
        if i != j {
            return self.get(i, j);
        }
        let own: Vec<u16> = (0..shapes[i].samples as u16).collect();
        PairAlignment { distance: 0.0, motion: Motion::identity(), images: [own.clone(), own] }
    }

    pub fn distance(&self, i: usize, j: usize) -> f64 {
        if i == j { 0.0 } else { self.stored(i, j).distance }
    }

    /// At most `count` other shapes that are nearest to `i`, the nearest first.
    pub fn neighbours(&self, i: usize, count: usize) -> Vec<usize> {
        let mut others: Vec<usize> = (0..self.count).filter(|&k| k != i).collect();
        others.sort_rising(|&k| self.distance(i, k));
        others[..count.min(others.len())].to_vec()
    }

    /// The sum of the distances from `i` to the others.
    pub fn remoteness(&self, i: usize) -> f64 {
        (0..self.count).map(|j| self.distance(i, j)).sum()
    }

    /// The least remote shape.
    pub fn medoid(&self) -> usize {
        let sums = (0..self.count).map(|i| self.remoteness(i));
        sums.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |least| least.0)
    }
}
