//! Points of a cloud that lie on no surface.
//!
//! Being far from its neighbours does not make a point a stray, as a scan thins out with range.
//! It must also lie off their plane, or among others that form none.

use super::cloud::Plane;
use super::crumbs::forget_floating;
use super::pieces::Pieces;
use super::{Point, PointTree};
use crate::base::{Result, Run, gather, memory, quantile};

/// A point's *reach* is the distance to the last of this many neighbours.
const NEIGHBOURS: usize = 10;
/// A cloud with fewer points shows no surface to stray from.
const FEWEST_POINTS: usize = 100;
/// A reach of this many times the median is sparse.
const SPARSE: f64 = 3.0;
/// Points whose least variance is above this share of their greatest form no plane. Eleven random
/// ones in a ball have about 0.3.
const THICK: f64 = 0.08;
/// A few strays form a plane by chance, and stand alone once the others are gone.
const MOST_PASSES: usize = 4;

/// Those of the distinct `points` that are neither strays nor in a floating crumb.
pub(super) fn without_strays(
    positions: &[Point],
    mut points: Vec<u32>,
    run: &Run,
) -> Result<Vec<u32>> {
    for _ in 0..MOST_PASSES {
        if points.len() < FEWEST_POINTS {
            break;
        }
        let cloud = gather(points.iter().map(|&point| positions[point as usize]), run)?;
        let neighbours = Neighbours::new(&cloud, run)?;
        let mut kept = gather((0..cloud.len()).map(|point| !neighbours.is_stray(point)), run)?;
        neighbours.drop_floating(&mut kept, run)?;
        if kept.iter().all(|&kept| kept) {
            break;
        }
        points = gather(points.iter().zip(kept).filter(|pair| pair.1).map(|pair| *pair.0), run)?;
    }
    Ok(points)
}

struct Neighbours<'a> {
    cloud: &'a [Point],
    /// For each point, the nearest first.
    lists: Vec<[u32; NEIGHBOURS]>,
    reaches: Vec<f64>,
    median_reach: f64,
}

impl<'a> Neighbours<'a> {
    fn new(cloud: &'a [Point], run: &Run) -> Result<Self> {
        let (tree, mut near) = (PointTree::new(cloud, run)?, Vec::new());
        let list = |position| {
            tree.several_nearest(position, NEIGHBOURS + 1, &mut near);
            std::array::from_fn(|k| near[k + 1].0)
        };
        let lists: Vec<[u32; NEIGHBOURS]> = gather(cloud.iter().map(list), run)?;
        let farthest = lists.iter().map(|list| cloud[list[NEIGHBOURS - 1] as usize]);
        let reaches = gather(farthest.zip(cloud).map(|(far, own)| (far - own).norm()), run)?;
        let median_reach = quantile(&mut gather(reaches.iter().copied(), run)?, 0.5).unwrap_or(0.0);
        Ok(Self { cloud, lists, reaches, median_reach })
    }

    fn is_stray(&self, point: usize) -> bool {
        let (list, reach) = (self.lists[point], self.reaches[point]);
        let mut around = list.map(|other| self.reaches[other as usize]);
        let usual = quantile(&mut around, 0.5).unwrap_or(0.0);
        let is_sparse = reach > SPARSE * self.median_reach;
        if reach <= usual && !is_sparse {
            return false;
        }
        let plane = Plane::through(list.iter().map(|&other| self.cloud[other as usize]));
        let height = plane.normal.dot(&(self.cloud[point] - plane.centre)).abs();
        let [least, _, greatest] = plane.spreads;
        height > usual || reach > SPARSE * usual || (is_sparse && least > THICK * greatest)
    }

    fn drop_floating(&self, kept: &mut [bool], run: &Run) -> Result<()> {
        let links = (0..).zip(&self.lists).flat_map(|(a, list)| list.map(|b| [a, b]));
        let links = links.filter(|link| link.iter().all(|&end| kept[end as usize]));
        let labels = Pieces::new(kept.len(), links, run)?.labels(run)?;
        let mut areas = memory::filled(kept.len(), None)?;
        let area = std::f64::consts::PI * self.median_reach.powi(2) / NEIGHBOURS as f64;
        for (&label, _) in labels.iter().zip(&*kept).filter(|pair| *pair.1) {
            *areas[label as usize].get_or_insert(0.0) += area;
        }
        forget_floating(self.cloud, &labels, &mut areas, run)?;
        kept.iter_mut().zip(labels).for_each(|(kept, at)| *kept = areas[at as usize].is_some());
        Ok(())
    }
}
