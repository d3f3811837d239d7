//! Whether two graphs are almost copies of one with ties, and how close their nodes lie.

use super::tuning::{HOP_DECAY, NEAR, TIED};
use crate::base::vector::sum_of;
use crate::base::{Matrix, Result, Run, memory, quantile};
use crate::problem::largest_magnitude;

/// The share of an entry's mirror image in a closeness. Unequal shares tell the directions apart.
const BACKWARD: f64 = 0.375;

/// What a sample of a graph's rows says of its entries.
pub struct Entries {
    sorted: Vec<f64>,
    median: f64,
}

impl Entries {
    pub fn sample(graph: &Matrix) -> Self {
        let rows = (0..graph.rows()).step_by(graph.rows().div_ceil(16));
        let mut sorted: Vec<f64> = rows.flat_map(|i| graph.row(i)).copied().collect();
        sorted.sort_unstable_by(f64::total_cmp);
        Self { median: sorted[sorted.len() / 2], sorted }
    }

    /// Whether they cluster on a few values.
    pub fn are_tied(&self) -> bool {
        cluster(&self.sorted)
    }

    /// Whether most are about the same, and the rest vary freely up to the diagonal: as under a
    /// narrow kernel, or in pieces with no path between them.
    pub fn are_local(&self, graph: &Matrix) -> bool {
        let (noise, reach) = self.noise_and_reach();
        let stands_out = |entry: &f64| (entry - self.median).abs() > noise.max(0.05 * reach);
        let near: Vec<f64> = self.sorted.iter().copied().filter(stands_out).collect();
        noise < 0.2 * reach && stands_out(&graph[(0, 0)]) && !cluster(&near)
    }

    /// How far from the median most entries stay, and how far any goes.
    fn noise_and_reach(&self) -> (f64, f64) {
        let mut deviations: Vec<f64> =
            self.sorted.iter().map(|x| (x - self.median).abs()).collect();
        let noise = 8.0 * quantile(&mut deviations, 0.5).unwrap_or(0.0);
        (noise, largest_magnitude(&deviations).max(f64::MIN_POSITIVE))
    }

    /// Whether the graphs have nearly the same size, and their nodes nearly the same strengths.
    pub fn are_alike(&self, graphs @ [a, b]: [&Matrix; 2]) -> bool {
        let (n, m) = (a.rows(), b.rows());
        let [ours, theirs] = graphs.map(|graph| {
            let strength = |row| sum_of(row, row, |x: f64, _| (x - self.median).abs());
            let mut strengths: Vec<f64> =
                (0..graph.rows()).map(|i| strength(graph.row(i))).collect();
            strengths.sort_unstable_by(f64::total_cmp);
            strengths
        });
        let difference: f64 = (0..n).map(|i| (ours[i] - theirs[i * m / n]).abs()).sum();
        // In a small graph, a single node or edge is a large share.
        let near = NEAR + 4.0 / m as f64;
        (m - n) as f64 <= near * m as f64 && difference <= near * theirs.iter().sum::<f64>()
    }

    /// For each pair of nodes of either graph, a number from 1 for the same node down to 0. On a
    /// network it reaches past the neighbours, which look all alike.
    pub fn closeness(&self, [a, b]: [&Matrix; 2], run: &Run) -> Result<[Matrix<f32>; 2]> {
        let (noise, reach) = self.noise_and_reach();
        let is_network = noise < 0.2 * reach && !self.are_local(b);
        let of = |graph| match is_network {
            true => self.by_hops(graph, noise, reach, run),
            false => self.by_value(graph, run),
        };
        Ok([of(a)?, of(b)?])
    }

    fn by_value(&self, graph: &Matrix, run: &Run) -> Result<Matrix<f32>> {
        let range = self.sorted[self.sorted.len() - 1] - self.sorted[0];
        Matrix::from_fn_in((graph.rows(), graph.rows()), run, |i, k| {
            (1.0 - (both_ways(graph, i, k) - graph[(i, i)]).abs() / range).max(-1e3) as f32
        })
    }

    /// An edge is an entry that is over `noise` from the median.
    fn by_hops(&self, graph: &Matrix, noise: f64, reach: f64, run: &Run) -> Result<Matrix<f32>> {
        let n = graph.rows();
        let is_edge = |i, k| (graph[(i, k)] - self.median).abs() > noise;
        let neighbours = |i| (0..n).filter(move |&k| k != i && (is_edge(i, k) || is_edge(k, i)));
        let lists = run.try_map(n, |i| {
            let mut list = memory::with_capacity(neighbours(i).count())?;
            list.extend(neighbours(i).map(|k| k as u32));
            Ok(list)
        })?;
        let mut closeness = Matrix::zeros(n, n)?;
        for i in 0..n {
            run.check()?;
            let row = closeness.row_mut(i);
            spread(i, &lists, row);
            for k in lists[i].iter().map(|&k| k as usize) {
                let weight = ((both_ways(graph, i, k) - self.median) / reach).clamp(-1.0, 1.0);
                row[k] *= 1.0 + 0.25 * weight as f32;
            }
        }
        Ok(closeness)
    }
}

fn cluster(sorted: &[f64]) -> bool {
    let middle = &sorted[sorted.len() / 20..sorted.len() - sorted.len() / 20];
    let mut gaps: Vec<f64> = middle.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable_by(f64::total_cmp);
    gaps[3 * gaps.len() / 4..].iter().sum::<f64>() >= TIED * gaps.iter().sum::<f64>()
}

fn both_ways(graph: &Matrix, i: usize, k: usize) -> f64 {
    (1.0 - BACKWARD) * graph[(i, k)] + BACKWARD * graph[(k, i)]
}

/// Fills the zeros of `closeness` by a breadth-first search from `root`, for as long as squares of
/// it stay normal numbers.
fn spread(root: usize, neighbours: &[Vec<u32>], closeness: &mut [f32]) {
    let (mut queue, mut done) = (vec![root], 0);
    closeness[root] = 1.0;
    while done < queue.len() && queue.len() < closeness.len() && closeness[queue[done]] > 1e-4 {
        let next = HOP_DECAY * closeness[queue[done]];
        for &k in &neighbours[queue[done]] {
            if closeness[k as usize] == 0.0 {
                closeness[k as usize] = next;
                queue.push(k as usize);
            }
        }
        done += 1;
    }
}
