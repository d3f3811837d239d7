//! Algorithm 1 of the paper:
//!
//! ```text
//! repeat   X₁ ← the vertex X that minimises ⟨∇E(X₀), X⟩,   X₀ ← X₁   until E stops falling
//! ```
//!
//! Where E is concave along a step, its far end is the lowest point. Elsewhere `interior` searches
//! the line and rounds. The accelerations are behind [`Linearised`], and in the choice of X₀.

mod coupling;
mod first_vertex;
mod interior;
mod linearised;
mod listed;
mod low_rank;
mod step;

pub use self::coupling::{Coupled, descend_coupling};
use self::first_vertex::first_vertex;
use self::linearised::{Check, Linearised, Whole};
use self::listed::Listed;
use self::step::{change, is_last, stops_short};
use super::descent::{Descent, Effort, Scored};
use super::tuning::MOST_ROUNDINGS;
use crate::base::{Result, Run};
use crate::problem::Energy;

pub(super) fn descend(
    descent: &mut Descent,
    energy: &dyn Energy,
    start: Option<Vec<u32>>,
    effort: Effort,
    run: &Run,
) -> Result<()> {
    let (mut at, lists) = first_vertex(descent, energy, start, effort, run)?;
    if let Some(listed) = Listed::new(descent, energy, lists, &at.map, run)?
        && full_steps(listed, descent, energy, &mut at, effort, run)?.is_none()
    {
        return Ok(());
    }
    let mut record = f64::INFINITY;
    for _ in 0..MOST_ROUNDINGS {
        descent.record(&at.map, at.cost);
        let whole = Whole::new(descent, energy, &at.map, run)?;
        let unfinished = full_steps(whole, descent, energy, &mut at, effort, run)?;
        let best = descent.best.as_ref().map_or(at.cost, |best| best.cost);
        let Some(toward) = unfinished.filter(|_| best < record) else { break };
        record = best;
        let map = interior::descend(descent, energy, Some(&at.map), toward, run)?;
        at = Scored { cost: energy.cost(&map, run)?, map };
    }
    Ok(())
}

/// Steps from vertex to vertex, and returns `None` at a stationary one. Where a full step is not the
/// best, or `gradient` cannot tell, it returns the vertex that the step points to.
fn full_steps(
    mut gradient: impl Linearised,
    descent: &mut Descent,
    energy: &dyn Energy,
    at: &mut Scored,
    effort: Effort,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    let mut leading = descent.record(&at.map, at.cost)
        || descent.best.as_ref().is_some_and(|best| best.map == at.map);
    loop {
        let (mut next, slope) = gradient.best_vertex(descent, &at.map, effort, run)?;
        let mut fall = -change(energy, at, &next, run)?;
        if effort > Effort::Quick && stops_short(energy, slope, -fall) {
            if fall > 0.0 {
                descent.record(&next, at.cost - fall);
            }
            return Ok(Some(next));
        }
        if fall <= 0.0 {
            next = match gradient.check(descent, [&at.map, &next], effort, run)? {
                Check::Stationary => return Ok(None),
                Check::Unsure => return Ok(Some(next)),
                Check::Again => continue,
                Check::Exact(vertex) => vertex,
            };
            fall = -change(energy, at, &next, run)?;
        }
        if fall <= 0.0 {
            return Ok(None);
        }
        // Beside a huge linear term, a true gain can be too small to show in the cost.
        leading = leading || descent.record(&next, at.cost - fall);
        if leading {
            descent.hold(&next, at.cost - fall);
        }
        if is_last(energy, effort, -fall) {
            return Ok(None);
        }
        gradient.update(descent, &at.map, &next, run)?;
        *at = Scored { map: next, cost: at.cost - fall };
    }
}
