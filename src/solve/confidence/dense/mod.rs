//! The probability that each pair of a map between two dense graphs is right.
//!
//! Under the map, each node has a *line* of affinities to the matched nodes. True partners have
//! lines that are far more alike than those of a node and its nearest rivals.

mod lines;
mod rivals;
mod symmetries;

use lines::Lines;
use rivals::{Rivals, rivals};
use symmetries::symmetries;

use super::evidence::{Confidences, beyond_chance, most_are_right, share_among, weigh_signs};
use crate::base::{Matching, Result, Run, UNMATCHED, inverse_map, matched_pairs, quantile};
use crate::geometry::spread_sample;
use crate::problem::{Problem, without_huge_values};
use crate::solve::tuning::{DENSE_WEIGHTS, OUTLYING_LINE};

/// The median of the square of a standard normal variable.
const MEDIAN_SQUARE: f64 = 0.455;

/// The confidences in `map`.
pub fn of_dense(problem: &Problem, map: &[u32], run: &Run) -> Result<Confidences> {
    let ((n, m), pairs) = (problem.shape(), matched_pairs(map).count());
    let fixed = Confidences::of_fixed(&problem.nodes.fixed, map);
    if pairs == matched_pairs(&problem.nodes.fixed).count() {
        return Ok(fixed);
    }
    let [a, b] = without_huge_values(problem, run)?;
    let from = |swapped: bool, map: &[u32]| {
        let graphs = if swapped { [&*b, &*a] } else { [&*a, &*b] };
        of_lines(&Lines::new(problem, graphs, (map, swapped), run)?, run)
    };
    // Rivals are looked for on each side that has nodes to spare.
    let spares_sources = pairs < n && problem.nodes.matching != Matching::OneSided;
    let mut found = Vec::new();
    if pairs < m || !spares_sources {
        found.push(from(false, map)?);
    }
    if spares_sources {
        let back = from(true, &inverse_map(map, m))?;
        let of_source = |&j: &u32| if j == UNMATCHED { 0.0 } else { back.nodes[j as usize] };
        found.push(Confidences { nodes: map.iter().map(of_source).collect(), ..back });
    }
    Ok(found.into_iter().reduce(Confidences::least).unwrap_or(fixed))
}

fn of_lines(lines: &Lines, run: &Run) -> Result<Confidences> {
    let (rivals, mut nodes) = (rivals(lines, run)?, vec![0.0; lines.sources()]);
    let (fits, noise) = (fits(lines, &rivals), noise(lines, &rivals));
    let among_near = |(own, fit): (&Rivals, &f64)| {
        let leads = own.gains.iter().map(|&(gain, count)| gain.max(0.0) / noise - count.ln());
        fit * share_among(leads)
    };
    let near: Vec<f64> = rivals.iter().zip(&fits).map(among_near).collect();
    let open = || (0..near.len()).filter(|&t| !lines.is_fixed(t));
    let (fit, most) =
        (most_are_right(open().map(|t| fits[t])), most_are_right(open().map(|t| near[t])));
    let misfits: Vec<f64> = rivals.iter().map(|own| own.misfit).collect();
    // Where the map is no better than chance, any other is as good, and that is counted already.
    let (shares, whole_share) = match most < 0.1 {
        true => (vec![1.0; near.len()], 1.0),
        false => symmetries(lines, &misfits, noise, run)?,
    };
    for (t, &[i, _]) in lines.pairs.iter().enumerate() {
        nodes[i] = if lines.is_fixed(t) { 1.0 } else { near[t] * shares[t] };
    }
    Ok(Confidences { nodes, whole: most * whole_share, fit })
}

/// For each pair, the probability that its source belongs there or where it fits as well.
///
/// The number of targets within a misfit r grows as a power of r, which the nearest rivals show.
/// So it is known how few would come as near as the partner by chance.
fn fits(lines: &Lines, rivals: &[Rivals]) -> Vec<f64> {
    let (mut count, mut logs) = (1.0, 1.0);
    for (farthest, nearer) in rivals.iter().filter_map(|own| own.misfits.split_last()) {
        count += nearer.len() as f64;
        logs += nearer.iter().map(|misfit| (farthest / misfit).ln()).sum::<f64>();
    }
    let power = count / logs;
    let surprise = |own: &Rivals| {
        let margin = own.misfits.last().map_or(f64::INFINITY, |far| (far / own.misfit).ln());
        let expected = own.misfits.len().max(1) as f64 * own.allowed_share;
        (power * margin - expected.ln()).clamp(-20.0, 20.0).asinh()
    };
    let (surprises, pairs): (Vec<f64>, _) = (rivals.iter().map(surprise).collect(), rivals.len());
    let usual = surprises.iter().sum::<f64>() / pairs as f64;
    // With more dimensions, fewer nodes and more targets to spare, a search finds more agreement
    // in noise.
    let spare =
        if lines.is_exclusive() { 1.0 - pairs as f64 / lines.target.nodes() as f64 } else { 1.0 };
    let signs = |&own: &f64| [1.0, own, usual, power.ln(), (pairs as f64).sqrt().recip(), spare];
    let possible = beyond_chance(most_evidence(lines, rivals));
    let median = quantile(&mut Vec::from_iter(rivals.iter().map(|own| own.misfit)), 0.5);
    let fit = |(surprise, own): (&f64, &Rivals)| {
        let (times, doubt) = OUTLYING_LINE;
        let excess = (own.misfit / (times * median.unwrap_or(own.misfit))).ln().clamp(0.0, 1.0);
        possible * beyond_chance(weigh_signs(signs(surprise), DENSE_WEIGHTS) - doubt * excess)
    };
    surprises.iter().zip(rivals).map(fit).collect()
}

/// The evidence that even an exact copy would be. A small graph of zeros and ones has copies in any
/// large one.
fn most_evidence(lines: &Lines, rivals: &[Rivals]) -> f64 {
    let few = &spread_sample(&lines.pairs, 32);
    let row = |&[i, _]: &[usize; 2]| {
        lines
            .pairs
            .iter()
            .filter(move |other| other[0] != i)
            .map(move |other| lines.source.at(i, other[0]).to_bits())
    };
    let mut entries: Vec<u32> = few.iter().flat_map(row).collect();
    entries.sort_unstable();
    let shares =
        entries.chunk_by(|x, y| x == y).map(|equal| equal.len() as f64 / entries.len() as f64);
    let entropy: f64 = shares.map(|share| -share * share.ln()).sum();
    let (pairs, targets) = (rivals.len(), lines.target.nodes());
    let taken = |earlier: usize| if lines.is_exclusive() { earlier } else { 0 };
    let choices = |(t, own): (usize, &Rivals)| {
        ((targets - taken(t)) as f64 * own.allowed_share).max(1.0).ln()
    };
    let maps: f64 = rivals.iter().enumerate().map(choices).sum();
    entropy * (pairs * (pairs - 1) * lines.halves / 2) as f64 - maps
}

/// The variance with which noise moves a line toward that of a rival.
fn noise(lines: &Lines, rivals: &[Rivals]) -> f64 {
    let median = |value: fn(&Rivals) -> f64| {
        quantile(&mut Vec::from_iter(rivals.iter().map(value)), 0.5).unwrap_or(0.0)
    };
    let of_one_entry = median(|own| own.misfit) / rivals.len() as f64;
    (median(|own| own.drift) / MEDIAN_SQUARE).max(of_one_entry).max(lines.rounding())
}
