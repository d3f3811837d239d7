//! Which shapes of a collection a person should look at before trusting the study.

use super::tuning::{BROKEN_MISFIT, DUPLICATE_GAP, IDENTICAL, LEAST_BROKEN_MISFIT, OTHER_UNIT};
use crate::base::{Matrix, UNMATCHED, quantile};

/// Whether each shape fits the `template` far worse than most do.
pub(super) fn broken(misfits: &[f64], template: usize) -> Vec<bool> {
    let others = misfits.iter().enumerate().filter(|&(shape, _)| shape != template);
    let limit = BROKEN_MISFIT * lower_median(others.map(|(_, &misfit)| misfit));
    misfits.iter().map(|&misfit| misfit > limit.max(LEAST_BROKEN_MISFIT)).collect()
}

/// Whether each shape's size is so far from most that its unit must be another.
pub(super) fn in_another_unit(sizes: &[f64]) -> Vec<bool> {
    let middle = lower_median(sizes.iter().copied()).ln();
    let deviations = || sizes.iter().map(|size| (size.ln() - middle).abs());
    // A study of shrews and elephants has sizes all over the range.
    let limit = OTHER_UNIT.ln().max(4.0 * lower_median(deviations()));
    deviations().map(|deviation| deviation > limit).collect()
}

/// For each shape, the first earlier one that it repeats, or `UNMATCHED`. `gram` holds the products
/// of the shapes' centred Procrustes coordinates, over the mean shape's squared size.
pub(super) fn duplicates(gram: &Matrix) -> Vec<u32> {
    let count = gram.rows();
    let gap = |i: usize, j: usize| (gram[(i, i)] + gram[(j, j)] - 2.0 * gram[(i, j)]).abs().sqrt();
    // A shape is its own nearest, and the next may be its duplicate.
    let to_second_neighbour = |i: usize| {
        let mut gaps: Vec<f64> = (0..count).map(|j| gap(i, j)).collect();
        gaps.sort_unstable_by(f64::total_cmp);
        gaps.get(2).copied().unwrap_or(0.0)
    };
    let limit = (DUPLICATE_GAP * lower_median((0..count).map(to_second_neighbour))).max(IDENTICAL);
    let original = |i: usize| (0..i).find(|&j| gap(i, j) < limit).map_or(UNMATCHED, |j| j as u32);
    (0..count).map(original).collect()
}

fn lower_median(values: impl Iterator<Item = f64>) -> f64 {
    quantile(&mut values.collect::<Vec<_>>(), 0.4999).unwrap_or(0.0)
}
