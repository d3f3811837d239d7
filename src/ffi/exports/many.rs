//! The jobs on many inputs.

use super::handle::pcgm_solver;
use super::running::pcgm_solver_run;
use crate::ffi::status::pcgm_status;

/// Common labels for the nodes of the items, which are square matrices. The result has `labels` and
/// `confidence`, in which the inputs follow one another, their `sizes`, and more.
///
/// To share the work out, run the job "plan_match_many_graphs", which gives `pairs`. For any of those,
/// set with `pcgm_solver_set_pairs`, "pairs_match_many_graphs" gives the `results` that
/// `pcgm_solver_set_known` takes. The next two jobs have such parts too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_match_many_graphs(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { pcgm_solver_run(solver, c"match_many_graphs".as_ptr()) }
}

/// The same for items that have a row for each point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_match_many_points(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { pcgm_solver_run(solver, c"match_many_points".as_ptr()) }
}

/// A rigid motion for each mesh into a common frame. The result has `transforms`, a row of 16 for each,
/// `groups` and `confidence`. Its plan also gives the `spacing` that the pairs need as an option.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_align_many_scans(solver: *mut pcgm_solver) -> pcgm_status {
    unsafe { pcgm_solver_run(solver, c"align_many_scans".as_ptr()) }
}
