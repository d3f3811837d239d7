//! The iterate: a few guesses for each source, each with a belief. A step renews the guesses from
//! the gradient, and solves an entropic assignment on them in which any node may stay out.

use super::bands::for_each_node;
use super::links::Links;
use super::sides::GraphSides;
use super::tuning::*;
use super::votes::{Ballot, Nominee, Voter, keep_first, votes_for};
use crate::base::{Result, Run, UNMATCHED, matched_pairs, memory, quantile};

#[derive(Clone, Copy)]
struct Guess {
    target: u32,
    votes: f32,
    unlikeness: f32,
    odds: f64,
}

/// One source's guesses.
#[derive(Clone, Copy)]
struct Guesses {
    all: [Guess; GUESSES],
    count: usize,
}

impl Guesses {
    const NONE: Self = Self {
        all: [Guess { target: UNMATCHED, votes: 0.0, unlikeness: 0.0, odds: 0.0 }; GUESSES],
        count: 0,
    };

    fn of(i: usize, nominees: &[Nominee], sides: &GraphSides) -> Self {
        let mut guesses = Self { count: nominees.len(), ..Self::NONE };
        for (guess, &Nominee { target, votes, .. }) in guesses.all.iter_mut().zip(nominees) {
            *guess = Guess { target, votes, unlikeness: sides.unlikeness(i, target), ..*guess };
        }
        guesses
    }

    fn held(&self) -> &[Guess] {
        &self.all[..self.count]
    }

    fn held_mut(&mut self) -> &mut [Guess] {
        &mut self.all[..self.count]
    }

    /// The belief that the source stays out, if the targets have these `vacancies`.
    fn share_out(&self, vacancies: &[f64]) -> f64 {
        let add = |sum, guess: &Guess| sum + guess.odds * vacancies[guess.target as usize];
        self.held().iter().fold(1.0_f64, add).recip()
    }

    /// The guess with most belief, if that is enough to vote.
    fn likeliest(&self, vacancies: &[f64]) -> Voter {
        let share = self.share_out(vacancies);
        let belief = |guess: &Guess| (guess.odds * vacancies[guess.target as usize] * share) as f32;
        let voters = self.held().iter().map(|guess| (guess.target, belief(guess)));
        let strong = voters.filter(|voter| voter.1 >= WEAKEST_VOTER);
        strong.fold(SILENT, |best, next| if next.1 > best.1 { next } else { best })
    }
}

const SILENT: Voter = (UNMATCHED, 0.0);

pub struct Beliefs<'a> {
    sides: &'a GraphSides,
    guesses: Vec<Guesses>,
    /// Each source's likeliest target, with its belief.
    voters: Vec<Voter>,
    /// Whether a source's voter has changed since its neighbours last counted.
    has_news: Vec<bool>,
    /// The share of each target that is free, which is the assignment's price as a factor.
    vacancies: Vec<f64>,
}

impl<'a> Beliefs<'a> {
    /// The bytes for each source.
    pub const BYTES: usize = size_of::<Guesses>() + size_of::<Voter>() + 1;

    /// Believes in the fixed pairs and in `start`.
    pub fn new(sides: &'a GraphSides, start: Option<&[u32]>) -> Result<Self> {
        let (n, m) = sides.shape();
        let mut voters = memory::filled(n, SILENT)?;
        let given =
            matched_pairs(start.unwrap_or_default()).filter(|&(i, j)| sides.is_open(i, j as u32));
        given.chain(matched_pairs(&sides.fixed)).for_each(|(i, j)| voters[i] = (j as u32, 1.0));
        let guesses = memory::filled(n, Guesses::NONE)?;
        Ok(Self { sides, guesses, voters, has_news: vec![true; n], vacancies: vec![1.0; m] })
    }

    /// Takes all steps. If the job stops, the beliefs are those of the last whole one.
    pub fn settle(&mut self, run: &Run) -> Result<()> {
        let given = self.voters.clone();
        self.seed(run)?;
        let both = self.voters.iter_mut().zip(given);
        both.filter(|(_, given)| given.0 != UNMATCHED).for_each(|(own, given)| *own = given);
        self.has_news.fill(true);
        let (mut step, mut extra, mut matched) = (0, 0, 0.0);
        while step < STEPS {
            let progress = step as f32 / (STEPS - 1) as f32;
            run.report("spreading the match", progress.into());
            self.step(progress, run)?;
            let now: f64 = self.voters.iter().map(|voter| f64::from(voter.1)).sum();
            match now > (1.0 + GROWING) * matched && extra < EXTRA_STEPS {
                true => extra += 1,
                false => step += 1,
            }
            matched = now.max(matched);
        }
        Ok(())
    }

