//! The search of a rigid pair, for jobs that have no collection.

use super::pair;
use super::settings::CollectionSettings;
use super::specimen::Specimen;
use super::synchronisation::synchronise;
use super::table::Table;
use crate::base::{Result, Run};
use crate::geometry::{Mesh, Repaired};
use crate::options::{Mirror, Options};
use crate::registration::Motion;

pub(crate) struct RigidMatcher(CollectionSettings);

impl RigidMatcher {
    pub fn new(mirror: Option<Mirror>, seed: u64) -> Result<Self> {
        // Only the motion is wanted, so the maps of samples are as small as can be.
        CollectionSettings::new(&Options { mirror, seed, samples: Some(3), ..Options::default() })
            .map(Self)
    }

    /// `mesh` at full resolution, and reduced.
    pub fn prepare(&self, mesh: &Mesh, name: &str, run: &Run) -> Result<(Repaired, Specimen)> {
        let shape = Specimen::repaired(mesh, name, &self.0, run)?;
        let specimen = Specimen::new((mesh, name), &shape, &self.0, run)?;
        Ok((shape, specimen))
    }

    /// The best motion from `source` onto `target`, and the distance between them under it. It is
    /// mirrored only if it would be in a collection of the two.
    pub fn motion(&self, [source, target]: [&Specimen; 2], run: &Run) -> Result<(Motion, f64)> {
        let alignments = vec![pair::search([source, target], &self.0, run)?];
        let mut table = Table { count: 2, alignments };
        synchronise(&[target, source], &[[1, 0]], &mut table, &self.0, run)?;
        run.check().map(|()| (table.alignments[0].motion, table.alignments[0].distance))
    }
}
