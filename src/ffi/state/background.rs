//! A job on a thread of its own.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::record::Record;
use super::watcher::Watcher;
use crate::base::{Cancel, Progress, ProgressCallback};
use crate::ffi::status::{Outcome, contained, fail};

/// How long a wait goes between two calls of the progress callback.
const WAIT_SLICE: f64 = 0.02;

/// A started job. Dropping it cancels the job and joins its thread.
pub struct Background {
    thread: Option<JoinHandle<()>>,
    outcome: Receiver<Outcome<Record>>,
    progress: Arc<Mutex<Progress>>,
    cancel: Cancel,
}

impl Background {
    /// `task_for` gives the work that reports to a callback, and that `cancel` stops.
    pub fn start<T: FnOnce() -> Outcome<Record> + Send + 'static>(
        cancel: Cancel,
        task_for: impl FnOnce(ProgressCallback) -> T,
    ) -> Outcome<Self> {
        let progress = Arc::new(Mutex::new(Progress { stage: "starting", fraction: 0.0 }));
        let latest = Arc::clone(&progress);
        let record: ProgressCallback = Arc::new(move |progress| {
            *latest.lock().unwrap_or_else(PoisonError::into_inner) = progress;
            true
        });
        let (task, (sender, outcome)) = (task_for(record), mpsc::channel());
        let work = move || _ = sender.send(contained(task));
        let thread = match thread::Builder::new().name("pcgm".into()).spawn(work) {
            Ok(thread) => Some(thread),
            Err(error) => fail!(PCGM_OUT_OF_MEMORY, "the system refused a thread: {error}"),
        };
        Ok(Self { thread, outcome, progress, cancel })
    }

    pub fn wait(&self, seconds: f64, watcher: Option<Watcher>) -> Option<Outcome<Record>> {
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
