//! Empty frames, ties, extreme units and bad input.

use std::sync::Arc;

use pcgm::{Error, Matching, Matrix, Options, match_points};
use rand::RngExt;

use crate::reference::{distances, energy, pairs, permutation, plain, random, uniform};
use crate::scene::{PLAN, Plan, Scene, polygon};

#[test]
fn frames_of_up_to_two_points_are_ordinary() {
    for (n, m) in [(0, 0), (0, 30), (30, 0), (1, 1), (1, 30), (30, 1), (2, 2), (2, 30), (30, 2)] {
        let mut random = random(1);
        let [x, y] = [n, m].map(|count| uniform(count, if count > 0 { 2 } else { 0 }, &mut random));
        for matching in [Matching::Auto, Matching::Injective] {
            let scene = Scene { x: x.clone(), y: y.clone(), truth: Vec::new() };
            let found = scene.solve(&Options { matching, ..plain() });
            assert_eq!((found.map.len(), pairs(&found.map).len()), (n, n.min(m)), "{n} {m}");
        }
    }
}

#[test]
fn a_symmetric_set_against_a_shuffled_copy_has_distortion_zero() {
    let lattice = |side: usize, dimension: usize| {
        let coordinate = |i: usize, c: usize| (i / side.pow(c as u32) % side) as f64;
        Matrix::from_fn(side.pow(dimension as u32), dimension, coordinate).unwrap()
    };
    let line = Matrix::from_fn(40, 2, |i, c| (i * (c + 1)) as f64).unwrap();
    let repeated = Matrix::from_fn(60, 2, |i, c| polygon(5)[(i % 5, c)]).unwrap();
    let one_place = Matrix::from_fn(30, 3, |_, _| 4.0).unwrap();
    let sets = [
        polygon(4),
        polygon(100),
        lattice(3, 2),
        lattice(12, 2),
        lattice(30, 2),
        lattice(2, 3),
        lattice(5, 3),
        lattice(2, 5),
        line,
        repeated,
        one_place,
    ];
    for (case, x) in sets.into_iter().enumerate() {
        let order = permutation(x.rows(), &mut random(2));
        let y =
            Matrix::from_fn(x.rows(), x.cols(), |j, c| x[(order[j] as usize, c)] + 0.1).unwrap();
        let (a, b) = (distances(&x), distances(&y));
        let map = Scene { x, y, truth: Vec::new() }.solve(&plain()).map;
        assert_eq!(pairs(&map).len(), map.len(), "{case}");
        assert!(energy(&a, &b, &plain(), &map) < 1e-12, "{case}");
    }
}

#[test]
fn units_do_not_change_the_map() {
    let scene = PLAN.scene(3);
    let expected = scene.solve(&plain()).map;
    for units in [[1e-150, 1e-150], [1e150, 1e150], [1e-9, 1e9]] {
        let (x, y) =
            (scene.x.map(|c| c * units[0]).unwrap(), scene.y.map(|c| c * units[1]).unwrap());
        assert_eq!(match_points(&x, &y, &plain()).unwrap().map, expected);
    }
}

#[test]
fn flat_points_in_space_are_matched() {
    let Scene { x, y, truth } = PLAN.scene(4);
    let lifted = |flat: &Matrix| {
        Matrix::from_fn(80, 3, |i, c| flat.row(i).get(c).map_or(1.0, |&c| c)).unwrap()
    };
    Scene { x: lifted(&x), y: lifted(&y), truth }.assert_solved(&plain());
}

#[test]
fn any_mix_of_ties_and_options_gives_a_valid_map() {
    for seed in 0..150 {
        let mut random = random(seed);
        let (dimension, levels) = (random.random_range(1..5), [1, 2, 5, 1000][seed as usize % 4]);
        let [n, m] = [(); 2].map(|()| random.random_range(1..26));
        let [x, y] = [n, m].map(|count| {
            Matrix::from_fn(count, dimension, |_, _| random.random_range(0..levels).into()).unwrap()
        });
        let mut pair = || [random.random_range(0..n as u32), random.random_range(0..m as u32)];
        let mut options =
            Options { fixed: vec![pair(); seed as usize % 3], starts: Some(4), ..plain() };
        options.candidates =
            (seed % 5 > 0).then(|| (0..seed % 5 * 20).map(|_| pair()).collect::<Vec<_>>().into());
        options.start = (seed % 7 < 3).then(|| (0..n).map(|_| pair()[1]).collect());
        options.tolerance = (seed % 11 < 3).then_some(0.7);
        let found = Scene { x, y, truth: Vec::new() }.solve(&options);
        assert!(options.fixed.iter().all(|&[i, j]| found.map[i as usize] == j));
        assert!(found.scale > 0.0 && found.tolerance > 0.0);
    }
}

#[test]
fn bad_input_is_named() {
    let Scene { x, y, .. } = Plan { inliers: 5, outliers: [0, 1], ..PLAN }.scene(5);
    let matrix =
        |rows, cols, value| Some(Arc::new(Matrix::from_fn(rows, cols, |_, _| value).unwrap()));
    let mut broken = y.clone();
    broken[(4, 1)] = f64::INFINITY;
    let listed = Options { candidates: Some(vec![[0, 0], [1, 1]].into()), ..plain() };
    let described = Options { source_descriptors: matrix(5, 3, 0.0), ..plain() };
    for (y, options, expected) in [
        (&broken, plain(), "Y[4, 1]"),
        (&y.transposed().unwrap(), plain(), "Y is 2×6"),
        (&y, Options { candidates: Some(vec![[0, 6]].into()), ..plain() }, "candidate (0, 6)"),
        (&y, Options { candidate_costs: matrix(3, 1, 0.0), ..listed.clone() }, "must be 2×1"),
        (
            &y,
            Options { candidate_costs: matrix(2, 1, f64::NAN), ..listed },
            "candidate_costs[0, 0]",
        ),
        (&y, Options { linear: matrix(6, 5, 0.0), ..plain() }, "linear is 6×5"),
        (&y, Options { target_descriptors: matrix(6, 4, 0.0), ..described.clone() }, "3 columns"),
        (&y, Options { target_descriptors: matrix(5, 3, 0.0), ..described.clone() }, "has 5 rows"),
        (&y, described, "together"),
        (&y, Options { fixed: vec![[0, 1], [2, 1]], ..plain() }, "clashes"),
        (&y, Options { matching: Matching::Bijective, ..plain() }, "equal sizes"),
    ] {
        let outcome = match_points(&x, y, &options);
        assert!(
            matches!(&outcome, Err(Error::Invalid(text)) if text.contains(expected)),
            "{outcome:?}"
        );
    }
    let tight = Options { memory_limit: Some(1e3), ..plain() };
    assert!(matches!(match_points(&x, &y, &tight), Err(Error::OutOfMemory(_))));
    assert!(matches!(
        match_points(&Matrix::zeros(100_001, 2).unwrap(), &y, &plain()),
        Err(Error::TooLarge(_))
    ));
}
