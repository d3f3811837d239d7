use std::borrow::Cow;

use super::affinity::shrink_for;
use super::cost::Energy;
use super::gradient::Gradient;
use crate::assignment::{ScaledCosts, linear_term};
use crate::base::{AnyMatrix, Matching, Matrix, Result, Run, UNMATCHED, matched_pairs, moved};

/// The energy ½ xᵀSx + ⟨L, X⟩, where x lists X row by row and S is symmetric.
pub struct General {
    shape: (usize, usize),
    matching: Matching,
    hessian: AnyMatrix,
    /// The cost is the Hessian times `shrink`, times `weight`.
    shrink: f64,
    weight: f64,
    linear: ScaledCosts<'static>,
}

impl General {
    /// The energy of a finite symmetric `hessian` of size nm, and an n×m `linear` term.
    pub fn new(hessian: AnyMatrix, linear: Matrix, matching: Matching, run: &Run) -> Result<Self> {
        let shape = (linear.rows(), linear.cols());
        // A map takes one variable from each row of X, which bounds every gradient.
        let mut bound = 0.0_f64;
        for variable in 0..shape.0 * shape.1 {
            run.check_at(variable)?;
            let (mut sum, mut largest, mut row) = (0.0, 0.0_f64, 0);
            for_each_in_row(&hessian, variable, |other, value| {
                if other / shape.1 != row {
                    (sum, largest, row) = (sum + largest, 0.0, other / shape.1);
                }
                largest = largest.max(value.abs());
            });
            bound = bound.max((sum + largest).min(f64::MAX));
        }
        let shrink = shrink_for(bound);
        let (linear, weight) = linear_term(Cow::Owned(linear), matching, shrink, 2.0, run)?;
        Ok(Self { shape, matching, hessian, shrink, weight, linear })
    }

    fn variable(&self, i: usize, j: usize) -> usize {
        i * self.shape.1 + j
    }

    fn at(&self, x: usize, y: usize) -> f64 {
        let value = match &self.hessian {
            AnyMatrix::Dense(matrix) => matrix[(x, y)],
            AnyMatrix::Sparse(matrix) => matrix.get(x, y),
        };
        value * self.shrink * self.weight
    }

    /// The quadratic part of the gradient at `map`, for one variable.
    fn slope(&self, map: &[u32], variable: usize) -> f64 {
        self.slope_without(map, variable, usize::MAX)
    }

    /// The same without the pair of source `i`. It reads the map or the variable's row, whichever
    /// is shorter.
    fn slope_without(&self, map: &[u32], variable: usize, i: usize) -> f64 {
        if let AnyMatrix::Sparse(matrix) = &self.hessian
            && let (others, values) = matrix.row(variable)
            && others.len() < map.len()
        {
            let m = self.shape.1 as u32;
            let is_held =
                |other: u32| (other / m) as usize != i && map[(other / m) as usize] == other % m;
            let held = others.iter().zip(values).filter(|entry| is_held(*entry.0));
            return held.map(|(_, value)| value * self.shrink * self.weight).sum();
        }
        let others = matched_pairs(map).filter(|&(k, _)| k != i);
        others.map(|(k, l)| self.at(variable, self.variable(k, l))).sum()
    }

    fn add_row(&self, i: usize, j: u32, factor: f64, gradient: &mut Gradient) {
        if j != UNMATCHED {
            let (entries, factor) = (gradient.values.values_mut(), factor * self.weight);
            for_each_in_row(&self.hessian, self.variable(i, j as usize), |other, value| {
                entries[other] += (value * self.shrink * factor) as f32;
            });
        }
    }
}

fn for_each_in_row(matrix: &AnyMatrix, row: usize, mut visit: impl FnMut(usize, f64)) {
    match matrix {
        AnyMatrix::Dense(matrix) => {
            matrix.row(row).iter().enumerate().for_each(|(column, &value)| visit(column, value));
        }
        AnyMatrix::Sparse(matrix) => {
            let (columns, values) = matrix.row(row);
            columns.iter().zip(values).for_each(|(&column, &value)| visit(column as usize, value));
        }
    }
}

impl Energy for General {
    fn shape(&self) -> (usize, usize) {
        self.shape
    }

    fn matching(&self) -> Matching {
        self.matching
    }

    fn linear(&self) -> Option<&ScaledCosts<'_>> {
        Some(&self.linear)
    }

    fn pair_cost(&self, map: &[u32], run: &Run) -> Result<f64> {
        matched_pairs(map).try_fold(0.0, |total, (i, j)| {
            run.check_at(i).map(|()| total + 0.5 * self.slope(map, self.variable(i, j)))
        })
    }

    fn pair_change(&self, map: &[u32], i: usize, j: u32) -> f64 {
        let share = |j: u32| {
            if j == UNMATCHED {
                return 0.0;
            }
            let own = self.variable(i, j as usize);
            0.5 * self.at(own, own) + self.slope_without(map, own, i)
        };
        share(j) - share(map[i])
    }

    fn change_scale(&self) -> f64 {
        2.0 * self.weight
    }

    fn gradient(&self, map: &[u32], gradient: &mut Gradient, run: &Run) -> Result<()> {
        gradient.begin(Some(&self.linear), &[], &vec![0.0; self.shape.1], run)?;
        self.update(&vec![UNMATCHED; map.len()], map, gradient, run)
    }

    fn barycentre_gradient(&self, gradient: &mut Gradient, run: &Run) -> Result<()> {
        let m = self.shape.1;
        gradient.begin(Some(&self.linear), &[], &vec![0.0; self.shape.1], run)?;
        for (variable, entry) in gradient.values.values_mut().iter_mut().enumerate() {
            run.check_at(variable)?;
            let mut sum = 0.0;
            for_each_in_row(&self.hessian, variable, |_, value| sum += value * self.shrink);
            *entry += (sum * self.weight / m as f64) as f32;
        }
        Ok(())
    }

    fn update(&self, old: &[u32], new: &[u32], gradient: &mut Gradient, run: &Run) -> Result<()> {
        for i in moved(old, new) {
            run.check()?;
            self.add_row(i, old[i], -1.0, gradient);
            self.add_row(i, new[i], 1.0, gradient);
        }
        Ok(())
    }

    fn exact_gradient(&self, map: &[u32], j: usize, rows: &[u32], entries: &mut Vec<f64>) {
        let entry = |i: usize| self.slope(map, self.variable(i, j)) + self.linear.at(i, j);
        entries.extend(rows.iter().map(|&i| entry(i as usize)));
    }

    fn gradient_rounding(&self) -> f64 {
        2e-5 * self.weight
    }

    fn add_move_curvatures(&self, i: usize, from: usize, changes: &mut [f32]) {
        let from = self.variable(i, from);
        for (j, change) in changes.iter_mut().enumerate() {
            let to = self.variable(i, j);
            *change += (0.5 * (self.at(to, to) + self.at(from, from)) - self.at(from, to)) as f32;
        }
    }
}
