//! Frank-Wolfe inside the polytope, with an exact line search, for where the energy is not concave.

use crate::assignment::{Costs, FORBIDDEN};
use crate::base::{Matching, Matrix, Result, Run, matched_pairs};
use crate::problem::{Energy, Gradient};
use crate::solve::descent::Descent;
use crate::solve::tuning::{INTERIOR_PRECISION, INTERIOR_STEPS, SHORTEST_STEP};

/// A weighted mean of the barycentre and some maps.
struct Mixture {
    barycentre: f64,
    maps: Vec<(f64, Vec<u32>)>,
}

impl Mixture {
    fn along(&self, gradient: &Matrix<f32>, run: &Run) -> Result<f64> {
        let mut total = self.maps.iter().map(|(weight, map)| weight * gradient.along(map)).sum();
        if self.barycentre > 0.0 {
            for i in 0..gradient.rows() {
                run.check_at(i)?;
                let sum: f64 = gradient.row(i).iter().map(|&entry| f64::from(entry)).sum();
                total += self.barycentre * sum / gradient.cols() as f64;
            }
        }
        Ok(total)
    }

    fn move_toward(&mut self, map: &[u32], step: f64) {
        self.barycentre *= 1.0 - step;
        self.maps.iter_mut().for_each(|(weight, _)| *weight *= 1.0 - step);
        self.maps.push((step, map.to_vec()));
    }
}

/// Descends from the map `from` or the barycentre, where the descent's gradient is, first toward
/// `toward`. Returns the map on which a full step lands, or else the map nearest to the last point.
pub(super) fn descend(
    descent: &mut Descent,
    energy: &dyn Energy,
    from: Option<&[u32]>,
    mut toward: Vec<u32>,
    run: &Run,
) -> Result<Vec<u32>> {
    let mut point = Mixture {
        barycentre: if from.is_some() { 0.0 } else { 1.0 },
        maps: from.iter().map(|map| (1.0, map.to_vec())).collect(),
    };
    let mut ahead = Gradient::default();
    ahead.fit(energy.shape())?;
    energy.gradient(&toward, &mut ahead, run)?;
    for _ in 0..INTERIOR_STEPS {
        let here = &mut descent.gradient.values;
        let slope = here.along(&toward) - point.along(here, run)?;
        let far_slope = ahead.values.along(&toward) - point.along(&ahead.values, run)?;
        if far_slope <= 0.0 {
            return Ok(toward);
        }
        let step = (slope / (slope - far_slope)).max(0.0);
        if slope >= 0.0 {
            break;
        }
        point.move_toward(&toward, step);
        for i in 0..here.rows() {
            run.check_at(i)?;
            for (here, ahead) in here.row_mut(i).iter_mut().zip(ahead.values.row(i)) {
                *here += step as f32 * (ahead - *here);
            }
        }
        if step < SHORTEST_STEP {
            break;
        }
        let next = descent.vertices.find(
            energy.matching(),
            here,
            Some(&toward),
            INTERIOR_PRECISION,
            run,
        )?;
        energy.update(&toward, &next, &mut ahead, run)?;
        toward = next;
    }
    nearest_map(descent, energy, &point, ahead.values, run)
}

fn nearest_map(
    descent: &mut Descent,
    energy: &dyn Energy,
    point: &Mixture,
    mut distances: Matrix<f32>,
    run: &Run,
) -> Result<Vec<u32>> {
    // A pair of a partial map is nearer than none if its weight is above a half.
    let unused = if energy.matching() == Matching::Partial { 0.5 } else { 0.0 };
    for i in 0..distances.rows() {
        run.check_at(i)?;
        for (distance, &slope) in
            distances.row_mut(i).iter_mut().zip(descent.gradient.values.row(i))
        {
            // The gradient breaks ties, and keeps forbidden pairs out.
            let forbidden = slope > 0.5 * FORBIDDEN;
            *distance = if forbidden { slope } else { unused + 1e-3 * slope.clamp(-1e2, 1e2) };
        }
    }
    for (weight, map) in &point.maps {
        matched_pairs(map).for_each(|pair| distances[pair] -= *weight as f32);
    }
    let map = descent.vertices.find(energy.matching(), &distances, None, INTERIOR_PRECISION, run);
    descent.vertices.reset(distances.cols());
    map
}
