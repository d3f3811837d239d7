//! Inputs that have labels in common. Each is read against the mean of the others, round after round.
//! A node that takes no label gets one of its own, which others may take later.

use std::collections::{HashMap, HashSet};

use super::forest::Forest;
use super::maps::{Maps, PairMap};
use super::presence::Presence;
use super::tuning::{LEAST_LABEL_ODDS, LENIENCE, RIVAL_NOISE, WITNESSES};
use super::witnesses::{Inputs, Reading, Witness, Witnesses};
use crate::base::{Order, Result, Run, UNMATCHED, matched_pairs, or_if_stopped, quantile};
use crate::geometry::spread_sample;
use crate::problem::partial::Pair;
use crate::solve::confidence::{SIGNIFICANT, beyond_chance, log_choose, log_odds, share_among};

/// The labels of one input.
#[derive(Clone)]
pub struct Labelled {
    pub labels: Vec<u32>,
    /// The probability of each node's label, and that most are right.
    pub confidence: Vec<f64>,
    pub whole: f64,
}

impl Labelled {
    pub fn none(size: usize) -> Self {
        Self { labels: vec![UNMATCHED; size], confidence: vec![0.0; size], whole: 0.0 }
    }
}

/// Pairs, each with the most that its confidence can be: less than 1 if a symmetry moves it.
type Sighting = Vec<(Pair, f64)>;

/// A search for an input in a mean, after so many earlier ones.
pub type Search<'a, I> =
    &'a (dyn Fn(&<I as Inputs>::Mean, usize, usize, &Run) -> Result<Sighting> + Sync);

/// What all groups of some inputs have to go by.
pub struct Setting<'a, I: Inputs> {
    pub inputs: &'a I,
    pub search: Search<'a, I>,
    pub maps: &'a Maps,
    pub sizes: &'a [usize],
    /// That of the inputs which are open: no earlier group is sure of them.
    pub forest: &'a Forest,
    pub is_open: &'a [bool],
}

/// An input that has joined a group.
#[derive(Clone)]
struct Member<H> {
    /// Every node has one, if only its own.
    labelled: Labelled,
    /// For each node, the log of how many times likelier it is with its label than as an outlier.
    gains: Vec<f64>,
    evidence: f64,
    /// Known once it has been read against a mean.
    habit: Option<H>,
}

pub struct Group<'a, I: Inputs> {
    setting: &'a Setting<'a, I>,
    /// See [`Presence::new`].
    is_complete: bool,
    /// In which the inputs are read.
    order: Vec<usize>,
    members: Vec<Option<Member<I::Habit>>>,
    /// For each input, how often it has been searched for, and what the last search found.
    sightings: Vec<(usize, Sighting)>,
    next_label: u32,
    /// The evidence that a member needs for others to be read against it.
    bar: f64,
}

impl<'a, I: Inputs> Group<'a, I> {
    /// From the pair `root`, over the inputs that are open.
    pub fn grown(
        setting: &'a Setting<'a, I>,
        root: [usize; 2],
        is_complete: bool,
        run: &Run,
    ) -> Result<Self> {
        let (Setting { forest, is_open, maps, .. }, count) = (setting, setting.sizes.len());
        let tree = forest.outward(root[0]);
        let mut order = Vec::from_iter(tree.iter().map(|link| link.pair[1]).chain([root[0]]));
        order.extend((0..count).filter(|&input| is_open[input] && forest.parts([input, root[0]])));
        let (members, sightings) = (vec![None; count], vec![Default::default(); count]);
        let bar = f64::NEG_INFINITY;
        let mut group =
            Self { setting, is_complete, order, members, sightings, next_label: 0, bar };
        group.follow(root);
        group.follow([root[1], root[0]]);
        let outcome = group.round(|input| !root.contains(&input), &run.part(0.0, 0.5));
        for link in tree.iter().filter(|_| outcome.is_err()) {
            let [has_parent, has_child] = link.pair.map(|end| group.members[end].is_some());
            if has_parent && !has_child && maps.all[&link.pair].whole > 0.5 {
                group.follow([link.pair[1], link.pair[0]]);
            }
        }
        or_if_stopped(outcome, Some(false))?;
        group.settle(1, &run.part(0.5, 1.0)).map(|()| group)
    }

