//! `match_many_graphs` and `match_many_points`.

use std::sync::Arc;

use super::known::PairWork;
use crate::base::{Error, Matching, Matrix, MatrixRef, Result, Run, SparseMatrix, StopReason};
use crate::base::{UNMATCHED, invalid, matched_pairs, message, record};
use crate::collection::fingerprint::of_numbers;
use crate::graphs::{self, Match, match_graphs};
use crate::options::{Job, Mirror, Options, Scale};
use crate::points::{self, match_points};
use crate::problem::partial::Pair;
use crate::registration::{MeanShape, PointSets, SPACE, TurnLimits, distance};
use crate::solve::synchronise::{
    Graphs, Inputs, Labelled, PairMap, Search, WITNESSES, label_all, partners, suits_beam,
};

/// The bytes of a node in the maps of its pairs and in its labels, and those of an edge in a mean.
const NODE_BYTES: f64 = 600.0;
const TIE_BYTES: f64 = 100.0;

record! {
    /// Labels that the nodes of many inputs have in common. Two nodes match if they have the same one.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Labelling {
        /// For each input, the label of each node, or [`UNMATCHED`](crate::UNMATCHED). No input holds a label twice.
        pub labels: Vec<Vec<u32>>,
        /// For each input, the probability that each node's label is right; 0 if it has none.
        pub confidence: Vec<Vec<f64>>,
        /// For each input, the probability that most of its labels are right.
        pub match_confidence: Vec<f64>,
        /// How many labels there are.
        pub count: usize,
        /// The number of nodes of each input.
        pub sizes: Vec<u64>,
        /// Why the job ended.
        pub stop_reason: StopReason,
    }
}

impl Labelling {
    /// Of inputs with these `sizes`. If the job stopped while they were prepared, none has a label.
    fn new(
        all: Result<Vec<Labelled>>,
        sizes: impl Iterator<Item = usize>,
        run: &Run,
    ) -> Result<Self> {
        let all = match all {
            Err(Error::Stopped(_)) => sizes.map(Labelled::none).collect(),
            all => all?,
        };
        let labels = all.iter().flat_map(|own| &own.labels).filter(|&&label| label != UNMATCHED);
        Ok(Self {
            count: labels.max().map_or(0, |&last| last as usize + 1),
            match_confidence: all.iter().map(|own| own.whole).collect(),
            confidence: all.iter().map(|own| own.confidence.clone()).collect(),
            sizes: all.iter().map(|own| own.labels.len() as u64).collect(),
            labels: all.into_iter().map(|own| own.labels).collect(),
            stop_reason: run.stop_reason(),
        })
    }
}

/// Common labels for the nodes of `graphs`: square matrices that may differ in size, lack nodes and
/// hold outliers. A node that no other graph shares gets none, unless there is only one graph.
pub fn match_many_graphs(graphs: &[MatrixRef], options: &Options) -> Result<Labelling> {
    match_many_graphs_knowing(graphs, &[], options)
}

/// The same for `sets` of points, a row each, whatever their position, turn and size.
pub fn match_many_points(sets: &[&Matrix], options: &Options) -> Result<Labelling> {
    match_many_points_knowing(sets, &[], options)
}

/// As [`match_many_graphs`], but it only matches the pairs that `known` lacks. That holds the bytes of
/// any calls of [`match_planned`](super::match_planned).
pub fn match_many_graphs_knowing(
    graphs: &[MatrixRef],
    known: &[u8],
    options: &Options,
) -> Result<Labelling> {
    let run = &Job::MatchManyGraphs.begin(options)?;
    let graph = |at: usize| graphs::compressed(graphs[at]).map(|x| x.into_owned());
    let all = of_graphs(graphs, options, &preparing(known, run))
        .and_then(|work| work.as_graphs(graph, known, options, run));
    Labelling::new(all, graphs.iter().map(|graph| graph.shape().0), run)
}

