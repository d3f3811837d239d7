//! Makes the pairs of a collection agree along cycles, by [`crate::solve::synchronise`].
//!
//! Shapes that are alike are seldom matched wrongly. So a *route* from a shape to one of its near
//! neighbours, and from there to the other shape, is a second opinion on a pair. Each round reads
//! only the round before it, which makes the outcome the same at any thread count.

mod handedness;
mod tree;

use handedness::Handedness;
pub(super) use tree::Tree;

use super::alignment::PairAlignment;
use super::pair::{self, rigid};
use super::settings::CollectionSettings;
use super::specimen::Specimen;
use super::table::Table;
use super::tuning::survey::FAR_BETTER;
use super::tuning::{CONSENSUS_MARGIN, NEIGHBOURS};
use crate::base::{Error, Result, Run, memory};
use crate::registration::Motion;
use crate::solve::synchronise::{Relations, Routes};

/// Only pairs that keep changing each other reach this many rounds of routes.
const MOST_ROUNDS: usize = 6;

pub(super) struct Synchronised {
    /// How many pairs were replaced.
    pub replaced: usize,
    /// The pairs that still disagree with most of their routes. After a stop there are none.
    pub doubtful: Vec<[u32; 2]>,
    /// That of rigid shapes, unless the job was stopped early.
    pub tree: Option<Tree>,
}

/// Synchronises `table`, which holds the `pairs` of `shapes`. After a stop the table is still
/// whole.
pub(super) fn synchronise(
    shapes: &[&Specimen],
    pairs: &[[u32; 2]],
    table: &mut Table,
    settings: &CollectionSettings,
    run: &Run,
) -> Result<Synchronised> {
    let is_replaced = memory::filled(pairs.len(), false)?;
    let mut synchroniser =
        Synchroniser { shapes, pairs, settings, table, is_replaced, handedness: None, tree: None };
    let doubtful = match synchroniser.synchronise(run).and_then(|()| synchroniser.doubtful(run)) {
        Err(Error::Stopped(_)) => Vec::new(),
        outcome => outcome?,
    };
    Ok(Synchronised {
        replaced: synchroniser.is_replaced.iter().filter(|&&is| is).count(),
        doubtful,
        tree: synchroniser.tree,
    })
}

struct Synchroniser<'a> {
    shapes: &'a [&'a Specimen],
    pairs: &'a [[u32; 2]],
    settings: &'a CollectionSettings,
    table: &'a mut Table,
    is_replaced: Vec<bool>,
    /// Known for rigid shapes of which any pair came out mirrored, unless the tree leaves no doubt
    /// that they have a left and a right form.
    handedness: Option<Handedness>,
    tree: Option<Tree>,
}

