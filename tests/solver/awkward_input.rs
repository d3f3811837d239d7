use pcgm::{
    Error, Match, Matching, Matrix, Options, Result, SparseMatrix, concave_search, frank_wolfe,
    match_graphs,
};

use crate::reference::*;

type Job = fn(&Matrix, &Matrix, &Options) -> Result<Match>;
const JOBS: [(Job, Matching); 3] = [
    (|a, b, options| match_graphs(a, b, options), Matching::Auto),
    (|a, b, options| frank_wolfe(a, b, options), Matching::Auto),
    (|a, b, options| concave_search(a, b, options), Matching::OneSided),
];

#[track_caller]
fn assert_refused(a: &Matrix, b: &Matrix, options: &Options, words: &str) {
    for (job, _) in JOBS {
        let error = job(a, b, options).unwrap_err().to_string();
        assert!(error.contains(words), "{error:?} lacks {words:?}");
    }
}

#[test]
fn entries_that_are_not_finite_are_named() {
    let good = cloud(20, 2, &mut random(0));
    let mut bad = good.clone();
    bad[(3, 17)] = f64::NAN;
    assert_refused(&bad, &good, &plain(), "A[3, 17] is NaN");
    assert_refused(
        &good,
        &good,
        &Options { linear: Some(bad.clone().into()), ..plain() },
        "linear[3, 17]",
    );
    bad[(3, 17)] = f64::INFINITY;
    assert_refused(&good, &bad, &plain(), "B[3, 17] is inf");
}

#[test]
fn wrong_shapes_and_pairs_are_named() {
    let (a, wide) = (cloud(12, 2, &mut random(0)), uniform(12, 13, &mut random(0)));
    assert_refused(&wide, &a, &plain(), "A is 12×13");
    assert_refused(&a, &a, &Options { linear: Some(wide.into()), ..plain() }, "must be 12×12");
    assert_refused(&a, &a, &Options { fixed: vec![[1, 12]], ..plain() }, "(1, 12) is out of range");
    let clash = vec![[1, 2], [1, 3]];
    assert_refused(&a, &a, &Options { fixed: clash, ..plain() }, "(1, 3) clashes with (1, 2)");
    assert_refused(&a, &a, &Options { start: Some(vec![0; 5]), ..plain() }, "start has 5 entries");
    assert_refused(&a, &a, &Options { start: Some(vec![12; 12]), ..plain() }, "start[0]");
    let shared = Options { fixed: vec![[1, 2], [4, 2]], ..plain() };
    assert!(match_graphs(&a, &a, &shared).unwrap_err().to_string().contains("(4, 2) clashes"));
}

#[test]
fn forbidden_pairs_are_avoided_or_the_problem_is_infeasible() {
    let random = &mut random(1);
    let (a, b) = (cloud(70, 2, random), cloud(70, 2, random));
    let mut linear =
        uniform(70, 70, random).map(|x| if x > -0.6 { f64::INFINITY } else { 0.0 }).unwrap();
    for (job, matching) in JOBS {
        let found =
            job(&a, &b, &Options { linear: Some(linear.clone().into()), ..plain() }).unwrap();
        assert!(found.energy.is_finite() && is_valid(&found.map, 70, matching));
    }
    linear.row_mut(5).fill(f64::INFINITY);
    assert_refused(&a, &b, &Options { linear: Some(linear.into()), ..plain() }, "infeasible");
}

#[test]
fn huge_costs_forbid_pairs_as_infinity_does() {
    let random = &mut random(2);
    let (b, truth) = (cloud(80, 2, random), permutation(80, random));
    let (a, noise) = (b.select(&truth, &truth).unwrap(), uniform(80, 80, random));
    for huge in [1e6, 1e18, 1e300, f64::MAX] {
        let cost =
            |i: usize, j| if noise[(i, j)] > -0.7 && truth[i] as usize != j { huge } else { 0.0 };
        let linear = Some(Matrix::from_fn(80, 80, cost).unwrap().into());
        assert_eq!(
            match_graphs(&a, &b, &Options { linear, ..plain() }).unwrap().map,
            truth,
            "{huge}"
        );
    }
}

