//! One position from the votes of several templates.

use super::estimate::Vote;
use super::tuning::{DISTRUSTED, OUTLYING, VOTE_LEAD};
use crate::base::quantile;
use crate::collection::RIGHT_WITHIN;
use crate::geometry::Point;
use crate::solve::share_among;

const STEPS: usize = 20;

/// Where the landmark is, unless there is no vote, or the target more likely lacks its place.
pub(super) fn consensus(votes: &[Vote]) -> Option<Point> {
    let surest = votes.iter().map(|vote| vote.confidence).fold(0.0, f64::max);
    let trusted = || votes.iter().filter(|vote| vote.confidence >= DISTRUSTED * surest);
    let weight = |is_missing: bool| -> f64 {
        trusted().filter(|vote| vote.is_missing == is_missing).map(|vote| vote.confidence).sum()
    };
    let images = Vec::from_iter(trusted().filter(|vote| !vote.is_missing).map(|vote| vote.image));
    robust_mean(&images).filter(|_| weight(false) >= weight(true))
}

/// The probability that `position` is right: that of the surest vote for it, as far as those for it
/// outweigh those against.
pub(super) fn confidence_in(position: &Point, votes: &[Vote]) -> f64 {
    let agrees = |vote: &&Vote| !vote.is_missing && (vote.image - position).norm() < RIGHT_WITHIN;
    let confidence = |vote: &Vote| vote.confidence;
    let support: f64 = votes.iter().filter(agrees).map(confidence).sum();
    let dissent: f64 = votes.iter().filter(|vote| !agrees(vote)).map(confidence).sum();
    let surest = votes.iter().filter(agrees).map(confidence).fold(0.0, f64::max);
    surest * share_among([VOTE_LEAD * (support - dissent) - dissent.min(1.0).ln()])
}

/// A mean that gives little weight to estimates far from most others. It is `None` of none.
fn robust_mean(estimates: &[Point]) -> Option<Point> {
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
