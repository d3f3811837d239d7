use super::specimen::Specimen;
use crate::geometry::Motion;

/// A mirror image must fit better by this factor to be chosen. Otherwise chance would mirror half
/// of the pairs of a collection of symmetric shapes, such as skulls.
const MIRROR_HANDICAP: f64 = 1.05;

/// How a source corresponds to a target. It is the raw result of a pair.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Alignment {
    /// The dissimilarity.
    pub distance: f64,
    /// From the source to the target, each centred and at area 1.
    pub motion: Motion,
    /// The target node of each source sample, and the source node of each target sample.
    pub images: [Vec<u16>; 2],
}

impl Alignment {
    /// From the target to the source.
    pub fn reversed(&self) -> Self {
        let images = [self.images[1].clone(), self.images[0].clone()];
        Self { distance: self.distance, motion: self.motion.inverse(), images }
    }

    /// This alignment onto `middle`, and after it `next`.
    pub fn then(&self, middle: &Specimen, next: &Self) -> Self {
        let through = |first: &[u16], second: &[u16]| {
            first
                .iter()
                .map(|&node| second[usize::from(middle.sample_of[usize::from(node)])])
                .collect()
        };
        Self {
            distance: self.distance + next.distance,
            motion: self.motion.then(&next.motion),
            images: [
                through(&self.images[0], &next.images[0]),
                through(&next.images[1], &self.images[1]),
            ],
        }
    }

    /// Whether its samples and nodes are those of this pair.
    pub fn fits(&self, pair: [&Specimen; 2]) -> bool {
        (0..2).all(|side| {
            let nodes = pair[1 - side].positions.len();
            self.images[side].len() == pair[side].samples
                && self.images[side].iter().all(|&node| usize::from(node) < nodes)
        })
    }

    /// What alignments of one pair are ranked by.
    pub fn score(&self) -> f64 {
        score(self.distance, &self.motion)
    }
}

pub(super) fn score(distance: f64, motion: &Motion) -> f64 {
    if motion.is_mirrored() { MIRROR_HANDICAP * distance } else { distance }
}

/// The alignment of every two of `count` shapes.
pub(super) struct Table {
    pub count: usize,
    /// From i to j for each j < i, in the order of [`all_pairs`](super::all_pairs).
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

    /// The shape with the least sum of distances to the others.
    pub fn medoid(&self) -> usize {
        let sums =
            (0..self.count).map(|i| (0..self.count).map(|j| self.distance(i, j)).sum::<f64>());
        sums.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |least| least.0)
    }
}
