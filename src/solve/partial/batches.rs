//! The batches of starts that a search goes through.

use rand::seq::SliceRandom;

use super::hypothesis::Estimator;
use super::inliers::Inliers;
use super::seeds::Seeding;
use super::settings::PartialSettings;
use super::survey::SideSurvey;
use super::tuning::{BATCH_ANCHORS, BATCHES, NEIGHBOURS};
use crate::base::{Result, Run, random};
use crate::problem::partial::{AllowedPairs, Neighbourhoods, PairCosts, PairScore};

type Propose<'a> = Box<dyn Fn(usize, &Run) -> Result<Vec<Inliers>> + 'a>;

/// Starts that are made together.
pub struct Batch<'a> {
    /// Takes the number of pairs that the search is sure of, and gives proposals, the best first.
    pub(super) propose: Propose<'a>,
    /// Whether the proposals are small, so that only the best few are worth finishing.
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

/// Where seeds are looked for.
#[derive(Clone, Copy)]
pub struct SeedPlan<'a> {
    survey: &'a SideSurvey<'a>,
    score: PairScore<'a>,
    settings: &'a PartialSettings,
    /// The likeliest pairs, among which seeds are looked for first.
    pub shortlist: Option<&'a AllowedPairs<'a>>,
    /// The most batches of each kind, unless the settings give the number of anchors.
    pub most_batches: usize,
}

/// One kind of seed.
#[derive(Clone, Copy)]
struct SeedKind<'a> {
    score: PairScore<'a>,
    neighbourhoods: [&'a Neighbourhoods<'a>; 2],
    /// Whether the seeds go from the target to the source.
    swapped: bool,
}

impl<'a> SeedPlan<'a> {
    /// Among all allowed pairs.
    pub fn new(
        survey: &'a SideSurvey<'a>,
        score: PairScore<'a>,
        settings: &'a PartialSettings,
    ) -> Self {
        let most_batches = if score.allowed.allows_most() { BATCHES.0 } else { BATCHES.1 };
        Self { survey, score, settings, shortlist: None, most_batches }
    }

    /// The batches in the order in which they are tried: the kinds take turns.
    pub fn batches(self, estimator: &'a impl Estimator) -> Vec<Batch<'a>> {
        let mut batches = Vec::new();
        for kind in self.kinds() {
            let (anchors, size) = self.anchors(kind);
            let batch = |anchors: &[u32]| {
                let anchors = anchors.to_vec();
                Batch::local(move |run| self.proposals(kind, &anchors, estimator, run))
            };
            batches.extend(anchors.chunks(size).map(batch).enumerate());
        }
        batches.sort_by_key(|(turn, _)| *turn);
        batches.into_iter().map(|(_, batch)| batch).collect()
    }

    fn kinds(&self) -> Vec<SeedKind<'a>> {
        let (survey, score, (n, m)) = (self.survey, self.score, self.score.shape());
        if survey.profile.is_discrete() || n.min(m) == 0 {
            return Vec::new();
        }
        let usual = survey.neighbourhoods.each_ref();
        let plain = |score| SeedKind { score, neighbourhoods: usual, swapped: false };
        let shortlisted = self.shortlist.map(|allowed| plain(score.restricted_to(allowed)));
        let crowded = survey.crowded.as_ref().filter(|_| score.allowed.allows_most());
        let crowded = crowded.map(|crowded| SeedKind {
            score,
            neighbourhoods: [usual[usize::from(n > m)], crowded],
            swapped: n > m,
        });
        shortlisted.into_iter().chain([plain(score)]).chain(crowded).collect()
    }

    /// The anchors, those with one sure target first, and how many make a batch.
    fn anchors(&self, kind: SeedKind) -> (Vec<u32>, usize) {
        let ((n, m), allowed) = (kind.score.shape(), kind.score.allowed);
        let mut anchors: Vec<u32> = (0..if kind.swapped { m } else { n } as u32).collect();
        anchors.retain(|&i| kind.swapped || allowed.list(i) != Some(&[]));
        anchors.shuffle(&mut random::stream(self.settings.seed, 0));
        anchors.sort_by_key(|&i| kind.swapped || allowed.list(i).is_none_or(|list| list.len() > 1));
        let sparsity = if kind.swapped { 1.0 } else { m as f64 / allowed.choices() };
        let crowding = kind.neighbourhoods[1].size as f64 / NEIGHBOURS as f64;
        let size = (BATCH_ANCHORS.0 * sparsity / crowding).min(BATCH_ANCHORS.1) as usize;
        anchors.truncate(self.settings.anchors.unwrap_or(self.most_batches * size));
        (anchors, size)
    }

    fn proposals(
        &self,
        SeedKind { score, neighbourhoods, swapped }: SeedKind,
        anchors: &[u32],
        estimator: &impl Estimator,
        run: &Run,
    ) -> Result<Vec<Inliers>> {
        let (survey, (n, m)) = (self.survey, score.shape());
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
