//! All the ways in which two rigid shapes may lie on each other, and how likely each is.
//!
//! Many starts are fitted rigidly. The closest of either handedness get a [`Trial`], whose cost
//! ranks them, and the rest stay as rivals. Both shapes are at area 1.

use super::fit::{fit, fit_part};
use super::reading::{Reading, readings};
use super::rigid::{agree, resized};
use super::turns;
use crate::base::{Order, Result, Run, quantile};
use crate::collection::specimen::Specimen;
use crate::collection::tuning::survey::{
    CLOSE_COST, DISTANCE_NOISE, FAR_BETTER, PART_BY_CHANCE, PART_STARTS, RELATED, RIGHT_WITHIN,
    RIVAL_REACH, SAME_DISTANCE, SAME_READING, SMALLEST_PART,
};
use crate::collection::tuning::{CLOSE_FIT, ROUGH_FIT};
use crate::geometry::Point;
use crate::registration::{Extent, IcpFit, Motion};
use crate::solve::race::keep_distinct;
use crate::solve::{confidence, weigh_signs};

pub struct Survey {
    /// The best first, a mirror image with its penalty.
    readings: Vec<Reading>,
    allows_mirror: bool,
    /// The distance that a wrong start usually ends on, between wholes and between parts.
    chance: [f64; 2],
}

impl Survey {
    /// The readings of `pair` as wholes. The `known` motion stands for all that are like it.
    pub(in crate::collection) fn new(
        pair: [&Specimen; 2],
        known: &Motion,
        allows_mirror: bool,
        run: &Run,
    ) -> Result<Self> {
        let known = fit(pair, resized(known, 1.0), CLOSE_FIT, run)?;
        let (mut fits, mut all) = (Vec::new(), Vec::new());
        for mirrored in [false, true] {
            let starts = turns::starts(pair, mirrored, run)?.into_iter();
            let rough = starts.map(|start| fit(pair, start, ROUGH_FIT, run));
            let rough = ranked(rough.collect::<Result<_>>()?, agree);
            let reach = RIVAL_REACH * rough[0].distance.max(SAME_DISTANCE);
            for found in rough.iter().filter(|found| found.distance <= reach) {
                if !agree(&found.motion, &known.motion) {
                    fits.push(fit(pair, found.motion, CLOSE_FIT, run)?);
                }
            }
            all.extend(rough);
        }
        fits.retain(|found| !agree(&found.motion, &known.motion));
        fits.push(known);
        let mut survey = Self { readings: Vec::new(), allows_mirror, chance: [usual(&all); 2] };
        survey.add(readings(pair, &ranked(fits, agree), Extent::Whole, run)?);
        Ok(survey)
    }

    /// Adds the readings that `starts` lead to, in which either shape may lack parts. They take the
    /// place of earlier ones that are like them, and each pays for its `freedom`.
    pub fn add_parts(
        &mut self,
        pair: [&Specimen; 2],
        starts: Vec<Motion>,
        freedom: f64,
        run: &Run,
    ) -> Result<()> {
        let alike = |a: &Motion, b: &Motion| {
            let centre = if a.ratio() < 1.0 { Point::zeros() } else { a.inverse().shift };
            agree(a, b) && (a.apply(&centre) - b.apply(&centre)).norm() < RIGHT_WITHIN
        };
        let starts = keep_distinct(starts, PART_STARTS, alike).into_iter();
        let mut fits: Vec<_> =
            starts.map(|start| fit_part(pair, start, run)).collect::<Result<_>>()?;
        let earlier = self.readings.extract_if(.., |reading| reading.extent == Extent::Part);
        fits.extend(earlier.map(|Reading { motion, distance, .. }| IcpFit { motion, distance }));
        let share = |motion: &Motion| motion.ratio().min(motion.ratio().recip()).powi(2);
        fits.retain(|found| found.motion.is_sound() && share(&found.motion) > SMALLEST_PART);
        let fits = ranked(fits, alike);
        self.chance[1] = usual(&fits);
        let mut parts = readings(pair, &fits, Extent::Part, run)?;
        parts.iter_mut().for_each(|reading| reading.cost += freedom);
        self.add(parts);
        Ok(())
    }

    fn add(&mut self, readings: Vec<Reading>) {
        self.readings.extend(readings);
        self.readings.sort_rising(|a| a.standing());
    }

    /// Keeps only the motions and their costs, which take little memory.
    pub(in crate::collection) fn without_trials(mut self) -> Self {
        self.readings.iter_mut().for_each(|reading| reading.trial = None);
        self
    }

