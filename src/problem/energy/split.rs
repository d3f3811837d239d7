//! The true gradient of a symmetric energy on permutations, without the n³ product.
//!
//! Each row of A is its projection on the sketch plus a remainder, a = â + e, and so is each row of
//! B, b = b̂ + f. Of the product a·Xb, the terms â·Xb and e·Xb̂ have low rank, and the last, e·Xf, is
//! at most ‖e‖‖f‖. That bounds every entry from below in O(n²r), and only the pairs that the bound
//! cannot rule out need their O(n) sum.

use super::factors::Factors;
use super::gradient::RankOnes;
use super::sketch::Sketch;
use crate::assignment::{ListedCosts, ScaledCosts};
use crate::base::vector::{dot, sum_of, touch};
use crate::base::{Matrix, OuterProduct, OuterProducts, Result, Run, inverse_map, memory, moved};

/// The nodes whose terms are added to the listed pairs in one pass.
const CHUNK: usize = 32;
/// The rows of their columns that are laid out together, within the first-level cache.
const BLOCK: usize = 64;

/// What the split needs of an energy.
#[derive(Clone, Copy)]
pub struct Split<'a> {
    /// The centred matrices.
    pub(super) matrices: [&'a Matrix<f32>; 2],
    pub(super) sketches: &'a [Sketch; 2],
    pub(super) linear: Option<&'a ScaledCosts<'a>>,
    /// The gradient's terms and column offsets that no permutation changes.
    pub(super) steady: (&'a RankOnes, &'a [f32]),
    /// The factor of A X B in the gradient.
    pub(super) factor: f32,
}

/// The gradient at a permutation, on the listed pairs.
pub struct ListedGradient<'a> {
    pub pairs: ListedCosts,
    split: Split<'a>,
    /// U X B and V Xᵀ A, with U and V the sketches' directions, and the X that they are of.
    projections: Option<([Matrix<f32>; 2], Vec<u32>)>,
    /// Room for the columns of a chunk of nodes, in A and in B.
    columns: [Vec<[f32; CHUNK]>; 2],
}

impl<'a> ListedGradient<'a> {
    /// The gradient at `map` on `pairs`, whatever their costs are now.
    pub fn new(split: Split<'a>, mut pairs: ListedCosts, map: &[u32], run: &Run) -> Result<Self> {
        let columns = [memory::zeroed(map.len())?, memory::zeroed(map.len())?];
        pairs.costs.fill(f32::NAN);
        let mut gradient = Self { pairs, split, projections: None, columns };
        gradient.evaluate_unknown(map, run)?;
        Ok(gradient)
    }

    /// Turns the gradient at `old` into that at `new`.
    pub fn update(&mut self, old: &[u32], new: &[u32], run: &Run) -> Result<()> {
        let nodes: Vec<usize> = moved(old, new).collect();
        if 3 * nodes.len() > new.len() {
            self.pairs.costs.fill(f32::NAN);
            return self.evaluate_unknown(new, run);
        }
        let ([a, b], [of_a, of_b]) = (self.split.matrices, &mut self.columns);
        for nodes in nodes.chunks(CHUNK) {
            run.check()?;
            for first in (0..new.len()).step_by(BLOCK) {
                let block = first..new.len().min(first + BLOCK);
                let (of_a, of_b) = (&mut of_a[block.clone()], &mut of_b[block]);
                if nodes.len() < CHUNK {
                    of_a.fill([0.0; CHUNK]);
                }
                for (t, &k) in nodes.iter().enumerate() {
                    let [now, before] = [new, old].map(|map| &b.row(map[k] as usize)[first..]);
                    write_column(of_a, t, a.row(k)[first..].iter().copied());
                    write_column(of_b, t, now.iter().zip(before).map(|(now, before)| now - before));
                }
            }
            add_dots(&mut self.pairs, self.split.factor, [of_a, of_b]);
        }
        Ok(())
    }

    /// Lists the pairs of `held` and of `map`, where the gradient is, and every pair that might cost
    /// no more than its row's limit at `prices`. False if those are too many.
    pub fn relist(
        &mut self,
        [map, held]: [&[u32]; 2],
        prices: &[f32],
        limits: &[f32],
        run: &Run,
    ) -> Result<bool> {
        let (left, right) = self.lower_bounds(map, run)?;
        let bounds = Factors { left: &left, right, linear: self.split.linear };
        let limit = |i: usize, _: &[f32]| (limits[i], self.pairs.reach);
        let Some(mut pairs) = bounds.list(&[map, held], prices, limit, run)? else {
            return Ok(false);
        };
        let mut known = vec![f32::NAN; map.len()];
        for i in 0..map.len() {
            run.check_at(i)?;
            let before = self.pairs.row(i).map(|at| (self.pairs.columns[at] as usize, at));
            before.clone().for_each(|(j, at)| known[j] = self.pairs.costs[at]);
            pairs.row(i).for_each(|at| pairs.costs[at] = known[pairs.columns[at] as usize]);
            before.for_each(|(j, _)| known[j] = f32::NAN);
        }
        self.pairs = pairs;
        self.evaluate_unknown(map, run)?;
        Ok(true)
    }

