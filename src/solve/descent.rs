use super::linear_step::Vertices;
use crate::base::{Result, Run};
use crate::problem::{Energy, Gradient};

/// A map and its cost: the one currency of descents and races. `M` is the target of each source
/// node, or whatever stands for a map in a job.
#[derive(Clone, Debug, PartialEq)]
pub struct Scored<M = Vec<u32>> {
    /// The map.
    pub map: M,
    /// Lower is better. From a descent it is the energy, up to a constant and a positive factor;
    /// +infinity if the job stopped before it was known.
    pub cost: f64,
}

/// Where a descent begins.
#[derive(Clone, Debug)]
pub enum Start {
    /// Every pair has the same weight.
    Barycentre,
    /// A map, which the descent will not do worse than if it is valid. Otherwise it only feeds the
    /// first gradient: it may share targets, and leave nodes unmatched or off its end. So a few
    /// anchors are a start, and so is the map of a coarser problem with the same leading nodes.
    Map(Vec<u32>),
}

impl Start {
    /// The start's map, if it is a valid one for `energy`.
    pub fn into_valid_map(self, energy: &dyn Energy) -> Option<Vec<u32>> {
        match self {
            Self::Map(map) if map.len() == energy.shape().0 && is_valid(energy, &map) => Some(map),
            _ => None,
        }
    }
}

/// How far a descent goes.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Effort {
    /// Full steps only, until they gain little. For racing starts on concave energies.
    Quick,
    /// With line searches, as far as single precision sees.
    Thorough,
    /// And on to a map that is stationary in double precision.
    Exact,
}

/// The room that a descent works in. Reusing it saves allocations, and changes no result.
#[derive(Default)]
pub struct Descent {
    pub(super) gradient: Gradient,
    pub(super) vertices: Vertices,
    /// The best valid map so far, which is the answer if the job stops.
    pub(super) best: Option<Scored>,
}

impl Descent {
    /// The bytes that a descent on an n×m energy holds at most.
    pub fn bytes(n: usize, m: usize) -> f64 {
        8.0 * n as f64 * m as f64 + 2e3 * (n + m) as f64
    }

    /// Keeps `map` if it is the best so far, and says whether it is.
    pub(super) fn record(&mut self, map: &[u32], cost: f64) -> bool {
        let better = self.best.as_ref().is_none_or(|best| cost < best.cost);
        if better {
            self.hold(map, cost);
        }
        better
    }

    /// Keeps `map`, which is known to be the best so far.
    pub(super) fn hold(&mut self, map: &[u32], cost: f64) {
        let best = self.best.get_or_insert(Scored { map: Vec::new(), cost });
        map.clone_into(&mut best.map);
        best.cost = cost;
    }

    /// Sets the gradient to that at `start`, or at the barycentre.
    pub(super) fn first_gradient(
        &mut self,
        energy: &dyn Energy,
        start: Option<&[u32]>,
        run: &Run,
    ) -> Result<()> {
        self.gradient.fit(energy.shape())?;
        match start {
            Some(map) => energy.gradient(map, &mut self.gradient, run),
            None => energy.barycentre_gradient(&mut self.gradient, run),
        }
    }
}

/// Whether `map` is a matching of the energy's kind, with no forbidden pair.
pub(super) fn is_valid(energy: &dyn Energy, map: &[u32]) -> bool {
    energy.matching().admits(map, energy.shape().1)
        && map.iter().enumerate().all(|(i, &j)| energy.linear_cost(i, j).is_finite())
}
