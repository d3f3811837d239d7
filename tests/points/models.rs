//! The model of the motion, its transform, and the bound on its turn.

use pcgm::{Error, Matrix, Mirror, Model, Options, Scale, match_points};

use crate::reference::{pairs, plain};
use crate::scene::{PLAN, Plan, Scene, gap, moved, polygon};

const FRAME: Plan = Plan { inliers: 120, outliers: [60, 60], noise: 0.002, ..PLAN };

/// The mean distance from the image of a source to its true target.
fn error(scene: &Scene, transform: &Matrix) -> f64 {
    let truth = pairs(&scene.truth);
    let error = |&(i, j): &(usize, usize)| gap(&moved(transform, scene.x.row(i)), scene.y.row(j));
    truth.iter().map(error).sum::<f64>() / truth.len() as f64
}

fn plans() -> [(Model, Plan); 5] {
    let perspective: fn(&mut [f64]) = |p| {
        let depth = 1.0 + 0.15 * p[0] - 0.1 * p[1];
        p.iter_mut().for_each(|c| *c /= depth);
    };
    [
        (Model::Rigid, Plan { scale: 1.0, ..FRAME }),
        (Model::Similarity, FRAME),
        (Model::Affine, Plan { warp: |p| p[0] = 1.1 * p[0] + 0.15 * p[1], ..FRAME }),
        (Model::Homography, Plan { warp: perspective, ..FRAME }),
        (Model::Smooth, Plan { warp: |p| p[0] += 0.08 * (3.0 * p[1]).sin(), ..FRAME }),
    ]
}

#[test]
fn the_simplest_model_that_explains_the_matches_is_chosen_and_can_be_asked_for() {
    for (model, plan) in plans() {
        let dimensions = if model == Model::Homography { 2..3 } else { 2..4 };
        for (dimension, asked) in dimensions.flat_map(|d| [(d, None), (d, Some(model))]) {
            let scene = Plan { dimension, ..plan }.scene(dimension as u64);
            let found = scene.assert_solved(&Options { model: asked, ..scene.with_candidates() });
            assert_eq!(
                (found.model, &found.transforms[..]),
                (model, &[found.transform.clone()][..])
            );
            let expected = if model == Model::Smooth { 0.08 } else { 0.004 } * plan.scale;
            assert!(error(&scene, &found.transform) < expected, "{model} in {dimension}");
            assert!(found.match_confidence > 0.99);
        }
    }
}

#[test]
fn a_rigid_transform_keeps_lengths_in_any_dimension() {
    for (dimension, inliers) in [(1, 30), (2, 2), (2, 5), (3, 30), (6, 30)] {
        let scene =
            Plan { dimension, inliers, outliers: [0, 0], scale: 1.0, noise: 1e-5, ..PLAN }.scene(1);
        let found = scene.solve(&Options { model: Some(Model::Rigid), ..plain() });
        let [from, to] = [0, 1].map(|i| moved(&found.transform, scene.x.row(i)));
        assert!((gap(&from, &to) - gap(scene.x.row(0), scene.x.row(1))).abs() < 1e-9);
        assert!(gap(&from, scene.y.row(found.map[0] as usize)) < 1e-3, "{dimension} {inliers}");
    }
}

#[test]
fn a_homography_gives_each_plane_its_own_group() {
    let warp = |p: &mut [f64]| p[1] += 0.3 * p[0].abs();
    let scene = Plan { warp, inliers: 200, ..FRAME }.scene(2);
    let found =
        scene.assert_solved(&Options { model: Some(Model::Homography), ..scene.with_candidates() });
    assert_eq!(found.transforms.len(), 2);
    let off_the_fold =
        pairs(&found.map).into_iter().filter(|&(i, _)| i < 200 && scene.x[(i, 0)].abs() > 0.1);
    let mut sides: Vec<_> =
        off_the_fold.map(|(i, _)| (found.groups[i], scene.x[(i, 0)] > 0.0)).collect();
    sides.sort_unstable();
    sides.dedup();
    assert_eq!(sides.len(), 2);
}

#[test]
fn max_turn_picks_among_symmetries_and_refuses_a_wider_turn() {
    for n in [4, 12, 60] {
        let options = Options { max_turn: Some(120.0 / n as f64), ..plain() };
        let found = match_points(&polygon(n), &polygon(n), &options).unwrap();
        assert_eq!(found.map, (0..n as u32).collect::<Vec<_>>());
        assert!(found.match_confidence > 0.9, "{n}: {}", found.match_confidence);
    }
    let scene = PLAN.scene(3);
    let free = scene.assert_solved(&plain()).transform;
    let degrees = free[(1, 0)].atan2(free[(0, 0)]).abs().to_degrees();
    scene.assert_solved(&Options { max_turn: Some(degrees + 2.0), ..plain() });
    assert!(
        scene.solve(&Options { max_turn: Some(degrees / 2.0), ..plain() }).match_confidence < 0.5
    );
}

#[test]
fn options_that_contradict_each_other_are_refused() {
    let Scene { x, y, .. } = Plan { dimension: 4, ..PLAN }.scene(4);
    for (options, expected) in [
        (
            Options { model: Some(Model::Rigid), scale: Some(Scale::Remove), ..plain() },
            "keeps the scale",
        ),
        (
            Options { max_turn: Some(20.0), mirror: Some(Mirror::Require), ..plain() },
            "mirror is require",
        ),
        (Options { max_turn: Some(-1.0), ..plain() }, "max_turn is -1"),
        (Options { model: Some(Model::Smooth), ..plain() }, "at most 3 dimensions"),
    ] {
        let outcome = match_points(&x, &y, &options);
        assert!(
            matches!(&outcome, Err(Error::Invalid(text)) if text.contains(expected)),
            "{outcome:?}"
        );
    }
}

#[test]
fn an_axis_in_other_units_is_an_affine_model() {
    let warps: [fn(&mut [f64]); 2] = [|p| p[0] *= 6.0, |p| p[1] *= 0.2];
    for (seed, (dimension, outliers)) in (0..).zip([(3, [0, 0]), (3, [30, 20]), (2, [20, 30])]) {
        for warp in warps {
            let scene = Plan { dimension, outliers, noise: 0.001, warp, ..FRAME }.scene(seed);
            let found = scene.assert_solved(&plain());
            assert!(found.model == Model::Affine && found.match_confidence > 0.9, "{found:?}");
            assert!(error(&scene, &found.transform) < 0.01 && !found.mirrored, "{found:?}");
        }
    }
}
