//! The probability that the chosen map is right: that the shapes have a right map at all, and that
//! it is this one and no rival.

use super::judge::Judged;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::tuning::{
    FLOOR_NOISE, LEAD_NOISE, MISSED_RIVAL_STARTS, UNRELATED, UNRELATED_NOISE,
};
use crate::solve::confidence;

pub(crate) fn among_rivals(pairing: &Pairing, chosen: &Judged, rivals: &[Judged]) -> f64 {
    let leads = rivals.iter().map(|rival| lead(chosen, rival).into());
    after_search(pairing, evidence_of_wholes(chosen.excess()), leads)
}

/// The evidence that wholes have a right map, if the best one's misfit is `excess` above the floor.
pub(crate) fn evidence_of_wholes(excess: f64) -> f64 {
    (UNRELATED - excess) / UNRELATED_NOISE
}

/// From the `evidence` that a map would have after a usual search, and its `leads` in misfit.
pub(crate) fn after_search(
    pairing: &Pairing,
    evidence: f64,
    leads: impl Iterator<Item = f64>,
) -> f64 {
    let (starts, usual) = (pairing.starts() as f64, pairing.usual_starts() as f64);
    // A short search may have missed a rival, and a long one finds a close fit more easily.
    let missed = MISSED_RIVAL_STARTS * (starts.recip() - usual.recip()).max(0.0);
    let leads = leads
        .map(|lead| lead / LEAD_NOISE[usize::from(!pairing.are_wholes())])
        // A lead within the noise is nearly a tie.
        .map(|lead| lead * (1.0 - (1.0 + lead.abs()).recip()))
        .chain([-missed.ln()]);
    confidence(evidence - (starts / usual).max(1.0).ln(), leads)
}

/// By how much `chosen` fits better. Between copies, one map takes samples onto samples and so
/// gets below the floor. That is no lead over a symmetry, which takes them in between.
fn lead(chosen: &Judged, rival: &Judged) -> f32 {
    let (lead, luck) = (rival.cost - chosen.cost, chosen.floor - chosen.misfit);
    if luck <= 0.0 || lead <= 0.0 {
        return lead;
    }
    let images = chosen.two_way.maps[0].iter().zip(&rival.two_way.maps[0]);
    let moved =
        images.clone().filter(|(own, other)| own != other).count() as f32 / images.len() as f32;
    let unlucky = (luck + luck.min(FLOOR_NOISE)).exp();
    (lead - (1.0 - moved + moved * unlucky).ln()).max(0.0)
}
