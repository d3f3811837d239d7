//! The distance between two surfaces, and the rigid motion that makes it least.
//!
//! Each node stands for a small disc of its surface. Distances to the nodes themselves would count
//! the gaps between them as a difference of shape.

use crate::base::{Result, Run};
use crate::collection::specimen::Specimen;
use crate::collection::tuning::survey::PART_REACHES;
use crate::collection::tuning::{DISC_RADIUS, PROBES, Precision};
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

/// ICP from `start` that may change the size, with probes only on the surface that lies more closely on
/// the other. Those that lie far from it have no say. The distance is in the scale of that part.
pub(super) fn fit_part(pair: [&Specimen; 2], start: Motion, run: &Run) -> Result<IcpFit> {
    let correspond = |[part, whole]: [&Specimen; 2], motion: &Motion| -> Vec<_> {
        let probes = part.positions.iter().map(|probe| motion.apply(probe));
        let of = |(point, weight)| Correspondence { point, gap: -gap(whole, &point), weight };
        probes.zip(weights(part, PROBES)).map(of).collect()
    };
    let distance = |pair, motion: &Motion, most: f64| {
        let square =
            |own: &Correspondence| own.weight * (own.gap.norm() / motion.ratio()).min(most).powi(2);
        correspond(pair, motion).iter().map(square).sum::<f64>().sqrt()
    };
    let ([widest, .., narrowest], reversed) = (PART_REACHES, [pair[1], pair[0]]);
    let is_reversed = distance(reversed, &start.inverse(), widest) < distance(pair, &start, widest);
    let oriented = |motion: Motion| if is_reversed { motion.inverse() } else { motion };
    let (pair, start) = (if is_reversed { reversed } else { pair }, oriented(start));
    let thresholds = &PART_REACHES.map(|reach| reach * start.ratio());
    let settings = IcpSettings { thresholds, least_gain: None, fits_scale: true };
    let motion = icp(start, settings, |motion, _| correspond(pair, motion), run)?.motion;
    Ok(IcpFit { motion: oriented(motion), distance: distance(pair, &motion, narrowest) })
}

/// The sum of the squared distances from the target of the source's first `probes` under `motion`.
pub(super) fn misfit([source, target]: [&Specimen; 2], motion: &Motion, probes: usize) -> f64 {
    let square = |probe: &Point| gap(target, &motion.apply(probe)).norm_squared();
    source.positions.iter().take(probes).map(square).sum()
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
