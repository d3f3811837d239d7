//! Nested cells of weighted points, by bisecting k-means: the cell with the most scatter is always
//! the next to be cut in two.

use std::collections::BinaryHeap;

use crate::base::vector::{add_scaled, dot};
use crate::base::{Matrix, Result, Run};

const LLOYD_STEPS: usize = 3;

pub struct Bisection {
    /// The points, so that each cell is a range of them.
    pub order: Vec<u32>,
    /// The places in `order` at which it was cut, one after another.
    cuts: Vec<u32>,
}

impl Bisection {
    /// Up to `count` cells of the rows `order` of `points`, whose `weights` are positive.
    pub fn new(
        points: &Matrix<f32>,
        weights: &[f64],
        mut order: Vec<u32>,
        count: usize,
        run: &Run,
    ) -> Result<Self> {
        let (mut cuts, cloud) = (Vec::new(), Weighted { points, weights });
        // The bits of floats that are not negative sort as the floats do.
        let mut open = BinaryHeap::from([(0, 0, order.len())]);
        while cuts.len() + 1 < count.min(order.len())
            && let Some((_, first, end)) = open.pop()
        {
            run.check()?;
            let cut = first + cloud.bisect(&mut order[first..end]);
            cuts.push(cut as u32);
            for (first, end) in [(first, cut), (cut, end)].into_iter().filter(|(a, b)| b - a > 1) {
                open.push((cloud.scatter(&order[first..end]).to_bits(), first, end));
            }
        }
        Ok(Self { order, cuts })
    }

    /// Where each of `count` cells starts in `order`, and where the last ends. With more cells than
    /// were cut, each point is one.
    pub fn bounds(&self, count: usize) -> Vec<u32> {
        let size = self.order.len() as u32;
        let Some(cuts) = self.cuts.get(..count - 1) else { return (0..=size).collect() };
        let mut bounds = [&[0, size], cuts].concat();
        bounds.sort_unstable();
        bounds.dedup();
        bounds
    }
}

/// The mean of the rows `cell` of `points`, whose `weights` are positive.
pub fn centroid(points: &Matrix<f32>, weights: &[f64], cell: &[u32]) -> Vec<f32> {
    let total: f64 = cell.iter().map(|&i| weights[i as usize]).sum();
    let mut mean = vec![0.0; points.cols()];
    for &i in cell {
        add_scaled(&mut mean, (weights[i as usize] / total) as f32, points.row(i as usize));
    }
    mean
}

struct Weighted<'a> {
    points: &'a Matrix<f32>,
    weights: &'a [f64],
}

impl Weighted<'_> {
    /// The weight of point `i`, times its squared distance from `centre`.
    fn moment(&self, i: u32, centre: &[f32]) -> f64 {
        let offsets = self.points.row(i as usize).iter().zip(centre);
        self.weights[i as usize] * f64::from(offsets.map(|(x, c)| (x - c).powi(2)).sum::<f32>())
    }

    fn scatter(&self, cell: &[u32]) -> f64 {
        let centre = centroid(self.points, self.weights, cell);
        cell.iter().map(|&i| self.moment(i, &centre)).sum()
    }

    /// Puts one part of `cell` first, and returns its size.
    fn bisect(&self, cell: &mut [u32]) -> usize {
        let mean = |part: &[u32]| centroid(self.points, self.weights, part);
        let centre = mean(cell);
        let moments = cell.iter().map(|&i| (self.moment(i, &centre), i));
        let outermost = moments.max_by(|x, y| x.0.total_cmp(&y.0)).map_or(0, |most| most.1);
        let mut ends = [self.points.row(outermost as usize).to_vec(), centre.clone()];
        let (mut middle, mut cut) = (centre, 0);
        for _ in 0..LLOYD_STEPS {
            let axis = Vec::from_iter(ends[0].iter().zip(&ends[1]).map(|(x, y)| x - y));
            let level = dot(&axis, &middle);
            cut = 0;
            for at in 0..cell.len() {
                if dot(&axis, self.points.row(cell[at] as usize)) > level {
                    cell.swap(at, cut);
                    cut += 1;
                }
            }
            if cut == 0 || cut == cell.len() {
                return cell.len() / 2;
            }
            ends = [mean(&cell[..cut]), mean(&cell[cut..])];
            middle = ends[0].iter().zip(&ends[1]).map(|(x, y)| 0.5 * (x + y)).collect();
        }
        cut
    }
}
