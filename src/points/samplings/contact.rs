//! How two samplings lie against each other under a motion, and the motion that makes them lie closer.

use nalgebra::{Matrix3, Matrix6, Rotation3, SMatrix, SVector};

use super::sampling::Sampling;
use super::tuning::{HOVERING, PARALLEL, TOUCHING};
use crate::geometry::{Point, spread_nodes};
use crate::registration::Motion;

/// The least squares of a small turn, shift and growth about a centre.
pub struct Adjustment {
    centre: Point,
    normal: SMatrix<f64, 7, 7>,
    pull: SVector<f64, 7>,
}

impl Adjustment {
    pub fn about(centre: Point) -> Self {
        Self { centre, normal: SMatrix::zeros(), pull: SVector::zeros() }
    }

    /// Asks that `point` move by `offset`, in the directions that `metric` counts.
    #[inline]
    pub fn add(&mut self, point: &Point, offset: &Point, metric: &Matrix3<f64>) {
        let arm = point - self.centre;
        let mut effects = SMatrix::<f64, 3, 7>::zeros();
        effects.fixed_columns_mut::<3>(0).copy_from(&-arm.cross_matrix());
        effects.fixed_columns_mut::<3>(3).fill_with_identity();
        effects.set_column(6, &arm);
        let weighted = effects.transpose() * metric;
        self.normal += weighted * effects;
        self.pull += weighted * offset;
    }

    /// The motion that does best what was asked. What nothing asks for stays as it is.
    pub fn solve(mut self, may_grow: bool) -> Motion {
        let damping = self.normal.diagonal().map(|entry| 1e-4 * entry + 1e-6);
        self.normal += SMatrix::from_diagonal(&damping);
        self.normal[(6, 6)] *= if may_grow { 1.0 } else { 1e30 };
        let step =
            self.normal.cholesky().map_or(SVector::zeros(), |factor| factor.solve(&self.pull));
        let turn = Rotation3::new(step.fixed_rows::<3>(0).into_owned()).into_inner();
        let linear = turn * step[6].clamp(-0.1, 0.1).exp();
        Motion { linear, shift: self.centre + step.fixed_rows::<3>(3) - linear * self.centre }
    }
}

/// How well two samplings lie on each other. Counts are in points of the samplings, and are the
/// mean of the two directions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    /// The points that lie on the other side, each counted by how closely.
    pub touching: f64,
    /// The points that lie near the other side, however loosely.
    pub near: f64,
    /// The points that hover over the other side, where one of the two scans should have hidden it.
    pub hovering: f64,
    /// The touching points that resist the motion which is resisted least. Along a wall, none do.
    pub grip: f64,
}

impl Contact {
    /// From 1 if no point hovers, toward 0 if most do.
    pub fn clearance(&self) -> f64 {
        (self.touching + 1.0) / (self.touching + 2.0 * self.hovering + 1.0)
    }
}

/// The source and the target.
#[derive(Clone, Copy)]
pub struct Samplings<'a>(pub [&'a Sampling; 2]);

/// A point of one side, moved, beside the nearest point of the other.
struct Meeting {
    point: Point,
    axis: Point,
    partner: usize,
    /// To the partner.
    offset: Point,
    squared_height: f64,
    /// Whether their axes agree.
    is_parallel: bool,
}

impl Samplings<'_> {
    /// Of about `probes` points of the side `from`, those that `motion` brings within `reach` of the other.
    fn meetings(self, from: usize, motion: &Motion, probes: usize, reach: f64) -> Vec<Meeting> {
        let (own, other, turn) = (self.0[from], self.0[1 - from], motion.linear / motion.ratio());
        let meet = |i: usize| {
            let (point, axis) = (motion.apply(&own.points[i]), turn * own.axes[i]);
            let partner = other.tree.nearest_within(&point, reach * reach)?.0 as usize;
            let offset = other.points[partner] - point;
            let squared_height = other.squared_height(partner, &offset);
            let is_parallel = axis.dot(&other.axes[partner]).abs() > PARALLEL;
            Some(Meeting { point, axis, partner, offset, squared_height, is_parallel })
        };
        spread_nodes(own.points.len(), probes).filter_map(|i| meet(i as usize)).collect()
    }

    /// Iterative closest points: `motion` after one step for each of `heights`, which is how far
    /// from the other side a point still pulls.
    pub fn refine(
        self,
        mut motion: Motion,
        probes: usize,
        heights: &[f64],
        may_grow: bool,
    ) -> Motion {
        let target = self.0[1];
        for height in heights {
            let mut meetings = self.meetings(0, &motion, probes, height + 0.7);
            meetings.retain(|meeting| meeting.is_parallel);
            let centre = meetings.iter().map(|meeting| meeting.point).sum::<Point>();
            let mut adjustment = Adjustment::about(centre / meetings.len().max(1) as f64);
            for Meeting { point, partner, offset, squared_height, .. } in &meetings {
                let weight = (1.0 - squared_height / (height * height)).max(0.0).powi(2);
                let axis = &target.axes[*partner];
                adjustment.add(point, offset, &(weight * target.across(axis, axis)));
            }
            motion = motion.then(&adjustment.solve(may_grow));
        }
        motion
    }

    /// The contact under `motion`, from about `probes` points of each side.
    pub fn contact(self, motion: &Motion, probes: usize) -> Contact {
        let mut contact = Contact::default();
        for (from, motion) in [*motion, motion.inverse()].iter().enumerate() {
            let count = self.0[from].points.len();
            let share = 0.5 * count as f64 / probes.min(count) as f64;
            let meetings = self.meetings(from, motion, probes, HOVERING.1);
            let mut touching = Vec::new();
            for meeting in &meetings {
                let squared_slip = meeting.offset.norm_squared() - meeting.squared_height;
                if squared_slip > 1.0 {
                    continue;
                }
                if meeting.squared_height > HOVERING.0.powi(2) {
                    contact.hovering += share;
                    continue;
                }
                contact.near += share;
                if meeting.is_parallel {
                    let closeness = (-meeting.squared_height / TOUCHING.powi(2)).exp();
                    touching.push((meeting, share * closeness));
                }
            }
            contact.touching += touching.iter().map(|(_, weight)| weight).sum::<f64>();
            contact.grip += grip(self.0[1 - from], &touching);
        }
        contact
    }
}

/// The least resistance of the weighted meetings to any motion that moves them by one unit.
fn grip(other: &Sampling, touching: &[(&Meeting, f64)]) -> f64 {
    let total: f64 = touching.iter().map(|(_, weight)| weight).sum();
    let centre =
        touching.iter().map(|(meeting, weight)| *weight * meeting.point).sum::<Point>() / total;
    let (mut resisted, mut moved) = (Adjustment::about(centre), Adjustment::about(centre));
    for (Meeting { point, axis, partner, offset, .. }, weight) in touching {
        resisted.add(point, offset, &(*weight * other.across(axis, &other.axes[*partner])));
        moved.add(point, offset, &Matrix3::from_diagonal_element(weight / total));
    }
    let [resisted, moved]: [Matrix6<f64>; 2] =
        [resisted, moved].map(|sums| sums.normal.fixed_view::<6, 6>(0, 0).into());
    let whitening =
        (moved + Matrix6::identity() * 1e-3).cholesky().and_then(|f| f.l().try_inverse());
    let spectrum =
        whitening.and_then(|w| (w * resisted * w.transpose()).try_symmetric_eigen(1e-9, 200));
    spectrum.map_or(0.0, |spectrum| spectrum.eigenvalues.min().max(0.0))
}
