use std::sync::Arc;

use super::energy::{linear_value, pairwise_value_in, term};
use super::gaps::LongSum;
use super::hints::Hints;
use super::reduction::Reduction;
use crate::base::{
    Matching, Matrix, MatrixRef, Result, Run, UNMATCHED, inverse_map, matched_pairs,
};
use crate::options::{EnergyKind, Options};

/// Two graphs and all that the caller says of the map between them, checked, in the caller's
/// numbering and units.
#[derive(Clone)]
pub struct Problem<'a> {
    /// The affinities of the source and of the target: square and finite.
    pub graphs: [MatrixRef<'a>; 2],
    pub energy: EnergyKind,
    /// The cost of each pair, where +infinity forbids it.
    pub linear: Option<&'a Matrix>,
    /// The kind of matching, and the fixed pairs.
    pub nodes: Arc<Reduction>,
    pub hints: Arc<Hints>,
    /// Where a search begins. It need not be a valid map.
    pub start: Option<&'a [u32]>,
}

/// The sizes of two affinity matrices, if both are square.
pub fn graph_sizes([a, b]: [MatrixRef; 2], names: [&str; 2]) -> Result<(usize, usize)> {
    Ok((a.require_square(names[0])?, b.require_square(names[1])?))
}

impl<'a> Problem<'a> {
    /// The problem of the square matrices `graphs`, which errors call by their `names`.
    pub fn new(
        graphs: [MatrixRef<'a>; 2],
        names: [&str; 2],
        matching: Matching,
        options: &'a Options,
        run: &Run,
    ) -> Result<Self> {
        graphs[0].require_finite_in(names[0], run)?;
        graphs[1].require_finite_in(names[1], run)?;
        let [n, m] = graphs.map(|graph| graph.shape().0);
        Ok(Self {
            graphs,
            energy: options.energy,
            linear: options.linear.as_deref(),
            nodes: Reduction::new(n, m, matching, options, run)?.into(),
            hints: Hints::new(graphs, options, run)?.into(),
            start: options.start.as_deref(),
        })
    }

    /// n and m.
    pub fn shape(&self) -> (usize, usize) {
        (self.graphs[0].shape().0, self.graphs[1].shape().0)
    }

    /// Whether a map may hold this pair.
    #[inline]
    pub fn allows(&self, i: usize, j: usize) -> bool {
        self.nodes.fixed[i] == j as u32
            || (self.hints.allows(i, j)
                && self.linear.is_none_or(|costs| costs[(i, j)].is_finite()))
    }

    /// The start, if it is a map that could be the answer.
    pub fn valid_start(&self) -> Option<Vec<u32>> {
        let start = self.nodes.valid(self.start?, self.linear);
        start.filter(|map| matched_pairs(map).all(|(i, j)| self.allows(i, j)))
    }

    /// The energy of `map`, by its definition. It does not stop, as a stopped job still owes this.
    pub fn value(&self, map: &[u32], run: &Run) -> f64 {
        let pairs = match self.graphs {
            [MatrixRef::Dense(a), MatrixRef::Dense(b)] => {
                pairwise_value_in(a, b, self.energy, map, run)
            }
            _ => self.sum_over_edges(map, |a, b| term(self.energy, a, b)).total(),
        };
        pairs + linear_value(self.linear, map)
    }

    /// What maps are compared by: the energy and what the hints say, with room for small terms
    /// beside huge ones.
    pub fn cost(&self, map: &[u32]) -> LongSum {
        let linear = matched_pairs(map).filter_map(|pair| Some(self.linear?[pair]));
        let hinted = matched_pairs(map).map(|(i, j)| self.hints.energy(i, j));
        self.sum_over_edges(map, |a, b| term(self.energy, a, b)).plus(linear.chain(hinted))
    }

    /// The one of two allowed maps that matches more nodes, or else costs less; `first` if they tie.
    pub fn better(&self, first: Vec<u32>, second: Vec<u32>) -> Vec<u32> {
        let [ours, theirs] = [&first, &second].map(|map| matched_pairs(map).count());
        let is_cheaper = || first != second && self.cost(&second).is_below(self.cost(&first));
        if theirs > ours || (theirs == ours && is_cheaper()) { second } else { first }
    }

    /// Σ `term` over the pairs of matched pairs, where it is 0 for two absent edges.
    pub fn sum_over_edges(&self, map: &[u32], term: impl Fn(f64, f64) -> f64) -> LongSum {
        let ([a, b], mut total) = (self.graphs, LongSum::default());
        if self.nodes.matching == Matching::OneSided {
            let line = |(i, j)| matched_pairs(map).map(move |(k, l)| (a.at(i, k), b.at(j, l)));
            return total.plus(matched_pairs(map).flat_map(line).map(|(a, b)| term(a, b)));
        }
        let is_matched = |&(k, _): &(usize, f64)| map[k] != UNMATCHED;
        let owners = inverse_map(map, b.shape().0);
        // Row j of B, by the owners of its columns.
        let mut theirs = vec![0.0; map.len()];
        for (i, j) in matched_pairs(map) {
            let owned = || b.stored_row(j).filter(|&(l, _)| owners[l] != UNMATCHED);
            owned().for_each(|(l, value)| theirs[owners[l] as usize] = value);
            let mut take = |k: usize| std::mem::take(&mut theirs[k]);
            total = total.plus(a.stored_row(i).filter(is_matched).map(|(k, x)| term(x, take(k))));
            total = total.plus(owned().map(|(l, _)| term(0.0, take(owners[l] as usize))));
        }
        total
    }
}
