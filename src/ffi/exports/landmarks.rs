//! Landmarks: their files, and their transfer.

use std::path::PathBuf;
use std::sync::Arc;

use libc::c_char;

use super::handle::{pcgm_solver, with_idle};
use crate::base::Run;
use crate::ffi::pointers;
use crate::ffi::state::problem::Input;
use crate::ffi::state::solver::State;
use crate::ffi::status::{Outcome, fail, pcgm_status};
use crate::ffi::view::{MatrixView, pcgm_matrix};
use crate::io::{TransferFiles, write_landmarks};

unsafe fn copy_points(points: *const pcgm_matrix, name: &str, run: &Run) -> Outcome<Vec<[f64; 3]>> {
    let view = unsafe { MatrixView::new(points, name) }?;
    run.require_memory(&format!("a copy of {name}"), 2.0 * view.dense_bytes())?;
    view.to_rows(run)
}

/// Puts the k×3 `points` on the mesh in `slot`, until that is replaced. A row of NaN is not placed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_landmarks(
    solver: *mut pcgm_solver,
    slot: usize,
    points: *const pcgm_matrix,
) -> pcgm_status {
    let set = |state: &mut State| {
        let points = unsafe { copy_points(points, "landmarks", &state.copying()) }?;
        match &mut state.problem.input {
            Input::Shapes(shapes) if slot < shapes.count() => {
                Arc::make_mut(shapes).landmarks[slot] = Some(points);
                Ok(())
            }
            _ => fail!(PCGM_OUT_OF_ORDER, "slot is {slot}, which holds no mesh"),
        }
    };
    unsafe { with_idle(solver, set) }
}

/// Sets the n×3 `images` of a shape match, for `pcgm_solver_transfer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_images(
    solver: *mut pcgm_solver,
    images: *const pcgm_matrix,
) -> pcgm_status {
    let set = |state: &mut State| {
        let images = unsafe { copy_points(images, "images", &state.copying()) }?;
        let Input::Shapes(shapes) = &mut state.problem.input else {
            fail!(PCGM_OUT_OF_ORDER, "the meshes must be set before the images");
        };
        Arc::make_mut(shapes).images = images;
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Sets the input of the job "transfer_files", which does what `pcgm transfer` does. `templates`
/// has a line with a mesh's path and a line with its landmarks' for each template. `targets` has a
/// line for each mesh or folder. `format` is "mrk.json", "fcsv", "tps" or "csv". The result has a
/// row of `points`, of `spread` and of `confidence` for each target, an entry of
/// `mirror_fits_better` and a line of `names` and of `errors` for each, a line of `labels` for each
/// landmark, and the count `computed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_transfer_files(
    solver: *mut pcgm_solver,
    templates: *const c_char,
    targets: *const c_char,
    out: *const c_char,
    format: *const c_char,
) -> pcgm_status {
    let set = |state: &mut State| {
        let paths = |text: &str| text.lines().map(PathBuf::from).collect::<Vec<_>>();
        let templates = paths(unsafe { pointers::text(templates, "templates") }?);
        let targets = paths(unsafe { pointers::text(targets, "targets") }?);
        let (out, format) =
            unsafe { (pointers::path(out)?, pointers::text(format, "format")?.into()) };
        let (templates, []) = templates.as_chunks() else {
            fail!(PCGM_INVALID, "templates must have two lines for each: a mesh and its landmarks");
        };
        let files = TransferFiles { templates: templates.to_vec(), targets, out, format };
        state.problem.input = Input::TransferFiles(Arc::new(files));
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Writes the k×3 `points` to a .mrk.json, .fcsv, .tps, .pts or .csv file. `labels` has a line for each
/// point, or is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_write_landmarks(
    solver: *mut pcgm_solver,
    path: *const c_char,
    points: *const pcgm_matrix,
    labels: *const c_char,
) -> pcgm_status {
    let write = |state: &mut State| {
        let path = unsafe { pointers::path(path) }?;
        let points = unsafe { copy_points(points, "points", &state.copying()) }?;
        let text = (!labels.is_null()).then(|| unsafe { pointers::text(labels, "labels") });
        let labels =
            text.transpose()?.map(|text| text.lines().map(String::from).collect::<Vec<_>>());
        Ok(state.notices.watch(|| write_landmarks(path, &points, labels.as_deref()))?)
    };
    unsafe { with_idle(solver, write) }
}
