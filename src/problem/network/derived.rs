//! Sparse graphs that stand in for others whose nodes look alike.

use super::graph::Graph;
use crate::base::{Lists, Matrix, Result, Run, SparseMatrix, gather};
use crate::problem::levels::{centre_and_spread, sampled_entries};
use crate::problem::tuning::{TIED, WIDEST};

/// The weight of a link falls by this factor with each hop.
const HOP_DECAY: f64 = 0.25;
/// A longer link would weigh nothing in single precision.
const MOST_HOPS: u32 = 8;

/// The most hops within which a node has few others. It is 1 in a small world, and more on a lattice.
pub fn reach([a, b]: [&Graph; 2], run: &Run) -> Result<u32> {
    let mut reach = 1;
    while reach < MOST_HOPS && fits(a, reach + 1, run)? && fits(b, reach + 1, run)? {
        reach += 1;
    }
    Ok(reach)
}

/// The powers of two graphs, in the caller's numbering: nodes are linked if they are within `reach`
/// hops. On a lattice or a regular graph, that is where they begin to differ.
pub fn widened(graphs: [&Graph; 2], reach: u32, run: &Run) -> Result<[SparseMatrix; 2]> {
    let power = |graph: &Graph| {
        let mut is_seen = vec![false; graph.nodes()];
        let row = |name: usize, row: &mut Vec<(u32, f64)>| {
            let i = graph.places[name];
            let near = graph.breadth_first(i, &mut is_seen, |_, hops| hops <= reach);
            let weight = |k: u32, hops: u32| match hops {
                0 => graph.loops[k as usize].into(),
                1 => graph.between(i as usize, k).map_or(0.0, |link| link[0].into()),
                _ => HOP_DECAY.powi(hops as i32 - 1),
            };
            row.extend(
                near.into_iter().map(|(k, hops)| (graph.names[k as usize], weight(k, hops))),
            );
        };
        SparseMatrix::from_rows(Lists::from_fn(graph.nodes(), row, run)?, graph.nodes(), run)
    };
    Ok([power(graphs[0])?, power(graphs[1])?])
}

/// Whether at most [`WIDEST`] nodes lie within `reach` hops of one, on average.
fn fits(graph: &Graph, reach: u32, run: &Run) -> Result<bool> {
    let (mut is_seen, mut left) = (vec![false; graph.nodes()], (1 + WIDEST) * graph.nodes());
    // Hubs come first, so a graph that has them fails soon.
    for i in 0..graph.nodes() as u32 {
        run.check()?;
        let near = graph.breadth_first(i, &mut is_seen, |_, hops| hops <= reach);
        let Some(rest) = left.checked_sub(near.len()) else { return Ok(false) };
        left = rest;
    }
    Ok(true)
}

/// Two graphs, in the caller's numbering, with a power of their weights whose logarithms spread by 1.
/// Links of nearly one weight all agree. `None` if the weights spread enough, or not at all.
pub fn sharpened(graphs: [&Graph; 2], run: &Run) -> Result<Option<[SparseMatrix; 2]>> {
    let weights =
        (0..graphs[0].nodes()).flat_map(|i| graphs[0].of(i)).map(|(_, link)| f64::from(link[0]));
    let logs: Vec<f64> = gather(weights.filter(|&x| x != 0.0).map(|x| x.abs().ln()), run)?;
    let (_, spread) = centre_and_spread(logs.iter().copied());
    if !(1e-6..0.5).contains(&spread) {
        return Ok(None);
    }
    let raised = |graph: &Graph| {
        let row = |name: usize, row: &mut Vec<(u32, f64)>| {
            let edges = graph.of(graph.places[name] as usize).filter(|(_, link)| link[0] != 0.0);
            let raise = |x: f64| (x.abs().ln() / spread).clamp(-20.0, 20.0).exp().copysign(x);
            row.extend(edges.map(|(k, link)| (graph.names[k], raise(link[0].into()))));
        };
        SparseMatrix::from_rows(Lists::from_fn(graph.nodes(), row, run)?, graph.nodes(), run)
    };
    Ok(Some([raised(graphs[0])?, raised(graphs[1])?]))
}

/// The graphs of the nearest neighbours in two matrices of one unit, if their entries are tied: as
/// path lengths are, or the far pairs under a narrow kernel. No gradient tells such nodes apart.
pub fn skeletons([a, b]: [&Matrix; 2], run: &Run) -> Result<Option<[SparseMatrix; 2]>> {
    let (mut entries, rows) = sampled_entries(b.into());
    entries.sort_unstable_by(f64::total_cmp);
    if entries.len() < 4 * rows || !are_tied(&entries) {
        return Ok(None);
    }
    // Near is the tail of the entries that lies toward the diagonal, if that stands out at all.
    let median = entries[entries.len() / 2];
    let [low, high] = [median - entries[rows], entries[entries.len() - 1 - rows] - median];
    let leans_high = match b[(0, 0)] - median {
        own if own < -0.5 * low && low > 0.1 * high => false,
        own if own > 0.5 * high && high > 0.1 * low => true,
        _ => high > low,
    };
    let sign = if leans_high { 1.0 } else { -1.0 };
    if leans_high {
        entries.reverse();
    }
    // The cut lies in a wide gap, so that neither rounding nor noise takes many pairs across it.
    let top = sign * (entries[rows / 2] - median);
    let height = |entry: f64| sign * (entry - median) / top;
    let level = |rank: usize| height(entries[rank]).max(1e-4);
    let width = |&rank: &usize| rank as f64 * (level(rank - 1) / level(rank)).ln();
    let ranks = (rows..=(WIDEST * rows).min(entries.len() / 2))
        .filter(|rank| top > 0.0 && width(rank) > 0.0);
    let Some(cut) = ranks.max_by(|x, y| width(x).total_cmp(&width(y))) else { return Ok(None) };
    let floor = 0.5 * (level(cut - 1) + level(cut));
    let skeleton = |graph: &Matrix| {
        let row = |i: usize, row: &mut Vec<(u32, f64)>| {
            let excesses = (0..).zip(graph.row(i).iter().map(|&entry| height(entry) - floor));
            let near = excesses.filter(|&(k, excess)| excess > 0.0 && k as usize != i);
            row.extend(near.map(|(k, excess)| (k, excess.min(1e9).powi(2))));
        };
        SparseMatrix::from_rows(Lists::from_fn(graph.rows(), row, run)?, graph.rows(), run)
    };
    Ok(Some([skeleton(a)?, skeleton(b)?]))
}

/// Whether the `sorted` values cluster on a few.
fn are_tied(sorted: &[f64]) -> bool {
    let middle = &sorted[sorted.len() / 20..sorted.len() - sorted.len() / 20];
    let mut gaps: Vec<f64> = middle.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable_by(f64::total_cmp);
    gaps[3 * gaps.len() / 4..].iter().sum::<f64>() >= TIED * gaps.iter().sum::<f64>()
}
