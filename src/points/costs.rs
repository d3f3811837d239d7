//! From descriptor costs in any unit to how likely each pair is before geometry is looked at.
//!
//! Only the order of a point's costs counts. Half of its probability is spread evenly, so that
//! useless descriptors do little harm, and the other half falls with the square of the rank. The
//! cost of a pair is the log of how many times less likely it is than under an even spread.

use std::borrow::Cow;

use super::descriptors::Descriptors;
use super::tuning::{PENALTY, RANKED, SHORTLIST};
use crate::base::{Matrix, Result, Run, SparseMatrix, UNMATCHED, invalid, memory};
use crate::options::{Candidates, Options};
use crate::problem::partial::PairCosts;
use crate::problem::{Listing, listings};

/// What becomes of finite costs that dwarf the others, as 1e9 does.
#[derive(Clone, Copy, PartialEq)]
pub enum Penalties {
    /// They forbid their pairs, as +infinity does.
    Forbid,
    /// They come last in their point's order.
    Rank,
}

/// How unlikely each pair is.
pub struct PointCosts {
    pub all: PairCosts<'static>,
    /// If all pairs have costs, each point's likeliest few.
    pub likeliest: Option<PairCosts<'static>>,
}

impl PointCosts {
    /// From the options that hold candidates, costs and descriptors.
    pub fn new(
        shape: (usize, usize),
        options: &Options,
        penalties: Penalties,
        run: &Run,
    ) -> Result<Self> {
        let (descriptors, linear) = (Descriptors::new(shape, options)?, options.linear.as_deref());
        if options.candidate_costs.is_some() && (descriptors.is_some() || linear.is_some()) {
            return Err(invalid!("candidate_costs cannot be given beside linear or descriptors"));
        }
        let given = linear.or(options.candidate_costs.as_deref());
        let given = given.filter(|_| penalties == Penalties::Forbid);
        let limit = given.map_or(f64::INFINITY, |costs| least_penalty(costs.values()));
        if options.candidates.is_some() || options.candidate_costs.is_some() {
            let described =
                |i, j| descriptors.as_ref().map(|descriptors| descriptors.distance(i, j));
            let cost_of =
                |i, j| linear.map(|linear| linear[(i, j)]).or(described(i, j)).unwrap_or(0.0);
            let mut entries = candidates(shape, options, cost_of)?;
            entries.retain(|entry| entry.2 < limit);
            return Ok(Self { all: listed(entries, shape, run)?, likeliest: None });
        }
        let mut costs = match (linear, descriptors) {
            (Some(linear), _) => {
                linear.map(|cost| if cost < limit { cost } else { f64::INFINITY })?
            }
            (None, Some(descriptors)) => descriptors.distances(shape, run)?,
            (None, None) => return Ok(Self { all: PairCosts::Free, likeliest: None }),
        };
        let (n, m) = shape;
        let allowed = costs.values().iter().filter(|cost| cost.is_finite()).count();
        if 4 * allowed < n * m {
            let all = listed(cheapest(&costs, m, run)?, shape, run)?;
            return Ok(Self { all, likeliest: None });
        }
        let shortlist = || listed(cheapest(&costs, SHORTLIST, run)?, shape, run);
        let likeliest = (m > 4 * SHORTLIST).then(shortlist).transpose()?;
        let mut room = Vec::new();
        (0..n).try_for_each(|i| run.check_at(i).map(|()| rank(costs.row_mut(i), &mut room)))?;
        Ok(Self { all: PairCosts::Dense(Cow::Owned(costs)), likeliest })
    }
}

/// The least of the costs that dwarf all lesser ones, or +infinity.
fn least_penalty(costs: &[f64]) -> f64 {
    let mut floor = PENALTY.0;
    // Each pass moves past the costs that are too near the ordinary ones to be penalties.
    while floor < f64::INFINITY {
        let (mut ordinary, mut next) = (None::<f64>, f64::INFINITY);
        for &cost in costs {
            match cost < floor {
                true => ordinary = Some(ordinary.unwrap_or(0.0).max(cost)),
                false => next = next.min(cost),
            }
        }
        if ordinary.is_some_and(|ordinary| next >= PENALTY.1 * ordinary) {
            return next;
        }
        floor = next * PENALTY.1;
    }
    f64::INFINITY
}

/// Up to `count` of the least finite entries of each row.
fn cheapest(costs: &Matrix, count: usize, run: &Run) -> Result<Vec<Listing>> {
    let (mut entries, mut row) = (Vec::new(), Vec::new());
    for i in 0..costs.rows() {
        run.check_at(i)?;
        row.extend(costs.row(i).iter().zip(0..).map(|(&cost, j)| (i as u32, j, cost)));
        row.retain(|entry| entry.2.is_finite());
        if row.len() > count {
            row.select_nth_unstable_by(count, |x, y| x.2.total_cmp(&y.2));
            row.truncate(count);
        }
        memory::reserve(&mut entries, row.len())?;
        entries.append(&mut row);
    }
    Ok(entries)
}

fn listed(
    mut entries: Vec<Listing>,
    (n, m): (usize, usize),
    run: &Run,
) -> Result<PairCosts<'static>> {
    let (mut costs, mut room) = (Vec::new(), Vec::new());
    for (step, row) in entries.chunk_by_mut(|x, y| x.0 == y.0).enumerate() {
        run.check_at(step)?;
        costs.extend(row.iter().map(|entry| entry.2));
        rank(&mut costs, &mut room);
        row.iter_mut().zip(costs.drain(..)).for_each(|(entry, cost)| entry.2 = cost);
    }
    SparseMatrix::from_entries(n, m, entries).map(PairCosts::Listed)
}

/// Replaces one point's finite costs as the module describes. `best` is room to work in.
fn rank(costs: &mut [f64], best: &mut Vec<f64>) {
    best.clear();
    best.extend(costs.iter().filter(|cost| cost.is_finite()));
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
        *cost = -(0.5 + 0.5 * share).ln();
    }
}

/// The option `candidates` with its costs. A search for the two nearest gives what looks like pairs.
fn candidates(
    (n, m): (usize, usize),
    options: &Options,
    cost_of: impl Fn(usize, usize) -> f64,
) -> Result<Vec<Listing>> {
    let costs = options.candidate_costs.as_deref();
    match &options.candidates {
        Some(Candidates::Pairs(rows)) if is_table(rows, n, costs) => {
            let table = Matrix::from_vec(n, 2, rows.as_flattened().to_vec())?;
            listings((n, m), (&Candidates::Nearest(table), costs), cost_of)
        }
        given => listings((n, m), (given.as_ref().unwrap_or(&Vec::new().into()), costs), cost_of),
    }
}

/// Whether n×2 indices are two targets for each source. Their costs tell, or else their padding.
fn is_table(rows: &[[u32; 2]], n: usize, costs: Option<&Matrix>) -> bool {
    let is_padded = || rows.as_flattened().contains(&UNMATCHED);
    let starts_with_sources = || rows.iter().zip(0..).all(|(row, i)| row[0] == i);
    rows.len() == n
        && match costs {
            Some(costs) => costs.values().len() == 2 * n,
            None => is_padded() && !starts_with_sources(),
        }
}
