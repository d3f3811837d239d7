use super::Eigenvalues;
use super::estimate::share_of_convex_draws;
use super::probability::log_probability;
use crate::base::{Error, Result, Run, StopReason, record};

record! {
    /// How unlikely an energy is to be convex on a random subspace of its polytope's linear space.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct ConvexityBound {
        /// Theorem 2's bound on that probability, for the dimension asked for.
        pub bound: f64,
        /// Its natural logarithm, which stays finite where `bound` underflows.
        pub log_bound: f64,
        /// Whether no eigenvalue is positive, which is the certificate of Theorem 1.
        pub concave: bool,
        /// The t that gives the least bound. It is 0 where the bound is 1, and infinite where it is 0.
        pub t: f64,
        /// Definition 3's ε, which is the bound for dimension 1.
        pub epsilon: f64,
        /// The probability itself that a random direction is convex.
        pub probability: f64,
        /// Its natural logarithm.
        pub log_probability: f64,
        /// The share of `draws` random directions that were convex, if any were drawn.
        pub estimate: Option<f64>,
        /// The number of positive eigenvalues.
        pub positive: u64,
        /// The number of negative eigenvalues.
        pub negative: u64,
        /// The number of eigenvalues that are 0, to within rounding.
        pub zero: u64,
        /// Whether the job was stopped while it drew directions, in which case there is no estimate.
        pub stop_reason: StopReason,
    }
}

impl ConvexityBound {
    /// The bound for subspaces of `dimension`, with an estimate from `draws` directions.
    pub(crate) fn new(
        eigenvalues: &Eigenvalues,
        dimension: usize,
        draws: usize,
        seed: u64,
        run: &Run,
    ) -> Result<Self> {
        let [positive, negative, zero] = eigenvalues.signs();
        let (t, log_epsilon, log_probability) = if negative == 0 {
            (0.0, 0.0, 0.0)
        } else if positive == 0 {
            (f64::INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY)
        } else if eigenvalues.trace_is_negative() {
            let t = eigenvalues.minimiser(0.0, run)?;
            let log_epsilon = eigenvalues.cumulant(t, run)?.min(0.0);
            (eigenvalues.unscale_multiplier(t), log_epsilon, log_probability(eigenvalues, run)?)
        } else {
            (0.0, 0.0, log_probability(eigenvalues, run)?)
        };
        let estimate = (draws > 0).then(|| share_of_convex_draws(eigenvalues, draws, seed, run));
        let estimate = match estimate.transpose() {
            Err(Error::Stopped(_)) => None,
            other => other?,
        };
        let log_bound = dimension as f64 * log_epsilon;
        Ok(Self {
            bound: log_bound.exp(),
            log_bound,
            concave: positive == 0,
            t,
            epsilon: log_epsilon.exp(),
            probability: log_probability.exp(),
            log_probability,
            estimate,
            positive,
            negative,
            zero,
            stop_reason: run.stop_reason(),
        })
    }
}
