//! The rotation that best carries points onto their partners, and rigid motions in space.
//!
//! A *covariance* is the weighted sum of `to · fromᵀ` over pairs of centred points.

use nalgebra::{DMatrix, Matrix3, Matrix4, Quaternion, UnitQuaternion, Vector3, Vector4};

use crate::base::vector::LANES;
use crate::geometry::Point;

/// The orthogonal matrix that agrees best with a covariance, in any dimension.
pub struct Procrustes {
    /// The rotation or reflection.
    pub matrix: DMatrix<f64>,
    /// Whether the points lie in a plane that can be turned over, so that a mirror image is also a
    /// rotation.
    pub is_flat: bool,
}

impl Procrustes {
    /// A reflection if `mirrored`, a rotation if not, and with `None` the better of the two,
    /// which for flat points is the rotation.
    pub fn new(covariance: DMatrix<f64>, mirrored: Option<bool>) -> Self {
        let dimension = covariance.nrows();
        let identity = || DMatrix::identity(dimension, dimension);
        let usable = Some(covariance).filter(|covariance| covariance.norm().is_normal());
        let svd = usable.and_then(|usable| usable.try_svd(true, true, 1e-14, 100 * dimension));
        let values = svd.as_ref().map(|svd| &svd.singular_values);
        let is_flat = values.is_none_or(|values| values.min() <= 1e-4 * values.max());
        let mirrored = mirrored.or(is_flat.then_some(false));
        let factors = svd.and_then(|svd| svd.u.zip(svd.v_t));
        let (mut left, right) = factors.unwrap_or_else(|| (identity(), identity()));
        if mirrored.is_some_and(|wanted| wanted != ((&left * &right).determinant() < 0.0)) {
            // Reversing the thinnest axis costs least.
            left.column_mut(dimension - 1).neg_mut();
        }
        Self { matrix: left * right, is_flat }
    }

    /// The matrix of [`Self::new`] in three dimensions.
    pub fn in_space(covariance: Matrix3<f64>, mirrored: Option<bool>) -> Matrix3<f64> {
        let turn = Self::new(DMatrix::from_column_slice(3, 3, covariance.as_slice()), mirrored);
        Matrix3::from_column_slice(turn.matrix.as_slice())
    }

    /// Replaces each covariance by its [`Self::in_space`], in single precision and many times as fast.
    /// A turn's quaternion is the leading eigenvector of Horn's matrix, found by repeated squaring.
    pub fn quickly(covariances: &mut [Matrix3<f32>], mirrored: bool) {
        let sign = if mirrored { -1.0 } else { 1.0 };
        for batch in covariances.chunks_mut(LANES) {
            let mut all = [[[1.0; LANES]; 4]; 4];
            for (lane, covariance) in batch.iter().enumerate() {
                let horn = horn_matrix(covariance * (sign / covariance.norm().max(1e-18)));
                (0..16).for_each(|at| all[at / 4][at % 4][lane] = horn[at]);
            }
            raise_to_high_power(&mut all);
            for (lane, turn) in batch.iter_mut().enumerate() {
                let longest = Vector4::from_fn(|r, _| all[r][r][lane]).imax();
                let leading = Quaternion::from(Vector4::from_fn(|r, _| all[longest][r][lane]));
                *turn = UnitQuaternion::from_quaternion(leading).to_rotation_matrix().into_inner()
                    * sign;
            }
        }
    }
}

/// That of a covariance `h` of norm 1, shifted so that its eigenvalues are positive.
fn horn_matrix(h: Matrix3<f32>) -> Matrix4<f32> {
    let twist = Vector3::new(h.m32 - h.m23, h.m13 - h.m31, h.m21 - h.m12);
    let mut horn = Matrix4::identity() * 1.75;
    horn.m44 += h.trace();
    let block = h + h.transpose() + Matrix3::identity() * (1.75 - h.trace());
    horn.fixed_view_mut::<3, 3>(0, 0).copy_from(&block);
    horn.fixed_view_mut::<3, 1>(0, 3).copy_from(&twist);
    horn.fixed_view_mut::<1, 3>(3, 0).copy_from(&twist.transpose());
    horn
}

/// The 512th power, up to a factor, of the symmetric matrix in each lane.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn raise_to_high_power(all: &mut [[[f32; LANES]; 4]; 4]) {
    for _ in 0..3 {
        for _ in 0..3 {
            let old = *all;
            for (r, c) in
                [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1), (3, 2), (3, 3)]
            {
                let term = |k: usize, lane: usize| old[r][k][lane] * old[c][k][lane];
                let entry = std::array::from_fn(|lane| {
                    term(0, lane) + term(1, lane) + term(2, lane) + term(3, lane)
                });
                (all[r][c], all[c][r]) = (entry, entry);
            }
        }
        let per_trace: [f32; LANES] = std::array::from_fn(|lane| {
            (all[0][0][lane] + all[1][1][lane] + all[2][2][lane] + all[3][3][lane]).recip()
        });
        for entry in all.as_flattened_mut() {
            (0..LANES).for_each(|lane| entry[lane] *= per_trace[lane]);
        }
    }
}

