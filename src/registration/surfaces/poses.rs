//! One attempt: the motions between two clouds at one spacing, and how sure the best is.

use super::descriptors::{Descriptors, candidates, distinctive};
use super::overlap::{ClosestPair, Overlap, probes};
use super::sampling::Sampling;
use super::tuning::{
    AGREEMENT, CHANCE_INLIERS, DOUBTS, EXPLAINED, Effort, GROWTH, LEAST_GAP, LEAST_STABILITY,
    MIRROR_LEAD, ODDS, ROUGHEST, THOROUGH,
};
use crate::base::{Order, Result, Run, or_if_stopped};
use crate::geometry::Point;
use crate::options::Mirror;
use crate::registration::consensus::{
    Consensus, ConsensusSettings, MotionHypothesis, SCORE_NOISE, are_alike,
};
use crate::registration::icp::{Correspondence, IcpSettings, icp};
use crate::registration::mirror::TurnLimits;
use crate::registration::models::Motion;
use crate::solve::race::keep_distinct;
use crate::solve::{confidence, weigh_signs};

/// What is known of two clouds.
#[derive(Clone, Copy)]
pub struct SurfaceSettings {
    /// About how many points each is thinned to.
    pub samples: usize,
    /// How many times larger the target is, and whether that is only a guess.
    pub scale: f64,
    pub fits_scale: bool,
    pub on_curves: bool,
    pub limits: TurnLimits,
    pub seed: u64,
}

/// The best motion between two clouds.
pub struct Registration {
    /// In the clouds' units.
    pub motion: Motion,
    /// The probability that it is right.
    pub confidence: f64,
    /// The share of the smaller sampling that lies on the other.
    pub share: f64,
    /// Whether mirror images are forbidden, and one brings far more candidates together.
    pub mirror_fits_better: bool,
    /// The samplings, and the lengths in the source and in the target that are their units.
    pub sides: [Sampling; 2],
    pub spacings: [f64; 2],
}

impl Registration {
    /// Whether `other`, in the clouds' units, is the same answer.
    pub(super) fn is_alike(&self, other: &Motion) -> bool {
        let [here, there] = self.spacings;
        let [own, other] = [&self.motion, other].map(|Motion { linear, shift }| Motion {
            linear: linear * (here / there),
            shift: shift / there,
        });
        are_alike(self.sides.each_ref().map(|side| &side.points[..]), AGREEMENT.0, [&own, &other])
    }
}

/// A motion between the samplings. Its overlap is empty until it is refined.
pub struct Pose {
    pub motion: Motion,
    overlap: Overlap,
    /// A natural logarithm. More is better.
    pub score: f64,
}

/// The peak of [`register_at`], beyond the clouds themselves.
pub fn registration_bytes(points: usize, samples: usize) -> f64 {
    40.0 * points as f64 + 700.0 * points.min(samples.saturating_mul(10)) as f64 + 2e6
}

/// The motion between two finite clouds that are thinned to `spacing`, in the target's units. `None` if
/// that leaves too few points, or no three candidates agree.
pub fn register_at(
    [source, target]: [&[Point]; 2],
    spacing: f64,
    settings: SurfaceSettings,
    run: &Run,
) -> Result<Option<Registration>> {
    let spacings = [spacing / settings.scale, spacing];
    let sampling = |cloud, spacing| Sampling::new(cloud, spacing, settings.on_curves, run);
    let both = sampling(source, spacings[0])?.zip(sampling(target, spacings[1])?);
    let Some((source, target)) = both else { return Ok(None) };
    run.report("describing", 0.1);
    let (sides, quiet) = ([&source, &target], &run.quiet());
    let described = [&distinctive(&source, quiet)?, &distinctive(&target, quiet)?];
    let Some(ranking) = rank(sides, described, THOROUGH, settings, run)? else { return Ok(None) };
    let Pose { motion, overlap, .. } = &ranking.poses[0];
    Ok(Some(Registration {
        motion: Motion { linear: settings.scale * motion.linear, shift: spacing * motion.shift },
        confidence: ranking.confidence,
        share: overlap.near / source.points.len().min(target.points.len()) as f64,
        mirror_fits_better: ranking.mirror_fits_better,
        sides: [source, target],
        spacings,
    }))
}

/// The distinct poses between two samplings, best first, and how sure that one is.
pub struct Ranking {
    pub poses: Vec<Pose>,
    pub confidence: f64,
    mirror_fits_better: bool,
}

/// `None` if no three candidates agree.
pub fn rank(
    sides @ [source, target]: [&Sampling; 2],
    described: [&Descriptors; 2],
    effort: Effort,
    settings: SurfaceSettings,
    run: &Run,
) -> Result<Option<Ranking>> {
    let candidates = candidates(described, effort.candidates, &run.quiet())?;
    let SurfaceSettings { fits_scale, limits, seed, .. } = settings;
    let agreement = ConsensusSettings {
        tolerance: AGREEMENT.0,
        cosine_tolerance: AGREEMENT.1,
        known_scale: (!fits_scale).then_some(1.0),
        estimated_scales: fits_scale.then_some(GROWTH),
        most_candidates: usize::MAX,
        limits,
        seed,
    };
    let (points, axes) = (sides.map(|side| &side.points[..]), sides.map(|side| &side.axes[..]));
    let consensus = Consensus::new(points, Some(axes), candidates, agreement);
    run.report("aligning", 0.5);
    let rough = enough_hypotheses(&consensus, effort, &run.quiet())?;
    let poses = ranked_poses(sides, &consensus, &rough, effort, settings, &run.part(0.5, 1.0))?;
    let Some(Pose { motion, overlap, .. }) = poses.first() else { return Ok(None) };

    let mirror_fits_better = limits.mirror == Mirror::Forbid
        && consensus.mirrored_inliers(&rough) > MIRROR_LEAD * consensus.inliers(motion);
    let roughness = source.roughness.hypot(target.roughness);
    let doubts = [
        fits_scale.into(),
        mirror_fits_better.into(),
        (roughness - ROUGHEST).max(0.0),
        (EXPLAINED - overlap.explained).max(0.0),
    ];
    let confidence = confidence_in(&poses, roughness.min(ROUGHEST), weigh_signs(doubts, DOUBTS));
    Ok(Some(Ranking { poses, confidence, mirror_fits_better }))
}

