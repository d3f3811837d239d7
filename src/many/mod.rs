//! Many inputs at once: common [`labels`] for graphs and for sets of points, and common frames for
//! [`scans`].
//!
//! Each job first matches some pairs on their own. [`plan_pairs`] names them, so that [`match_planned`]
//! can do that work elsewhere. What is [`known`] in this way changes no result.

mod known;
mod labels;
mod scans;

pub use labels::{Labelling, match_many_graphs, match_many_points};
pub use labels::{match_many_graphs_knowing, match_many_points_knowing};
pub use scans::{ScanPoses, align_many_scans, align_many_scans_knowing};

use crate::base::{Matrix, MatrixRef, Result, record};
use crate::collection::require_pairs;
use crate::geometry::Mesh;
use crate::options::{Job, Options};
use crate::solve::synchronise::partners;

/// The inputs of one of the jobs on many.
#[derive(Clone, Copy)]
pub enum Many<'a> {
    /// Those of [`match_many_graphs`].
    Graphs(&'a [MatrixRef<'a>]),
    /// Those of [`match_many_points`].
    Points(&'a [&'a Matrix]),
    /// Those of [`align_many_scans`].
    Scans(&'a [Mesh]),
}

record! {
    /// The work that a job on many inputs can share out.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Plan {
        /// The pairs of inputs that it matches first.
        pub pairs: Vec<[u32; 2]>,
        /// For scans, the value of the option `spacing` at which it does so.
        pub spacing: Option<f64>,
    }
}

/// The pairs that the job on `inputs` begins with. It also finds a bad input or option.
pub fn plan_pairs(inputs: Many, options: &Options) -> Result<Plan> {
    let of_labels = |count| Plan { pairs: partners(count), spacing: None };
    match inputs {
        Many::Scans(scans) => {
            scans::plan(scans, options).map(|(pairs, spacing)| Plan { pairs, spacing })
        }
        _ => match_planned(inputs, &[], options).map(|_| of_labels(inputs.count())),
    }
}

/// The results of some `pairs` of a [`Plan`], as bytes for a job's `known`. They are filed under the
/// inputs' content, so `inputs` need only hold those that `pairs` names, in the same order. The bytes
/// of several calls may be joined in any order.
pub fn match_planned(inputs: Many, pairs: &[[u32; 2]], options: &Options) -> Result<Vec<u8>> {
    require_pairs(pairs, inputs.count(), "inputs")?;
    match inputs {
        Many::Graphs(graphs) => {
            let run = &Job::MatchManyGraphs.begin(options)?;
            labels::of_graphs(graphs, options, run)?.pairs.to_bytes(pairs, run)
        }
        Many::Points(sets) => {
            let run = &Job::MatchManyPoints.begin(options)?;
            labels::of_points(sets, options, run)?.pairs.to_bytes(pairs, run)
        }
        Many::Scans(scans) => scans::glance_at(scans, pairs, options),
    }
}

impl Many<'_> {
    fn count(self) -> usize {
        match self {
            Self::Graphs(all) => all.len(),
            Self::Points(all) => all.len(),
            Self::Scans(all) => all.len(),
        }
    }
}
