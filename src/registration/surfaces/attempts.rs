//! Which points are laid on each other, and at what spacing and scale.

use std::borrow::Cow;

use super::poses::{Registration, SurfaceSettings, register_at, registration_bytes};
use super::returns::{Patches, foreground};
use super::thinning::Spacing;
use super::tuning::{
    APART, FINER, MOST_UNEVEN, MUCH_SCATTER, NARROWER, SCALE_GUESSES, SURE, TAKEOVER,
};
use crate::base::{Result, Run, or_if_stopped};
use crate::geometry::Point;
use crate::registration::models::Motion;

/// The points of the source and of the target that an attempt rests on.
pub type Selection<'a> = [Cow<'a, [Point]>; 2];

/// The motion that lays the first of two finite `clouds` on the second, from one attempt. `None` if
/// they have too few points, or no three candidates agree.
pub fn register_surfaces(
    clouds: [&[Point]; 2],
    settings: SurfaceSettings,
    run: &Run,
) -> Result<Option<Registration>> {
    let Some(spacings) = spacings(clouds, settings, run)? else { return Ok(None) };
    register_at(clouds, common_spacing(spacings, settings.scale), settings, run)
}

/// The same for raw scans, with the points that the motion rests on. Until one is sure, it tries all
/// points and those that are no scatter, then the foregrounds, and the spacing of the smaller scan. A scale
/// that is to be fitted may be any.
pub fn register_scans<'a>(
    clouds: [&'a [Point]; 2],
    settings: SurfaceSettings,
    run: &Run,
) -> Result<Option<(Registration, Selection<'a>)>> {
    run.report("thinning", 0.0);
    let Some(spacings) = spacings(clouds, settings, run)? else { return Ok(None) };
    let mut attempts = Attempts { clouds, settings, best: None, motions: Vec::new() };
    let outcome = attempts.until_sure(spacings, run);
    or_if_stopped(outcome, attempts.best.is_some().then_some(()))?;
    Ok(attempts.surest())
}

