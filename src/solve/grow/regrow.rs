//! Growing a map again, around its broken links.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::greedy::Growth;
use crate::base::{Result, Run, UNMATCHED, random};
use crate::problem::NetworkMap;
use crate::solve::tuning::{GROWTH_NOISE, GROWTH_WORK, REGROWN_NODES};

/// Unmatches the nodes around a few broken links and grows them again, over and over. A new map
/// wins a tie, so that the search moves on along a plateau.
pub fn regrow(nodes: &mut NetworkMap, seed: u64, run: &Run) -> Result<()> {
    let (network, (n, m)) = (nodes.network, nodes.network.shape());
    let (mut growth, mut misfits) = (Growth::new(nodes, random::stream(seed, 4)), Vec::new());
    let mut is_seen = vec![false; n.max(m)];
    while !growth.nodes.is_perfect() && growth.work < GROWTH_WORK + n / 2 {
        run.report("growing maps", 0.0);
        if misfits.is_empty() {
            misfits.extend((0..n as u32).filter(|&i| growth.nodes.is_misfit(i as usize)));
            misfits.shuffle(&mut growth.random);
            growth.work += 1 + n / 32;
        }
        let (Growth { nodes, random, .. }, Some(first)) = (&mut growth, misfits.last().copied())
        else {
            break;
        };
        // What is misplaced here may belong at another broken link.
        let others = random.random_range(0..4);
        let centres: Vec<u32> = misfits.sample(random, others).copied().chain([first]).collect();
        misfits.pop();
        let (fewest, most) = REGROWN_NODES;
        let count = (fewest * (most / fewest).powf(random.random::<f64>().powi(2))) as usize;
        let mut loose = Vec::new();
        for i in centres.into_iter().filter(|&i| nodes.is_misfit(i as usize)) {
            let ours = network.source.breadth_first(i, &mut is_seen, |so_far, _| so_far < count);
            let j = nodes.map[i as usize];
            let theirs = network.target.breadth_first(j, &mut is_seen, |so_far, _| so_far < count);
            loose.extend(ours.into_iter().map(|(k, _)| k));
            loose.extend(theirs.into_iter().map(|(l, _)| nodes.owners[l as usize]));
        }
        loose.retain(|&i| i != UNMATCHED && network.fixed[i as usize] == UNMATCHED);
        growth.noise = GROWTH_NOISE * random.random::<f32>();
        growth.work += 1 + loose.len() / 2;
        try_again(&mut growth, loose, run)?;
    }
    Ok(())
}

/// Grows the `loose` sources again, and takes it back if that is worse.
fn try_again(growth: &mut Growth, mut loose: Vec<u32>, run: &Run) -> Result<()> {
    loose.sort_unstable();
    loose.dedup();
    let before = growth.nodes.standing();
    let targets: Vec<u32> = loose.iter().map(|&i| growth.release(i as usize)).collect();
    let outcome = growth.complete(&loose, |_| true, run);
    if before.beats(growth.nodes.standing()) {
        std::mem::take(&mut growth.joined).into_iter().for_each(|i| _ = growth.release(i as usize));
        let old = loose.into_iter().zip(targets).filter(|pair| pair.1 != UNMATCHED);
        old.for_each(|(i, j)| growth.join(i as usize, j));
    }
    outcome.map(drop)
}
