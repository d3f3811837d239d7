//! The gradient at a vertex, with the linear step on it.

use crate::assignment::{Auction, Costs};
use crate::base::{Result, Run};
use crate::problem::Energy;
use crate::solve::descent::{Descent, Effort};
use crate::solve::linear_step::quick_precision;

/// What a closer look shows, where the best vertex was no lower.
pub(super) enum Check {
    Stationary,
    /// The best vertex in double precision.
    Exact(Vec<u32>),
    /// More of the gradient is known now.
    Again,
    /// It takes the whole gradient to tell.
    Unsure,
}

pub(super) trait Linearised {
    /// The vertex that the gradient at `map` points to, and the slope toward it.
    fn best_vertex(
        &mut self,
        descent: &mut Descent,
        map: &[u32],
        effort: Effort,
        run: &Run,
    ) -> Result<(Vec<u32>, f64)>;

    /// Looks as closely as `effort` asks, given the map and its best vertex.
    fn check(
        &mut self,
        descent: &mut Descent,
        maps: [&[u32]; 2],
        effort: Effort,
        run: &Run,
    ) -> Result<Check>;

    /// Turns the gradient at `old` into that at `new`.
    fn update(&mut self, descent: &mut Descent, old: &[u32], new: &[u32], run: &Run) -> Result<()>;
}

/// The precision of the assignments on `n` nodes.
pub(super) fn precision(effort: Effort, n: usize) -> f32 {
    if effort == Effort::Quick { quick_precision(n) } else { Auction::FINEST }
}

/// Every entry, in single precision, in the room of the descent.
pub(super) struct Whole<'a>(&'a dyn Energy);

impl<'a> Whole<'a> {
    pub fn new(
        descent: &mut Descent,
        energy: &'a dyn Energy,
        map: &[u32],
        run: &Run,
    ) -> Result<Self> {
        descent.gradient.fit(energy.shape())?;
        energy.gradient(map, &mut descent.gradient, run).map(|()| Self(energy))
    }
}

impl Linearised for Whole<'_> {
    fn best_vertex(
        &mut self,
        descent: &mut Descent,
        map: &[u32],
        effort: Effort,
        run: &Run,
    ) -> Result<(Vec<u32>, f64)> {
        let (gradient, precision) = (&descent.gradient.values, precision(effort, map.len()));
        let next = descent.vertices.find(self.0.matching(), gradient, Some(map), precision, run)?;
        let slope = gradient.along(&next) - gradient.along(map);
        Ok((next, slope))
    }

    fn check(
        &mut self,
        descent: &mut Descent,
        [map, _]: [&[u32]; 2],
        effort: Effort,
        run: &Run,
    ) -> Result<Check> {
        if effort < Effort::Exact {
            return Ok(Check::Stationary);
        }
        descent.vertices.find_exact(self.0, map, &descent.gradient.values, run).map(Check::Exact)
    }

    fn update(&mut self, descent: &mut Descent, old: &[u32], new: &[u32], run: &Run) -> Result<()> {
        self.0.update(old, new, &mut descent.gradient, run)
    }
}
