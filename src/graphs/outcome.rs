use crate::base::{Run, StopReason, record};
use crate::problem::Problem;
use crate::solve::Confidences;

record! {
    /// The answer of a matching job.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Match {
        /// For each source node its target, or [`UNMATCHED`](crate::UNMATCHED).
        pub map: Vec<u32>,
        /// The energy of `map`, computed from the input in double precision.
        pub energy: f64,
        /// Why the job ended.
        pub stop_reason: StopReason,
        /// How many times larger the target is: for a partial matching, and for a part in other units.
        pub scale: Option<f64>,
        /// For a partial matching, the difference at which two of the source's affinities stop agreeing.
        pub tolerance: Option<f64>,
        /// For each source node, the estimated probability that its match is right; 0 if it has none. Of the jobs on matrices, only `match_graphs` fills it.
        pub confidence: Vec<f64>,
        /// For `match_graphs`, the probability that most pairs are right. Maps that fit equally well share it.
        pub match_confidence: Option<f64>,
        /// An energy that no map is below: for `solve_quadratic`, `linear_assignment`, and the energy `agreement`.
        pub lower_bound: Option<f64>,
        /// Whether one of those has proven that `energy` is the least.
        pub optimal: bool,
    }
}

impl Match {
    pub(super) fn of(problem: &Problem, map: Vec<u32>, run: &Run) -> Self {
        let energy = problem.value(&map, run);
        Self::new(map, energy, run)
    }

    pub(super) fn new(map: Vec<u32>, energy: f64, run: &Run) -> Self {
        Self {
            map,
            energy,
            stop_reason: run.stop_reason(),
            scale: None,
            tolerance: None,
            confidence: Vec::new(),
            match_confidence: None,
            lower_bound: None,
            optimal: false,
        }
    }

    pub(super) fn with(self, Confidences { nodes, whole, .. }: Confidences) -> Self {
        Self { confidence: nodes, match_confidence: Some(whole), ..self }
    }
}
