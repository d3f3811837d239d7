//! Two labelled graphs as the searches take them, with the smaller as the source.

use std::sync::Arc;

use super::costs::{EditCosts, LabelCosts};
use super::counting::counting_bound;
use super::edits::for_each_edit;
use super::graph::{LabelledGraph, label_classes};
use crate::base::{Error, Lists, Result, Run, UNMATCHED, inverse_map, matched_pairs, message};
use crate::problem::description::Problem;
use crate::problem::terms::{Spares, grain};

pub struct Labelled<'a> {
    /// In the caller's order, as are `given` and `costs`.
    pub problem: &'a Problem<'a>,
    pub given: [&'a LabelledGraph<'a>; 2],
    pub costs: EditCosts<'a>,
    /// The smaller first. All maps and numbers here go from that to the other.
    pub graphs: [&'a LabelledGraph<'a>; 2],
    is_swapped: bool,
    pub fixed: Vec<u32>,
    is_reserved: Vec<bool>,
    /// What any two nodes save at least. Gains are counted from it, as every source can have it.
    pub(super) floor: f64,
    /// Unless pairs have costs of their own. A fixed pair has a label to itself.
    pub(super) spares: Option<Arc<Spares>>,
    /// The targets with each of those labels.
    targets: Lists<u32>,
}

