use super::common::common_part;
use super::result::EditPath;
use super::search::{Found, Wish, cheapest_edits, least_bytes, relaxed_bytes};
use crate::base::{Matching, MatrixRef, Result, Run, invalid};
use crate::graphs::settings::NAMES;
use crate::options::{Job, Options};
use crate::problem::labelled::{EditCosts, Labelled, LabelledGraph, counting_bound, given_labels};
use crate::problem::{Hints, Problem, Reduction};

/// The cheapest edits that turn graph `a` into `b`, and a bound on how much cheaper any can be. An
/// entry of a matrix is that edge's label, and 0 is no edge.
///
/// Given a time limit, it works until it has proven the optimum, or the time is up.
pub fn edit_distance<'a>(
    a: impl Into<MatrixRef<'a>>,
    b: impl Into<MatrixRef<'a>>,
    options: &Options,
) -> Result<EditPath> {
    edit_path(Job::EditDistance, [a.into(), b.into()], options)
}

/// The map under which `a` and `b` have most edges in common, with equal labels on the edges and on
/// their ends. Otherwise as [`edit_distance`].
pub fn common_subgraph<'a>(
    a: impl Into<MatrixRef<'a>>,
    b: impl Into<MatrixRef<'a>>,
    options: &Options,
) -> Result<EditPath> {
    edit_path(Job::CommonSubgraph, [a.into(), b.into()], options)
}

fn edit_path(job: Job, matrices: [MatrixRef; 2], options: &Options) -> Result<EditPath> {
    let run = &job.begin(options)?;
    let [a, b] = &checked_pair(matrices, options, run)?;
    let comparison = Comparison::new(job, options, a.is_symmetric && b.is_symmetric)?;
    comparison.costs.require_listed(a, [NAMES[0], LABELS[0]])?;
    comparison.costs.require_listed(b, [NAMES[1], LABELS[1]])?;
    comparison.solve([a, b], |pair, found| EditPath::new(pair, &found, run), run)
}

const LABELS: [&str; 2] = ["source_labels", "target_labels"];

/// The two graphs with the labels of the options, if there is the memory to compare them.
pub(super) fn checked_pair<'a>(
    [a, b]: [MatrixRef<'a>; 2],
    options: &Options,
    run: &Run,
) -> Result<[LabelledGraph<'a>; 2]> {
    let labels = given_labels(options)?;
    let a = LabelledGraph::checked((a, labels[0]), [NAMES[0], LABELS[0]], run)?;
    let b = LabelledGraph::checked((b, labels[1]), [NAMES[1], LABELS[1]], run)?;
    let what = format!("comparing {} nodes with {}", a.nodes(), b.nodes());
    run.require_memory(&what, least_bytes([&a, &b]) + Hints::bytes(options)).map(|()| [a, b])
}

/// What two graphs need, and the most that they take unless a time limit lets the search go on.
pub fn pair_bytes(graphs: [&LabelledGraph; 2]) -> [f64; 2] {
    [least_bytes(graphs), least_bytes(graphs) + relaxed_bytes(graphs)]
}

/// One of the jobs, with its options checked.
pub struct Comparison<'a> {
    is_common: bool,
    options: &'a Options,
    pub costs: EditCosts<'a>,
    wish: Wish,
}

impl<'a> Comparison<'a> {
    /// `options` are those of `job`, for graphs that are all symmetric or not.
    pub fn new(job: Job, options: &'a Options, are_symmetric: bool) -> Result<Self> {
        let (is_common, directed) =
            (job == Job::CommonSubgraph, options.directed || !are_symmetric);
        if options.connected && !options.fixed.is_empty() {
            return Err(invalid!("a connected subgraph cannot be asked to hold fixed pairs"));
        }
        let costs = match is_common {
            true => EditCosts::flat([f64::INFINITY, 0.0, f64::INFINITY, 1.0], directed),
            false => EditCosts::new(options, directed)?,
        };
        Ok(Self { is_common, options, costs, wish: Wish::new(options) })
    }

    /// The distance alone, or +infinity if it is proven to be above `at_most`.
    pub fn distance(&self, graphs: [&LabelledGraph; 2], run: &Run) -> Result<f64> {
        if self
            .wish
            .at_most
            .is_some_and(|most| counting_bound(graphs, &self.costs) > most * (1.0 + 1e-12))
        {
            return Ok(f64::INFINITY);
        }
        let distance = |_: &Labelled, found: Found| {
            if found.is_beyond { f64::INFINITY } else { found.distance }
        };
        self.solve(graphs, distance, run)
    }

    fn solve<T>(
        &self,
        graphs @ [a, b]: [&LabelledGraph; 2],
        report: impl FnOnce(&Labelled, Found) -> T,
        run: &Run,
    ) -> Result<T> {
        let (options, matrices) = (self.options, [a.matrix, b.matrix]);
        let problem = Problem {
            graphs: matrices,
            energy: options.energy,
            linear: options.linear.as_deref(),
            nodes: Reduction::new(a.nodes(), b.nodes(), Matching::Partial, options, run)?.into(),
            hints: Hints::labelled(matrices, Some([&a.labels, &b.labels]), options, run)?.into(),
            start: options.start.as_deref(),
        };
        let pair = &Labelled::new(&problem, graphs, self.costs, run)?;
        let found = match self.is_common {
            true => common_part(pair, options.connected, self.wish, run)?,
            false => cheapest_edits(pair, self.wish, run)?,
        };
        Ok(report(pair, found))
    }
}