    /// Up to so many `rounds`, while they change labels and the job goes on.
    pub fn settle(&mut self, rounds: usize, run: &Run) -> Result<()> {
        for round in 0..rounds {
            let run = &run.part(round as f64 / rounds as f64, (round + 1) as f64 / rounds as f64);
            let outcome = self.search(run).and_then(|()| self.round(|_| true, run));
            if !or_if_stopped(outcome, Some(false))? {
                break;
            }
        }
        Ok(())
    }

    /// Without the members that have less than the median evidence, whose errors may vouch for each other.
    pub fn surer_half(&self) -> Self {
        let mut all = Vec::from_iter(self.members.iter().flatten().map(|member| member.evidence));
        let middle = quantile(&mut all, 0.5).unwrap_or(0.0);
        let is_sure = |input: usize| self.evidence_of(input) >= middle;
        let (mut order, mut members) = (self.order.clone(), self.members.clone());
        order.sort_falling(|&i| self.evidence_of(i));
        order.sort_rising(|&input| is_sure(input));
        order.iter().filter(|&&input| !is_sure(input)).for_each(|&input| members[input] = None);
        Self { order, members, sightings: self.sightings.clone(), ..*self }
    }

    /// Of all members together. More is better.
    pub fn evidence(&self) -> f64 {
        self.members.iter().flatten().map(|member| (member.evidence + LENIENCE).max(0.0)).sum()
    }

    pub fn evidence_of(&self, input: usize) -> f64 {
        self.members[input].as_ref().map_or(f64::NEG_INFINITY, |member| member.evidence)
    }

    /// Each member that is no stranger, with labels from `first` on, its evidence, and whether it is a
    /// witness. Also gives how many labels those may be.
    pub fn finish(self, first: u32) -> (Vec<(usize, Labelled, f64, bool)>, u32) {
        let (tally, mut all) = (self.tally(), Vec::new());
        // One member may suit a mean that the others do not, as it was chosen to suit that member.
        let each = self.members.iter().flatten().map(|member| member.evidence.max(0.0));
        let rest = each.clone().sum::<f64>() - each.clone().fold(0.0, f64::max);
        let most = beyond_chance(rest - (each.count() as f64).ln());
        for (input, member) in self.members.into_iter().enumerate() {
            let member = member.filter(|member| member.evidence > self.bar - SIGNIFICANT);
            let Some(Member { mut labelled, evidence, .. }) = member else { continue };
            for (label, confidence) in labelled.labels.iter_mut().zip(&mut labelled.confidence) {
                *confidence = most
                    .min(*confidence * tally.get(label).map_or(1.0, |&odds| beyond_chance(odds)));
                *label += first;
            }
            labelled.whole = labelled.whole.min(most);
            all.push((input, labelled, evidence, evidence > self.bar));
        }
        (all, self.next_label)
    }

    /// Reads the inputs that `are_due`, and tells whether that has changed a label.
    fn round(&mut self, are_due: impl Fn(usize) -> bool, run: &Run) -> Result<bool> {
        let mut has_changed = false;
        for (done, input) in self.order.clone().into_iter().enumerate().filter(|x| are_due(x.1)) {
            run.report("labelling", done as f64 / self.order.len() as f64);
            has_changed |= self.read(input, &run.quiet())?;
        }
        let tally = self.tally();
        let labels = self.members.iter_mut().flatten().flat_map(|x| &mut x.labelled.labels);
        for label in labels.filter(|label| tally.get(label).is_some_and(|&x| x < LEAST_LABEL_ODDS))
        {
            (*label, self.next_label) = (self.next_label, self.next_label + 1);
        }
        Ok(has_changed)
    }

