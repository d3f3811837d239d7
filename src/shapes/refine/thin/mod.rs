//! Thin parts. A hand gets only a few of a body's samples, so the race cannot tell its fingers
//! apart. Each end of a shape that has several tips is therefore a small matching problem of its
//! own, which the map around it holds. Its answer says which tip is which.

mod ends;
mod tips;

use ends::{Part, ends};
use tips::{sample_pairs, strain, tip_pairs};

use super::closest::Features;
use super::working::Working;
use crate::base::{Result, Run, UNMATCHED};
use crate::geometry::{Point, Relief, geodesic_distances};
use crate::registration::Motion;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::side::Oriented;
use crate::shapes::tuning::thin::{
    KEPT_BELOW, LEVER, MOST_STRAIN, NEARNESS, PAIRED_TIPS, PROMINENCE, TIP_WEIGHT,
};

/// Lays the thin parts of `both` anew, and pins their tips.
pub(super) fn match_thin_parts(
    pairing: &Pairing,
    both: &mut [Working],
    mirrored: bool,
    run: &Run,
) -> Result<()> {
    let relief = |side: usize| {
        let nodes = pairing.sides[side].prepared.surface();
        let centre = nodes.vertices[pairing.sides[side].central(usize::MAX, 1)[0] as usize];
        let surface = &both[side].surface;
        Relief::new(&surface.graph, surface.node_of[centre as usize], PROMINENCE, run)
    };
    let reliefs = run.try_map(2, relief)?;
    let ends = ends(both, &reliefs);
    let laid = run.try_map(ends.len(), |at| {
        let part = |side: usize| {
            Part::new(pairing, side, &both[side], &reliefs[side], &ends[at][side], run)
        };
        let parts = [part(0)?, part(1)?];
        let pairs = sample_pairs(&parts, pairing, run)?;
        let tips = tip_pairs(&parts, &pairs);
        let strain = strain(&parts, &tips, run)?;
        let most = parts[0].tips.len().max(parts[1].tips.len());
        if tips.len() < 2 || (tips.len() as f32) < PAIRED_TIPS * most as f32 || strain > MOST_STRAIN
        {
            return Ok(None);
        }
        let partners = laid_by_tips(&parts, &pairs, &tips, mirrored, run)?;
        Ok(Some((partners, tips)))
    })?;
    for (end, (partners, tips)) in
        ends.iter().zip(laid).filter_map(|(end, laid)| Some((end, laid?)))
    {
        for (own, other) in [(0, 1), (1, 0)] {
            for (&point, &partner) in
                end[own].iter().zip(&partners[own]).filter(|pair| *pair.1 != UNMATCHED)
            {
                let partner = end[other][partner as usize];
                both[own].places[point as usize] = both[other].points[partner as usize];
                both[own].partners[point as usize] = partner;
            }
            for tip in &tips {
                let goal = both[other].points[end[other][tip[other]] as usize].position;
                both[own].pins.push((end[own][tip[own]], goal));
            }
        }
    }
    Ok(())
}

/// The partner of each point of each part: as far from each tip, and facing the same way once the
/// part is turned as a whole. One that the map so far holds has none.
fn laid_by_tips(
    parts: &[Part; 2],
    pairs: &[[usize; 2]],
    tips: &[[usize; 2]],
    mirrored: bool,
    run: &Run,
) -> Result<[Vec<u32>; 2]> {
    let ends = |pair: &[usize; 2]| {
        [0, 1].map(|side| parts[side].points[pair[side]].position.cast::<f64>())
    };
    let outer = pairs.iter().map(|pair| (ends(pair), f64::from(parts[0].heights[pair[0]]).powi(2)));
    let weighted = outer.chain(tips.iter().map(|tip| (ends(tip), TIP_WEIGHT)));
    let motion = Motion::fitted_by_weight(weighted, 1.0, Some(mirrored));
    let turned = |point: &Oriented| {
        let (position, normal): (Point, Point) = (point.position.cast(), point.normal.cast());
        Oriented {
            position: motion.apply(&position).cast(),
            normal: (motion.linear * normal).cast(),
        }
    };
    let mut features =
        Features::new(parts.each_ref().map(|part| part.points.len()), 6 + tips.len())?;
    for (side, part) in parts.iter().enumerate() {
        let own_tips: Vec<u32> = tips.iter().map(|tip| tip[side] as u32).collect();
        let distances = geodesic_distances(&part.graph, &own_tips, run)?;
        for (at, point) in part.points.iter().enumerate() {
            let seen = if side == 0 { turned(point) } else { *point };
            features.push(side, at, &seen.flattened(LEVER / NEARNESS).map(|x| x * NEARNESS));
            features.push(side, at, distances.row(at));
        }
    }
    let mut partners = features.closest(run)?;
    for (part, partners) in parts.iter().zip(&mut partners) {
        partners
            .iter_mut()
            .zip(&part.heights)
            .filter(|(_, height)| **height < KEPT_BELOW)
            .for_each(|(partner, _)| *partner = UNMATCHED);
    }
    Ok(partners)
}