/// As [`match_many_points`], in the same way.
pub fn match_many_points_knowing(
    sets: &[&Matrix],
    known: &[u8],
    options: &Options,
) -> Result<Labelling> {
    let run = &Job::MatchManyPoints.begin(options)?;
    Labelling::new(label_points(sets, known, options, run), sets.iter().map(|set| set.rows()), run)
}

fn label_points(
    sets: &[&Matrix],
    known: &[u8],
    options: &Options,
    run: &Run,
) -> Result<Vec<Labelled>> {
    let steady = &preparing(known, run);
    let (work, dimension) = (of_points(sets, options, steady)?, dimension_of(sets));
    if dimension > SPACE {
        let distances = |at: usize| {
            let (set, n) = (sets[at], sets[at].rows());
            let entry = |i, k| distance(set.row(i), set.row(k)).min(f64::MAX);
            SparseMatrix::from_dense(&Matrix::from_fn_in((n, n), steady, entry)?)
        };
        return work.as_graphs(distances, known, options, run);
    }
    let limits = TurnLimits::new(options, Mirror::Allow, dimension);
    let inputs = PointSets::new(sets, limits, fits_scale(options), steady)?;
    let search = |mean: &MeanShape, input: usize, _, run: &Run| {
        let (template, labels) = mean.template()?;
        // A beam tries every pose, and weighs a loose fit better.
        if suits_beam(labels.len(), sets[input].rows()) {
            return Ok(Vec::new());
        }
        let found = match_points(&template, sets[input], &step(Job::MatchPoints, options, run))?;
        Ok(in_labels(labels, &found.map, |i| found.confidence[i]))
    };
    work.label(&inputs, &search, known, run)
}

/// The handle for preparing the inputs. Pairs that are `known` give labels even to a job that has stopped.
fn preparing(known: &[u8], run: &Run) -> Run {
    if known.is_empty() { run.clone() } else { run.unstoppable() }
}

/// Checked inputs, and how two of them are matched.
pub struct LabelWork<'a> {
    pub pairs: PairWork<'a>,
    sizes: Vec<usize>,
}

pub fn of_graphs<'a>(
    graphs: &'a [MatrixRef],
    options: &'a Options,
    run: &Run,
) -> Result<LabelWork<'a>> {
    let check = |at: usize| {
        let graph = graphs[at];
        let checked = graph.require_square("A").and_then(|n| graph.require_finite("A").map(|()| n));
        let size = checked.map_err(|error| within(error, "graphs", at))?;
        let edges =
            (0..size).flat_map(|i| graph.stored_row(i).map(move |(k, x)| (i * size + k, x)));
        let numbers = edges.filter(|edge| edge.1 != 0.0).flat_map(|(at, x)| [at as f64, x]);
        Ok((size, graph.filled(run)?, of_numbers(size, numbers, run)?))
    };
    let all = run.try_map(graphs.len(), check)?;
    let sizes = Vec::from_iter(all.iter().map(|own| own.0));
    let entries = Vec::from_iter(all.iter().map(|own| own.1));
    let is_network = |at: usize| 2 * entries[at] <= sizes[at].pow(2);
    let is_full = (0..graphs.len()).any(|at| !is_network(at));
    let largest = (0..graphs.len()).max_by_key(|&at| (sizes[at], entries[at]));
    let of_pair = largest.map_or(0.0, |at| {
        let options = Options { matching: Matching::Partial, ..Job::MatchGraphs.own(options) };
        graphs::peak_bytes([graphs[at]; 2], 2 * entries[at], !is_full, &options).0
    });
    let task = move |[i, j]: [usize; 2], run: &Run| {
        let found = match_two([graphs[i], graphs[j]], options, run)?;
        Ok(as_numbers(&found.map, found.confidence, found.match_confidence.unwrap_or(0.0)))
    };
    let held = graph_bytes(all.iter().map(|own| own.1));
    let fingerprints = all.into_iter().map(|own| own.2).collect();
    let pairs = PairWork {
        fingerprints,
        settings: settings(options),
        task: Box::new(task),
        bytes: (held, of_pair),
    };
    LabelWork::new(pairs, sizes, run)
}