/// Best first. As in RANSAC: once many anchors were inliers of the best, so were some of any rival.
fn enough_hypotheses(
    consensus: &Consensus,
    Effort { anchors, enough: (batch, enough), .. }: Effort,
    run: &Run,
) -> Result<Vec<MotionHypothesis>> {
    let mut found: Vec<MotionHypothesis> = Vec::new();
    for done in (0..anchors).step_by(batch) {
        let share = found.first().map_or(0.0, |best| best.score.exp() / consensus.len() as f64);
        if share * done as f64 > enough {
            break;
        }
        found.extend(consensus.hypotheses(done..anchors.min(done + batch), run)?);
        found.sort_falling(|x| x.score);
    }
    Ok(found)
}

/// The distinct poses, best first. If the job stops, they are those of the last finished round.
fn ranked_poses(
    sides: [&Sampling; 2],
    consensus: &Consensus,
    rough: &[MotionHypothesis],
    effort: Effort,
    SurfaceSettings { fits_scale, limits, .. }: SurfaceSettings,
    run: &Run,
) -> Result<Vec<Pose>> {
    let points = sides.map(|side| &side.points[..]);
    let alike = |x: &Pose, y: &Pose| are_alike(points, AGREEMENT.0, [&x.motion, &y.motion]);
    let unrefined = |&MotionHypothesis { motion, score, .. }: &MotionHypothesis| Pose {
        motion,
        overlap: Overlap::default(),
        score,
    };
    let mut poses: Vec<Pose> = rough.iter().map(unrefined).collect();
    for (round, &(survivors, count, thresholds)) in (1..).zip(effort.refinements) {
        run.report("aligning", f64::from(round) / 3.0);
        poses = keep_distinct(poses, survivors, alike);
        let refined = |at: usize| {
            let settings = IcpSettings { thresholds, least_gain: None, fits_scale };
            let correspond =
                |motion: &Motion, threshold| correspondences(sides, motion, count, threshold);
            let motion = icp(poses[at].motion, settings, correspond, run)?.motion;
            let overlap = Overlap::new(sides, &motion, count);
            // Overlap alone would favour floor on floor and wall on wall.
            let signs =
                [consensus.inliers(&motion) + 3.0, overlap.stability + 1.0, overlap.clearance()];
            let score = weigh_signs(signs.map(f64::ln), [1.0, 0.5, 2.0]);
            Ok(Pose { motion, overlap, score: score - limits.penalty_of(&motion, SCORE_NOISE) })
        };
        let mut next = or_if_stopped(run.try_map(poses.len(), refined), Some(Vec::new()))?;
        next.retain(|pose| pose.score.is_finite() && GROWTH.contains(&pose.motion.ratio()));
        next.sort_falling(|x| x.score);
        poses = if next.is_empty() { poses } else { next };
    }
    Ok(keep_distinct(poses, usize::MAX, alike))
}

pub fn correspondences(
    sides: [&Sampling; 2],
    motion: &Motion,
    count: usize,
    threshold: f64,
) -> Vec<Correspondence> {
    let pairs = ClosestPair::all(sides, motion, &probes(sides, motion, count).0, threshold + 0.7);
    let parallel = pairs.into_iter().filter(ClosestPair::is_parallel);
    parallel
        .map(|ClosestPair { point, gap, .. }| Correspondence { point, gap, weight: 1.0 })
        .collect()
}

/// The probability that the first of the ranked `poses` is right, between samplings of this `roughness`.
/// `doubt` is evidence against it that the poses do not show.
fn confidence_in(poses: &[Pose], roughness: f64, doubt: f64) -> f64 {
    let (best, leads) =
        (poses[0].overlap, poses[1..].iter().map(|rival| poses[0].score - rival.score));
    let least_lead = leads.clone().fold(3.0, f64::min);
    // Samplings of one surface are no farther from each other than from themselves.
    let misfit = ((best.gap + LEAST_GAP) / (roughness + LEAST_GAP)).max(0.5);
    let signs = [1.0, least_lead, best.clearance().ln(), (best.stability + 0.3).ln(), misfit.ln()];
    // Motions within the noise tie, as those of a bare box do.
    let leads = leads.map(|lead| (lead / SCORE_NOISE - 1.0).max(0.0));
    let slack = (LEAST_STABILITY * (best.inliers + 1.0) / best.stability).powi(2);
    // The regression has seen no small clouds, in which a motion finds a few inliers by chance.
    let evidence = weigh_signs(signs, ODDS).min(best.inliers - CHANCE_INLIERS);
    confidence(evidence - doubt, leads) / (1.0 + slack)
}
