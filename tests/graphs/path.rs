//! Graphs on which the energy is not concave.

use std::sync::Arc;

use pcgm::internal::Adjacencies;
use pcgm::{EnergyKind, Matching, Matrix, Options, Run, SparseMatrix, Strategy, match_graphs};
use rand::RngExt;

use crate::networks::{agreements, directed, random_graph, shuffled, sum};
use crate::reference::*;

/// A directed graph, a shuffled copy with a tenth more edges, and the true map.
fn noisy_pair(n: usize, seed: u64) -> (Matrix, Matrix, Vec<u32>) {
    let mut random = random(seed);
    let a = directed(n, 6.0, &mut random);
    let (b, truth) = shuffled(&sum(&a, &directed(n, 0.6, &mut random)), &mut random);
    (a, b, truth)
}

#[track_caller]
fn assert_as_good_as(truth: &[u32], a: &Matrix, b: &Matrix, options: &Options) {
    let found = match_graphs(a, b, options).unwrap();
    assert!(is_valid(&found.map, b.rows(), options.matching));
    assert_close(found.energy, energy(a, b, options, &found.map));
    let true_energy = energy(a, b, options, truth);
    assert!(found.energy <= true_energy + 1e-9, "{} is above {true_energy}", found.energy);
}

#[test]
fn noisy_copies_are_matched_as_well_as_by_the_truth() {
    let mut random = random(1);
    let sparse = random_graph(300, 8.0, &mut random);
    let dense = symmetric(140, &mut random);
    let arcs = directed(60, 5.0, &mut random);
    let noises = [
        random_graph(300, 0.8, &mut random),
        symmetric(140, &mut random).map(|x| 0.4 * x).unwrap(),
        directed(60, 0.5, &mut random),
    ];
    for (a, noise) in [sparse, dense, arcs].iter().zip(&noises) {
        let (b, truth) = shuffled(&sum(a, noise), &mut random);
        for kind in KINDS {
            assert_as_good_as(&truth, a, &b, &options(Matching::Auto, kind, None));
        }
    }
}

#[test]
fn narrow_kernels_and_many_dimensions_are_matched_about_as_well_as_by_the_truth() {
    type Kernel<'a> = &'a dyn Fn(f64) -> f64;
    let gaussian = |sharpness: f64| move |r: f64| (-sharpness * r * r).exp();
    let cases: [(_, _, _, f64, Kernel); 4] = [
        (100, 100, 2, 0.02, &gaussian(25.0)),
        (300, 300, 3, 0.02, &gaussian(9.0)),
        (60, 100, 2, 0.02, &gaussian(25.0)),
        (150, 150, 40, 0.1, &|r| r),
    ];
    for (n, m, dimension, noise, kernel) in cases {
        let mut random = random(2);
        let x = uniform(m, dimension, &mut random);
        let y = x.map(|x| x + noise * random.random_range(-1.0..1.0)).unwrap();
        let (b, truth) = shuffled(&distances(&y).map(kernel).unwrap(), &mut random);
        let a = distances(&x).map(kernel).unwrap().leading(n, n).unwrap();
        let found = match_graphs(&a, &b, &plain()).unwrap();
        let ratio = found.energy / energy(&a, &b, &plain(), &truth[..n]);
        assert!(ratio < 1.1, "{n} in {m}: {ratio}");
    }
}

#[test]
fn storage_threads_and_units_do_not_change_the_map() {
    let (a, b, _) = noisy_pair(300, 3);
    let expected = match_graphs(&a, &b, &plain()).unwrap();
    let stored = [&a, &b].map(|dense| SparseMatrix::from_dense(dense).unwrap());
    let threaded = Options { threads: Some(2), ..plain() };
    assert_eq!(match_graphs(&stored[0], &stored[1], &threaded).unwrap(), expected);
    for unit in [2f64.powi(-500), 2f64.powi(400)] {
        let [a, b] = [&a, &b].map(|matrix| matrix.map(|x| x * unit).unwrap());
        assert_eq!(match_graphs(&a, &b, &plain()).unwrap().map, expected.map);
    }
}

#[test]
fn a_subgraph_is_found_either_way_round() {
    let (a, b, truth) = noisy_pair(160, 4);
    let part = a.leading(145, 145).unwrap();
    assert_as_good_as(&truth[..145], &part, &b, &plain());
    assert_as_good_as(&pcgm::internal::inverse_map(&truth[..145], 160), &b, &part, &plain());
}

