//! One row of the gradient A·X·B for a sparse X: each matched neighbour of a source is a witness
//! for the neighbours of its own target.

use super::graph::{Weights, agreement};
use super::pair::Network;
use crate::base::UNMATCHED;
use crate::problem::tuning::{NAMING, WINDOW};

/// A source's target, or [`UNMATCHED`], and the weight of that pair.
type Witness = (u32, f32);

/// A target, its entry of the gradient, and how it ranks.
#[derive(Clone, Copy)]
pub struct Supported {
    pub target: u32,
    pub support: f32,
    pub rank: f32,
}

/// A hub's support, which went only to its neighbours from `seen[0]` to `seen[1]`.
struct Windowed {
    hub: u32,
    link: Weights,
    weight: f32,
    seen: [u32; 2],
}

/// The room for summing a row. It is all zeros between two rows.
pub struct GradientRow<'a> {
    network: &'a Network<'a>,
    support: Vec<f32>,
    touched: Vec<u32>,
    windowed: Vec<Windowed>,
    best: Vec<Supported>,
}

impl<'a> GradientRow<'a> {
    pub fn new(network: &'a Network) -> Self {
        let support = vec![0.0; network.target.nodes()];
        Self { network, support, touched: Vec::new(), windowed: Vec::new(), best: Vec::new() }
    }

    /// One entry of the gradient.
    pub fn entry(
        network: &Network,
        (i, j): (usize, u32),
        witness: impl Fn(usize) -> Witness,
    ) -> f32 {
        let support = |(k, link)| {
            let (l, weight) = Some(witness(k)).filter(|witness| witness.0 != UNMATCHED)?;
            Some(weight * agreement(link, network.target.between(j as usize, l)?))
        };
        network.source.of(i).filter_map(support).sum()
    }

    /// The `count` targets of source `i` that `rank` puts first, and the `standing` ones, with their
    /// support. `witness` gives each neighbour's pair. A rank of 0 is out. With `few_name`,
    /// every witness is treated as a hub.
    pub fn best(
        &mut self,
        i: usize,
        witness: impl Fn(usize) -> Witness,
        (count, rank): (usize, impl Fn(u32, f32) -> f32),
        standing: impl IntoIterator<Item = u32>,
        few_name: bool,
    ) -> &mut Vec<Supported> {
        let (network @ Network { source, target, .. }, mut peer) = (self.network, None);
        // The lightest neighbours come first. Once they have named enough targets, a hub only votes on those.
        let mut heard = 0.0;
        for (&k, at) in source.ends(i).iter().zip(source.span(i)).rev() {
            let ((l, weight), link) = (witness(k as usize), source.weights(at));
            if l == UNMATCHED {
                continue;
            } else if heard >= NAMING.0 && (few_name || target.degree(l as usize) > NAMING.1) {
                self.windowed.push(Windowed { hub: l, link, weight, seen: [UNMATCHED, 0] });
            } else {
                let peer = || *peer.get_or_insert_with(|| target.peer(source, i, source.degree(i)));
                self.add(l, link, weight, peer);
            }
            heard += weight;
        }
        let Self { support, touched, best, .. } = self;
        let supported = |target: u32| {
            let support = support[target as usize];
            Supported { target, support, rank: rank(target, support.max(1e-6)) }
        };
        let running = network.listed(i).unwrap_or(touched);
        best.clear();
        best.extend(running.iter().map(|&j| supported(j)).filter(|entry| entry.rank > 0.0));
        keep_first(best, count);
        for j in standing {
            if best.iter().all(|entry| entry.target != j) {
                best.push(supported(j));
            }
        }
        best.retain(|entry| network.is_open(i, entry.target));
        touched.drain(..).for_each(|j| support[j as usize] = 0.0);
        self.add_beyond_windows();
        &mut self.best
    }

    #[inline]
    fn add(&mut self, l: u32, link: Weights, weight: f32, peer: impl FnOnce() -> u32) {
        let target = &self.network.target;
        let (mut ends, mut first) = (target.ends(l as usize), target.span(l as usize).start);
        if ends.len() > WINDOW {
            let peer = peer();
            let centre = ends.partition_point(|&j| j < peer);
            let skipped = centre.saturating_sub(WINDOW / 2).min(ends.len() - WINDOW);
            (ends, first) = (&ends[skipped..][..WINDOW], first + skipped);
            self.windowed.push(Windowed {
                hub: l,
                link,
                weight,
                seen: [ends[0], ends[WINDOW - 1]],
            });
        }
        // Seen from the witness's target, the link points the other way.
        let back = [link[1], link[0]];
        let plain = weight * agreement(back, [1.0; 2]);
        // Every target is written down, and only a new one stays: a branch here would often miss.
        let mut known = self.touched.len();
        self.touched.resize(known + ends.len(), 0);
        for (at, &j) in ends.iter().enumerate() {
            let support = &mut self.support[j as usize];
            self.touched[known] = j;
            known += usize::from(*support == 0.0);
            *support += if target.is_plain() {
                plain
            } else {
                weight * agreement(back, target.weights(first + at))
            };
        }
        self.touched.truncate(known);
    }

    fn add_beyond_windows(&mut self) {
        for Supported { target: j, support, .. } in &mut self.best {
            for hub in self.windowed.iter().filter(|hub| *j < hub.seen[0] || *j > hub.seen[1]) {
                let link = self.network.target.between(*j as usize, hub.hub);
                *support += link.map_or(0.0, |link| hub.weight * agreement(hub.link, link));
            }
        }
        self.windowed.clear();
    }
}

/// Keeps the `count` of highest rank, in no order.
pub fn keep_first(entries: &mut Vec<Supported>, count: usize) {
    if entries.len() > count {
        entries.select_nth_unstable_by(count, |x, y| y.rank.total_cmp(&x.rank));
        entries.truncate(count);
    }
}
