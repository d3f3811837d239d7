//! What the affinities of one side are like, which sets the default tolerance and says how often
//! two of them agree by chance.

use nalgebra::DMatrix;

use super::spread_sample;
use crate::base::{Result, Run};
use crate::energy::Affinities;

/// Nodes whose affinities among each other are sampled.
const SAMPLE: usize = 40;

/// Statistics of the affinities off the diagonal.
pub struct Profile {
    /// The mean distance from the median, over the entries that differ from it. Positive.
    pub spread: f64,
    /// The mean magnitude.
    pub level: f64,
    /// The share of entries that equal the median. In an adjacency matrix it is large.
    pub ties: f64,
    /// About how many affinities pin a node down: 2 or 3 for the distances of points in a plane,
    /// and many for independent entries.
    pub dimension: f64,
    /// Sorted.
    sample: Vec<f64>,
}

impl Profile {
    /// That of `side`.
    pub fn new(side: Affinities, run: &Run) -> Result<Self> {
        let all: Vec<u32> = (0..side.size() as u32).collect();
        let few = spread_sample(&all, SAMPLE);
        let above = |(at, &i): (usize, &u32)| few[..at].iter().map(move |&k| side.at(i, k));
        let mut sample: Vec<f64> = few.iter().enumerate().flat_map(above).collect();
        sample.sort_unstable_by(f64::total_cmp);
        let median = sample.get(sample.len() / 2).copied().unwrap_or(0.0);

        // One point far away must not set the spread of the distances.
        let are_distances = matches!(side, Affinities::Distances(_)) && median > 0.0;
        let cap = if are_distances { 5.0 * median } else { f64::INFINITY };
        // The edges of a sparse graph would slip through a sample.
        let rows = if matches!(side, Affinities::Stored(_)) { &all } else { &few };
        let count = (rows.len() * all.len().saturating_sub(1)).max(1) as f64;
        let (mut deviation, mut level, mut differing) = (0.0, 0.0, 0.0);
        for (step, &i) in rows.iter().enumerate() {
            run.check_at(step)?;
            for entry in all.iter().filter(|&&k| k != i).map(|&k| side.at(i, k).min(cap)) {
                deviation += (entry - median).abs() * count.recip();
                level += entry.abs() * count.recip();
                differing += f64::from(entry != median);
            }
        }
        let spreads = [deviation * (count / differing), level];
        let spread = spreads.into_iter().find(|spread| spread.is_normal()).unwrap_or(1.0);
        let entry = |i: usize, k: usize| (side.at(few[i], few[k]).min(cap) - median) / spread;
        let dimension = effective_rank(DMatrix::from_fn(few.len(), few.len(), entry));
        Ok(Self { spread, level, ties: 1.0 - differing / count, dimension, sample })
    }

    /// Whether so many entries are equal that a node's nearest others say nothing.
    pub fn is_discrete(&self) -> bool {
        self.ties > 0.3 && self.sample.len() > 10
    }

    /// The probability that two unrelated entries differ by at most `difference`.
    pub fn chance(&self, difference: f64) -> f64 {
        let (mut first, mut close) = (0, 0);
        for (at, entry) in self.sample.iter().enumerate() {
            while entry - self.sample[first] > difference {
                first += 1;
            }
            close += at - first;
        }
        let count = self.sample.len() as f64;
        let counted = 2.0 * close as f64 / (count * (count - 1.0)).max(1.0);
        // Where the sample is too small to see it, the chance is that of a normal distribution.
        counted.max(0.45 * difference / self.spread).min(1.0)
    }
}

/// The participation ratio of the squared singular values, once rows and columns are centred.
fn effective_rank(mut matrix: DMatrix<f64>) -> f64 {
    for _ in 0..2 {
        matrix.column_iter_mut().for_each(|mut column| column.add_scalar_mut(-column.mean()));
        matrix.transpose_mut();
    }
    let gram = &matrix * matrix.transpose();
    (gram.trace().powi(2) / gram.norm_squared()).max(1.0)
}
