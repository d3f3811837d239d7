//! A quadratic energy as a sum of sparse terms, in which each source takes one of its listed pairs.

use std::ops::Range;
use std::sync::Arc;

use super::tuning::SPARSE_ROWS;
use crate::base::{Lists, Result, Run, UNMATCHED, gather, memory};

/// Another pair, and what is gained if a map holds both.
pub type Term = (u32, f64);

/// Nodes that a map leaves out, and that can still be paired off by their labels. So a search need
/// place only the nodes whose edges it keeps.
pub struct Spares {
    /// Of each source, and of each target.
    pub labels: [Vec<u32>; 2],
    /// For each label, what two nodes that have it gain over a source that stays out.
    pub gains: Vec<f64>,
}

impl Spares {
    /// For each label, how many more sources than targets have it.
    pub fn surplus(&self) -> Vec<i32> {
        let mut surplus = vec![0; self.gains.len()];
        self.labels[0].iter().for_each(|&label| surplus[label as usize] += 1);
        self.labels[1].iter().for_each(|&label| surplus[label as usize] -= 1);
        surplus
    }

    /// For each label, what a source and a target that have it are worth as spares: the scarcer
    /// side has the whole gain.
    pub fn prices(&self) -> Vec<[f64; 2]> {
        let price = |(surplus, gain): (i32, &f64)| {
            [-1, 1].map(|side| 0.5 * f64::from(1 + side * surplus.signum()) * gain)
        };
        self.surplus().into_iter().zip(&self.gains).map(price).collect()
    }
}

/// The energy is `constant`, less the gains of a map's pairs and of the terms between them.
pub struct Terms {
    /// The targets of each source's pairs, in order. [`UNMATCHED`] is the way to stay out.
    pub(super) targets: Lists<u32>,
    /// The source, the target and the gain of each pair.
    pub pairs: Vec<(u32, u32, f64)>,
    /// The terms of each pair, in order. Each stands under both its pairs, and its gain is positive.
    pub terms: Lists<Term>,
    /// The targets below this number have room for one source, and the others for any number.
    pub exclusive: usize,
    pub constant: f64,
    pub spares: Option<Arc<Spares>>,
    /// Whether the gains allow for the [`Spares::prices`], as they must if pairs of spares are not
    /// listed: a source that stays out gains its own, and a pair pays that of its target.
    pub is_priced: bool,
}

impl Terms {
    /// The peak bytes of a search on so many pairs and terms.
    pub fn bytes(pairs: f64, terms: f64) -> f64 {
        300.0 * pairs + 150.0 * terms
    }

    /// The pairs of each source, as a target and a gain, with no terms yet.
    pub fn new(
        pairs: Lists<(u32, f64)>,
        exclusive: usize,
        constant: f64,
        run: &Run,
    ) -> Result<Self> {
        let flat = gather(pairs.entries().map(|(i, &(j, gain))| (i, j, gain)), run)?;
        let targets = pairs.unzip(run)?.0;
        Ok(Self {
            targets,
            pairs: flat,
            terms: Lists::default(),
            exclusive,
            constant,
            spares: None,
            is_priced: false,
        })
    }

    pub fn sources(&self) -> usize {
        self.targets.count()
    }

    /// The numbers of the pairs of source `i`.
    #[inline]
    pub fn of(&self, i: usize) -> Range<usize> {
        self.targets.span(i)
    }

    /// The number of a pair, if it is listed.
    #[inline]
    pub fn find(&self, i: usize, j: u32) -> Option<usize> {
        let targets = &self.targets[i];
        // In a full list each target stands at its own number.
        let at = match targets.get(j as usize) == Some(&j) {
            true => j as usize,
            false => targets.binary_search(&j).ok()?,
        };
        Some(self.of(i).start + at)
    }

