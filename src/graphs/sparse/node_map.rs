//! A map under construction, and its improvement by exchanges.

use super::bands::for_each_node;
use super::links::agreement;
use super::sides::GraphSides;
use super::tuning::{EXCHANGE_PASSES, RIVALS, UNLIKENESS_IN_EDGES};
use super::votes::{Ballot, votes_for};
use crate::base::{Result, Run, UNMATCHED, inverse_map};

/// A gain of fewer edges than this is rounding.
const LEAST_GAIN: f32 = 0.01;

pub struct NodeMap<'a> {
    pub sides: &'a GraphSides,
    pub map: Vec<u32>,
    pub owners: Vec<u32>,
}

impl<'a> NodeMap<'a> {
    /// `map` must be injective.
    pub fn new(sides: &'a GraphSides, map: Vec<u32>) -> Self {
        Self { sides, owners: inverse_map(&map, sides.target.nodes()), map }
    }

    pub fn is_free(&self, j: u32) -> bool {
        self.owners[j as usize] == UNMATCHED
    }

    /// How many of its links `i` keeps at `j`.
    pub fn kept(&self, i: usize, j: u32) -> f32 {
        votes_for(self.sides, (i, j), |k| (self.map[k], 1.0))
    }

    /// Gives `j` to `i`. Its owner gets what `i` had.
    pub fn give(&mut self, i: usize, j: u32) {
        let from = std::mem::replace(&mut self.map[i], j);
        let other = std::mem::replace(&mut self.owners[j as usize], i as u32);
        if from != UNMATCHED {
            self.owners[from as usize] = other;
        }
        if other != UNMATCHED {
            self.map[other as usize] = from;
        }
    }

    /// Makes exchanges that keep more edges, until there is none.
    pub fn exchange(&mut self, run: &Run) -> Result<()> {
        let mut is_due = vec![true; self.map.len()];
        for pass in 0..EXCHANGE_PASSES {
            run.report("exchanging pairs", pass as f64 / EXCHANGE_PASSES as f64);
            let propose = |ballot: &mut Ballot, i: usize| {
                is_due[i].then(|| self.better_target(i, ballot)).flatten()
            };
            let proposals = self.for_each_source(propose, run)?;
            is_due.fill(false);
            for (i, proposal) in proposals.into_iter().enumerate() {
                let Some(j) = proposal else { continue };
                run.check()?;
                is_due[i] = true;
                // An earlier exchange may have spoilt this one.
                if self.gain(i, j).is_some_and(|gain| gain > LEAST_GAIN) {
                    self.wake_around([i as u32, self.owners[j as usize]], &mut is_due);
                    self.give(i, j);
                }
            }
            if !is_due.contains(&true) {
                break;
            }
        }
        Ok(())
    }

    /// The target with which `i` keeps most edges, if that is not its own.
    fn better_target(&self, i: usize, ballot: &mut Ballot) -> Option<u32> {
        if self.keeps_all(i) {
            return None;
        }
        let (j, gain) = self.rivals(i, ballot).into_iter().max_by(|x, y| x.1.total_cmp(&y.1))?;
        (gain > LEAST_GAIN).then_some(j)
    }

    /// Makes the `moved` sources and their neighbours due for another look.
    fn wake_around(&self, moved: [u32; 2], is_due: &mut [bool]) {
        for node in moved.into_iter().filter(|&node| node != UNMATCHED) {
            is_due[node as usize] = true;
            self.sides.source.ends(node as usize).iter().for_each(|&k| is_due[k as usize] = true);
        }
    }

    /// The results of `task` for each source, computed on all threads.
    pub fn for_each_source<T: Clone + Default + Send>(
        &self,
        task: impl Fn(&mut Ballot, usize) -> T + Sync,
        run: &Run,
    ) -> Result<Vec<T>> {
        let mut results = vec![T::default(); self.map.len()];
        let task = |ballot: &mut Ballot, i: usize, result: &mut T| {
            if run.check().is_ok() {
                *result = task(ballot, i);
            }
        };
        for_each_node(&mut results, || Ballot::new(self.sides), task, run).map(|()| results)
    }

    fn keeps_all(&self, i: usize) -> bool {
        let (sides, j) = (self.sides, self.map[i]);
        j != UNMATCHED
            && sides.descriptor_length().is_none()
            && self.kept(i, j) + LEAST_GAIN
                >= sides.source.degree(i).max(sides.target.degree(j as usize)) as f32
    }

    /// The other targets with most votes for source `i`, each with the gain of taking it.
    pub fn rivals(&self, i: usize, ballot: &mut Ballot) -> Vec<(u32, f32)> {
        let (target, own) = (&self.sides.target, self.map[i]);
        let rank = |j: u32, votes: f32| match j == own {
            true => 0.0,
            false => votes / ((1 + target.degree(j as usize)) as f32).sqrt(),
        };
        let nominees = ballot.count(i, |k| (self.map[k], 1.0), (RIVALS, rank), []);
        nominees
            .iter()
            .filter_map(|rival| Some((rival.target, self.gain(i, rival.target)?)))
            .collect()
    }

    /// How many more edges are kept if `i` is given `j`, less what the pairs are more unlike. `None`
    /// if that is not allowed, or if `j` belongs to a much larger node, whose own turn will come.
    fn gain(&self, i: usize, j: u32) -> Option<f32> {
        let (sides, from, other) = (self.sides, self.map[i], self.owners[j as usize]);
        let worth = |i: usize, j: u32| match j {
            UNMATCHED => 0.0,
            _ => self.kept(i, j) - UNLIKENESS_IN_EDGES * sides.unlikeness(i, j),
        };
        if other == UNMATCHED {
            return Some(worth(i, j) - worth(i, from));
        }
        let k = other as usize;
        let is_allowed = from == UNMATCHED || sides.is_open(k, from);
        if k == i || !is_allowed || sides.source.degree(k) > 4 * sides.source.degree(i) + 16 {
            return None;
        }
        // A link between the two counts in both old worths and in neither new one, but only turns.
        let links = sides.source.between(i, other).zip(sides.target.between(j as usize, from));
        let mutual = links.map_or(0.0, |(ours, turned)| {
            agreement(ours, turned) + agreement(ours, [turned[1], turned[0]])
        });
        Some(worth(i, j) + worth(k, from) - worth(i, from) - worth(k, j) + mutual)
    }
}
