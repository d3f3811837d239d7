//! The energy on the factors of both sides, between their nodes or between cells of them.
//!
//! With A = X s Xᵀ and B = Y t Yᵀ, the loss depends on T only through its *overlap* W = XᵀTY, and
//! on its marginals through U = Xᵀdiag(T1)X and the same for Y. The gradient is −4 X s W t Yᵀ.

use std::borrow::Cow;

use super::description::CouplingProblem;
use super::factors::{Factors, scaled_rows, times};
use super::gradient::{Gradient, Offsets, Quadratic, moved};
use super::marginals::vertex_near;
use crate::assignment::{Flow, merge_flows, north_west};
use crate::base::vector::{add_scaled, dot, sum_of};
use crate::base::{Matrix, Result, Run, inverse_map};
use crate::geometry::{Bisection, centroid};

/// The cells of one side. At the finest level they are its nodes, in the caller's numbering.
struct Cells<'a> {
    /// In the order of the bisection, and without those that have no free mass.
    order: Vec<u32>,
    /// Where each of those starts among the nodes, and where the last ends.
    bounds: Vec<u32>,
    features: Cow<'a, Matrix<f32>>,
    transposed: Matrix<f32>,
    signs: Vec<f32>,
}

pub struct Level<'a> {
    problem: &'a CouplingProblem<'a>,
    sides: [Cells<'a>; 2],
    /// The free mass of each cell, and then that of the reservoir.
    masses: [Vec<f64>; 2],
    linear: Option<Cow<'a, Matrix<f32>>>,
    /// What the fixed pairs add to W, and to each U.
    fixed: [Matrix<f32>; 3],
    /// The part of the loss that the marginals settle, if all the mass moves.
    squares: f64,
}

impl<'a> Level<'a> {
    /// On `size` cells of each side's `bisections`, or else on the nodes.
    pub fn new(
        problem: &'a CouplingProblem<'a>,
        factors: &'a [Factors; 2],
        bisections: &[Bisection; 2],
        size: Option<usize>,
        run: &Run,
    ) -> Result<Self> {
        let (mut masses, mut sides) = (problem.marginals.free.clone(), Vec::new());
        for ((factors, bisection), masses) in factors.iter().zip(bisections).zip(&mut masses) {
            let (mut order, mut features) =
                (bisection.order.clone(), Cow::Borrowed(&factors.features));
            let bounds = bisection.bounds(size.unwrap_or(usize::MAX));
            if size.is_some() {
                let cells =
                    || bounds.windows(2).map(|cell| &order[cell[0] as usize..cell[1] as usize]);
                let means = cells().flat_map(|cell| centroid(&features, masses, cell)).collect();
                let sums = cells().map(|cell| cell.iter().map(|&i| masses[i as usize]).sum());
                *masses = sums.chain(masses.get(features.rows()).copied()).collect();
                features = Cow::Owned(Matrix::from_vec(bounds.len() - 1, features.cols(), means)?);
                order = (0..features.rows() as u32).collect();
            }
            let signs = factors.eigenvalues.iter().map(|value| value.signum()).collect();
            sides.push(Cells {
                order,
                bounds,
                transposed: features.transposed_in(run)?,
                features,
                signs,
            });
        }
        let sides = [sides.remove(0), sides.remove(0)];
        let linear = match (&problem.linear, size) {
            (Some(_), Some(_)) => Some(Cow::Owned(mean_costs(problem, &sides, bisections, run)?)),
            (linear, _) => linear.as_ref().map(|term| Cow::Borrowed(&term.costs)),
        };
        let held = problem.marginals.coupling(&[]);
        let rows = |side: usize| {
            let nodes = Vec::from_iter(held.iter().map(|flow| [flow.source, flow.target][side]));
            let roots = Vec::from_iter(held.iter().map(|flow| flow.mass.sqrt() as f32));
            Ok(scaled_rows(gathered(&factors[side].features, &nodes)?, &roots))
        };
        let (x, y) = (rows(0)?, rows(1)?);
        let fixed = [times(&x, &y, run)?, times(&x, &x, run)?, times(&y, &y, run)?];
        let mut level = Self { problem, sides, masses, linear, fixed, squares: 0.0 };
        for side in 0..2 {
            let weights =
                level.masses[side].iter().map(|mass| (mass / problem.marginals.total) as f32);
            let spread =
                level.spread(side, &Vec::from_iter(weights.take(level.size(side))), run)?;
            level.squares += level.signed(spread, [side; 2]).1;
        }
        Ok(level)
    }

    /// The number of cells of `side` 0 or 1.
    pub fn size(&self, side: usize) -> usize {
        self.sides[side].features.rows()
    }

    /// The cells of `side` that have free mass.
    pub fn cells(&self, side: usize) -> &[u32] {
        &self.sides[side].order
    }

