use super::space::Space;
use crate::base::{Matrix, MatrixRef, Result, Run, invalid};
use crate::options::{Metric, Options};

/// One side as the caller gives it, checked.
pub struct Weighted<'a> {
    pub space: Space<'a>,
    /// They sum to 1.
    pub weights: Vec<f64>,
}

impl<'a> Weighted<'a> {
    /// Errors call the matrix and the weights by their `names`.
    pub fn new(
        (matrix, weights): (MatrixRef<'a>, Option<&Matrix>),
        names: [&str; 2],
        metric: Option<Metric>,
        run: &Run,
    ) -> Result<Self> {
        let space = Space::new(matrix, names[0], metric)?;
        run.require_memory(names[1], 16.0 * space.size() as f64)?;
        let weights = scaled_weights(weights, names[1], space.size())?;
        space.require_finite(names[0], run).map(|()| Self { space, weights })
    }

    /// A and B, under the options for their weights and their metric.
    pub fn both([a, b]: [MatrixRef<'a>; 2], options: &Options, run: &Run) -> Result<[Self; 2]> {
        let Options { source_weights: p, target_weights: q, metric, .. } = options;
        Ok([
            Self::new((a, p.as_deref()), ["A", "source_weights"], *metric, run)?,
            Self::new((b, q.as_deref()), ["B", "target_weights"], *metric, run)?,
        ])
    }

    /// The nodes that have weight.
    pub fn support(&self) -> Vec<u32> {
        (0..).zip(&self.weights).filter(|(_, weight)| **weight > 0.0).map(|(i, _)| i).collect()
    }
}

/// The argument `name`, checked and scaled to sum to 1, or else `count` equal weights.
fn scaled_weights(given: Option<&Matrix>, name: &str, count: usize) -> Result<Vec<f64>> {
    let Some(given) = given else { return Ok(vec![1.0 / count as f64; count]) };
    let (rows, cols, values) = (given.rows(), given.cols(), given.values());
    if rows > 1 && cols > 1 {
        return Err(invalid!("{name} is {rows}×{cols}, but must be a vector"));
    } else if values.len() != count {
        return Err(invalid!("{name} has {} entries, but there are {count} nodes", values.len()));
    } else if let Some(i) = values.iter().position(|value| !(value.is_finite() && *value >= 0.0)) {
        let value = values[i];
        return Err(
            invalid!("{name}{at} is {value}, but must be finite and not negative"; at = [i]),
        );
    }
    // In sorted order, the same weights give the same sum however the nodes are numbered.
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let largest = sorted[count - 1];
    if largest == 0.0 {
        return Err(invalid!("{name} are all 0, but at least one must be positive"));
    }
    let sum: f64 = sorted.iter().map(|value| value / largest).sum();
    Ok(values.iter().map(|value| value / largest / sum).collect())
}
