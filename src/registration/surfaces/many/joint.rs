//! ICP on all poses at once (Lu and Milios 1997), which spreads the error of a loop over its scans.

use nalgebra::{Matrix6, Rotation3, SMatrix, SVector, Vector6};

use super::set::ScanSet;
use super::tuning::{NEIGHBOURS, THRESHOLDS, TOUCHING};
use crate::base::{Order, Result, Run, conjugate_gradients};
use crate::geometry::{Point, spread_sample};
use crate::registration::icp::{Correspondence, jacobian};
use crate::registration::models::Motion;
use crate::registration::surfaces::poses::correspondences;

/// Keeps a step short where scans slide, as a share of what their correspondences could resist.
const DAMPING: f64 = 1e-4;
const SOLVER_STEPS: usize = 200;

/// Two scans that overlap, with the motion that they have by themselves, if it is to be believed.
pub type Edge = ([usize; 2], Option<Motion>);

/// Improves the `poses` of the `groups`: first toward the motions of the `links`, and then on all scans
/// that overlap.
pub fn refine(
    set: &ScanSet,
    groups: &[&[usize]],
    links: &[Edge],
    poses: &mut [Motion],
    run: &Run,
) -> Result<()> {
    for &threshold in THRESHOLDS[0] {
        step(set, links, threshold, poses, run)?;
    }
    let scans =
        Vec::from_iter(groups.iter().flat_map(|&group| group.iter().map(move |&i| (i, group))));
    let overlapping = run.try_map(scans.len(), |at| {
        let (i, group) = scans[at];
        let touch = |&j: &usize| (set.touch([i, j], &poses[i].then(&poses[j].inverse())), j);
        let mut near =
            Vec::from_iter(group.iter().map(touch).filter(|x| x.0 > TOUCHING && x.1 != i));
        near.sort_falling(|x| x.0);
        Ok(Vec::from_iter(spread_sample(&near, NEIGHBOURS.0).iter().map(|x| ([i, x.1], None))))
    })?;
    let mut edges = overlapping.concat();
    // A scan must not lose what it hangs by.
    edges.extend(links.iter().map(|link| (link.0, None)));
    edges.sort_by_key(|edge| edge.0);
    edges.dedup_by_key(|edge| edge.0);
    for (done, &threshold) in THRESHOLDS[1].iter().enumerate() {
        run.report("refining", done as f64 / THRESHOLDS[1].len() as f64);
        step(set, &edges, threshold, poses, run)?;
    }
    Ok(())
}

/// One step of Gauss-Newton. Each scan turns about its own centre, in units of its radius.
fn step(
    set: &ScanSet,
    edges: &[Edge],
    threshold: f64,
    poses: &mut [Motion],
    run: &Run,
) -> Result<()> {
    let ball = |scan: usize| {
        let (centre, radius) = set.sampling(scan).map_or((Point::zeros(), 1.0), |own| own.ball);
        (poses[scan].apply(&centre), 0.5 * radius)
    };
    let balls = Vec::from_iter((0..poses.len()).map(ball));
    let terms = run.try_map(edges.len(), |at| {
        let (pair @ [i, j], own) = edges[at];
        let (mut matrix, mut right) =
            (SMatrix::<f64, 12, 12>::zeros(), SVector::<f64, 12>::zeros());
        let motion = own.unwrap_or_else(|| poses[i].then(&poses[j].inverse()));
        let (back, reach) = (motion.inverse(), if own.is_some() { 1.0 } else { threshold });
        let found = set.samplings(pair).map(|x| correspondences(x, &motion, NEIGHBOURS.1, reach));
        for Correspondence { point, gap, .. } in found.unwrap_or_default() {
            let Some(normal) = (poses[j].linear * gap).try_normalize(0.0) else { continue };
            let place = poses[i].apply(&back.apply(&point));
            let gap = normal.dot(&(poses[j].apply(&(point + gap)) - place));
            let weight = (1.0 - (gap / threshold).powi(2)).max(0.0).powi(2);
            let [own, other] =
                pair.map(|x| jacobian(&((place - balls[x].0) / balls[x].1), &normal));
            let row =
                SVector::<f64, 12>::from_fn(|c, _| if c < 6 { own[c] } else { -other[c - 6] });
            matrix.ger(weight, &row, &row, 1.0);
            right += weight * gap * row;
        }
        Ok((matrix.cast::<f32>(), right.cast::<f32>()))
    })?;

    let (mut right, mut resistance) =
        (vec![Vector6::zeros(); poses.len()], vec![1e-3; poses.len()]);
    let blocks = |at: usize, row: usize, column: usize| -> Matrix6<f32> {
        terms[at].0.fixed_view::<6, 6>(6 * row, 6 * column).into()
    };
    let ends =
        || edges.iter().enumerate().flat_map(|(at, edge)| [(at, 0, edge.0), (at, 1, edge.0)]);
    for (at, side, pair) in ends() {
        right[pair[side]] += terms[at].1.fixed_rows::<6>(6 * side);
        resistance[pair[side]] += blocks(at, side, side).trace();
    }
    let multiply = |x: &[Vector6<f32>], product: &mut [Vector6<f32>]| {
        (0..x.len()).for_each(|scan| product[scan] = DAMPING as f32 * resistance[scan] * x[scan]);
        for (at, side, pair @ [i, j]) in ends() {
            product[pair[side]] += blocks(at, side, 0) * x[i] + blocks(at, side, 1) * x[j];
        }
    };
    let mut steps = vec![Vector6::zeros(); poses.len()];
    conjugate_gradients(
        &mut steps,
        right,
        multiply,
        |scan| resistance[scan].recip(),
        SOLVER_STEPS,
        run,
    )?;
    for ((pose, step), (centre, radius)) in poses.iter_mut().zip(steps).zip(balls) {
        let step = step.cast::<f64>();
        let linear = Rotation3::new(step.xyz() / radius).into_inner();
        *pose = pose
            .then(&Motion { linear, shift: centre + step.fixed_rows::<3>(3) - linear * centre });
    }
    Ok(())
}
