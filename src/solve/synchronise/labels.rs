//! A label for each node of many inputs, so that all maps between them agree by construction.
//!
//! A [`Group`] starts from the pair that its routes bear out best, and grows along the forest. Where that
//! leaves many inputs in doubt, groups from other pairs race it. Inputs of another kind then get their turn.

use std::collections::HashMap;

use super::forest::Forest;
use super::group::{Group, Labelled, Search, Setting};
use super::maps::{Maps, PairMap};
use super::tuning::{LENIENCE, ROOTS, ROUNDS, SHAKES};
use super::witnesses::Inputs;
use crate::base::{Order, Result, Run, UNMATCHED};
use crate::solve::confidence::SIGNIFICANT;

/// A pair of inputs, with its log odds.
type Strength = ([usize; 2], f64);

/// The labels of all `inputs`, from the `maps` of some pairs. They count from 0, and at least two
/// inputs hold each. If the job stops, those that were not reached follow the maps of the forest.
pub fn label_all<I: Inputs>(
    inputs: &I,
    maps: Vec<([usize; 2], PairMap)>,
    search: Search<I>,
    run: &Run,
) -> Result<Vec<Labelled>> {
    let sizes = inputs.sizes();
    let maps = Maps::new(maps, &sizes);
    let mut links = maps.strengths(&run.unstoppable())?;
    links.sort_falling(|x| x.1);
    let mut answer = Vec::from_iter(sizes.iter().map(|&size| Labelled::none(size)));
    let (mut is_open, mut first_label) = (vec![true; sizes.len()], 0);
    let (mut roots, mut bars) = (links.clone(), vec![f64::NEG_INFINITY; sizes.len()]);
    while !roots.is_empty() {
        let forest = Forest::of(sizes.len(), links.iter().copied(), &run.unstoppable())?;
        let (maps, sizes) = (&maps, &sizes[..]);
        let setting = Setting { inputs, search, maps, sizes, forest: &forest, is_open: &is_open };
        let tried = if first_label == 0 { &roots[..] } else { &roots[..1] };
        let (members, labels) = best_group(&setting, tried, run)?.finish(first_label);
        for (input, labelled, evidence, is_witness) in members {
            // A later group must suit an input far better, as it parts it from all the earlier ones.
            if evidence > bars[input] {
                (answer[input], bars[input]) = (labelled, evidence + LENIENCE);
                is_open[input] = !is_witness;
            }
        }
        first_label += labels;
        links.retain(|link| link.0.iter().all(|&end| is_open[end]));
        roots.remove(0);
        roots
            .retain(|(pair, _)| pair.iter().all(|&end| is_open[end]) && maps.all[pair].whole > 0.5);
    }
    renumber(&mut answer);
    Ok(answer)
}

/// From the first of `roots`, or from a few more if a quarter of the inputs are then in doubt.
fn best_group<'a, I: Inputs>(
    setting: &'a Setting<I>,
    roots: &[Strength],
    run: &Run,
) -> Result<Group<'a, I>> {
    let mut best = Group::grown(setting, roots[0].0, false, &run.part(0.0, 0.3))?;
    let count = setting.sizes.len();
    let doubted = (0..count).filter(|&input| best.evidence_of(input) < SIGNIFICANT).count();
    let is_doubted = 4 * doubted > count && roots.len() > 1;
    let is_better = |other: &Group<I>, best: &Group<I>| {
        other.evidence() > best.evidence() && run.check().is_ok()
    };
    let (mut waiting, race) = (roots.to_vec(), run.part(0.3, 0.7));
    for tried in (0..ROOTS).take_while(|_| is_doubted && run.check().is_ok()) {
        race.report("labelling", tried as f64 / ROOTS as f64);
        let Some(&(root, _)) = waiting.first() else { break };
        waiting.retain(|(other, _)| other.iter().all(|end| !root.contains(end)));
        // Two in three expect every input to hold every common label, which leaves chance less room.
        let other = Group::grown(setting, root, tried % 3 != 2, &run.quiet())?;
        best = if is_better(&other, &best) { other } else { best };
    }
    best.settle(ROUNDS, &run.part(0.7, 1.0))?;
    for _ in (0..SHAKES).take_while(|_| is_doubted && run.check().is_ok()) {
        let mut other = best.surer_half();
        other.settle(ROUNDS, &run.quiet())?;
        if !is_better(&other, &best) {
            break;
        }
        best = other;
    }
    Ok(best)
}

/// Counts the labels from 0 as they first appear, and drops those that only one input holds.
fn renumber(all: &mut [Labelled]) {
    let (mut holders, mut numbers) = (HashMap::<u32, usize>::new(), HashMap::new());
    all.iter().flat_map(|own| &own.labels).for_each(|&x| *holders.entry(x).or_default() += 1);
    for own in all {
        for (label, confidence) in own.labels.iter_mut().zip(&mut own.confidence) {
            let next = numbers.len() as u32;
            match *label != UNMATCHED && holders[label] > 1 {
                true => *label = *numbers.entry(*label).or_insert(next),
                false => (*label, *confidence) = (UNMATCHED, 0.0),
            }
        }
    }
}
