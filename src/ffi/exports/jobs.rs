//! The jobs, as a call each.

use std::ffi::CStr;

use libc::c_char;

use super::handle::{pcgm_solver, with_idle};
use super::inputs::pcgm_solver_set_dimension;
use super::running::pcgm_solver_run;
use crate::ffi::pointers;
use crate::ffi::state::jobs::find;
use crate::ffi::state::problem::Input;
use crate::ffi::state::solver::State;
use crate::ffi::state::watcher::Watcher;
use crate::ffi::status::{PCGM_OK, pcgm_status};
use crate::options::Job;

unsafe fn run(solver: *mut pcgm_solver, job: &CStr) -> pcgm_status {
    unsafe { pcgm_solver_run(solver, job.as_ptr()) }
}

/// Runs "match_graphs": the best map between the affinities, from many starts. The result has
/// `map`, `energy` and `stop_reason`, as has that of every job that matches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_solve(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"match_graphs") }
}

/// One run of Algorithm 1 on the affinities, from the option `start` or else the barycentre.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_frank_wolfe(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"frank_wolfe") }
}

/// One run of Algorithm 2 on the affinities. Its map is one-sided.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_concave_search(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"concave_search") }
}

/// Theorem 2's bound for subspaces of `dimension`, from the affinities, the eigenvalues or the
/// quadratic energy. The result has `bound`, `log_bound`, `concave` and more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_convexity_bound(
    solver: *mut pcgm_solver,
    dimension: usize,
) -> pcgm_status {
    match unsafe { pcgm_solver_set_dimension(solver, dimension) } {
        PCGM_OK => unsafe { run(solver, c"convexity_bound") },
        status => status,
    }
}

/// Minimises the sum of a(i, k) · b(map[i], map[k]) on the affinities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_solve_qap(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"solve_qap") }
}

/// The cheapest edits from the first affinities to the second, whose entries are the edges' labels.
/// The result has `distance`, `map`, `lower_bound`, `optimal`, and `edits.kind` with a line for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_edit_distance(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"edit_distance") }
}

/// The same for the most edges in common, which are `common_edges`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_common_subgraph(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"common_subgraph") }
}

/// Matches the points, and leaves outliers unmatched. The result also has `confidence`,
/// `transform`, `groups`, `match_confidence` and more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_match_points(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"match_points") }
}

/// The rigid motion between two meshes, which need no faces. The result has `transform`, `scale`,
/// `overlap`, `rmse` and `confidence`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_align_scans(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"align_scans") }
}

/// Minimises the quadratic energy plus the option `linear`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_solve_quadratic(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"solve_quadratic") }
}

/// The cheapest assignment for the costs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_linear_assignment(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"linear_assignment") }
}

/// A target vertex for every vertex of the source shape. The result also has `faces`,
/// `barycentric`, `reverse.map`, `mirrored`, `confidence` and more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_match_shapes(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"match_shapes") }
}

/// Matches all pairs of the meshes. The result has `dissimilarity`, `embedding` and more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_match_collection(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"match_collection") }
}

/// Finds the `pairs` that `pcgm_solver_match_collection` would still have to match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_missing_pairs(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"missing_pairs") }
}

/// Matches only the pairs of `pcgm_solver_set_pairs`. The result has the bytes `results`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_match_pairs(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"match_pairs") }
}

/// Prepares the one mesh for matches under the same options. `pcgm_solver_get_shape` then gives it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_prepare_shape(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"prepare_shape") }
}

/// The affinities of farthest-point samples of the one mesh. The result has `matrix` and
/// `vertices`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_sample_kernel(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"sample_kernel") }
}

/// Carries the landmarks of the templates, which fill all slots but the last, to the mesh in the
/// last. The result has `points`, `confidence` and `spread`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_transfer_landmarks(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"transfer_landmarks") }
}

/// Carries the landmarks of the source mesh to the target mesh, along the match of
/// `pcgm_solver_set_images`. The result has `points`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_transfer(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"transfer") }
}

/// Carries the rows of `pcgm_solver_set_values` from the target's vertices to the source's, along
/// the match of `pcgm_solver_use_match` or `pcgm_solver_set_vertex_map`. The result has `values`,
/// which are NaN where a vertex has no image.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_carry(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"carry") }
}

/// The same for UVs. The result has `uv`, with the u and v of three corners in a row for each face.
/// No face lies across a seam.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_carry_uv(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { run(solver, c"carry_uv") }
}

/// Reads a .mrk.json, .fcsv, .tps, .pts or .csv file, whose path replaces the input. The result has
/// `points`, and the text `labels` with a line for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_read_landmarks(
    solver: *mut pcgm_solver,
    path: *const c_char,
) -> pcgm_status {
    unsafe { read(solver, "read_landmarks", path) }
}

/// Reads an OFF, OBJ, PLY, STL, PCD or XYZ file, whose path replaces the input. The result has
/// `vertices` and `faces`; `colours` and `uv` as `pcgm_solver_write_mesh` takes them, with no rows if
/// the file has none; and the text `texture`, which is the path of its one image, or empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_read_mesh(
    solver: *mut pcgm_solver,
    path: *const c_char,
) -> pcgm_status {
    unsafe { read(solver, "read_mesh", path) }
}

unsafe fn read(solver: *mut pcgm_solver, job: &str, path: *const c_char) -> pcgm_status {
    // Reading is a step towards another job, whose options may be set already.
    let read = |state: &mut State| {
        state.problem.input = Input::File(unsafe { pointers::path(path) }?);
        state.result = None;
        let (job, own) = (find(job)?, Job::ReadMesh.own(&state.options));
        let all = std::mem::replace(&mut state.options, own);
        let task = state.task(job, state.watcher.map(Watcher::callback));
        state.options = all;
        state.result = Some(task()?);
        Ok(())
    };
    unsafe { with_idle(solver, read) }
}
