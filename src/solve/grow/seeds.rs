//! Pairs to grow a map from.

use crate::base::{Order, Result, Run, UNMATCHED, quantile};
use crate::problem::{Graph, Network};
use crate::solve::tuning::{PROFILED_NODES, SEED_CHOICES};

/// Pairs of nodes around which the graphs spread out alike, those that stand out most first. They
/// are of the highest and the lowest degrees, which are the rarest.
pub(super) fn seeds(network: &Network, run: &Run) -> Result<Vec<(usize, u32)>> {
    let sources = profiles(&network.source, SEED_CHOICES.0, run)?;
    let targets = profiles(&network.target, SEED_CHOICES.1, run)?;
    let mut ranked = Vec::new();
    for (i, ours) in sources.iter().filter(|(i, _)| network.fixed[*i as usize] == UNMATCHED) {
        let i = *i as usize;
        let unlikeness = |(j, theirs): &(u32, Vec<f32>)| {
            let gaps: f32 = ours.iter().zip(theirs).map(|(x, y)| (x - y).abs()).sum();
            let mean = gaps / ours.len().min(theirs.len()) as f32;
            (f64::from(mean + network.cost(i, *j).max(0.0)), *j)
        };
        let open = targets.iter().filter(|(j, _)| network.is_open(i, *j));
        let mut likest: Vec<(f64, u32)> = open.map(unlikeness).collect();
        likest.sort_rising(|x| x.0);
        let typical = quantile(&mut Vec::from_iter(likest.iter().map(|pair| pair.0)), 0.25);
        let relative =
            |&(gap, j): &(f64, u32)| ((gap + 1e-3) / (typical.unwrap_or(0.0) + 1e-3), i, j);
        ranked.extend(likest.iter().take(4).map(relative));
    }
    ranked.sort_rising(|x| x.0);
    Ok(ranked.into_iter().map(|(_, i, j)| (i, j)).collect())
}

/// For `count` nodes at either end of the order by degree, the logarithms of how many nodes lie
/// within one hop, two hops, and so on.
fn profiles(graph: &Graph, count: usize, run: &Run) -> Result<Vec<(u32, Vec<f32>)>> {
    let linked = (0..graph.nodes()).take_while(|&i| graph.degree(i) > 0).count();
    let mut is_seen = vec![false; graph.nodes()];
    let profile = |i: usize| {
        run.check()?;
        let near = graph.breadth_first(i as u32, &mut is_seen, |so_far, _| so_far < PROFILED_NODES);
        let ends =
            (2..=near.len()).filter(|&at| near.get(at).is_none_or(|next| next.1 > near[at - 1].1));
        Ok((i as u32, ends.map(|within| (within as f32).ln()).collect()))
    };
    (0..linked).filter(|&i| i.min(linked - 1 - i) < count).map(profile).collect()
}