impl Synchroniser<'_> {
    fn synchronise(&mut self, run: &Run) -> Result<()> {
        let quiet = &run.quiet();
        if self.settings.rigid {
            let mut tree = Tree::new(self.shapes, self.pairs, self.table, self.settings, quiet)?;
            self.follow_surveys(&tree, quiet)?;
            let is_mirrored = |alignment: &PairAlignment| alignment.motion.is_mirrored();
            if !tree.is_handed() && self.table.alignments.iter().any(is_mirrored) {
                let handedness = Handedness::new(self.shapes, self.table, self.settings, quiet)?;
                for edge in &mut tree.edges {
                    edge.is_handed = handedness.is_plain(edge.pair());
                }
                self.handedness = Some(handedness);
                self.round(
                    |synchroniser, at| synchroniser.unmirrored(at, quiet),
                    &run.part(0.0, 0.2),
                )?;
            }
            let poses = self.tree.insert(tree).poses(self.table);
            self.round(
                |synchroniser, at| synchroniser.by_poses(at, &poses, quiet),
                &run.part(0.2, 0.6),
            )?;
        }
        for round in 0..MOST_ROUNDS {
            let neighbours = self.neighbours(run)?;
            let [from, to] = [round, round + 1].map(|round| 1.0 - 0.4 / f64::from(1 << round));
            let better = |synchroniser: &Self, at| synchroniser.by_routes(at, &neighbours, quiet);
            if !self.round(better, &run.part(from, to))? {
                break;
            }
        }
        Ok(())
    }

    /// Replaces each pair for which there is a `better` alignment, and says whether there was any.
    fn round(
        &mut self,
        better: impl Fn(&Self, usize) -> Result<Option<PairAlignment>> + Sync,
        run: &Run,
    ) -> Result<bool> {
        let changes = run.try_map(self.pairs.len(), |at| {
            run.report("synchronising pairs", at as f64 / self.pairs.len() as f64);
            Ok(better(self, at)?.map(Box::new))
        })?;
        let has_changed = changes.iter().any(Option::is_some);
        for (at, change) in changes.into_iter().enumerate() {
            if let Some(alignment) = change {
                (self.table.alignments[at], self.is_replaced[at]) = (*alignment, true);
            }
        }
        Ok(has_changed)
    }

    /// Restarts each edge of the `tree` whose survey has found a far better reading.
    fn follow_surveys(&mut self, tree: &Tree, run: &Run) -> Result<()> {
        for edge in &tree.edges {
            let ([i, j], chosen) = (edge.pair(), edge.survey.chosen());
            let at = Table::place(i, j);
            let current = self.table.alignments[at].motion;
            let own = edge.survey.reading_of(&current);
            if own.is_none_or(|own| own.cost - chosen.cost > FAR_BETTER) {
                let motion = rigid::resized(&chosen.motion, current.ratio());
                self.table.alignments[at] =
                    rigid::refine(self.specimens(at), motion, self.settings, run)?;
                self.is_replaced[at] = true;
            }
        }
        Ok(())
    }

    /// Restarts a pair that is mirrored on noise, without the reflection.
    fn unmirrored(&self, at: usize, run: &Run) -> Result<Option<PairAlignment>> {
        let current = &self.table.alignments[at];
        let Some(handedness) = self.handedness.as_ref().filter(|_| self.is_ruled_out(at, current))
        else {
            return Ok(None);
        };
        let motion = handedness.unmirrored(self.numbers(at)[0], &current.motion);
        rigid::refine(self.specimens(at), motion, self.settings, run).map(Some)
    }

    /// Restarts a rigid pair that disagrees with the poses of its shapes. Whole groups of like
    /// shapes tend to be wrong together, which their routes would only confirm.
    fn by_poses(&self, at: usize, poses: &[Motion], run: &Run) -> Result<Option<PairAlignment>> {
        let [i, j] = self.numbers(at);
        let motion = poses[i].then(&poses[j].inverse());
        if rigid::agree(&motion, &self.table.alignments[at].motion) {
            return Ok(None);
        }
        let found = rigid::refine(self.specimens(at), motion, self.settings, run)?;
        Ok(self.accepted(at, found, CONSENSUS_MARGIN))
    }

    /// Restarts a pair from the best supported route that disagrees with it, if that is worth it.
    fn by_routes(
        &self,
        at: usize,
        neighbours: &[Vec<usize>],
        run: &Run,
    ) -> Result<Option<PairAlignment>> {
        let current = &self.table.alignments[at];
        let routes = Routes::new(self, self.numbers(at), neighbours);
        let Some(route) = routes.dissent(current) else { return Ok(None) };
        let found = pair::restart(self.specimens(at), route, self.settings, run)?;
        // The pair's own result is a vote too, so a single route cannot overrule it.
        let is_outvoted = routes.support(&found) > routes.support(current) + 1;
        Ok(self.accepted(at, found, if is_outvoted { CONSENSUS_MARGIN } else { 1.0 }))
    }

    /// `found`, if it is another answer than the pair's own and fits worse by less than `margin`.
    fn accepted(&self, at: usize, found: PairAlignment, margin: f64) -> Option<PairAlignment> {
        let current = &self.table.alignments[at];
        let fits = found.score() < margin * current.score() && !self.is_ruled_out(at, &found);
        (fits && !self.agree(self.numbers(at), [&found, current])).then_some(found)
    }

    fn is_ruled_out(&self, at: usize, alignment: &PairAlignment) -> bool {
        let (pair, size) = (self.numbers(at), self.specimens(at)[1].size);
        self.handedness.as_ref().is_some_and(|known| known.rules_out(pair, size, alignment))
    }

    fn doubtful(&self, run: &Run) -> Result<Vec<[u32; 2]>> {
        let neighbours = self.neighbours(run)?;
        let in_doubt = run.try_map(self.pairs.len(), |at| {
            Ok(Routes::new(self, self.numbers(at), &neighbours).doubt(&self.table.alignments[at]))
        })?;
        let doubted = self.pairs.iter().zip(in_doubt).filter(|(_, in_doubt)| *in_doubt);
        Ok(doubted.map(|(&[i, j], _)| [j, i]).collect())
    }

    fn neighbours(&self, run: &Run) -> Result<Vec<Vec<usize>>> {
        run.try_map(self.shapes.len(), |i| Ok(self.table.neighbours(i, NEIGHBOURS)))
    }

    fn numbers(&self, at: usize) -> [usize; 2] {
        self.pairs[at].map(|shape| shape as usize)
    }

    fn specimens(&self, at: usize) -> [&Specimen; 2] {
        self.numbers(at).map(|shape| self.shapes[shape])
    }
}

impl Relations for Synchroniser<'_> {
    type Relation = PairAlignment;

    fn through(&self, [i, j]: [usize; 2], middle: usize) -> Option<PairAlignment> {
        Some(self.table.get(i, middle).then(self.shapes[middle], &self.table.get(middle, j)))
    }

    fn agree(&self, [_, j]: [usize; 2], both: [&PairAlignment; 2]) -> bool {
        pair::agree(both, self.shapes[j], self.settings)
    }
}
