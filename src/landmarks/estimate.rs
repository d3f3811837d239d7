//! Where one template puts its landmarks on a target.
//!
//! The two are first read as whole bones. If that leaves them apart, they may bend. If it leaves one
//! place unexplained, or much in doubt, a part may be missing.

use super::bending::Bending;
use super::parts;
use super::settings::LandmarkSettings;
use super::subject::Subject;
use super::tuning::parts::{
    CONCENTRATED, LONE_SHARE, MISSING_GAP, MISSING_IN_RESIDUALS, SURE_OF_WHOLES,
};
use super::tuning::{
    ADVANTAGE_NOISE, BENDING_ADVANTAGE, CLEAR_BENDING, SURELY_RIGID, UNLIKE_BONES,
};
use crate::base::{Result, Run, gather};
use crate::collection::{RIGHT_WITHIN, Reading, Survey};
use crate::geometry::{Point, Projector};
use crate::options::Metric;
use crate::registration::{Deformation, Extent};
use crate::solve::share_among;

pub(super) struct Estimate {
    /// One for each landmark that the template has.
    pub votes: Vec<Option<Vote>>,
    pub mirrored: bool,
    pub mirror_fits_better: bool,
    pub bent: bool,
}

/// What one template says of one landmark.
#[derive(Clone, Copy)]
pub(super) struct Vote {
    /// With the target at area 1. It may lie off the surface.
    pub image: Point,
    /// The probability that this is its place, even if the target lacks that.
    pub confidence: f64,
    pub is_missing: bool,
}

/// Carries `landmarks` from the first of `pair` to the second, in the way that suits the two.
/// `surface` is the second's.
pub(super) fn estimate<'a>(
    pair: [&'a Subject<'a>; 2],
    (landmarks, surface): (&[[f64; 3]], &Projector),
    settings: &LandmarkSettings,
    run: &Run,
) -> Result<Estimate> {
    if settings.metric == Some(Metric::Geodesic) {
        return by_bending(&Bending::new(pair, settings, run)?, landmarks, run);
    }
    let mut survey = settings.rigid.survey(pair.map(|side| &side.specimen), run)?;
    let fitted = |extent: Extent, reading: &Reading| {
        Deformation::fitted_over(extent, pair.map(|side| &side.tiles), &reading.motion, run)
    };
    let whole = fitted(Extent::Whole, survey.chosen())?;
    let mut bending = None;
    if settings.metric.is_none() && !is_surely_rigid(&survey) {
        let found = Bending::new(pair, settings, run)?;
        // Beside the fit to a bone of the other side, any match would look good.
        let mirrored = survey.mirror_fits_better().then(|| fitted(Extent::Whole, survey.best()));
        let mirrored = mirrored.transpose()?;
        let best = mirrored.as_ref().unwrap_or(&whole);
        let share = found.distortion / found.distortion_of(|point| best.apply(point), run)?;
        bending = Some((found, share));
    }
    let bends_by = |advantage: f64| {
        bending
            .as_ref()
            .is_some_and(|(own, share)| *share < advantage && own.found.confidence > 0.5)
    };
    if let Some((bending, _)) = bending.as_ref().filter(|_| bends_by(CLEAR_BENDING)) {
        return by_bending(bending, landmarks, run);
    }
    parts::search(pair, &mut survey, bends_by(BENDING_ADVANTAGE), settings, run)?;

    let (chosen, best) = (survey.chosen(), survey.best());
    let fit = if chosen.extent == Extent::Part { fitted(Extent::Part, chosen)? } else { whole };
    let mut as_bone = by_fit(pair[0], (&fit, surface), &survey, landmarks, run)?;
    let Some((bending, share)) = bending.filter(|_| !parts::is_plain(best)) else {
        return Ok(as_bone);
    };
    let mut bent = by_bending(&bending, landmarks, run)?;
    // Distances along the surface cannot tell left from right, so they must gain more against that.
    let is_other_side = best.motion.is_mirrored() != bent.mirrored && survey.is_handed();
    let advantage = if is_other_side { CLEAR_BENDING } else { BENDING_ADVANTAGE };
    let lead = (advantage / share).ln() / ADVANTAGE_NOISE;
    // A limb that has moved may pass for a part that is missing from both.
    if lead > 0.0 && (chosen.extent == Extent::Whole || bending.found.confidence > 0.5) {
        bent.weigh_against(&as_bone, lead);
        return Ok(bent);
    }
    as_bone.weigh_against(&bent, -lead);
    Ok(as_bone)
}

