//! Cells of equally many points that lie close together.

use crate::base::{Matrix, Result, Run};

/// The points on which the widest axis of a block is judged.
const JUDGES: usize = 32;

/// The rows of `points` in an order in which each `cell` of them in turn lie close together.
pub fn in_cells(points: &Matrix<f32>, cell: usize, run: &Run) -> Result<Vec<u32>> {
    let mut order: Vec<u32> = (0..points.rows() as u32).collect();
    let mut blocks = vec![&mut order[..]];
    while let Some(block) = blocks.pop() {
        if block.len() <= cell {
            continue;
        }
        run.check()?;
        let axis = widest_axis(points, block);
        let half = block.len().div_ceil(cell) / 2 * cell;
        let along = |&i: &u32| points[(i as usize, axis)];
        block.select_nth_unstable_by(half, |i, k| along(i).total_cmp(&along(k)));
        blocks.extend(<[_; 2]>::from(block.split_at_mut(half)));
    }
    Ok(order)
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn widest_axis(points: &Matrix<f32>, block: &[u32]) -> usize {
    let (mut sums, mut squares) = (vec![0.0; points.cols()], vec![0.0; points.cols()]);
    let judges = block.iter().step_by(block.len().div_ceil(JUDGES));
    let (count, origin) = (judges.len() as f32, points.row(block[0] as usize));
    for &i in judges {
        let offsets = points.row(i as usize).iter().zip(origin).map(|(x, origin)| x - origin);
        for ((sum, square), offset) in sums.iter_mut().zip(&mut squares).zip(offsets) {
            *sum += offset;
            *square += offset * offset;
        }
    }
    let spreads = sums.iter().zip(&squares).map(|(sum, square)| count * square - sum * sum);
    spreads.enumerate().max_by(|x, y| x.1.total_cmp(&y.1)).map_or(0, |(axis, _)| axis)
}
