//! A symmetric energy on permutations with both matrices replaced by their sketches. Its gradient
//! takes n²r multiply-adds in place of n³.
//!
//! With A = UᵀSU and B = VᵀTV, the gradient at X is −2w · Uᵀ (S W T) V, where W = U X Vᵀ is the
//! *overlap*. So the small matrix W is all that one step hands to the next, even between the nodes
//! and cells of them.

use super::factors::Factors;
use super::sketch::Sketch;
use crate::assignment::ScaledCosts;
use crate::base::vector::{add_scaled, dot};
use crate::base::{Matrix, Order, OuterProduct, OuterProducts, Result, Run};
use crate::geometry::in_cells;

/// The nodes in a cell.
pub const CELL: usize = 4;

pub struct LowRank {
    sides: [NodeFactors; 2],
    /// S and T.
    cores: [Matrix<f32>; 2],
    /// w.
    weight: f32,
    /// The number of the energy's own nodes, and how many of them one node here stands for.
    nodes: usize,
    cell: usize,
}

/// The sketch's directions, and two more that carry what no permutation changes: the means of the
/// rows, and on the target an offset for each column of the gradient.
struct NodeFactors {
    directions: Matrix<f32>,
    /// Their transpose.
    basis: Matrix<f32>,
    /// Where each node lies among the lines of its matrix.
    places: Matrix<f32>,
}

/// A point of the polytope, as far as the low-rank energy sees it.
pub struct Overlap(Matrix<f32>);

/// The same energy on cells of [`CELL`] nodes, each of which is spread evenly over its partner.
pub struct Coarse {
    pub energy: LowRank,
    /// The nodes of each side, cell after cell. The last few may be in none.
    orders: [Vec<u32>; 2],
}

impl NodeFactors {
    fn new(sketch: &Sketch, means: &[f64], offset: impl Fn(usize) -> f32) -> Result<Self> {
        let (n, rank) = (means.len(), sketch.core.rows());
        let basis = Matrix::from_fn(n, rank + 2, |i, r| match r.checked_sub(rank) {
            None => sketch.basis[(i, r)],
            Some(0) => means[i] as f32,
            Some(_) => offset(i),
        })?;
        let length = (n as f32).sqrt();
        let places = Matrix::from_fn(n, rank + 1, |i, r| {
            if r < rank { sketch.coordinates[(i, r)] } else { length * means[i] as f32 }
        })?;
        Ok(Self { directions: basis.transposed()?, basis, places })
    }

    fn averaged(&self, order: &[u32]) -> Result<Self> {
        let average = |rows: &Matrix<f32>| {
            let mut means = Matrix::zeros(order.len() / CELL, rows.cols())?;
            for (cell, nodes) in order.chunks_exact(CELL).enumerate() {
                for &node in nodes {
                    add_scaled(means.row_mut(cell), 1.0 / CELL as f32, rows.row(node as usize));
                }
            }
            Result::Ok(means)
        };
        let basis = average(&self.basis)?;
        Ok(Self { directions: basis.transposed()?, basis, places: average(&self.places)? })
    }
}

impl LowRank {
    /// `None` unless each matrix has its weight on eigenvalues of one sign, the same for both.
    pub(super) fn new(
        [source, target]: &[Sketch; 2],
        row_means: [&[f64]; 2],
        column_offsets: &[f32],
        weight: f64,
    ) -> Result<Option<Self>> {
        let lean = |Sketch { core, .. }: &Sketch| {
            let trace: f32 = (0..core.rows()).map(|r| core[(r, r)]).sum();
            trace / dot(core.values(), core.values()).sqrt()
        };
        if lean(source) * lean(target) <= 0.5 {
            return Ok(None);
        }
        let sides = [
            NodeFactors::new(source, row_means[0], |_| 1.0)?,
            NodeFactors::new(target, row_means[1], |j| column_offsets[j])?,
        ];
        let cores = [source.core.try_clone()?, target.core.try_clone()?];
        Ok(Some(Self { sides, cores, weight: weight as f32, nodes: source.nodes(), cell: 1 }))
    }

    /// The number of nodes, or cells, on each side.
    pub fn size(&self) -> usize {
        self.sides[0].basis.rows()
    }

