use super::outcome::Match;
use crate::assignment::{cheapest_map, exact_bytes, require_feasible};
use crate::base::{Matching, Matrix, MatrixRef, Result, Run, StopReason, UNMATCHED, matched_pairs};
use crate::options::{Job, Options};
use crate::problem::{Reduction, linear_value, require_costs};

/// The cheapest assignment for the n×m `costs`, exact in double precision. +infinity forbids a pair.
///
/// By default every node of the smaller side gets its own partner. With a partial matching, only
/// pairs of negative cost are worth making. Entries that a sparse matrix leaves out cost 0.
pub fn linear_assignment<'a>(costs: impl Into<MatrixRef<'a>>, options: &Options) -> Result<Match> {
    let (costs, run) = (costs.into(), Job::LinearAssignment.begin(options)?);
    let (n, m) = costs.shape();
    run.require_memory(
        &format!("a {n}×{m} assignment"),
        20.0 * n as f64 * m as f64 + 300.0 * (n + m) as f64 + exact_bytes(n, m),
    )?;
    let costs = costs.to_dense()?;
    require_costs(&costs, "C", (n, m), &run)?;
    let reduction = Reduction::new(n, m, options.matching, options, &run)?;
    reduction.require_fixed_allowed(&costs)?;
    let partial = reduction.matching == Matching::Partial;
    let mut map = if partial || reduction.swapped || reduction.has_fixed() {
        let ceiling = if partial { 0.0 } else { f64::INFINITY };
        let left = reduction.pair_matrix(|i, j| costs[(i, j)].min(ceiling), &run)?;
        let mut map = cheapest(&left, reduction.matching, &run)?;
        let worthless: Vec<_> = matched_pairs(&map).filter(|&pair| left[pair] >= ceiling).collect();
        worthless.into_iter().for_each(|(i, _)| map[i] = UNMATCHED);
        map
    } else {
        cheapest(&costs, reduction.matching, &run)?
    };
    map = reduction.restore(&map);
    let energy = linear_value(Some(&costs), &map);
    let optimal = run.stop_reason() == StopReason::Converged;
    Ok(Match { lower_bound: optimal.then_some(energy), optimal, ..Match::new(map, energy, &run) })
}

fn cheapest(costs: &Matrix, matching: Matching, run: &Run) -> Result<Vec<u32>> {
    if costs.rows() == 0 || costs.cols() == 0 {
        return Ok(Vec::new());
    }
    if matching != Matching::OneSided {
        return cheapest_map(costs, run);
    }
    require_feasible(costs, matching, run)?;
    let least =
        |row: &[f64]| (0..row.len()).fold(0, |best, j| if row[j] < row[best] { j } else { best });
    Ok((0..costs.rows()).map(|i| least(costs.row(i)) as u32).collect())
}
