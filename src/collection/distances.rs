//! `distance_matrix`: one number for each pair of many small problems.

use super::pairs::{all_pairs, for_each_pair, pair_count, require_pairs};
use crate::base::{Error, Matrix, MatrixRef, Result, Run, message};
use crate::couplings::{couple, peak_bytes};
use crate::options::{Job, Options, PairJob};
use crate::problem::coupling::Weighted;

/// One of the things that [`distance_matrix`] compares. Any borrowed matrix converts to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Item<'a> {
    /// Its affinities, or with the option `metric` its points.
    pub matrix: MatrixRef<'a>,
    /// A weight for each node. `None`: equal ones.
    pub weights: Option<&'a Matrix>,
}

impl<'a, T: Into<MatrixRef<'a>>> From<T> for Item<'a> {
    fn from(matrix: T) -> Self {
        Self { matrix: matrix.into(), weights: None }
    }
}

/// The symmetric matrix of what the option `job` gives for each two `items`, with 0 on its diagonal.
/// For i < j, that of `gromov_wasserstein` is the `energy` from item i to item j.
///
/// A stop before the last pair is done gives [`Error::Stopped`].
pub fn distance_matrix(items: &[Item], options: &Options) -> Result<Matrix> {
    let (run, count) = (&Job::DistanceMatrix.begin(options)?, items.len());
    let held = 8.0 * (count as f64).powi(2) + PAIR_BYTES * pair_count(count) as f64;
    run.require_memory("the distance matrix", held)?;
    let mut pairs = all_pairs(count)?;
    pairs.iter_mut().for_each(|pair| pair.reverse());
    let mut matrix = Matrix::zeros(count, count)?;
    for (&[i, j], distance) in pairs.iter().zip(distances(items, &pairs, held, options, run)?) {
        (matrix[(i as usize, j as usize)], matrix[(j as usize, i as usize)]) = (distance, distance);
    }
    Ok(matrix)
}

/// The entries of [`distance_matrix`] for only these `pairs`, each from its first item to its second.
pub fn pair_distances(items: &[Item], pairs: &[[u32; 2]], options: &Options) -> Result<Vec<f64>> {
    let run = &Job::DistanceMatrix.begin(options)?;
    require_pairs(pairs, items.len(), "items")?;
    distances(items, pairs, PAIR_BYTES * pairs.len() as f64, options, run)
}

/// A pair, and its distance on the way.
const PAIR_BYTES: f64 = 40.0;

fn distances(
    items: &[Item],
    pairs: &[[u32; 2]],
    held: f64,
    options: &Options,
    run: &Run,
) -> Result<Vec<f64>> {
    match options.job {
        PairJob::GromovWasserstein => {
            let check = |(at, item)| weighted(at, item, options, run);
            let sides = items.iter().enumerate().map(check).collect::<Result<Vec<_>>>()?;
            let of = |pair: &[u32; 2]| pair.map(|at| &sides[at as usize]);
            let bytes = |pair| peak_bytes(of(pair).map(|side| side.space), options).0;
            let most = pairs.iter().map(bytes).fold(1.0, f64::max);
            run.require_memory("the largest pair", held + most)?;
            let own = Job::GromovWasserstein.own(options);
            let energy = |pair: &[u32; 2], run: &Run| {
                let energy = couple(of(pair), &own, run)?.energy;
                run.check().map(|()| energy)
            };
            for_each_pair(pairs, energy, &run.fitting(held, most).all_or_nothing()).0
        }
    }
}

fn weighted<'a>(at: usize, item: &Item<'a>, options: &Options, run: &Run) -> Result<Weighted<'a>> {
    run.check()?;
    let checked = Weighted::new((item.matrix, item.weights), ["A", "weights"], options.metric, run);
    checked.map_err(|error| match error {
        Error::Invalid(cause) => Error::Invalid(cause.within(message!("items{at}: "; at = [at]))),
        error => error,
    })
}
