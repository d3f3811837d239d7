//! The dense iterate, on a path from a convex energy to a concave one.
//!
//! On permutations, −2⟨AX, XB⟩ + w(‖AX‖² + ‖XB‖²) − a‖X‖² is the distortion up to a constant, for
//! any w and a. It is convex at w = 1 and a = 0. DS++ (Dym, Maron and Lipman, 2017) raises a until
//! it is concave; lowering w as well does the same for each node in proportion to its degree.

use rand::RngExt;

use super::iterate::Iterate;
use super::sinkhorn::{Kernel, sinkhorn};
use crate::assignment::{Auction, FORBIDDEN};
use crate::base::random::Random;
use crate::base::vector::{add_scaled, dot, rough_exp, sum_of};
use crate::base::{Error, Matching, Matrix, Result, Run};
use crate::problem::Adjacencies;
use crate::solve::tuning::{BENDING, QUIET, SHAKE, SINKHORN_SWEEPS};

/// No weight falls below e to minus this, relative to the largest of its row.
const DEEPEST: f32 = 40.0;

/// The n×m matrices that the iterate holds.
pub const DENSE_MATRICES: f64 = 4.0;

/// Follows the path from the barycentre, shaken a little to break symmetries, and rounds its end.
/// A step changes no logarithm by more than `stride`. If the job stops, the point reached is rounded
/// in a hurry.
pub fn dense_softassign(
    graphs: &Adjacencies,
    (steps, stride): (usize, f32),
    random: &mut Random,
    run: &Run,
) -> Result<Vec<u32>> {
    let (n, m) = graphs.shape();
    let mut soft = DenseIterate {
        graphs,
        stride,
        logs: Matrix::from_fn_in((n, m), run, |_, _| SHAKE * random.random::<f32>())?,
        point: Matrix::zeros(n, m)?,
        spare: [vec![0.0; m], vec![0.0; m]],
        products: [Matrix::zeros(n, m)?, Matrix::zeros(n, m)?],
        usage: vec![0.0; m],
    };
    let cooled = soft.balance(run).and_then(|_| soft.anneal(steps, "following the path", run));
    match cooled.and_then(|()| soft.nearest_map(run)) {
        Err(stopped @ Error::Stopped(_)) => soft.greedy_map().ok_or(stopped),
        outcome => outcome,
    }
}

struct DenseIterate<'a> {
    graphs: &'a Adjacencies<'a>,
    stride: f32,
    /// The logarithm of X.
    logs: Matrix<f32>,
    /// X after `balance`, and minus the gradient during `descend`.
    point: Matrix<f32>,
    /// The same two for the row that takes up the targets that are left over.
    spare: [Vec<f32>; 2],
    products: [Matrix<f32>; 2],
    /// The column sums of X.
    usage: Vec<f32>,
}

impl Kernel<f32> for DenseIterate<'_> {
    fn rows(&self) -> usize {
        self.point.rows() + 1
    }

    fn mass(&self, i: usize) -> f32 {
        if i < self.point.rows() { 1.0 } else { (self.point.cols() - i) as f32 }
    }

    fn dot(&self, i: usize, scales: &[f32]) -> f32 {
        dot(self.row(i), scales)
    }

    fn add_row(&self, i: usize, factor: f32, sums: &mut [f32]) {
        add_scaled(sums, factor, self.row(i));
    }
}

