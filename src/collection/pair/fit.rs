//! The distance between two surfaces, and the rigid motion that makes it least.
//!
//! Each node stands for a small disc of its surface. Distances to the nodes themselves would count
//! the gaps between them as a difference of shape.

use crate::base::{Result, Run};
use crate::collection::specimen::Specimen;
use crate::collection::tuning::{DISC_RADIUS, Precision};
use crate::geometry::Point;
use crate::registration::{Correspondence, IcpFit, IcpSettings, Motion, icp};

/// ICP from `start`, with probes on both surfaces. The distance is in the target's scale.
pub(super) fn fit(
    [source, target]: [&Specimen; 2],
    start: Motion,
    Precision { probes, least_gain }: Precision,
    run: &Run,
) -> Result<IcpFit> {
    let correspond = |motion: &Motion, _| {
        let inverse = motion.inverse();
        let forth = source.positions.iter().zip(weights(source, probes)).map(|(probe, weight)| {
            let point = motion.apply(probe);
            Correspondence { point, gap: -gap(target, &point), weight }
        });
        let back = target.positions.iter().zip(weights(target, probes)).map(|(&point, weight)| {
            Correspondence {
                point,
                gap: motion.linear * gap(source, &inverse.apply(&point)),
                weight,
            }
        });
        forth.chain(back).collect()
    };
    let (thresholds, least_gain) = (&[f64::INFINITY; 30], Some(least_gain));
    icp(start, IcpSettings { thresholds, least_gain, fits_scale: false }, correspond, run)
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
