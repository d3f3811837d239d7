//! The single-precision costs that an auction works on: those of all pairs, or of a few in each row.

use std::ops::Range;

use crate::base::vector::{BestTwo, Shortlist, best_two, columns_up_to};
use crate::base::{Matrix, matched_pairs};

/// The single-precision cost of a forbidden pair. It is finite, so that differences are not NaN.
pub const FORBIDDEN: f32 = 1e30;

pub trait Costs {
    /// Whether [`Self::best_two`] fills the shortlist that it is given.
    const SHORTLISTS: bool;

    /// The rows and the columns.
    fn shape(&self) -> (usize, usize);

    fn at(&self, i: usize, j: usize) -> f32;

    /// The least two of row `i`'s costs plus `prices`.
    fn best_two(&self, i: usize, prices: &[f32], list: Option<&mut Shortlist>) -> BestTwo;

    /// Appends to `found` every column of row `i` whose cost plus price is at most `limit`.
    fn columns_up_to(&self, i: usize, prices: &[f32], limit: f32, found: &mut Vec<u32>);

    /// The sum over the pairs of `map`.
    fn along(&self, map: &[u32]) -> f64 {
        matched_pairs(map).map(|(i, j)| f64::from(self.at(i, j))).sum()
    }
}

impl Costs for Matrix<f32> {
    const SHORTLISTS: bool = true;

    fn shape(&self) -> (usize, usize) {
        (self.rows(), self.cols())
    }

    #[inline]
    fn at(&self, i: usize, j: usize) -> f32 {
        self[(i, j)]
    }

    #[inline]
    fn best_two(&self, i: usize, prices: &[f32], list: Option<&mut Shortlist>) -> BestTwo {
        best_two(self.row(i), prices, list)
    }

    fn columns_up_to(&self, i: usize, prices: &[f32], limit: f32, found: &mut Vec<u32>) {
        columns_up_to(self.row(i), prices, limit, found);
    }
}

/// Some pairs of a square problem, row by row. They must hold a permutation.
#[derive(Default)]
pub struct ListedCosts {
    /// Where each row's pairs end.
    pub ends: Vec<usize>,
    pub columns: Vec<u32>,
    pub costs: Vec<f32>,
    /// About how far above a row's best the pairs begin that are not listed. No bid goes higher.
    pub reach: f32,
}

impl ListedCosts {
    /// Where the pairs of row `i` are.
    #[inline]
    pub fn row(&self, i: usize) -> Range<usize> {
        i.checked_sub(1).map_or(0, |above| self.ends[above])..self.ends[i]
    }

    #[inline]
    fn pairs(&self, i: usize) -> impl Iterator<Item = (u32, f32)> {
        let row = self.row(i);
        self.columns[row.clone()].iter().copied().zip(self.costs[row].iter().copied())
    }

    /// The cost of a pair, if it is listed.
    #[inline]
    pub fn get(&self, i: usize, j: u32) -> Option<f32> {
        self.pairs(i).find(|pair| pair.0 == j).map(|pair| pair.1)
    }
}

impl Costs for ListedCosts {
    const SHORTLISTS: bool = false;

    fn shape(&self) -> (usize, usize) {
        (self.ends.len(), self.ends.len())
    }

    #[inline]
    fn at(&self, i: usize, j: usize) -> f32 {
        self.get(i, j as u32).unwrap_or(FORBIDDEN)
    }

    #[inline]
    fn best_two(&self, i: usize, prices: &[f32], _: Option<&mut Shortlist>) -> BestTwo {
        let lesser = |x: f32, y: f32| if x < y { x } else { y };
        let (mut column, mut best, mut second) = (0, f32::INFINITY, f32::INFINITY);
        for (j, cost) in self.pairs(i) {
            let value = cost + prices[j as usize];
            column = std::hint::select_unpredictable(value < best, j, column);
            second = lesser(second, if value > best { value } else { best });
            best = lesser(value, best);
        }
        BestTwo { column, best, second: lesser(second, best + self.reach) }
    }

    fn columns_up_to(&self, i: usize, prices: &[f32], limit: f32, found: &mut Vec<u32>) {
        let within = self.pairs(i).filter(|&(j, cost)| cost + prices[j as usize] <= limit);
        found.extend(within.map(|(j, _)| j));
    }
}
