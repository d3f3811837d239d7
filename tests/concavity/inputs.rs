use pcgm::{
    EnergyKind, Error, Matching, Matrix, Options, SparseMatrix, StopReason, convexity_bound,
    convexity_bound_from_eigenvalues, convexity_bound_from_hessian,
};

use crate::{affinities, assert_close};

#[test]
fn the_kernels_of_theorem_1_are_certified() {
    let kernels: [fn(f64) -> f64; 5] =
        [|r| r, |r| r * r, |r| 1e6 + r * r, |r| (1.0 + r * r).powf(0.1), |r| (-0.01 * r * r).exp()];
    for kernel in kernels {
        let [a, b] = [1, 2].map(|seed| affinities(200, 2.0, seed, kernel));
        let found = convexity_bound(&a, &b, 1, &Options::default()).unwrap();
        assert!(found.concave && found.bound == 0.0 && found.log_bound == f64::NEG_INFINITY);
    }
}

#[test]
fn units_do_not_matter() {
    for matching in [Matching::Auto, Matching::OneSided] {
        let [unit, small, large] = [1.0, 1e-200, 1e200].map(|scale| {
            let [a, b] = [1, 2].map(|seed| affinities(12, 1.0, seed, |r| scale * r * r));
            convexity_bound(&a, &b, 1, &Options { matching, ..Options::default() }).unwrap()
        });
        for other in [small, large] {
            assert_close(other.log_bound, unit.log_bound, 1e-9);
            assert_close(other.log_probability, unit.log_probability, 1e-7);
        }
    }
}

#[test]
fn tiny_and_constant_matrices_give_an_ordinary_result() {
    for (n, m) in [(0, 0), (1, 1), (0, 3), (3, 0), (1, 4), (2, 2), (30, 30)] {
        let [a, b] = [n, m].map(|size| Matrix::from_fn(size, size, |_, _| 0.3).unwrap());
        for &energy in &[EnergyKind::Distortion, EnergyKind::Correlation] {
            let options = Options { energy, draws: Some(10), ..Options::default() };
            let found = convexity_bound(&a, &b, 1, &options).unwrap();
            assert_eq!((found.concave, found.bound, found.estimate), (true, 1.0, Some(1.0)));
        }
    }
}

#[test]
fn bad_input_is_named() {
    let (good, options) = (affinities(4, 2.0, 1, |r| r), Options::default());
    let mut bad = good.clone();
    bad[(1, 2)] = f64::NAN;
    let with = |matching| Options { matching, ..Options::default() };
    let fixed = Options { fixed: vec![[0, 0]], ..Options::default() };
    let cases = [
        (convexity_bound(&good, &bad, 1, &options), "B[1, 2] is NaN"),
        (convexity_bound(&good.leading(4, 3).unwrap(), &good, 1, &options), "A is 4×3"),
        (convexity_bound(&good, &good, 0, &options), "dimension is 0"),
        (convexity_bound(&good, &good, 1, &with(Matching::Partial)), "partial"),
        (convexity_bound(&good, &good, 1, &fixed), "fixed"),
        (
            convexity_bound(&good, &good.leading(3, 3).unwrap(), 1, &with(Matching::Bijective)),
            "4 and 3",
        ),
        (convexity_bound_from_hessian(&good, (2, 3), 1, &options), "the shape is 2×3"),
        (convexity_bound_from_eigenvalues(&[1.0, f64::INFINITY], 1, &options), "eigenvalues[1]"),
    ];
    for (result, words) in cases {
        assert!(matches!(&result, Err(Error::Invalid(text)) if text.contains(words)), "{result:?}");
    }
}

#[test]
fn oversized_problems_are_refused() {
    let a = affinities(101, 2.0, 1, |r| r);
    let one_sided = Options { matching: Matching::OneSided, ..Options::default() };
    assert!(matches!(convexity_bound(&a, &a, 1, &one_sided), Err(Error::TooLarge(_))));
    let huge = SparseMatrix::from_entries(3_000_000, 3_000_000, Vec::new()).unwrap();
    let refused = convexity_bound(&huge, &huge, 1, &Options::default());
    assert!(matches!(refused, Err(Error::OutOfMemory(_))));
}

#[test]
fn a_stop_gives_the_bound_if_there_is_one() {
    let a = affinities(40, 1.0, 1, |r| r * r);
    let cancelled = Options::default();
    cancelled.cancel.cancel();
    assert_eq!(convexity_bound(&a, &a, 1, &cancelled), Err(Error::Stopped(StopReason::Cancelled)));

    let progress = std::sync::Arc::new(|now: pcgm::Progress| now.stage != "drawing directions");
    let options =
        Options { draws: Some(1_000_000_000), progress: Some(progress), ..Options::default() };
    let found = convexity_bound(&a, &a, 1, &options).unwrap();
    assert_eq!((found.stop_reason, found.estimate), (StopReason::Cancelled, None));
    assert_eq!(found.bound, convexity_bound(&a, &a, 1, &Options::default()).unwrap().bound);
}
