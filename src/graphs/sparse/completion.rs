//! From the sure pairs to a whole map. Pairs are made one at a time, so that a choice among
//! symmetric nodes binds their neighbours.

use std::collections::{BTreeSet, BinaryHeap};

use super::node_map::NodeMap;
use super::tuning::{DESCRIPTOR_WORK, FREE_CHOICES, NOMINEES, UNLIKENESS_IN_EDGES, WINDOW};
use super::votes::Ballot;
use crate::base::{Result, Run, UNMATCHED};

struct Completion<'a, 'b> {
    nodes: &'b mut NodeMap<'a>,
    ballot: Ballot<'a>,
    free: BTreeSet<u32>,
    /// Unmatched sources by their matched neighbours, of which `attached` has the latest count.
    frontier: BinaryHeap<(u32, u32)>,
    attached: Vec<u32>,
    /// How many of each target's neighbours, from the last, are known to be taken.
    taken: Vec<u32>,
    /// The free targets that a source with no votes looks at.
    choices: usize,
}

/// Matches every node of the smaller side that has an open pair.
pub fn complete(nodes: &mut NodeMap, run: &Run) -> Result<()> {
    let (sides, (n, m)) = (nodes.sides, nodes.sides.shape());
    let free: BTreeSet<u32> = (0..m as u32).filter(|&j| nodes.is_free(j)).collect();
    let is_matched = |k: &&u32| nodes.map[**k as usize] != UNMATCHED;
    let attached: Vec<u32> =
        (0..n).map(|i| sides.source.ends(i).iter().filter(is_matched).count() as u32).collect();
    let waiting = (0..n).filter(|&i| nodes.map[i] == UNMATCHED && attached[i] > 0);
    let frontier = waiting.map(|i| (attached[i], i as u32)).collect();
    let (ballot, taken) = (Ballot::new(sides), vec![0; m]);
    let mut completion =
        Completion { nodes, ballot, free, frontier, attached, taken, choices: FREE_CHOICES };
    completion.grow(run)?;
    for (count, i) in completion.islanders(run)?.into_iter().enumerate() {
        run.check_at(count)?;
        if let Some((j, _)) = completion.likest_free(i) {
            completion.join(i, j);
            completion.grow(run)?;
        }
    }
    Ok(())
}

/// Gives the unmatched sources any open target, for a job that has stopped.
pub fn fill(nodes: &mut NodeMap) {
    let (sides, (n, m)) = (nodes.sides, nodes.sides.shape());
    let mut free: Vec<u32> = (0..m as u32).rev().filter(|&j| nodes.is_free(j)).collect();
    for i in 0..n {
        let target = match sides.listed(i) {
            _ if nodes.map[i] != UNMATCHED => None,
            Some(listed) => listed.iter().copied().find(|&j| nodes.is_free(j)),
            None => free.pop(),
        };
        target.into_iter().for_each(|j| nodes.give(i, j));
    }
}

impl Completion<'_, '_> {
    fn join(&mut self, i: usize, j: u32) {
        self.nodes.give(i, j);
        self.free.remove(&j);
        for &k in self.nodes.sides.source.ends(i) {
            let attached = &mut self.attached[k as usize];
            *attached += 1;
            // A hub that finds no target must not be asked again for each of its neighbours.
            if self.nodes.map[k as usize] == UNMATCHED
                && (*attached < 16 || attached.is_power_of_two())
            {
                self.frontier.push((*attached, k));
            }
        }
    }

    /// Matches the neighbours of matched nodes, those with most such neighbours first.
    fn grow(&mut self, run: &Run) -> Result<()> {
        while let Some((_, i)) = self.frontier.pop() {
            run.check()?;
            if self.nodes.map[i as usize] == UNMATCHED
                && let Some(j) = self.elected(i as usize)
            {
                self.join(i as usize, j);
            }
        }
        Ok(())
    }

    /// The free target with most votes, if any has one.
    fn elected(&mut self, i: usize) -> Option<u32> {
        let Self { nodes, ballot, taken, .. } = self;
        let sides = nodes.sides;
        // The few neighbours that a hub nominates may all be taken.
        let images = sides.source.ends(i).iter().map(|&k| nodes.map[k as usize]);
        let hubs = images.filter(|&l| l != UNMATCHED && sides.target.degree(l as usize) > WINDOW);
        let last_free = |hub: u32| {
            let (ends, taken) = (sides.target.ends(hub as usize), &mut taken[hub as usize]);
            let untried = &ends[..ends.len() - *taken as usize];
            let at = untried.iter().rposition(|&j| nodes.is_free(j));
            *taken = (ends.len() - at.map_or(0, |at| at + 1)) as u32;
            at.map(|at| ends[at])
        };
        let standing = hubs.take(NOMINEES).filter_map(last_free);
        let rank = |j, votes: f32| if nodes.is_free(j) { votes } else { 0.0 };
        let nominees = ballot.count(i, |k| (nodes.map[k], 1.0), (NOMINEES, rank), standing);
        let voted = nominees.iter().filter(|nominee| nominee.votes > 0.0);
        let worths = voted
            .map(|n| (n.target, n.votes - UNLIKENESS_IN_EDGES * sides.unlikeness(i, n.target)));
        worths.max_by(|x, y| x.1.total_cmp(&y.1)).map(|(j, _)| j)
    }

    /// The unmatched sources, those with the likest free target first.
    fn islanders(&mut self, run: &Run) -> Result<Vec<usize>> {
        let left: Vec<usize> =
            (0..self.attached.len()).filter(|&i| self.nodes.map[i] == UNMATCHED).collect();
        if let Some(length) = self.nodes.sides.descriptor_length() {
            self.choices +=
                (DESCRIPTOR_WORK / (2 * left.len().max(1) * (length + 12)) as f64) as usize;
        }
        let likest =
            |at: usize| Ok((self.likest_free(left[at]).map_or(f32::MAX, |best| best.1), left[at]));
        let mut ranked = run.try_map(left.len(), likest)?;
        ranked.sort_by(|x, y| x.0.total_cmp(&y.0));
        Ok(ranked.into_iter().map(|(_, i)| i).collect())
    }

    /// For an unmatched source, the free target that looks most like it, and their unlikeness.
    fn likest_free(&self, i: usize) -> Option<(u32, f32)> {
        let sides = self.nodes.sides;
        let likest = |targets: &mut dyn Iterator<Item = &u32>| {
            targets.map(|&j| (j, sides.unlikeness(i, j))).min_by(|x, y| x.1.total_cmp(&y.1))
        };
        match sides.listed(i) {
            _ if self.nodes.map[i] != UNMATCHED => None,
            Some(listed) => likest(&mut listed.iter().filter(|&&j| self.nodes.is_free(j))),
            None => {
                let (peer, half) = (sides.peer(i), self.choices / 2);
                let (smaller, larger) = (self.free.range(peer..), self.free.range(..peer).rev());
                likest(&mut smaller.take(half).chain(larger.take(half)))
            }
        }
    }
}
