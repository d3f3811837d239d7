//! The spanning forest of the strongest links, by Kruskal's algorithm.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::base::{Order, Result, Run, memory};

/// A link between two inputs. Of two that are equally strong, the lower number comes first.
#[derive(Clone, Copy)]
pub struct Link {
    pub pair: [usize; 2],
    pub strength: f64,
    /// What the caller knows it by.
    pub number: usize,
}

impl Ord for Link {
    fn cmp(&self, other: &Self) -> Ordering {
        self.strength.total_cmp(&other.strength).then(other.number.cmp(&self.number))
    }
}

impl PartialOrd for Link {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Link {}

/// Inputs in groups, each of which hangs together by a tree of links.
pub struct Forest {
    waiting: BinaryHeap<Link>,
    /// For each input, the one that stands for its group. That one has the members.
    heads: Vec<usize>,
    members: Vec<Vec<usize>>,
    /// The links of the trees that start at each input.
    branches: Vec<Vec<Link>>,
}

impl Forest {
    /// Each of `count` inputs alone.
    pub fn new(count: usize) -> Self {
        Self {
            waiting: BinaryHeap::new(),
            heads: (0..count).collect(),
            members: (0..count).map(|input| vec![input]).collect(),
            branches: vec![Vec::new(); count],
        }
    }

    /// That of `links`, each a pair with its strength, and numbered in their order.
    pub fn of(
        count: usize,
        links: impl ExactSizeIterator<Item = ([usize; 2], f64)>,
        run: &Run,
    ) -> Result<Self> {
        let mut forest =
            Self { waiting: memory::with_capacity(links.len())?.into(), ..Self::new(count) };
        for (number, (pair, strength)) in links.enumerate() {
            run.check_at(number)?;
            forest.offer(Link { pair, strength, number });
        }
        while let Some(link) = forest.strongest(run)? {
            forest.join(link);
        }
        Ok(forest)
    }

    pub fn offer(&mut self, link: Link) {
        self.waiting.push(link);
    }

    /// Takes the strongest of the offered links that lead from one group to another.
    pub fn strongest(&mut self, run: &Run) -> Result<Option<Link>> {
        while let Some(link) = self.waiting.pop() {
            run.check_at(self.waiting.len())?;
            if self.parts(link.pair) {
                return Ok(Some(link));
            }
        }
        Ok(None)
    }

    /// Makes one group of the two that `link` leads between.
    pub fn join(&mut self, link @ Link { pair: [i, j], .. }: Link) {
        let mut heads = [self.heads[i], self.heads[j]];
        heads.sort_rising(|&head| self.members[head].len());
        let moved = std::mem::take(&mut self.members[heads[0]]);
        moved.iter().for_each(|&input| self.heads[input] = heads[1]);
        self.members[heads[1]].extend(moved);
        self.branches[i].push(link);
        self.branches[j].push(Link { pair: [j, i], ..link });
    }

    /// Whether two inputs are of different groups.
    pub fn parts(&self, [i, j]: [usize; 2]) -> bool {
        self.heads[i] != self.heads[j]
    }

    /// The group of `input`.
    pub fn group(&self, input: usize) -> &[usize] {
        &self.members[self.heads[input]]
    }

    /// All groups, the largest first.
    pub fn groups(&self) -> Vec<&[usize]> {
        let mut groups = Vec::from_iter(self.members.iter().map(Vec::as_slice));
        groups.retain(|group| !group.is_empty());
        groups.sort_by_key(|group| (usize::MAX - group.len(), group.iter().min()));
        groups
    }

    /// The links of the tree of `root`, each from a parent to its child. Next is always the strongest
    /// that starts at an input already reached.
    pub fn outward(&self, root: usize) -> Vec<Link> {
        let mut front = BinaryHeap::from(self.branches.get(root).cloned().unwrap_or_default());
        let mut links = Vec::new();
        while let Some(link @ Link { pair: [parent, child], .. }) = front.pop() {
            front.extend(self.branches[child].iter().filter(|next| next.pair[1] != parent));
            links.push(link);
        }
        links
    }
}
