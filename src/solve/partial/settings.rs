//! What a partial matching reads of the options.

use crate::options::Options;
use crate::problem::partial::{Pair, pairs_of};

/// The settings that bare matrices and point sets share.
#[derive(Clone, Default)]
pub struct PartialSettings {
    /// Shuffles the anchors.
    pub seed: u64,
    /// The anchors that are tried. `None`: until the search is settled.
    pub anchors: Option<usize>,
    /// The pairs of the caller's start.
    pub start: Vec<Pair>,
    /// In the source's units. `None`: fitted.
    pub tolerance: Option<f64>,
    /// Whether the target may be in other units.
    pub fits_scale: bool,
}

impl PartialSettings {
    /// The default for `fits_scale` is the job's to decide.
    pub fn new(options: &Options, fits_scale: bool) -> Self {
        Self {
            seed: options.seed,
            anchors: options.starts,
            start: options.start.as_deref().map(pairs_of).unwrap_or_default(),
            tolerance: options.tolerance,
            fits_scale,
        }
    }
}