pub fn of_points<'a>(
    sets: &'a [&Matrix],
    options: &'a Options,
    run: &Run,
) -> Result<LabelWork<'a>> {
    let dimension = dimension_of(sets);
    if options.mirror == Some(Mirror::Require) {
        return Err(invalid!("mirror is require, but three sets cannot all be mirror images"));
    }
    let check = |at: usize| {
        let (set, own) = (sets[at], sets[at].cols());
        let checked = match set.rows() > 0 && (own != dimension || own == 0) {
            true => {
                Err(invalid!("its points have {own} coordinates, and the first set's {dimension}"))
            }
            false => set.require_finite("X"),
        };
        checked.map_err(|error| within(error, "sets", at))?;
        of_numbers(set.rows(), set.values().iter().copied(), run)
    };
    let fingerprints = run.try_map(sets.len(), check)?;
    let sizes = Vec::from_iter(sets.iter().map(|set| set.rows()));
    let largest = sets.iter().max_by_key(|set| set.rows());
    let of_pair = largest.map_or(0.0, |set| points::peak(set, set, options));
    let held = match dimension > SPACE {
        true => graph_bytes(sizes.iter().map(|n| n * n)),
        // A mean with more labels is refused when it is made.
        false => MeanShape::BYTES * largest.map_or(0, |set| set.rows()) as f64,
    };
    let task = move |[i, j]: [usize; 2], run: &Run| {
        let found = match_points(sets[i], sets[j], &step(Job::MatchPoints, options, run))?;
        run.check().map(|()| as_numbers(&found.map, found.confidence, found.match_confidence))
    };
    let pairs = PairWork {
        fingerprints,
        settings: settings(options),
        task: Box::new(task),
        bytes: (held, of_pair),
    };
    LabelWork::new(pairs, sizes, run)
}

impl<'a> LabelWork<'a> {
    fn new(mut pairs: PairWork<'a>, sizes: Vec<usize>, run: &Run) -> Result<Self> {
        let (count, nodes) = (sizes.len(), sizes.iter().sum::<usize>());
        pairs.bytes.0 += NODE_BYTES * (nodes + 10 * count) as f64;
        let what = format!("labelling {nodes} nodes of {count} inputs");
        run.require_memory(&what, pairs.bytes.0 + pairs.bytes.1)?;
        Ok(Self { pairs, sizes })
    }

    fn as_graphs(
        &self,
        graph: impl Fn(usize) -> Result<SparseMatrix> + Sync,
        known: &[u8],
        options: &Options,
        run: &Run,
    ) -> Result<Vec<Labelled>> {
        let steady = &preparing(known, run);
        let inputs =
            Graphs::new(steady.try_map(self.sizes.len(), graph)?, fits_scale(options), steady)?;
        let search = |mean: &<Graphs as Inputs>::Mean, input: usize, tries: usize, run: &Run| {
            let (template, labels) = mean.template()?;
            let options =
                Options { seed: options.seed.wrapping_add(tries as u64), ..options.clone() };
            let found = match_two([(&template).into(), inputs.get(input).into()], &options, run)?;
            Ok(in_labels(labels, &found.map, |i| found.confidence[i]))
        };
        self.label(&inputs, &search, known, run)
    }