    /// The readings that are allowed, the best first.
    pub fn allowed(&self) -> impl Iterator<Item = &Reading> {
        self.readings.iter().filter(|reading| self.allows_mirror || !reading.motion.is_mirrored())
    }

    pub fn motions(&self) -> Vec<Motion> {
        self.readings.iter().map(|reading| reading.motion).collect()
    }

    /// The best reading, even if it is a mirror image and those are forbidden.
    pub fn best(&self) -> &Reading {
        &self.readings[0]
    }

    /// The best reading that is allowed.
    pub fn chosen(&self) -> &Reading {
        self.allowed().next().unwrap_or(self.best())
    }

    /// Whether the shapes are more likely of one kind than not.
    pub(in crate::collection) fn is_related(&self) -> bool {
        self.evidence(self.best()) > 0.0
    }

    /// Whether the shapes are of one kind, and one handedness fits far better than the other.
    pub fn is_handed(&self) -> bool {
        let best = self.best();
        let is_other = |own: &&Reading| own.motion.is_mirrored() != best.motion.is_mirrored();
        let other = self.readings.iter().find(is_other);
        other.is_none_or(|other| other.cost - best.cost > FAR_BETTER) && self.is_related()
    }

    /// Whether mirror images are forbidden, and one fits far better.
    pub fn mirror_fits_better(&self) -> bool {
        !self.allows_mirror && self.best().motion.is_mirrored() && self.is_handed()
    }

    /// The evidence that `reading` fits too well for shapes that are unrelated.
    fn evidence(&self, reading: &Reading) -> f64 {
        let chance = self.chance[usize::from(reading.extent == Extent::Part)];
        let contrast = (chance.max(SAME_DISTANCE) / reading.distance.max(SAME_DISTANCE)).ln();
        let evidence = weigh_signs([1.0, contrast, (CLOSE_COST - reading.cost).max(0.0)], RELATED);
        match reading.extent {
            Extent::Whole => evidence,
            Extent::Part => {
                // The smaller a part is, the more places it had to choose from.
                let places = 2.0 * reading.motion.ratio().ln().abs();
                evidence.min((PART_BY_CHANCE[0] - reading.cost) / PART_BY_CHANCE[1]) - places
            }
        }
    }

    /// The probability that the chosen reading takes the source's `point` to the right place. A rival
    /// that takes it to the same place is none.
    pub fn confidence_at(&self, point: &Point) -> f64 {
        let chosen = self.chosen();
        let leads = self.readings.iter().map(|rival| {
            let is_elsewhere = (chosen.gap_at(rival, point) / RIGHT_WITHIN).powi(4).min(1.0);
            chosen.lead_over(rival) - is_elsewhere.ln()
        });
        confidence(self.evidence(chosen), leads)
    }

    /// The reading that `motion` belongs to.
    pub(in crate::collection) fn reading_of(&self, motion: &Motion) -> Option<&Reading> {
        let nearness = |reading: &&Reading| reading.motion.cosine_to(motion);
        let alike = |own: &&Reading| {
            own.motion.is_mirrored() == motion.is_mirrored() && nearness(own) > SAME_READING
        };
        self.readings.iter().filter(alike).max_by(|a, b| nearness(a).total_cmp(&nearness(b)))
    }

    /// The probability that `motion` is right. If the shapes are known to have a left and a right
    /// form, their distance tells the two apart as well.
    pub fn confidence_in(&self, motion: &Motion, are_handed: bool) -> f64 {
        let Some(own) = self.reading_of(motion) else { return 0.0 };
        let lead = |rival: &Reading| {
            let is_told = are_handed && rival.motion.is_mirrored() != own.motion.is_mirrored();
            let by_distance = (rival.distance.max(SAME_DISTANCE) / own.distance.max(SAME_DISTANCE))
                .ln()
                / DISTANCE_NOISE;
            if is_told { own.lead_over(rival).max(by_distance) } else { own.lead_over(rival) }
        };
        let rivals = self.readings.iter().filter(|rival| !std::ptr::eq(*rival, own));
        confidence(self.evidence(own), rivals.map(lead))
    }
}

fn usual(fits: &[IcpFit]) -> f64 {
    quantile(&mut Vec::from_iter(fits.iter().map(|found| found.distance)), 0.5).unwrap_or(0.0)
}

/// The distinct ones of `fits`, the closest first.
fn ranked(mut fits: Vec<IcpFit>, alike: impl Fn(&Motion, &Motion) -> bool) -> Vec<IcpFit> {
    fits.sort_rising(|a| a.distance);
    keep_distinct(fits, usize::MAX, |a, b| alike(&a.motion, &b.motion))
}
