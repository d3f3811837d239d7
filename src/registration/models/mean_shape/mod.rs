//! What labelled sets of points have in common: a mean shape, and a normal distribution of the ways in
//! which they stray from it. Those are any smooth warp, and the modes that the sets have shown, as in a
//! point distribution model.

mod filter;
mod procrustes;
mod regression;
mod shape;
mod tuning;

pub use shape::MeanShape;

use nalgebra::Matrix3;

use self::regression::Regression;
use self::shape::Spreads;
use self::tuning::POSE_SPREAD;
use super::motion::Motion;
use super::odds::volumes;
use super::rules::Rules;
use super::tuning::{FEWEST_FOR_WARP, MOST_OFFERS};
use crate::assignment::Offer;
use crate::base::{Matrix, Result, Run};
use crate::geometry::{Point, PointTree, principal_axes};
use crate::problem::partial::{Neighbourhoods, Pair};
use crate::registration::cloud::PointCloud;
use crate::registration::mirror::TurnLimits;
use crate::solve::partial::NEIGHBOURS;
use crate::solve::synchronise::{Inputs, Weighing, Witnesses, suits_beam};

/// Sets of points in up to three dimensions.
pub struct PointSets {
    sets: Vec<PointSet>,
    limits: TurnLimits,
    fits_scale: bool,
}

struct PointSet {
    cloud: PointCloud,
    /// With the [`volumes`] of its points, unless they are too few for a fit.
    tree: Option<(PointTree, Vec<f64>)>,
}

impl PointSets {
    /// Of finite points.
    pub fn new(sets: &[&Matrix], limits: TurnLimits, fits_scale: bool, run: &Run) -> Result<Self> {
        let sets = run.try_map(sets.len(), |at| {
            let cloud = PointCloud::new(sets[at], run)?;
            if cloud.len() < 3 {
                return Ok(PointSet { cloud, tree: None });
            }
            let around = Neighbourhoods::new(cloud.affinities(), NEIGHBOURS, run)?;
            let (mut volumes, most) = (volumes(&cloud, &around, run)?, box_volume(&cloud));
            volumes.iter_mut().for_each(|volume| *volume = volume.min(most).max(1e-12));
            Ok(PointSet { tree: Some((around.tree().clone(), volumes)), cloud })
        })?;
        Ok(Self { sets, limits, fits_scale })
    }

    fn rules<'a>(&'a self, mean: &'a PointCloud, input: usize) -> Rules<'a> {
        let (own, &Self { limits, fits_scale, .. }) = (&self.sets[input].cloud, self);
        let same_units = mean.unit / own.unit;
        Rules { clouds: [mean, own], same_units, model: None, limits, fits_scale }
    }
}

impl Inputs for PointSets {
    type Mean = MeanShape;
    type Habit = Spreads;

    fn sizes(&self) -> Vec<usize> {
        self.sets.iter().map(|set| set.cloud.len()).collect()
    }

    fn mean(&self, witnesses: &Witnesses<Spreads>, run: &Run) -> Result<MeanShape> {
        let clouds = Vec::from_iter(witnesses.all.iter().map(|x| &self.sets[x.input].cloud));
        MeanShape::new(witnesses, &clouds, self.limits, run)
    }

    fn has_beam(&self, witnesses: &Witnesses<Spreads>, input: usize) -> bool {
        suits_beam(witnesses.common().len(), self.sets[input].cloud.len())
    }

    fn beam(
        &self,
        mean: &MeanShape,
        input: usize,
        labels: &[(u32, f64)],
        known: &[Vec<Pair>],
        run: &Run,
    ) -> Result<Vec<Vec<Pair>>> {
        let PointSet { cloud, tree: Some((_, volumes)) } = &self.sets[input] else {
            return Ok(Vec::new());
        };
        let known = known.iter().filter(|pairs| pairs.len() >= 3);
        let mut poses = Vec::from_iter(known.map(|pairs| mean.pose(cloud, pairs)));
        let common = Vec::from_iter(mean.common.iter().map(|&label| mean.places[label as usize]));
        poses.extend(turns(&cloud.places, &common, mean.rank));
        let mut distinct = Vec::<Motion>::new();
        for pose in poses {
            let gap =
                |x: &Motion| (x.linear - pose.linear).norm().max((x.shift - pose.shift).norm());
            distinct.extend(distinct.iter().all(|x| gap(x) > POSE_SPREAD).then_some(pose));
        }
        filter::search(mean, (&cloud.places, volumes), &distinct, labels, run)
    }

