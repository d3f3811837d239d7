use crate::assignment::ScaledCosts;
use crate::base::vector::add_scaled;
use crate::base::{Matrix, OuterProducts, Result, Run};

/// An n×m gradient, with the room that computing it needs.
#[derive(Default)]
pub struct Gradient {
    /// The entries.
    pub values: Matrix<f32>,
    pub(super) products: OuterProducts,
}

/// Products of a vector on the sources and one on the targets.
pub(super) type RankOnes = Vec<(Vec<f32>, Vec<f32>)>;

impl Gradient {
    /// Gives the gradient this shape.
    pub fn fit(&mut self, (rows, cols): (usize, usize)) -> Result<()> {
        if (self.values.rows(), self.values.cols()) != (rows, cols) {
            self.values = Matrix::default();
            self.values = Matrix::zeros(rows, cols)?;
        }
        Ok(())
    }

    /// Sets it to the `linear` term, plus `terms`, plus an offset for each column.
    pub(super) fn begin(
        &mut self,
        linear: Option<&ScaledCosts>,
        terms: &[(Vec<f32>, Vec<f32>)],
        offsets: &[f32],
        run: &Run,
    ) -> Result<()> {
        for i in 0..self.values.rows() {
            run.check_at(i)?;
            let row = self.values.row_mut(i);
            row.copy_from_slice(offsets);
            if let Some(linear) = linear {
                add_scaled(row, 1.0, linear.single().row(i));
            }
            for (source, target) in terms {
                add_scaled(row, source[i], target);
            }
        }
        Ok(())
    }
}
