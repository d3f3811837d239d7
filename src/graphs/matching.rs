//! `match_graphs`.

use std::borrow::Cow;
use std::cell::Cell;

use super::confidence::{dense_confidences, network_confidences, network_fits};
use super::first_look::if_plain;
use super::labelled::by_agreement;
use super::outcome::Match;
use super::second_look::Answer;
use super::settings::{GraphSettings, NAMES};
use super::{partial, search, second_look, sparse};
use crate::base::{
    Matching, MatrixRef, Result, Run, SparseMatrix, UNMATCHED, invalid, inverse_map, matched_pairs,
    or_if_stopped,
};
use crate::options::{EnergyKind, Job, Options, Strategy};
use crate::problem::labelled::LabelledGraph;
use crate::problem::{DenseProblem, Hints, Network, Problem, graph_sizes};
use crate::solve::{embedding, isomorphism, isomorphism_bytes};

/// The best map between the graphs with affinity matrices `a` (n×n) and `b` (m×m), from many starts.
///
/// Where the energy is probably concave, starts race with full steps. Elsewhere softassign bends a
/// convex energy into it. Graphs in which most pairs have no edge are searched along their edges.
pub fn match_graphs<'a>(
    a: impl Into<MatrixRef<'a>>,
    b: impl Into<MatrixRef<'a>>,
    options: &Options,
) -> Result<Match> {
    let (given, run) = ([a.into(), b.into()], &Job::MatchGraphs.begin(options)?);
    if options.energy == EnergyKind::Agreement {
        return by_agreement(given, options, run);
    }
    let (n, m) = graph_sizes(given, NAMES)?;
    let is_partial = options.matching == Matching::Partial;
    if is_partial && options.energy != EnergyKind::Distortion {
        let energy = options.energy;
        return Err(invalid!("energy is {energy}, but partial matching compares differences"));
    }
    let entries = [given[0].filled(run)?, given[1].filled(run)?];
    // The pair score of a partial matching knows no hints.
    let has_hints = options.candidates.is_some()
        || options.source_descriptors.is_some()
        || options.source_labels.is_some();
    let is_network = options.matching != Matching::OneSided
        && (entries[0].max(entries[1]) as f64 <= 0.5 * (n.max(m) as f64).powi(2)
            || (is_partial && has_hints));
    let (bytes, per_thread) = peak_bytes(given, entries[0] + entries[1], is_network, options);
    run.require_memory(&format!("matching {n} nodes to {m}"), bytes)?;
    let problem = Problem::new(given, NAMES, options.matching, options, run)?;
    if is_network {
        let [a, b] = [compressed(given[0])?, compressed(given[1])?];
        let problem = Problem { graphs: [(&*a).into(), (&*b).into()], ..problem };
        let run = &run.fitting(bytes - per_thread, per_thread);
        return match_networks(&problem, entries[0] + entries[1], options, run);
    }
    let [a, b] = [given[0].to_dense()?, given[1].to_dense()?];
    let problem = Problem { graphs: [(&*a).into(), (&*b).into()], ..problem };
    if is_partial {
        return partial::by_pair_score(&problem, None, options, run);
    }
    let (settings, plain) = (GraphSettings::new(options), Cell::new(None));
    let search = |copy: Option<&[u32]>| {
        let problem = Problem { start: problem.start.or(copy), ..problem.clone() };
        let Some(answer) =
            or_if_stopped(if_plain(&problem, &settings, &run.part(0.0, 0.1)), Some(None))?
        else {
            return search::dense_first(&problem, &settings, &run.part(0.1, 0.8));
        };
        let map = answer.map.clone();
        plain.set(Some(answer));
        Ok(map)
    };
    let map = copy_or(&problem, search, run)?;
    let run = &run.part(0.8, 1.0);
    let best = plain.take().filter(|plain| plain.map == map);
    second_look::if_in_doubt(
        &problem,
        best.map_or_else(|| Answer::new(&problem, map, run), Ok)?,
        options,
        run,
    )
}

fn match_networks(
    problem: &Problem,
    entries: usize,
    options: &Options,
    run: &Run,
) -> Result<Match> {
    let (settings, is_partial) =
        (GraphSettings::new(options), options.matching == Matching::Partial);
    run.report("describing the nodes", 0.0);
    let network = &Network::new(problem, problem.graphs, options.seed, run)?;
    let is_geometric = or_if_stopped(search::is_geometric(problem, entries, run), Some(false))?;
    let search = |_: Option<&[u32]>| {
        let run = &run.part(0.05, 0.9);
        if options.strategy != Strategy::Auto && !is_partial {
            let found = search::dense_first(problem, &settings, run)?;
            let exchanged =
                network.named(&sparse::adopted(network, &found, options.seed, run)?.map);
            return Ok(problem.better(found, exchanged));
        }
        let found = search::sparse_first(network, &settings, run)?;
        if is_partial || !is_geometric {
            return Ok(found);
        }
        let raced =
            or_if_stopped(search::dense_first(problem, &settings, run), Some(found.clone()))?;
        Ok(problem.better(found, raced))
    };
    let map = copy_or(problem, search, run)?;

    run.report("weighing the pairs", 0.9);
    let fits = network_fits(network, &map, run)?;
    if is_partial {
        return partial::of_networks(problem, (map, fits), network, is_geometric, options, run);
    }
    let sure = match is_geometric {
        true => dense_confidences(problem, &map, run)?,
        false => network_confidences(network, &map, &fits, run)?,
    };
    Ok(Match::of(problem, map, run).with(sure))
}

