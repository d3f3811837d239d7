//! The pairs that a partial matching may hold, and what each costs by itself.

use std::borrow::Cow;

use crate::base::{Matrix, SparseMatrix, UNMATCHED, matched_pairs};

/// A source and a target.
pub type Pair = [u32; 2];

/// The matched pairs of `map`.
pub fn pairs_of(map: &[u32]) -> Vec<Pair> {
    matched_pairs(map).map(|(i, j)| [i as u32, j as u32]).collect()
}

/// The map of `n` sources that holds `pairs`.
pub fn map_of(pairs: &[Pair], n: usize) -> Vec<u32> {
    let mut map = vec![UNMATCHED; n];
    pairs.iter().for_each(|&[i, j]| map[i as usize] = j);
    map
}

/// The linear term of a partial matching.
pub enum PairCosts<'a> {
    /// Every pair is allowed, at no cost.
    Free,
    /// A cost for every pair. +infinity forbids it.
    Dense(Cow<'a, Matrix>),
    /// Only the stored pairs are allowed.
    Listed(SparseMatrix),
}

/// A linear term together with the pairs that every map must hold.
#[derive(Clone)]
pub struct AllowedPairs<'a> {
    costs: &'a PairCosts<'a>,
    fixed: &'a [Pair],
    /// For each source its fixed target, [`CLOSED`], or else [`UNMATCHED`].
    fixed_targets: Vec<u32>,
    is_reserved: Vec<bool>,
    choices: f64,
}

/// Stands for the target of a source that may take none.
const CLOSED: u32 = UNMATCHED - 1;

impl<'a> AllowedPairs<'a> {
    /// For `n` sources and `m` targets. The `fixed` pairs must be in range and must not clash.
    pub fn new((n, m): (usize, usize), costs: &'a PairCosts<'a>, fixed: &'a [Pair]) -> Self {
        let (mut fixed_targets, mut is_reserved) = (vec![UNMATCHED; n], vec![false; m]);
        for &[i, j] in fixed {
            (fixed_targets[i as usize], is_reserved[j as usize]) = (j, true);
        }
        Self { costs, fixed, fixed_targets, is_reserved, choices: 1.0 }.counted()
    }

    /// The pairs that are left once the nodes of `taken` are gone. It holds all fixed pairs, or none.
    pub fn without(&self, taken: &[Pair]) -> Self {
        let is_taken = self.fixed.first().is_some_and(|fixed| taken.contains(fixed));
        let mut left = Self { fixed: if is_taken { &[] } else { self.fixed }, ..self.clone() };
        for &[i, j] in taken {
            (left.fixed_targets[i as usize], left.is_reserved[j as usize]) = (CLOSED, true);
        }
        left.counted()
    }

    fn counted(self) -> Self {
        let (n, m) = (self.fixed_targets.len(), self.is_reserved.len());
        let counts = (0..n as u32).map(|i| self.list(i).map_or(m, <[u32]>::len));
        let (total, rows) = counts.fold((0, 0), |(sum, rows), c| (sum + c, rows + c.min(1)));
        Self { choices: total.max(1) as f64 / rows.max(1) as f64, ..self }
    }

    /// The linear term.
    pub fn costs(&self) -> &'a PairCosts<'a> {
        self.costs
    }

    /// Whether some pairs are likelier than others.
    pub fn has_costs(&self) -> bool {
        !matches!(self.costs, PairCosts::Free)
    }

    /// False for short lists of candidates.
    pub fn allows_most(&self) -> bool {
        !matches!(self.costs, PairCosts::Listed(_))
            || 2.0 * self.choices > self.is_reserved.len() as f64
    }

    /// The pairs that every map must hold.
    pub fn fixed(&self) -> &'a [Pair] {
        self.fixed
    }

    /// Whether `pair` is among [`Self::fixed`].
    pub fn is_fixed(&self, [i, j]: Pair) -> bool {
        self.fixed_targets[i as usize] == j
    }

    /// The cost of a pair; +infinity if it is forbidden or clashes with a fixed one.
    #[inline]
    pub fn cost(&self, [i, j]: Pair) -> f64 {
        let fixed = self.fixed_targets[i as usize];
        if fixed != j && (fixed != UNMATCHED || self.is_reserved[j as usize]) {
            return f64::INFINITY;
        }
        match self.costs {
            PairCosts::Free => 0.0,
            PairCosts::Dense(costs) => costs[(i as usize, j as usize)],
            PairCosts::Listed(costs) => {
                let (targets, costs) = costs.row(i as usize);
                let unlisted = if fixed == j { 0.0 } else { f64::INFINITY };
                targets.iter().position(|&l| l == j).map_or(unlisted, |at| costs[at])
            }
        }
    }

    /// The only targets that source `i` may take, or `None` if it has no such list.
    #[inline]
    pub fn list(&self, i: u32) -> Option<&[u32]> {
        match (&self.fixed_targets[i as usize], self.costs) {
            (&UNMATCHED, PairCosts::Listed(costs)) => Some(costs.row(i as usize).0),
            (&UNMATCHED, _) => None,
            (&CLOSED, _) => Some(&[]),
            (fixed, _) => Some(std::slice::from_ref(fixed)),
        }
    }

    /// Every target that source `i` may take, with its cost.
    pub fn targets(&self, i: u32) -> impl Iterator<Item = (u32, f64)> {
        let list = self.list(i);
        let all = 0..if list.is_some() { 0 } else { self.is_reserved.len() as u32 };
        let targets = list.unwrap_or_default().iter().copied().chain(all);
        targets.map(move |j| (j, self.cost([i, j]))).filter(|(_, cost)| cost.is_finite())
    }

    /// How many targets a source has to choose from, on average over those that have any.
    pub fn choices(&self) -> f64 {
        self.choices
    }

    /// The fixed pairs, and those of `pairs` that are allowed and use no node a second time.
    pub fn repair(&self, pairs: impl IntoIterator<Item = Pair>) -> Vec<Pair> {
        let mut used = [vec![false; self.fixed_targets.len()], vec![false; self.is_reserved.len()]];
        let mut claim = |&[i, j]: &Pair| {
            let free = !used[0][i as usize] && !used[1][j as usize];
            used[0][i as usize] |= free;
            used[1][j as usize] |= free;
            free
        };
        let allowed = pairs.into_iter().filter(|&pair| self.cost(pair).is_finite());
        let mut kept: Vec<_> =
            self.fixed.iter().copied().chain(allowed).filter(&mut claim).collect();
        kept.sort_unstable();
        kept
    }
}
