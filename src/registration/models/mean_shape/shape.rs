//! The mean of some labelled sets, and how one more may stray from it.

use nalgebra::{DMatrix, Matrix3};

use super::procrustes::{Completion, cloud_of, onto};
use super::tuning::{EXPECTED_SPREADS, FEWEST_FOR_NARROW, MODES, POSE_SPREAD};
use crate::base::{Matrix, Result, Run};
use crate::geometry::{Point, principal_axes};
use crate::problem::partial::Pair;
use crate::registration::cloud::{PointCloud, median};
use crate::registration::mirror::TurnLimits;
use crate::registration::models::motion::Motion;
use crate::registration::models::warp::Basis;
use crate::solve::synchronise::Witnesses;

/// The variance of each part of a deviation: the four of a warp, and the noise.
pub type Spreads = [f64; EXPECTED_SPREADS.len()];
const NARROW: usize = 3;
pub const NOISE: usize = 4;

pub struct MeanShape {
    /// A point for each label, in the frame and the units of the first witness.
    pub(super) cloud: PointCloud,
    /// Its places, along axes of which it fills the first `rank`.
    pub(super) places: Vec<Point>,
    pub(super) rank: usize,
    /// A row for each way to stray, as long as its standard deviation, and `rank` columns for each label.
    pub(super) design: DMatrix<f64>,
    /// The part that each row belongs to. The pose and the modes have none.
    pub(super) parts: Vec<Option<usize>>,
    pub(super) spreads: Spreads,
    /// For each label, the variance of its noise.
    pub(super) noise: Vec<f64>,
    pub(super) common: Vec<u32>,
    /// For each label, how well its place is known.
    trust: Vec<f64>,
}

impl MeanShape {
    /// The bytes that a label takes.
    pub const BYTES: f64 = 12_000.0;

    /// The `witnesses` have these `clouds`.
    pub(super) fn new(
        witnesses: &Witnesses<Spreads>,
        clouds: &[&PointCloud],
        limits: TurnLimits,
        run: &Run,
    ) -> Result<Self> {
        let labels = witnesses.holders.len();
        run.require_memory(&format!("a mean of {labels} points"), Self::BYTES * labels as f64)?;
        let (spreads, common) = (usual_spreads(witnesses), witnesses.common());
        let Completion { shapes, unit, doubts } =
            Completion::new(witnesses, clouds, spreads[NOISE], limits, run)?;
        let (total, count) = (shapes.len() as f64, doubts.len());
        let mean = |label: usize| shapes.iter().map(|shape| shape[label]).sum::<Point>() / total;
        let means = Vec::from_iter((0..count).map(mean));
        let cloud = cloud_of(&means, unit, limits, run)?;
        let (shrink, rank) = (unit / cloud.unit, cloud.rank);
        let squares = means.iter().map(|x| (x - means[0]) * (x - means[0]).transpose());
        let is_flat = rank < limits.dimension;
        let axes = if is_flat { principal_axes(squares.sum()) } else { Matrix3::identity() };
        let places = Vec::from_iter(cloud.places.iter().map(|place| axes.tr_mul(place)));

        let (mut rows, mut parts) = (Vec::new(), Vec::new());
        let mut add = |part: Option<usize>, field: &dyn Fn(usize) -> Point| {
            (0..count).for_each(|label| rows.extend(&field(label).as_slice()[..rank]));
            parts.push(part);
        };
        let units = [Point::x(), Point::y(), Point::z()];
        add(None, &|label| POSE_SPREAD * places[label]);
        units[..rank].iter().for_each(|unit| add(None, &|_| POSE_SPREAD * unit));
        let poles = units.iter().rev().take(rank * (rank - 1) / 2);
        poles.for_each(|pole| add(None, &|label| POSE_SPREAD * pole.cross(&places[label])));
        let basis = Basis::new(&cloud, run)?;
        for (f, &part) in basis.parts.iter().enumerate() {
            run.check()?;
            let is_used = part != NARROW || common.len() >= FEWEST_FOR_NARROW;
            let (units, size) = (units[..rank].iter().filter(|_| is_used), spreads[part].sqrt());
            units.for_each(|unit| {
                add(Some(part), &|label| size * f64::from(basis.features[(f, label)]) * unit)
            });
        }
        let size = MODES.0 * shrink / (total + MODES.1).sqrt();
        for shape in &shapes {
            add(None, &|label| size * axes.tr_mul(&(shape[label] - means[label])));
        }

        let trust = Vec::from_iter((0..count).map(|label| witnesses.count(label) as f64));
        // The modes hold only what the holders of a label have shown of it.
        let noise = |(holders, doubt): (&f64, f64)| {
            spreads[NOISE] + doubt * shrink * shrink * (1.0 / holders + 1.0 - holders / total)
        };
        let noise = trust.iter().zip(doubts).map(noise).collect();
        let design = DMatrix::from_row_slice(parts.len(), rank * count, &rows);
        Ok(Self { cloud, places, rank, design, parts, spreads, noise, common, trust })
    }

    /// The similarity that brings the points of `cloud` nearest to their labels' `places`.
    pub(super) fn pose(&self, cloud: &PointCloud, pairs: &[Pair]) -> Motion {
        onto(cloud, pairs, &self.places, &self.trust)
    }

    /// The places of the common labels, in the callers' units, and those labels.
    pub fn template(&self) -> Result<(Matrix, &[u32])> {
        let PointCloud { unit, places, centre, .. } = &self.cloud;
        let place = |at: usize, c: usize| unit * places[self.common[at] as usize][c];
        Ok((Matrix::from_fn(self.common.len(), centre.len(), place)?, &self.common))
    }
}

/// How the witnesses have strayed from their own means.
fn usual_spreads(witnesses: &Witnesses<Spreads>) -> Spreads {
    let habits = Vec::from_iter(witnesses.all.iter().filter_map(|witness| witness.habit));
    std::array::from_fn(|part| match habits.len() {
        0 => EXPECTED_SPREADS[part].powi(2),
        _ if part == NOISE => median(habits.iter().map(|habit| habit[part])),
        count => habits.iter().map(|habit| habit[part]).sum::<f64>() / count as f64,
    })
}
