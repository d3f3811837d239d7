//! The race among couplings. Many starts descend between a few cells of each side, the best go on
//! between ever more cells, and the last round is on the nodes.

use super::heat::{Aim, Contender, Heat, Start};
use super::rounds::race;
use crate::assignment::Flow;
use crate::base::{Error, Matrix, Result, Run, random};
use crate::problem::coupling::{Exact, Level, Levels};
use crate::solve::Scored;
use crate::solve::confidence::{DISTINCT, Rivals, SIGNIFICANT};
use crate::solve::frank_wolfe::Coupled;
use crate::solve::tuning::{
    COARSE_GAIN, COPY_COSINE, COUPLING_STARTS, DEAR_ROUNDS, ENTRANTS, FEW_NODES, FINE_GAIN,
    ROUGH_DEARNESS,
};

/// The free flows of the best coupling from `starts` drawn ones and from the `given` maps, and the
/// probability that it is right.
pub fn race_couplings(
    levels: &Levels,
    given: &[Vec<u32>],
    starts: Option<usize>,
    seed: u64,
    run: &Run,
) -> Result<(Vec<Flow>, f64)> {
    let (course, mut rivals) = (Course::new(levels, given, starts, seed)?, Rivals::default());
    let prepare = |round: usize, leaders: &[Scored<Contender>], _: &Run| {
        let mut survivors = leaders;
        if let Some((before, _)) = course.rounds[..round].last() {
            let leads = rivals.note(levels, before, standings(leaders));
            let in_reach = leads.iter().take_while(|&&lead| lead < SIGNIFICANT).count();
            survivors = &leaders[..in_reach.clamp(1, course.survivors(round, &leaders[0]))];
            rivals.drop_after(survivors.len());
        }
        Ok(course.heat(round, survivors))
    };
    let finish = race(course.rounds.len(), prepare, run)?;
    let Some(winner) = finish.leaders.first() else {
        return Err(Error::Stopped(run.stop_reason()));
    };
    let (level, Coupled { flows, vertex }) = (course.rounds[finish.round].0, &winner.map.coupled);
    rivals.note(levels, level, standings(&finish.leaders));
    let is_cut_short = finish.round == 0 && run.check().is_err();
    let tried = if is_cut_short { finish.leaders.len() } else { course.starts };
    let confidence = rivals.confidence(levels, tried, &run.unstoppable())?;
    match std::ptr::eq(level, levels.nodes()) {
        true => Ok((flows.clone(), confidence)),
        false => Ok((levels.nodes().refined(level, vertex), confidence)),
    }
}

/// The rounds, and who enters each.
struct Course<'a> {
    levels: &'a Levels<'a>,
    rounds: Vec<(&'a Level<'a>, Option<&'a Exact<'a>>)>,
    given: &'a [Vec<u32>],
    /// The overlap at which one side would be a copy of the other, if it looks like one.
    copy: Option<Matrix<f32>>,
    starts: usize,
    /// `starts`, as a share of the usual number.
    effort: f64,
    seed: u64,
}

impl<'a> Course<'a> {
    fn new(
        levels: &'a Levels,
        given: &'a [Vec<u32>],
        starts: Option<usize>,
        seed: u64,
    ) -> Result<Self> {
        let mut rounds = Vec::from_iter(levels.all().iter().map(|level| (level, None)));
        if let Some(exact) = &levels.exact {
            // Between few nodes, a step on the factors is no quicker than an exact one.
            if levels.nodes().width() < FEW_NODES || !levels.compress {
                rounds.pop();
            }
            rounds.push((levels.nodes(), Some(exact)));
        }
        let usual = levels.all()[0].width().clamp(COUPLING_STARTS.0, COUPLING_STARTS.1);
        let (starts, copy) = (starts.unwrap_or(usual), as_copies(levels, seed)?);
        Ok(Self { levels, rounds, given, copy, starts, effort: starts as f64 / usual as f64, seed })
    }

    fn is_last(&self, round: usize) -> bool {
        round + 1 == self.rounds.len()
    }

