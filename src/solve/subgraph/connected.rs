//! The connected subgraph with most edges that two graphs have in common, by McGregor's backtracking.
//! It grows from every pair of nodes, and gives those that are not done with twice the work each round.

use crate::base::{Lists, Order, Result, Run, UNMATCHED, gather, inverse_map, memory};
use crate::problem::labelled::{Labelled, LabelledGraph, Link};
use crate::solve::lower_bound::Bracket;

/// Betters the map of `bracket`, whose energy is the number of edges that only one graph has, for at
/// most so much `work`. A search that ends before that closes it.
pub fn largest_connected(
    pair: &Labelled,
    bracket: &mut Bracket,
    work: usize,
    run: &Run,
) -> Result<()> {
    let [a, b] = pair.graphs;
    let mut search = Search::new(pair, bracket, run)?;
    // A seed's source stays out of all later ones, so that the best connected come first.
    let mut sources = Vec::from_iter(0..a.nodes());
    sources.sort_falling(|&i| a.links[i].len());
    search.ranks = inverse_map(&Vec::from_iter(sources.iter().map(|&i| i as u32)), a.nodes());
    let all = sources.iter().flat_map(|&i| (0..b.nodes()).map(move |j| (i, j)));
    let mut seeds: Box<dyn Iterator<Item = (usize, usize)>> = Box::new(all);
    let mut allowance = a.size() + b.size();
    loop {
        let mut unfinished = Vec::new();
        for (i, j) in seeds {
            search.work += 1;
            run.check_at(j)?;
            if search.work > work || search.bracket.is_closed() {
                return Ok(());
            }
            let until = search.work.saturating_add(allowance.saturating_mul(a.nodes())).min(work);
            if pair.allows(i, j) && !search.grow((i, j), until, run)? {
                memory::reserve(&mut unfinished, 1)?;
                unfinished.push((i, j));
            }
        }
        if unfinished.is_empty() {
            bracket.raise(bracket.cutoff().next_up());
            return Ok(());
        }
        (seeds, allowance) = (Box::new(unfinished.into_iter()), allowance.saturating_mul(4));
    }
}

/// A link from a matched source to a free one, which is either kept in some way or given up.
struct Choice {
    source: usize,
    link: usize,
    /// How many links of the source's target have been tried, and how many there are to try.
    tried: usize,
    last: usize,
    /// A leaf that takes an equal leaf loses nothing.
    is_forced: bool,
}

struct Search<'a, 'b> {
    pair: &'a Labelled<'a>,
    bracket: &'a mut Bracket<'b>,
    /// On each side, for each link and then for a node's loop: the kinds of the edges out and in, by
    /// their labels and those of their ends. Kind 0 is one that a side lacks.
    kinds: [Lists<[u32; 2]>; 2],
    ranks: Vec<u32>,
    /// The rank of the seed's source.
    first: u32,
    /// The partner of each source, and of each target.
    partners: [Vec<u32>; 2],
    matched: Vec<usize>,
    is_given_up: Vec<bool>,
    /// The energy of the map in hand.
    energy: f64,
    /// Room for the bound: the free nodes that can be reached, and how many edges of each kind.
    reached: [(Vec<u32>, Vec<bool>); 2],
    counts: Vec<[u32; 2]>,
    work: usize,
}

impl<'a, 'b> Search<'a, 'b> {
    fn new(pair: &'a Labelled<'a>, bracket: &'a mut Bracket<'b>, run: &Run) -> Result<Self> {
        let key = |graph: &LabelledGraph, ([i, k], label): ([u32; 2], f64)| {
            let ends = [graph.labels[i as usize], graph.labels[k as usize], label];
            (ends.map(f64::to_bits), i == k)
        };
        let keys = |graph: &LabelledGraph| {
            let mut keys = gather(graph.edges(true).map(|edge| key(graph, edge)), run)?;
            keys.sort_unstable();
            keys.dedup();
            Result::Ok(keys)
        };
        let ([a, b], mut shared, theirs) =
            (pair.graphs, keys(pair.graphs[0])?, keys(pair.graphs[1])?);
        shared.retain(|key| theirs.binary_search(key).is_ok());
        let kinds = |graph: &LabelledGraph| {
            let kind = |edge| shared.binary_search(&key(graph, edge)).map_or(0, |at| at as u32 + 1);
            let of_node = |i: usize, kinds: &mut Vec<[u32; 2]>| {
                let (own, i) = (graph.loops[i], i as u32);
                kinds.extend(
                    graph.links[i as usize]
                        .iter()
                        .map(|&(k, [out, back])| [kind(([i, k], out)), kind(([k, i], back))]),
                );
                kinds.push([
                    kind(([i, i], own)),
                    if pair.costs.directed { 0 } else { kind(([i, i], own)) },
                ]);
            };
            Lists::from_fn(graph.nodes(), of_node, run)
        };
        Ok(Self {
            kinds: [kinds(a)?, kinds(b)?],
            ranks: Vec::new(),
            first: 0,
            partners: [a, b].map(|graph| vec![UNMATCHED; graph.nodes()]),
            matched: Vec::new(),
            is_given_up: memory::filled(a.links.total(), false)?,
            energy: pair.distance(&vec![UNMATCHED; a.nodes()]),
            reached: [a, b].map(|graph| (Vec::new(), vec![false; graph.nodes()])),
            counts: vec![[0; 2]; shared.len() + 1],
            work: 0,
            pair,
            bracket,
        })
    }

