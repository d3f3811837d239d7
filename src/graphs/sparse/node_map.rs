//! A map under construction, and its improvement by exchanges.

use super::beliefs::BAND;
use super::links::agreement;
use super::sides::GraphSides;
use super::tuning::{EXCHANGE_PASSES, RIVALS, UNLIKENESS_IN_EDGES};
use super::votes::{Ballot, votes_for};
use crate::base::{Result, Run, UNMATCHED, inverse_map};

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
        votes_for(self.sides, (i, j), |k| [(self.map[k], 1.0)])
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
        let (source, n) = (&self.sides.source, self.map.len());
        let mut is_due = vec![true; n];
        for pass in 0..EXCHANGE_PASSES {
            run.report("exchanging pairs", pass as f64 / EXCHANGE_PASSES as f64);
            let propose = |ballot: &mut Ballot, i: usize| {
                let rivals = if is_due[i] && !self.keeps_all(i) {
                    self.rivals(i, ballot)
                } else {
                    Vec::new()
                };
                rivals.into_iter().max_by(|x, y| x.1.total_cmp(&y.1)).filter(|best| best.1 > 0.01)
            };
            let proposals = self.for_each_source(propose, run)?;
            is_due.fill(false);
            for (i, (j, _)) in
                proposals.into_iter().enumerate().filter_map(|(i, best)| Some((i, best?)))
            {
                run.check()?;
                is_due[i] = true;
                // An earlier exchange may have spoilt this one.
                if self.gain(i, j).is_some_and(|gain| gain > 0.01) {
                    for node in
                        [i as u32, self.owners[j as usize]].into_iter().filter(|&k| k != UNMATCHED)
                    {
                        is_due[node as usize] = true;
                        source.ends(node as usize).iter().for_each(|&k| is_due[k as usize] = true);
                    }
                    self.give(i, j);
                }
            }
            if !is_due.contains(&true) {
                break;
            }
        }
        Ok(())
    }

    /// The results of `task` for each source, computed on all threads.
    pub fn for_each_source<T: Clone + Default + Send>(
        &self,
        task: impl Fn(&mut Ballot, usize) -> T + Sync,
        run: &Run,
    ) -> Result<Vec<T>> {
        let mut results = vec![T::default(); self.map.len()];
        let mut bands: Vec<_> = results.chunks_mut(BAND).collect();
        run.for_each_with(
            &mut bands,
            || Ballot::new(self.sides),
            |ballot, band, results| {
                for (i, result) in
                    (band * BAND..).zip(results.iter_mut()).take_while(|_| run.check().is_ok())
                {
                    *result = task(ballot, i);
                }
            },
        );
        run.check().map(|()| results)
    }

    fn keeps_all(&self, i: usize) -> bool {
        let (sides, j) = (self.sides, self.map[i]);
        j != UNMATCHED
            && sides.descriptor_length().is_none()
            && self.kept(i, j) + 0.01
                >= sides.source.degree(i).max(sides.target.degree(j as usize)) as f32
    }

    /// The other targets with most votes for source `i`, each with the gain of taking it.
    pub fn rivals(&self, i: usize, ballot: &mut Ballot) -> Vec<(u32, f32)> {
        let (target, own) = (&self.sides.target, self.map[i]);
        let rank = |j: u32, votes: f32| match j == own {
            true => 0.0,
            false => votes / ((1 + target.degree(j as usize)) as f32).sqrt(),
        };
        let nominees = ballot.count(i, |k| [(self.map[k], 1.0)], (RIVALS, rank), []);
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
