//! Tabu searches from a population of maps. Each new start keeps what two good maps agree on.

use std::ops::Range;
use std::time::Duration;

use rand::RngExt;
use rand::seq::{SliceRandom, index};

use super::tabu::Tabu;
use crate::base::random::{self, Random};
use crate::base::{Error, Result, Run, UNMATCHED, inverse_map, moved};
use crate::problem::Energy;
use crate::solve::race::{Round, race_once, starts};
use crate::solve::tuning::{BROOD, MEMBERS, STALE_BROODS, STEPS_PER_NODE};
use crate::solve::{Algorithm, Descent, Effort, Scored, Start};

/// Improves on the valid map `first`, for about `steps` exchanges in all or, with `None`, until the
/// job stops. `starts` are the first members.
pub fn evolve(
    (energy, tabu): (&dyn Energy, &Tabu),
    first: Vec<u32>,
    starts: &[Start],
    steps: Option<usize>,
    seed: u64,
    run: &Run,
) -> Result<Vec<u32>> {
    let longest = STEPS_PER_NODE * energy.shape().1;
    let length = steps.map_or(longest, |steps| longest.min(steps / BROOD + 1));
    let mut best = Scored { cost: energy.cost(&first, &run.unstoppable())?, map: first };
    let population = Population {
        energy,
        tabu,
        starts,
        length,
        children: steps.map(|steps| steps.div_ceil(length).next_multiple_of(BROOD)),
        seed,
        watched: (run, run.time_left()),
        best: &mut best,
        total: 0.0,
        stale: 0,
    };
    race_once(population, &run.quiet())?;
    Ok(best.map)
}

/// One endless round, whose leaders are the members.
struct Population<'a> {
    energy: &'a dyn Energy,
    tabu: &'a Tabu,
    starts: &'a [Start],
    /// The exchanges in one search.
    length: usize,
    children: Option<usize>,
    seed: u64,
    /// Where progress goes, and the time that was left at first.
    watched: (&'a Run, Option<Duration>),
    /// The best map of any population so far.
    best: &'a mut Scored,
    /// The sum of the members' costs, and for how many broods it has stayed the same.
    total: f64,
    stale: usize,
}

impl Population<'_> {
    fn child(
        &self,
        index: usize,
        members: &[Scored],
        descent: &mut Descent,
        run: &Run,
    ) -> Result<Scored> {
        let (energy, (n, m)) = (self.energy, self.energy.shape());
        let random = &mut random::stream(self.seed, index as u64);
        let start = match self.starts.get(index) {
            Some(start) => start.clone(),
            None if index == self.starts.len() => Start::Map(self.best.map.clone()),
            None if members.len() < MEMBERS => Start::Map(starts::shuffled(n, m, random)),
            None => Start::Map(cross(members, m, random)),
        };
        let effort = if index < self.starts.len() { Effort::Thorough } else { Effort::Quick };
        let mut map = match start.clone().into_valid_map(energy) {
            Some(map) => map,
            None => descent.run(energy, Algorithm::FrankWolfe, start, effort, run)?.map,
        };
        let owners = inverse_map(&map, m);
        map.extend((0..m as u32).filter(|&j| owners[j as usize] == UNMATCHED));
        map = self.tabu.search(&map, self.length, random, run)?;
        map.truncate(n);
        Ok(Scored { cost: energy.cost(&map, &run.unstoppable())?, map })
    }

    fn report(&self, born: usize) {
        let (run, allowed) = self.watched;
        let by_time =
            allowed.zip(run.time_left()).map(|(all, left)| 1.0 - left.div_duration_f64(all));
        let by_count = self.children.map(|children| born as f64 / children as f64);
        run.report("exchanging pairs", by_count.or(by_time).unwrap_or(0.0));
    }

    fn renew_if_stale(&mut self, members: &mut Vec<Scored>) {
        let total = members.iter().map(|member| member.cost).sum();
        self.stale = if total == self.total && !members.is_empty() { self.stale + 1 } else { 0 };
        self.total = total;
        if self.stale >= STALE_BROODS {
            (self.total, self.stale) = (0.0, 0);
            members.clear();
        }
    }
}

impl Round for Population<'_> {
    type Map = Vec<u32>;
    const BATCH: usize = BROOD;
    const TIES_ARE_ALIKE: bool = true;

    fn starts(&self) -> usize {
        self.children.unwrap_or(usize::MAX)
    }

    fn keep(&self) -> usize {
        MEMBERS
    }

    fn descend(&mut self, born: Range<usize>, members: &mut Vec<Scored>, run: &Run) -> Result<()> {
        self.report(born.start);
        self.renew_if_stale(members);
        let mut brood = vec![Err(Error::Stopped(run.stop_reason())); born.len()];
        run.for_each_with(&mut brood, Descent::default, |descent, at, slot| {
            *slot = self.child(born.start + at, members, descent, run)
        });
        for child in brood.into_iter().filter(|child| !matches!(child, Err(Error::Stopped(_)))) {
            let child = child?;
            if child.cost < self.best.cost {
                self.best.clone_from(&child);
            }
            members.push(child);
        }
        Ok(())
    }

    fn alike(&self, better: &Vec<u32>, worse: &Vec<u32>) -> bool {
        moved(better, worse).count() <= better.len() / 5
    }
}

/// A map that takes each node's target from one of two `members` where it can, and else any.
fn cross(members: &[Scored], m: usize, random: &mut Random) -> Vec<u32> {
    let parents = index::sample(random, members.len(), 2);
    let [x, y] = [0, 1].map(|at| &members[parents.index(at)].map);
    let mut taken = vec![false; m];
    let inherit = |(&x, &y): (&u32, &u32)| {
        let order = if random.random() { [x, y] } else { [y, x] };
        order.into_iter().find(|&j| !std::mem::replace(&mut taken[j as usize], true))
    };
    let inherited: Vec<Option<u32>> = x.iter().zip(y).map(inherit).collect();
    let mut free: Vec<u32> = (0..m as u32).filter(|&j| !taken[j as usize]).collect();
    free.shuffle(random);
    inherited.into_iter().filter_map(|j| j.or_else(|| free.pop())).collect()
}
