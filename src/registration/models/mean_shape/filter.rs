//! A beam search in which, as in a Kalman filter, each node that is chosen narrows down where the later
//! labels are expected.

use nalgebra::DMatrix;

use super::regression::Forecast;
use super::shape::MeanShape;
use crate::base::{Result, Run};
use crate::geometry::Point;
use crate::problem::partial::Pair;
use crate::registration::models::motion::Motion;
use crate::registration::models::odds::student;
use crate::solve::synchronise::{Beam, Path};

/// The squared misfit beyond which a node is not tried.
const GATE: f64 = 25.0;

/// What a path expects of the later labels.
struct Belief {
    pose: usize,
    coordinates: Vec<f64>,
    /// The number of their covariance, which all paths share that have left out the same labels.
    covariance: usize,
}

/// For nodes with these `places` and `volumes`, near any of the `poses`. The `labels` have a worth each.
pub fn search(
    mean: &MeanShape,
    (places, volumes): (&[Point], &[f64]),
    poses: &[Motion],
    labels: &[(u32, f64)],
    run: &Run,
) -> Result<Vec<Vec<Pair>>> {
    let rank = mean.rank;
    let of_label = |&(label, _): &(u32, f64)| (0..rank).map(move |c| rank * label as usize + c);
    let columns = Vec::from_iter(labels.iter().flat_map(of_label));
    let design = mean.design.select_columns(&columns);
    let mut all = design.transpose() * design;
    columns.iter().enumerate().for_each(|(at, column)| all[(at, at)] += mean.noise[column / rank]);
    let mut covariances = vec![all];
    let coordinates = || columns.iter().map(|at| mean.places[at / rank][at % rank]).collect();
    let begin = |pose| Belief { pose, coordinates: coordinates(), covariance: 0 };
    let mut beam = Beam::new((0..poses.len()).map(begin), places.len());
    let posed = |pose: &Motion| Vec::from_iter(places.iter().map(|place| pose.apply(place)));
    let posed = Vec::from_iter(poses.iter().map(posed));
    let stretches = Vec::from_iter(poses.iter().map(|pose| pose.ratio().powi(rank as i32)));

    for &(label, worth) in labels {
        run.check()?;
        let forecast = |all: &DMatrix<f64>| Forecast::new(Point::zeros(), |r, c| all[(r, c)], rank);
        let Some(forecasts) = covariances.iter().map(forecast).collect::<Option<Vec<_>>>() else {
            break;
        };
        let surprise = |belief: &Belief, node: usize| {
            let place = Point::from_fn(|c, _| if c < rank { belief.coordinates[c] } else { 0.0 });
            forecasts[belief.covariance].whitening * (posed[belief.pose][node] - place)
        };
        let gain = |Path { state, .. }: &Path<Belief>, node: usize| {
            let misfit = Some(surprise(state, node).norm_squared()).filter(|&x| x < GATE)?;
            let room =
                volumes[node] * stretches[state.pose] * forecasts[state.covariance].sharpness();
            Some(worth + (room * student(misfit, 1.0, rank)).ln())
        };

        let left = covariances[0].nrows() - rank;
        let pull = |(all, own): (&DMatrix<f64>, &Forecast)| {
            all.view((rank, 0), (left, rank)) * own.whitening.view((0, 0), (rank, rank)).transpose()
        };
        let pulls = Vec::from_iter(covariances.iter().zip(&forecasts).map(pull));
        let (mut later, mut children) = (Vec::new(), vec![[None; 2]; covariances.len()]);
        let update = |belief: &Belief, node: Option<usize>| {
            let (old, mut coordinates) = (belief.covariance, belief.coordinates[rank..].to_vec());
            let surprise = node.map_or(Point::zeros(), |node| surprise(belief, node));
            for (pull, size) in pulls[old].as_slice().chunks(left.max(1)).zip(&surprise) {
                coordinates.iter_mut().zip(pull).for_each(|(x, pull)| *x += pull * size);
            }
            let covariance = *children[old][usize::from(node.is_some())].get_or_insert_with(|| {
                let mut rest = covariances[old].view((rank, rank), (left, left)).into_owned();
                let pulls = pulls[old].column_iter().filter(|_| node.is_some());
                pulls.for_each(|pull| rest.ger(-1.0, &pull, &pull, 1.0));
                later.push(rest);
                later.len() - 1
            });
            Belief { pose: belief.pose, coordinates, covariance }
        };
        beam.extend(label, gain, update);
        covariances = later;
    }
    Ok(beam.finish())
}
