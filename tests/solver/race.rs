use pcgm::{Matrix, Options, Strategy, UNMATCHED, frank_wolfe, match_graphs};

use crate::reference::*;

/// The nodes `order` of `graph`, rounded to single precision. An exact copy would never reach the
/// race.
fn rounded(graph: &Matrix, order: &[u32]) -> Matrix {
    graph.select(order, order).unwrap().map(|x| f64::from(x as f32)).unwrap()
}

fn racing() -> Options {
    Options { strategy: Strategy::Race, ..plain() }
}

#[test]
fn a_shuffled_point_set_is_recovered() {
    for (seed, (n, dimension)) in
        (0..).zip([(12, 2), (50, 2), (130, 3), (500, 2), (200, 10), (90, 1)])
    {
        let random = &mut random(seed);
        let (b, truth) = (cloud(n, dimension, random), permutation(n, random));
        let found = match_graphs(&rounded(&b, &truth), &b, &racing()).unwrap();
        assert!(found.map == truth && found.energy > 0.0, "{n} points");
    }
}

#[test]
fn a_noisy_copy_is_matched_at_least_as_well_as_by_the_truth() {
    for seed in 0..3 {
        let random = &mut random(seed);
        let (points, noise, truth) =
            (uniform(250, 2, random), uniform(250, 2, random), permutation(250, random));
        let moved =
            Matrix::from_fn(250, 2, |i, k| points[(truth[i] as usize, k)] + 0.03 * noise[(i, k)]);
        let (a, b) = (distances(&moved.unwrap()), distances(&points));
        let found = match_graphs(&a, &b, &plain()).unwrap();
        assert!(found.energy <= 1.05 * energy(&a, &b, &plain(), &truth), "seed {seed}");
    }
}

#[test]
fn a_subset_is_found_inside_the_whole_either_way_round() {
    for (seed, (n, m)) in (0..).zip([(6, 40), (15, 60), (30, 200), (100, 160), (90, 91)]) {
        let random = &mut random(seed);
        let points = uniform(m, 2 + seed as usize % 2, random);
        let whole = distances(&points);
        let mut by_side: Vec<u32> = (0..m as u32).collect();
        by_side.sort_by(|&i, &k| points[(i as usize, 0)].total_cmp(&points[(k as usize, 0)]));
        for subset in [&permutation(m, random)[..n], &by_side[..n]] {
            let part = whole.select(subset, subset).unwrap();
            assert_eq!(match_graphs(&part, &whole, &plain()).unwrap().map, subset, "{n} in {m}");
            let back = match_graphs(&whole, &part, &plain()).unwrap();
            assert!(subset.iter().zip(0..).all(|(&j, i)| back.map[j as usize] == i));
            assert_eq!(back.map.iter().filter(|&&i| i == UNMATCHED).count(), m - n);
        }
    }
}

#[test]
fn symmetric_point_sets_fit_their_rounded_copies() {
    let circle = |i: usize, k: usize| {
        (i as f64 * std::f64::consts::TAU / 90.0 + k as f64 * std::f64::consts::FRAC_PI_2).sin()
    };
    let sets = [
        Matrix::from_fn(144, 2, |i, k| (i / 12_usize.pow(k as u32) % 12) as f64),
        Matrix::from_fn(125, 3, |i, k| (i / 5_usize.pow(k as u32) % 5) as f64),
        Matrix::from_fn(64, 6, |i, k| (i >> k & 1) as f64),
        Matrix::from_fn(90, 2, circle),
    ];
    for points in sets {
        let b = distances(&points.unwrap());
        let order = permutation(b.rows(), &mut random(1));
        let found = match_graphs(&rounded(&b, &order), &b, &racing()).unwrap();
        assert!(found.energy > 0.0 && found.energy < 1e-8, "{} points: {}", b.rows(), found.energy);
    }
}

#[test]
fn one_seed_gives_one_result_at_any_thread_count() {
    let random = &mut random(4);
    for (a, b) in [
        (cloud(300, 3, random), cloud(300, 3, random)),
        (cloud(70, 2, random), cloud(100, 2, random)),
        (uniform(30, 30, random), uniform(30, 30, random)),
    ] {
        let on = |threads| Options { threads: Some(threads), seed: 5, ..plain() };
        for job in [
            |a, b, o: &Options| match_graphs(a, b, &Options { starts: Some(60), ..o.clone() }),
            |a, b, o: &Options| frank_wolfe(a, b, o),
        ] {
            let job: fn(_, _, &Options) -> _ = job;
            let alone = job(&a, &b, &on(1)).unwrap();
            assert_eq!(alone, job(&a, &b, &on(2)).unwrap());
            assert_eq!(alone, job(&a, &b, &on(5)).unwrap());
        }
    }
}

#[test]
fn the_race_is_no_worse_than_the_callers_start() {
    let random = &mut random(5);
    let (a, b) = (cloud(150, 2, random), cloud(150, 2, random));
    let good = match_graphs(&a, &b, &plain()).unwrap();
    let again =
        match_graphs(&a, &b, &Options { start: Some(good.map), starts: Some(1), ..plain() });
    assert!(again.unwrap().energy <= good.energy);
    assert!(good.energy < frank_wolfe(&a, &b, &plain()).unwrap().energy);
}

#[test]
fn fixed_and_forbidden_pairs_choose_among_the_symmetries_of_a_large_problem() {
    let grid = distances(&Matrix::from_fn(100, 2, |i, k| [i % 10, i / 10][k] as f64).unwrap());
    let turned: Vec<u32> = (0..100).map(|i| i % 10 * 10 + 9 - i / 10).collect();
    let (a, fixed) =
        (rounded(&grid, &Vec::from_iter(0..100)), vec![[13, turned[13]], [2, turned[2]]]);
    assert_eq!(match_graphs(&a, &grid, &Options { fixed, ..racing() }).unwrap().map, turned);
    let forbid =
        |i: usize, j: usize| if i == 1 && j != turned[1] as usize { f64::INFINITY } else { 0.0 };
    let linear = Some(Matrix::from_fn(100, 100, forbid).unwrap().into());
    assert_eq!(match_graphs(&a, &grid, &Options { linear, ..racing() }).unwrap().map, turned);
}
