//! The probability that each pair of a map between two networks is right.

use super::evidence::{beyond_chance, share_among, weigh_signs};
use crate::base::{Result, Run, UNMATCHED, random};
use crate::problem::{GradientRow, Graph, NetworkMap};
use crate::solve::colours::class_sizes;
use crate::solve::exchange::rivals;
use crate::solve::tuning::{NETWORK_WEIGHTS, ODDS_OF_A_LINK};

/// For each source, the probability that it belongs at its target or at one that fits as well.
pub fn fits(nodes: &NetworkMap, run: &Run) -> Result<Vec<f64>> {
    let (network, source) = (nodes.network, &nodes.network.source);
    // The links that a pair keeps, and those to matched nodes that each side has.
    let count = |_: &mut GradientRow, i: usize| match nodes.map[i] {
        UNMATCHED => [0.0; 3],
        j => [nodes.kept(i, j), nodes.attached[0][i] as f32, nodes.attached[1][j as usize] as f32],
    };
    let counts = nodes.for_each_source(count, run)?;
    let firmness: Vec<f32> = counts.iter().map(|own| (own[0] / 2.0).max(1.0).ln()).collect();
    // Any two graphs have paths in common, so only links beyond two a node show that they are related.
    let beyond =
        |at: usize| 1.0 + counts.iter().map(|own| f64::from(own[at] - 2.0).max(0.0)).sum::<f64>();
    let relatedness = beyond(0) / (beyond(1) * beyond(2)).sqrt();
    let fit = |_: &mut GradientRow, i: usize| match nodes.map[i] {
        UNMATCHED => 0.0,
        j if j == network.fixed[i] => 1.0,
        _ => {
            let [kept, ours, theirs] = counts[i].map(f64::from);
            let around: f32 = source.ends(i).iter().map(|&k| firmness[k as usize]).sum();
            let around = f64::from(around) / source.degree(i).max(1) as f64;
            let signs = [1.0, kept / (ours * theirs).max(1.0).sqrt(), around, relatedness];
            beyond_chance(weigh_signs(signs, NETWORK_WEIGHTS))
        }
    };
    nodes.for_each_source(fit, run)
}

/// For each source, its pair's share among the targets that fit as well.
pub fn shares(nodes: &NetworkMap, run: &Run) -> Result<Vec<f64>> {
    let twins = [twins(nodes, 0, run)?, twins(nodes, 1, run)?];
    let share = |row: &mut GradientRow, i: usize| match nodes.map[i] {
        j if j == nodes.network.fixed[i] || j == UNMATCHED => 1.0,
        j => {
            let leads = rivals(nodes, i, row)
                .into_iter()
                .map(|(_, gain)| f64::from(-ODDS_OF_A_LINK * gain));
            share_among(leads).min(f64::from(twins[0][i].max(twins[1][j as usize])).recip())
        }
    };
    nodes.for_each_source(share, run)
}

/// For each source, whether only weights can tell it or its target from another node.
pub fn left_to_weights(nodes: &NetworkMap, run: &Run) -> Result<Vec<bool>> {
    let twins = |graph: &Graph| {
        class_sizes(vec![0; graph.nodes()], |i| graph.ends(i).iter().map(|&k| (k, 0)), run)
    };
    let (ours, theirs) = (twins(&nodes.network.source)?, twins(&nodes.network.target)?);
    let is_tied = |(&own, &j): (&u32, &u32)| j != UNMATCHED && own.max(theirs[j as usize]) > 1;
    Ok(ours.iter().zip(&nodes.map).map(is_tied).collect())
}

/// For each node of `side` 0 or 1, how many nodes of its graph colour refinement cannot tell from
/// it. Fixed pairs, descriptors and lists of candidates count as colours.
fn twins(nodes: &NetworkMap, side: usize, run: &Run) -> Result<Vec<u32>> {
    let (network, graph) = (nodes.network, [&nodes.network.source, &nodes.network.target][side]);
    let described = |i: usize| network.problem.hints.descriptor_hash(side, graph.names[i] as usize);
    let own = |i: usize| random::hash(&[graph.loops[i]]) ^ described(i);
    let mut colours: Vec<u64> = (0..graph.nodes()).map(own).collect();
    for i in 0..nodes.map.len() {
        let fixed = std::slice::from_ref(&network.fixed[i]);
        let listed =
            if fixed[0] == UNMATCHED { network.listed(i).unwrap_or_default() } else { fixed };
        for pair in listed.iter().map(|&j| [i, j as usize]) {
            colours[pair[side]] =
                colours[pair[side]].wrapping_add(random::mix(pair[1 - side] as u64 + 1));
        }
    }
    class_sizes(colours, |i| graph.of(i).map(|(k, link)| (k as u32, random::hash(&link))), run)
}
