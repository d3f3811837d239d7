//! Copies of a graph with symmetries or ties, on which gradients cannot tell the nodes apart.

use std::ops::Range;

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

use super::closeness::Entries;
use super::huge_values::long_energy;
use super::problem::GraphProblem;
use super::settings::GraphSettings;
use super::tuning::{GROWTH_WORK, GROWTHS, REGROWN_NODES, REGROWTHS};
use crate::base::random::{self, Random};
use crate::base::vector::sum_of;
use crate::base::{Matching, Matrix, Result, Run, inverse_map, matched_pairs, memory};
use crate::options::EnergyKind;
use crate::problem::pairwise_value;
use crate::solve::race::{Round, Scored, or_if_stopped, race_once};
use crate::solve::{Growth, Reduction, isomorphism};

/// Whether the map of least distortion has the least quadratic term too.
fn rewards_copies(kind: EnergyKind, matching: Matching) -> bool {
    kind == EnergyKind::Distortion || matching == Matching::Bijective
}

/// A map under which the graphs are equal, where no other has a lower quadratic term.
pub fn exact_copy(
    [a, b]: [&Matrix; 2],
    settings: &GraphSettings,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    let reduction =
        Reduction::new(a.rows(), b.rows(), settings.matching, settings.constraints(), run)?;
    if !rewards_copies(settings.energy, reduction.matching) || reduction.is_empty() {
        return Ok(None);
    }
    let is_copy = |map: &&[u32]| {
        let is_equal = |(i, j)| a.row(i).iter().zip(*map).all(|(&x, &l)| x == b[(j, l as usize)]);
        a.rows() == b.rows()
            && settings.fixed.iter().all(|&[i, j]| map[i as usize] == j)
            && Matching::Bijective.admits(map, b.rows())
            && matched_pairs(map).all(is_equal)
    };
    // Among equally good maps, the caller's own comes first.
    match settings.start.filter(is_copy) {
        Some(own) => Ok(Some(own.to_vec())),
        None => or_if_stopped(isomorphism(a, b, settings.fixed, run), Some(None)),
    }
}

/// The bytes that [`near_copy`] takes at most on graphs of this shape, on one thread.
pub fn near_copy_bytes((n, m): (usize, usize)) -> f64 {
    8.0 * ((n as f64).powi(2) + (m as f64).powi(2)) + growth_bytes(n, m)
}

fn growth_bytes(n: usize, m: usize) -> f64 {
    4.0 * n as f64 * m as f64 + 200.0 * (n + m) as f64
}

/// A map of the searches that is better than `found`, if the graphs are almost copies of one with
/// ties and growing finds one. It works on the whole graphs, where fixed pairs are anchors.
pub fn near_copy(problem: &GraphProblem, found: &[u32], run: &Run) -> Result<Option<Vec<u32>>> {
    let GraphProblem { reduction, settings, whole, .. } = problem;
    let (a, b) = reduction.ordered(whole[0], whole[1]);
    let (n, m) = (a.rows(), b.rows());
    let turned =
        |map: Vec<u32>, size| if reduction.swapped { inverse_map(&map, size) } else { map };
    let entries = Entries::sample(b);
    let applies = rewards_copies(settings.energy, reduction.matching) && n <= m;
    // Far nodes are ties too, where a narrow kernel or a huge value makes them all equally far.
    let hides_a_part = settings.is_narrowed || (n < m && entries.are_local(b));
    if !applies || !(hides_a_part || (entries.are_tied() && entries.are_alike([a, b]))) {
        return Ok(None);
    }
    let found = reduction.restore(found);
    let floor = least_distortion([a, b], run)? * (1.0 + 1e-9);
    if pairwise_value(whole[0], whole[1], EnergyKind::Distortion, &found) <= floor {
        return Ok(None);
    }
    let closeness = entries.closeness([a, b], run)?;
    let cost = |i, j| settings.linear.map_or(0.0, |linear| linear[reduction.ordered(i, j)]);
    let ceilings = cost_ceilings((n, m), cost, &turned(found.clone(), n), [a, b]);
    let is_allowed = |i: usize, j| cost(i, j) <= ceilings[i];
    let round = Growing {
        graphs: [a, b],
        growth: &Growth::new(&closeness, &is_allowed),
        fixed: &turned(reduction.fixed.clone(), n),
        fresh: (GROWTH_WORK / (n * n * m) as f64).clamp(GROWTHS.0, GROWTHS.1) as usize,
        floor,
        seed: settings.seed,
    };
    let run = &run.fitting(problem.held_bytes() + near_copy_bytes((n, m)), growth_bytes(n, m));
    let grown = race_once(round, run)?.pop().map(|best| turned(best.map, m));
    let energy = |map: &[u32]| long_energy(*whole, settings, map);
    let better = grown.filter(|grown| energy(grown).is_below(energy(&found)));
    Ok(better.and_then(|map| reduction.valid_start(Some(&map))))
}

