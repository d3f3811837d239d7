//! Inputs, and plain definitions that share no code with the library.

use std::sync::Arc;

use pcgm::internal::{Random, stream};
use pcgm::{EnergyKind, Matching, Matrix, Options, UNMATCHED};
use rand::RngExt;
use rand::seq::SliceRandom;

pub const KINDS: [EnergyKind; 2] = [EnergyKind::Distortion, EnergyKind::Correlation];

pub fn random(seed: u64) -> Random {
    stream(seed, 77)
}

pub fn uniform(rows: usize, cols: usize, random: &mut Random) -> Matrix {
    Matrix::from_fn(rows, cols, |_, _| random.random_range(-1.0..1.0)).unwrap()
}

pub fn symmetric(n: usize, random: &mut Random) -> Matrix {
    let half = uniform(n, n, random);
    Matrix::from_fn(n, n, |i, k| half[(i, k)] + half[(k, i)]).unwrap()
}

pub fn distances(points: &Matrix) -> Matrix {
    let squared =
        |i, k| points.row(i).iter().zip(points.row(k)).map(|(x, y)| (x - y).powi(2)).sum::<f64>();
    Matrix::from_fn(points.rows(), points.rows(), |i, k| squared(i, k).sqrt()).unwrap()
}

pub fn cloud(n: usize, dimension: usize, random: &mut Random) -> Matrix {
    distances(&uniform(n, dimension, random))
}

pub fn permutation(n: usize, random: &mut Random) -> Vec<u32> {
    let mut order: Vec<u32> = (0..n as u32).collect();
    order.shuffle(random);
    order
}

pub fn options(matching: Matching, energy: EnergyKind, linear: Option<&Matrix>) -> Options {
    let linear = linear.cloned().map(Arc::new);
    Options { matching, energy, linear, threads: Some(1), ..Options::default() }
}

pub fn plain() -> Options {
    options(Matching::Auto, EnergyKind::Distortion, None)
}

pub fn pairs(map: &[u32]) -> Vec<(usize, usize)> {
    (0..map.len()).filter(|&i| map[i] != UNMATCHED).map(|i| (i, map[i] as usize)).collect()
}

pub fn term(kind: EnergyKind, a: f64, b: f64) -> f64 {
    if kind == EnergyKind::Distortion { (a - b).powi(2) } else { -a * b }
}

pub fn energy(a: &Matrix, b: &Matrix, options: &Options, map: &[u32]) -> f64 {
    let (pairs, mut total) = (pairs(map), 0.0);
    for &(i, j) in &pairs {
        total += options.linear.as_ref().map_or(0.0, |linear| linear[(i, j)]);
        total +=
            pairs.iter().map(|&(k, l)| term(options.energy, a[(i, k)], b[(j, l)])).sum::<f64>();
    }
    total
}

pub fn gradient(a: &Matrix, b: &Matrix, options: &Options, map: &[u32]) -> Matrix {
    let pairs = pairs(map);
    Matrix::from_fn(a.rows(), b.rows(), |i, j| {
        let both = |&(k, l): &(usize, usize)| {
            term(options.energy, a[(i, k)], b[(j, l)]) + term(options.energy, a[(k, i)], b[(l, j)])
        };
        pairs.iter().map(both).sum::<f64>() + options.linear.as_ref().map_or(0.0, |l| l[(i, j)])
    })
    .unwrap()
}

pub fn is_valid(map: &[u32], m: usize, matching: Matching) -> bool {
    let mut targets: Vec<usize> = pairs(map).iter().map(|pair| pair.1).collect();
    let matched = targets.len();
    targets.sort_unstable();
    targets.dedup();
    targets.iter().all(|&j| j < m)
        && match matching {
            Matching::OneSided => matched == map.len() || m == 0,
            Matching::Partial => targets.len() == matched,
            _ => targets.len() == matched && matched == map.len().min(m),
        }
}

/// The least of `value` over every valid map that holds the `fixed` pairs.
pub fn least(
    (n, m): (usize, usize),
    matching: Matching,
    fixed: &[[u32; 2]],
    value: impl Fn(&[u32]) -> f64,
) -> f64 {
    let digit = |code: usize, i: usize| (code / (m + 1).pow(i as u32) % (m + 1)) as u32;
    (0..(m + 1).pow(n as u32))
        .map(|code| (0..n).map(|i| digit(code, i).wrapping_sub(1)).collect::<Vec<u32>>())
        .filter(|map| {
            fixed.iter().all(|&[i, j]| map[i as usize] == j) && is_valid(map, m, matching)
        })
        .map(|map| value(&map))
        .fold(f64::INFINITY, f64::min)
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9 * (1.0 + expected.abs()), "{found} is not {expected}");
}
