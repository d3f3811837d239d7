use super::alignment::Alignment;

/// The alignment of every two of `count` shapes.
pub(super) struct Table {
    pub count: usize,
    /// From i to j for each j < i, in the order of `all_pairs`.
    pub alignments: Vec<Alignment>,
}

impl Table {
    fn stored(&self, i: usize, j: usize) -> &Alignment {
        let (high, low) = (i.max(j), i.min(j));
        &self.alignments[high * (high - 1) / 2 + low]
    }

    /// From `i` to another shape `j`.
    pub fn get(&self, i: usize, j: usize) -> Alignment {
        if i > j { self.stored(i, j).clone() } else { self.stored(i, j).reversed() }
    }

    pub fn distance(&self, i: usize, j: usize) -> f64 {
        if i == j { 0.0 } else { self.stored(i, j).distance }
    }

    /// At most `count` of `others` that are nearest to `i`, the nearest first.
    pub fn nearest(&self, i: usize, others: Vec<usize>, count: usize) -> Vec<usize> {
        let mut ranked: Vec<_> = others.into_iter().map(|k| (self.distance(i, k), k)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.iter().take(count).map(|other| other.1).collect()
    }

    /// At most `count` other shapes that are nearest to `i`, the nearest first.
    pub fn neighbours(&self, i: usize, count: usize) -> Vec<usize> {
        self.nearest(i, (0..self.count).filter(|&k| k != i).collect(), count)
    }

    /// The shape with the least sum of distances to the others.
    pub fn medoid(&self) -> usize {
        let sums =
            (0..self.count).map(|i| (0..self.count).map(|j| self.distance(i, j)).sum::<f64>());
        sums.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |least| least.0)
    }
}
