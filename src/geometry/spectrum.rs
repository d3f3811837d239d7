//! The lowest eigenfunctions of a surface's Laplacian, by Chebyshev-filtered subspace iteration.

use nalgebra::DMatrix;

use super::{Graph, Surface};
use crate::base::{Lists, Matrix, Order, Result, Run, multiply};

const ROUNDS: usize = 3;
/// How much one round may favour the constant over the last vector, as a logarithm. Single
/// precision keeps the vectors independent up to here.
const GAIN: f32 = 5.5;
const MOST_DEGREE: usize = 60;
/// The block of vectors is a multiple of this wide.
const LANES: usize = 16;

/// Eigenvalues and eigenfunctions, from the constant one upward.
#[derive(Clone, Debug)]
pub struct Spectrum {
    /// The eigenvalues, at area 1.
    pub values: Vec<f64>,
    /// A row for each node and a column for each function. They are orthonormal under the areas.
    pub functions: Matrix<f32>,
}

impl Spectrum {
    /// The first `count` eigenpairs, or as many as there are nodes.
    pub fn new(surface: &Surface, count: usize, run: &Run) -> Result<Self> {
        let nodes = surface.count();
        let laplacian = Laplacian::new(surface, run)?;
        // The last vectors of the block converge slowly, so there are some to spare.
        let width = (count + count / 8).next_multiple_of(LANES);
        let solve_whole = nodes <= 2 * width;
        let width = if solve_whole { nodes } else { width };
        // Spikes at the first farthest points are an even start that no pose or order changes.
        let mut block = Matrix::from_fn(nodes, width, |node, k| f32::from(node == k))?;
        let mut values = vec![4.0 * std::f64::consts::PI * width as f64];
        for _ in 0..if solve_whole { 1 } else { ROUNDS } {
            if !solve_whole {
                block = laplacian.filter(block, values[values.len() - 1] as f32, run)?;
            }
            (values, block) = laplacian.diagonalise(&block, run)?;
        }
        values.truncate(count);
        let unweighted = |node, k| block[(node, k)] / surface.areas[node].sqrt() as f32;
        Ok(Self { functions: Matrix::from_fn(nodes, values.len(), unweighted)?, values })
    }
}

/// The Laplacian in symmetric form: it acts on functions times the root of the areas.
struct Laplacian {
    entries: Graph,
    /// No eigenvalue is above this.
    ceiling: f32,
}

impl Laplacian {
    fn new(surface: &Surface, run: &Run) -> Result<Self> {
        let (graph, areas) = (&surface.graph, &surface.areas);
        // The long tail keeps bridged pieces coupled.
        let closeness = |length: f32| 1.0 / (1.0 + (f64::from(length) / surface.spacing()).powi(4));
        let around = |i: usize| graph[i].iter().map(|&(j, d)| areas[j as usize] * closeness(d));
        let density: Vec<f64> =
            (0..surface.count()).map(|i| areas[i] + around(i).sum::<f64>()).collect();
        let weight = |i: usize, &(j, length): &(u32, f32)| {
            let j = j as usize;
            areas[i] * areas[j] * closeness(length) / (density[i] * density[j]).sqrt()
        };
        // Scaled so that a function of unit slope has Dirichlet energy 1.
        let spread =
            graph.entries().map(|(i, edge)| weight(i as usize, edge) * f64::from(edge.1).powi(2));
        let scale = 4.0 / spread.sum::<f64>().max(1e-12);
        let diagonal =
            |i: usize| scale * graph[i].iter().map(|e| weight(i, e)).sum::<f64>() / areas[i];
        let entries = || {
            let off_diagonal = graph.entries().map(|(i, edge)| {
                let root = (areas[i as usize] * areas[edge.0 as usize]).sqrt();
                (i, (edge.0, (-scale * weight(i as usize, edge) / root) as f32))
            });
            off_diagonal
                .chain((0..areas.len() as u32).map(|i| (i, (i, diagonal(i as usize) as f32))))
        };
        let ceiling = 2.0 * (0..areas.len()).map(diagonal).fold(1e-6, f64::max) as f32;
        Ok(Self { entries: Lists::group(areas.len(), entries, run)?, ceiling })
    }

