//! The iterate: a few guesses for each source, each with a belief. A step renews the guesses from
//! the gradient, and solves an entropic assignment on them in which any node may stay out.

use super::sides::GraphSides;
use super::tuning::*;
use super::votes::{Ballot, Nominee, keep_first, votes_for};
use crate::base::{Result, Run, UNMATCHED, matched_pairs, memory, quantile};

/// Rows in one task.
pub const BAND: usize = 256;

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
}

/// A source's likeliest targets with their beliefs, the first first.
type Voters = [(u32, f32); VOTERS];
const SILENT: Voters = [(UNMATCHED, 0.0); VOTERS];

pub struct Beliefs<'a> {
    sides: &'a GraphSides,
    guesses: Vec<Guesses>,
    voters: Vec<Voters>,
    /// Whether a source's voters have changed since its neighbours last counted.
    has_news: Vec<bool>,
    /// The share of each target that is free, which is the assignment's price as a factor.
    vacancies: Vec<f64>,
}

impl<'a> Beliefs<'a> {
    /// The bytes for each source.
    pub const BYTES: usize = size_of::<Guesses>() + size_of::<Voters>() + 1;

    /// Believes in the fixed pairs and in `start`.
    pub fn new(sides: &'a GraphSides, start: Option<&[u32]>) -> Result<Self> {
        let (n, m) = sides.shape();
        let mut voters = memory::filled(n, SILENT)?;
        let given =
            matched_pairs(start.unwrap_or_default()).filter(|&(i, j)| sides.is_open(i, j as u32));
        given.chain(matched_pairs(&sides.fixed)).for_each(|(i, j)| voters[i][0] = (j as u32, 1.0));
        let guesses = memory::filled(n, Guesses::NONE)?;
        Ok(Self { sides, guesses, voters, has_news: vec![true; n], vacancies: vec![1.0; m] })
    }

