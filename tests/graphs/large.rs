//! Networks too large to be held densely.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use pcgm::{
    Error, Match, Matching, Matrix, Options, Progress, SparseMatrix, StopReason, UNMATCHED,
    match_graphs,
};
use rand::RngExt;

use crate::networks::agreements;
use crate::reference::{is_valid, pairs, permutation, plain, random, uniform};

type Edges = Vec<(u32, u32, f64)>;

/// Each new node links to `links` older ones, in proportion to their degrees.
fn grown(n: u32, links: usize, seed: u64) -> Edges {
    let (random, mut edges) = (&mut random(seed), vec![(1, 0, 1.0)]);
    for i in 2..n {
        let mut older = |_| {
            let (a, b, _) = edges[random.random_range(0..edges.len())];
            if random.random() { a } else { b }
        };
        let mut ends: Vec<u32> = (0..links).map(&mut older).collect();
        ends.sort_unstable();
        ends.dedup();
        edges.extend(ends.into_iter().map(|k| (i, k, 1.0)));
    }
    edges
}

fn thinned(edges: &Edges, share: f64, seed: u64) -> Edges {
    let random = &mut random(seed);
    edges.iter().copied().filter(|_| !random.random_bool(share)).collect()
}

fn both_ways(edges: Edges) -> Edges {
    edges.into_iter().flat_map(|(i, k, weight)| [(i, k, weight), (k, i, weight)]).collect()
}

/// The graphs on `n` and `m` nodes with the second shuffled, and the new number of each of its nodes.
fn planted(
    (n, a): (usize, Edges),
    (m, b): (usize, Edges),
) -> (SparseMatrix, SparseMatrix, Vec<u32>) {
    let truth = permutation(m, &mut random(99));
    let b = b.into_iter().map(|(i, k, w)| (truth[i as usize], truth[k as usize], w)).collect();
    (
        SparseMatrix::from_entries(n, n, a).unwrap(),
        SparseMatrix::from_entries(m, m, b).unwrap(),
        truth,
    )
}

fn noisy_pair(n: usize, edges: &Edges, lost: f64) -> (SparseMatrix, SparseMatrix, Vec<u32>) {
    planted((n, both_ways(thinned(edges, lost, 1))), (n, both_ways(thinned(edges, lost, 2))))
}

/// Σ `term` over the pairs of matched pairs that have an edge on either side.
fn sum_over_edges(
    a: &SparseMatrix,
    b: &SparseMatrix,
    map: &[u32],
    term: impl Fn(f64, f64) -> f64,
) -> f64 {
    let owners: HashMap<u32, u32> =
        pairs(map).into_iter().map(|(i, j)| (j as u32, i as u32)).collect();
    let theirs = b.entries().filter_map(|(j, l, _)| Some((*owners.get(&j)?, *owners.get(&l)?)));
    let all: HashSet<(u32, u32)> = a.entries().map(|(i, k, _)| (i, k)).chain(theirs).collect();
    let matched = all
        .into_iter()
        .map(|(i, k)| (i as usize, k as usize))
        .filter(|&(i, k)| map[i].max(map[k]) != UNMATCHED);
    matched.map(|(i, k)| term(a.get(i, k), b.get(map[i] as usize, map[k] as usize))).sum()
}

#[track_caller]
fn checked(a: &SparseMatrix, b: &SparseMatrix, options: &Options) -> Match {
    let found = match_graphs(a, b, options).unwrap();
    assert!(is_valid(&found.map, b.rows(), Matching::Auto));
    assert_eq!(found.energy, sum_over_edges(a, b, &found.map, |a, b| (a - b).powi(2)));
    found
}

#[test]
fn a_noisy_copy_is_found_in_little_memory_at_any_thread_count() {
    let (a, b, truth) = noisy_pair(8000, &grown(8000, 4, 0), 0.05);
    let found = checked(&a, &b, &Options { memory_limit: Some(2e7), ..plain() });
    assert!(agreements(&found.map, &truth) > 7900);
    assert_eq!(found, checked(&a, &b, &Options { threads: Some(3), ..plain() }));
    let refused = match_graphs(&a, &b, &Options { memory_limit: Some(2e6), ..plain() });
    assert!(matches!(refused, Err(Error::OutOfMemory(_))));
}

