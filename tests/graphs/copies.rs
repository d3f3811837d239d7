//! A symmetric graph against a shuffled copy of itself has distortion 0, and against a near copy
//! no more than the planted map has.

use pcgm::{Matching, Matrix, Options, match_graphs};
use rand::RngExt;

use crate::networks::{shuffled, undirected};
use crate::reference::{
    distances, energy, is_valid, permutation, plain, random, symmetric, uniform,
};

/// The union of random perfect matchings that share no edge.
fn regular(n: usize, degree: usize, seed: u64) -> Matrix {
    let (mut graph, mut random) = (Matrix::zeros(n, n).unwrap(), random(seed));
    for _ in 0..degree {
        let is_new = |order: &Vec<u32>| {
            order.chunks(2).all(|e| graph[(e[0] as usize, e[1] as usize)] == 0.0)
        };
        let order = std::iter::repeat_with(|| permutation(n, &mut random)).find(is_new).unwrap();
        for edge in order.chunks(2) {
            let (i, k) = (edge[0] as usize, edge[1] as usize);
            (graph[(i, k)], graph[(k, i)]) = (1.0, 1.0);
        }
    }
    graph
}

fn cycles(lengths: &[usize]) -> Matrix {
    let mut next = Vec::new();
    for &length in lengths {
        let first = next.len();
        next.extend((1..=length).map(|step| first + step % length));
    }
    undirected(next.len(), |i, k| next[i] == k)
}

fn symmetric_graphs() -> Vec<(&'static str, Matrix)> {
    let mut random = random(1);
    let parents: Vec<usize> = (0..1000).map(|i: usize| random.random_range(0..i.max(1))).collect();
    let pairs: Vec<u32> = (0..32_u32).filter(|set| set.count_ones() == 2).collect();
    vec![
        ("cycle", cycles(&[1000])),
        ("cycles of several lengths", cycles(&[[3; 20], [4; 20], [6; 20]].concat())),
        (
            "directed cycle",
            Matrix::from_fn(300, 300, |i, k| f64::from((i + 1) % 300 == k)).unwrap(),
        ),
        ("path", undirected(999, |i, k| i + 1 == k)),
        ("grid", undirected(31 * 31, |i, k| (i + 1 == k && k % 31 > 0) || i + 31 == k)),
        ("hypercube", undirected(1024, |i, k| (i ^ k).is_power_of_two())),
        ("binary tree", undirected(1023, |i, k| i > 0 && (i - 1) / 2 == k)),
        ("random tree", undirected(1000, |i, k| parents[i] == k)),
        ("star", undirected(500, |i, _| i == 0)),
        ("Petersen", undirected(10, |i, k| pairs[i] & pairs[k] == 0)),
        ("Paley", undirected(101, |i, k| (1..101).any(|x| (i + x * x) % 101 == k))),
        ("rook", undirected(144, |i, k| i % 12 == k % 12 || i / 12 == k / 12)),
        ("cubic", regular(1000, 3, 2)),
        ("complement of a regular graph", regular(400, 5, 3).map(|x| 1.0 - x).unwrap()),
        ("constant", Matrix::from_fn(200, 200, |_, _| 7.0).unwrap()),
    ]
}

#[test]
fn every_family_reaches_distortion_zero() {
    for (name, a) in symmetric_graphs() {
        let (b, _) = shuffled(&a, &mut random(4));
        let found = match_graphs(&a, &b, &plain()).unwrap();
        assert!(is_valid(&found.map, a.rows(), Matching::Bijective), "{name}");
        assert_eq!((energy(&a, &b, &plain(), &found.map), found.energy), (0.0, 0.0), "{name}");
    }
}

#[test]
fn fixed_pairs_and_a_start_choose_among_the_symmetries() {
    let cycle = cycles(&[200]);
    let mirrored: Vec<u32> = (0..200).map(|i| (250 - i) % 200).collect();
    let fixed = Options { fixed: vec![[3, 47], [0, 50]], ..plain() };
    assert_eq!(match_graphs(&cycle, &cycle, &fixed).unwrap().map, mirrored);
    let started = Options { start: Some(mirrored.clone()), ..plain() };
    assert_eq!(match_graphs(&cycle, &cycle, &started).unwrap().map, mirrored);

    let impossible = Options { fixed: vec![[0, 0], [1, 100]], ..plain() };
    let found = match_graphs(&cycle, &cycle, &impossible).unwrap();
    assert!(found.map[..2] == [0, 100] && found.energy > 0.0);
}

