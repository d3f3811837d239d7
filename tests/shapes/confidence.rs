use std::f64::consts::TAU;

use pcgm::{Mesh, Options, match_shapes};

use crate::truth::*;

/// A ring whose tube swells `lobes` times on the way round.
fn ring(cells: (u32, u32), lobes: f64) -> Mesh {
    grid(cells, true, |u, v| {
        let tube = 0.3 + 0.15 * (TAU * lobes * u).sin();
        let radius = 1.0 + tube * (TAU * v).cos();
        [radius * (TAU * u).cos(), radius * (TAU * u).sin(), tube * (TAU * v).sin()]
    })
}

#[test]
fn maps_that_fit_equally_well_share_the_confidence() {
    // A ring with k lobes goes onto itself in 2k ways, and a plain one in any number.
    for (lobes, most) in [(0.0, 0.25), (1.0, 0.6), (3.0, 0.3)] {
        let source = ring((70, 24), lobes);
        for target in [source.clone(), ring((55, 31), lobes)] {
            let found = match_shapes(&source, &target, &Options::default()).unwrap();
            assert!(found.confidence < most, "{lobes}: {}", found.confidence);
        }
    }
}

#[test]
fn unlike_shapes_get_no_confidence_however_long_the_search() {
    for starts in [5, 720, 5000] {
        let options = Options { starts: Some(starts), seed: 9, ..Options::default() };
        let found = match_shapes(&ring((50, 30), 1.0), &PAIR.target, &options).unwrap();
        assert!(found.confidence < 0.1, "{starts}: {}", found.confidence);
    }
}

#[test]
fn a_short_search_is_not_sure() {
    let found = match_creature(&Options { starts: Some(3), ..Options::default() });
    assert!(found.confidence < 0.5 && DEFAULT_MATCH.confidence > 0.8, "{}", found.confidence);
}

#[test]
fn a_start_is_as_sure_as_it_is_right() {
    let from = |start: &[u32]| {
        match_creature(&Options { start: Some(start.to_vec()), ..Options::default() })
    };
    let right = from(&PAIR.truth);
    assert!((right.confidence - DEFAULT_MATCH.confidence).abs() < 0.1, "{}", right.confidence);
    let far_off = DEFAULT_MATCH.runners_up.iter().max_by_key(|rival| error(&rival.map).to_bits());
    let wrong = from(&far_off.unwrap().map);
    assert!(
        error(&wrong.map) > 0.08 && wrong.confidence < 0.1,
        "{} {}",
        error(&wrong.map),
        wrong.confidence
    );
    assert!(wrong.runners_up[0].misfit < 1.0 && error(&wrong.runners_up[0].map) < 0.05);
}
