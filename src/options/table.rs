//! The one table of options. The command line's flags, the C++ and Python types and the manual's
//! page all come from it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::choices::*;
use super::job::Job::{self, *};
use super::value::{Candidates, OptionKind, OptionType, OptionValue};
use crate::base::{Cancel, Matching, Matrix, ProgressCallback};

/// One row of [`OPTIONS`].
pub struct OptionSpec {
    pub name: &'static str,
    pub kind: OptionKind,
    /// The default, in words.
    pub default: &'static str,
    pub help: &'static str,
    /// The jobs that read it.
    pub jobs: &'static [Job],
    pub(super) assign: fn(&mut Options, OptionValue) -> Option<()>,
    pub(super) is_given: fn(&Options) -> bool,
    pub(super) bounded: fn(&Options) -> Option<Bounded>,
}

/// A number that is given, and the range that it must lie in.
type Bounded = (f64, RangeInclusive<f64>);

macro_rules! options {
    ($(
        $(#[doc = $help:literal])+
        $name:ident: $type:ty = $default:literal $(in $range:expr)?, for $jobs:expr;
    )+) => {
        /// The options of a job. `None` leaves the choice to the job, and an option that the job
        /// does not read must stay at its default.
        ///
        /// ```
        /// let options = pcgm::Options { seed: 7, time_limit: Some(2.0), ..Default::default() };
        /// ```
        #[derive(Clone)]
        pub struct Options {
            $(
                $(#[doc = $help])+
                #[doc = concat!("\n\nDefault: ", $default, ".")]
                pub $name: $type,
            )+
            /// Stops the job when set, from any thread.
            pub cancel: Cancel,
            /// Told on the caller's thread how far the job has come.
            pub progress: Option<ProgressCallback>,
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($name: OptionType::unset(),)+ cancel: Cancel::default(), progress: None }
            }
        }

        /// Every option that can be set by name.
        pub const OPTIONS: &[OptionSpec] = &[$(OptionSpec {
            name: stringify!($name),
            kind: <$type>::KIND,
            default: $default,
            help: concat!($($help),+).trim_ascii(),
            jobs: &$jobs,
            assign: |options, value| {
                options.$name = match value {
                    OptionValue::Default => OptionType::unset(),
                    value => OptionType::parse(value)?,
                };
                Some(())
            },
            is_given: |options| options.$name != <$type>::unset(),
            bounded: |_options| None $(.or(_options.$name.map(|value| (value as f64, $range))))?,
        }),+];
    };
}

const EVERY_JOB: [Job; Job::ALL.len()] = *Job::ALL.first_chunk().unwrap();

