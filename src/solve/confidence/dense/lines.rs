//! Both graphs as a map lays them on each other.

use crate::base::random::mix;
use crate::base::vector::sum_of;
use crate::base::{Matching, Matrix, Result, Run, UNMATCHED, inverse_map, matched_pairs};
use crate::geometry::spread_sample;
use crate::options::EnergyKind;
use crate::problem::{Problem, centre_and_spread};
use crate::solve::tuning::HASHED_WIDTH;

/// The matched nodes whose affinities set the units.
const MEASURED_NODES: usize = 128;
/// No entry lies more standard deviations out, so that sums of squares stay finite.
const FARTHEST: f64 = 1e8;

/// One graph, in units in which its matched entries have mean 0 and variance 1.
pub struct Side<'a> {
    graph: &'a Matrix,
    centre: f64,
    per_spread: f64,
    /// For each node its affinities to the matched nodes, and then from them if those differ.
    pub lines: Matrix<f32>,
    /// The lines, with their entries hashed into fewer columns. Distances stay about the same.
    pub hashed: Matrix<f32>,
}

impl<'a> Side<'a> {
    fn new(graph: &'a Matrix, matched: &[usize], halves: usize, run: &Run) -> Result<Self> {
        let few = &spread_sample(matched, MEASURED_NODES);
        let row =
            |&i: &usize| matched.iter().filter(move |&&k| k != i).map(move |&k| graph[(i, k)]);
        let (centre, spread) = centre_and_spread(few.iter().flat_map(row));
        // Equal entries have no spread of their own.
        let spread = [spread.max(1e-9 * centre.abs()), 1.0].into_iter().find(|x| x.is_normal());
        let (lines, hashed) = (Matrix::default(), Matrix::default());
        let side =
            Self { graph, centre, per_spread: spread.map_or(1.0, f64::recip), lines, hashed };

        let (n, count) = (graph.rows(), matched.len());
        let mut lines = Matrix::zeros(n, halves * count)?;
        let mut hashed = Matrix::zeros(n, (halves * count).min(HASHED_WIDTH.max(count / 16)))?;
        let sign = |column: usize| if mix(column as u64 + 1) & 1 == 0 { 1.0 } else { -1.0 };
        let signs: Vec<f32> = (0..halves * count).map(sign).collect();
        let places = inverse_map(&Vec::from_iter(matched.iter().map(|&k| k as u32)), n);
        for (i, &place) in places.iter().enumerate() {
            run.check_at(i)?;
            let (outward, inward) = lines.row_mut(i).split_at_mut(count);
            outward.iter_mut().zip(matched).for_each(|(entry, &k)| *entry = side.at(i, k));
            inward.iter_mut().zip(matched).for_each(|(entry, &k)| *entry = side.at(k, i));
            if place != UNMATCHED && count > 1 {
                [outward, inward].into_iter().for_each(|half| level(half, place as usize));
            }
            let sums = hashed.row_mut(i);
            for (entries, signs) in lines.row(i).chunks(sums.len()).zip(signs.chunks(sums.len())) {
                sums.iter_mut().zip(entries).zip(signs).for_each(|((sum, x), s)| *sum += x * s);
            }
        }
        Ok(Self { lines, hashed, ..side })
    }

    #[inline]
    pub fn at(&self, i: usize, k: usize) -> f32 {
        self.in_units(self.graph[(i, k)]).clamp(-FARTHEST, FARTHEST) as f32
    }

    #[inline]
    fn in_units(&self, entry: f64) -> f64 {
        entry * self.per_spread - self.centre * self.per_spread
    }

    pub fn nodes(&self) -> usize {
        self.graph.rows()
    }

    /// The mean and the standard deviation of a node's line, which no symmetry changes.
    pub fn moments(&self, i: usize) -> [f32; 2] {
        let (line, count) = (self.lines.row(i), self.lines.cols() as f32);
        let mean = sum_of(line, line, |x, _| x) / count;
        [mean, (sum_of(line, line, |x, _| (x - mean) * (x - mean)) / count).sqrt()]
    }
}

/// Keeps a heavy diagonal entry, at `own`, from standing out in a line.
fn level(line: &mut [f32], own: usize) {
    let Some(&entry) = line.get(own) else { return };
    line[own] = line[(own + 1) % line.len()];
    let (least, most) = line.iter().fold((f32::MAX, f32::MIN), |(l, m), &x| (l.min(x), m.max(x)));
    line[own] = entry.clamp(least, most);
}

pub struct Lines<'a> {
    problem: &'a Problem<'a>,
    /// Whether the source here is the caller's target.
    swapped: bool,
    pub source: Side<'a>,
    pub target: Side<'a>,
    pub pairs: Vec<[usize; 2]>,
    /// For each target, a pair that it is in.
    holders: Vec<u32>,
    /// Whether each source and each target is in a fixed pair, and can be in no other.
    is_held: [Vec<bool>; 2],
    /// 1 if both graphs are symmetric, and else 2.
    pub halves: usize,
}