    /// Damps all that lies above the eigenvalue `cutoff`.
    fn filter(&self, mut block: Matrix<f32>, cutoff: f32, run: &Run) -> Result<Matrix<f32>> {
        let cutoff = cutoff.clamp(1e-4 * self.ceiling, 0.5 * self.ceiling);
        let (middle, radius) = ((self.ceiling + cutoff) / 2.0, (self.ceiling - cutoff) / 2.0);
        let degree = ((GAIN / (middle / radius).acosh()).ceil() as usize).min(MOST_DEGREE);
        let mut previous = Matrix::zeros(block.rows(), block.cols())?;
        for step in 0..degree {
            run.check()?;
            let scale = if step == 0 { 1.0 } else { 2.0 } / radius;
            recur(&self.entries, &block, scale, middle, &mut previous);
            std::mem::swap(&mut block, &mut previous);
        }
        Ok(block)
    }

    /// The best eigenpairs within the span of `block` (Rayleigh-Ritz).
    fn diagonalise(&self, block: &Matrix<f32>, run: &Run) -> Result<(Vec<f64>, Matrix<f32>)> {
        let width = block.cols();
        let mut image = Matrix::zeros(block.rows(), width)?;
        recur(&self.entries, block, 1.0, 0.0, &mut image);
        let project = |other: &Matrix<f32>| -> Result<DMatrix<f64>> {
            let product = multiply(block.t(), other, run)?;
            Ok(DMatrix::from_row_slice(width, width, product.values()).cast())
        };
        let (gram, energy) = (project(block)?, project(&image)?);
        // The ridge grows only where rounding has made the vectors dependent.
        let ridge =
            |size: f64| DMatrix::from_diagonal(&gram.diagonal().map(|d| size * (d + 1e-30)));
        let whiten = [1e-7, 1e-5, 1e-3, 1.0]
            .into_iter()
            .find_map(|size| (&gram + ridge(size)).cholesky()?.l().try_inverse())
            .unwrap_or_else(|| DMatrix::identity(width, width));
        let small = (&whiten * energy * whiten.transpose()).symmetric_eigen();
        let mut order: Vec<usize> = (0..width).collect();
        order.sort_rising(|&a| small.eigenvalues[a]);
        let mix = whiten.transpose() * small.eigenvectors;
        let mix = Matrix::from_fn(width, width, |i, k| mix[(i, order[k])] as f32)?;
        let values = order.iter().map(|&k| small.eigenvalues[k].max(0.0)).collect();
        Ok((values, multiply(block, &mix, run)?))
    }
}

/// One step of Chebyshev's recurrence: `other` becomes `scale · (L − shift) · block − other`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn recur(entries: &Graph, block: &Matrix<f32>, scale: f32, shift: f32, other: &mut Matrix<f32>) {
    const WIDE: usize = 5 * LANES;
    let (values, width) = (block.values(), block.cols());
    for node in 0..block.rows() {
        let (neighbours, mut first) = (&entries[node], 0);
        let (wide, rest) = other.row_mut(node).as_chunks_mut::<WIDE>();
        let (narrow, rest) = rest.as_chunks_mut::<LANES>();
        for part in wide {
            recur_part(part, neighbours, (&values[first..], width), node, [scale, shift]);
            first += WIDE;
        }
        for part in narrow {
            recur_part(part, neighbours, (&values[first..], width), node, [scale, shift]);
            first += LANES;
        }
        for part in rest.as_chunks_mut::<1>().0 {
            recur_part(part, neighbours, (&values[first..], width), node, [scale, shift]);
            first += 1;
        }
    }
}

/// The same for `N` columns of one node, whose sums stay in registers.
#[inline(always)]
fn recur_part<const N: usize>(
    other: &mut [f32; N],
    neighbours: &[(u32, f32)],
    (block, width): (&[f32], usize),
    node: usize,
    [scale, shift]: [f32; 2],
) {
    let row = |node: usize| &block[node * width..].as_chunks::<N>().0[0];
    let mut sums = [0.0; N];
    for &(neighbour, entry) in neighbours {
        let values = row(neighbour as usize);
        for k in 0..N {
            sums[k] += entry * values[k];
        }
    }
    let own = row(node);
    for k in 0..N {
        sums[k] = scale * (sums[k] - shift * own[k]) - other[k];
    }
    *other = sums;
}
