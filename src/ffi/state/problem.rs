//! The input of a job.

use std::path::PathBuf;
use std::sync::Arc;

use super::shapes::Shapes;
use super::study::Study;
use crate::base::{AnyMatrix, Matrix};
use crate::io::TransferFiles;

/// What a job works on. It is cheap to clone.
#[derive(Clone, Default)]
pub struct Problem {
    pub input: Input,
    /// Of the convexity bound's subspace.
    pub dimension: Option<usize>,
    pub study: Study,
}

#[derive(Clone, Default)]
pub enum Input {
    #[default]
    None,
    Affinities(Arc<[AnyMatrix; 2]>),
    Costs(Arc<AnyMatrix>),
    Quadratic(Arc<AnyMatrix>, (usize, usize)),
    Eigenvalues(Arc<Vec<f64>>),
    Points(Arc<[Matrix; 2]>),
    Shapes(Arc<Shapes>),
    File(PathBuf),
    TransferFiles(Arc<TransferFiles>),
}

impl Input {
    pub fn bytes(&self) -> usize {
        let any = |matrix: &AnyMatrix| match matrix {
            AnyMatrix::Dense(matrix) => matrix.own_bytes(),
            AnyMatrix::Sparse(matrix) => 12 * matrix.stored() + 8 * matrix.rows(),
        };
        match self {
            Self::None | Self::File(_) | Self::TransferFiles(_) => 0,
            Self::Affinities(both) => both.iter().map(any).sum(),
            Self::Costs(matrix) | Self::Quadratic(matrix, _) => any(matrix),
            Self::Eigenvalues(values) => size_of_val(&values[..]),
            Self::Points(both) => both.iter().map(Matrix::own_bytes).sum(),
            Self::Shapes(shapes) => shapes.bytes(),
        }
    }
}
