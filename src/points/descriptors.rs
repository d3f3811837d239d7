//! From descriptor costs in any unit to how likely each pair is before geometry is looked at.
//!
//! Only the order of a point's costs counts. Half of its probability is spread evenly, so that
//! useless descriptors do little harm, and the other half falls with the square of the rank. The
//! cost of a pair is the log of how many times less likely it is than under an even spread.

use std::borrow::Cow;

use super::cloud::distance;
use crate::base::{Matrix, Result, Run, SparseMatrix, invalid, memory};
use crate::descent::require_costs;
use crate::energy::{PairCosts, shrink_for};
use crate::options::Options;

/// The best targets of a point that are told apart.
const RANKED: usize = 8;
/// The best targets of a point among which seeds are looked for first.
const SHORTLIST: usize = 5;
/// What the whole range of the costs adds, which decides between points that want one target.
const TIE_BREAK: f64 = 0.05;

/// The cost of every allowed pair and, if that is all pairs, of the likeliest few.
pub fn pair_costs(
    (n, m): (usize, usize),
    options: &Options,
    run: &Run,
) -> Result<(PairCosts<'static>, Option<PairCosts<'static>>)> {
    let dense = dense_costs((n, m), options, run)?;
    if options.candidates.is_some() || options.candidate_costs.is_some() {
        return Ok((listed(candidates((n, m), dense.as_deref(), options)?, (n, m), run)?, None));
    }
    let Some(dense) = dense else { return Ok((PairCosts::Free, None)) };
    let (mut costs, mut best) = (dense.try_clone()?, Vec::new());
    let mut allowed = 0;
    for i in 0..n {
        run.check_at(i)?;
        let mut row: Vec<_> =
            dense.row(i).iter().zip(0..).map(|(&c, j)| (i as u32, j, c)).collect();
        row.retain(|entry| entry.2.is_finite());
        allowed += row.len();
        if row.len() > SHORTLIST {
            row.select_nth_unstable_by(SHORTLIST, |x, y| x.2.total_cmp(&y.2));
        }
        best.extend(row.into_iter().take(SHORTLIST));
    }
    if 4 * allowed < n * m {
        let mut entries = memory::with_capacity(allowed)?;
        let all = (0..n * m).map(|at| ((at / m) as u32, (at % m) as u32, dense.values()[at]));
        entries.extend(all.filter(|entry| entry.2.is_finite()));
        return Ok((listed(entries, (n, m), run)?, None));
    }
    let range = range_of(dense.values().iter().copied());
    (0..n).try_for_each(|i| run.check_at(i).map(|()| rank(costs.row_mut(i), range)))?;
    let shortlist = (m > 4 * SHORTLIST).then(|| listed(best, (n, m), run)).transpose()?;
    Ok((PairCosts::Dense(Cow::Owned(costs)), shortlist))
}

/// The option `linear`, or the distances between the descriptors.
fn dense_costs<'a>(
    (n, m): (usize, usize),
    options: &'a Options,
    run: &Run,
) -> Result<Option<Cow<'a, Matrix>>> {
    let (source, target) = match (&options.source_descriptors, &options.target_descriptors) {
        (None, None) => return Ok(options.linear.as_deref().map(Cow::Borrowed)),
        (Some(source), Some(target)) if options.linear.is_none() => (source, target),
        (Some(_), Some(_)) => return Err(invalid!("give either linear or descriptors, not both")),
        _ => {
            return Err(invalid!(
                "source_descriptors and target_descriptors must be given together"
            ));
        }
    };
    for (name, rows, count) in
        [("source_descriptors", source, n), ("target_descriptors", target, m)]
    {
        if rows.rows() != count {
            return Err(invalid!("{name} has {} rows, but there are {count} points", rows.rows()));
        }
        rows.require_finite(name)?;
    }
    if source.cols() != target.cols() && n > 0 && m > 0 {
        let (here, there) = (source.cols(), target.cols());
        return Err(invalid!(
            "source_descriptors has {here} columns, and target_descriptors {there}"
        ));
    }
    let all = source.values().iter().chain(target.values());
    let shrink = shrink_for(all.fold(0.0, |most, x| x.abs().max(most)));
    let (source, target) = (source.map(|x| x * shrink)?, target.map(|x| x * shrink)?);
    let mut costs = Matrix::zeros(n, m)?;
    let mut rows: Vec<_> = costs.values_mut().chunks_mut(m.max(1)).collect();
    run.try_for_each(&mut rows, |i, row| {
        fill_distances(source.row(i), &target, row);
        Ok(())
    })?;
    Ok(Some(Cow::Owned(costs)))
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn fill_distances(from: &[f64], to: &Matrix, distances: &mut [f64]) {
    for (j, entry) in distances.iter_mut().enumerate() {
        *entry = distance(from, to.row(j));
    }
}