    pub fn gradient(&self) -> Gradient<'_, LowRank<'_>> {
        let (low_rank, shape) = (LowRank { level: self, left: Matrix::default() }, self.shape());
        Gradient::new(low_rank, self.linear.as_deref(), shape, &self.problem.marginals)
    }

    /// The gradient and the weighted loss of a coupling with this `overlap`, and with these `spreads`
    /// U if some mass stays.
    pub(super) fn gradient_at(
        &self,
        overlap: Matrix<f32>,
        spreads: [&Matrix<f32>; 2],
        run: &Run,
    ) -> Result<(Gradient<'_, LowRank<'_>>, f64)> {
        let spreads = self.problem.marginals.has_reservoirs().then(|| spreads.map(Clone::clone));
        let mut gradient = self.gradient();
        let (loss, offsets) = gradient.quadratic.aim(overlap, spreads, run)?;
        gradient.offsets = offsets;
        Ok((gradient, loss))
    }

    /// The linear cost of a random pair.
    pub(super) fn mean_cost(&self) -> f64 {
        let Some(costs) = &self.linear else { return 0.0 };
        let [ours, theirs] = [0, 1].map(|side| &self.masses[side][..self.size(side)]);
        let row = |i| sum_of(costs.row(i), theirs, |cost, mass| f64::from(cost) * mass);
        let sum: f64 = ours.iter().enumerate().map(|(i, mass)| mass * row(i)).sum();
        sum / ours.iter().sum::<f64>() / theirs.iter().sum::<f64>()
    }

    /// The cells with free mass on the side that has more.
    pub fn width(&self) -> usize {
        self.cells(0).len().max(self.cells(1).len())
    }

    fn shape(&self) -> (usize, usize) {
        (self.size(0), self.size(1))
    }

    /// Some vertex.
    pub fn any_vertex(&self) -> Vec<Flow> {
        let orders = [self.cells(0), self.cells(1)];
        vertex_near([], &self.masses, orders, self.problem.marginals.has_reservoirs())
    }

    /// A vertex that moves as much between each two cells of a `coarser` level as `flows` does.
    pub fn refined(&self, coarser: &Self, flows: &[Flow]) -> Vec<Flow> {
        if std::ptr::eq(self, coarser) {
            return flows.to_vec();
        }
        let reservoirs = [0, 1].map(|side| [self.size(side) as u32]);
        let mut children = [0, 1].map(|side| {
            let Cells { order, bounds, .. } = &self.sides[side];
            let place = |bound: u32| bounds.partition_point(|&other| other < bound);
            let cells = coarser.sides[side].bounds.windows(2);
            let cells = cells.map(|cell| &order[place(cell[0])..place(cell[1])]);
            Vec::from_iter(cells.chain([&reservoirs[side][..]]))
        });
        let (mut left, mut refined) = (self.masses.clone(), Vec::new());
        for flow in flows {
            let [sources, targets] = &mut children;
            let nodes = [&mut sources[flow.pair().0], &mut targets[flow.pair().1]];
            north_west(nodes, flow.mass, &mut left, &mut refined);
        }
        merge_flows(&mut refined);
        refined
    }

    /// Those of `flows` that reach no reservoir, in an order that owes nothing to the caller's.
    pub fn in_order(&self, flows: &[Flow]) -> Vec<Flow> {
        let [sources, targets] = [0, 1].map(|side| inverse_map(self.cells(side), self.size(side)));
        let places = |flow: &Flow| sources.get(flow.pair().0).zip(targets.get(flow.pair().1));
        let mut moved = Vec::from_iter(flows.iter().copied().filter(|flow| places(flow).is_some()));
        moved.sort_unstable_by_key(places);
        moved
    }

    /// W at the free `flows`.
    pub fn overlap(&self, flows: &[Flow], run: &Run) -> Result<Matrix<f32>> {
        self.overlap_of(&moved(flows, self.shape(), self.problem.marginals.total), run)
    }

    fn overlap_of(&self, flows: &[Flow], run: &Run) -> Result<Matrix<f32>> {
        let [x, y] = self.sides.each_ref().map(|side| &*side.features);
        let mut carried = Matrix::zeros(x.rows(), y.cols())?;
        for flow in flows {
            add_scaled(carried.row_mut(flow.pair().0), flow.mass as f32, y.row(flow.pair().1));
        }
        let mut overlap = times(x, &carried, run)?;
        add_scaled(overlap.values_mut(), 1.0, self.fixed[0].values());
        Ok(overlap)
    }

    /// U, where the cells of `side` move these `weights`.
    fn spread(&self, side: usize, weights: &[f32], run: &Run) -> Result<Matrix<f32>> {
        let features = &self.sides[side].features;
        let mut spread = times(features, &scaled_rows(features.try_clone()?, weights), run)?;
        add_scaled(spread.values_mut(), 1.0, self.fixed[1 + side].values());
        Ok(spread)
    }

