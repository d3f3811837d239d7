use std::borrow::Cow;

use super::description::Problem;
use super::energy::{
    Adjacencies, Pairwise, largest_magnitude, linear_value, pairwise_value, shrink_for, term,
};
use super::hints::Hints;
use super::reduction::Reduction;
use crate::assignment::exact_bytes;
use crate::base::vector::sum_of;
use crate::base::{
    Matching, Matrix, MatrixRef, Result, Run, SparseMatrix, UNMATCHED, gather, inverse_map,
    matched_pairs,
};
use crate::options::{EnergyKind, Options};

/// A problem as the dense searches take it: without the fixed nodes, and with no more sources than
/// targets unless it is one-sided. What the fixed pairs and the hints add is in the linear term.
pub struct DenseProblem<'a> {
    pub a: Cow<'a, Matrix>,
    pub b: Cow<'a, Matrix>,
    pub linear: Option<Cow<'a, Matrix>>,
    pub kind: EnergyKind,
    pub matching: Matching,
    /// The caller's start in this numbering.
    pub start: Option<Vec<u32>>,
    /// Whether the graphs stand in for ones with huge values, whose own search is still to come.
    pub is_narrowed: bool,
}

impl<'a> DenseProblem<'a> {
    /// The bytes of a problem on `n` by `m` nodes, with its energy and one exact assignment.
    pub fn bytes((n, m): (usize, usize), has_fixed: bool, has_linear: bool) -> f64 {
        let linear = if has_fixed || has_linear { 12.0 * n as f64 * m as f64 } else { 0.0 };
        let copies = if has_fixed { 4.0 } else { 2.0 };
        copies * Pairwise::bytes(n, m) + linear + exact_bytes(n, m)
    }

    /// The same for the caller's square `graphs`, with their dense copies.
    pub fn bytes_for(graphs: [MatrixRef; 2], options: &Options) -> f64 {
        let copy = |graph: MatrixRef| match graph {
            MatrixRef::Dense(_) => 0.0,
            MatrixRef::Sparse(graph) => 8.0 * (graph.rows() as f64).powi(2),
        };
        let ([n, m], hints) = (graphs.map(|graph| graph.shape().0), Hints::bytes(options));
        let is_hinted = hints > 0.0 || options.candidates.is_some();
        let held =
            Self::bytes((n, m), is_hinted || !options.fixed.is_empty(), options.linear.is_some());
        held + hints + copy(graphs[0]) + copy(graphs[1])
    }

    /// The same of this problem.
    pub fn held_bytes(&self) -> f64 {
        Self::bytes(self.shape(), matches!(self.a, Cow::Owned(_)), self.linear.is_some())
    }

    /// The matching of `problem` is not partial.
    pub fn new(problem: &Problem<'a>, run: &Run) -> Result<Self> {
        let nodes = &problem.nodes;
        let (a, b, linear) = if nodes.has_fixed() || !problem.hints.is_empty() {
            let (a, b, linear) = folded(problem, run)?;
            (Cow::Owned(a), Cow::Owned(b), Some(Cow::Owned(linear)))
        } else {
            let turned = |linear: &'a Matrix| match nodes.swapped {
                true => linear.transposed_in(run).map(Cow::Owned),
                false => Ok(Cow::Borrowed(linear)),
            };
            let [a, b] = problem.graphs;
            (a.to_dense()?, b.to_dense()?, problem.linear.map(turned).transpose()?)
        };
        let ((a, b), start) = (nodes.ordered(a, b), problem.start.map(|map| nodes.reduce(map)));
        let (kind, matching) = (problem.energy, nodes.matching);
        Ok(Self { a, b, linear, kind, matching, start, is_narrowed: false })
    }

    /// The same problem as a caller would state it.
    pub fn as_problem(&self) -> Problem<'_> {
        let (n, m) = self.shape();
        Problem {
            graphs: [(&*self.a).into(), (&*self.b).into()],
            energy: self.kind,
            linear: self.linear.as_deref(),
            nodes: Reduction::holding(vec![UNMATCHED; n], m, self.matching).into(),
            hints: Default::default(),
            start: self.start.as_deref(),
        }
    }

    /// n and m.
    pub fn shape(&self) -> (usize, usize) {
        (self.a.rows(), self.b.rows())
    }

    /// The problem as softassign and tabu search take it.
    pub fn adjacencies(&self, run: &Run) -> Result<Adjacencies<'_>> {
        Adjacencies::new([&self.a, &self.b], self.linear.as_deref(), self.kind, self.matching, run)
    }

    /// The energy on all nodes.
    pub fn energy(&self, run: &Run) -> Result<Pairwise<'_>> {
        let (a, b) = (Cow::Borrowed(&*self.a), Cow::Borrowed(&*self.b));
        let linear = self.linear.as_deref().map(Cow::Borrowed);
        Pairwise::new(a, b, linear, self.kind, self.matching, run)?.accelerated(run)
    }

    /// The energy on some `sources` and `targets` (`None`: all).
    pub fn coarse_energy(
        &self,
        sources: &[u32],
        targets: Option<&[u32]>,
        run: &Run,
    ) -> Result<Pairwise<'_>> {
        let a = Cow::Owned(self.a.select_in(sources, sources, run)?);
        let b = match targets {
            Some(targets) => Cow::Owned(self.b.select_in(targets, targets, run)?),
            None => Cow::Borrowed(&*self.b),
        };
        // The linear term has n terms where the quadratic one has n².
        let share = sources.len() as f64 / self.a.rows() as f64;
        let coarse = |linear: &Matrix| {
            let target = |j: usize| targets.map_or(j, |targets| targets[j] as usize);
            let entry = |i: usize, j| share * linear[(sources[i] as usize, target(j))];
            Matrix::from_fn_in((sources.len(), b.rows()), run, entry).map(Cow::Owned)
        };
        let linear = self.linear.as_deref().map(coarse).transpose()?;
        Pairwise::new(a, b, linear, self.kind, self.matching, run)?.accelerated(run)
    }

    /// The map of lower energy, or `first` if they tie.
    pub fn lower(&self, first: Vec<u32>, second: Vec<u32>) -> Vec<u32> {
        let energy = |map: &[u32]| {
            pairwise_value(&self.a, &self.b, self.kind, map)
                + linear_value(self.linear.as_deref(), map)
        };
        if energy(&second) < energy(&first) { second } else { first }
    }
}

