use std::sync::{Arc, LazyLock};

use nalgebra::Rotation3;
use pcgm::{
    Matching, Mesh, Mirror, Options, Part, Progress, Scale, StopReason, UNMATCHED, match_shapes,
};

use crate::truth::*;

/// The target in the source's units.
static WHOLE: LazyLock<Mesh> = LazyLock::new(|| {
    let ratio = size(&PAIR.source) / size(&PAIR.target);
    moved(&PAIR.target, |p| p * ratio)
});

/// For each source vertex, whether it lies between two quantiles from the tail to the nose.
fn between(low: f64, high: f64) -> Vec<bool> {
    let mut along: Vec<f64> = PAIR.source.vertices.iter().map(|p| p[0]).collect();
    along.sort_by(f64::total_cmp);
    let [low, high] = [low, high].map(|share| along[(share * (along.len() - 1) as f64) as usize]);
    PAIR.source.vertices.iter().map(|p| (low..=high).contains(&p[0])).collect()
}

fn cut(mesh: &Mesh, kept: &[bool]) -> Mesh {
    let mut part = mesh.clone();
    part.faces.retain(|face| face.iter().all(|&corner| kept[corner as usize]));
    part
}

/// The error on those `counted` source vertices that have an image.
fn error_among(counted: &[bool], map: &[u32]) -> f64 {
    let known = (0..map.len()).filter(|&vertex| counted[vertex] && map[vertex] != UNMATCHED);
    let (found, truth): (Vec<_>, Vec<_>) = known.map(|v| (map[v], PAIR.truth[v])).unzip();
    error_on(&WHOLE, &found, &truth)
}

fn flagged() -> Options {
    Options { part_to_whole: true, ..Options::default() }
}

#[test]
fn a_part_is_found_in_the_whole_with_or_without_the_flag_and_either_way_round() {
    let kept = between(0.55, 1.0);
    let part = cut(&PAIR.source, &kept);
    for (options, is_source) in
        [(flagged(), true), (Options::default(), true), (Options::default(), false)]
    {
        let (source, target) = if is_source { (&part, &*WHOLE) } else { (&*WHOLE, &part) };
        let found = match_shapes(source, target, &options).unwrap();
        assert_eq!(found.part, if is_source { Part::Source } else { Part::Target });
        assert!(found.confidence > 0.5, "{}", found.confidence);
        let (forth, back) = match is_source {
            true => (&found.map, &found.reverse.map),
            false => (&found.reverse.map, &found.map),
        };
        assert!(!forth.contains(&UNMATCHED) && error_among(&kept, forth) < 0.03);
        let covered = PAIR.truth.iter().map(|&t| back[t as usize] != UNMATCHED);
        let right = covered.zip(&kept).filter(|(covered, kept)| covered == *kept).count();
        assert!(right as f64 > 0.93 * kept.len() as f64, "{right}");
        let share = (size(&part) / size(&WHOLE)).powi(2);
        assert!((found.overlap - if is_source { 1.0 } else { share }).abs() < 0.06);
    }
}

#[test]
fn a_limb_of_a_part_follows_a_joint_that_has_turned_far() {
    let with_long_tail_turned = |angle: f64| {
        moved(&PAIR.source, |p| {
            let root = Point::new(-0.25, 0.0, 0.0);
            let behind = (root.x - p.x).max(0.0);
            let turn = Rotation3::from_euler_angles(0.0, 0.0, -angle * (behind / 0.3).min(1.0));
            root + turn * (p - root - 0.8 * behind * Point::x())
        })
    };
    let kept: Vec<bool> = PAIR.source.vertices.iter().map(|p| p[0] < 1.0).collect();
    let inside: Vec<u32> = (0..kept.len() as u32).filter(|&v| kept[v as usize]).collect();
    for angles in [[0.0, 2.4], [2.4, 0.0]] {
        let [posed, whole] = angles.map(with_long_tail_turned);
        let found = match_shapes(&cut(&posed, &kept), &whole, &flagged()).unwrap();
        let images: Vec<u32> = inside.iter().map(|&v| found.map[v as usize]).collect();
        assert!(error_on(&whole, &images, &inside) < 0.03, "{angles:?}");
    }
}

