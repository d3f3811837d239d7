//! The sparse iterate: a few targets for each source, which each step renews from the gradient. Any
//! node may stay unmatched.

use super::iterate::Iterate;
use super::sinkhorn::{Kernel, sinkhorn};
use crate::base::{Order, Result, Run, UNMATCHED, matched_pairs, memory, or_if_stopped, quantile};
use crate::problem::{GradientRow, Graph, Network, NetworkMap, Supported, keep_first};
use crate::solve::tuning::{
    COST_WORK, KEPT_TARGETS, NEWS, QUIET, RESERVE, SCORED_TARGETS, SEED_NODES, SEED_SHARPNESS,
    SHARPNESS, SINKHORN_SWEEPS, SPARSE_STEPS, SURE_LINKS, SURE_SUPPORT, SURE_WEIGHT,
    UNLIKENESS_WEIGHT, WEAKEST_WITNESS,
};

/// The bytes of the iterate for each source.
pub const SPARSE_BYTES: usize = size_of::<Row>() + size_of::<Witness>() + 1;

/// The pairs that stand out at the end, from the fixed pairs, `start` and the nodes that look most
/// alike. If the job stops, they are those of the last whole step.
pub fn sparse_softassign<'a>(
    network: &'a Network,
    start: Option<&[u32]>,
    run: &Run,
) -> Result<NetworkMap<'a>> {
    let (n, m) = network.shape();
    let mut soft = SparseIterate {
        network,
        rows: memory::filled(n, Row::EMPTY)?,
        witnesses: memory::filled(n, SILENT)?,
        has_news: vec![true; n],
        scales: vec![1.0; m],
    };
    let seeded = soft.seed(run);
    let given =
        matched_pairs(start.unwrap_or_default()).filter(|&(i, j)| network.is_open(i, j as u32));
    given
        .chain(matched_pairs(&network.fixed))
        .for_each(|(i, j)| soft.witnesses[i] = (j as u32, 1.0));
    soft.has_news.fill(true);
    let cooled = seeded.and_then(|()| soft.anneal(SPARSE_STEPS, "spreading the match", run));
    or_if_stopped(cooled, Some(()))?;
    drop(soft.rows);
    let mut ranked: Vec<_> =
        (0..).zip(soft.witnesses).filter(|(_, pair)| pair.0 != UNMATCHED).collect();
    ranked.sort_falling(|(_, x)| x.1);
    Ok(NetworkMap::new(network, ranked.into_iter().map(|(i, (j, _))| (i, j as usize))))
}

/// A source's heaviest target, with its weight.
type Witness = (u32, f32);

const SILENT: Witness = (UNMATCHED, 0.0);

#[derive(Clone, Copy)]
struct Entry {
    target: u32,
    support: f32,
    unlikeness: f32,
    /// Against staying unmatched.
    odds: f64,
}

/// One source's entries.
#[derive(Clone, Copy)]
struct Row {
    all: [Entry; KEPT_TARGETS],
    count: usize,
}

impl Row {
    const EMPTY: Self = Self {
        all: [Entry { target: UNMATCHED, support: 0.0, unlikeness: 0.0, odds: 0.0 }; KEPT_TARGETS],
        count: 0,
    };

    fn of(i: usize, best: &[Supported], network: &Network) -> Self {
        let mut row = Self { count: best.len(), ..Self::EMPTY };
        for (entry, &Supported { target, support, .. }) in row.all.iter_mut().zip(best) {
            *entry = Entry { target, support, unlikeness: network.unlikeness(i, target), ..*entry };
        }
        row
    }

    fn held(&self) -> &[Entry] {
        &self.all[..self.count]
    }

    fn held_mut(&mut self) -> &mut [Entry] {
        &mut self.all[..self.count]
    }
}

impl Kernel<f64> for Vec<Row> {
    fn rows(&self) -> usize {
        self.len()
    }

    fn mass(&self, _: usize) -> f64 {
        1.0
    }

    fn dot(&self, i: usize, scales: &[f64]) -> f64 {
        self[i].held().iter().map(|entry| entry.odds * scales[entry.target as usize]).sum()
    }

    fn add_row(&self, i: usize, factor: f64, sums: &mut [f64]) {
        self[i].held().iter().for_each(|entry| sums[entry.target as usize] += factor * entry.odds);
    }
}

