//! Cheap searches on dense graphs. Most calls bring a noisy copy, and a map that stands far out
//! and has no rival needs no race.

use super::search::drop_unlisted;
use super::second_look::Answer;
use super::settings::GraphSettings;
use super::tuning::{DOUBTED_FIT, GLANCE, OUTSTANDING, SHARED_FROM, STRAY};
use crate::base::{Matching, Result, Run, matched_pairs, quantile, random};
use crate::geometry::spread_sample;
use crate::options::Strategy;
use crate::problem::{DenseProblem, Pairwise, Problem, centre_and_spread, has_huge_values};
use crate::solve::race::{RaceSettings, race_by_levels, starts};
use crate::solve::{Algorithm, Descent, Effort, Start, Tabu, is_enumerable};

/// The answer, if it is plain.
pub fn if_plain(problem: &Problem, settings: &GraphSettings, run: &Run) -> Result<Option<Answer>> {
    let ((n, m), matching) = (problem.nodes.shape(), problem.nodes.matching);
    let rewards_copies = problem.energy.rewards_copies(matching) && matching != Matching::OneSided;
    let is_chosen = settings.strategy != Strategy::Auto || settings.race.starts.is_some();
    if !rewards_copies || is_chosen || problem.linear.is_some() || is_enumerable(n, m, matching) {
        return Ok(None);
    }
    // Huge values correlate whatever becomes of the small ones.
    if has_huge_values(problem, run)? {
        return Ok(None);
    }
    let run = &if m < SHARED_FROM { run.alone() } else { run.clone() };
    let dense = &DenseProblem::new(problem, run)?;
    let energy = &dense.energy(run)?;
    let if_sure = |found: Vec<u32>| {
        let mut map =
            problem.nodes.restore(&exchanged((dense, energy), found, settings.seed, run)?);
        drop_unlisted(problem, &mut map);
        if !stands_out(problem, &map, run)? {
            return Ok(None);
        }
        let map =
            problem.valid_start().into_iter().fold(map, |own, given| problem.better(given, own));
        let answer = Answer::new(problem, map, run)?;
        Ok((answer.sure.whole >= DOUBTED_FIT).then_some(answer))
    };
    // The nodes of a part have other profiles than in the whole.
    if n == m {
        let found = descended(energy, starts::by_profiles([&dense.a, &dense.b], run)?, run)?;
        if let answer @ Some(_) = if_sure(found)? {
            return Ok(answer);
        }
    }
    let few = RaceSettings { effort: GLANCE, ..settings.race };
    if_sure(race_by_levels(dense, energy, &few, Vec::new(), run)?)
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

/// Whether the affinities that `map` lays on each other correlate closely, and about alike at every
/// node. A few nodes astray hardly show in the whole.
fn stands_out(problem: &Problem, map: &[u32], run: &Run) -> Result<bool> {
    let pairs = Vec::from_iter(matched_pairs(map).map(<[usize; 2]>::from));
    let (a, b) = (problem.graphs[0].to_dense()?, problem.graphs[1].to_dense()?);
    let (graphs, few) = ([&*a, &*b], spread_sample(&pairs, 8));
    let others = |x: [usize; 2]| pairs.iter().filter(move |y| y[0] != x[0]);
    let [ours, theirs] = [0, 1].map(|side| {
        let line = |&x: &[usize; 2]| others(x).map(move |y| graphs[side][(x[side], y[side])]);
        let (centre, spread) = centre_and_spread(few.iter().flat_map(line));
        let (factor, offset) = (spread.recip(), centre / spread);
        move |entry: f64| entry * factor - offset
    });
    let misfit = |(at, &x): (usize, &[usize; 2])| {
        let (a, b) = (a.row(x[0]), b.row(x[1]));
        let gaps = others(x).map(|y| (ours(a[y[0]]) - theirs(b[y[1]])).powi(2));
        run.check_at(at).map(|()| 0.5 * gaps.sum::<f64>() / pairs.len() as f64)
    };
    let mut misfits = pairs.iter().enumerate().map(misfit).collect::<Result<Vec<_>>>()?;
    // The mean is one less the correlation.
    let is_close = misfits.iter().sum::<f64>() < OUTSTANDING * pairs.len() as f64;
    let usual = quantile(&mut misfits, 0.5).unwrap_or(0.0).max(1e-20);
    Ok(is_close && misfits.iter().all(|&own| own < STRAY * usual))
}
