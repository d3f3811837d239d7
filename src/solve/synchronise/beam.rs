//! Beam search for the likeliest labellings of a small input, label by label.

use super::tuning::{BEAM, BEAM_SIZES};
use crate::base::{Order, UNMATCHED};
use crate::problem::partial::Pair;

/// A labelling of the first labels, with what it has led to expect.
pub struct Path<S> {
    pub pairs: Vec<Pair>,
    pub state: S,
    score: f64,
}

pub struct Beam<S> {
    paths: Vec<Path<S>>,
    nodes: u32,
}

/// Whether so many `labels` and `nodes` are few enough. More leave less doubt, and other searches do.
pub fn suits_beam(labels: usize, nodes: usize) -> bool {
    labels <= BEAM_SIZES.0 && nodes <= BEAM_SIZES.1
}

impl<S> Beam<S> {
    /// An empty path for each of `states`, for an input of so many `nodes`.
    pub fn new(states: impl Iterator<Item = S>, nodes: usize) -> Self {
        let paths = states.map(|state| Path { pairs: Vec::new(), state, score: 0.0 });
        Self { paths: paths.collect(), nodes: nodes as u32 }
    }

    /// Gives `label` to each free node that has a `gain` by it, or to none, and keeps the best paths.
    /// `next` gives their new states.
    pub fn extend(
        &mut self,
        label: u32,
        gain: impl Fn(&Path<S>, usize) -> Option<f64>,
        mut next: impl FnMut(&S, Option<usize>) -> S,
    ) {
        let mut steps = Vec::new();
        for path in &self.paths {
            let taken = path.pairs.iter().fold(0_u64, |taken, pair| taken | 1 << pair[1]);
            let free = (0..self.nodes).filter(|node| taken >> node & 1 == 0);
            let step = |node: u32| Some((path.score + gain(path, node as usize)?, path, node));
            steps.extend(free.filter_map(step).chain([(path.score, path, UNMATCHED)]));
        }
        if steps.len() > BEAM.0 {
            steps.select_nth_unstable_by(BEAM.0, |x, y| y.0.total_cmp(&x.0));
            steps.truncate(BEAM.0);
        }
        let follow = |(score, path, node): (f64, &Path<S>, u32)| {
            let node = Some(node).filter(|&node| node != UNMATCHED);
            let pairs = path.pairs.iter().copied().chain(node.map(|node| [label, node])).collect();
            Path { pairs, state: next(&path.state, node.map(|node| node as usize)), score }
        };
        self.paths = steps.into_iter().map(follow).collect();
    }

    /// The best few labellings. Only some may be variants of each other, which leaves room for rivals.
    pub fn finish(mut self) -> Vec<Vec<Pair>> {
        self.paths.sort_falling(|x| x.score);
        let mut found = Vec::<Vec<Pair>>::new();
        for Path { mut pairs, .. } in self.paths {
            pairs.sort_unstable();
            let shared = |other: &Vec<Pair>| pairs.iter().filter(|x| other.contains(x)).count();
            let variants = found.iter().filter(|other| 2 * shared(other) > pairs.len()).count();
            if variants < BEAM.1 && !found.contains(&pairs) {
                found.push(pairs);
            }
            if found.len() == 2 * BEAM.1 {
                break;
            }
        }
        found
    }
}