struct SparseIterate<'a> {
    network: &'a Network<'a>,
    rows: Vec<Row>,
    /// Only these enter the gradient.
    witnesses: Vec<Witness>,
    /// Whether a source's witness has changed since its neighbours last summed their rows.
    has_news: Vec<bool>,
    /// Sinkhorn's, which are the share of each target that is free.
    scales: Vec<f64>,
}

impl Iterate for SparseIterate<'_> {
    fn descend(&mut self, progress: f32, run: &Run) -> Result<()> {
        let sharpness = SHARPNESS.0 * (SHARPNESS.1 / SHARPNESS.0).powf(progress);
        let reserve = RESERVE.0 + (RESERVE.1 - RESERVE.0) * progress * progress;
        let [ours, theirs] = self.discounts(run)?;
        self.renew([&ours, &theirs], sharpness, run)?;
        let cosine =
            |i: usize, entry: &Entry| entry.support * ours[i] * theirs[entry.target as usize];
        let factor = self.high_score(cosine).map_or(0.0, |high| sharpness / high.max(1e-3));
        let log_odds = |i: usize, entry: &Entry| {
            factor * cosine(i, entry) - UNLIKENESS_WEIGHT * entry.unlikeness - reserve
        };
        self.set_odds(log_odds, run)
    }

    fn balance(&mut self, run: &Run) -> Result<f64> {
        sinkhorn(&self.rows, 1.0, &mut self.scales, SINKHORN_SWEEPS, run)?;
        for i in 0..self.rows.len() {
            let witness = self.heaviest(i);
            self.has_news[i] =
                self.network.fixed[i] == UNMATCHED && is_news(witness, self.witnesses[i]);
            if self.has_news[i] {
                self.witnesses[i] = witness;
            }
        }
        Ok(self.witnesses.iter().map(|witness| f64::from(witness.1)).sum())
    }

    fn is_quiet(&self) -> bool {
        let news = self.has_news.iter().filter(|&&has_news| has_news).count();
        let matched = self.witnesses.iter().filter(|witness| witness.0 != UNMATCHED).count();
        (news as f64) < QUIET.0 * matched as f64
    }
}