    /// `moments` between the signs of two `sides`, and its product with itself as it was.
    fn signed(&self, mut moments: Matrix<f32>, sides: [usize; 2]) -> (Matrix<f32>, f64) {
        let mut square = 0.0;
        for (r, ours) in self.sides[sides[0]].signs.iter().enumerate() {
            for (entry, theirs) in moments.row_mut(r).iter_mut().zip(&self.sides[sides[1]].signs) {
                square += f64::from(ours * theirs) * f64::from(*entry).powi(2);
                *entry *= ours * theirs;
            }
        }
        (moments, square)
    }
}

fn gathered(matrix: &Matrix<f32>, rows: &[u32]) -> Result<Matrix<f32>> {
    let mut gathered = Matrix::zeros(rows.len(), matrix.cols())?;
    for (at, &i) in rows.iter().enumerate() {
        gathered.row_mut(at).copy_from_slice(matrix.row(i as usize));
    }
    Ok(gathered)
}

/// The mean linear cost between each two cells.
fn mean_costs(
    problem: &CouplingProblem,
    sides: &[Cells; 2],
    bisections: &[Bisection; 2],
    run: &Run,
) -> Result<Matrix<f32>> {
    let term = problem.linear.as_ref().expect("the caller has looked");
    let shares = |side: usize| {
        let (order, masses) = (&bisections[side].order, &problem.marginals.free[side]);
        let cell = move |cell: &[u32]| {
            let nodes = &order[cell[0] as usize..cell[1] as usize];
            let sum: f64 = nodes.iter().map(|&i| masses[i as usize]).sum();
            Vec::from_iter(nodes.iter().map(|&i| (i as usize, (masses[i as usize] / sum) as f32)))
        };
        Vec::from_iter(sides[side].bounds.windows(2).map(cell))
    };
    let (sources, targets) = (shares(0), shares(1));
    let mut means = Matrix::zeros(sources.len(), targets.len())?;
    for (at, cell) in sources.iter().enumerate() {
        run.check()?;
        let mut row = vec![0.0; term.costs.cols()];
        for &(i, share) in cell {
            let costs = row.iter_mut().zip(term.costs.row(i));
            costs.for_each(|(sum, cost)| *sum += share * cost.min(term.ceiling));
        }
        for (mean, cell) in means.row_mut(at).iter_mut().zip(&targets) {
            *mean = cell.iter().map(|&(j, share)| share * row[j]).sum();
        }
    }
    Ok(means)
}

/// The gradient as `left` · Yᵀ.
pub struct LowRank<'a> {
    level: &'a Level<'a>,
    left: Matrix<f32>,
}

impl LowRank<'_> {
    /// Takes the gradient at `overlap` and `spreads`, and returns the weighted loss there.
    fn aim(
        &mut self,
        overlap: Matrix<f32>,
        spreads: Option<[Matrix<f32>; 2]>,
        run: &Run,
    ) -> Result<(f64, Offsets)> {
        let (level, weight) = (self.level, self.level.problem.weight);
        let (mut middle, cross) = level.signed(overlap, [0, 1]);
        middle.values_mut().iter_mut().for_each(|entry| *entry *= -4.0 * weight as f32);
        self.left = times(&level.sides[0].transposed, &middle, run)?;
        let Some(spreads) = spreads else {
            return Ok((weight * (level.squares - 2.0 * cross), None));
        };
        let (mut loss, mut offsets) = (-2.0 * cross, [Vec::new(), Vec::new()]);
        for (side, spread) in spreads.into_iter().enumerate() {
            let Cells { features, transposed, .. } = &level.sides[side];
            let (middle, square) = level.signed(spread, [side; 2]);
            let images = times(transposed, &middle, run)?;
            let offset = |i| 2.0 * weight as f32 * dot(images.row(i), features.row(i));
            offsets[side] = (0..features.rows()).map(offset).collect();
            loss += square;
        }
        Ok((weight * loss, Some(offsets)))
    }
}

impl Quadratic for LowRank<'_> {
    fn at(&self, i: usize, j: usize) -> f32 {
        dot(self.left.row(i), self.level.sides[1].features.row(j))
    }

    fn among(&self, sources: &[u32], targets: &[u32], run: &Run) -> Result<Matrix<f32>> {
        let right = gathered(&self.level.sides[1].features, targets)?.transposed()?;
        times(&gathered(&self.left, sources)?.transposed()?, &right, run)
    }

    fn move_to(&mut self, flows: Vec<Flow>, run: &Run) -> Result<(f64, Offsets)> {
        let level = self.level;
        let spread = |side: usize| {
            let mut weights = vec![0.0; level.size(side)];
            for flow in &flows {
                weights[[flow.source, flow.target][side] as usize] += flow.mass as f32;
            }
            level.spread(side, &weights, run)
        };
        let stays = level.problem.marginals.has_reservoirs();
        let spreads = if stays { Some([spread(0)?, spread(1)?]) } else { None };
        self.aim(level.overlap_of(&flows, run)?, spreads, run)
    }
}
