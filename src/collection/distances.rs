//! `distance_matrix`: one number for each pair of many small problems.

use super::pairs::{all_pairs, for_each_pair, pair_count, require_pairs};
use crate::base::{Error, Matrix, MatrixRef, Result, Run, invalid, message};
use crate::couplings::{couple, peak_bytes};
use crate::graphs::{Comparison, pair_bytes};
use crate::options::{Job, Options, PairJob};
use crate::problem::coupling::Weighted;
use crate::problem::labelled::LabelledGraph;

/// One of the things that [`distance_matrix`] compares. Any borrowed matrix converts to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Item<'a> {
    /// Its affinities, or with the option `metric` its points.
    pub matrix: MatrixRef<'a>,
    /// A weight for each node. `None`: equal ones.
    pub weights: Option<&'a Matrix>,
    /// A label for each node, for the jobs on labelled graphs. `None`: all 1.
    pub labels: Option<&'a Matrix>,
}

impl<'a, T: Into<MatrixRef<'a>>> From<T> for Item<'a> {
    fn from(matrix: T) -> Self {
        Self { matrix: matrix.into(), weights: None, labels: None }
    }
}

/// The symmetric matrix of what the option `job` gives for each two `items`, with 0 on its diagonal.
/// For i < j, that of `gromov_wasserstein` is the `energy` from item i to item j. That of
/// `edit_distance` and `common_subgraph` is the `distance`, or +infinity if it is proven to be above
/// the option `at_most`.
///
/// A stop before the last pair is done gives [`Error::Stopped`].
pub fn distance_matrix(items: &[Item], options: &Options) -> Result<Matrix> {
    let (run, count) = (&Job::DistanceMatrix.begin(options)?, items.len());
    let held = 8.0 * (count as f64).powi(2) + PAIR_BYTES * pair_count(count) as f64;
    run.require_memory("the distance matrix", held)?;
    let mut pairs = all_pairs(count)?;
    pairs.iter_mut().for_each(|pair| pair.reverse());
    let mut matrix = Matrix::zeros(count, count)?;
    for (&[i, j], distance) in pairs.iter().zip(distances(items, &pairs, held, options, run)?) {
        (matrix[(i as usize, j as usize)], matrix[(j as usize, i as usize)]) = (distance, distance);
    }
    Ok(matrix)
}

/// The entries of [`distance_matrix`] for only these `pairs`, each from its first item to its second.
pub fn pair_distances(items: &[Item], pairs: &[[u32; 2]], options: &Options) -> Result<Vec<f64>> {
    let run = &Job::DistanceMatrix.begin(options)?;
    require_pairs(pairs, items.len(), "items")?;
    distances(items, pairs, PAIR_BYTES * pairs.len() as f64, options, run)
}

/// A pair, and its distance on the way.
const PAIR_BYTES: f64 = 40.0;

fn distances<'a>(
    items: &[Item<'a>],
    pairs: &[[u32; 2]],
    held: f64,
    options: &Options,
    run: &Run,
) -> Result<Vec<f64>> {
    let job = match options.job {
        PairJob::GromovWasserstein => Job::GromovWasserstein,
        PairJob::EditDistance => Job::EditDistance,
        PairJob::CommonSubgraph => Job::CommonSubgraph,
    };
    // The time limit is that of all pairs together.
    let own = Options { job: PairJob::GromovWasserstein, time_limit: None, ..options.clone() };
    job.begin(&own)?;
    if job == Job::GromovWasserstein {
        let check = |item: &Item<'a>| match item.labels {
            Some(_) => Err(invalid!("{job} takes no labels")),
            None => Weighted::new((item.matrix, item.weights), ["A", "weights"], own.metric, run),
        };
        let bytes = |sides: [&Weighted; 2]| [peak_bytes(sides.map(|side| side.space), &own).0; 2];
        let energy = |sides: [&Weighted; 2], run: &Run| Ok(couple(sides, &own, run)?.energy);
        return of_each_pair(&each_checked(items, check, run)?, pairs, (held, bytes), energy, run);
    }
    let check = |item: &Item<'a>| match item.weights {
        Some(_) => Err(invalid!("{job} takes no weights")),
        None => LabelledGraph::checked((item.matrix, item.labels), LABELLED, run),
    };
    let graphs = each_checked(items, check, run)?;
    let comparison = Comparison::new(job, &own, graphs.iter().all(|graph| graph.is_symmetric))?;
    each_checked(&graphs, |graph| comparison.costs.require_listed(graph, LABELLED), run)?;
    let held = held + graphs.iter().map(|graph| LabelledGraph::bytes(0, graph.size())).sum::<f64>();
    of_each_pair(&graphs, pairs, (held, pair_bytes), |two, run| comparison.distance(two, run), run)
}

/// What errors call the matrix and the labels of an item.
const LABELLED: [&str; 2] = ["A", "labels"];

/// What `check` makes of each item. An error says which one it is about.
fn each_checked<I, T>(items: &[I], check: impl Fn(&I) -> Result<T>, run: &Run) -> Result<Vec<T>> {
    let checked = |(at, item)| match run.check().and_then(|()| check(item)) {
        Err(Error::Invalid(cause)) => {
            Err(Error::Invalid(cause.within(message!("items{at}: "; at = [at]))))
        }
        outcome => outcome,
    };
    items.iter().enumerate().map(checked).collect()
}

/// Beside `held`, a pair needs the first of its `bytes`, and takes up to the second.
fn of_each_pair<T: Sync>(
    sides: &[T],
    pairs: &[[u32; 2]],
    (held, bytes): (f64, impl Fn([&T; 2]) -> [f64; 2]),
    distance: impl Fn([&T; 2], &Run) -> Result<f64> + Sync,
    run: &Run,
) -> Result<Vec<f64>> {
    let of = |pair: &[u32; 2]| pair.map(|at| &sides[at as usize]);
    let larger = |x: [f64; 2], y: [f64; 2]| [x[0].max(y[0]), x[1].max(y[1])];
    let [least, most] = pairs.iter().map(|pair| bytes(of(pair))).fold([1.0; 2], larger);
    run.require_memory("the largest pair", held + least)?;
    let finished = |pair: &[u32; 2], run: &Run| {
        let distance = distance(of(pair), run)?;
        run.check().map(|()| distance)
    };
    for_each_pair(pairs, finished, &run.fitting(held, most).all_or_nothing()).0
}
