//! One way to lay a rigid shape on another, and what it costs.

use crate::base::{Result, Run};
use crate::collection::specimen::Specimen;
use crate::collection::tuning::SAMPLING_NOISE;
use crate::collection::tuning::survey::{
    COST_NOISE, HOLDS, LEAST_RESIDUAL, SAME_DISTANCE, STRAIN_WEIGHT, TRIED, TRIED_WITHIN,
    UNEXPLAINED_WEIGHT,
};
use crate::geometry::Point;
use crate::registration::{Extent, IcpFit, Motion, Trial, mirror_penalty};
use crate::solve::{beyond_chance, weigh_signs};

pub struct Reading {
    pub motion: Motion,
    pub extent: Extent,
    /// Between the surfaces under `motion`.
    pub distance: f64,
    /// About the logarithm of the residual of its trial. Less is better.
    pub cost: f64,
    /// One that is far behind has none, and its cost is judged by its distance.
    pub trial: Option<Trial>,
}

/// The readings of `fits`, which come with the closest first.
pub(super) fn readings(
    pair: [&Specimen; 2],
    fits: &[IcpFit],
    extent: Extent,
    run: &Run,
) -> Result<Vec<Reading>> {
    let Some(&IcpFit { motion: first, distance: closest }) = fits.first() else {
        return Ok(Vec::new());
    };
    let tiles = [pair[0].coarse_tiles(run)?, pair[1].coarse_tiles(run)?];
    let level = |distance: f64| (distance.max(SAME_DISTANCE) / closest.max(SAME_DISTANCE)).ln();
    let (mut readings, mut worst_tried) = (Vec::new(), (0.0, 0.0));
    for mirrored in [first.is_mirrored(), !first.is_mirrored()] {
        let own = fits.iter().filter(|found| found.motion.is_mirrored() == mirrored);
        for (rank, &IcpFit { motion, distance }) in own.enumerate() {
            let is_tried = rank < TRIED && level(distance) < TRIED_WITHIN[rank.min(1)];
            let trial = is_tried.then(|| Trial::new(tiles.each_ref(), &motion, extent, run));
            let trial = trial.transpose()?;
            let untried = worst_tried.0 + level(distance) - worst_tried.1;
            let cost = trial.as_ref().map_or(untried, cost_of);
            if is_tried && (rank == 0 || cost > worst_tried.0) {
                worst_tried = (cost, level(distance));
            }
            // Where a copy needs no bending at all, a reading that needs some is wrong.
            let cost = cost + if closest < SAMPLING_NOISE { level(distance) } else { 0.0 };
            readings.push(Reading { motion, extent, distance, cost, trial });
        }
    }
    Ok(readings)
}

fn cost_of(trial: &Trial) -> f64 {
    // A part lies wholly on the other shape, but for its break.
    let unexplained = trial.left_out[0].min(trial.left_out[1]);
    trial.residual.max(LEAST_RESIDUAL).ln()
        + STRAIN_WEIGHT * trial.strain.ln_1p()
        + UNEXPLAINED_WEIGHT * unexplained
}

impl Reading {
    /// What readings are ranked by.
    pub(super) fn standing(&self) -> f64 {
        self.cost + mirror_penalty(self.motion.is_mirrored(), COST_NOISE)
    }

    /// The log of how many times likelier it is than `rival`.
    pub(super) fn lead_over(&self, rival: &Self) -> f64 {
        (rival.standing() - self.standing()) / COST_NOISE
    }

    /// How far apart the two take the source's `point`.
    pub(super) fn gap_at(&self, other: &Self, point: &Point) -> f64 {
        match self.trial.as_ref().zip(other.trial.as_ref()) {
            Some((own, other)) => (own.fit.apply(point) - other.fit.apply(point)).norm(),
            None => (self.motion.apply(point) - other.motion.apply(point)).norm(),
        }
    }

    /// The probability that the source's `point` lands near its place, if the reading is right.
    pub fn holds_at(&self, point: &Point) -> f64 {
        let nearby = self.trial.as_ref().map_or(1.0, |trial| trial.residual_at(point));
        beyond_chance(weigh_signs([1.0, self.cost, nearby.max(LEAST_RESIDUAL).ln()], HOLDS))
    }
}
