//! `gromov_wasserstein`: a coupling of weighted nodes.

mod memory;
mod result;
mod tuning;

pub(crate) use memory::peak_bytes;
pub use result::Coupling;
pub(crate) use result::project;

use std::sync::Arc;

use self::tuning::SMOOTH_ENTRIES;
use crate::assignment::Flow;
use crate::base::{Error, MatrixRef, Result, Run, message, or_if_stopped};
use crate::graphs::likely_map;
use crate::options::{Job, Options};
use crate::problem::coupling::{CouplingProblem, Levels, Space, Spectra, Weighted};
use crate::solve::race::race_couplings;
use crate::solve::smooth;

/// The coupling T of the weighted nodes of `a` (n×n) and `b` (m×m) with the least loss
/// Σ (A_ik − B_jl)² T_ij T_kl that a race of many starts finds (Mémoli, 2011).
///
/// With the option `metric`, the rows of `a` and `b` are points. With `linear` the loss is fused
/// with a cost (Vayer et al., 2019), with `mass` it is partial (Chapel et al., 2020), and `epsilon`
/// smooths the coupling afterwards.
pub fn gromov_wasserstein<'a>(
    a: impl Into<MatrixRef<'a>>,
    b: impl Into<MatrixRef<'a>>,
    options: &Options,
) -> Result<Coupling> {
    let run = &Job::GromovWasserstein.begin(options)?;
    let [a, b] = Weighted::both([a.into(), b.into()], options, run)?;
    let (bytes, per_thread) = peak_bytes([a.space, b.space], options);
    run.require_memory(&format!("coupling {} nodes to {}", a.space.size(), b.space.size()), bytes)?;
    couple([&a, &b], options, &run.fitting(bytes - per_thread, per_thread))
}

/// [`gromov_wasserstein`] as a step of `run`, which has room for it.
pub(crate) fn couple(sides: [&Weighted; 2], options: &Options, run: &Run) -> Result<Coupling> {
    let problem = &CouplingProblem::new(sides, options, run)?;
    let mut starts = Vec::from_iter(options.start.clone());
    let found = match problem.marginals.moved() > 0.0 {
        true => or_if_stopped(search(problem, &mut starts, options, run).map(Some), Some(None))?,
        false => Some((Vec::new(), 1.0)),
    };
    let (reached, confidence) = found.unzip();
    // A start may beat what the race has made of it, if that was cut short or not exact.
    if reached.is_none() {
        starts.push(Vec::new());
    } else if run.check().is_ok() && epsilon(options).is_some() {
        starts.clear();
    }
    run.report("summing the energy", 0.95);
    let others = starts.iter().map(|map| problem.vertex_near(map));
    let (coupling, energy) = lowest(problem, reached.into_iter().chain(others), run)?;
    Coupling::new(&coupling, problem.shape(), energy, confidence.unwrap_or(0.0), run)
}

fn epsilon(options: &Options) -> Option<f64> {
    options.epsilon.filter(|&epsilon| epsilon > 0.0)
}

/// Of the couplings that these free flows stand for, the allowed one with the least energy.
fn lowest(
    problem: &CouplingProblem,
    candidates: impl Iterator<Item = Vec<Flow>>,
    run: &Run,
) -> Result<(Vec<Flow>, f64)> {
    let (mut allowed, mut barred) = (Vec::new(), None);
    for coupling in candidates.map(|flows| problem.marginals.coupling(&flows)) {
        match problem.forbidden(&coupling) {
            Some(pair) => barred = barred.or(Some(pair)),
            None => allowed.push((problem.value(&coupling, run)?, coupling)),
        }
    }
    if let Some((energy, coupling)) = allowed.into_iter().min_by(|x, y| x.0.total_cmp(&y.0)) {
        return Ok((coupling, energy));
    }
    run.check()?;
    let (i, j) = barred.unwrap_or_default();
    let cause =
        message!("every coupling needs a pair that linear forbids, such as ({i}, {j})"; i, j);
    Err(Error::Infeasible(cause))
}

/// The free flows of the answer, and its confidence. A map that it finds on the way joins `starts`.
fn search(
    problem: &CouplingProblem,
    starts: &mut Vec<Vec<u32>>,
    options: &Options,
    run: &Run,
) -> Result<(Vec<Flow>, f64)> {
    run.report("factoring", 0.0);
    let spectra = Spectra::new(problem, run)?;
    let (mut begun, mut most) = (0.05, 1.0);
    if !spectra.are_concave(problem)
        && let Some((map, confidence)) = best_map(problem, options, &run.part(begun, 0.5))?
    {
        (begun, most) = (0.5, confidence.unwrap_or(1.0));
        starts.push(map);
    }
    let levels = Levels::new(problem, &spectra, run)?;
    let (flows, confidence) =
        race_couplings(&levels, starts, options.starts, options.seed, &run.part(begun, 0.85))?;
    let is_allowed = problem.forbidden(&problem.marginals.coupling(&flows)).is_none();
    let flows = match epsilon(options).filter(|_| is_allowed) {
        Some(epsilon) => {
            or_if_stopped(smoothed(&levels, &flows, epsilon, &run.part(0.85, 0.95)), Some(flows))?
        }
        None => flows,
    };
    Ok((flows, confidence.min(most)))
}

/// Where the loss is not concave, as on networks, full steps stop early. The searches of
/// `match_graphs` do not.
fn best_map(
    problem: &CouplingProblem,
    options: &Options,
    run: &Run,
) -> Result<Option<(Vec<u32>, Option<f64>)>> {
    let [Space::Stored(a), Space::Stored(b)] = problem.sides.each_ref().map(|side| side.space)
    else {
        return Ok(None);
    };
    let (n, m) = problem.shape();
    let factor = n.min(m) as f64 * (1.0 - problem.alpha) / problem.alpha;
    let weighed =
        |cost: f64| if cost.is_finite() { (factor * cost).clamp(-1e300, 1e300) } else { cost };
    if !factor.is_finite() {
        return Ok(None);
    }
    let linear =
        options.linear.as_ref().map(|costs| costs.map(weighed).map(Arc::new)).transpose()?;
    let held = 12.0 * linear.as_ref().map_or(0, |costs| costs.values().len()) as f64;
    match likely_map([a, b], &Options { linear, ..Job::MatchGraphs.own(options) }, held, run) {
        // A coupling may split nodes where no map exists, and can do without this start.
        Err(Error::Infeasible(_) | Error::OutOfMemory(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn smoothed(levels: &Levels, flows: &[Flow], epsilon: f64, run: &Run) -> Result<Vec<Flow>> {
    let (problem, mut low_rank) = (levels.problem, levels.nodes().gradient());
    let mut exact = levels.exact.as_ref().map(|exact| exact.gradient());
    let gradient = exact.as_deref_mut().unwrap_or(&mut low_rank);
    gradient.move_to(flows, run)?;
    let side = SMOOTH_ENTRIES / levels.nodes().width() as f64;
    let most = if gradient.most_entries().is_finite() { side * side } else { f64::INFINITY };
    let scales = (epsilon / problem.unit, problem.forbidding_cost());
    smooth(gradient, flows.to_vec(), scales, most.max(4.0), run)
}
