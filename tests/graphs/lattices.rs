//! Graphs that look alike everywhere, against a copy less some edges.

use pcgm::{SparseMatrix, match_graphs};
use rand::RngExt;

use crate::reference::{permutation, plain, random, uniform};

type Edges = Vec<[u32; 2]>;

fn matrix(n: usize, edges: impl Iterator<Item = [u32; 2]>) -> SparseMatrix {
    let both_ways = edges.flat_map(|[i, k]| [(i, k, 1.0), (k, i, 1.0)]);
    SparseMatrix::from_entries(n, n, both_ways.collect()).unwrap()
}

/// The share of the thinned copy's edges that the match keeps.
fn kept_share(n: usize, edges: &Edges, lost: f64, seed: u64) -> f64 {
    let random = &mut random(seed);
    let order = permutation(n, random);
    let left = edges.iter().filter(|_| !random.random_bool(lost));
    let (a, b) = (
        matrix(n, edges.iter().copied()),
        matrix(n, left.map(|edge| edge.map(|i| order[i as usize]))),
    );
    let map = match_graphs(&a, &b, &plain()).unwrap().map;
    let kept =
        a.entries().map(|(i, k, _)| b.get(map[i as usize] as usize, map[k as usize] as usize));
    kept.sum::<f64>() / b.stored() as f64
}

fn nearest_neighbours(n: usize) -> Edges {
    let points = uniform(n, 2, &mut random(n as u64));
    let mut edges = Edges::new();
    for i in 0..n {
        let apart =
            |k: usize| (points[(i, 0)] - points[(k, 0)]).hypot(points[(i, 1)] - points[(k, 1)]);
        let mut others: Vec<(f64, usize)> =
            (0..n).filter(|&k| k != i).map(|k| (apart(k), k)).collect();
        others.select_nth_unstable_by(8, |x, y| x.0.total_cmp(&y.0));
        edges.extend(others[..8].iter().map(|&(_, k)| [i.min(k) as u32, i.max(k) as u32]));
    }
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// The nodes and edges of a lattice inside a wavy outline, with or without its diagonals.
fn patch(radius: i32, has_diagonals: bool) -> (usize, Edges) {
    let is_inside = |&(x, y): &(i32, i32)| {
        let (x, y) = (f64::from(x), f64::from(y));
        let angle = y.atan2(x);
        x.hypot(y)
            < f64::from(radius)
                * (1.0 + 0.15 * (2.0 * angle + 1.0).sin() + 0.1 * (3.0 * angle).sin())
    };
    let span = -2 * radius..2 * radius;
    let cells: Vec<_> =
        span.clone().flat_map(|x| span.clone().map(move |y| (x, y))).filter(is_inside).collect();
    let steps = &[(1, 0), (0, 1), (1, 1)][..2 + usize::from(has_diagonals)];
    let edge = |i: usize, (dx, dy): (i32, i32)| {
        let k = cells.binary_search(&(cells[i].0 + dx, cells[i].1 + dy)).ok()?;
        Some([i as u32, k as u32])
    };
    (
        cells.len(),
        (0..cells.len())
            .flat_map(|i| steps.iter().filter_map(move |&step| edge(i, step)))
            .collect(),
    )
}

#[test]
fn nearest_neighbour_graphs_keep_their_edges_at_every_size() {
    for n in [400, 1200, 2060, 3600] {
        assert!(kept_share(n, &nearest_neighbours(n), 0.04, 1) > 0.995, "{n}");
    }
}

#[test]
fn lattices_keep_their_edges() {
    for (radius, has_diagonals) in [(10, false), (10, true), (30, false), (30, true)] {
        let (n, edges) = patch(radius, has_diagonals);
        assert!(kept_share(n, &edges, 0.02, 2) > 0.98, "{n} nodes, diagonals: {has_diagonals}");
    }
}
