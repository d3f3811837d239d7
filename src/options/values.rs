use std::sync::Arc;

use crate::base::{
    Cancel, Limits, Matching, Matrix, ProgressCallback, Result, Run, choice, invalid,
};
use crate::energy::EnergyKind;
use crate::geometry::Kernel;

choice! {
    /// How the many starts of a graph match are made.
    Strategy {
        /// Chosen from the matrices.
        Auto = "auto",
        /// Sampled starts with full steps, raced from coarse to fine.
        Race = "race",
        /// The path from a convex energy to a concave one.
        Path = "path",
    }
}

choice! {
    /// How distance on a shape is measured.
    Metric {
        /// Along the surface, for things that bend.
        Geodesic = "geodesic",
        /// Through space, for rigid things.
        Euclidean = "euclidean",
    }
}

choice! {
    /// Whether a map may turn left into right.
    Mirror {
        /// The map keeps orientation.
        Forbid = "forbid",
        /// Whichever fits better.
        Allow = "allow",
        /// The map is a mirror image.
        Require = "require",
    }
}

choice! {
    /// Whether a difference in size counts.
    Scale {
        /// Both sides are in the same units.
        Keep = "keep",
        /// Size is ignored.
        Remove = "remove",
    }
}

choice! {
    /// Which method matches two shapes.
    Protocol {
        /// With orientation, a choice among candidates and refinement.
        Full = "full",
        /// The lowest energy, as Maron and Lipman describe it.
        Paper = "paper",
    }
}

/// The settings of every job. `None` leaves the choice to the job.
/// [`OPTIONS`](super::OPTIONS) describes each, and [`Options::set`] sets them by name.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Options {
    pub matching: Matching,
    pub energy: EnergyKind,
    pub linear: Option<Arc<Matrix>>,
    pub fixed: Vec<[u32; 2]>,
    pub start: Option<Vec<u32>>,
    pub strategy: Strategy,
    pub starts: Option<usize>,
    pub start_size: Option<usize>,
    pub seed: u64,
    pub threads: Option<usize>,
    pub time_limit: Option<f64>,
    pub memory_limit: Option<f64>,
    pub tolerance: Option<f64>,
    pub candidates: Vec<[u32; 2]>,
    pub candidate_costs: Option<Arc<Matrix>>,
    pub scale: Option<Scale>,
    pub protocol: Protocol,
    pub metric: Option<Metric>,
    pub kernel: Option<Kernel>,
    pub samples: Option<usize>,
    pub mirror: Option<Mirror>,
    pub landmarks: Vec<[u32; 2]>,
    pub part_to_whole: bool,
    pub source_descriptors: Option<Arc<Matrix>>,
    pub target_descriptors: Option<Arc<Matrix>>,
    pub draws: Option<usize>,
    /// Bytes that the caller has spent on this job already, such as a copy of its input. They count
    /// against `memory_limit`.
    pub held_memory: f64,
    /// Stops the job when set, from any thread.
    pub cancel: Cancel,
    /// Told on the caller's thread how far the job has come.
    pub progress: Option<ProgressCallback>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            matching: Matching::Auto,
            energy: EnergyKind::Distortion,
            linear: None,
            fixed: Vec::new(),
            start: None,
            strategy: Strategy::Auto,
            starts: None,
            start_size: None,
            seed: 0,
            threads: None,
            time_limit: None,
            memory_limit: None,
            tolerance: None,
            candidates: Vec::new(),
            candidate_costs: None,
            scale: None,
            protocol: Protocol::Full,
            metric: None,
            kernel: None,
            samples: None,
            mirror: None,
            landmarks: Vec::new(),
            part_to_whole: false,
            source_descriptors: None,
            target_descriptors: None,
            draws: None,
            held_memory: 0.0,
            cancel: Cancel::default(),
            progress: None,
        }
    }
}

impl Options {
    /// The most starts that a job accepts.
    pub const MOST_STARTS: usize = 10_000_000;

    /// Checks the numeric options and starts a job's clock.
    pub fn begin(&self) -> Result<Run> {
        self.validate()?;
        Ok(Run::new(&Limits {
            threads: self.threads,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            held_memory: self.held_memory,
            cancel: self.cancel.clone(),
            progress: self.progress.clone(),
        }))
    }

    pub(super) fn validate(&self) -> Result<()> {
        let count = |count: Option<usize>| count.map(|count| count as f64);
        let ranges = [
            ("starts", count(self.starts), 1.0, Self::MOST_STARTS as f64),
            ("start_size", count(self.start_size), 3.0, f64::INFINITY),
            ("samples", count(self.samples), 3.0, f64::INFINITY),
            ("threads", count(self.threads), 1.0, f64::INFINITY),
            ("draws", count(self.draws), 0.0, 1e9),
            ("time_limit", self.time_limit, 0.0, f64::INFINITY),
            ("memory_limit", self.memory_limit, 1.0, f64::INFINITY),
        ];
        for (name, value, least, most) in ranges {
            match value {
                Some(value) if value > most => {
                    return Err(invalid!("{name} is {value}, but must be at most {most}"));
                }
                Some(value) if value < least || value.is_nan() => {
                    return Err(invalid!("{name} is {value}, but must be at least {least}"));
                }
                _ => {}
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