impl SparseIterate<'_> {
    /// The first entries: the likest targets of the sources that stand out most.
    fn seed(&mut self, run: &Run) -> Result<()> {
        let (network, (n, m)) = (self.network, self.network.shape());
        let (sources, targets) = match network.cost_work() {
            _ if n == 0 || network.listed(0).is_some() => (n, 0),
            Some(work) => ((COST_WORK / (m * work) as f64).min(n as f64) as usize + 100, m),
            None => (SEED_NODES, SEED_NODES.min(m)),
        };
        let everyone: Vec<u32> = (0..targets as u32).collect();
        run.try_for_each(&mut self.rows[..sources.min(n)], |i, row| {
            let open =
                network.listed(i).unwrap_or(&everyone).iter().filter(|&&j| network.is_open(i, j));
            let ranked = |&target: &u32| Supported {
                target,
                support: 0.0,
                rank: -network.unlikeness(i, target),
            };
            let mut likest = open.map(ranked).collect();
            keep_first(&mut likest, KEPT_TARGETS);
            *row = Row::of(i, &likest, network);
            Ok(())
        })?;
        // However unlike the graphs are, their likest pairs get a hearing.
        let typical = -self.high_score(|_, entry| -entry.unlikeness).unwrap_or(0.0);
        self.set_odds(|_, entry| SEED_SHARPNESS * (typical - entry.unlikeness) + 1.0, run)?;
        self.balance(run).map(drop)
    }

    /// For each node of each side, one over the root of its matched neighbours. The support times
    /// both discounts is a cosine, so that hubs do not attract everything.
    fn discounts(&self, run: &Run) -> Result<[Vec<f32>; 2]> {
        let (n, m) = self.network.shape();
        let mut matched = [vec![0.0; n], vec![0.0; m]];
        for (i, &(j, weight)) in self.witnesses.iter().enumerate().filter(|(_, w)| w.0 != UNMATCHED)
        {
            matched[0][i] = weight;
            matched[1][j as usize] += weight;
        }
        let of = |graph: &Graph, matched: &[f32]| {
            let mut discounts = vec![0.0; graph.nodes()];
            let discount = |(): &mut (), i: usize, discount: &mut f32| {
                let around: f32 = graph.ends(i).iter().map(|&k| matched[k as usize]).sum();
                *discount = (1.0 + around).sqrt().recip();
            };
            run.for_each_in_bands(&mut discounts, || (), discount).map(|()| discounts)
        };
        Ok([of(&self.network.source, &matched[0])?, of(&self.network.target, &matched[1])?])
    }

    /// Sums the gradient again for each source that has news from a neighbour.
    fn renew(&mut self, [ours, theirs]: [&[f32]; 2], sharpness: f32, run: &Run) -> Result<()> {
        let Self { network, rows, witnesses, has_news, scales } = self;
        let prices: Vec<f32> = scales.iter().map(|scale| -scale.ln() as f32).collect();
        let witness = |k: usize| (witnesses[k].0, witnesses[k].1 * witnesses[k].1);
        let renew = |gradient: &mut GradientRow, i: usize, row: &mut Row| {
            let has_news = network.source.ends(i).iter().any(|&k| has_news[k as usize]);
            if !has_news || network.fixed[i] != UNMATCHED || run.check().is_err() {
                return;
            }
            if let (j, SURE_WEIGHT..) = witnesses[i]
                && let Some(entry) = row.held_mut().iter_mut().find(|entry| entry.target == j)
            {
                entry.support = GradientRow::entry(network, (i, j), witness);
                let around = |discount: f32| discount.powi(-2) - 1.0;
                let possible = (around(ours[i]) * around(theirs[j as usize])).sqrt();
                if entry.support > (SURE_SUPPORT * possible).max(SURE_LINKS) {
                    return;
                }
            }
            let standing = row.held().iter().map(|entry| entry.target);
            let rank = |j: u32, support: f32| support * theirs[j as usize];
            let best = gradient.best(i, witness, (SCORED_TARGETS, rank), standing, false);
            for Supported { target: j, support, rank } in best.iter_mut() {
                let pull = sharpness * *support * ours[i] * theirs[*j as usize];
                *rank = pull - UNLIKENESS_WEIGHT * network.unlikeness(i, *j) - prices[*j as usize];
            }
            keep_first(best, KEPT_TARGETS);
            *row = Row::of(i, best, network);
        };
        run.for_each_in_bands(rows, || GradientRow::new(network), renew)
    }

    /// The best score of a source that is better off than nine in ten of those with any entry.
    fn high_score(&self, score: impl Fn(usize, &Entry) -> f32) -> Option<f32> {
        let best = |(i, row): (usize, &Row)| {
            row.held().iter().map(|entry| f64::from(score(i, entry))).reduce(f64::max)
        };
        let mut bests: Vec<f64> = self.rows.iter().enumerate().filter_map(best).collect();
        quantile(&mut bests, 0.9).map(|high| high as f32)
    }

    fn set_odds(
        &mut self,
        log_odds: impl Fn(usize, &Entry) -> f32 + Sync,
        run: &Run,
    ) -> Result<()> {
        let set = |(): &mut (), i: usize, row: &mut Row| {
            for entry in row.held_mut() {
                entry.odds = f64::from(log_odds(i, entry).min(200.0)).exp();
            }
        };
        run.for_each_in_bands(&mut self.rows, || (), set)
    }

    /// The heaviest pair of source `i`, if it weighs enough to be a witness.
    fn heaviest(&self, i: usize) -> Witness {
        let share = (1.0 + self.rows.dot(i, &self.scales)).recip();
        let weight =
            |entry: &Entry| (entry.odds * self.scales[entry.target as usize] * share) as f32;
        let pairs = self.rows[i].held().iter().map(|entry| (entry.target, weight(entry)));
        let strong = pairs.filter(|pair| pair.1 >= WEAKEST_WITNESS);
        strong.fold(SILENT, |best, next| if next.1 > best.1 { next } else { best })
    }
}

/// Whether a weight has moved by enough to tell the neighbours.
fn is_news(new: Witness, old: Witness) -> bool {
    let (now, before) = (new.1.powi(2), old.1.powi(2));
    if new.0 == old.0 { (now - before).abs() > NEWS } else { now.max(before) > NEWS }
}
