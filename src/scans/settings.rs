//! What the alignment of scans reads of the options.

use crate::options::Options;
use crate::points::TurnLimit;
use crate::registration::Motion;

/// The options of [`align_scans`](super::align_scans).
pub struct ScanSettings {
    pub seed: u64,
    /// About how many points each scan is thinned to.
    pub samples: usize,
    /// The cosine of `max_turn`.
    least_cosine: f64,
}

impl ScanSettings {
    pub fn new(options: &Options) -> Self {
        Self {
            seed: options.seed,
            samples: options.samples.unwrap_or(super::tuning::SAMPLES),
            least_cosine: TurnLimit::new(options).least_cosine(0.0),
        }
    }

    /// Infinite for a motion that turns too far, else 0.
    pub fn handicap(&self, motion: &Motion) -> f64 {
        let is_allowed = motion.cosine_to(&Motion::identity()) >= self.least_cosine - 1e-9;
        if is_allowed { 0.0 } else { f64::INFINITY }
    }
}