/// No map has a lower distortion: on permutations, that of the sorted entries.
fn least_distortion([a, b]: [&Matrix; 2], run: &Run) -> Result<f64> {
    // A sort cannot be stopped, so it must be short.
    let filled = |graph: &Matrix| graph.values().iter().filter(|&&x| x != 0.0).count();
    if a.rows() != b.rows() || filled(a).max(filled(b)) > 1 << 21 {
        return Ok(0.0);
    }
    let zeros = [filled(b).saturating_sub(filled(a)), filled(a).saturating_sub(filled(b))];
    let sorted = |graph: &Matrix, zeros: usize| {
        let mut values = memory::filled(zeros, 0.0)?;
        memory::reserve(&mut values, filled(graph))?;
        values.extend(graph.values().iter().filter(|&&x| x != 0.0));
        values.sort_unstable_by(f64::total_cmp);
        run.check().map(|()| values)
    };
    Ok(sum_of(&sorted(a, zeros[0])?, &sorted(b, zeros[1])?, |x, y| (x - y) * (x - y)))
}

/// For each source, the linear cost above which a pair cannot be in a better map than `found`.
fn cost_ceilings(
    (n, m): (usize, usize),
    cost: impl Fn(usize, usize) -> f64,
    found: &[u32],
    [a, b]: [&Matrix; 2],
) -> Vec<f64> {
    let least: Vec<f64> =
        (0..n).map(|i| (0..m).map(|j| cost(i, j)).fold(f64::MAX, f64::min)).collect();
    let excess: f64 = matched_pairs(found).map(|(i, j)| cost(i, j) - least[i]).sum();
    let slack = excess + pairwise_value(a, b, EnergyKind::Distortion, found);
    least.iter().map(|least| least + slack).collect()
}

/// Batches that grow maps from nothing take turns with those that mend the best one.
struct Growing<'a> {
    graphs: [&'a Matrix; 2],
    growth: &'a Growth<'a>,
    fixed: &'a [u32],
    fresh: usize,
    floor: f64,
    seed: u64,
}

impl Growing<'_> {
    /// `map` without the pairs around a few of its worst.
    fn loosened(&self, map: &[u32], random: &mut Random) -> Vec<u32> {
        let ([a, b], mut loose) = (self.graphs, map.to_vec());
        let misfit = |(i, j)| sum_of(a.row(i), map, |x, l| (x - b[(j, l as usize)]).powi(2));
        let Ok(worst) = WeightedIndex::<f64>::new(matched_pairs(map).map(misfit)) else {
            return loose;
        };
        let centres: Vec<usize> =
            (0..random.random_range(2..9)).map(|_| random.sample(&worst)).collect();
        let (fewest, most) = (REGROWN_NODES.0, REGROWN_NODES.1.min(map.len() as f64));
        let count = fewest * (most / fewest).powf(random.random());
        self.growth.loosen(&mut loose, &centres, count as usize, random);
        matched_pairs(self.fixed).for_each(|(i, j)| loose[i] = j as u32);
        loose
    }
}

impl Round for Growing<'_> {
    type Map = Vec<u32>;
    const BATCH: usize = 4;

    fn starts(&self) -> usize {
        self.fresh + REGROWTHS
    }

    fn keep(&self) -> usize {
        1
    }

    fn descend(
        &mut self,
        starts: Range<usize>,
        leaders: &mut Vec<Scored>,
        run: &Run,
    ) -> Result<()> {
        run.report("growing maps", 0.0);
        let is_fresh =
            (starts.start / Self::BATCH).is_multiple_of(2) && starts.start < 2 * self.fresh;
        let grown = run.try_map(starts.len(), |offset| {
            let index = starts.start + offset;
            let random = &mut random::stream(self.seed, index as u64);
            let mut map = match leaders.first().filter(|_| !is_fresh) {
                Some(best) => self.loosened(&best.map, random),
                None => self.fixed.to_vec(),
            };
            let shaken = if is_fresh { index > 0 } else { index % 2 == 1 };
            self.growth.complete(&mut map, shaken, random, run)?;
            let cost = pairwise_value(self.graphs[0], self.graphs[1], EnergyKind::Distortion, &map);
            Ok(Scored { map, cost })
        })?;
        // A new map wins a tie, so that the search moves on along a plateau.
        leaders.splice(0..0, grown);
        Ok(())
    }

    fn alike(&self, _: &Vec<u32>, _: &Vec<u32>) -> bool {
        true
    }

    fn is_settled(&self, leaders: &[Scored]) -> bool {
        leaders.first().is_some_and(|best| best.cost <= self.floor)
    }
}
