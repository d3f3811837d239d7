//! Many scans at once. Each is prepared once ([`set`]), and the likest pairs get a glance. What those
//! propose makes groups ([`joining`]), as far as their [`meeting`] bears it out. Only pairs that could join two groups get a closer look, and at
//! the end all poses are fitted together ([`joint`]).

mod joining;
mod joint;
mod meeting;
mod set;
mod tuning;

pub use set::{Proposal, ScanSet};

use std::collections::BTreeMap;

use self::joining::Groups;
use self::set::Look;
use self::tuning::{GLANCES, ROUNDS, SURE, TRIES};
use crate::base::{Matrix, Order, Result, Run, UNMATCHED, or_if_stopped};
use crate::registration::models::Motion;

/// Where a scan belongs.
#[derive(Clone, Copy)]
pub struct Placement {
    /// [`UNMATCHED`] if it stands alone. The largest group is 0.
    pub group: u32,
    /// Onto the first scan of that group, in the clouds' units, and that scan.
    pub motion: Motion,
    pub anchor: usize,
    pub confidence: f64,
}

/// The search for the poses of a set.
pub struct Assembly<'a> {
    set: &'a ScanSet<'a>,
    groups: Groups<'a>,
    likeness: Matrix,
    /// For each pair that has been looked at: how closely, and its best score.
    seen: BTreeMap<[usize; 2], (Look, f64)>,
}

impl<'a> Assembly<'a> {
    pub fn new(set: &'a ScanSet<'a>, run: &Run) -> Result<Self> {
        Ok(Self {
            set,
            groups: Groups::new(set),
            likeness: set.likeness(run)?,
            seen: BTreeMap::new(),
        })
    }

    /// The pairs that get the first glance, the likest first.
    pub fn first_pairs(&self, run: &Run) -> Result<Vec<[usize; 2]>> {
        self.unseen(GLANCES.0 * self.set.count(), run)
    }

    /// Finds the poses, from what a glance has proposed for some of the first pairs. If the job stops,
    /// it gives those that the pairs so far are sure of.
    pub fn finish(
        mut self,
        glances: Vec<([usize; 2], Vec<Proposal>)>,
        run: &Run,
    ) -> Result<Vec<Placement>> {
        glances.iter().for_each(|(pair, proposals)| self.note(*pair, Look::Glance, proposals));
        if !or_if_stopped(self.search(&run.part(0.0, 0.85)).map(|()| true), Some(false))? {
            self.groups.join_unchecked(&run.unstoppable())?;
        }
        or_if_stopped(self.groups.tighten(&run.part(0.85, 1.0)), Some(()))?;
        let Groups { forest, poses, confidence, .. } = self.groups;
        let groups = forest.groups().into_iter().filter(|group| group.len() > 1);

        let mut placements = Vec::from_iter((0..poses.len()).map(Placement::alone));
        for (group, scans) in (0..).zip(groups) {
            let anchor = scans.iter().copied().fold(usize::MAX, usize::min);
            for &scan in scans {
                let Motion { linear, shift } = poses[scan].then(&poses[anchor].inverse());
                let motion = Motion { linear, shift: self.set.spacing * shift };
                let motion = if scan == anchor { Motion::identity() } else { motion };
                placements[scan] =
                    Placement { group, motion, anchor, confidence: confidence[scan] };
            }
        }
        Ok(placements)
    }

    fn search(&mut self, run: &Run) -> Result<()> {
        let (count, quiet) = (self.set.count(), &run.quiet());
        run.report("joining", 0.0);
        self.groups.join(SURE, quiet)?;
        for round in 0..ROUNDS.0 {
            run.report("joining", (round + 1) as f64 / (ROUNDS.0 + 2) as f64);
            for _ in 0..GLANCES.1 {
                self.look_at(&self.unseen(count, quiet)?, Look::Glance, quiet)?;
                self.groups.join(SURE, quiet)?;
            }
            let most = (ROUNDS.1 * count as f64).ceil() as usize;
            self.look_at(&self.promising(Look::Thorough, TRIES, most), Look::Thorough, quiet)?;
            self.groups.tighten(quiet)?;
            self.groups.join(SURE, quiet)?;
        }
        self.groups.tighten(quiet)?;
        self.groups.join(0.0, quiet)?;
        self.look_at(&self.promising(Look::Afresh, 1, count.div_ceil(8)), Look::Afresh, quiet)?;
        self.groups.join(0.0, quiet)
    }

    fn look_at(&mut self, pairs: &[[usize; 2]], look: Look, run: &Run) -> Result<()> {
        let found = run.try_map(pairs.len(), |at| self.set.propose(pairs[at], look, run))?;
        pairs.iter().zip(found).for_each(|(&pair, proposals)| self.note(pair, look, &proposals));
        Ok(())
    }

    fn note(&mut self, pair: [usize; 2], look: Look, proposals: &[Proposal]) {
        self.seen.insert(pair, (look, proposals.first().map_or(f64::NEG_INFINITY, |x| x.score)));
        self.groups.add(pair, proposals);
    }

    /// Up to `most` pairs between groups that have had no glance. The scans take turns to name their likest.
    fn unseen(&self, most: usize, run: &Run) -> Result<Vec<[usize; 2]>> {
        let count = self.set.count();
        let wishes = run.try_map(count, |i| {
            let pairs = (0..count).map(|j| [i.min(j), i.max(j)]);
            let is_open = |pair: &[usize; 2]| {
                self.groups.forest.parts(*pair) && !self.seen.contains_key(pair)
            };
            let mut pairs = Vec::from_iter(pairs.filter(is_open));
            pairs.sort_falling(|&[a, b]| self.likeness[(a, b)]);
            Ok(pairs[..pairs.len().min(2 * GLANCES.0 + 4)].to_vec())
        })?;
        Ok(in_turns(&wishes, most))
    }

    /// Up to `most` pairs between groups that deserve this closer `look`. Each group but the largest
    /// names up to `tries`.
    fn promising(&self, look: Look, tries: usize, most: usize) -> Vec<[usize; 2]> {
        let forest = &self.groups.forest;
        let mut open =
            Vec::from_iter(self.seen.iter().filter(|x| x.1.0 < look && forest.parts(*x.0)));
        open.sort_falling(|x| x.1.1);
        let wishes = |group: &&[usize]| {
            let leads_out =
                |pair: &[usize; 2]| pair.iter().any(|&scan| !forest.parts([scan, group[0]]));
            open.iter().map(|x| *x.0).filter(leads_out).take(tries * group.len().isqrt()).collect()
        };
        in_turns(&Vec::from_iter(forest.groups().iter().skip(1).map(wishes)), most)
    }
}

impl Placement {
    /// That of `scan` in no group.
    pub fn alone(scan: usize) -> Self {
        Self { group: UNMATCHED, motion: Motion::identity(), anchor: scan, confidence: 0.0 }
    }
}

/// Up to `most` distinct pairs: the first of each list of `wishes`, then the second, and so on.
fn in_turns(wishes: &[Vec<[usize; 2]>], most: usize) -> Vec<[usize; 2]> {
    let turns = 0..wishes.iter().map(Vec::len).max().unwrap_or(0);
    let all = turns.flat_map(|turn| wishes.iter().filter_map(move |own| own.get(turn).copied()));
    let mut named = std::collections::HashSet::new();
    all.filter(|&pair| named.insert(pair)).take(most).collect()
}
