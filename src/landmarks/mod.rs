//! Carries landmarks from templates to a target.
//!
//! Each template is checked (`placement`), and gives an `estimate` of every landmark. Their
//! `consensus` is set down on the target's surface.

mod consensus;
mod estimate;
mod placement;
mod settings;
mod tuning;

use std::borrow::Cow;

use consensus::consensus;
use estimate::{Estimate, Subject, estimate};
use placement::require_on_surface;
use settings::LandmarkSettings;

use crate::base::{Result, Run, invalid, memory, record};
use crate::geometry::{Mesh, Point, Projector, Repaired};
use crate::options::{Job, Options};
use crate::registration::Deformation;

record! {
    /// The k landmarks of some templates, on a target.
    #[derive(Clone, Debug, PartialEq)]
    pub struct LandmarkTransfer {
        /// Each landmark, on the target's surface and in its frame. It is NaN if no template has it.
        pub points: Vec<[f64; 3]>,
        /// For each landmark, the root mean square distance of the templates' own estimates from
        /// it, in the target's unit. Check those with the most. From one template it is only how
        /// far the estimate lay off the surface.
        pub spread: Vec<f64>,
        /// For each template, whether the target is its mirror image.
        pub mirrored: Vec<bool>,
        /// For each template, whether it was matched as a shape that bends, and not as a bone.
        pub bent: Vec<bool>,
    }
}

/// The landmarks of `templates` on `target`. A template is a mesh with the same k landmarks as the
/// others, of which those that are not placed are NaN. A stop gives [`Error::Stopped`].
///
/// ```
/// let pair = pcgm::creature(2000)?;
/// let landmarks = &pair.source.vertices[..3];
/// let options = pcgm::Options::default();
/// let found = pcgm::transfer_landmarks(&[(&pair.source, landmarks)], &pair.target, &options)?;
/// assert_eq!(found.points.len(), 3);
/// # Ok::<(), pcgm::Error>(())
/// ```
///
/// [`Error::Stopped`]: crate::Error::Stopped
pub fn transfer_landmarks(
    templates: &[(&Mesh, &[[f64; 3]])],
    target: &Mesh,
    options: &Options,
) -> Result<LandmarkTransfer> {
    let run = Job::TransferLandmarks.begin(options)?;
    let name = |at: usize| format!("template {} of {}", at + 1, templates.len());
    let prepared = Templates::new(templates, name, options, &run.part(0.0, 0.3))?;
    prepared.transfer(target, "target", &run.part(0.3, 1.0))
}

/// Templates that are prepared once, for any number of targets on any thread.
pub struct Templates<'a> {
    subjects: Vec<Subject<'a>>,
    landmarks: Vec<&'a [[f64; 3]]>,
    settings: LandmarkSettings,
    /// What they keep.
    bytes: f64,
}

impl<'a> Templates<'a> {
    /// Checks and prepares `templates`, which errors call by `name`.
    pub fn new(
        templates: &[(&'a Mesh, &'a [[f64; 3]])],
        name: impl Fn(usize) -> String + Sync,
        options: &Options,
        run: &Run,
    ) -> Result<Self> {
        let settings = LandmarkSettings::new(options)?;
        let landmarks: Vec<_> = templates.iter().map(|template| template.1).collect();
        let Some(count) = landmarks.first().map(|points| points.len()) else {
            return Err(invalid!("there is no template"));
        };
        if let Some(at) = landmarks.iter().position(|points| points.len() != count) {
            let (other, first, own) = (name(at), name(0), landmarks[at].len());
            return Err(invalid!("{other} has {own} landmarks, but {first} has {count}"));
        }
        let bytes = templates.iter().map(|(mesh, _)| Subject::bytes(mesh) + 100.0 * count as f64);
        let bytes = bytes.sum();
        run.require_memory("preparing the templates", bytes)?;
        let prepare = |at: usize| {
            run.report("preparing templates", at as f64 / templates.len() as f64);
            let (mesh, name, quiet) = (Cow::Borrowed(templates[at].0), name(at), &run.quiet());
            let subject = Subject::new(mesh, &name, &settings, quiet)?;
            require_on_surface(landmarks[at], &subject.shape, &name, quiet).map(|()| subject)
        };
        // Each keeps its own error, so that the first bad template is always the one told.
        let subjects = run.try_map(templates.len(), |at| Ok(prepare(at)))?;
        let subjects = subjects.into_iter().collect::<Result<_>>()?;
        Ok(Self { subjects, landmarks, settings, bytes })
    }

    /// `run` on only as many threads as can each hold a target like the templates.
    pub fn fitting(&self, run: &Run) -> Run {
        let one_target = self.bytes / self.subjects.len() as f64 + Deformation::BYTES;
        run.fitting(self.bytes, 2.0 * one_target)
    }

    /// The landmarks on `target`, which errors call `name`.
    pub fn transfer(&self, target: &Mesh, name: &str, run: &Run) -> Result<LandmarkTransfer> {
        let kept = self.bytes + Subject::bytes(target);
        let one_pair = 2.0 * Deformation::BYTES + 2.0 * Repaired::memory(target);
        run.require_memory("the transfer of landmarks", kept + one_pair)?;
        let (run, count) = (run.fitting(kept, one_pair), self.subjects.len());
        let target = Subject::new(Cow::Borrowed(target), name, &self.settings, &run.quiet())?;
        let estimates = run.try_map(count, |at| {
            run.report("fitting templates", at as f64 / count as f64);
            let pair = [&self.subjects[at], &target];
            estimate(pair, self.landmarks[at], &self.settings, &run.quiet())
        })?;
        combined(&estimates, &target.shape, &run)
    }
}

fn combined(estimates: &[Estimate], target: &Repaired, run: &Run) -> Result<LandmarkTransfer> {
    let (projector, count) = (Projector::new(target, run)?, estimates[0].images.len());
    let mut points = memory::filled(count, [f64::NAN; 3])?;
    let mut spread = memory::filled(count, f64::NAN)?;
    for landmark in 0..count {
        run.check_at(landmark)?;
        let images: Vec<Point> = estimates.iter().filter_map(|one| one.images[landmark]).collect();
        let Some(centre) = consensus(&images) else { continue };
        let position = projector.nearest(&centre).position;
        let squares: f64 = images.iter().map(|image| (image - position).norm_squared()).sum();
        points[landmark] = target.outward(&position);
        spread[landmark] = target.scale * (squares / images.len() as f64).sqrt();
    }
    let (mirrored, bent) = estimates.iter().map(|one| (one.mirrored, one.bent)).unzip();
    Ok(LandmarkTransfer { points, spread, mirrored, bent })
}
