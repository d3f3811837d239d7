//! A true hint never makes a match worse, whatever else is given.

use std::sync::Arc;

use pcgm::{Matching, Matrix, Options, Strategy, match_graphs};

use crate::networks::{random_graph, shuffled, sum, undirected};
use crate::reference::{cloud, energy, pairs, plain, random, uniform};

/// Descriptors and candidates that each say which nodes have the same `label`.
fn labelled(truth: &[u32], label: impl Fn(usize) -> usize) -> [Options; 2] {
    let n = truth.len();
    let ours = Matrix::from_fn(n, 1, |i, _| label(i) as f64).unwrap();
    let theirs = ours.select(&pcgm::internal::inverse_map(truth, n), &[0]).unwrap();
    let all = (0..n * n).map(|at| [at / n, at % n]);
    let alike =
        all.filter(|&[i, j]| ours[(i, 0)] == theirs[(j, 0)]).map(|pair| pair.map(|i| i as u32));
    let candidates = Some(Vec::from_iter(alike).into());
    let (source_descriptors, target_descriptors) = (Some(ours.into()), Some(theirs.into()));
    [
        Options { source_descriptors, target_descriptors, ..plain() },
        Options { candidates, ..plain() },
    ]
}

#[test]
fn a_labelled_ring_goes_onto_its_copy_with_its_labels() {
    for (seed, n) in (0..).zip([6, 6, 6, 9, 12, 30, 300]) {
        let ring = undirected(n, |i, k| (i + 1) % n == k);
        let (copy, truth) = shuffled(&ring, &mut random(seed));
        let label = |i: usize| usize::from(i % 3 == 2);
        for options in labelled(&truth, label) {
            let found = match_graphs(&ring, &copy, &options).unwrap();
            assert_eq!((pairs(&found.map).len(), found.energy), (n, 0.0));
            let owners = pcgm::internal::inverse_map(&truth, n);
            assert!(pairs(&found.map).iter().all(|&(i, j)| label(i) == label(owners[j] as usize)));
        }
    }
}

#[test]
fn hints_go_with_every_density_matching_and_strategy() {
    let random = &mut random(1);
    let (sparse, dense) = (random_graph(60, 5.0, random), cloud(60, 3, random));
    let noises =
        [random_graph(60, 0.4, random), uniform(60, 60, random).map(|x| 1e-3 * x).unwrap()];
    let linear = Some(Arc::new(uniform(60, 60, random).map(|x| 1e-4 * x).unwrap()));
    for (a, noise) in [sparse, dense].iter().zip(&noises) {
        let (b, truth) = shuffled(&sum(a, noise), random);
        for hinted in labelled(&truth, |i| i % 7) {
            for options in [
                hinted.clone(),
                Options { linear: linear.clone(), ..hinted.clone() },
                Options { strategy: Strategy::Path, ..hinted.clone() },
                Options { matching: Matching::OneSided, start: Some(truth.clone()), ..hinted },
            ] {
                let found = match_graphs(a, &b, &options).unwrap();
                assert_eq!(pairs(&found.map).len(), 60);
                assert!(found.energy <= energy(a, &b, &options, &truth) + 1e-2);
            }
        }
    }
}
