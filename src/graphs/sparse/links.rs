//! A graph as lists of neighbours, numbered by falling degree.

use std::ops::Range;

use rand::RngExt;

use crate::base::random::Random;
use crate::base::{Result, Run, SparseMatrix, inverse_map, memory, quantile};

/// The weights of the edges out and in between two nodes, in units of the typical edge.
pub type Weights = [f32; 2];

/// How alike two links are: 1 if they are equal, and near 0 if they share no direction or differ
/// much in weight. So no heavy edge outweighs the others.
#[inline]
pub fn agreement([a, b]: Weights, [c, d]: Weights) -> f32 {
    (2.0 * (a * c + b * d) / (a * a + b * b + c * c + d * d)).max(0.01)
}

/// Two nodes are linked if there is an edge between them in either direction.
pub struct Links {
    offsets: Vec<usize>,
    ends: Vec<u32>,
    /// Empty if every link is an undirected edge of the typical weight.
    weights: Vec<Weights>,
    /// The weight of each node's edge to itself.
    pub loops: Vec<f32>,
    /// What the nodes are sorted by: about the logarithm of the degree.
    pub keys: Vec<f32>,
    /// The caller's number of each node, and the other way round.
    pub names: Vec<u32>,
    pub places: Vec<u32>,
    /// The typical weight in the caller's units.
    pub unit: f64,
}

impl Links {
    /// Nodes that tie are ordered at random, so that the caller's order says nothing.
    pub fn new(matrix: &SparseMatrix, random: &mut Random, run: &Run) -> Result<Self> {
        let given = Self::as_numbered(matrix, run)?;
        let size = |i: usize| (1.0 + given.degree(i) as f32).ln();
        let sizes: Vec<f32> = (0..given.nodes()).map(size).collect();
        let mut order = memory::with_capacity(given.nodes())?;
        for i in 0..given.nodes() {
            run.check_at(i)?;
            let around: f64 = given.ends(i).iter().map(|&k| f64::from(sizes[k as usize])).sum();
            let key = sizes[i] + 0.01 * around as f32 / given.degree(i).max(1) as f32;
            order.push((key, random.random::<u32>(), i as u32));
        }
        order.sort_unstable_by(|x, y| y.0.total_cmp(&x.0).then(x.1.cmp(&y.1)));
        let (keys, names) = order.into_iter().map(|(key, _, i)| (key, i)).unzip();
        given.renumbered(keys, names, run)
    }

    fn as_numbered(matrix: &SparseMatrix, run: &Run) -> Result<Self> {
        let (n, unit) = (matrix.rows(), typical_weight(matrix));
        let scaled = |value: f64| ((value / unit).abs().clamp(1e-9, 1e9).copysign(value)) as f32;
        let (mut offsets, mut halves) = halves(matrix, scaled, run)?;
        let (mut ends, mut weights) =
            (memory::with_capacity(halves.len())?, memory::with_capacity(halves.len())?);
        for i in 0..n {
            run.check_at(i)?;
            let row = &mut halves[offsets[i]..offsets[i + 1]];
            offsets[i] = ends.len();
            row.sort_unstable_by_key(|half| half.0);
            for both in row.chunk_by(|x, y| x.0 == y.0) {
                ends.push(both[0].0);
                weights.push([0, 1].map(|way| both.iter().map(|half| half.1[way]).sum()));
            }
        }
        offsets[n] = ends.len();
        if weights.iter().all(|&link| link == [1.0; 2]) {
            weights = Vec::new();
        }
        let own = |i| if matrix.get(i, i) == 0.0 { 0.0 } else { scaled(matrix.get(i, i)) };
        let (loops, keys, names, places) =
            ((0..n).map(own).collect(), Vec::new(), Vec::new(), Vec::new());
        Ok(Self { offsets, ends, weights, loops, keys, names, places, unit })
    }

