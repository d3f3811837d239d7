//! Keypoints on two different objects of one kind.

use pcgm::{Model, Options};

use crate::reference::plain;
use crate::scene::{PLAN, Plan};

/// Squeezed, as a change of view does it, and with parts of other proportions.
const OTHER_OBJECT: Plan = Plan {
    inliers: 30,
    outliers: [3, 3],
    noise: 0.04,
    warp: |p| (p[0], p[1]) = (0.65 * p[0] + 0.12 * (3.5 * p[0]).sin(), p[1] + 0.25 * p[0].abs()),
    ..PLAN
};

#[test]
fn most_points_are_right_where_no_model_fits() {
    let mean_quality = |options: &Options| {
        let scenes = (0..6).map(|seed| OTHER_OBJECT.scene(seed));
        scenes.map(|scene| scene.quality(&scene.solve(options).map)).sum::<f64>() / 6.0
    };
    let by_default = mean_quality(&plain());
    let by_similarity = mean_quality(&Options { model: Some(Model::Similarity), ..plain() });
    assert!(by_default > 0.7 && by_similarity < 0.5, "{by_default} and {by_similarity}");
}

#[test]
fn fixed_pairs_hold_and_threads_change_nothing() {
    let scene = OTHER_OBJECT.scene(7);
    let options = Options { fixed: vec![[0, scene.truth[1]]], ..plain() };
    let found = scene.solve(&options);
    assert_eq!(found.map[0], scene.truth[1]);
    assert_eq!(found, scene.solve(&Options { threads: Some(2), ..options }));
}
