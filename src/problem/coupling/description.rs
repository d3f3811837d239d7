use super::linear::LinearTerm;
use super::loss::loss;
use super::marginals::{Marginals, vertex_near};
use super::side::Side;
use super::weighted::Weighted;
use crate::assignment::Flow;
use crate::base::{Matching, Matrix, Result, Run, invalid, matched_pairs};
use crate::options::Options;
use crate::problem::Reduction;

/// Two weighted spaces and all that the caller says of their coupling, checked.
pub struct CouplingProblem<'a> {
    pub sides: [Side<'a>; 2],
    pub marginals: Marginals,
    pub(super) linear: Option<LinearTerm>,
    /// The weight of the loss in the scaled energy.
    pub(super) weight: f64,
    /// The caller's energy that a scaled one of 1 stands for.
    pub unit: f64,
    /// The weight of the loss in the caller's energy.
    pub alpha: f64,
    given_linear: Option<&'a Matrix>,
}

impl<'a> CouplingProblem<'a> {
    pub fn new([a, b]: [&Weighted<'a>; 2], options: &'a Options, run: &Run) -> Result<Self> {
        let given_linear = options.linear.as_deref();
        let alpha = match (options.alpha, given_linear) {
            (Some(_), None) => {
                return Err(invalid!("alpha weighs the loss against linear, which is not given"));
            }
            (alpha, _) => alpha.unwrap_or(if given_linear.is_some() { 0.5 } else { 1.0 }),
        };
        let mass = options.mass.unwrap_or(1.0);
        if mass == 0.0 {
            return Err(invalid!("mass is 0, but must be positive"));
        }
        let fixed =
            Reduction::new(a.space.size(), b.space.size(), Matching::Injective, options, run)?
                .fixed;
        let marginals = Marginals::new([&a.weights, &b.weights], mass, &fixed)?;
        let mut sides = [Side::new(a, run)?, Side::new(b, run)?];
        let moves_all = !marginals.has_reservoirs();
        scale(&mut sides, moves_all);
        let own_unit = alpha * sides[0].unit * sides[1].unit;
        let scaled = |given| LinearTerm::new(given, 1.0 - alpha, own_unit, moves_all, run);
        let linear = given_linear.map(scaled).transpose()?;
        let unit = linear.as_ref().map_or(own_unit, |linear| linear.unit);
        Ok(Self { sides, marginals, linear, weight: own_unit / unit, unit, alpha, given_linear })
    }

    /// n and m.
    pub fn shape(&self) -> (usize, usize) {
        (self.sides[0].space.size(), self.sides[1].space.size())
    }

    /// A vertex that follows `map` as far as the weights allow, and pairs the rest by eccentricity.
    pub fn vertex_near(&self, map: &[u32]) -> Vec<Flow> {
        let (orders, marginals) =
            (self.sides.each_ref().map(|side| &side.order[..]), &self.marginals);
        vertex_near(matched_pairs(map), &marginals.free, orders, marginals.has_reservoirs())
    }

    /// The flows that send all of each source along `map`, whatever its target may take.
    pub fn along(&self, map: &[u32]) -> Vec<Flow> {
        let flow = |(i, j): (usize, usize)| Flow {
            source: i as u32,
            target: j as u32,
            mass: self.sides[0].weights[i],
        };
        self.marginals
            .inflated(matched_pairs(map).map(flow).filter(|flow| flow.mass > 0.0).collect())
    }

    /// Only a forbidden pair has a scaled gradient above this.
    pub fn forbidding_cost(&self) -> f32 {
        self.linear.as_ref().map_or(f32::INFINITY, |term| 0.5 * term.forbidden)
    }

    /// The first pair of `coupling` that is forbidden.
    pub fn forbidden(&self, coupling: &[Flow]) -> Option<(usize, usize)> {
        let costs = self.given_linear?;
        coupling.iter().map(Flow::pair).find(|&pair| costs[pair].is_infinite())
    }

    /// The energy of a `coupling`, from the input and in double precision.
    pub fn value(&self, coupling: &[Flow], run: &Run) -> Result<f64> {
        let cost =
            |costs: &Matrix| coupling.iter().map(|flow| flow.mass * costs[flow.pair()]).sum();
        let cost: f64 = self.given_linear.map_or(0.0, cost);
        Ok(self.alpha * loss(&self.sides, coupling, run)? + (1.0 - self.alpha) * cost)
    }
}

/// Where all the mass moves, no shift or unit of one side changes which coupling is best. Otherwise
/// the sides must share them.
fn scale(sides: &mut [Side; 2], moves_all: bool) {
    let own = |side: &Side| if side.space.is_sparse() { 0.0 } else { side.mean };
    let shifts = sides.each_ref().map(own);
    let common = if shifts.contains(&0.0) { 0.0 } else { 0.5 * (shifts[0] + shifts[1]) };
    for (side, shift) in sides.iter_mut().zip(shifts) {
        side.shift = if moves_all { shift } else { common };
        side.unit = Some(side.mean_square().sqrt()).filter(|&unit| unit > 1e-150).unwrap_or(1.0);
    }
    if !moves_all {
        let common = sides[0].unit.max(sides[1].unit);
        sides.iter_mut().for_each(|side| side.unit = common);
    }
}
