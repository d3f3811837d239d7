//! Partial matching of bare matrices.

use std::sync::Arc;

use pcgm::internal::Random;
use pcgm::{Error, Match, Matching, Matrix, Options, UNMATCHED, match_graphs};
use rand::RngExt;

use crate::networks::{agreements, random_graph, shuffled, sum};
use crate::reference::*;

fn partial() -> Options {
    Options { matching: Matching::Partial, ..plain() }
}

/// The formula of docs/graphs.md.
fn pair_score(a: &Matrix, b: &Matrix, options: &Options, found: &Match, map: &[u32]) -> f64 {
    let (pairs, mut total) = (pairs(map), 0.0);
    for &(i, j) in &pairs {
        total += options.linear.as_ref().map_or(0.0, |linear| linear[(i, j)]);
        for &(k, l) in &pairs {
            total += ((a[(i, k)] - b[(j, l)] / found.scale.unwrap()) / found.tolerance.unwrap())
                .powi(2)
                .min(1.0)
                - 0.5;
        }
    }
    total
}

/// Two matrices on 50 nodes whose first 25 sources have partners, and the true map.
fn overlapping(
    make: impl Fn(&mut Random) -> Matrix,
    noise: f64,
    seed: u64,
) -> (Matrix, Matrix, Vec<u32>) {
    let mut random = random(seed);
    let all = make(&mut random);
    let targets: Vec<u32> = (0..25).chain(50..75).collect();
    let b =
        all.select(&targets, &targets).unwrap().map(|x| x + noise * random.random_range(-1.0..1.0));
    let (b, mut truth) = shuffled(&b.unwrap(), &mut random);
    truth[25..].fill(UNMATCHED);
    (all.leading(50, 50).unwrap(), b, truth)
}

#[test]
fn tiny_problems_agree_with_brute_force() {
    for seed in 0..60 {
        let mut random = random(seed);
        let (n, m) = (random.random_range(0..6), random.random_range(0..6));
        let (a, b) = (uniform(n, n, &mut random), uniform(m, m, &mut random));
        let mut options = Options { tolerance: (seed % 4 > 0).then_some(1.2), ..partial() };
        if seed % 2 == 0 {
            let cost = |i, j| {
                if (i + 2 * j) % 5 == 4 { f64::INFINITY } else { random.random_range(-1.0..1.0) }
            };
            options.linear = Some(Arc::new(Matrix::from_fn(n, m, cost).unwrap()));
        }
        if seed % 3 == 0 && n.min(m) > 1 {
            options.fixed = vec![[1, 0]];
        }
        let found = match_graphs(&a, &b, &options).unwrap();
        assert!(
            options.tolerance.is_none_or(
                |tolerance| (found.scale, found.tolerance) == (Some(1.0), Some(tolerance))
            )
        );
        let value = |map: &[u32]| pair_score(&a, &b, &options, &found, map);
        assert!(is_valid(&found.map, m, Matching::Partial));
        assert_close(found.energy, value(&found.map));
        assert_close(found.energy, least((n, m), Matching::Partial, &options.fixed, value));
    }
}

#[test]
fn the_shared_nodes_are_found_in_distances_kernels_and_unrelated_entries() {
    let makers: [&dyn Fn(&mut Random) -> Matrix; 4] = [
        &|random| cloud(75, 3, random),
        &|random| cloud(75, 3, random).map(|r| (-r * r).exp()).unwrap(),
        &|random| symmetric(75, random),
        &|random| uniform(75, 75, random),
    ];
    for (kind, make) in makers.into_iter().enumerate() {
        let (a, b, truth) = overlapping(make, 0.003, 1);
        let found = match_graphs(&a, &b, &partial()).unwrap();
        assert!(agreements(&found.map, &truth) >= 49, "{kind}: {:?}", found.map);
        assert_close(found.energy, pair_score(&a, &b, &partial(), &found, &found.map));
    }
}

