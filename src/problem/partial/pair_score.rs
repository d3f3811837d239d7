//! The energy of a partial matching: a distortion that is cut off, less a reward.
//!
//! Each ordered pair (i, k) of matched nodes, with i = k too, costs
//! min(1, ((A_ik − B_p(i)p(k) / scale) / tolerance)²) − ½. The cut keeps outliers from dragging
//! the map, and the reward keeps it from being empty.

use super::affinities::SideAffinities;
use super::allowed::{AllowedPairs, Pair};
use crate::base::vector::sum_of;
use crate::base::{Result, Run};
use crate::geometry::{Point, squared_distance};

/// What a pair of matched pairs earns.
pub const REWARD: f64 = 0.5;
/// Above this many pairs of points, it pays to gather their coordinates for vector code.
const GATHERED: usize = 64;
/// The energy of more pairs of points is estimated, from at least so many others for each.
const SUMMED_PAIRS: usize = 10_000;
const FEWEST_SHIFTS: usize = 256;

/// The two parameters of the pair score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// The target's affinities are this many times the source's.
    pub scale: f64,
    /// The difference, in the source's units, at which two affinities stop agreeing.
    pub tolerance: f64,
}

impl Calibration {
    /// The cost of matching affinity `a` with affinity `b`, as a function of `(a, b)`.
    #[inline(always)]
    pub fn cost(self) -> impl Fn(f64, f64) -> f64 + Copy {
        let (per_scale, per_tolerance) = (self.scale.recip(), self.tolerance.recip());
        move |a, b| {
            let misfit = ((a - b * per_scale) * per_tolerance).powi(2);
            (if misfit < 1.0 { misfit } else { 1.0 }) - REWARD
        }
    }
}

/// The energy of partial matchings between two sides, at any [`Calibration`].
#[derive(Clone, Copy)]
pub struct PairScore<'a> {
    /// A.
    pub source: SideAffinities<'a>,
    /// B.
    pub target: SideAffinities<'a>,
    /// The linear term and the fixed pairs.
    pub allowed: &'a AllowedPairs<'a>,
    symmetric: bool,
}

impl<'a> PairScore<'a> {
    /// Both sides must be finite.
    pub fn new(
        [source, target]: [SideAffinities<'a>; 2],
        allowed: &'a AllowedPairs<'a>,
        run: &Run,
    ) -> Result<Self> {
        let symmetric = source.is_symmetric(run)? && target.is_symmetric(run)?;
        Ok(Self { source, target, allowed, symmetric })
    }

    /// The same sides with other allowed pairs.
    pub fn restricted_to(self, allowed: &'a AllowedPairs<'a>) -> Self {
        Self { allowed, ..self }
    }

    /// The sides in each other's place, with the allowed pairs of that order.
    pub fn swapped(self, allowed: &'a AllowedPairs<'a>) -> Self {
        Self { source: self.target, target: self.source, allowed, ..self }
    }

    /// The numbers of sources and targets.
    pub fn shape(&self) -> (usize, usize) {
        (self.source.size(), self.target.size())
    }

    /// What `pair` costs with nothing else matched.
    #[inline]
    pub fn alone(&self, pair @ [i, j]: Pair, calibration: Calibration) -> f64 {
        self.allowed.cost(pair) + calibration.cost()(self.source.at(i, i), self.target.at(j, j))
    }

    /// What `pair` costs together with those of `others` that share no node with it.
    pub fn beside(&self, [i, j]: Pair, others: &[Pair], calibration: Calibration) -> f64 {
        let (a, b, cost) = (self.source, self.target, calibration.cost());
        if let (SideAffinities::Distances(a), SideAffinities::Distances(b)) = (a, b) {
            return 2.0 * beside_points([a, b], [i, j], others, calibration);
        }
        if let (Some(ours), Some(theirs), true) = (a.row(i), b.row(j), self.symmetric) {
            return 2.0 * beside_rows([ours, theirs], [i, j], others, calibration);
        }
        let others = others.iter().filter(|&&[k, l]| k != i && l != j);
        let outward: f64 = others.clone().map(|&[k, l]| cost(a.at(i, k), b.at(j, l))).sum();
        let inward = || others.map(|&[k, l]| cost(a.at(k, i), b.at(l, j))).sum();
        outward + if self.symmetric { outward } else { inward() }
    }

    /// [`Self::beside`] for source `i` and any target. It lays the source's affinities out in the
    /// `room` by their targets, where that lets each target's row be read straight through.
    pub fn beside_source<'b>(
        &'b self,
        i: u32,
        others: &'b [Pair],
        calibration: Calibration,
        room: &'b mut Vec<f64>,
    ) -> impl Fn(u32) -> f64 + 'b {
        let m = self.target.size();
        room.clear();
        let mut absent = m;
        if let Some(ours) = self.source.row(i).filter(|_| self.symmetric && 4 * others.len() > m) {
            room.resize(m, f64::NAN);
            for &[k, l] in others.iter().filter(|other| other[0] != i) {
                (room[l as usize], absent) = (ours[k as usize], absent - 1);
            }
        }
        move |j| match self.target.row(j).filter(|_| !room.is_empty()) {
            // What is not a number costs the most, which is taken off again.
            Some(theirs) => {
                let own = room[j as usize];
                let shared =
                    if own.is_nan() { 0.0 } else { calibration.cost()(own, theirs[j as usize]) };
                2.0 * (along_rows([room, theirs], calibration)
                    - shared
                    - absent as f64 * (1.0 - REWARD))
            }
            None => self.beside([i, j], others, calibration),
        }
    }

    /// The energy of a matching.
    pub fn energy(&self, pairs: &[Pair], calibration: Calibration, run: &Run) -> Result<f64> {
        if let (SideAffinities::Distances(a), SideAffinities::Distances(b)) =
            (self.source, self.target)
            && pairs.len() > GATHERED
        {
            let alone: f64 = pairs.iter().map(|&pair| self.alone(pair, calibration)).sum();
            return Ok(alone + 2.0 * among_points([a, b], pairs, calibration, run)?);
        }
        pairs.iter().enumerate().try_fold(0.0, |total, (at, &pair)| {
            run.check_at(at)?;
            Ok(total + self.alone(pair, calibration) + self.beside(pair, &pairs[..at], calibration))
        })
    }
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx2+fma"
))]
fn beside_points(
    sides: [&[Point]; 2],
    pair: Pair,
    others: &[Pair],
    calibration: Calibration,
) -> f64 {
    let (cost, mut total) = (calibration.cost(), 0.0);
    let (x, y) = (sides[0][pair[0] as usize], sides[1][pair[1] as usize]);
    for &[k, l] in others {
        if k != pair[0] && l != pair[1] {
            let (a, b) = (
                squared_distance(x, sides[0][k as usize]),
                squared_distance(y, sides[1][l as usize]),
            );
            total += cost(a.sqrt(), b.sqrt());
        }
    }
    total
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx2+fma"
))]
fn beside_rows(rows: [&[f64]; 2], pair: Pair, others: &[Pair], calibration: Calibration) -> f64 {
    let cost = calibration.cost();
    sum_of(others, others, |[k, l], _| {
        let own = cost(rows[0][k as usize], rows[1][l as usize]);
        if (k != pair[0]) & (l != pair[1]) { own } else { 0.0 }
    })
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx2+fma"
))]
fn along_rows([ours, theirs]: [&[f64]; 2], calibration: Calibration) -> f64 {
    sum_of(ours, theirs, calibration.cost())
}

