//! One graph, in which an entry of the matrix is an edge's label and 0 is no edge.

use crate::base::{Lists, Matrix, MatrixRef, Result, Run, gather, invalid};
use crate::options::Options;

/// A neighbour, with the labels of the edges to it and from it.
pub type Link = (u32, [f64; 2]);

/// The labels in order, each with how often it comes.
pub type Tally = Vec<(f64, usize)>;

pub struct LabelledGraph<'a> {
    pub matrix: MatrixRef<'a>,
    pub labels: Vec<f64>,
    pub loops: Vec<f64>,
    /// Those of each node, in order.
    pub links: Lists<Link>,
    pub is_symmetric: bool,
    /// Of the nodes, the loops, and the other entries.
    pub tallies: [Tally; 3],
    /// How many edges leave each node, the most first.
    pub degrees: Vec<usize>,
}

impl<'a> LabelledGraph<'a> {
    /// The peak bytes for so many nodes and entries.
    pub fn bytes(nodes: usize, entries: usize) -> f64 {
        80.0 * nodes as f64 + 80.0 * entries as f64
    }

    /// Errors call the matrix and the labels by their `names`. Without labels, every node has 1.
    pub fn checked(
        (matrix, labels): (MatrixRef<'a>, Option<&Matrix>),
        names: [&str; 2],
        run: &Run,
    ) -> Result<Self> {
        let n = matrix.require_square(names[0])?;
        run.require_memory(names[0], Self::bytes(n, matrix.filled(run)?))?;
        matrix.require_finite_in(names[0], run)?;
        let labels = labels.map(|labels| require_labels(labels, names[1], n)).transpose()?;
        let label = |i: usize| labels.map_or(1.0, |labels| labels[i] + 0.0);
        Self::new(matrix, gather((0..n).map(label), run)?, run)
    }

    pub fn new(matrix: MatrixRef<'a>, labels: Vec<f64>, run: &Run) -> Result<Self> {
        let n = labels.len();
        let row = |i: usize| {
            let edges = matrix.stored_row(i).filter(move |&(k, label)| k != i && label != 0.0);
            edges.map(move |(k, label)| (i as u32, k as u32, label))
        };
        let edges = gather((0..n).flat_map(row), run)?;
        let halves =
            |&(i, k, label): &(u32, u32, f64)| [(i, (k, [label, 0.0])), (k, (i, [0.0, label]))];
        let join =
            |link: &mut Link, (_, half): Link| link.1 = [0, 1].map(|way| link.1[way] + half[way]);
        let links = Lists::group(n, || edges.iter().flat_map(halves), run)?;
        let links = links.merged_by(|link| link.0, join, run)?;
        let loops = gather((0..n).map(|i| matrix.at(i, i)), run)?;
        let mut degrees = vec![0; n];
        edges.iter().for_each(|edge| degrees[edge.0 as usize] += 1);
        degrees.sort_unstable_by(|x, y| y.cmp(x));
        let tallies = [
            tally(labels.iter().copied(), run)?,
            tally(loops.iter().copied().filter(|&label| label != 0.0), run)?,
            tally(edges.iter().map(|edge| edge.2), run)?,
        ];
        let is_symmetric = links.entries().all(|(_, link)| link.1[0] == link.1[1]);
        Ok(Self { matrix, labels, loops, links, is_symmetric, tallies, degrees })
    }

    pub fn nodes(&self) -> usize {
        self.labels.len()
    }

    /// The nodes and the ends of the links: what one pass over it takes.
    pub fn size(&self) -> usize {
        self.nodes() + self.links.total()
    }

    /// The labels of the edges from `i` to `k` and back.
    #[inline]
    pub fn between(&self, i: usize, k: u32) -> [f64; 2] {
        let links = &self.links[i];
        links.binary_search_by_key(&k, |link| link.0).map_or([0.0; 2], |at| links[at].1)
    }

    /// The label of the edge or the loop from `i` to `k`.
    pub fn edge(&self, [i, k]: [u32; 2]) -> f64 {
        if i == k { self.loops[i as usize] } else { self.between(i as usize, k)[0] }
    }

    /// The ends and the label of each loop and edge. Unless `directed`, the lower end comes first.
    pub fn edges(&self, directed: bool) -> impl Iterator<Item = ([u32; 2], f64)> + '_ {
        let loops = (0..).zip(&self.loops).map(|(i, &label)| ([i, i], label));
        let others = self.links.entries().map(|(i, &(k, labels))| ([i, k], labels[0]));
        loops.chain(others).filter(move |&([i, k], label)| label != 0.0 && (directed || i <= k))
    }

    /// Whether `other` has each of its labels at least as often.
    pub fn may_lie_in(&self, other: &Self) -> bool {
        let fits = |(ours, theirs): (&Tally, &Tally)| {
            ours.iter().all(|&(label, count)| count <= count_of(theirs, label))
        };
        self.tallies.iter().zip(&other.tallies).all(fits)
            && self.degrees.iter().zip(&other.degrees).all(|(ours, theirs)| ours <= theirs)
    }
}

pub fn count_of(tally: &Tally, label: f64) -> usize {
    tally.binary_search_by(|entry| entry.0.total_cmp(&label)).map_or(0, |at| tally[at].1)
}

fn tally(labels: impl Iterator<Item = f64>, run: &Run) -> Result<Tally> {
    let mut labels = gather(labels, run)?;
    labels.sort_unstable_by(f64::total_cmp);
    gather(labels.chunk_by(|x, y| x == y).map(|same| (same[0], same.len())), run)
}

/// The options `source_labels` and `target_labels`.
pub fn given_labels(options: &Options) -> Result<[Option<&Matrix>; 2]> {
    match [options.source_labels.as_deref(), options.target_labels.as_deref()] {
        [Some(_), None] | [None, Some(_)] => {
            Err(invalid!("source_labels and target_labels must be given together"))
        }
        both => Ok(both),
    }
}

/// The entries of the argument `name`, if it has a finite one for each of so many `nodes`.
pub fn require_labels<'a>(labels: &'a Matrix, name: &str, nodes: usize) -> Result<&'a [f64]> {
    let (rows, cols, values) = (labels.rows(), labels.cols(), labels.values());
    if values.len() != nodes || rows.min(cols) > 1 {
        return Err(invalid!(
            "{name} is {rows}×{cols}, but must have a label for each of {nodes} nodes"
        ));
    }
    match values.iter().position(|label| !label.is_finite()) {
        Some(i) => Err(invalid!("{name}{at} is {}, but must be finite", values[i]; at = [i])),
        None => Ok(values),
    }
}

/// The labels of two sides in order, and the place of each node's among them.
pub fn label_classes(labels: [&[f64]; 2]) -> (Vec<f64>, [Vec<u32>; 2]) {
    let mut values = labels.concat();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    let place = |label: &f64| values.partition_point(|value| value < label) as u32;
    let classes = labels.map(|labels| labels.iter().map(place).collect());
    (values, classes)
}
