//! The cheapest partner of every node, when a cost is a sum of squared distances.

use crate::base::{Factor, Matrix, Result, Run, multiply};

/// Rows of costs that are held at once, so that they stay in the cache.
const ROWS: usize = 96;

/// A row for each node of two sides, such that a pair's cost is the dot product of its rows.
/// The first two columns carry what each node adds on its own.
pub(crate) struct Features {
    rows: [Matrix<f32>; 2],
    filled: [Vec<usize>; 2],
}

impl Features {
    /// Room for `width` values in each row.
    pub fn new(sizes: [usize; 2], width: usize) -> Result<Self> {
        let rows =
            |side: usize| Matrix::from_fn(sizes[side], width + 2, |_, k| f32::from(k == 1 - side));
        Ok(Self { rows: [rows(0)?, rows(1)?], filled: sizes.map(|size| vec![2; size]) })
    }

    /// Appends `values`, whose squared distance from the other side's then adds to a pair's cost.
    pub fn push(&mut self, side: usize, node: usize, values: &[f32]) {
        self.push_scaled(side, node, values, 1.0, values.iter().map(|value| value * value).sum());
    }

    /// Appends `scale · values`. A pair then pays both sides' `bias`, less twice their dot product.
    pub fn push_scaled(&mut self, side: usize, node: usize, values: &[f32], scale: f32, bias: f32) {
        let (row, filled) = (self.rows[side].row_mut(node), &mut self.filled[side][node]);
        let scale = if side == 0 { -2.0 * scale } else { scale };
        row[*filled..].iter_mut().zip(values).for_each(|(entry, value)| *entry = scale * value);
        row[side] += bias;
        *filled += values.len();
    }

    /// The cheapest partner of each node of the first side, and of the second.
    pub fn closest(&self, run: &Run) -> Result<[Vec<u32>; 2]> {
        let (left, right) = (&self.rows[0], self.rows[1].transposed()?);
        let mask = (left.rows().max(right.cols()).next_power_of_two() - 1) as i32;
        let blocks = run.try_map(left.rows().div_ceil(ROWS), |block| {
            let (first, rows) = (block * ROWS, ROWS.min(left.rows() - block * ROWS));
            let block = Factor::new(&left.values()[first * left.cols()..], rows, left.cols());
            let costs = multiply(block, &right, run)?;
            let mut by_column = vec![i32::MAX; right.cols()];
            let scan = |row| least(costs.row(row), (first + row) as i32, mask, &mut by_column);
            Ok(((0..rows).map(scan).collect::<Vec<_>>(), by_column))
        })?;
        let by_row = blocks.iter().flat_map(|block| &block.0).map(|key| (key & mask) as u32);
        let down =
            |column: usize| blocks.iter().fold(i32::MAX, |key, block| key.min(block.1[column]));
        Ok([
            by_row.collect(),
            (0..right.cols()).map(|column| (down(column) & mask) as u32).collect(),
        ])
    }
}

/// A key is a cost with an index in its lowest bits, so one minimum finds both. Only rounding makes
/// a cost negative, and then it is as good as zero.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn least(costs: &[f32], row: i32, mask: i32, by_column: &mut [i32]) -> i32 {
    let mut best = i32::MAX;
    for (column, (cost, above)) in costs.iter().zip(by_column).enumerate() {
        let key = cost.to_bits() as i32 & !mask;
        best = best.min(key | column as i32);
        *above = (*above).min(key | row);
    }
    best
}
