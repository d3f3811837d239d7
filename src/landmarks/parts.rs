//! A template and a target of which one is cut or broken.

use super::settings::LandmarkSettings;
use super::subject::Subject;
use super::tuning::UNIT_RATIOS;
use super::tuning::parts::{
    CHIP, CONCENTRATED, FAR_FOR_ITS_THICKNESS, FREEDOM, LEAST_PART, LEAST_RIM, LEAST_WORST,
    LONE_RIM, LOPSIDED, OTHER_SIZE, SEEDS, SOUND_COST, SURE_OF_WHOLES,
};
use crate::base::{Result, Run, gather};
use crate::collection::{Reading, Specimen, Survey};
use crate::geometry::PointTree;
use crate::options::{Mirror, Options};
use crate::registration::{Extent, Motion};
use crate::shapes::{Part, placements};

/// Adds readings as parts to `survey`, as far as that of the wholes calls for them. Its own motions
/// serve for a chip, and the part matcher finds the others. If the two `may_bend`, a poor fit has a
/// cause already, and that takes a cut rim or a sign of a chip.
pub(super) fn search(
    pair: [&Subject; 2],
    survey: &mut Survey,
    may_bend: bool,
    settings: &LandmarkSettings,
    run: &Run,
) -> Result<()> {
    let (specimens, whole) = (pair.map(|side| &side.specimen), survey.best());
    let stands_out = |times: f64| has_odd_place(whole, times);
    let thickness = specimens[0].thickness().min(specimens[1].thickness());
    let is_poor = whole.cost > SOUND_COST
        && (whole.distance > FAR_FOR_ITS_THICKNESS * thickness
            || survey.confidence_in(&whole.motion, false) < SURE_OF_WHOLES);
    if !is_poor && !stands_out(CONCENTRATED[0]) {
        return Ok(());
    }
    let is_open = is_cut_open(pair, &whole.motion, run)?;
    let (is_likely, freedom) =
        (is_poor || is_open || stands_out(CONCENTRATED[1]), FREEDOM[usize::from(is_open)]);
    survey.add_parts(specimens, survey.motions(), freedom, run)?;
    let is_chip = is_plain(survey.best()) && left_out(survey.best())[1] < CHIP;
    let has_sign = !may_bend || is_open || survey.best().extent == Extent::Part;
    if !(is_likely && has_sign) || is_chip && survey.best().cost < SOUND_COST {
        return Ok(());
    }

    let options =
        Options { mirror: Some(Mirror::Allow), starts: Some(SEEDS), ..settings.bending.clone() };
    let ratios = size_ratios(specimens);
    let inside = |&ratio: &f64| (if ratio < 1.0 { Part::Source } else { Part::Target }, ratio);
    let overlapping = ratios.first().filter(|_| is_open).map(|&ratio| (Part::Both, ratio));
    for guess in ratios.iter().map(inside).chain(overlapping) {
        let prepared = [pair[0].bendable(settings, run)?, pair[1].bendable(settings, run)?];
        survey.add_parts(specimens, placements(prepared, guess, &options, run)?, freedom, run)?;
        if survey.best().cost < SOUND_COST {
            break;
        }
    }
    Ok(())
}

/// Whether `reading` leaves one place with so many `times` the usual residual.
pub(super) fn has_odd_place(reading: &Reading, times: f64) -> bool {
    let [worst, usual] = reading.trial.as_ref().map_or([0.0; 2], |trial| trial.worst_and_usual());
    worst > (times * usual).max(LEAST_WORST)
}

/// Whether `reading` shows that one shape lacks a part. A limb that has moved is left out of both.
pub(super) fn is_plain(reading: &Reading) -> bool {
    let [less, more] = left_out(reading);
    reading.extent == Extent::Part && more > LOPSIDED * less
}

/// The shares of the two surfaces that have no counterpart, the smaller first.
fn left_out(reading: &Reading) -> [f64; 2] {
    let [first, second] = reading.trial.as_ref().map_or([0.0; 2], |trial| trial.left_out);
    [first.min(second), first.max(second)]
}

/// Whether either surface ends where, under `motion`, the other does not.
fn is_cut_open([source, target]: [&Subject; 2], motion: &Motion, run: &Run) -> Result<bool> {
    let lone_rim = |own: &Subject, other: &Subject, motion: &Motion| -> Result<f64> {
        let ends = gather(other.rim.iter().map(|&(at, _)| at), run)?;
        let tree = (!ends.is_empty()).then(|| PointTree::new(&ends, run)).transpose()?;
        let is_lone = |at| {
            let near = |tree: &PointTree| tree.nearest_within(&motion.apply(at), LONE_RIM.powi(2));
            tree.as_ref().and_then(near).is_none()
        };
        Ok(own.rim.iter().filter(|(at, _)| is_lone(at)).map(|(_, length)| length).sum())
    };
    Ok(lone_rim(source, target, motion)?.max(lone_rim(target, source, &motion.inverse())?)
        > LEAST_RIM)
}

/// How many times the size of the target the source may be, were both in one unit and of one
/// individual. The likeliest comes first.
///
/// A cut changes the area and the length, but hardly the thickness. That tells the unit, and stands
/// in where the individuals differ much in size.
fn size_ratios([source, target]: [&Specimen; 2]) -> Vec<f64> {
    let by_thickness = target.thickness() / source.thickness();
    let as_given = source.scale() / target.scale();
    let units = UNIT_RATIOS.into_iter().flat_map(|ratio| [ratio, ratio.recip()]).chain([1.0]);
    let disagreement = |ratio: f64| (ratio / by_thickness).ln().abs();
    let ratios = units.map(|unit| unit * as_given);
    let by_unit = ratios.min_by(|&a, &b| disagreement(a).total_cmp(&disagreement(b)));
    let by_unit = by_unit.unwrap_or(as_given);
    let other = (disagreement(by_unit) > OTHER_SIZE).then_some(by_thickness);
    let is_credible = |ratio: &f64| ratio.min(ratio.recip()).powi(2) > LEAST_PART;
    [by_unit].into_iter().chain(other).filter(is_credible).collect()
}
