use std::borrow::Cow;

use super::outcome::Match;
use super::settings::GraphSettings;
use crate::assignment::exact_bytes;
use crate::base::vector::sum_of;
use crate::base::{Matching, Matrix, MatrixRef, Result, Run, matched_pairs};
use crate::options::EnergyKind;
use crate::problem::{
    Network, Pairwise, linear_value, pairwise_value, pairwise_value_in, shrink_for,
};
use crate::solve::{Reduction, Start};

/// Two dense graphs as the searches take them. What the fixed pairs add is in the linear term.
pub struct GraphProblem<'a> {
    /// How this relates to the caller's problem.
    pub reduction: Reduction,
    /// The searches' source.
    pub a: Cow<'a, Matrix>,
    /// The searches' target.
    pub b: Cow<'a, Matrix>,
    /// The searches' linear term.
    pub linear: Option<Cow<'a, Matrix>>,
    /// The caller's two graphs.
    pub whole: [&'a Matrix; 2],
    pub settings: GraphSettings<'a>,
}

impl<'a> GraphProblem<'a> {
    /// The bytes of a problem on `n` by `m` nodes, with its energy and one exact assignment.
    pub fn bytes((n, m): (usize, usize), settings: &GraphSettings) -> f64 {
        let fixed = !settings.fixed.is_empty();
        let linear =
            if fixed || settings.linear.is_some() { 12.0 * n as f64 * m as f64 } else { 0.0 };
        let copies = if fixed { 4.0 } else { 2.0 };
        copies * Pairwise::bytes(n, m) + linear + exact_bytes(n, m)
    }

    /// The same of this problem.
    pub fn held_bytes(&self) -> f64 {
        Self::bytes((self.whole[0].rows(), self.whole[1].rows()), &self.settings)
    }

    /// The problem of the finite square matrices `a` and `b`. The matching is not partial.
    pub fn new(
        a: &'a Matrix,
        b: &'a Matrix,
        settings: GraphSettings<'a>,
        run: &Run,
    ) -> Result<Self> {
        let reduction =
            Reduction::new(a.rows(), b.rows(), settings.matching, settings.constraints(), run)?;
        let whole = [a, b];
        let (a, b, linear) = if reduction.has_fixed() {
            let (a, b, linear) =
                without_fixed((a, b, settings.linear), &reduction, settings.energy, run)?;
            (Cow::Owned(a), Cow::Owned(b), Some(Cow::Owned(linear)))
        } else {
            (Cow::Borrowed(a), Cow::Borrowed(b), reduction.linear(settings.linear, run)?)
        };
        let (a, b) = reduction.ordered(a, b);
        Ok(Self { reduction, a, b, linear, whole, settings })
    }

    /// The caller's start, in the searches' numbering.
    pub fn start(&self) -> Option<Start> {
        self.reduction.start(self.settings.start)
    }

    /// The problem as the path and the exchanges take it.
    pub fn network(&self, run: &Run) -> Result<Network<'_>> {
        let (linear, matching) = (self.linear.as_deref(), self.reduction.matching);
        Network::new([&self.a, &self.b], linear, self.settings.energy, matching, run)
    }

    /// The energy on all nodes.
    pub fn energy(&self, run: &Run) -> Result<Pairwise<'_>> {
        let (a, b) = (Cow::Borrowed(&*self.a), Cow::Borrowed(&*self.b));
        let linear = self.linear.as_deref().map(Cow::Borrowed);
        Pairwise::new(a, b, linear, self.settings.energy, self.reduction.matching, run)?
            .accelerated(run)
    }

    /// The energy on some `sources` and `targets` (`None`: all).
    pub fn coarse_energy(
        &self,
        sources: &[u32],
        targets: Option<&[u32]>,
        run: &Run,
    ) -> Result<Pairwise<'_>> {
        let a = Cow::Owned(self.a.select(sources, sources)?);
        let b = match targets {
            Some(targets) => Cow::Owned(self.b.select(targets, targets)?),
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
        Pairwise::new(a, b, linear, self.settings.energy, self.reduction.matching, run)?
            .accelerated(run)
    }

    /// The map of lower energy, or `first` if they tie.
    pub fn lower(&self, first: Vec<u32>, second: Vec<u32>) -> Vec<u32> {
        let energy = |map: &[u32]| {
            pairwise_value(&self.a, &self.b, self.settings.energy, map)
                + linear_value(self.linear.as_deref(), map)
        };
        if energy(&second) < energy(&first) { second } else { first }
    }
}

