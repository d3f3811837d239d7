//! The solver handle.

use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use crate::base::Cancel;
use crate::ffi::numbering::Numbering;
use crate::ffi::pointers::{output, require};
use crate::ffi::state::solver::State;
use crate::ffi::status::{Outcome, fail, guard, pcgm_status};

/// Options, the input of a job, and its last result.
#[derive(Default)]
pub struct pcgm_solver {
    state: Mutex<State>,
    /// Apart from the state, so that a cancel gets through while a job holds that.
    cancel: Mutex<Cancel>,
}

impl pcgm_solver {
    unsafe fn from_pointer<'a>(solver: *const Self) -> Outcome<&'a Self> {
        require(solver, "solver")?;
        Ok(unsafe { &*solver })
    }

    fn lock(&self) -> Outcome<MutexGuard<'_, State>> {
        match self.state.try_lock() {
            Ok(state) => Ok(state),
            Err(TryLockError::Poisoned(state)) => Ok(state.into_inner()),
            Err(TryLockError::WouldBlock) => fail!(PCGM_BUSY, "the solver is in another call"),
        }
    }

    fn cancel_flag(&self) -> MutexGuard<'_, Cancel> {
        self.cancel.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs the body of an export on the solver's state, even if a job is in the background.
pub(super) unsafe fn with_state(
    solver: *const pcgm_solver,
    body: impl FnOnce(&mut State) -> Outcome,
) -> pcgm_status {
    guard(|| {
        let solver = unsafe { pcgm_solver::from_pointer(solver) }?;
        let mut state = solver.lock()?;
        if state.background.is_none() {
            state.options.cancel = Cancel::default();
            *solver.cancel_flag() = state.options.cancel.clone();
        }
        body(&mut state).map_err(|mut failure| {
            if state.numbering.first == 1 {
                failure.text = failure.text.counted_from_one().into();
            }
            failure
        })
    })
}

/// Runs the body of an export on a solver that has no job running.
pub(super) unsafe fn with_idle(
    solver: *const pcgm_solver,
    body: impl FnOnce(&mut State) -> Outcome,
) -> pcgm_status {
    let idle = |state: &mut State| match state.background {
        Some(_) => fail!(PCGM_BUSY, "the solver has started a job, which must be waited for"),
        None => body(state),
    };
    unsafe { with_state(solver, idle) }
}

/// Creates a solver with the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_new(solver: *mut *mut pcgm_solver) -> pcgm_status {
    guard(|| {
        unsafe { output(solver, "solver") }?.write(Box::into_raw(Box::default()));
        Ok(())
    })
}

/// Frees a solver, after it has cancelled a started job and waited for it. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_free(solver: *mut pcgm_solver) -> pcgm_status {
    guard(|| {
        if !solver.is_null() {
            drop(unsafe { pcgm_solver::from_pointer(solver) }?.lock()?);
            drop(unsafe { Box::from_raw(solver) });
        }
        Ok(())
    })
}

/// Stops the job that is running, from any thread or from the progress callback. With none
/// running it does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_cancel(solver: *mut pcgm_solver) -> pcgm_status {
    guard(|| unsafe { pcgm_solver::from_pointer(solver) }.map(|s| s.cancel_flag().cancel()))
}

/// Drops the result and all input, also a collection's, and keeps the options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_clear(solver: *mut pcgm_solver) -> pcgm_status {
    let clear = |state: &mut State| {
        (state.problem, state.result) = Default::default();
        Ok(())
    };
    unsafe { with_idle(solver, clear) }
}

/// Makes nodes, vertices and faces count from `first`, which is 0 or 1, in later input, results
/// and messages. An unmatched node is `first - 1`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_first_index(
    solver: *mut pcgm_solver,
    first: i32,
) -> pcgm_status {
    let set = |state: &mut State| {
        if !matches!(first, 0 | 1) {
            fail!(PCGM_INVALID, "first is {first}, but must be 0 or 1");
        }
        state.numbering = Numbering { first };
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}
