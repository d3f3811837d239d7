//! Starts for a partial matching. Two pairs of nearby nodes fix a scale, and the other neighbours
//! vote on them by their gaps to both. The seeds with most votes then race as they grow.

use super::neighbourhood::{NEIGHBOURS, Neighbourhood, Neighbourhoods};
use super::trial::Trial;
use crate::base::{Result, Run};
use crate::energy::{Gauge, PairScore};

type Gaps = [f32; NEIGHBOURS];

/// The tolerance in radii of a neighbourhood. Then a chance partner is found for one node in six.
const TOLERANCE: f64 = 0.1;
/// The most by which short lists of candidates, which make chance rarer, widen the tolerance.
const MOST_WIDENING: f64 = 2.5;
/// The neighbours, by rank, that are tried as second anchors if any target may be theirs. Nearer
/// ones give a poor scale, and farther ones are often outside the target's neighbourhood.
const BASELINES: std::ops::Range<usize> = 2..10;
/// The gap of a neighbour that is missing, in radii. It agrees with nothing.
const MISSING: f32 = 1e9;
/// Seeds kept for one anchor, and for a whole batch of anchors.
const SEEDS_PER_ANCHOR: usize = 6;
const SEEDS: usize = 64;
/// Each round of the race: the nodes around the anchor, the steps, and the survivors.
const ROUNDS: [(usize, usize, usize); 2] = [(28, 2, 16), (64, 2, 16)];

/// How seeds are looked for.
#[derive(Clone, Copy)]
pub struct Seeding<'a> {
    /// The energy.
    pub score: PairScore<'a>,
    /// Of the source and of the target.
    pub neighbourhoods: &'a [Neighbourhoods<'a>; 2],
    /// The scale, if it is known.
    pub scale: Option<f64>,
    /// The scale if both sides cover the same thing. It breaks ties, as on a lattice.
    pub overall_scale: f64,
    /// No tolerance is above this.
    pub widest: f64,
    /// Multiplies the tolerance, and the ratio of densities that is believed. At least 1.
    pub looseness: f64,
}

/// Two anchors and their votes.
#[derive(Clone, Copy)]
struct Seed {
    first: [u32; 2],
    /// The ranks of the second anchors among the first ones' neighbours.
    second: [usize; 2],
    /// A radius of the target's neighbourhood, in radii of the source's.
    stretch: f32,
    votes: f32,
}

/// The source's side of the seeds of one anchor.
struct Anchor<'a> {
    around: &'a Neighbourhood,
    /// The gaps to the neighbours from the anchor, and then from each of them.
    gaps: Vec<Gaps>,
    /// In radii.
    tolerance: f32,
}

