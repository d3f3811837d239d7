//! One row of the gradient A·X·B: each matched neighbour of a source votes for the neighbours of
//! its own target.

use super::links::{Weights, agreement};
use super::sides::GraphSides;
use super::tuning::WINDOW;
use crate::base::UNMATCHED;

/// A source's target, or [`UNMATCHED`], and the strength of its vote.
pub type Voter = (u32, f32);

/// A target, its votes, and how it ranks.
#[derive(Clone, Copy)]
pub struct Nominee {
    pub target: u32,
    pub votes: f32,
    pub rank: f32,
}

/// A hub's vote, which was cast only for its neighbours from `seen[0]` to `seen[1]`.
struct CutVote {
    hub: u32,
    link: Weights,
    strength: f32,
    seen: [u32; 2],
}

/// The room for counting. It is all zeros between two counts.
pub struct Ballot<'a> {
    sides: &'a GraphSides,
    votes: Vec<f32>,
    voted_for: Vec<u32>,
    cut: Vec<CutVote>,
    nominees: Vec<Nominee>,
}

impl<'a> Ballot<'a> {
    pub fn new(sides: &'a GraphSides) -> Self {
        let votes = vec![0.0; sides.target.nodes()];
        Self { sides, votes, voted_for: Vec::new(), cut: Vec::new(), nominees: Vec::new() }
    }

    /// The `count` targets of source `i` that `rank` puts first, and the `standing` ones, with their
    /// votes. `voter` gives each neighbour's. A rank of 0 is out.
    pub fn count(
        &mut self,
        i: usize,
        voter: impl Fn(usize) -> Voter,
        (count, rank): (usize, impl Fn(u32, f32) -> f32),
        standing: impl IntoIterator<Item = u32>,
    ) -> &mut Vec<Nominee> {
        let (sides, mut peer) = (self.sides, None);
        for (k, link) in sides.source.of(i) {
            let (l, strength) = voter(k);
            if l != UNMATCHED {
                self.cast(l, link, strength, || *peer.get_or_insert_with(|| sides.peer(i)));
            }
        }
        let Self { votes, voted_for, nominees, .. } = self;
        let nominee = |target: u32| {
            let votes = votes[target as usize];
            Nominee { target, votes, rank: rank(target, votes.max(1e-6)) }
        };
        let running = sides.listed(i).unwrap_or(voted_for);
        nominees.clear();
        nominees.extend(running.iter().map(|&j| nominee(j)).filter(|nominee| nominee.rank > 0.0));
        keep_first(nominees, count);
        for j in standing {
            if nominees.iter().all(|nominee| nominee.target != j) {
                nominees.push(nominee(j));
            }
        }
        nominees.retain(|nominee| sides.is_open(i, nominee.target));
        voted_for.drain(..).for_each(|j| votes[j as usize] = 0.0);
        self.add_cut_votes();
        &mut self.nominees
    }

    #[inline]
    fn cast(&mut self, l: u32, link: Weights, strength: f32, peer: impl FnOnce() -> u32) {
        let target = &self.sides.target;
        let (mut ends, mut first) = (target.ends(l as usize), target.span(l as usize).start);
        if ends.len() > WINDOW {
            let peer = peer();
            let centre = ends.partition_point(|&j| j < peer);
            let skipped = centre.saturating_sub(WINDOW / 2).min(ends.len() - WINDOW);
            (ends, first) = (&ends[skipped..][..WINDOW], first + skipped);
            self.cut.push(CutVote { hub: l, link, strength, seen: [ends[0], ends[WINDOW - 1]] });
        }
        // Seen from the voter's target, the link points the other way.
        let back = [link[1], link[0]];
        let plain = strength * agreement(back, [1.0; 2]);
        // Every target is written down, and only a new one stays: a branch here would often miss.
        let mut known = self.voted_for.len();
        self.voted_for.resize(known + ends.len(), 0);
        for (at, &j) in ends.iter().enumerate() {
            let votes = &mut self.votes[j as usize];
            self.voted_for[known] = j;
            known += usize::from(*votes == 0.0);
            *votes += if target.is_plain() {
                plain
            } else {
                strength * agreement(back, target.weights(first + at))
            };
        }
        self.voted_for.truncate(known);
    }

    fn add_cut_votes(&mut self) {
        for Nominee { target: j, votes, .. } in &mut self.nominees {
            for vote in self.cut.iter().filter(|vote| *j < vote.seen[0] || *j > vote.seen[1]) {
                let link = self.sides.target.between(*j as usize, vote.hub);
                *votes += link.map_or(0.0, |link| vote.strength * agreement(vote.link, link));
            }
        }
        self.cut.clear();
    }
}

/// The votes for one pair.
pub fn votes_for(sides: &GraphSides, (i, j): (usize, u32), voter: impl Fn(usize) -> Voter) -> f32 {
    let vote = |(k, link)| {
        let (l, strength) = Some(voter(k)).filter(|voter| voter.0 != UNMATCHED)?;
        Some(strength * agreement(link, sides.target.between(j as usize, l)?))
    };
    sides.source.of(i).filter_map(vote).sum()
}

/// Keeps the `count` of highest rank, in no order.
pub fn keep_first(nominees: &mut Vec<Nominee>, count: usize) {
    if nominees.len() > count {
        nominees.select_nth_unstable_by(count, |x, y| y.rank.total_cmp(&x.rank));
        nominees.truncate(count);
    }
}
