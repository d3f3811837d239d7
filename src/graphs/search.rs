//! Which searches run. The one that is cheap on the input comes first, and what it leaves in doubt
//! goes to the other.

use super::settings::GraphSettings;
use super::tuning::{
    BACKED_UP_NODES, DENSE_STEPS, DENSE_WORK, DOUBT_PATIENCE, DOUBT_WORK, DOUBTED_NODES,
};
use super::{dense, sparse};
use crate::base::{Matching, Order, Result, Run, UNMATCHED, matched_pairs, or_if_stopped};
use crate::options::{EnergyKind, Strategy};
use crate::problem::{
    DenseProblem, HARMLESS_GAP, Network, NetworkMap, Problem, RANK, Reduction, WIDEST, WINDOW,
    despite_huge_values, pairwise_value, skeletons,
};
use crate::solve::race::{RaceSettings, winner};
use crate::solve::{Effort, Start, fits, is_enumerable, left_to_weights, regrow};

/// The peak bytes of [`dense_first`] on one thread, beside those of its problem.
pub fn dense_bytes(shape @ (n, m): (usize, usize)) -> f64 {
    dense::bytes(shape).max(sparse::bytes(shape, WIDEST * (n + m)).0)
}

/// The dense searches, and where ties defeat those, the sparse ones on the nearest neighbours.
pub fn dense_first(problem: &Problem, settings: &GraphSettings, run: &Run) -> Result<Vec<u32>> {
    let search = |dense: &DenseProblem, run: &Run| {
        let (found, (n, m)) = (dense::search(dense, settings, &run.part(0.0, 0.9))?, dense.shape());
        if settings.strategy != Strategy::Auto || is_enumerable(n, m, dense.matching) {
            return Ok(found);
        }
        or_if_stopped(by_skeletons(dense, &found, settings.seed, &run.part(0.9, 1.0)), Some(found))
    };
    in_dense_form(problem, search, run)
}

pub fn in_dense_form(
    problem: &Problem,
    search: impl Fn(&DenseProblem, &Run) -> Result<Vec<u32>>,
    run: &Run,
) -> Result<Vec<u32>> {
    let shape = problem.shape();
    let bytes = DenseProblem::bytes(shape, problem.nodes.has_fixed(), true) + dense::bytes(shape);
    let mut map = despite_huge_values(problem, (HARMLESS_GAP, bytes), &search, run)?;
    drop_unlisted(problem, &mut map);
    Ok(map)
}

/// The dense searches give a node that has lost all its candidates any target.
pub fn drop_unlisted(problem: &Problem, map: &mut [u32]) {
    let pairs = map.iter_mut().enumerate().filter(|(_, j)| **j != UNMATCHED);
    pairs.filter(|(i, j)| !problem.allows(*i, **j as usize)).for_each(|(_, j)| *j = UNMATCHED);
}

fn by_skeletons(dense: &DenseProblem, found: &[u32], seed: u64, run: &Run) -> Result<Vec<u32>> {
    let applies = dense.kind.rewards_copies(dense.matching) && dense.matching != Matching::OneSided;
    let is_copy = || pairwise_value(&dense.a, &dense.b, EnergyKind::Distortion, found) == 0.0;
    let skeletons = if applies { skeletons([&dense.a, &dense.b], run)? } else { None };
    let Some([a, b]) = skeletons.filter(|_| !is_copy()) else { return Ok(found.to_vec()) };
    let problem = dense.as_problem();
    let network = Network::new(&problem, [(&a).into(), (&b).into()], seed, run)?;
    let start = Start::Map(network.named(&sparse::search(&network, seed, run)?.map));
    let descended = winner(&dense.energy(run)?, Effort::Exact, (1, false), |_| start.clone(), run)?;
    Ok(descended.map_or(found.to_vec(), |other| problem.better(found.to_vec(), other.map)))
}

/// The sparse searches, and then the dense ones on the nodes that are in doubt.
pub fn sparse_first(network: &Network, settings: &GraphSettings, run: &Run) -> Result<Vec<u32>> {
    let (problem, (n, m)) = (network.problem, network.shape());
    let nodes = sparse::search(network, settings.seed, &run.part(0.0, 0.7))?;
    let (found, run) = (network.named(&nodes.map), &run.part(0.7, 1.0));
    // If forbidden pairs leave a node without a target, only an assignment can tell if it must be so.
    let is_stuck = nodes.pairs < n.min(m) && problem.hints.candidates.is_none();
    let whole = Problem { start: Some(&found), ..as_whole(problem) };
    if is_stuck || is_enumerable(whole.nodes.shape().0, whole.nodes.shape().1, whole.nodes.matching)
    {
        let fallback = (!is_stuck).then(|| found.clone());
        return or_if_stopped(dense_first(&whole, settings, run), fallback);
    }
    or_if_stopped(with_dense(&nodes, settings, run), Some(found))
}