impl Seeding<'_> {
    /// The most promising local matchings around the source nodes `anchors`, best first.
    pub fn trials(
        &self,
        anchors: &[u32],
        admits: &dyn Fn(&Trial) -> bool,
        run: &Run,
    ) -> Result<Vec<Trial>> {
        let sparsity = self.score.target.size() as f64 / self.score.allowed.choices();
        let sparsity = sparsity / self.neighbourhoods[1].crowding();
        let tolerance = TOLERANCE * self.looseness * sparsity.sqrt().min(MOST_WIDENING);
        let seeds =
            run.try_map(anchors.len(), |at| self.seeds(&self.anchor(anchors[at], tolerance), run))?;
        let mut seeds = seeds.concat();
        seeds.sort_by(|x, y| y.votes.total_cmp(&x.votes));
        let racer = |seed: &Seed| {
            let anchor = self.anchor(seed.first[0], tolerance);
            (anchor.around, self.trial(&anchor, seed), 0.0)
        };
        let mut racers: Vec<_> = seeds.iter().take(SEEDS).map(racer).collect();
        for (nodes, steps, survivors) in ROUNDS {
            run.try_for_each(&mut racers, |_, (around, trial, energy)| {
                for _ in 0..steps {
                    trial.grow(&self.score, &around.nodes[..nodes.min(around.nodes.len())], run)?;
                    if self.scale.is_none() {
                        trial.refit_scale(&self.score);
                    }
                }
                self.score.energy(&trial.pairs, trial.gauge, run).map(|value| *energy = value)
            })?;
            racers.sort_by(|x, y| x.2.total_cmp(&y.2));
            racers = racers.into_iter().filter(|x| admits(&x.1)).take(survivors).collect();
        }
        Ok(racers.into_iter().map(|racer| racer.1).collect())
    }

    fn anchor(&self, i: u32, tolerance: f64) -> Anchor<'_> {
        let around = self.neighbourhoods[0].around(i);
        let gaps_from = |&k: &u32| {
            let mut gaps = [MISSING; NEIGHBOURS];
            around.gaps_from(self.score.source, k, &mut gaps);
            gaps
        };
        let gaps = around.nodes[..=around.gaps.len()].iter().map(gaps_from).collect();
        let tolerance = tolerance.min(self.looseness * self.widest / around.radius) as f32;
        Anchor { around, gaps, tolerance }
    }

    fn seeds(&self, anchor: &Anchor, run: &Run) -> Result<Vec<Seed>> {
        let (i, mut seeds) = (anchor.around.nodes[0], Vec::new());
        for (step, (j, cost)) in self.score.allowed.targets(i).enumerate() {
            run.check_at(step)?;
            let around = self.neighbourhoods[1].around(j);
            let Some(mut seed) = self.best_seed(anchor, around) else { continue };
            let remoteness = around.remoteness / self.overall_scale / anchor.around.remoteness;
            seed.votes -= (0.5 * cost.clamp(-4.0, 4.0) + (remoteness - 1.0).abs().min(0.1)) as f32;
            seeds.push(seed);
        }
        seeds.sort_by(|x, y| y.votes.total_cmp(&x.votes));
        seeds.truncate(SEEDS_PER_ANCHOR);
        Ok(seeds)
    }

    /// For each neighbour of the target, 0 for the source's neighbours that may take it, else 1.
    fn barred(&self, source: &Neighbourhood, target: &Neighbourhood) -> Vec<Gaps> {
        let (targets, mut unless_listed) = (target.neighbours(), [1.0; NEIGHBOURS]);
        let lists = source.neighbours().iter().map(|&k| self.score.allowed.list(k)).enumerate();
        lists.clone().for_each(|(p, list)| unless_listed[p] = f32::from(list.is_some()));
        let mut barred = vec![unless_listed; targets.len()];
        for (p, list) in lists {
            for l in list.unwrap_or_default().iter().filter(|l| targets.contains(l)) {
                barred[targets.iter().take_while(|&other| other != l).count()][p] = 0.0;
            }
        }
        barred
    }

    fn best_seed(&self, anchor: &Anchor, target: &Neighbourhood) -> Option<Seed> {
        let source = anchor.around;
        if !(source.radius.is_normal() && target.radius.is_normal()) {
            return None;
        }
        let barred = self.barred(source, target);
        let known = self.scale.map(|scale| (target.radius / scale / source.radius) as f32);
        // Where there are few pairs to try, all are tried.
        let few = self.score.allowed.choices() < NEIGHBOURS as f64;
        let ranks =
            if few || source.gaps.len() < BASELINES.end { 0..source.gaps.len() } else { BASELINES };
        let ratio = if few { 4.0 } else { 1.4 * self.looseness as f32 };
        let first = [source.nodes[0], target.nodes[0]];
        let (mut best, mut between) = (None::<Seed>, vec![0.0; target.gaps.len()]);
        for (q, &l) in target.neighbours().iter().enumerate() {
            let mut measured = false;
            for p in ranks.clone().filter(|&p| barred[q][p] == 0.0) {
                let stretch = known.unwrap_or(source.gaps[p] / target.gaps[q]);
                let plausible = match known {
                    Some(_) => (source.gaps[p] - stretch * target.gaps[q]).abs() < anchor.tolerance,
                    None => stretch < ratio && stretch * ratio > 1.0,
                };
                if !plausible {
                    continue;
                }
                if !std::mem::replace(&mut measured, true) {
                    target.gaps_from(self.score.target, l, &mut between);
                }
                let mut seed = Seed { first, second: [p, q], stretch, votes: 0.0 };
                seed.votes = votes(anchor, [&target.gaps, &between], &barred, &seed);
                best = best.filter(|best| best.votes >= seed.votes).or(Some(seed));
            }
        }
        best
    }

    /// The anchors of `seed` and the pairs that voted for them.
    fn trial(&self, anchor: &Anchor, seed: &Seed) -> Trial {
        let (source, target) = (anchor.around, self.neighbourhoods[1].around(seed.first[1]));
        let mut between = vec![0.0; target.gaps.len()];
        target.gaps_from(self.score.target, target.neighbours()[seed.second[1]], &mut between);
        let barred = self.barred(source, target);
        let mut voters = vec![(-1.0, seed.first)];
        for (q, &l) in target.neighbours().iter().enumerate() {
            let misfits = misfits(anchor, seed, [target.gaps[q], between[q]]);
            let ranked = source.neighbours().iter().zip(misfits).zip(barred[q]);
            let votes = ranked.map(|((&k, misfit), barred)| (misfit + barred, [k, l]));
            voters.extend(votes.filter(|vote| vote.0 < 1.0));
        }
        voters.sort_by(|x, y| x.0.total_cmp(&y.0));
        let mut pairs: Vec<[u32; 2]> = Vec::new();
        for (_, [k, l]) in voters {
            if pairs.iter().all(|&[i, j]| i != k && j != l) {
                pairs.push([k, l]);
            }
        }
        let fitted = target.radius / source.radius / f64::from(seed.stretch);
        let tolerance = f64::from(anchor.tolerance * seed.stretch.min(1.0)) * source.radius;
        Trial { pairs, gauge: Gauge { scale: self.scale.unwrap_or(fitted), tolerance } }
    }
}

/// How badly a target with these `gaps` to both anchors fits each neighbour of the source.
#[inline(always)]
fn misfits(anchor: &Anchor, seed: &Seed, gaps: [f32; 2]) -> Gaps {
    // A target that is denser than the source must not collect more chance votes.
    let weight = (anchor.tolerance * seed.stretch.min(1.0)).powi(2).recip();
    let (to_first, to_second) = (&anchor.gaps[0], &anchor.gaps[1 + seed.second[0]]);
    let mut misfits = [0.0; NEIGHBOURS];
    for p in 0..NEIGHBOURS {
        let first = to_first[p] - seed.stretch * gaps[0];
        let second = to_second[p] - seed.stretch * gaps[1];
        misfits[p] = weight * (first * first + second * second);
    }
    misfits
}

/// Each neighbour of the source gives up to one vote, by how well its best partner fits.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn votes(anchor: &Anchor, gaps: [&[f32]; 2], barred: &[Gaps], seed: &Seed) -> f32 {
    let mut least = [1.0; NEIGHBOURS];
    for ((&first, &second), barred) in gaps[0].iter().zip(gaps[1]).zip(barred) {
        let misfits = misfits(anchor, seed, [first, second]);
        for p in 0..NEIGHBOURS {
            let misfit = misfits[p] + barred[p];
            least[p] = if misfit < least[p] { misfit } else { least[p] };
        }
    }
    NEIGHBOURS as f32 - least.iter().sum::<f32>()
}
