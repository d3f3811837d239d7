//! The kernels on vector registers, of which `N` hold [`LANES`] values: 1 in AVX-512, 2 in AVX2, 4 in NEON.

use std::array::from_fn;

use bytemuck::cast;
use pulp::Simd;

use super::{BestTwo, LANES, Shortlist, TILE_ROWS, portable};

#[inline(always)]
pub fn best_two<S: Simd, const N: usize>(
    simd: S,
    costs: &[f32],
    prices: &[f32],
    list: Option<&mut Shortlist>,
) -> BestTwo {
    let mut scan = RowScan::<S, N>::new(simd);
    let (cost_blocks, rest) = costs.as_chunks::<LANES>();
    let (price_blocks, _) = prices.as_chunks::<LANES>();
    for (costs, prices) in cost_blocks.iter().zip(price_blocks) {
        scan.take(cast(*costs), cast(*prices));
    }
    if !rest.is_empty() {
        let mut short = [simd.splat_f32s(0.0); N];
        for (register, values) in short.iter_mut().zip(rest.chunks(LANES / N)) {
            *register = simd.partial_load_f32s(values);
        }
        scan.take(short, cast(price_blocks[cost_blocks.len()]));
    }
    let firsts: [u32; LANES] = cast(scan.firsts);
    let columns = from_fn(|lane| firsts[lane] + lane as u32);
    let cutoff = least(simd, scan.second);
    if let Some(list) = list {
        *list = Shortlist { columns, costs: gather(costs, &columns), cutoff };
    }
    across_lanes(simd, scan.best, &columns, cutoff)
}

/// The best two of each lane so far, and the first column of the block that holds the best.
struct RowScan<S: Simd, const N: usize> {
    simd: S,
    best: [S::f32s; N],
    second: [S::f32s; N],
    firsts: [S::u32s; N],
    first: S::u32s,
}

impl<S: Simd, const N: usize> RowScan<S, N> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let (none, first) = ([simd.splat_f32s(f32::INFINITY); N], simd.splat_u32s(0));
        Self { simd, best: none, second: none, firsts: [first; N], first }
    }

    #[inline(always)]
    fn take(&mut self, costs: [S::f32s; N], prices: [S::f32s; N]) {
        let Self { simd, best, second, firsts, first } = self;
        for r in 0..N {
            let value = simd.add_f32s(costs[r], prices[r]);
            let least = simd.min_f32s(value, best[r]);
            // Comparing bits leaves the units that compare floats to the minima.
            let stays = simd.equal_u32s(cast(least), cast(best[r]));
            second[r] = simd.min_f32s(second[r], simd.max_f32s(value, best[r]));
            firsts[r] = simd.select_u32s(stays, firsts[r], *first);
            best[r] = least;
        }
        *first = simd.add_u32s(*first, simd.splat_u32s(LANES as u32));
    }
}

#[inline(always)]
pub fn best_two_listed<S: Simd, const N: usize>(
    simd: S,
    list: &Shortlist,
    prices: &[f32],
) -> BestTwo {
    let mut values: [S::f32s; N] = cast(list.costs);
    let prices: [S::f32s; N] = cast(gather(prices, &list.columns));
    for r in 0..N {
        values[r] = simd.add_f32s(values[r], prices[r]);
    }
    across_lanes(simd, values, &list.columns, list.cutoff)
}

#[inline(always)]
fn gather(values: &[f32], columns: &[u32; LANES]) -> [f32; LANES] {
    let mut gathered = [0.0; LANES];
    for (value, &column) in gathered.iter_mut().zip(columns) {
        *value = values[column as usize];
    }
    gathered
}

#[inline(always)]
fn least<S: Simd, const N: usize>(simd: S, values: [S::f32s; N]) -> f32 {
    let mut least = values[0];
    for &register in &values[1..] {
        least = simd.min_f32s(least, register);
    }
    simd.reduce_min_f32s(least)
}

#[inline(always)]
fn across_lanes<S: Simd, const N: usize>(
    simd: S,
    values: [S::f32s; N],
    columns: &[u32; LANES],
    cutoff: f32,
) -> BestTwo {
    let best = least(simd, values);
    let (mut others, lanes): (_, [f32; LANES]) = (values, cast(values));
    for other in &mut others {
        let is_best = simd.equal_f32s(*other, simd.splat_f32s(best));
        *other = simd.select_f32s(is_best, simd.splat_f32s(cutoff), *other);
    }
    let ties = super::bits_where(|lane| lanes[lane] == best);
    let runner_up = if ties & ties.wrapping_sub(1) == 0 { least(simd, others) } else { best };
    let second = if cutoff < runner_up { cutoff } else { runner_up };
    BestTwo { column: columns[ties.trailing_zeros() as usize % LANES], best, second }
}

#[inline(always)]
pub fn add_tiles<S: Simd, const N: usize>(
    simd: S,
    left: &[[f32; TILE_ROWS]],
    panels: &[[f32; LANES]],
    sum: &mut [f32],
    stride: usize,
    (height, width): (usize, usize),
) {
    let (mut panels, mut j) = (panels.chunks_exact(left.len()), 0);
    while let Some(first) = panels.next().filter(|_| j < width) {
        let shape = (height, width - j);
        // A tile of single registers is too small to keep the multipliers busy.
        if N == 1
            && j + LANES < width
            && let Some(second) = panels.next()
        {
            add_tile::<S, N, 2>(simd, left, [first, second], &mut sum[j..], stride, shape);
            j += 2 * LANES;
        } else {
            add_tile::<S, N, 1>(simd, left, [first], &mut sum[j..], stride, shape);
            j += LANES;
        }
    }
}

#[inline(always)]
fn add_tile<S: Simd, const N: usize, const P: usize>(
    simd: S,
    left: &[[f32; TILE_ROWS]],
    panels: [&[[f32; LANES]]; P],
    sum: &mut [f32],
    stride: usize,
    (height, width): (usize, usize),
) {
    let mut tiles = [[[simd.splat_f32s(0.0); N]; TILE_ROWS]; P];
    let panels: [_; P] = from_fn(|p| &panels[p][..left.len()]);
    for (k, left) in left.iter().enumerate() {
        for p in 0..P {
            let right: [S::f32s; N] = cast(panels[p][k]);
            for i in 0..TILE_ROWS {
                let left = simd.splat_f32s(left[i]);
                for r in 0..N {
                    tiles[p][i][r] = simd.mul_add_f32s(left, right[r], tiles[p][i][r]);
                }
            }
        }
    }
    for (tile, j) in tiles.into_iter().zip((0..).step_by(LANES)) {
        let sum = &mut sum[j..];
        if height == TILE_ROWS && j + LANES <= width {
            for (i, mut row) in tile.into_iter().enumerate() {
                let sum = &mut sum[i * stride..].as_chunks_mut::<LANES>().0[0];
                let before: [S::f32s; N] = cast(*sum);
                for r in 0..N {
                    row[r] = simd.add_f32s(row[r], before[r]);
                }
                *sum = cast(row);
            }
        } else {
            let tile: [[f32; LANES]; TILE_ROWS] = cast(tile);
            portable::add_block(&tile[..height], LANES.min(width - j), sum, stride);
        }
    }
}
