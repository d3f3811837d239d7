//! Growth follows how a part lies in space, so at a joint that has turned far it carries a limb
//! off to the wrong place. Distances along the surface do not feel the joint, and short ones hardly
//! feel a cut. So once growth has placed a part, the concave solver says where its limbs belong.

use std::borrow::Cow;

use crate::base::{Matching, Result, Run, UNMATCHED, inverse_map};
use crate::options::{EnergyKind, Kernel};
use crate::problem::Pairwise;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::side::{Side, TwoWayMap};
use crate::shapes::tuning::SAME_ANSWER;
use crate::shapes::tuning::parts::{ANCHOR_RADIUS, ANCHORED_STARTS, RELAID, RELAID_SAMPLES};
use crate::solve::race::best_of;
use crate::solve::{Effort, Start};

/// Two-way maps of a part in a whole that keep distances. Each began from one region of `placed`.
pub(super) fn relaid(pairing: &Pairing, placed: &TwoWayMap, run: &Run) -> Result<Vec<TwoWayMap>> {
    let own = pairing.smaller_side();
    let (part, whole) = (&pairing.sides[own], &pairing.sides[1 - own]);
    let targets = whole.sampled.count().min(RELAID_SAMPLES);
    let as_dense = (part.scale / whole.scale).powi(2) * targets as f32;
    let most = targets.min(part.sampled.count()).min(placed.maps[own].len());
    let sources = (as_dense.ceil() as usize).min(most);
    let affinities = |side: &Side, count: usize| {
        side.sampled.kernel(Kernel::C31, count, (side.scale / whole.scale).into(), run)
    };
    let (a, b) = (affinities(part, sources)?, affinities(whole, targets)?);

    let cells = whole.sampled.nearest_samples(targets);
    let start = |centre: usize| {
        let anchor = |(node, &image): (u32, &u32)| {
            let is_near = part.distance(node, centre as u32) < ANCHOR_RADIUS * whole.scale;
            cells.get(image as usize).copied().filter(|_| is_near).unwrap_or(UNMATCHED)
        };
        Start::Map((0..).zip(&placed.maps[own][..sources]).map(anchor).collect())
    };
    let alike =
        |x: &[u32], y: &[u32]| pairing.separation_on(1 - own, x, y) < SAME_ANSWER * whole.scale;
    let mut two_ways = Vec::new();
    for matching in [Matching::Injective, Matching::OneSided] {
        let (a, b) = (Cow::Borrowed(&a), Cow::Borrowed(&b));
        let energy = Pairwise::new(a, b, None, EnergyKind::Distortion, matching, run)?;
        let starts = sources.min(ANCHORED_STARTS);
        for found in best_of(&energy, Effort::Quick, starts, start, (RELAID, alike), run)? {
            let mut maps = [inverse_map(&found.map, targets), found.map];
            maps.swap(1, own);
            two_ways.push(TwoWayMap { maps, mirrored: placed.mirrored });
        }
    }
    Ok(two_ways)
}
