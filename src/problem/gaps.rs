//! A few huge values, such as 1e9 for "no path", hide the rest from any sum that holds both. So
//! where the magnitudes of the input have a wide gap, a job searches first with the gap narrowed,
//! last on the input itself, and keeps the map of lowest true energy.

use super::energy::largest_magnitude;
use crate::base::{Error, Result, Run, or_if_stopped};

const OCTAVES: usize = 2048;
/// The lines of a matrix whose entries are all counted. Of the others, only the largest is noted.
const SAMPLED_LINES: usize = 64;

/// The octaves that the entries of some matrices lie in.
#[derive(Clone)]
pub struct Magnitudes {
    /// From the `lowest` octave that holds an entry other than 0: about how many a line has in each.
    per_line: Vec<Option<f64>>,
    lowest: usize,
}

fn octave(value: f64) -> usize {
    (value.abs().to_bits() >> 52) as usize
}

impl Magnitudes {
    /// Of `count` lines, each in two pieces.
    pub fn new<'a>(
        count: usize,
        line: impl Fn(usize) -> [&'a [f64]; 2],
        run: &Run,
    ) -> Result<Self> {
        let mut magnitudes = Self { per_line: Vec::with_capacity(32), lowest: 0 };
        let stride = count.div_ceil(SAMPLED_LINES).max(1);
        for at in 0..count {
            run.check_at(at)?;
            for piece in line(at) {
                magnitudes.add(largest_magnitude(piece), 0.0);
                if at % stride == 0 {
                    let share = stride as f64 / count as f64;
                    piece.iter().for_each(|&value| magnitudes.add(value, share));
                }
            }
        }
        Ok(magnitudes)
    }

    #[inline]
    pub fn add(&mut self, value: f64, per_line: f64) {
        if octave(value) > 0 {
            *self.entry(octave(value)).get_or_insert(0.0) += per_line;
        }
    }

    #[inline]
    fn entry(&mut self, octave: usize) -> &mut Option<f64> {
        if octave.wrapping_sub(self.lowest) >= self.per_line.len() {
            self.reach(octave);
        }
        &mut self.per_line[octave - self.lowest]
    }

    fn reach(&mut self, octave: usize) {
        let below = if self.per_line.is_empty() { 0 } else { self.lowest.saturating_sub(octave) };
        if self.per_line.is_empty() || below > 0 {
            self.lowest = octave;
        }
        self.per_line.splice(..0, std::iter::repeat_n(None, below));
        self.per_line.resize(self.per_line.len().max(octave + 1 - self.lowest), None);
    }

    pub fn joined(&self, other: &Self) -> Self {
        let mut both = self.clone();
        for (octave, count) in other.used() {
            let own = both.entry(octave);
            *own = Some(own.unwrap_or(0.0).max(count));
        }
        both
    }

    /// Whether all entries lie over `width` octaves below `value`.
    pub fn is_far_below(&self, value: f64, width: usize) -> bool {
        self.used().last().is_some_and(|(top, _)| octave(value) > top + width)
    }

    /// The octaves in use, without that of 0.
    fn used(&self) -> impl Iterator<Item = (usize, f64)> {
        (self.lowest..).zip(&self.per_line).filter_map(|(octave, count)| Some((octave, (*count)?)))
    }

    /// The map that narrows every gap to `width` octaves, if that gains more than one. A gap over
    /// just a few tiny entries does not count.
    pub fn narrowing(&self, width: usize) -> Narrowing {
        let mut octaves = Vec::new();
        let (mut last, mut below, mut is_needed) = (0, 0.0, false);
        for (next, count) in self.used() {
            if below >= 0.5 && next > last + width + 1 {
                octaves.extend(octaves.len()..OCTAVES);
                let landing = octaves[last] + width;
                for (own, new) in octaves.iter_mut().enumerate().skip(last + width) {
                    *new = landing + own.saturating_sub(next);
                }
                is_needed = true;
            }
            (last, below) = (next, below + count);
        }
        Narrowing { octaves, is_needed }
    }
}

/// Scales the values above each gap down by a power of two, and leaves those below it alone.
pub struct Narrowing {
    /// Where each octave goes. Empty if all stay.
    octaves: Vec<usize>,
    pub is_needed: bool,
}

impl Narrowing {
    pub fn apply(&self, value: f64) -> f64 {
        let fall = self.octaves.get(octave(value)).map_or(0, |new| octave(value) - new);
        f64::from_bits(value.to_bits() - ((fall as u64) << 52))
    }
}

/// A sum in twice double precision, in which huge terms leave room for small ones.
#[derive(Clone, Copy, Default)]
pub struct LongSum(f64, f64);

impl LongSum {
    pub fn plus(self, terms: impl Iterator<Item = f64>) -> Self {
        terms.fold(self, |Self(high, low), term| {
            let sum = high + term;
            let absorbed = sum - high;
            Self(sum, low + ((high - (sum - absorbed)) + (term - absorbed)))
        })
    }

    pub fn total(self) -> f64 {
        if self.0.is_finite() { self.0 + self.1 } else { self.0 }
    }

    pub fn is_below(self, other: Self) -> bool {
        (self.0 - other.0) + (self.1 - other.1) < 0.0
            || (self.0.is_finite() && other.0.is_infinite())
    }
}

/// The map of least `energy` among the caller's valid start and the results of a `search` at each
/// of `widths`, and then at `None`. Each search is given the best map so far.
pub fn best_at_any_width(
    widths: &[usize],
    valid_start: Option<Vec<u32>>,
    search: impl Fn(Option<usize>, Option<&[u32]>, &Run) -> Result<Vec<u32>>,
    energy: impl Fn(&[u32]) -> LongSum,
    run: &Run,
) -> Result<Vec<u32>> {
    if widths.is_empty() {
        return search(None, None, run);
    }
    let (mut best, share) = (valid_start, 1.0 / (widths.len() + 1) as f64);
    for (at, width) in widths.iter().copied().map(Some).chain([None]).enumerate() {
        let part = run.part(at as f64 * share, (at + 1) as f64 * share);
        let found = or_if_stopped(search(width, best.as_deref(), &part), best.clone())?;
        best = best.filter(|best| !energy(&found).is_below(energy(best))).or(Some(found));
        if run.check().is_err() {
            break;
        }
    }
    best.ok_or(Error::Stopped(run.stop_reason()))
}