    /// Takes all steps. If the job stops, the beliefs are those of the last whole one.
    pub fn settle(&mut self, run: &Run) -> Result<()> {
        let given = self.voters.clone();
        self.seed(run)?;
        let both = self.voters.iter_mut().zip(given);
        both.filter(|(_, given)| given[0].0 != UNMATCHED).for_each(|(own, given)| *own = given);
        self.has_news.fill(true);
        let (mut step, mut extra, mut matched) = (0, 0, 0.0);
        while step < STEPS {
            let progress = step as f32 / (STEPS - 1) as f32;
            run.report("spreading the match", progress.into());
            self.step(progress, run)?;
            let now: f64 = self.voters.iter().map(|voters| f64::from(voters[0].1)).sum();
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
        let voters = self
            .voters
            .iter()
            .enumerate()
            .flat_map(|(i, voters)| voters.map(|(j, belief)| (belief, i, j)));
        let mut ranked: Vec<_> = voters.filter(|voter| voter.2 != UNMATCHED).collect();
        ranked.sort_by(|x, y| y.0.total_cmp(&x.0));
        ranked.into_iter().map(|(_, i, j)| (i, j)).collect()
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
        self.assign(
            |i, guess| factor * support(i, guess) - UNLIKENESS_WEIGHT * guess.unlikeness - reserve,
            run,
        )
    }

    /// For each node of each side, one over the root of its matched neighbours. Votes times both
    /// discounts are a cosine, so that hubs do not attract everything.
    fn discounts(&self, run: &Run) -> Result<[Vec<f32>; 2]> {
        let (n, m) = self.sides.shape();
        let mut matched = [vec![0.0; n], vec![0.0; m]];
        for (i, voters) in self.voters.iter().enumerate() {
            for &(j, belief) in voters.iter().filter(|voter| voter.0 != UNMATCHED) {
                matched[0][i] += belief;
                matched[1][j as usize] += belief;
            }
        }
        let of = |side: usize| {
            let graph = [&self.sides.source, &self.sides.target][side];
            let mut discounts = vec![0.0_f32; graph.nodes()];
            run.try_for_each(
                &mut discounts.chunks_mut(4 * BAND).collect::<Vec<_>>(),
                |band, discounts| {
                    for (i, discount) in (4 * BAND * band..).zip(discounts.iter_mut()) {
                        let around: f32 =
                            graph.ends(i).iter().map(|&k| matched[side][k as usize]).sum();
                        *discount = (1.0 + around).sqrt().recip();
                    }
                    Ok(())
                },
            )?;
            Ok(discounts)
        };
        Ok([of(0)?, of(1)?])
    }

    /// Counts the votes again for each source that has news from a neighbour.
    fn renew(&mut self, [ours, theirs]: [&[f32]; 2], sharpness: f32, run: &Run) -> Result<()> {
        let Self { sides, guesses, voters, has_news, vacancies } = self;
        let prices: Vec<f32> = vacancies.iter().map(|vacancy| -vacancy.ln() as f32).collect();
        let voters_of = |k: usize| voters[k].map(|(l, belief)| (l, belief * belief));
        let renew = |ballot: &mut Ballot, i: usize, guesses: &mut Guesses| {
            if let (j, SURE_BELIEF..) = voters[i][0]
                && let Some(guess) = guesses.held_mut().iter_mut().find(|guess| guess.target == j)
            {
                guess.votes = votes_for(sides, (i, j), voters_of);
                if guess.votes * ours[i] * theirs[j as usize] > SURE_SUPPORT {
                    return;
                }
            }
            let standing = guesses.held().iter().map(|guess| guess.target);
            let rank = |j: u32, votes: f32| votes * theirs[j as usize];
            let nominees = ballot.count(i, voters_of, (NOMINEES, rank), standing);
            for Nominee { target: j, votes, rank } in nominees.iter_mut() {
                let support = sharpness * *votes * ours[i] * theirs[*j as usize];
                *rank = support - UNLIKENESS_WEIGHT * sides.unlikeness(i, *j) - prices[*j as usize];
            }
            keep_first(nominees, GUESSES);
            *guesses = Guesses::of(i, nominees, sides);
        };
        let mut bands: Vec<_> = guesses.chunks_mut(BAND).collect();
        run.for_each_with(
            &mut bands,
            || Ballot::new(sides),
            |ballot, band, rows| {
                for (i, guesses) in (band * BAND..).zip(rows.iter_mut()) {
                    let has_news = sides.source.ends(i).iter().any(|&k| has_news[k as usize]);
                    if has_news && sides.fixed[i] == UNMATCHED && run.check().is_ok() {
                        renew(ballot, i, guesses);
                    }
                }
            },
        );
        run.check()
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
        run.try_for_each(&mut self.guesses.chunks_mut(BAND).collect::<Vec<_>>(), |band, rows| {
            for (i, guesses) in (band * BAND..).zip(rows.iter_mut()) {
                for guess in guesses.held_mut() {
                    guess.odds = f64::from(log_odds(i, guess).min(200.0)).exp();
                }
            }
            Ok(())
        })?;
        let total = |guesses: &Guesses, vacancies: &[f64]| {
            guesses
                .held()
                .iter()
                .fold(1.0, |sum, guess| sum + guess.odds * vacancies[guess.target as usize])
        };
        let mut demands = vec![0.0; self.vacancies.len()];
        for _ in 0..SINKHORN_SWEEPS {
            for (i, guesses) in self.guesses.iter().enumerate() {
                run.check_at(i)?;
                let share = total(guesses, &self.vacancies).recip();
                guesses
                    .held()
                    .iter()
                    .for_each(|guess| demands[guess.target as usize] += guess.odds * share);
            }
            for (vacancy, demand) in self.vacancies.iter_mut().zip(&mut demands) {
                *vacancy = (1.0 + std::mem::take(demand)).recip();
            }
        }
        for (i, guesses) in self.guesses.iter().enumerate() {
            if self.sides.fixed[i] != UNMATCHED {
                self.has_news[i] = false;
                continue;
            }
            let share = total(guesses, &self.vacancies).recip();
            let belief =
                |guess: &Guess| (guess.odds * self.vacancies[guess.target as usize] * share) as f32;
            let voters =
                likeliest(guesses.held().iter().map(|guess| (guess.target, belief(guess))));
            self.has_news[i] = differ(&voters, &self.voters[i]);
            if self.has_news[i] {
                self.voters[i] = voters;
            }
        }
        Ok(())
    }
}

fn likeliest(guesses: impl Iterator<Item = (u32, f32)>) -> Voters {
    let mut voters = SILENT;
    for mut guess in guesses.filter(|guess| guess.1 >= WEAKEST_VOTER) {
        for voter in &mut voters {
            if guess.1 > voter.1 {
                std::mem::swap(voter, &mut guess);
            }
        }
    }
    voters
}

/// Whether any belief has moved by enough to tell the neighbours.
fn differ(new: &Voters, old: &Voters) -> bool {
    let belief =
        |voters: &Voters, j| voters.iter().find(|voter| voter.0 == j).map_or(0.0, |voter| voter.1);
    new.iter()
        .chain(old)
        .any(|&(j, _)| (belief(new, j).powi(2) - belief(old, j).powi(2)).abs() > NEWS)
}
