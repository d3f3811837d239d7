//! Nodes that share a target share a term of the gradient's product.

use crate::base::vector::add_scaled;
use crate::base::{Matching, Matrix, OuterProduct, OuterProducts, Result, Run};

/// The targets whose terms are summed at once.
const CHUNK: usize = 128;

/// Each target that nodes reach (+1) or leave (−1), with those nodes, in the order of the targets.
pub(super) struct SharedTargets(Vec<(u32, usize, f32)>);

impl SharedTargets {
    /// For the moves of `nodes`, unless they touch about as many targets as they are.
    pub fn new(
        nodes: &[usize],
        (old, new): (Option<&[u32]>, &[u32]),
        matching: Matching,
    ) -> Option<Self> {
        if matching != Matching::OneSided {
            return None;
        }
        let mut visits: Vec<_> = nodes.iter().map(|&k| (new[k], k, 1.0)).collect();
        visits.extend(old.into_iter().flat_map(|old| nodes.iter().map(|&k| (old[k], k, -1.0))));
        visits.sort_unstable_by_key(|&(target, node, _)| (target, node));
        let targets = visits.chunk_by(|x, y| x.0 == y.0).count();
        (10 * targets < 9 * nodes.len()).then_some(Self(visits))
    }

    /// Adds `scale` · Σ a_k ⊗ (b_new(k) − b_old(k)) to `sum`.
    pub fn add_products(
        &self,
        [a, b]: [&Matrix<f32>; 2],
        scale: f32,
        sum: &mut Matrix<f32>,
        products: &mut OuterProducts,
        run: &Run,
    ) -> Result<()> {
        let targets: Vec<_> = self.0.chunk_by(|x, y| x.0 == y.0).collect();
        targets.chunks(CHUNK).try_for_each(|targets| {
            let mut columns = Matrix::zeros(targets.len(), a.cols())?;
            for (t, visits) in targets.iter().enumerate() {
                for (count, &(_, node, sign)) in visits.iter().enumerate() {
                    run.check_at(count)?;
                    add_scaled(columns.row_mut(t), sign, a.row(node));
                }
            }
            let term =
                |t: usize| OuterProduct::new(columns.row(t), b.row(targets[t][0].0 as usize));
            products.add(sum, scale, targets.len(), term, run)
        })
    }
}