    fn weigh(
        &self,
        mean: &MeanShape,
        input: usize,
        pairs: &[Pair],
        run: &Run,
    ) -> Result<Option<Weighing<Spreads>>> {
        let PointSet { cloud, tree: Some((tree, volumes)) } = &self.sets[input] else {
            return Ok(None);
        };
        if pairs.len() < FEWEST_FOR_WARP.min(cloud.len()).min(mean.common.len()).max(3) {
            return Ok(None);
        }
        let pose = mean.pose(cloud, pairs);
        let place = |node: u32| pose.apply(&cloud.places[node as usize]);
        let stretch = mean.rank as f64 * pose.ratio().ln();
        let room = |node: u32| volumes[node as usize].ln() + stretch;
        let seen = Vec::from_iter(pairs.iter().map(|&[label, node]| (label, place(node))));
        let Some(fit) = Regression::new(mean, &seen, run)? else { return Ok(None) };
        let rooms: f64 = pairs.iter().map(|pair| room(pair[1])).sum();
        let gain = rooms + fit.log_density - self.rules(&mean.cloud, input).penalty(pairs);

        let (mut offers, mut near, back) = (Vec::new(), Vec::new(), pose.inverse());
        for (label, expected) in (0..).zip(&fit.forecasts) {
            run.check_at(label as usize)?;
            tree.several_nearest(&back.apply(&expected.place), MOST_OFFERS.0, &mut near);
            offers.extend(near.iter().map(|&(node, _)| Offer {
                pair: [label, node],
                cost: -room(node) - expected.log_density(&place(node)),
            }));
        }
        Ok(gain.is_finite().then_some(Weighing { gain, offers, habit: fit.spreads }))
    }
}

/// The motion from the frame of the principal axes of `places`, in which their mean square is 1.
fn frame_of(places: &[Point]) -> Motion {
    let shift = places.iter().sum::<Point>() / places.len() as f64;
    let squares: Matrix3<f64> = places.iter().map(|x| (x - shift) * (x - shift).transpose()).sum();
    let size = (squares.trace() / places.len() as f64).sqrt().max(1e-9);
    Motion { linear: principal_axes(squares) * size, shift }
}

/// That of a box that the points may be spread over.
fn box_volume(cloud: &PointCloud) -> f64 {
    let (axes, count) = (frame_of(&cloud.places).linear, cloud.len() as f64);
    let side = |c: usize| {
        let heights = cloud.places.iter().map(|place| place.dot(&axes.column(c).normalize()));
        let range = heights.clone().fold(f64::MIN, f64::max) - heights.fold(f64::MAX, f64::min);
        range * (count + 1.0) / (count - 1.0)
    };
    (0..cloud.rank).map(side).product::<f64>()
}

/// Motions that lay `from` on `to` as wholes, turned by every eighth of a circle in their first `rank`
/// dimensions. A flat is laid on either of its sides.
fn turns(from: &[Point], to: &[Point], rank: usize) -> Vec<Motion> {
    let (inward, outward) = (frame_of(from).inverse(), frame_of(to));
    let poles = [Point::z(), Point::x(), Point::y()];
    let poles = poles[..if rank == 3 { 3 } else { 1 }].iter().flat_map(|&pole| [pole, -pole]);
    let about = |pole: Point| {
        (0..8).step_by(if rank == 1 { 4 } else { 1 }).map(move |eighth| {
            let (sine, cosine) = (f64::from(eighth) * std::f64::consts::FRAC_PI_4).sin_cos();
            let first = cosine * pole.zxy() + sine * pole.cross(&pole.zxy());
            Motion::about_origin(Matrix3::from_columns(&[first, pole.cross(&first), pole]))
        })
    };
    poles.flat_map(about).map(|turn| inward.then(&turn).then(&outward)).collect()
}
