//! Carrying data across a shape match.

use std::sync::Arc;

use super::handle::{pcgm_solver, with_idle};
use crate::ffi::state::carry::shapes_of_match;
use crate::ffi::state::problem::Input;
use crate::ffi::state::shapes::Cargo;
use crate::ffi::state::solver::State;
use crate::ffi::status::{Outcome, fail, pcgm_status};
use crate::ffi::view::{MatrixView, pcgm_matrix};
use crate::shapes::VertexMap;

fn cargo_of(state: &mut State) -> Outcome<&mut Cargo> {
    match &mut state.problem.input {
        Input::Shapes(shapes) => Ok(&mut Arc::make_mut(shapes).cargo),
        _ => fail!(PCGM_OUT_OF_ORDER, "the meshes must be set first"),
    }
}

/// Makes the result of `pcgm_solver_match_shapes` the input of `pcgm_solver_carry` and
/// `pcgm_solver_carry_uv`: its two meshes and its map. If `reverse` is not 0, the source and the
/// target change places.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_use_match(
    solver: *mut pcgm_solver,
    reverse: i32,
) -> pcgm_status {
    let set = |state: &mut State| {
        let shapes = shapes_of_match(state.result.as_ref(), reverse != 0, &state.copying())?;
        state.problem.input = Input::Shapes(Arc::new(shapes));
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// The same for a match that you have kept: give its fields of these names, after the two meshes.
/// If `reverse` is not 0, they are those of its part `reverse`, and lead from the target to the
/// source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_vertex_map(
    solver: *mut pcgm_solver,
    map: *const pcgm_matrix,
    faces: *const pcgm_matrix,
    barycentric: *const pcgm_matrix,
    reverse: i32,
) -> pcgm_status {
    let set = |state: &mut State| {
        let (run, numbering) = (&state.copying(), state.numbering);
        let (map, faces) =
            unsafe { (MatrixView::new(map, "map")?, MatrixView::new(faces, "faces")?) };
        let barycentric = unsafe { MatrixView::new(barycentric, "barycentric") }?.to_rows(run)?;
        let (map, faces) = (numbering.map(&map, run)?, numbering.map(&faces, run)?);
        let cargo = cargo_of(state)?;
        (cargo.along, cargo.is_reversed) = (VertexMap { map, faces, barycentric }, reverse != 0);
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Sets what is to be carried, after the match. For `pcgm_solver_carry` it has a row for each
/// target vertex, and `blend` is 1 to interpolate, 0 to take the nearest vertex's row, or -1 to
/// interpolate only if the type is not an integer. For `pcgm_solver_carry_uv` it is UVs, as
/// `pcgm_solver_write_mesh` takes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_values(
    solver: *mut pcgm_solver,
    values: *const pcgm_matrix,
    blend: i32,
) -> pcgm_status {
    let set = |state: &mut State| {
        let view = unsafe { MatrixView::new(values, "values") }?;
        let blends = match blend {
            -1 => !view.holds_integers(),
            0 | 1 => blend == 1,
            _ => fail!(PCGM_INVALID, "blend is {blend}, but must be 1, 0 or -1"),
        };
        let values = view.to_dense(&state.copying())?;
        let cargo = cargo_of(state)?;
        (cargo.values, cargo.blends) = (values, blends);
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}
