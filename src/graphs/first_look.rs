//! One cheap search on dense graphs. Most calls bring a noisy copy, and a map that stands far out
//! and has no rival needs no race.

use super::search::in_dense_form;
use super::second_look::Answer;
use super::settings::GraphSettings;
use super::tuning::{DOUBTED_FIT, GLANCE, OUTSTANDING, SHARED_FROM};
use crate::base::{Matching, Result, Run, matched_pairs, random};
use crate::geometry::spread_sample;
use crate::options::{EnergyKind, Strategy};
use crate::problem::{DenseProblem, Pairwise, Problem, centre_and_spread};
use crate::solve::race::{RaceSettings, race_by_levels, starts};
use crate::solve::{Algorithm, Descent, Effort, Start, Tabu, is_enumerable};

/// The answer, if it is plain.
pub fn if_plain(problem: &Problem, settings: &GraphSettings, run: &Run) -> Result<Option<Answer>> {
    let ((n, m), matching) = (problem.nodes.shape(), problem.nodes.matching);
    let rewards_copies = matching == Matching::Bijective
        || (matching == Matching::Injective && problem.energy == EnergyKind::Distortion);
    let is_chosen = settings.strategy != Strategy::Auto || settings.race.starts.is_some();
    if !rewards_copies || is_chosen || problem.linear.is_some() || is_enumerable(n, m, matching) {
        return Ok(None);
    }
    let by_profiles = |dense: &DenseProblem, run: &Run| {
        let (energy, start) = (dense.energy(run)?, starts::by_profiles([&dense.a, &dense.b], run)?);
        let found = descended(&energy, start, run)?;
        exchanged((dense, &energy), found, settings.seed, run)
    };
    let by_few_starts = |dense: &DenseProblem, run: &Run| {
        let (energy, few) = (dense.energy(run)?, RaceSettings { effort: GLANCE, ..settings.race });
        race_by_levels(dense, &energy, &few, Vec::new(), run)
    };
    let run = &if m < SHARED_FROM { run.alone() } else { run.clone() };
    // The nodes of a part have other profiles than in the whole.
    let map = match n == m {
        true => in_dense_form(problem, by_profiles, run)?,
        false => in_dense_form(problem, by_few_starts, run)?,
    };
    if unlikeness(problem, &map) > OUTSTANDING {
        return Ok(None);
    }
    let map = problem.valid_start().into_iter().fold(map, |own, given| problem.better(given, own));
    let answer = Answer::new(problem, map, run)?;
    Ok((answer.sure.whole >= DOUBTED_FIT).then_some(answer))
}

/// No gradient sees that two near nodes have changed places, but a short tabu search does.
fn exchanged(
    (dense, energy): (&DenseProblem, &Pairwise),
    map: Vec<u32>,
    seed: u64,
    run: &Run,
) -> Result<Vec<u32>> {
    if dense.matching != Matching::Bijective || map.len() >= SHARED_FROM {
        return Ok(map);
    }
    let tabu = Tabu::new(&dense.adjacencies(run)?, run)?;
    let found = tabu.search(&map, 4 + map.len() / 2, &mut random::stream(seed, 0), run)?;
    Ok(if found == map { map } else { dense.lower(map, descended(energy, found, run)?) })
}

fn descended(energy: &Pairwise, start: Vec<u32>, run: &Run) -> Result<Vec<u32>> {
    Ok(Descent::default()
        .run(energy, Algorithm::FrankWolfe, Start::Map(start), Effort::Exact, run)?
        .map)
}

/// One less the correlation of the affinities that `map` lays on each other.
fn unlikeness(problem: &Problem, map: &[u32]) -> f64 {
    let pairs = Vec::from_iter(matched_pairs(map).map(<[usize; 2]>::from));
    let entries = |side: usize| {
        let (graph, mut entries) = (problem.graphs[side], Vec::new());
        for x in spread_sample(&pairs, 8) {
            entries
                .extend(pairs.iter().filter(|y| y[0] != x[0]).map(|y| graph.at(x[side], y[side])));
        }
        let (centre, spread) = centre_and_spread(entries.iter().copied());
        entries.into_iter().map(move |entry| entry / spread - centre / spread)
    };
    let gaps = Vec::from_iter(entries(0).zip(entries(1)).map(|(a, b)| 0.5 * (a - b) * (a - b)));
    Some(gaps.iter().sum::<f64>() / gaps.len() as f64).filter(|x| !x.is_nan()).unwrap_or(1.0)
}
