//! Motions from candidate pairs of which very few are true.
//!
//! As in RANSAC, each hypothesis is fitted to a few candidates and scored by its inliers. As in
//! TEASER++, those few are a clique of candidates whose distances agree ([`cliques`]). Where there
//! are no candidates, congruent [`triples`] give the motions of a near copy.

mod cliques;
mod triples;
mod tuning;

pub use triples::near_copies;
pub use tuning::SCORE_NOISE;

use std::ops::Range;

use rand::seq::SliceRandom;

use self::cliques::{Columns, Tolerances};
use self::tuning::{INLIER_REACH, MIRRORED_CLIQUES};
use super::mirror::TurnLimits;
use super::models::Motion;
use crate::base::{Order, Result, Run, random};
use crate::geometry::{Point, spread_sample};
use crate::problem::partial::Pair;

/// When candidates agree, and which motions are looked for.
pub struct ConsensusSettings {
    /// By how much two distances may differ, in the units of the cloud that shows them longer.
    pub tolerance: f64,
    /// By how much the cosines among the axes of two candidates may differ, if they have axes.
    pub cosine_tolerance: f64,
    /// How many times larger the target may be: this, or an estimate for each anchor in that range.
    pub known_scale: Option<f64>,
    pub estimated_scales: Option<Range<f64>>,
    pub limits: TurnLimits,
    /// With more candidates, this many are drawn at random.
    pub most_candidates: usize,
    pub seed: u64,
}

/// A motion, and the clique that it was fitted to.
pub struct MotionHypothesis {
    pub motion: Motion,
    pub clique: Vec<Pair>,
    /// The logarithm of the number of its inliers, less its penalty.
    pub score: f64,
}

/// Candidates between two clouds, in random order.
pub struct Consensus<'a> {
    points: [&'a [Point]; 2],
    candidates: Vec<Pair>,
    columns: Columns,
    settings: ConsensusSettings,
}

impl<'a> Consensus<'a> {
    /// `axes` are a normal or a tangent for each point, whose sign means nothing.
    pub fn new(
        points: [&'a [Point]; 2],
        axes: Option<[&[Point]; 2]>,
        mut candidates: Vec<Pair>,
        settings: ConsensusSettings,
    ) -> Self {
        let mut random = random::stream(settings.seed, 0);
        let candidates =
            candidates.partial_shuffle(&mut random, settings.most_candidates).0.to_vec();
        let mut columns = Columns::default();
        for &pair in &candidates {
            columns.push(ends(points, pair), axes.map(|axes| ends(axes, pair)));
        }
        Self { points, candidates, columns, settings }
    }

    /// The number of candidates. Each can be an anchor.
    pub fn len(&self) -> usize {
        self.candidates.len()
    }

    /// The hypotheses around those of the `anchors` that there are, best first.
    pub fn hypotheses(&self, anchors: Range<usize>, run: &Run) -> Result<Vec<MotionHypothesis>> {
        let around = |at: usize| {
            let (anchor, settings) = (anchors.start + at, &self.settings);
            let estimated = settings.estimated_scales.as_ref().and_then(|believed| {
                let cosine = settings.cosine_tolerance as f32;
                Some(self.columns.likeliest_scale(anchor, cosine, believed).into())
                    .filter(|x| believed.contains(x))
            });
            Ok([estimated, settings.known_scale].map(|scale| self.hypothesis(anchor, scale?)))
        };
        let found =
            run.try_map(anchors.end.min(self.len()).saturating_sub(anchors.start), around)?;
        let mut found: Vec<_> = found.into_iter().flatten().flatten().collect();
        found.sort_falling(|x| x.score);
        Ok(found)
    }

    /// How many candidates `motion` brings together.
    pub fn inliers(&self, motion: &Motion) -> f64 {
        self.columns.inliers(motion, reach(self.settings.tolerance, motion) as f32).into()
    }

    /// The most inliers of the reflections that suit the largest cliques of `hypotheses`. Distances do
    /// not tell left from right, so those may be of a mirror image.
    pub fn mirrored_inliers(&self, hypotheses: &[MotionHypothesis]) -> f64 {
        let mut largest = Vec::from_iter(hypotheses);
        largest.sort_falling(|hypothesis| hypothesis.clique.len());
        let inliers = |MotionHypothesis { motion, clique, .. }: &MotionHypothesis| {
            let pairs = clique.iter().map(|&pair| ends(self.points, pair));
            self.inliers(&Motion::fitted(pairs, motion.ratio(), true))
        };
        largest.into_iter().take(MIRRORED_CLIQUES).map(inliers).fold(0.0, f64::max)
    }

    fn hypothesis(&self, anchor: usize, scale: f64) -> Option<MotionHypothesis> {
        let ConsensusSettings { tolerance, cosine_tolerance, limits, .. } = self.settings;
        let tolerances = Tolerances {
            scale: scale as f32,
            distance: (tolerance / scale.max(1.0)) as f32,
            cosine: cosine_tolerance as f32,
        };
        let members = Some(self.columns.clique(anchor, tolerances)).filter(|all| all.len() >= 3)?;
        let clique: Vec<Pair> = members.iter().map(|&at| self.candidates[at as usize]).collect();
        let pairs = clique.iter().map(|&pair| (ends(self.points, pair), 1.0));
        let motion = Motion::fitted_by_weight(pairs, scale, limits.handedness());
        let score = self.inliers(&motion).ln() - limits.penalty_of(&motion, SCORE_NOISE);
        score.is_finite().then_some(MotionHypothesis { motion, clique, score })
    }
}

/// Whether two motions between `clouds` are one answer, if distances may differ by `tolerance`.
pub fn are_alike(clouds: [&[Point]; 2], tolerance: f64, [first, second]: [&Motion; 2]) -> bool {
    // A small cloud fixes the motion only around itself.
    let marks = match clouds[0].len() > 2 * clouds[1].len() {
        true => spread_sample(clouds[1], 16).iter().map(|x| first.inverse().apply(x)).collect(),
        false => spread_sample(clouds[0], 16),
    };
    let gaps = marks.iter().map(|mark| (first.apply(mark) - second.apply(mark)).norm());
    // A cloud that is only a few reaches wide must have rivals too.
    let centre = marks.iter().sum::<Point>() / marks.len() as f64;
    let radii = first.ratio() * marks.iter().map(|mark| (mark - centre).norm()).sum::<f64>();
    gaps.sum::<f64>() < (2.0 * reach(tolerance, first) * marks.len() as f64).min(radii / 3.0)
}

/// That of an inlier of `motion`, in the target's units.
fn reach(tolerance: f64, motion: &Motion) -> f64 {
    INLIER_REACH * tolerance * motion.ratio().min(1.0)
}

fn ends(sides: [&[Point]; 2], [i, j]: Pair) -> [Point; 2] {
    [sides[0][i as usize], sides[1][j as usize]]
}