#[test]
fn graphs_that_only_look_alike_end_with_a_valid_map() {
    for (a, b) in [(cycles(&[60]), cycles(&[30, 30])), (regular(150, 3, 5), regular(150, 3, 6))] {
        let found = match_graphs(&a, &b, &plain()).unwrap();
        assert!(is_valid(&found.map, a.rows(), Matching::Bijective));
        assert!(found.energy > 0.0 && found.energy == energy(&a, &b, &plain(), &found.map));
    }
}

#[test]
fn a_copy_is_found_beside_a_linear_term_and_by_partial_matching() {
    let a = regular(200, 3, 7);
    let (b, _) = shuffled(&a, &mut random(8));
    let linear = Some(uniform(200, 200, &mut random(9)).map(|cost| 1e-3 * cost).unwrap().into());
    for options in
        [Options { linear, ..plain() }, Options { matching: Matching::Partial, ..plain() }]
    {
        let map = match_graphs(&a, &b, &options).unwrap().map;
        assert!(is_valid(&map, 200, Matching::Bijective) && energy(&a, &b, &plain(), &map) == 0.0);
    }
}

fn small_families(seed: u64) -> Vec<(&'static str, Matrix)> {
    let mut random = random(seed);
    let parents: Vec<usize> = (0..150).map(|i: usize| random.random_range(0..i.max(1))).collect();
    vec![
        ("path", undirected(140, |i, k| i + 1 == k)),
        ("cycle", cycles(&[135])),
        ("grid", undirected(12 * 13, |i, k| (i + 1 == k && k % 12 > 0) || i + 12 == k)),
        ("random tree", undirected(150, |i, k| parents[i] == k)),
        ("cubic", regular(170, 3, seed)),
        ("4-regular", regular(132, 4, seed)),
    ]
}

fn less_a_node(graph: &Matrix, seed: u64) -> Matrix {
    let kept = &permutation(graph.rows(), &mut random(seed))[1..];
    graph.select(kept, kept).unwrap()
}

fn path_lengths(graph: &Matrix) -> Matrix {
    let n = graph.rows();
    let step = |i, k| {
        if i == k {
            0.0
        } else if graph[(i, k)] > 0.0 {
            1.0
        } else {
            f64::INFINITY
        }
    };
    let mut lengths = Matrix::from_fn(n, n, step).unwrap();
    for (via, i, k) in (0..n * n * n).map(|at| (at / n / n, at / n % n, at % n)) {
        lengths[(i, k)] = lengths[(i, k)].min(lengths[(i, via)] + lengths[(via, k)]);
    }
    lengths.map(|steps| 0.3 * steps).unwrap()
}

fn least_found(a: &Matrix, b: &Matrix) -> f64 {
    let b = shuffled(b, &mut random(11)).0;
    energy(a, &b, &plain(), &match_graphs(a, &b, &plain()).unwrap().map)
}

#[test]
fn an_edge_or_a_node_more_or_less_costs_only_itself() {
    for (name, whole) in small_families(12) {
        let mut cut = whole.clone();
        let k = (0..whole.rows()).find(|&k| whole[(57, k)] > 0.0).unwrap();
        (cut[(57, k)], cut[(k, 57)]) = (0.0, 0.0);
        assert_eq!(least_found(&whole, &cut), 2.0, "{name}");
        assert_eq!(least_found(&whole, &less_a_node(&whole, 13)), 0.0, "{name}");
    }
}

