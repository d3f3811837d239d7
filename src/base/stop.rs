//! What ends a job early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::choice::choice;

choice! {
    /// Why a job ended. A time limit and a cancel still give the best valid answer so far.
    StopReason {
        /// The search ran to its end.
        Converged = "converged",
        /// The time limit passed.
        TimeLimit = "time_limit",
        /// The caller cancelled.
        Cancelled = "cancelled",
    }
}

/// A flag that stops a job from any thread. Clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops every job that watches this flag.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
