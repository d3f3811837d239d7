//! What a careful C program would write for itself.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use pcgm::Matrix;
use pcgm::ffi::*;
use pcgm::internal::stream;
use rand::RngExt;

pub struct Solver(pub *mut pcgm_solver);

// The ABI itself refuses two calls at once.
unsafe impl Sync for Solver {}

impl Solver {
    pub fn new() -> Self {
        let mut solver = null_mut();
        ok(unsafe { pcgm_solver_new(&mut solver) });
        Self(solver)
    }

    /// With two graphs of `n` nodes.
    pub fn on_graphs(n: usize) -> Self {
        let solver = Self::new();
        solver.set_graphs(&distances(n, 0), &distances(n, 1));
        solver
    }

    /// With a job that would run for hours.
    pub fn endless() -> Self {
        let solver = Self::on_graphs(40);
        ok(unsafe { pcgm_solver_set_number(solver.0, c"starts".as_ptr(), 1e7) });
        solver
    }

    pub fn set_graphs(&self, a: &Matrix, b: &Matrix) {
        ok(unsafe { pcgm_solver_set_affinities(self.0, &view(a), &view(b)) });
    }

    pub fn field(&self, name: &CStr) -> pcgm_field {
        let mut field = blank_field();
        ok(unsafe { pcgm_solver_field(self.0, name.as_ptr(), &mut field) });
        field
    }

    pub fn map(&self) -> Vec<i32> {
        let mut map = vec![0; self.field(c"map").length];
        ok(unsafe { pcgm_solver_get_map(self.0, map.as_mut_ptr(), map.len()) });
        map
    }

    pub fn stop_reason(&self) -> pcgm_stop_reason {
        let mut reason = -1;
        ok(unsafe { pcgm_solver_get_stop_reason(self.0, &mut reason) });
        reason
    }

    /// Solves a small assignment, which replaces the input and the options.
    #[track_caller]
    pub fn assert_works(&self) {
        ok(unsafe { pcgm_solver_reset_options(self.0) });
        ok(unsafe { pcgm_solver_set_costs(self.0, &dense(&[9.0, 1.0, 1.0, 9.0], 2, 2)) });
        ok(unsafe { pcgm_solver_linear_assignment(self.0) });
        assert_eq!(self.map(), [1, 0]);
    }
}

impl Drop for Solver {
    fn drop(&mut self) {
        unsafe { pcgm_solver_free(self.0) };
    }
}

pub fn last_error() -> String {
    unsafe { CStr::from_ptr(pcgm_last_error()) }.to_str().unwrap().into()
}

#[track_caller]
pub fn ok(status: pcgm_status) {
    assert_eq!(status, PCGM_OK, "{}", last_error());
}

#[track_caller]
pub fn fails(status: pcgm_status, expected: pcgm_status, words: &str) {
    let message = last_error();
    assert!(status == expected && message.contains(words), "status {status}: {message}");
}

pub fn blank_field() -> pcgm_field {
    pcgm_field { struct_size: size_of::<pcgm_field>(), ..unsafe { std::mem::zeroed() } }
}

pub fn typed<T>(values: &[T], r#type: pcgm_type, rows: usize, cols: usize) -> pcgm_matrix {
    pcgm_matrix {
        struct_size: size_of::<pcgm_matrix>(),
        data: values.as_ptr().cast(),
        r#type,
        layout: PCGM_DENSE,
        rows,
        cols,
        row_stride: cols as isize,
        col_stride: 1,
        offsets: null(),
        indices: null(),
        index_type: PCGM_INT32,
        stored: 0,
    }
}

pub fn dense(values: &[f64], rows: usize, cols: usize) -> pcgm_matrix {
    typed(values, PCGM_FLOAT64, rows, cols)
}

pub fn view(matrix: &Matrix) -> pcgm_matrix {
    dense(matrix.values(), matrix.rows(), matrix.cols())
}

/// The distances of `n` random points in the plane.
pub fn distances(n: usize, seed: u64) -> Matrix {
    let mut random = stream(seed, 0);
    let points: Vec<[f64; 2]> = (0..n).map(|_| random.random()).collect();
    let between = |[x, y]: [f64; 2], [u, v]: [f64; 2]| (x - u).hypot(y - v);
    Matrix::from_fn(n, n, |i, k| between(points[i], points[k])).unwrap()
}