/// Whether the two lie very close, or are surely one bone of two unlike individuals: with a left and a
/// right form, and about as unlike everywhere.
fn is_surely_rigid(survey: &Survey) -> bool {
    let best = survey.best();
    best.distance <= SURELY_RIGID
        || survey.is_handed()
            && best.cost < UNLIKE_BONES
            && !parts::has_odd_place(best, CONCENTRATED[1])
            && survey.confidence_in(&best.motion, false) > SURE_OF_WHOLES
}

/// Under a reading as parts, a landmark that the `fit` leaves far from the `surface` is missing.
fn by_fit(
    template: &Subject,
    (fit, surface): (&Deformation, &Projector),
    survey: &Survey,
    landmarks: &[[f64; 3]],
    run: &Run,
) -> Result<Estimate> {
    let chosen = survey.chosen();
    let residual = chosen.trial.as_ref().map_or(0.0, |trial| trial.residual);
    let farthest =
        MISSING_GAP.max(MISSING_IN_RESIDUALS * residual) * chosen.motion.ratio().min(1.0);
    let vote = |&landmark: &[f64; 3]| {
        let point = template.shape.inward(landmark)?;
        let image = fit.apply(&point);
        let is_lone = || chosen.trial.as_ref().is_some_and(|trial| trial.leaves_out(&point));
        let is_off =
            |share: f64| (surface.nearest(&image).position - image).norm() > share * farthest;
        let is_missing =
            chosen.extent == Extent::Part && is_off(if is_lone() { LONE_SHARE } else { 1.0 });
        let holds = if is_missing { 1.0 } else { chosen.holds_at(&point) };
        Some(Vote { image, confidence: survey.confidence_at(&point) * holds, is_missing })
    };
    Ok(Estimate {
        votes: gather(landmarks.iter().map(vote), run)?,
        mirrored: chosen.motion.is_mirrored(),
        mirror_fits_better: survey.mirror_fits_better(),
        bent: false,
    })
}

fn by_bending(bending: &Bending, landmarks: &[[f64; 3]], run: &Run) -> Result<Estimate> {
    let vote = |image| Vote { image, confidence: bending.confidence(), is_missing: false };
    Ok(Estimate {
        votes: gather(bending.images(landmarks, run)?.into_iter().map(|at| at.map(vote)), run)?,
        mirrored: bending.found.mirrored,
        mirror_fits_better: false,
        bent: true,
    })
}

impl Estimate {
    /// Where `other`, which this leads by `lead`, puts a landmark elsewhere, it is a rival as far as it
    /// is sure of itself. Where a sure fit agrees with a bending match, it knows the place better.
    fn weigh_against(&mut self, other: &Self, lead: f64) {
        let both = self.votes.iter_mut().zip(&other.votes);
        for (own, other) in both.filter_map(|(own, other)| own.as_mut().zip(other.as_ref())) {
            if (own.image - other.image).norm() > RIGHT_WITHIN {
                let surer = (own.confidence.max(f64::MIN_POSITIVE) / other.confidence).ln();
                own.confidence *= share_among([lead.max(0.0) + surer]);
            } else if self.bent && other.confidence > 0.5 {
                own.confidence = own.confidence.midpoint(other.confidence);
            }
        }
    }
}