    /// How many entries the relaxation has at most: for each pair, the sources that its own source has
    /// terms with, times the targets of its terms.
    pub fn entries(&self) -> f64 {
        let mut seen = vec![usize::MAX; self.sources()];
        let of_source = |i: usize| {
            let others = self
                .of(i)
                .flat_map(|pair| &self.terms[pair])
                .map(|term| self.pairs[term.0 as usize].0);
            let rows = others.filter(|&k| std::mem::replace(&mut seen[k as usize], i) != i).count();
            let columns = self.of(i).map(|pair| {
                self.terms[pair].len().min(self.targets[i].len().max(self.exclusive + 1))
            });
            rows as f64 * columns.sum::<usize>() as f64
        };
        (0..self.sources()).map(of_source).sum()
    }

    /// The size of the gains that decide among good maps: that of the largest term, and less where
    /// each source has terms with many others, as their temperatures add up.
    pub fn unit(&self) -> f64 {
        let largest = self.terms.entries().fold(0.0, |most, (_, term)| term.1.max(most));
        let source = |term: &Term| self.pairs[term.0 as usize].0;
        let rows = |pair: usize| self.terms[pair].chunk_by(|x, y| source(x) == source(y)).count();
        let widest = |i: usize| self.of(i).take(4).map(rows).max().unwrap_or(0);
        let rows = (0..self.sources()).map(widest).sum::<usize>() as f64 / self.sources() as f64;
        let largest = largest * (SPARSE_ROWS / rows).min(1.0);
        [largest, self.spread()].into_iter().find(|unit| unit.is_normal()).unwrap_or(1.0)
    }

    /// The most by which two pairs of one source differ in gain.
    pub fn spread(&self) -> f64 {
        let least =
            |i| self.pairs[self.of(i)].iter().fold(f64::MAX, |least, pair| least.min(pair.2));
        (0..self.sources()).map(|i| self.best_gain(i) - least(i)).fold(0.0, f64::max)
    }

    pub fn best_gain(&self, i: usize) -> f64 {
        self.pairs[self.of(i)].iter().fold(f64::MIN, |most, pair| most.max(pair.2))
    }

    /// The same energy on only the pairs that are `kept`.
    pub fn restricted(&self, kept: &[bool], run: &Run) -> Result<Self> {
        let old = gather((0..self.pairs.len()).filter(|&pair| kept[pair]), run)?;
        let mut new = memory::filled(kept.len(), UNMATCHED)?;
        old.iter().zip(0..).for_each(|(&pair, at)| new[pair] = at);
        let listed = || old.iter().map(|&pair| self.pairs[pair]).map(|(i, j, gain)| (i, (j, gain)));
        let pairs = Lists::group(self.sources(), listed, run)?;
        let terms = |pair: usize, terms: &mut Vec<Term>| {
            let left = self.terms[old[pair]].iter().filter(|term| kept[term.0 as usize]);
            terms.extend(left.map(|&(other, gain)| (new[other as usize], gain)));
        };
        let terms = Lists::from_fn(old.len(), terms, run)?;
        Ok(Self {
            terms,
            spares: self.spares.clone(),
            is_priced: self.is_priced,
            ..Self::new(pairs, self.exclusive, self.constant, run)?
        })
    }
}

/// The largest number of which all `values` are whole multiples, or 0. Energies that are sums of
/// them differ by no less.
pub fn grain(values: impl IntoIterator<Item = f64>) -> f64 {
    let (mut grain, mut largest) = (0.0_f64, 0.0_f64);
    let mut seen = Vec::new();
    for value in values.into_iter().map(f64::abs).filter(|value| value.is_normal()) {
        if seen.contains(&value) {
            continue;
        }
        largest = largest.max(value);
        let mut rest = value;
        while rest > 1e-9 * largest {
            (grain, rest) = (rest, (grain - (grain / rest).round() * rest).abs());
        }
        // The remainders carry the rounding of the values, which the value itself does not.
        grain = value / (value / grain).round();
        seen.truncate(15);
        seen.push(value);
        let divides =
            |value: &f64| (value - (value / grain).round() * grain).abs() <= 1e-14 * value;
        if !(grain > 1e-7 * largest && seen.iter().all(divides)) {
            return 0.0;
        }
    }
    grain
}
