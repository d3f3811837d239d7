use super::huge_values::despite_huge_values;
use super::outcome::Match;
use super::population::evolve;
use super::problem::{GraphProblem, graph_match, graph_sizes};
use super::settings::GraphSettings;
use super::tuning::{BROOD, GAP_WIDTHS, QAP_STEPS, QAP_WORK, STEPS_PER_NODE};
use crate::base::{Matching, MatrixRef, Result, Run, invalid, random};
use crate::options::{EnergyKind, Job, Options, Strategy};
use crate::problem::{Energy, Pairwise};
use crate::solve::race::or_if_stopped;
use crate::solve::{
    Algorithm, Descent, Effort, Exchanges, PATH_MATRICES, STRIDES, Start, enumerate, follow_path,
    is_enumerable,
};

/// Solves the quadratic assignment problem: minimises Σ `flows`[i, k] · `distances`[p(i), p(k)],
/// plus the option `linear`, over the maps p that give each facility a place of its own.
///
/// Given a time limit, it uses all of it, unless the problem is small enough to enumerate.
pub fn solve_qap<'a>(
    flows: impl Into<MatrixRef<'a>>,
    distances: impl Into<MatrixRef<'a>>,
    options: &Options,
) -> Result<Match> {
    let (flows, distances, run) = (flows.into(), distances.into(), Job::SolveQap.begin(options)?);
    let shape @ (n, m) = graph_sizes(flows, distances, ["F", "D"])?;
    if matches!(options.matching, Matching::OneSided | Matching::Partial) {
        return Err(invalid!(
            "matching is {}, but each facility needs a place of its own",
            options.matching
        ));
    }
    let settings = GraphSettings { energy: EnergyKind::Correlation, ..GraphSettings::new(options) };
    let searches = run.threads().min(BROOD);
    let bytes = GraphProblem::bytes(shape, &settings)
        + searches as f64 * Descent::bytes(n, m)
        + Exchanges::bytes(n.max(m), searches)
        + (24.0 + 4.0 * PATH_MATRICES) * (n.max(m) as f64).powi(2);
    run.require_memory(&format!("assigning {n} facilities to {m} places"), bytes)?;
    flows.require_finite("F")?;
    distances.require_finite("D")?;
    let (gains, distances) = (flows.to_dense()?.map(|flow| -flow)?, distances.to_dense()?);
    // Exchanges see across a moderate gap, and many real instances have one.
    let harmless = GAP_WIDTHS[1];
    let map = despite_huge_values([&gains, &distances], settings, (harmless, bytes), search, &run)?;
    Ok(graph_match([&gains, &distances], &settings, map, &run))
}

fn search(problem: &GraphProblem, run: &Run) -> Result<Vec<u32>> {
    let energy = problem.energy(run)?;
    let (n, m) = energy.shape();
    if is_enumerable(n, m, energy.matching()) {
        return Ok(enumerate(&energy, run)?.map);
    }
    let start = problem.start().unwrap_or(Start::Barycentre);
    let first =
        Descent::default().run(&energy, Algorithm::FrankWolfe, start, Effort::Thorough, run)?.map;
    or_if_stopped(by_exchanges(problem, &energy, first.clone(), run), Some(first))
}

fn by_exchanges(
    problem: &GraphProblem,
    energy: &Pairwise,
    first: Vec<u32>,
    run: &Run,
) -> Result<Vec<u32>> {
    let (settings, network, m) = (&problem.settings, problem.network(run)?, energy.shape().1);
    let mut starts: Vec<Start> = settings.start.iter().map(|_| Start::Barycentre).collect();
    if settings.strategy == Strategy::Path {
        let random = &mut random::stream(settings.seed, 0);
        starts.push(Start::Map(follow_path(&network, STRIDES[0], random, &run.part(0.0, 0.1))?));
    }
    let steps = match settings.starts {
        Some(starts) => Some(starts * m * STEPS_PER_NODE),
        None if !settings.is_narrowed && run.time_left().is_some() => None,
        None => Some((QAP_STEPS * m).min(QAP_WORK / (m * m)).max(BROOD * m / 2)),
    };
    let exchanges = Exchanges::new(&network, run)?;
    evolve((energy, &exchanges), first, &starts, steps, settings.seed, &run.part(0.1, 1.0))
}
