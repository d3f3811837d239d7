//! Generalised Procrustes analysis of sets that each lack some labels.

use nalgebra::Matrix3;

use super::tuning::COMPLETION_NOISE;
use crate::base::{Matrix, Result, Run};
use crate::geometry::Point;
use crate::options::Model;
use crate::problem::partial::Pair;
use crate::registration::cloud::PointCloud;
use crate::registration::mirror::TurnLimits;
use crate::registration::models::fitting::Fitter;
use crate::registration::models::motion::Motion;
use crate::registration::models::rules::Rules;
use crate::registration::models::warp::Basis;
use crate::solve::synchronise::Witnesses;

/// The witnesses in the frame of a rough mean, with the labels that they lack where a warp expects them.
pub struct Completion {
    pub shapes: Vec<Vec<Point>>,
    /// The callers' length that is 1 there.
    pub unit: f64,
    /// For each label, the variance with which the other labels of its holders place it.
    pub doubts: Vec<f64>,
}

impl Completion {
    /// The `witnesses` have these `clouds`, with about this variance of `noise`.
    pub fn new<H: Copy>(
        witnesses: &Witnesses<H>,
        clouds: &[&PointCloud],
        noise: f64,
        limits: TurnLimits,
        run: &Run,
    ) -> Result<Self> {
        let rough = &cloud_of(&rough_mean(witnesses, clouds, limits, run)?, 1.0, limits, run)?;
        let (basis, count) = (Basis::new(rough, run)?, rough.len());
        let others = Vec::from_iter((0..count).map(|label| witnesses.count(label) as f64 - 1.0));
        let (mut shapes, mut held) = (Vec::new(), Vec::new());
        let (mut offsets, mut doubts) = (vec![Point::zeros(); count], vec![0.0; count]);
        for (witness, &cloud) in witnesses.all.iter().zip(clouds) {
            let clouds = [rough, cloud];
            let rules = Rules { clouds, same_units: 1.0, model: None, limits, fits_scale: true };
            let is_shared = |pair: &&Pair| others[pair[0] as usize] > 0.0;
            let shared = Vec::from_iter(witness.pairs.iter().filter(is_shared).copied());
            let motion = onto(cloud, &witness.pairs, &rough.places, &others);
            let mut fitter =
                Fitter::new(Model::Smooth, &rules, &basis, COMPLETION_NOISE * noise.sqrt());
            let expected = fitter.fit(&shared, 0.0, run)?.map(|fit| fit.predictions);
            let shape: Vec<Point> = match &expected {
                Some(all) => all.iter().map(|expected| motion.apply(&expected.place)).collect(),
                None => rough.places.clone(),
            };
            for [label, node] in witness.pairs.iter().map(|pair| pair.map(|x| x as usize)) {
                let (place, share) =
                    (motion.apply(&cloud.places[node]), 1.0 / (others[label] + 1.0));
                let variance = expected.as_ref().map_or(noise, |all| all[label].variance);
                offsets[label] += share * (place - shape[label]);
                doubts[label] += share * variance * motion.ratio().powi(2);
                held.push((shapes.len(), label, place));
            }
            shapes.push(shape);
        }
        for shape in &mut shapes {
            shape.iter_mut().zip(&offsets).for_each(|(place, offset)| *place += offset);
        }
        held.into_iter().for_each(|(at, label, place)| shapes[at][label] = place);
        Ok(Self { shapes, unit: rough.unit, doubts })
    }
}

/// The similarity that brings the points of `cloud` nearest to the `places` of their labels, each of
/// which has a weight.
pub fn onto(cloud: &PointCloud, pairs: &[Pair], places: &[Point], weights: &[f64]) -> Motion {
    let pairs = pairs.iter().map(|&[label, node]| {
        ([cloud.places[node as usize], places[label as usize]], weights[label as usize])
    });
    let total: f64 = pairs.clone().map(|(_, weight)| weight).sum();
    let [from, to] = [0, 1].map(|side| {
        let centre = pairs.clone().map(|(ends, x)| x / total * ends[side]).sum::<Point>();
        pairs.clone().map(|(ends, x)| x * (ends[side] - centre).norm_squared()).sum::<f64>()
    });
    let ratio = Some((to / from).sqrt()).filter(|ratio| ratio.is_normal()).unwrap_or(1.0);
    Motion::fitted_by_weight(pairs, ratio, None)
}

/// In the frame and the units of the first witness, but of the handedness that most have.
fn rough_mean<H>(
    witnesses: &Witnesses<H>,
    clouds: &[&PointCloud],
    limits: TurnLimits,
    run: &Run,
) -> Result<Vec<Point>> {
    let (count, mut mirrored) = (witnesses.holders.len(), 0);
    let (mut places, mut seen) = (vec![Point::zeros(); count], vec![0.0; count]);
    for (at, (witness, cloud)) in witnesses.all.iter().zip(clouds).enumerate() {
        run.check()?;
        let motion = match at {
            0 => Motion::about_origin(Matrix3::identity() * cloud.unit),
            _ => onto(cloud, &witness.pairs, &places, &seen),
        };
        mirrored += usize::from(limits.is_mirrored(&motion));
        for [label, node] in witness.pairs.iter().map(|pair| pair.map(|x| x as usize)) {
            seen[label] += 1.0;
            places[label] =
                places[label].lerp(&motion.apply(&cloud.places[node]), 1.0 / seen[label]);
        }
    }
    if 2 * mirrored > clouds.len() && limits.handedness().is_none() {
        places.iter_mut().for_each(|place| place.x = -place.x);
    }
    Ok(places)
}

/// That of `places` in which 1 is the callers' length `unit`.
pub fn cloud_of(places: &[Point], unit: f64, limits: TurnLimits, run: &Run) -> Result<PointCloud> {
    PointCloud::new(
        &Matrix::from_fn(places.len(), limits.dimension, |i, c| unit * places[i][c])?,
        run,
    )
}
