//! Matching two sets of points, with outliers on both sides.
//!
//! Seeds and other [`starts`] grow into hypotheses under a model of the motion ([`scene`]). If the
//! best leaves room for doubt, the points may be [`sampled`] from a surface, be [`stretched`], or be
//! [`lookalikes`]. The hypotheses then compete for the answer ([`choice`]).

mod choice;
mod completion;
mod costs;
mod descriptors;
mod lookalikes;
mod memory;
mod result;
mod sampled;
mod scene;
mod settings;
mod starts;
mod stretched;
mod tuning;

pub use memory::peak;
pub use result::PointMatch;

use self::choice::Groups;
use self::completion::complete;
use self::costs::{Penalties, PointCosts};
use self::lookalikes::as_lookalikes;
use self::sampled::SampledPair;
use self::scene::Scene;
use self::settings::PointSettings;
use self::stretched::as_stretched;
use self::tuning::SURE_OF_SIDE;
use crate::base::{Error, Matching, Matrix, Result, Run};
use crate::options::{Job, Mirror, Options};
use crate::problem::partial::{AllowedPairs, map_of};
use crate::registration::PointCloud;

/// Pairs of points that take a few milliseconds to go through.
const FRAME_PAIRS: usize = 300_000;

/// Matches the rows of `x` (n×d) to those of `y` (m×d), whatever their position, turn and size.
/// Points without a partner stay unmatched, unless the option `matching` says otherwise.
pub fn match_points(x: &Matrix, y: &Matrix, options: &Options) -> Result<PointMatch> {
    let run = Job::MatchPoints.begin(options)?;
    let settings = PointSettings::new(x, y, options)?;
    let what = format!("matching {} points to {}", x.rows(), y.rows());
    run.require_memory(&what, peak(x, y, options))?;
    let may_be_empty = settings.nodes.matching == Matching::Partial && settings.fixed.is_empty();
    match minding_the_other_side(x, y, &settings, options, &run) {
        Err(Error::Stopped(reason)) if may_be_empty => {
            PointMatch::empty(x.rows(), x.cols().max(y.cols()), &settings, reason)
        }
        outcome => outcome,
    }
}

/// Forbidden mirror images are searched too, as a map that one beats is seldom right. Only if that
/// leaves doubt does a search without them follow.
fn minding_the_other_side(
    x: &Matrix,
    y: &Matrix,
    settings: &PointSettings,
    options: &Options,
    run: &Run,
) -> Result<PointMatch> {
    if settings.limits.mirror != Mirror::Forbid || settings.limits.limits_turn() {
        return Ok(solve(x, y, settings, options, run)?.0);
    }
    let open = PointSettings::new(x, y, &Options { mirror: None, ..options.clone() })?;
    let (either, has_mirror_image) = solve(x, y, &open, options, run)?;
    if !has_mirror_image && (either.match_confidence >= SURE_OF_SIDE || run.check().is_err()) {
        return Ok(either);
    }
    let (mut found, _) = solve(x, y, settings, options, run)?;
    let left = 1.0 - if either.mirrored { either.match_confidence } else { 0.0 };
    (found.match_confidence, found.mirror_fits_better) =
        (left * found.match_confidence, left < 0.5);
    found.confidence.iter_mut().for_each(|confidence| *confidence *= left);
    settings.fixed.iter().for_each(|pair| found.confidence[pair[0] as usize] = 1.0);
    Ok(found)
}

/// The match, and whether any of its groups is a mirror image.
fn solve(
    x: &Matrix,
    y: &Matrix,
    settings: &PointSettings,
    options: &Options,
    run: &Run,
) -> Result<(PointMatch, bool)> {
    let shape @ (n, m) = (x.rows(), y.rows());
    // A frame's preparation and completion are too short to be worth losing the answer for.
    let steady = &if n * m <= FRAME_PAIRS { run.unstoppable() } else { run.clone() };
    let costs = PointCosts::new(shape, options, Penalties::Forbid, steady)?;
    let allowed = AllowedPairs::new(shape, &costs.all, &settings.fixed);
    let shortlist =
        costs.likeliest.as_ref().map(|few| AllowedPairs::new(shape, few, &settings.fixed));
    let clouds = [&PointCloud::new(x, steady)?, &PointCloud::new(y, steady)?];
    let scene = Scene::new(clouds, &allowed, shortlist.as_ref(), settings, steady)?;

    let sampled = SampledPair::detect(&scene);
    let hypotheses = match &sampled {
        Some(sampled) => sampled.search(run)?,
        None => scene.search(usize::MAX, run)?,
    };
    let hypotheses = as_stretched(&scene, hypotheses, run)?;
    let hypotheses = as_lookalikes(&scene, hypotheses, run)?;
    let groups = Groups::new(&scene, hypotheses, sampled.is_some(), run)?;

    let (matched, matching) = (groups.matched(), settings.nodes.matching);
    let map = match matching {
        Matching::Partial => map_of(&matched.pairs, n),
        _ => complete(&scene.score, &matched, matching, steady).or_else(|error| {
            // A penalty gives way where nothing else is left.
            let Error::Infeasible(_) = error else { return Err(error) };
            let costs = PointCosts::new(shape, options, Penalties::Rank, steady)?;
            let allowed = AllowedPairs::new(shape, &costs.all, &settings.fixed);
            complete(&scene.score.restricted_to(&allowed), &matched, matching, steady)
        })?,
    };
    let has_mirror_image = groups.groups().any(|group| group.fitted.mirrored);
    Ok((PointMatch::new(&scene, &groups, map, run)?, has_mirror_image))
}
