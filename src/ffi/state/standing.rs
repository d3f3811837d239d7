//! Which of a reused solver's options reach its next job.

use std::collections::HashSet;

use crate::options::{Job, OPTIONS, OptionKind, Options};

/// An option that has served one job stays set, and a later job that does not read it passes it
/// over. One that was set since, and that the job does not read, is a mistake.
#[derive(Default)]
pub struct Standing {
    passed_over: HashSet<&'static str>,
    ever_read: HashSet<&'static str>,
}

impl Standing {
    pub fn note_set(&mut self, name: &str) {
        self.passed_over.remove(name);
    }

    /// Lets all options stand, but for known pairs that no job has had a use for.
    pub fn keep_all(&mut self) {
        for spec in OPTIONS {
            if spec.kind != OptionKind::Pairs || self.ever_read.contains(spec.name) {
                self.passed_over.insert(spec.name);
            }
        }
    }

    pub fn options_for(&mut self, job: Job, options: &Options) -> Options {
        let mut options = options.clone();
        for spec in OPTIONS {
            if spec.jobs.contains(&job) {
                self.passed_over.insert(spec.name);
                self.ever_read.insert(spec.name);
            } else if self.passed_over.contains(spec.name) {
                spec.reset(&mut options);
            }
        }
        options
    }
}
