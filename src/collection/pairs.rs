//! The pairs of a collection, and the one loop over them.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::{Result, Run, invalid, memory};

/// Every [i, j] with j < i < `count`, ordered by i and then j.
pub fn all_pairs(count: usize) -> Result<Vec<[u32; 2]>> {
    let mut pairs = memory::with_capacity(pair_count(count))?;
    pairs.extend((0..count as u32).flat_map(|i| (0..i).map(move |j| [i, j])));
    Ok(pairs)
}

pub fn pair_count(count: usize) -> usize {
    count.saturating_mul(count.saturating_sub(1)) / 2
}

/// Fails unless each of `pairs` names two of `count` `things`.
pub fn require_pairs(pairs: &[[u32; 2]], count: usize, things: &str) -> Result<()> {
    let is_bad = |&[i, j]: &[u32; 2]| i == j || i.max(j) as usize >= count;
    let Some(at) = pairs.iter().position(is_bad) else { return Ok(()) };
    let [i, j] = pairs[at];
    Err(invalid!("pairs{at} is ({i}, {j}), but must be two of {count} {things}"; at = [at], i, j))
}

/// The result of `task` for each of `pairs`, from all threads, and how many were finished.
pub fn for_each_pair<P: Sync, T: Send>(
    pairs: &[P],
    task: impl Fn(&P, &Run) -> Result<T> + Sync,
    run: &Run,
) -> (Result<Vec<T>>, usize) {
    let (done, quiet) = (AtomicUsize::new(0), run.quiet());
    let results = run.try_map(pairs.len(), |at| {
        let result = task(&pairs[at], &quiet)?;
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        run.report("matching pairs", done as f64 / pairs.len() as f64);
        Ok(result)
    });
    (results, done.into_inner())
}