/// The caller's result for a `map` between the graphs.
pub fn graph_match(
    [a, b]: [&Matrix; 2],
    settings: &GraphSettings,
    map: Vec<u32>,
    run: &Run,
) -> Match {
    let pairs = pairwise_value_in(a, b, settings.energy, &map, run);
    let energy = pairs + linear_value(settings.linear, &map);
    Match::new(map, energy, run)
}

/// The sizes of two affinity matrices, if both are square.
pub fn graph_sizes(a: MatrixRef, b: MatrixRef, names: [&str; 2]) -> Result<(usize, usize)> {
    Ok((a.require_square(names[0])?, b.require_square(names[1])?))
}

/// Both graphs in dense form, if they are finite and a job of `bytes` more fits in memory.
pub fn dense_graphs<'a>(
    a: MatrixRef<'a>,
    b: MatrixRef<'a>,
    bytes: f64,
    run: &Run,
) -> Result<(Cow<'a, Matrix>, Cow<'a, Matrix>)> {
    let (n, m) = (a.shape().0, b.shape().0);
    let copy = |graph: MatrixRef| match graph {
        MatrixRef::Dense(_) => 0.0,
        MatrixRef::Sparse(graph) => 8.0 * (graph.rows() as f64).powi(2),
    };
    run.require_memory(&format!("matching {n} nodes to {m}"), bytes + copy(a) + copy(b))?;
    let (a, b) = (a.to_dense()?, b.to_dense()?);
    a.require_finite_in("A", run)?;
    b.require_finite_in("B", run)?;
    Ok((a, b))
}

/// The free nodes' matrices and linear term, in units where their products are safe.
fn without_fixed(
    (a, b, linear): (&Matrix, &Matrix, Option<&Matrix>),
    reduction: &Reduction,
    kind: EnergyKind,
    run: &Run,
) -> Result<(Matrix, Matrix, Matrix)> {
    let largest = |matrix: &Matrix| {
        matrix.values().iter().filter(|x| x.is_finite()).fold(0.0, |most: f64, x| most.max(x.abs()))
    };
    let shrink = shrink_for(largest(a).max(largest(b)).max(linear.map_or(0.0, largest).sqrt()));
    let block = |matrix: &Matrix, nodes: &[u32]| {
        let entry = |i: usize, k: usize| shrink * matrix[(nodes[i] as usize, nodes[k] as usize)];
        Matrix::from_fn_in((nodes.len(), nodes.len()), run, entry)
    };
    // Each node's affinities to the fixed nodes and from them.
    let links = |matrix: &Matrix, fixed: Vec<usize>| {
        Matrix::from_fn_in((matrix.rows(), 2 * fixed.len()), run, |i, k| {
            shrink * matrix[if k % 2 == 0 { (i, fixed[k / 2]) } else { (fixed[k / 2], i) }]
        })
    };
    let (fixed_sources, fixed_targets) = matched_pairs(&reduction.fixed).unzip();
    let (a_links, b_links) = (links(a, fixed_sources)?, links(b, fixed_targets)?);
    let with_fixed = |i, j| {
        let (a, b) = (a_links.row(i), b_links.row(j));
        let quadratic = match (kind, reduction.matching) {
            (EnergyKind::Correlation, _) => sum_of(a, b, |a, b| -a * b),
            (_, Matching::Bijective) => sum_of(a, b, |a, b| -2.0 * a * b),
            _ => sum_of(a, b, |a, b| (a - b) * (a - b)),
        };
        quadratic + linear.map_or(0.0, |linear| linear[(i, j)] * shrink * shrink)
    };
    let linear = reduction.pair_matrix(with_fixed, run)?;
    Ok((block(a, &reduction.sources)?, block(b, &reduction.targets)?, linear))
}
