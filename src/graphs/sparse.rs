//! The searches that follow the edges. Each runs only if the one before leaves doubt.

use super::tuning::SETTLED;
use crate::base::{Result, Run, matched_pairs, or_if_stopped};
use crate::problem::{Network, NetworkMap, WIDEST, reach, sharpened, widened};
use crate::solve::{
    SPARSE_BYTES, exchange, fits, grow, grow_afresh, left_to_weights, regrow, sparse_softassign,
};

/// The peak bytes of [`search`] on one thread for graphs with so many `entries`, and those of each
/// further thread.
pub fn bytes((n, m): (usize, usize), entries: usize) -> (f64, f64) {
    let per_thread = 32.0 * m as f64;
    (
        Network::bytes(n + m, entries) + (SPARSE_BYTES * n + 80 * (n + m)) as f64 + per_thread,
        per_thread,
    )
}

/// The map that keeps most links. A stop skips ahead to a valid one.
pub fn search<'a>(network: &'a Network, seed: u64, run: &Run) -> Result<NetworkMap<'a>> {
    let mut best = annealed(network, seed, &run.part(0.0, 0.7))?;
    or_if_stopped(look_again(&mut best, seed, &run.part(0.7, 1.0)), Some(()))?;
    Ok(best)
}

/// The share of the pairs that are in doubt, given how each source `fits`.
pub fn doubt(nodes: &NetworkMap, fits: &[f64]) -> f64 {
    let fitting = fits.iter().sum::<f64>() / nodes.pairs.max(1) as f64;
    if nodes.is_perfect() { 0.0 } else { 1.0 - fitting }
}

/// The caller's `map` on `network`, whole and with the exchanges that gain.
pub fn adopted<'a>(
    network: &'a Network,
    map: &[u32],
    seed: u64,
    run: &Run,
) -> Result<NetworkMap<'a>> {
    finished(NetworkMap::new(network, matched_pairs(&network.placed(map))), seed, run)
}

fn annealed<'a>(network: &'a Network, seed: u64, run: &Run) -> Result<NetworkMap<'a>> {
    let start = network.problem.start.map(|start| network.placed(start));
    let sure = sparse_softassign(network, start.as_deref(), &run.part(0.0, 0.8))?;
    finished(sure, seed, &run.part(0.8, 1.0))
}

fn finished<'a>(mut nodes: NetworkMap<'a>, seed: u64, run: &Run) -> Result<NetworkMap<'a>> {
    grow(&mut nodes, seed, run)?;
    or_if_stopped(exchange(&mut nodes, run), Some(())).map(|()| nodes)
}

/// Where nodes look alike, softassign begins in many places, and they clash. Growth begins in one,
/// and on wider graphs fewer nodes look alike.
fn look_again(best: &mut NetworkMap, seed: u64, run: &Run) -> Result<()> {
    let Network { source, target, .. } = best.network;
    let reach = if best.is_perfect() { 1 } else { reach([source, target], run)? };
    // In a small world nodes do not look alike, and doubt has other causes.
    let may_clash =
        |best: &NetworkMap| Result::Ok(reach > 1 && doubt(best, &fits(best, run)?) >= SETTLED);
    let (before, has_clashed) = (best.standing(), may_clash(best)?);
    grow_afresh(best, has_clashed, seed, run)?;
    if has_clashed && (!best.standing().beats(before) || may_clash(best)?) {
        by_wider_graphs(best, reach, seed, run)?;
    }
    regrow(best, seed, run)?;
    if best.unexplained() > 0.0 { by_sharper_weights(best, seed, run) } else { Ok(()) }
}

/// For graphs in which only the weights tell most nodes apart.
fn by_sharper_weights(best: &mut NetworkMap, seed: u64, run: &Run) -> Result<()> {
    let network @ Network { source, target, .. } = best.network;
    let tied = left_to_weights(best, run)?.into_iter().filter(|&is_tied| is_tied).count();
    let peak = 2.5 * bytes(network.shape(), 2 * (source.links() + target.links())).0;
    if 2 * tied < best.pairs || !run.has_room(peak) {
        return Ok(());
    }
    let Some([a, b]) = sharpened([source, target], run)? else { return Ok(()) };
    let sharp = Network::new(network.problem, [(&a).into(), (&b).into()], seed, run)?;
    let mut found = annealed(&sharp, seed, run)?;
    grow_afresh(&mut found, true, seed, run)?;
    let found = NetworkMap::new(network, matched_pairs(&network.placed(&sharp.named(&found.map))));
    if !best.standing().beats(found.standing()) && found.unexplained() < best.unexplained() {
        *best = found;
    }
    Ok(())
}

fn by_wider_graphs(best: &mut NetworkMap, reach: u32, seed: u64, run: &Run) -> Result<()> {
    let (network, (n, m)) = (best.network, best.network.shape());
    if !run.has_room(1.5 * bytes((n, m), WIDEST * (n + m)).0) {
        return Ok(());
    }
    let [a, b] = widened([&network.source, &network.target], reach, run)?;
    let wide = Network::new(network.problem, [(&a).into(), (&b).into()], seed, run)?;
    let found = adopted(network, &wide.named(&annealed(&wide, seed, run)?.map), seed, run)?;
    if found.standing().beats(best.standing()) {
        *best = found;
    }
    Ok(())
}