/// The free nodes' matrices and linear term, in units where their products are safe.
fn folded(problem: &Problem, run: &Run) -> Result<(Matrix, Matrix, Matrix)> {
    let Problem { graphs: [a, b], linear, nodes, hints, .. } = problem;
    let largest = |matrix: MatrixRef| {
        (0..matrix.shape().0).try_fold(0.0, |most, i| {
            let sizes = matrix.stored_row(i).map(|entry| entry.1.abs()).filter(|x| x.is_finite());
            run.check_at(i).map(|()| sizes.fold(most, f64::max))
        })
    };
    let costs = linear.map_or(Ok(0.0), |linear| largest(linear.into()))?;
    let shrink = shrink_for(largest(*a)?.max(largest(*b)?).max(costs.sqrt()));
    let block = |matrix: MatrixRef, nodes: &[u32]| {
        let entry = |i: usize, k: usize| shrink * matrix.at(nodes[i] as usize, nodes[k] as usize);
        Matrix::from_fn_in((nodes.len(), nodes.len()), run, entry)
    };
    let mut pairs = with_fixed(problem, shrink, run)?;
    let own =
        |i, j| (linear.map_or(0.0, |costs| costs[(i, j)]) + hints.energy(i, j)) * shrink * shrink;
    // A node may lose all its candidates, so the other pairs are dear and not forbidden.
    let dear = 1e3 * (pairs.cols() as f64 + largest_magnitude(pairs.values()));
    for (row, column) in (0..pairs.rows()).flat_map(|i| (0..nodes.shape().1).map(move |j| (i, j))) {
        run.check_at(row + column)?;
        let (i, j) = nodes.ordered(row, column);
        let (i, j) = (nodes.sources[i] as usize, nodes.targets[j] as usize);
        pairs[(row, column)] += own(i, j) + if hints.allows(i, j) { 0.0 } else { dear };
    }
    Ok((block(*a, &nodes.sources)?, block(*b, &nodes.targets)?, pairs))
}

/// What each free pair costs beside the fixed ones, with the affinities times `shrink`.
fn with_fixed(problem: &Problem, shrink: f64, run: &Run) -> Result<Matrix> {
    let (nodes, kind) = (&problem.nodes, problem.energy);
    let (sources, targets): (Vec<_>, Vec<_>) = matched_pairs(&nodes.fixed).unzip();
    // On permutations the squares add up to a constant, and would only cost digits.
    let pair = |a: f64, b: f64| match (kind, nodes.matching) {
        (EnergyKind::Distortion, Matching::Bijective) => -2.0 * a * b,
        _ => term(kind, a, b),
    };
    if let [MatrixRef::Sparse(a), MatrixRef::Sparse(b)] = problem.graphs
        && nodes.matching != Matching::OneSided
    {
        let (a, b) = (sparse_links(a, &sources, run)?, sparse_links(b, &targets, run)?);
        let beside = |i, j| {
            let ours = MatrixRef::from(&a).stored_row(i).map(|(k, x)| (x, b.get(j, k)));
            let theirs = MatrixRef::from(&b).stored_row(j).filter(|&(k, _)| a.get(i, k) == 0.0);
            let both = ours.chain(theirs.map(|(_, y)| (0.0, y)));
            both.map(|(x, y)| pair(shrink * x, shrink * y)).sum()
        };
        return nodes.pair_matrix(beside, run);
    }
    let links = |matrix: MatrixRef, fixed: &[usize]| {
        Matrix::from_fn_in((matrix.shape().0, 2 * fixed.len()), run, |i, k| {
            shrink
                * if k % 2 == 0 { matrix.at(i, fixed[k / 2]) } else { matrix.at(fixed[k / 2], i) }
        })
    };
    let (a, b) = (links(problem.graphs[0], &sources)?, links(problem.graphs[1], &targets)?);
    nodes.pair_matrix(|i, j| sum_of(a.row(i), b.row(j), pair), run)
}

/// Each free node's affinities to the `fixed` nodes in the even columns, and from them in the odd.
fn sparse_links(graph: &SparseMatrix, fixed: &[usize], run: &Run) -> Result<SparseMatrix> {
    let places = inverse_map(&Vec::from_iter(fixed.iter().map(|&k| k as u32)), graph.rows());
    let link = |(i, k, x): (u32, u32, f64)| match (places[i as usize], places[k as usize]) {
        (UNMATCHED, UNMATCHED) => None,
        (UNMATCHED, place) => Some((i, 2 * place, x)),
        (place, UNMATCHED) => Some((k, 2 * place + 1, x)),
        _ => None,
    };
    let links = gather(graph.entries().filter(|entry| entry.2 != 0.0).filter_map(link), run)?;
    SparseMatrix::from_entries_in((graph.rows(), 2 * fixed.len()), links, run)
}
