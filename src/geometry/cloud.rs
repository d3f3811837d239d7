//! Gives a point cloud what faces give a mesh: edges, areas and outward normals.

use std::collections::BinaryHeap;

use nalgebra::Matrix3;

use super::geodesic::join_both_ways;
use super::mesh::direction;
use super::winding::SignedVolume;
use super::{Graph, Point, PointTree};
use crate::base::{Result, Run, gather, memory, quantile};

/// How many points a tangent plane is fitted to. Few keep limbs that come close apart; more are
/// taken only where the few lie along a line, as a scanner's often do.
const PLANE_POINTS: [usize; 3] = [11, 33, 99];
/// Points lie along a line if their second variance is below this share of their first.
const LINE: f64 = 0.15;
/// A lone point stands for no more than this many times the median area.
const MOST_AREA: f64 = 20.0;

pub(super) struct NearestPoints {
    pub edges: Vec<[u32; 2]>,
    pub normals: Vec<Point>,
    pub areas: Vec<f64>,
}

impl NearestPoints {
    pub fn new(positions: &[Point], run: &Run) -> Result<Self> {
        let count = positions.len();
        let tree = PointTree::new(positions, run)?;
        let mut cloud = Self {
            edges: memory::with_capacity(PLANE_POINTS[0] * count)?,
            normals: memory::with_capacity(count)?,
            areas: memory::with_capacity(count)?,
        };
        let mut near = Vec::new();
        for (position, point) in positions.iter().zip(0..) {
            run.check()?;
            let mut normal = Point::zeros();
            for size in PLANE_POINTS {
                tree.several_nearest(position, size, &mut near);
                let plane = Plane::through(near.iter().map(|other| positions[other.0 as usize]));
                normal = plane.normal;
                if plane.spreads[1] > LINE * plane.spreads[2] {
                    break;
                }
            }
            cloud.normals.push(normal);
            let links = near.iter().filter(|other| other.0 != point).take(near.len() * 2 / 3);
            memory::reserve(&mut cloud.edges, near.len())?;
            cloud.edges.extend(
                links.step_by(near.len().div_ceil(PLANE_POINTS[0])).map(|other| [point, other.0]),
            );
            let disc = std::f64::consts::PI * near[near.len() - 1].1;
            cloud.areas.push((disc / (near.len() as f64 - 0.5)).max(1e-60));
        }
        let mut areas = gather(cloud.areas.iter().copied(), run)?;
        let most = MOST_AREA * quantile(&mut areas, 0.5).unwrap_or(0.0);
        cloud.areas.iter_mut().for_each(|area| *area = area.min(most));
        let graph = join_both_ways(positions, || cloud.edges.iter().copied(), run)?;
        cloud.orient(positions, &graph, run)?;
        Ok(cloud)
    }

    /// Spreads a sign over each piece along its surest edges first, then turns the piece outward.
    fn orient(&mut self, positions: &[Point], graph: &Graph, run: &Run) -> Result<()> {
        let mut done: Vec<bool> = memory::zeroed(positions.len())?;
        let mut surest: Vec<u32> = memory::zeroed(positions.len())?;
        let mut piece = memory::with_capacity(positions.len())?;
        let mut front = BinaryHeap::new();
        for seed in 0..positions.len() {
            run.check_at(seed)?;
            let mut volume = SignedVolume::default();
            front.push((0, seed as u32, false));
            while let Some((_, point, flip)) = front.pop() {
                let point = point as usize;
                if std::mem::replace(&mut done[point], true) {
                    continue;
                }
                run.check_at(piece.len())?;
                piece.push(point);
                let normal = if flip { -self.normals[point] } else { self.normals[point] };
                self.normals[point] = normal;
                volume.add(positions[point], normal * self.areas[point]);
                for &(other, _) in graph[point].iter().filter(|edge| !done[edge.0 as usize]) {
                    // Across a thin sheet the normals are parallel to the edge, and say nothing.
                    let along = direction(positions[other as usize] - positions[point]);
                    let across = normal - along * normal.dot(&along);
                    let agreement = across.dot(&self.normals[other as usize]) as f32;
                    let sureness = agreement.abs().to_bits() + 1;
                    if sureness > surest[other as usize] {
                        surest[other as usize] = sureness;
                        front.push((sureness, other, agreement < 0.0));
                    }
                }
            }
            let sign = if volume.value() < 0.0 { -1.0 } else { 1.0 };
            piece.drain(..).for_each(|point| self.normals[point] *= sign);
        }
        Ok(())
    }
}

/// The plane that lies nearest to some points.
pub struct Plane {
    pub centre: Point,
    pub normal: Point,
    /// The direction in which they spread most.
    pub tangent: Point,
    /// The points' sums of squares along their principal axes, the least first.
    pub spreads: [f64; 3],
}

impl Plane {
    pub fn through(points: impl Iterator<Item = Point> + Clone) -> Self {
        let centre = points.clone().sum::<Point>() / points.clone().count().max(1) as f64;
        let scatter: Matrix3<f64> = points.map(|p| (p - centre) * (p - centre).transpose()).sum();
        let axes = scatter.try_symmetric_eigen(f64::EPSILON, 100);
        let axes = axes.unwrap_or_else(|| Matrix3::zeros().symmetric_eigen());
        let axis = |at: usize| axes.eigenvectors.column(at).into();
        let mut spreads: [f64; 3] = axes.eigenvalues.into();
        spreads.sort_unstable_by(f64::total_cmp);
        let (normal, tangent) = (axis(axes.eigenvalues.imin()), axis(axes.eigenvalues.imax()));
        Self { centre, normal, tangent, spreads }
    }
}
