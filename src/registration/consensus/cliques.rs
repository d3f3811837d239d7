//! Cliques of candidate pairs that agree with each other in their distances, among very many that
//! do not. One pair is the anchor. Few of the others agree with it, and among those few the true
//! ones stand out, so an anchor costs little more than one pass over the candidates.

use std::ops::Range;

use super::tuning::MOST_MEMBERS;
use crate::base::vector::places_where;
use crate::geometry::{Point, spread_sample};
use crate::registration::models::Motion;

/// Pairs that a clique is built around, after its anchor.
const PIVOTS: usize = 2;
/// The bins of a ratio of squared distances in each factor of 2, as a number of bits, and the
/// factors of 2 that are covered.
const BIN_BITS: u32 = 4;
const OCTAVES: u32 = 32;
const BINS: usize = (OCTAVES << BIN_BITS) as usize;

/// Candidate pairs by columns: x, y and z of the source, then of the target.
#[derive(Default)]
pub struct Columns {
    /// What the caller knows each by.
    ids: Vec<u32>,
    places: [Vec<f32>; 6],
    /// A direction at each end, whose sign means nothing. Empty if there are none.
    axes: [Vec<f32>; 6],
}

/// When two candidates agree.
#[derive(Clone, Copy)]
pub struct Tolerances {
    /// The target's distances are this many times the source's.
    pub scale: f32,
    /// By how much two distances may differ, in the source's units.
    pub distance: f32,
    /// By how much the cosines among the axes and the line between two points may differ.
    pub cosine: f32,
}

impl Columns {
    /// Adds a pair of points and, for all pairs or for none, their axes.
    pub fn push(&mut self, places: [Point; 2], axes: Option<[Point; 2]>) {
        self.ids.push(self.ids.len() as u32);
        for c in 0..6 {
            self.places[c].push(places[c / 3][c % 3] as f32);
            self.axes[c].extend(axes.map(|axes| axes[c / 3][c % 3] as f32));
        }
    }

    /// The candidates, by the order of [`Self::push`], that agree with `anchor` and with each other.
    pub fn clique(&self, anchor: usize, agreement: Tolerances) -> Vec<u32> {
        let mut flags = Vec::new();
        let (mut set, mut members) =
            (vec![self.ids[anchor]], self.agreeing(anchor, agreement, &mut flags));
        let mut last = self.source(anchor);
        for _ in 0..PIVOTS {
            // Near the last pivot, a member agrees with many by chance.
            let mut support = |at: usize| {
                let degree = members.flag_agreeing(at, agreement, &mut flags) as f64;
                degree * (members.source(at) - last).norm().sqrt()
            };
            let supports = (0..members.ids.len()).map(|at| (at, support(at)));
            let Some((pivot, _)) = supports.max_by(|x, y| x.1.total_cmp(&y.1)) else { break };
            set.push(members.ids[pivot]);
            last = members.source(pivot);
            members = members.agreeing(pivot, agreement, &mut flags);
        }
        let count = members.ids.len();
        let is_backed =
            |&at: &usize| 2 * members.flag_agreeing(at, agreement, &mut flags) + 2 >= count;
        set.extend((0..count).filter(is_backed).map(|at| members.ids[at]));
        set
    }

    /// The `believed` scale at which most candidates agree with `anchor`, beyond those that do at any.
    /// Their axes must agree within `cosine`.
    pub fn likeliest_scale(&self, anchor: usize, cosine: f32, believed: &Range<f64>) -> f32 {
        let mut bins = vec![0; self.ids.len()];
        bin_ratios(&self.places, anchor, &mut bins);
        if !self.axes[0].is_empty() {
            clear_unlike_angles([&self.places, &self.axes], anchor, cosine, &mut bins);
        }
        let mut counts = [0; BINS];
        bins.iter().for_each(|&bin| counts[bin as usize % BINS] += 1);
        // Bins are even steps between powers of 2, so their widths in the logarithm differ.
        let steps = 1 << BIN_BITS;
        let counts: [f32; BINS] =
            std::array::from_fn(|bin| counts[bin] as f32 * (steps + bin % steps) as f32);
        let excess = |around: &[f32]| {
            let (peak, all) = (around[4] + around[5], around.iter().sum::<f32>());
            (peak - all / 5.0) / (all + 1e3).sqrt()
        };
        let peaks = counts[1..counts.len() - 1].windows(10).map(excess).zip(6..);
        let scale = |edge: u32| f32::from_bits((edge + FIRST_BIN) << BIN_SHIFT).sqrt();
        let peaks = peaks.filter(|peak| believed.contains(&scale(peak.1).into()));
        scale(peaks.max_by(|x, y| x.0.total_cmp(&y.0)).map_or(0, |peak| peak.1))
    }

