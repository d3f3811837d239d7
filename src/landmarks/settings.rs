use crate::base::Result;
use crate::collection::RigidMatcher;
use crate::options::{Metric, Options};

/// The options of a transfer, for each of its two ways to match.
pub(super) struct LandmarkSettings {
    /// `None` leaves it to each pair.
    pub metric: Option<Metric>,
    pub rigid: RigidMatcher,
    /// The options of the shape matcher.
    pub bending: Options,
}

impl LandmarkSettings {
    pub fn new(options: &Options) -> Result<Self> {
        let Options { metric, mirror, seed, .. } = *options;
        Ok(Self {
            metric,
            rigid: RigidMatcher::new(mirror, seed)?,
            bending: Options { mirror, seed, ..Options::default() },
        })
    }
}
