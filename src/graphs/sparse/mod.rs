//! `match_graphs` on large sparse networks, in time and memory that follow the edges.

mod bands;
mod beliefs;
mod completion;
mod confidence;
mod features;
mod links;
mod node_map;
mod sides;
mod tuning;
mod votes;

use std::borrow::Cow;

use self::beliefs::Beliefs;
use self::confidence::{PairVerdict, verdicts};
use self::node_map::NodeMap;
use self::sides::GraphSides;
use self::tuning::{FULLEST, LARGE};
use super::outcome::Match;
use super::settings::GraphSettings;
use crate::base::{
    Matching, Matrix, MatrixRef, Result, Run, SparseMatrix, UNMATCHED, invalid, inverse_map,
    matched_pairs,
};
use crate::options::{Candidates, EnergyKind, Strategy};
use crate::problem::is_sparse;
use crate::solve::race::or_if_stopped;
use crate::solve::{Reduction, isomorphism, isomorphism_bytes};

/// Whether the graphs take this search. It fails if only this search reads an option that is given,
/// and another rules it out.
pub fn is_chosen(graphs: [MatrixRef; 2], settings: &GraphSettings, run: &Run) -> Result<bool> {
    let needs_dense = [
        (settings.linear.is_some(), "linear"),
        (settings.strategy != Strategy::Auto, "a strategy"),
        (settings.matching == Matching::OneSided, "a one_sided matching"),
    ];
    let obstacle = needs_dense.iter().find(|(is_given, _)| *is_given).map(|(_, name)| name);
    let size = graphs[0].shape().0.max(graphs[1].shape().0);
    let fill =
        || Ok(edges(graphs[0], run)?.max(edges(graphs[1], run)?) as f64 / (size as f64).powi(2));
    if settings.candidates.is_none() && settings.descriptors.iter().all(Option::is_none) {
        return Ok(obstacle.is_none() && size > LARGE && fill()? <= FULLEST);
    }
    match obstacle {
        Some(other) => {
            Err(invalid!("candidates and descriptors cannot go with {other}; put them into linear"))
        }
        None if fill()? > 0.5 && size > 16 => Err(invalid!(
            "candidates and descriptors are for sparse graphs; for these, put them into linear"
        )),
        None => Ok(true),
    }
}

/// The entries that are not 0.
fn edges(graph: MatrixRef, run: &Run) -> Result<usize> {
    let filled = |i| graph.stored_row(i).filter(|entry| entry.1 != 0.0).count();
    (0..graph.shape().0).map(|i| run.check_at(i).map(|()| filled(i))).sum()
}

/// The peak bytes on one thread, and those of each further one.
fn bytes(graphs: [MatrixRef; 2], settings: &GraphSettings, run: &Run) -> Result<(f64, f64)> {
    let ([n, m], edges) =
        (graphs.map(|graph| graph.shape().0), [edges(graphs[0], run)?, edges(graphs[1], run)?]);
    let copied =
        (0..2).filter(|&side| matches!(graphs[side], MatrixRef::Dense(_))).map(|side| edges[side]);
    let edges = edges[0] + edges[1];
    let lists = 48 * edges + 12 * copied.sum::<usize>();
    let given = 44 * settings.candidates.map_or(0, Candidates::count)
        + settings.descriptors.iter().flatten().map(|side| 4 * side.values().len()).sum::<usize>();
    let search = (lists + given + Beliefs::BYTES * n + 160 * (n + m)) as f64;
    let per_thread = 32.0 * m as f64;
    Ok((
        search.max(isomorphism_bytes(n, 2.0 * edges as f64) + lists as f64 / 2.0) + per_thread,
        per_thread,
    ))
}

fn as_sparse<'a>(graph: MatrixRef<'a>) -> Result<Cow<'a, SparseMatrix>> {
    match graph {
        MatrixRef::Dense(graph) => SparseMatrix::from_dense(graph).map(Cow::Owned),
        MatrixRef::Sparse(graph) => Ok(Cow::Borrowed(graph)),
    }
}

