//! The loop: try starts in batches, rank what they reach, keep the best that differ, and let those
//! start the next round.

use std::ops::Range;

use crate::base::{Error, Order, Result, Run, or_if_stopped};
use crate::solve::Scored;
use crate::solve::tuning::REPEATS;

/// Two descents that reach one map sum its cost in other orders.
const SAME_COST: f64 = 1e-12;

/// What a job plugs into [`race`]: one round's starts, and how they are improved and compared.
pub trait Round {
    /// What a start leads to: a map, or anything that stands for one, such as a motion.
    type Map;

    /// Starts whose results are held at once, between two rankings.
    const BATCH: usize = 4096;

    /// Whether maps of equal cost are one answer, as symmetric ones are.
    const TIES_ARE_ALIKE: bool = false;

    /// The number of starts.
    fn starts(&self) -> usize;

    /// The most maps that survive.
    fn keep(&self) -> usize;

    /// Improves and scores a batch of `starts`, and adds the results to the round's `leaders`,
    /// which come in ranked. What it has added counts even if the job then stops.
    fn descend(
        &mut self,
        starts: Range<usize>,
        leaders: &mut Vec<Scored<Self::Map>>,
        run: &Run,
    ) -> Result<()>;

    /// Whether two maps are one answer, so that only the better survives.
    fn alike(&self, better: &Self::Map, worse: &Self::Map) -> bool;

    /// Whether the round may end once its best map has been reached again and again.
    fn ends_on_repeats(&self) -> bool {
        false
    }

    /// Whether the remaining starts can be skipped.
    fn is_settled(&self, _leaders: &[Scored<Self::Map>]) -> bool {
        false
    }
}

/// The outcome of a race.
pub struct Standings<M> {
    /// Distinct maps, the best first. Empty if no start led to one before the job stopped.
    pub leaders: Vec<Scored<M>>,
    /// The round that they come from. If the job stopped, it is the last that has any.
    pub round: usize,
}

/// Runs `rounds` rounds. `prepare` makes each from its number and the survivors of the one before.
/// A stop is no error: it ends the race where it stands.
pub fn race<R: Round>(
    rounds: usize,
    mut prepare: impl FnMut(usize, &[Scored<R::Map>], &Run) -> Result<R>,
    run: &Run,
) -> Result<Standings<R::Map>> {
    let mut standings = Standings { leaders: Vec::new(), round: 0 };
    for round in 0..rounds {
        let part = share(run, round..round + 1, rounds);
        let mut leaders = Vec::new();
        let outcome = prepare(round, &standings.leaders, &part)
            .and_then(|prepared| run_round(prepared, &mut leaders, &part));
        if !leaders.is_empty() {
            standings = Standings { leaders, round };
        }
        match outcome {
            Err(Error::Stopped(_)) => break,
            outcome => outcome?,
        }
    }
    Ok(standings)
}

/// The leaders of a race of one round.
pub fn race_once<R: Round>(round: R, run: &Run) -> Result<Vec<Scored<R::Map>>> {
    let mut leaders = Vec::new();
    or_if_stopped(run_round(round, &mut leaders, run), Some(()))?;
    Ok(leaders)
}

fn run_round<R: Round>(mut round: R, leaders: &mut Vec<Scored<R::Map>>, run: &Run) -> Result<()> {
    let count = round.starts();
    let size = if round.ends_on_repeats() { 4 * REPEATS } else { R::BATCH };
    let (mut record, mut repeats) = (f64::INFINITY, 0);
    for first in (0..count).step_by(size) {
        let (batch, known) = (first..count.min(first.saturating_add(size)), leaders.len());
        let outcome = round.descend(batch.clone(), leaders, &share(run, batch, count));
        for cost in leaders.iter().skip(known).map(|found| found.cost) {
            if (cost - record).abs() <= SAME_COST * cost.abs() {
                repeats += 1;
            } else if cost < record {
                (record, repeats) = (cost, 1);
            }
        }
        leaders.sort_rising(|x| x.cost);
        let alike = |x: &Scored<R::Map>, y: &Scored<R::Map>| {
            (R::TIES_ARE_ALIKE && x.cost == y.cost) || round.alike(&x.map, &y.map)
        };
        *leaders = keep_distinct(std::mem::take(leaders), round.keep(), alike);
        outcome?;
        run.check()?;
        if round.is_settled(leaders) || (round.ends_on_repeats() && repeats >= REPEATS) {
            break;
        }
    }
    Ok(())
}

/// The handle that reports on `steps` of `count`.
fn share(run: &Run, steps: Range<usize>, count: usize) -> Run {
    run.part(steps.start as f64 / count as f64, steps.end as f64 / count as f64)
}

/// The first `keep` of `ranked` that are not `alike` to an earlier one that was kept.
pub fn keep_distinct<T>(ranked: Vec<T>, keep: usize, alike: impl Fn(&T, &T) -> bool) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for candidate in ranked {
        if kept.len() < keep && !kept.iter().any(|earlier| alike(earlier, &candidate)) {
            kept.push(candidate);
        }
    }
    kept
}
