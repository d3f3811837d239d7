use pcgm::{Error, Matching, Matrix, Run, linear_assignment};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;

use crate::reference::*;

type Entry<'a> = &'a dyn Fn(usize, usize) -> f64;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn agrees_with_brute_force(
        n in 0..6_usize,
        m in 0..6_usize,
        seed: u64,
        forbidden in prop::sample::select(vec![0.0, 0.2, 0.6]),
        levels in prop::sample::select(vec![2.0_f64, 1e9]),
        matching in prop::sample::select(vec![Matching::Auto, Matching::OneSided, Matching::Partial]),
    ) {
        let mut random = random(seed);
        let costs = uniform(n, m, &mut random).map(|cost| {
            if random.random_bool(forbidden) { f64::INFINITY } else { (cost * levels).round() / levels }
        }).unwrap();
        let best = least((n, m), matching, &[], |map| pairs(map).iter().map(|&pair| costs[pair]).sum());
        match linear_assignment(&costs, &pcgm::Options { matching, ..plain() }) {
            Ok(found) => {
                prop_assert!(is_valid(&found.map, m, matching));
                assert_close(found.energy, best);
            }
            Err(error) => prop_assert!(matches!(error, Error::Infeasible(_)) && best.is_infinite()),
        }
    }
}

/// Asserts that the prices prove the map optimal, to `tolerance`.
#[track_caller]
pub fn assert_certified(costs: &Matrix, tolerance: f64) -> f64 {
    let found = pcgm::internal::solve(costs, &Run::serial()).unwrap();
    assert!(is_valid(&found.map, costs.cols(), Matching::Injective));
    let cheapest = found.prices.iter().copied().fold(f64::INFINITY, f64::min);
    for j in (0..costs.cols()).filter(|&j| !found.map.contains(&(j as u32))) {
        assert!(found.prices[j] <= cheapest + tolerance, "free column {j} is dear");
    }
    for (i, held) in pairs(&found.map) {
        let outlay = |j: usize| costs[(i, j)] + found.prices[j];
        assert!((0..costs.cols()).all(|j| outlay(held) <= outlay(j) + tolerance), "row {i}");
    }
    pairs(&found.map).iter().map(|&pair| costs[pair]).sum()
}

#[test]
fn the_dual_certificate_holds_on_every_kind_of_matrix() {
    for (n, m) in [(150, 150), (100, 170), (149, 150), (3, 200)] {
        let mut random = random(n as u64);
        let (noise, x, y) =
            (uniform(n, m, &mut random), uniform(n, 2, &mut random), uniform(m, 2, &mut random));
        let kinds: [(Entry, f64); 8] = [
            (&|i, j| noise[(i, j)], 1e-13),
            (&|i, j| (3.0 * noise[(i, j)]).round(), 1e-13),
            (&|_, _| 5.0, 1e-13),
            (&|i, j| x[(i, 0)] * y[(j, 0)], 1e-13),
            (&|i, j| x[(i, 0)] * y[(j, 0)] + x[(i, 1)] * y[(j, 1)], 1e-13),
            // Differences far below single precision.
            (&|i, j| (2.0 * x[(i, 0)] * y[(j, 0)]).round() + 1e-10 * noise[(i, j)], 1e-13),
            (&|i, j| if (i + 2 * j) % 7 > 0 && i != j { 1e12 } else { noise[(i, j)] }, 1e-12),
            (&|i, j| if j > i + 1 { f64::INFINITY } else { noise[(i, j)] }, 1e-11),
        ];
        for (entry, tolerance) in kinds {
            assert_certified(&Matrix::from_fn(n, m, entry).unwrap(), tolerance);
        }
    }
}

#[test]
fn costs_of_any_size_give_the_same_map() {
    let costs = uniform(40, 40, &mut random(3));
    let expected = linear_assignment(&costs, &plain()).unwrap().map;
    for unit in [1e-300, 1e-20, 1e20, 1.7e308] {
        let scaled = costs.map(|cost| cost * unit).unwrap();
        assert_eq!(linear_assignment(&scaled, &plain()).unwrap().map, expected);
    }
}

#[test]
fn costs_over_many_orders_of_magnitude_are_solved() {
    let costs = uniform(60, 60, &mut random(4)).map(|cost| 10f64.powf(30.0 * cost)).unwrap();
    let total = linear_assignment(&costs, &plain()).unwrap().energy;
    assert_close(assert_certified(&costs, 1e-9 * total) / total, 1.0);
}

#[test]
fn a_large_infeasible_problem_ends() {
    let entry =
        |i: usize, j: usize| if i <= 100 && j >= 100 { f64::INFINITY } else { (i * j) as f64 };
    let error =
        linear_assignment(&Matrix::from_fn(300, 300, entry).unwrap(), &plain()).unwrap_err();
    assert!(error.to_string().contains("infeasible"));
}
