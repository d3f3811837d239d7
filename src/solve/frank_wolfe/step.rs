//! What a full step of Frank-Wolfe is worth.

use crate::base::{Result, Run, moved};
use crate::problem::Energy;
use crate::solve::descent::{Effort, Scored};
use crate::solve::tuning::QUICK_PRECISION;

/// How the cost changes from `old` to `new`. It is negative only if the cost truly falls.
pub(super) fn change(energy: &dyn Energy, old: &Scored, new: &[u32], run: &Run) -> Result<f64> {
    let (old, cost) = (&old.map[..], old.cost);
    if 3 * moved(old, new).count() > old.len() {
        let change = energy.cost(new, run)? - cost;
        if change.abs() > 1e-9 * (cost.abs() + energy.change_scale() * old.len() as f64) {
            return Ok(change);
        }
    }
    let (mut map, mut total) = (old.to_vec(), 0.0);
    for (count, i) in moved(old, new).enumerate() {
        run.check_at(count)?;
        total += energy.change(&map, i, new[i]);
        map[i] = new[i];
    }
    Ok(total)
}

/// Whether the parabola with this first `slope` and whole `change` has its minimum before the far end.
pub(super) fn stops_short(energy: &dyn Energy, slope: f64, change: f64) -> bool {
    change > 0.5 * slope && slope < -1e-4 * energy.change_scale()
}

/// Whether a descent ends with a step that makes this `change`.
pub(super) fn is_last(energy: &dyn Energy, effort: Effort, change: f64) -> bool {
    effort == Effort::Quick && -change < least_gain(energy)
}

/// The least gain for which a quick descent goes on.
pub(super) fn least_gain(energy: &dyn Energy) -> f64 {
    f64::from(QUICK_PRECISION) * energy.change_scale()
}