    fn rank(&self) -> usize {
        self.cores[0].rows()
    }

    /// The best permutation for the gradient at the barycentre, if there is no linear term.
    pub fn sorted_by_means(&self) -> Vec<u32> {
        let [sources, targets] = self.sides.each_ref().map(|side| {
            let means = side.directions.row(self.rank());
            let mut order: Vec<u32> = (0..means.len() as u32).collect();
            order.sort_rising(|&i| means[i as usize]);
            order
        });
        let mut map = vec![0; targets.len()];
        sources.into_iter().zip(targets).for_each(|(i, j)| map[i as usize] = j);
        map
    }

    pub fn overlap(&self, map: &[u32], run: &Run) -> Result<Overlap> {
        let [source, target] = &self.sides;
        let term = |k| OuterProduct::new(source.basis.row(k), target.basis.row(map[k] as usize));
        let width = source.basis.cols();
        OuterProducts::sum((width, width), self.cell as f32, map.len(), term, run).map(Overlap)
    }

    /// The transpose of S W T, with the two steady terms on its diagonal, times −2w.
    fn middle(&self, Overlap(overlap): &Overlap, run: &Run) -> Result<Matrix<f32>> {
        let (rank, [s, t]) = (self.rank(), &self.cores);
        let term = |k| OuterProduct::new(&overlap.row(k)[..rank], s.row(k));
        let half = OuterProducts::sum((rank, rank), 1.0, rank, term, run)?;
        let term = |k| OuterProduct::new(t.row(k), half.row(k));
        let whole = OuterProducts::sum((rank, rank), -2.0 * self.weight, rank, term, run)?;
        let mut middle = Matrix::zeros(rank + 2, rank + 2)?;
        (0..rank).for_each(|r| middle.row_mut(r)[..rank].copy_from_slice(whole.row(r)));
        middle[(rank, rank)] = -2.0 * self.weight * self.nodes as f32;
        middle[(rank + 1, rank + 1)] = 1.0;
        Ok(middle)
    }

    /// The gradient at `overlap`, and the cost there without its `linear` part.
    pub fn gradient<'a>(
        &'a self,
        overlap: &Overlap,
        linear: Option<&'a ScaledCosts<'a>>,
        run: &Run,
    ) -> Result<(Factors<'a>, f64)> {
        let ([source, target], rank) = (&self.sides, self.rank());
        let middle = self.middle(overlap, run)?;
        let term = |k| OuterProduct::new(middle.row(k), target.directions.row(k));
        let right = OuterProducts::sum((rank + 2, self.size()), 1.0, rank + 2, term, run)?;
        let product = |r: usize, s: usize| f64::from(middle[(s, r)] * overlap.0[(r, s)]);
        let centred: f64 = (0..rank).flat_map(|r| (0..rank).map(move |s| product(r, s))).sum();
        Ok((
            Factors { left: &source.directions, right, linear },
            0.5 * centred + product(rank, rank),
        ))
    }

    pub fn coarsened(&self, run: &Run) -> Result<Coarse> {
        let [source, target] = &self.sides;
        let orders = [in_cells(&source.places, CELL, run)?, in_cells(&target.places, CELL, run)?];
        let energy = Self {
            sides: [source.averaged(&orders[0])?, target.averaged(&orders[1])?],
            cores: self.cores.clone(),
            cell: self.cell * CELL,
            ..*self
        };
        Ok(Coarse { energy, orders })
    }
}

impl Coarse {
    /// A permutation of the nodes that follows the `map` of the cells.
    pub fn spread(&self, map: &[u32]) -> Vec<u32> {
        let [sources, targets] = &self.orders;
        let mut spread = vec![0; sources.len()];
        for (place, &i) in sources.iter().enumerate() {
            let cell = map.get(place / CELL).map_or(map.len(), |&cell| cell as usize);
            spread[i as usize] = targets[cell * CELL + place % CELL];
        }
        spread
    }

    /// The gradient between the source's cells and the targets of the `fine` one.
    pub fn toward_nodes<'a>(&'a self, fine: &Factors) -> Result<Factors<'a>> {
        let left = &self.energy.sides[0].directions;
        Ok(Factors { left, right: fine.right.try_clone()?, linear: None })
    }
}
