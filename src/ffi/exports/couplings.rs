//! Couplings, and matrices of their energies.

use std::sync::Arc;

use super::handle::{pcgm_solver, with_idle};
use super::inputs::load;
use super::running::pcgm_solver_run;
use crate::ffi::state::couplings::{Entries, HeldItem};
use crate::ffi::state::problem::Input;
use crate::ffi::state::solver::State;
use crate::ffi::status::{fail, pcgm_status};
use crate::ffi::view::{MatrixView, pcgm_matrix};

/// A coupling of the weighted nodes of the affinities, whose rows are points if the option `metric`
/// is set. The result has `pairs`, `mass`, `energy`, `map`, `confidence` and more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_gromov_wasserstein(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { pcgm_solver_run(solver, c"gromov_wasserstein".as_ptr()) }
}

/// Sets the input to a coupling of `n` nodes with `m`: its fields `pairs` and `mass`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_coupling(
    solver: *mut pcgm_solver,
    pairs: *const pcgm_matrix,
    mass: *const pcgm_matrix,
    n: usize,
    m: usize,
) -> pcgm_status {
    let set = |state: &mut State| {
        let (run, pairs) = (&state.copying(), unsafe { MatrixView::new(pairs, "pairs") }?);
        let mass = unsafe { MatrixView::new(mass, "mass") }?.to_vector(run)?;
        let entries = Entries { pairs: state.numbering.rows(&pairs, run)?, mass, shape: [n, m] };
        state.problem.input = Input::Coupling(Arc::new(entries));
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// The barycentric projection along that coupling, of `values` with a row for each target node. The
/// result has `values`, with a row for each source node. If `reverse` is not 0, they change places.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_project(
    solver: *mut pcgm_solver,
    values: *const pcgm_matrix,
    reverse: i32,
) -> pcgm_status {
    let project = |state: &mut State| {
        let values = unsafe { MatrixView::new(values, "values") }?;
        state.result = None;
        let Input::Coupling(entries) = &state.problem.input else {
            fail!(PCGM_OUT_OF_ORDER, "project needs a coupling to be set");
        };
        let run = &state.copying();
        state.result = Some(entries.project(&values.to_dense(run)?, reverse != 0, run)?);
        Ok(())
    };
    unsafe { with_idle(solver, project) }
}

/// Adds an item for `pcgm_solver_distance_matrix`, which replaces any input but other items.
/// `weights` has one for each node, or is null for equal ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_add_item(
    solver: *mut pcgm_solver,
    matrix: *const pcgm_matrix,
    weights: *const pcgm_matrix,
) -> pcgm_status {
    unsafe { add_item(solver, matrix, weights, std::ptr::null()) }
}

/// The same for the jobs on labelled graphs. `labels` has one for each node, or is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_add_labelled_item(
    solver: *mut pcgm_solver,
    matrix: *const pcgm_matrix,
    labels: *const pcgm_matrix,
) -> pcgm_status {
    unsafe { add_item(solver, matrix, std::ptr::null(), labels) }
}

unsafe fn add_item(
    solver: *mut pcgm_solver,
    matrix: *const pcgm_matrix,
    weights: *const pcgm_matrix,
    labels: *const pcgm_matrix,
) -> pcgm_status {
    let add = |state: &mut State| {
        let copy = |values: *const pcgm_matrix, name| {
            let copy = || unsafe { MatrixView::new(values, name) }?.to_dense(&state.copying());
            (!values.is_null()).then(|| copy().map(Arc::new)).transpose()
        };
        let (weights, labels) = (copy(weights, "weights")?, copy(labels, "labels")?);
        let item = HeldItem { matrix: unsafe { load(matrix, "A", state) }?, weights, labels };
        state.problem.input.add_item(item);
        Ok(())
    };
    unsafe { with_idle(solver, add) }
}

/// Runs the option `job` on all pairs of the items. The result has the matrix `distances`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_distance_matrix(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { pcgm_solver_run(solver, c"distance_matrix".as_ptr()) }
}

/// The same for only the pairs of `pcgm_solver_set_pairs`. `distances` has an entry for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_pair_distances(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { pcgm_solver_run(solver, c"pair_distances".as_ptr()) }
}
