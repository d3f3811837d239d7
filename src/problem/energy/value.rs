//! Energies in the caller's units, straight from their definitions.

use crate::base::vector::{sum_in_order, sum_of};
use crate::base::{Matrix, MatrixRef, Run, UNMATCHED, matched_pairs};
use crate::options::EnergyKind;

/// What the affinities `a` and `b` cost if their nodes are matched.
#[inline(always)]
pub fn term(kind: EnergyKind, a: f64, b: f64) -> f64 {
    match kind {
        EnergyKind::Distortion => (a - b) * (a - b),
        EnergyKind::Correlation => -a * b,
        EnergyKind::Agreement => -f64::from(a == b && a != 0.0),
    }
}

/// The distortion or correlation of `map`. Unmatched nodes add nothing.
pub fn pairwise_value(a: &Matrix, b: &Matrix, kind: EnergyKind, map: &[u32]) -> f64 {
    pairwise_value_in(a, b, kind, map, &Run::serial())
}

/// The same on the threads of `run`. It does not stop, as a stopped job still owes this.
pub fn pairwise_value_in(a: &Matrix, b: &Matrix, kind: EnergyKind, map: &[u32], run: &Run) -> f64 {
    const PIECE: usize = 1 << 22;
    let whole = !map.contains(&UNMATCHED);
    let mut lines: Vec<_> = matched_pairs(map).map(|pair| (pair, 0.0)).collect();
    let mut pieces: Vec<_> = lines.chunks_mut(PIECE.div_ceil(map.len().max(1))).collect();
    run.unstoppable().for_each_with(
        &mut pieces,
        || (),
        |(), _, piece| {
            for ((i, j), value) in piece.iter_mut() {
                *value = line_value(a.row(*i), b.row(*j), map, kind, whole);
            }
        },
    );
    lines.iter().fold(0.0, |total, line| total + line.1)
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn line_value(a: &[f64], b: &[f64], map: &[u32], kind: EnergyKind, whole: bool) -> f64 {
    match kind {
        EnergyKind::Distortion if whole => sum_in_order(a, [b], map, |a, [b]| (a - b) * (a - b)),
        EnergyKind::Correlation if whole => sum_in_order(a, [b], map, |a, [b]| -a * b),
        _ => sum_of(a, map, |a, l| b.get(l as usize).map_or(0.0, |&b| term(kind, a, b))),
    }
}

/// Σ `linear`[i, map(i)].
pub fn linear_value(linear: Option<&Matrix>, map: &[u32]) -> f64 {
    linear.map_or(0.0, |linear| matched_pairs(map).fold(0.0, |total, pair| total + linear[pair]))
}

/// xᵀMx, where x is the column stack of the matrix of `map`.
pub fn general_value(quadratic: MatrixRef, map: &[u32]) -> f64 {
    let n = map.len();
    let variables = matched_pairs(map).map(|(i, j)| i + j * n);
    let row = |x: usize| match quadratic {
        MatrixRef::Dense(matrix) => variables.clone().map(|y| matrix[(x, y)]).sum::<f64>(),
        MatrixRef::Sparse(matrix) => {
            let (columns, values) = matrix.row(x);
            let held = |y: usize| map[y % n] != UNMATCHED && map[y % n] as usize == y / n;
            columns.iter().zip(values).filter(|(y, _)| held(**y as usize)).map(|(_, v)| v).sum()
        }
    };
    variables.clone().map(row).fold(0.0, |total, row| total + row)
}
