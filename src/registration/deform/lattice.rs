//! Smooth fields in space, as sums of splines on ever coarser grids.

use std::ops::Range;

use nalgebra::Vector4;

use super::tuning::{FINEST_SPACING, MOST_KNOTS};
use crate::geometry::Point;

/// A vector in space. The fourth entry fills a register and stays 0.
pub(super) type Value = Vector4<f32>;

/// How a cubic B-spline is made of those of half its width.
const REFINEMENT: [f32; 5] = [0.125, 0.5, 0.75, 0.5, 0.125];

/// Grids about the origin, each with twice the spacing of the one before. A field has a
/// coefficient at every knot of every grid, the finest first.
#[derive(Clone, Debug)]
pub(super) struct Lattice {
    pub grids: Vec<Grid>,
}

#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub spacing: f64,
    /// Where its knots are among those of all grids.
    pub knots: Range<usize>,
    /// How many lie along each axis. The middle one is at the origin.
    sizes: [usize; 3],
}

/// The eight knots of the finest grid around a point, each with its weight.
pub(super) type Stencil = [(u32, f32); 8];

impl Lattice {
    /// The lattice that covers the box from `-reach` to `reach`, and is not much finer than the
    /// `tiles` that pull on it.
    pub fn new(reach: Point, tiles: usize) -> Self {
        let sizes_at = |spacing: f64| reach.map(|reach| 2.0 * (reach / spacing).floor() + 3.0);
        let mut spacing = FINEST_SPACING.max(2.0 / (tiles as f64).sqrt());
        while sizes_at(spacing).product() > MOST_KNOTS as f64 {
            spacing *= 1.1;
        }
        let mut sizes: [usize; 3] = sizes_at(spacing).map(|size| size as usize).into();
        let (mut grids, mut start) = (Vec::new(), 0);
        loop {
            let end = start + sizes.iter().product::<usize>();
            grids.push(Grid { spacing, knots: start..end, sizes });
            // The coarsest splines are nearly straight across the box.
            if spacing > 2.0 * reach.max() {
                return Self { grids };
            }
            (spacing, start) = (2.0 * spacing, end);
            sizes = sizes.map(|size| 2 * (size / 4 + 1) + 1);
        }
    }

    /// How many coefficients a field has.
    pub fn len(&self) -> usize {
        self.grids.last().map_or(0, |grid| grid.knots.end)
    }

    /// The stencil of `point`, or of the nearest point of the box.
    pub fn stencil(&self, point: &Point) -> Stencil {
        let Grid { spacing, sizes, .. } = self.grids[0];
        let ends = [0, 1, 2].map(|axis| {
            let last = (sizes[axis] - 1) as f64;
            let place = (point[axis] / spacing + last / 2.0).clamp(0.0, last);
            let below = (place as usize).min(sizes[axis] - 2);
            let share = (place - below as f64) as f32;
            [(below, 1.0 - share), (below + 1, share)]
        });
        std::array::from_fn(|corner| {
            let [x, y, z] = [0, 1, 2].map(|axis| ends[axis][corner >> axis & 1]);
            (((z.0 * sizes[1] + y.0) * sizes[0] + x.0) as u32, x.1 * y.1 * z.1)
        })
    }

    /// Adds each grid into the next finer one, so that the finest holds the field's values.
    pub fn sum_down(&self, field: &mut [Value]) {
        for pair in self.grids.windows(2).rev() {
            let (fine, coarse) = (&pair[0], &pair[1]);
            let (mut values, mut sizes) = (field[coarse.knots.clone()].to_vec(), coarse.sizes);
            for axis in 0..3 {
                values = resample(&values, &mut sizes, axis, fine.sizes[axis], true);
            }
            field[fine.knots.clone()].iter_mut().zip(values).for_each(|(sum, part)| *sum += part);
        }
    }

    /// The transpose of [`Self::sum_down`]: fills the coarser grids from the finest.
    pub fn gather_up(&self, field: &mut [Value]) {
        for pair in self.grids.windows(2) {
            let (fine, coarse) = (&pair[0], &pair[1]);
            let mut sizes = fine.sizes;
            let mut values =
                resample(&field[fine.knots.clone()], &mut sizes, 2, coarse.sizes[2], false);
            for axis in [1, 0] {
                values = resample(&values, &mut sizes, axis, coarse.sizes[axis], false);
            }
            field[coarse.knots.clone()].copy_from_slice(&values);
        }
    }
}

/// The value that `stencil` reads from a field that is summed down.
pub(super) fn read(field: &[Value], stencil: &Stencil) -> Value {
    stencil.iter().map(|&(knot, weight)| field[knot as usize] * weight).sum()
}

/// The transpose of [`read`].
pub(super) fn spread(field: &mut [Value], stencil: &Stencil, value: Value) {
    stencil.iter().for_each(|&(knot, weight)| field[knot as usize] += value * weight);
}

/// `values` with `size` knots along `axis`, at half the spacing if `refining` and else at twice.
fn resample(
    values: &[Value],
    sizes: &mut [usize; 3],
    axis: usize,
    size: usize,
    refining: bool,
) -> Vec<Value> {
    let old_size = std::mem::replace(&mut sizes[axis], size);
    let (fine, coarse) = if refining { (size, old_size) } else { (old_size, size) };
    let run: usize = sizes[..axis].iter().product();
    let mut links = Vec::new();
    for parent in 0..coarse {
        for (offset, weight) in REFINEMENT.into_iter().enumerate() {
            // The middle knots of the two grids coincide.
            let child = (2 * parent + offset + fine / 2).checked_sub(coarse + 1);
            if let Some(child) = child.filter(|&child| child < fine) {
                let (from, to) = if refining { (parent, child) } else { (child, parent) };
                links.push((from * run, to * run, weight));
            }
        }
    }
    let mut result = vec![Value::zeros(); sizes.iter().product()];
    for (new, old) in result.chunks_mut(size * run).zip(values.chunks(old_size * run)) {
        if run == 1 {
            // Slices of one entry take three times as long.
            links.iter().for_each(|&(from, to, weight)| new[to] += old[from] * weight);
            continue;
        }
        for &(from, to, weight) in &links {
            let pairs = new[to..to + run].iter_mut().zip(&old[from..from + run]);
            pairs.for_each(|(sum, value)| *sum += value * weight);
        }
    }
    result
}
