//! Keypoints on two different objects of one kind, such as two cars. No model fits them closely,
//! so the edges between neighbours are matched by their directions and lengths, at the best turn.

mod edge_score;
mod graph;
mod tuning;

use std::ops::Range;

use self::edge_score::{EdgeScore, own_earnings};
use self::graph::NeighbourGraph;
use self::tuning::{
    CHANCE, CLOSE, LEAST_ODDS, LEAST_PAIR_ODDS, MATCH_ODDS, NOISE, PAIR_ODDS, POINTS, RESTARTS,
    ROUNDS, SURVIVORS, SWEEPS, TEMPERATURES, TURNS, VOTE_WIDTH,
};
use super::scene::Scene;
use crate::base::{Matrix, Result, Run, random};
use crate::options::{Mirror, Model};
use crate::problem::partial::Pair;
use crate::registration::Found;
use crate::solve::partial::Hypothesis;
use crate::solve::race::{Round, race};
use crate::solve::{Scored, beyond_chance, weigh_signs};

/// A permutation of the graphs' nodes, and the turn that suits it.
#[derive(Clone)]
struct TurnedMap {
    map: Vec<usize>,
    turn: f32,
}

/// The peak of [`as_lookalikes`] on one thread, for this many points.
pub fn lookalike_bytes(n: usize, m: usize) -> f64 {
    if POINTS.contains(&n) && POINTS.contains(&m) { 1200.0 * n.max(m).pow(2) as f64 } else { 0.0 }
}

/// The `hypotheses` of the models or, if those are weak and the points look alike, that match.
pub fn as_lookalikes(scene: &Scene, hypotheses: Vec<Found>, run: &Run) -> Result<Vec<Found>> {
    let ((n, m), best) = (scene.score.shape(), &hypotheses[0]);
    let applies = scene.rules.dimension() == 2
        && scene.clouds.iter().all(|cloud| POINTS.contains(&cloud.len()) && cloud.rank == 2)
        && scene.score.allowed.allows_most()
        && scene.rules.model.is_none_or(|model| model == Model::Smooth)
        && scene.survey.tolerance.is_none();
    if !applies || is_clear(best, n.min(m)) {
        return Ok(hypotheses);
    }
    let mirrored = scene.rules.limits.mirror == Mirror::Require;
    let graphs = [0, 1].map(|side| {
        NeighbourGraph::new(&scene.clouds[side].places, n.max(m), mirrored && side == 0)
    });
    let pair = Lookalikes {
        scene,
        graphs: graphs.each_ref(),
        own: own_earnings(scene.score.allowed, (n, m))?,
    };
    let prepare = |round: usize, earlier: &[Scored<TurnedMap>], _: &Run| {
        Ok(TurnRound { pair: &pair, round, earlier: earlier.to_vec() })
    };
    let run = run.fitting(0.0, lookalike_bytes(n, m));
    let ranked = race(1 + ROUNDS, prepare, &run)?.leaders;
    let alike = pair.hypothesis(&ranked, &run.unstoppable())?;
    let bar = if best.evidence > 0.0 { 0.0 } else { LEAST_ODDS };
    let Some(mut alike) = alike.filter(|alike| alike.evidence > bar) else { return Ok(hypotheses) };
    if alike.covers(&best.inliers.pairs) {
        alike.evidence = alike.evidence.max(best.evidence);
    }
    Ok(vec![alike])
}

/// Whether a model's hypothesis, among at most `most` pairs, needs no second opinion.
fn is_clear(found: &Found, most: usize) -> bool {
    let is_close = found.fitted.noise * (most as f64).sqrt() < CLOSE;
    let is_plain = found.fitted.model <= Model::Similarity;
    let is_whole = found.inliers.pairs.len() == most;
    match found.is_significant() {
        true => is_close || is_whole || is_plain,
        false => found.evidence > 0.0 && is_plain && 5 * found.inliers.pairs.len() > 4 * most,
    }
}

/// What all rounds share.
struct Lookalikes<'a> {
    scene: &'a Scene<'a>,
    graphs: [&'a NeighbourGraph; 2],
    own: Matrix<f32>,
}

