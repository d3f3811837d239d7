//! Two samplings of one curve or surface, in which no point has an exact partner.

use pcgm::internal::normal;
use pcgm::{Matrix, Model, Options, PointMatch, match_points};
use rand::RngExt;

use crate::reference::{pairs, permutation, plain, random, uniform};
use crate::scene::{gap, moved};
use crate::shapes::{FLAT, any_pose, as_matrix, ground, posed, range_scan};

/// Requires that most sources are matched, each to a target that truly lies `near` it.
#[track_caller]
fn assert_laid(found: &PointMatch, x: &Matrix, true_y: &Matrix, near: f64) {
    let matched = pairs(&found.map);
    let close = matched.iter().filter(|&&(i, j)| gap(x.row(i), true_y.row(j)) < near).count();
    assert!(
        2 * matched.len() > x.rows() && 10 * close > 9 * matched.len(),
        "{close} of {}",
        matched.len()
    );
    assert!(found.match_confidence > 0.5 && !found.mirrored, "{}", found.match_confidence);
}

#[test]
fn range_scans_of_a_room_are_laid_on_each_other() {
    for (seed, (beams, scale)) in (0..).zip([(240, 1.0), (720, 1.0), (2500, 1.0), (500, 40.0)]) {
        let mut random = random(seed);
        let [x, y] = [[3.5, 2.0], [4.3, 2.6]].map(|eye| range_scan(FLAT, eye, beams, &mut random));
        let (sin, cos) = (1.0 + seed as f64).sin_cos();
        let turned = |j: usize, c: usize| {
            scale * [cos * y[(j, 0)] - sin * y[(j, 1)], sin * y[(j, 0)] + cos * y[(j, 1)]][c]
        };
        let target = Matrix::from_fn(beams, 2, turned).unwrap();
        let found = match_points(&x, &target, &plain()).unwrap();
        assert_laid(&found, &x, &y, 0.15);
        assert_eq!(found.model, if scale == 1.0 { Model::Rigid } else { Model::Similarity });
        assert!(gap(&moved(&found.transform, y.row(0)), target.row(0)) < 0.04 * scale);
    }
}

#[test]
fn a_true_pair_or_useless_costs_do_not_keep_range_scans_apart() {
    let mut random = random(9);
    let [x, y] = [[3.5, 2.0], [4.3, 2.6]].map(|eye| range_scan(FLAT, eye, 360, &mut random));
    let found = match_points(&x, &y, &plain()).unwrap();
    let (i, j) = pairs(&found.map)[40];
    let fixed = Options { fixed: vec![[i as u32, j as u32]], ..plain() };
    let costly = Options { linear: Some(uniform(360, 360, &mut random).into()), ..plain() };
    for options in [fixed, costly] {
        let hinted = match_points(&x, &y, &options).unwrap();
        assert_laid(&hinted, &x, &y, 0.15);
        assert_eq!(hinted.transform, found.transform);
    }
}

#[test]
fn scans_of_a_symmetric_room_or_of_two_rooms_are_not_trusted() {
    let mut random = random(5);
    let hall = [[0.0, 0.0], [8.0, 0.0], [8.0, 5.0], [0.0, 5.0]];
    for other in [&hall[..], FLAT] {
        let (x, y) = (
            range_scan(&hall, [3.5, 2.0], 400, &mut random),
            range_scan(other, [4.2, 2.4], 400, &mut random),
        );
        let confidence = match_points(&x, &y, &plain()).unwrap().match_confidence;
        assert!(confidence < 0.6, "{confidence}");
    }
}

#[test]
fn samplings_of_a_surface_are_laid_on_each_other_in_spite_of_strays() {
    let mut random = random(6);
    let [x, mut y] = [0.0, 0.6].map(|from| ground(1, from, 2500, &mut random));
    y.extend((0..125).map(|_| any_pose(&mut random) * nalgebra::Point3::origin()));
    let target = as_matrix(&posed(&y, &any_pose(&mut random)));
    let found = match_points(&as_matrix(&x), &target, &plain()).unwrap();
    assert_laid(&found, &as_matrix(&x), &as_matrix(&y), 0.12);
}

#[test]
fn a_sampling_that_has_exact_partners_gets_them_even_if_it_bends() {
    let mut random = random(7);
    let x = as_matrix(&ground(2, 0.0, 600, &mut random));
    let order = permutation(600, &mut random);
    for bend in [0.0, 0.03] {
        let place = |j: usize, c: usize| {
            x[(order[j] as usize, c)] + bend * x[(order[j] as usize, (c + 1) % 3)].powi(2)
        };
        let found = match_points(&Matrix::from_fn(600, 3, place).unwrap(), &x, &plain()).unwrap();
        assert_eq!(found.map, order);
    }
}

#[test]
fn the_points_of_a_bent_outline_keep_their_exact_partners() {
    let mut random = random(8);
    let angles: Vec<f64> =
        (0..140).map(|_| random.random_range(0.0..std::f64::consts::TAU)).collect();
    let outline = |i: usize, c: usize| {
        let radius = 1.0 + 0.3 * (2.0 * angles[i] + 1.0).cos() + 0.2 * (3.0 * angles[i]).sin();
        radius * [angles[i].cos(), angles[i].sin()][c]
    };
    let bent =
        |i, c| outline(i, c) + 0.06 * (2.0 * outline(i, 1 - c)).sin() + 0.002 * normal(&mut random);
    let (x, y) =
        (Matrix::from_fn(140, 2, outline).unwrap(), Matrix::from_fn(140, 2, bent).unwrap());
    let found = match_points(&x, &y, &plain()).unwrap();
    assert!(pairs(&found.map).iter().filter(|(i, j)| i == j).count() > 125);
}
