//! The memory that one job may use.

use std::cell::Cell;
use std::sync::OnceLock;

use super::error::{Error, Result};
use super::memory::readable;
use super::room::{self, Room};

/// Asking the system takes longer than a job that needs less than this.
const WORTH_ASKING: f64 = 16e6;

thread_local! {
    static HELD: Cell<f64> = const { Cell::new(0.0) };
}

/// Runs `job`, and counts `bytes`, such as a front end's copy of the input, against its
/// `memory_limit`.
pub fn holding<T>(bytes: f64, job: impl FnOnce() -> T) -> T {
    struct Restore(f64);
    impl Drop for Restore {
        fn drop(&mut self) {
            HELD.set(self.0);
        }
    }
    let _restore = Restore(HELD.replace(bytes));
    job()
}

/// The system is asked once, as estimates are of a job's whole peak, and so include what the job
/// has taken since.
pub(super) struct Budget {
    limit: Option<f64>,
    held: f64,
    address_space: OnceLock<Option<Room>>,
    memory: OnceLock<Option<Room>>,
}

impl Budget {
    pub fn new(limit: Option<f64>) -> Self {
        Self { limit, held: HELD.get(), address_space: OnceLock::new(), memory: OnceLock::new() }
    }

    /// Refuses `what` if a job on `threads` threads has no room for `bytes`.
    pub fn require(&self, what: &str, bytes: f64, threads: impl Fn() -> usize) -> Result<()> {
        let refusal = |needed: f64, Room { bytes, source }| {
            let (needed, allowed) = (readable(needed), readable(bytes));
            Err(Error::OutOfMemory(format!("{what} needs {needed}, and {source} {allowed}")))
        };
        if let Some(limit) = self.limit.filter(|&limit| self.held + bytes > limit) {
            return refusal(self.held + bytes, Room { bytes: limit, source: "memory_limit is" });
        }
        match self.tightest(bytes, threads) {
            Some(room) if bytes > room.bytes => refusal(bytes, room),
            _ => Ok(()),
        }
    }

    /// How many bytes a job that would like `wanted` may have.
    pub fn granted(&self, wanted: f64, threads: impl Fn() -> usize) -> f64 {
        let limits = [
            self.limit.map(|limit| limit - self.held),
            self.tightest(wanted, threads).map(|room| room.bytes),
        ];
        limits.into_iter().flatten().fold(wanted, f64::min)
    }

    fn tightest(&self, bytes: f64, threads: impl Fn() -> usize) -> Option<Room> {
        let least = |rooms: [Option<Room>; 2]| {
            rooms.into_iter().flatten().min_by(|a, b| a.bytes.total_cmp(&b.bytes))
        };
        // A caller who sets a limit may know better than the machine, but not than what kills it.
        let machine = || self.limit.map_or_else(room::in_machine, |_| None);
        let memory = || *self.memory.get_or_init(|| least([machine(), room::in_control_groups()]));
        least([
            *self.address_space.get_or_init(|| room::in_address_space(threads)),
            if bytes < WORTH_ASKING { None } else { memory() },
        ])
    }
}
