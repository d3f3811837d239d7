//! The probability that each pair of a map between two networks is right.

use super::evidence::{
    Confidences, SIGNIFICANT, beyond_chance, most_are_right, share_among, weigh_signs,
};
use crate::base::{Result, Run, UNMATCHED, matched_pairs, random};
use crate::problem::{GradientRow, Graph, NetworkMap, reach};
use crate::solve::colours::class_sizes;
use crate::solve::exchange::rivals;
use crate::solve::grow::grown_rivals;
use crate::solve::tuning::{MUCH_DENSER, NETWORK_WEIGHTS, NOISY_WEIGHTS, ODDS_OF_A_LINK};

/// A share below this is not worth dividing further.
const NEGLIGIBLE: f64 = 1e-3;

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
    let possible = beyond_chance(most_evidence(nodes));
    let fit = |_: &mut GradientRow, i: usize| match nodes.map[i] {
        UNMATCHED => 0.0,
        j if j == network.fixed[i] => 1.0,
        _ => {
            let [kept, ours, theirs] = counts[i].map(f64::from);
            let around: f32 = source.ends(i).iter().map(|&k| firmness[k as usize]).sum();
            let around = f64::from(around) / source.degree(i).max(1) as f64;
            let signs = [1.0, kept / (ours * theirs).max(1.0).sqrt(), around, relatedness];
            possible * beyond_chance(weigh_signs(signs, NETWORK_WEIGHTS))
        }
    };
    nodes.for_each_source(fit, run)
}

/// Any forest lies in a much denser graph in many ways. There only the cycles that are kept count.
fn most_evidence(nodes: &NetworkMap) -> f64 {
    let (network, pairs) = (nodes.network, nodes.pairs as f64);
    let degrees = |sum: [f64; 2], (i, j): (usize, usize)| {
        [sum[0] + network.source.degree(i) as f64, sum[1] + network.target.degree(j) as f64]
    };
    let [ours, theirs] = matched_pairs(&nodes.map).fold([1.0; 2], degrees);
    let choices = (ours / theirs).ln().abs() - MUCH_DENSER.ln();
    let most_nodes = nodes.map.len().max(nodes.owners.len()) as f64;
    let of_a_cycle = (most_nodes * pairs / ours.max(theirs)).ln().max(0.0);
    let evidence = SIGNIFICANT + (nodes.kept_links - pairs).max(0.0) * of_a_cycle - pairs * choices;
    if choices > 0.0 { evidence } else { f64::INFINITY }
}

/// The confidences in the pairs of `nodes`, given their `fits`. Both are in the network's order.
pub fn of_network(nodes: &NetworkMap, fits: &[f64], run: &Run) -> Result<Confidences> {
    let is_open = |&i: &usize| nodes.map[i] != nodes.network.fixed[i];
    let open: Vec<usize> = (0..nodes.map.len()).filter(is_open).collect();
    if open.is_empty() {
        return Ok(Confidences::of_fixed(&nodes.network.fixed, &nodes.map));
    }
    let share = |row: &mut GradientRow, i: usize| {
        let rivals = if is_open(&i) { rivals(nodes, i, row) } else { Vec::new() };
        share_among(rivals.into_iter().map(|(_, gain)| f64::from(-ODDS_OF_A_LINK * gain)))
    };
    let shares = nodes.for_each_source(share, run)?;
    let confidence = |twins: &[u32], i: usize| match is_open(&i) {
        true => fits[i] * shares[i].min(f64::from(twins[i]).recip()),
        false => fits[i],
    };
    let mut held = nodes.network.fixed.clone();
    let mut twins = twins_of_pairs(nodes, &held, run)?;
    let whole_rivals = whole_rivals(nodes, run)?;
    let of_node = |i: usize| {
        let elsewhere = whole_rivals.iter().filter(|rival| rival.0[i] != nodes.map[i]);
        confidence(&twins, i).min(fits[i] * share_among(elsewhere.map(|rival| rival.1)))
    };
    let of_nodes = (0..fits.len()).map(of_node).collect();

    // While most nodes have twins, one of them is held, and the answer is one of as many more.
    let (mut by_twins, mut share) = (open.clone(), 1.0);
    while share > NEGLIGIBLE {
        let i = *by_twins.select_nth_unstable_by_key(open.len() / 2, |&i| (twins[i], i)).1;
        if twins[i] == 1 {
            break;
        }
        (held[i], share) = (nodes.map[i], share / f64::from(twins[i]));
        twins = twins_of_pairs(nodes, &held, run)?;
    }
    let share = share.min(share_among(whole_rivals.iter().map(|rival| rival.1)));
    let whole = share * most_are_right(open.iter().map(|&i| confidence(&twins, i)));
    Ok(Confidences { nodes: of_nodes, whole, fit: most_are_right(open.iter().map(|&i| fits[i])) })
}

/// Quite other maps, each with the lead of `nodes` over it. Noise on both sides hides a symmetry from
/// colour refinement, and makes the broken links of two such maps differ by about their root.
fn whole_rivals(nodes: &NetworkMap, run: &Run) -> Result<Vec<(Vec<u32>, f64)>> {
    // In a small world no two places look alike.
    if nodes.is_perfect() || reach([&nodes.network.source, &nodes.network.target], run)? == 1 {
        return Ok(Vec::new());
    }
    let noise = nodes.broken_links.sqrt().max(f64::from(ODDS_OF_A_LINK).recip());
    let with_lead = |(map, more): (Vec<u32>, f64)| (map, more / noise);
    Ok(grown_rivals(nodes, &run.quiet())?.into_iter().map(with_lead).collect())
}

/// For each source, the most twins that it or its target has, itself included.
fn twins_of_pairs(nodes: &NetworkMap, held: &[u32], run: &Run) -> Result<Vec<u32>> {
    // Weights that hardly agree are noise, and tell no nodes apart.
    let by_weights = nodes.unexplained() < NOISY_WEIGHTS;
    let (ours, theirs) =
        (twins(nodes, 0, (held, by_weights), run)?, twins(nodes, 1, (held, by_weights), run)?);
    let most = |(own, &j): (u32, &u32)| theirs.get(j as usize).map_or(1, |&other| own.max(other));
    Ok(ours.into_iter().zip(&nodes.map).map(most).collect())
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
/// it. The `held` pairs, descriptors and lists of candidates count as colours.
fn twins(
    nodes: &NetworkMap,
    side: usize,
    (held, by_weights): (&[u32], bool),
    run: &Run,
) -> Result<Vec<u32>> {
    let (network, graph) = (nodes.network, [&nodes.network.source, &nodes.network.target][side]);
    let described = |i: usize| network.problem.hints.descriptor_hash(side, graph.names[i] as usize);
    let seen = |weight: f32| if by_weights { weight } else { f32::from(weight != 0.0) };
    let own = |i: usize| random::hash(&[seen(graph.loops[i])]) ^ described(i);
    let mut colours: Vec<u64> = (0..graph.nodes()).map(own).collect();
    for (i, fixed) in held.chunks(1).enumerate() {
        let listed =
            if fixed[0] == UNMATCHED { network.listed(i).unwrap_or_default() } else { fixed };
        for pair in listed.iter().map(|&j| [i, j as usize]) {
            colours[pair[side]] =
                colours[pair[side]].wrapping_add(random::mix(pair[1 - side] as u64 + 1));
        }
    }
    let edge = |(k, link): (usize, [f32; 2])| (k as u32, random::hash(&link.map(seen)));
    class_sizes(colours, |i| graph.of(i).map(edge), run)
}