    /// The sources' likeliest targets, the surest pair first.
    pub fn ranked_pairs(self) -> Vec<(usize, u32)> {
        let voters = self.voters.into_iter().enumerate();
        let mut ranked: Vec<_> = voters.filter(|(_, voter)| voter.0 != UNMATCHED).collect();
        ranked.sort_by(|(_, x), (_, y)| y.1.total_cmp(&x.1));
        ranked.into_iter().map(|(i, (j, _))| (i, j)).collect()
    }

    /// The first guesses: the likest targets of the sources that stand out most.
    fn seed(&mut self, run: &Run) -> Result<()> {
        let (sides, (n, m)) = (self.sides, self.sides.shape());
        let (sources, targets) = match sides.descriptor_length() {
            _ if n == 0 || sides.listed(0).is_some() => (n, 0),
            Some(length) => ((DESCRIPTOR_WORK / (m * (length + 12)) as f64) as usize + 100, m),
            None => (SEED_NODES, SEED_NODES.min(m)),
        };
        let everyone: Vec<u32> = (0..targets as u32).collect();
        run.try_for_each(&mut self.guesses[..sources.min(n)], |i, guesses| {
            let open =
                sides.listed(i).unwrap_or(&everyone).iter().filter(|&&j| sides.is_open(i, j));
            let nominee =
                |&target: &u32| Nominee { target, votes: 0.0, rank: -sides.unlikeness(i, target) };
            let mut nominees = open.map(nominee).collect();
            keep_first(&mut nominees, GUESSES);
            *guesses = Guesses::of(i, &nominees, sides);
            Ok(())
        })?;
        // However unlike the graphs are, their likest pairs get a hearing.
        let typical = -self.high_score(|_, guess| -guess.unlikeness).unwrap_or(0.0);
        self.assign(|_, guess| SEED_SHARPNESS * (typical - guess.unlikeness) + 1.0, run)
    }

    fn step(&mut self, progress: f32, run: &Run) -> Result<()> {
        let sharpness = SHARPNESS.0 * (SHARPNESS.1 / SHARPNESS.0).powf(progress);
        let reserve = RESERVE.0 + (RESERVE.1 - RESERVE.0) * progress * progress;
        let [ours, theirs] = self.discounts(run)?;
        self.renew([&ours, &theirs], sharpness, run)?;
        let support =
            |i: usize, guess: &Guess| guess.votes * ours[i] * theirs[guess.target as usize];
        let factor = self.high_score(support).map_or(0.0, |high| sharpness / high.max(1e-3));
        let log_odds = |i: usize, guess: &Guess| {
            factor * support(i, guess) - UNLIKENESS_WEIGHT * guess.unlikeness - reserve
        };
        self.assign(log_odds, run)
    }

    /// For each node of each side, one over the root of its matched neighbours. Votes times both
    /// discounts are a cosine, so that hubs do not attract everything.
    fn discounts(&self, run: &Run) -> Result<[Vec<f32>; 2]> {
        let (n, m) = self.sides.shape();
        let mut matched = [vec![0.0; n], vec![0.0; m]];
        for (i, &(j, belief)) in self.voters.iter().enumerate().filter(|(_, v)| v.0 != UNMATCHED) {
            matched[0][i] = belief;
            matched[1][j as usize] += belief;
        }
        let of = |graph: &Links, matched: &[f32]| {
            let mut discounts = vec![0.0; graph.nodes()];
            let discount = |(): &mut (), i: usize, discount: &mut f32| {
                let around: f32 = graph.ends(i).iter().map(|&k| matched[k as usize]).sum();
                *discount = (1.0 + around).sqrt().recip();
            };
            for_each_node(&mut discounts, || (), discount, run).map(|()| discounts)
        };
        Ok([of(&self.sides.source, &matched[0])?, of(&self.sides.target, &matched[1])?])
    }

