//! The two graphs, and all that is known of their pairs before any is matched.

use super::features::{Features, distance, features};
use super::links::Links;
use super::tuning::DESCRIPTOR_WEIGHT;
use crate::base::{
    Matrix, Result, Run, SparseMatrix, UNMATCHED, invalid, matched_pairs, memory, random,
};
use crate::graphs::settings::GraphSettings;
use crate::options::Candidates;

/// All numbers of nodes here are those of [`Links`].
pub struct GraphSides {
    pub source: Links,
    pub target: Links,
    features: [Vec<Features>; 2],
    /// In units of the distance between unrelated nodes.
    descriptors: Option<[Matrix<f32>; 2]>,
    /// The only pairs that may be matched, besides the fixed ones.
    candidates: Option<SparseMatrix>,
    /// The map that holds just the fixed pairs.
    pub fixed: Vec<u32>,
    is_reserved: Vec<bool>,
}

impl GraphSides {
    /// The fixed pairs must have been checked.
    pub fn new([a, b]: [&SparseMatrix; 2], settings: &GraphSettings, run: &Run) -> Result<Self> {
        let links = |side: usize| {
            let links =
                Links::new([a, b][side], &mut random::stream(settings.seed, side as u64), run)?;
            Ok((features(&links, run)?, links))
        };
        let mut both = run.try_map(2, links)?;
        let ((theirs, target), (ours, source)) = (both.remove(1), both.remove(0));
        let (mut fixed, mut is_reserved) = (vec![UNMATCHED; a.rows()], vec![false; b.rows()]);
        for &[i, j] in settings.fixed {
            let (i, j) = (source.places[i as usize], target.places[j as usize]);
            (fixed[i as usize], is_reserved[j as usize]) = (j, true);
        }
        let graphs = [&source, &target];
        Ok(Self {
            descriptors: descriptors(graphs, settings.descriptors, run)?,
            candidates: settings
                .candidates
                .map(|pairs| candidates(graphs, pairs, run))
                .transpose()?,
            features: [ours, theirs],
            source,
            target,
            fixed,
            is_reserved,
        })
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.source.nodes(), self.target.nodes())
    }

    /// The descriptor of a node of `side` 0 or 1, which is empty if there are none.
    pub fn descriptor(&self, side: usize, node: usize) -> &[f32] {
        self.descriptors.as_ref().map_or(&[], |both| both[side].row(node))
    }

    /// The length of a descriptor, if there are any.
    pub fn descriptor_length(&self) -> Option<usize> {
        self.descriptors.as_ref().map(|[source, _]| source.cols())
    }

    /// How different two nodes look. It is negative if their descriptors speak for the pair.
    #[inline]
    pub fn unlikeness(&self, i: usize, j: u32) -> f32 {
        let by_structure = distance(&self.features[0][i], &self.features[1][j as usize]);
        let Some([source, target]) = &self.descriptors else { return by_structure };
        by_structure
            + DESCRIPTOR_WEIGHT * (distance(source.row(i), target.row(j as usize)).min(2.0) - 0.5)
    }

    /// The only targets of source `i`, if the caller has listed them.
    pub fn listed(&self, i: usize) -> Option<&[u32]> {
        self.candidates.as_ref().map(|candidates| candidates.row(i).0)
    }

    /// Whether a search may make this pair, which it may not if either node is in a fixed one.
    #[inline]
    pub fn is_open(&self, i: usize, j: u32) -> bool {
        self.fixed[i] == UNMATCHED
            && !self.is_reserved[j as usize]
            && self.listed(i).is_none_or(|listed| listed.binary_search(&j).is_ok())
    }

    /// The place among the targets where those of the degree of source `i` are.
    pub fn peer(&self, i: usize) -> u32 {
        self.target.keys.partition_point(|&key| key > self.source.keys[i]) as u32
    }

    /// A map of the caller's in these numbers.
    pub fn placed(&self, map: &[u32]) -> Vec<u32> {
        renumbered(map, &self.source.places, &self.target.places)
    }

    /// A map in the caller's numbers.
    pub fn named(&self, map: &[u32]) -> Vec<u32> {
        renumbered(map, &self.source.names, &self.target.names)
    }
}

fn renumbered(map: &[u32], sources: &[u32], targets: &[u32]) -> Vec<u32> {
    let mut renumbered = vec![UNMATCHED; map.len()];
    matched_pairs(map).for_each(|(i, j)| renumbered[sources[i] as usize] = targets[j]);
    renumbered
}

fn candidates(
    [source, target]: [&Links; 2],
    given: &Candidates,
    run: &Run,
) -> Result<SparseMatrix> {
    let (shape @ (n, m), mut entries) =
        ((source.nodes(), target.nodes()), memory::with_capacity(given.count())?);
    let pair = |at: usize| match given {
        Candidates::Pairs(pairs) => pairs[at],
        Candidates::Nearest(table) => [(at / table.cols()) as u32, table.values()[at]],
    };
    if let Candidates::Nearest(table) = given
        && table.rows() != n
    {
        let (rows, cols) = (table.rows(), table.cols());
        return Err(invalid!("candidates is {rows}×{cols}, but must have 2 columns or {n} rows"));
    }
    for [i, j] in (0..given.count()).map(pair).filter(|pair| pair[1] != UNMATCHED) {
        let Some((&i, &j)) = source.places.get(i as usize).zip(target.places.get(j as usize))
        else {
            return Err(
                invalid!("candidate ({i}, {j}) is out of range for {n} and {m} nodes"; i, j),
            );
        };
        entries.push((i, j, 1.0));
    }
    SparseMatrix::from_entries_in(shape, entries, run)
}

/// Both sides' descriptors, each column with the same spread. `None` if they tell no nodes apart.
fn descriptors(
    graphs: [&Links; 2],
    given: [Option<&Matrix>; 2],
    run: &Run,
) -> Result<Option<[Matrix<f32>; 2]>> {
    let given = match given {
        [None, None] => return Ok(None),
        [Some(source), Some(target)] => [source, target],
        _ => {
            return Err(invalid!(
                "source_descriptors and target_descriptors must be given together"
            ));
        }
    };
    let columns = given[0].cols();
    for (side, name) in ["source_descriptors", "target_descriptors"].into_iter().enumerate() {
        let (rows, cols, nodes) = (given[side].rows(), given[side].cols(), graphs[side].nodes());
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
        Matrix::from_fn_in((graphs[side].nodes(), columns), run, |i, column| {
            let (value, (centre, spread)) =
                (given[side][(graphs[side].names[i] as usize, column)], scales[column]);
            if spread > 0.0 { ((value / spread - centre / spread) / unrelated) as f32 } else { 0.0 }
        })
    };
    Ok(if varying > 0 { Some([scaled(0)?, scaled(1)?]) } else { None })
}

/// The mean and the standard deviation, without overflow.
fn centre_and_spread(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let largest = values.clone().fold(f64::MIN_POSITIVE, |most, value| most.max(value.abs()));
    let count = values.clone().count().max(1) as f64;
    let mean = values.clone().map(|value| value / largest).sum::<f64>() / count;
    let variance = values.map(|value| (value / largest - mean).powi(2)).sum::<f64>() / count;
    (mean * largest, variance.sqrt() * largest)
}
