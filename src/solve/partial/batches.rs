//! The batches of starts that a search goes through.

use rand::seq::SliceRandom;

use super::hypothesis::Estimator;
use super::inliers::Inliers;
use super::seeds::Seeding;
use super::survey::SideSurvey;
use super::tuning::{BATCH_ANCHORS, NEIGHBOURS};
use crate::base::{Order, Result, Run, random};
use crate::problem::partial::{AllowedPairs, Neighbourhoods, PairCosts, PairScore};

type Propose<'a> = Box<dyn Fn(usize, &Run) -> Result<Vec<Inliers>> + 'a>;

/// Starts that are made together.
pub struct Batch<'a> {
    /// Takes the number of pairs that the search is sure of, and gives proposals, the best first.
    pub(super) propose: Propose<'a>,
    /// Whether the proposals are small, so that only the best few are worth refining.
    pub(super) is_local: bool,
}

impl<'a> Batch<'a> {
    /// Small matchings, which are tried only while the search is not settled.
    pub fn local(propose: impl Fn(&Run) -> Result<Vec<Inliers>> + 'a) -> Self {
        Self { propose: Box::new(move |_, run| propose(run)), is_local: true }
    }

    /// Matchings of the sides as wholes. `propose` is told how many pairs are sure already.
    pub fn wholes(propose: impl Fn(usize, &Run) -> Result<Vec<Inliers>> + 'a) -> Self {
        Self { propose: Box::new(propose), is_local: false }
    }
}

/// One kind of seed.
#[derive(Clone, Copy)]
pub(super) struct SeedKind<'a> {
    survey: &'a SideSurvey<'a>,
    score: PairScore<'a>,
    neighbourhoods: [&'a Neighbourhoods<'a>; 2],
    /// Whether the seeds go from the target to the source.
    swapped: bool,
}

impl<'a> SeedKind<'a> {
    /// Those in the `shortlist`, among all allowed pairs, and from a sparse side into a crowded
    /// one.
    pub fn all(
        survey: &'a SideSurvey<'a>,
        score: PairScore<'a>,
        shortlist: Option<&'a AllowedPairs<'a>>,
    ) -> Vec<Self> {
        let ((n, m), usual) = (score.shape(), survey.neighbourhoods.each_ref());
        if survey.profile.is_discrete() || n.min(m) == 0 {
            return Vec::new();
        }
        let plain = Self { survey, score, neighbourhoods: usual, swapped: false };
        let shortlisted = shortlist.map(|few| Self { score: score.restricted_to(few), ..plain });
        let crowded = survey.crowded.as_ref().filter(|_| score.allowed.allows_most());
        let smaller = usual[usize::from(n > m)];
        let crowded =
            crowded.map(|wide| Self { neighbourhoods: [smaller, wide], swapped: n > m, ..plain });
        shortlisted.into_iter().chain([plain]).chain(crowded).collect()
    }

    /// In random order, but those with one sure target first.
    pub fn anchors(self, seed: u64) -> Vec<u32> {
        let ((n, m), allowed) = (self.score.shape(), self.score.allowed);
        let mut anchors: Vec<u32> = (0..if self.swapped { m } else { n } as u32).collect();
        anchors.retain(|&i| self.swapped || allowed.list(i) != Some(&[]));
        anchors.shuffle(&mut random::stream(seed, 0));
        anchors.sort_rising(|&i| self.swapped || allowed.list(i).is_none_or(|list| list.len() > 1));
        anchors
    }

    /// How many anchors make a batch.
    pub fn batch_size(self) -> usize {
        let (targets, choices) = (self.score.target.size() as f64, self.score.allowed.choices());
        let sparsity = if self.swapped { 1.0 } else { targets / choices };
        let crowding = self.neighbourhoods[1].size as f64 / NEIGHBOURS as f64;
        (BATCH_ANCHORS.0 * sparsity / crowding).min(BATCH_ANCHORS.1) as usize
    }

    /// The best seeds around `anchors`, grown, from the source to the target.
    pub fn proposals(
        self,
        anchors: &[u32],
        estimator: &impl Estimator,
        run: &Run,
    ) -> Result<Vec<Inliers>> {
        let Self { survey, score, neighbourhoods, swapped } = self;
        let (n, m) = score.shape();
        let free = swapped.then(|| AllowedPairs::new((m, n), &PairCosts::Free, &[]));
        let seeding = Seeding {
            score: free.as_ref().map_or(score, |free| score.swapped(free)),
            neighbourhoods,
            scale: survey.scale.map(|scale| if swapped { scale.recip() } else { scale }),
            widest: survey.widest() * if swapped { survey.overall_scale } else { 1.0 },
        };
        let upright = |inliers: Inliers| if swapped { inliers.swapped() } else { inliers };
        let admits = |inliers: &Inliers| estimator.admits_seed(&upright(inliers.clone()).pairs);
        let proposals = seeding.proposals(anchors, &admits, run)?.into_iter().map(upright);
        Ok(proposals.collect())
    }
}
