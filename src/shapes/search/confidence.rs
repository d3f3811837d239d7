//! The probability that the chosen map is right: that the shapes have a right map at all, and that
//! it is this one and no rival.

use super::judge::Judged;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::tuning::{
    FLOOR_NOISE, LEAD_NOISE, MISSED_RIVAL_STARTS, UNRELATED, UNRELATED_NOISE,
};

pub(crate) fn confidence(pairing: &Pairing, chosen: &Judged, rivals: &[Judged]) -> f64 {
    let leads = rivals.iter().map(|rival| lead(chosen, rival).into());
    probability(pairing, leads, unrelated_odds(chosen.excess()))
}

/// The odds that wholes have no right map, if the best one's misfit is `excess` above the floor.
pub(crate) fn unrelated_odds(excess: f64) -> f64 {
    ((excess - UNRELATED) / UNRELATED_NOISE).exp()
}

/// From a map's `leads` over its rivals, and the odds that no map is right after a usual search.
pub(crate) fn probability(
    pairing: &Pairing,
    leads: impl Iterator<Item = f64>,
    unrelated: f64,
) -> f64 {
    let (starts, usual) = (pairing.starts() as f64, pairing.usual_starts() as f64);
    let rivals: f64 = leads.map(|lead| (-lead / LEAD_NOISE).exp()).sum();
    // A short search may have missed a rival, and a long one finds a close fit more easily.
    let missed = MISSED_RIVAL_STARTS * (starts.recip() - usual.recip()).max(0.0);
    1.0 / ((1.0 + rivals + missed) * (1.0 + unrelated * (starts / usual).max(1.0)))
}

/// By how much `chosen` fits better. Between copies, one map takes samples onto samples and so
/// gets below the floor. That is no lead over a symmetry, which takes them in between.
fn lead(chosen: &Judged, rival: &Judged) -> f32 {
    let (lead, luck) = (rival.cost - chosen.cost, chosen.floor - chosen.misfit);
    if luck <= 0.0 || lead <= 0.0 {
        return lead;
    }
    let images = chosen.coupling.maps[0].iter().zip(&rival.coupling.maps[0]);
    let moved =
        images.clone().filter(|(own, other)| own != other).count() as f32 / images.len() as f32;
    let unlucky = (luck + luck.min(FLOOR_NOISE)).exp();
    (lead - (1.0 - moved + moved * unlucky).ln()).max(0.0)
}