/// The better of `nodes` and what the dense searches make of it.
fn with_dense(nodes: &NetworkMap, settings: &GraphSettings, run: &Run) -> Result<Vec<u32>> {
    run.check()?;
    let (network, unexplained) = (nodes.network, nodes.unexplained());
    let (problem, own) = (network.problem, network.named(&nodes.map));
    if nodes.is_perfect() && network.cost_work().is_none() && unexplained == 0.0 {
        return Ok(own);
    }
    let mut fits = fits(nodes, run)?;
    let doubt = sparse::doubt(nodes, &fits);
    // Links of nearly one weight agree, so where they alone break a symmetry it takes the energy.
    let tied = if unexplained > 0.0 { left_to_weights(nodes, run)? } else { Vec::new() };
    fits.iter_mut().zip(&tied).filter(|(_, is_tied)| **is_tied).for_each(|(fit, _)| *fit = 0.0);
    let tied_share = tied.iter().filter(|&&is_tied| is_tied).count() as f64 / own.len() as f64;
    let need = doubt.powi(3).max(tied_share * unexplained);
    let Some(found) = on_doubted(nodes, (&fits, need), settings, run)? else { return Ok(own) };
    let mut spread = sparse::adopted(network, &found, settings.seed, run)?;
    or_if_stopped(regrow(&mut spread, settings.seed, run), Some(()))?;
    // The lowest energy gives up many light edges for a heavy one, so a sure map keeps its links.
    let is_sure = doubt < 0.5 && nodes.pairs > DOUBTED_NODES && problem.linear.is_none();
    let keeps_links = |map: &Vec<u32>| {
        let other = NetworkMap::new(network, matched_pairs(&network.placed(map)));
        other.broken_links < nodes.broken_links + 0.5
    };
    let others = [found, network.named(&spread.map)].into_iter();
    Ok(others.filter(|map| !is_sure || keeps_links(map)).fold(own, |x, y| problem.better(x, y)))
}

/// `problem` with a matching that places every node of the smaller side.
fn as_whole<'a>(problem: &Problem<'a>) -> Problem<'a> {
    holding(problem, problem.nodes.fixed.clone())
}

fn holding<'a>(problem: &Problem<'a>, pairs: Vec<u32>) -> Problem<'a> {
    let (n, m) = problem.shape();
    let matching = if n == m { Matching::Bijective } else { Matching::Injective };
    Problem { nodes: Reduction::holding(pairs, m, matching).into(), ..problem.clone() }
}

/// The dense searches with the sure pairs of `nodes` held fixed. They get the share `need` of
/// their most time. `None` if that, or the memory, is too little for them.
fn on_doubted(
    nodes: &NetworkMap,
    (fits, need): (&[f64], f64),
    settings: &GraphSettings,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    let network = nodes.network;
    let mut sources: Vec<usize> =
        (0..fits.len()).filter(|&i| network.fixed[i] == UNMATCHED).collect();
    sources.sort_rising(|&i| fits[i]);
    let unmatched = fits.len() - nodes.pairs;
    let doubted = sources.partition_point(|&i| fits[i] < 0.9).max(unmatched + DOUBTED_NODES);
    let mut sure = nodes.map.clone();
    sources.iter().take(doubted).for_each(|&i| sure[i] = UNMATCHED);
    let start = network.named(&nodes.map);
    let rest = Problem { start: Some(&start), ..holding(network.problem, network.named(&sure)) };

    let (shape @ (n, m), entries) = (rest.nodes.shape(), 2.0 * network.source.links() as f64);
    let degree = entries / fits.len().max(1) as f64;
    let most = DOUBT_WORK.1 + DOUBT_PATIENCE * entries * degree.min(WINDOW as f64);
    let work = DOUBT_WORK.0 + most * need;
    let steps = ((work - 400.0 * (m * m) as f64) / dense::step_work(shape, degree)) as usize;
    let held =
        sparse::bytes(network.shape(), 2 * (network.source.links() + network.target.links())).0;
    let bytes = held + 2.0 * DenseProblem::bytes(shape, true, true) + dense::bytes(shape);
    if n == 0 || steps < DENSE_STEPS.1 || !run.has_room(bytes) {
        return Ok(None);
    }
    let full_effort = DENSE_WORK * (m as f64 / BACKED_UP_NODES).powi(2).min(1.0);
    let race = RaceSettings { effort: (work / full_effort).min(1.0), ..settings.race };
    let settings = GraphSettings { race, steps: steps.min(DENSE_STEPS.0), ..*settings };
    let search = |dense: &DenseProblem, run: &Run| dense::search(dense, &settings, run);
    let mut map = rest.nodes.restore(&in_dense_form(
        &DenseProblem::new(&rest, run)?.as_problem(),
        search,
        run,
    )?);
    drop_unlisted(network.problem, &mut map);
    Ok(Some(map))
}

/// Whether sparse matrices are those of things in space, as under a kernel that reaches zero. Any
/// two such graphs have most links in common, so the share that a map keeps says nothing.
pub fn is_geometric(problem: &Problem, entries: usize, run: &Run) -> Result<bool> {
    let shape @ (n, m) = problem.shape();
    // With fewer entries, no sketch holds most of a matrix.
    let bytes = 2.0 * DenseProblem::bytes(shape, true, true) + dense_bytes(shape);
    if entries * RANK < n * n + m * m || problem.nodes.is_empty() || !run.has_room(bytes) {
        return Ok(false);
    }
    let whole = as_whole(problem);
    let dense = DenseProblem::new(&whole, run)?;
    dense::suits_full_steps(&dense, &dense.energy(run)?, &run.quiet())
}
