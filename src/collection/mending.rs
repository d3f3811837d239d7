//! Mends pairs through their neighbours.
//!
//! Shapes that are alike are seldom matched wrongly. So a *route* from a shape to one of its near
//! neighbours, and from there to the other shape, is a second opinion on a pair. Each round reads
//! only the round before it, which makes the outcome the same at any thread count.

use super::alignment::{Alignment, Table};
use super::poses::consistent_poses;
use super::rigid;
use super::settings::Settings;
use super::specimen::Specimen;
use crate::base::{Result, Run};
use crate::geometry::Motion;

/// How many neighbours of either shape give a route.
const NEIGHBOURS: usize = 4;
const MOST_ROUNDS: usize = 6;
/// Between unlike shapes a wrong alignment may fit a little better than the right one. What most
/// routes agree on is taken if it fits worse by no more than this factor.
const CONSENSUS_MARGIN: f64 = 1.3;

pub(super) struct Mender<'a> {
    pub shapes: &'a [Specimen],
    pub pairs: &'a [[u32; 2]],
    pub settings: &'a Settings,
}

impl Mender<'_> {
    /// Mends `table`, and marks the pairs that it changed. After a stop the table is still whole.
    pub fn mend(&self, table: &mut Table, mended: &mut [bool], run: &Run) -> Result<()> {
        let quiet = run.quiet();
        if self.settings.rigid {
            let poses = consistent_poses(table, run)?;
            let better =
                |pair, table: &Table| self.by_poses(pair, &table.alignments[pair], &poses, &quiet);
            self.round(table, mended, better, &run.part(0.0, 0.6))?;
        }
        for round in 0..MOST_ROUNDS {
            let neighbours = neighbours(table, run)?;
            let better = |pair, table: &Table| {
                self.by_routes(
                    pair,
                    &table.alignments[pair],
                    &self.routes(pair, table, &neighbours),
                    &quiet,
                )
            };
            let [from, to] = [round, round + 1].map(|round| 1.0 - 0.4 / f64::from(1 << round));
            if !self.round(table, mended, better, &run.part(from, to))? {
                break;
            }
        }
        Ok(())
    }

    /// Replaces each pair for which there is a `better` alignment, and says whether there was any.
    fn round(
        &self,
        table: &mut Table,
        mended: &mut [bool],
        better: impl Fn(usize, &Table) -> Result<Option<Alignment>> + Sync,
        run: &Run,
    ) -> Result<bool> {
        let changes = run.try_map(self.pairs.len(), |pair| {
            run.report("mending pairs", pair as f64 / self.pairs.len() as f64);
            Ok(better(pair, table)?.map(Box::new))
        })?;
        let has_changed = changes.iter().any(Option::is_some);
        for (pair, change) in changes.into_iter().enumerate() {
            if let Some(alignment) = change {
                (table.alignments[pair], mended[pair]) = (*alignment, true);
            }
        }
        Ok(has_changed)
    }

    /// Restarts a rigid pair that disagrees with the poses of its shapes. Whole groups of like
    /// shapes tend to be wrong together, which their routes would only confirm.
    fn by_poses(
        &self,
        pair: usize,
        current: &Alignment,
        poses: &[Motion],
        run: &Run,
    ) -> Result<Option<Alignment>> {
        let [i, j] = self.pairs[pair].map(|shape| shape as usize);
        let motion = poses[i].then(&poses[j].inverse());
        if rigid::agree(&motion, &current.motion) {
            return Ok(None);
        }
        let found = rigid::refine([&self.shapes[i], &self.shapes[j]], motion, self.settings, run)?;
        Ok(self.accepted(pair, found, current, CONSENSUS_MARGIN))
    }

    fn accepted(
        &self,
        pair: usize,
        found: Alignment,
        current: &Alignment,
        margin: f64,
    ) -> Option<Alignment> {
        (found.score() < margin * current.score() && !self.agree(pair, &found, current))
            .then_some(found)
    }

    /// The pairs that disagree with most of their routes.
    pub fn doubtful(&self, table: &Table, run: &Run) -> Result<Vec<[u32; 2]>> {
        let neighbours = neighbours(table, run)?;
        let in_doubt = run.try_map(self.pairs.len(), |pair| {
            let routes = self.routes(pair, table, &neighbours);
            Ok(2 * self.support(pair, &table.alignments[pair], &routes) < routes.len())
        })?;
        Ok(self
            .pairs
            .iter()
            .zip(in_doubt)
            .filter(|pair| pair.1)
            .map(|(&[i, j], _)| [j, i])
            .collect())
    }

    fn routes(&self, pair: usize, table: &Table, neighbours: &[Vec<usize>]) -> Vec<Alignment> {
        let [i, j] = self.pairs[pair].map(|shape| shape as usize);
        let others = neighbours[j].iter().filter(|k| !neighbours[i].contains(k));
        let middles = neighbours[i].iter().chain(others).filter(|&&k| k != i && k != j);
        middles.map(|&k| table.get(i, k).then(&self.shapes[k], &table.get(k, j))).collect()
    }

    fn agree(&self, pair: usize, first: &Alignment, second: &Alignment) -> bool {
        self.settings.agree(first, second, &self.shapes[self.pairs[pair][1] as usize])
    }

    fn support(&self, pair: usize, alignment: &Alignment, routes: &[Alignment]) -> usize {
        routes.iter().filter(|route| self.agree(pair, alignment, route)).count()
    }

    /// Restarts a pair from the best supported route that disagrees with it, if that is worth it.
    fn by_routes(
        &self,
        pair: usize,
        current: &Alignment,
        routes: &[Alignment],
        run: &Run,
    ) -> Result<Option<Alignment>> {
        let others = routes.iter().filter(|route| !self.agree(pair, current, route));
        let supported = others.rev().map(|route| (self.support(pair, route, routes), route));
        let own_support = self.support(pair, current, routes);
        let Some((_, route)) =
            supported.max_by_key(|route| route.0).filter(|route| route.0 >= own_support)
        else {
            return Ok(None);
        };
        let shapes = self.pairs[pair].map(|shape| &self.shapes[shape as usize]);
        let found = self.settings.restart(shapes, route, run)?;
        // The pair's own result is a vote too, so a single route cannot overrule it.
        let outvoted = self.support(pair, &found, routes) > own_support + 1;
        Ok(self.accepted(pair, found, current, if outvoted { CONSENSUS_MARGIN } else { 1.0 }))
    }
}

/// For each shape the nearest others, the nearest first.
fn neighbours(table: &Table, run: &Run) -> Result<Vec<Vec<usize>>> {
    let others = |i| (0..table.count).filter(|&k| k != i).collect();
    run.try_map(table.count, |i| Ok(table.nearest(i, others(i), NEIGHBOURS)))
}