#[test]
fn directions_and_weights_count_either_way_round_and_in_any_storage() {
    let random = &mut random(3);
    let mut vary = |(i, k, _)| {
        let weight =
            if random.random_bool(0.001) { 1024.0 } else { f64::from(random.random_range(1..9)) };
        if random.random() { (i, k, weight) } else { (k, i, weight) }
    };
    let edges: Edges = grown(3000, 2, 4).into_iter().map(&mut vary).collect();
    let part = edges.iter().copied().filter(|edge| edge.0.max(edge.1) < 2600).collect();
    let (a, b, truth) = planted((2600, part), (3000, thinned(&edges, 0.03, 5)));
    let found = checked(&a, &b, &plain());
    assert!(agreements(&found.map, &truth) > 2500);
    assert_eq!(found, match_graphs(&a.to_dense().unwrap(), &b, &plain()).unwrap());
    let back = checked(&b, &a, &plain()).map;
    assert!((0..2600).filter(|&i| back[truth[i] as usize] == i as u32).count() > 2500);
}

#[test]
fn the_leaves_of_a_hub_keep_their_edges_and_have_no_confidence() {
    let mut edges = grown(3000, 4, 6);
    edges.extend((3000..13_000).map(|leaf| (leaf, 7, 1.0)));
    let (a, b, truth) =
        planted((13_000, both_ways(thinned(&edges, 0.01, 7))), (13_000, both_ways(edges)));
    let found = checked(&a, &b, &plain());
    assert!(found.energy <= 1.05 * (b.stored() - a.stored()) as f64);
    assert!(agreements(&found.map[..3000], &truth) > 2950);
    assert!(found.confidence[3000..].iter().all(|&confidence| confidence < 0.02));
    assert!(found.confidence[..3000].iter().filter(|&&confidence| confidence > 0.9).count() > 2500);
}

#[test]
fn unrelated_networks_have_no_confidence() {
    for links in [1, 4] {
        let (a, b, _) = planted(
            (3000, both_ways(grown(3000, links, 8))),
            (3000, both_ways(grown(3000, links, 9))),
        );
        assert!(
            checked(&a, &b, &plain())
                .confidence
                .iter()
                .filter(|&&confidence| confidence > 0.5)
                .count()
                < 100
        );
    }
}

#[test]
fn a_partial_matching_leaves_out_what_the_graphs_do_not_share() {
    let edges = grown(5000, 6, 10);
    let without = |class: u32| {
        both_ways(edges.iter().copied().filter(|e| e.0 % 8 != class && e.1 % 8 != class).collect())
    };
    let (a, b, truth) = planted((5000, without(6)), (5000, without(7)));
    let found = match_graphs(&a, &b, &Options { matching: Matching::Partial, ..plain() }).unwrap();
    let (matched, right) = (pairs(&found.map).len(), agreements(&found.map, &truth));
    assert!(
        is_valid(&found.map, 5000, Matching::Partial) && right > 3200 && matched < right + 250,
        "{right} of {matched}"
    );
    let misfits = sum_over_edges(&a, &b, &found.map, |a, b| f64::from(a != b));
    assert_eq!(found.energy, misfits - 0.5 * (matched * matched) as f64);
}

/// A ring in which each node is linked to the next two. All nodes look alike.
fn ring(n: u32) -> Edges {
    (0..n).flat_map(|i| [(i, (i + 1) % n, 1.0), (i, (i + 2) % n, 1.0)]).collect()
}

#[test]
fn a_symmetric_copy_has_distortion_zero_and_no_confidence() {
    let (a, b, _) = noisy_pair(4000, &ring(4000), 0.0);
    let found = checked(&a, &b, &plain());
    assert!(found.energy == 0.0 && found.confidence.iter().all(|&confidence| confidence < 0.01));
}

