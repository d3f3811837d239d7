//! The tree that joins each rigid shape to a near neighbour, and what a close look at its edges
//! shows.
//!
//! Like shapes are seldom matched wrongly, and there is only one edge for each shape. So these pairs
//! get a full [`Survey`], and all others follow them.

use crate::base::{Result, Run, quantile};
use crate::collection::alignment::PairAlignment;
use crate::collection::pair::survey::Survey;
use crate::collection::settings::CollectionSettings;
use crate::collection::specimen::Specimen;
use crate::collection::table::Table;
use crate::collection::tuning::survey::{HANDED_EDGES, ODD_EDGE, ODD_EDGE_NOISE, SOUND_EDGE};
use crate::registration::Motion;
use crate::solve::beyond_chance;
use crate::solve::synchronise::Forest;

pub(in crate::collection) struct Tree {
    /// Each comes after that of its parent.
    pub(super) edges: Vec<Edge>,
}

pub(super) struct Edge {
    pub child: usize,
    pub parent: usize,
    /// Of the pair as the table holds it: from the higher number to the lower.
    pub survey: Survey,
    /// Whether both shapes are known to have a left and a right form.
    pub is_handed: bool,
}

impl Edge {
    pub fn pair(&self) -> [usize; 2] {
        [self.child.max(self.parent), self.child.min(self.parent)]
    }
}

impl Tree {
    pub(super) fn new(
        shapes: &[&Specimen],
        pairs: &[[u32; 2]],
        table: &Table,
        settings: &CollectionSettings,
        run: &Run,
    ) -> Result<Self> {
        // No pair of unlike shapes is trusted where like ones join them.
        let likeness = pairs.iter().zip(&table.alignments);
        let likeness =
            likeness.map(|(pair, own)| (pair.map(|shape| shape as usize), -own.distance));
        let links = Forest::of(table.count, likeness, run)?.outward(table.medoid());
        let edges = run.try_map(links.len(), |at| {
            let [parent, child] = links[at].pair;
            let [i, j] = [child.max(parent), child.min(parent)];
            let (pair, known) = ([shapes[i], shapes[j]], table.get(i, j).motion);
            let survey = Survey::new(pair, &known, settings.allows_mirror(), run)?.without_trials();
            Ok(Edge { child, parent, survey, is_handed: false })
        })?;
        Ok(Self { edges })
    }

    /// Whether nearly all related neighbours fit far better with one handedness than with the other.
    /// An asymmetry that varies freely leaves some with hardly any.
    pub(super) fn is_handed(&self) -> bool {
        let count = |holds: fn(&Survey) -> bool| {
            self.edges.iter().filter(|edge| holds(&edge.survey)).count()
        };
        let handed = count(Survey::is_handed);
        handed > 0 && handed as f64 >= HANDED_EDGES * count(Survey::is_related) as f64
    }

    /// Whether mirror images are forbidden, and it leads from one side to the other.
    pub fn crosses_sides(&self) -> bool {
        self.edges.iter().any(|edge| edge.survey.mirror_fits_better())
    }

    /// For each shape, its motion onto the root.
    pub(super) fn poses(&self, table: &Table) -> Vec<Motion> {
        let mut poses = vec![Motion::identity(); table.count];
        for &Edge { child, parent, .. } in &self.edges {
            poses[child] = table.get(child, parent).motion.then(&poses[parent]);
        }
        poses
    }

    /// For each shape, the probability that its alignment from the `template` is right: that each edge
    /// on the way to it bears the `alignments` of its two ends out. The template has 1.
    pub fn confidence(&self, template: usize, alignments: &[PairAlignment]) -> Vec<f64> {
        let mut costs = Vec::from_iter(self.edges.iter().map(|edge| edge.survey.chosen().cost));
        let odd = (quantile(&mut costs, 0.4999).unwrap_or(0.0) + ODD_EDGE).max(SOUND_EDGE);
        let holds = |edge: &Edge| {
            let [from, to] = edge.pair().map(|shape| alignments[shape].motion);
            let is_usual = beyond_chance((odd - edge.survey.chosen().cost) / ODD_EDGE_NOISE);
            is_usual * edge.survey.confidence_in(&from.inverse().then(&to), edge.is_handed)
        };
        let mut confidence =
            Vec::from_iter((0..alignments.len()).map(|at| (at == template).then_some(1.0)));
        // First up to the root, and then down from it.
        for edge in self.edges.iter().rev().chain(&self.edges) {
            match (confidence[edge.child], confidence[edge.parent]) {
                (Some(known), None) => confidence[edge.parent] = Some(known * holds(edge)),
                (None, Some(known)) => confidence[edge.child] = Some(known * holds(edge)),
                _ => {}
            }
        }
        confidence.into_iter().map(|own| own.unwrap_or(0.0)).collect()
    }
}
