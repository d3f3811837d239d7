//! Candidates, costs and descriptors.

use std::sync::Arc;

use pcgm::internal::normal;
use pcgm::{Matrix, Options, UNMATCHED, match_points};

use crate::reference::{pairs, plain, random, uniform};
use crate::scene::{PLAN, Plan, polygon};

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
            assert!(pairs(&found.map).iter().all(|&(i, j)| {
                options.candidates.as_ref().unwrap().contains(&[i as u32, j as u32])
            }));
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
    scene.assert_solved(&scene.with_candidates());
}

#[test]
fn the_unit_and_order_of_candidates_do_not_matter() {
    let scene = FRAME.scene(2);
    let options = scene.with_candidates();
    let mut changed = options.clone();
    changed.candidates.as_mut().unwrap().reverse();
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
    let none = Options { candidates: Some(Vec::new()), ..plain() };
    assert!(pairs(&scene.solve(&none).map).is_empty());
    let candidates: Vec<[u32; 2]> = (0..5).map(|i| [i, scene.truth[i as usize]]).collect();
    let few = scene.solve(&Options { candidates: Some(candidates), ..plain() });
    assert_eq!((&few.map[..5], pairs(&few.map).len()), (&scene.truth[..5], 5));
}