    fn witness(&self, input: usize) -> Option<&Member<I::Habit>> {
        self.members[input].as_ref().filter(|x| x.evidence > self.bar || x.habit.is_none())
    }

    fn new_label(&mut self) -> u32 {
        self.next_label += 1;
        self.next_label - 1
    }

    /// Gives `input` the labels that its map to `partner` leads to.
    fn follow(&mut self, pair @ [input, partner]: [usize; 2]) {
        let PairMap { map, confidence, whole } = self.setting.maps.all[&pair].clone();
        let theirs = self.members[partner].as_ref().map(|member| member.labelled.labels.clone());
        let theirs = theirs.unwrap_or_default();
        let label =
            |&node: &u32| theirs.get(node as usize).copied().unwrap_or_else(|| self.new_label());
        let gains = confidence.iter().map(|&probability| log_odds(probability).max(0.0)).collect();
        let labelled = Labelled { labels: map.iter().map(label).collect(), confidence, whole };
        self.members[input] =
            Some(Member { labelled, gains, evidence: log_odds(whole), habit: None });
    }

    /// Those for `input`, and for each of their labels that of the group. Its partners come first. Only
    /// they bring the labels that nobody else holds.
    fn witnesses(&self, input: usize) -> (Witnesses<I::Habit>, Vec<u32>) {
        let (partners, count) = (&self.setting.maps.partners[input], self.members.len());
        let others = (1..count).map(|step| (input + step) % count);
        let others =
            others.filter(|other| self.witness(*other).is_some() && !partners.contains(other));
        let others = spread_sample(&Vec::from_iter(others), WITNESSES - partners.len());
        let all = partners.iter().chain(&others);
        let mut waiting = Vec::from_iter(all.filter_map(|&x| Some((x, self.witness(x)?))));
        // For each label, a bit for each chosen witness that holds it.
        let (mut holders, mut chosen) = (HashMap::<u32, u32>::new(), Vec::new());
        while let Some(at) = waiting.iter().position(|(_, member)| {
            let shared = member.labelled.labels.iter().filter(|label| holders.contains_key(label));
            chosen.is_empty() || shared.count() >= 3
        }) {
            let labels = &waiting[at].1.labelled.labels;
            labels
                .iter()
                .for_each(|&label| *holders.entry(label).or_default() |= 1 << chosen.len());
            chosen.push(waiting.remove(at));
        }
        let held = self.members[input].iter().flat_map(|member| &member.labelled.labels);
        let near = chosen.iter().filter(|(other, _)| partners.contains(other));
        let near = HashSet::<&u32>::from_iter(near.flat_map(|x| &x.1.labelled.labels).chain(held));
        let is_kept = |label: &u32| holders[label].count_ones() > 1 || near.contains(label);
        let mut names = Vec::from_iter(holders.keys().copied().filter(is_kept));
        names.sort_unstable();
        let witness = |&(input, member): &(usize, &Member<I::Habit>)| Witness {
            input,
            pairs: numbered(&names, member.labelled.labels.iter().copied().zip(0..)),
            habit: member.habit,
        };
        let single = holders.values().filter(|holders| holders.count_ones() == 1).count();
        let holders = Vec::from_iter(names.iter().map(|label| holders[label]));
        let presence = Presence::new(&holders, chosen.len(), single, self.is_complete);
        (Witnesses { all: chosen.iter().map(witness).collect(), holders, presence }, names)
    }

    /// Searches for each input once, which shows its symmetries, and again for those that are in doubt.
    fn search(&mut self, run: &Run) -> Result<()> {
        let (Setting { inputs, search, .. }, run) = (self.setting, &run.quiet());
        // A small group would seldom gain by a search among all others.
        let is_large =
            8 * self.order.iter().filter_map(|&x| self.witness(x)).count() > self.order.len();
        let found = run.try_map(self.order.len(), |at| {
            let (input, tries) = (self.order[at], self.sightings[self.order[at]].0);
            let is_due = tries == 0 || (tries == 1 && self.evidence_of(input) < SIGNIFICANT);
            if !is_due || (!is_large && self.witness(input).is_none()) {
                return Ok(None);
            }
            let (witnesses, names) = self.witnesses(input);
            if witnesses.all.len() < 2 {
                return Ok(None);
            }
            let found = search(&inputs.mean(&witnesses, run)?, input, tries, run)?;
            let named = |([label, node], most): (Pair, f64)| ([names[label as usize], node], most);
            Ok(Some((tries + 1, found.into_iter().map(named).collect())))
        })?;
        for (&input, found) in self.order.iter().zip(found) {
            found.into_iter().for_each(|found| self.sightings[input] = found);
        }
        Ok(())
    }

