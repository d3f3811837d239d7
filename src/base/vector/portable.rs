//! The kernels in plain Rust, which define what the wide ones compute.

use super::{BestTwo, LANES, Shortlist, TILE_ROWS};

pub fn best_two(costs: &[f32], prices: &[f32], list: Option<&mut Shortlist>) -> BestTwo {
    let mut best = [f32::INFINITY; LANES];
    let mut second = [f32::INFINITY; LANES];
    let mut blocks = [0; LANES];
    for (block, (costs, prices)) in costs.chunks(LANES).zip(prices.chunks(LANES)).enumerate() {
        for (lane, (cost, price)) in costs.iter().zip(prices).enumerate() {
            let value = cost + price;
            second[lane] = second[lane].min(value.max(best[lane]));
            blocks[lane] = if value < best[lane] { block as u32 } else { blocks[lane] };
            best[lane] = best[lane].min(value);
        }
    }
    let columns = std::array::from_fn(|lane| blocks[lane] * LANES as u32 + lane as u32);
    let cutoff = second.into_iter().fold(f32::INFINITY, f32::min);
    if let Some(list) = list {
        *list = Shortlist { columns, costs: columns.map(|j| costs[j as usize]), cutoff };
    }
    across_lanes(best, &columns, cutoff)
}

pub fn best_two_listed(list: &Shortlist, prices: &[f32]) -> BestTwo {
    let values = std::array::from_fn(|lane| list.costs[lane] + prices[list.columns[lane] as usize]);
    across_lanes(values, &list.columns, list.cutoff)
}

fn across_lanes(mut values: [f32; LANES], columns: &[u32; LANES], cutoff: f32) -> BestTwo {
    let lane =
        (1..LANES).fold(0, |best, lane| if values[lane] < values[best] { lane } else { best });
    let best = std::mem::replace(&mut values[lane], f32::INFINITY);
    BestTwo { column: columns[lane], best, second: values.into_iter().fold(cutoff, f32::min) }
}

pub fn add_tiles(
    left: &[[f32; TILE_ROWS]],
    panels: &[[f32; LANES]],
    sum: &mut [f32],
    stride: usize,
    (height, width): (usize, usize),
) {
    for (right, j) in panels.chunks_exact(left.len()).zip((0..width).step_by(LANES)) {
        let mut tile = [[0.0; LANES]; TILE_ROWS];
        for (left, right) in left.iter().zip(right) {
            for (row, left) in tile.iter_mut().zip(left) {
                for (entry, right) in row.iter_mut().zip(right) {
                    *entry += left * right;
                }
            }
        }
        add_block(&tile[..height], LANES.min(width - j), &mut sum[j..], stride);
    }
}

#[inline(always)]
pub fn add_block(rows: &[[f32; LANES]], width: usize, sum: &mut [f32], stride: usize) {
    for (i, row) in rows.iter().enumerate() {
        for (sum, entry) in sum[i * stride..][..width].iter_mut().zip(row) {
            *sum += entry;
        }
    }
}
