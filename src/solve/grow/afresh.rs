//! Growing whole maps from one pair each: to find a better one, and to find the rivals of the best.

use std::cell::RefCell;

use rand::RngExt;

use super::greedy::Growth;
use super::regrow::regrow;
use super::seeds::seeds;
use crate::base::{Result, Run, UNMATCHED, matched_pairs, random};
use crate::problem::NetworkMap;
use crate::solve::tuning::{
    GROWTH_NOISE, GROWTH_WORK, HOPELESS, RIVAL_BREAKAGE, SEED_CHOICES, TELLING_PAIRS,
};

/// Replaces `best` by any better map that grows from one pair. Unless `best` `is_doubted`, it gets
/// no more time on large graphs than on small ones.
pub fn grow_afresh<'a>(
    best: &mut NetworkMap<'a>,
    is_doubted: bool,
    seed: u64,
    run: &Run,
) -> Result<()> {
    let (empty, n) = (NetworkMap::new(best.network, []), best.map.len());
    let work = if is_doubted { GROWTH_WORK + n } else { GROWTH_WORK.saturating_sub(4 * n) };
    if best.is_perfect() || work == 0 {
        return Ok(());
    }
    let best = RefCell::new(best);
    let goes_well = |grown: &NetworkMap| keeps_up(grown, &best.borrow(), 1.0);
    let keep = |grown: &NetworkMap<'a>| {
        let mut best = best.borrow_mut();
        if grown.standing().beats(best.standing()) {
            best.clone_from(grown);
        }
        !best.is_perfect()
    };
    grow_from_seeds(empty, (work, is_doubted), goes_well, keep, seed, run)
}

/// Maps that put most nodes elsewhere than `best` and than each other, and break not many more
/// links, each with how many more. Graphs that are symmetric but for their noise have such.
pub fn grown_rivals<'a>(best: &NetworkMap<'a>, run: &Run) -> Result<Vec<(Vec<u32>, f64)>> {
    let empty = NetworkMap::new(best.network, []);
    let (fixed, mut rivals) = (empty.pairs, Vec::<NetworkMap<'a>>::new());
    let is_like = |grown: &NetworkMap, other: &[u32]| {
        let same = matched_pairs(&grown.map).filter(|&(i, j)| other[i] == j as u32).count();
        2 * (same - fixed) > grown.pairs - fixed
    };
    let goes_well = |grown: &NetworkMap| {
        keeps_up(grown, best, RIVAL_BREAKAGE)
            && (grown.pairs != fixed + TELLING_PAIRS || !is_like(grown, &best.map))
    };
    let keep = |grown: &NetworkMap<'a>| {
        match rivals.iter_mut().find(|rival| is_like(grown, &rival.map)) {
            Some(rival) if grown.standing().beats(rival.standing()) => rival.clone_from(grown),
            None if grown.pairs >= best.pairs && !is_like(grown, &best.map) => {
                rivals.push(grown.clone())
            }
            _ => (),
        }
        true
    };
    grow_from_seeds(empty, (GROWTH_WORK, true), goes_well, keep, 0, run)?;
    // The best map has been mended, and would otherwise lead by that alone.
    let mended = |mut rival: NetworkMap| {
        regrow(&mut rival, 0, run).map(|()| (rival.map, rival.broken_links - best.broken_links))
    };
    rivals.into_iter().map(mended).collect()
}

/// Whether `grown` breaks at most `times` as many links as `best`, in all and for its size. So a
/// wrong seed costs little.
fn keeps_up(grown: &NetworkMap, best: &NetworkMap, times: f64) -> bool {
    let rate = (times * best.broken_links / (best.kept_links + best.broken_links)).min(HOPELESS);
    grown.broken_links < times * (best.broken_links + 0.5)
        && grown.broken_links < 4.0 + rate * (grown.kept_links + grown.broken_links)
}

/// Gives `keep` each map that grows from a seed and `goes_well` to its end, until that returns false
/// or the `work` is spent. With `is_patient`, a growth that gets far earns more work.
fn grow_from_seeds<'a>(
    mut empty: NetworkMap<'a>,
    (mut work, is_patient): (usize, bool),
    goes_well: impl Fn(&NetworkMap) -> bool,
    mut keep: impl FnMut(&NetworkMap<'a>) -> bool,
    seed: u64,
    run: &Run,
) -> Result<()> {
    let (network, n) = (empty.network, empty.map.len());
    let (fixed, mut growth) = (empty.pairs, Growth::new(&mut empty, random::stream(seed, 3)));
    // Fixed pairs are seeds enough for the first attempt.
    let seeds =
        (fixed > 0).then_some(None).into_iter().chain(seeds(network, run)?.into_iter().map(Some));
    let everyone = Vec::from_iter(0..n as u32);
    // From one pair the first step is often a toss between mirror images, so each is tried twice.
    for (attempt, pair) in seeds.flat_map(|pair| [pair; 2]).enumerate() {
        if growth.work > work {
            break;
        }
        run.report("growing maps", 0.0);
        growth.noise =
            if attempt == 0 { 0.0 } else { GROWTH_NOISE * growth.random.random::<f32>() };
        pair.into_iter().for_each(|(i, j)| growth.join(i, j));
        if growth.complete(&everyone, &goes_well, run)? && !keep(growth.nodes) {
            break;
        }
        // Where growth gets far, as on a lattice, only the right seed is missing.
        if is_patient && attempt < SEED_CHOICES.0 && 4 * growth.nodes.pairs > n {
            work += 3 * n;
        }
        (0..n).filter(|&i| network.fixed[i] == UNMATCHED).for_each(|i| _ = growth.release(i));
        growth.work += 1 + n / 32;
    }
    Ok(())
}
