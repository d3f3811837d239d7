//! The full protocol: race, refine every survivor, judge, and refine the best to the end.

use super::judge::Judge;
use super::race::{Contender, Field, race};
use crate::base::{Error, Result, Run};
use crate::multistart::keep_distinct;
use crate::shapes::prepare::guides::own_start;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::side::Coupling;
use crate::shapes::refine::steps::Refinement;

/// Refined maps whose images lie nearer than this are the same answer.
pub(crate) const SAME_ANSWER: f32 = 0.15;
pub(crate) const RUNNERS_UP: usize = 3;

/// What a protocol settles on.
pub(crate) struct Choice {
    pub coupling: Coupling,
    /// Clearly different maps of the samples, the best first. A score is the logarithm of the
    /// misfit over that of the chosen map.
    pub rivals: Vec<Contender>,
}

/// `None` in place of a stop, for work that only improves on an answer in hand.
pub(crate) fn unless_stopped<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Stopped(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

pub(crate) fn choose(pairing: &Pairing, run: &Run) -> Result<Choice> {
    let Field { contenders, sizes } = match &pairing.options.start {
        None => race(pairing, &run.part(0.0, 0.55))?,
        Some(start) => {
            let sizes = [pairing.judged_sizes()[0], pairing.sample_counts()[1]];
            let map = own_start(&pairing.sides, start, sizes, run)?;
            let as_contender =
                |&mirrored: &bool| Contender { map: map.clone(), mirrored, score: 0.0 };
            Field {
                contenders: pairing.settings.handedness.iter().map(as_contender).collect(),
                sizes,
            }
        }
    };
    let couple = |index: usize| {
        pairing.couple(contenders[index].map.clone(), sizes[1], contenders[index].mirrored)
    };
    let judged = (|| {
        let (refinement, judge) =
            (Refinement::to_samples(pairing, sizes, run)?, Judge::new(pairing, run)?);
        run.try_map(contenders.len(), |index| {
            run.report("choosing", 0.55 + 0.2 * index as f64 / contenders.len() as f64);
            let mut coupling = couple(index);
            refinement.improve(&mut coupling, &run.quiet())?;
            Ok((judge.score(&coupling), coupling))
        })
    })();
    let Some(mut judged) = unless_stopped(judged)? else {
        return Ok(Choice { coupling: couple(0), rivals: Vec::new() });
    };
    judged.sort_by(|x, y| x.0.total_cmp(&y.0));
    let alike = |x: &(f32, Coupling), y: &(f32, Coupling)| {
        pairing.separation(&x.1.maps[0], &y.1.maps[0]) < SAME_ANSWER
    };
    let mut distinct = keep_distinct(judged, 1 + RUNNERS_UP, alike);
    let (best, mut coupling) = distinct.remove(0);
    let as_rival = |(score, Coupling { maps: [map, _], mirrored })| Contender {
        map,
        mirrored,
        score: score - best,
    };
    let finish = Refinement::to_nodes(pairing, run);
    unless_stopped(finish.and_then(|steps| steps.improve(&mut coupling, &run.part(0.75, 1.0))))?;
    Ok(Choice { coupling, rivals: distinct.into_iter().map(as_rival).collect() })
}
