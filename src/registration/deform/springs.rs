//! The smooth field that springs pull into shape: linear least squares, by conjugate gradients.

use super::lattice::{Lattice, Stencil, Value, read, spread};
use super::tuning::{OWN_LOAD, SLIDING_RESISTANCE, SOLVER_STEPS};
use crate::base::{Result, Run, memory};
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
    let (mut residual, mut direction) = (zeros()?, zeros()?);
    let (mut response, mut values) = (zeros()?, zeros()?);
    system.gradient(field, 1.0, &mut values, &mut residual);
    let mut last_size = f64::INFINITY;
    for _ in 0..SOLVER_STEPS {
        run.check()?;
        let scaled = || residual.iter().zip(&system.compliances).map(|(r, &c)| r * c);
        let size = dot(scaled(), &residual);
        let kept = (size / last_size) as f32;
        direction.iter_mut().zip(scaled()).for_each(|(old, new)| *old = *old * kept - new);
        system.gradient(&direction, 0.0, &mut values, &mut response);
        let length = (size / dot(direction.iter().copied(), &response)) as f32;
        if !length.is_normal() {
            break;
        }
        field.iter_mut().zip(&direction).for_each(|(value, step)| *value += step * length);
        residual.iter_mut().zip(&response).for_each(|(value, step)| *value += step * length);
        last_size = size;
    }
    Ok(())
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

fn dot(left: impl Iterator<Item = Value>, right: &[Value]) -> f64 {
    left.zip(right).map(|(a, b)| a.component_mul(b)).sum::<Value>().sum().into()
}
