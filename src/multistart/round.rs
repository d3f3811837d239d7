//! One round of a race: many starts on one energy, on all threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::{Error, Result, Run};
use crate::descent::{Algorithm, Candidate, Descent, Effort, Start};
use crate::energy::Energy;

/// Starts whose results are held at once.
const BATCH: usize = 4096;

/// Descends from `start(0)` to `start(count − 1)`, and gives the results in that order. If the job
/// stops, those that have no map yet are left out.
pub fn descend_all(
    energy: &dyn Energy,
    effort: Effort,
    count: usize,
    start: impl Fn(usize) -> Start + Sync,
    run: &Run,
) -> Result<Vec<Candidate>> {
    let (algorithm, done) = (Algorithm::for_matching(energy.matching()), AtomicUsize::new(0));
    let mut results: Vec<Result<Option<Candidate>>> = vec![Ok(None); count];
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

/// As [`descend_all`], but gives only the `keep` best, as [`keep_distinct`] picks them.
pub fn best_of(
    energy: &dyn Energy,
    effort: Effort,
    count: usize,
    start: impl Fn(usize) -> Start + Sync,
    (keep, alike): (usize, impl Fn(&[u32], &[u32]) -> bool),
    run: &Run,
) -> Result<Vec<Candidate>> {
    let mut best = Vec::new();
    for first in (0..count).step_by(BATCH).take_while(|_| run.check().is_ok()) {
        let size = BATCH.min(count - first);
        let part = run.part(first as f64 / count as f64, (first + size) as f64 / count as f64);
        best.extend(descend_all(energy, effort, size, |index| start(first + index), &part)?);
        best.sort_by(|x, y| x.cost.total_cmp(&y.cost));
        best = keep_distinct(best, keep, |x, y| alike(&x.map, &y.map));
    }
    Ok(best)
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

/// The best result of `count` starts, descended to a stationary map. `None` if the job stopped
/// before any had a map.
pub fn winner(
    energy: &dyn Energy,
    effort: Effort,
    count: usize,
    start: impl Fn(usize) -> Start + Sync,
    run: &Run,
) -> Result<Option<Candidate>> {
    let effort = if count == 1 { Effort::Exact } else { effort };
    let best = best_of(energy, effort, count, start, (1, |_, _| true), run)?.pop();
    match best {
        Some(best) if effort < Effort::Exact => {
            let again = |_| Start::Map(best.map.clone());
            Ok(descend_all(energy, Effort::Exact, 1, again, &run.quiet())?.pop().or(Some(best)))
        }
        best => Ok(best),
    }
}
