//! The searches on labelled graphs, the cheapest first. They end as soon as the map meets the bound.

use super::networks::along_edges;
use crate::base::{Result, Run, or_if_stopped};
use crate::graphs::sparse;
use crate::graphs::tuning::{
    BRANCHING_WORK, DECIDING_WORK, DOUBTED_GAP, REGROWTH_STEPS, RELAXED_TERMS,
};
use crate::options::Options;
use crate::problem::Terms;
use crate::problem::labelled::{Labelled, LabelledGraph};
use crate::solve::{Bracket, branch, embedding, isomorphism, relax};

/// How far a search goes.
#[derive(Clone, Copy)]
pub struct Wish {
    pub seed: u64,
    pub at_most: Option<f64>,
    /// The work for closing the gap. It has no end if the caller has given time for a proof.
    pub branching: usize,
}

impl Wish {
    pub fn new(options: &Options) -> Self {
        let branching = match (options.time_limit, options.at_most) {
            (Some(_), _) => usize::MAX,
            (None, Some(_)) => DECIDING_WORK,
            (None, None) => BRANCHING_WORK,
        };
        Self { seed: options.seed, at_most: options.at_most, branching }
    }
}

/// The end of a search.
pub struct Found {
    pub map: Vec<u32>,
    pub distance: f64,
    pub lower_bound: f64,
    pub is_optimal: bool,
    /// Whether every map is above `at_most`.
    pub is_beyond: bool,
}

impl From<Bracket<'_>> for Found {
    fn from(bracket: Bracket) -> Self {
        let (is_optimal, is_beyond) = (bracket.is_optimal(), bracket.is_beyond());
        Self {
            lower_bound: bracket.lower_bound(),
            distance: bracket.energy,
            map: bracket.map,
            is_optimal,
            is_beyond,
        }
    }
}

/// The peak bytes of the stages that always run.
pub fn least_bytes([a, b]: [&LabelledGraph; 2]) -> f64 {
    let (shape @ (n, m), entries) = ((a.nodes(), b.nodes()), a.links.total() + b.links.total());
    2.0 * LabelledGraph::bytes(n + m, entries) + sparse::bytes(shape, entries).0
}

/// Those of the relaxation on all pairs, as far as it runs by default.
pub fn relaxed_bytes([a, b]: [&LabelledGraph; 2]) -> f64 {
    Terms::bytes(0.0, (a.size() as f64 * b.size() as f64).min(RELAXED_TERMS))
}

pub fn cheapest_edits(pair: &Labelled, wish: Wish, run: &Run) -> Result<Found> {
    let finish = |map: &[u32]| {
        let map = pair.completed(map);
        let distance = pair.distance(&map);
        (map, distance)
    };
    let start = pair.problem.start.map(|start| pair.placed(start)).unwrap_or_default();
    let mut bracket = Bracket::new(&finish, &start, pair.grain(), wish.at_most);
    bracket.raise(pair.counting_bound());
    or_if_stopped(close(pair, &mut bracket, wish, run), Some(()))?;
    Ok(bracket.into())
}

fn close(pair: &Labelled, bracket: &mut Bracket, wish: Wish, run: &Run) -> Result<()> {
    if !bracket.is_closed() {
        run.report("looking for a copy", 0.0);
        copy(pair, run)?.inspect(|copy| bracket.offer(copy));
    }
    let (pairs, terms) = pair.counts();
    let has_room = || run.has_room(least_bytes(pair.graphs) + Terms::bytes(pairs, terms));
    let relaxed = |bracket: &mut Bracket, is_due: bool, run: &Run| {
        let steps = REGROWTH_STEPS * pair.graphs[0].nodes();
        let is_due = is_due && !bracket.is_closed() && has_room();
        is_due.then(|| relax(pair.terms(None, run)?, bracket, steps, wish.seed, run)).transpose()
    };
    let is_cheap = 2.0 * pairs + terms <= RELAXED_TERMS;
    let mut dual = relaxed(bracket, is_cheap, &run.part(0.0, 0.4))?;
    // Where few labels tell the nodes apart, the relaxation believes in all pairs alike.
    let is_doubted = bracket.energy - bracket.lower_bound() > DOUBTED_GAP * bracket.energy.abs();
    if !bracket.is_closed() && (is_doubted || dual.is_none()) {
        along_edges(pair, bracket, wish.seed, &run.part(0.4, 0.8))?;
    }
    if dual.is_none() {
        dual = relaxed(bracket, wish.branching == usize::MAX, &run.part(0.8, 0.9))?;
    }
    dual.map_or(Ok(()), |dual| {
        branch(dual, bracket, wish.branching, wish.seed, &run.part(0.9, 1.0))
    })
}

/// A map that keeps every label of the smaller graph.
fn copy(pair: &Labelled, run: &Run) -> Result<Option<Vec<u32>>> {
    let [a, b] = pair.graphs;
    if a.tallies == b.tallies
        && let Some(map) = isomorphism(pair.problem, true, run)?
    {
        return Ok(Some(pair.placed(&map)));
    }
    embedding(pair.graphs, false, &|i, j| pair.allows(i, j), run)
}
