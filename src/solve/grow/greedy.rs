//! One growth.

use std::collections::{BTreeSet, BinaryHeap, HashMap};

use rand::RngExt;

use crate::base::random::{self, Random};
use crate::base::{Result, Run, UNMATCHED, or_if_stopped};
use crate::problem::{COST_IN_UNLIKENESS, GradientRow, NetworkMap, WINDOW};
use crate::solve::tuning::{
    COST_WORK, CROWDING, FREE_CHOICES, LOOK_AHEAD, ODDS_OF_A_LINK, SCORED_TARGETS,
};

/// Matches every node of the smaller side that has an open pair, in a hurry if the job stops.
pub fn grow(nodes: &mut NetworkMap, seed: u64, run: &Run) -> Result<()> {
    let (network, waiting) = (nodes.network, Vec::from_iter(0..nodes.map.len() as u32));
    let mut growth = Growth::new(nodes, random::stream(seed, 2));
    or_if_stopped(growth.complete(&waiting, |_| true, run), Some(true))?;
    let mut free: Vec<u32> = growth.free.into_iter().rev().collect();
    for i in 0..nodes.map.len() {
        let fits = |&j: &u32| nodes.is_free(j) && network.is_open(i, j);
        let target = match network.listed(i) {
            _ if nodes.map[i] != UNMATCHED => None,
            Some(listed) => listed.iter().copied().find(fits),
            None => free.iter().rposition(fits).map(|at| free.swap_remove(at)),
        };
        target.into_iter().for_each(|j| nodes.join(i, j));
    }
    Ok(())
}

/// What is known of a waiting source. A later kind goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// No matched neighbour supports a free target, and this is the share of its likest one.
    Unsupported(u32),
    Unexamined,
    /// Its best supported target has rivals, and this share.
    Tied(u32),
    /// It has a new matched neighbour, and this many in all.
    Attached(u32),
}

/// The best target of a source, and its share of the probability.
type Choice = (u32, f32);

pub(super) struct Growth<'a, 'b> {
    pub nodes: &'b mut NetworkMap<'a>,
    pub random: Random,
    /// The most links by which the worth of a pair is shaken.
    pub noise: f32,
    /// The sources that have been examined, which measures the time.
    pub work: usize,
    /// The sources that the last [`Self::complete`] has matched.
    pub joined: Vec<u32>,
    row: GradientRow<'a>,
    free: BTreeSet<u32>,
    queue: BinaryHeap<(Turn, u32)>,
    /// Each source's latest turn. Its other entries in the queue are stale.
    turns: Vec<Turn>,
    /// How many of a hub's neighbours, from the last, are known to be taken.
    taken: HashMap<u32, usize>,
    /// The free targets that an unsupported source looks at.
    choices: usize,
}

impl<'a, 'b> Growth<'a, 'b> {
    pub fn new(nodes: &'b mut NetworkMap<'a>, random: Random) -> Self {
        let (network, (n, m)) = (nodes.network, nodes.network.shape());
        let wider = network.cost_work().map_or(0.0, |work| COST_WORK / (2 * n * work) as f64);
        Self {
            random,
            noise: 0.0,
            work: 0,
            joined: Vec::new(),
            row: GradientRow::new(network),
            free: (0..m as u32).filter(|&j| nodes.is_free(j)).collect(),
            queue: BinaryHeap::new(),
            turns: vec![Turn::Unexamined; n],
            taken: HashMap::new(),
            choices: FREE_CHOICES + wider.min(2.0 * m as f64) as usize,
            nodes,
        }
    }

    /// Unmatches source `i`, and returns its target.
    pub fn release(&mut self, i: usize) -> u32 {
        let j = self.nodes.release(i);
        self.free.extend(Some(j).filter(|&j| j != UNMATCHED));
        j
    }

    pub fn join(&mut self, i: usize, j: u32) {
        self.nodes.join(i, j);
        self.free.remove(&j);
    }

    /// Matches the `waiting` sources and their neighbours for as long as it `goes_well`, and says
    /// whether it did to the end.
    pub fn complete(
        &mut self,
        waiting: &[u32],
        goes_well: impl Fn(&NetworkMap) -> bool,
        run: &Run,
    ) -> Result<bool> {
        self.queue.clear();
        self.taken.clear();
        self.joined.clear();
        waiting.iter().for_each(|&i| self.wake(i));
        while let Some((turn, i)) = self.queue.pop().filter(|_| !self.free.is_empty()) {
            let i = i as usize;
            if self.nodes.map[i] != UNMATCHED || self.turns[i] != turn {
                continue;
            }
            run.check()?;
            let is_attached = turn >= Turn::Tied(0);
            let choice = if is_attached { self.best_supported(i) } else { self.likest_free(i) };
            match (turn, choice) {
                (Turn::Attached(_), Some((_, share @ ..0.9))) => {
                    self.wait(i, Turn::Tied(share.to_bits()))
                }
                (Turn::Unexamined, Some((_, share))) => {
                    self.wait(i, Turn::Unsupported(share.to_bits()))
                }
                (_, None) if is_attached => self.wait(i, Turn::Unexamined),
                (_, None) => (),
                (_, Some((j, _))) => {
                    self.join(i, j);
                    self.joined.push(i as u32);
                    if !goes_well(self.nodes) {
                        return Ok(false);
                    }
                    for &k in self.nodes.network.source.ends(i) {
                        // A hub must not be examined again for each of its neighbours.
                        let attached = self.nodes.attached[0][k as usize];
                        if attached < 16 || attached.is_power_of_two() {
                            self.wake(k);
                        }
                    }
                }
            }
        }
        Ok(true)
    }