impl<'a> Labelled<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        given @ [a, b]: [&'a LabelledGraph<'a>; 2],
        costs: EditCosts<'a>,
        run: &Run,
    ) -> Result<Self> {
        let is_forbidden = |&(i, j): &(usize, usize)| {
            costs.nodes.substitute(a.labels[i], b.labels[j]).is_infinite()
        };
        if let Some((i, j)) = matched_pairs(&problem.nodes.fixed).find(is_forbidden) {
            return Err(Error::Infeasible(
                message!("fixed pair ({i}, {j}) has labels that may not be matched"; i, j),
            ));
        }
        let is_swapped = (a.nodes(), a.size()) > (b.nodes(), b.size());
        let is_plain = problem.linear.is_none() && problem.hints.candidates.is_none();
        let floor = match costs.nodes {
            LabelCosts::Flat { substitute, insert } if is_plain => {
                (2.0 * insert - substitute).max(0.0)
            }
            _ => 0.0,
        };
        let (graphs, is_reserved, targets) =
            (if is_swapped { [b, a] } else { given }, Vec::new(), Lists::default());
        let fixed = Vec::new();
        let mut new = Self {
            problem,
            given,
            costs,
            graphs,
            is_swapped,
            fixed,
            is_reserved,
            floor,
            spares: None,
            targets,
        };
        new.fixed = new.placed(&problem.nodes.fixed);
        new.is_reserved = Vec::from_iter(
            inverse_map(&new.fixed, graphs[1].nodes()).iter().map(|&i| i != UNMATCHED),
        );
        let spares = new.by_label();
        new.targets =
            Lists::group(spares.gains.len(), || spares.labels[1].iter().copied().zip(0..), run)?;
        Ok(Self { spares: is_plain.then(|| spares.into()), ..new })
    }

    fn by_label(&self) -> Spares {
        let (values, mut labels) = label_classes(self.graphs.map(|graph| &graph.labels[..]));
        let mut gains =
            Vec::from_iter(values.iter().map(|&label| self.label_gain(label, label).max(0.0)));
        for (i, j) in matched_pairs(&self.fixed) {
            (labels[0][i], labels[1][j]) = (gains.len() as u32, gains.len() as u32);
            gains.push(self.pair_gain(i, j));
        }
        Spares { labels, gains }
    }

    /// Something of the searches' source and target, as the caller's, or the other way round.
    #[inline]
    pub fn ordered<T>(&self, source: T, target: T) -> (T, T) {
        if self.is_swapped { (target, source) } else { (source, target) }
    }

    /// A map of the caller's, as one of the searches.
    pub fn placed(&self, map: &[u32]) -> Vec<u32> {
        if self.is_swapped { inverse_map(map, self.graphs[0].nodes()) } else { map.to_vec() }
    }

    /// The other way round.
    pub fn named(&self, map: &[u32]) -> Vec<u32> {
        if self.is_swapped { inverse_map(map, self.graphs[1].nodes()) } else { map.to_vec() }
    }

    /// Whether a map may hold this pair.
    #[inline]
    pub fn allows(&self, i: usize, j: usize) -> bool {
        if self.fixed[i] != UNMATCHED || self.is_reserved[j] {
            return self.fixed[i] == j as u32;
        }
        let (i, j) = self.ordered(i, j);
        let substitute =
            self.costs.nodes.substitute(self.given[0].labels[i], self.given[1].labels[j]);
        self.problem.allows(i, j) && substitute.is_finite()
    }

    /// What two nodes with these labels save, above the floor.
    #[inline]
    fn label_gain(&self, ours: f64, theirs: f64) -> f64 {
        let (from, to) = self.ordered(ours, theirs);
        match self.costs.nodes {
            // In this form a huge cost of insertion drops out.
            LabelCosts::Flat { substitute, .. } if self.floor > 0.0 => {
                substitute - self.costs.nodes.substitute(from, to)
            }
            costs => costs.saving(from, to),
        }
    }

    /// What a pair saves by itself, above the floor.
    #[inline]
    pub fn pair_gain(&self, i: usize, j: usize) -> f64 {
        let ([a, b], pair) = (self.graphs, self.ordered(i, j));
        let (from, to) = self.ordered(a.loops[i], b.loops[j]);
        self.label_gain(a.labels[i], b.labels[j]) + self.costs.edge_saving(from, to)
            - self.problem.linear.map_or(0.0, |linear| linear[pair])
    }

    /// What is saved by matching a link of the source with one of the target.
    #[inline]
    pub fn link_gain(&self, ours: [f64; 2], theirs: [f64; 2]) -> f64 {
        let (from, to) = self.ordered(ours, theirs);
        let way = |way: usize| self.costs.edge_saving(from[way], to[way]);
        if self.costs.directed { way(0) + way(1) } else { way(0) }
    }

    /// The cost of the edit path of `map`.
    pub fn distance(&self, map: &[u32]) -> f64 {
        let (mut sum, costs) = (0.0, (&self.costs, self.problem.linear));
        for_each_edit(self.given, costs, &self.named(map), |_, _, _, cost| sum += cost);
        sum
    }

    /// The fixed pairs, those of `map` that are allowed beside them, and what the other nodes can save.
    pub fn completed(&self, map: &[u32]) -> Vec<u32> {
        let (mut whole, mut is_taken) = (self.fixed.clone(), self.is_reserved.clone());
        let mut take = |whole: &mut [u32], i: usize, j: usize| {
            let is_new = whole[i] == UNMATCHED
                && self.allows(i, j)
                && !std::mem::replace(&mut is_taken[j], true);
            is_new.then(|| whole[i] = j as u32).is_some()
        };
        matched_pairs(map).for_each(|(i, j)| _ = take(&mut whole, i, j));
        let Some(spares) = &self.spares else { return whole };
        let mut alike =
            Vec::from_iter((0..spares.gains.len()).map(|label| self.targets[label].iter()));
        for (i, label) in spares.labels[0].iter().map(|&label| label as usize).enumerate() {
            if whole[i] == UNMATCHED
                && self.label_gain(self.graphs[0].labels[i], self.graphs[0].labels[i]) >= 0.0
            {
                alike[label].find(|&&j| take(&mut whole, i, j as usize));
            }
        }
        let mut any = 0..if self.may_always_match() { self.is_reserved.len() } else { 0 };
        for i in 0..whole.len() {
            if whole[i] == UNMATCHED {
                any.find(|&j| take(&mut whole, i, j));
            }
        }
        whole
    }

    /// Whether no source is better off without a target.
    pub(super) fn may_always_match(&self) -> bool {
        let is_worth = matches!(self.costs.nodes, LabelCosts::Flat { substitute, insert } if substitute <= 2.0 * insert);
        is_worth && self.spares.is_some()
    }

    /// A distance that no map is below, from the numbers of each label.
    pub fn counting_bound(&self) -> f64 {
        let reward = |row: &[f64]| row.iter().fold(0.0, |least: f64, &cost| least.min(cost));
        let rewards = self
            .problem
            .linear
            .iter()
            .flat_map(|linear| (0..linear.rows()).map(|i| reward(linear.row(i))));
        counting_bound(self.given, &self.costs) + (1.0 + 1e-14) * rewards.sum::<f64>()
    }

    /// The least by which the distances of two maps can differ, or 0.
    pub fn grain(&self) -> f64 {
        let values = |costs: LabelCosts, at: std::ops::Range<usize>| {
            let mut labels =
                self.graphs.iter().flat_map(|graph| graph.tallies[at.clone()].iter().flatten());
            let first = labels.next().map(|entry| entry.0);
            let is_unused = matches!(costs, LabelCosts::Flat { .. })
                && labels.all(|entry| Some(entry.0) == first);
            // The first value is that of a flat substitution, or the corner of a table.
            costs
                .values()
                .into_iter()
                .skip(usize::from(is_unused || matches!(costs, LabelCosts::Table(_))))
        };
        // Completed maps then have equally many pairs.
        let nodes = values(self.costs.nodes, 0..1).rev().skip(usize::from(self.may_always_match()));
        let linear = self.problem.linear.iter().flat_map(|linear| linear.values()).copied();
        grain(nodes.chain(values(self.costs.edges, 1..3)).chain(linear))
    }
}
