//! One position from the estimates of several templates.

use super::tuning::OUTLYING;
use crate::base::quantile;
use crate::geometry::Point;

const STEPS: usize = 20;

/// A mean that gives little weight to estimates far from most others. It is `None` of none.
pub(super) fn consensus(estimates: &[Point]) -> Option<Point> {
    let gaps_to = |centre: Point| estimates.iter().map(move |point| (point - centre).norm());
    let remoteness = |point: &Point| gaps_to(*point).sum::<f64>();
    let mut centre = *estimates.iter().min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)))?;
    for _ in 0..STEPS {
        let median = quantile(&mut gaps_to(centre).collect::<Vec<_>>(), 0.5)?;
        let reach = (OUTLYING * median).max(f64::EPSILON);
        let weights = || gaps_to(centre).map(|gap| (1.0 + (gap / reach).powi(4)).recip());
        let sum: Point = estimates.iter().zip(weights()).map(|(point, w)| point * w).sum();
        centre = sum / weights().sum::<f64>();
    }
    Some(centre)
}
