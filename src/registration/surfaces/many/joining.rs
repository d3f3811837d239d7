//! From the proposals of pairs to groups of scans with poses. The strongest link between two groups
//! joins them, if the cycles that it closes and the scans that it brings together bear it out.

use std::collections::BTreeMap;

use super::joint::refine;
use super::meeting::Meeting;
use super::set::{Proposal, ScanSet};
use super::tuning::{LOOKS, ODDS, STALE, SURE};
use crate::base::{Order, Result, Run};
use crate::registration::models::Motion;
use crate::solve::race::keep_distinct;
use crate::solve::synchronise::{Forest, Link, Relations, Routes};
use crate::solve::{beyond_chance, confidence, weigh_signs};

/// A proposal between two scans.
struct Candidate {
    pair: [usize; 2],
    proposal: Proposal,
    verdict: Option<Verdict>,
}

/// What a candidate is worth as the link of two groups.
#[derive(Clone, Copy)]
struct Verdict {
    odds: f64,
    /// Between its two scans, as the groups bear it out.
    motion: Motion,
    /// How many pairs of scans the groups then had.
    size: usize,
}

impl Candidate {
    fn odds(&self) -> f64 {
        self.verdict.map_or(self.proposal.odds, |verdict| verdict.odds)
    }

    fn motion(&self) -> Motion {
        self.verdict.map_or(self.proposal.motion, |verdict| verdict.motion)
    }
}

pub struct Groups<'a> {
    set: &'a ScanSet<'a>,
    candidates: Vec<Candidate>,
    /// The best of those for each pair, and for each scan the others that it likely overlaps.
    best: BTreeMap<[usize; 2], Proposal>,
    neighbours: Vec<Vec<usize>>,
    pub forest: Forest,
    /// For each scan, its motion into its group's frame, and the probability that this is right.
    pub poses: Vec<Motion>,
    pub confidence: Vec<f64>,
    /// Whether the poses have been fitted together since groups last joined.
    is_tight: bool,
}

impl<'a> Groups<'a> {
    /// Each scan alone.
    pub fn new(set: &'a ScanSet<'a>) -> Self {
        let count = set.count();
        Self {
            set,
            candidates: Vec::new(),
            best: BTreeMap::new(),
            neighbours: vec![Vec::new(); count],
            forest: Forest::new(count),
            poses: vec![Motion::identity(); count],
            confidence: vec![1.0; count],
            is_tight: true,
        }
    }

    pub fn add(&mut self, pair @ [i, j]: [usize; 2], proposals: &[Proposal]) {
        for &proposal in proposals.iter().filter(|proposal| proposal.odds > LOOKS.0) {
            self.candidates.push(Candidate { pair, proposal, verdict: None });
            let old = self.best.get(&pair).map(|old| old.odds);
            if old.is_none() {
                self.neighbours[i].push(j);
                self.neighbours[j].push(i);
            }
            if old.is_none_or(|old| old < proposal.odds) {
                self.best.insert(pair, proposal);
                self.best
                    .insert([j, i], Proposal { motion: proposal.motion.inverse(), ..proposal });
            }
        }
    }

    /// Joins groups while a link has more log odds than `bar`.
    pub fn join(&mut self, bar: f64, run: &Run) -> Result<()> {
        let hopes = run.try_map(self.candidates.len(), |at| {
            let Candidate { pair, proposal, .. } = &self.candidates[at];
            let support = || Routes::new(self, *pair, &self.neighbours).support(&proposal.motion);
            Ok(self.forest.parts(*pair).then(|| proposal.odds + (support() as f64).ln_1p()))
        })?;
        for (number, hope) in hopes.into_iter().enumerate() {
            let pair = self.candidates[number].pair;
            hope.into_iter().for_each(|hope| {
                self.forest.offer(Link { pair, strength: hope + LOOKS.1, number })
            });
        }
        while let Some(link @ Link { pair, strength, number }) = self.forest.strongest(run)? {
            let size = pair.map(|scan| self.forest.group(scan).len()).iter().product::<usize>();
            let verdict = self.candidates[number].verdict;
            let odds = match verdict.filter(|verdict| (size as f64) < STALE * verdict.size as f64) {
                _ if strength <= bar => continue,
                Some(verdict) => verdict.odds,
                None => self.judge(number, size, run)?,
            };
            if odds < strength {
                self.forest.offer(Link { strength: odds, ..link });
                continue;
            }
            let motion = self.between_groups(number);
            let rivals =
                self.across(pair).filter(|(other, _)| !self.is_same(number, &motion, other));
            let mut rivals = Vec::from_iter(rivals.filter(|rival| rival.1.verdict.is_some()));
            rivals.sort_falling(|x| x.1.odds());
            let rivals = keep_distinct(rivals, usize::MAX, |x, y| self.is_same(number, &x.0, &y.0));
            let probability = confidence(odds, rivals.iter().map(|rival| odds - rival.1.odds()));
            if probability > beyond_chance(bar) {
                self.merge(link, probability);
            }
        }
        Ok(())
    }