impl Lookalikes<'_> {
    fn pairs(&self, map: &[usize]) -> Vec<Pair> {
        let (n, m) = self.scene.score.shape();
        let pairs = (0..n).filter(|&i| map[i] < m).map(|i| [i as u32, map[i] as u32]);
        self.scene.score.allowed.repair(pairs)
    }

    /// The best of the `ranked` maps, with how sure it and each of its pairs are.
    fn hypothesis(&self, ranked: &[Scored<TurnedMap>], run: &Run) -> Result<Option<Found>> {
        let Some(best) = ranked.first().filter(|best| best.cost < 0.0) else { return Ok(None) };
        let (TurnedMap { map, turn }, [source, target]) = (&best.map, self.graphs);
        let score = EdgeScore::new(self.graphs, &self.own, *turn)?;

        let vote = |other: &Scored<TurnedMap>| (-shortfall(other, best) / VOTE_WIDTH).exp();
        let log_odds = |&[i, j]: &Pair| {
            let (i, j) = (i as usize, j as usize);
            let fit = score.support(map, i) / (source.strength(i) * target.strength(j)).sqrt();
            let backing: f64 = ranked.iter().filter(|other| other.map.map[i] == j).map(vote).sum();
            let agreement = backing / ranked.iter().map(vote).sum::<f64>();
            weigh_signs([1.0, fit.max(0.0).into(), agreement], PAIR_ODDS)
        };
        let kept = self.pairs(map).into_iter().filter(|pair| log_odds(pair) > LEAST_PAIR_ODDS);
        let inliers = self.scene.survey.calibrated(&self.scene.score, kept.collect());
        let confidence = inliers.pairs.iter().map(|pair| beyond_chance(log_odds(pair))).collect();

        let evidence = self.evidence(&score, ranked);
        let hypothesis = Hypothesis { inliers, confidence, evidence, starts: 1, fitted: () };
        self.scene.bent(hypothesis, run).map(Some)
    }

    /// The log odds that the first of the `ranked` maps, whose `score` this is, is right.
    fn evidence(&self, score: &EdgeScore, ranked: &[Scored<TurnedMap>]) -> f64 {
        let (map, [source, target]) = (&ranked[0].map.map, self.graphs);
        let total =
            |of_node: &dyn Fn(usize) -> f32| f64::from((0..map.len()).map(of_node).sum::<f32>());
        let strengths = total(&|i| source.strength(i)) * total(&|j| target.strength(j));
        let fit = total(&|i| score.support(map, i)) / strengths.sqrt();
        let by_chance = CHANCE.0 - CHANCE.1 * (map.len() as f64).ln();
        let differs = |other: &&Scored<TurnedMap>| {
            5 * other.map.map.iter().zip(map).filter(|(j, l)| j == l).count() < 2 * map.len()
        };
        let lead = ranked.iter().find(differs).map_or(0.1, |rival| shortfall(rival, &ranked[0]));
        // However well a map fits, it is no surer than its lead over a different one.
        (MATCH_ODDS.0 + MATCH_ODDS.1 * (fit - by_chance + lead)).min(MATCH_ODDS.1 * lead - 0.5)
    }
}

/// The share of what `best` earns that `other` lacks.
fn shortfall(other: &Scored<TurnedMap>, best: &Scored<TurnedMap>) -> f64 {
    1.0 - other.cost / best.cost
}

/// The first round tries each turn. The others reheat the best maps, and start anew at their turns.
struct TurnRound<'a> {
    pair: &'a Lookalikes<'a>,
    round: usize,
    /// Ranked. They stay in the race, since their agreement tells how sure each pair is.
    earlier: Vec<Scored<TurnedMap>>,
}

impl TurnRound<'_> {
    fn reach(&self, start: usize, run: &Run) -> Result<Option<Scored<TurnedMap>>> {
        let Lookalikes { scene, graphs, own } = self.pair;
        let mut random =
            random::stream(scene.settings.partial.seed, (TURNS * self.round + start) as u64);
        let parent = self.earlier.get(start / (1 + RESTARTS)).map(|parent| &parent.map);
        let widest = 2.0 * scene.rules.limits.max_turn.to_radians() as f32;
        let turn = parent
            .map_or(widest * ((start as f32 + 0.5) / TURNS as f32 - 0.5), |parent| parent.turn);
        let score = EdgeScore::new(*graphs, own, turn)?;
        let mut map = match parent {
            Some(parent) if start.is_multiple_of(1 + RESTARTS) => parent.map.clone(),
            Some(_) => score.softassign(NOISE, &mut random, run)?,
            None => score.softassign(0.0, &mut random, run)?,
        };
        let (hot, cool) = TEMPERATURES;
        let sweeps = if parent.is_some() { 0..SWEEPS } else { 0..0 };
        let temperatures =
            sweeps.map(|sweep| hot * (cool / hot).powf(sweep as f32 / SWEEPS as f32));
        let temperatures = temperatures.chain([cool, 0.7 * cool, 0.5 * cool, 0.0, 0.0]);
        score.anneal(&mut map, temperatures, &mut random, run)?;
        let is_allowed = scene.rules.penalty(&self.pair.pairs(&map)) == 0.0;
        let (cost, turn) = (-f64::from(score.total(&map)), score.turn_of(&map));
        Ok(is_allowed.then_some(Scored { map: TurnedMap { map, turn }, cost }))
    }
}

impl Round for TurnRound<'_> {
    type Map = TurnedMap;

    fn starts(&self) -> usize {
        if self.round == 0 { TURNS } else { self.earlier.len().min(SURVIVORS) * (1 + RESTARTS) }
    }

    fn keep(&self) -> usize {
        usize::MAX
    }

    fn descend(
        &mut self,
        starts: Range<usize>,
        leaders: &mut Vec<Scored<TurnedMap>>,
        run: &Run,
    ) -> Result<()> {
        leaders.extend_from_slice(&self.earlier);
        let reached = run.try_map(starts.len(), |at| self.reach(starts.start + at, run))?;
        leaders.extend(reached.into_iter().flatten());
        Ok(())
    }

    fn alike(&self, better: &TurnedMap, worse: &TurnedMap) -> bool {
        better.map == worse.map
    }
}
