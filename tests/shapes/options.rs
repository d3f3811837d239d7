use std::sync::Arc;

use pcgm::{Error, Matching, Matrix, Metric, Mirror, Options, Protocol, Scale, match_prepared};

use crate::truth::*;

#[test]
fn options_that_cannot_be_honoured_are_named() {
    fn rows(count: usize, value: f64) -> Option<Arc<Matrix>> {
        Some(Arc::new(Matrix::from_fn(count, 1, |_, _| value).unwrap()))
    }
    type Change = fn(&mut Options);
    let cases: [(Change, &str); 13] = [
        (|o| o.fixed = vec![[0, 0]], "it takes landmarks"),
        (|o| o.linear = rows(1, 0.0), "does not read the option linear"),
        (|o| (o.matching, o.part_to_whole) = (Matching::Partial, true), "all of the source"),
        (|o| (o.part_to_whole, o.scale) = (true, Some(Scale::Remove)), "same units"),
        (
            |o| (o.protocol, o.mirror) = (Protocol::Paper, Some(Mirror::Forbid)),
            "mirror must be allow",
        ),
        (|o| o.metric = Some(Metric::Euclidean), "source was prepared as geodesic"),
        (|o| o.samples = Some(900), "source was prepared with 400"),
        (
            |o| o.landmarks = vec![[1, 1], [2, 99_999]],
            "landmarks[1] is (2, 99999), but target has only",
        ),
        (|o| o.landmarks = vec![[1, 1], [1, 2]], "an earlier one is (1, 1)"),
        (|o| o.start = Some(vec![0; 3]), "start has 3 entries"),
        (|o| o.source_descriptors = rows(3, 0.0), "go together"),
        (
            |o| (o.source_descriptors, o.target_descriptors) = (rows(3, 0.0), rows(3, 0.0)),
            "source_descriptors is 3×1",
        ),
        (
            |o| {
                (o.source_descriptors, o.target_descriptors) =
                    (rows(PAIR.truth.len(), f64::NAN), rows(3, 0.0))
            },
            "source_descriptors[0, 0] is NaN",
        ),
    ];
    for (change, words) in cases {
        let mut options = Options::default();
        change(&mut options);
        let error = match_prepared(&PREPARED[0], &PREPARED[1], &options).unwrap_err();
        assert!(matches!(&error, Error::Invalid(text) if text.contains(words)), "{error}");
    }
}

#[test]
fn other_settings_of_the_solver_still_find_the_map() {
    let default = Options::default;
    for options in [
        Options { matching: Matching::OneSided, ..default() },
        Options {
            samples: Some(200),
            start_size: Some(30),
            starts: Some(200),
            seed: 5,
            ..default()
        },
        Options {
            kernel: Some(pcgm::Kernel::Heat),
            energy: pcgm::EnergyKind::Correlation,
            ..default()
        },
    ] {
        assert!(error(&match_creature(&options).map) < 0.02);
    }
}
