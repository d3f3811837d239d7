//! The input of a job.

use std::path::PathBuf;
use std::sync::Arc;

use super::couplings::{Entries, HeldItem};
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
    /// With the bytes that they take.
    Items(Arc<Vec<HeldItem>>, usize),
    Coupling(Arc<Entries>),
    File(PathBuf),
    TransferFiles(Arc<TransferFiles>),
}

impl Input {
    pub fn bytes(&self) -> usize {
        match self {
            Self::None | Self::File(_) | Self::TransferFiles(_) => 0,
            Self::Affinities(both) => both.iter().map(bytes_of).sum(),
            Self::Costs(matrix) | Self::Quadratic(matrix, _) => bytes_of(matrix),
            Self::Eigenvalues(values) => size_of_val(&values[..]),
            Self::Points(both) => both.iter().map(Matrix::own_bytes).sum(),
            Self::Shapes(shapes) => shapes.bytes(),
            Self::Items(_, bytes) => *bytes,
            Self::Coupling(entries) => 16 * entries.mass.len(),
        }
    }

    pub fn add_item(&mut self, item: HeldItem) {
        let of_nodes = item.weights.iter().chain(&item.labels).map(|values| values.own_bytes());
        let own = bytes_of(&item.matrix) + of_nodes.sum::<usize>();
        if let Self::Items(items, bytes) = self {
            Arc::make_mut(items).push(item);
            *bytes += own;
        } else {
            *self = Self::Items(Arc::new(vec![item]), own);
        }
    }
}

fn bytes_of(matrix: &AnyMatrix) -> usize {
    match matrix {
        AnyMatrix::Dense(matrix) => matrix.own_bytes(),
        AnyMatrix::Sparse(matrix) => 12 * matrix.stored() + 8 * matrix.rows(),
    }
}
