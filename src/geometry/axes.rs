//! The principal axes of a surface that lies about the origin.

use nalgebra::Matrix3;

use super::mesh::Point;

/// The sum of `area · position · positionᵀ`.
pub fn second_moment(positions: &[Point], areas: &[f64]) -> Matrix3<f64> {
    positions.iter().zip(areas).map(|(p, &area)| area * p * p.transpose()).sum()
}

/// The axes of a second moment as the columns of a rotation, the longest first.
pub fn principal_axes(moment: Matrix3<f64>) -> Matrix3<f64> {
    let svd = moment.try_svd(true, false, 1e-15, 200);
    let axes = svd.and_then(|svd| svd.u).filter(|axes| axes.is_orthogonal(1e-9));
    axes.map_or_else(Matrix3::identity, |axes| axes * axes.determinant().signum())
}