/// A map under which the graphs are equal, where no other can be better. Otherwise the best of that,
/// the caller's start and the result of `search`, which is given such a map if there is one.
pub(super) fn copy_or(
    problem: &Problem,
    search: impl Fn(Option<&[u32]>) -> Result<Vec<u32>>,
    run: &Run,
) -> Result<Vec<u32>> {
    let rewards_copies = problem.energy.rewards_copies(problem.nodes.matching);
    let find = |described| match rewards_copies && !problem.nodes.is_empty() {
        true if described && problem.shape().0 != problem.shape().1 => {
            or_if_stopped(piece(problem, run), Some(None))
        }
        true => or_if_stopped(isomorphism(problem, described, run), Some(None)),
        false => Ok(None),
    };
    let copy = match find(true)? {
        Some(copy) if problem.linear.is_none() => return Ok(copy),
        None if problem.hints.descriptors.is_some() => find(false)?,
        copy => copy,
    };
    let found = search(copy.as_deref())?;
    let start = problem.valid_start().filter(|_| problem.nodes.matching != Matching::Partial);
    // Among equally good maps, the caller's own comes first.
    Ok(copy.into_iter().chain(start).fold(found, |best, given| problem.better(given, best)))
}

/// A map under which the smaller network equals a part of the larger, descriptors and labels too.
fn piece(problem: &Problem, run: &Run) -> Result<Option<Vec<u32>>> {
    let (Problem { hints, nodes, .. }, (n, m)) = (problem, problem.shape());
    let [MatrixRef::Sparse(a), MatrixRef::Sparse(b)] = problem.graphs else { return Ok(None) };
    if hints.descriptors.is_none()
        || !run.has_room(3.0 * LabelledGraph::bytes(n + m, a.stored() + b.stored()))
    {
        return Ok(None);
    }
    let graph = |side: usize, count: usize| {
        let labels = (0..count).map(|i| (hints.descriptor_hash(side, i) >> 11) as f64).collect();
        LabelledGraph::new(problem.graphs[side], labels, run)
    };
    let (a, b) = (graph(0, n)?, graph(1, m)?);
    let allows = |i: usize, j: usize| {
        let (i, j) = nodes.ordered(i, j);
        problem.allows(i, j) && [UNMATCHED, j as u32].contains(&nodes.fixed[i])
    };
    let found = embedding(nodes.ordered(&a, &b).into(), true, &allows, run)?;
    let found = found.map(|map| if nodes.swapped { inverse_map(&map, n) } else { map });
    Ok(found.filter(|map| matched_pairs(&nodes.fixed).all(|(i, j)| map[i] == j as u32)))
}

pub fn compressed<'a>(graph: MatrixRef<'a>) -> Result<Cow<'a, SparseMatrix>> {
    match graph {
        MatrixRef::Dense(graph) => SparseMatrix::from_dense(graph).map(Cow::Owned),
        MatrixRef::Sparse(graph) => Ok(Cow::Borrowed(graph)),
    }
}

/// The peak on one thread of the searches that must run, and the bytes of each further thread.
pub fn peak_bytes(
    graphs: [MatrixRef; 2],
    entries: usize,
    is_network: bool,
    options: &Options,
) -> (f64, f64) {
    let [n, m] = graphs.map(|graph| graph.shape().0);
    let copy = if n == m { isomorphism_bytes(n, entries as f64) } else { 0.0 };
    let scaled = if options.matching == Matching::Partial { partial::bytes((n, m)) } else { 0.0 };
    let dense = DenseProblem::bytes_for(graphs, options) + search::dense_bytes((n, m)) + scaled;
    if !is_network {
        return (dense.max(isomorphism_bytes(n, 2.0 * (n as f64).powi(2))), 0.0);
    }
    let is_copied = graphs.iter().any(|graph| matches!(graph, MatrixRef::Dense(_)));
    let held = Hints::bytes(options) + if is_copied { 12.0 * entries as f64 } else { 0.0 };
    let (sparse, per_thread) = sparse::bytes((n, m), entries);
    let may_go_dense = options.strategy != Strategy::Auto || options.linear.is_some();
    let search = sparse.max(copy + 0.5 * Network::bytes(n + m, entries));
    (held + search + if may_go_dense { dense } else { 0.0 }, per_thread)
}
