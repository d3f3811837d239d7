//! Notices, with no flag, that one shape is only a part of the other.

use super::parts;
use super::prepare::pairing::Pairing;
use super::result::Part;
use super::search::choice::Decision;
use super::search::judge::bending;
use super::settings::ShapeSettings;
use super::tuning::parts::{CUT_RIM, GOOD_FIT, PART_MARGINS, PART_SHARES};
use super::tuning::{SAME_ANSWER, UNRELATED};
use crate::base::{Result, Run};
use crate::registration::MISFIT_NOISE;
use crate::solve::share_among;

/// The match of the smaller shape as a part of the larger, if that is clearly the better reading.
/// It is tried if the wholes fit badly, or if the smaller is cut open and they do not fit well.
pub(super) fn as_part<'a>(
    wholes: &Pairing<'a>,
    as_wholes: &mut Decision,
    run: &Run,
) -> Result<Option<(Pairing<'a>, Decision)>> {
    let shapes = wholes.shapes();
    let own = usize::from(shapes[0].shape.scale > shapes[1].shape.scale);
    let share = (shapes[own].shape.scale / shapes[1 - own].shape.scale).powi(2);
    let is_cut = shapes[own].outline.longest_rim > CUT_RIM;
    let fits = as_wholes.excess < if is_cut { GOOD_FIT } else { UNRELATED };
    if fits || !PART_SHARES.contains(&share) {
        return Ok(None);
    }
    let settings = ShapeSettings { part: [Part::Source, Part::Target][own], ..wholes.settings };
    let pairing = Pairing::new(shapes, wholes.options, settings, run)?;
    let mut as_part = parts::choose(&pairing, run)?;
    run.check()?;
    let lead = bending(wholes, &as_wholes.two_way, own, run)?
        - bending(&pairing, &as_part.two_way, own, run)?;

    // The rim of a cut shape already speaks for a part, so there any lead will do if it is likelier.
    let is_likelier = is_cut && as_part.confidence > as_wholes.confidence.max(0.5);
    let margin = if is_likelier { 0.0 } else { PART_MARGINS[usize::from(is_cut)] };

    // Where the maps differ, each is one more rival of the other, as far as it is sure of itself.
    let [first, second] = [&*as_wholes, &as_part].map(|decision| &decision.two_way.maps[own]);
    if wholes.separation_on(1 - own, first, second) >= SAME_ANSWER {
        let share = |lead: f64, sure: f64| share_among([lead.max(0.0) / MISFIT_NOISE - sure.ln()]);
        let (whole, part) = (as_wholes.confidence, as_part.confidence);
        as_wholes.confidence *= share(-lead, part);
        as_part.confidence *= share(lead, whole);
    }
    Ok((lead > margin).then_some((pairing, as_part)))
}
