//! The smooth field that springs pull into shape: linear least squares, by conjugate gradients.

use super::lattice::{Lattice, Stencil, Value, read, spread};
use super::tuning::{OWN_LOAD, SLIDING_RESISTANCE, SOLVER_STEPS};
use crate::base::{Result, Run, conjugate_gradients, memory};
use crate::geometry::Point;

/// Pulls the field at one place towards `goal`: fully along `normal`, and weakly across it.
pub(super) struct Spring {
    stencil: Stencil,
    goal: Value,
    normal: Value,
    strength: f32,
}

impl Spring {
    pub fn new(lattice: &Lattice, from: Point, to: Point, normal: Point, strength: f64) -> Self {
        let [goal, normal] = [to - from, normal].map(|vector| vector.cast().push(0.0));
        Self { stencil: lattice.stencil(&from), goal, normal, strength: strength as f32 }
    }

    fn force(&self, stretch: Value) -> Value {
        (self.normal * self.normal.dot(&stretch) + stretch * SLIDING_RESISTANCE) * self.strength
    }
}

/// Moves `field` towards the least sum of the springs' energy and its own roughness.
pub(super) fn relax(
    field: &mut [Value],
    lattice: &Lattice,
    springs: &[Spring],
    stiffness: f64,
    run: &Run,
) -> Result<()> {
    let system = SpringSystem::new(lattice, springs, stiffness)?;
    let zeros = || memory::filled(field.len(), Value::zeros());
    let (mut residual, mut scratch) = (zeros()?, zeros()?);
    system.gradient(field, 1.0, &mut scratch, &mut residual);
    residual.iter_mut().for_each(|value| value.neg_mut());
    let multiply = |x: &[Value], out: &mut [Value]| system.gradient(x, 0.0, &mut scratch, out);
    conjugate_gradients(field, residual, multiply, |at| system.compliances[at], SOLVER_STEPS, run)
}

struct SpringSystem<'a> {
    lattice: &'a Lattice,
    springs: &'a [Spring],
    /// For each grid, what a coefficient's square costs.
    roughness: Vec<f32>,
    /// About the inverse of the system's diagonal.
    compliances: Vec<f32>,
}

impl<'a> SpringSystem<'a> {
    fn new(lattice: &'a Lattice, springs: &'a [Spring], stiffness: f64) -> Result<Self> {
        // As for a thin plate, a bump costs the square of its slope.
        let cost = |spacing: f64| (stiffness / spacing.powi(2)) as f32;
        let roughness: Vec<f32> = lattice.grids.iter().map(|grid| cost(grid.spacing)).collect();
        let mut loads = memory::filled(lattice.len(), Value::zeros())?;
        for spring in springs {
            spread(&mut loads, &spring.stencil, Value::x() * spring.strength);
        }
        lattice.gather_up(&mut loads);
        let mut compliances = memory::with_capacity(lattice.len())?;
        for (grid, roughness) in lattice.grids.iter().zip(&roughness) {
            let compliance = |load: &Value| (roughness + OWN_LOAD * load.x).recip();
            compliances.extend(loads[grid.knots.clone()].iter().map(compliance));
        }
        Ok(Self { lattice, springs, roughness, compliances })
    }

    /// The energy's gradient at `field`, with the goals scaled by `pull`. `values` is scratch.
    fn gradient(&self, field: &[Value], pull: f32, values: &mut [Value], gradient: &mut [Value]) {
        values.copy_from_slice(field);
        self.lattice.sum_down(values);
        gradient.fill(Value::zeros());
        for spring in self.springs {
            let stretch = read(values, &spring.stencil) - spring.goal * pull;
            spread(gradient, &spring.stencil, spring.force(stretch));
        }
        self.lattice.gather_up(gradient);
        for (grid, &roughness) in self.lattice.grids.iter().zip(&self.roughness) {
            let pairs = gradient[grid.knots.clone()].iter_mut().zip(&field[grid.knots.clone()]);
            pairs.for_each(|(sum, value)| *sum += value * roughness);
        }
    }
}
