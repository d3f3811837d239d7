use super::outcome::Match;
use super::tuning::{DENSE_STEPS, QAP_STEPS, QAP_WORK, STRIDES};
use crate::base::{Matching, MatrixRef, Result, Run, invalid, or_if_stopped, random};
use crate::options::{EnergyKind, Job, Options, Strategy};
use crate::problem::{
    DenseProblem, GAP_WIDTHS, Pairwise, Problem, despite_huge_values, graph_sizes,
};
use crate::solve::{
    Algorithm, BROOD, DENSE_MATRICES, Descent, Effort, STEPS_PER_NODE, Start, Tabu,
    dense_softassign, enumerate, evolve, is_enumerable,
};

const NAMES: [&str; 2] = ["F", "D"];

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
    let (n, m) = graph_sizes([flows, distances], NAMES)?;
    if matches!(options.matching, Matching::OneSided | Matching::Partial) {
        return Err(invalid!(
            "matching is {}, but each facility needs a place of its own",
            options.matching
        ));
    }
    let searches = run.threads().min(BROOD);
    let bytes = DenseProblem::bytes_for([flows, distances], options)
        + searches as f64 * Descent::bytes(n, m)
        + Tabu::bytes(n.max(m), searches)
        + (24.0 + 4.0 * DENSE_MATRICES) * (n.max(m) as f64).powi(2);
    run.require_memory(&format!("assigning {n} facilities to {m} places"), bytes)?;
    let given = Problem::new([flows, distances], NAMES, options.matching, options, &run)?;
    let (gains, distances) = (flows.to_dense()?.map(|flow| -flow)?, distances.to_dense()?);
    let graphs = [(&gains).into(), (&*distances).into()];
    let problem = Problem { graphs, energy: EnergyKind::Correlation, ..given };
    // Exchanges see across a moderate gap, and many real instances have one.
    let harmless = GAP_WIDTHS[1];
    let search = |dense: &DenseProblem, run: &Run| search(dense, options, run);
    let map = despite_huge_values(&problem, (harmless, bytes), &search, &run)?;
    Ok(Match::of(&problem, map, &run))
}

fn search(problem: &DenseProblem, options: &Options, run: &Run) -> Result<Vec<u32>> {
    let (energy, (n, m)) = (problem.energy(run)?, problem.shape());
    if is_enumerable(n, m, problem.matching) {
        return Ok(enumerate(&energy, run)?.map);
    }
    let start = problem.start.clone().map_or(Start::Barycentre, Start::Map);
    let first =
        Descent::default().run(&energy, Algorithm::FrankWolfe, start, Effort::Thorough, run)?.map;
    or_if_stopped(by_tabu(problem, &energy, first.clone(), options, run), Some(first))
}

fn by_tabu(
    problem: &DenseProblem,
    energy: &Pairwise,
    first: Vec<u32>,
    options: &Options,
    run: &Run,
) -> Result<Vec<u32>> {
    let (graphs, m) = (problem.adjacencies(run)?, problem.shape().1);
    let mut starts: Vec<Start> = problem.start.iter().map(|_| Start::Barycentre).collect();
    if options.strategy == Strategy::Path {
        let (random, pace) = (&mut random::stream(options.seed, 0), (DENSE_STEPS.0, STRIDES[0]));
        starts.push(Start::Map(dense_softassign(&graphs, pace, random, &run.part(0.0, 0.1))?));
    }
    let steps = match options.starts {
        Some(starts) => Some(starts * m * STEPS_PER_NODE),
        None if !problem.is_narrowed && run.time_left().is_some() => None,
        None => Some((QAP_STEPS * m).min(QAP_WORK / (m * m)).max(BROOD * m / 2)),
    };
    let tabu = Tabu::new(&graphs, run)?;
    evolve((energy, &tabu), first, &starts, steps, options.seed, &run.part(0.1, 1.0))
}