    /// Whether all that grows from the `seed` was searched before the work reached `until`.
    fn grow(&mut self, (i, j): (usize, usize), until: usize, run: &Run) -> Result<bool> {
        let mut choices: Vec<Choice> = Vec::new();
        self.first = self.ranks[i];
        self.join(i, j);
        let mut is_done = false;
        while !is_done && self.work <= until {
            run.check()?;
            let next = self.choice();
            if next.is_none() && self.energy <= self.bracket.cutoff() {
                self.bracket.offer(&self.partners[0]);
            }
            choices.extend(next);
            while choices.last_mut().is_some_and(|choice| !self.advance(choice)) {
                choices.pop();
            }
            is_done = choices.is_empty();
        }
        for choice in choices {
            self.give_up(&choice, false);
        }
        while !self.matched.is_empty() {
            self.release_last();
        }
        Ok(is_done)
    }

    /// Takes back what was last done at `choice`, and does the next, if there is one.
    fn advance(&mut self, choice: &mut Choice) -> bool {
        let [a, b] = self.pair.graphs;
        let (link, j) =
            (a.links[choice.source][choice.link], self.partners[0][choice.source] as usize);
        if self.give_up(choice, false) {
            return false;
        } else if self.partners[0][link.0 as usize] != UNMATCHED {
            self.release_last();
        }
        while choice.tried < choice.last {
            let (earlier, other) = (&b.links[j][..choice.tried], b.links[j][choice.tried]);
            choice.tried += 1;
            let is_twin = |&before: &Link| {
                self.partners[1][before.0 as usize] == UNMATCHED
                    && self.are_equal_leaves((1, before), (1, other))
            };
            if self.may_follow(link, other) && (choice.is_forced || !earlier.iter().any(is_twin)) {
                self.join(link.0 as usize, other.0 as usize);
                return true;
            }
        }
        !choice.is_forced && !self.give_up(choice, true)
    }

    /// Says whether the link of `choice` is given up, and whether it was.
    fn give_up(&mut self, choice: &Choice, is_given_up: bool) -> bool {
        let links = &self.pair.graphs[0].links;
        let k = links[choice.source][choice.link].0 as usize;
        let back = links[k].partition_point(|link| (link.0 as usize) < choice.source);
        self.is_given_up[links.span(k).start + back] = is_given_up;
        std::mem::replace(
            &mut self.is_given_up[links.span(choice.source).start + choice.link],
            is_given_up,
        )
    }

    /// Whether the free end of a source's link can go to the end of a target's, and so keep it, but
    /// none that was given up.
    #[inline]
    fn may_follow(&self, (k, ours): Link, (l, theirs): Link) -> bool {
        let ([a, b], k, l) = (self.pair.graphs, k as usize, l as usize);
        let revives = |(at, &(i, labels)): (usize, &Link)| {
            self.is_given_up[at]
                && self.pair.link_gain(labels, b.between(l, self.partners[0][i as usize])) > 0.0
        };
        self.partners[1][l] == UNMATCHED
            && a.labels[k] == b.labels[l]
            && self.pair.link_gain(ours, theirs) > 0.0
            && !a.links.span(k).zip(&a.links[k]).any(revives)
    }

    /// Of two links, each with its side.
    fn are_equal_leaves(&self, first: (usize, Link), second: (usize, Link)) -> bool {
        let look = |(side, (k, labels)): (usize, Link)| {
            let (graph, k) = (self.pair.graphs[side], k as usize);
            (graph.links[k].len() == 1).then_some((labels, graph.labels[k], graph.loops[k]))
        };
        look(first).is_some_and(|first| Some(first) == look(second))
    }

