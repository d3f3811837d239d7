//! Indices as the host counts them, from 0 or from 1.

use super::status::{Outcome, fail};
use super::view::{MatrixView, PIECE};
use crate::base::{Matrix, Position, Run, UNMATCHED, memory};

#[derive(Clone, Copy, Default)]
pub struct Numbering {
    /// The index of the first node. One less stands for no node.
    pub first: i32,
}

impl Numbering {
    pub fn outward(self, index: u32) -> i32 {
        (index as i32).wrapping_add(self.first)
    }

    /// The indices in a matrix of `N` columns.
    pub fn rows<const N: usize>(self, view: &MatrixView, run: &Run) -> Outcome<Vec<[u32; N]>> {
        let given = view.to_rows::<N>(run)?;
        let mut rows: Vec<[u32; N]> = memory::zeroed(given.len())?;
        for (at, &value) in given.as_flattened().iter().enumerate() {
            if at % PIECE == PIECE - 1 {
                run.check()?;
            }
            let (i, j) = (at / N, at % N);
            rows[i][j] = self.inward(value, view.name, [i, j])?;
        }
        Ok(rows)
    }

    /// The entries of a map, which may leave nodes unmatched.
    pub fn map(self, view: &MatrixView, run: &Run) -> Outcome<Vec<u32>> {
        let given = view.to_vector(run)?;
        let mut map = memory::filled(given.len(), UNMATCHED)?;
        for (i, &value) in given.iter().enumerate() {
            if value != f64::from(self.first - 1) {
                map[i] = self.inward(value, view.name, [i])?;
            }
        }
        Ok(map)
    }

    /// The indices in a matrix whose rows may be padded with the index of no node.
    pub fn table(self, view: &MatrixView, run: &Run) -> Outcome<Matrix<u32>> {
        let given = view.to_dense(run)?;
        let mut table = given.map(|_| UNMATCHED)?;
        for (at, &value) in given.values().iter().enumerate() {
            let (i, j) = (at / given.cols(), at % given.cols());
            if value != f64::from(self.first - 1) {
                table[(i, j)] = self.inward(value, view.name, [i, j])?;
            }
        }
        Ok(table)
    }

    fn inward(self, value: f64, name: &str, at: impl Position) -> Outcome<u32> {
        let (first, index) = (self.first, value - f64::from(self.first));
        if !(0.0..f64::from(i32::MAX)).contains(&index) || index.fract() != 0.0 {
            fail!(PCGM_INVALID, "{name}{at} is {value}, but must be an index, from {first}"; at);
        }
        Ok(index as u32)
    }
}
