//! Starts for a partial matching. Two pairs of nearby nodes fix a scale, and the other neighbours
//! vote on them by their gaps to both. The seeds with most votes then grow.

use super::inliers::Inliers;
use super::tuning::{
    BASELINES, GROWTH_STEPS, NEIGHBOURS, SEED_TOLERANCE, SEEDS_AMONG_LISTS, SEEDS_PER_ANCHOR,
    SEEDS_PER_BATCH, STRETCH, SURROUNDINGS, SURVIVORS,
};
use crate::base::{Order, Result, Run};
use crate::problem::partial::{Calibration, Neighbourhood, Neighbourhoods, Pair, PairScore};

type Gaps = [f32; NEIGHBOURS];

/// The gap of a neighbour that is missing, in radii. It agrees with nothing.
const MISSING: f32 = 1e9;

/// How seeds are looked for.
#[derive(Clone, Copy)]
pub struct Seeding<'a> {
    /// The energy.
    pub score: PairScore<'a>,
    /// Of the source and of the target.
    pub neighbourhoods: [&'a Neighbourhoods<'a>; 2],
    /// The scale, if it is known.
    pub scale: Option<f64>,
    /// No tolerance is above this.
    pub widest: f64,
}

/// Two anchors and their votes.
#[derive(Clone, Copy)]
struct Seed {
    first: Pair,
    /// The ranks of the second anchors among the first ones' neighbours.
    second: [usize; 2],
    /// A radius of the target's neighbourhood, in radii of the source's.
    stretch: f32,
    votes: f32,
}

/// The source's side of the seeds of one anchor.
struct Anchor<'a> {
    around: &'a Neighbourhood,
    /// The gaps to the neighbours from the anchor, and then from each that may be the second.
    gaps: Vec<Gaps>,
    /// In radii.
    tolerance: f32,
    /// 1 for the neighbours that have a list of targets, else 0.
    unless_listed: Gaps,
    /// The targets in those lists, in order, each with the rank of its neighbour.
    listed: Vec<(u32, usize)>,
}

