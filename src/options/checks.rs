//! Setting options by name, and checking them for a job.

use super::choices::{EnergyKind, Metric};
use super::job::Job;
use super::table::{KIN, OPTIONS, OptionSpec, Options};
use super::value::OptionValue;
use crate::base::{Error, Limits, Result, Run, invalid};

impl OptionSpec {
    /// The option called `name`, or an error that lists the names.
    pub fn find(name: &str) -> Result<&'static Self> {
        OPTIONS.iter().find(|spec| spec.name == name).ok_or_else(|| {
            let names: Vec<_> = OPTIONS.iter().map(|spec| spec.name).collect();
            invalid!("unknown option {name:?}; the options are {}", names.join(", "))
        })
    }

    /// Gives this option its default.
    pub fn reset(&self, options: &mut Options) {
        (self.assign)(options, OptionValue::Default);
    }

    fn unread_by(&self, job: Job) -> Error {
        let is_kin = |other: &str| {
            KIN.iter().any(|names| names.contains(&self.name) && names.contains(&other))
        };
        let meant: Vec<_> = job.options().map(|spec| spec.name).filter(|n| is_kin(n)).collect();
        let readers: Vec<_> = self.jobs.iter().map(|reader| reader.name()).collect();
        let advice = match meant.is_empty() {
            true => format!("it is for {}", readers.join(", ")),
            false => format!("it takes {} instead", meant.join(", ")),
        };
        invalid!("{job} does not read the option {}; {advice}", self.name)
    }
}

impl Job {
    /// The options that it reads.
    pub fn options(self) -> impl Iterator<Item = &'static OptionSpec> {
        OPTIONS.iter().filter(move |spec| spec.jobs.contains(&self))
    }

    /// `options` less those that this job does not read, for a job that is a step of another.
    pub fn own(self, options: &Options) -> Options {
        let mut own = options.clone();
        let unread = OPTIONS.iter().filter(|spec| !spec.jobs.contains(&self));
        unread.for_each(|spec| spec.reset(&mut own));
        own
    }

    /// Checks `options` for this job, and starts its clock.
    pub fn begin(self, options: &Options) -> Result<Run> {
        let is_unread = |spec: &&OptionSpec| (spec.is_given)(options) && !spec.jobs.contains(&self);
        if let Some(spec) = OPTIONS.iter().find(is_unread) {
            return Err(spec.unread_by(self));
        }
        let takes_points = [Self::GromovWasserstein, Self::DistanceMatrix];
        if options.metric == Some(Metric::Sqeuclidean) && !takes_points.contains(&self) {
            return Err(invalid!("metric is sqeuclidean, but {self} takes geodesic or euclidean"));
        }
        if options.energy == EnergyKind::Agreement && self != Self::MatchGraphs {
            return Err(invalid!(
                "energy is agreement, but {self} takes distortion or correlation"
            ));
        }
        options.begin()
    }
}

impl Options {
    /// Starts a clock under these options' limits, for the readers of [`io`](crate::io).
    pub fn begin(&self) -> Result<Run> {
        self.require_in_range()?;
        Ok(Run::new(&Limits {
            threads: self.threads,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            cancel: self.cancel.clone(),
            progress: self.progress.clone(),
        }))
    }

    /// Sets the option called `name`. After an error the options are as they were.
    pub fn set(&mut self, name: &str, value: OptionValue) -> Result<()> {
        let (spec, given, mut changed) = (OptionSpec::find(name)?, value.describe(), self.clone());
        (spec.assign)(&mut changed, value)
            .ok_or_else(|| invalid!("{name} is {given}, but must be {}", spec.kind.describe()))?;
        changed.require_in_range()?;
        *self = changed;
        Ok(())
    }

    fn require_in_range(&self) -> Result<()> {
        for spec in OPTIONS {
            let Some((value, range)) = (spec.bounded)(self) else { continue };
            let (name, least, most) = (spec.name, range.start(), range.end());
            if value > *most {
                return Err(invalid!("{name} is {value}, but must be at most {most}"));
            } else if !range.contains(&value) {
                return Err(invalid!("{name} is {value}, but must be at least {least}"));
            }
        }
        match self.tolerance {
            Some(value) if !(value > 0.0 && value.is_finite()) => {
                Err(invalid!("tolerance is {value}, but must be positive and finite"))
            }
            _ => Ok(()),
        }
    }
}