    fn gain(&self, i: usize, j: usize) -> f64 {
        let [a, b] = self.pair.graphs;
        let kept = |&(k, ours): &Link| {
            self.pair.link_gain(ours, b.between(j, self.partners[0][k as usize]))
        };
        self.pair.pair_gain(i, j) + a.links[i].iter().map(kept).sum::<f64>()
    }

    fn join(&mut self, i: usize, j: usize) {
        self.energy -= self.gain(i, j);
        (self.partners[0][i], self.partners[1][j]) = (j as u32, i as u32);
        self.matched.push(i);
    }

    fn release_last(&mut self) {
        let Some(i) = self.matched.pop() else { return };
        let j = std::mem::replace(&mut self.partners[0][i], UNMATCHED) as usize;
        self.partners[1][j] = UNMATCHED;
        self.energy += self.gain(i, j);
    }

    /// The link to decide next, unless nothing better can grow from here.
    fn choice(&mut self) -> Option<Choice> {
        let ([a, b], mut best) = (self.pair.graphs, None);
        for at in 0..self.matched.len() {
            let source = self.matched[at];
            let theirs = &b.links[self.partners[0][source] as usize];
            self.work += a.links[source].len();
            for (link, &ours) in a.links[source].iter().enumerate() {
                if !self.is_open(0, ours.0) || self.is_given_up[a.links.span(source).start + link] {
                    continue;
                }
                self.work += theirs.len();
                let mut ways = 0;
                for (tried, &other) in theirs.iter().enumerate() {
                    if !self.may_follow(ours, other) {
                        continue;
                    } else if self.are_equal_leaves((0, ours), (1, other)) {
                        self.forget_reached();
                        return Some(Choice {
                            source,
                            link,
                            tried,
                            last: tried + 1,
                            is_forced: true,
                        });
                    }
                    ways += 1;
                    self.reach(0, ours.0);
                    self.reach(1, other.0);
                }
                let rank = (a.links[ours.0 as usize].len().min(2), std::cmp::Reverse(ways));
                if ways > 0 && best.as_ref().is_none_or(|(most, _)| rank > *most) {
                    best = Some((
                        rank,
                        Choice { source, link, tried: 0, last: theirs.len(), is_forced: false },
                    ));
                }
            }
        }
        let least = self.energy - self.most_gain();
        best.filter(|_| least <= self.bracket.cutoff()).map(|best| best.1)
    }

    #[inline]
    fn is_open(&self, side: usize, node: u32) -> bool {
        self.partners[side][node as usize] == UNMATCHED
            && (side == 1 || self.ranks[node as usize] > self.first)
    }

    #[inline]
    fn reach(&mut self, side: usize, node: u32) {
        let (nodes, is_reached) = &mut self.reached[side];
        if !std::mem::replace(&mut is_reached[node as usize], true) {
            nodes.push(node);
        }
    }

    fn forget_reached(&mut self) {
        for (nodes, is_reached) in &mut self.reached {
            nodes.drain(..).for_each(|node| is_reached[node as usize] = false);
        }
    }

    /// What the edges that can be reached on both sides could save, kind by kind.
    fn most_gain(&mut self) -> f64 {
        for side in 0..2 {
            let (links, mut done) = (&self.pair.graphs[side].links, 0);
            while let Some(k) = self.reached[side].0.get(done).map(|&k| k as usize) {
                (done, self.work) = (done + 1, self.work + 1 + links[k].len());
                for at in 0..=links[k].len() {
                    let (kinds, end) =
                        (self.kinds[side][k][at], links[k].get(at).map(|link| link.0));
                    // The other end of a link between free nodes counts the way back.
                    let ways = match end {
                        Some(end) if kinds != [0; 2] && self.is_open(side, end) => {
                            self.reach(side, end);
                            1
                        }
                        Some(end) if self.partners[side][end as usize] == UNMATCHED => 0,
                        Some(_) if side == 0 && self.is_given_up[links.span(k).start + at] => 0,
                        _ => 2,
                    };
                    kinds[..ways].iter().for_each(|&kind| self.counts[kind as usize][side] += 1);
                }
            }
        }
        self.forget_reached();
        self.work += self.counts.len() / 4;
        let kept: u32 = self.counts[1..].iter().map(|&[ours, theirs]| ours.min(theirs)).sum();
        self.counts.fill([0; 2]);
        f64::from(kept) * if self.pair.costs.directed { 2.0 } else { 1.0 }
    }
}
