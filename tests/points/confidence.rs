//! Confidence as a probability, and mirror images that must earn their place.

use pcgm::internal::{Random, normal};
use pcgm::{Matrix, Options, match_points};

use crate::reference::{pairs, plain, random, uniform};
use crate::scene::{PLAN, one_to_one, polygon};

fn shaken(points: &Matrix, noise: f64, random: &mut Random) -> Matrix {
    points.map(|c| c + noise * normal(random)).unwrap()
}

/// `count` points that are their own mirror image.
fn symmetric(count: usize, dimension: usize, random: &mut Random) -> Matrix {
    let half = uniform(count / 2, dimension, random);
    let side = |i: usize, c: usize| if c == 0 && i % 2 == 1 { -1.0 } else { 1.0 };
    Matrix::from_fn(count, dimension, |i, c| {
        side(i, c) * (half[(i / 2, c)] + 1.1 * f64::from(c == 0))
    })
    .unwrap()
}

#[test]
fn unrelated_sets_of_any_size_and_dimension_are_rarely_trusted() {
    let mut random = random(1);
    for (count, dimension) in [(5, 2), (9, 2), (18, 2), (7, 3), (25, 3), (42, 3), (65, 3), (14, 5)]
    {
        let is_trusted = |_: &usize| {
            let [x, y] = [(); 2].map(|()| uniform(count, dimension, &mut random));
            let found = match_points(&x, &y, &plain()).unwrap();
            found.confidence.iter().any(|&confidence| confidence > 0.5)
        };
        let trusted = (0..30).filter(is_trusted).count();
        assert!(trusted <= 2, "{trusted} of 30, of {count} points in {dimension} dimensions");
    }
}

#[test]
fn a_longer_search_accepts_no_more_false_candidates() {
    let mut random = random(2);
    for _ in 0..5 {
        let [mut x, mut y] = [(); 2].map(|()| uniform(200, 2, &mut random));
        for (i, c) in (0..40).flat_map(|i| [(i, 0), (i, 1)]) {
            x[(i, c)] *= 0.2;
            y[(i, c)] = x[(i, c)] + 0.1 + 0.003 * normal(&mut random);
        }
        let found =
            match_points(&x, &y, &Options { starts: Some(200), ..one_to_one(200) }).unwrap();
        let sure = |range: &[f64]| range.iter().filter(|&&confidence| confidence > 0.5).count();
        assert!(sure(&found.confidence[..40]) >= 38 && sure(&found.confidence[40..]) <= 2);
    }
}

#[test]
fn maps_that_fit_equally_well_share_the_confidence_even_with_a_start() {
    let mut random = random(3);
    let grid = Matrix::from_fn(35, 2, |i, c| [i % 7, i / 7][c] as f64).unwrap();
    for (points, most) in [(polygon(5), 0.6), (polygon(24), 0.5), (grid, 0.75)] {
        for start in [None, Some((0..points.rows() as u32).collect())] {
            let confidence = |_| {
                let [x, y] = [(); 2].map(|()| shaken(&points, 0.004, &mut random));
                let found =
                    match_points(&x, &y, &Options { start: start.clone(), ..plain() }).unwrap();
                assert_eq!(pairs(&found.map).len(), points.rows());
                found.match_confidence / 8.0
            };
            let mean: f64 = (0..8).map(confidence).sum();
            assert!(mean < most, "{mean} for {} points", points.rows());
        }
    }
}

#[test]
fn a_start_is_as_sure_as_its_evidence() {
    let scene = PLAN.scene(4);
    let start = Options { start: Some(scene.truth.clone()), ..plain() };
    assert!(scene.solve(&start).match_confidence > 0.99);
    assert!(match_points(&scene.x, &PLAN.scene(5).y, &start).unwrap().match_confidence < 0.1);
}

#[test]
fn noise_does_not_mirror_a_symmetric_set() {
    let mut random = random(6);
    for (count, dimension, noise) in
        [(8, 2, 0.02), (16, 2, 0.03), (120, 2, 0.005), (40, 3, 0.03), (20, 5, 0.02)]
    {
        for _ in 0..8 {
            let points = symmetric(count, dimension, &mut random);
            let [x, y] = [(); 2].map(|()| shaken(&points, noise, &mut random));
            assert!(!match_points(&x, &y, &plain()).unwrap().mirrored, "{count} in {dimension}");
        }
    }
}

#[test]
fn a_plane_in_space_is_turned_over_and_not_mirrored() {
    let mut random = random(7);
    for _ in 0..8 {
        let flat = uniform(30, 2, &mut random);
        let lifted =
            Matrix::from_fn(30, 3, |i, c| flat.row(i).get(c).copied().unwrap_or(0.0)).unwrap();
        let [x, y] = [(); 2].map(|()| shaken(&lifted, 0.005, &mut random));
        let found = match_points(&x, &y, &plain()).unwrap();
        assert!(!found.mirrored && pairs(&found.map).iter().filter(|(i, j)| i == j).count() >= 27);
    }
}