impl Iterate for DenseIterate<'_> {
    fn descend(&mut self, progress: f32, run: &Run) -> Result<()> {
        let (n, m) = self.graphs.shape();
        let convexity = (1.0 - progress / BENDING).max(0.0);
        // The entries have a mean square of about 1 or less, so no eigenvalue is above 2nm.
        let rise = (progress - BENDING) / (1.0 - BENDING);
        let sharpening = if rise > 0.0 { (2.0 * n as f32 * m as f32).powf(rise) } else { 0.0 };
        self.multiply(convexity, sharpening, run)?;
        self.subtract_crowding(1.0 - convexity, run)?;
        self.move_downhill(run)
    }

    fn balance(&mut self, run: &Run) -> Result<f64> {
        let ((n, m), [spare_logs, spare]) = (self.graphs.shape(), &mut self.spare);
        for i in 0..n {
            run.check_at(i)?;
            exponentiate(self.logs.row_mut(i), self.point.row_mut(i));
        }
        exponentiate(spare_logs, spare);
        let mut scales = vec![1.0; m];
        if self.graphs.matching != Matching::OneSided {
            sinkhorn(self, 0.0, &mut scales, SINKHORN_SWEEPS, run)?;
        }
        let shifts: Vec<f32> = scales.iter().map(|scale| scale.ln()).collect();
        add_scaled(&mut self.spare[0], 1.0, &shifts);
        self.usage.fill(0.0);
        for i in 0..n {
            run.check_at(i)?;
            add_scaled(self.logs.row_mut(i), 1.0, &shifts);
            rescale(self.point.row_mut(i), &scales);
            add_scaled(&mut self.usage, 1.0, self.point.row(i));
        }
        Ok(n as f64)
    }

    /// A map that the convex energy has led to stays as the energy bends.
    fn is_quiet(&self) -> bool {
        let weights = self.point.values();
        f64::from(dot(weights, weights)) > (1.0 - QUIET.0) * self.point.rows() as f64
    }
}

impl DenseIterate<'_> {
    fn row(&self, i: usize) -> &[f32] {
        if i < self.point.rows() { self.point.row(i) } else { &self.spare[1] }
    }

    /// Turns X into minus the gradient of the bent energy.
    fn multiply(&mut self, convexity: f32, sharpening: f32, run: &Run) -> Result<()> {
        let (point, [left, right]) = (&mut self.point, &mut self.products);
        let (n, Adjacencies { source, target, .. }) = (point.rows(), self.graphs);
        for i in 0..n {
            run.check_at(i)?;
            left.row_mut(i).fill(0.0);
            right.row_mut(i).fill(0.0);
        }
        self.graphs.on_both_sides(point, [left, right], run)?;
        for i in 0..n {
            run.check_at(i)?;
            blend(left.row_mut(i), right.row_mut(i), point.row_mut(i), convexity, sharpening);
        }
        source.times(true, right, point, run)?;
        target.after(true, left, point, run)
    }

    /// Where the targets in use vary, so does the sum of their squared affinities.
    fn subtract_crowding(&mut self, weight: f32, run: &Run) -> Result<()> {
        let (Adjacencies { target, square, .. }, (n, m)) = (self.graphs, self.graphs.shape());
        if *square == 0.0 {
            return Ok(());
        }
        let mut crowding = vec![0.0; m];
        for j in 0..m {
            run.check_at(j)?;
            add_squares(target.matrix.row(j), j, &self.usage, &mut crowding);
        }
        for i in 0..n {
            run.check_at(i)?;
            add_scaled(self.point.row_mut(i), -weight * square, &crowding);
        }
        Ok(())
    }

    /// Adds what each pair costs by itself, and steps so far that the steepest row moves by `stride`.
    fn move_downhill(&mut self, run: &Run) -> Result<()> {
        let (graphs, point) = (self.graphs, &mut self.point);
        let (n, target) = (point.rows(), &graphs.target);
        let mut steepest =
            graphs.linear.as_ref().map_or(f32::MIN_POSITIVE, |_| 1e-3 / graphs.weight.max(1e-30));
        for i in 0..n {
            run.check_at(i)?;
            steepest = steepest.max(range(point.row(i)));
        }
        let has_own_costs = graphs.linear.is_some() || target.diagonal.iter().any(|&b| b != 0.0);
        for i in 0..n {
            run.check_at(i)?;
            let (logs, downhill) = (self.logs.row_mut(i), point.row_mut(i));
            if has_own_costs {
                let per_weight = graphs.weight.max(1e-30).recip();
                downhill
                    .iter_mut()
                    .enumerate()
                    .for_each(|(j, x)| *x -= (graphs.alone(i, j) * per_weight).min(1e3 * steepest));
            }
            add_scaled(logs, self.stride / steepest, downhill);
        }
        Ok(())
    }

    fn is_forbidden(&self, i: usize, j: usize) -> bool {
        self.graphs.linear.as_ref().is_some_and(|linear| linear.single()[(i, j)] >= FORBIDDEN)
    }

    fn nearest_map(&mut self, run: &Run) -> Result<Vec<u32>> {
        if self.graphs.matching == Matching::OneSided {
            return Ok(self.greedy_map().unwrap_or_default());
        }
        self.products = Default::default();
        let cost = |i, j| match self.is_forbidden(i, j) {
            true => FORBIDDEN,
            false => -self.point[(i, j)] - 0.1 * self.logs[(i, j)] / DEEPEST,
        };
        let mut auction = Auction::default();
        auction.solve(&Matrix::from_fn_in(self.graphs.shape(), run, cost)?, 1e-3, run)?;
        Ok(auction.map().to_vec())
    }

    /// Each node takes its heaviest free target. `None` if forbidden pairs leave one without.
    fn greedy_map(&self) -> Option<Vec<u32>> {
        let mut free: Vec<usize> = (0..self.graphs.shape().1).collect();
        let take = |i| {
            let (logs, allowed) =
                (self.logs.row(i), (0..free.len()).filter(|&at| !self.is_forbidden(i, free[at])));
            let at = allowed.max_by(|&x, &y| logs[free[x]].total_cmp(&logs[free[y]]))?;
            let shared = self.graphs.matching == Matching::OneSided;
            Some(if shared { free[at] } else { free.swap_remove(at) } as u32)
        };
        (0..self.graphs.shape().0).map(take).collect()
    }
}

