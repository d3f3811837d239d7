//! Costs that are dot products, compared block by block, so that blocks far apart can be left out.

use std::array::from_fn;

use crate::base::vector::{LANES, TILE_ROWS, add_tiles};
use crate::base::{Matrix, Result, Run};
use crate::geometry::in_cells;

/// The nodes in a block.
const SIZE: usize = 48;

/// A key is a cost with a node in its lowest bits, so one minimum finds both. Only rounding makes a
/// cost negative, and then it is as good as zero.
type Keys = [i32; SIZE];

/// Nodes that lie together, with their rows packed for a product in strips of `N`.
pub(super) struct Block<const N: usize> {
    /// A short block repeats its last node.
    nodes: [i32; SIZE],
    packed: Vec<[f32; N]>,
    /// The least and the greatest of each coordinate.
    bounds: Vec<(f32, f32)>,
}

impl<const N: usize> Block<N> {
    /// The blocks of all `rows`, whose nodes lie at `places`.
    pub fn all(rows: &Matrix<f32>, places: &Matrix<f32>, run: &Run) -> Result<Vec<Self>> {
        let order = match places.cols() {
            0 => (0..rows.rows() as u32).collect(),
            _ => in_cells(places, SIZE, run)?,
        };
        Ok(order.chunks(SIZE).map(|nodes| Self::new(nodes, rows, places)).collect())
    }

    fn new(own: &[u32], rows: &Matrix<f32>, places: &Matrix<f32>) -> Self {
        let nodes: [i32; SIZE] = from_fn(|k| own[k.min(own.len() - 1)] as i32);
        let mut packed = vec![[0.0; N]; SIZE / N * rows.cols()];
        let mut bounds = vec![(f32::INFINITY, f32::NEG_INFINITY); places.cols()];
        for (k, &node) in nodes.iter().enumerate() {
            let strip = packed[k / N * rows.cols()..].iter_mut();
            strip.zip(rows.row(node as usize)).for_each(|(line, &value)| line[k % N] = value);
            for ((least, most), &x) in bounds.iter_mut().zip(places.row(node as usize)) {
                (*least, *most) = (least.min(x), most.max(x));
            }
        }
        Self { nodes, packed, bounds }
    }

    /// The least squared distance that two of their nodes can have.
    pub fn gap<const M: usize>(&self, other: &Block<M>) -> f32 {
        let apart =
            |(x, y): (&(f32, f32), &(f32, f32))| (x.0 - y.1).max(y.0 - x.1).max(0.0).powi(2);
        self.bounds.iter().zip(&other.bounds).map(apart).sum()
    }
}

/// The cheapest partner so far of each node on the left and on the right.
pub(super) struct Cheapest<'a> {
    lefts: &'a [Block<TILE_ROWS>],
    rights: &'a [Block<LANES>],
    /// The bits of a key that hold the node.
    mask: i32,
    keys: [Vec<Keys>; 2],
    is_compared: Vec<bool>,
}

impl<'a> Cheapest<'a> {
    pub fn new(lefts: &'a [Block<TILE_ROWS>], rights: &'a [Block<LANES>], mask: i32) -> Self {
        let keys = [lefts.len(), rights.len()]
            .map(|count| vec![[f32::MAX.to_bits() as i32 & !mask; SIZE]; count]);
        Self { lefts, rights, mask, keys, is_compared: vec![false; lefts.len() * rights.len()] }
    }

    /// Compares the nodes of each two blocks that are `wanted`, unless that has been done.
    pub fn compare(
        &mut self,
        wanted: impl Fn(usize, usize) -> bool + Sync,
        run: &Run,
    ) -> Result<()> {
        let count = self.rights.len();
        let found = run.try_map(self.lefts.len(), |left| {
            let mut by_row = self.keys[0][left];
            let open = (0..count)
                .filter(|&right| !self.is_compared[left * count + right] && wanted(left, right));
            let compare = |right| {
                (right, least_costs(&self.lefts[left], &self.rights[right], self.mask, &mut by_row))
            };
            let by_column: Vec<(usize, Keys)> = open.map(compare).collect();
            Ok((by_row, by_column))
        })?;
        for (left, (by_row, by_column)) in found.into_iter().enumerate() {
            self.keys[0][left] = by_row;
            for (right, keys) in by_column {
                self.is_compared[left * count + right] = true;
                self.keys[1][right]
                    .iter_mut()
                    .zip(keys)
                    .for_each(|(best, key)| *best = key.min(*best));
            }
        }
        Ok(())
    }

    /// For each block of each side, the most that any of its nodes pays.
    pub fn dearest(&self) -> [Vec<f32>; 2] {
        let most = |keys: &Keys| {
            f32::from_bits((keys.iter().fold(0, |x, &y| x.max(y)) | self.mask) as u32)
        };
        self.keys.each_ref().map(|side| side.iter().map(most).collect())
    }

    /// The partner of each node, where the sides have these `sizes`.
    pub fn partners(&self, sizes: [usize; 2]) -> [Vec<u32>; 2] {
        let mut partners = sizes.map(|size| vec![0; size]);
        let lefts = self.lefts.iter().map(|block| (0, &block.nodes));
        let blocks = lefts.chain(self.rights.iter().map(|block| (1, &block.nodes)));
        for ((side, nodes), keys) in blocks.zip(self.keys.iter().flatten()) {
            for (&node, key) in nodes.iter().zip(keys) {
                partners[side][node as usize] = (key & self.mask) as u32;
            }
        }
        partners
    }
}

/// Lowers the keys of the `left` block's nodes, and returns those of the `right` one's.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn least_costs(
    left: &Block<TILE_ROWS>,
    right: &Block<LANES>,
    mask: i32,
    by_row: &mut Keys,
) -> Keys {
    let (depth, mut by_column) = (left.packed.len() / (SIZE / TILE_ROWS), [i32::MAX; SIZE]);
    for (strip, packed) in left.packed.chunks(depth).enumerate() {
        let mut costs = [[0.0; SIZE]; TILE_ROWS];
        add_tiles(packed, &right.packed, costs.as_flattened_mut(), SIZE, (TILE_ROWS, SIZE));
        for (k, costs) in (strip * TILE_ROWS..).zip(&costs) {
            let (node, mut best) = (left.nodes[k], by_row[k]);
            for column in 0..SIZE {
                let key = costs[column].to_bits() as i32 & !mask;
                best = best.min(key | right.nodes[column]);
                by_column[column] = by_column[column].min(key | node);
            }
            by_row[k] = best;
        }
    }
    by_column
}
