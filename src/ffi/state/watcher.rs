//! The host's progress callback.

use std::sync::Arc;

use libc::{c_char, c_void};

use crate::base::{Progress, ProgressCallback};
use crate::ffi::pointers::c_string;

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
pub struct Watcher {
    pub function: unsafe extern "C" fn(*const pcgm_progress) -> i32,
    pub user_data: *mut c_void,
}

// It is only ever called on the thread that is inside the solver's call.
unsafe impl Send for Watcher {}
unsafe impl Sync for Watcher {}

impl Watcher {
    pub fn callback(self) -> ProgressCallback {
        Arc::new(move |progress| self.goes_on(progress))
    }

    pub fn goes_on(&self, progress: Progress) -> bool {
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