    /// The distinct readings of `input` against the `witnesses`, best first. They start from its own
    /// labels, from those that its partners' maps carry over, and from what a search or a beam finds.
    fn readings(
        &self,
        input: usize,
        (witnesses, names): (&Witnesses<I::Habit>, &[u32]),
        run: &Run,
    ) -> Result<Vec<Reading<I::Habit>>> {
        let (Setting { inputs, maps, .. }, size) = (self.setting, self.setting.sizes[input]);
        let labels_of = |input: usize| self.members[input].as_ref().map(|x| &x.labelled.labels);
        let mut starts = vec![numbered(names, self.sightings[input].1.iter().map(|x| x.0.into()))];
        starts.extend(labels_of(input).map(|own| numbered(names, own.iter().copied().zip(0..))));
        for &partner in &maps.partners[input] {
            let Some(labels) = labels_of(partner) else { continue };
            let carried = matched_pairs(&maps.all[&[input, partner]].map);
            starts.push(numbered(names, carried.map(|(i, j)| (labels[j], i as u32))));
        }
        let mean = inputs.mean(witnesses, run)?;
        if inputs.has_beam(witnesses, input) {
            let labels = witnesses.presence.worths(&witnesses.common(), size);
            starts.extend(inputs.beam(&mean, input, &labels, &starts, run)?);
        }
        starts.sort_unstable();
        starts.dedup();
        let weigh = |pairs: &[Pair]| inputs.weigh(&mean, input, pairs, run);
        starts.retain(|start| !start.is_empty());
        let readings =
            run.try_map(starts.len(), |at| witnesses.climb(size, &starts[at], weigh, run))?;
        let mut readings = Vec::from_iter(readings.into_iter().flatten());
        readings.sort_falling(|x| x.evidence);
        readings.dedup_by(|x, y| x.pairs == y.pairs);
        Ok(readings)
    }

    /// Reads `input` against the others, and tells whether that has changed its labels. Two inputs
    /// have no mean, and their map stands.
    fn read(&mut self, input: usize, run: &Run) -> Result<bool> {
        let (witnesses, names) = self.witnesses(input);
        if witnesses.all.len() < 2 {
            return Ok(false);
        }
        let readings = self.readings(input, (&witnesses, &names), run)?;
        if readings.is_empty() {
            let old = self.members[input].take_if(|member| member.habit.is_some());
            return Ok(old.is_some());
        }
        let old = self.members[input].take().map(|member| member.labelled.labels);
        let mut member = member_of(&readings, self.setting.sizes[input]);
        let most = HashMap::<Pair, f64>::from_iter(self.sightings[input].1.iter().copied());
        let Labelled { labels, confidence, whole } = &mut member.labelled;
        let is_common = |x: u32| names.binary_search(&x).is_ok_and(|at| witnesses.count(at) > 1);
        let mut has_changed = old.is_none();
        for (node, label) in labels.iter_mut().enumerate() {
            let before = old.as_ref().map(|old| old[node]);
            // A label that no witness holds stays, as it may be a rare one.
            let unseen = before.filter(|label| names.binary_search(label).is_err());
            let taken = names.get(*label as usize).copied();
            *label = taken.or(unseen).unwrap_or_else(|| self.new_label());
            has_changed |=
                before.is_some_and(|x| x != *label && (is_common(x) || is_common(*label)));
            confidence[node] =
                confidence[node].min(*most.get(&[*label, node as u32]).unwrap_or(&1.0));
        }
        *whole = whole.min(quantile(&mut Vec::from_iter(most.into_values()), 0.5).unwrap_or(1.0));
        self.members[input] = Some(member);
        // Where even the better members are unsure, chance is no reason to leave one out.
        let read = self.members.iter().flatten().filter(|member| member.habit.is_some());
        let high = quantile(&mut Vec::from_iter(read.map(|member| member.evidence)), 0.75);
        self.bar = (high.unwrap_or(0.0) - LENIENCE).min(0.0);
        Ok(has_changed)
    }