impl<'a> Lines<'a> {
    /// `graphs` and `map` are those of `problem` or, if `swapped`, the other way round.
    pub fn new(
        problem: &'a Problem,
        [a, b]: [&'a Matrix; 2],
        (map, swapped): (&[u32], bool),
        run: &Run,
    ) -> Result<Self> {
        let (sources, targets): (Vec<_>, Vec<_>) = matched_pairs(map).unzip();
        let is_symmetric = |graph: &Matrix| {
            let unit = graph.row(0).iter().skip(1).fold(0.0, |most: f64, x| most.max(x.abs()));
            graph.is_symmetric(1e-6 * unit, run)
        };
        let halves = if is_symmetric(a)? && is_symmetric(b)? { 1 } else { 2 };
        let (source, target) =
            (Side::new(a, &sources, halves, run)?, Side::new(b, &targets, halves, run)?);
        let holders = inverse_map(&Vec::from_iter(targets.iter().map(|&j| j as u32)), b.rows());
        let mut is_held = [vec![false; a.rows()], vec![false; b.rows()]];
        for (i, j) in matched_pairs(&problem.nodes.fixed) {
            is_held[usize::from(swapped)][i] = true;
            is_held[usize::from(!swapped)][j] = problem.nodes.matching != Matching::OneSided;
        }
        let pairs = sources.into_iter().zip(targets).map(Into::into).collect();
        Ok(Self { problem, swapped, source, target, pairs, holders, is_held, halves })
    }

    pub fn sources(&self) -> usize {
        self.source.nodes()
    }

    pub fn is_fixed(&self, pair: usize) -> bool {
        self.is_held[0][self.pairs[pair][0]]
    }

    /// Whether a source that takes a target drives out the one that has it.
    pub fn is_exclusive(&self) -> bool {
        self.problem.nodes.matching != Matching::OneSided
    }

    /// A pair that target `j` is in.
    pub fn holder(&self, j: usize) -> Option<usize> {
        (self.holders[j] != UNMATCHED).then_some(self.holders[j] as usize)
    }

    /// A misfit that single precision cannot tell from 0.
    pub fn rounding(&self) -> f64 {
        1e-12 * self.source.lines.cols() as f64
    }

    /// Whether some map may hold this pair.
    #[inline]
    pub fn allows(&self, i: usize, j: usize) -> bool {
        let (source, target) = if self.swapped { (j, i) } else { (i, j) };
        self.problem.nodes.fixed[source] == target as u32
            || (!self.is_held[0][i] && !self.is_held[1][j] && self.problem.allows(source, target))
    }

    /// What a pair costs by its loops, the linear term and the descriptors, in the units of a
    /// misfit. It is +infinity if the pair is not allowed.
    pub fn own_cost(&self, i: usize, j: usize) -> f64 {
        if !self.allows(i, j) {
            return f64::INFINITY;
        }
        let (source, target) = if self.swapped { (j, i) } else { (i, j) };
        let Problem { linear, hints, energy, nodes, .. } = self.problem;
        let given =
            linear.map_or(0.0, |costs| costs[(source, target)]) + hints.energy(source, target);
        let given = match (nodes.matching, energy) {
            (Matching::Partial, _) => given,
            (_, EnergyKind::Distortion) => given * self.source.per_spread * self.target.per_spread,
            _ => 2.0 * given * self.source.per_spread * self.target.per_spread,
        };
        let loops = self.source.in_units(self.source.graph[(i, i)])
            - self.target.in_units(self.target.graph[(j, j)]);
        (given.clamp(-1e100, 1e100) + (loops * loops).min(1e100)) * self.halves as f64 / 2.0
    }

    /// The squared distance of two lines, without their entries for the pairs `left_out`.
    pub fn misfit(&self, lines: [&[f32]; 2], left_out: [usize; 2]) -> f64 {
        let count = self.pairs.len();
        let half = |at: usize| {
            without(lines.map(|line| &line[at * count..][..count]), left_out.map(|at| at as u32))
        };
        (0..self.halves).map(half).map(f64::from).sum()
    }
}

/// The squared distance, without the entries `left_out`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn without(lines: [&[f32]; 2], left_out: [u32; 2]) -> f32 {
    let square = |at: u32, x: f32, y: f32| {
        if (at == left_out[0]) | (at == left_out[1]) { 0.0 } else { (x - y) * (x - y) }
    };
    let ((ours, our_rest), (theirs, their_rest)) =
        (lines[0].as_chunks::<8>(), lines[1].as_chunks::<8>());
    let (mut sums, mut first) = ([0.0; 8], 0);
    for (x, y) in ours.iter().zip(theirs) {
        for lane in 0..8 {
            sums[lane] += square(first + lane as u32, x[lane], y[lane]);
        }
        first += 8;
    }
    let rest: f32 =
        (first..).zip(our_rest.iter().zip(their_rest)).map(|(at, (&x, &y))| square(at, x, y)).sum();
    rest + ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub fn squared_distance(x: &[f32], y: &[f32]) -> f32 {
    sum_of(x, y, |x, y| (x - y) * (x - y))
}
