use super::energy::linear_value;
use crate::base::{
    Error, Matching, Matrix, Result, Run, UNMATCHED, invalid, inverse_map, matched_pairs, message,
};
use crate::options::Options;

/// The most nodes on one side. Indices must fit an `int32_t`.
const MOST_NODES: usize = i32::MAX as usize;

/// Refuses sides with more nodes than a map can name.
pub fn require_nodes(n: usize, m: usize) -> Result<()> {
    if n.max(m) > MOST_NODES {
        return Err(Error::TooLarge(format!("{} nodes, of at most {MOST_NODES}", n.max(m))));
    }
    Ok(())
}

/// From the caller's problem to the one that the searches take: without the fixed nodes, and with
/// the smaller side as the source unless the matching is one-sided.
pub struct Reduction {
    /// Never [`Matching::Auto`], and bijective whenever an injective map must be.
    pub matching: Matching,
    /// The caller's sources and targets that are still to be matched.
    pub sources: Vec<u32>,
    /// See `sources`.
    pub targets: Vec<u32>,
    /// Whether the searches map `targets` to `sources`.
    pub swapped: bool,
    /// The map that holds the fixed pairs and nothing else.
    pub fixed: Vec<u32>,
    caller_targets: usize,
}

impl Reduction {
    /// Checks the options `linear`, `start` and `fixed` against a problem of `n` by `m` nodes.
    pub fn new(
        n: usize,
        m: usize,
        matching: Matching,
        options: &Options,
        run: &Run,
    ) -> Result<Self> {
        require_nodes(n, m)?;
        let matching = match matching {
            Matching::Auto | Matching::Injective if n == m => Matching::Bijective,
            Matching::Auto => Matching::Injective,
            Matching::Bijective if n != m => {
                return Err(invalid!("a bijective matching needs equal sizes, not {n} and {m}"));
            }
            matching => matching,
        };
        if let Some(linear) = &options.linear {
            require_costs(linear, "linear", (n, m), run)?;
        }
        if let Some(start) = &options.start {
            require_map(start, n, m)?;
        }
        let reduction = Self::holding(fixed_map(&options.fixed, matching, n, m)?, m, matching);
        options.linear.iter().try_for_each(|linear| reduction.require_fixed_allowed(linear))?;
        Ok(reduction)
    }

    /// For the valid pairs of `fixed`, a map into `m` nodes.
    pub fn holding(fixed: Vec<u32>, m: usize, matching: Matching) -> Self {
        let (n, owners) = (fixed.len(), inverse_map(&fixed, m));
        let shared = matching == Matching::OneSided;
        Self {
            matching,
            sources: (0..n as u32).filter(|&i| fixed[i as usize] == UNMATCHED).collect(),
            targets: (0..m as u32).filter(|&j| shared || owners[j as usize] == UNMATCHED).collect(),
            swapped: n > m && !shared,
            fixed,
            caller_targets: m,
        }
    }

    /// Fails if `costs` forbids a fixed pair.
    pub fn require_fixed_allowed(&self, costs: &Matrix) -> Result<()> {
        match matched_pairs(&self.fixed).find(|&pair| costs[pair].is_infinite()) {
            Some((i, j)) => {
                Err(Error::Infeasible(message!("fixed pair ({i}, {j}) costs +infinity"; i, j)))
            }
            None => Ok(()),
        }
    }

    /// The sizes of the searches' source and target.
    pub fn shape(&self) -> (usize, usize) {
        self.ordered(self.sources.len(), self.targets.len())
    }

    /// Something of the caller's source and target, as the searches' source and target.
    pub fn ordered<T>(&self, source: T, target: T) -> (T, T) {
        if self.swapped { (target, source) } else { (source, target) }
    }

