//! A smooth coupling beside a sharp one: the entropic transport for the gradient there.

use super::sinkhorn::{Kernel, sinkhorn};
use crate::assignment::{Block, Flow, PairCosts, Simplex, between, in_blocks, north_west};
use crate::base::vector::{add_scaled, dot};
use crate::base::{Matrix, Result, Run, memory};

/// A pair that costs this many ε more than the best of its row gets no mass.
const CUT_OFF: f64 = 28.0;
/// The scaling ends once some sweeps change no scale by more than this share.
const SETTLED: (usize, f32) = (10, 1e-5);
/// It ends anyway after this many.
const MOST_SWEEPS: usize = 2000;
/// Stands for +infinity, which a pair that has a flow may not cost.
const DEAREST: f32 = 1e15;

/// The flows with the marginals of `flows` whose cost under `gradient`, less `epsilon` times their
/// entropy, is least. They are spread only within blocks of `most_entries`, and not to pairs
/// whose cost is `forbidding`.
pub fn smooth(
    gradient: &dyn PairCosts,
    mut flows: Vec<Flow>,
    (epsilon, forbidding): (f64, f32),
    most_entries: f64,
    run: &Run,
) -> Result<Vec<Flow>> {
    let prices = vec![0.0; flows.iter().map(|flow| flow.pair().1 + 1).max().unwrap_or(0)];
    let blocks = in_blocks(gradient, &mut flows, most_entries, 0, run)?;
    let parts = run.try_map(blocks.len(), |at| {
        run.report("smoothing", at as f64 / blocks.len() as f64);
        spread(Block::solved(gradient, blocks[at], &prices, run)?, epsilon, forbidding, run)
    })?;
    let mut all = memory::with_capacity(parts.iter().map(Vec::len).sum())?;
    parts.into_iter().for_each(|part| all.extend(part));
    Ok(all)
}

struct Gibbs {
    kernel: Matrix<f32>,
    /// Of the rows and of the columns, whose mean is 1.
    masses: [Vec<f32>; 2],
}

impl Kernel<f32> for Gibbs {
    fn rows(&self) -> usize {
        self.kernel.rows()
    }

    fn mass(&self, i: usize) -> f32 {
        self.masses[0][i]
    }

    fn column_mass(&self, j: usize) -> f32 {
        self.masses[1][j]
    }

    fn dot(&self, i: usize, scales: &[f32]) -> f32 {
        dot(self.kernel.row(i), scales)
    }

    fn add_row(&self, i: usize, factor: f32, sums: &mut [f32]) {
        add_scaled(sums, factor, self.kernel.row(i));
    }
}

fn spread(mut block: Block, epsilon: f64, forbidding: f32, run: &Run) -> Result<Vec<Flow>> {
    let [n, m] = block.nodes.each_ref().map(Vec::len);
    let mut left = [vec![0.0; n], vec![0.0; m]];
    for flow in &block.flows {
        left[0][flow.pair().0] += flow.mass;
        left[1][flow.pair().1] += flow.mass;
    }
    // At the prices of the sharp solution, every row and column has an entry of 1, whatever ε is.
    let mut kernel = Matrix::zeros(n, m)?;
    for i in 0..n {
        run.check_at(i)?;
        let priced = |(&cost, price): (&f32, &f64)| {
            if cost < forbidding { f64::from(cost) + price } else { f64::INFINITY }
        };
        let costs = || block.costs.row(i).iter().zip(&block.prices).map(priced);
        let least = costs().fold(f64::INFINITY, f64::min);
        for (entry, excess) in
            kernel.row_mut(i).iter_mut().zip(costs().map(|cost| (cost - least) / epsilon))
        {
            *entry = if excess < CUT_OFF { (-excess as f32).exp() } else { 0.0 };
        }
    }
    block.flows.iter().for_each(|flow| kernel[flow.pair()] = 1.0);
    let unit = left[1].iter().sum::<f64>() / m as f64;
    let masses = left.each_ref().map(|side| side.iter().map(|mass| (mass / unit) as f32).collect());
    let gibbs = Gibbs { kernel, masses };
    let mut scales = gibbs.masses[1].clone();
    for _ in 0..MOST_SWEEPS / SETTLED.0 {
        let before = scales.clone();
        sinkhorn(&gibbs, 0.0, &mut scales, SETTLED.0, run)?;
        if before.iter().zip(&scales).all(|(old, new)| (old - new).abs() <= SETTLED.1 * new) {
            break;
        }
    }

    let mut flows =
        memory::with_capacity(gibbs.kernel.values().iter().filter(|&&x| x > 0.0).count() + n + m)?;
    let mut sums = vec![0.0; m];
    for (i, own) in left[0].iter().enumerate() {
        run.check_at(i)?;
        let shares =
            || gibbs.kernel.row(i).iter().zip(&scales).map(|(&x, &y)| f64::from(x) * f64::from(y));
        let factor = own / shares().sum::<f64>();
        for (j, mass) in
            shares().map(|share| factor * share).enumerate().filter(|entry| entry.1 > 0.0)
        {
            flows.push(Flow { source: i as u32, target: j as u32, mass });
            sums[j] += mass;
        }
    }
    // The rows are now exact. Columns that have too much give it up, and it goes the cheapest way.
    let shares = Vec::from_iter(left[1].iter().zip(sums).map(|(own, sum)| (own / sum).min(1.0)));
    for flow in &mut flows {
        flow.mass *= shares[flow.pair().1];
        left[0][flow.pair().0] -= flow.mass;
        left[1][flow.pair().1] -= flow.mass;
    }
    let (orders, mut rest) = ([n, m].map(|count| Vec::from_iter(0..count as u32)), Vec::new());
    north_west([&mut &orders[0][..], &mut &orders[1][..]], f64::INFINITY, &mut left, &mut rest);
    let (rest, kept) = rerouted(&mut block, rest, forbidding, run)?;
    flows.iter_mut().for_each(|flow| flow.mass *= kept);
    flows.extend(rest);
    flows.iter_mut().for_each(|flow| *flow = block.outward(flow));
    Ok(flows)
}

/// The cheapest flows in place of `rest`. If they need a forbidden pair, they get room from ever more
/// of the sharp solution, and the share of the smooth one that is kept comes back with them.
fn rerouted(
    block: &mut Block,
    rest: Vec<Flow>,
    forbidding: f32,
    run: &Run,
) -> Result<(Vec<Flow>, f64)> {
    block.costs.values_mut().iter_mut().for_each(|cost| *cost = cost.min(DEAREST));
    for share in [0.0, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1] {
        let mut flows = between(&rest, &block.flows, share);
        block.prices.fill(0.0);
        Simplex::default().solve(&block.costs, &mut flows, &mut block.prices, run)?;
        if flows.iter().all(|flow| block.costs[flow.pair()] < forbidding.min(DEAREST)) {
            return Ok((flows, 1.0 - share));
        }
    }
    Ok((block.flows.clone(), 0.0))
}
