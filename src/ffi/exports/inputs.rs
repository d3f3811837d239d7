//! The input of the jobs on matrices.

use std::sync::Arc;

use libc::c_char;

use super::handle::{pcgm_solver, with_idle};
use crate::base::{AnyMatrix, Matrix, Run};
use crate::ffi::pointers;
use crate::ffi::state::problem::Input;
use crate::ffi::state::solver::State;
use crate::ffi::status::{Outcome, pcgm_status};
use crate::ffi::view::{MatrixView, pcgm_matrix};

/// Replaces the input. After a failure the old one is still there.
unsafe fn set(
    solver: *mut pcgm_solver,
    read: impl FnOnce(&State) -> Outcome<Input>,
) -> pcgm_status {
    let set = |state: &mut State| {
        state.problem.input = read(state)?;
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Refuses `views` unread, if they leave no room for the least that a job on them needs.
fn require_room(views: &[&MatrixView], run: &Run) -> Outcome {
    let describe =
        |view: &&MatrixView| format!("{} ({}×{})", view.name, view.shape().0, view.shape().1);
    let names: Vec<_> = views.iter().map(describe).collect();
    let bytes = views.iter().map(|view| view.bytes() * if view.may_stay() { 1.0 } else { 2.0 });
    Ok(run.require_memory(&format!("any job on {}", names.join(" and ")), bytes.sum())?)
}

pub(super) unsafe fn load(
    matrix: *const pcgm_matrix,
    name: &str,
    state: &State,
) -> Outcome<Arc<AnyMatrix>> {
    let (view, run) =
        (unsafe { MatrixView::new(matrix, name)?.lent(state.borrows) }, &state.copying());
    require_room(&[&view], run)?;
    view.load(run).map(Arc::new)
}

/// Lets the solver read affinities, costs, a quadratic energy and the matrices of options where
/// they lie. Those that you give it from now on must stay alive and unchanged until it is freed.
/// It still copies any but doubles that are stored row by row, or are symmetric and stored column
/// by column.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_borrow(solver: *mut pcgm_solver) -> pcgm_status {
    let borrow = |state: &mut State| {
        state.borrows = true;
        Ok(())
    };
    unsafe { with_idle(solver, borrow) }
}

/// Sets the input to two graphs: `a` is n×n and `b` is m×m. For `pcgm_solver_solve_qap` they are
/// the flows and the distances. Like each of the setters below, it replaces any earlier input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_affinities(
    solver: *mut pcgm_solver,
    a: *const pcgm_matrix,
    b: *const pcgm_matrix,
) -> pcgm_status {
    let copy = |state: &State| {
        let view =
            |matrix, name| unsafe { MatrixView::new(matrix, name).map(|v| v.lent(state.borrows)) };
        let (a, b, run) = (view(a, "A")?, view(b, "B")?, &state.copying());
        require_room(&[&a, &b], run)?;
        Ok(Input::Affinities(Arc::new([a.load(run)?, b.load(run)?])))
    };
    unsafe { set(solver, copy) }
}

/// Sets the input to the n×m costs of a linear assignment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_costs(
    solver: *mut pcgm_solver,
    costs: *const pcgm_matrix,
) -> pcgm_status {
    unsafe { set(solver, |state| load(costs, "C", state).map(Input::Costs)) }
}

/// Sets the input to the energy xᵀMx on maps from `n` nodes into `m`. Pair (i, j) is variable
/// i + j·n of the nm×nm matrix `quadratic`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_quadratic(
    solver: *mut pcgm_solver,
    quadratic: *const pcgm_matrix,
    n: usize,
    m: usize,
) -> pcgm_status {
    unsafe { set(solver, |state| Ok(Input::Quadratic(load(quadratic, "M", state)?, (n, m)))) }
}

/// Sets the input to a vector with the eigenvalues of a Hessian, for the convexity bound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_eigenvalues(
    solver: *mut pcgm_solver,
    values: *const pcgm_matrix,
) -> pcgm_status {
    let copy = |run: &Run| unsafe { MatrixView::new(values, "eigenvalues") }?.to_vector(run);
    unsafe { set(solver, |state| Ok(Input::Eigenvalues(Arc::new(copy(&state.copying())?)))) }
}

/// Sets the input to two point sets, with a row for each point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_points(
    solver: *mut pcgm_solver,
    x: *const pcgm_matrix,
    y: *const pcgm_matrix,
) -> pcgm_status {
    let copy = |state: &State| {
        let run = &state.copying();
        let (x, y) = unsafe { (MatrixView::new(x, "X")?, MatrixView::new(y, "Y")?) };
        require_room(&[&x, &y], run)?;
        // Hosts write an empty frame as 0×0, whatever its dimension.
        let cols = if x.shape().0 == 0 { y.shape().1 } else { x.shape().1 };
        let points = |view: &MatrixView| match view.shape() {
            (0, _) => Ok(Matrix::zeros(0, cols)?),
            _ => view.to_dense(run),
        };
        Ok(Input::Points(Arc::new([points(&x)?, points(&y)?])))
    };
    unsafe { set(solver, copy) }
}

/// Sets the input to a file, for starting "read_mesh" by name. On Windows, paths are UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_path(
    solver: *mut pcgm_solver,
    path: *const c_char,
) -> pcgm_status {
    unsafe { set(solver, |_| pointers::path(path).map(Input::File)) }
}

/// Sets the dimension of the subspace, for starting "convexity_bound" by name. It is 1 until set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_dimension(
    solver: *mut pcgm_solver,
    dimension: usize,
) -> pcgm_status {
    let set = |state: &mut State| {
        state.problem.dimension = Some(dimension);
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}