    fn renumbered(&self, keys: Vec<f32>, names: Vec<u32>, run: &Run) -> Result<Self> {
        let places = inverse_map(&names, names.len());
        let (mut offsets, mut row) = (memory::with_capacity(names.len() + 1)?, Vec::new());
        let (mut ends, mut weights) =
            (memory::with_capacity(self.ends.len())?, memory::with_capacity(self.weights.len())?);
        offsets.push(0);
        for (count, &i) in names.iter().enumerate() {
            run.check_at(count)?;
            row.clear();
            row.extend(self.of(i as usize).map(|(k, link)| (places[k], link)));
            row.sort_unstable_by_key(|link| link.0);
            ends.extend(row.iter().map(|link| link.0));
            weights.extend(row.iter().map(|link| link.1).filter(|_| !self.is_plain()));
            offsets.push(ends.len());
        }
        let loops = names.iter().map(|&i| self.loops[i as usize]).collect();
        Ok(Self { offsets, ends, weights, loops, keys, names, places, unit: self.unit })
    }

    pub fn nodes(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn is_plain(&self) -> bool {
        self.weights.is_empty()
    }

    /// The numbers of the links of node `i`.
    #[inline]
    pub fn span(&self, i: usize) -> Range<usize> {
        self.offsets[i]..self.offsets[i + 1]
    }

    #[inline]
    pub fn degree(&self, i: usize) -> usize {
        self.span(i).len()
    }

    /// The neighbours of `i`, in order.
    #[inline]
    pub fn ends(&self, i: usize) -> &[u32] {
        &self.ends[self.span(i)]
    }

    #[inline]
    pub fn weights(&self, link: usize) -> Weights {
        self.weights.get(link).copied().unwrap_or([1.0; 2])
    }

    /// The neighbours of `i`, each with its link's weights.
    #[inline]
    pub fn of(&self, i: usize) -> impl Iterator<Item = (usize, Weights)> + '_ {
        self.span(i).map(|link| (self.ends[link] as usize, self.weights(link)))
    }

    /// The link from `i` to `k`, if there is one.
    #[inline]
    pub fn between(&self, i: usize, k: u32) -> Option<Weights> {
        self.ends(i).binary_search(&k).ok().map(|at| self.weights(self.offsets[i] + at))
    }
}

/// The entries of `matrix` that are edges between two nodes.
fn edges(matrix: &SparseMatrix) -> impl Iterator<Item = (u32, u32, f64)> {
    matrix.entries().filter(|&(i, k, value)| i != k && value != 0.0)
}

/// The far end of an edge, and its weight out or in.
type Half = (u32, Weights);

/// Each edge as seen from both its ends, grouped by node, and where each node's group starts.
fn halves(
    matrix: &SparseMatrix,
    scaled: impl Fn(f64) -> f32,
    run: &Run,
) -> Result<(Vec<usize>, Vec<Half>)> {
    let n = matrix.rows();
    let mut offsets: Vec<usize> = memory::zeroed(n + 1)?;
    edges(matrix).flat_map(|(i, k, _)| [i, k]).for_each(|end| offsets[end as usize] += 1);
    (0..n).for_each(|i| offsets[i + 1] += offsets[i]);
    let mut halves: Vec<Half> = memory::zeroed(offsets[n])?;
    for (count, (i, k, value)) in edges(matrix).enumerate() {
        run.check_at(count)?;
        for (from, half) in [(i, (k, [scaled(value), 0.0])), (k, (i, [0.0, scaled(value)]))] {
            offsets[from as usize] -= 1;
            halves[offsets[from as usize]] = half;
        }
    }
    Ok((offsets, halves))
}

/// The median magnitude of a sample of the edges.
fn typical_weight(matrix: &SparseMatrix) -> f64 {
    let sample = edges(matrix).step_by(matrix.stored() / 100_000 + 1).map(|edge| edge.2.abs());
    quantile(&mut sample.collect::<Vec<_>>(), 0.5).unwrap_or(1.0)
}
