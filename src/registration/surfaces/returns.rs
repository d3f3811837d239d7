//! Which returns of a scanner show the surface that is wanted.

use std::collections::{HashMap, HashSet};

use super::thinning::{cube_of, cubes, usual_count};
use super::tuning::{
    FOREGROUND, OFF_SURFACE, PLAIN_SCATTER, PLANE_POINTS, PLANE_TRIALS, SPACING_POINTS,
    SPACING_PROBES,
};
use crate::base::{Result, Run, memory, quantile, random};
use crate::geometry::{Point, PointTree, spread_sample};

/// Keeps one of each point that is repeated so often that a small sample shows it, as the
/// (0, 0, 0) is that scanners write where they saw nothing.
pub fn drop_repeats(points: &mut Vec<Point>) {
    // Adding 0 makes one number of 0 and −0.
    let key = |point: &Point| [point.x, point.y, point.z].map(|c| (c + 0.0).to_bits());
    let mut random = random::stream(0, 0);
    let sample = rand::seq::index::sample(&mut random, points.len(), points.len().min(1000));
    let mut sample: Vec<_> = sample.iter().map(|at| key(&points[at])).collect();
    sample.sort_unstable();
    let repeated = sample.chunk_by(|x, y| x == y).filter(|same| same.len() > 2);
    let mut seen: HashMap<_, _> = repeated.map(|same| (same[0], false)).collect();
    if !seen.is_empty() {
        points.retain(|x| seen.get_mut(&key(x)).is_none_or(|seen| !std::mem::replace(seen, true)));
    }
}

/// A sample of a scan, in which surfaces are told from scatter: the returns of leaves, rain or dust.
pub struct Patches {
    sample: Vec<Point>,
    tree: PointTree,
    /// The greatest thickness that the scanner's noise explains.
    noisiest: f64,
    /// The share of the points that are plainly scatter.
    pub scatter: f64,
}

impl Patches {
    /// Of at least eight `points`.
    pub fn new(points: &[Point], run: &Run) -> Result<Self> {
        let sample = spread_sample(points, 2 * SPACING_POINTS);
        let tree = PointTree::new(&sample, run)?;
        let probes = spread_sample(&sample, SPACING_PROBES);
        let probed: Vec<_> = probes.iter().map(|x| patch_around(x, &sample, &tree)).collect();
        // The thinner patches show the noise, even if most are foliage.
        let mut thicknesses: Vec<f64> = probed.iter().map(|patch| patch.thickness).collect();
        let noisiest = OFF_SURFACE.0 * quantile(&mut thicknesses, 0.3).unwrap_or(0.0);
        let is_plain = |patch: &&Patch| {
            patch.thickness > noisiest.max(PLAIN_SCATTER.0) && patch.isolation > PLAIN_SCATTER.1
        };
        let scatter = probed.iter().filter(is_plain).count() as f64 / probes.len() as f64;
        Ok(Self { sample, tree, noisiest, scatter })
    }

    /// The points of the sample that lie on a surface.
    pub fn surfaces(self, run: &Run) -> Result<Vec<Point>> {
        let Self { sample, tree, noisiest, .. } = self;
        let most = noisiest.max(OFF_SURFACE.1);
        let judge = |at: usize| Ok(patch_around(&sample[at], &sample, &tree).thickness <= most);
        let kept = run.try_map(sample.len(), judge)?.into_iter().zip(&sample);
        Ok(kept.filter_map(|(is_kept, &point)| is_kept.then_some(point)).collect())
    }
}

/// A point among its neighbours, in units of their radius.
struct Patch {
    /// Their least median distance (Rousseeuw 1984) from a plane through the point.
    thickness: f64,
    /// The distance of the fourth.
    isolation: f64,
}

fn patch_around(point: &Point, points: &[Point], tree: &PointTree) -> Patch {
    let mut near = Vec::with_capacity(PLANE_POINTS + 2);
    tree.several_nearest(point, PLANE_POINTS + 1, &mut near);
    let radius = near[near.len() - 1].1.sqrt();
    let arms: Vec<Point> =
        near[1..].iter().map(|x| (points[x.0 as usize] - point) / radius).collect();
    let (mut least, mut gaps) = (1.0, Vec::with_capacity(PLANE_POINTS));
    // The farthest neighbours give the steadiest planes.
    for (first, second) in arms.iter().rev().zip(arms.iter().rev().skip(1)).take(PLANE_TRIALS) {
        let Some(normal) = first.cross(second).try_normalize(0.0) else { continue };
        gaps.clear();
        gaps.extend(arms.iter().map(|arm| arm.dot(&normal).abs()));
        if 2 * gaps.iter().filter(|&&gap| gap < least).count() > gaps.len() {
            least = quantile(&mut gaps, 0.5).unwrap_or(least);
        }
    }
    Patch { thickness: least, isolation: arms.get(3).map_or(0.0, Point::norm) }
}

/// The `points` in and beside the cubes of side `spacing` that hold far more than is usual, as those
/// on an object near the scanner do. `None` if those cubes hold too few, or less than `least_share` of
/// them.
pub fn foreground(
    points: &[Point],
    spacing: f64,
    least_share: f64,
    run: &Run,
) -> Result<Option<Vec<Point>>> {
    let cubes = cubes(points, spacing, run)?;
    let least = FOREGROUND.0 * usual_count(&cubes);
    let crowded = cubes.iter().filter(|cube| cube.count > least);
    let count: f64 = crowded.clone().map(|cube| cube.count).sum();
    if count < FOREGROUND.1 {
        return Ok(None);
    }
    let steps =
        (0..27).map(|at| Point::new(f64::from(at / 9), f64::from(at / 3 % 3), f64::from(at % 3)));
    let around =
        |mean: Point| steps.clone().map(move |step| mean + spacing * step.add_scalar(-1.0));
    let near: HashSet<_> =
        crowded.flat_map(|cube| around(cube.mean())).map(|x| cube_of(&x, spacing)).collect();
    let mut kept = Vec::new();
    for (step, point) in points.iter().enumerate() {
        run.check_at(step)?;
        if near.contains(&cube_of(point, spacing)) {
            memory::reserve(&mut kept, 1)?;
            kept.push(*point);
        }
    }
    Ok(Some(kept).filter(|kept| count >= least_share * kept.len() as f64))
}
