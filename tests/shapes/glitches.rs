//! What a scanner adds: spikes, stray points and floating crumbs.

use pcgm::{Mesh, Options, PreparedShape, RepairReport, match_prepared};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::truth::*;

fn report(mesh: &Mesh) -> RepairReport {
    PreparedShape::new(mesh, &Options::default()).unwrap().report()
}

/// The error on the creature's own vertices, and the report.
fn match_from(source: &Mesh) -> (f64, RepairReport) {
    let options = Options::default();
    let source = PreparedShape::new(source, &options).unwrap();
    let found = match_prepared(&source, &PREPARED[1], &options).unwrap();
    (error(&found.map[..PAIR.truth.len()]), found.source_report)
}

fn in_cube(random: &mut ChaCha8Rng) -> Point {
    Point::from_fn(|_, _| random.random_range(-1.0..1.0))
}

#[test]
fn thrown_vertices_are_set_aside_alone_or_together_and_however_far() {
    let (mut random, unit) = (ChaCha8Rng::seed_from_u64(3), size(&PAIR.source));
    let [a, b, c] = PAIR.source.faces[900];
    let scattered: Vec<u32> = (0..30).map(|k| 17 + 101 * k).collect();
    for (thrown, distance) in [(vec![a], 1e250), (vec![a, b, c], 20.0), (scattered, 2.0)] {
        let mut source = PAIR.source.clone();
        for &vertex in &thrown {
            let throw = in_cube(&mut random).normalize() * (distance * unit);
            source.vertices[vertex as usize] = (position(&source, vertex) + throw).into();
        }
        let (error, report) = match_from(&source);
        assert!(error < 0.02, "{distance}: {error}");
        assert_eq!(report.stray_vertices, thrown.len());
    }
}

#[test]
fn the_tip_of_a_cone_is_no_spike() {
    let spokes = 200;
    let rim =
        (0..spokes).map(|k| (std::f64::consts::TAU * f64::from(k) / f64::from(spokes)).sin_cos());
    let cone = Mesh {
        vertices: rim.map(|(y, x)| [x, y, 0.0]).chain([[0.0, 0.0, 6.0]]).collect(),
        faces: (0..spokes).map(|k| [k, (k + 1) % spokes, spokes]).collect(),
    };
    assert_eq!(report(&cone).stray_vertices, 0);
}

#[test]
fn stray_points_are_set_aside_near_and_far() {
    let (count, unit) = (PAIR.truth.len(), size(&PAIR.source));
    let centre = (0..count as u32).map(|v| position(&PAIR.source, v)).sum::<Point>() / count as f64;
    for (seed, strays, reach) in [(1, count / 10, 0.7), (2, count / 4, 3.0), (3, 3, 1e200)] {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut cloud = Mesh { faces: Vec::new(), ..PAIR.source.clone() };
        let stray = |_| <[f64; 3]>::from(centre + in_cube(&mut random) * (reach * unit));
        cloud.vertices.extend((0..strays).map(stray));
        let (error, report) = match_from(&cloud);
        assert!(error < 0.03, "{reach}: {error}");
        assert!((strays * 8 / 10..=strays).contains(&report.stray_vertices), "{reach}: {report}");
    }
}

#[test]
fn a_scan_that_thins_out_has_no_strays() {
    let ground = (0..60 * 60).map(|k| {
        let (range, bearing) = (1.05f64.powi(k / 60), 0.05 * f64::from(k % 60));
        [range * bearing.cos(), range * bearing.sin(), 0.1 * range * (2.0 * bearing).sin()]
    });
    assert_eq!(report(&Mesh { vertices: ground.collect(), faces: Vec::new() }).stray_vertices, 0);
}

#[test]
fn floating_crumbs_are_set_aside_even_if_they_are_more_than_specks() {
    let (mut random, unit) = (ChaCha8Rng::seed_from_u64(4), size(&PAIR.source));
    let mut source = PAIR.source.clone();
    for _ in 0..12 {
        let (first, centre) =
            (source.vertices.len() as u32, in_cube(&mut random).normalize() * 3.0);
        let corners = [Point::zeros(), Point::x(), Point::y()];
        source.vertices.extend(corners.map(|c| <[f64; 3]>::from((centre + 0.12 * c) * unit)));
        source.faces.push([first, first + 1, first + 2]);
    }
    let (error, report) = match_from(&source);
    assert!(error < 0.02 && report.ignored_pieces == 12, "{error}, {report}");
}
