use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use super::budget::Budget;
use super::workers::Workers;
use super::{Cancel, Error, Result, StopReason, memory};

/// How often the progress callback is called while the stage stays the same.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(20);

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// What is being done, in a few words.
    pub stage: &'static str,
    /// From 0 to 1. It never falls.
    pub fraction: f64,
}

/// Called on the caller's thread about 50 times a second. Returning `false` cancels the job.
pub type ProgressCallback = Arc<dyn Fn(Progress) -> bool + Send + Sync>;

/// What a job may use, and who watches it.
#[derive(Clone, Default)]
pub struct Limits {
    /// `None`: one for each core.
    pub threads: Option<usize>,
    /// In seconds.
    pub time_limit: Option<f64>,
    /// In bytes. `None`: what the process may use.
    pub memory_limit: Option<f64>,
    /// Stops the job when set.
    pub cancel: Cancel,
    /// Told how far the job has come.
    pub progress: Option<ProgressCallback>,
}

struct Shared {
    limits: Limits,
    deadline: Option<Instant>,
    stopped: OnceLock<StopReason>,
    caller: ThreadId,
    /// The latest progress, and when the callback is next due.
    progress: Mutex<(Progress, Instant)>,
    workers: Workers,
    budget: Budget,
}

/// One running job: its clock, cancel flag, progress and threads. The threads are joined when the
/// last handle to the job is dropped.
#[derive(Clone)]
pub struct Run {
    shared: Arc<Shared>,
    /// The part of the job's progress that this handle reports on.
    span: Option<(f64, f64)>,
    stoppable: bool,
    /// Whether anyone wants the answer of a search that was cut short.
    salvages: bool,
    most_threads: usize,
}

impl Run {
    /// Starts the clock. No thread is started until there is work to share.
    #[doc(hidden)]
    pub fn new(limits: &Limits) -> Self {
        let now = Instant::now();
        let duration = limits.time_limit.and_then(|s| Duration::try_from_secs_f64(s).ok());
        let shared = Shared {
            limits: limits.clone(),
            deadline: duration.and_then(|duration| now.checked_add(duration)),
            stopped: OnceLock::new(),
            caller: thread::current().id(),
            progress: Mutex::new((Progress { stage: "starting", fraction: 0.0 }, now)),
            workers: Workers::new(limits.threads),
            budget: Budget::new(limits.memory_limit),
        };
        Self {
            shared: Arc::new(shared),
            span: Some((0.0, 1.0)),
            stoppable: true,
            salvages: true,
            most_threads: usize::MAX,
        }
    }

    /// A job on the caller's thread, with no limit on time.
    pub fn serial() -> Self {
        Self::new(&Limits { threads: Some(1), ..Limits::default() })
    }

    /// A handle whose progress from 0 to 1 covers `from` to `to` of this one's.
    pub(crate) fn part(&self, from: f64, to: f64) -> Self {
        let span = self.span.map(|(a, b)| (a + from * (b - a), a + to * (b - a)));
        Self { span, ..self.clone() }
    }

    /// A handle that reports no progress, for one task among many.
    pub(crate) fn quiet(&self) -> Self {
        Self { span: None, ..self.clone() }
    }

    /// A handle that never stops, for the little work that turns a stopped search into an answer.
    pub(crate) fn unstoppable(&self) -> Self {
        Self { stoppable: self.stoppable && !self.salvages, ..self.clone() }
    }

    /// A handle for work that is of use only if it is finished, so that all of it may be stopped.
    pub(crate) fn all_or_nothing(&self) -> Self {
        Self { salvages: false, ..self.clone() }
    }

    /// A handle that starts no thread.
    pub(crate) fn alone(&self) -> Self {
        Self { most_threads: 1, ..self.clone() }
    }

    /// A handle that works on only as many threads as fit in memory, if each takes `per_thread`
    /// bytes on top of `shared`. It has at least one.
    pub(crate) fn fitting(&self, shared: f64, per_thread: f64) -> Self {
        if self.most_threads == 1 {
            return self.clone();
        }
        let threads = self.shared.workers.threads();
        let spare =
            self.shared.budget.granted(shared + threads as f64 * per_thread, || threads) - shared;
        // The margin keeps rounding from costing a thread.
        Self { most_threads: ((spare / per_thread + 1e-6) as usize).max(1), ..self.clone() }
    }

