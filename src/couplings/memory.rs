use super::tuning::SMOOTH_ENTRIES;
use crate::base::MatrixRef;
use crate::options::Options;
use crate::problem::coupling::{Space, block_entries, factor_bytes};

/// The flows, cells and trees that the race holds for a node, and those of each thread.
const NODE_BYTES: (f64, f64) = (1000.0, 1500.0);
/// An entry of a smooth coupling, from its kernel to the result.
const SMOOTH_BYTES: f64 = 72.0;

/// The peak on one thread, and the bytes of each further thread.
pub fn peak_bytes(spaces: [Space; 2], options: &Options) -> (f64, f64) {
    let [n, m] = spaces.map(|space| space.size() as f64);
    let stored = spaces.map(|space| match space {
        Space::Stored(MatrixRef::Dense(matrix)) => matrix.values().len() as f64,
        Space::Stored(MatrixRef::Sparse(matrix)) => matrix.stored() as f64,
        Space::Points { .. } => 0.0,
    });
    let is_dense = spaces.iter().all(|space| matches!(space, Space::Stored(MatrixRef::Dense(_))));
    let is_whole = is_dense || options.linear.is_some();
    let block = if is_whole { n * m } else { block_entries(n.max(m)).min(n * m) };
    // A dense gradient is held whole. A sparse one has the rows of T·B, for A and for its transpose.
    let gradient =
        if is_dense { 4.0 * n * m } else { 80.0 * (stored[1] * (1.0 + n / m)).min(n * m) };
    let per_thread = gradient + 4.0 * block + NODE_BYTES.1 * (n + m);
    let linear = if options.linear.is_some() { 13.0 * n * m } else { 0.0 };
    let entries = if is_whole { n * m } else { (2.0 * SMOOTH_ENTRIES).min(n * m) };
    let smooth =
        if options.epsilon.is_some_and(|x| x > 0.0) { SMOOTH_BYTES * entries } else { 0.0 };
    // Asymmetric matrices are also held as transposes.
    let copies = 16.0 * (stored[0] + stored[1]);
    let factors: f64 = spaces.into_iter().map(factor_bytes).sum();
    (copies + factors + linear + smooth + NODE_BYTES.0 * (n + m) + per_thread, per_thread)
}
