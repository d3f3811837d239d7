//! How much better than chance a grown two-way map fits.
//!
//! A flank fits any flank, and a face fits only a face. So a low misfit proves little by itself:
//! each node counts by how much better it fits than it does under the other two-way maps, nearly
//! all of which are wrong.

use super::growth::{OverlapGrowth, round_trip};
use crate::base::{Result, Run, UNMATCHED};
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::patches::Patches;
use crate::shapes::prepare::side::TwoWayMap;
use crate::shapes::search::judge::distance_score;
use crate::shapes::tuning::parts::{
    AREA_WEIGHT, IMBALANCE_WEIGHT, NORMAL, POSITION, RADII, ROUND_TRIP, TEAR,
};
use crate::solve::Scored;

pub(super) struct Evidence<'a> {
    pairing: &'a Pairing<'a>,
    growth: &'a OverlapGrowth<'a>,
    /// For each radius, the patches of each side.
    patches: Vec<[Patches; 2]>,
}

/// A two-way map, and the logarithm of the misfit of each node that it matches.
pub(super) struct Measured {
    two_way: TwoWayMap,
    misfits: [Vec<Option<f32>>; 2],
}

impl<'a> Evidence<'a> {
    pub fn new(pairing: &'a Pairing<'a>, growth: &'a OverlapGrowth<'a>, run: &Run) -> Result<Self> {
        let of_radius = |radius: &f32| pairing.patches(radius * pairing.unit(), growth.sizes, run);
        Ok(Self { pairing, growth, patches: RADII.iter().map(of_radius).collect::<Result<_>>()? })
    }

    pub fn measure(&self, two_way: TwoWayMap) -> Measured {
        let firm = self.growth.without_tears(&two_way);
        Measured { misfits: [0, 1].map(|own| self.misfits(&two_way, &firm, own)), two_way }
    }

    fn misfits(&self, two_way: &TwoWayMap, firm: &TwoWayMap, own: usize) -> Vec<Option<f32>> {
        let (from, to) = (&self.pairing.sides[own], &self.pairing.sides[1 - own]);
        let pairs = firm.pairs(own, &self.growth.areas);
        let fit = |patches: &[Patches; 2]| patches[own].fit(from, to, &pairs, firm.mirrored);
        let motions: Vec<_> = self.patches.iter().map(fit).collect();
        let misfit = |(node, &image): (usize, &u32)| {
            let found = to.nodes.get(image as usize)?;
            let gap = round_trip(self.pairing, two_way, own, node as u32);
            let mut sum = ROUND_TRIP.score(gap.min(2.0 * TEAR));
            for (patches, motions) in self.patches.iter().zip(&motions) {
                let expected = patches[own].moved(from, motions, node);
                let slip = (expected.position - found.position).norm() / self.pairing.unit();
                sum += POSITION.score(slip.min(2.0 * TEAR)) / RADII.len() as f32;
                sum += NORMAL.score((expected.normal - found.normal).norm()) / RADII.len() as f32;
            }
            Some(sum)
        };
        two_way.maps[own].iter().enumerate().map(misfit).collect()
    }

    /// Each two-way map with its cost, in the same order.
    pub fn against_chance(&self, field: Vec<Measured>) -> Vec<Scored<TwoWayMap>> {
        let usual = |own: usize, node: usize| {
            let misfits = field.iter().filter_map(|measured| measured.misfits[own][node]);
            misfits.clone().sum::<f32>() / misfits.count().max(1) as f32
        };
        let chance = [0, 1].map(|own| (0..self.growth.sizes[own]).map(|n| usual(own, n)).collect());
        let scored = |measured: Measured| Scored {
            cost: (self.cost(&measured, &chance) + self.guide_penalty(&measured.two_way)).into(),
            map: measured.two_way,
        };
        field.into_iter().map(scored).collect()
    }

    fn cost(&self, measured: &Measured, chance: &[Vec<f32>; 2]) -> f32 {
        let (mut sum, mut matched, mut missing) = (0.0, [1e-3; 2], 0.0);
        for (own, misfits) in measured.misfits.iter().enumerate() {
            for ((misfit, usual), area) in
                misfits.iter().zip(&chance[own]).zip(&self.growth.areas[own])
            {
                if let Some(misfit) = misfit {
                    sum += area * (misfit - usual);
                    matched[own] += area;
                } else if self.pairing.lies_inside(own) {
                    // What a part has not reached fits no better than chance, on either side.
                    missing += 2.0 * area;
                }
            }
        }
        // The shapes are in one unit, so the overlap has one area on both.
        let imbalance = (matched[0] / matched[1]).ln().abs();
        let area = matched[0] + matched[1];
        sum / (area + missing) + IMBALANCE_WEIGHT * imbalance - AREA_WEIGHT * (area / 2.0).ln()
    }

    /// What `two_way` pays for going against the caller's landmarks, and against the descriptors
    /// over what a random one would. A node with no image pays as much as at random.
    fn guide_penalty(&self, two_way: &TwoWayMap) -> f32 {
        let (guides, targets) = (&self.pairing.guides, self.growth.sizes[1] as u32);
        let missed = guides.miss(&two_way.maps[0]);
        if !guides.has_descriptors() {
            return missed;
        }
        let (mut paid, mut by_chance) = (0.0, 0.0);
        for (node, &image) in (0..).zip(&two_way.maps[0]) {
            let usual =
                (0..8).map(|k| guides.unlikeness(node, (8 * node + k) % targets)).sum::<f32>()
                    / 8.0;
            paid += if image == UNMATCHED { usual } else { guides.unlikeness(node, image) };
            by_chance += usual;
        }
        let score = |sum: f32| distance_score((sum / two_way.maps[0].len() as f32).sqrt());
        missed + score(paid) - score(by_chance)
    }
}
