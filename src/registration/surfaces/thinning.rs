//! From a cloud of any density to evenly spaced points.

use std::collections::HashMap;

use super::tuning::{FAINT, SPACING_POINTS, SPACING_PROBES};
use crate::base::{Result, Run, memory, quantile};
use crate::geometry::{Point, PointTree, spread_sample};

/// How far apart a cloud's points lie.
#[derive(Clone, Copy)]
pub struct Spacing {
    /// As they are.
    pub own: f64,
    /// Once they are thinned to about the count that was asked for.
    pub thinned: f64,
    /// If they were thinned to one: the root of their area, or their length.
    pub extent: f64,
}

impl Spacing {
    /// For thinning finite `points`, which lie along curves or else on surfaces, to `count`. It is
    /// taken from medians, so strays have no say. `None` if there are too few distinct points.
    pub fn of(points: &[Point], count: usize, on_curves: bool, run: &Run) -> Result<Option<Self>> {
        let mut sample = spread_sample(points, SPACING_POINTS);
        let share = sample.len() as f64 / points.len() as f64;
        sample.sort_unstable_by_key(|point| [point.x, point.y, point.z].map(f64::to_bits));
        sample.dedup();
        if sample.len() < 8 {
            return Ok(None);
        }
        let (tree, mut near) = (PointTree::new(&sample, run)?, Vec::new());
        // A ball of one spacing holds this many points.
        let (ball, power) = if on_curves { (2.0, 1.0) } else { (std::f64::consts::PI, 0.5) };
        let per_cell = (sample.len() as f64 / count as f64).max(1.0);
        let neighbours = ((ball * per_cell) as usize).clamp(4, 64);
        let radius = |probe: &Point| {
            tree.several_nearest(probe, neighbours + 1, &mut near);
            near.last().map_or(0.0, |last| last.1.sqrt())
        };
        let mut radii: Vec<f64> =
            spread_sample(&sample, SPACING_PROBES).iter().map(radius).collect();
        let of_sample =
            quantile(&mut radii, 0.5).unwrap_or(0.0) * (ball / neighbours as f64).powf(power);
        let (own, thinned) = (of_sample * share.powf(power), of_sample * per_cell.powf(power));
        let extent = of_sample * (sample.len() as f64).powf(power);
        Ok(own.is_normal().then_some(Self { own, thinned, extent }))
    }
}

/// The points in one cube of a grid.
pub struct Cube {
    sum: Point,
    pub count: f64,
}

impl Cube {
    pub fn mean(&self) -> Point {
        self.sum / self.count
    }
}

/// The place of `point` in a grid of cubes of side `spacing`.
pub fn cube_of(point: &Point, spacing: f64) -> [i32; 3] {
    (point / spacing).map(|c| c.floor() as i32).into()
}

/// The cubes of side `spacing` that hold any of `points`.
pub fn cubes(points: &[Point], spacing: f64, run: &Run) -> Result<Vec<Cube>> {
    let (mut numbers, mut cubes) = (HashMap::new(), Vec::new());
    for (step, point) in points.iter().enumerate() {
        run.check_at(step)?;
        let number = *numbers.entry(cube_of(point, spacing)).or_insert(cubes.len() as u32) as usize;
        if number == cubes.len() {
            memory::reserve(&mut cubes, 1)?;
            cubes.push(Cube { sum: Point::zeros(), count: 0.0 });
        }
        cubes[number].sum += point;
        cubes[number].count += 1.0;
    }
    Ok(cubes)
}

/// The geometric mean, over the points, of their cube's count. No cube has more say than a hundredth
/// of the points, so that a clump does not make all else look faint.
pub fn usual_count(cubes: &[Cube]) -> f64 {
    let most = cubes.iter().map(|cube| cube.count).sum::<f64>() / 100.0;
    let weights = cubes.iter().map(|cube| cube.count.min(most));
    let logs: f64 =
        cubes.iter().zip(weights.clone()).map(|(x, weight)| weight * x.count.ln()).sum();
    (logs / weights.sum::<f64>()).exp()
}

/// The mean of the points in each cube of side `spacing`, but for cubes with far fewer than usual.
pub fn thin(points: &[Point], spacing: f64, run: &Run) -> Result<Vec<Point>> {
    let cubes = cubes(points, spacing, run)?;
    let least = FAINT * usual_count(&cubes);
    Ok(cubes.iter().filter(|cube| cube.count >= least).map(Cube::mean).collect())
}
