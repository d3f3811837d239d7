//! The jobs on many inputs.

use super::couplings::HeldItem;
use super::problem::{Input, Problem};
use super::record::Record;
use crate::base::{MatrixRef, Result};
use crate::ffi::status::Outcome;
use crate::many::{self, Many};
use crate::options::{Job, Options};

/// How much of a job is run.
#[derive(Clone, Copy)]
pub enum Share {
    Whole,
    /// It names the pairs that it begins with.
    Plan,
    /// It matches the listed pairs.
    Pairs,
}

/// That share of `job`, on the items or meshes that `problem` has.
pub fn run(job: Job, share: Share, problem: &Problem, options: &Options) -> Outcome<Record> {
    let (items, meshes): (&[HeldItem], &[_]) = match &problem.input {
        Input::Items(items, _) => (items, &[]),
        Input::Shapes(shapes) => (&[], shapes.meshes()?),
        _ => (&[], &[]),
    };
    let graphs = Vec::from_iter(items.iter().map(|item| MatrixRef::from(&*item.matrix)));
    let dense = graphs.iter().filter(|_| job == Job::MatchManyPoints).map(|x| x.to_dense());
    let dense = dense.collect::<Result<Vec<_>>>()?;
    let sets = Vec::from_iter(dense.iter().map(|set| &**set));
    let inputs = match job {
        Job::MatchManyGraphs => Many::Graphs(&graphs),
        Job::MatchManyPoints => Many::Points(&sets),
        _ => Many::Scans(meshes),
    };
    let (known, pairs) = (&problem.study.known, &problem.study.pairs);
    Ok(match (share, inputs) {
        (Share::Plan, _) => many::plan_pairs(inputs, options)?.into(),
        (Share::Pairs, _) => Record::named("results", many::match_planned(inputs, pairs, options)?),
        (_, Many::Graphs(all)) => many::match_many_graphs_knowing(all, known, options)?.into(),
        (_, Many::Points(all)) => many::match_many_points_knowing(all, known, options)?.into(),
        (_, Many::Scans(all)) => many::align_many_scans_knowing(all, known, options)?.into(),
    })
}
