//! Running a job by its name, on the caller's thread or in the background.

use libc::{c_char, c_void};

use super::handle::{pcgm_solver, with_idle, with_state};
use crate::ffi::pointers::{output, text};
use crate::ffi::state::background::Background;
use crate::ffi::state::jobs;
use crate::ffi::state::solver::State;
use crate::ffi::state::watcher::{Watcher, pcgm_progress_callback};
use crate::ffi::status::{fail, pcgm_status};

/// Has `callback` called about 50 times a second, on the thread that runs a job, waits for one or
/// copies a large input. Null removes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_progress(
    solver: *mut pcgm_solver,
    callback: pcgm_progress_callback,
    user_data: *mut c_void,
) -> pcgm_status {
    let set = |state: &mut State| {
        state.watcher = callback.map(|function| Watcher { function, user_data });
        Ok(())
    };
    unsafe { with_state(solver, set) }
}

/// Runs the job called `job`, such as "match_graphs" or "frank_wolfe", and returns when it has
/// ended. With the option `threads` at 1 it starts no thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_run(
    solver: *mut pcgm_solver,
    job: *const c_char,
) -> pcgm_status {
    let run = |state: &mut State| {
        state.result = None;
        let job = jobs::find(unsafe { text(job, "job") }?)?;
        let progress = state.watcher.map(Watcher::callback);
        state.result = Some(state.task(job, progress)()?);
        Ok(())
    };
    unsafe { with_idle(solver, run) }
}

/// Starts the job called `job` on a thread of its own. Until `pcgm_solver_wait` has seen it end,
/// the solver can only be waited for, watched, cancelled or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_start(
    solver: *mut pcgm_solver,
    job: *const c_char,
) -> pcgm_status {
    let start = |state: &mut State| {
        state.result = None;
        let job = jobs::find(unsafe { text(job, "job") }?)?;
        let cancel = state.options.cancel.clone();
        state.background = Some(Background::start(cancel, |to| state.task(job, Some(to)))?);
        Ok(())
    };
    unsafe { with_idle(solver, start) }
}

/// Waits up to `seconds`, which may be infinite, for the started job. If it has ended, `done`
/// becomes 1 and the status is the job's own. If not, `done` becomes 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_wait(
    solver: *mut pcgm_solver,
    seconds: f64,
    done: *mut i32,
) -> pcgm_status {
    let wait = |state: &mut State| {
        let done = unsafe { output(done, "done") }?.write(0);
        if seconds < 0.0 || seconds.is_nan() {
            fail!(PCGM_INVALID, "seconds is {seconds}, but must be at least 0");
        }
        let Some(background) = &state.background else {
            fail!(PCGM_OUT_OF_ORDER, "there is no started job to wait for");
        };
        if let Some(outcome) = background.wait(seconds, state.watcher) {
            (*done, state.background) = (1, None);
            state.result = Some(outcome?);
        }
        Ok(())
    };
    unsafe { with_state(solver, wait) }
}