    /// Computes the costs that are NaN.
    fn evaluate_unknown(&mut self, map: &[u32], run: &Run) -> Result<()> {
        let (Self { pairs, split, .. }, owners) = (self, inverse_map(map, map.len()));
        let ([a, b], mut line) = (split.matrices, vec![0.0; map.len()]);
        for i in 0..map.len() {
            let row = pairs.row(i);
            let entries = pairs.costs[row.clone()].iter_mut().zip(&pairs.columns[row]);
            for (count, (cost, &j)) in entries.filter(|(cost, _)| cost.is_nan()).enumerate() {
                if count == 0 {
                    run.check()?;
                    gather(&mut line, a.row(i), &owners);
                }
                let j = j as usize;
                *cost = split.steady_part(i, j) + split.factor * dot(&line, b.row(j));
            }
        }
        Ok(())
    }

    /// Two factors whose product, with the linear term, is nowhere above the gradient at `map`.
    fn lower_bounds(&mut self, map: &[u32], run: &Run) -> Result<(Matrix<f32>, Matrix<f32>)> {
        let Split { sketches: [source, target], steady: (terms, offsets), factor, .. } = self.split;
        let (n, rank) = (map.len(), source.core.rows());
        let [of_b, of_a] = self.project(map, run)?;

        // e·Xb̂ is a·Xb̂ less â·Xb̂.
        let term = |k| OuterProduct::new(source.basis.row(k), target.basis.row(map[k] as usize));
        let overlap = OuterProducts::sum((rank, rank), 1.0, n, term, run)?;
        let mut of_remainders = of_a.try_clone()?;
        let term = |r| OuterProduct::new(overlap.row(r), source.image.row(r));
        OuterProducts::default().add(&mut of_remainders, -1.0, rank, term, run)?;

        let ones = vec![1.0; n];
        let mut parts: Vec<(&[f32], f32, &[f32])> =
            vec![(&source.remainders, factor, &target.remainders), (&ones, 1.0, offsets)];
        parts.extend(terms.iter().map(|(left, right)| (&left[..], 1.0, &right[..])));
        parts.extend((0..rank).map(|r| (source.image.row(r), factor, of_b.row(r))));
        parts.extend((0..rank).map(|r| (of_remainders.row(r), factor, target.image.row(r))));
        let left = Matrix::from_fn(parts.len(), n, |t, i| parts[t].0[i])?;
        Ok((left, Matrix::from_fn(parts.len(), n, |t, j| parts[t].1 * parts[t].2[j])?))
    }

    /// The projections at `map`, from those at an earlier one if there are any.
    fn project(&mut self, map: &[u32], run: &Run) -> Result<&[Matrix<f32>; 2]> {
        let Split { matrices: [a, b], sketches: [source, target], .. } = self.split;
        let (n, rank) = (map.len(), source.core.rows());
        let ([mut of_b, mut of_a], old) = match self.projections.take() {
            Some((projections, old)) => (projections, Some(old)),
            None => ([Matrix::zeros(rank, n)?, Matrix::zeros(rank, n)?], None),
        };
        let was = |k: usize| old.as_ref().map(|old| old[k] as usize);
        let nodes: Vec<usize> = (0..n).filter(|&k| was(k) != Some(map[k] as usize)).collect();
        let mut products = OuterProducts::default();
        let term = |t: usize| {
            let k = nodes[t];
            let minus = was(k).map(|l| b.row(l));
            OuterProduct { column: source.basis.row(k), row: b.row(map[k] as usize), minus }
        };
        products.add(&mut of_b, 1.0, nodes.len(), term, run)?;
        let shifts = Matrix::from_fn(nodes.len(), rank, |t, r| {
            let before = was(nodes[t]).map_or(0.0, |l| target.basis[(l, r)]);
            target.basis[(map[nodes[t]] as usize, r)] - before
        })?;
        let term = |t| OuterProduct::new(shifts.row(t), a.row(nodes[t]));
        products.add(&mut of_a, 1.0, nodes.len(), term, run)?;
        Ok(&self.projections.insert(([of_b, of_a], map.to_vec())).0)
    }
}

impl Split<'_> {
    fn steady_part(&self, i: usize, j: usize) -> f32 {
        let (terms, offsets) = self.steady;
        let linear = self.linear.map_or(0.0, |linear| linear.single()[(i, j)]);
        offsets[j] + linear + terms.iter().map(|(left, right)| left[i] * right[j]).sum::<f32>()
    }
}

fn gather(line: &mut [f32], values: &[f32], order: &[u32]) {
    touch(values);
    line.iter_mut().zip(order).for_each(|(entry, &k)| *entry = values[k as usize]);
}

/// Writes `values` down column `t` of `out`.
#[inline]
fn write_column(out: &mut [[f32; CHUNK]], t: usize, values: impl Iterator<Item = f32>) {
    out.iter_mut().zip(values).for_each(|(row, value)| row[t] = value);
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn add_dots(pairs: &mut ListedCosts, factor: f32, [left, right]: [&[[f32; CHUNK]]; 2]) {
    for (i, left) in left.iter().enumerate() {
        let row = pairs.row(i);
        for (cost, &j) in pairs.costs[row.clone()].iter_mut().zip(&pairs.columns[row]) {
            *cost += factor * sum_of(left, &right[j as usize], |x, y| x * y);
        }
    }
}
