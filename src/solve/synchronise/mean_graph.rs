//! What labelled graphs have in common: for each two labels, how often an edge joins them, and the
//! mean and the spread of its weight.

use super::beam::{Beam, Path, suits_beam};
use super::tuning::{SHORTLIST, SPREADS, USUAL_SPREAD, VOTERS, WILD};
use super::witnesses::{Inputs, Weighing, Witnesses};
use crate::assignment::Offer;
use crate::base::{Lists, Order, Result, Run, SparseMatrix, UNMATCHED, quantile};
use crate::geometry::spread_sample;
use crate::problem::partial::Pair;

/// The weights that stand for all, and the pairs that a scale is measured on.
const SAMPLE: usize = 1024;
const SCALE_PAIRS: usize = 64;

/// Square matrices.
pub struct Graphs {
    /// Each graph and, if any is directed, its transpose.
    all: Vec<Vec<SparseMatrix>>,
    fits_scale: bool,
}

/// The edge from one label to another.
#[derive(Clone, Copy, Default)]
struct Tie {
    other: u32,
    /// The witnesses that have it, and those that hold both labels.
    seen: u8,
    possible: u8,
    mean: f64,
    /// The sum of the squares about that.
    squares: f64,
}

pub struct MeanGraph {
    /// By direction and label.
    ties: Vec<Lists<Tie>>,
    /// For each label, a bit for each witness that holds it.
    holders: Vec<u32>,
    common: Vec<u32>,
    /// The share of all pairs of nodes that have an edge, and of the edges that another graph lacks.
    density: f64,
    fickle: f64,
    /// A sorted sample of the weights, and the usual variance of one tie's.
    weights: Vec<f64>,
    variance: f64,
    /// See [`tempering`].
    temper: Option<f64>,
}

impl Graphs {
    /// Of finite `graphs`, which may be in different units if it `fits_scale`.
    pub fn new(graphs: Vec<SparseMatrix>, fits_scale: bool, run: &Run) -> Result<Self> {
        let mut all = run.try_map(graphs.len(), |at| Ok(vec![graphs[at].transposed()?]))?;
        if all.iter().zip(&graphs).any(|(back, graph)| back[0] != *graph) {
            all.iter_mut().zip(graphs).for_each(|(both, graph)| both.insert(0, graph));
        }
        Ok(Self { all, fits_scale })
    }

    pub fn get(&self, input: usize) -> &SparseMatrix {
        &self.all[input][0]
    }

    /// What the weights of `input` are multiplied by to suit the `usual` ones between its labels.
    fn scale(&self, input: usize, pairs: &[Pair], usual: impl Fn(u32, u32) -> f64) -> f64 {
        let pairs = spread_sample(pairs, if self.fits_scale { SCALE_PAIRS } else { 0 });
        let mut ratios = Vec::new();
        for &[label, i] in &pairs {
            let weight = |k: u32| self.get(input).get(i as usize, k as usize);
            ratios.extend(pairs.iter().map(|&[other, k]| usual(label, other) / weight(k)));
        }
        ratios.retain(|ratio| ratio.is_normal() && *ratio > 0.0);
        quantile(&mut ratios, 0.5).unwrap_or(1.0)
    }

    /// How many times the usual variance the weights of `input` have about the `mean`, at this `scale`.
    fn wildness(&self, input: usize, pairs: &[Pair], mean: &MeanGraph, scale: f64) -> f64 {
        let (pairs, mut squares) = (spread_sample(pairs, SCALE_PAIRS), Vec::new());
        for &[label, i] in &pairs {
            squares.extend(pairs.iter().filter_map(|&[other, k]| {
                let weight = scale * self.get(input).get(i as usize, k as usize);
                let tie = mean.tie(label, other).filter(|_| weight != 0.0)?;
                Some((weight - tie.mean).powi(2) / mean.variance_at(tie))
            }));
        }
        /// The upper quartile of the square of a normal variable.
        const QUARTILE: f64 = 1.32;
        quantile(&mut squares, 0.75).map_or(1.0, |square| (square / QUARTILE).max(1.0))
    }
}

impl Inputs for Graphs {
    type Mean = MeanGraph;
    /// The [`tempering`] of its gains.
    type Habit = f64;

    fn sizes(&self) -> Vec<usize> {
        self.all.iter().map(|graph| graph[0].rows()).collect()
    }

