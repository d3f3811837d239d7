//! What a solver holds.

use std::ffi::CString;

use super::background::Background;
use super::jobs::NamedJob;
use super::problem::Problem;
use super::record::Record;
use super::standing::Standing;
use super::watcher::Watcher;
use crate::base::{Limits, ProgressCallback, Run, holding};
use crate::ffi::numbering::Numbering;
use crate::ffi::status::Outcome;
use crate::io::Notices;
use crate::options::Options;

#[derive(Default)]
pub struct State {
    pub options: Options,
    pub standing: Standing,
    pub problem: Problem,
    pub numbering: Numbering,
    /// Whether the caller has lent it the matrices that it is given.
    pub borrows: bool,
    pub watcher: Option<Watcher>,
    pub background: Option<Background>,
    pub result: Option<Record>,
    pub notices: Notices,
    /// Those that were last handed out.
    pub told: CString,
}

impl State {
    /// `job` on the solver's input and options, to be called on any thread.
    pub fn task(
        &mut self,
        job: &'static NamedJob,
        progress: Option<ProgressCallback>,
    ) -> impl FnOnce() -> Outcome<Record> + Send + 'static {
        let options = Options { progress, ..self.standing.options_for(job.reads, &self.options) };
        let (problem, held, notices) = (self.problem.clone(), self.held(), self.notices.clone());
        move || notices.watch(|| holding(held, || (job.run)(&problem, &options)))
    }

    /// The bytes of the solver's copies, which count against the memory limit.
    fn held(&self) -> f64 {
        let Options { linear, source_descriptors, target_descriptors, .. } = &self.options;
        let matrices = [linear, source_descriptors, target_descriptors].into_iter().flatten();
        let options: usize = matrices.map(|matrix| matrix.own_bytes()).sum();
        (options + self.problem.input.bytes() + self.problem.study.bytes()) as f64
    }

    /// The limits under which input is copied.
    pub fn copying(&self) -> Run {
        let limits = Limits {
            threads: Some(1),
            time_limit: None,
            memory_limit: self.options.memory_limit,
            cancel: self.options.cancel.clone(),
            progress: self.watcher.map(Watcher::callback),
        };
        holding(self.held(), || Run::new(&limits))
    }
}
