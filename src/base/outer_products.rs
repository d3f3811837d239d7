//! Sums of outer products in single precision: the form that a gradient and its update have.
//! The rows are picked, subtracted and scaled as they are packed, which a library product would
//! need a copy of the whole matrix for.

use super::vector::{LANES, TILE_ROWS, add_tiles};
use super::{Matrix, Result, Run, memory};

/// Terms taken at once, and panels of them that stay in the second-level cache.
const DEPTH: usize = 256;
const PANELS: usize = 16;
/// Sums with up to this many rows take as few terms at once.
const THIN: usize = 48;
/// Rows of the sum in one task.
const BAND: usize = 16 * TILE_ROWS;
/// Multiply-adds below which waking a thread costs more than it gives.
const WORTH_SHARING: usize = 1 << 24;

/// One term: `column` ⊗ (`row` − `minus`).
#[derive(Clone, Copy)]
pub struct OuterProduct<'a> {
    /// An entry for each row of the sum.
    pub column: &'a [f32],
    /// An entry for each column of the sum.
    pub row: &'a [f32],
    /// Taken from `row`.
    pub minus: Option<&'a [f32]>,
}

impl<'a> OuterProduct<'a> {
    /// `column` ⊗ `row`.
    pub fn new(column: &'a [f32], row: &'a [f32]) -> Self {
        Self { column, row, minus: None }
    }
}

/// Room for packed factors, kept between products so that they allocate nothing.
#[derive(Default)]
pub struct OuterProducts {
    panels: Vec<f32>,
    band: Vec<[f32; TILE_ROWS]>,
}

impl OuterProducts {
    /// Adds `scale` · Σ `term(k)` to `sum`, for `k` below `count`.
    pub fn add<'a>(
        &mut self,
        sum: &mut Matrix<f32>,
        scale: f32,
        count: usize,
        term: impl Fn(usize) -> OuterProduct<'a> + Sync,
        run: &Run,
    ) -> Result<()> {
        self.add_after(sum, |_, _| (), (scale, count), term, run)
    }

    /// As [`Self::add`] of at least one term, after `begin` has had each row. That way a row is
    /// brought into the cache only once.
    pub fn add_after<'a>(
        &mut self,
        sum: &mut Matrix<f32>,
        begin: impl Fn(usize, &mut [f32]) + Sync,
        (scale, count): (f32, usize),
        term: impl Fn(usize) -> OuterProduct<'a> + Sync,
        run: &Run,
    ) -> Result<()> {
        let (rows, cols) = (sum.rows(), sum.cols());
        if rows == 0 || cols == 0 || count == 0 {
            return Ok(());
        }
        // Few rows use a packed term too briefly to pay for its way to a far cache and back.
        let step = count.div_ceil(count.div_ceil(if rows <= THIN { THIN } else { DEPTH }));
        let panels = aligned_panels(&mut self.panels, step, cols)?;
        for first in (0..count).step_by(step) {
            let depth = step.min(count - first);
            for k in 0..depth {
                pack_row(term(first + k), cols, scale, &mut panels[k..], depth);
            }
            let add_band = |band: &mut Vec<_>, index: usize, sum: &mut [f32]| {
                let height = sum.len() / cols;
                if first == 0 {
                    (index * BAND..).zip(sum.chunks_mut(cols)).for_each(|(i, row)| begin(i, row));
                }
                band.resize(band.len().max(height.div_ceil(TILE_ROWS) * depth), [0.0; TILE_ROWS]);
                for k in 0..depth {
                    let column = &term(first + k).column[index * BAND..][..height];
                    pack_column(column, &mut band[k..], depth);
                }
                add_packed(band, panels, depth, sum, cols);
            };
            let bands = sum.values_mut().chunks_mut(BAND * cols);
            if rows * cols * depth >= WORTH_SHARING && run.threads() > 1 {
                run.for_each_with(&mut bands.collect::<Vec<_>>(), Vec::new, |band, index, sum| {
                    if run.check().is_ok() {
                        add_band(band, index, sum);
                    }
                });
                run.check()?;
            } else {
                for (index, sum) in bands.enumerate() {
                    run.check()?;
                    add_band(&mut self.band, index, sum);
                }
            }
        }
        Ok(())
    }

    /// `scale` · Σ `term(k)`, for `k` below `count`, in a new matrix of `shape`.
    pub fn sum<'a>(
        (rows, cols): (usize, usize),
        scale: f32,
        count: usize,
        term: impl Fn(usize) -> OuterProduct<'a> + Sync,
        run: &Run,
    ) -> Result<Matrix<f32>> {
        let mut sum = Matrix::zeros(rows, cols)?;
        Self::default().add(&mut sum, scale, count, term, run).map(|()| sum)
    }

    /// Shows `visit` each row of the sum of a few terms, and stores only a few rows at a time. The
    /// rows come in bands, each with a state of its own, and the states come back in order.
    pub fn fold_rows<'a, T: Default + Send>(
        (rows, cols): (usize, usize),
        count: usize,
        term: impl Fn(usize) -> OuterProduct<'a> + Sync,
        visit: impl Fn(&mut T, usize, &mut [f32]) -> Result<()> + Sync,
        run: &Run,
    ) -> Result<Vec<T>> {
        const HEIGHT: usize = 2 * TILE_ROWS;
        let mut room = Vec::new();
        let panels = aligned_panels(&mut room, count, cols)?;
        (0..count).for_each(|k| pack_row(term(k), cols, 1.0, &mut panels[k..], count));
        let fold_band = |band: usize| {
            let (mut state, mut sum) = (T::default(), memory::zeroed(HEIGHT * cols)?);
            let mut packed = vec![[0.0; TILE_ROWS]; 2 * count];
            for first in (band * BAND..rows.min((band + 1) * BAND)).step_by(HEIGHT) {
                let height = HEIGHT.min(rows - first);
                for k in 0..count {
                    pack_column(&term(k).column[first..][..height], &mut packed[k..], count);
                }
                add_packed(&packed, panels, count, &mut sum[..height * cols], cols);
                for (i, row) in (first..first + height).zip(sum.chunks_mut(cols)) {
                    visit(&mut state, i, row)?;
                    row.fill(0.0);
                }
            }
            Ok(state)
        };
        let bands = rows.div_ceil(BAND);
        if rows * cols * count >= WORTH_SHARING {
            return run.try_map(bands, fold_band);
        }
        (0..bands).map(fold_band).collect()
    }
}