    fn mean(&self, witnesses: &Witnesses<f64>, run: &Run) -> Result<MeanGraph> {
        let (count, first) = (witnesses.holders.len(), witnesses.all[0].input);
        let (holders, mut views) = (witnesses.holders.clone(), Vec::<View>::new());
        for witness in &witnesses.all {
            let mut view = View::new(&witness.pairs, count, self.get(witness.input).rows());
            let in_first = |label: u32| views[0].nodes[label as usize] as usize;
            let is_shared = |pair: &&Pair| holders[pair[0] as usize] & 1 == 1 && !views.is_empty();
            let shared = Vec::from_iter(witness.pairs.iter().filter(is_shared).copied());
            let usual = |l, m| self.get(first).get(in_first(l), in_first(m));
            view.scale = self.scale(witness.input, &shared, usual);
            views.push(view);
        }
        let (mut row, mut ties) = (vec![Tie::default(); count], Vec::new());
        for direction in 0..self.all[first].len() {
            let of_label = |label: usize, ties: &mut Vec<Tie>| {
                let held =
                    witnesses.all.iter().zip(&views).filter(|x| x.1.nodes[label] != UNMATCHED);
                for (witness, view) in held {
                    let graph = &self.all[witness.input][direction];
                    for (other, weight) in view.edges(graph, view.nodes[label]) {
                        let tie = &mut row[other as usize];
                        ties.extend((tie.seen == 0).then_some(Tie { other, ..*tie }));
                        let gap = weight - tie.mean;
                        tie.seen += 1;
                        tie.mean += gap / f64::from(tie.seen);
                        tie.squares += gap * (weight - tie.mean);
                    }
                }
                ties.sort_unstable_by_key(|tie| tie.other);
                for tie @ &mut Tie { other, .. } in ties {
                    let possible = (holders[label] & holders[other as usize]).count_ones() as u8;
                    *tie = Tie { other, possible, ..std::mem::take(&mut row[other as usize]) };
                }
            };
            ties.push(Lists::from_fn(count, of_label, run)?);
        }

        let (mut kept, mut chances, mut squares) = (0.0, 1.0, 0.0);
        let (mut free, mut weights, stride) = (1.0, Vec::new(), ties[0].total() / SAMPLE + 1);
        for (step, (_, tie)) in ties[0].entries().enumerate() {
            run.check_at(step)?;
            let seen = f64::from(tie.seen);
            kept += seen * (seen - 1.0);
            chances += seen * f64::from(tie.possible - 1);
            (squares, free) = (squares + tie.squares, free + seen - 1.0);
            weights.extend((step % stride == 0).then_some(tie.mean));
        }
        weights.sort_unstable_by(f64::total_cmp);
        let range = weights.last().map_or(0.0, |last| last - weights[0]) / 4.0;
        let graphs = witnesses.all.iter().map(|witness| self.get(witness.input));
        let densities = graphs.map(density);
        let mut tempers = Vec::from_iter(witnesses.all.iter().filter_map(|witness| witness.habit));
        let variance = (squares + (SPREADS.1 * range).powi(2) / free) / free;
        Ok(MeanGraph {
            density: (densities.sum::<f64>() / views.len() as f64).clamp(1e-9, 1.0 - 1e-4),
            fickle: 1.0 - kept / chances,
            variance: if range > 0.0 { variance.max((SPREADS.0 * range).powi(2)) } else { 0.0 },
            temper: quantile(&mut tempers, 0.5),
            common: witnesses.common(),
            ties,
            holders,
            weights,
        })
    }

    fn has_beam(&self, witnesses: &Witnesses<f64>, input: usize) -> bool {
        is_full(density(self.get(input)))
            && suits_beam(witnesses.common().len(), self.get(input).rows())
    }

    fn beam(
        &self,
        mean: &MeanGraph,
        input: usize,
        labels: &[(u32, f64)],
        _: &[Vec<Pair>],
        run: &Run,
    ) -> Result<Vec<Vec<Pair>>> {
        let (graph, size) = (self.get(input), self.get(input).rows());
        let size_of = |mut sizes: Vec<f64>| quantile(&mut sizes, 0.5).filter(|_| self.fits_scale);
        let usual = size_of(mean.weights.iter().map(|weight| weight.abs()).collect());
        let own = size_of(graph.entries().map(|entry| entry.2.abs()).collect());
        let scale = usual.zip(own).map(|(usual, own)| usual / own).filter(|x| x.is_normal());
        let edge =
            |at: usize| mean.edge(scale.unwrap_or(1.0) * graph.get(at / size, at % size), 1.0);
        let edges = Vec::from_iter((0..size * size).map(edge));
        let (temper, mut beam) = (mean.temper.unwrap_or(0.5), Beam::new([()].into_iter(), size));
        let mut gains = vec![Vec::new(); mean.holders.len()];
        for (at, &(label, worth)) in labels.iter().enumerate() {
            run.check()?;
            for &(other, _) in &labels[..at] {
                let tie = mean.tie(label, other);
                let gain = |&edge: &Option<Edge>| tie.map_or(0.0, |tie| mean.gain(tie, edge));
                gains[other as usize] = edges.iter().map(gain).collect();
            }
            let gain = |path: &Path<()>, node: usize| {
                let each =
                    path.pairs.iter().map(|&[l, k]| gains[l as usize][node * size + k as usize]);
                Some(worth + temper * (2.0 - temper) * each.sum::<f64>())
            };
            beam.extend(label, gain, |(), _| ());
        }
        Ok(beam.finish())
    }

