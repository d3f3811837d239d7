//! The edit distance as sparse terms.

use super::pair::Labelled;
use crate::base::{Lists, Result, Run, UNMATCHED};
use crate::problem::terms::{Spares, Term, Terms};

impl Labelled<'_> {
    /// The most pairs and terms that [`Self::terms`] has on all pairs.
    pub fn counts(&self) -> (f64, f64) {
        let [a, b] = self.graphs;
        (a.nodes() as f64 * (b.nodes() + 1) as f64, a.links.total() as f64 * b.links.total() as f64)
    }

    /// What a pair saves on its links to the fixed ones. One between two of those counts once.
    fn beside_fixed(&self, i: usize, j: usize) -> f64 {
        let counts = |k: usize| self.fixed[k] != UNMATCHED && (self.fixed[i] == UNMATCHED || k < i);
        let links = self.graphs[0].links[i].iter().filter(|link| counts(link.0 as usize));
        links
            .map(|&(k, ours)| {
                self.link_gain(ours, self.graphs[1].between(j, self.fixed[k as usize]))
            })
            .sum()
    }

    /// On the `listed` targets of each source, which are in order, or else on all pairs.
    pub fn terms(&self, listed: Option<&Lists<u32>>, run: &Run) -> Result<Terms> {
        let [a, b] = self.graphs;
        let all = Vec::from_iter(0..if listed.is_some() { 0 } else { b.nodes() as u32 });
        let must_match = listed.is_none() && self.may_always_match();
        let priced = self.spares.as_deref().filter(|_| listed.is_some());
        let prices = priced.map(Spares::prices).unwrap_or_default();
        let price = |side: usize, node: usize| {
            priced.map_or(0.0, |spares| prices[spares.labels[side][node] as usize][side])
        };
        let pairs = |i: usize, pairs: &mut Vec<(u32, f64)>| {
            let (fixed, is_free) = ([self.fixed[i]], self.fixed[i] == UNMATCHED);
            let targets =
                if is_free { listed.map_or(&all[..], |listed| &listed[i]) } else { &fixed };
            let allowed = targets.iter().filter(|&&j| self.allows(i, j as usize));
            pairs.extend(allowed.map(|&j| {
                (
                    j,
                    self.pair_gain(i, j as usize) + self.beside_fixed(i, j as usize)
                        - price(1, j as usize),
                )
            }));
            pairs.extend((is_free && !must_match).then_some((UNMATCHED, price(0, i))));
        };
        let constant = self.distance(&vec![UNMATCHED; a.nodes()])
            - self.floor * a.nodes() as f64
            - (0..b.nodes()).map(|j| price(1, j)).sum::<f64>();
        let mut terms =
            Terms::new(Lists::from_fn(a.nodes(), pairs, run)?, b.nodes(), constant, run)?;
        let is_free = |i: u32| self.fixed[i as usize] == UNMATCHED;
        let of_pair = |pair: usize, found: &mut Vec<Term>| {
            let (i, j, _) = terms.pairs[pair];
            for &(k, ours) in a.links[i as usize]
                .iter()
                .filter(|link| j != UNMATCHED && is_free(i) && is_free(link.0))
            {
                let (others, links) = (terms.of(k as usize), &b.links[j as usize]);
                let mut add = |other: usize, theirs: [f64; 2]| {
                    let gain = self.link_gain(ours, theirs);
                    found.extend((gain > 0.0).then_some((other as u32, gain)));
                };
                // The shorter list is walked, so that a hub costs little.
                if others.len() < links.len() {
                    others
                        .for_each(|other| add(other, b.between(j as usize, terms.pairs[other].1)));
                } else {
                    let listed = links
                        .iter()
                        .filter_map(|&(l, theirs)| Some((terms.find(k as usize, l)?, theirs)));
                    listed.for_each(|(other, theirs)| add(other, theirs));
                }
            }
        };
        terms.terms = Lists::from_fn(terms.pairs.len(), of_pair, run)?;
        Ok(Terms { spares: self.spares.clone(), is_priced: priced.is_some(), ..terms })
    }
}
