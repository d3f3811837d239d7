use super::starts::{self, FEATURES};
use crate::base::{Matching, Result, Run, UNMATCHED, random};
use crate::problem::{Energy, Pairwise, Sketch};
use crate::solve::Effort;
use crate::solve::tuning::{GROWTH, RACE_STARTS, RACE_WORK, SAME_BASIN, START_SIZE};

/// What the race on bare matrices reads from the options.
#[derive(Clone, Copy)]
pub struct RaceSettings {
    pub starts: Option<usize>,
    pub start_size: Option<usize>,
    pub seed: u64,
    /// The share of the usual number of starts that is tried, unless `starts` is given.
    pub effort: f64,
}

/// The rounds before the last, and the nodes that they take.
pub(super) struct Plan<'a> {
    energy: &'a Pairwise<'a>,
    sketches: Option<&'a [Sketch; 2]>,
    pub sizes: Vec<usize>,
    /// Farthest-point samples, as many as the rounds and the starts need. Without sketches, a few
    /// random sources.
    sources: Vec<u32>,
    targets: Vec<u32>,
    /// The mean distance between unrelated targets.
    target_spread: f32,
}

impl<'a> Plan<'a> {
    pub fn new(
        energy: &'a Pairwise<'a>,
        sketches: Option<&'a [Sketch; 2]>,
        settings: &RaceSettings,
        run: &Run,
    ) -> Result<Self> {
        let (n, m) = energy.shape();
        let (sizes, sources, targets) = (Vec::new(), Vec::new(), Vec::new());
        let mut plan = Self { energy, sketches, sizes, sources, targets, target_spread: 0.0 };
        let Some([source, target]) = sketches else {
            plan.sources =
                starts::shuffled(FEATURES.min(n), n, &mut random::stream(settings.seed, u64::MAX));
            return Ok(plan);
        };
        // A sample of the nodes may hold none of the allowed pairs.
        if !energy.linear().is_some_and(|linear| linear.forbids()) {
            let first = settings.start_size.unwrap_or(START_SIZE);
            let sizes = std::iter::successors(Some(first), |size| size.checked_mul(GROWTH));
            plan.sizes = sizes.take_while(|&size| size < n - n / 3).collect();
        }
        let largest = plan.sizes.last().map_or(FEATURES, |&size| size.max(FEATURES));
        plan.sources = source.farthest_points(largest, run)?;
        // A part's features lie anywhere in the whole.
        let whole = energy.matching() == Matching::Bijective;
        plan.targets =
            target.farthest_points(if whole { largest } else { FEATURES * m.div_ceil(n) }, run)?;
        let from_first = |j| target.separation(j, plan.targets[0] as usize).sqrt();
        plan.target_spread = (0..m).map(from_first).sum::<f32>() / m as f32;
        Ok(plan)
    }

    /// Matrices that compress are those of things in space, on which the energy is probably concave.
    pub fn effort(&self) -> Effort {
        if self.sketches.is_some() { Effort::Quick } else { Effort::Thorough }
    }

    /// The sources and targets of a round. Only a bijection can do with a sample of its targets.
    pub fn nodes(&self, size: usize) -> (&[u32], Option<&[u32]>) {
        let bijective = self.energy.matching() == Matching::Bijective;
        (&self.sources[..size], bijective.then(|| &self.targets[..size]))
    }

    pub fn default_starts(&self) -> f64 {
        let (n, m) = self.energy.shape();
        let rows = self.sizes.first().map_or(n, |&size| size);
        let cols = self.sizes.first().and_then(|&size| self.nodes(size).1).map_or(m, <[u32]>::len);
        (RACE_WORK / (rows as f64 * rows as f64 * cols as f64)).clamp(RACE_STARTS.0, RACE_STARTS.1)
    }

    /// Up to `count` starts grown from a few anchors.
    pub fn grown(&self, count: usize, run: &Run) -> Result<Vec<Vec<u32>>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        starts::grown(self.energy.scaled_matrices(), &self.sources, count, run)
    }

    /// A start on the nodes of a round: the paper's where there is a geometry to sample.
    pub fn sampled(
        &self,
        sources: &[u32],
        targets: Option<&[u32]>,
        mut random: random::Random,
    ) -> Vec<u32> {
        let Some([sketch, _]) = self.sketches else {
            return starts::shuffled(sources.len(), self.energy.shape().1, &mut random);
        };
        let most = if targets.is_some() { FEATURES.min(sources.len()) } else { usize::MAX };
        let features = (FEATURES.min(self.sources.len()), self.targets.len().min(most));
        let separation = |i: usize, k: usize| {
            f64::from(sketch.separation(sources[i] as usize, self.sources[k] as usize))
        };
        let mut map = starts::sampled(sources.len(), features, separation, &mut random);
        if targets.is_none() {
            map.iter_mut().for_each(|j| *j = self.targets[*j as usize]);
        }
        map
    }

    /// The node of a coarse round's target `j`.
    fn target(&self, j: u32) -> u32 {
        if self.energy.matching() == Matching::Bijective { self.targets[j as usize] } else { j }
    }

    pub fn same_basin(&self, x: &[u32], y: &[u32]) -> bool {
        let Some([_, sketch]) = self.sketches else { return x == y };
        let gap =
            |(&j, &l)| sketch.separation(self.target(j) as usize, self.target(l) as usize).sqrt();
        let count = x.len().min(2 * FEATURES);
        x.iter().zip(y).take(count).map(gap).sum::<f32>()
            <= SAME_BASIN * self.target_spread * count as f32
    }

    /// A coarse round's map on all nodes, of which it leaves the others unmatched.
    pub fn in_all_nodes(&self, coarse: &[u32]) -> Vec<u32> {
        let mut map = vec![UNMATCHED; self.energy.shape().0];
        self.sources.iter().zip(coarse).for_each(|(&i, &j)| map[i as usize] = self.target(j));
        map
    }
}
