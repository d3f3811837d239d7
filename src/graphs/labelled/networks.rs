//! Labelled graphs in time that follows their edges: look-alikes and the searches of `match_graphs`
//! find the basin, and the relaxation on a few targets for each source finds the cheapest edits in it.

use crate::base::{
    Lists, Matching, Order, Result, Run, SparseMatrix, UNMATCHED, gather, inverse_map,
    matched_pairs,
};
use crate::geometry::Pieces;
use crate::graphs::sparse;
use crate::graphs::tuning::{
    ALIKE_EDGES, LABEL_WEIGHTS, LISTED_DEGREE, LISTED_ROUNDS, LISTED_STEPS, LISTED_TARGETS,
    LOOSE_NODES, RELAXED_TERMS,
};
use crate::options::EnergyKind;
use crate::problem::labelled::{Labelled, LabelledGraph, Link, common_edges};
use crate::problem::{GradientRow, Network, NetworkMap, Problem, Reduction, Terms};
use crate::solve::{Bracket, lookalikes, relax};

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
    tally.sort_falling(|entry| entry.1);
    let mut ranks = Vec::from_iter(tally.iter().zip(0..).map(|(entry, rank)| (entry.0, rank)));
    ranks.sort_rising(|x| x.0);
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
    let mut maps = vec![lookalikes(pair, run)?];
    bracket.offer(&maps[0]);
    let kept = common_edges(pair.graphs, true, &maps[0]).count() as f64;
    let is_doubted = kept < ALIKE_EDGES * pair.graphs[0].edges(true).count() as f64;
    let search = |network: &Network| {
        if is_doubted {
            let found = sparse::search(network, seed, &run.part(0.0, 0.6))?;
            maps.push(pair.placed(&network.named(&found.map)));
            bracket.offer(&maps[1]);
        }
        for round in 0..LISTED_ROUNDS {
            let before = bracket.energy;
            if bracket.is_closed() {
                break;
            }
            let Some(listed) = likely_targets(pair, network, &maps, run)? else { break };
            let problem = with_hubs_fixed(pair, &bracket.map);
            let terms =
                Labelled::new(&problem, pair.given, pair.costs, run)?.terms(Some(&listed), run)?;
            let steps = LISTED_STEPS * listed.count();
            let run = &run.part(1.0 - 0.4 / (1 + round) as f64, 1.0 - 0.4 / (2 + round) as f64);
            bracket
                .on_some_pairs(|bracket| relax(terms, bracket, steps, seed ^ round as u64, run))?;
            if bracket.energy >= before {
                break;
            }
            maps = vec![bracket.map.clone()];
        }
        Ok(())
    };
    as_network(pair, seed, search, run)
}

/// A pair takes the relaxation the product of its nodes' degrees. The dearest pairs of `map` become
/// fixed, until the others are affordable.
fn with_hubs_fixed<'a>(pair: &Labelled<'a>, map: &[u32]) -> Problem<'a> {
    let [a, b] = pair.graphs;
    let cost = |&(i, j): &(usize, usize)| a.links[i].len() * b.links[j].len();
    let (mut pairs, mut fixed) = (Vec::from_iter(matched_pairs(map)), pair.fixed.clone());
    pairs.sort_rising(cost);
    let mut left = affordable_entries(pair);
    for own @ (i, j) in pairs {
        left -= cost(&own) as f64;
        if left < 0.0 {
            fixed[i] = j as u32;
        }
    }
    let nodes = Reduction::holding(pair.named(&fixed), pair.given[1].nodes(), Matching::Partial);
    Problem { nodes: nodes.into(), ..pair.problem.clone() }
}

fn affordable_entries(pair: &Labelled) -> f64 {
    (LISTED_DEGREE * pair.graphs[0].links.total() as f64).max(RELAXED_TERMS / LISTED_TARGETS)
}

/// For each source its targets in the `maps`, and those that its neighbours' targets speak for most.
/// Nothing speaks for those that are loose, so they get each other.
/// `None` if there is no room for their terms.
fn likely_targets(
    pair: &Labelled,
    network: &Network,
    maps: &[Vec<u32>],
    run: &Run,
) -> Result<Option<Lists<u32>>> {
    let (n, links) = (pair.given[0].nodes() as f64, pair.given[0].links.total() as f64);
    let count = (RELAXED_TERMS / links).sqrt().clamp(2.0, LISTED_TARGETS);
    let terms = Terms::bytes(
        3.0 * n * (count + 1.0),
        (2.0 * links * count).max(3.0 * affordable_entries(pair)),
    );
    if !run.has_room(2.0 * Network::bytes(2 * n as usize, 2 * links as usize) + terms) {
        return Ok(None);
    }
    let (map, [a, b]) = (&maps[0], pair.graphs);
    let (ours, theirs) =
        (loose([a, b], map, run)?, loose([b, a], &inverse_map(map, b.nodes()), run)?);
    let is_affordable = (ours.len() * theirs.len()) as f64 <= 2.0 * n * count;
    let among_loose =
        ours.iter().filter(|_| is_affordable).flat_map(|&i| theirs.iter().map(move |&j| (i, j)));
    let mut pairs = gather(among_loose, run)?;
    for map in maps {
        let nodes = NetworkMap::new(network, matched_pairs(&network.placed(&pair.named(map))));
        let best = |row: &mut GradientRow, i: usize| {
            let rank =
                |j: u32, support: f32| (1.0 + support - 0.1 * network.unlikeness(i, j)).max(1e-3);
            let own = Some(nodes.map[i]).filter(|&j| j != UNMATCHED);
            let best = row.best(
                i,
                |k| (nodes.map[k], 1.0),
                (count as usize / maps.len(), rank),
                own,
                false,
            );
            Vec::from_iter(best.iter().map(|entry| network.target.names[entry.target as usize]))
        };
        for (&i, targets) in network.source.names.iter().zip(nodes.for_each_source(best, run)?) {
            pairs.extend(targets.into_iter().map(|j| pair.ordered(i, j)));
        }
    }
    let listed = Lists::group(pair.graphs[0].nodes(), || pairs.iter().copied(), run)?;
    listed.sorted_by(|&j| j, run).map(Some)
}

/// The nodes of the first graph in those small pieces of the common subgraph that `map` changes or
/// tears off.
fn loose(graphs @ [a, b]: [&LabelledGraph; 2], map: &[u32], run: &Run) -> Result<Vec<u32>> {
    let pieces = Pieces::new(map.len(), common_edges(graphs, true, map), run)?.labels(run)?;
    let (mut sizes, mut is_changed) = (vec![0; map.len()], vec![false; map.len()]);
    for (i, (&piece, &j)) in pieces.iter().zip(map).enumerate() {
        let is_kept = |&(k, labels): &Link| b.between(j as usize, map[k as usize]) == labels;
        let is_same = b.labels.get(j as usize) == Some(&a.labels[i])
            && a.links[i].len() == b.links[j as usize].len()
            && a.links[i].iter().all(is_kept);
        sizes[piece as usize] += 1;
        is_changed[piece as usize] |= !is_same;
    }
    let is_loose = |&i: &u32| {
        let piece = pieces[i as usize] as usize;
        is_changed[piece] && sizes[piece] <= LOOSE_NODES && !a.links[i as usize].is_empty()
    };
    gather((0..map.len() as u32).filter(is_loose), run)
}