/// The least and the greatest entry.
#[inline(always)]
fn extremes(values: &[f32]) -> (f32, f32) {
    let (blocks, rest) = values.as_chunks::<16>();
    let (mut least, mut most) = ([f32::INFINITY; 16], [f32::NEG_INFINITY; 16]);
    for block in blocks {
        for lane in 0..16 {
            least[lane] = if block[lane] < least[lane] { block[lane] } else { least[lane] };
            most[lane] = if block[lane] > most[lane] { block[lane] } else { most[lane] };
        }
    }
    let least = least.iter().chain(rest).fold(f32::INFINITY, |least, &x| least.min(x));
    (least, most.iter().chain(rest).fold(f32::NEG_INFINITY, |most, &x| most.max(x)))
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn range(values: &[f32]) -> f32 {
    let (least, most) = extremes(values);
    most - least
}

/// Brings `logs` to between −[`DEEPEST`] and 0, and sets `weights` to e to their power.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn exponentiate(logs: &mut [f32], weights: &mut [f32]) {
    let most = extremes(logs).1;
    for (log, weight) in logs.iter_mut().zip(weights) {
        *log = if *log - most > -DEEPEST { *log - most } else { -DEEPEST };
        *weight = rough_exp(*log);
    }
}

/// Multiplies a row by the column `scales`, and makes its sum 1.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn rescale(row: &mut [f32], scales: &[f32]) {
    let per_sum = dot(row, scales).recip();
    for (weight, scale) in row.iter_mut().zip(scales) {
        let scaled = *weight * scale * per_sum;
        // Products of smaller numbers would be subnormal, and slow.
        *weight = if scaled > 1e-15 { scaled } else { 0.0 };
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn blend(left: &mut [f32], right: &mut [f32], point: &mut [f32], convexity: f32, sharpening: f32) {
    for ((left, right), weight) in left.iter_mut().zip(right).zip(point) {
        (*left, *right) = (*left - convexity * *right, *right - convexity * *left);
        *weight *= sharpening;
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn add_squares(row: &[f32], j: usize, usage: &[f32], crowding: &mut [f32]) {
    crowding.iter_mut().zip(row).for_each(|(sum, b)| *sum += usage[j] * b * b);
    crowding[j] += sum_of(row, usage, |b, used| b * b * used);
}
