use super::gradient::{Gradient, RankOnes};
use super::sketch::Sketch;
use crate::assignment::ScaledCosts;
use crate::base::vector::dot;
use crate::base::{Matrix, OuterProduct, Result, Run};

/// A symmetric energy on permutations with both matrices replaced by their sketches. Its gradient
/// takes n²r multiply-adds in place of n³.
pub struct LowRank<'a> {
    pub(super) sketches: &'a [Sketch; 2],
    pub(super) row_means: [&'a [f64]; 2],
    pub(super) linear: Option<&'a ScaledCosts<'a>>,
    /// The gradient's terms and column offsets that no permutation changes.
    pub(super) steady: (&'a RankOnes, &'a [f32]),
    pub(super) weight: f64,
}

impl LowRank<'_> {
    /// Whether each matrix has its weight on eigenvalues of one sign, the same for both.
    pub(super) fn is_plainly_concave(&self) -> bool {
        let lean = |Sketch { core, .. }: &Sketch| {
            let trace: f32 = (0..core.rows()).map(|r| core[(r, r)]).sum();
            trace / dot(core.values(), core.values()).sqrt()
        };
        lean(&self.sketches[0]) * lean(&self.sketches[1]) > 0.5
    }

    /// The best permutation for the gradient at the barycentre, if sorting finds it.
    pub fn first_step(&self) -> Option<Vec<u32>> {
        if self.linear.is_some() {
            return None;
        }
        let sorted = |means: &[f64]| {
            let mut order: Vec<u32> = (0..means.len() as u32).collect();
            order.sort_by(|&i, &k| means[i as usize].total_cmp(&means[k as usize]));
            order
        };
        let targets = sorted(self.row_means[1]);
        let mut map = vec![0; targets.len()];
        for (i, j) in sorted(self.row_means[0]).into_iter().zip(targets) {
            map[i as usize] = j;
        }
        Some(map)
    }

    /// Sets `gradient` to the estimate at `map`, and returns the estimate of the cost.
    pub fn gradient(&self, map: &[u32], gradient: &mut Gradient, run: &Run) -> Result<f64> {
        let [source, target] = self.sketches;
        let (n, rank) = (map.len(), source.core.rows());
        let mut product = |shape: (usize, usize),
                           count,
                           left: &Matrix<f32>,
                           right: &Matrix<f32>,
                           rows: Option<&[u32]>| {
            let mut sum = Matrix::zeros(shape.0, shape.1)?;
            let row = |k: usize| right.row(rows.map_or(k, |rows| rows[k] as usize));
            let term = |k| OuterProduct::new(left.row(k), row(k));
            gradient.products.add(&mut sum, 1.0, count, term, run).map(|()| sum)
        };
        // With A = UᵀSU and B = VᵀTV, the gradient is −Uᵀ (S W T) V, where W = U X Vᵀ.
        let overlap = product((rank, rank), n, &source.basis, &target.basis, Some(map))?;
        let half = product((rank, rank), rank, &overlap, &source.core, None)?;
        let middle = product((rank, rank), rank, &target.core, &half, None)?;
        let right = product((rank, n), rank, &middle, &target.directions, None)?;

        gradient.begin(self.linear, self.steady.0, self.steady.1, run)?;
        let term = |r| OuterProduct::new(source.directions.row(r), right.row(r));
        gradient.products.add(&mut gradient.values, -2.0 * self.weight as f32, rank, term, run)?;

        let centred = dot(middle.transposed()?.values(), overlap.values());
        let [a, b] = self.row_means;
        let means = 2.0 * n as f64 * (0..n).map(|i| a[i] * b[map[i] as usize]).sum::<f64>();
        let linear = self.linear.map_or(0.0, |l| (0..n).map(|i| l.at(i, map[i] as usize)).sum());
        Ok(linear - self.weight * (f64::from(centred) + means))
    }
}