    fn label<I: Inputs>(
        &self,
        inputs: &I,
        search: Search<I>,
        known: &[u8],
        run: &Run,
    ) -> Result<Vec<Labelled>> {
        let (sizes, (held, per_thread)) = (&self.sizes, self.pairs.bytes);
        let results = self.pairs.results(&partners(sizes.len()), known, &run.part(0.0, 0.5))?;
        let as_map = |(pair, numbers): ([usize; 2], Vec<f64>)| {
            let map = as_map(&numbers, pair.map(|input| sizes[input]));
            map.map(|map| (pair, map)).ok_or_else(|| invalid!("known holds a damaged map"))
        };
        let maps = results.into_iter().map(as_map).collect::<Result<_>>()?;
        let run = &run.part(0.5, 1.0).fitting(held, held + per_thread);
        let &[size] = &sizes[..] else { return label_all(inputs, maps, search, run) };
        let labels = (0..size as u32).collect();
        Ok(vec![Labelled { labels, confidence: vec![1.0; size], whole: 1.0 }])
    }
}

/// A map of all nodes bears more noise, and a partial one more outliers. This is the surer.
fn match_two([a, b]: [MatrixRef; 2], options: &Options, run: &Run) -> Result<Match> {
    let options = step(Job::MatchGraphs, options, run);
    let mut best = match_graphs(a, b, &options)?;
    if best.match_confidence < Some(0.5) {
        let partial = match_graphs(a, b, &Options { matching: Matching::Partial, ..options })?;
        let is_surer = partial.match_confidence > Some(0.5);
        best = if is_surer { partial } else { best };
    }
    run.check().map(|()| best)
}

/// The options of `job` as one task of `run`, with which it stops.
fn step(job: Job, options: &Options, run: &Run) -> Options {
    let run = run.clone();
    let progress = Arc::new(move |_| run.check().is_ok());
    Options { threads: Some(1), time_limit: None, progress: Some(progress), ..job.own(options) }
}

fn settings(Options { seed, scale, mirror, max_turn, .. }: &Options) -> String {
    format!("{seed} {scale:?} {mirror:?} {max_turn:?}")
}

fn fits_scale(options: &Options) -> bool {
    options.scale != Some(Scale::Keep)
}

/// That of the first set that has points.
fn dimension_of(sets: &[&Matrix]) -> usize {
    sets.iter().find(|set| set.rows() > 0).map_or(1, |set| set.cols())
}

/// For graphs with so many `entries` each: their copies, and a mean of them.
fn graph_bytes(entries: impl Iterator<Item = usize> + Clone) -> f64 {
    let ties = entries.clone().max().unwrap_or(0) * entries.clone().count().min(WITNESSES).isqrt();
    40.0 * entries.sum::<usize>() as f64 + TIE_BYTES * ties as f64
}

/// `error`, with the place of the input that it is about in the list `name`.
pub fn within(error: Error, name: &str, at: usize) -> Error {
    match error {
        Error::Invalid(cause) => Error::Invalid(cause.within(message!("{name}{at}: "; at = [at]))),
        error => error,
    }
}

/// A `map` from a template with these `labels`, as pairs with their `confidence`.
fn in_labels(labels: &[u32], map: &[u32], confidence: impl Fn(usize) -> f64) -> Vec<(Pair, f64)> {
    matched_pairs(map).map(|(i, node)| ([labels[i], node as u32], confidence(i))).collect()
}

fn as_numbers(map: &[u32], confidence: Vec<f64>, whole: f64) -> Vec<f64> {
    map.iter().map(|&node| f64::from(node)).chain(confidence).chain([whole]).collect()
}

/// Undoes that, if the numbers are a map of `n` nodes to `m`.
fn as_map(numbers: &[f64], [n, m]: [usize; 2]) -> Option<PairMap> {
    let (map, sure) = numbers.split_at_checked(n).filter(|(_, sure)| sure.len() == n + 1)?;
    let map = Vec::from_iter(map.iter().map(|&node| node as u32));
    let is_sound =
        Matching::Partial.admits(&map, m) && sure.iter().all(|x| (0.0..=1.001).contains(x));
    is_sound.then(|| PairMap { map, confidence: sure[..n].to_vec(), whole: sure[n] })
}
