//! Two samplings of one surface or curve, in which no point has an exact partner: thin both, match
//! their descriptors, find a consensus, and refine the best hypotheses by ICP.

mod descriptors;
mod overlap;
mod sampling;
mod thinning;
mod tuning;

use self::descriptors::candidates;
use self::overlap::{ClosestPair, Overlap};
use self::sampling::Sampling;
use self::thinning::Spacing;
use self::tuning::{
    AGREEMENT, ANCHORS, CHANCE_INLIERS, GROWTH, LEAST_STABILITY, MOST_UNEVEN, ODDS, REFINEMENTS,
};
use super::consensus::{Consensus, ConsensusSettings, MotionHypothesis, SCORE_NOISE};
use super::icp::{Correspondence, IcpSettings, icp};
use super::mirror::TurnLimits;
use super::models::Motion;
use crate::base::{Result, Run, or_if_stopped};
use crate::geometry::Point;
use crate::problem::partial::Pair;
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
    /// The target's sampling, and the length in the target that is its unit.
    pub target: Sampling,
    pub spacing: f64,
}

/// A motion between the samplings. Its overlap is empty until it is refined.
struct Pose {
    motion: Motion,
    overlap: Overlap,
    /// A natural logarithm. More is better.
    score: f64,
}

/// The peak of [`register_surfaces`], beyond the clouds themselves.
pub fn registration_bytes(points: usize, samples: usize) -> f64 {
    40.0 * points as f64 + 700.0 * points.min(samples.saturating_mul(10)) as f64 + 2e6
}

/// The motion that lays the first of two finite `clouds` on the second. `None` if they have too few
/// points, or no three candidates agree.
pub fn register_surfaces(
    clouds: [&[Point]; 2],
    settings: SurfaceSettings,
    run: &Run,
) -> Result<Option<Registration>> {
    run.report("thinning", 0.0);
    let Some(([source, target], spacing)) = samplings(clouds, settings, run)? else {
        return Ok(None);
    };
    run.report("describing", 0.1);
    let candidates = candidates([&source, &target], &run.quiet())?;
    let poses = ranked_poses([&source, &target], candidates, settings, &run.part(0.5, 1.0))?;
    let Some(Pose { motion, overlap, .. }) = poses.first() else { return Ok(None) };
    Ok(Some(Registration {
        motion: Motion { linear: settings.scale * motion.linear, shift: spacing * motion.shift },
        confidence: confidence_in(&poses),
        share: overlap.near / source.points.len().min(target.points.len()) as f64,
        target,
        spacing,
    }))
}

/// Both clouds at one spacing, even if that leaves many points of the one and few of the other.
fn samplings(
    [source, target]: [&[Point]; 2],
    SurfaceSettings { samples, scale, on_curves, .. }: SurfaceSettings,
    run: &Run,
) -> Result<Option<([Sampling; 2], f64)>> {
    let spacing_of = |cloud| Spacing::of(cloud, samples, on_curves, run);
    let Some((here, there)) = spacing_of(source)?.zip(spacing_of(target)?) else { return Ok(None) };
    let wishes = [scale * here.thinned, there.thinned];
    let least = (scale * here.own).max(there.own).max(wishes[0].max(wishes[1]) / MOST_UNEVEN);
    let spacing = (wishes[0] * wishes[1]).sqrt().max(least);
    let sampling = |cloud, spacing| Sampling::new(cloud, spacing, on_curves, run);
    let both = sampling(source, spacing / scale)?.zip(sampling(target, spacing)?);
    Ok(both.map(|both| (both.into(), spacing)))
}

/// The distinct poses, best first. If the job stops, they are those of the last finished round.
fn ranked_poses(
    sides: [&Sampling; 2],
    candidates: Vec<Pair>,
    SurfaceSettings { fits_scale, limits, seed, .. }: SurfaceSettings,
    run: &Run,
) -> Result<Vec<Pose>> {
    let settings = ConsensusSettings {
        tolerance: AGREEMENT.0,
        cosine_tolerance: AGREEMENT.1,
        known_scale: (!fits_scale).then_some(1.0),
        estimated_scales: fits_scale.then_some(GROWTH),
        most_candidates: usize::MAX,
        limits,
        seed,
    };
    let (points, axes) = (sides.map(|side| &side.points[..]), sides.map(|side| &side.axes[..]));
    let consensus = Consensus::new(points, Some(axes), candidates, settings);
    let alike = |x: &Pose, y: &Pose| consensus.are_alike(&x.motion, &y.motion);
    let rough = |MotionHypothesis { motion, score, .. }| Pose {
        motion,
        overlap: Overlap::default(),
        score,
    };
    run.report("aligning", 0.0);
    let mut poses: Vec<Pose> =
        consensus.hypotheses(0..ANCHORS, run)?.into_iter().map(rough).collect();
    for (round, (survivors, probes, thresholds)) in (1..).zip(REFINEMENTS) {
        run.report("aligning", f64::from(round) / 3.0);
        poses = keep_distinct(poses, survivors, alike);
        let refined = |at: usize| {
            let settings = IcpSettings { thresholds, least_gain: None, fits_scale };
            let correspond =
                |motion: &Motion, threshold| correspondences(sides, motion, probes, threshold);
            let motion = icp(poses[at].motion, settings, correspond, run)?.motion;
            let overlap = Overlap::new(sides, &motion, probes);
            // Overlap alone would favour floor on floor and wall on wall.
            let signs =
                [consensus.inliers(&motion) + 3.0, overlap.stability + 1.0, overlap.clearance()];
            let score = weigh_signs(signs.map(f64::ln), [1.0, 0.5, 2.0]);
            Ok(Pose { motion, overlap, score: score - limits.penalty_of(&motion, SCORE_NOISE) })
        };
        let mut next = or_if_stopped(run.try_map(poses.len(), refined), Some(Vec::new()))?;
        next.retain(|pose| pose.score.is_finite());
        next.sort_by(|x, y| y.score.total_cmp(&x.score));
        poses = if next.is_empty() { poses } else { next };
    }
    Ok(keep_distinct(poses, usize::MAX, alike))
}

fn correspondences(
    sides: [&Sampling; 2],
    motion: &Motion,
    probes: usize,
    threshold: f64,
) -> Vec<Correspondence> {
    let pairs = ClosestPair::all(sides, motion, probes, threshold + 0.7);
    let parallel = pairs.into_iter().filter(ClosestPair::is_parallel);
    parallel
        .map(|ClosestPair { point, gap, .. }| Correspondence { point, gap, weight: 1.0 })
        .collect()
}

/// The probability that the first of the ranked `poses` is right.
fn confidence_in(poses: &[Pose]) -> f64 {
    let (best, leads) =
        (poses[0].overlap, poses[1..].iter().map(|rival| poses[0].score - rival.score));
    let least_lead = leads.clone().fold(2.0, f64::min);
    let signs = [1.0, least_lead, best.clearance().ln(), (best.stability + 0.3).ln()];
    // Motions within the noise tie, as those of a bare box do.
    let leads = leads.map(|lead| (lead / SCORE_NOISE - 1.0).max(0.0));
    let slack = (LEAST_STABILITY * (best.inliers + 1.0) / best.stability).powi(2);
    // The regression has seen no small clouds, in which a motion finds a few inliers by chance.
    let evidence = weigh_signs(signs, ODDS).min(best.inliers - CHANCE_INLIERS);
    confidence(evidence, leads) / (1.0 + slack)
}
