//! The race of motions between two samplings: sets of candidates that agree give the starts, and
//! each round refines the best on more points.

use std::ops::Range;

use rand::seq::SliceRandom;

use super::contact::{Contact, Samplings};
use super::descriptors::candidates;
use super::tuning::{AGREEMENT, ANCHORS, GROWTH, REFINEMENTS, SAME_POSE, SURVIVORS, VOTE_REACH};
use crate::base::{Result, Run, random};
use crate::geometry::{Point, spread_sample};
use crate::points::starts::{Correspondences, Tolerances};
use crate::problem::partial::Pair;
use crate::registration::Motion;
use crate::solve::Scored;
use crate::solve::race::{Round, race};

/// A motion from the source's sampling to the target's.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub motion: Motion,
    /// The candidates that it brings together.
    pub votes: f64,
    pub contact: Contact,
}

/// Which motions are looked for.
#[derive(Clone, Copy)]
pub struct Freedom<'a> {
    /// Whether the target's sampling may be somewhat larger or smaller.
    pub may_grow: bool,
    /// Whether a motion may be a reflection in space.
    pub may_reflect: bool,
    /// What the motion's merit loses: infinite if it is ruled out.
    pub handicap: &'a (dyn Fn(&Motion) -> f64 + Sync),
    pub seed: u64,
}

/// What all rounds share.
struct PoseField<'a> {
    samplings: Samplings<'a>,
    freedom: Freedom<'a>,
    /// In random order.
    candidates: Vec<Pair>,
    columns: Correspondences,
    /// Points of the source by which two motions are compared.
    marks: Vec<Point>,
}

struct PoseRound<'a> {
    field: &'a PoseField<'a>,
    round: usize,
    survivors: Vec<Pose>,
}

/// The distinct poses, best first. Their cost is minus their merit, which is in natural logarithms.
pub fn poses(samplings: Samplings, freedom: Freedom, run: &Run) -> Result<Vec<Scored<Pose>>> {
    let [source, target] = samplings.0;
    run.report("describing", 0.0);
    let mut candidates = candidates(samplings.0, &run.quiet())?;
    candidates.shuffle(&mut random::stream(freedom.seed, 0));
    let mut columns = Correspondences::default();
    for [i, j] in candidates.iter().map(|pair| pair.map(|point| point as usize)) {
        columns.push([source.points[i], target.points[j]], Some([source.axes[i], target.axes[j]]));
    }
    let field = PoseField {
        samplings,
        freedom,
        candidates,
        columns,
        marks: spread_sample(&source.points, 16),
    };
    let prepare = |round: usize, survivors: &[Scored<Pose>], _: &Run| {
        Ok(PoseRound { field: &field, round, survivors: survivors.iter().map(|x| x.map).collect() })
    };
    let standings = race(SURVIVORS.len(), prepare, &run.part(0.4, 1.0))?;
    Ok(standings.leaders)
}

impl PoseField<'_> {
    fn ends(&self, at: u32) -> [Point; 2] {
        let ([source, target], [i, j]) = (self.samplings.0, self.candidates[at as usize]);
        [source.points[i as usize], target.points[j as usize]]
    }

    /// The motion of the candidates that agree around `anchor`.
    fn start(&self, anchor: usize) -> Option<Scored<Pose>> {
        let scale = if self.freedom.may_grow { self.columns.likeliest_scale(anchor) } else { 1.0 };
        let agreement = Tolerances { scale, distance: AGREEMENT.0, cosine: AGREEMENT.1 };
        let set = self.columns.set_around(anchor, agreement);
        if set.len() < 3 || !GROWTH.contains(&scale) {
            return None;
        }
        let pairs = set.iter().map(|&at| (self.ends(at), 1.0));
        let handedness = (!self.freedom.may_reflect).then_some(false);
        let motion = Motion::fitted_by_weight(pairs, scale.into(), handedness);
        let votes = self.columns.votes(&motion, VOTE_REACH).into();
        self.scored(Pose { motion, votes, contact: Contact::default() }, votes.ln())
    }

    fn scored(&self, pose: Pose, merit: f64) -> Option<Scored<Pose>> {
        let cost = (self.freedom.handicap)(&pose.motion) - merit;
        cost.is_finite().then_some(Scored { map: pose, cost })
    }

    fn refined(&self, pose: &Pose, (probes, heights): (usize, &[f64])) -> Option<Scored<Pose>> {
        let motion = self.samplings.refine(pose.motion, probes, heights, self.freedom.may_grow);
        let votes = self.columns.votes(&motion, VOTE_REACH).into();
        let pose = Pose { motion, votes, contact: self.samplings.contact(&motion, probes) };
        self.scored(pose, pose.merit())
    }
}

impl Pose {
    /// Overlap alone would favour floor on floor and wall on wall.
    fn merit(&self) -> f64 {
        let contact = &self.contact;
        (self.votes + 3.0).ln() + 0.5 * (contact.grip + 1.0).ln() + 2.0 * contact.clearance().ln()
    }
}

impl Round for PoseRound<'_> {
    type Map = Pose;

    fn starts(&self) -> usize {
        if self.round == 0 {
            self.field.candidates.len().min(ANCHORS)
        } else {
            self.survivors.len()
        }
    }

    fn keep(&self) -> usize {
        SURVIVORS[self.round]
    }

    fn descend(
        &mut self,
        starts: Range<usize>,
        leaders: &mut Vec<Scored<Pose>>,
        run: &Run,
    ) -> Result<()> {
        run.report("aligning", 0.0);
        let reach = |at: usize| match self.round {
            0 => self.field.start(at),
            round => self.field.refined(&self.survivors[at], REFINEMENTS[round - 1]),
        };
        leaders.extend(
            run.try_map(starts.len(), |at| Ok(reach(starts.start + at)))?.into_iter().flatten(),
        );
        Ok(())
    }

    fn alike(&self, better: &Pose, worse: &Pose) -> bool {
        let gap = |mark: &Point| (better.motion.apply(mark) - worse.motion.apply(mark)).norm();
        self.field.marks.iter().map(gap).sum::<f64>() < SAME_POSE * self.field.marks.len() as f64
    }
}
