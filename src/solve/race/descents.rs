//! The usual round of a race: many descents on one energy, on all threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::rounds::{Round, race_once};
use crate::base::{Error, Result, Run};
use crate::problem::Energy;
use crate::solve::{Algorithm, Descent, Effort, Scored, Start};

/// Descends from `start(0)` to `start(count − 1)`, and gives the results in that order. If the job
/// stops, those that have no map yet are left out.
pub fn descend_all(
    energy: &dyn Energy,
    effort: Effort,
    count: usize,
    start: impl Fn(usize) -> Start + Sync,
    run: &Run,
) -> Result<Vec<Scored>> {
    let (algorithm, done) = (Algorithm::for_matching(energy.matching()), AtomicUsize::new(0));
    let mut results: Vec<Result<Option<Scored>>> = vec![Ok(None); count];
    run.for_each_with(&mut results, Descent::default, |descent, index, result| {
        if run.check().is_ok() {
            *result = match descent.run(energy, algorithm, start(index), effort, run) {
                Err(Error::Stopped(_)) => Ok(None),
                outcome => outcome.map(Some),
            };
            run.report(
                "matching",
                (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / count as f64,
            );
        }
    });
    results.into_iter().filter_map(Result::transpose).collect()
}

/// As [`descend_all`], but gives only the `keep` best that are not `alike`: a race of one round.
pub fn best_of(
    energy: &dyn Energy,
    effort: Effort,
    count: usize,
    start: impl Fn(usize) -> Start + Sync,
    (keep, alike): (usize, impl Fn(&[u32], &[u32]) -> bool),
    run: &Run,
) -> Result<Vec<Scored>> {
    let round = Descents {
        energy,
        effort,
        count,
        start: &start,
        keep,
        alike: &alike,
        ends_on_repeats: false,
    };
    race_once(round, run)
}

struct Descents<'a> {
    energy: &'a dyn Energy,
    effort: Effort,
    count: usize,
    start: &'a (dyn Fn(usize) -> Start + Sync),
    keep: usize,
    alike: &'a dyn Fn(&[u32], &[u32]) -> bool,
    ends_on_repeats: bool,
}

impl Round for Descents<'_> {
    type Map = Vec<u32>;

    fn starts(&self) -> usize {
        self.count
    }

    fn keep(&self) -> usize {
        self.keep
    }

    fn descend(
        &mut self,
        starts: Range<usize>,
        leaders: &mut Vec<Scored>,
        run: &Run,
    ) -> Result<()> {
        let start = |index| (self.start)(starts.start + index);
        leaders.extend(descend_all(self.energy, self.effort, starts.len(), start, run)?);
        Ok(())
    }

    fn alike(&self, better: &Vec<u32>, worse: &Vec<u32>) -> bool {
        (self.alike)(better, worse)
    }

    fn ends_on_repeats(&self) -> bool {
        self.ends_on_repeats
    }
}

/// The best result of `count` starts, descended to a stationary map. With `ends_on_repeats`, the rest
/// are skipped once it has been reached again and again. `None` if the job stopped before any had a map.
pub fn winner(
    energy: &dyn Energy,
    effort: Effort,
    (count, ends_on_repeats): (usize, bool),
    start: impl Fn(usize) -> Start + Sync,
    run: &Run,
) -> Result<Option<Scored>> {
    let (effort, alike) =
        (if count == 1 { Effort::Exact } else { effort }, &|_: &[u32], _: &[u32]| true);
    let round = Descents { energy, effort, count, start: &start, keep: 1, alike, ends_on_repeats };
    match race_once(round, run)?.pop() {
        Some(best) if effort < Effort::Exact => polished(energy, best, run).map(Some),
        best => Ok(best),
    }
}

/// `best`, descended to a map that is stationary in double precision, unless the job stops.
pub fn polished(energy: &dyn Energy, best: Scored, run: &Run) -> Result<Scored> {
    let again = |_| Start::Map(best.map.clone());
    Ok(descend_all(energy, Effort::Exact, 1, again, &run.quiet())?.pop().unwrap_or(best))
}
