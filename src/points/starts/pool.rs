//! The starts for candidates of which so few are true that no two of those are neighbours.

use rand::seq::SliceRandom;

use super::consensus::{Correspondences, Tolerances};
use crate::base::{Result, Run, random};
use crate::points::model::Rules;
use crate::points::tuning::{
    CONSENSUS_ANCHORS, CONSENSUS_BATCH, CONSENSUS_TOLERANCE, POOL, TIE_BREAK, TURN_SLACK,
};
use crate::problem::partial::{AllowedPairs, Pair};

/// The likelier candidates, in random order.
pub struct CandidatePool<'a> {
    rules: &'a Rules<'a>,
    pairs: Vec<Pair>,
    columns: Correspondences,
}

impl<'a> CandidatePool<'a> {
    /// From the `listed` pairs. It is empty without them, and beyond three dimensions.
    pub fn new(rules: &'a Rules<'a>, listed: Option<&AllowedPairs>, seed: u64) -> Self {
        let ([source, target], mut pairs) = (rules.clouds, Vec::new());
        if let Some(listed) = listed {
            for i in 0..source.places.len() as u32 {
                pairs.extend(listed.targets(i).filter(|x| x.1 <= TIE_BREAK).map(|(j, _)| [i, j]));
            }
        }
        let pairs = pairs.partial_shuffle(&mut random::stream(seed, 1), POOL).0.to_vec();
        let mut columns = Correspondences::default();
        for &[i, j] in &pairs {
            columns
                .push([source.places[i as usize].into(), target.places[j as usize].into()], None);
        }
        Self { rules, pairs, columns }
    }

    fn anchors(&self) -> usize {
        let count = self.pairs.len();
        (count / CONSENSUS_ANCHORS.0).clamp(count.min(CONSENSUS_BATCH.0), CONSENSUS_ANCHORS.1)
    }

    /// How many batches the anchors make.
    pub fn batches(&self) -> usize {
        self.anchors().div_ceil(CONSENSUS_BATCH.0)
    }

    /// The largest agreeing sets around the anchors of `batch`, largest first.
    pub fn sets(&self, batch: usize, run: &Run) -> Result<Vec<Vec<Pair>>> {
        let first = batch * CONSENSUS_BATCH.0;
        let count = CONSENSUS_BATCH.0.min(self.anchors() - first);
        let mut sets = run.try_map(count, |at| Ok(self.sets_around(first + at)))?.concat();
        sets.sort_by_key(|set| std::cmp::Reverse(set.len()));
        let pairs = sets.iter().map(|set| set.iter().map(|&at| self.pairs[at as usize]).collect());
        let is_allowed = |pairs: &Vec<Pair>| self.rules.handicap(pairs, TURN_SLACK).is_finite();
        Ok(pairs.filter(is_allowed).take(CONSENSUS_BATCH.1).collect())
    }

    /// One set in the caller's units and, unless those must be kept, one at the likeliest scale.
    fn sets_around(&self, anchor: usize) -> Vec<Vec<u32>> {
        let fitted = self.rules.fits_scale.then(|| self.columns.likeliest_scale(anchor));
        let set = |scale: f32| {
            // The cloud whose outliers lie closer to its inliers tells the size of the object.
            let distance = CONSENSUS_TOLERANCE as f32 * scale.recip().min(1.0);
            self.columns.set_around(anchor, Tolerances { scale, distance, cosine: 0.0 })
        };
        fitted.into_iter().chain([self.rules.same_units as f32]).map(set).collect()
    }
}
