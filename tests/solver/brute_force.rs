use pcgm::{Error, Matching, Matrix, Options, SparseMatrix, match_graphs, solve_quadratic};
use rand::RngExt;

use crate::reference::*;

const SHAPES: [(usize, usize); 9] =
    [(5, 5), (3, 6), (6, 3), (4, 4), (1, 1), (2, 2), (0, 3), (3, 0), (1, 4)];

fn small_options(seed: u64, (n, m): (usize, usize), matching: Matching) -> Options {
    let random = &mut random(seed);
    let forbid = |cost: f64| if cost > 0.6 && seed % 4 == 3 { f64::INFINITY } else { 2.0 * cost };
    let linear = uniform(n, m, random).map(forbid).unwrap();
    let mut options =
        options(matching, KINDS[seed as usize / 4 % 2], (seed % 2 == 1).then_some(&linear));
    let pairs = permutation(n, random).into_iter().zip(permutation(m, random));
    options.fixed =
        pairs.take([0, 0, 1, 2, 9][random.random_range(0..5)]).map(|(i, j)| [i, j]).collect();
    options
}

#[track_caller]
fn assert_optimal(
    found: pcgm::Result<pcgm::Match>,
    shape: (usize, usize),
    options: &Options,
    value: impl Fn(&[u32]) -> f64,
) {
    let best = least(shape, options.matching, &options.fixed, &value);
    match found {
        Ok(found) => {
            assert!(is_valid(&found.map, shape.1, options.matching));
            assert!(options.fixed.iter().all(|&[i, j]| found.map[i as usize] == j));
            assert_close(found.energy, value(&found.map));
            assert_close(found.energy, best);
        }
        Err(error) => {
            assert!(matches!(error, Error::Infeasible(_)) && best.is_infinite(), "{error}")
        }
    }
}

#[test]
fn small_graphs_come_out_optimal() {
    for (seed, (n, m)) in (0..160).zip(SHAPES.into_iter().cycle()) {
        let random = &mut random(seed + 1000);
        let (a, b) = match seed % 5 {
            0 | 1 => (symmetric(n, random), symmetric(m, random)),
            _ => (uniform(n, n, random), uniform(m, m, random)),
        };
        for matching in [Matching::Auto, Matching::OneSided] {
            let options = small_options(seed, (n, m), matching);
            assert_optimal(match_graphs(&a, &b, &options), (n, m), &options, |map| {
                energy(&a, &b, &options, map)
            });
        }
    }
}

fn general(quadratic: &Matrix, options: &Options, map: &[u32]) -> f64 {
    let (pairs, n) = (pairs(map), map.len());
    let row = |&(i, j): &(usize, usize)| {
        let own = options.linear.as_ref().map_or(0.0, |linear| linear[(i, j)]);
        own + pairs.iter().map(|&(k, l)| quadratic[(i + j * n, k + l * n)]).sum::<f64>()
    };
    pairs.iter().map(row).sum()
}

#[test]
fn small_general_energies_come_out_optimal_dense_or_sparse() {
    for (seed, (n, m)) in (0..72).zip(SHAPES.into_iter().cycle()) {
        let thin = |entry: f64| if entry.abs() > 0.5 { entry } else { 0.0 };
        let dense = uniform(n * m, n * m, &mut random(seed + 2000)).map(thin).unwrap();
        let sparse = SparseMatrix::from_dense(&dense).unwrap();
        for matching in [Matching::Auto, Matching::OneSided, Matching::Partial] {
            let options = Options { energy: KINDS[0], ..small_options(seed, (n, m), matching) };
            let value = |map: &[u32]| general(&dense, &options, map);
            assert_optimal(solve_quadratic(&dense, (n, m), &options), (n, m), &options, value);
            assert_optimal(solve_quadratic(&sparse, (n, m), &options), (n, m), &options, value);
        }
    }
}

#[test]
fn a_general_energy_too_large_to_enumerate_finds_the_planted_map() {
    let random = &mut random(9);
    let (n, m) = (14, 18);
    let (b, truth) = (cloud(m, 2, random), permutation(m, random)[..n].to_vec());
    let a = b.select(&truth, &truth).unwrap();
    let entry = |x: usize, y: usize| {
        let agreement = (-((a[(x % n, y % n)] - b[(x / n, y / n)]) / 0.05).powi(2)).exp();
        if x % n == y % n || agreement < 0.01 { 0.0 } else { -agreement }
    };
    let dense = Matrix::from_fn(n * m, n * m, entry).unwrap();
    let sparse = SparseMatrix::from_dense(&dense).unwrap();
    for matching in [Matching::Injective, Matching::OneSided, Matching::Partial] {
        let options = Options { matching, ..plain() };
        assert_eq!(solve_quadratic(&dense, (n, m), &options).unwrap().map, truth, "{matching}");
        assert_eq!(solve_quadratic(&sparse, (n, m), &options).unwrap().map, truth, "{matching}");
    }
}

#[test]
fn the_race_reaches_the_optimum_just_beyond_enumeration() {
    for seed in 0..3 {
        let random = &mut random(seed);
        let (a, b) = if seed == 0 {
            (uniform(9, 9, random), uniform(9, 9, random))
        } else {
            (cloud(9, 2, random), cloud(9, 2, random))
        };
        // Fixing the first node in each way leaves problems that are enumerated.
        let with_first =
            |j| match_graphs(&a, &b, &Options { fixed: vec![[0, j]], ..plain() }).unwrap().energy;
        let best = (0..9).map(with_first).fold(f64::INFINITY, f64::min);
        assert_close(match_graphs(&a, &b, &plain()).unwrap().energy, best);
    }
}
