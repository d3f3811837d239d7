//! A common subgraph is an edit path on which nothing is substituted, and only edges cost.

use super::search::{Found, Wish, cheapest_edits};
use crate::base::{Result, Run, UNMATCHED, matched_pairs, or_if_stopped};
use crate::geometry::Pieces;
use crate::graphs::tuning::{BRANCHING_WORK, CONNECTED_WORK};
use crate::problem::labelled::{Labelled, common_edges};
use crate::solve::{Bracket, largest_connected};

pub fn common_part(pair: &Labelled, is_connected: bool, wish: Wish, run: &Run) -> Result<Found> {
    if !is_connected {
        let found = cheapest_edits(pair, wish, run)?;
        return Ok(Found { map: without_strays(pair, found.map), ..found });
    }
    let in_pieces =
        cheapest_edits(pair, Wish { branching: BRANCHING_WORK, ..wish }, &run.part(0.0, 0.5))?;
    let finish = |map: &[u32]| {
        let map = largest_piece(pair, map);
        let distance = pair.distance(&map);
        (map, distance)
    };
    let mut bracket = Bracket::new(&finish, &in_pieces.map, pair.grain(), wish.at_most);
    pair.problem.start.inspect(|start| bracket.offer(&pair.completed(&pair.placed(start))));
    bracket.raise(in_pieces.lower_bound);
    run.report("growing one piece", 0.5);
    let work = wish.branching.max(CONNECTED_WORK);
    if !bracket.is_closed() {
        or_if_stopped(largest_connected(pair, &mut bracket, work, run), Some(()))?;
    }
    Ok(bracket.into())
}

/// `map` without the pairs that have edges but none in common, unless they are fixed.
fn without_strays(pair: &Labelled, mut map: Vec<u32>) -> Vec<u32> {
    let mut is_joined = vec![false; map.len()];
    common_edges(pair.graphs, true, &map).flatten().for_each(|i| is_joined[i as usize] = true);
    let source = pair.graphs[0];
    for i in (0..map.len()).filter(|&i| !is_joined[i] && pair.fixed[i] == UNMATCHED) {
        if !source.links[i].is_empty() || source.loops[i] != 0.0 {
            map[i] = UNMATCHED;
        }
    }
    map
}

/// The pairs of `map` in the connected piece that has most of its common edges.
fn largest_piece(pair: &Labelled, map: &[u32]) -> Vec<u32> {
    let (edges, run) = (|| common_edges(pair.graphs, pair.costs.directed, map), &Run::serial());
    let pieces = Pieces::new(map.len(), edges(), run).and_then(|mut pieces| pieces.labels(run));
    let (Ok(pieces), mut sizes) = (pieces, vec![0; map.len()]) else {
        return vec![UNMATCHED; map.len()];
    };
    edges().for_each(|[i, _]| sizes[pieces[i as usize] as usize] += 1);
    let largest =
        matched_pairs(map).map(|(i, _)| pieces[i]).max_by_key(|&piece| sizes[piece as usize]);
    map.iter()
        .zip(pieces)
        .map(|(&j, piece)| if Some(piece) == largest { j } else { UNMATCHED })
        .collect()
}
