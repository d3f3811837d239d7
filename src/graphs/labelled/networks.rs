//! Labelled graphs in time that follows their edges: the searches of `match_graphs` find the basin,
//! and the relaxation on a few targets for each source finds the cheapest edits in it.

use crate::base::{Lists, Matching, Result, Run, SparseMatrix, UNMATCHED, gather, matched_pairs};
use crate::graphs::sparse;
use crate::graphs::tuning::{
    LABEL_WEIGHTS, LISTED_ROUNDS, LISTED_STEPS, LISTED_TARGETS, RELAXED_TERMS,
};
use crate::options::EnergyKind;
use crate::problem::labelled::{Labelled, LabelledGraph};
use crate::problem::{GradientRow, Network, NetworkMap, Problem, Reduction, Terms};
use crate::solve::{Bracket, relax};

/// Runs `task` on the network of `pair`, in which links agree if their labels do.
pub fn as_network<T>(
    pair: &Labelled,
    seed: u64,
    task: impl FnOnce(&Network) -> Result<T>,
    run: &Run,
) -> Result<T> {
    let ([a, b], (n, m)) = (weighted(pair.given, run)?, pair.problem.shape());
    let matching = if n == m { Matching::Bijective } else { Matching::Injective };
    let problem = Problem {
        graphs: [(&a).into(), (&b).into()],
        energy: EnergyKind::Correlation,
        nodes: Reduction::holding(pair.problem.nodes.fixed.clone(), m, matching).into(),
        ..pair.problem.clone()
    };
    task(&Network::new(&problem, problem.graphs, seed, run)?)
}

/// The commonest labels get weights that lie far apart, and the others share those.
fn weighted(graphs: [&LabelledGraph; 2], run: &Run) -> Result<[SparseMatrix; 2]> {
    let mut tally = gather(graphs[0].tallies[1..].iter().flatten().copied(), run)?;
    tally.sort_by_key(|entry| std::cmp::Reverse(entry.1));
    let mut ranks = Vec::from_iter(tally.iter().zip(0..).map(|(entry, rank)| (entry.0, rank)));
    ranks.sort_by(|x, y| x.0.total_cmp(&y.0));
    let weight = |label: f64| {
        let listed = ranks.get(ranks.partition_point(|entry| entry.0 < label));
        let rank = listed.filter(|entry| entry.0 == label).map_or(ranks.len(), |entry| entry.1);
        LABEL_WEIGHTS[rank % LABEL_WEIGHTS.len()]
    };
    let matrix = |graph: &LabelledGraph| {
        let entries = graph.edges(true).map(|([i, k], label)| (i, k, weight(label)));
        SparseMatrix::from_entries_in((graph.nodes(), graph.nodes()), gather(entries, run)?, run)
    };
    Ok([matrix(graphs[0])?, matrix(graphs[1])?])
}

/// Betters the map of `bracket`.
pub fn along_edges(pair: &Labelled, bracket: &mut Bracket, seed: u64, run: &Run) -> Result<()> {
    let search = |network: &Network| {
        let found = network.named(&sparse::search(network, seed, &run.part(0.0, 0.6))?.map);
        let mut map = pair.placed(&found);
        bracket.offer(&map);
        for round in 0..LISTED_ROUNDS {
            let before = bracket.energy;
            if bracket.is_closed() {
                break;
            }
            let Some(listed) = likely_targets(pair, network, &map, run)? else { break };
            let (terms, steps) = (pair.terms(Some(&listed), run)?, LISTED_STEPS * map.len());
            let run = &run.part(1.0 - 0.4 / (1 + round) as f64, 1.0 - 0.4 / (2 + round) as f64);
            bracket
                .on_some_pairs(|bracket| relax(terms, bracket, steps, seed ^ round as u64, run))?;
            if bracket.energy >= before {
                break;
            }
            map.clone_from(&bracket.map);
        }
        Ok(())
    };
    as_network(pair, seed, search, run)
}

/// For each source its target in `map`, and those that its neighbours' targets speak for most.
/// `None` if there is no room for their terms.
fn likely_targets(
    pair: &Labelled,
    network: &Network,
    map: &[u32],
    run: &Run,
) -> Result<Option<Lists<u32>>> {
    let (n, links) = (pair.given[0].nodes() as f64, pair.given[0].links.total() as f64);
    let count = (RELAXED_TERMS / links).sqrt().clamp(2.0, LISTED_TARGETS);
    let nodes = NetworkMap::new(network, matched_pairs(&network.placed(&pair.named(map))));
    let best = |row: &mut GradientRow, i: usize| {
        let rank =
            |j: u32, support: f32| (1.0 + support - 0.1 * network.unlikeness(i, j)).max(1e-3);
        let own = Some(nodes.map[i]).filter(|&j| j != UNMATCHED);
        let best = row.best(i, |k| (nodes.map[k], 1.0), (count as usize, rank), own);
        Vec::from_iter(best.iter().map(|entry| network.target.names[entry.target as usize]))
    };
    if !run.has_room(
        2.0 * Network::bytes(2 * n as usize, 2 * links as usize)
            + Terms::bytes(n * (count + 2.0), 2.0 * links * count),
    ) {
        return Ok(None);
    }
    let rows = nodes.for_each_source(best, run)?;
    let pairs = || {
        let named = network.source.names.iter().zip(&rows);
        named.flat_map(|(&i, targets)| targets.iter().map(move |&j| pair.ordered(i, j)))
    };
    Lists::group(map.len(), pairs, run)?.sorted_by(|&j| j, run).map(Some)
}
