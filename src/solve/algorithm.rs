//! One descent, by either of the paper's algorithms.

use super::descent::{Descent, Effort, Scored, Start};
use super::{concave_search, frank_wolfe};
use crate::base::{Error, Matching, Result, Run, UNMATCHED};
use crate::problem::Energy;

/// The paper's two algorithms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Algorithm {
    /// Algorithm 1, for every kind of matching.
    FrankWolfe,
    /// Algorithm 2, for one-sided maps.
    ConcaveSearch,
}

impl Algorithm {
    /// The one that suits `matching`.
    pub fn for_matching(matching: Matching) -> Self {
        if matching == Matching::OneSided { Self::ConcaveSearch } else { Self::FrankWolfe }
    }
}

impl Descent {
    /// Descends from `start`. If the job stops, this gives the best valid map so far, or
    /// [`Error::Stopped`] if there is none.
    pub fn run(
        &mut self,
        energy: &dyn Energy,
        algorithm: Algorithm,
        start: Start,
        effort: Effort,
        run: &Run,
    ) -> Result<Scored> {
        let (n, m) = energy.shape();
        if n == 0 || m == 0 {
            return Ok(Scored { map: vec![UNMATCHED; n], cost: 0.0 });
        }
        self.best = None;
        self.vertices.reset(m);
        let start = match start {
            Start::Barycentre => None,
            Start::Map(mut map) => {
                map.resize(n, UNMATCHED);
                Some(map)
            }
        };
        let outcome = match algorithm {
            Algorithm::FrankWolfe => frank_wolfe::descend(self, energy, start, effort, run),
            Algorithm::ConcaveSearch => concave_search::descend(self, energy, start, effort, run),
        };
        match (outcome, self.best.take()) {
            (Ok(()) | Err(Error::Stopped(_)), Some(best)) => Ok(best),
            (Err(error), _) => Err(error),
            (Ok(()), None) => unreachable!("a descent records a map before it ends"),
        }
    }
}