    /// How many candidates `motion` brings within `reach` of each other.
    pub fn inliers(&self, motion: &Motion, reach: f32) -> u32 {
        let rows = [0, 1, 2].map(|r| motion.linear.row(r).transpose().cast().into());
        count_within(&self.places, rows, motion.shift.cast().into(), reach)
    }

    fn source(&self, at: usize) -> Point {
        Point::from_fn(|c, _| self.places[c][at].into())
    }

    /// Flags those that agree with the candidate `at`, and counts them.
    fn flag_agreeing(&self, at: usize, agreement: Tolerances, flags: &mut Vec<u32>) -> usize {
        flags.resize(self.ids.len(), 0);
        match self.axes[0].is_empty() {
            true => flag_by_distance(&self.places, at, agreement, flags) as usize,
            false => {
                flag_by_distance_and_axes([&self.places, &self.axes], at, agreement, flags) as usize
            }
        }
    }

    fn agreeing(&self, at: usize, agreement: Tolerances, flags: &mut Vec<u32>) -> Self {
        let mut kept = Vec::with_capacity(self.flag_agreeing(at, agreement, flags));
        list_flagged(flags, &mut kept);
        let kept = spread_sample(&kept, MOST_MEMBERS);
        let pick = |column: &Vec<f32>| match column.is_empty() {
            true => Vec::new(),
            false => kept.iter().map(|&k| column[k as usize]).collect(),
        };
        Self {
            ids: kept.iter().map(|&k| self.ids[k as usize]).collect(),
            places: self.places.each_ref().map(pick),
            axes: self.axes.each_ref().map(pick),
        }
    }
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx2+fma"
))]
fn list_flagged(flags: &[u32], found: &mut Vec<u32>) {
    places_where(flags, |flag| flag != 0, found);
}

const BIN_SHIFT: u32 = f32::MANTISSA_DIGITS - 1 - BIN_BITS;
const FIRST_BIN: u32 = (127 - OCTAVES / 2) << BIN_BITS;

type Triple = [f32; 3];

#[inline(always)]
fn dot(x: Triple, y: Triple) -> f32 {
    x[0] * y[0] + x[1] * y[1] + x[2] * y[2]
}

/// The source's and the target's triple in row `k`, less `origin`.
#[inline(always)]
fn row(columns: &[&[f32]; 6], k: usize, [from, to]: [Triple; 2]) -> [Triple; 2] {
    let [x, y, z, u, v, w] = columns;
    [[x[k] - from[0], y[k] - from[1], z[k] - from[2]], [u[k] - to[0], v[k] - to[1], w[k] - to[2]]]
}

/// Slices of one known length let the loops do without checks of bounds.
#[inline(always)]
fn trimmed([x, y, z, u, v, w]: &[Vec<f32>; 6], length: usize) -> [&[f32]; 6] {
    [&x[..length], &y[..length], &z[..length], &u[..length], &v[..length], &w[..length]]
}

const ORIGIN: [Triple; 2] = [[0.0; 3]; 2];