/// Room for `depth` packed rows of `cols` entries, on whole cache lines.
fn aligned_panels(room: &mut Vec<f32>, depth: usize, cols: usize) -> Result<&mut [[f32; LANES]]> {
    let needed = (depth * cols.div_ceil(LANES) + 1) * LANES;
    if room.len() < needed {
        *room = memory::zeroed(needed)?;
    }
    let aligned = room.as_ptr().align_offset(size_of::<[f32; LANES]>()).min(LANES);
    Ok(room[aligned..].as_chunks_mut().0)
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn pack_row(
    term: OuterProduct,
    cols: usize,
    scale: f32,
    panels: &mut [[f32; LANES]],
    depth: usize,
) {
    let (blocks, rest) = term.row[..cols].as_chunks::<LANES>();
    let minus = term.minus.map(|minus| minus[..cols].as_chunks::<LANES>());
    for (panel, block) in blocks.iter().enumerate() {
        let mut packed = *block;
        let minus = if let Some((blocks, _)) = minus { blocks[panel] } else { [0.0; LANES] };
        for lane in 0..LANES {
            packed[lane] = scale * (packed[lane] - minus[lane]);
        }
        panels[panel * depth] = packed;
    }
    for (lane, value) in rest.iter().enumerate() {
        let minus = minus.map_or(0.0, |(_, rest)| rest[lane]);
        panels[blocks.len() * depth][lane] = scale * (value - minus);
    }
}

fn pack_column(column: &[f32], band: &mut [[f32; TILE_ROWS]], depth: usize) {
    let (blocks, rest) = column.as_chunks::<TILE_ROWS>();
    for (tile, block) in blocks.iter().enumerate() {
        band[tile * depth] = *block;
    }
    if !rest.is_empty() {
        band[blocks.len() * depth] = std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0.0));
    }
}

fn add_packed(
    band: &[[f32; TILE_ROWS]],
    panels: &[[f32; LANES]],
    depth: usize,
    sum: &mut [f32],
    cols: usize,
) {
    let rows = sum.len() / cols;
    let width = PANELS * DEPTH / depth * LANES;
    for first in (0..cols).step_by(width) {
        for i in (0..rows).step_by(TILE_ROWS) {
            let left = &band[i / TILE_ROWS * depth..][..depth];
            let size = (TILE_ROWS.min(rows - i), width.min(cols - first));
            add_tiles(
                left,
                &panels[first / LANES * depth..],
                &mut sum[i * cols + first..],
                cols,
                size,
            );
        }
    }
}
