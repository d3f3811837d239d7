//! Gradients against finite differences of the relaxed energy, written out in full.

use std::borrow::Cow;

use pcgm::internal::{Energy, Gradient, Pairwise};
use pcgm::{Matching, Matrix, Options, Run};

use crate::reference::*;

fn relaxed(a: &Matrix, b: &Matrix, options: &Options, x: &Matrix) -> f64 {
    let m = x.cols();
    let weights = || x.values().iter().enumerate().map(|(at, &weight)| (at / m, at % m, weight));
    let mut total = 0.0;
    for (i, j, first) in weights() {
        total += first * options.linear.as_ref().unwrap()[(i, j)];
        for (k, l, second) in weights() {
            total += first * second * term(options.energy, a[(i, k)], b[(j, l)]);
        }
    }
    total
}

fn as_matrix(map: &[u32], m: usize) -> Matrix {
    Matrix::from_fn(map.len(), m, |i, j| f64::from(map[i] as usize == j)).unwrap()
}

#[test]
fn gradients_and_their_updates_match_finite_differences() {
    let run = Run::serial();
    let shapes =
        [(Matching::Bijective, 7, 7), (Matching::Injective, 5, 8), (Matching::OneSided, 8, 5)];
    for (seed, (matching, n, m)) in (0..).zip(shapes) {
        for (kind, symmetries) in KINDS.into_iter().flat_map(|kind| (0..4).map(move |s| (kind, s)))
        {
            let random = &mut random(seed);
            let mut side = |n, is_symmetric| {
                let matrix =
                    if is_symmetric { symmetric(n, random) } else { uniform(n, n, random) };
                matrix.map(|entry| 3.0 * entry + n as f64).unwrap()
            };
            let (a, b) = (side(n, symmetries & 1 > 0), side(m, symmetries & 2 > 0));
            let options = options(matching, kind, Some(&uniform(n, m, random)));
            let linear = options.linear.as_deref().map(Cow::Borrowed);
            let (source, target) = (Cow::Borrowed(&a), Cow::Borrowed(&b));
            let subject = Pairwise::new(source, target, linear, kind, matching, &run).unwrap();
            let mut maps = (0..).map(|_| pcgm::internal::shuffled(n, m, random));
            let (map, p, q) = (maps.next().unwrap(), maps.next().unwrap(), maps.next().unwrap());

            // The cost is the energy in other units.
            let cost = |map: &[u32]| subject.cost(map, &run).unwrap();
            let truth = |map: &[u32]| energy(&a, &b, &options, map);
            let unit = (truth(&p) - truth(&q)) / (cost(&p) - cost(&q));
            assert!(unit > 0.0);
            assert_close(unit * (cost(&map) - cost(&q)), truth(&map) - truth(&q));

            let difference = |x: &Matrix| {
                let (p, q) = (as_matrix(&p, m), as_matrix(&q, m));
                let at = |t: f64| {
                    Matrix::from_fn(n, m, |i, j| x[(i, j)] + t * (p[(i, j)] - q[(i, j)])).unwrap()
                };
                (relaxed(&a, &b, &options, &at(0.01)) - relaxed(&a, &b, &options, &at(-0.01)))
                    / 0.02
                    / unit
            };
            let slope = |entry: &dyn Fn(usize, usize) -> f64| {
                (0..n).map(|i| entry(i, p[i] as usize) - entry(i, q[i] as usize)).sum::<f64>()
            };
            let assert_slope = |gradient: &Gradient, x: &Matrix| {
                let found = slope(&|i, j| gradient.values[(i, j)].into());
                assert!((found - difference(x)).abs() < 1e-4, "{matching} {kind} {symmetries}");
            };
            let mut gradient = Gradient::default();
            gradient.fit(subject.shape()).unwrap();
            subject.barycentre_gradient(&mut gradient, &run).unwrap();
            assert_slope(&gradient, &Matrix::from_fn(n, m, |_, _| 1.0 / m as f64).unwrap());
            subject.gradient(&map, &mut gradient, &run).unwrap();
            assert_slope(&gradient, &as_matrix(&map, m));

            let mut next = map.clone();
            next[..3].rotate_left(1);
            next[4] = if matching == Matching::Bijective { next[4] } else { p[4] };
            subject.update(&map, &next, &mut gradient, &run).unwrap();
            assert_slope(&gradient, &as_matrix(&next, m));

            let exact = |i: usize, j: usize| {
                let mut entries = Vec::new();
                subject.exact_gradient(&next, j, &[i as u32], &mut entries);
                let error = (entries[0] - f64::from(gradient.values[(i, j)])).abs();
                assert!(
                    error < subject.gradient_rounding(),
                    "{matching} {kind} {symmetries}: {error}"
                );
                entries[0]
            };
            assert_close(slope(&exact), difference(&as_matrix(&next, m)));
        }
    }
}