    /// Joins groups by the odds of single pairs, for a job that has stopped.
    pub fn join_unchecked(&mut self, run: &Run) -> Result<()> {
        let sure = self.candidates.iter().enumerate().filter(|(_, own)| own.odds() > SURE);
        for (number, own) in sure {
            self.forest.offer(Link { pair: own.pair, strength: own.odds(), number });
        }
        while let Some(link) = self.forest.strongest(run)? {
            // The others are hopes, left by a search that was cut short.
            if link.strength > SURE && link.strength == self.candidates[link.number].odds() {
                self.merge(link, beyond_chance(link.strength));
            }
        }
        Ok(())
    }

    /// Fits the poses of each group together, on the likely pairs that break no cycle.
    pub fn tighten(&mut self, run: &Run) -> Result<()> {
        if std::mem::replace(&mut self.is_tight, true) {
            return Ok(());
        }
        let agrees = |own @ &&Candidate { pair: pair @ [i, j], .. }: &&Candidate| {
            let posed = self.poses[i].then(&self.poses[j].inverse());
            own.odds() > 0.0
                && !self.forest.parts(pair)
                && self.agree(pair, [&posed, &own.motion()])
        };
        let links = self.candidates.iter().filter(agrees).map(|own| (own.pair, Some(own.motion())));
        refine(self.set, &self.forest.groups(), &Vec::from_iter(links), &mut self.poses, run)
    }

    /// The motion that a candidate gives from the frame of its first scan's group to that of its second's.
    fn between_groups(&self, number: usize) -> Motion {
        self.framed(&self.candidates[number])
    }

    fn framed(&self, own @ Candidate { pair: [i, j], .. }: &Candidate) -> Motion {
        self.poses[*i].inverse().then(&own.motion()).then(&self.poses[*j])
    }

    /// All candidates between the groups of `pair`, each with its motion from the first to the second.
    fn across(&self, [i, j]: [usize; 2]) -> impl Iterator<Item = (Motion, &Candidate)> {
        let joins = |[a, b]: [usize; 2], [i, j]: [usize; 2]| {
            !self.forest.parts([a, i]) && !self.forest.parts([b, j])
        };
        self.candidates.iter().filter_map(move |other| match joins(other.pair, [i, j]) {
            true => Some((self.framed(other), other)),
            false => joins(other.pair, [j, i]).then(|| (self.framed(other).inverse(), other)),
        })
    }

    /// Whether two motions between the groups of a candidate are one answer at its first scan.
    fn is_same(&self, number: usize, first: &Motion, second: &Motion) -> bool {
        let scan = self.candidates[number].pair[0];
        self.set.are_alike(scan, [&self.poses[scan].then(first), &self.poses[scan].then(second)])
    }

    /// Sets and gives the log odds of a candidate as the link of its groups, which have `size` pairs.
    fn judge(&mut self, number: usize, size: usize, run: &Run) -> Result<f64> {
        let Candidate { pair: pair @ [i, j], proposal, .. } = self.candidates[number];
        let start = self.poses[i].inverse().then(&proposal.motion).then(&self.poses[j]);
        let groups = pair.map(|scan| self.forest.group(scan));
        let Meeting { motion, overlap } =
            Meeting::new(self.set, &self.poses, groups, (pair, start), run)?;
        let mut backers = BTreeMap::from([(pair, proposal.odds)]);
        for (_, own) in self.across(pair).filter(|other| self.is_same(number, &motion, &other.0)) {
            let odds = backers.entry(own.pair).or_insert(own.proposal.odds);
            *odds = odds.max(own.proposal.odds);
        }
        let best = backers.values().copied().fold(f64::MIN, f64::max);
        let signs =
            [1.0, best, (backers.len() as f64).ln(), overlap.clearance().ln(), overlap.explained];
        let odds = weigh_signs(signs, ODDS);
        let motion = self.poses[i].then(&motion).then(&self.poses[j].inverse());
        self.candidates[number].verdict = Some(Verdict { odds, motion, size });
        Ok(odds)
    }

    /// The smaller group moves into the frame of the larger, and is right there with this `probability`.
    fn merge(&mut self, link: Link, probability: f64) {
        let (mut motion, mut groups) =
            (self.between_groups(link.number), link.pair.map(|x| self.forest.group(x)));
        if groups[0].len() > groups[1].len() {
            (motion, groups) = (motion.inverse(), [groups[1], groups[0]]);
        }
        for &scan in groups[0] {
            self.poses[scan] = self.poses[scan].then(&motion);
            self.confidence[scan] *= probability;
        }
        if let [alone] = groups[1] {
            self.confidence[*alone] = probability;
        }
        self.forest.join(link);
        self.is_tight = false;
    }
}

impl Relations for Groups<'_> {
    type Relation = Motion;

    fn through(&self, [i, j]: [usize; 2], middle: usize) -> Option<Motion> {
        Some(self.best.get(&[i, middle])?.motion.then(&self.best.get(&[middle, j])?.motion))
    }

    fn agree(&self, [i, _]: [usize; 2], both: [&Motion; 2]) -> bool {
        self.set.are_alike(i, both)
    }
}