    fn weigh(
        &self,
        mean: &MeanGraph,
        input: usize,
        pairs: &[Pair],
        run: &Run,
    ) -> Result<Option<Weighing<f64>>> {
        let (count, size) = (mean.holders.len(), self.get(input).rows());
        let scale = self.scale(input, pairs, |l, m| mean.tie(l, m).map_or(0.0, |tie| tie.mean));
        let view = View { scale, ..View::new(pairs, count, size) };
        let wildness = self.wildness(input, pairs, mean, scale);
        let (mut offers, mut votes) = (Vec::new(), vec![0.0; count]);
        let (mut edges, mut voted) = (vec![None; count], Vec::new());
        for node in 0..size as u32 {
            run.check()?;
            let own = view.labels[node as usize];
            let edge =
                |(other, weight)| (other, Edge { weight, chance: mean.chance(weight), wildness });
            let row = |graph| view.edges(graph, node).filter(|x| x.0 != own).map(edge).collect();
            let rows: Vec<Vec<(u32, Edge)>> = self.all[input].iter().map(row).collect();
            for (row, back) in rows.iter().zip(mean.ties.iter().rev()) {
                for (other, edge) in spread_sample(row, VOTERS) {
                    for tie in &back[other as usize] {
                        let vote = &mut votes[tie.other as usize];
                        voted.extend((*vote == 0.0).then_some(tie.other));
                        *vote += (mean.gain(tie, Some(edge)) - WILD.ln()).max(1e-3);
                    }
                }
            }
            voted.sort_falling(|&l| votes[l as usize]);
            let labels = voted.iter().copied().filter(|&label| label != own).take(SHORTLIST);
            let first = offers.len();
            let labels = labels.chain(Some(own).filter(|&own| own != UNMATCHED));
            offers.extend(labels.map(|label| Offer { pair: [label, node], cost: 0.0 }));
            voted.drain(..).for_each(|label| votes[label as usize] = 0.0);

            let own_loop =
                mean.edge(scale * self.get(input).get(node as usize, node as usize), wildness);
            for (row, ties) in rows.iter().zip(&mean.ties) {
                row.iter().for_each(|&(other, edge)| edges[other as usize] = Some(edge));
                for Offer { pair: [label, _], cost } in &mut offers[first..] {
                    let is_other = |other: u32| other != own && other != *label;
                    let is_held =
                        |other: u32| is_other(other) && view.nodes[other as usize] != UNMATCHED;
                    let (mut untied, mut blank) = (row.len(), pairs.len() as f64 - 1.0);
                    untied -= usize::from(edges[*label as usize].is_some());
                    for tie in ties[*label as usize].iter().filter(|tie| is_held(tie.other)) {
                        let edge = edges[tie.other as usize];
                        *cost -= mean.gain(tie, edge);
                        (untied, blank) = (untied - usize::from(edge.is_some()), blank - 1.0);
                    }
                    *cost -= mean.untied(untied as f64, (blank - untied as f64).max(0.0));
                    *cost -= mean.tie(*label, *label).map_or(0.0, |tie| mean.gain(tie, own_loop));
                }
                row.iter().for_each(|&(other, _)| edges[other as usize] = None);
            }
        }
        let is_held = |offer: &&Offer| view.nodes[offer.pair[0] as usize] == offer.pair[1];
        let rivals = offers.iter().filter(|offer| !is_held(offer)).map(|offer| -offer.cost);
        let habit =
            if is_full(mean.density) { tempering(rivals, (size * count) as f64) } else { 1.0 };
        let temper = mean.temper.unwrap_or(habit);
        offers.iter_mut().for_each(|offer| offer.cost *= temper);
        // Each edge has counted at both of its ends, unless the weights follow from the nodes.
        let gain = (0.5 * temper - 1.0)
            * offers.iter().filter(is_held).map(|offer| offer.cost).sum::<f64>();
        Ok(gain.is_finite().then_some(Weighing { gain, offers, habit }))
    }
}

/// A graph under some labels, in the units of the mean.
struct View {
    nodes: Vec<u32>,
    labels: Vec<u32>,
    scale: f64,
}

impl View {
    fn new(pairs: &[Pair], count: usize, size: usize) -> Self {
        let (mut nodes, mut labels) = (vec![UNMATCHED; count], vec![UNMATCHED; size]);
        for &[label, node] in pairs {
            (nodes[label as usize], labels[node as usize]) = (node, label);
        }
        Self { nodes, labels, scale: 1.0 }
    }

