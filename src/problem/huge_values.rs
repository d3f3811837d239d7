//! Two graphs with their [gaps](super::gaps) narrowed, and a heavy diagonal made a linear term.

use std::borrow::Cow;

use super::dense::DenseProblem;
use super::description::Problem;
use super::energy::{largest_magnitude, term};
use super::gaps::{Magnitudes, best_at_any_width};
use super::tuning::{GAP_WIDTHS, HARMLESS_GAP};
use crate::base::{Matching, Matrix, Result, Run, quantile};
use crate::options::EnergyKind;

/// The best map, in the caller's numbering, that `search` finds for the graphs as they are and, if
/// they have a gap of over `harmless` octaves, with narrower ones. `bytes` is the peak of one search.
pub fn despite_huge_values(
    problem: &Problem,
    (harmless, bytes): (usize, f64),
    search: &dyn Fn(&DenseProblem, &Run) -> Result<Vec<u32>>,
    run: &Run,
) -> Result<Vec<u32>> {
    let (nodes, (n, m)) = (&problem.nodes, problem.shape());
    if nodes.is_empty() {
        return Ok(nodes.restore(&[]));
    }
    let (a, b) = (problem.graphs[0].to_dense()?, problem.graphs[1].to_dense()?);
    let survey = Survey::new([&a, &b], nodes.matching, problem.energy, run)?;
    let widths = survey.widths(harmless);
    if !widths.is_empty() {
        let copies = 8.0 * (n * n + m * m) as f64 + 20.0 * (n * m) as f64;
        run.require_memory(&format!("matching {n} nodes to {m}"), bytes + copies)?;
    }
    let at_width = |width: Option<usize>, best: Option<&[u32]>, run: &Run| {
        let narrowed =
            width.map(|width| survey.narrowed(width, problem.linear, run)).transpose()?;
        let (graphs, linear) = match &narrowed {
            Some(([a, b], linear)) => ([a, b], linear.as_ref().or(problem.linear)),
            None => ([&*a, &*b], problem.linear),
        };
        let (graphs, start) = (graphs.map(Into::into), best.or(problem.start));
        let changed = Problem { graphs, linear, start, ..problem.clone() };
        let dense =
            DenseProblem { is_narrowed: width.is_some(), ..DenseProblem::new(&changed, run)? };
        Ok(nodes.restore(&search(&dense, run)?))
    };
    best_at_any_width(&widths, problem.valid_start(), at_width, |map| problem.cost(map), run)
}

/// Whether some entries dwarf the others.
pub fn has_huge_values(problem: &Problem, run: &Run) -> Result<bool> {
    let (a, b) = (problem.graphs[0].to_dense()?, problem.graphs[1].to_dense()?);
    let survey = Survey::new([&a, &b], problem.nodes.matching, problem.energy, run)?;
    Ok(!survey.widths(HARMLESS_GAP).is_empty())
}

/// The graphs, dense and with their gaps narrowed, so that the small entries count.
pub fn without_huge_values<'a>(problem: &Problem<'a>, run: &Run) -> Result<[Cow<'a, Matrix>; 2]> {
    let [a, b] = [problem.graphs[0].to_dense()?, problem.graphs[1].to_dense()?];
    let survey = Survey::new([&a, &b], problem.nodes.matching, problem.energy, run)?;
    if !survey.has_gap(HARMLESS_GAP) {
        return Ok([a, b]);
    }
    Ok(survey.graphs_at(GAP_WIDTHS[0], run)?.map(Cow::Owned))
}

struct Survey<'a> {
    graphs: [&'a Matrix; 2],
    diagonals: [Vec<f64>; 2],
    /// Of the entries off the diagonal, or of all if the diagonal cannot be moved.
    magnitudes: [Magnitudes; 2],
    matching: Matching,
    kind: EnergyKind,
}

