//! The one place that uses rayon. Its global pool would outlive a plug-in and break `fork`, so
//! each job has a pool of its own, and joins it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, TryLockError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::room;

const WAIT_SLICE: Duration = Duration::from_millis(10);
/// More threads than this only cost memory.
const MOST_THREADS: usize = 256;

pub(super) struct Workers {
    wanted: Option<usize>,
    threads: OnceLock<usize>,
    /// Locked while work is shared, which is how a nested call knows to stay on its thread.
    pool: Mutex<Pool>,
}

#[derive(Default)]
struct Pool {
    rayon: Option<rayon::ThreadPool>,
    handles: Vec<JoinHandle<()>>,
}

impl Workers {
    pub fn new(wanted: Option<usize>) -> Self {
        Self { wanted, threads: OnceLock::new(), pool: Mutex::default() }
    }

    pub fn threads(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        *self.threads.get_or_init(|| match self.wanted.unwrap_or_else(cores) {
            0 | 1 => 1,
            wanted => wanted.min(MOST_THREADS).min(room::most_threads()),
        })
    }

    /// Runs `work` on up to `tasks` threads at once, this one among them, and then calls `idle`
    /// now and then until the others are done.
    pub fn share(&self, tasks: usize, work: &(dyn Fn() + Sync), idle: &dyn Fn()) {
        if tasks < 2 || self.threads() < 2 {
            return work();
        }
        let mut pool = match self.pool.try_lock() {
            Ok(pool) => pool,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => return work(),
        };
        // Where the system gives no threads, the job still finishes.
        let Some(rayon) = pool.started(self.threads() - 1) else { return work() };
        rayon.in_place_scope(|scope| {
            let (working, finished) = mpsc::channel::<()>();
            for _ in 1..tasks.min(self.threads()) {
                let working = working.clone();
                scope.spawn(move |_| {
                    work();
                    drop(working);
                });
            }
            drop(working);
            work();
            while finished.recv_timeout(WAIT_SLICE) == Err(RecvTimeoutError::Timeout) {
                idle();
            }
        });
    }
}

impl Pool {
    fn started(&mut self, threads: usize) -> Option<&rayon::ThreadPool> {
        if self.rayon.is_none() {
            let spawn = |worker: rayon::ThreadBuilder| {
                let builder = thread::Builder::new().name("pcgm".into());
                builder.spawn(|| worker.run()).map(|handle| self.handles.push(handle))
            };
            let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
            self.rayon = builder.spawn_handler(spawn).build().ok();
        }
        self.rayon.as_ref()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.rayon = None;
        for handle in self.handles.drain(..) {
            // A task's panic has already reached the caller through the scope.
            _ = handle.join();
        }
    }
}
