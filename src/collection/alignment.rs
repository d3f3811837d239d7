use super::specimen::Specimen;
use crate::registration::{MISFIT_NOISE, Motion, mirror_penalty};

/// How a source corresponds to a target. It is the raw result of a pair.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct PairAlignment {
    /// The dissimilarity.
    pub distance: f64,
    /// From the source to the target, each centred and at area 1.
    pub motion: Motion,
    /// The target node of each source sample, and the source node of each target sample.
    pub images: [Vec<u16>; 2],
}

impl PairAlignment {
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
    distance * mirror_penalty(motion.is_mirrored(), MISFIT_NOISE).exp()
}
