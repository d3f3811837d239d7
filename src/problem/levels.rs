//! What a sample of a matrix says of its entries.

use crate::base::{MatrixRef, quantile};

/// The rows of a dense matrix that stand for all.
const SAMPLED_ROWS: usize = 32;

/// The entries off the diagonal in some rows, spread over the matrix, and the number of those rows.
pub fn sampled_entries(graph: MatrixRef) -> (Vec<f64>, usize) {
    let n = graph.shape().0;
    let rows = (0..n).step_by(n.div_ceil(SAMPLED_ROWS).max(1));
    let row = |i| (0..n).filter(move |&k| k != i).map(move |k| graph.at(i, k));
    (rows.clone().flat_map(row).collect(), rows.len())
}

/// The median distance from `background` of the entries off the diagonal that differ from it.
pub fn typical_weight(graph: MatrixRef, background: f64) -> f64 {
    quantile(&mut Vec::from_iter(weights(graph, background)), 0.5).unwrap_or(1.0)
}

/// The weight of a typical edge on each side. It is one for both, unless they differ so much that
/// they must be in other units.
pub fn common_units(graphs: [MatrixRef; 2]) -> [f64; 2] {
    // A median jumps where the edges have a few weights, and a geometric mean does not.
    let [ours, theirs] = graphs.map(|graph| {
        let logs: Vec<f64> = weights(graph, 0.0).map(f64::ln).collect();
        logs.iter().sum::<f64>() / logs.len() as f64
    });
    let (unit, gap) = (typical_weight(graphs[0], 0.0), theirs - ours);
    [unit, if gap.abs() > 0.25 { (unit.ln() + gap).exp() } else { unit }]
}

fn weights<'a>(graph: MatrixRef<'a>, background: f64) -> impl Iterator<Item = f64> + 'a {
    let row = move |i| graph.stored_row(i).filter(move |&(k, x)| k != i && x != background);
    let (n, most_rows) = (graph.shape().0, 10_000);
    (0..n).step_by(n / most_rows + 1).flat_map(row).map(move |(_, x)| (x - background).abs())
}

/// The mean and the standard deviation, without overflow.
pub fn centre_and_spread(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let largest = values.clone().fold(f64::MIN_POSITIVE, |most, value| most.max(value.abs()));
    let count = values.clone().count().max(1) as f64;
    let mean = values.clone().map(|value| value / largest).sum::<f64>() / count;
    let variance = values.map(|value| (value / largest - mean).powi(2)).sum::<f64>() / count;
    (mean * largest, variance.sqrt() * largest)
}
