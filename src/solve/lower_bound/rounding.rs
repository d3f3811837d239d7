//! The relaxation, and the maps that its beliefs lead to.

use super::bracket::Bracket;
use super::dual::Dual;
use crate::base::{Result, Run};
use crate::problem::Terms;
use crate::solve::grow::Regrowth;
use crate::solve::tuning::{FIRST_COOLING, ROUNDINGS};

/// Raises the bound of `bracket` and betters its map, in so many `steps` of regrowth. The dual comes
/// back, to branch on.
pub fn relax(
    terms: Terms,
    bracket: &mut Bracket,
    steps: usize,
    seed: u64,
    run: &Run,
) -> Result<Dual> {
    run.report("relaxing", 0.0);
    let unit = terms.unit();
    let mut dual = Dual::new(terms, unit, run)?;
    dual.anneal(FIRST_COOLING.0, FIRST_COOLING.1, run)?;
    bracket.raise(dual.bound(run)?.0);
    // Most of the time would go to pairs that nothing speaks for.
    let mut likely: Option<Dual> = None;
    bracket.on_some_pairs(|bracket| {
        for (at, (depth, temperature, sweeps, share)) in ROUNDINGS.into_iter().enumerate() {
            if bracket.is_closed() {
                break;
            }
            run.report("rounding", (1 + at) as f64 / (1 + ROUNDINGS.len()) as f64);
            let from = likely.as_ref().unwrap_or(&dual);
            let next = from.restricted(&likely_pairs(from, depth), run)?;
            let next = likely.insert(next);
            next.anneal((next.temperature, temperature), sweeps, run)?;
            if sweeps > 0 {
                bracket.raise(next.bound(run)?.0);
            }
            round(next, bracket, (share * steps as f32) as usize, seed, run)?;
        }
        Result::Ok(())
    })?;
    Ok(dual)
}

/// Those whose beliefs lie within `depth` temperatures of their source's best.
fn likely_pairs(dual: &Dual, depth: f32) -> Vec<bool> {
    let of_source = |i: usize| {
        let beliefs = &dual.beliefs[dual.terms.of(i)];
        let least = beliefs.iter().copied().fold(f32::MIN, f32::max) - depth * dual.temperature;
        beliefs.iter().map(move |&belief| belief >= least || belief.is_nan())
    };
    (0..dual.terms.sources()).flat_map(of_source).collect()
}

/// Offers the best map that so many `steps` of regrowth find.
pub fn round(dual: &Dual, bracket: &mut Bracket, steps: usize, seed: u64, run: &Run) -> Result<()> {
    let n = dual.terms.sources();
    let mut growth =
        Regrowth::new(&dual.terms, dual.unit, (&dual.beliefs, dual.temperature), seed, run)?;
    let (mut best, mut due) = (f64::MIN, 0);
    for start in [&[][..], &bracket.map.clone()].into_iter().take(1 + usize::from(steps > 0)) {
        let grown = growth.begin(start);
        if grown.gain > best {
            best = grown.gain;
            bracket.offer(&grown.map());
        }
    }
    for step in (0..steps).take_while(|_| n > 0) {
        run.check_at(step)?;
        let grown = growth.step();
        // Finishing a map takes a pass over all nodes.
        if grown.gain > best + grown.rounding && (step >= due || step + 1 == steps) {
            (best, due) = (grown.gain, step + n / 64);
            bracket.offer(&grown.map());
        }
        if bracket.is_closed() {
            break;
        }
    }
    Ok(())
}
