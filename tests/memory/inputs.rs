use pcgm::internal::stream;
use pcgm::{Matrix, SparseMatrix};
use rand::RngExt;

pub fn noise(rows: usize, cols: usize, seed: u64) -> Matrix {
    let random = &mut stream(seed, 0);
    Matrix::from_fn(rows, cols, |_, _| random.random()).unwrap()
}

pub fn distances(count: usize, seed: u64) -> Matrix {
    let points = noise(count, 2, seed);
    let gap = |i, k, axis| points[(i, axis)] - points[(k, axis)];
    Matrix::from_fn(count, count, |i, k| f64::hypot(gap(i, k, 0), gap(i, k, 1))).unwrap()
}

/// An undirected graph with `links` random edges from each node.
pub fn network(nodes: u32, links: u32, seed: u64) -> SparseMatrix {
    let random = &mut stream(seed, 0);
    let edges = (0..nodes * links).flat_map(|at| {
        let (from, to) = (at / links, random.random_range(0..nodes));
        [(from, to, 1.0), (to, from, 1.0)]
    });
    SparseMatrix::from_entries(nodes as usize, nodes as usize, edges.collect()).unwrap()
}

pub fn lattice([a, b, c]: [usize; 3]) -> Matrix {
    Matrix::from_fn(a * b * c, 3, |at, axis| [at % a, at / a % b, at / (a * b)][axis] as f64)
        .unwrap()
}