pub fn match_networks(
    graphs: [MatrixRef; 2],
    settings: &GraphSettings,
    run: &Run,
) -> Result<Match> {
    let ([n, m], (shared, per_thread)) =
        (graphs.map(|graph| graph.shape().0), bytes(graphs, settings, run)?);
    run.require_memory(&format!("matching {n} nodes to {m}"), shared)?;
    let run = &run.fitting(shared - per_thread, per_thread);
    graphs[0].require_finite("A")?;
    graphs[1].require_finite("B")?;
    let reduction = Reduction::new(n, m, settings.matching, settings.constraints(), run)?;
    let is_partial = reduction.matching == Matching::Partial;
    if is_partial && settings.energy != EnergyKind::Distortion {
        let energy = settings.energy;
        return Err(invalid!("energy is {energy}, but partial matching compares differences"));
    }
    let (a, b) = (as_sparse(graphs[0])?, as_sparse(graphs[1])?);
    run.report("describing the nodes", 0.0);
    let is_guided = settings.candidates.is_some()
        || settings.descriptors[0].is_some()
        || settings.start.is_some();
    let copy = if is_guided { None } else { isomorphism(&*a, &*b, settings.fixed, run)? };
    let (sides, is_copy) = (GraphSides::new([&a, &b], settings, run)?, copy.is_some());
    let mut map = match copy {
        Some(copy) => copy,
        None => sides.named(&search(&sides, settings.start, &run.part(0.05, 0.9))?),
    };

    let energy = |map: &[u32]| whole_energy([&a, &b], map, settings.energy);
    // The caller's start is never made worse.
    let start = reduction.valid_start(settings.start).map(|start| reduction.restore(&start));
    let start = start.filter(|_| !is_partial && settings.candidates.is_none());
    if let Some(start) = start.filter(|start| energy(start) <= energy(&map)) {
        map = start;
    }
    let verdicts = judged(&sides, &map, &run.part(0.9, 1.0))?;
    if !is_partial {
        let energy = energy(&map);
        return Ok(Match { confidence: confidences(&verdicts), ..Match::new(map, energy, run) });
    }
    let doubtful = (0..n).filter(|&i| verdicts[i].fits < 0.5 && !is_copy);
    let mut confidence = confidences(&verdicts);
    doubtful.for_each(|i| (map[i], confidence[i]) = (UNMATCHED, 0.0));
    Ok(Match { confidence, ..partial_match([&a, &b], &sides, map, settings, run) })
}

/// Spreads beliefs, rounds them, completes the map and improves it. A stop skips ahead to a
/// valid map.
fn search(sides: &GraphSides, start: Option<&[u32]>, run: &Run) -> Result<Vec<u32>> {
    let mut beliefs = Beliefs::new(sides, start.map(|start| sides.placed(start)).as_deref())?;
    or_if_stopped(beliefs.settle(&run.part(0.0, 0.8)), Some(()))?;
    let mut nodes = NodeMap::new(sides, sides.fixed.clone());
    for (i, j) in beliefs.ranked_pairs() {
        if nodes.map[i] == UNMATCHED && nodes.is_free(j) {
            nodes.give(i, j);
        }
    }
    let finished =
        completion::complete(&mut nodes, run).and_then(|()| nodes.exchange(&run.part(0.8, 1.0)));
    or_if_stopped(finished, Some(()))?;
    completion::fill(&mut nodes);
    Ok(nodes.map)
}

/// A verdict for each of the caller's sources. If the job has stopped, only fixed pairs count.
fn judged(sides: &GraphSides, map: &[u32], run: &Run) -> Result<Vec<PairVerdict>> {
    run.report("weighing the pairs", 0.0);
    let unjudged = |&j: &u32| PairVerdict { fits: f32::from(j != UNMATCHED), share: 1.0 };
    let verdicts = verdicts(&NodeMap::new(sides, sides.placed(map)), run);
    let verdicts = or_if_stopped(verdicts, Some(sides.fixed.iter().map(unjudged).collect()))?;
    Ok(sides.source.places.iter().map(|&i| verdicts[i as usize]).collect())
}