    /// The descents that a round can afford. Each round gets about the same work.
    fn room(&self, round: usize) -> usize {
        let (nodes, cells) = (self.levels.nodes().width(), self.rounds[round].0.width());
        let work = ENTRANTS.0 * (nodes as f64 + ENTRANTS.1) * self.effort;
        let least = if cells < DEAR_ROUNDS.0 { 2 } else { 1 };
        ((work / (cells as f64).powf(ENTRANTS.2)).round() as usize).clamp(least, 4 * self.starts)
    }

    /// How many of the round before may go on to `round`, after this `leader`.
    fn survivors(&self, round: usize, leader: &Scored<Contender>) -> usize {
        // A copy needs a rival on the nodes to show its lead against.
        let needs_rival = self.is_last(round) && self.is_copy(leader);
        let is_cheap = self.rounds[round].0.width() < DEAR_ROUNDS.1;
        self.room(round).div_ceil(2).max(if needs_rival || is_cheap { 2 } else { 1 })
    }

    fn is_copy(&self, leader: &Scored<Contender>) -> bool {
        let is_near = |copy| self.levels.axes.separation(&leader.map.overlap, copy) < DISTINCT;
        self.copy.as_ref().is_some_and(is_near)
    }

    fn heat(&self, round: usize, survivors: &[Scored<Contender>]) -> Heat<'a> {
        let (levels, (level, exact)) = (self.levels, self.rounds[round]);
        let refined = |survivor: &Scored<Contender>| {
            (level.refined(self.rounds[round - 1].0, &survivor.map.coupled.vertex), Aim::Vertex)
        };
        let mut given = Vec::from_iter(survivors.iter().map(refined));
        // A step is worth less the more it costs.
        let nodes =
            levels.nodes().width() as f64 * if levels.compress { 1.0 } else { ROUGH_DEARNESS };
        let fine = (nodes / FINE_GAIN.0).powi(FINE_GAIN.1).min(FINE_GAIN.2);
        let (drawn, least_gain) = match self.is_last(round) {
            true => {
                given.extend(self.latecomers(self.room(round), survivors.first()));
                (self.room(round).saturating_sub(survivors.len()), fine)
            }
            false => (if round == 0 { self.starts } else { 0 }, COARSE_GAIN.max(5.0 * fine)),
        };
        let seed = random::mix(self.seed) ^ round as u64;
        Heat { levels, level, exact, given, drawn, least_gain, seed }
    }

    /// The starts that join the last round.
    fn latecomers(&self, room: usize, leader: Option<&Scored<Contender>>) -> Vec<Start> {
        let (problem, mut starts) = (self.levels.problem, Vec::new());
        for map in self.given {
            starts.extend((room > 1).then(|| (problem.vertex_near(map), Aim::Vertex)));
            starts.push((problem.vertex_near(map), Aim::Flows(problem.along(map))));
        }
        if room > 1 || (starts.is_empty() && leader.is_none()) {
            starts.push((problem.vertex_near(&[]), Aim::Barycentre));
        }
        // Cells are too coarse to tell a copy from its mirror images, so it may have dropped out.
        if let Some(copy) = &self.copy
            && !leader.is_some_and(|leader| self.is_copy(leader))
        {
            starts.push((problem.vertex_near(&[]), Aim::Overlap(copy.clone())));
        }
        starts
    }
}

fn standings(leaders: &[Scored<Contender>]) -> Vec<Scored<Matrix<f32>>> {
    leaders
        .iter()
        .map(|leader| Scored { map: leader.map.overlap.clone(), cost: leader.cost })
        .collect()
}

/// The overlap along the principal axes, if their skews agree as those of copies do.
fn as_copies(levels: &Levels, seed: u64) -> Result<Option<Matrix<f32>>> {
    let (axes, random) = (&levels.axes, &mut random::stream(seed, u64::MAX));
    let oriented = (0..axes.count()).map(|_| {
        let mut signs = axes.random_signs(random);
        (axes.orient(&mut signs), signs)
    });
    let best = oriented.max_by(|x, y| x.0.total_cmp(&y.0));
    best.filter(|best| best.0 > COPY_COSINE).map(|(_, signs)| axes.overlap(&signs)).transpose()
}