    /// The labels that the edges of `node` lead to, with their weights.
    fn edges(&self, graph: &SparseMatrix, node: u32) -> impl Iterator<Item = (u32, f64)> {
        let (others, weights) = graph.row(node as usize);
        let all =
            others.iter().zip(weights).map(|(&k, x)| (self.labels[k as usize], self.scale * x));
        all.filter(|&(label, weight)| label != UNMATCHED && weight != 0.0)
    }
}

#[derive(Clone, Copy)]
struct Edge {
    weight: f64,
    /// The density of all weights there.
    chance: f64,
    /// Of its graph.
    wildness: f64,
}

impl MeanGraph {
    /// The graph of the edges that most witnesses have, and the labels that are its nodes.
    pub fn template(&self) -> Result<(SparseMatrix, &[u32])> {
        let mut entries = Vec::new();
        for (i, &label) in (0..).zip(&self.common) {
            let usual = self.ties[0][label as usize]
                .iter()
                .filter(|x| 2 * x.seen >= x.possible && x.mean.is_finite());
            let entry =
                |tie: &Tie| Some((i, self.common.binary_search(&tie.other).ok()? as u32, tie.mean));
            entries.extend(usual.filter_map(entry));
        }
        let count = self.common.len();
        Ok((SparseMatrix::from_entries(count, count, entries)?, &self.common))
    }

    fn tie(&self, label: u32, other: u32) -> Option<&Tie> {
        let ties = &self.ties[0][label as usize];
        ties.binary_search_by_key(&other, |tie| tie.other).ok().map(|at| &ties[at])
    }

    fn edge(&self, weight: f64, wildness: f64) -> Option<Edge> {
        (weight != 0.0).then(|| Edge { weight, chance: self.chance(weight), wildness })
    }

    fn chance(&self, weight: f64) -> f64 {
        let reach = 2.0 * self.variance.sqrt();
        let below = |bound: f64| self.weights.partition_point(|&other| other < bound) as f64;
        let near = below(weight + reach) - below(weight - reach) + 1.0;
        near / (self.weights.len() + 1) as f64 / (2.0 * reach)
    }

    /// That of one more weight about the mean of `tie`.
    fn variance_at(&self, tie: &Tie) -> f64 {
        let seen = f64::from(tie.seen);
        (USUAL_SPREAD * self.variance + tie.squares) / (USUAL_SPREAD + seen - 1.0)
            * (1.0 + 1.0 / seen)
    }

    /// The log of how many times likelier an `edge`, or its absence, is at `tie` than anywhere.
    fn gain(&self, tie: &Tie, edge: Option<Edge>) -> f64 {
        let (seen, possible) = (f64::from(tie.seen), f64::from(tie.possible));
        let expected = (seen + self.fickle * self.density) / (possible + self.fickle);
        let expected = expected.min(1.0 - (0.1 * self.fickle + 1e-3) * (1.0 - self.density));
        let Some(Edge { weight, chance, wildness }) = edge else {
            return ((1.0 - expected) / (1.0 - self.density)).ln();
        };
        let variance = wildness * self.variance_at(tie);
        // Student's distribution with five degrees of freedom.
        let falloff = (1.0 + (weight - tie.mean).powi(2) / (5.0 * variance)).powi(3);
        let fit = WILD + 0.3796 / (variance.sqrt() * falloff * chance);
        (expected / self.density * if self.variance > 0.0 { fit } else { 1.0 }).ln()
    }

    /// The same for `edges`, and for pairs that are `blank`, where no witness has an edge.
    fn untied(&self, edges: f64, blank: f64) -> f64 {
        // In a full graph that only means that no witness holds both labels.
        let novel = (0.5 * self.fickle + WILD).max(self.density.powi(4)).min(1.0);
        edges * novel.ln() + blank * ((1.0 - novel * self.density) / (1.0 - self.density)).ln()
    }
}

/// The share of all pairs of nodes that have an edge.
fn density(graph: &SparseMatrix) -> f64 {
    graph.stored() as f64 / (graph.rows() * graph.rows().saturating_sub(1)).max(1) as f64
}

fn is_full(density: f64) -> bool {
    density > 0.5
}

/// The weights of a node are not independent if they are distances, and their gains then overstate it.
/// By chance, the exponential of a true gain is 1 on average. This is the factor, at most 1, that makes
/// it so for the `rivals` among `count` pairs, as in Karlin and Altschul's statistics.
fn tempering(rivals: impl Iterator<Item = f64> + Clone, count: f64) -> f64 {
    let overstates = |factor: f64| rivals.clone().map(|x| (factor * x).exp()).sum::<f64>() > count;
    (0..40).map(|step| 0.85_f64.powi(step)).find(|&factor| !overstates(factor)).unwrap_or(1e-3)
}