/// The cost of all unordered pairs of `pairs`, which share no node. It goes by the shift between their
/// places in the list, and takes only some shifts, evenly spread, where all would be too many.
fn among_points(
    sides: [&[Point]; 2],
    pairs: &[Pair],
    calibration: Calibration,
    run: &Run,
) -> Result<f64> {
    let count = pairs.len();
    let column = |c: usize| {
        pairs.iter().chain(pairs).map(|pair| sides[c / 3][pair[c / 3] as usize][c % 3]).collect()
    };
    let (columns, mut costs): ([Vec<f64>; 6], _) = (std::array::from_fn(column), vec![0.0; count]);
    let all = (count - 1) / 2;
    let taken = all.min((SUMMED_PAIRS.pow(2) / 2 / count).max(FEWEST_SHIFTS));
    let total = (0..taken).try_fold(0.0, |total, at| {
        run.check_at(at)?;
        let shift = 1 + (2 * at + 1) * all / (2 * taken);
        Result::Ok(total + at_shift(&columns, shift, calibration, &mut costs))
    })?;
    // Half a turn meets each of its pairs twice.
    let opposite = &mut costs[..if count.is_multiple_of(2) { count / 2 } else { 0 }];
    Ok(total * (all as f64 / taken as f64) + at_shift(&columns, count / 2, calibration, opposite))
}

/// The cost of each pair that `costs` has room for, together with the one `shift` places after it.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx2+fma"
))]
fn at_shift(
    columns: &[Vec<f64>; 6],
    shift: usize,
    calibration: Calibration,
    costs: &mut [f64],
) -> f64 {
    let (count, cost) = (costs.len(), calibration.cost());
    let [x, y, z, u, v, w] =
        columns.each_ref().map(|column| [&column[..count], &column[shift..][..count]]);
    for k in 0..count {
        let gap = |column: [&[f64]; 2]| (column[0][k] - column[1][k]).powi(2);
        costs[k] = cost((gap(x) + gap(y) + gap(z)).sqrt(), (gap(u) + gap(v) + gap(w)).sqrt());
    }
    sum_of(costs, costs, |cost, _| cost)
}
