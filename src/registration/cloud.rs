//! One side's points in units of their own spread.

use crate::base::vector::sum_of;
use crate::base::{Matrix, Result, Run, quantile};
use crate::geometry::{Plane, Point, farthest_by};
use crate::problem::partial::SideAffinities;
use crate::problem::shrink_for;

/// The most dimensions in which a warp is fitted. Beyond, only distances are used.
pub const SPACE: usize = 3;

/// Points around the origin, half of them within distance 1 of it.
pub struct PointCloud {
    /// A row for each point.
    pub coordinates: Matrix,
    /// The same points, padded with zeros, if they have few enough dimensions.
    pub places: Vec<Point>,
    /// The dimension of the flat that holds the `places`: 2 for points of a plane in space.
    pub rank: usize,
    /// The caller's length that has become 1.
    pub unit: f64,
    /// The caller's point that has become the origin.
    pub centre: Vec<f64>,
    /// The distances, if there are no `places` to compute them from.
    distances: Option<Matrix>,
}

impl PointCloud {
    /// The bytes that `count` points take.
    pub fn bytes(count: usize, dimension: usize) -> f64 {
        let distances = if dimension > SPACE { count } else { 0 };
        8.0 * count as f64 * (dimension + SPACE + distances) as f64
    }

    /// From finite points, a row each.
    pub fn new(points: &Matrix, run: &Run) -> Result<Self> {
        let (n, dimension) = (points.rows(), points.cols());
        let shrink = shrink_for(points.values().iter().fold(0.0, |most, x| x.abs().max(most)));
        let mut coordinates = points.map(|x| x * shrink)?;
        let median_of = |c: usize| median((0..n).map(|i| coordinates[(i, c)]));
        // Medians keep a stray point far away from setting the origin and the unit.
        let centre: Vec<f64> = (0..dimension).map(median_of).collect();
        let radii = (0..n).map(|i| distance(coordinates.row(i), &centre));
        let unit = median(radii.filter(|&radius| radius > 1e-100));
        let unit = if unit > 0.0 { unit } else { 1.0 };
        for i in 0..n {
            coordinates.row_mut(i).iter_mut().zip(&centre).for_each(|(x, c)| *x = (*x - c) / unit);
        }
        let place = |i| Point::from_fn(|c, _| coordinates.row(i).get(c).copied().unwrap_or(0.0));
        let between = |i, k| distance(coordinates.row(i), coordinates.row(k));
        let (places, distances): (Vec<Point>, _) = match dimension {
            ..=SPACE => ((0..n).map(place).collect(), None),
            _ => (Vec::new(), Some(Matrix::from_fn_in((n, n), run, between)?)),
        };
        let (unit, centre) = (unit / shrink, centre.iter().map(|c| c / shrink).collect());
        Ok(Self { coordinates, rank: rank(&places), places, unit, centre, distances })
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.coordinates.rows()
    }

    /// The distances between the points.
    pub fn affinities(&self) -> SideAffinities<'_> {
        let stored = |matrix| SideAffinities::Stored { matrix, closest: None };
        self.distances.as_ref().map_or(SideAffinities::Distances(&self.places), stored)
    }

    /// Up to `count` points, each the farthest from those before it.
    pub fn spread_out(&self, count: usize, run: &Run) -> Result<Vec<u32>> {
        let (side, rows) = (self.affinities(), (0..self.len()).map(|i| self.coordinates.row(i)));
        let radii = rows.map(|row| sum_of(row, row, |x, _| x * x));
        farthest_by(radii, count, |i, k| side.at(i as u32, k as u32), run)
    }
}

fn rank(places: &[Point]) -> usize {
    // Points far away would drown the others.
    let spreads = Plane::through(places.iter().copied().filter(|place| place.norm() < 1e2)).spreads;
    spreads.iter().filter(|&&spread| spread > 1e-9 * spreads[2]).count().max(1)
}

/// The Euclidean distance.
pub fn distance(x: &[f64], y: &[f64]) -> f64 {
    sum_of(x, y, |x, y| (x - y) * (x - y)).sqrt()
}

/// The median, or 0 of nothing.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(&mut Vec::from_iter(values), 0.5).unwrap_or(0.0)
}