/// The allowed candidates with their costs, in order, each once.
fn candidates(
    (n, m): (usize, usize),
    dense: Option<&Matrix>,
    options: &Options,
) -> Result<Vec<(u32, u32, f64)>> {
    let pairs = options.candidates.as_deref().unwrap_or_default();
    let count = pairs.len();
    if let Some(costs) = &options.candidate_costs {
        if dense.is_some() {
            return Err(invalid!("candidate_costs cannot be given beside linear or descriptors"));
        }
        let is_list = costs.values().len() == count;
        let shape = if is_list { (costs.rows(), costs.cols()) } else { (count, 1) };
        require_costs(costs, "candidate_costs", shape)?;
    }
    let mut entries = memory::with_capacity(count)?;
    for (at, &[i, j]) in pairs.iter().enumerate() {
        if i as usize >= n || j as usize >= m {
            return Err(
                invalid!("candidate ({i}, {j}) is out of range for {n} and {m} points"; i, j),
            );
        }
        let listed = options.candidate_costs.as_ref().map(|costs| costs.values()[at]);
        entries.push((i, j, listed.or(dense.map(|c| c[(i as usize, j as usize)])).unwrap_or(0.0)));
    }
    entries.retain(|entry| entry.2.is_finite());
    entries.sort_unstable_by(|x, y| (x.0, x.1).cmp(&(y.0, y.1)).then(x.2.total_cmp(&y.2)));
    entries.dedup_by_key(|entry| (entry.0, entry.1));
    Ok(entries)
}

fn listed(
    mut entries: Vec<(u32, u32, f64)>,
    (n, m): (usize, usize),
    run: &Run,
) -> Result<PairCosts<'static>> {
    let range = range_of(entries.iter().map(|entry| entry.2));
    for (step, row) in entries.chunk_by_mut(|x, y| x.0 == y.0).enumerate() {
        run.check_at(step)?;
        let mut costs: Vec<f64> = row.iter().map(|entry| entry.2).collect();
        rank(&mut costs, range);
        row.iter_mut().zip(costs).for_each(|(entry, cost)| entry.2 = cost);
    }
    SparseMatrix::from_entries(n, m, entries).map(PairCosts::Listed)
}

/// The least finite cost and half the way to the greatest, which cannot overflow.
fn range_of(costs: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let finite = costs.filter(|cost| cost.is_finite());
    let least = finite.clone().fold(f64::INFINITY, f64::min);
    (least, finite.fold(f64::MIN_POSITIVE, |most, cost| most.max(0.5 * cost - 0.5 * least)))
}

/// Replaces one point's finite costs as the module describes.
fn rank(costs: &mut [f64], (least, half_range): (f64, f64)) {
    let mut best: Vec<f64> = costs.iter().copied().filter(|cost| cost.is_finite()).collect();
    let count = best.len();
    if count > RANKED {
        best.select_nth_unstable_by(RANKED, f64::total_cmp);
        best.truncate(RANKED);
    }
    let last = best.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let weight = |cost: f64| match cost <= last {
        true => (1.0 + best.iter().filter(|&&other| other < cost).count() as f64).powi(-2),
        false => 0.0,
    };
    let total: f64 = costs.iter().map(|&cost| weight(cost)).sum();
    for cost in costs.iter_mut().filter(|cost| cost.is_finite()) {
        let share = count as f64 * weight(*cost) / total;
        let unlikely = if share > 0.0 { -(0.5 + 0.5 * share).ln() } else { std::f64::consts::LN_2 };
        *cost = unlikely + TIE_BREAK * (0.5 * *cost - 0.5 * least) / half_range;
    }
}
