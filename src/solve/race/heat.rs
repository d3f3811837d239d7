//! One round of the race among couplings, and its starts.

use std::ops::Range;

use rand::RngExt;
use rand::seq::{IndexedRandom, index};

use super::rounds::Round;
use crate::assignment::{Flow, PairCosts, transport};
use crate::base::random::{self, Random};
use crate::base::{Matrix, Order, Result, Run};
use crate::problem::coupling::{Exact, Level, Levels};
use crate::solve::Scored;
use crate::solve::frank_wolfe::{Coupled, descend_coupling};
use crate::solve::tuning::{ANCHOR_PAIRS, SAME_OVERLAP, SHAKEN};

/// A coupling that a descent has reached.
#[derive(Clone)]
pub struct Contender {
    pub coupled: Coupled,
    pub overlap: Matrix<f32>,
}

/// Where a descent takes its first gradient.
#[derive(Clone)]
pub enum Aim {
    Vertex,
    /// At flows that need not be a coupling.
    Flows(Vec<Flow>),
    Overlap(Matrix<f32>),
    /// Only on the nodes.
    Barycentre,
}

/// A vertex for the first transport step to begin from, and what that step aims at.
pub type Start = (Vec<Flow>, Aim);

pub struct Heat<'a> {
    pub levels: &'a Levels<'a>,
    pub level: &'a Level<'a>,
    /// In place of the level's own gradient.
    pub exact: Option<&'a Exact<'a>>,
    pub given: Vec<Start>,
    /// The starts that it draws after those: afresh if there are none, or else from its leaders.
    pub drawn: usize,
    /// A step that gains less than this share of the energy is the last.
    pub least_gain: f64,
    pub seed: u64,
}

impl Heat<'_> {
    /// The barycentre, and then in turn a few random pairs as in the paper, the principal axes in
    /// random directions, and those in directions that suit their skew.
    fn fresh(&self, number: usize, random: &mut Random) -> Result<Start> {
        let axes = &self.levels.axes;
        let mut signs = axes.random_signs(random);
        let aim = match number % 3 {
            _ if number == 0 => Aim::Overlap(axes.overlap(&[])?),
            0 => Aim::Flows(self.sharing(self.anchors(ANCHOR_PAIRS, random))),
            kind => {
                if kind == 1 {
                    axes.orient(&mut signs);
                }
                Aim::Overlap(axes.overlap(&signs)?)
            }
        };
        Ok((self.level.any_vertex(), aim))
    }

    /// A random sample of a leader's pairs, and one that is new. Its gradient is that leader's with
    /// noise, of any strength.
    fn shaken(&self, leader: &[Flow], random: &mut Random) -> Start {
        let most = (SHAKEN.1 * leader.len() as f64).max(1.0);
        let least = (SHAKEN.0 * leader.len() as f64).max(1.0);
        let count = least * (most / least).powf(random.random());
        let mut pairs = self.anchors(1, random);
        pairs.extend(self.level.in_order(leader).sample(random, count as usize));
        (leader.to_vec(), Aim::Flows(self.sharing(pairs)))
    }

    fn anchors(&self, count: usize, random: &mut Random) -> Vec<Flow> {
        let cells = [self.level.cells(0), self.level.cells(1)];
        let count = count.min(cells[0].len()).min(cells[1].len());
        let [sources, targets] = cells.map(|cells| index::sample(random, cells.len(), count));
        let mass =
            self.levels.problem.marginals.moved() / cells[0].len().max(cells[1].len()) as f64;
        let flow = |(i, j): (usize, usize)| Flow { source: cells[0][i], target: cells[1][j], mass };
        sources.into_iter().zip(targets).map(flow).collect()
    }

    fn sharing(&self, flows: Vec<Flow>) -> Vec<Flow> {
        self.levels.problem.marginals.inflated(flows)
    }

    fn run(
        &self,
        (mut vertex, aim): Start,
        reached: &mut Option<Scored<Coupled>>,
        run: &Run,
    ) -> Result<()> {
        let (mut low_rank, mut exact) = (self.level.gradient(), self.exact.map(Exact::gradient));
        let mut prices = vec![0.0; self.level.size(1) + 1];
        let mut step =
            |costs: &dyn PairCosts| transport(costs, &mut vertex, &mut prices, 1, run).map(drop);
        let gradient = exact.as_deref_mut().unwrap_or(&mut low_rank);
        match aim {
            Aim::Vertex => {}
            Aim::Flows(flows) => gradient.move_to(&flows, run).and_then(|_| step(gradient))?,
            Aim::Overlap(overlap) => step(&self.levels.gradient_at(self.level, overlap, run)?)?,
            Aim::Barycentre => step(&self.levels.barycentre_gradient(run)?)?,
        }
        descend_coupling(gradient, (vertex, prices), self.least_gain, reached, run)
    }
}

impl Round for Heat<'_> {
    type Map = Contender;

    const BATCH: usize = 32;

    fn starts(&self) -> usize {
        self.given.len() + self.drawn
    }

    fn keep(&self) -> usize {
        Self::BATCH
    }

    fn descend(
        &mut self,
        starts: Range<usize>,
        leaders: &mut Vec<Scored<Contender>>,
        run: &Run,
    ) -> Result<()> {
        // The given starts come first, so that the others can be drawn from what they reach.
        let split = self.given.len().clamp(starts.start, starts.end);
        for numbers in [starts.start..split, split..starts.end] {
            let mut reached = vec![None; numbers.len()];
            let outcome = run.try_for_each(&mut reached, |at, reached| {
                let number = numbers.start + at;
                run.report(
                    "racing couplings",
                    (number - starts.start) as f64 / starts.len() as f64,
                );
                let random = &mut random::stream(self.seed, number as u64);
                let start = match self.given.get(number) {
                    Some(start) => start.clone(),
                    None if self.given.is_empty() => self.fresh(number, random)?,
                    None => self.shaken(&leaders[0].map.coupled.vertex, random),
                };
                self.run(start, reached, run)
            });
            for Scored { map: coupled, cost } in reached.into_iter().flatten() {
                let overlap = self.level.overlap(&coupled.flows, &run.unstoppable())?;
                leaders.push(Scored { map: Contender { coupled, overlap }, cost });
            }
            leaders.sort_rising(|x| x.cost);
            outcome?;
        }
        Ok(())
    }

    fn alike(&self, better: &Contender, worse: &Contender) -> bool {
        self.levels.axes.separation(&better.overlap, &worse.overlap) < SAME_OVERLAP
    }
}
