//! A gradient as the product of two thin matrices, from which the promising pairs can be listed
//! without ever storing the rest.

use super::gradient::Gradient;
use crate::assignment::{FORBIDDEN, ListedCosts, ScaledCosts};
use crate::base::vector::{LANES, add_scaled, columns_up_to, least_of_lanes};
use crate::base::{Matrix, OuterProduct, OuterProducts, Result, Run, memory, quantile};

/// Lists with more than one pair in this many save nothing on the whole gradient.
const SPARSEST: usize = 6;

/// `left`ᵀ · `right`, plus the `linear` term.
pub struct Factors<'a> {
    pub(super) left: &'a Matrix<f32>,
    pub(super) right: Matrix<f32>,
    pub(super) linear: Option<&'a ScaledCosts<'a>>,
}

/// The pairs that are listed in a band of rows.
#[derive(Default)]
struct Band {
    pairs: ListedCosts,
    reaches: Vec<f64>,
}

impl Factors<'_> {
    fn term(&self, t: usize) -> OuterProduct<'_> {
        OuterProduct::new(self.left.row(t), self.right.row(t))
    }

    fn shape(&self) -> (usize, usize) {
        (self.left.cols(), self.right.cols())
    }

    /// Sets `gradient` to all entries.
    pub fn write(&self, gradient: &mut Gradient, run: &Run) -> Result<()> {
        gradient.fit(self.shape())?;
        let begin = |i: usize, row: &mut [f32]| match self.linear {
            Some(linear) => row.copy_from_slice(linear.single().row(i)),
            None => row.fill(0.0),
        };
        let Gradient { values, products } = gradient;
        products.add_after(values, begin, (1.0, self.left.rows()), |t| self.term(t), run)
    }

    /// The entries on the pairs of the permutation `map`.
    pub fn on(&self, map: &[u32]) -> Vec<f32> {
        let linear = |(i, &j)| self.linear.map_or(0.0, |linear| linear.single()[(i, j as usize)]);
        let mut entries: Vec<f32> = map.iter().enumerate().map(linear).collect();
        for t in 0..self.left.rows() {
            let OuterProduct { column, row, .. } = self.term(t);
            for ((entry, left), &j) in entries.iter_mut().zip(column).zip(map) {
                *entry += left * row[j as usize];
            }
        }
        entries
    }

    /// For each column, the least price at which no row would pay less there than its `outlay`.
    pub fn prices_for(&self, outlays: &[f32], run: &Run) -> Result<Vec<f32>> {
        let (rows, cols) = self.shape();
        let refunds: Vec<f32> = outlays.iter().map(|outlay| -outlay).collect();
        let term = |t| OuterProduct::new(self.right.row(t), self.left.row(t));
        let price = |prices: &mut Vec<f32>, _, column: &mut [f32]| {
            prices.push(-least_of_lanes(column, &refunds).into_iter().fold(f32::MAX, f32::min));
            Ok(())
        };
        Ok(OuterProducts::fold_rows((cols, rows), self.left.rows(), term, price, run)?.concat())
    }

    /// The pairs of `map`, and the cheapest of each row at `prices`: as many as it takes to meet
    /// this many of the [`LANES`]. `None` if ties make them too many.
    pub fn cheapest(
        &self,
        map: &[u32],
        prices: &[f32],
        lanes: usize,
        run: &Run,
    ) -> Result<Option<ListedCosts>> {
        let limit = |_, row: &[f32]| {
            let mut leasts = least_of_lanes(row, prices);
            let (below, &mut middle, _) = leasts.select_nth_unstable_by(lanes - 1, f32::total_cmp);
            (middle, middle - below.iter().fold(middle, |least, &next| least.min(next)))
        };
        self.list(&[map], prices, limit, run)
    }

    /// The pairs of `maps`, and those that cost at most their row's limit at `prices`. `limit`
    /// gives that for a row and its entries, with the row's reach.
    pub(super) fn list(
        &self,
        maps: &[&[u32]],
        prices: &[f32],
        limit: impl Fn(usize, &[f32]) -> (f32, f32) + Sync,
        run: &Run,
    ) -> Result<Option<ListedCosts>> {
        let shape @ (_, cols) = self.shape();
        let list_row = |band: &mut Band, i: usize, row: &mut [f32]| {
            let Band { pairs: ListedCosts { ends, columns, costs, .. }, reaches } = band;
            // Some rows may be long, but once a band is far too full, no more is spent on it.
            if columns.len() > (ends.len() + LANES) * 2 * cols / SPARSEST {
                return Ok(());
            }
            if let Some(linear) = self.linear {
                add_scaled(row, 1.0, linear.single().row(i));
            }
            let (first, (limit, reach)) = (columns.len(), limit(i, row));
            memory::reserve(columns, cols)?;
            columns_up_to(row, prices, limit.min(0.5 * FORBIDDEN), columns);
            for map in maps {
                if !columns[first..].contains(&map[i]) {
                    columns.push(map[i]);
                }
            }
            memory::reserve(costs, columns.len() - first)?;
            costs.extend(columns[first..].iter().map(|&j| row[j as usize]));
            ends.push(columns.len());
            reaches.push(reach.into());
            Ok(())
        };
        let terms = self.left.rows();
        joined(OuterProducts::fold_rows(shape, terms, |t| self.term(t), list_row, run)?, shape)
    }
}

/// The lists of all `bands`, unless one was left unfinished or they are too long together.
fn joined(bands: Vec<Band>, (rows, cols): (usize, usize)) -> Result<Option<ListedCosts>> {
    let count: usize = bands.iter().map(|band| band.pairs.columns.len()).sum();
    let mut reaches: Vec<f64> = bands.iter().flat_map(|band| &band.reaches).copied().collect();
    if reaches.len() < rows || count > rows * cols / SPARSEST {
        return Ok(None);
    }
    let mut all = ListedCosts {
        ends: Vec::with_capacity(rows),
        columns: memory::with_capacity(count)?,
        costs: memory::with_capacity(count)?,
        reach: quantile(&mut reaches, 0.5).unwrap_or(0.0) as f32,
    };
    for Band { pairs, .. } in bands {
        all.ends.extend(pairs.ends.iter().map(|end| all.columns.len() + end));
        all.columns.extend(pairs.columns);
        all.costs.extend(pairs.costs);
    }
    Ok(Some(all))
}
