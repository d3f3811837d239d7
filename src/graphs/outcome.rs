use crate::base::StopReason;
use crate::energy::Gauge;

/// The answer of a matching job.
#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    /// For each source node its target, or [`UNMATCHED`](crate::UNMATCHED).
    pub map: Vec<u32>,
    /// The energy of `map`, computed from the input in double precision.
    pub energy: f64,
    /// For a partial match of two graphs, the scale and the tolerance at which `energy` is taken.
    pub gauge: Option<Gauge>,
    /// Why the job ended.
    pub stop_reason: StopReason,
}