#[test]
fn ties_end_with_a_valid_map() {
    let repeated = distances(&Matrix::from_fn(180, 1, |i, _| (i % 3) as f64).unwrap());
    let cycle =
        Matrix::from_fn(40, 40, |i, k| f64::from([1, 39].contains(&i.abs_diff(k)))).unwrap();
    let constant = |n, value| Matrix::from_fn(n, n, |_, _| value).unwrap();
    for (a, b) in [
        (constant(60, 0.0), constant(60, 0.0)),
        (constant(30, 2.0), constant(50, 3.0)),
        (constant(40, 1.0), cycle.clone()),
        (repeated.clone(), repeated),
        (cycle.clone(), cycle),
    ] {
        for (job, matching) in JOBS {
            let found = job(&a, &b, &plain()).unwrap();
            assert!(is_valid(&found.map, b.rows(), matching) && found.energy >= 0.0);
        }
    }
}

#[test]
fn units_do_not_change_the_map() {
    let random = &mut random(3);
    for (n, m, fixed) in [(60, 60, vec![]), (20, 35, vec![]), (30, 30, vec![[4, 9]])] {
        let (a, b) = (cloud(n, 3, random), cloud(m, 3, random));
        let options = Options { fixed, ..plain() };
        for (at, (job, _)) in JOBS.into_iter().enumerate() {
            let options = Options { starts: (at == 0).then_some(30), ..options.clone() };
            let expected = job(&a, &b, &options).unwrap().map;
            for unit in [1e-200, 1e-9, 1e12, 1e200] {
                let scaled = |matrix: &Matrix| matrix.map(|entry| entry * unit).unwrap();
                assert_eq!(
                    job(&scaled(&a), &scaled(&b), &options).unwrap().map,
                    expected,
                    "{unit}"
                );
            }
        }
    }
}

#[test]
fn a_large_common_offset_does_not_hide_the_structure() {
    let random = &mut random(4);
    let (b, truth) =
        (cloud(60, 2, random).map(|entry| entry + 1e9).unwrap(), permutation(60, random));
    for subset in [&truth[..], &truth[..25]] {
        assert_eq!(
            match_graphs(&b.select(subset, subset).unwrap(), &b, &plain()).unwrap().map,
            subset
        );
    }
}

#[test]
fn tiny_and_empty_graphs_are_ordinary() {
    for (n, m) in (0..3).flat_map(|n| (0..3).map(move |m| (n, m))) {
        let (a, b) = (cloud(n, 2, &mut random(5)), cloud(m, 2, &mut random(6)));
        for (job, matching) in JOBS {
            let found = job(&a, &b, &plain()).unwrap();
            assert!(found.map.len() == n && is_valid(&found.map, m, matching));
            assert_close(found.energy, energy(&a, &b, &plain(), &found.map));
        }
    }
}

#[test]
fn sparse_matrices_give_what_dense_ones_do() {
    let random = &mut random(7);
    let mut thin = |n| uniform(n, n, random).map(|x| if x > 0.6 { x } else { 0.0 }).unwrap();
    let (a, b) = (thin(25), thin(25));
    let (sparse_a, sparse_b) =
        (SparseMatrix::from_dense(&a).unwrap(), SparseMatrix::from_dense(&b).unwrap());
    assert_eq!(frank_wolfe(&sparse_a, &sparse_b, &plain()), frank_wolfe(&a, &b, &plain()));
    assert_eq!(match_graphs(&sparse_a, &b, &plain()), match_graphs(&a, &b, &plain()));
}

#[test]
fn a_problem_that_cannot_fit_is_refused_with_its_size() {
    let huge = SparseMatrix::from_entries(3_000_000, 3_000_000, vec![(0, 1, 1.0)]).unwrap();
    let error = frank_wolfe(&huge, &huge, &plain()).unwrap_err();
    assert!(matches!(&error, Error::OutOfMemory(text) if text.contains("TB")), "{error}");
    assert!(matches!(
        match_graphs(&huge, &huge, &Options { matching: Matching::OneSided, ..plain() }),
        Err(Error::OutOfMemory(_) | Error::TooLarge(_))
    ));
    let a = cloud(200, 2, &mut random(8));
    assert_refused(
        &a,
        &a,
        &Options { memory_limit: Some(1e5), ..plain() },
        "memory_limit is 100.0 kB",
    );
}

#[test]
fn a_shape_with_no_pairs_but_countless_nodes_is_refused() {
    let empty = pcgm::Matrix::zeros(0, 0).unwrap();
    for shape in [(usize::MAX, 0), (0, usize::MAX)] {
        let found = pcgm::solve_quadratic(&empty, shape, &Options::default());
        assert!(matches!(found, Err(pcgm::Error::TooLarge(_))));
    }
}