impl<'a> Survey<'a> {
    fn new(
        graphs: [&'a Matrix; 2],
        matching: Matching,
        kind: EnergyKind,
        run: &Run,
    ) -> Result<Self> {
        let diagonals: [Vec<f64>; 2] = graphs.map(|g| (0..g.rows()).map(|i| g[(i, i)]).collect());
        let of = |side: usize| {
            let line = |i: usize| [&graphs[side].row(i)[..i], &graphs[side].row(i)[i + 1..]];
            let mut magnitudes = Magnitudes::new(graphs[side].rows(), line, run)?;
            // Nodes that share a target meet on its diagonal.
            if matching == Matching::OneSided {
                diagonals[side].iter().for_each(|&entry| magnitudes.add(entry, 0.0));
            }
            Ok(magnitudes)
        };
        let mut magnitudes = [of(0)?, of(1)?];
        // What is equal must stay so, unless the best map is the same in any units.
        if kind == EnergyKind::Distortion && matching != Matching::Bijective {
            let joined = magnitudes[0].joined(&magnitudes[1]);
            magnitudes.fill(joined);
        }
        Ok(Self { graphs, diagonals, magnitudes, matching, kind })
    }

    fn has_gap(&self, width: usize) -> bool {
        self.magnitudes.iter().any(|side| side.narrowing(width).is_needed)
    }

    fn has_heavy_diagonal(&self, width: usize) -> bool {
        let mut sides = self.magnitudes.iter().zip(&self.diagonals);
        sides.any(|(rest, diagonal)| rest.is_far_below(largest_magnitude(diagonal), width))
    }

    /// The widths that each make a new problem, if anything stands out by over `harmless` octaves.
    fn widths(&self, harmless: usize) -> Vec<usize> {
        let has_gap = |width| self.has_gap(width);
        if !has_gap(harmless) && !self.has_heavy_diagonal(harmless) {
            return Vec::new();
        }
        GAP_WIDTHS.into_iter().filter(|&width| width == GAP_WIDTHS[0] || has_gap(width)).collect()
    }

    /// The graphs with gaps of `width`.
    fn graphs_at(&self, width: usize, run: &Run) -> Result<[Matrix; 2]> {
        let narrow = |side: usize| {
            let (graph, narrowing) = (self.graphs[side], self.magnitudes[side].narrowing(width));
            Matrix::from_fn_in((graph.rows(), graph.rows()), run, |i, k| {
                narrowing.apply(graph[(i, k)])
            })
        };
        Ok([narrow(0)?, narrow(1)?])
    }

    /// The same, and the linear term if it is no longer the given one.
    fn narrowed(
        &self,
        width: usize,
        linear: Option<&Matrix>,
        run: &Run,
    ) -> Result<([Matrix; 2], Option<Matrix>)> {
        let mut graphs = self.graphs_at(width, run)?;
        if !self.has_heavy_diagonal(HARMLESS_GAP) {
            return Ok((graphs, None));
        }
        let natural = natural_diagonal(&graphs[1]);
        for graph in &mut graphs {
            (0..graph.rows()).for_each(|i| graph[(i, i)] = natural);
        }
        Ok((graphs, self.with_diagonals(linear, run)?))
    }

    /// `linear` plus what the diagonals cost. `None` if that is the same for all pairs.
    fn with_diagonals(&self, linear: Option<&Matrix>, run: &Run) -> Result<Option<Matrix>> {
        let [a, b] = &self.diagonals;
        if [a, b].iter().all(|diagonal| diagonal.iter().all(|&entry| entry == diagonal[0])) {
            return Ok(None);
        }
        let own = |a, b| match (self.kind, self.matching) {
            // The same up to a constant, and it rounds less.
            (EnergyKind::Correlation, Matching::Bijective) => {
                0.5 * term(EnergyKind::Distortion, a, b)
            }
            (kind, _) => term(kind, a, b),
        };
        let cost = |i: usize, j: usize| {
            own(a[i], b[j]).clamp(-1e300, 1e300) + linear.map_or(0.0, |linear| linear[(i, j)])
        };
        Matrix::from_fn_in((a.len(), b.len()), run, cost).map(Some)
    }
}

/// The affinity of a node with the one most like it: small for distances, and large for
/// similarities. On the diagonal, it leaves the energy as concave as the rest allows.
fn natural_diagonal(graph: &Matrix) -> f64 {
    let n = graph.rows();
    let with_likest = |i: usize| {
        let difference = |k: usize| {
            let others = (0..n).filter(|&l| l != i && l != k);
            others.map(|l| (graph[(i, l)] - graph[(k, l)]).abs()).sum::<f64>()
        };
        let others = (0..n).filter(|&k| k != i).map(|k| (difference(k), graph[(i, k)]));
        others.min_by(|x, y| x.0.total_cmp(&y.0)).map(|(_, affinity)| affinity)
    };
    let mut affinities: Vec<f64> = (0..n).step_by(n.div_ceil(5)).filter_map(with_likest).collect();
    quantile(&mut affinities, 0.5).unwrap_or(0.0)
}