    /// Counts the votes again for each source that has news from a neighbour.
    fn renew(&mut self, [ours, theirs]: [&[f32]; 2], sharpness: f32, run: &Run) -> Result<()> {
        let Self { sides, guesses, voters, has_news, vacancies } = self;
        let prices: Vec<f32> = vacancies.iter().map(|vacancy| -vacancy.ln() as f32).collect();
        let voter = |k: usize| (voters[k].0, voters[k].1 * voters[k].1);
        let renew = |ballot: &mut Ballot, i: usize, guesses: &mut Guesses| {
            let has_news = sides.source.ends(i).iter().any(|&k| has_news[k as usize]);
            if !has_news || sides.fixed[i] != UNMATCHED || run.check().is_err() {
                return;
            }
            if let (j, SURE_BELIEF..) = voters[i]
                && let Some(guess) = guesses.held_mut().iter_mut().find(|guess| guess.target == j)
            {
                guess.votes = votes_for(sides, (i, j), voter);
                if guess.votes * ours[i] * theirs[j as usize] > SURE_SUPPORT {
                    return;
                }
            }
            let standing = guesses.held().iter().map(|guess| guess.target);
            let rank = |j: u32, votes: f32| votes * theirs[j as usize];
            let nominees = ballot.count(i, voter, (NOMINEES, rank), standing);
            for Nominee { target: j, votes, rank } in nominees.iter_mut() {
                let support = sharpness * *votes * ours[i] * theirs[*j as usize];
                *rank = support - UNLIKENESS_WEIGHT * sides.unlikeness(i, *j) - prices[*j as usize];
            }
            keep_first(nominees, GUESSES);
            *guesses = Guesses::of(i, nominees, sides);
        };
        for_each_node(guesses, || Ballot::new(sides), renew, run)
    }

    /// The best score of a source that is better off than nine in ten of those with any guess.
    fn high_score(&self, score: impl Fn(usize, &Guess) -> f32) -> Option<f32> {
        let best = |(i, guesses): (usize, &Guesses)| {
            guesses.held().iter().map(|guess| f64::from(score(i, guess))).reduce(f64::max)
        };
        let mut bests: Vec<f64> = self.guesses.iter().enumerate().filter_map(best).collect();
        quantile(&mut bests, 0.9).map(|high| high as f32)
    }

    /// Sets the beliefs by Sinkhorn sweeps, from each guess's log odds against staying out.
    fn assign(&mut self, log_odds: impl Fn(usize, &Guess) -> f32 + Sync, run: &Run) -> Result<()> {
        let set_odds = |(): &mut (), i: usize, guesses: &mut Guesses| {
            for guess in guesses.held_mut() {
                guess.odds = f64::from(log_odds(i, guess).min(200.0)).exp();
            }
        };
        for_each_node(&mut self.guesses, || (), set_odds, run)?;
        (0..SINKHORN_SWEEPS).try_for_each(|_| self.sweep(run))?;
        for (i, guesses) in self.guesses.iter().enumerate() {
            let voter = guesses.likeliest(&self.vacancies);
            self.has_news[i] = self.sides.fixed[i] == UNMATCHED && is_news(voter, self.voters[i]);
            if self.has_news[i] {
                self.voters[i] = voter;
            }
        }
        Ok(())
    }

    /// Sets the targets' vacancies by what the sources ask of them.
    fn sweep(&mut self, run: &Run) -> Result<()> {
        let mut demands = vec![0.0; self.vacancies.len()];
        for (i, guesses) in self.guesses.iter().enumerate() {
            run.check_at(i)?;
            let share = guesses.share_out(&self.vacancies);
            for guess in guesses.held() {
                demands[guess.target as usize] += guess.odds * share;
            }
        }
        demands.iter_mut().for_each(|demand| *demand = (1.0 + *demand).recip());
        self.vacancies = demands;
        Ok(())
    }
}

/// Whether a belief has moved by enough to tell the neighbours.
fn is_news(new: Voter, old: Voter) -> bool {
    let (now, before) = (new.1.powi(2), old.1.powi(2));
    if new.0 == old.0 { (now - before).abs() > NEWS } else { now.max(before) > NEWS }
}
