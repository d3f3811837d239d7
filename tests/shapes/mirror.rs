use pcgm::internal::Point;
use pcgm::{Mirror, Options, match_shapes};

use crate::truth::*;

fn with(mirror: Mirror) -> Options {
    Options { mirror: Some(mirror), ..Options::default() }
}

#[test]
fn a_mirror_image_is_found_only_where_it_is_allowed() {
    let (source, copy, truth) = lopsided_copies(&PAIR.source);
    let reflected = moved(&copy, |p| Point::new(-p.x, p.y, p.z));
    let allowed = match_shapes(&source, &reflected, &with(Mirror::Allow)).unwrap();
    assert!(allowed.mirrored && allowed.map == truth);
    let forbidden = match_shapes(&source, &reflected, &Options::default()).unwrap();
    assert!(!forbidden.mirrored && error_on(&reflected, &forbidden.map, &truth) > 0.05);
    assert!(!match_shapes(&source, &copy, &with(Mirror::Allow)).unwrap().mirrored);
}

#[test]
fn a_required_mirror_swaps_left_and_right() {
    let found = match_creature(&with(Mirror::Require));
    assert!(found.mirrored && error(&found.map) > 0.08);
    let reflected = moved(&PAIR.target, |p| -p);
    let found = match_shapes(&PAIR.source, &reflected, &with(Mirror::Require)).unwrap();
    assert!(found.mirrored && error(&found.map) < 0.02);
}

#[test]
fn a_shape_that_is_nearly_its_own_mirror_image_is_not_mirrored_on_noise() {
    let unit = size(&PAIR.source);
    let warped = |phase: f64| {
        let wave = |p: Point| p.zxy().map(|x| (7.0 * x / unit + phase).sin());
        moved(&PAIR.source, |p| p + wave(p) * (0.004 * unit))
    };
    for phase in [0.5, 1.5, 2.5, 3.5] {
        let found =
            match_shapes(&warped(phase), &warped(3.0 * phase), &with(Mirror::Allow)).unwrap();
        assert!(!found.mirrored && found.confidence < 0.8, "{phase}: {}", found.confidence);
    }
}