/// A rotation, perhaps with a reflection and a change of size, and then a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// The turn, times the change of size.
    pub linear: Matrix3<f64>,
    /// Where the origin goes.
    pub shift: Point,
}

impl Motion {
    /// The motion that moves nothing.
    pub fn identity() -> Self {
        Self::about_origin(Matrix3::identity())
    }

    /// The motion that leaves the origin where it is.
    pub fn about_origin(linear: Matrix3<f64>) -> Self {
        Self { linear, shift: Point::zeros() }
    }

    /// The motion that enlarges by `ratio` and brings the first of each pair nearest to the second.
    pub fn fitted(pairs: impl Iterator<Item = [Point; 2]>, ratio: f64, mirrored: bool) -> Self {
        Self::fitted_by_weight(pairs.map(|pair| (pair, 1.0)), ratio, Some(mirrored))
    }

    /// [`Self::fitted`] with a weight for each pair, and `mirrored` as in [`Procrustes::new`].
    pub fn fitted_by_weight(
        pairs: impl Iterator<Item = ([Point; 2], f64)>,
        ratio: f64,
        mirrored: Option<bool>,
    ) -> Self {
        let (mut total, mut sums, mut products) = (0.0, [Point::zeros(); 2], Matrix3::zeros());
        for ([from, to], weight) in pairs {
            total += weight;
            sums = [sums[0] + weight * from, sums[1] + weight * to];
            products += weight * to * from.transpose();
        }
        let [from, to] = sums.map(|sum| sum / f64::max(total, f64::MIN_POSITIVE));
        let linear =
            ratio * Procrustes::in_space(products - total * to * from.transpose(), mirrored);
        Self { linear, shift: to - linear * from }
    }

    /// Where `point` goes.
    pub fn apply(&self, point: &Point) -> Point {
        self.linear * point + self.shift
    }

    /// By how much it enlarges.
    pub fn ratio(&self) -> f64 {
        self.linear.column(0).norm()
    }

    /// Whether it holds a reflection.
    pub fn is_mirrored(&self) -> bool {
        self.linear.determinant() < 0.0
    }

    /// The way back.
    pub fn inverse(&self) -> Self {
        let linear = self.linear.transpose() / self.ratio().powi(2);
        Self { linear, shift: -(linear * self.shift) }
    }

    /// This motion, and after it `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self { linear: next.linear * self.linear, shift: next.apply(&self.shift) }
    }

    /// The cosine of the angle between two motions that are both mirrored, or both not.
    pub fn cosine_to(&self, other: &Self) -> f64 {
        (self.linear.dot(&other.linear) / (self.ratio() * other.ratio()) - 1.0) / 2.0
    }

    /// Whether this is a motion at all, and one between shapes that lie about the origin.
    pub fn is_sound(&self) -> bool {
        let turn = self.linear / self.ratio();
        let is_orthogonal = (turn * turn.transpose() - Matrix3::identity()).norm() < 1e-6;
        is_orthogonal && self.ratio().log10().abs() < 20.0 && self.shift.norm() < 1e40
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Rotation3;

    use super::*;
    use crate::base::random::{normal, stream};

    #[test]
    fn no_other_turn_of_its_kind_agrees_better_in_any_dimension() {
        let mut random = stream(1, 0);
        let mut draw = |d| DMatrix::from_fn(d, d, |_, _| normal(&mut random));
        for (dimension, mirrored) in [(2, false), (2, true), (3, false), (3, true), (5, true)] {
            let covariance = draw(dimension);
            let best = Procrustes::new(covariance.clone(), Some(mirrored)).matrix;
            assert!(best.is_orthogonal(1e-12) && (best.determinant() < 0.0) == mirrored);
            let others = (0..2000).map(|_| draw(dimension).qr().q());
            for other in others.filter(|other| (other.determinant() < 0.0) == mirrored) {
                assert!(other.dot(&covariance) <= best.dot(&covariance) + 1e-12);
            }
        }
    }

    #[test]
    fn a_planted_motion_is_found_and_a_pair_without_weight_does_not_count() {
        let mut random = stream(2, 0);
        let mut draw = || Point::from_fn(|_, _| normal(&mut random));
        for ratio in [2.0, -2.0] {
            let linear = ratio * Rotation3::new(draw()).into_inner();
            let planted = Motion { linear, shift: draw() };
            let pairs = [(); 6].map(|()| draw()).map(|p| ([p, planted.apply(&p)], p.norm()));
            let pairs = pairs.into_iter().chain([([draw(), draw()], 0.0)]);
            let found = Motion::fitted_by_weight(pairs, 2.0, None);
            assert!((found.linear - linear).norm() + (found.shift - planted.shift).norm() < 1e-12);
            let mut quick = [linear.cast(); LANES + 1];
            Procrustes::quickly(&mut quick, ratio < 0.0);
            assert!(quick.iter().all(|turn| (2.0 * turn - linear.cast()).norm() < 1e-5));
        }
    }
}
