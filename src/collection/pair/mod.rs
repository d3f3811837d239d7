//! One pair of a collection, rigid or bending.

pub(super) mod bending;
mod fit;
pub(super) mod reading;
pub(super) mod rigid;
mod samples;
pub(super) mod survey;
mod turns;

use super::alignment::PairAlignment;
use super::settings::CollectionSettings;
use super::specimen::Specimen;
use crate::base::{Result, Run};

/// The best alignment of a pair, from nothing.
pub(super) fn search(
    pair: [&Specimen; 2],
    settings: &CollectionSettings,
    run: &Run,
) -> Result<PairAlignment> {
    match settings.rigid {
        true => rigid::search(pair, settings, run),
        false => bending::search(pair, None, settings, run),
    }
}

/// The alignment that `guess` leads to.
pub(super) fn restart(
    pair: [&Specimen; 2],
    guess: &PairAlignment,
    settings: &CollectionSettings,
    run: &Run,
) -> Result<PairAlignment> {
    match settings.rigid {
        true => rigid::refine(pair, guess.motion, settings, run),
        false => bending::search(pair, Some(guess), settings, run),
    }
}

/// Whether two alignments onto `target` are the same but for detail.
pub(super) fn agree(
    both: [&PairAlignment; 2],
    target: &Specimen,
    settings: &CollectionSettings,
) -> bool {
    match settings.rigid {
        true => rigid::agree(&both[0].motion, &both[1].motion),
        false => bending::agree(both[0], both[1], target),
    }
}
