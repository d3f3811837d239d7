//! Work on each node, shared out to the threads in bands.

use crate::base::{Result, Run};

/// Nodes in one task.
const BAND: usize = 256;

/// Runs `task` on the entry of each node, with a state for each thread. It looks for a stop between
/// two bands, so a slow task must look too.
pub fn for_each_node<S, T: Send>(
    entries: &mut [T],
    new_state: impl Fn() -> S + Sync,
    task: impl Fn(&mut S, usize, &mut T) + Sync,
    run: &Run,
) -> Result<()> {
    let mut bands: Vec<_> = entries.chunks_mut(BAND).collect();
    run.for_each_with(&mut bands, new_state, |state, band, entries| {
        if run.check().is_ok() {
            (band * BAND..).zip(entries.iter_mut()).for_each(|(i, entry)| task(state, i, entry));
        }
    });
    run.check()
}
