//! The polytope: the mass that each node has to place.

use crate::assignment::{Flow, merge_flows, north_west};
use crate::base::{Error, Result, matched_pairs};

/// Masses are whole numbers that sum to about this, so that all their sums are exact.
const WHOLE: f64 = (1u64 << 51) as f64;
/// Flows below this share of their nodes' mass come from rounding the weights.
const CRUMB: f64 = 1e-9;

pub struct Marginals {
    /// The mass that stands for a weight of 1.
    pub total: f64,
    /// What the fixed pairs leave of each source and each target, and then the reservoirs.
    pub free: [Vec<f64>; 2],
    /// Each carries all of its lighter node.
    pub fixed: Vec<Flow>,
    shape: (usize, usize),
}

impl Marginals {
    /// For a coupling that moves the share `mass` of the `weights`, and holds the map `fixed`.
    pub fn new(weights: [&[f64]; 2], mass: f64, fixed: &[u32]) -> Result<Self> {
        let shape = (weights[0].len(), weights[1].len());
        // Equal weights then come out equal.
        let multiple = (shape.0 as f64 * shape.1 as f64).min(WHOLE);
        let total = (WHOLE / multiple).floor() * multiple;
        let mut free = weights.map(|weights| in_whole_numbers(weights, total));
        let mut hold = |(i, j): (usize, usize)| {
            let mass = free[0][i].min(free[1][j]);
            (free[0][i], free[1][j]) = (free[0][i] - mass, free[1][j] - mass);
            Flow { source: i as u32, target: j as u32, mass }
        };
        let fixed =
            Vec::from_iter(matched_pairs(fixed).map(&mut hold).filter(|flow| flow.mass > 0.0));
        let held: f64 = fixed.iter().map(|flow| flow.mass).sum();
        if held > (1.0 + CRUMB) * mass * total {
            let held = held / total;
            return Err(Error::Infeasible(
                format!("the fixed pairs carry {held} of the mass, but mass is {mass}").into(),
            ));
        }
        let kept = total - (mass * total).round().max(held).max(1.0);
        if kept > 0.0 {
            free.iter_mut().for_each(|side| side.push(kept));
        }
        Ok(Self { total, free, fixed, shape })
    }

    pub fn has_reservoirs(&self) -> bool {
        self.free[0].len() > self.shape.0
    }

    /// The free mass that goes from sources to targets.
    pub fn moved(&self) -> f64 {
        let (own, reservoir) = self.free[0].split_at(self.shape.0);
        own.iter().sum::<f64>() - reservoir.iter().sum::<f64>()
    }

    /// The share of all mass that moves.
    pub fn share(&self) -> f64 {
        1.0 - self.free[0].get(self.shape.0).map_or(0.0, |kept| kept / self.total)
    }

    /// `flows`, scaled so that they carry as much as a coupling does.
    pub fn inflated(&self, mut flows: Vec<Flow>) -> Vec<Flow> {
        let scale = self.moved() / flows.iter().map(|flow| flow.mass).sum::<f64>();
        flows.iter_mut().for_each(|flow| flow.mass *= scale);
        flows
    }

    /// The coupling that the free `flows` stand for: with the fixed pairs, in weights, and with no
    /// reservoir.
    pub fn coupling(&self, flows: &[Flow]) -> Vec<Flow> {
        let is_moved = |flow: &&Flow| {
            let (i, j) = flow.pair();
            let is_crumb = flow.mass <= CRUMB * self.free[0][i].min(self.free[1][j]);
            i < self.shape.0 && j < self.shape.1 && !(is_crumb && flow.mass < 1e-13 * self.total)
        };
        let all = flows.iter().filter(is_moved).chain(&self.fixed);
        let mut all =
            Vec::from_iter(all.map(|&flow| Flow { mass: flow.mass / self.total, ..flow }));
        merge_flows(&mut all);
        all
    }
}

fn in_whole_numbers(weights: &[f64], total: f64) -> Vec<f64> {
    let whole = |&weight: &f64| (weight * total).round().max(f64::from(weight > 0.0));
    let mut masses = Vec::from_iter(weights.iter().map(whole));
    let missing = total - masses.iter().sum::<f64>();
    masses.iter_mut().max_by(|x, y| x.total_cmp(y)).into_iter().for_each(|most| *most += missing);
    masses
}

/// A vertex of the couplings of `masses`. It takes the `wanted` pairs in turn as far as they fit,
/// and fills up in the `orders` of the nodes. With `reservoirs`, those are the last of `masses`.
pub(super) fn vertex_near(
    wanted: impl IntoIterator<Item = (usize, usize)>,
    masses: &[Vec<f64>; 2],
    orders: [&[u32]; 2],
    reservoirs: bool,
) -> Vec<Flow> {
    let (mut left, mut flows) = (masses.clone(), Vec::new());
    let kept = if reservoirs { masses[0][masses[0].len() - 1] } else { 0.0 };
    // The reservoirs must not be left to each other.
    let mut room = masses[0].iter().sum::<f64>() - 2.0 * kept;
    for (i, j) in wanted {
        let mass = left[0][i].min(left[1][j]).min(room);
        if mass > 0.0 {
            (left[0][i], left[1][j], room) = (left[0][i] - mass, left[1][j] - mass, room - mass);
            flows.push(Flow { source: i as u32, target: j as u32, mass });
        }
    }
    let [sources, targets] = [0, 1].map(|side| [masses[side].len() as u32 - 1]);
    let mut fill = |[mut sources, mut targets]: [&[u32]; 2]| {
        north_west([&mut sources, &mut targets], f64::INFINITY, &mut left, &mut flows);
    };
    if reservoirs {
        fill([orders[0], &targets]);
        fill([&sources, orders[1]]);
    }
    fill(orders);
    merge_flows(&mut flows);
    flows
}
