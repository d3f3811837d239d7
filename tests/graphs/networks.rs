//! Adjacency matrices to test on.

use pcgm::Matrix;
use pcgm::internal::Random;
use rand::RngExt;

use crate::reference::permutation;

pub fn undirected(n: usize, edge: impl Fn(usize, usize) -> bool) -> Matrix {
    Matrix::from_fn(n, n, |i, k| f64::from(i != k && (edge(i, k) || edge(k, i)))).unwrap()
}

/// A directed graph with about `degree` edges out of each node, of weights 1 to 4.
pub fn directed(n: usize, degree: f64, random: &mut Random) -> Matrix {
    let weight = |_, _| {
        f64::from(random.random_bool(degree / n as f64)) * f64::from(random.random_range(1..5))
    };
    Matrix::from_fn(n, n, weight).unwrap()
}

pub fn random_graph(n: usize, degree: f64, random: &mut Random) -> Matrix {
    let arcs = directed(n, degree / 2.0, random);
    undirected(n, |i, k| arcs[(i, k)] > 0.0)
}

pub fn sum(a: &Matrix, b: &Matrix) -> Matrix {
    Matrix::from_fn(a.rows(), a.cols(), |i, k| a[(i, k)] + b[(i, k)]).unwrap()
}

/// The graph renumbered, and each old node's new number.
pub fn shuffled(graph: &Matrix, random: &mut Random) -> (Matrix, Vec<u32>) {
    let order = permutation(graph.rows(), random);
    (graph.select(&order, &order).unwrap(), pcgm::internal::inverse_map(&order, order.len()))
}

pub fn agreements(map: &[u32], truth: &[u32]) -> usize {
    map.iter().zip(truth).filter(|(x, y)| x == y).count()
}
