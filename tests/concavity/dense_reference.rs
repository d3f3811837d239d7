//! Every case against nalgebra's eigenvalues of the projected Kronecker product.

use nalgebra::DMatrix;
use pcgm::{
    EnergyKind, Matching, Matrix, Options, SparseMatrix, convexity_bound,
    convexity_bound_from_hessian,
};

use crate::{affinities, assert_close, bound_of, noise};

fn hessian(a: &Matrix, b: &Matrix, energy: EnergyKind) -> DMatrix<f64> {
    let [a, b] = [a, b].map(|m| DMatrix::from_row_slice(m.rows(), m.cols(), m.values()));
    let ones = |m: &DMatrix<f64>| m.map(|_| 1.0);
    match energy {
        EnergyKind::Agreement => unreachable!("it has no Hessian"),
        EnergyKind::Correlation => -b.kronecker(&a),
        EnergyKind::Distortion => (ones(&b).kronecker(&a) - b.kronecker(&ones(&a))).map(|x| x * x),
    }
}

/// The eigenvalues on the linear space, among zeros for the directions outside it.
fn spectrum(hessian: &DMatrix<f64>, (n, m): (usize, usize), matching: Matching) -> Vec<f64> {
    let centring = |size: usize, used: bool| {
        DMatrix::identity(size, size).add_scalar(if used { -1.0 / size as f64 } else { 0.0 })
    };
    let one_sided = matching == Matching::OneSided;
    let projection = centring(m, one_sided || n <= m).kronecker(&centring(n, !one_sided && m <= n));
    let projected = &projection * (hessian + hessian.transpose()) * &projection / 2.0;
    projected
        .symmetric_eigenvalues()
        .iter()
        .map(|&x| if x.abs() < 1e-9 { 0.0 } else { x })
        .collect()
}

/// The bound by a ternary search.
fn log_bound(values: &[f64]) -> f64 {
    let at = |t: f64| values.iter().map(|value| -0.5 * (1.0 - 2.0 * t * value).ln()).sum::<f64>();
    let (mut low, mut high) = (0.0, 0.5 / values.iter().copied().fold(0.0, f64::max));
    assert!(high.is_finite(), "the case must have a positive eigenvalue");
    for _ in 0..100 {
        let (left, right) = ((2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0);
        (low, high) = if at(left) < at(right) { (low, right) } else { (left, high) };
    }
    at(low)
}

fn perturbed(matrix: Matrix, size: f64, seed: u64) -> Matrix {
    let noise = noise(matrix.rows(), matrix.cols(), seed);
    Matrix::from_fn(matrix.rows(), matrix.cols(), |i, k| matrix[(i, k)] + size * noise[(i, k)])
        .unwrap()
}

#[test]
fn every_energy_and_matching_agrees_with_the_dense_hessian() {
    use Matching::{Auto, OneSided};
    let cases = [(11, 11, Auto), (9, 9, OneSided), (12, 8, OneSided), (8, 11, Auto), (11, 8, Auto)];
    for (n, m, matching) in cases {
        for &energy in &[EnergyKind::Distortion, EnergyKind::Correlation] {
            for asymmetry in [[0.0, 0.0], [0.5, 0.0], [0.0, 0.5], [0.5, 0.5]] {
                let a = perturbed(affinities(n, 1.0, 1, |r| r * r), asymmetry[0], 2);
                let b = perturbed(affinities(m, 1.0, 3, |r| r * r), asymmetry[1], 4);
                let dense = hessian(&a, &b, energy);
                let values = spectrum(&dense, (n, m), matching);
                let (expected, from_list) = (log_bound(&values), bound_of(&values));

                let options = Options { matching, energy, ..Options::default() };
                let general = Matrix::from_fn(n * m, n * m, |x, y| dense[(x, y)]).unwrap();
                let sparse = SparseMatrix::from_dense(&general).unwrap();
                for found in [
                    convexity_bound(&a, &b, 1, &options).unwrap(),
                    convexity_bound_from_hessian(&general, (n, m), 1, &options).unwrap(),
                    convexity_bound_from_hessian(&sparse, (n, m), 1, &options).unwrap(),
                ] {
                    assert_close(found.log_bound, expected, 1e-6);
                    assert_close(found.log_probability, from_list.log_probability, 1e-6);
                    assert_close(found.t, from_list.t, 1e-12 + 1e-6 * from_list.t);
                    assert_eq!(
                        (found.positive, found.negative),
                        (from_list.positive, from_list.negative)
                    );
                    assert!(found.log_bound >= found.log_probability);
                }
            }
        }
    }
}

#[test]
fn large_matrices_agree_with_the_products_of_their_eigenvalues() {
    let [a, b] = [1, 2].map(|seed| affinities(150, 1.0, seed, |r| r * r));
    let [alpha, beta] = [&a, &b].map(|matrix| {
        spectrum(&DMatrix::from_row_slice(150, 150, matrix.values()), (150, 1), Matching::Auto)
    });
    let products: Vec<_> = alpha.iter().flat_map(|x| beta.iter().map(move |y| -x * y)).collect();
    let found = convexity_bound(&a, &b, 1, &Options::default()).unwrap();
    assert_close(found.log_bound, log_bound(&products), 1e-6);
    assert_eq!(found.positive + found.negative + found.zero, 149 * 149);
}
