//! The two graphs, and all that is known of their pairs before any is matched.

use super::features::{Features, features};
use super::graph::Graph;
use crate::base::{Lists, Matching, MatrixRef, Result, Run, UNMATCHED, matched_pairs, random};
use crate::options::EnergyKind;
use crate::problem::description::Problem;
use crate::problem::hints::{distance, link_energy};
use crate::problem::levels::common_units;
use crate::problem::tuning::COST_IN_UNLIKENESS;

/// All numbers of nodes here are those of its two [`Graph`]s.
pub struct Network<'a> {
    pub problem: &'a Problem<'a>,
    pub source: Graph,
    pub target: Graph,
    /// The map that holds just the fixed pairs.
    pub fixed: Vec<u32>,
    /// What a link between two matched sources, and one between two matched targets, costs unless
    /// it is kept. They add up to 1.
    pub breakage: [f32; 2],
    features: [Vec<Features>; 2],
    candidates: Option<Lists<u32>>,
    is_reserved: Vec<bool>,
    /// The least linear cost of each source, and the links that a unit of it is worth.
    linear_units: (Vec<f64>, f64),
    has_costs: bool,
}

impl<'a> Network<'a> {
    /// The peak bytes for graphs with so many nodes and entries together.
    pub fn bytes(nodes: usize, entries: usize) -> f64 {
        48.0 * entries as f64 + 100.0 * nodes as f64
    }

    /// `problem` on the `graphs`, which are its own or have the same nodes.
    pub fn new(problem: &'a Problem, graphs: [MatrixRef; 2], seed: u64, run: &Run) -> Result<Self> {
        let units = common_units(graphs);
        let side = |side: usize| {
            let random = &mut random::stream(seed, side as u64);
            let graph = Graph::new(graphs[side], units[side], random, run)?;
            Ok((features(&graph, run)?, graph))
        };
        let mut both = run.try_map(2, side)?;
        let ((theirs, target), (ours, source)) = (both.remove(1), both.remove(0));
        let fixed = renumbered(&problem.nodes.fixed, &source.places, &target.places);
        let mut is_reserved = vec![false; target.nodes()];
        matched_pairs(&fixed).for_each(|(_, j)| is_reserved[j] = true);
        let candidates = |given: &Lists<u32>| {
            let row = |i: usize, row: &mut Vec<u32>| {
                row.extend(
                    given[source.names[i] as usize].iter().map(|&j| target.places[j as usize]),
                );
            };
            Lists::from_fn(source.nodes(), row, run)
        };
        let least = |&i: &u32| {
            Some(problem.linear?.row(i as usize).iter().fold(f64::MAX, |x, &y| x.min(y)))
        };
        let per_energy = link_energy(problem.energy, units).recip().min(f64::MAX);
        let has_loops = source.loops.iter().chain(&target.loops).any(|&x| x != 0.0);
        Ok(Self {
            problem,
            breakage: breakage(problem, [&source, &target]),
            features: [ours, theirs],
            candidates: problem.hints.candidates.as_ref().map(candidates).transpose()?,
            linear_units: (source.names.iter().map_while(least).collect(), per_energy),
            has_costs: has_loops || problem.linear.is_some() || problem.hints.descriptors.is_some(),
            source,
            target,
            fixed,
            is_reserved,
        })
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.source.nodes(), self.target.nodes())
    }

    /// The time of one [`Self::cost`], in differences of features, if the caller has given costs.
    /// Those can speak for any pair, and not only for nodes of like degree.
    pub fn cost_work(&self) -> Option<usize> {
        let length = self.problem.hints.descriptors.as_ref().map(|[source, _]| source.cols());
        length.or(self.problem.linear.map(|_| 1)).map(|length| length + size_of::<Features>() / 4)
    }

    /// What a pair costs by itself, in links: by the linear term, the descriptors and the loops.
    #[inline]
    pub fn cost(&self, i: usize, j: u32) -> f32 {
        if !self.has_costs {
            return 0.0;
        }
        let (pair, (least, per_energy)) = (self.names(i, j), &self.linear_units);
        let linear = self.problem.linear.map_or(0.0, |costs| (costs[pair] - least[i]) * per_energy);
        let loops = 0.25 * (self.source.loops[i] - self.target.loops[j as usize]).powi(2);
        linear.min(1e4) as f32 + self.problem.hints.cost(pair.0, pair.1) + loops.min(1.0)
    }

    /// How different two nodes look, by their places in their graphs and by [`Self::cost`].
    #[inline]
    pub fn unlikeness(&self, i: usize, j: u32) -> f32 {
        distance(&self.features[0][i], &self.features[1][j as usize])
            + COST_IN_UNLIKENESS * self.cost(i, j)
    }

    /// The only targets of source `i`, if the caller has listed them.
    pub fn listed(&self, i: usize) -> Option<&[u32]> {
        self.candidates.as_ref().map(|candidates| &candidates[i])
    }

    /// Whether a search may make this pair, which it may not if either node is in a fixed one.
    #[inline]
    pub fn is_open(&self, i: usize, j: u32) -> bool {
        let is_bare = self.candidates.is_none() && self.problem.linear.is_none();
        let is_allowed = |(i, j)| self.problem.allows(i, j);
        self.fixed[i] == UNMATCHED
            && !self.is_reserved[j as usize]
            && (is_bare || is_allowed(self.names(i, j)))
    }

    /// A map of the caller's in these numbers.
    pub fn placed(&self, map: &[u32]) -> Vec<u32> {
        renumbered(map, &self.source.places, &self.target.places)
    }

    /// A map in the caller's numbers.
    pub fn named(&self, map: &[u32]) -> Vec<u32> {
        renumbered(map, &self.source.names, &self.target.names)
    }

    #[inline]
    fn names(&self, i: usize, j: u32) -> (usize, usize) {
        (self.source.names[i] as usize, self.target.names[j as usize] as usize)
    }
}

/// The distortion counts the links of both sides. Where the sum over one side is the same for all
/// maps or does not count, the smaller side alone says how far a map is from keeping all it can.
fn breakage(problem: &Problem, [source, target]: [&Graph; 2]) -> [f32; 2] {
    let size = |graph: &Graph| (graph.nodes(), graph.links());
    match (problem.energy, problem.nodes.matching) {
        (EnergyKind::Distortion, Matching::Injective) => [0.5; 2],
        _ if size(source) <= size(target) => [1.0, 0.0],
        _ => [0.0, 1.0],
    }
}

fn renumbered(map: &[u32], sources: &[u32], targets: &[u32]) -> Vec<u32> {
    let mut renumbered = vec![UNMATCHED; map.len()];
    matched_pairs(map).for_each(|(i, j)| renumbered[sources[i] as usize] = targets[j]);
    renumbered
}