    /// Whether a side has no node left, so that there is nothing to search.
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty() || self.targets.is_empty()
    }

    /// Whether any pair is fixed.
    pub fn has_fixed(&self) -> bool {
        self.sources.len() < self.fixed.len()
    }

    /// The searches' matrix of `entry(source, target)`, which takes the caller's numbers.
    pub fn pair_matrix(&self, entry: impl Fn(usize, usize) -> f64, run: &Run) -> Result<Matrix> {
        Matrix::from_fn_in(self.shape(), run, |i, j| {
            let (i, j) = self.ordered(i, j);
            entry(self.sources[i] as usize, self.targets[j] as usize)
        })
    }

    /// A map of the caller's in the searches' numbering.
    pub fn reduce(&self, map: &[u32]) -> Vec<u32> {
        let places = inverse_map(&self.targets, self.caller_targets);
        let place = |&i: &u32| places.get(map[i as usize] as usize).copied().unwrap_or(UNMATCHED);
        let map: Vec<u32> = self.sources.iter().map(place).collect();
        if self.swapped { inverse_map(&map, self.targets.len()) } else { map }
    }

    /// The caller's `start` with the fixed pairs, if that is a map of the right kind which `linear`
    /// allows.
    pub fn valid(&self, start: &[u32], linear: Option<&Matrix>) -> Option<Vec<u32>> {
        let reduced = Some(self.reduce(start));
        let reduced = reduced.filter(|map| self.matching.admits(map, self.shape().1))?;
        Some(self.restore(&reduced)).filter(|map| linear_value(linear, map).is_finite())
    }

    /// A map of the searches in the caller's numbering, with the fixed pairs.
    pub fn restore(&self, map: &[u32]) -> Vec<u32> {
        let mut whole = self.fixed.clone();
        for (i, j) in matched_pairs(map).map(|(i, j)| self.ordered(i, j)) {
            whole[self.sources[i] as usize] = self.targets[j];
        }
        whole
    }
}

/// Fails unless the argument `name` has this shape, and no NaN or −infinity.
pub fn require_costs(costs: &Matrix, name: &str, (n, m): (usize, usize), run: &Run) -> Result<()> {
    let (rows, cols) = (costs.rows(), costs.cols());
    if (rows, cols) != (n, m) {
        return Err(invalid!("{name} is {rows}×{cols}, but must be {n}×{m}"));
    }
    for i in 0..rows {
        let is_bad = |cost: &f64| cost.is_nan() || *cost == f64::NEG_INFINITY;
        if let Some(j) = costs.row(i).iter().position(is_bad) {
            let cost = costs[(i, j)];
            return Err(
                invalid!("{name}{at} is {cost}, but must be finite or +infinity"; at = [i, j]),
            );
        }
        run.check_at(i)?;
    }
    Ok(())
}

fn require_map(start: &[u32], n: usize, m: usize) -> Result<()> {
    if start.len() != n {
        return Err(invalid!("start has {} entries, but the source has {n} nodes", start.len()));
    }
    match matched_pairs(start).find(|&(_, j)| j >= m) {
        Some((i, j)) => {
            Err(invalid!("start{at} is node {j}, but the target has {m} nodes"; at = [i], j))
        }
        None => Ok(()),
    }
}

fn fixed_map(fixed: &[[u32; 2]], matching: Matching, n: usize, m: usize) -> Result<Vec<u32>> {
    let (mut map, mut owners) = (vec![UNMATCHED; n], vec![UNMATCHED; m]);
    for &[i, j] in fixed {
        let (Some(target), Some(owner)) = (map.get_mut(i as usize), owners.get_mut(j as usize))
        else {
            return Err(
                invalid!("fixed pair ({i}, {j}) is out of range for {n} and {m} nodes"; i, j),
            );
        };
        if *target != UNMATCHED && *target != j {
            return Err(
                invalid!("fixed pair ({i}, {j}) clashes with ({i}, {target})"; i, j, target),
            );
        }
        if *owner != UNMATCHED && *owner != i && matching != Matching::OneSided {
            return Err(invalid!("fixed pair ({i}, {j}) clashes with ({owner}, {j})"; i, j, owner));
        }
        (*target, *owner) = (j, i);
    }
    Ok(map)
}
