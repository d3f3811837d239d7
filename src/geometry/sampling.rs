//! Farthest-point sampling. Every prefix of the samples is itself such a sampling, and only exact
//! ties let pose or vertex order matter.

use super::geodesic::spread;
use super::{Point, Repaired};
use crate::base::{Result, Run, gather, memory};

/// Items share one record of their farthest member in blocks of this many.
const BLOCK: usize = 64;

/// Samples, and the cell of the surface that is nearest to each.
pub(super) struct Cells {
    pub samples: Vec<u32>,
    pub cell_of: Vec<u32>,
    /// From each vertex to its sample.
    pub distances: Vec<f32>,
}

/// The first position of the greatest value.
fn greatest<T: PartialOrd>(values: impl Iterator<Item = T>) -> usize {
    let best = values.enumerate().reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.map_or(0, |best| best.0)
}

/// The greatest gap in each block of items, or `None` once that is out of date.
struct Peaks<T>(Vec<Option<T>>);

impl<T: PartialOrd + Copy> Peaks<T> {
    fn forget(&mut self, item: usize) {
        self.0[item / BLOCK] = None;
    }

    /// The first item with the greatest gap.
    fn farthest(&mut self, gaps: &[T]) -> usize {
        let peak_of = |block: &[T]| block.iter().fold(block[0], |a, &b| if b > a { b } else { a });
        let blocks = self.0.iter_mut().zip(gaps.chunks(BLOCK));
        let first = BLOCK
            * greatest(blocks.map(|(peak, block)| *peak.get_or_insert_with(|| peak_of(block))));
        first + greatest(gaps[first..].iter().take(BLOCK))
    }
}

/// Up to `count` items: the `first`, and then each with the greatest of the `gaps` to those before it.
/// `approach` lowers the gaps for a new sample, and forgets the peaks of those that it lowers.
fn farthest_first<T: PartialOrd + Copy>(
    gaps: &mut [T],
    first: &[u32],
    count: usize,
    mut approach: impl FnMut(usize, &mut [T], &mut Peaks<T>) -> Result<()>,
) -> Result<Vec<u32>> {
    let count = count.min(gaps.len());
    let mut samples = memory::with_capacity(count)?;
    let mut peaks = Peaks(memory::filled(gaps.len().div_ceil(BLOCK), None)?);
    while samples.len() < count {
        let next = first.get(samples.len()).map_or_else(|| peaks.farthest(gaps), |&at| at as usize);
        samples.push(next as u32);
        approach(next, gaps, &mut peaks)?;
    }
    Ok(samples)
}

/// Up to `count` items, each the farthest by `separation` from those before it. There is an item
/// for each entry of `remoteness`, and the most remote one comes first.
pub fn farthest_by(
    remoteness: impl ExactSizeIterator<Item = f64>,
    count: usize,
    separation: impl Fn(usize, usize) -> f64,
    run: &Run,
) -> Result<Vec<u32>> {
    let mut gaps = memory::filled(remoteness.len(), f64::INFINITY)?;
    farthest_first(&mut gaps, &[greatest(remoteness) as u32], count, |sample, gaps, peaks| {
        for (item, gap) in gaps.iter_mut().enumerate() {
            *gap = gap.min(separation(item, sample));
        }
        // Below every gap, so that among repeated items none is taken twice.
        gaps[sample] = -1.0;
        peaks.0.fill(None);
        run.check()
    })
}

/// Up to `count` of `points`, each the farthest in space from those before it. The first is the
/// farthest from the origin, which for a [`Repaired`] shape is the centroid.
pub fn farthest_points(points: &[Point], count: usize, run: &Run) -> Result<Vec<u32>> {
    let separation = |i: usize, k: usize| (points[i] - points[k]).norm_squared();
    farthest_by(points.iter().map(Point::norm_squared), count, separation, run)
}

/// Up to `count` vertices, each the farthest along the edges from those before it. A new sample
/// only visits its own cell, so the work is the vertex count times the logarithm of `count`.
pub(super) fn farthest_cells(shape: &Repaired, count: usize, run: &Run) -> Result<Cells> {
    let vertices = shape.positions.len();
    let mut distances = gather((0..vertices).map(|_| f32::INFINITY), run)?;
    let outermost = greatest(shape.positions.iter().map(Point::norm_squared));
    let mut first = 0;
    spread(&shape.graph, outermost as u32, (&mut distances, f32::INFINITY), run, |vertex| {
        first = vertex
    })?;
    cells_from(shape, (&[first], f32::INFINITY), count, run)
}

/// The same from the `first` samples on, which leave hardly a vertex beyond `reach`.
pub(super) fn cells_from(
    shape: &Repaired,
    (first, reach): (&[u32], f32),
    count: usize,
    run: &Run,
) -> Result<Cells> {
    let vertices = shape.positions.len();
    let mut distances = gather((0..vertices).map(|_| f32::INFINITY), run)?;
    let (mut cell_of, mut cells) = (memory::zeroed(vertices)?, 0);
    let samples = farthest_first(&mut distances, first, count, |sample, gaps, peaks| {
        let reach = if (cells as usize) < first.len() { reach } else { f32::INFINITY };
        cells += 1;
        run.check_at(cells as usize)?;
        spread(&shape.graph, sample as u32, (gaps, reach), run, |vertex| {
            cell_of[vertex as usize] = cells - 1;
            peaks.forget(vertex as usize);
        })
    })?;
    Ok(Cells { samples, cell_of, distances })
}

/// At most `count` of `items`, evenly spaced.
pub fn spread_sample<T: Copy>(items: &[T], count: usize) -> Vec<T> {
    spread_nodes(items.len(), count).map(|at| items[at as usize]).collect()
}

/// At most `count` of the numbers below `size`, evenly spaced.
pub fn spread_nodes(size: usize, count: usize) -> impl Iterator<Item = u32> {
    let count = count.min(size);
    (0..count).map(move |at| (at * size / count) as u32)
}