#[test]
fn a_change_of_scale_or_of_units_is_fitted() {
    let (a, b, truth) = overlapping(|random| cloud(75, 3, random), 0.003, 2);
    for (unit, scale) in [(1.0, 3.7), (1e-150, 1.0), (1e150, 0.01)] {
        let (a, b) = (a.map(|x| x * unit).unwrap(), b.map(|x| x * unit * scale).unwrap());
        let found = match_graphs(&a, &b, &partial()).unwrap();
        assert_eq!(found.map, truth);
        assert!((found.scale.unwrap() / scale - 1.0).abs() < 0.01);
    }
}

#[test]
fn fixed_pairs_are_kept_forbidden_ones_avoided_and_a_start_is_not_made_worse() {
    let (a, b, truth) = overlapping(|random| cloud(75, 3, random), 0.003, 3);
    let mut linear = Matrix::zeros(50, 50).unwrap();
    linear[(0, truth[0] as usize)] = f64::INFINITY;
    let options =
        Options { linear: Some(Arc::new(linear)), fixed: vec![[40, truth[1]]], ..partial() };
    let found = match_graphs(&a, &b, &options).unwrap();
    assert_eq!([found.map[0], found.map[1], found.map[40]], [UNMATCHED, UNMATCHED, truth[1]]);
    assert_eq!(found.map[2..25], truth[2..25]);

    let options = Options { start: Some(truth.clone()), tolerance: Some(0.002), ..partial() };
    let found = match_graphs(&a, &b, &options).unwrap();
    assert!(found.energy <= pair_score(&a, &b, &options, &found, &truth) + 1e-9);
}

#[test]
fn adjacency_matrices_keep_their_edges() {
    let mut random = random(4);
    let a = random_graph(150, 8.0, &mut random);
    let noisy = sum(&a, &random_graph(150, 0.4, &mut random)).map(|x| x.min(1.0)).unwrap();
    let (b, truth) = shuffled(&noisy, &mut random);
    assert!(agreements(&match_graphs(&a, &b, &partial()).unwrap().map, &truth) >= 148);
}

#[test]
fn the_correlation_is_refused() {
    let a = cloud(5, 2, &mut random(5));
    let refused = match_graphs(&a, &a, &options(Matching::Partial, KINDS[1], None));
    assert!(matches!(refused, Err(Error::Invalid(text)) if text.contains("correlation")));
}

#[test]
fn huge_values_do_not_drown_the_rest() {
    let (a, b, truth) = overlapping(|random| cloud(75, 3, random), 0.003, 6);
    let solve = |a: &Matrix, b: &Matrix, linear: Option<Matrix>| {
        let found = match_graphs(a, b, &Options { linear: linear.map(Arc::new), ..partial() });
        assert!(agreements(&found.as_ref().unwrap().map, &truth) >= 49, "{found:?}");
    };
    for kernel in [|r: f64| r, |r: f64| (-r * r).exp()] {
        let heavy = |x: &Matrix| {
            Matrix::from_fn(50, 50, |i, k| kernel(x[(i, k)]) + 1e6 * f64::from(i == k))
        };
        solve(&heavy(&a).unwrap(), &heavy(&b).unwrap(), None);
    }

    // Entries for "no path" agree with each other, as missing edges do, so these have no outliers.
    let apart = |x: Matrix| {
        Matrix::from_fn(25, 25, |i, k| if i % 2 == k % 2 { x[(i, k)] } else { 1e12 }).unwrap()
    };
    let shared = apart(b.select(&truth[..25], &truth[..25]).unwrap());
    let (pieces, order) = shuffled(&shared, &mut random(6));
    let found = match_graphs(&apart(a.leading(25, 25).unwrap()), &pieces, &partial());
    assert_eq!(found.unwrap().map, order);

    let cost = |i: usize, j: usize| match truth[i] == j as u32 {
        true => -1e9 * f64::from(i == 3),
        false => 1e9 * f64::from((i + 3 * j).is_multiple_of(10)),
    };
    solve(&a, &b, Some(Matrix::from_fn(50, 50, cost).unwrap()));
}
