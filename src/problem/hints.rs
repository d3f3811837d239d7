//! The options `candidates`, the descriptors and the labels, as allowed pairs and a cost for each.

use super::candidates::listings;
use super::labelled::{given_labels, label_classes, require_labels};
use super::levels::{centre_and_spread, sampled_entries, typical_weight};
use crate::base::{Lists, Matrix, MatrixRef, Result, Run, invalid, quantile, random};
use crate::options::{Candidates, EnergyKind, Options};

/// Descriptors that lie farther apart say no more against a pair.
const FARTHEST: f32 = 2.0;

/// What is known of single pairs. It guides the search, and is no part of the energy.
#[derive(Default)]
pub struct Hints {
    /// The only targets of each source, in order.
    pub candidates: Option<Lists<u32>>,
    /// Of the source and the target, in units of the distance between unrelated nodes. Labels are a
    /// last column, in which any two differ by more than a cost counts.
    pub descriptors: Option<[Matrix<f32>; 2]>,
    /// The energy that a typical link is worth.
    link_energy: f64,
}

impl Hints {
    /// The bytes that they take at most, in the caller's numbering and in a search's.
    pub fn bytes(options: &Options) -> f64 {
        let Options {
            source_descriptors, target_descriptors, source_labels, target_labels, ..
        } = options;
        let sides = [source_descriptors, target_descriptors, source_labels, target_labels];
        let features: usize = sides.into_iter().flatten().map(|side| side.values().len()).sum();
        (28 * options.candidates.as_ref().map_or(0, Candidates::count) + 8 * features) as f64
    }

    pub fn new(graphs: [MatrixRef; 2], options: &Options, run: &Run) -> Result<Self> {
        let [Some(ours), Some(theirs)] = given_labels(options)? else {
            return Self::labelled(graphs, None, options, run);
        };
        let ours = require_labels(ours, "source_labels", graphs[0].shape().0)?;
        let theirs = require_labels(theirs, "target_labels", graphs[1].shape().0)?;
        Self::labelled(graphs, Some([ours, theirs]), options, run)
    }

    /// With these `labels` in place of those of the options.
    pub fn labelled(
        graphs: [MatrixRef; 2],
        labels: Option<[&[f64]; 2]>,
        options: &Options,
        run: &Run,
    ) -> Result<Self> {
        let [n, m] = graphs.map(|graph| graph.shape().0);
        let listed = options.candidates.as_ref().map(|given| candidates((n, m), given, run));
        let mut descriptors = descriptors([n, m], options, run)?;
        if let Some((_, classes)) = labels.map(label_classes).filter(|(all, _)| all.len() > 1) {
            let wider = |side: usize| {
                let own = |i| descriptors.as_ref().map_or(&[][..], |both| both[side].row(i));
                let entry = |i, column| {
                    own(i).get(column).copied().unwrap_or(FARTHEST * classes[side][i] as f32)
                };
                let columns = descriptors.as_ref().map_or(0, |both| both[side].cols());
                Matrix::from_fn_in((classes[side].len(), columns + 1), run, entry)
            };
            descriptors = Some([wider(0)?, wider(1)?]);
        }
        let weight = |graph| {
            typical_weight(graph, quantile(&mut sampled_entries(graph).0, 0.5).unwrap_or(0.0))
        };
        let weights = if descriptors.is_some() { graphs.map(weight) } else { [0.0; 2] };
        let link_energy = link_energy(options.energy, weights).min(1e300);
        Ok(Self { candidates: listed.transpose()?, descriptors, link_energy })
    }

    pub fn is_empty(&self) -> bool {
        self.candidates.is_none() && self.descriptors.is_none()
    }

    #[inline]
    pub fn allows(&self, i: usize, j: usize) -> bool {
        self.candidates.as_ref().is_none_or(|lists| lists[i].binary_search(&(j as u32)).is_ok())
    }

    /// What the descriptors say against a pair, in links. It is negative if they speak for it.
    #[inline]
    pub fn cost(&self, i: usize, j: usize) -> f32 {
        let apart = |[ours, theirs]: &[Matrix<f32>; 2]| distance(ours.row(i), theirs.row(j));
        self.descriptors.as_ref().map_or(0.0, |both| apart(both).min(FARTHEST) - 0.5)
    }

    /// A hash of the descriptor of a node of `side` 0 or 1.
    pub fn descriptor_hash(&self, side: usize, node: usize) -> u64 {
        self.descriptors.as_ref().map_or(0, |both| random::hash(both[side].row(node)))
    }

    /// [`Self::cost`] in the units of the energy.
    pub fn energy(&self, i: usize, j: usize) -> f64 {
        self.link_energy * f64::from(self.cost(i, j))
    }
}

/// By how much the energy falls if two undirected edges of these `weights` are matched.
pub fn link_energy(kind: EnergyKind, weights: [f64; 2]) -> f64 {
    weights[0] * weights[1] * if kind == EnergyKind::Distortion { 4.0 } else { 2.0 }
}

#[inline]
pub fn distance(x: &[f32], y: &[f32]) -> f32 {
    x.iter().zip(y).map(|(x, y)| (x - y) * (x - y)).sum::<f32>().sqrt()
}

fn candidates(shape: (usize, usize), given: &Candidates, run: &Run) -> Result<Lists<u32>> {
    let listed = listings(shape, (given, None), |_, _| 0.0)?;
    Lists::group(shape.0, || listed.iter().map(|&(i, j, _)| (i, j)), run)
}

/// Both sides' descriptors, each column with the same spread. `None` if they tell no nodes apart.
fn descriptors(
    sizes: [usize; 2],
    options: &Options,
    run: &Run,
) -> Result<Option<[Matrix<f32>; 2]>> {
    let given = match (&options.source_descriptors, &options.target_descriptors) {
        (None, None) => return Ok(None),
        (Some(source), Some(target)) => [source, target],
        _ => {
            return Err(invalid!(
                "source_descriptors and target_descriptors must be given together"
            ));
        }
    };
    let columns = given[0].cols();
    for (side, name) in ["source_descriptors", "target_descriptors"].into_iter().enumerate() {
        let (rows, cols, nodes) = (given[side].rows(), given[side].cols(), sizes[side]);
        if (rows, cols) != (nodes, columns) {
            return Err(invalid!("{name} is {rows}×{cols}, but must be {nodes}×{columns}"));
        }
        given[side].require_finite_in(name, run)?;
    }
    let scales = run.try_map(columns, |column| {
        let values = given.iter().flat_map(|side| (0..side.rows()).map(move |i| side[(i, column)]));
        Ok(centre_and_spread(values))
    })?;
    let varying = scales.iter().filter(|(_, spread)| *spread > 0.0).count();
    let unrelated = (2.0 * varying as f64).sqrt();
    let scaled = |side: usize| {
        Matrix::from_fn_in((sizes[side], columns), run, |i, column| {
            let (value, (centre, spread)) = (given[side][(i, column)], scales[column]);
            if spread > 0.0 { ((value / spread - centre / spread) / unrelated) as f32 } else { 0.0 }
        })
    };
    Ok(if varying > 0 { Some([scaled(0)?, scaled(1)?]) } else { None })
}
