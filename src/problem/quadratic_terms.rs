//! A quadratic energy of any signs as sparse [`Terms`], whose gains are positive.

use super::terms::{Term, Terms};
use crate::base::{Lists, Matching, Matrix, Result, Run, UNMATCHED};

/// Two pairs, each a source and a target, and what a map pays if it holds both.
pub type PairedCost = ([u32; 2], [u32; 2], f64);

/// The energy `constant`, plus `linear`, plus the `costs` between pairs of different sources. The
/// target after the last stands for none.
///
/// Every map pays one of the costs between two sources, so the highest goes to the constant and the
/// others become gains. If those, times the rows of their stars, are more than `most_work`, positive costs are left out instead:
/// the terms' energy is then no higher than the true one, which is all that a bound needs.
pub fn quadratic_terms<I: Iterator<Item = PairedCost>>(
    (constant, linear): (f64, &Matrix),
    costs: impl Fn() -> I,
    matching: Matching,
    most_work: f64,
    run: &Run,
) -> Result<Terms> {
    let (n, m) = (linear.rows(), linear.cols());
    let exclusive = if matching == Matching::OneSided { 0 } else { m };
    let none = if costs().any(|cost| cost.2 > 0.0) { m as u32 } else { UNMATCHED };
    let pairs = |i: usize, pairs: &mut Vec<(u32, f64)>| {
        pairs.extend(
            (0..).zip(linear.row(i)).filter(|pair| pair.1.is_finite()).map(|(j, &cost)| (j, -cost)),
        );
        pairs.extend((matching == Matching::Partial).then_some((none, 0.0)));
    };
    let terms = Terms::new(Lists::from_fn(n, pairs, run)?, exclusive, constant, run)?;
    let clash = |j: u32, l: u32| j == l && (j as usize) < exclusive;
    let both_ways = |([i, j], [k, l], cost): PairedCost| {
        let (first, second) =
            (terms.find(i as usize, j)? as u32, terms.find(k as usize, l)? as u32);
        (i != k && !clash(j, l)).then_some([(first, (second, cost)), (second, (first, cost))])
    };
    let listed = Lists::group(terms.pairs.len(), || costs().filter_map(both_ways).flatten(), run)?;
    let listed = listed.merged_by(|term| term.0, |sum, more| sum.1 += more.1, run)?;

    let source = |term: &Term| terms.pairs[term.0 as usize].0;
    let highest = |i: usize, highest: &mut Vec<(u32, f64)>| {
        let all = terms.of(i).flat_map(|pair| &listed[pair]);
        highest.extend(all.filter(|term| term.1 > 0.0).map(|term| (source(term), term.1)));
        highest.sort_unstable_by(|x, y| x.0.cmp(&y.0).then(y.1.total_cmp(&x.1)));
        highest.dedup_by_key(|entry| entry.0);
    };
    let mut ceilings = Lists::from_fn(n, highest, run)?;
    let table = |(i, &(k, _)): (u32, &(u32, f64))| {
        let [ours, theirs] = [i, k].map(|source| terms.of(source as usize).len() as f64);
        ours * theirs * ceilings[i as usize].len() as f64
    };
    if ceilings.entries().map(table).sum::<f64>() > most_work {
        ceilings = Lists::from_fn(n, |_, _| (), run)?;
    }
    let mut row = vec![0.0; terms.pairs.len()];
    let gains = |pair: usize, gains: &mut Vec<Term>| {
        let (i, j, _) = terms.pairs[pair];
        listed[pair].iter().for_each(|&(other, cost)| row[other as usize] = cost);
        for &(k, ceiling) in &ceilings[i as usize] {
            let others = terms.of(k as usize).filter(|&other| !clash(j, terms.pairs[other].1));
            gains.extend(
                others.map(|other| (other as u32, ceiling - std::mem::take(&mut row[other]))),
            );
        }
        gains.extend(
            listed[pair]
                .iter()
                .map(|&(other, _)| (other, -std::mem::take(&mut row[other as usize]))),
        );
        gains.retain(|term| term.1 > 0.0);
        gains.sort_unstable_by_key(|term| term.0);
    };
    let gains = Lists::from_fn(terms.pairs.len(), gains, run)?;
    let constant = constant + 0.5 * ceilings.entries().map(|(_, entry)| entry.1).sum::<f64>();
    Ok(Terms { terms: gains, constant, ..terms })
}