    fn wake(&mut self, i: u32) {
        match self.nodes.attached[0][i as usize] {
            _ if self.nodes.map[i as usize] != UNMATCHED => (),
            0 => self.wait(i as usize, Turn::Unexamined),
            attached => self.wait(i as usize, Turn::Attached(attached)),
        }
    }

    fn wait(&mut self, i: usize, turn: Turn) {
        self.turns[i] = turn;
        self.queue.push((turn, i as u32));
    }

    fn best_supported(&mut self, i: usize) -> Option<Choice> {
        let Self { nodes, row, taken, .. } = self;
        let (source, target) = (&nodes.network.source, &nodes.network.target);
        // The few neighbours that a hub supports may all be taken.
        let images = source.ends(i).iter().map(|&k| nodes.map[k as usize]);
        let hubs = images.filter(|&l| l != UNMATCHED && target.degree(l as usize) > WINDOW);
        let last_free = |hub: u32| {
            let (ends, taken) = (target.ends(hub as usize), taken.entry(hub).or_default());
            let at = ends[..ends.len() - *taken].iter().rposition(|&j| nodes.is_free(j));
            *taken = ends.len() - at.map_or(0, |at| at + 1);
            at.map(|at| ends[at])
        };
        let standing = hubs.take(SCORED_TARGETS).filter_map(last_free);
        let rank = |j, support: f32| if nodes.is_free(j) { support } else { 0.0 };
        let best = row.best(i, |k| (nodes.map[k], 1.0), (SCORED_TARGETS, rank), standing, false);
        let supported = best.iter().filter(|entry| entry.support > 0.0);
        let supported = supported.map(|entry| (entry.target, entry.support));
        self.work += 1 + source.degree(i) / 8;
        choose(self.nodes, i, supported, (self.noise, &mut self.random))
    }

    /// Among the free targets with about as many links as `i` has to unmatched sources.
    fn likest_free(&mut self, i: usize) -> Option<Choice> {
        let (network, half) = (self.nodes.network, self.choices / 2);
        let degree = network.source.degree(i) - self.nodes.attached[0][i] as usize;
        let peer = network.target.peer(&network.source, i, degree);
        let (smaller, larger) = (self.free.range(peer..), self.free.range(..peer).rev());
        let near =
            smaller.take(half).chain(larger.take(half)).filter(|_| network.listed(i).is_none());
        let listed =
            network.listed(i).unwrap_or_default().iter().filter(|&&j| self.nodes.is_free(j));
        let open = listed.chain(near).filter(|&&j| network.is_open(i, j));
        self.work += 1 + self.choices.min(self.free.len()) / WINDOW;
        choose(self.nodes, i, open.map(|&j| (j, 0.0)), (self.noise, &mut self.random))
    }
}

/// The best of some free `targets` for source `i`, each with the links that it would keep.
fn choose(
    nodes: &NetworkMap,
    i: usize,
    targets: impl Iterator<Item = (u32, f32)>,
    (noise, random): (f32, &mut Random),
) -> Option<Choice> {
    let network = nodes.network;
    let ours = network.source.degree(i) as f32 - nodes.attached[0][i] as f32;
    let (mut best, mut total) = ((UNMATCHED, f32::MIN), 0.0);
    for (j, kept) in targets {
        let attached = nodes.attached[1][j as usize] as f32;
        // Links to unmatched nodes that the other has no answer to will be broken later.
        let unanswered = (network.target.degree(j as usize) as f32 - attached - ours).abs();
        let shake = if noise > 0.0 { noise * random.random::<f32>() } else { 0.0 };
        let worth = kept - CROWDING * (attached - kept) - LOOK_AHEAD * unanswered + shake
            - network.unlikeness(i, j) / COST_IN_UNLIKENESS;
        let odds = (-ODDS_OF_A_LINK * (worth - best.1).abs()).exp();
        (best, total) =
            if worth > best.1 { ((j, worth), 1.0 + total * odds) } else { (best, total + odds) };
    }
    (best.0 != UNMATCHED).then(|| (best.0, total.recip()))
}
