//! Sums along one row of each matrix, in the units of the cost.

use super::affinity::Units;
use crate::base::vector::{sum_in_order, sum_of, touch};

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn line_cost(a: &[f64], b: &[f64], map: &[u32], units: [Units; 2], square: f64) -> f64 {
    sum_in_order(a, [b], map, |a, [b]| {
        let b = units[1].apply(b);
        b * (square * b - units[0].apply(a))
    })
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn line_change(
    a: &[f64],
    [old, new]: [&[f64]; 2],
    map: &[u32],
    units: [Units; 2],
    square: f64,
) -> f64 {
    sum_in_order(a, [old, new], map, |a, [old, new]| {
        let (old, new) = (units[1].apply(old), units[1].apply(new));
        (new - old) * (square * (new + old) - units[0].apply(a))
    })
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn scaled_dot(a: &[f64], units: Units, b: &[f64]) -> f64 {
    sum_of(a, b, |a, b| units.apply(a) * b)
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn long_dot(a: &[f64], b: &[f64]) -> f64 {
    sum_of(a, b, |a, b| a * b)
}

/// The entries of `line` in the order of `map`, less their `means` if any are given.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn mapped_line(
    line: &[f64],
    units: Units,
    means: Option<&[f64]>,
    map: &[u32],
) -> Vec<f64> {
    let mut mapped = vec![0.0; map.len()];
    touch(line);
    for (entry, &l) in mapped.iter_mut().zip(map) {
        *entry = units.apply(line[l as usize]) - means.map_or(0.0, |means| means[l as usize]);
    }
    mapped
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn add_squares(sums: &mut [f32], weight: f32, line: &[f32]) {
    sums.iter_mut().zip(line).for_each(|(sum, b)| *sum += weight * b * b);
}

/// Adds the curvature of each move of a node whose own entry is `a`, away `from` a target.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn add_curvatures(
    changes: &mut [f32],
    [out, back, diagonal]: [&[f32]; 3],
    from: usize,
    [a, square, weight]: [f32; 3],
) {
    let own = |b: f32| b * (square * b - a);
    let (stay, lines) = (own(diagonal[from]), out.iter().zip(back).zip(diagonal));
    for (change, ((&out, &back), &diagonal)) in changes.iter_mut().zip(lines) {
        *change += weight * (own(diagonal) + stay - own(out) - own(back));
    }
}
