//! The option `candidates`, in either of its forms, as one list with costs.

use super::partial::Pair;
use super::reduction::require_costs;
use crate::base::{Matrix, Result, Run, UNMATCHED, invalid, memory};
use crate::options::Candidates;

/// A source, a target and their cost.
pub type Listing = (u32, u32, f64);

/// The allowed candidates of `n` sources and `m` targets, in order, each once. Their costs come from
/// the option `candidate_costs`, or else from `cost_of`.
pub fn listings(
    (n, m): (usize, usize),
    (candidates, costs): (&Candidates, Option<&Matrix>),
    cost_of: impl Fn(usize, usize) -> f64,
) -> Result<Vec<Listing>> {
    let pairs = match candidates {
        Candidates::Pairs(pairs) => pairs.clone(),
        Candidates::Nearest(table) if table.rows() == n => by_rows(table.values(), table.cols())?,
        Candidates::Nearest(table) => {
            let (rows, cols) = (table.rows(), table.cols());
            return Err(invalid!(
                "candidates is {rows}×{cols}, but must be k×2 pairs, or have a row for each of the {n} sources"
            ));
        }
    };
    let costs = costs.map(|costs| checked(costs, &pairs)).transpose()?;

    let mut entries = memory::with_capacity(pairs.len())?;
    for (at, &[i, j]) in pairs.iter().enumerate() {
        let listed = costs.as_ref().map(|costs| costs.values()[at]);
        // Searches pad a short row with -1 or, as SciPy's does, with m at an infinite distance.
        if j == UNMATCHED || (j as usize == m && listed == Some(f64::INFINITY)) {
            continue;
        }
        if i as usize >= n || j as usize >= m {
            return Err(
                invalid!("candidate ({i}, {j}) is out of range for {n} sources and {m} targets"; i, j),
            );
        }
        entries.push((i, j, listed.unwrap_or_else(|| cost_of(i as usize, j as usize))));
    }
    entries.retain(|entry| entry.2.is_finite());
    // Searches give their sources in order, which leaves only short rows to sort.
    entries.sort_unstable_by_key(|entry| entry.0);
    for row in entries.chunk_by_mut(|x, y| x.0 == y.0) {
        row.sort_unstable_by(|x, y| x.1.cmp(&y.1).then(x.2.total_cmp(&y.2)));
    }
    entries.dedup_by_key(|entry| (entry.0, entry.1));
    Ok(entries)
}

fn by_rows(targets: &[u32], cols: usize) -> Result<Vec<Pair>> {
    let mut pairs = memory::with_capacity(targets.len())?;
    pairs.extend(targets.iter().enumerate().map(|(at, &j)| [(at / cols) as u32, j]));
    Ok(pairs)
}

/// A cost for each of `pairs`. That of padding may be anything.
fn checked(costs: &Matrix, pairs: &[Pair]) -> Result<Matrix> {
    let (mut costs, mut shape) = (costs.try_clone()?, (pairs.len(), 1));
    if costs.values().len() == pairs.len() {
        shape = (costs.rows(), costs.cols());
        let padding =
            costs.values_mut().iter_mut().zip(pairs).filter(|(_, pair)| pair[1] == UNMATCHED);
        padding.for_each(|(cost, _)| *cost = f64::INFINITY);
    }
    require_costs(&costs, "candidate_costs", shape, &Run::serial()).map(|()| costs)
}
