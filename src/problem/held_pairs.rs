//! A map under construction on sparse terms, and what it gains.

use super::terms::{Spares, Terms};
use crate::base::UNMATCHED;

pub struct HeldPairs<'a> {
    terms: &'a Terms,
    /// The pair of each source.
    held: Vec<u32>,
    /// The source of each exclusive target, and then a place that is always free.
    owners: Vec<u32>,
    /// What each pair gains by itself over its source's staying out.
    own_gains: Vec<f64>,
    /// Whether that is anything, for any pair of each source.
    pub gains_alone: Vec<bool>,
    /// What the terms with the held pairs add to that.
    pub supports: Vec<f64>,
    /// For each pair the labels of its nodes, and for each label what spares that have it gain and
    /// how many more sources than targets of it are free.
    labels: Vec<[u32; 2]>,
    spares: Vec<(f64, i32)>,
    /// Over the map that holds nothing.
    pub gain: f64,
    /// A gain below this is none.
    pub rounding: f64,
    /// The pairs that were joined or released since the last commit.
    pub changes: Vec<u32>,
}

impl<'a> HeldPairs<'a> {
    pub fn new(terms: &'a Terms, unit: f64) -> Self {
        // A source that may not stay out has to pay dearly for it.
        let dear = (terms.spread() + unit * terms.sources() as f64) * 4.0;
        let staying_out = |i: usize| match terms.find(i, UNMATCHED) {
            _ if terms.spares.is_some() => 0.0,
            Some(pair) => terms.pairs[pair].2,
            None => terms.best_gain(i) - dear,
        };
        let staying_out = Vec::from_iter((0..terms.sources()).map(staying_out));
        let labels = |&(i, j, _): &(u32, u32, f64)| match terms.spares.as_deref() {
            Some(spares) if j != UNMATCHED => {
                [spares.labels[0][i as usize], spares.labels[1][j as usize]]
            }
            _ => [0; 2],
        };
        let spares = terms
            .spares
            .as_deref()
            .map(|spares| spares.gains.iter().copied().zip(spares.surplus()).collect());
        let prices = terms.spares.as_deref().map(Spares::prices).unwrap_or_default();
        let own_gain = |pair @ &(i, j, gain): &(u32, u32, f64)| {
            let [ours, theirs] =
                labels(pair).map(|label| prices.get(label as usize).unwrap_or(&[0.0; 2]));
            let paid = if terms.is_priced { theirs[1] } else { 0.0 };
            let as_spares =
                if labels(pair)[0] == labels(pair)[1] { ours[0] + ours[1] } else { 0.0 };
            if j == UNMATCHED { 0.0 } else { gain + paid - staying_out[i as usize] - as_spares }
        };
        let (own_gains, rounding) = (Vec::from_iter(terms.pairs.iter().map(own_gain)), 1e-9 * unit);
        let gains_alone = |i: usize| own_gains[terms.of(i)].iter().any(|&gain| gain > rounding);
        Self {
            terms,
            gains_alone: (0..terms.sources()).map(gains_alone).collect(),
            held: vec![UNMATCHED; terms.sources()],
            owners: vec![UNMATCHED; terms.exclusive + 1],
            own_gains,
            supports: vec![0.0; terms.pairs.len()],
            labels: terms.pairs.iter().map(labels).collect(),
            spares: spares.unwrap_or_default(),
            gain: 0.0,
            rounding,
            changes: Vec::new(),
        }
    }

    /// A source that has no choice gets its pair, held or not.
    pub fn map(&self) -> Vec<u32> {
        let target = |i: usize| {
            let only =
                Some(self.terms.of(i)).filter(|pairs| pairs.len() == 1).map(|pairs| pairs.start);
            self.pair(i).or(only).map_or(UNMATCHED, |pair| self.terms.pairs[pair].1)
        };
        (0..self.held.len()).map(target).collect()
    }

    #[inline]
    pub fn is_matched(&self, i: u32) -> bool {
        self.held[i as usize] != UNMATCHED
    }

    /// Whether both nodes of a pair are.
    #[inline]
    pub fn is_free(&self, pair: usize) -> bool {
        let (i, j, _) = self.terms.pairs[pair];
        self.held[i as usize] & self.owners[(j as usize).min(self.terms.exclusive)] == UNMATCHED
    }

    /// What joining a free pair gains.
    #[inline]
    pub fn worth(&self, pair: usize) -> f64 {
        let (own, [ours, theirs]) = (self.own_gains[pair] + self.supports[pair], self.labels[pair]);
        if ours == theirs {
            return own;
        }
        // A node that a spare was waiting for is missed.
        let (ours, theirs) = (self.spares[ours as usize], self.spares[theirs as usize]);
        own - f64::from(ours.1 <= 0) * ours.0 - f64::from(theirs.1 >= 0) * theirs.0
    }

    #[inline]
    pub fn join(&mut self, pair: usize) {
        self.toggle(pair);
        self.changes.push(pair as u32);
    }

    /// The source of the pair that holds a `node`: a source, or after those an exclusive target.
    #[inline]
    pub fn holder(&self, node: usize) -> u32 {
        match self.held.get(node) {
            Some(&UNMATCHED) => UNMATCHED,
            Some(_) => node as u32,
            None => self.owners[node - self.held.len()],
        }
    }

    #[inline]
    pub fn pair(&self, i: usize) -> Option<usize> {
        self.held.get(i).filter(|&&pair| pair != UNMATCHED).map(|&pair| pair as usize)
    }

    /// Frees a node, which is numbered as for [`Self::holder`].
    #[inline]
    pub fn release(&mut self, node: usize) {
        if let Some(pair) = self.pair(self.holder(node) as usize) {
            self.join(pair);
        }
    }

    /// Releases the pairs that the changes have left without support.
    pub fn release_stranded(&mut self) {
        for at in 0..self.changes.len() {
            for &(other, _) in &self.terms.terms[self.changes[at] as usize] {
                let i = self.terms.pairs[other as usize].0 as usize;
                if self.held[i] == other && self.supports[other as usize] <= self.rounding {
                    self.release(i);
                }
            }
        }
    }

    /// Releases all pairs that have none, so that they are spares again.
    pub fn release_unsupported(&mut self) {
        for i in 0..self.held.len() {
            if self.pair(i).is_some_and(|pair| self.supports[pair] <= self.rounding) {
                self.release(i);
            }
        }
    }

    pub fn commit(&mut self) {
        self.changes.clear();
    }

    /// Goes back to the last commit.
    pub fn undo(&mut self) {
        while let Some(pair) = self.changes.pop() {
            self.toggle(pair as usize);
        }
    }

    #[inline]
    fn toggle(&mut self, pair: usize) {
        let ((i, j, _), [ours, theirs]) = (self.terms.pairs[pair], self.labels[pair]);
        let joins = self.held[i as usize] == UNMATCHED;
        if joins {
            self.gain += self.worth(pair);
        }
        let sign = if joins { 1 } else { -1 };
        if ours != theirs {
            self.spares[ours as usize].1 -= sign;
            self.spares[theirs as usize].1 += sign;
        }
        if !joins {
            self.gain -= self.worth(pair);
        }
        self.held[i as usize] = if joins { pair as u32 } else { UNMATCHED };
        if (j as usize) < self.terms.exclusive {
            self.owners[j as usize] = if joins { i } else { UNMATCHED };
        }
        for &(other, gain) in &self.terms.terms[pair] {
            self.supports[other as usize] += f64::from(sign) * gain;
        }
    }
}
