//! The rotation, scale and shift that carry the matched sources nearest to their targets.

use nalgebra::{DMatrix, DVector};

use super::motion::Procrustes;
use crate::base::Matrix;
use crate::options::Mirror;
use crate::problem::partial::Pair;
use crate::registration::mirror::MIRROR_MARGIN;

/// The least-squares similarity of some pairs, in any dimension.
pub struct Similarity {
    /// How many times larger the target is.
    pub scale: f64,
    /// Whether the turn is a reflection. It is what `mirror` prefers unless the pairs tell otherwise.
    pub mirrored: bool,
    turn: DMatrix<f64>,
    centres: [DVector<f64>; 2],
}

impl Similarity {
    /// The fit to `pairs` of rows of `sides`, each with its `weight`.
    pub fn new(
        sides: [&Matrix; 2],
        pairs: &[Pair],
        weight: impl Fn(usize) -> f64,
        mirror: Mirror,
    ) -> Self {
        let dimension = sides[0].cols().min(sides[1].cols());
        let total: f64 = (0..pairs.len()).map(&weight).sum();
        let [(source, from), (target, to)] = [0, 1].map(|side| {
            let entry = |c: usize, at: usize| sides[side][(pairs[at][side] as usize, c)];
            let mean = |c, _| (0..pairs.len()).map(|at| weight(at) * entry(c, at) / total).sum();
            let centre: DVector<f64> = DVector::from_fn(dimension, mean);
            let centred = |at, c: usize| (entry(c, at) - centre[c]) * weight(at).sqrt();
            (DMatrix::from_fn(pairs.len(), dimension, centred), centre)
        });
        let scale = Some(target.norm() / source.norm()).filter(|s| s.is_normal()).unwrap_or(1.0);
        let (turn, mirrored) = turn_between(&source, &target, mirror == Mirror::Require);
        Self { scale, mirrored, turn, centres: [from, to] }
    }

    /// The cosine of the largest angle by which any direction is turned.
    pub fn cosine(&self) -> f64 {
        (0.5 * (&self.turn + self.turn.transpose())).symmetric_eigenvalues().min()
    }

    /// As a matrix on homogeneous columns.
    pub fn matrix(&self) -> DMatrix<f64> {
        let ([from, to], dimension) = (&self.centres, self.turn.nrows());
        let (linear, mut matrix) =
            (self.scale * &self.turn, DMatrix::identity(dimension + 1, dimension + 1));
        matrix.view_mut((0, dimension), (dimension, 1)).copy_from(&(to - &linear * from));
        matrix.view_mut((0, 0), (dimension, dimension)).copy_from(&linear);
        matrix
    }
}

/// The best turn between centred rows, and whether it is a reflection.
fn turn_between(
    source: &DMatrix<f64>,
    target: &DMatrix<f64>,
    wants_mirror: bool,
) -> (DMatrix<f64>, bool) {
    let (count, dimension) = source.shape();
    if dimension == 0 {
        return (DMatrix::zeros(0, 0), wants_mirror);
    }
    let covariance = target.tr_mul(source);
    let free = Procrustes::new(covariance.clone(), None);
    if (free.matrix.determinant() < 0.0) == wants_mirror {
        return (free.matrix, wants_mirror);
    }
    // The two turns differ only along the thinnest direction. In a flat set that holds only noise.
    let preferred = Procrustes::new(covariance.clone(), Some(wants_mirror)).matrix;
    let thinnest = 0.5 * (&free.matrix - &preferred);
    let spreads = (source * thinnest.transpose()).norm() * (target * &thinnest).norm();
    let explained = (thinnest.dot(&covariance) / spreads).powi(2);
    let freedom = (count as f64 - dimension as f64 - 1.0).max(0.1);
    match !free.is_flat && explained * freedom > MIRROR_MARGIN.powi(2) * (1.0 - explained) {
        true => (free.matrix, !wants_mirror),
        false => (preferred, wants_mirror),
    }
}
