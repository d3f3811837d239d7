//! A map between labelled graphs that pairs the nodes whose surroundings are equal farthest out.
//! It needs no path between them, and so also finds the many small pieces of a sparse graph.

use std::collections::BinaryHeap;

use crate::base::random::mix;
use crate::base::{Order, Result, Run, UNMATCHED, gather};
use crate::problem::labelled::{Labelled, LabelledGraph};
use crate::solve::tuning::{COLOUR_ROUNDS, MOST_OFFERS, SUPPORT_IN_ROUNDS};

/// A node's colour after each round of refinement. The first sees only the edges, and not their ends.
type Colours = [u64; COLOUR_ROUNDS];

pub fn lookalikes(pair: &Labelled, run: &Run) -> Result<Vec<u32>> {
    let [a, b] = pair.graphs;
    let colours = [colours(a, run)?, colours(b, run)?];
    let (mut map, mut is_taken) = (vec![UNMATCHED; a.nodes()], vec![false; b.nodes()]);
    // Each pair comes with the rounds in which it is alike.
    let mut offers: BinaryHeap<(usize, u32, u32)> = BinaryHeap::new();
    let mut grow = |map: &mut [u32],
                    is_taken: &mut [bool],
                    seed: Option<(usize, u32, u32)>,
                    least: usize| {
        offers.extend(seed);
        while let Some(&(rounds, i, j)) = offers.peek() {
            if rounds < least {
                break;
            }
            offers.pop();
            let (i, j) = (i as usize, j as usize);
            if map[i] != UNMATCHED || is_taken[j] || !pair.allows(i, j) {
                continue;
            }
            run.check_at(i)?;
            (map[i], is_taken[j]) = (j as u32, true);
            if a.links[i].len() * b.links[j].len() > MOST_OFFERS {
                continue;
            }
            for &(k, ours) in a.links[i].iter().filter(|link| map[link.0 as usize] == UNMATCHED) {
                for &(l, theirs) in b.links[j].iter().filter(|link| !is_taken[link.0 as usize]) {
                    let both = colours[0][k as usize].iter().zip(&colours[1][l as usize]);
                    let support = if ours == theirs { SUPPORT_IN_ROUNDS } else { 0 };
                    offers.push((both.filter(|(x, y)| x == y).count() + support, k, l));
                }
            }
        }
        Result::Ok(())
    };
    for round in (1..COLOUR_ROUNDS).rev() {
        let sources = (0..).zip(&colours[0]).filter(|(i, _)| map[*i as usize] == UNMATCHED);
        let targets = (0..).zip(&colours[1]).filter(|(j, _)| !is_taken[*j as usize]);
        let sources = sources.map(|(i, own): (u32, _)| (own[round], false, i));
        let mut free = gather(sources.chain(targets.map(|(j, own)| (own[round], true, j))), run)?;
        free.sort_unstable();
        let mut classes = Vec::from_iter(free.chunk_by(|x, y| x.0 == y.0));
        classes.sort_rising(|class| class.len());
        for class in classes {
            let (sources, targets) = class.split_at(class.partition_point(|node| !node.1));
            let mut targets = targets.iter().map(|node| node.2);
            for &(_, _, i) in sources {
                if map[i as usize] == UNMATCHED
                    && let Some(j) = targets.find(|&j| !is_taken[j as usize])
                {
                    grow(&mut map, &mut is_taken, Some((usize::MAX, i, j)), round + 1)?;
                }
            }
        }
    }
    grow(&mut map, &mut is_taken, None, 0).map(|()| map)
}

fn colours(graph: &LabelledGraph, run: &Run) -> Result<Vec<Colours>> {
    let own = |i: usize| {
        [mix(mix(graph.labels[i].to_bits()) ^ (graph.loops[i] + 0.0).to_bits()); COLOUR_ROUNDS]
    };
    let mut colours = gather((0..graph.nodes()).map(own), run)?;
    for round in 1..COLOUR_ROUNDS {
        for i in 0..graph.nodes() {
            run.check_at(i)?;
            let seen = |&(k, [out, back]): &(u32, [f64; 2])| {
                let end = if round == 1 { 0 } else { colours[k as usize][round - 1] };
                mix(mix(end ^ out.to_bits()) ^ back.to_bits())
            };
            colours[i][round] =
                mix(graph.links[i].iter().map(seen).fold(colours[i][round - 1], u64::wrapping_add));
        }
    }
    Ok(colours)
}
