use super::tuning::DENSE_STEPS;
use crate::options::{Options, Scale, Strategy};
use crate::solve::race::RaceSettings;

/// What errors call the two graphs.
pub const NAMES: [&str; 2] = ["A", "B"];

/// How the searches on bare matrices go about it.
#[derive(Clone, Copy)]
pub struct GraphSettings {
    pub strategy: Strategy,
    pub race: RaceSettings,
    /// The steps of a softassign on the dense iterate.
    pub steps: usize,
    pub seed: u64,
}

impl GraphSettings {
    pub fn new(options: &Options) -> Self {
        let Options { strategy, starts, start_size, seed, .. } = *options;
        let race = RaceSettings { starts, start_size, seed, effort: 1.0 };
        Self { strategy, race, steps: DENSE_STEPS.0, seed }
    }
}

/// Whether a partial matching allows for different units. A tolerance says that they are known.
pub fn fits_scale(options: &Options) -> bool {
    options.scale.map_or(options.tolerance.is_none(), |scale| scale == Scale::Remove)
}
