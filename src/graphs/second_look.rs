//! What else is tried on dense graphs if their map does not fit, or only in other units.

use super::confidence::dense_confidences;
use super::outcome::Match;
use super::settings::{GraphSettings, NAMES};
use super::tuning::{
    DENSE_STEPS, DENSE_WORK, DOUBTED_FIT, OTHER_UNITS, PAIR_SCORE_NODES, PINNED_DIMENSIONS,
};
use super::{dense, partial, search};
use crate::base::{Matching, Result, Run, matched_pairs, or_if_stopped};
use crate::geometry::spread_sample;
use crate::options::{EnergyKind, Options, Scale, Strategy};
use crate::problem::partial::{Profile, SideAffinities};
use crate::problem::{DenseProblem, Problem};
use crate::solve::race::RaceSettings;
use crate::solve::{Confidences, is_enumerable};

/// The matched pairs on which units are compared.
const COMPARED_PAIRS: usize = 64;
/// The anchors from which a partial search looks for a scale.
const SCALING_ANCHORS: usize = 32;

pub struct Answer {
    pub map: Vec<u32>,
    pub sure: Confidences,
    scale: Option<f64>,
}

impl Answer {
    pub fn new(problem: &Problem, map: Vec<u32>, run: &Run) -> Result<Self> {
        Ok(Self { sure: dense_confidences(problem, &map, run)?, map, scale: None })
    }
}

/// The match with the `best` map, or with a better one if that is in doubt.
pub fn if_in_doubt(
    problem: &Problem,
    mut best: Answer,
    options: &Options,
    run: &Run,
) -> Result<Match> {
    for look in [in_other_units, by_softassign] {
        if !problem.nodes.is_empty() && run.check().is_ok() {
            let found = look(problem, &best, options, &run.quiet());
            best = or_if_stopped(found, Some(None))?.unwrap_or(best);
        }
    }
    Ok(Match { scale: best.scale, ..Match::of(problem, best.map, run).with(best.sure) })
}

/// A race misses the basin in many dimensions, as of correlations and narrow kernels.
fn by_softassign(
    problem: &Problem,
    best: &Answer,
    options: &Options,
    run: &Run,
) -> Result<Option<Answer>> {
    let (shape @ (n, m), matching) = (problem.nodes.shape(), problem.nodes.matching);
    let steps = ((DENSE_WORK / dense::step_work(shape, m as f64)) as usize).min(DENSE_STEPS.0);
    let is_chosen = options.strategy != Strategy::Auto || options.starts.is_some();
    if is_chosen
        || best.sure.fit >= DOUBTED_FIT
        || best.scale.is_some()
        || matching == Matching::OneSided
        || steps < DENSE_STEPS.1
        || is_enumerable(n, m, matching)
    {
        return Ok(None);
    }
    let source = problem.graphs[0].to_dense()?;
    if Profile::new(SideAffinities::stored(&source), run)?.dimension <= PINNED_DIMENSIONS {
        return Ok(None);
    }
    let usual = GraphSettings::new(options);
    let race = RaceSettings { starts: Some(1), ..usual.race };
    let settings = GraphSettings { strategy: Strategy::Path, race, steps, ..usual };
    let search = |dense: &DenseProblem, run: &Run| match &dense.start {
        Some(start) if !dense::suits_full_steps(dense, &dense.energy(run)?, run)? => {
            Ok(start.clone())
        }
        _ => dense::search(dense, &settings, run),
    };
    let found =
        search::in_dense_form(&Problem { start: Some(&best.map), ..problem.clone() }, search, run)?;
    let map = problem.better(best.map.clone(), found);
    (map != best.map).then(|| Answer::new(problem, map, run)).transpose()
}

/// Only a bijection is the same in any units. If even the best map leaves one side larger, the
/// target is scaled: as the two suggest as wholes, and then as a partial search finds.
fn in_other_units(
    problem: &Problem,
    best: &Answer,
    options: &Options,
    run: &Run,
) -> Result<Option<Answer>> {
    let (shape @ (n, m), [a, b]) = (problem.shape(), problem.graphs);
    let applies = problem.nodes.matching != Matching::Bijective
        && problem.energy == EnergyKind::Distortion
        && problem.linear.is_none()
        && options.scale != Some(Scale::Keep);
    let bytes = 2.0 * DenseProblem::bytes(shape, true, true)
        + search::dense_bytes(shape)
        + partial::bytes(shape);
    if !applies || ratio(problem, &best.map).ln().abs() < OTHER_UNITS || !run.has_room(bytes) {
        return Ok(None);
    }
    let (a, b) = (a.to_dense()?, b.to_dense()?);
    let at_scale = |scale: f64, start: Option<&[u32]>| {
        let scaled = b.map(|entry| (entry / scale).clamp(f64::MIN, f64::MAX))?;
        let scaled = Problem { graphs: [(&*a).into(), (&scaled).into()], start, ..problem.clone() };
        let found = Answer::new(
            &scaled,
            search::dense_first(&scaled, &GraphSettings::new(options), run)?,
            run,
        )?;
        let scale = Some(ratio(problem, &found.map));
        Ok((found.sure.fit >= DOUBTED_FIT).then_some(Answer { scale, ..found }))
    };
    let level =
        |graph| Profile::new(SideAffinities::stored(graph), run).map(|profile| profile.level);
    let overall = level(&b)? / level(&a)?;
    let found = if overall.is_normal() { at_scale(overall, problem.start)? } else { None };
    if found.is_some() || n * m > PAIR_SCORE_NODES.pow(2) {
        return Ok(found);
    }
    let options =
        &Options { seed: options.seed, starts: Some(SCALING_ANCHORS), ..Options::default() };
    let loose = Problem::new(problem.graphs, NAMES, Matching::Partial, options, run)?;
    let part = partial::by_pair_score(&loose, Some(&best.map), options, run)?;
    let scale = part
        .scale
        .filter(|scale| scale.is_normal() && 2 * matched_pairs(&part.map).count() > n.min(m));
    scale.map_or(Ok(None), |scale| at_scale(scale, Some(&part.map)))
}

/// How many times larger the target's matched affinities are. It is 1 if a side's are all 0.
fn ratio(problem: &Problem, map: &[u32]) -> f64 {
    let pairs =
        spread_sample(&Vec::from_iter(matched_pairs(map).map(<[usize; 2]>::from)), COMPARED_PAIRS);
    let level = |side: usize| {
        let with_others = |x: &[usize; 2]| {
            let others = pairs.iter().filter(|y| y[0] != x[0]);
            others
                .map(|y| {
                    problem.graphs[side].at(x[side], y[side]).abs() / COMPARED_PAIRS.pow(2) as f64
                })
                .sum::<f64>()
        };
        pairs.iter().map(with_others).sum::<f64>()
    };
    Some(level(1) / level(0)).filter(|ratio| ratio.is_normal()).unwrap_or(1.0)
}