/// Whether two squared distances agree, and are long enough for that to mean something.
#[inline(always)]
fn lengths_agree(here: f32, there: f32, tolerance: f32) -> bool {
    let squared = tolerance * tolerance;
    ((here - there) * (here - there) < 2.0 * squared * (here + there))
        & (here + there > 8.0 * squared)
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx2+fma"
))]
fn flag_by_distance(
    places: &[Vec<f32>; 6],
    at: usize,
    agreement: Tolerances,
    flags: &mut [u32],
) -> u32 {
    let places = trimmed(places, flags.len());
    let (origin, shrink, mut count) = (row(&places, at, ORIGIN), agreement.scale.powi(-2), 0);
    for (k, flag) in (0..flags.len()).zip(flags) {
        let [here, there] = row(&places, k, origin);
        *flag =
            lengths_agree(dot(here, here), shrink * dot(there, there), agreement.distance).into();
        count += *flag;
    }
    count
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx2+fma"
))]
fn flag_by_distance_and_axes(
    [places, axes]: [&[Vec<f32>; 6]; 2],
    at: usize,
    Tolerances { scale, distance, cosine }: Tolerances,
    flags: &mut [u32],
) -> u32 {
    let (places, axes) = (trimmed(places, flags.len()), trimmed(axes, flags.len()));
    let (origin, own) = (row(&places, at, ORIGIN), row(&axes, at, ORIGIN));
    let (shrink, mut count) = (scale.recip(), 0);
    for (k, flag) in (0..flags.len()).zip(flags) {
        let ([here, there], other) = (row(&places, k, origin), row(&axes, k, ORIGIN));
        let squared = dot(here, here);
        let along_line = |[from, to]: [Triple; 2]| {
            let gap = dot(from, here).abs() - shrink * dot(to, there).abs();
            gap * gap < cosine * cosine * squared
        };
        let between = dot(own[0], other[0]).abs() - dot(own[1], other[1]).abs();
        let agrees = lengths_agree(squared, shrink * shrink * dot(there, there), distance)
            & along_line(own)
            & along_line(other)
            & (between.abs() < cosine);
        *flag = agrees.into();
        count += *flag;
    }
    count
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx2+fma"
))]
fn count_within(places: &[Vec<f32>; 6], [x, y, z]: [Triple; 3], shift: Triple, reach: f32) -> u32 {
    let (length, mut count) = (places[0].len(), 0);
    let places = trimmed(places, length);
    for k in 0..length {
        let [from, to] = row(&places, k, [[0.0; 3], shift]);
        let gap = [dot(x, from) - to[0], dot(y, from) - to[1], dot(z, from) - to[2]];
        count += u32::from(dot(gap, gap) < reach * reach);
    }
    count
}

/// Moves the candidates whose angles differ from those of `at`, at any scale, to the first bin.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx2+fma"
))]
fn clear_unlike_angles(
    [places, axes]: [&[Vec<f32>; 6]; 2],
    at: usize,
    cosine: f32,
    bins: &mut [u32],
) {
    let (places, axes) = (trimmed(places, bins.len()), trimmed(axes, bins.len()));
    let (origin, own) = (row(&places, at, ORIGIN), row(&axes, at, ORIGIN));
    for (k, bin) in (0..bins.len()).zip(bins) {
        let ([here, there], other) = (row(&places, k, origin), row(&axes, k, ORIGIN));
        let lengths = [dot(here, here).sqrt(), dot(there, there).sqrt()];
        let along_line = |[from, to]: [Triple; 2]| {
            let gap = dot(from, here).abs() * lengths[1] - dot(to, there).abs() * lengths[0];
            gap.abs() < cosine * lengths[0] * lengths[1]
        };
        let between = dot(own[0], other[0]).abs() - dot(own[1], other[1]).abs();
        *bin *= u32::from(along_line(own) & along_line(other) & (between.abs() < cosine));
    }
}

/// The bits of a float are nearly its logarithm.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx2+fma"
))]
fn bin_ratios(places: &[Vec<f32>; 6], at: usize, bins: &mut [u32]) {
    let places = trimmed(places, bins.len());
    let origin = row(&places, at, ORIGIN);
    for (k, bin) in (0..bins.len()).zip(bins) {
        let [here, there] = row(&places, k, origin);
        let bits = (dot(there, there) / dot(here, here)).to_bits() >> BIN_SHIFT;
        *bin = bits.saturating_sub(FIRST_BIN).min(BINS as u32 - 1);
    }
}
