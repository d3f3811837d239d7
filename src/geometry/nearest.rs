//! Nearest neighbours in space.

use std::ops::Range;

use super::Point;
use crate::base::{Result, Run, gather, memory};

const LEAF_SIZE: usize = 12;
/// The label of a cell whose points have several.
const MIXED: u32 = u32::MAX;

/// A k-d tree. Its queries give a point's index and its squared distance.
#[derive(Clone, Debug)]
pub struct PointTree {
    points: Vec<(Point, u32)>,
    /// Each cell comes just before its first child.
    cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
struct Cell {
    low: Point,
    high: Point,
    points: Range<usize>,
    second_child: Option<usize>,
}

impl Cell {
    fn squared_distance(&self, query: &Point) -> f64 {
        (self.low - query).sup(&(query - self.high)).sup(&Point::zeros()).norm_squared()
    }
}

impl PointTree {
    /// The tree of `points`, which must be finite. There must be at least one.
    pub fn new(points: &[Point], run: &Run) -> Result<Self> {
        let cells = memory::with_capacity(4 * points.len() / LEAF_SIZE + 1)?;
        let mut tree = Self { points: gather(points.iter().copied().zip(0..), run)?, cells };
        tree.split(0..points.len(), run)?;
        Ok(tree)
    }

    fn split(&mut self, range: Range<usize>, run: &Run) -> Result<()> {
        run.check()?;
        let points = &mut self.points[range.clone()];
        let bounds = (points[0].0, points[0].0);
        let (low, high) = points.iter().fold(bounds, |(l, h), (p, _)| (l.inf(p), h.sup(p)));
        let cell = self.cells.len();
        self.cells.push(Cell { low, high, points: range.clone(), second_child: None });
        if points.len() > LEAF_SIZE {
            let (axis, half) = ((high - low).imax(), points.len() / 2);
            points.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            self.split(range.start..range.start + half, run)?;
            self.cells[cell].second_child = Some(self.cells.len());
            self.split(range.start + half..range.end, run)?;
        }
        Ok(())
    }

    /// The point nearest to `query`.
    pub fn nearest(&self, query: &Point) -> (u32, f64) {
        self.cheapest(query, |_| 0.0)
    }

    /// The point with the least sum of its squared distance from `query` and its `surcharge`,
    /// which must not be negative.
    pub fn cheapest(&self, query: &Point, surcharge: impl Fn(u32) -> f64) -> (u32, f64) {
        let mut best = (self.points[0].1, f64::INFINITY);
        self.search(0, query, &mut { best.1 }, &|_| false, &mut |point, squared| {
            let cost = squared + surcharge(point);
            if cost < best.1 {
                best = (point, cost);
            }
            best.1
        });
        best
    }

    /// Fills `found` with the `count` points nearest to `query`, the nearest first.
    pub fn several_nearest(&self, query: &Point, count: usize, found: &mut Vec<(u32, f64)>) {
        found.clear();
        self.search(0, query, &mut { f64::INFINITY }, &|_| false, &mut |point, squared| {
            found.push((point, squared));
            let mut at = found.len() - 1;
            while at > 0 && found[at - 1].1 > squared {
                found[at] = found[at - 1];
                at -= 1;
            }
            found[at] = (point, squared);
            found.truncate(count);
            found.last().filter(|_| found.len() == count).map_or(f64::INFINITY, |last| last.1)
        });
    }

    /// The point nearest to `query`, if its squared distance is below `squared`.
    pub fn nearest_within(&self, query: &Point, squared: f64) -> Option<(u32, f64)> {
        let mut best = None;
        self.search(0, query, &mut { squared }, &|_| false, &mut |point, gap| {
            best = Some((point, gap));
            gap
        });
        best
    }

    /// Shows `visit` every point whose squared distance from `query` is below `squared`.
    pub fn within(&self, query: &Point, squared: f64, mut visit: impl FnMut(u32, f64)) {
        self.search(0, query, &mut { squared }, &|_| false, &mut |point, gap| {
            visit(point, gap);
            squared
        });
    }

    /// Prepares to search among the points whose label differs from a given one.
    pub(super) fn labelled<'a>(&'a self, labels: &'a [u32]) -> Result<LabelledTree<'a>> {
        let mut cell_labels = memory::filled(self.cells.len(), MIXED)?;
        for (at, cell) in self.cells.iter().enumerate().rev() {
            let common = |a, b| if a == b { a } else { MIXED };
            let own = self.points[cell.points.clone()].iter().map(|p| labels[p.1 as usize]);
            cell_labels[at] = match cell.second_child {
                Some(second) => common(cell_labels[at + 1], cell_labels[second]),
                None => own.reduce(common).unwrap_or(MIXED),
            };
        }
        Ok(LabelledTree { tree: self, labels, cell_labels })
    }

    /// Shows `visit` the points nearer than `bound`, and takes its answer as the new bound.
    fn search(
        &self,
        cell: usize,
        query: &Point,
        bound: &mut f64,
        skip: &impl Fn(usize) -> bool,
        visit: &mut impl FnMut(u32, f64) -> f64,
    ) {
        let Some(second) = self.cells[cell].second_child else {
            for (position, point) in &self.points[self.cells[cell].points.clone()] {
                let squared = (position - query).norm_squared();
                if squared < *bound {
                    *bound = visit(*point, squared);
                }
            }
            return;
        };
        let mut children = [cell + 1, second].map(|c| (self.cells[c].squared_distance(query), c));
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (squared, child) in children {
            if squared < *bound && !skip(child) {
                self.search(child, query, bound, skip, visit);
            }
        }
    }
}

pub(super) struct LabelledTree<'a> {
    tree: &'a PointTree,
    labels: &'a [u32],
    cell_labels: Vec<u32>,
}

impl LabelledTree<'_> {
    /// The nearest point within `reach` that does not have `label`, and its distance.
    pub fn nearest_stranger(&self, query: &Point, label: u32, reach: f64) -> Option<(u32, f64)> {
        let (mut found, mut least) = (None, reach * reach);
        let skip = |cell: usize| self.cell_labels[cell] == label;
        self.tree.search(0, query, &mut { least }, &skip, &mut |point, squared| {
            if self.labels[point as usize] != label {
                (found, least) = (Some(point), squared);
            }
            least
        });
        found.map(|point| (point, least.sqrt()))
    }
}
