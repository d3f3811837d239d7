//! Between a mesh and a moved, renumbered copy of it, every vertex has an exact partner, even one
//! that the repair has welded or left out.

use crate::base::{Result, Run, UNMATCHED, gather, memory};
use crate::geometry::{Point, PointTree, spread_sample};
use crate::registration::{Correspondence, IcpSettings, Motion, icp};
use crate::shapes::prepare::prepared::PreparedShape;
use crate::shapes::result::VertexMap;
use crate::shapes::tuning::{COPY_GAP, FIT_LIMITS_IF_BENDING};

/// The vertices that the motion is fitted to.
const FITTED: usize = 500;
/// A vertex is nudged this share of the way to its faces, which tells repeated ones apart.
const NUDGE: f64 = 1e-3;
/// It is lifted this far along its normal, which tells the two sides of a doubled face apart. A
/// copy that is wound the other way is still within the gap.
const LIFT: f64 = COPY_GAP / 4.0;

/// The exact map, if the map of the `nodes` is near a motion that takes vertices onto vertices.
pub(super) fn exact_map(
    shapes: [&PreparedShape; 2],
    nodes: &[u32],
    run: &Run,
) -> Result<Option<VertexMap>> {
    let [from, to] = shapes;
    if from.vertex_count() != to.vertex_count() {
        return Ok(None);
    }
    let partners = nodes.iter().map(|&node| to.surface().positions[node as usize]);
    let pairs = from.surface().positions.iter().zip(partners).map(|(&own, other)| [own, other]);
    let motion = Motion::fitted_by_weight(pairs.clone().map(|pair| (pair, 1.0)), 1.0, None);
    let gaps = pairs.map(|[own, other]| (motion.apply(&own) - other).norm());
    if gaps.sum::<f64>() > FIT_LIMITS_IF_BENDING[0] * nodes.len() as f64 {
        return Ok(None);
    }
    let lift = if motion.is_mirrored() { -LIFT } else { LIFT };
    let (sources, targets) = (nudged(from, lift, run)?, nudged(to, LIFT, run)?);
    if !sources.iter().chain(&targets).all(|point| point.iter().all(|x| x.abs() < 1e100)) {
        return Ok(None);
    }
    let tree = PointTree::new(&targets, run)?;
    let correspond = |motion: &Motion, _| {
        let along_each_axis = |point: Point| {
            let (other, squared) = tree.nearest(&point);
            // Near pairs count more, so that dense detail cannot hold the fit off.
            let (gap, weight) =
                (targets[other as usize] - point, (squared.sqrt() + COPY_GAP).recip());
            [0, 1, 2].map(|axis| Correspondence { point, gap: Point::ith(axis, gap[axis]), weight })
        };
        spread_sample(&sources, FITTED)
            .iter()
            .flat_map(|own| along_each_axis(motion.apply(own)))
            .collect()
    };
    let settings =
        IcpSettings { thresholds: &[f64::INFINITY; 15], least_gain: None, fits_scale: false };
    let motion = icp(motion, settings, correspond, run)?.motion;
    let mut map = memory::with_capacity(sources.len())?;
    for (vertex, own) in sources.iter().enumerate() {
        run.check_at(vertex)?;
        match tree.nearest(&motion.apply(own)) {
            (other, squared) if squared < COPY_GAP * COPY_GAP => map.push(other),
            _ => return Ok(None),
        }
    }
    at_vertices(to, map, run).map(Some)
}

/// The caller's vertices, at area 1 about the centroid.
fn nudged(shape: &PreparedShape, lift: f64, run: &Run) -> Result<Vec<Point>> {
    let inward = |&given: &[f64; 3]| (Point::from(given) - shape.shape.centre) / shape.shape.scale;
    let positions = gather(shape.given.vertices.iter().map(inward), run)?;
    let mut nudged = gather(positions.iter().copied(), run)?;
    let mut normals = memory::filled(positions.len(), Point::zeros())?;
    for (step, face) in shape.given.faces.iter().enumerate() {
        run.check_at(step)?;
        let [a, b, c] = face.map(|corner| positions[corner as usize]);
        let (middle, normal) = ((a + b + c) / 3.0, (b - a).cross(&(c - a)));
        for corner in face.map(|corner| corner as usize) {
            nudged[corner] += NUDGE * (middle - positions[corner]);
            normals[corner] += normal;
        }
    }
    for (point, normal) in nudged.iter_mut().zip(normals) {
        *point += lift * normal.try_normalize(1e-14).unwrap_or_default();
    }
    Ok(nudged)
}

/// `map` with each image as the corner of a face.
fn at_vertices(to: &PreparedShape, map: Vec<u32>, run: &Run) -> Result<VertexMap> {
    let mut corners = memory::filled(to.vertex_count(), (UNMATCHED, 0))?;
    for (face, at) in to.given.faces.iter().zip(0..) {
        run.check_at(at as usize)?;
        (0..3).for_each(|corner| corners[face[corner] as usize] = (at, corner));
    }
    let weights = |&vertex: &u32| [0, 1, 2].map(|k| f64::from(k == corners[vertex as usize].1));
    Ok(VertexMap {
        faces: gather(map.iter().map(|&vertex| corners[vertex as usize].0), run)?,
        barycentric: gather(map.iter().map(weights), run)?,
        map,
    })
}