impl Seeding<'_> {
    /// The most promising local matchings around the source nodes `anchors`, best first.
    pub fn proposals(
        &self,
        anchors: &[u32],
        admits: &(dyn Fn(&Inliers) -> bool + Sync),
        run: &Run,
    ) -> Result<Vec<Inliers>> {
        let seeds = run.try_map(anchors.len(), |at| self.seeds(&self.anchor(anchors[at]), run))?;
        let mut seeds = seeds.concat();
        seeds.sort_falling(|x| x.votes);
        let is_listed = !self.score.allowed.allows_most();
        seeds.truncate(if is_listed { SEEDS_AMONG_LISTS } else { SEEDS_PER_BATCH });

        let enter =
            |seed: &Seed| (seed.first[0], self.inliers(&self.anchor(seed.first[0]), seed), 0.0);
        let mut growing: Vec<(u32, Inliers, f64)> = seeds.iter().map(enter).collect();
        for surroundings in SURROUNDINGS {
            run.try_for_each(&mut growing, |_, (anchor, inliers, energy)| {
                let nodes = self.neighbourhoods[0].nearest(*anchor, surroundings - 1);
                for _ in 0..GROWTH_STEPS {
                    inliers.grow(&self.score, &nodes, run)?;
                    if self.scale.is_none() {
                        inliers.refit_scale(&self.score);
                    }
                }
                self.score.energy(&inliers.pairs, inliers.calibration, run).map(|own| *energy = own)
            })?;
            growing.sort_rising(|x| x.2);
            // Seeds that agree all survive, since their number tells the search when to end.
            let admitted = growing.into_iter().filter(|seed| admits(&seed.1));
            growing = admitted.take(if is_listed { SURVIVORS / 2 } else { SURVIVORS }).collect();
        }
        Ok(growing.into_iter().map(|seed| seed.1).collect())
    }

    fn anchor(&self, i: u32) -> Anchor<'_> {
        let around = self.neighbourhoods[0].around(i);
        let gaps_from = |&k: &u32| {
            let mut gaps = [MISSING; NEIGHBOURS];
            around.gaps_from(self.score.source, k, &mut gaps);
            gaps
        };
        let gaps = around.nodes.iter().take(1 + BASELINES.end).map(gaps_from).collect();
        // A crowded target makes votes by chance commoner.
        let crowding = self.neighbourhoods[1].size as f64 / NEIGHBOURS as f64;
        let tolerance = (SEED_TOLERANCE / crowding.sqrt()).min(self.widest / around.radius) as f32;
        let (mut unless_listed, mut listed) = ([1.0; NEIGHBOURS], Vec::new());
        for (p, &k) in around.neighbours().iter().enumerate() {
            let list = self.score.allowed.list(k);
            unless_listed[p] = f32::from(list.is_some());
            listed.extend(list.unwrap_or_default().iter().map(|&l| (l, p)));
        }
        listed.sort_unstable();
        Anchor { around, gaps, tolerance, unless_listed, listed }
    }

    fn seeds(&self, anchor: &Anchor, run: &Run) -> Result<Vec<Seed>> {
        let (i, mut seeds) = (anchor.around.nodes[0], Vec::new());
        for (step, (j, _)) in self.score.allowed.targets(i).enumerate() {
            run.check_at(step)?;
            seeds.extend(self.best_seed(anchor, self.neighbourhoods[1].around(j)));
        }
        seeds.sort_falling(|x| x.votes);
        seeds.truncate(SEEDS_PER_ANCHOR);
        Ok(seeds)
    }

    /// For each neighbour of the target, 0 for the source's neighbours that may take it, else 1.
    fn barred(anchor: &Anchor, target: &Neighbourhood) -> Vec<Gaps> {
        let of_target = |&l: &u32| {
            let mut barred = anchor.unless_listed;
            let first = anchor.listed.partition_point(|listed| listed.0 < l);
            let takers = anchor.listed[first..].iter().take_while(|listed| listed.0 == l);
            takers.for_each(|&(_, p)| barred[p] = 0.0);
            barred
        };
        target.neighbours().iter().map(of_target).collect()
    }

    fn best_seed(&self, anchor: &Anchor, target: &Neighbourhood) -> Option<Seed> {
        let source = anchor.around;
        if !(source.radius.is_normal() && target.radius.is_normal()) {
            return None;
        }
        let barred = Self::barred(anchor, target);
        let known = self.scale.map(|scale| (target.radius / scale / source.radius) as f32);
        let ranks =
            if source.gaps.len() < BASELINES.end { 0..source.gaps.len() } else { BASELINES };
        // That of a seed whose baselines have these lengths, if it is plausible.
        let stretch_of = |here: f32, there: f32| match known {
            Some(known) => ((here - known * there).abs() < anchor.tolerance).then_some(known),
            None => Some(here / there).filter(|&stretch| stretch.max(stretch.recip()) < STRETCH),
        };
        let first = [source.nodes[0], target.nodes[0]];
        let (mut best, mut between) = (None::<Seed>, vec![0.0; target.gaps.len()]);
        for (q, &l) in target.neighbours().iter().enumerate() {
            let mut measured = false;
            for p in ranks.clone().filter(|&p| barred[q][p] == 0.0) {
                let Some(stretch) = stretch_of(source.gaps[p], target.gaps[q]) else { continue };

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
    fn inliers(&self, anchor: &Anchor, seed: &Seed) -> Inliers {
        let (source, target) = (anchor.around, self.neighbourhoods[1].around(seed.first[1]));
        let mut between = vec![0.0; target.gaps.len()];
        target.gaps_from(self.score.target, target.neighbours()[seed.second[1]], &mut between);
        let barred = Self::barred(anchor, target);
        let mut voters = vec![(-1.0, seed.first)];
        for (q, &l) in target.neighbours().iter().enumerate() {
            let misfits = misfits(anchor, seed, [target.gaps[q], between[q]]);
            let ranked = source.neighbours().iter().zip(misfits).zip(barred[q]);
            let votes = ranked.map(|((&k, misfit), barred)| (misfit + barred, [k, l]));
            voters.extend(votes.filter(|vote| vote.0 < 1.0));
        }
        voters.sort_rising(|x| x.0);
        let mut pairs: Vec<Pair> = Vec::new();
        for (_, [k, l]) in voters {
            if pairs.iter().all(|&[i, j]| i != k && j != l) {
                pairs.push([k, l]);
            }
        }
        let fitted = target.radius / source.radius / f64::from(seed.stretch);
        let tolerance = f64::from(anchor.tolerance * seed.stretch.min(1.0)) * source.radius;
        Inliers {
            pairs,
            calibration: Calibration { scale: self.scale.unwrap_or(fitted), tolerance },
        }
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
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl",
    "x86_64+avx2+fma"
))]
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