fn confidences(verdicts: &[PairVerdict]) -> Vec<f64> {
    verdicts.iter().map(|verdict| f64::from(verdict.fits * verdict.share)).collect()
}

/// The confidence of each pair of an injective `map` that another search found. It is empty unless
/// both graphs are networks.
pub fn confidence(
    [a, b]: [&Matrix; 2],
    settings: &GraphSettings,
    map: &[u32],
    run: &Run,
) -> Result<Vec<f64>> {
    // The answer is there, and a stop must not lose it.
    let patient = &run.unstoppable();
    if settings.matching == Matching::OneSided
        || !is_network(a, patient)?
        || !is_network(b, patient)?
    {
        return Ok(Vec::new());
    }
    let (a, b) = (SparseMatrix::from_dense(a)?, SparseMatrix::from_dense(b)?);
    let sides = GraphSides::new([&a, &b], settings, patient)?;
    Ok(confidences(&judged(&sides, map, run)?))
}

/// Whether at most half of the entries are edges, in a small graph, or else few.
fn is_network(graph: &Matrix, run: &Run) -> Result<bool> {
    let n = graph.rows();
    Ok(is_sparse(graph, run)? || (n < 100 && edges(graph.into(), run)? <= (n * n / 2).min(16 * n)))
}

fn whole_energy(graphs: [&SparseMatrix; 2], map: &[u32], kind: EnergyKind) -> f64 {
    match kind {
        EnergyKind::Distortion => sum_over_edges(graphs, map, |a, b| (a - b) * (a - b)),
        EnergyKind::Correlation => sum_over_edges(graphs, map, |a, b| -a * b),
    }
}

/// The pair score of a partial `map`, in which two absent edges agree.
fn partial_match(
    graphs: [&SparseMatrix; 2],
    sides: &GraphSides,
    map: Vec<u32>,
    settings: &GraphSettings,
    run: &Run,
) -> Match {
    let scale = if settings.fits_scale { sides.target.unit / sides.source.unit } else { 1.0 };
    let tolerance = settings.tolerance.unwrap_or(0.5 * sides.source.unit);
    let misfits =
        sum_over_edges(graphs, &map, |a, b| ((a - b / scale) / tolerance).powi(2).min(1.0));
    let energy = misfits - 0.5 * (matched_pairs(&map).count() as f64).powi(2);
    Match { scale: Some(scale), tolerance: Some(tolerance), ..Match::new(map, energy, run) }
}

/// Σ `term` over the pairs of matched pairs, where it is 0 for two absent edges.
fn sum_over_edges([a, b]: [&SparseMatrix; 2], map: &[u32], term: impl Fn(f64, f64) -> f64) -> f64 {
    let (owners, mut total) = (inverse_map(map, b.rows()), 0.0);
    // Row j of B, by the owners of its columns.
    let mut theirs = vec![0.0; a.rows()];
    for (i, j) in matched_pairs(map) {
        let owned =
            b.row(j).0.iter().zip(b.row(j).1).map(|(&l, &value)| (owners[l as usize], value));
        let owned = owned.filter(|(k, _)| *k != UNMATCHED);
        owned.clone().for_each(|(k, value)| theirs[k as usize] = value);
        let ours = a.row(i).0.iter().zip(a.row(i).1);
        for (&k, &value) in ours.filter(|(k, _)| map[**k as usize] != UNMATCHED) {
            total += term(value, std::mem::take(&mut theirs[k as usize]));
        }
        total +=
            owned.map(|(k, _)| term(0.0, std::mem::take(&mut theirs[k as usize]))).sum::<f64>();
    }
    total
}
