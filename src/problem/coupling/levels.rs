use super::axes::Axes;
use super::description::CouplingProblem;
use super::exact::Exact;
use super::factors::Factors;
use super::gradient::Gradient;
use super::level::{Level, LowRank};
use super::tuning::{DEFINITE_LEAN, FIRST_CELLS, GROWTH, LEAST_SHARES};
use crate::base::{Matrix, Result, Run};
use crate::geometry::Bisection;

/// The factors of both sides, and their eccentricities in the same form.
pub struct Spectra {
    factors: [Factors; 2],
    eccentricities: [Factors; 2],
    /// For each side, as in [`Factors::shares`].
    shares: [[f64; 2]; 2],
}

impl Spectra {
    pub fn new(problem: &CouplingProblem, run: &Run) -> Result<Self> {
        let [a, b] = &problem.sides;
        let factors = [Factors::new(a, run)?, Factors::new(b, run)?];
        Ok(Self {
            shares: [factors[0].shares(a), factors[1].shares(b)],
            eccentricities: [Factors::of_eccentricities(a)?, Factors::of_eccentricities(b)?],
            factors,
        })
    }

    /// Whether the eigenvalues of both sides are mostly of the same sign, as those of distances and
    /// of kernels are. The loss is then probably concave.
    pub fn are_concave(&self, problem: &CouplingProblem) -> bool {
        // In many dimensions the factors hold few of them, but their sum still shows it.
        let leans = |side: usize, sign: usize| {
            self.shares[side][sign] > LEAST_SHARES.1
                || [-1.0, 1.0][sign] * problem.sides[side].lean() > DEFINITE_LEAN
        };
        (0..2).any(|sign| leans(0, sign) && leans(1, sign))
    }
}

/// A problem's energy from coarse to exact.
pub struct Levels<'a> {
    pub problem: &'a CouplingProblem<'a>,
    pub axes: Axes,
    /// Whether the factors say enough of the affinities to guide a search.
    pub compress: bool,
    /// The scaled energy by which the last round may be off, as the factors miss that much.
    pub blur: f64,
    pub exact: Option<Exact<'a>>,
    levels: Vec<Level<'a>>,
    eccentricities: Level<'a>,
}

impl<'a> Levels<'a> {
    /// Some of the mass of `problem` must be free to move.
    pub fn new(problem: &'a CouplingProblem<'a>, spectra: &'a Spectra, run: &Run) -> Result<Self> {
        let (sides, free) = (&problem.sides, &problem.marginals.free);
        let orders = [0, 1].map(|side| {
            Vec::from_iter(
                sides[side].order.iter().copied().filter(|&i| free[side][i as usize] > 0.0),
            )
        });
        let exact = Exact::new(problem, run)?;
        let compress =
            exact.is_none() || spectra.shares.iter().all(|[x, y]| x + y > LEAST_SHARES.0);
        let sizes = if compress { sizes(orders[0].len().max(orders[1].len())) } else { Vec::new() };
        let bisect = |side: usize| {
            let (features, most) =
                (&spectra.factors[side].features, sizes.last().map_or(1, |&size| size));
            Bisection::new(features, &free[side], orders[side].clone(), most, run)
        };
        let bisections = [bisect(0)?, bisect(1)?];
        let level = |size| Level::new(problem, &spectra.factors, &bisections, size, run);
        let missed = |[x, y]: &[f64; 2]| problem.weight * (1.0 - x - y).max(0.0);
        Ok(Self {
            problem,
            axes: Axes::new(sides, &spectra.factors, run)?,
            compress,
            blur: if exact.is_some() { 0.0 } else { spectra.shares.iter().map(missed).sum() },
            exact,
            levels: sizes
                .iter()
                .copied()
                .map(Some)
                .chain([None])
                .map(level)
                .collect::<Result<_>>()?,
            eccentricities: Level::new(problem, &spectra.eccentricities, &bisections, None, run)?,
        })
    }

    /// From the coarsest to that of the nodes.
    pub fn all(&self) -> &[Level<'a>] {
        &self.levels
    }

    pub fn nodes(&self) -> &Level<'a> {
        &self.levels[self.levels.len() - 1]
    }

    /// The gradient on `level` of a coupling with this `overlap`.
    pub fn gradient_at<'b>(
        &self,
        level: &'b Level,
        overlap: Matrix<f32>,
        run: &Run,
    ) -> Result<Gradient<'b, LowRank<'b>>> {
        Ok(level.gradient_at(overlap, self.axes.spreads.each_ref(), run)?.0)
    }

    /// The gradient on the nodes at the product of the weights.
    pub fn barycentre_gradient(&self, run: &Run) -> Result<Gradient<'_, LowRank<'_>>> {
        let one = Matrix::from_vec(1, 1, vec![1.0])?;
        Ok(self.eccentricities.gradient_at(one.clone(), [&one; 2], run)?.0)
    }

    /// The scaled energy there, as the first round of a race sees it.
    pub fn barycentre_cost(&self, run: &Run) -> Result<f64> {
        let (level, [a, b]) = (&self.levels[0], &self.problem.sides);
        let loss = match self.compress {
            true => {
                level.gradient_at(self.axes.overlap(&[])?, self.axes.spreads.each_ref(), run)?.1
            }
            false => {
                let product = f64::from(a.scaled(a.mean) * b.scaled(b.mean));
                self.problem.weight * (a.mean_square() + b.mean_square() - 2.0 * product)
            }
        };
        let share = self.problem.marginals.share();
        Ok(share * share * loss + share * level.mean_cost())
    }
}

/// The cells a side on each level before that of the `nodes`.
fn sizes(nodes: usize) -> Vec<usize> {
    let first = (FIRST_CELLS.0 * (nodes as f64).sqrt()).min(FIRST_CELLS.1).min(nodes as f64);
    let ratio = nodes as f64 / first;
    let count = ratio.log(GROWTH).round().max(1.0);
    (0..count as usize).map(|level| (first * ratio.powf(level as f64 / count)) as usize).collect()
}