#[test]
fn a_smaller_whole_stays_a_whole_and_a_part_in_other_units_is_unsure() {
    let mut holed = moved(&PAIR.source, |p| p * 0.7);
    holed.faces.drain(2000..2100);
    let found = match_shapes(&holed, &WHOLE, &Options::default()).unwrap();
    assert!(found.part == Part::Neither && found.overlap == 1.0 && error(&found.map) < 0.03);
    let part = moved(&cut(&PAIR.source, &between(0.6, 1.0)), |p| p * 1000.0);
    assert!(match_shapes(&part, &WHOLE, &Options::default()).unwrap().confidence < 0.5);
    assert!(
        match_shapes(&part, &WHOLE, &flagged()).unwrap_err().to_string().contains("same units")
    );
}

#[test]
fn two_parts_are_matched_where_they_overlap() {
    let (front, back) = (between(0.3, 1.0), between(0.0, 0.72));
    let mut on_target = vec![false; WHOLE.vertices.len()];
    PAIR.truth.iter().zip(&back).for_each(|(&image, &kept)| on_target[image as usize] |= kept);
    let (source, target) = (cut(&PAIR.source, &front), cut(&WHOLE, &on_target));
    let options = |threads| Options { matching: Matching::Partial, threads, ..Options::default() };
    let found = match_shapes(&source, &target, &options(Some(1))).unwrap();
    let own = || (0..front.len()).filter(|&vertex| front[vertex]);
    let both = own().filter(|&v| back[v] && found.map[v] != UNMATCHED).count();
    let either = own().filter(|&v| back[v] || found.map[v] != UNMATCHED).count();
    assert!(both as f64 > 0.8 * either as f64, "{both} of {either}");
    let overlap: Vec<bool> = front.iter().zip(&back).map(|(front, back)| front & back).collect();
    assert!(error_among(&overlap, &found.map) < 0.03 && found.part == Part::Both);
    let share = (size(&cut(&source, &back)) / size(&source)).powi(2);
    assert!((found.overlap - share).abs() < 0.1, "{} for {share}", found.overlap);
    let threaded = match_shapes(&source, &target, &options(Some(3))).unwrap();
    assert!(found.barycentric == threaded.barycentric && found.reverse == threaded.reverse);
    assert_eq!(found.confidence, threaded.confidence);
    let unscaled = Options { scale: Some(Scale::Remove), ..options(None) };
    assert!(match_shapes(&source, &target, &unscaled).is_err());
}

#[test]
fn a_start_for_a_part_is_refined_and_a_wrong_one_is_unsure() {
    let kept = between(0.0, 0.5);
    let part = cut(&PAIR.source, &kept);
    let from = |start: Vec<u32>| {
        let start = start.iter().zip(&kept).map(|(&t, &kept)| if kept { t } else { UNMATCHED });
        match_shapes(&part, &WHOLE, &Options { start: Some(start.collect()), ..flagged() }).unwrap()
    };
    let right = from(PAIR.truth.clone());
    assert!(
        error_among(&kept, &right.map) < 0.03 && right.confidence > 0.5,
        "{}",
        right.confidence
    );
    let far_off = right.runners_up.iter().max_by_key(|r| error_among(&kept, &r.map).to_bits());
    assert!(from(far_off.unwrap().map.clone()).confidence < 0.1);
}

#[test]
fn a_stopped_search_and_the_smallest_shapes_give_valid_maps() {
    let part = cut(&PAIR.source, &between(0.5, 1.0));
    for stage in ["choosing", "refining"] {
        let progress = Arc::new(move |progress: Progress| progress.stage != stage);
        let options = Options { progress: Some(progress), threads: Some(1), ..flagged() };
        let found = match_shapes(&part, &WHOLE, &options).unwrap();
        assert!(found.stop_reason == StopReason::Cancelled && !found.map.contains(&UNMATCHED));
    }
    for count in [2, 3, 30] {
        let vertices = (0..count).map(|i| [f64::from(i * i), 0.0, 0.0]).collect();
        let line = Mesh { vertices, faces: Vec::new() };
        for options in [flagged(), Options { matching: Matching::Partial, ..Options::default() }] {
            let found = match_shapes(&line, &line, &options).unwrap();
            assert!(found.map.iter().all(|&image| image < count || image == UNMATCHED));
            assert!((0.0..=1.0).contains(&found.confidence) && found.energy.is_finite());
        }
    }
}

#[test]
fn a_symmetric_part_is_not_mirrored_on_noise() {
    let options = Options { mirror: Some(Mirror::Allow), starts: Some(120), ..flagged() };
    for (low, high) in [(0.0, 0.4), (0.5, 1.0), (0.6, 1.0), (0.7, 1.0)] {
        let part = cut(&PAIR.source, &between(low, high));
        assert!(!match_shapes(&part, &WHOLE, &options).unwrap().mirrored, "{low} to {high}");
    }
}
