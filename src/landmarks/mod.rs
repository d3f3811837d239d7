//! Carries landmarks from templates to a target.
//!
//! Each template is checked (`placement`), and gives an `estimate` of every landmark. Their
//! `consensus` is set down on the target's surface.

mod bending;
mod consensus;
mod estimate;
mod parts;
mod placement;
mod settings;
mod subject;
mod tuning;

use std::borrow::Cow;

use consensus::{confidence_in, consensus};
use estimate::{Estimate, Vote, estimate};
use placement::{lies_on_inner_wall, require_on_surface};
use settings::LandmarkSettings;
use subject::Subject;
use tuning::LONGEST_EDGE;

use crate::base::{Result, Run, invalid, memory, record};
use crate::geometry::{Mesh, Projector, Repaired};
use crate::options::{Job, Options};
use crate::registration::Deformation;

record! {
    /// The k landmarks of some templates, on a target.
    #[derive(Clone, Debug, PartialEq)]
    pub struct LandmarkTransfer {
        /// Each landmark, on the target's surface and in its frame. It is NaN if no template has it,
        /// or if the target lacks the part that it lies on.
        pub points: Vec<[f64; 3]>,
        /// For each landmark, the root mean square distance of the templates' own estimates from
        /// it, in the target's unit. From one template it is only how far the
        /// estimate lay off the surface.
        pub spread: Vec<f64>,
        /// For each template, whether the target is its mirror image.
        pub mirrored: Vec<bool>,
        /// For each template, whether it was matched as a shape that bends, and not as a bone.
        pub bent: Vec<bool>,
        /// For each landmark, the estimated probability that it lies within a tenth of the root of the
        /// target's area of its true place. Places that fit equally well share it. It is 0 where
        /// `points` is NaN.
        pub confidence: Vec<f64>,
        /// For each template, whether mirror images are forbidden and its mirror image fits the target
        /// far better. Its landmarks then have a low confidence.
        pub mirror_fits_better: Vec<bool>,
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
        let mut settings = LandmarkSettings::new(options)?;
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
        let prepare_all = |settings: &LandmarkSettings| {
            let prepare = |at: usize| {
                run.report("preparing templates", at as f64 / templates.len() as f64);
                let (mesh, name, quiet) = (templates[at].0, name(at), &run.quiet());
                let subject = Subject::new(Cow::Borrowed(mesh), &name, settings, quiet)?;
                let whole = || Repaired::subdivided(mesh, &name, LONGEST_EDGE, quiet);
                if lies_on_inner_wall(landmarks[at], &subject.shape, whole, quiet)? {
                    return Ok(None);
                }
                require_on_surface(landmarks[at], &subject.shape, &name, quiet)
                    .map(|()| Some(subject))
            };
            // Each keeps its own error, so that the first bad template is always the one told.
            let subjects = run.try_map(templates.len(), |at| Ok(prepare(at)))?;
            subjects.into_iter().collect::<Result<Option<Vec<_>>>>()
        };
        let subjects = loop {
            match prepare_all(&settings)? {
                Some(subjects) => break subjects,
                None => settings.rigid.keep_inner_walls(),
            }
        };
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
        let surface = Projector::new(&target.shape, &run)?;
        let estimates = run.try_map(count, |at| {
            run.report("fitting templates", at as f64 / count as f64);
            let pair = [&self.subjects[at], &target];
            estimate(pair, (self.landmarks[at], &surface), &self.settings, &run.quiet())
        })?;
        combined(&estimates, &target.shape, &surface, &run)
    }
}

fn combined(
    estimates: &[Estimate],
    target: &Repaired,
    surface: &Projector,
    run: &Run,
) -> Result<LandmarkTransfer> {
    let count = estimates[0].votes.len();
    let of_each = |flag: fn(&Estimate) -> bool| estimates.iter().map(flag).collect();
    let mut found = LandmarkTransfer {
        points: memory::filled(count, [f64::NAN; 3])?,
        spread: memory::filled(count, f64::NAN)?,
        confidence: memory::filled(count, 0.0)?,
        mirrored: of_each(|one| one.mirrored),
        mirror_fits_better: of_each(|one| one.mirror_fits_better),
        bent: of_each(|one| one.bent),
    };
    for landmark in 0..count {
        run.check_at(landmark)?;
        let votes: Vec<Vote> = estimates.iter().filter_map(|one| one.votes[landmark]).collect();
        let Some(centre) = consensus(&votes) else { continue };
        let position = surface.nearest(&centre).position;
        let squares: f64 = votes.iter().map(|vote| (vote.image - position).norm_squared()).sum();
        found.points[landmark] = target.outward(&position);
        found.spread[landmark] = target.scale * (squares / votes.len() as f64).sqrt();
        found.confidence[landmark] = confidence_in(&position, &votes);
    }
    Ok(found)
}
