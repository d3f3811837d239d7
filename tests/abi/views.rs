//! Every way to lay out a matrix gives the result of the Rust call.

use pcgm::ffi::*;
use pcgm::internal::stream;
use pcgm::{Matrix, Options};
use rand::RngExt;

use crate::host::*;

const ROWS: usize = 37;
const COLS: usize = 41;

/// Whole numbers that every type holds, a third of them 0.
fn costs() -> Matrix {
    let mut random = stream(7, 0);
    Matrix::from_fn(ROWS, COLS, |_, _| f64::from(random.random_range(-50..100).max(0))).unwrap()
}

#[track_caller]
fn assert_is_costs(matrix: &pcgm_matrix) {
    // The cost of one fixed pair after another reads the entries back.
    let (costs, solver) = (costs(), Solver::new());
    ok(unsafe { pcgm_solver_set_costs(solver.0, matrix) });
    for shift in 0..COLS {
        let fixed = Vec::from_iter((0..ROWS).map(|i| [i as u32, ((i + shift) % COLS) as u32]));
        let (pairs, mut energy) = (typed(&fixed, PCGM_UINT32, ROWS, 2), 0.0);
        ok(unsafe { pcgm_solver_set_matrix(solver.0, c"fixed".as_ptr(), &pairs) });
        ok(unsafe { pcgm_solver_linear_assignment(solver.0) });
        ok(unsafe { pcgm_solver_get_energy(solver.0, &mut energy) });
        assert_eq!(energy, (0..ROWS).map(|i| costs[(i, (i + shift) % COLS)]).sum::<f64>());
    }
    ok(unsafe { pcgm_solver_reset_option(solver.0, c"fixed".as_ptr()) });
    ok(unsafe { pcgm_solver_linear_assignment(solver.0) });
    let expected = pcgm::linear_assignment(&costs, &Options::default()).unwrap().map;
    assert!(solver.map().iter().map(|&j| j as u32).eq(expected));
}

#[test]
fn every_type() {
    macro_rules! each {
        ($($type:ty: $tag:ident),+) => {$(
            let values = Vec::from_iter(costs().values().iter().map(|&value| value as $type));
            assert_is_costs(&typed(&values, $tag, ROWS, COLS));
        )+};
    }
    each!(f64: PCGM_FLOAT64, f32: PCGM_FLOAT32, i8: PCGM_INT8, u8: PCGM_UINT8, i16: PCGM_INT16,
        u16: PCGM_UINT16, i32: PCGM_INT32, u32: PCGM_UINT32, i64: PCGM_INT64, u64: PCGM_UINT64);
}

#[test]
fn strides_of_either_sign() {
    let costs = costs();
    for (row_stride, col_stride) in [(50, 1), (1, 40), (-50, 1), (2, -90), (-130, -3)] {
        let (mut memory, middle) = (vec![f64::NAN; 10_001], 5000);
        for (i, j) in (0..ROWS).flat_map(|i| (0..COLS).map(move |j| (i, j))) {
            let at = middle + i as isize * row_stride + j as isize * col_stride;
            memory[at as usize] = costs[(i, j)];
        }
        let data = memory.as_ptr().wrapping_offset(middle).cast();
        assert_is_costs(&pcgm_matrix { data, row_stride, col_stride, ..view(&costs) });
    }
}

#[test]
fn compressed_either_way_with_unsorted_and_repeated_entries() {
    let transposed = costs().transposed().unwrap();
    for (layout, lines) in [(PCGM_COMPRESSED_ROWS, costs()), (PCGM_COMPRESSED_COLUMNS, transposed)]
    {
        let (mut offsets, mut indices, mut values) = (vec![0i64], Vec::new(), Vec::new());
        for line in 0..lines.rows() {
            for (index, value) in lines.row(line).iter().enumerate().rev().filter(|e| *e.1 != 0.0) {
                indices.extend([index as i64; 2]);
                values.extend([value - 1.0, 1.0]);
            }
            offsets.push(values.len() as i64);
        }
        assert_is_costs(&pcgm_matrix {
            layout,
            offsets: offsets.as_ptr().cast(),
            indices: indices.as_ptr().cast(),
            index_type: PCGM_INT64,
            stored: values.len(),
            ..dense(&values, ROWS, COLS)
        });
    }
}

#[test]
fn input_is_copied() {
    let (solver, mut costs) = (Solver::new(), [9.0, 1.0, 1.0, 9.0]);
    ok(unsafe { pcgm_solver_set_costs(solver.0, &dense(&costs, 2, 2)) });
    std::hint::black_box(&mut costs).fill(f64::NAN);
    ok(unsafe { pcgm_solver_linear_assignment(solver.0) });
    assert_eq!(solver.map(), [1, 0]);
}

#[test]
fn a_solver_that_borrows_reads_doubles_in_place_and_copies_the_rest() {
    let symmetric = [9.0, 1.0, 1.0, 9.0];
    let skewed = [9.0, 1.0, 2.0, 9.0];
    for (entries, (row_stride, col_stride), is_in_place) in
        [(skewed, (2, 1), true), (symmetric, (1, 2), true), (skewed, (1, 2), false)]
    {
        let (solver, costs) = (Solver::new(), std::cell::Cell::new(entries));
        let data = costs.as_ptr().cast_const().cast();
        let lent = pcgm_matrix { data, row_stride, col_stride, ..dense(&entries, 2, 2) };
        ok(unsafe { pcgm_solver_borrow(solver.0) });
        ok(unsafe { pcgm_solver_set_costs(solver.0, &lent) });
        // No caller may do this, but it shows which memory is read.
        costs.set([1.0, 9.0, 9.0, 1.0]);
        ok(unsafe { pcgm_solver_linear_assignment(solver.0) });
        assert_eq!(solver.map(), if is_in_place { [0, 1] } else { [1, 0] });
    }
}

#[test]
fn a_borrowed_matrix_in_columns_has_its_bad_entry_placed_rightly() {
    let (solver, costs) = (Solver::new(), [1.0, f64::NAN, 1.0, 1.0]);
    let lent = pcgm_matrix { row_stride: 1, col_stride: 2, ..dense(&costs, 2, 2) };
    ok(unsafe { pcgm_solver_borrow(solver.0) });
    ok(unsafe { pcgm_solver_set_affinities(solver.0, &lent, &lent) });
    fails(unsafe { pcgm_solver_frank_wolfe(solver.0) }, PCGM_INVALID, "A[1, 0] is NaN");
}
