//! What each option does.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pcgm::{
    Error, Matching, Mirror, Options, Progress, Scale, StopReason, UNMATCHED, match_points,
};

use crate::reference::{pairs, plain};
use crate::scene::{PLAN, Plan, polygon};

#[test]
fn a_good_start_needs_no_search_and_a_stale_one_does_no_harm() {
    let scene = PLAN.scene(1);
    let mut start = scene.truth.clone();
    start[30..40].rotate_left(1);
    let searched = Arc::new(AtomicBool::new(false));
    let seen = searched.clone();
    let watch = move |now: Progress| {
        seen.fetch_or(now.stage == "matching", Ordering::Relaxed);
        true
    };
    let options = Options { start: Some(start), progress: Some(Arc::new(watch)), ..plain() };
    scene.assert_solved(&options);
    assert!(!searched.load(Ordering::Relaxed));
    scene.assert_solved(&Options { start: Some((0..80).collect()), ..options });
    assert!(searched.load(Ordering::Relaxed));
}

#[test]
fn fixed_pairs_are_kept_and_choose_among_symmetries() {
    let scene = PLAN.scene(2);
    let found = scene.assert_solved(&Options { fixed: vec![[60, scene.truth[0]]], ..plain() });
    assert_eq!((found.map[60], found.confidence[60]), (scene.truth[0], 1.0));
    for n in [6, 40] {
        let options = Options { fixed: vec![[0, 3], [1, 2]], ..plain() };
        let mirrored: Vec<u32> = (0..n).map(|i| (n + 3 - i) % n).collect();
        assert_eq!(
            match_points(&polygon(n as usize), &polygon(n as usize), &options).unwrap().map,
            mirrored
        );
    }
}

#[test]
fn a_mirror_image_is_allowed_forbidden_or_required() {
    for (dimension, inliers) in [(2, 7), (2, 30), (3, 30), (5, 30)] {
        let plan = Plan { dimension, inliers, outliers: [2, 2], noise: 1e-3, ..PLAN };
        for (mirrored, scene) in
            [(false, plan.scene(3)), (true, Plan { warp: |p| p[0] = -p[0], ..plan }.scene(3))]
        {
            assert_eq!(scene.assert_solved(&plain()).mirrored, mirrored);
            for (mirror, wanted) in [(Mirror::Forbid, false), (Mirror::Require, true)] {
                let found = scene.solve(&Options { mirror: Some(mirror), ..plain() });
                assert_eq!(found.mirrored, wanted);
                assert_eq!(found.mirror_fits_better, mirrored && !wanted);
                assert!(!found.mirror_fits_better || found.match_confidence < 0.1);
                assert_eq!(
                    scene.quality(&found.map) > 0.9,
                    wanted == mirrored,
                    "{dimension} {inliers}"
                );
            }
        }
    }
}

#[test]
fn the_scale_can_be_kept() {
    let keep = Options { scale: Some(Scale::Keep), ..plain() };
    assert!((Plan { scale: 1.0, ..PLAN }.scene(4).assert_solved(&keep).scale - 1.0).abs() < 1e-12);
    let larger = Plan { outliers: [0, 0], ..PLAN }.scene(4);
    assert!(larger.quality(&larger.solve(&keep).map) < 0.3);
}

#[test]
fn the_tolerance_decides_about_a_point_that_moved() {
    for dimension in [2, 5] {
        let mut scene = Plan { dimension, outliers: [0, 0], noise: 1e-4, ..PLAN }.scene(5);
        scene.x[(0, 0)] += 0.05;
        for (tolerance, expected) in [(0.005, UNMATCHED), (0.1, scene.truth[0])] {
            let found = scene.solve(&Options { tolerance: Some(tolerance), ..plain() });
            assert_eq!((found.map[0], &found.map[1..]), (expected, &scene.truth[1..]));
            assert!((found.tolerance / tolerance - 1.0).abs() < 1e-12);
        }
    }
}

#[test]
fn other_matchings_place_every_point_and_keep_the_inliers() {
    for (matching, outliers) in [
        (Matching::Bijective, [20, 20]),
        (Matching::Injective, [10, 25]),
        (Matching::Injective, [25, 10]),
        (Matching::OneSided, [25, 10]),
    ] {
        let scene = Plan { outliers, noise: 1e-3, ..PLAN }.scene(6);
        assert_eq!(scene.solve(&Options { matching, ..plain() }).map[..40], scene.truth[..40]);
    }
    let scene = PLAN.scene(6);
    for matching in [Matching::Bijective, Matching::OneSided] {
        let options =
            Options { matching, candidates: Some(vec![[0, 0], [1, 0]].into()), ..plain() };
        assert!(matches!(match_points(&scene.x, &scene.y, &options), Err(Error::Infeasible(_))));
    }
}

#[test]
fn a_time_limit_gives_a_valid_map() {
    let scene = PLAN.scene(7);
    for matching in [Matching::Auto, Matching::Bijective] {
        let found = scene.solve(&Options {
            matching,
            time_limit: Some(0.0),
            fixed: vec![[1, 2]],
            ..plain()
        });
        assert_eq!((found.stop_reason, found.map[1]), (StopReason::TimeLimit, 2));
    }
    let large = Plan { inliers: 900, ..PLAN }.scene(7);
    assert!(pairs(&large.solve(&Options { time_limit: Some(0.0), ..plain() }).map).is_empty());
}

#[test]
fn one_seed_gives_one_result_at_any_thread_count() {
    let scene = PLAN.scene(8);
    for options in [plain(), scene.with_candidates()] {
        assert_eq!(
            scene.solve(&Options { threads: Some(2), ..options.clone() }),
            scene.solve(&options)
        );
    }
}