#[test]
fn a_long_path_and_a_box_less_an_edge_cost_only_that() {
    let is_beside = |i: usize, k: usize| {
        (i + 1 == k && !k.is_multiple_of(6)) || (i + 6 == k && k % 42 >= 6) || i + 42 == k
    };
    for whole in [undirected(600, |i, k| i + 1 == k), undirected(6 * 7 * 8, is_beside)] {
        for i in [25, 130, 302] {
            let mut cut = whole.clone();
            (cut[(i, i + 1)], cut[(i + 1, i)]) = (0.0, 0.0);
            assert_eq!(least_found(&whole, &cut), 2.0);
        }
    }
}

#[test]
fn slight_weights_and_loops_break_the_symmetries_of_a_network() {
    let is_beside =
        |i: usize, k: usize| (i + 10) % 100 == k || (i / 10 == k / 10 && (i + 1) % 10 == k % 10);
    let graphs = [cycles(&[100]), undirected(100, is_beside), undirected(61, |i, _| i == 0)];
    for (seed, graph) in (0..9).zip(graphs.iter().cycle()) {
        let (n, random) = (graph.rows(), &mut random(seed));
        let (spread, noise) = (symmetric(n, random), symmetric(n, random));
        let [a, b] = [0.0, 1e-4].map(|shake| {
            let weight = |pair: (usize, usize)| {
                graph[pair] * (1.0 + 0.05 * spread[pair] + shake * noise[pair])
            };
            Matrix::from_fn(n, n, |i, k| weight((i, k))).unwrap()
        });
        let planted = energy(&a, &b, &plain(), &Vec::from_iter(0..n as u32));
        assert!(least_found(&a, &b) < 1.001 * planted, "{seed}");
    }
    let (mut tree, random) = (undirected(121, |i, k| i > 0 && (i - 1) / 3 == k), &mut random(3));
    (0..121).for_each(|i| tree[(i, i)] = f64::from(100 * random.random_range(1..4)));
    let mut cut = tree.clone();
    (cut[(100, 33)], cut[(33, 100)]) = (0.0, 0.0);
    assert!(least_found(&tree, &cut) < 10.0);
}

#[test]
fn path_lengths_match_a_rounded_copy_and_one_that_lacks_a_node() {
    for (name, graph) in small_families(14) {
        let lengths = path_lengths(&graph);
        assert!(
            least_found(&lengths, &lengths.map(|x| f64::from(x as f32)).unwrap()) < 1e-6,
            "{name}"
        );
        assert_eq!(least_found(&less_a_node(&lengths, 15), &lengths), 0.0, "{name}");
    }
}

#[test]
fn a_near_copy_keeps_fixed_and_forbidden_pairs_at_any_thread_count() {
    let (path, cycle) = (undirected(150, |i, k| i + 1 == k), cycles(&[150]));
    let backward: Vec<u32> = (0..150).map(|i| (190 - i) % 150).collect();
    let bar = |i, j| if (i, j) == (1, 41) { 1e9 } else { 0.0 };
    let linear = Some(Matrix::from_fn(150, 150, bar).unwrap().into());
    for threads in [Some(1), Some(3)] {
        let options = Options { fixed: vec![[0, 40]], linear: linear.clone(), threads, ..plain() };
        assert_eq!(match_graphs(&path, &cycle, &options).unwrap().map, backward);
    }
}

#[test]
fn a_noisy_part_is_found_under_a_narrow_kernel() {
    for (seed, (n, m, width)) in (0..).zip([(35, 110, 0.2), (60, 160, 0.3)]) {
        let random = &mut random(seed);
        let (points, noise) = (uniform(m, 2, random), uniform(n, 2, random));
        let (apart, mut truth) = (distances(&points), permutation(m, random));
        truth.sort_by(|&j, &l| apart[(0, j as usize)].total_cmp(&apart[(0, l as usize)]));
        let part =
            Matrix::from_fn(n, 2, |i, k| points[(truth[i] as usize, k)] + 0.01 * noise[(i, k)]);
        let [a, b] = [distances(&part.unwrap()), apart]
            .map(|apart| apart.map(|x| (-(x / width).powi(2)).exp()).unwrap());
        assert!(least_found(&a, &b) <= 1.05 * energy(&a, &b, &plain(), &truth[..n]), "{n} in {m}");
    }
}
