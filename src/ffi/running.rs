//! Running a job on the caller's thread or in the background, and watching its progress.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use libc::{c_char, c_void};

use super::handle::{State, pcgm_solver, with_idle, with_state};
use super::jobs::{self, NamedJob};
use super::pointers::{c_string, output, text};
use super::record::Record;
use super::status::{Outcome, contained, fail, pcgm_status};
use crate::base::{Cancel, Progress, ProgressCallback};

/// How long a wait goes between two calls of the progress callback.
const WAIT_SLICE: f64 = 0.02;

/// How far a job has come. It lasts until the callback returns.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pcgm_progress {
    /// `sizeof(pcgm_progress)`
    pub struct_size: usize,
    /// What you gave `pcgm_solver_set_progress`.
    pub user_data: *mut c_void,
    /// What is being done, in a few words.
    pub stage: *const c_char,
    /// From 0 to 1. It never falls.
    pub fraction: f64,
}

/// Returns 0 to go on, and anything else to cancel. It must return: no exception or `longjmp`.
pub type pcgm_progress_callback =
    Option<unsafe extern "C" fn(progress: *const pcgm_progress) -> i32>;

#[derive(Clone, Copy)]
pub(super) struct Watcher {
    function: unsafe extern "C" fn(*const pcgm_progress) -> i32,
    user_data: *mut c_void,
}

// It is only ever called on the thread that is inside the solver's call.
unsafe impl Send for Watcher {}
unsafe impl Sync for Watcher {}

impl Watcher {
    pub fn callback(self) -> ProgressCallback {
        Arc::new(move |progress| self.goes_on(progress))
    }

    fn goes_on(&self, progress: Progress) -> bool {
        let stage = c_string(progress.stage);
        let report = pcgm_progress {
            struct_size: size_of::<pcgm_progress>(),
            user_data: self.user_data,
            stage: stage.as_ptr(),
            fraction: progress.fraction,
        };
        unsafe { (self.function)(&report) == 0 }
    }
}

/// A started job. Dropping it cancels the job and joins its thread.
pub(super) struct Background {
    thread: Option<JoinHandle<()>>,
    outcome: Receiver<Outcome<Record>>,
    progress: Arc<Mutex<Progress>>,
    cancel: Cancel,
}

impl Background {
    fn start(job: &'static NamedJob, state: &mut State) -> Outcome<Self> {
        let progress = Arc::new(Mutex::new(Progress { stage: "starting", fraction: 0.0 }));
        let latest = Arc::clone(&progress);
        let record: ProgressCallback = Arc::new(move |progress| {
            *latest.lock().unwrap_or_else(PoisonError::into_inner) = progress;
            true
        });
        let (task, (sender, outcome)) = (state.task(job, Some(record)), mpsc::channel());
        let work = move || _ = sender.send(contained(task));
        let thread = match thread::Builder::new().name("pcgm".into()).spawn(work) {
            Ok(thread) => Some(thread),
            Err(error) => fail!(PCGM_OUT_OF_MEMORY, "the system refused a thread: {error}"),
        };
        Ok(Self { thread, outcome, progress, cancel: state.options.cancel.clone() })
    }

    fn wait(&self, seconds: f64, watcher: Option<Watcher>) -> Option<Outcome<Record>> {
        let began = Instant::now();
        loop {
            let left = seconds - began.elapsed().as_secs_f64();
            match self.outcome.recv_timeout(Duration::from_secs_f64(left.clamp(0.0, WAIT_SLICE))) {
                Err(RecvTimeoutError::Timeout) => {}
                ended => return Some(ended.unwrap_or_else(|_| fail!(PCGM_INTERNAL, "job lost"))),
            }
            let progress = *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
            if watcher.is_some_and(|w| !self.cancel.is_cancelled() && !w.goes_on(progress)) {
                self.cancel.cancel();
            }
            if left <= WAIT_SLICE {
                return None;
            }
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.cancel.cancel();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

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
        state.background = Some(Background::start(job, state)?);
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
