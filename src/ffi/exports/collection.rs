//! What a collection takes beside its meshes.

use std::sync::Arc;

use libc::c_char;

use super::handle::{pcgm_solver, with_idle};
use crate::base::memory;
use crate::ffi::pointers;
use crate::ffi::state::problem::Input;
use crate::ffi::state::solver::State;
use crate::ffi::status::{fail, pcgm_status};
use crate::ffi::view::{MatrixView, pcgm_matrix};
use crate::io::Label;

/// Sets the k×2 pairs of slots that `pcgm_solver_match_pairs` matches, or of items for
/// `pcgm_solver_pair_distances`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_pairs(
    solver: *mut pcgm_solver,
    pairs: *const pcgm_matrix,
) -> pcgm_status {
    let set = |state: &mut State| {
        let pairs = unsafe { MatrixView::new(pairs, "pairs") }?;
        state.problem.study.pairs = Arc::new(state.numbering.rows(&pairs, &state.copying())?);
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Hands `pcgm_solver_match_collection` the `results` of any calls of `pcgm_solver_match_pairs`,
/// joined in any order, so that it need not match those pairs. With no `length`, null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_known(
    solver: *mut pcgm_solver,
    results: *const u8,
    length: usize,
) -> pcgm_status {
    let set = |state: &mut State| {
        state.copying().require_memory("a copy of the known pairs", length as f64)?;
        let mut known = memory::with_capacity(length)?;
        if length > 0 {
            pointers::require(results, "results")?;
            known.extend_from_slice(unsafe { std::slice::from_raw_parts(results, length) });
        }
        state.problem.study.known = Arc::new(known);
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Has `pcgm_solver_match_collection` keep each finished pair in the folder `path`, go on from
/// those that are there, and write its tables, plots and meshes there. Null turns that off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_folder(
    solver: *mut pcgm_solver,
    path: *const c_char,
) -> pcgm_status {
    let set = |state: &mut State| {
        let folder = (!path.is_null()).then(|| unsafe { pointers::path(path) }).transpose()?;
        if folder.as_ref().is_some_and(|folder| folder.as_os_str().is_empty()) {
            fail!(PCGM_INVALID, "the folder's path is empty");
        }
        state.problem.study.folder = folder;
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Names a file that a mesh was read from. `pcgm_solver_match_collection` refuses a folder in which
/// it would write to that file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_add_input(
    solver: *mut pcgm_solver,
    path: *const c_char,
) -> pcgm_status {
    let add = |state: &mut State| {
        state.problem.study.inputs.push(unsafe { pointers::path(path) }?);
        Ok(())
    };
    unsafe { with_idle(solver, add) }
}

/// Makes the samples of the mesh in `slot` the corresponding points of
/// `pcgm_solver_match_collection`. `SIZE_MAX` leaves the choice to the job again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_template(
    solver: *mut pcgm_solver,
    slot: usize,
) -> pcgm_status {
    let set = |state: &mut State| {
        state.problem.study.template = (slot != usize::MAX).then_some(slot);
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Labels the mesh in `slot` for the tables and the plot. Shapes of one `group` share a colour, and
/// are joined in the order of their `time`, which is NaN if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_label(
    solver: *mut pcgm_solver,
    slot: usize,
    name: *const c_char,
    group: *const c_char,
    time: f64,
) -> pcgm_status {
    let set = |state: &mut State| {
        let (name, group) =
            unsafe { (pointers::text(name, "name")?, pointers::text(group, "group")?) };
        if time.is_infinite() {
            fail!(PCGM_INVALID, "times{at} is {time}, but must be finite or NaN"; at = [slot]);
        }
        let time = (!time.is_nan()).then_some(time);
        match &mut state.problem.input {
            Input::Shapes(shapes) if slot < shapes.count() => {
                Arc::make_mut(shapes).labels[slot] =
                    Label { name: name.into(), group: group.into(), time };
                Ok(())
            }
            _ => fail!(PCGM_OUT_OF_ORDER, "slot is {slot}, which holds no mesh"),
        }
    };
    unsafe { with_idle(solver, set) }
}
