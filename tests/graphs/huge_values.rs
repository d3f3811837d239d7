//! A few huge values must not drown those that decide the map.

use pcgm::{
    Matching, Matrix, Options, SparseMatrix, UNMATCHED, concave_search, frank_wolfe,
    linear_assignment, match_graphs, solve_qap, solve_quadratic,
};
use rand::RngExt;

use crate::networks::{agreements, shuffled};
use crate::reference::*;

/// The distances in a cloud and in a shaken, shuffled copy, both changed by `change`, and the truth.
fn planted(
    n: usize,
    seed: u64,
    change: impl Fn(usize, usize, f64) -> f64,
) -> (Matrix, Matrix, Vec<u32>) {
    let random = &mut random(seed);
    let (points, noise) = (uniform(n, 3, random), uniform(n, 3, random));
    let moved = Matrix::from_fn(n, 3, |i, k| points[(i, k)] + 3e-3 * noise[(i, k)]).unwrap();
    let [a, b] = [points, moved].map(|points| {
        let plain = distances(&points);
        Matrix::from_fn(n, n, |i, k| change(i, k, plain[(i, k)])).unwrap()
    });
    let (b, truth) = shuffled(&b, random);
    (a, b, truth)
}

#[track_caller]
fn assert_every_job_finds((a, b, truth): &(Matrix, Matrix, Vec<u32>), linear: Option<Matrix>) {
    let n = truth.len();
    let options = Options { linear: linear.map(Into::into), ..plain() };
    assert_eq!(&match_graphs(a, b, &options).unwrap().map, truth, "many starts");
    let fixed = Options { fixed: vec![[n as u32 - 1, truth[n - 1]]], ..options.clone() };
    assert_eq!(&match_graphs(a, b, &fixed).unwrap().map, truth, "a fixed pair");
    let flows = a.map(|x| -2.0 * x).unwrap();
    assert_eq!(
        &solve_qap(&flows, b, &Options { starts: Some(100), ..options.clone() }).unwrap().map,
        truth
    );

    let half = (0..n).map(|i| if i % 2 == 0 { truth[i] } else { UNMATCHED }).collect();
    let started = Options { start: Some(half), ..options };
    assert_eq!(&frank_wolfe(a, b, &started).unwrap().map, truth, "one run");
    assert!(agreements(&concave_search(a, b, &started).unwrap().map, truth) >= n - 3);
}

#[test]
fn penalties_act_as_forbidden_pairs() {
    for (seed, (n, share, penalty)) in (0..).zip([(45, 0.1, 1e9), (70, 0.9, 1e6), (30, 0.5, 1e300)])
    {
        let problem @ (a, b, truth) = &planted(n, seed, |_, _, x| x);
        let random = &mut random(seed + 10);
        let barred = |i: usize, j| f64::from(truth[i] != j as u32 && random.random_bool(share));
        let barred = Matrix::from_fn(n, n, barred).unwrap();
        assert_every_job_finds(problem, Some(barred.map(|x| x * penalty).unwrap()));

        // Far from the truth too, where any rounding would lead elsewhere.
        let from_nothing = |penalty: f64| {
            let linear = barred.map(|x| if x > 0.0 { penalty } else { 0.0 }).unwrap();
            frank_wolfe(a, b, &Options { linear: Some(linear.into()), ..plain() }).unwrap().map
        };
        assert_eq!(from_nothing(1e12), from_nothing(f64::INFINITY));
    }
}

#[test]
fn huge_costs_that_must_be_paid_or_earned_leave_the_rest_to_decide() {
    let problem @ (_, _, truth) = &planted(50, 3, |_, _, x| x);
    let wanted = truth[0] as usize;
    let rivals = |i: usize, j| if i < 2 && j != wanted { 2e9 / (i + 1) as f64 } else { 0.0 };
    assert_every_job_finds(problem, Some(Matrix::from_fn(50, 50, rivals).unwrap()));
    let rewards = |i: usize, j| if i < 2 && j == wanted { -2e12 / (i + 1) as f64 } else { 0.0 };
    assert_every_job_finds(problem, Some(Matrix::from_fn(50, 50, rewards).unwrap()));
}

#[test]
fn pieces_with_no_path_between_them_are_matched_within() {
    for (seed, (n, far)) in (0..).zip([(40, 1e5), (64, 1e9), (52, 1e30)]) {
        let piece = |i: usize| [0, 1, 1, 2, 2, 2, 2][i % 7];
        let problem @ (a, b, truth) =
            &planted(n, seed, |i, k, x| if piece(i) == piece(k) { x } else { far });
        assert_every_job_finds(problem, None);
        let part: Vec<u32> = (0..n as u32 - 6).collect();
        assert_eq!(
            match_graphs(&a.select(&part, &part).unwrap(), b, &plain()).unwrap().map,
            truth[..n - 6]
        );
    }
}

#[test]
fn one_far_point_or_a_heavy_diagonal_changes_nothing() {
    assert_every_job_finds(
        &planted(60, 4, |i, k, x| if (i == 0) != (k == 0) { x + 1e8 } else { x }),
        None,
    );
    assert_every_job_finds(&planted(55, 5, |i, k, x| if i == k { 1e7 } else { x }), None);
    assert_every_job_finds(
        &planted(48, 6, |i, k, x| if i == k { 1e9 * (i % 3) as f64 } else { x }),
        None,
    );
}

#[test]
fn a_general_energy_is_solved_beside_penalties() {
    let (n, random) = (11, &mut random(7));
    let (a, b, truth) = planted(n, 8, |_, _, x| x);
    let is_true = |x: usize| truth[x % n] as usize == x / n;
    let scattered = uniform(n * n, n * n, random);
    let penalties: [&dyn Fn(usize, usize) -> bool; 3] =
        [&|x, y| x == y, &|x, y| x != y && (x % n == y % n || x / n == y / n), &|x, y| {
            scattered[(x, y)] > 0.95 && !(is_true(x) && is_true(y))
        }];
    for is_penalised in penalties {
        let entry = |x: usize, y: usize| {
            (a[(x % n, y % n)] - b[(x / n, y / n)]).powi(2) + 1e10 * f64::from(is_penalised(x, y))
        };
        let dense = Matrix::from_fn(n * n, n * n, entry).unwrap();
        assert_eq!(solve_quadratic(&dense, (n, n), &plain()).unwrap().map, truth);
        let sparse = SparseMatrix::from_dense(&dense).unwrap();
        assert_eq!(solve_quadratic(&sparse, (n, n), &plain()).unwrap().map, truth);
    }
}

#[test]
fn an_assignment_is_the_same_with_penalties_as_with_infinity() {
    let random = &mut random(9);
    for (m, share) in [(40, 0.5), (40, 0.98), (55, 0.99)] {
        let (costs, draws) = (uniform(40, m, random), uniform(40, m, random));
        let with = |penalty: f64| {
            let is_barred =
                |i: usize, j: usize| j != i && j != (i ^ 1) && draws[(i, j)].abs() < share;
            let cost = |i, j| if is_barred(i, j) { penalty } else { costs[(i, j)] };
            let options = Options { matching: Matching::Injective, ..plain() };
            linear_assignment(&Matrix::from_fn(40, m, cost).unwrap(), &options).unwrap().map
        };
        for penalty in [1e9, 1e20, f64::MAX] {
            assert_eq!(with(penalty), with(f64::INFINITY));
        }
    }
}
