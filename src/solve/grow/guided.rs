//! Growth on sparse terms, led by the beliefs of the relaxation: a region of the map is taken out on
//! both sides and grown again, over and over (ruin and recreate).

use crate::base::{BucketQueue, Lists, Result, Run, UNMATCHED, random};
use crate::problem::{HeldPairs, Terms};
use crate::solve::tuning::{OFFER_WEIGHTS, REGROWTH_HEAT, RUINED_NODES, SEED_SPREAD, SUITORS};

pub struct Regrowth<'a> {
    terms: &'a Terms,
    unit: f64,
    /// The temperature of the Metropolis steps.
    heat: f32,
    map: HeldPairs<'a>,
    /// What the beliefs say for each pair.
    priors: Vec<f32>,
    /// The pairs at which regions begin, each as often as it is likely.
    seeds: Vec<u32>,
    /// The sources and then the exclusive targets, each with those that share a term with it.
    neighbours: Lists<u32>,
    /// The pairs of each source and then of each target, the likeliest first.
    pairs: Lists<u32>,
    /// Pairs, each with its rank among those of its source if no held pair has offered it.
    offers: BucketQueue<(u32, u32)>,
    /// The step in which each source last made offers.
    visits: Vec<u32>,
    steps: u32,
    region: Vec<u32>,
    is_in_region: Vec<bool>,
    random: u64,
}

impl<'a> Regrowth<'a> {
    /// `beliefs` and their `temperature` are in `unit`s.
    pub fn new(
        terms: &'a Terms,
        unit: f64,
        (beliefs, temperature): (&[f32], f32),
        seed: u64,
        run: &Run,
    ) -> Result<Self> {
        let (n, m) = (terms.sources(), terms.exclusive);
        let real = || (0..).zip(&terms.pairs).filter(|(_, pair)| pair.1 != UNMATCHED);
        let likeliest_first =
            |&pair: &u32| (std::cmp::Reverse((beliefs[pair as usize] * 1e6) as i64), pair);
        let ends = |(pair, &(i, j, _)): (u32, &(u32, u32, f64))| {
            [(i, pair), (j + n as u32, pair)]
                .into_iter()
                .filter(move |end| (end.0 as usize) < n + m)
        };
        let pairs =
            Lists::group(n + m, || real().flat_map(ends), run)?.sorted_by(likeliest_first, run)?;
        let mut seen = vec![usize::MAX; n + m];
        let around = |node: usize, list: &mut Vec<u32>| {
            for term in pairs[node].iter().flat_map(|&pair| &terms.terms[pair as usize]) {
                let (k, l, _) = terms.pairs[term.0 as usize];
                let other = if node < n { k as usize } else { n + l as usize };
                if other < n + m && std::mem::replace(&mut seen[other], node) != node {
                    list.push(other as u32);
                }
            }
        };
        let neighbours = Lists::from_fn(n + m, around, run)?;

        let likelihood =
            |pair: u32| (beliefs[pair as usize] / (SEED_SPREAD * temperature)).exp() as f64;
        let spacing = real().map(|(pair, _)| likelihood(pair)).sum::<f64>() / (32 * n) as f64;
        let (mut seeds, mut sum) = (Vec::new(), 0.0);
        for (pair, _) in real().filter(|_| spacing > 0.0) {
            sum += likelihood(pair) / spacing;
            seeds.resize(sum as usize, pair);
        }
        Ok(Self {
            terms,
            unit,
            heat: REGROWTH_HEAT.0 * (REGROWTH_HEAT.1 / n as f32).min(1.0),
            map: HeldPairs::new(terms, unit),
            priors: beliefs.iter().map(|belief| OFFER_WEIGHTS[0] * belief).collect(),
            seeds,
            neighbours,
            pairs,
            offers: BucketQueue::default(),
            visits: vec![0; n],
            steps: 0,
            region: Vec::new(),
            is_in_region: vec![false; n + m],
            random: random::mix(seed ^ 1) | 1,
        })
    }