    /// For each label that a mean has judged in several members, the log odds that they do not agree by
    /// chance.
    fn tally(&self) -> HashMap<u32, f64> {
        let (mut all, count) =
            (HashMap::<u32, (Vec<usize>, f64)>::new(), self.members.iter().flatten().count());
        for (at, member) in self.members.iter().flatten().enumerate() {
            for (&label, gain) in member.labelled.labels.iter().zip(&member.gains) {
                let (holders, sum) = all.entry(label).or_default();
                holders.push(at);
                *sum += gain;
            }
        }
        let is_judged = self.members.iter().flatten().any(|member| member.habit.is_some());
        all.retain(|_, (holders, _)| holders.len() > 1 && is_judged);
        let mut alike = HashMap::<&[usize], f64>::new();
        all.values().for_each(|(holders, _)| *alike.entry(holders).or_default() += 1.0);
        let odds = |(&label, (holders, sum)): (&u32, &(Vec<usize>, f64))| {
            // Any members could be the holders, but those of other labels are likelier.
            let (held, others) = (holders.len() as f64, alike[&holders[..]] - 1.0);
            let choices = log_choose(count, holders.len()).min((all.len() as f64 / others).ln());
            // The first holder only says where the label is.
            (label, sum * (1.0 - 1.0 / held) - choices - held.ln())
        };
        all.iter().map(odds).collect()
    }
}

/// Labels of the group, each with its node, as sorted pairs of their places among `names`.
fn numbered(names: &[u32], held: impl Iterator<Item = (u32, u32)>) -> Vec<Pair> {
    let place = |(label, node)| Some([names.binary_search(&label).ok()? as u32, node]);
    let mut pairs = Vec::from_iter(held.filter_map(place));
    pairs.sort_unstable();
    pairs
}

/// The first of the ranked `readings` of `size` nodes. The others take their share of the confidence
/// in the pairs that they lack.
fn member_of<H: Copy>(readings: &[Reading<H>], size: usize) -> Member<H> {
    let (best, rivals) = (&readings[0], &readings[1..]);
    let lacks = |rival: &Reading<H>, pair: &Pair| rival.pairs.binary_search(pair).is_err();
    let changes = |rival: &Reading<H>| best.pairs.iter().filter(|pair| lacks(rival, pair)).count();
    let noise = |rival: &Reading<H>| (RIVAL_NOISE * (changes(rival) as f64).sqrt()).max(1.0);
    let leads = Vec::from_iter(rivals.iter().map(|x| (x, (best.evidence - x.evidence) / noise(x))));
    let share = |is_against: &dyn Fn(&Reading<H>) -> bool| {
        share_among(leads.iter().filter(|x| is_against(x.0)).map(|x| x.1))
    };
    let (related, mut gains) = (beyond_chance(best.evidence), vec![0.0; size]);
    let whole = related * share(&|rival| 2 * changes(rival) > best.pairs.len());
    let mut labelled = Labelled { whole, ..Labelled::none(size) };
    for (pair @ &[label, node], &(probability, gain)) in best.pairs.iter().zip(&best.odds) {
        let node = node as usize;
        (labelled.labels[node], gains[node]) = (label, gain);
        labelled.confidence[node] = related * share(&|rival| lacks(rival, pair)).min(probability);
    }
    Member { labelled, gains, evidence: best.evidence, habit: Some(best.habit) }
}
