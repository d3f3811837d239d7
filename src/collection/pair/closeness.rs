//! The distance between two surfaces, and the rigid motion that makes it least.
//!
//! Each node stands for a small disc of its surface. Distances to the nodes themselves would count
//! the gaps between them as a difference of shape.

use nalgebra::{Matrix6, Rotation3, Vector6};

use crate::base::{Result, Run};
use crate::collection::specimen::Specimen;
use crate::collection::tuning::{DAMPING, DISC_RADIUS, Precision};
use crate::geometry::Point;
use crate::registration::Motion;

const MOST_STEPS: usize = 30;

/// A motion, and the root mean square distance between the surfaces under it, in the target's scale.
#[derive(Clone, Copy)]
pub(in crate::collection) struct RigidFit {
    pub motion: Motion,
    pub distance: f64,
}

/// Iterates closest points from `motion`.
pub(super) fn fit(
    pair: [&Specimen; 2],
    mut motion: Motion,
    Precision { probes, least_gain }: Precision,
    run: &Run,
) -> Result<RigidFit> {
    let mut best = RigidFit { motion, distance: f64::INFINITY };
    for _ in 0..MOST_STEPS {
        run.check()?;
        let equations = StepEquations::new(pair, &motion, probes);
        let (distance, before) = ((equations.squares / equations.weight).sqrt(), best.distance);
        if distance < before {
            best = RigidFit { motion, distance };
        }
        match equations.step(pair[1].spread) {
            Some(step) if distance < (1.0 - least_gain) * before => motion = motion.then(&step),
            _ => break,
        }
    }
    Ok(best)
}

/// Gauss and Newton's equations for a small turn and shift of the source, in the target's frame.
#[derive(Default)]
struct StepEquations {
    matrix: Matrix6<f64>,
    right: Vector6<f64>,
    squares: f64,
    weight: f64,
}

impl StepEquations {
    fn new([source, target]: [&Specimen; 2], motion: &Motion, probes: usize) -> Self {
        let (mut equations, inverse) = (Self::default(), motion.inverse());
        for (probe, weight) in source.positions.iter().zip(weights(source, probes)) {
            let moved = motion.apply(probe);
            equations.add(moved, gap(target, &moved), weight);
        }
        for (probe, weight) in target.positions.iter().zip(weights(target, probes)) {
            equations.add(*probe, -(motion.linear * gap(source, &inverse.apply(probe))), weight);
        }
        equations
    }

    /// Adds that the source's point `at` is `gap` away from the target.
    fn add(&mut self, at: Point, gap: Point, weight: f64) {
        let direction = gap.try_normalize(0.0).unwrap_or_default();
        let turn = at.cross(&direction);
        let row = Vector6::new(turn.x, turn.y, turn.z, direction.x, direction.y, direction.z);
        self.matrix += weight * row * row.transpose();
        self.right -= weight * gap.norm() * row;
        self.squares += weight * gap.norm_squared();
        self.weight += weight;
    }

    fn step(&self, spread: f64) -> Option<Motion> {
        let damping = DAMPING * self.weight * Vector6::new(spread, spread, spread, 1.0, 1.0, 1.0);
        let step = (self.matrix + Matrix6::from_diagonal(&damping)).cholesky()?.solve(&self.right);
        Some(Motion {
            linear: Rotation3::new(step.xyz()).into(),
            shift: step.fixed_rows::<3>(3).into(),
        })
    }
}

/// The probes' areas if all are used. Fewer count alike.
fn weights(shape: &Specimen, probes: usize) -> impl Iterator<Item = f64> {
    let all = probes >= shape.probe_areas.len();
    shape
        .probe_areas
        .iter()
        .take(probes)
        .map(move |&area| if all { area } else { 1.0 / probes as f64 })
}

/// From the surface of `shape` to `point`.
fn gap(shape: &Specimen, point: &Point) -> Point {
    let node = shape.tree.nearest(point).0 as usize;
    let (offset, normal) = (point - shape.positions[node], shape.normals[node]);
    offset - (offset - normal * normal.dot(&offset)).cap_magnitude(DISC_RADIUS)
}
