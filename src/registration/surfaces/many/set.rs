//! Scans that are prepared once, at one spacing, and what can be asked of two of them.

use std::borrow::Cow;

use super::tuning::{GLANCE, KEYPOINTS, PROPOSALS, SAME_POSE, SKETCH, TOUCH};
use crate::base::{Matrix, Result, Run, quantile};
use crate::geometry::{Point, spread_nodes};
use crate::registration::models::Motion;
use crate::registration::surfaces::attempts::register_scans;
use crate::registration::surfaces::descriptors::{Descriptors, distinctive};
use crate::registration::surfaces::poses::{Ranking, SurfaceSettings, rank};
use crate::registration::surfaces::returns::Patches;
use crate::registration::surfaces::sampling::Sampling;
use crate::registration::surfaces::thinning::Spacing;
use crate::registration::surfaces::tuning::{MOST_UNEVEN, MUCH_SCATTER, THOROUGH};
use crate::solve::log_odds;

/// A motion that may lay the first scan of a pair on the second, in spacings.
#[derive(Clone, Copy)]
pub struct Proposal {
    pub motion: Motion,
    /// The log odds that it is right, going by this pair alone.
    pub odds: f64,
    /// Ranks the pairs that are in doubt. More is better.
    pub score: f64,
}

/// How closely a pair is looked at.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Look {
    Glance,
    Thorough,
    /// With all attempts of `align_scans`, at spacings of its own.
    Afresh,
}

struct Prepared {
    sampling: Sampling,
    described: Descriptors,
    keypoints: Descriptors,
}

/// Finite clouds in the same units.
pub struct ScanSet<'a> {
    clouds: &'a [&'a [Point]],
    /// `None` for a cloud that is far too small or too large for the others' spacing.
    prepared: Vec<Option<Prepared>>,
    settings: SurfaceSettings,
    /// 0 if no cloud has enough points for one.
    pub spacing: f64,
    /// What the prepared scans take.
    pub bytes: f64,
}