#[test]
fn fixed_pairs_descriptors_candidates_and_a_start_each_settle_a_symmetry() {
    let (a, b, truth) =
        planted((3000, both_ways(ring(3000))), (3000, both_ways(ring(3000)[1..].to_vec())));
    let pair = |i: u32| [i, truth[i as usize]];
    let (features, noise) = (uniform(3000, 4, &mut random(11)), uniform(3000, 4, &mut random(12)));
    let mut theirs = features.clone();
    (0..12_000).for_each(|at| {
        theirs[(truth[at / 4] as usize, at % 4)] = features.values()[at] + 0.1 * noise.values()[at]
    });
    let decoys = (0..3000).flat_map(|i| [pair(i), [i, i], [i, (7 * i + 1) % 3000]]);
    for options in [
        Options {
            fixed: (0..3000).step_by(50).flat_map(|i| [pair(i + 5), pair(i + 6)]).collect(),
            ..plain()
        },
        Options {
            source_descriptors: Some(features.into()),
            target_descriptors: Some(theirs.into()),
            ..plain()
        },
        Options { candidates: Some(Vec::from_iter(decoys).into()), ..plain() },
        Options { start: Some(truth.clone()), ..plain() },
    ] {
        let found = checked(&a, &b, &options);
        assert!(agreements(&found.map, &truth) > 2990, "{}", agreements(&found.map, &truth));
        assert!(
            options
                .fixed
                .iter()
                .all(|&[i, j]| (found.map[i as usize], found.confidence[i as usize]) == (j, 1.0))
        );
    }
}

#[test]
fn only_candidates_are_matched_and_bad_guidance_is_named() {
    let (a, b, truth) = noisy_pair(60, &grown(60, 2, 13), 0.0);
    let with = |pairs: Vec<[u32; 2]>| Options { candidates: Some(pairs.into()), ..plain() };
    let found =
        match_graphs(&a, &b, &Options { fixed: vec![[9, truth[9]]], ..with(vec![[3, truth[4]]]) })
            .unwrap();
    assert_eq!(pairs(&found.map), [(3, truth[4] as usize), (9, truth[9] as usize)]);
    assert!(pairs(&match_graphs(&a, &b, &with(Vec::new())).unwrap().map).is_empty());
    let short = Some(Arc::new(Matrix::zeros(59, 2).unwrap()));
    for (options, words) in [
        (with(vec![[3, 60]]), "candidate (3, 60) is out of range"),
        (Options { source_descriptors: short.clone(), ..plain() }, "together"),
        (
            Options { source_descriptors: short.clone(), target_descriptors: short, ..plain() },
            "must be 60×2",
        ),
    ] {
        let error = match_graphs(&a, &b, &options).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_cancel_in_any_stage_gives_a_valid_map() {
    let (a, b, _) = noisy_pair(4000, &grown(4000, 3, 14), 0.1);
    for stage in ["spreading the match", "exchanging pairs", "weighing the pairs"] {
        let watch = move |now: Progress| now.stage != stage;
        let found = checked(&a, &b, &Options { progress: Some(Arc::new(watch)), ..plain() });
        assert_eq!((found.stop_reason, found.confidence.len()), (StopReason::Cancelled, 4000));
    }
}

#[test]
fn a_small_network_has_confidences_too() {
    let mut edges = grown(200, 4, 15);
    edges.extend([(200, 30, 1.0), (201, 30, 1.0)]);
    let (a, b, truth) =
        planted((202, both_ways(edges.clone())), (202, both_ways(edges[1..].to_vec())));
    let found = checked(&a, &b, &plain());
    let sure: Vec<usize> = (0..202).filter(|&i| found.confidence[i] > 0.5).collect();
    assert!(sure.len() > 180 && sure.iter().all(|&i| i < 200 && found.map[i] == truth[i]));
}
