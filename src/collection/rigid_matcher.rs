//! The search of a rigid pair, for jobs that have no collection.

use super::pair::rigid;
use super::pair::survey::Survey;
use super::settings::CollectionSettings;
use super::specimen::Specimen;
use crate::base::{Result, Run};
use crate::geometry::{Mesh, Repaired};
use crate::options::{Mirror, Options};

pub(crate) struct RigidMatcher(CollectionSettings);

impl RigidMatcher {
    pub fn new(mirror: Option<Mirror>, seed: u64) -> Result<Self> {
        // Only motions are wanted, so there are as few samples as can be.
        CollectionSettings::new(&Options { mirror, seed, samples: Some(3), ..Options::default() })
            .map(Self)
    }

    /// From now on, shapes keep their inner walls.
    pub fn keep_inner_walls(&mut self) {
        self.0.cleaning.inner_walls = false;
    }

    /// `mesh` at full resolution, and reduced.
    pub fn prepare(&self, mesh: &Mesh, name: &str, run: &Run) -> Result<(Repaired, Specimen)> {
        let shape = Specimen::repaired(mesh, name, &self.0, run)?;
        let specimen = Specimen::new((mesh, name), &shape, &self.0, run)?;
        Ok((shape, specimen))
    }

    /// The ways to lay the first of `pair` on the second, as wholes.
    pub fn survey(&self, pair: [&Specimen; 2], run: &Run) -> Result<Survey> {
        let known = rigid::best_fit(pair, &[false, true], &self.0, run)?.motion;
        Survey::new(pair, &known, self.0.allows_mirror(), run)
    }
}
