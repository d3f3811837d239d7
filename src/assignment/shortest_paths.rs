//! Exact assignment on a sparse set of pairs by shortest augmenting paths, from given prices.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::{Error, Result, Run, UNMATCHED};

/// The owner of the columns that are left over. It pays nothing for any column, and stands for the
/// dummy rows that would make the problem square.
const SPARE: u32 = UNMATCHED - 1;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub column: u32,
    pub cost: f64,
}

/// A cheapest assignment and its dual certificate.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// The column of each row.
    pub map: Vec<u32>,
    /// Each row's column has the least cost plus price, and free columns have the least price.
    pub prices: Vec<f64>,
}

impl Assignment {
    /// Makes the map the cheapest along `edges`, which must include the map's own pairs.
    pub(super) fn optimise(&mut self, edges: &[Vec<Edge>], run: &Run) -> Result<()> {
        let mut search = PathSearch::new(self.prices.len());
        let mut displaced = Vec::new();
        for (i, edges) in edges.iter().enumerate() {
            run.check()?;
            let outlay = |edge: &Edge| edge.cost + self.prices[edge.column as usize];
            let least = edges.iter().map(outlay).fold(f64::INFINITY, f64::min);
            let held = self.map[i];
            if edges.iter().any(|edge| edge.column == held && outlay(edge) <= least) {
                search.owners[held as usize] = i as u32;
            } else {
                search.owners[held as usize] = UNMATCHED;
                displaced.push(i as u32);
            }
        }
        for root in displaced {
            search.augment(root, self, edges, run)?;
        }
        Ok(())
    }
}

struct PathSearch {
    owners: Vec<u32>,
    distances: Vec<f64>,
    /// The row from which each column was reached.
    reached_from: Vec<u32>,
    touched: Vec<u32>,
    /// The distance of the nearest free column so far. Nothing beyond it matters.
    horizon: f64,
    /// Distances are never negative, so their bits sort as they do. Among equals, free columns
    /// come first, which keeps ties cheap.
    frontier: BinaryHeap<Reverse<(u64, bool, u32)>>,
}

impl PathSearch {
    fn new(cols: usize) -> Self {
        Self {
            owners: vec![SPARE; cols],
            distances: vec![f64::INFINITY; cols],
            reached_from: vec![0; cols],
            touched: Vec::new(),
            horizon: f64::INFINITY,
            frontier: BinaryHeap::new(),
        }
    }

    fn reach(&mut self, column: u32, distance: f64, from: u32) {
        let j = column as usize;
        if distance < self.distances[j].min(self.horizon) {
            if self.distances[j] == f64::INFINITY {
                self.touched.push(column);
            }
            (self.distances[j], self.reached_from[j]) = (distance, from);
            if !(from == SPARE && self.owners[j] == SPARE) {
                let held = self.owners[j] != UNMATCHED;
                if !held {
                    self.horizon = distance;
                }
                self.frontier.push(Reverse((distance.to_bits(), held, column)));
            }
        }
    }

    /// Gives `root` a column along a shortest path to a free one.
    fn augment(
        &mut self,
        root: u32,
        Assignment { map, prices }: &mut Assignment,
        edges: &[Vec<Edge>],
        run: &Run,
    ) -> Result<()> {
        let (mut row, mut distance, mut column) = (root, 0.0, UNMATCHED);
        let mut spare_entry = None;
        while row != UNMATCHED {
            run.check()?;
            if row != SPARE {
                let edges = &edges[row as usize];
                let outlay = |edge: &Edge| edge.cost + prices[edge.column as usize];
                let least = edges.iter().map(outlay).fold(f64::INFINITY, f64::min);
                for edge in edges {
                    self.reach(edge.column, distance + (outlay(edge) - least), row);
                }
            } else if spare_entry.is_none() {
                spare_entry = Some(column);
                let least = prices[column as usize];
                for (j, price) in prices.iter().enumerate() {
                    self.reach(j as u32, distance + (price - least).max(0.0), SPARE);
                }
            }
            (distance, column) = self.nearest()?;
            row = self.owners[column as usize];
        }
        for j in self.touched.drain(..) {
            let reached = std::mem::replace(&mut self.distances[j as usize], f64::INFINITY);
            prices[j as usize] += (distance - reached).max(0.0);
        }
        self.frontier.clear();
        self.horizon = f64::INFINITY;
        while row != root {
            row = self.reached_from[column as usize];
            self.owners[column as usize] = row;
            column = match spare_entry {
                Some(entry) if row == SPARE => entry,
                _ => std::mem::replace(&mut map[row as usize], column),
            };
        }
        Ok(())
    }

    fn nearest(&mut self) -> Result<(f64, u32)> {
        while let Some(Reverse((bits, _, column))) = self.frontier.pop() {
            if self.distances[column as usize].to_bits() == bits {
                return Ok((f64::from_bits(bits), column));
            }
        }
        Err(Error::Infeasible("the allowed pairs leave no matching".into()))
    }
}
