//! Candidates, costs and descriptors.

use std::sync::Arc;

use pcgm::internal::normal;
use pcgm::{Candidates, Error, Matching, Matrix, Options, UNMATCHED, match_points};

use rand::RngExt;

use crate::reference::{pairs, plain, random, uniform};
use crate::scene::{PLAN, Plan, gap, listed, moved, one_to_one, polygon};

const FRAME: Plan = Plan { inliers: 120, outliers: [180, 180], ..PLAN };

#[test]
fn candidates_are_sorted_out_under_perspective_and_under_a_bend() {
    let perspective: fn(&mut [f64]) = |p| {
        let depth = 1.0 + 0.2 * p[0] - 0.1 * p[1];
        p.iter_mut().for_each(|c| *c /= depth);
    };
    let bend: fn(&mut [f64]) =
        |p| (p[0], p[1]) = (p[0] + 0.1 * (3.0 * p[1]).sin(), p[1] + 0.1 * (2.0 * p[0]).cos());
    for (seed, warp) in [perspective, bend, perspective, bend].into_iter().enumerate() {
        let scene = Plan { warp, ..FRAME }.scene(seed as u64);
        for costs in [true, false] {
            let mut options = scene.with_candidates();
            options.candidate_costs.take_if(|_| !costs);
            let found = scene.assert_solved(&options);
            assert!(
                pairs(&found.map)
                    .iter()
                    .all(|&(i, j)| { listed(&options).contains(&[i as u32, j as u32]) })
            );
        }
    }
}

#[test]
fn two_objects_that_move_apart_are_both_matched() {
    let warp = |p: &mut [f64]| {
        if p[0] > 0.0 {
            (p[0], p[1]) = (3.0 - p[1], p[0]);
        }
    };
    let scene = Plan { inliers: 200, outliers: [100, 100], warp, ..PLAN }.scene(1);
    for options in [scene.with_candidates(), plain()] {
        let found = scene.assert_solved(&options);
        assert_eq!(found.transforms.len(), 2);
        for (i, j) in pairs(&found.map).into_iter().filter(|&(i, j)| scene.truth[i] == j as u32) {
            let transform = &found.transforms[found.groups[i] as usize];
            assert!(gap(&moved(transform, scene.x.row(i)), scene.y.row(j)) < 0.06);
        }
    }
}

#[test]
fn the_unit_and_order_of_candidates_do_not_matter() {
    let scene = FRAME.scene(2);
    let options = scene.with_candidates();
    let mut changed = options.clone();
    changed.candidates = Some(listed(&options).into_iter().rev().collect::<Vec<_>>().into());
    let costs =
        options.candidate_costs.as_ref().unwrap().values().iter().rev().map(|c| c * 1e-9 - 1e-3);
    changed.candidate_costs = Some(Arc::new(Matrix::from_vec(1, 1500, costs.collect()).unwrap()));
    assert_eq!(scene.solve(&changed).map, scene.solve(&options).map);
}

#[test]
fn descriptors_choose_among_the_symmetries() {
    for n in [2, 4, 9, 30] {
        let mut random = random(n as u64);
        let source = uniform(n, 16, &mut random);
        let turned: Vec<u32> = (0..n as u32).map(|i| (i + 1) % n as u32).collect();
        let target =
            Matrix::from_fn(n, 16, |j, c| source[((j + n - 1) % n, c)] + 0.2 * normal(&mut random))
                .unwrap();
        let described = Options {
            source_descriptors: Some(Arc::new(source)),
            target_descriptors: Some(Arc::new(target)),
            ..plain()
        };
        let linear =
            Matrix::from_fn(n, n, |i, j| if turned[i] == j as u32 { 200.0 } else { 250.0 })
                .unwrap();
        for options in [described, Options { linear: Some(Arc::new(linear)), ..plain() }] {
            assert_eq!(match_points(&polygon(n), &polygon(n), &options).unwrap().map, turned);
        }
    }
}

#[test]
fn useless_costs_do_no_harm_and_infinite_ones_forbid() {
    let scene = PLAN.scene(3);
    let mut linear = uniform(80, 80, &mut random(3));
    linear[(0, scene.truth[0] as usize)] = f64::INFINITY;
    linear.row_mut(1).fill(f64::INFINITY);
    let found = scene.assert_solved(&Options { linear: Some(Arc::new(linear)), ..plain() });
    assert!(found.map[0] != scene.truth[0] && found.map[1] == UNMATCHED);
}

#[test]
fn a_frame_with_few_candidates_or_none_is_ordinary() {
    let scene = PLAN.scene(4);
    let none = Options { candidates: Some(Vec::new().into()), ..plain() };
    assert!(pairs(&scene.solve(&none).map).is_empty());
    let candidates: Vec<[u32; 2]> = (0..5).map(|i| [i, scene.truth[i as usize]]).collect();
    let few = scene.solve(&Options { candidates: Some(candidates.into()), ..plain() });
    assert_eq!((&few.map[..5], pairs(&few.map).len()), (&scene.truth[..5], 5));
}

