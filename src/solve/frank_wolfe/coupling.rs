//! Algorithm 1 on the polytope of couplings, where the linear step is a transport problem.

use crate::assignment::{Flow, Simplex, between, transport};
use crate::base::{Result, Run};
use crate::problem::coupling::Linearisation;
use crate::solve::Scored;
use crate::solve::tuning::{COUPLING_STEPS, INTERIOR_STEPS, OVERTIME, PRUNING_WORK};

/// Single precision sees no smaller change in the scaled energy, and no smaller slope.
const ROUNDING: (f64, f64) = (2e-6, 1e-10);

/// Where a descent is.
#[derive(Clone, Default)]
pub struct Coupled {
    pub flows: Vec<Flow>,
    /// The lowest vertex that it has seen. Where the energy is concave, that is `flows`.
    pub vertex: Vec<Flow>,
}

/// Descends from `vertex` until a step gains less than the share `least_gain` of the energy. There
/// are `prices` for all targets. `reached` is kept up to date, and is the answer if the job stops.
pub fn descend_coupling(
    gradient: &mut dyn Linearisation,
    (mut vertex, mut prices): (Vec<Flow>, Vec<f64>),
    least_gain: f64,
    reached: &mut Option<Scored<Coupled>>,
    run: &Run,
) -> Result<()> {
    let mut lowest = gradient.move_to(&vertex, run)?;
    let map = Coupled { flows: vertex.clone(), vertex: vertex.clone() };
    let (at, mut short_steps, mut was_slow) =
        (reached.insert(Scored { map, cost: lowest }), 0, false);
    let mut is_exact = true;
    for turn in 0..COUPLING_STEPS {
        is_exact = transport(gradient, &mut vertex, &mut prices, turn as u64, run)?;
        let slope = along(gradient, &vertex) - along(gradient, &at.map.flows);
        let mut gain = 0.0;
        if slope < -ROUNDING.1 {
            let far = gradient.move_to(&vertex, run)?;
            let curvature = far - at.cost - slope;
            let is_short = 2.0 * (curvature - ROUNDING.0) > -slope;
            if far < lowest || !is_short {
                (lowest, at.map.vertex) = (far, vertex.clone());
            }
            let (flows, cost) = match is_short {
                true => {
                    let flows = between(&at.map.flows, &vertex, -0.5 * slope / curvature);
                    gradient.move_to(&flows, run).map(|cost| (flows, cost))?
                }
                false => (vertex.clone(), far),
            };
            gain = (at.cost - cost).max(if is_short { 0.0 } else { -slope });
            (at.map.flows, at.cost, short_steps) =
                (flows, cost, short_steps + usize::from(is_short));
        }
        let least_gain = if turn * prices.len() > OVERTIME.0 { OVERTIME.1 } else { least_gain };
        // Blocks that were cut another way may still gain.
        let is_slow = gain <= least_gain * at.cost.abs();
        if (is_slow && (is_exact || was_slow)) || short_steps == INTERIOR_STEPS {
            break;
        }
        was_slow = is_slow;
    }
    // Where blocks share nodes, their flows close a few cycles. Each takes a walk over all nodes.
    let sources = vertex.last().map_or(0, |flow| flow.pair().0 + 1);
    let cycles = vertex.len().saturating_sub(sources + prices.len() - 2);
    if !is_exact && at.map.flows == at.map.vertex && cycles * vertex.len() < PRUNING_WORK {
        let cost = |(i, j)| gradient.at(i, j);
        Simplex::default().prune((sources, prices.len()), cost, &mut vertex, run)?;
        let cost = gradient.move_to(&vertex, run)?;
        if cost <= at.cost + ROUNDING.0 {
            *at = Scored { map: Coupled { flows: vertex.clone(), vertex }, cost };
        }
    }
    Ok(())
}

fn along(gradient: &dyn Linearisation, flows: &[Flow]) -> f64 {
    let cost = |flow: &Flow| flow.mass * f64::from(gradient.at(flow.pair().0, flow.pair().1));
    flows.iter().map(cost).sum::<f64>() / gradient.total()
}