    /// Fails with [`Error::Stopped`] once the job must stop. Call it at least every millisecond or
    /// so; it costs about 30 ns.
    pub(crate) fn check(&self) -> Result<()> {
        let shared = &*self.shared;
        if !self.stoppable {
            return Ok(());
        }
        if shared.stopped.get().is_none() {
            if shared.limits.cancel.is_cancelled() || !self.call_back() {
                shared.stopped.get_or_init(|| StopReason::Cancelled);
            } else if shared.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                shared.stopped.get_or_init(|| StopReason::TimeLimit);
            }
        }
        shared.stopped.get().map_or(Ok(()), |&reason| Err(Error::Stopped(reason)))
    }

    /// [`Self::check`] at every 32nd `step` of a loop over rows.
    #[inline]
    pub(crate) fn check_at(&self, step: usize) -> Result<()> {
        if step % 32 == 31 { self.check() } else { Ok(()) }
    }

    /// The same at every 1,024th `step` of a loop over single entries.
    #[inline]
    pub(crate) fn check_seldom(&self, step: usize) -> Result<()> {
        if step % 1024 == 1023 { self.check() } else { Ok(()) }
    }

    /// [`StopReason::Converged`] unless a [`Self::check`] has failed.
    pub fn stop_reason(&self) -> StopReason {
        self.shared.stopped.get().copied().unwrap_or(StopReason::Converged)
    }

    /// The time until the limit, if there is one.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.shared.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Records progress, from any thread. The callback sees it at a later [`Self::check`].
    #[doc(hidden)]
    pub fn report(&self, stage: &'static str, fraction: f64) {
        let (Some((from, to)), Some(_)) = (self.span, &self.shared.limits.progress) else { return };
        let mut state = self.shared.progress.lock().unwrap_or_else(PoisonError::into_inner);
        if state.0.stage != stage {
            state.1 = Instant::now();
        }
        let fraction = (from + fraction.clamp(0.0, 1.0) * (to - from)).max(state.0.fraction);
        state.0 = Progress { stage, fraction };
    }

    fn call_back(&self) -> bool {
        let Some(callback) = &self.shared.limits.progress else { return true };
        if thread::current().id() != self.shared.caller {
            return true;
        }
        let now = Instant::now();
        let mut state = self.shared.progress.lock().unwrap_or_else(PoisonError::into_inner);
        if now < state.1 {
            return true;
        }
        state.1 = now + PROGRESS_INTERVAL;
        let progress = state.0;
        drop(state);
        callback(progress)
    }

    /// Refuses `what` if its peak of `bytes` is above the memory limit.
    pub(crate) fn require_memory(&self, what: &str, bytes: f64) -> Result<()> {
        self.shared.budget.require(what, bytes, || self.shared.workers.threads())
    }

    /// Whether a peak of `bytes` is within the limit, for a stage that the job can do without.
    pub(crate) fn has_room(&self, bytes: f64) -> bool {
        self.require_memory("", bytes).is_ok()
    }

    /// The most threads that work at once.
    pub(crate) fn threads(&self) -> usize {
        if self.most_threads == 1 {
            1
        } else {
            self.shared.workers.threads().min(self.most_threads)
        }
    }

    /// Runs `task(state, index, item)` on every item, on all threads. Each thread makes its own
    /// `state` with `new_state`, and what a task does must not depend on the state's past.
    /// A call from inside another one stays on its thread.
    pub(crate) fn for_each_with<S, T: Send>(
        &self,
        items: &mut [T],
        new_state: impl Fn() -> S + Sync,
        task: impl Fn(&mut S, usize, &mut T) + Sync,
    ) {
        let count = items.len().min(self.most_threads);
        let queue = Mutex::new(items.iter_mut().enumerate());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            let mut state = None;
            while let Some((index, item)) = next() {
                task(state.get_or_insert_with(&new_state), index, item);
            }
        };
        self.shared.workers.share(count, &work, &|| _ = self.check());
    }

    /// [`Self::for_each_with`] for many quick tasks, which it shares out in bands. It looks for a
    /// stop between two bands, so a slow task must look too.
    pub(crate) fn for_each_in_bands<S, T: Send>(
        &self,
        items: &mut [T],
        new_state: impl Fn() -> S + Sync,
        task: impl Fn(&mut S, usize, &mut T) + Sync,
    ) -> Result<()> {
        const BAND: usize = 256;
        let mut bands: Vec<_> = items.chunks_mut(BAND).collect();
        self.for_each_with(&mut bands, new_state, |state, band, items| {
            if self.check().is_ok() {
                (band * BAND..).zip(items.iter_mut()).for_each(|(i, item)| task(state, i, item));
            }
        });
        self.check()
    }

    /// Runs `task(index, item)` on every item, on all threads, until one fails or the job stops.
    pub(crate) fn try_for_each<T: Send>(
        &self,
        items: &mut [T],
        task: impl Fn(usize, &mut T) -> Result<()> + Sync,
    ) -> Result<()> {
        let (count, queue) = (items.len(), Mutex::new(items.iter_mut().enumerate()));
        self.try_times(count, &|| {
            let next = queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            next.map_or(Ok(()), |(index, item)| task(index, item))
        })
    }

    /// Runs `task` `count` times. It is not generic, and so is compiled once.
    fn try_times(&self, count: usize, task: &(dyn Fn() -> Result<()> + Sync)) -> Result<()> {
        let (failure, begun) = (OnceLock::new(), AtomicUsize::new(0));
        let work = || {
            while failure.get().is_none() && begun.fetch_add(1, Ordering::Relaxed) < count {
                if let Err(error) = self.check().and_then(|()| task()) {
                    failure.get_or_init(|| error);
                }
            }
        };
        self.shared.workers.share(count.min(self.most_threads), &work, &|| _ = self.check());
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// The results of `task(0)` to `task(count − 1)`, in order, computed on all threads.
    pub(crate) fn try_map<T: Send>(
        &self,
        count: usize,
        task: impl Fn(usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.try_map_any(count, &task)
    }

    /// It is compiled once for each type of result, and not for each task.
    fn try_map_any<T: Send>(
        &self,
        count: usize,
        task: &(dyn Fn(usize) -> Result<T> + Sync),
    ) -> Result<Vec<T>> {
        let mut results = memory::with_capacity(count)?;
        results.resize_with(count, || None);
        self.try_for_each(&mut results, |index, slot| task(index).map(|r| *slot = Some(r)))?;
        Ok(results.into_iter().flatten().collect())
    }
}