options! {
    /// Which maps are allowed. For graphs, auto is bijective for equal sizes, else injective.
    /// For shapes, partial means that both are incomplete and in the same units.
    matching: Matching = "auto", for [
        MatchGraphs, FrankWolfe, ConcaveSearch, SolveQap, SolveQuadratic, LinearAssignment,
        ConvexityBound, MatchPoints, MatchShapes,
    ];

    /// How the affinities of matched pairs are compared. For agreement, they are labels.
    energy: EnergyKind = "distortion",
        for [MatchGraphs, FrankWolfe, ConcaveSearch, ConvexityBound, MatchShapes];

    /// The n×m cost of sending each source node to each target. +infinity forbids the pair.
    linear: Option<Arc<Matrix>> = "none", for [
        MatchGraphs, FrankWolfe, ConcaveSearch, SolveQap, SolveQuadratic, MatchPoints,
        GromovWasserstein, EditDistance,
    ];

    /// k×2 pairs of nodes or points that the map must hold.
    fixed: Vec<[u32; 2]> = "none", for [
        MatchGraphs, FrankWolfe, ConcaveSearch, SolveQap, SolveQuadratic, LinearAssignment,
        MatchPoints, GromovWasserstein, EditDistance, CommonSubgraph,
    ];

    /// A map to start from, which may leave nodes unmatched or share targets.
    start: Option<Vec<u32>> = "none", for [
        MatchGraphs, FrankWolfe, ConcaveSearch, SolveQap, SolveQuadratic, MatchPoints, MatchShapes,
        GromovWasserstein, EditDistance, CommonSubgraph,
    ];

    /// How the search starts: sampled starts in a race, or the convex-to-concave path.
    strategy: Strategy = "auto", for [MatchGraphs, SolveQap];

    /// How many starts are tried.
    starts: Option<usize> = "auto" in 1.0..=1e7, for [
        MatchGraphs, SolveQap, SolveQuadratic, MatchPoints, MatchShapes, MatchCollection,
        GromovWasserstein, DistanceMatrix,
    ];

    /// How many nodes the first round of the race has.
    start_size: Option<usize> = "auto" in 3.0..=f64::INFINITY,
        for [MatchGraphs, MatchShapes, MatchCollection];

    /// The seed of the random starts. One seed gives one result at any thread count.
    seed: u64 = "0", for EVERY_JOB;

    /// The most threads that work at once. With 1, none is started.
    threads: Option<usize> = "one for each core" in 1.0..=f64::INFINITY, for EVERY_JOB;

    /// Seconds after which the best answer so far comes back.
    time_limit: Option<f64> = "none" in 0.0..=f64::INFINITY, for EVERY_JOB;

    /// Bytes above which a job is refused.
    memory_limit: Option<f64> = "what the process may use" in 1.0..=f64::INFINITY, for EVERY_JOB;

    /// For a partial matching: the difference of affinities at which two pairs stop agreeing.
    tolerance: Option<f64> = "from the data", for [MatchGraphs, MatchPoints];

    /// The only pairs that may be matched: k×2 pairs, or a row of targets for each source, padded
    /// with the index of no point. An empty list allows none.
    candidates: Option<Candidates> = "all pairs", for [MatchGraphs, MatchPoints];

    /// The descriptor distance of each candidate.
    candidate_costs: Option<Arc<Matrix>> = "none", for [MatchPoints];

    /// Whether a difference in size counts. auto removes it, except from part to whole and
    /// between scans.
    scale: Option<Scale> = "auto", for [
        MatchGraphs, MatchPoints, MatchShapes, MatchCollection, AlignScans, MatchManyGraphs,
        MatchManyPoints,
    ];

    /// How the points moved. auto is the simplest that explains the matches.
    model: Option<Model> = "auto", for [MatchPoints];

    /// The most degrees by which the target may be turned against the source.
    max_turn: Option<f64> = "any" in 0.0..=f64::INFINITY,
        for [MatchPoints, AlignScans, MatchManyPoints, AlignManyScans];

    /// The full method for shapes, or the paper's plain one.
    protocol: Protocol = "full", for [MatchShapes, MatchCollection];

    /// How distance on a shape is measured. auto is geodesic for a pair and euclidean for a
    /// collection. For landmarks it is whichever suits each template and target. For a coupling
    /// it says that the input is points, at euclidean or sqeuclidean distances.
    metric: Option<Metric> = "auto", for [
        MatchShapes, SampleKernel, MatchCollection, TransferLandmarks, GromovWasserstein,
        DistanceMatrix,
    ];

    /// The affinity of two samples as a function of their distance.
    kernel: Option<Kernel> = "auto", for [MatchShapes, SampleKernel, MatchCollection];

    /// How many points of each shape the concave solver matches, or about how many a scan is thinned to.
    samples: Option<usize> = "auto" in 3.0..=f64::INFINITY,
        for [MatchShapes, SampleKernel, MatchCollection, AlignScans, AlignManyScans];

    /// The distance to which many scans are thinned, in their units.
    spacing: Option<f64> = "what leaves about `samples` points" in 1e-100..=1e100,
        for [AlignManyScans];

    /// Whether the map may be a mirror image. auto forbids it for a pair of shapes but sheets, and allows it
    /// for points, in a collection, and for landmarks on shapes that do not bend.
    mirror: Option<Mirror> = "auto",
        for [MatchPoints, MatchShapes, MatchCollection, TransferLandmarks, MatchManyPoints];

    /// k×2 pairs of vertices known to correspond.
    landmarks: Vec<[u32; 2]> = "none", for [MatchShapes];

    /// The source is a part of the target, in the same units. Without it, that is noticed from the fit.
    part_to_whole: bool = "false", for [MatchShapes];

    /// A row of features for each source node, vertex or point.
    source_descriptors: Option<Arc<Matrix>> = "none", for [MatchGraphs, MatchPoints, MatchShapes];

    /// A row of features for each target node, vertex or point.
    target_descriptors: Option<Arc<Matrix>> = "none", for [MatchGraphs, MatchPoints, MatchShapes];

    /// How many random directions the sampled estimate of convexity draws.
    draws: Option<usize> = "0" in 0.0..=1e9, for [ConvexityBound];

    /// The weight of each source node. They are scaled to sum to 1.
    source_weights: Option<Arc<Matrix>> = "equal", for [GromovWasserstein, ConvexityBound];

    /// The weight of each target node.
    target_weights: Option<Arc<Matrix>> = "equal", for [GromovWasserstein, ConvexityBound];

    /// With `linear`, the energy of a coupling is alpha times its loss plus 1 − alpha times its cost.
    alpha: Option<f64> = "0.5" in 0.0..=1.0, for [GromovWasserstein];

    /// The share of the mass that a coupling moves.
    mass: Option<f64> = "1" in 0.0..=1.0, for [GromovWasserstein, DistanceMatrix, ConvexityBound];

    /// The weight of the entropy that smooths a coupling, in the units of its energy.
    epsilon: Option<f64> = "0" in 0.0..=f64::INFINITY, for [GromovWasserstein, DistanceMatrix];

    /// A number for each source node. Nodes with equal ones are of one kind.
    source_labels: Option<Arc<Matrix>> = "all 1", for [MatchGraphs, EditDistance, CommonSubgraph];

    /// A number for each target node.
    target_labels: Option<Arc<Matrix>> = "all 1", for [MatchGraphs, EditDistance, CommonSubgraph];

    /// What it costs to substitute a node, to insert or delete a node, to substitute an edge, and to
    /// insert or delete an edge.
    edit_costs: Option<Arc<Matrix>> = "1, 1, 1, 1", for [EditDistance, DistanceMatrix];

    /// In place of the first two, the cost from the label of each row to that of each column. The
    /// labels are 1, 2 and so on, and the first row and column stand for nothing.
    node_costs: Option<Arc<Matrix>> = "none", for [EditDistance, DistanceMatrix];

    /// The same table for edges.
    edge_costs: Option<Arc<Matrix>> = "none", for [EditDistance, DistanceMatrix];

    /// The edges there and back are two, even if all matrices are symmetric.
    directed: bool = "false", for [EditDistance, CommonSubgraph, DistanceMatrix];

    /// The common subgraph must be in one piece.
    connected: bool = "false", for [CommonSubgraph, DistanceMatrix];

    /// A search ends as soon as its lower bound is above this distance.
    at_most: Option<f64> = "none" in 0.0..=f64::INFINITY,
        for [EditDistance, CommonSubgraph, DistanceMatrix];

    /// The job that compares each two items of a distance matrix.
    job: PairJob = "gromov_wasserstein", for [DistanceMatrix];
}

/// Options that do the same for different jobs, so that an error can name the one meant.
pub(super) const KIN: &[&[&str]] = &[
    &["fixed", "landmarks"],
    &["linear", "candidates", "candidate_costs", "source_descriptors", "target_descriptors"],
    &["start", "starts"],
    &["matching", "part_to_whole"],
];
