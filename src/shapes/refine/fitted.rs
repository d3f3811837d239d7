//! Between shapes that hardly bend, a fit of the whole surfaces replaces the map of the nodes.

use super::working::Working;
use crate::base::{Result, Run, UNMATCHED, gather, quantile};
use crate::geometry::{Location, Point};
use crate::options::Metric;
use crate::registration::{Deformation, Motion, Tiles};
use crate::shapes::prepare::prepared::PreparedShape;
use crate::shapes::tuning::{FIT_LIMITS_IF_BENDING, FIT_LIMITS_IF_RIGID, FITTED_NODES};

/// The image of each vertex of the repaired shape `from`, if a fit confirms the map `nodes`.
pub(super) fn fitted_images(
    [from, to]: [&PreparedShape; 2],
    nodes: &[u32],
    metric: Metric,
    run: &Run,
) -> Result<Option<Vec<Location>>> {
    if nodes.contains(&UNMATCHED) {
        return Ok(None);
    }
    let partners = nodes.iter().map(|&node| to.surface().positions[node as usize]);
    let pairs = from.surface().positions.iter().zip(partners).map(|(&own, other)| [own, other]);
    let pairs = gather(pairs, run)?;
    let is_within = |limit: f64, carry: &dyn Fn(&Point) -> Point| {
        let mut gaps = gather(pairs.iter().map(|[own, other]| (carry(own) - other).norm()), run)?;
        Ok(quantile(&mut gaps, FITTED_NODES).is_some_and(|gap| gap < limit))
    };
    let [nearly_rigid, confirming] = limits(metric);
    let motion = Motion::fitted_by_weight(pairs.iter().map(|&pair| (pair, 1.0)), 1.0, None);
    if !is_within(nearly_rigid, &|point| motion.apply(point))? {
        return Ok(None);
    }
    let (source, target) = (Tiles::new(&from.shape, run)?, Tiles::new(&to.shape, run)?);
    let fit = Deformation::fitted(&source, &target, &motion, run)?;
    if !is_within(confirming, &|point| fit.apply(point))? {
        return Ok(None);
    }
    fit.land_all(&from.shape, &to.shape, run).map(Some)
}

/// Whether fitted `images` leave a tip far from its partner, as on a body of which only a hand moved.
pub(super) fn misses_a_tip(images: &[Option<Location>], working: &Working, metric: Metric) -> bool {
    working.pins.iter().any(|(point, goal)| {
        let image = images[working.surface.vertices[*point as usize] as usize];
        image.is_some_and(|image| (image.position - goal.cast()).norm() > limits(metric)[1])
    })
}

fn limits(metric: Metric) -> [f64; 2] {
    match metric {
        Metric::Geodesic => FIT_LIMITS_IF_BENDING,
        _ => FIT_LIMITS_IF_RIGID,
    }
}
