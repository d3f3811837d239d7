//! The cheapest partner of every node, when a cost is a sum of squared distances.

use super::blocks::{Block, Cheapest};
use crate::base::vector::{LANES, TILE_ROWS};
use crate::base::{Matrix, Result, Run};

/// On fewer nodes it is quicker to compare all pairs than to rule some out.
const BOUNDED_FROM: usize = 800;

/// A row for each node of two sides, such that a pair's cost is the dot product of its rows.
/// The first two columns carry what each node adds on its own.
pub(crate) struct Features {
    rows: [Matrix<f32>; 2],
    filled: [Vec<usize>; 2],
    /// The columns that hold plain coordinates. Their squared distance bounds a cost from below.
    axes: Vec<usize>,
}

impl Features {
    /// Room for `width` values in each row.
    pub fn new(sizes: [usize; 2], width: usize) -> Result<Self> {
        let rows =
            |side: usize| Matrix::from_fn(sizes[side], width + 2, |_, k| f32::from(k == 1 - side));
        Ok(Self {
            rows: [rows(0)?, rows(1)?],
            filled: sizes.map(|size| vec![2; size]),
            axes: Vec::new(),
        })
    }

    /// Appends `values`, whose squared distance from the other side's then adds to a pair's cost.
    pub fn push(&mut self, side: usize, node: usize, values: &[f32]) {
        if (side, node) == (0, 0) {
            self.axes.extend((self.filled[0][0]..).take(values.len()));
        }
        self.push_scaled(side, node, values, 1.0, values.iter().map(|value| value * value).sum());
    }

    /// Appends `scale · values`. A pair then pays both sides' `bias`, less twice their dot product,
    /// which must not be negative.
    pub fn push_scaled(&mut self, side: usize, node: usize, values: &[f32], scale: f32, bias: f32) {
        let (row, filled) = (self.rows[side].row_mut(node), &mut self.filled[side][node]);
        let scale = if side == 0 { -2.0 * scale } else { scale };
        row[*filled..].iter_mut().zip(values).for_each(|(entry, value)| *entry = scale * value);
        row[side] += bias;
        *filled += values.len();
    }

    /// The cheapest partner of each node of the first side, and of the second.
    pub fn closest(&self, run: &Run) -> Result<[Vec<u32>; 2]> {
        let is_large = self.rows.iter().all(|rows| rows.rows() >= BOUNDED_FROM);
        let places = |side: usize| {
            let (rows, scale) = (&self.rows[side], if side == 0 { -0.5 } else { 1.0 });
            let axes = if is_large { &self.axes[..] } else { &[] };
            Matrix::from_fn(rows.rows(), axes.len(), |node, k| scale * rows[(node, axes[k])])
        };
        let mask = (self.rows[0].rows().max(self.rows[1].rows()).next_power_of_two() - 1) as i32;
        let lefts = Block::<TILE_ROWS>::all(&self.rows[0], &places(0)?, run)?;
        let rights = Block::<LANES>::all(&self.rows[1], &places(1)?, run)?;
        let mut cheapest = Cheapest::new(&lefts, &rights, mask);
        if is_large {
            cheapest.compare(|left, right| lefts[left].gap(&rights[right]) == 0.0, run)?;
        }
        let [rows, columns] = cheapest.dearest();
        cheapest.compare(
            |left, right| lefts[left].gap(&rights[right]) <= rows[left].max(columns[right]),
            run,
        )?;
        Ok(cheapest.partners(self.rows.each_ref().map(Matrix::rows)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::{normal, stream};

    #[test]
    fn partners_are_the_nearest_of_all_with_and_without_bounds() {
        for sizes in [[5, 70], [1000, 901]] {
            let mut random = stream(0, 0);
            let points = sizes
                .map(|size| Matrix::from_fn(size, 3, |_, _| normal(&mut random) as f32).unwrap());
            let mut features = Features::new(sizes, 3).unwrap();
            for (side, points) in points.iter().enumerate() {
                for (node, point) in points.values().chunks(3).enumerate() {
                    features.push_scaled(side, node, &point[..1], 1.0, point[0].powi(2));
                    features.push(side, node, &point[1..]);
                }
            }
            for (side, partners) in features.closest(&Run::serial()).unwrap().iter().enumerate() {
                for (own, &partner) in points[side].values().chunks(3).zip(partners) {
                    let cost = |k: usize| {
                        own.iter()
                            .zip(points[1 - side].row(k))
                            .map(|(x, y)| (x - y).powi(2))
                            .sum::<f32>()
                    };
                    let least = (0..sizes[1 - side]).map(cost).fold(f32::MAX, f32::min);
                    assert!(cost(partner as usize) <= 1.001 * least + 1e-5);
                }
            }
        }
    }
}
