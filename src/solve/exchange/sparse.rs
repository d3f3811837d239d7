//! Pair exchange on a network.

use crate::base::{Result, Run, UNMATCHED};
use crate::problem::{COST_IN_UNLIKENESS, GradientRow, NetworkMap, agreement};
use crate::solve::tuning::{EXCHANGE_PASSES, FARTHEST_RIVAL, RIVALS};

/// A gain of fewer links than this is rounding.
const LEAST_GAIN: f32 = 0.01;

/// Makes exchanges that keep more links or join liker nodes, until there is none.
pub fn exchange(nodes: &mut NetworkMap, run: &Run) -> Result<()> {
    let (source, mut is_due) = (&nodes.network.source, vec![true; nodes.map.len()]);
    for pass in 0..EXCHANGE_PASSES {
        run.report("exchanging pairs", pass as f64 / EXCHANGE_PASSES as f64);
        let propose = |row: &mut GradientRow, i: usize| {
            is_due[i].then(|| better_target(nodes, i, row)).flatten()
        };
        let proposals = nodes.for_each_source(propose, run)?;
        is_due.fill(false);
        for (i, proposal) in proposals.into_iter().enumerate() {
            let Some(j) = proposal else { continue };
            run.check()?;
            is_due[i] = true;
            // An earlier exchange may have spoilt this one.
            if gain(nodes, i, j).is_some_and(|gain| gain > LEAST_GAIN) {
                let other = Some(nodes.owners[j as usize] as usize).filter(|_| !nodes.is_free(j));
                for moved in other.into_iter().chain([i]) {
                    is_due[moved] = true;
                    source.ends(moved).iter().for_each(|&k| is_due[k as usize] = true);
                }
                let from = nodes.release(i);
                other.into_iter().for_each(|k| _ = nodes.release(k));
                other.into_iter().filter(|_| from != UNMATCHED).for_each(|k| nodes.join(k, from));
                nodes.join(i, j);
            }
        }
        if !is_due.contains(&true) {
            break;
        }
    }
    Ok(())
}

/// The target with which `i` gains most, if any gains.
fn better_target(nodes: &NetworkMap, i: usize, row: &mut GradientRow) -> Option<u32> {
    let (network, j) = (nodes.network, nodes.map[i]);
    let links = || network.source.degree(i).max(network.target.degree(j as usize)) as f32;
    if j != UNMATCHED && network.cost_work().is_none() && nodes.kept(i, j) + LEAST_GAIN >= links() {
        return None;
    }
    let (j, gain) = rivals(nodes, i, row).into_iter().max_by(|x, y| x.1.total_cmp(&y.1))?;
    (gain > LEAST_GAIN).then_some(j)
}

/// The other targets with most support for source `i`, each with the gain of taking it.
pub fn rivals(nodes: &NetworkMap, i: usize, row: &mut GradientRow) -> Vec<(u32, f32)> {
    let (target, own) = (&nodes.network.target, nodes.map[i]);
    let rank = |j: u32, support: f32| match j == own {
        true => 0.0,
        false => support / ((1 + target.degree(j as usize)) as f32).sqrt(),
    };
    let is_plain = own != UNMATCHED && nodes.network.cost_work().is_none();
    let kept = if is_plain { nodes.kept(i, own) } else { 0.0 };
    // A target that is nearly as good as one that keeps its links is next to one of any few of them.
    let keeps_links = kept + 1.0 > nodes.attached[0][i] as f32;
    let best = row.best(i, |k| (nodes.map[k], 1.0), (RIVALS, rank), [], keeps_links);
    let near = best.iter().filter(|rival| rival.support > kept - FARTHEST_RIVAL);
    near.filter_map(|rival| Some((rival.target, gain(nodes, i, rival.target)?))).collect()
}

/// How many fewer links are broken if `i` is given `j`, less what the pairs are more unlike. `None`
/// if that is not allowed, or if `j` belongs to a much larger node, whose own turn will come.
fn gain(nodes: &NetworkMap, i: usize, j: u32) -> Option<f32> {
    let (network, from, other) = (nodes.network, nodes.map[i], nodes.owners[j as usize]);
    let (source, target) = (&network.source, &network.target);
    let worth = |i: usize, j: u32| match j {
        UNMATCHED => 0.0,
        _ => {
            nodes.kept(i, j) - nodes.at_stake(i, j) - network.unlikeness(i, j) / COST_IN_UNLIKENESS
        }
    };
    // The node that is left behind no longer counts as a matched neighbour.
    let relief = |side: usize, link: Option<_>| link.map_or(0.0, |_| network.breakage[side]);
    let theirs = target.between(j as usize, from);
    if other == UNMATCHED {
        return Some(worth(i, j) + relief(1, theirs) - worth(i, from));
    }
    let k = other as usize;
    let is_allowed = from == UNMATCHED || network.is_open(k, from);
    if k == i || !is_allowed || source.degree(k) > 4 * source.degree(i) + 16 {
        return None;
    }
    let ours = source.between(i, other);
    // A link between the two counts in both old worths and in neither new one, but only turns.
    let mutual = match ours.zip(theirs) {
        _ if from == UNMATCHED => relief(0, ours),
        Some((ours, turned)) => agreement(ours, turned) + agreement(ours, [turned[1], turned[0]]),
        None => 0.0,
    };
    Some(worth(i, j) + worth(k, from) - worth(i, from) - worth(k, j) + mutual)
}