#[test]
fn linear_costs_and_fixed_and_forbidden_pairs_hold_on_the_path() {
    let (a, b, truth) = noisy_pair(150, 5);
    let mut linear = uniform(150, 150, &mut random(6));
    (0..5).for_each(|i| linear[(i, truth[i] as usize)] = f64::INFINITY);
    linear[(20, truth[21] as usize)] = -1e4;
    let fixed = vec![[10, truth[11]], [12, truth[12]]];
    let options = Options { linear: Some(Arc::new(linear)), fixed, ..plain() };
    let found = match_graphs(&a, &b, &options).unwrap();
    assert_eq!([found.map[10], found.map[12], found.map[20]], [truth[11], truth[12], truth[21]]);
    assert!(found.energy.is_finite() && agreements(&found.map, &truth) >= 130);
    assert_close(found.energy, energy(&a, &b, &options, &found.map));
}

#[test]
fn the_path_can_be_asked_for_on_every_matching() {
    let mut random = random(7);
    let a = cloud(40, 3, &mut random);
    let (b, truth) = shuffled(&a.map(|x| 1.01 * x).unwrap(), &mut random);
    for (n, matching) in
        [(40, Matching::Bijective), (38, Matching::Injective), (40, Matching::OneSided)]
    {
        let options = Options { strategy: Strategy::Path, matching, ..plain() };
        assert_as_good_as(&truth[..n], &a.leading(n, n).unwrap(), &b, &options);
    }
}

#[test]
fn a_start_is_never_made_worse() {
    let mut random = random(8);
    let a = random_graph(200, 2.5, &mut random);
    let (b, truth) = shuffled(&sum(&a, &random_graph(200, 2.0, &mut random)), &mut random);
    assert_as_good_as(&truth, &a, &b, &Options { start: Some(truth.clone()), ..plain() });
}

#[test]
fn sparse_products_match_the_definition() {
    let (mut random, run) = (random(9), Run::serial());
    for n in [20, 32, 75, 300] {
        let a = directed(n, 2.0, &mut random);
        let network =
            Adjacencies::new([&a, &a], None, EnergyKind::Distortion, Matching::Bijective, &run)
                .unwrap();
        let (graph, x) = (&network.source, uniform(n, n, &mut random).map(|x| x as f32).unwrap());
        assert!(graph.edges.is_some());
        for transposed in [false, true] {
            let entry = |i, k| graph.matrix[if transposed { (k, i) } else { (i, k) }];
            let (mut left, mut right) = (x.clone(), x.clone());
            graph.times(transposed, &x, &mut left, &run).unwrap();
            graph.after(transposed, &x, &mut right, &run).unwrap();
            for (i, j) in (0..n * n).map(|at| (at / n, at % n)) {
                let product =
                    |term: &dyn Fn(usize) -> f32| x[(i, j)] + (0..n).map(term).sum::<f32>();
                assert!((left[(i, j)] - product(&|k| entry(i, k) * x[(k, j)])).abs() < 1e-4);
                assert!((right[(i, j)] - product(&|k| x[(i, k)] * entry(k, j))).abs() < 1e-4);
            }
        }
    }
}

#[test]
fn products_with_a_soft_map_match_the_definition_whether_its_weights_are_few_or_many() {
    let (mut random, run) = (random(10), Run::serial());
    for (n, m, share) in [(20, 25, 0.05), (70, 90, 0.01), (70, 90, 0.1), (70, 70, 0.5)] {
        let (a, b) = (uniform(n, n, &mut random), uniform(m, m, &mut random));
        let graphs =
            Adjacencies::new([&a, &b], None, EnergyKind::Distortion, Matching::Injective, &run)
                .unwrap();
        let weight =
            |_, _| if random.random_bool(share) { random.random_range(0.1..1.0) } else { 1e-9 };
        let x: Matrix<f32> = Matrix::from_fn(n, m, weight).unwrap();
        let [mut left, mut right] = [(); 2].map(|()| Matrix::zeros(n, m).unwrap());
        graphs.on_both_sides(&x, [&mut left, &mut right], &run).unwrap();
        let (a, b) = (&graphs.source.matrix, &graphs.target.matrix);
        for (i, j) in (0..n * m).map(|at| (at / m, at % m)) {
            let ax: f32 = (0..n).map(|k| a[(i, k)] * x[(k, j)]).sum();
            let xb: f32 = (0..m).map(|l| x[(i, l)] * b[(l, j)]).sum();
            assert!((left[(i, j)] - ax).abs() + (right[(i, j)] - xb).abs() < 1e-4, "{n} {share}");
        }
    }
}
