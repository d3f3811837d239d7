use super::population::{BROOD, STEPS_PER_NODE, evolve};
use super::{GraphProblem, Match, graph_sizes};
use crate::base::{Matching, MatrixRef, Result, Run, invalid, random};
use crate::descent::{
    Algorithm, Descent, Effort, Exchanges, PATH_MATRICES, STRIDES, Start, enumerate, follow_path,
    is_enumerable,
};
use crate::energy::Energy;
use crate::multistart::or_if_stopped;
use crate::options::{EnergyKind, Job, Options, Strategy};

/// Without a time limit, the search takes this many steps for each node, or as many as look at
/// this many exchanges in all.
const STEPS: (usize, usize) = (500, 400_000_000);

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
    let searches = run.threads().min(BROOD);
    let bytes = GraphProblem::bytes(shape, searches, options)
        + Exchanges::bytes(n.max(m), searches)
        + (24.0 + 4.0 * PATH_MATRICES) * (n.max(m) as f64).powi(2);
    run.require_memory(&format!("assigning {n} facilities to {m} places"), bytes)?;
    flows.require_finite("F")?;
    distances.require_finite("D")?;
    let (gains, distances) = (flows.to_dense()?.map(|flow| -flow)?, distances.to_dense()?);
    let options = Options { energy: EnergyKind::Correlation, ..options.clone() };
    let problem = GraphProblem::new(&gains, &distances, options.matching, &options, &run)?;
    let map = if problem.is_empty() { Vec::new() } else { search(&problem, &options, &run)? };
    Ok(problem.finish(&map, &run))
}

fn search(problem: &GraphProblem, options: &Options, run: &Run) -> Result<Vec<u32>> {
    let energy = problem.energy(run)?;
    let (n, m) = energy.shape();
    if is_enumerable(n, m, energy.matching()) {
        return Ok(enumerate(&energy, run)?.map);
    }
    let own = problem.reduction.start(options);
    let mut starts: Vec<Start> = own.iter().map(|_| Start::Barycentre).collect();
    let start = own.unwrap_or(Start::Barycentre);
    let first =
        Descent::default().run(&energy, Algorithm::FrankWolfe, start, Effort::Thorough, run)?.map;
    let improved = (|| {
        let network = super::strategy::network_of(problem, run)?;
        if options.strategy == Strategy::Path {
            starts.push(Start::Map(follow_path(
                &network,
                STRIDES[0],
                &mut random::stream(options.seed, 0),
                &run.part(0.0, 0.1),
            )?));
        }
        let default = (STEPS.0 * m).min(STEPS.1 / (m * m)).max(BROOD * m / 2);
        let steps = options
            .starts
            .map(|starts| starts * m * STEPS_PER_NODE)
            .or(run.time_left().is_none().then_some(default));
        let exchanges = Exchanges::new(&network, run)?;
        evolve(
            (&energy, &exchanges),
            first.clone(),
            &starts,
            steps,
            options.seed,
            &run.part(0.1, 1.0),
        )
    })();
    or_if_stopped(improved, Some(first))
}
