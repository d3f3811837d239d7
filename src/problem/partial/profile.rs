//! What the affinities of one side are like, which sets the default tolerance and says how often
//! two of them agree by chance.

use nalgebra::DMatrix;

use super::affinities::SideAffinities;
use super::tuning::{HUGE_RATIO, PROFILE_NODES};
use crate::base::{Result, Run};
use crate::geometry::spread_sample;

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
    /// The magnitude of entries that dwarf the others, as those for "no path" do. The statistics
    /// leave them out.
    pub huge: Option<f64>,
    /// No ordinary entry is larger.
    pub ceiling: f64,
    /// Sorted.
    sample: Vec<f64>,
}

impl Profile {
    /// That of `side`.
    pub fn new(side: SideAffinities, run: &Run) -> Result<Self> {
        let all: Vec<u32> = (0..side.size() as u32).collect();
        let few = spread_sample(&all, PROFILE_NODES);
        let above = |(at, &i): (usize, &u32)| few[..at].iter().map(move |&k| side.at(i, k));
        let mut sample: Vec<f64> = few.iter().enumerate().flat_map(above).collect();
        // The edges of a sparse graph, or a small piece of one, would slip through a sample.
        let is_stored = matches!(side, SideAffinities::Stored { .. });
        let nodes = if is_stored { &all } else { &few };
        let entries = |i: u32| nodes.iter().filter(move |&&k| k != i).map(move |&k| side.at(i, k));
        let huge = huge_magnitude(few.iter().flat_map(|&i| entries(i)));
        let ceiling = huge.map_or(f64::INFINITY, |huge| huge / HUGE_RATIO.sqrt());
        sample.retain(|entry| entry.abs() <= ceiling);
        sample.sort_unstable_by(f64::total_cmp);
        let median = sample.get(sample.len() / 2).copied().unwrap_or(0.0);

        // One point far away must not set the spread of the distances.
        let cap = if !is_stored && median > 0.0 { 5.0 * median } else { f64::INFINITY };
        let ordinary = |i| entries(i).filter(|entry| entry.abs() <= ceiling).map(|x| x.min(cap));
        let [spread, level, ties] = spread_level_and_ties(nodes, ordinary, median, run)?;
        let standardised = |i: usize, k: usize| {
            let entry = Some(side.at(few[i], few[k])).filter(|entry| entry.abs() <= ceiling);
            (entry.map_or(3.0, |entry| (entry.min(cap) - median) / spread)).clamp(-10.0, 10.0)
        };
        let dimension = effective_rank(DMatrix::from_fn(few.len(), few.len(), standardised));
        Ok(Self { spread, level, ties, dimension, huge, ceiling, sample })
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

/// Those of a [`Profile`], from the entries in the `row` of each of `nodes`.
fn spread_level_and_ties<R: Iterator<Item = f64>>(
    nodes: &[u32],
    row: impl Fn(u32) -> R,
    median: f64,
    run: &Run,
) -> Result<[f64; 3]> {
    // Sums of shares cannot overflow.
    let share = (nodes.len().pow(2).max(1) as f64).recip();
    let (mut deviation, mut level, mut differing, mut counted) = (0.0, 0.0, 0.0, 0.0);
    for (step, &i) in nodes.iter().enumerate() {
        run.check_at(step)?;
        for entry in row(i) {
            deviation += (entry - median).abs() * share;
            level += entry.abs() * share;
            differing += f64::from(entry != median) * share;
            counted += share;
        }
    }
    let counted = f64::max(counted, share);
    let level = level / counted;
    let spread = [deviation / differing, level].into_iter().find(|x| x.is_normal()).unwrap_or(1.0);
    Ok([spread, level, 1.0 - differing / counted])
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

/// The magnitude beyond a wide gap, if the entries below the gap differ among themselves and
/// those above it do not: a narrow kernel has gaps too, but its large entries carry the structure.
fn huge_magnitude(entries: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    let magnitudes = entries.map(f64::abs);
    let largest = magnitudes.clone().fold(0.0, f64::max);
    let ordinary = magnitudes.filter(|&magnitude| magnitude < 0.99 * largest && magnitude > 0.0);
    let (least, most) = ordinary.fold((f64::INFINITY, 0.0), |(l, m), x| (x.min(l), x.max(m)));
    // Rounding leaves specks in place of zeros, beside which any entry is large.
    (most > least.max(1e-5) && largest > HUGE_RATIO * most).then_some(largest)
}
