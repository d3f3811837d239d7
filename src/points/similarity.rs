//! The rotation, scale and shift that carry the matched sources nearest to their targets.

use nalgebra::{DMatrix, DVector};

use super::cloud::Place;
use crate::base::Matrix;
use crate::geometry::BestTurn;
use crate::options::Mirror;
use crate::partial::Pair;

/// Below this share of the largest singular value, the points lie in a plane that can be turned
/// over, so that a mirror image is also a rotation.
const FLAT: f64 = 1e-4;

/// The least-squares similarity of some pairs, by the singular values of their covariance.
pub struct Similarity {
    /// How many times larger the target is.
    pub scale: f64,
    /// Whether the pairs are a mirror image. `None` if either reading fits.
    pub mirrored: Option<bool>,
    rotation: DMatrix<f64>,
    centres: [DVector<f64>; 2],
}

impl Similarity {
    /// The fit to `pairs` of rows of `sides`, each with its `weight`.
    pub fn new(sides: [&Matrix; 2], pairs: &[Pair], weight: impl Fn(usize) -> f64) -> Self {
        let dimension = sides[0].cols().min(sides[1].cols());
        let total: f64 = (0..pairs.len()).map(&weight).sum();
        let [(source, from), (target, to)] = [0, 1].map(|side| {
            let entry = |c: usize, at: usize| sides[side][(pairs[at][side] as usize, c)];
            let mean = |c, _| (0..pairs.len()).map(|at| weight(at) * entry(c, at) / total).sum();
            let centre: DVector<f64> = DVector::from_fn(dimension, mean);
            let centred = |c: usize, at| (entry(c, at) - centre[c]) * weight(at).sqrt();
            (DMatrix::from_fn(dimension, pairs.len(), centred), centre)
        });
        let scale = Some(target.norm() / source.norm()).filter(|s| s.is_normal()).unwrap_or(1.0);
        let turn = BestTurn::new(target * source.transpose(), None);
        let mirrored = (turn.thickness > FLAT).then(|| turn.matrix.determinant() < 0.0);
        Self { scale, mirrored, rotation: turn.matrix, centres: [from, to] }
    }

    /// Whether the option `mirror` allows it.
    pub fn obeys(&self, mirror: Mirror) -> bool {
        !matches!(
            (mirror, self.mirrored),
            (Mirror::Forbid, Some(true)) | (Mirror::Require, Some(false))
        )
    }

    /// Where a source point goes.
    pub fn apply(&self, point: &Place) -> Place {
        let ([from, to], mut image) = (&self.centres, Place::default());
        for (r, image) in image.iter_mut().enumerate().take(to.len()) {
            let turned: f64 =
                (0..from.len()).map(|c| self.rotation[(r, c)] * (point[c] - from[c])).sum();
            *image = to[r] + self.scale * turned;
        }
        image
    }
}