#[test]
fn a_huge_cost_forbids_its_pair_unless_nothing_else_is_left() {
    let scene = Plan { outliers: [0, 0], ..PLAN }.scene(5);
    for (ordinary, huge) in [(0.0, 1e9), (1.0, 1e7), (1e5, 1e30)] {
        let solve = |penalty: f64, matching| {
            let mut linear = uniform(40, 40, &mut random(5)).map(|x| ordinary * x.abs()).unwrap();
            (0..4).for_each(|i| linear[(i, scene.truth[i] as usize)] = penalty);
            linear.row_mut(4).fill(penalty);
            let options = Options { linear: Some(Arc::new(linear)), matching, ..plain() };
            match_points(&scene.x, &scene.y, &options)
        };
        let found = solve(huge, Matching::Partial).unwrap();
        assert_eq!(found, solve(f64::INFINITY, Matching::Partial).unwrap());
        assert_eq!((&found.map[..5], &found.map[5..]), (&[UNMATCHED; 5][..], &scene.truth[5..]));
        assert_eq!(solve(huge, Matching::Bijective).unwrap().map[5..], scene.truth[5..]);
    }
}

#[test]
fn one_true_candidate_in_a_hundred_is_enough() {
    for (dimension, scale) in [(2, 1.0), (3, 1.0), (3, 2.5)] {
        let scene = Plan { inliers: 40, outliers: [3960; 2], dimension, scale, ..PLAN }.scene(6);
        let mut taken = vec![false; 4000];
        scene.truth[..40].iter().for_each(|&j| taken[j as usize] = true);
        let order: Vec<u32> = scene.truth[..40]
            .iter()
            .copied()
            .chain((0..4000).filter(|&j| !taken[j as usize]))
            .collect();
        let y = scene.y.select(&order, &[0, 1, 2][..dimension]).unwrap();
        let found = match_points(&scene.x, &y, &one_to_one(4000)).unwrap();
        let (right, all) = (pairs(&found.map[..40]).len(), pairs(&found.map).len());
        assert!(
            right >= 36 && all <= right + 5 && found.match_confidence > 0.99,
            "{right} of {all}"
        );
    }
}

#[test]
fn a_padded_table_of_nearest_targets_is_the_same_as_its_pairs() {
    let scene = FRAME.scene(7);
    let all = scene.with_candidates();
    let (all_pairs, all_costs) = (listed(&all), all.candidate_costs.unwrap());
    for width in [1, 2, 4] {
        let entry =
            |i: usize, k: usize| (!(i + k).is_multiple_of(7)).then_some(5 * i + (k + 2) % 5);
        let table = Matrix::from_fn(300, width, |i, k| {
            entry(i, k).map_or(UNMATCHED, |at| all_pairs[at][1])
        })
        .unwrap();
        let costs = Matrix::from_fn(300, width, |i, k| {
            entry(i, k).map_or(f64::NAN, |at| all_costs.values()[at])
        })
        .unwrap();
        let kept: Vec<usize> =
            (0..300 * width).filter_map(|at| entry(at / width, at % width)).collect();
        let expected = scene.solve(&Options {
            candidates: Some(kept.iter().map(|&at| all_pairs[at]).collect::<Vec<_>>().into()),
            candidate_costs: Some(Arc::new(
                Matrix::from_fn(kept.len(), 1, |at, _| all_costs.values()[kept[at]]).unwrap(),
            )),
            ..plain()
        });
        // Hosts pass two columns as pairs, and the costs tell them apart.
        let candidates = match width {
            2 => Candidates::Pairs(table.values().as_chunks().0.to_vec()),
            _ => Candidates::Nearest(table),
        };
        let options = Options {
            candidates: Some(candidates),
            candidate_costs: Some(Arc::new(costs)),
            ..plain()
        };
        assert_eq!(scene.solve(&options), expected);
        assert!(pairs(&expected.map).len() > 90);
    }
    let transposed = Options {
        candidates: Some(Candidates::Nearest(Matrix::zeros(2, 300).unwrap())),
        ..plain()
    };
    let refused = match_points(&scene.x, &scene.y, &transposed);
    assert!(matches!(refused, Err(Error::Invalid(text)) if text.contains("candidates is 2×300")));
}

#[test]
fn packed_bits_are_compared_by_hamming_distance_and_small_numbers_are_not() {
    let (scene, mut random) = (FRAME.scene(8), random(8));
    for are_bits in [true, false] {
        let source = Matrix::<u8>::from_fn(300, 32, |_, _| random.random()).unwrap();
        let mut target = Matrix::<u8>::from_fn(300, 32, |_, _| random.random()).unwrap();
        for ((i, j), c) in
            pairs(&scene.truth).into_iter().flat_map(|pair| (0..32).map(move |c| (pair, c)))
        {
            target[(j, c)] = match are_bits {
                true => source[(i, c)] ^ (random.random::<u8>() & random.random::<u8>()),
                false => source[(i, c)].saturating_add_signed(random.random_range(-20..=20)),
            };
        }
        let distance = |i: usize, j: usize| {
            let bytes = source.row(i).iter().zip(target.row(j));
            match are_bits {
                true => bytes.map(|(x, y)| f64::from((x ^ y).count_ones())).sum(),
                false => bytes.map(|(x, y)| f64::from(x.abs_diff(*y)).powi(2)).sum::<f64>().sqrt(),
            }
        };
        let linear = Some(Arc::new(Matrix::from_fn(300, 300, distance).unwrap()));
        let [source_descriptors, target_descriptors] =
            [&source, &target].map(|bytes| Some(Arc::new(bytes.map(f64::from).unwrap())));
        let found =
            scene.assert_solved(&Options { source_descriptors, target_descriptors, ..plain() });
        let expected = scene.solve(&Options { linear, ..plain() });
        assert!(found.map == expected.map && gap(&found.confidence, &expected.confidence) < 1e-9);
    }
}