struct Attempts<'a> {
    clouds: [&'a [Point]; 2],
    settings: SurfaceSettings,
    best: Option<(Registration, Selection<'a>)>,
    /// What each attempt found, with its confidence.
    motions: Vec<(Motion, f64)>,
}

impl<'a> Attempts<'a> {
    fn until_sure(&mut self, whole: [Spacing; 2], run: &Run) -> Result<()> {
        let (clouds, all) = (self.clouds, self.clouds.map(Cow::Borrowed));
        let patches = |side: usize| Patches::new(clouds[side], run);
        let scatter = (patches(0)?.scatter + patches(1)?.scatter) / 2.0;
        let surfaces = |side: usize| patches(side)?.surfaces(run).map(Some);
        if scatter > MUCH_SCATTER.1 {
            self.on_some(surfaces, run)?;
            self.at_likely_scales(&all, whole, &run.quiet())?;
        } else {
            self.at_likely_scales(&all, whole, run)?;
            if scatter > MUCH_SCATTER.0 {
                self.on_some(surfaces, &run.quiet())?;
            }
        }

        let (SurfaceSettings { scale, fits_scale, samples, .. }, run) =
            (self.settings, &run.quiet());
        let fine = finest_spacing(whole, scale);
        let sizes = [scale * whole[0].extent, whole[1].extent];
        let is_uneven = !fits_scale && NARROWER * sizes[0].min(sizes[1]) < sizes[0].max(sizes[1]);
        let apart = if is_uneven { 0.0 } else { APART };
        self.on_some(|side| foreground(clouds[side], whole[side].thinned, apart, run), run)?;

        let crowd = samples.saturating_mul(MOST_UNEVEN.1.powi(2) as usize / 4);
        let bytes = 2.0 * registration_bytes(clouds[0].len() + clouds[1].len(), crowd);
        if is_uneven && FINER * fine < common_spacing(whole, scale) && run.has_room(bytes) {
            self.attempt(&all, fine, scale, run)?;
        }
        Ok(())
    }

    /// On the points that `select` gives for each side, or all of a side for which it gives none.
    fn on_some(
        &mut self,
        select: impl Fn(usize) -> Result<Option<Vec<Point>>>,
        run: &Run,
    ) -> Result<()> {
        if self.is_sure() {
            return Ok(());
        }
        let selection = match (select(0)?, select(1)?) {
            (None, None) => return Ok(()),
            (here, there) => [(here, self.clouds[0]), (there, self.clouds[1])]
                .map(|(some, all)| some.map_or(Cow::Borrowed(all), Cow::Owned)),
        };
        let spacings = spacings([&selection[0], &selection[1]], self.settings, run)?;
        spacings.map_or(Ok(()), |spacings| self.at_likely_scales(&selection, spacings, run))
    }

    /// At the known scale, or else around that at which the scans have the same area.
    fn at_likely_scales(
        &mut self,
        selection: &Selection<'a>,
        spacings: [Spacing; 2],
        run: &Run,
    ) -> Result<()> {
        let at = |attempts: &mut Self, scale: f64, run: &Run| {
            attempts.attempt(selection, common_spacing(spacings, scale), scale, run)
        };
        if !self.settings.fits_scale {
            return at(self, self.settings.scale, run);
        }
        let share = |done: usize| done as f64 / SCALE_GUESSES.len() as f64;
        for (done, guess) in SCALE_GUESSES.into_iter().enumerate() {
            let scale = guess * spacings[1].extent / spacings[0].extent;
            at(self, scale, &run.part(share(done), share(done + 1)))?;
        }
        // Descriptors are likest at the true scale.
        let found = self.best.as_ref().map(|best| best.0.motion.ratio());
        found.map_or(Ok(()), |scale| at(self, scale, &run.quiet()))
    }

    fn attempt(
        &mut self,
        selection: &Selection<'a>,
        spacing: f64,
        scale: f64,
        run: &Run,
    ) -> Result<()> {
        if self.is_sure() {
            return Ok(());
        }
        let settings = SurfaceSettings { scale, ..self.settings };
        let found = register_at([&selection[0], &selection[1]], spacing, settings, run)?;
        if let Some(found) = found {
            self.motions.push((found.motion, found.confidence));
            let bar = |best: &Registration| (TAKEOVER * odds(best.confidence)).min(odds(SURE));
            if self.best.as_ref().is_none_or(|(best, _)| odds(found.confidence) > bar(best)) {
                self.best = Some((found, selection.clone()));
            }
        }
        run.check()
    }

    fn is_sure(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.0.confidence >= SURE)
    }

    /// The best attempt. Those that found another motion take their share of its confidence.
    fn surest(self) -> Option<(Registration, Selection<'a>)> {
        let (mut best, selection) = self.best?;
        let others = self.motions.iter().filter(|(motion, _)| !best.is_alike(motion));
        let against: f64 = others.map(|&(_, confidence)| odds(confidence)).sum();
        best.confidence /= 1.0 + (1.0 - best.confidence) * against;
        Some((best, selection))
    }
}

fn odds(probability: f64) -> f64 {
    probability / (1.0 - probability).max(f64::EPSILON)
}

fn spacings(
    [source, target]: [&[Point]; 2],
    SurfaceSettings { samples, on_curves, .. }: SurfaceSettings,
    run: &Run,
) -> Result<Option<[Spacing; 2]>> {
    let spacing_of = |cloud| Spacing::of(cloud, samples, on_curves, run);
    Ok(spacing_of(source)?.zip(spacing_of(target)?).map(Into::into))
}

/// One for both clouds, in the target's units, even if that leaves many points of the one and few of
/// the other.
fn common_spacing([here, there]: [Spacing; 2], scale: f64) -> f64 {
    let wishes = [scale * here.thinned, there.thinned];
    let least = (scale * here.own).max(there.own).max(wishes[0].max(wishes[1]) / MOST_UNEVEN.0);
    (wishes[0] * wishes[1]).sqrt().max(least)
}

/// One that resolves the smaller cloud, however many points that leaves of the larger.
fn finest_spacing([here, there]: [Spacing; 2], scale: f64) -> f64 {
    let wishes = [scale * here.thinned, there.thinned];
    let least = (scale * here.own).max(there.own).max(wishes[0].max(wishes[1]) / MOST_UNEVEN.1);
    (FINER * wishes[0].min(wishes[1])).max(least)
}