impl<'a> ScanSet<'a> {
    /// Thins the `clouds` to `spacing`, or else to the median of their own. `afford` may refuse the
    /// bytes that this takes.
    pub fn new(
        clouds: &'a [&'a [Point]],
        spacing: Option<f64>,
        settings: SurfaceSettings,
        afford: impl Fn(f64) -> Result<()>,
        run: &Run,
    ) -> Result<Self> {
        let count = clouds.len();
        let measured = run.try_map(count, |at| {
            run.report("thinning", 0.3 * at as f64 / count as f64);
            Spacing::of(clouds[at], settings.samples, false, run)
        })?;
        let mut wishes = Vec::from_iter(measured.iter().flatten().map(|own| own.thinned));
        let spacing = spacing.or(quantile(&mut wishes, 0.5)).unwrap_or(0.0);
        let size = |at: usize| {
            let own = measured[at].filter(|own| own.thinned < MOST_UNEVEN.1 * spacing)?;
            Some((2.0 * (own.extent / spacing).powi(2)).min(clouds[at].len() as f64))
        };
        let bytes = (0..count).filter_map(size).sum::<f64>() * (150.0 + Descriptors::BYTES);
        afford(bytes)?;
        let prepared = run.try_map(count, |at| {
            run.report("describing", 0.3 + 0.7 * at as f64 / count as f64);
            size(at).map_or(Ok(None), |_| prepare(clouds[at], spacing, run))
        })?;
        Ok(Self { clouds, prepared, settings, spacing, bytes })
    }

    pub fn count(&self) -> usize {
        self.clouds.len()
    }

    pub(super) fn sampling(&self, scan: usize) -> Option<&Sampling> {
        self.prepared[scan].as_ref().map(|own| &own.sampling)
    }

    pub(super) fn samplings(&self, [i, j]: [usize; 2]) -> Option<[&Sampling; 2]> {
        Some([self.sampling(i)?, self.sampling(j)?])
    }

    /// For each two scans, how much more of one is like something in the other than is usual for either.
    pub(super) fn likeness(&self, run: &Run) -> Result<Matrix> {
        let count = self.count();
        let mut all = Matrix::zeros(count, count)?;
        let mut rows = Vec::from_iter(all.values_mut().chunks_mut(count.max(1)));
        let share = (SKETCH.1 / count.max(1)).max(SKETCH.0);
        let few =
            |at: usize| self.prepared[at].as_ref().map(|x| x.keypoints.few(share, 0.0)).transpose();
        let others = run.try_map(count, few)?;
        run.try_for_each(&mut rows, |i, row| {
            let Some(own) = &self.prepared[i] else { return Ok(()) };
            let sketch = own.keypoints.few(SKETCH.0, 0.5)?;
            for (entry, other) in row.iter_mut().zip(&others) {
                *entry = other.as_ref().map_or(Ok(0.0), |x| sketch.likeness(x, run))?;
            }
            Ok(())
        })?;
        let both = |i: usize, j: usize| all[(i, j)] + all[(j, i)];
        let usual = run.try_map(count, |i| Ok((0..count).map(|j| both(i, j)).sum::<f64>()))?;
        Matrix::from_fn_in((count, count), run, |i, j| {
            both(i, j) - (usual[i] + usual[j]) / count as f64
        })
    }

    /// What a glance at `pair` proposes, the best first.
    pub fn glance(&self, pair: [usize; 2], run: &Run) -> Result<Vec<Proposal>> {
        self.propose(pair, Look::Glance, run)
    }

    pub(super) fn propose(
        &self,
        [i, j]: [usize; 2],
        look: Look,
        run: &Run,
    ) -> Result<Vec<Proposal>> {
        let found = match (look, &self.prepared[i], &self.prepared[j]) {
            (Look::Afresh, ..) => {
                let found = register_scans([self.clouds[i], self.clouds[j]], self.settings, run)?;
                Vec::from_iter(found.map(|(found, _)| Proposal {
                    motion: Motion { shift: found.motion.shift / self.spacing, ..found.motion },
                    odds: log_odds(found.confidence),
                    score: 0.0,
                }))
            }
            (_, Some(here), Some(there)) => {
                let (described, effort) = match look {
                    Look::Glance => ([&here.keypoints, &there.keypoints], GLANCE),
                    _ => ([&here.described, &there.described], THOROUGH),
                };
                let sides = [&here.sampling, &there.sampling];
                rank(sides, described, effort, self.settings, run)?.map_or(Vec::new(), proposals)
            }
            _ => Vec::new(),
        };
        // A search that was cut short is no verdict on the pair.
        run.check().map(|()| found)
    }

    /// Whether two motions of `scan` are one answer.
    pub(super) fn are_alike(&self, scan: usize, [first, second]: [&Motion; 2]) -> bool {
        let (centre, radius) = self.sampling(scan).map_or((Point::zeros(), 0.0), |own| own.ball);
        let turn = (first.linear - second.linear).norm() * radius / 3.0;
        turn.hypot((first.apply(&centre) - second.apply(&centre)).norm()) < SAME_POSE
    }

    /// The share of the first of `pair` that `motion` brings near the second.
    pub(super) fn touch(&self, pair: [usize; 2], motion: &Motion) -> f64 {
        let Some([own, other]) = self.samplings(pair) else { return 0.0 };
        if (motion.apply(&own.ball.0) - other.ball.0).norm() > own.ball.1 + other.ball.1 {
            return 0.0;
        }
        let probes =
            spread_nodes(own.points.len(), TOUCH.0).map(|i| motion.apply(&own.points[i as usize]));
        let near = probes.filter(|x| other.tree.nearest_within(x, TOUCH.1.powi(2)).is_some());
        near.count() as f64 / TOUCH.0 as f64
    }
}

fn prepare(cloud: &[Point], spacing: f64, run: &Run) -> Result<Option<Prepared>> {
    let patches = Patches::new(cloud, run)?;
    let is_scattered = patches.scatter > MUCH_SCATTER.1;
    let cloud = if is_scattered { Cow::Owned(patches.surfaces(run)?) } else { cloud.into() };
    let Some(sampling) = Sampling::new(&cloud, spacing, false, run)? else { return Ok(None) };
    let described = distinctive(&sampling, run)?;
    let keypoints = described.few(KEYPOINTS.0, KEYPOINTS.1)?;
    Ok(Some(Prepared { keypoints, described, sampling }))
}

fn proposals(Ranking { poses, confidence, .. }: Ranking) -> Vec<Proposal> {
    let (odds, best) = (log_odds(confidence), poses[0].score);
    let rivals = poses.iter().take(PROPOSALS).enumerate();
    Vec::from_iter(rivals.map(|(rank, pose)| Proposal {
        motion: pose.motion,
        odds: if rank == 0 { odds } else { -odds.abs() - (best - pose.score) },
        score: pose.score,
    }))
}
