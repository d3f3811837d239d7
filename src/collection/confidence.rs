//! How sure a collection is of each shape's corresponding points.

use super::alignment::PairAlignment;
use super::pair::survey::Survey;
use super::points::CarriedPoints;
use super::settings::CollectionSettings;
use super::specimen::Specimen;
use super::synchronisation::Tree;
use super::tuning::survey::BROKEN_BUT_RIGHT;
use crate::base::{Result, Run};

pub(super) struct Certainty {
    pub confidence: Vec<f64>,
    pub mirror_fits_better: Vec<bool>,
}

impl Certainty {
    /// That of a job that was cut short.
    pub fn none(count: usize) -> Self {
        Self { confidence: vec![0.0; count], mirror_fits_better: vec![false; count] }
    }

    /// From the `alignments` of the `template` with each shape, and the points that it `carried`.
    /// Only rigid shapes have a `tree`.
    pub fn new(
        (shapes, tree): (&[Specimen], Option<&Tree>),
        (template, alignments): (usize, &[PairAlignment]),
        (carried, broken): (&[CarriedPoints], &[bool]),
        settings: &CollectionSettings,
        run: &Run,
    ) -> Result<Self> {
        let mut confidence = match tree {
            Some(tree) => tree.confidence(template, alignments),
            None => carried.iter().map(|points| points.confidence).collect(),
        };
        let mut mirror_fits_better =
            Vec::from_iter(carried.iter().map(|own| own.mirror_fits_better));
        // A tree says nothing of what lies beyond an edge from one side to the other, and may have a poor
        // one there. So without mirror images each shape is also surveyed with the template itself.
        if let Some(tree) = tree.filter(|_| !settings.allows_mirror()) {
            let crosses_sides = tree.crosses_sides();
            let judged = run.try_map(shapes.len(), |at| {
                let (pair, motion) = ([&shapes[template], &shapes[at]], &alignments[at].motion);
                let survey = Survey::new(pair, motion, false, run)?;
                let direct = survey.confidence_in(motion, false);
                let sure = match survey.best().motion.is_mirrored() {
                    true => direct.min(confidence[at]),
                    false if crosses_sides => direct,
                    false => confidence[at],
                };
                Ok((sure, survey.mirror_fits_better()))
            })?;
            (confidence, mirror_fits_better) = judged.into_iter().unzip();
        }
        for (own, _) in confidence.iter_mut().zip(broken).filter(|(_, is_broken)| **is_broken) {
            *own *= BROKEN_BUT_RIGHT;
        }
        // The template's points mean as much as they do on the surest of the others.
        let others = (0..shapes.len()).filter(|&at| at != template).map(|at| confidence[at]);
        if let Some(own) = others.reduce(f64::max).or(shapes.first().map(|_| 1.0)) {
            confidence[template] = own;
        }
        Ok(Self { confidence, mirror_fits_better })
    }
}
