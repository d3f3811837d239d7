//! The targets that each source could have had instead, with the rest of the map unchanged.

use super::lines::{Lines, Side};
use crate::base::vector::dot;
use crate::base::{Factor, Order, Result, Run, multiply};
use crate::solve::tuning::RIVALS;

/// The sources whose distances to all targets are held at once.
const BAND: usize = 64;

/// How one pair stands against the targets whose lines are nearest to its source's.
#[derive(Default)]
pub struct Rivals {
    /// Of its own lines. Positive.
    pub misfit: f64,
    /// Of the rivals that can be told from the partner, in rising order.
    pub misfits: Vec<f64>,
    /// What taking each rival would add to the energy, and how many targets it stands for.
    pub gains: Vec<(f64, f64)>,
    /// The square of how far the source's line lies from its partner's toward the nearest rival's.
    pub drift: f64,
    /// The share of all targets that the source may have.
    pub allowed_share: f64,
}

/// Those of each pair.
pub fn rivals(lines: &Lines, run: &Run) -> Result<Vec<Rivals>> {
    let (source, target) = (&lines.source.hashed, &lines.target.hashed);
    let squares: Vec<f32> = (0..target.rows()).map(|j| dot(target.row(j), target.row(j))).collect();
    let bands = run.try_map(lines.pairs.len().div_ceil(BAND), |band| {
        let pairs = band * BAND..lines.pairs.len().min((band + 1) * BAND);
        let rows =
            Vec::from_iter(pairs.clone().flat_map(|t| source.row(lines.pairs[t][0])).copied());
        let products =
            multiply(Factor::new(&rows, pairs.len(), source.cols()), target.t(), &Run::serial())?;
        let mut distances = vec![0.0; squares.len()];
        let of_pair = |(row, pair)| {
            for ((distance, square), product) in
                distances.iter_mut().zip(&squares).zip(products.row(row))
            {
                *distance = square - 2.0 * product;
            }
            of_pair(lines, pair, &distances)
        };
        Ok(Vec::from_iter(pairs.enumerate().map(of_pair)))
    })?;
    Ok(bands.into_iter().flatten().collect())
}

/// `distances` are the rough ones to all targets, less a constant.
fn of_pair(lines: &Lines, pair: usize, distances: &[f32]) -> Rivals {
    let ([i, j], rounding) = (lines.pairs[pair], lines.rounding());
    let (ours, theirs) = (&lines.source.lines, &lines.target.lines);
    let apart = |x: &[f32], l: usize| {
        lines.misfit([x, theirs.row(l)], [pair, lines.holder(l).unwrap_or(pair)])
    };
    let misfit = lines.misfit([ours.row(i), theirs.row(j)], [pair; 2]);

    let of_all = nearest(distances, |l| l != j);
    let mut measured: Vec<(f64, usize)> =
        of_all.iter().map(|&l| (apart(ours.row(i), l), l)).collect();
    measured.sort_rising(|x| x.0);
    let distinct = &measured[measured.partition_point(|rival| rival.0 <= rounding)..];
    let drift = distinct.first().map_or(0.0, |&(to_rival, l)| {
        let between = apart(theirs.row(j), l);
        (misfit + between - to_rival).powi(2) / (4.0 * between + rounding)
    });

    let choices = (0..distances.len()).filter(|&l| lines.allows(i, l)).count();
    let is_open = |l: usize| l != j && lines.allows(i, l);
    let open = if choices == distances.len() { of_all } else { nearest(distances, is_open) };
    let mut gains: Vec<(f64, f64)> = open.iter().map(|&l| (gain(lines, pair, l), 1.0)).collect();
    // There may be more twins than the list holds.
    let is_tied =
        |l: &usize| distances[*l] - distances[j] <= 1e-5 * distances[j].abs() && is_open(*l);
    if gains.len() == RIVALS && gains.iter().all(|gain| gain.0.abs() <= rounding) {
        gains = vec![(0.0, (0..distances.len()).filter(is_tied).count().max(RIVALS) as f64)];
    }
    Rivals {
        misfit: misfit.max(rounding * 1e-3),
        misfits: distinct.iter().map(|rival| rival.0).collect(),
        gains,
        drift,
        allowed_share: choices.max(1) as f64 / distances.len() as f64,
    }
}

/// The [`RIVALS`] columns of least distance among those that are wanted.
fn nearest(distances: &[f32], is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut found, mut limit) = (Vec::with_capacity(RIVALS + 1), f32::INFINITY);
    for (l, &distance) in distances.iter().enumerate() {
        if distance < limit && is_wanted(l) {
            found.insert(found.partition_point(|&other| distances[other] <= distance), l);
            found.truncate(RIVALS);
            limit = found.get(RIVALS - 1).map_or(limit, |&last| distances[last]);
        }
    }
    found
}

/// By how much the energy rises if the source of `pair` takes target `l`, and whoever has that
/// gets the other in exchange.
fn gain(lines: &Lines, pair: usize, l: usize) -> f64 {
    let ([i, j], holder) = (lines.pairs[pair], lines.holder(l).filter(|_| lines.is_exclusive()));
    let cost = |i: usize, j: usize| {
        let both = [lines.source.lines.row(i), lines.target.lines.row(j)];
        lines.misfit(both, [pair, holder.unwrap_or(pair)])
    };
    let moved = |i, from, to| {
        (cost(i, to) - cost(i, from)) + (lines.own_cost(i, to) - lines.own_cost(i, from))
    };
    let Some([k, _]) = holder.map(|holder| lines.pairs[holder]) else { return moved(i, j, l) };
    let skew = |side: &Side, i, k| f64::from(side.at(i, k) - side.at(k, i));
    moved(i, j, l) + moved(k, l, j) + 2.0 * skew(&lines.source, i, k) * skew(&lines.target, j, l)
}