    /// Begins at the listed pairs of `start`, and grows the rest.
    pub fn begin(&mut self, start: &[u32]) -> &HeldPairs<'a> {
        let n = self.terms.sources();
        (0..n).for_each(|i| self.map.release(i));
        for pair in start
            .iter()
            .enumerate()
            .filter(|pair| *pair.1 != UNMATCHED)
            .filter_map(|(i, &j)| self.terms.find(i, j))
        {
            self.map.join(pair);
        }
        self.map.release_unsupported();
        self.steps += 1;
        (0..n).for_each(|i| self.visit(i));
        self.grow();
        &self.map
    }

    /// Grows one region again, and keeps it as a Metropolis step would.
    pub fn step(&mut self) -> &HeldPairs<'a> {
        let draw = (self.uniform() * self.seeds.len() as f32) as usize;
        let Some(&seed) = self.seeds.get(draw) else { return &self.map };
        let ((i, j, _), n) = (self.terms.pairs[seed as usize], self.terms.sources());
        self.map.commit();
        let least = self.map.gain + self.unit * f64::from(self.heat * self.uniform().ln());
        let size = 1 + (self.uniform() * RUINED_NODES) as usize;
        self.ruin(i, size);
        if (j as usize) < self.terms.exclusive {
            self.ruin(n as u32 + j, size);
        }
        self.map.release_stranded();
        let released = self.map.changes.len();
        if self.is_promising(seed as usize) {
            self.map.join(seed as usize);
        }
        self.steps += 1;
        self.visit(i as usize);
        for at in 0..released {
            let (i, j, _) = self.terms.pairs[self.map.changes[at] as usize];
            self.visit(i as usize);
            self.visit_around(i as usize);
            if (j as usize) < self.terms.exclusive {
                self.visit_around(n + j as usize);
                for at in 0..self.pairs[n + j as usize].len().min(SUITORS) {
                    let k = self.terms.pairs[self.pairs[n + j as usize][at] as usize].0;
                    if !self.map.is_matched(k) {
                        self.visit(k as usize);
                    }
                }
            }
        }
        self.grow();
        if self.map.gain < least {
            self.map.undo();
        }
        &self.map
    }

    /// Releases `size` nodes around `centre`, and the leaves that hang on them.
    fn ruin(&mut self, centre: u32, size: usize) {
        let mut done = 0;
        self.region.push(centre);
        self.is_in_region[centre as usize] = true;
        while done < self.region.len().min(size) {
            let next = done + (self.uniform() * (self.region.len() - done) as f32) as usize;
            self.region.swap(done, next);
            let node = self.region[done] as usize;
            self.map.release(node);
            done += 1;
            for &other in &self.neighbours[node] {
                if self.neighbours[other as usize].len() == 1 {
                    self.map.release(other as usize);
                } else if !std::mem::replace(&mut self.is_in_region[other as usize], true) {
                    self.region.push(other);
                }
            }
        }
        self.region.drain(..).for_each(|node| self.is_in_region[node as usize] = false);
    }

    /// Visits the sources that hold the neighbours of a node.
    fn visit_around(&mut self, node: usize) {
        for at in 0..self.neighbours[node].len() {
            let i = self.map.holder(self.neighbours[node][at] as usize);
            if i != UNMATCHED {
                self.visit(i as usize);
            }
        }
    }

    /// A matched source offers the pairs that it supports, and a free one its likeliest.
    #[inline]
    fn visit(&mut self, i: usize) {
        if std::mem::replace(&mut self.visits[i], self.steps) == self.steps {
            return;
        }
        match self.map.pair(i) {
            Some(pair) => self.offer_around(pair),
            None => self.offer_from(i, 0),
        }
    }

    /// Takes the best offer, until there is none.
    fn grow(&mut self) {
        while let Some((pair, rank)) = self.offers.pop() {
            let (pair, i) = (pair as usize, self.terms.pairs[pair as usize].0);
            if self.is_promising(pair) {
                self.map.join(pair);
                self.offer_around(pair);
            } else if rank != UNMATCHED && !self.map.is_matched(i) {
                let is_free = |&k: &u32| !self.map.is_matched(k);
                if self.map.gains_alone[i as usize]
                    || self.neighbours[i as usize].iter().any(is_free)
                {
                    self.offer_from(i as usize, rank as usize + 1);
                }
            }
        }
    }

    #[inline]
    fn offer_around(&mut self, pair: usize) {
        for &(other, _) in &self.terms.terms[pair] {
            if self.map.is_free(other as usize) {
                let support = (self.map.supports[other as usize] * self.unit.recip()) as f32;
                self.offer(other, OFFER_WEIGHTS[1] * support, UNMATCHED);
            }
        }
    }

    /// Offers the likeliest free pair of source `i`, from this `rank` on.
    #[inline]
    fn offer_from(&mut self, i: usize, rank: usize) {
        let mut pairs = self.pairs[i].iter().zip(0..).skip(rank);
        if let Some((&pair, rank)) = pairs.find(|pair| self.map.is_free(*pair.0 as usize)) {
            self.offer(pair, 0.0, rank);
        }
    }

    #[inline]
    fn offer(&mut self, pair: u32, bonus: f32, rank: u32) {
        let score = self.priors[pair as usize] + bonus + OFFER_WEIGHTS[2] * self.uniform();
        self.offers.push((32.0 * (score + 8.0)) as usize, (pair, rank));
    }

    /// Whether a pair is free and gains, now or with one more.
    #[inline]
    fn is_promising(&self, pair: usize) -> bool {
        if !self.map.is_free(pair) {
            return false;
        }
        let lack = self.map.rounding - self.map.worth(pair);
        let makes_up =
            |&(other, gain): &(u32, f64)| gain > lack && self.map.is_free(other as usize);
        lack < 0.0 || self.terms.terms[pair].iter().any(makes_up)
    }

    /// From 0 to 1. A step draws hundreds, so this is a bare xorshift.
    #[inline]
    fn uniform(&mut self) -> f32 {
        self.random ^= self.random << 7;
        self.random ^= self.random >> 9;
        (self.random.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 41) as f32 / (1 << 23) as f32
    }
}
