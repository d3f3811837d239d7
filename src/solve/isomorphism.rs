//! An exact copy of a graph, by colour refinement. Symmetric graphs, on which a gradient cannot
//! tell nodes apart, are the easy case here.

use super::tuning::{COLOURING_PATIENCE, MOST_COLOURED_EDGES};
use crate::base::random::mix;
use crate::base::{Matrix, MatrixRef, Result, Run, memory};

/// The bytes that the search takes at most on two graphs of `n` nodes with `edges` ends in all.
pub fn isomorphism_bytes(n: usize, edges: f64) -> f64 {
    32.0 * edges.min(MOST_COLOURED_EDGES as f64) + 240.0 * n as f64
}

/// A permutation that holds the `fixed` pairs and under which `b` equals `a`, if one is found. Both
/// must be stored alike.
pub fn isomorphism<'a>(
    a: impl Into<MatrixRef<'a>>,
    b: impl Into<MatrixRef<'a>>,
    fixed: &[[u32; 2]],
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    let graphs @ [a, b] = [a.into(), b.into()];
    let n = a.shape().0;
    if n != b.shape().0 || fingerprint(a, run)? != fingerprint(b, run)? {
        return Ok(None);
    }
    let Some(mut colouring) = Colouring::new(graphs, run)? else { return Ok(None) };
    let diagonals = (0..2 * n).map(|v| (v as u32, label(graphs[v / n].at(v % n, v % n))));
    let mut frontier = Vec::new();
    let mut alike = colouring.split(diagonals.collect(), &mut frontier)
        && colouring.refine((0..2 * n as u32).collect(), run)?;
    for &[i, j] in fixed {
        alike = alike && colouring.pair(i as usize, n + j as usize, run)?;
    }
    if !alike || !colouring.search(run)? {
        return Ok(None);
    }
    let mut target_of = vec![0; colouring.sizes.len()];
    (0..n).for_each(|j| target_of[colouring.colours[n + j] as usize] = j as u32);
    let map: Vec<u32> = (0..n).map(|i| target_of[colouring.colours[i] as usize]).collect();
    // Hashes can collide.
    for (i, &j) in map.iter().enumerate() {
        run.check_at(i)?;
        if a.stored_row(i).any(|(k, entry)| entry != b.at(j as usize, map[k] as usize)) {
            return Ok(None);
        }
    }
    Ok(Some(map))
}

/// A hash of `entry` for which −0 is 0.
fn label(entry: f64) -> u64 {
    mix((entry + 0.0).to_bits() ^ 1)
}

/// A hash of the entries other than 0 that does not depend on their order.
fn fingerprint(matrix: MatrixRef, run: &Run) -> Result<u64> {
    (0..matrix.shape().0).try_fold(0, |sum: u64, i| {
        run.check_at(i)?;
        let labels = matrix.stored_row(i).map(|(_, entry)| label(entry).wrapping_sub(label(0.0)));
        Ok(labels.fold(sum, u64::wrapping_add))
    })
}

/// The entry that more than half of the entries are, if there is one.
fn majority(matrix: &Matrix, run: &Run) -> Result<f64> {
    let vote = |(leader, lead): (f64, usize), &entry: &f64| match lead {
        0 => (entry, 1),
        _ if entry == leader => (leader, lead + 1),
        _ => (leader, lead - 1),
    };
    let row = |tally, i| run.check_at(i).map(|()| matrix.row(i).iter().fold(tally, vote));
    (0..matrix.rows()).try_fold((0.0, 0), row).map(|(leader, _)| leader)
}

/// Colours of the sources 0..n and the targets n..2n. A source can only go to its own colour.
struct Colouring {
    n: usize,
    offsets: Vec<usize>,
    /// Each node's neighbours, with a hash of the entries both ways.
    edges: Vec<(u32, u64)>,
    colours: Vec<u32>,
    /// The number of nodes of each colour.
    sizes: Vec<usize>,
    /// Every recoloured node with its old colour, for backtracking.
    trail: Vec<(u32, u32)>,
    /// Zero between refinements.
    signatures: Vec<u64>,
    work_left: usize,
}

impl Colouring {
    fn new(graphs: [MatrixRef; 2], run: &Run) -> Result<Option<Self>> {
        let n = graphs[0].shape().0;
        let (mut offsets, mut edges, mut absent) = (vec![0], Vec::new(), 0.0);
        if let MatrixRef::Dense(graph) = graphs[0] {
            absent = majority(graph, run)?;
        }
        for (side, graph) in graphs.into_iter().enumerate() {
            let turned = match graph {
                MatrixRef::Sparse(graph) if graph.stored() > MOST_COLOURED_EDGES => {
                    return Ok(None);
                }
                MatrixRef::Sparse(graph) => Some(graph.transposed()?),
                MatrixRef::Dense(_) => None,
            };
            for i in 0..n {
                run.check_at(i)?;
                // A sparse row lacks the edges that only come in.
                let incoming = turned.as_ref().map_or(&[][..], |turned| turned.row(i).0);
                let incoming =
                    incoming.iter().map(|&k| k as usize).filter(|&k| graph.at(i, k) == 0.0);
                let both_ways = |k| (k, graph.at(i, k), graph.at(k, i));
                let stored = graph.stored_row(i).filter(|entry| turned.is_none() || entry.1 != 0.0);
                for (k, out, back) in stored.map(|entry| entry.0).chain(incoming).map(both_ways) {
                    if k != i && (out != absent || back != absent) {
                        memory::reserve(&mut edges, 1)?;
                        edges.push(((side * n + k) as u32, mix(label(out)) ^ label(back)));
                    }
                }
                if edges.len() > MOST_COLOURED_EDGES {
                    return Ok(None);
                }
                offsets.push(edges.len());
            }
        }
        let work_left = (COLOURING_PATIENCE * (edges.len() + 2 * n)).clamp(1 << 22, 1 << 27);
        let (colours, signatures) = (vec![0; 2 * n], vec![0; 2 * n]);
        Ok(Some(Self {
            n,
            offsets,
            edges,
            colours,
            sizes: vec![2 * n],
            trail: Vec::new(),
            signatures,
            work_left,
        }))
    }

    /// Pairs one source after another with a target of its colour, and backs out of dead ends.
    fn search(&mut self, run: &Run) -> Result<bool> {
        let n = self.n;
        // For each choice: the source, the target, and the trail and the colours before it.
        let mut choices: Vec<(usize, usize, usize, usize)> = Vec::new();
        let (mut source, mut first_target) = (0, n);
        while self.work_left > 0 {
            run.check()?;
            let open = (source..n).find(|&i| self.sizes[self.colours[i] as usize] > 2);
            let Some(open) = open else { return Ok(true) };
            let target = (first_target..2 * n).find(|&j| self.colours[j] == self.colours[open]);
            self.work_left = self.work_left.saturating_sub(n / 8 + 1);
            if let Some(target) = target {
                choices.push((open, target, self.trail.len(), self.sizes.len()));
                if self.pair(open, target, run)? {
                    (source, first_target) = (open, n);
                    continue;
                }
            }
            let Some((i, j, trail, colours)) = choices.pop() else { break };
            for (v, old) in self.trail.drain(trail..).rev() {
                self.colours[v as usize] = old;
                self.sizes[old as usize] += 1;
            }
            self.sizes.truncate(colours);
            (source, first_target) = (i, j + 1);
        }
        Ok(false)
    }

    /// Gives `source` and `target` a colour of their own. False if the sides then differ.
    fn pair(&mut self, source: usize, target: usize, run: &Run) -> Result<bool> {
        let mut frontier = Vec::new();
        Ok(self.split(vec![(source as u32, 1), (target as u32, 1)], &mut frontier)
            && self.refine(frontier, run)?)
    }

    /// Splits colours by their edges to the recoloured nodes, until nothing changes.
    fn refine(&mut self, mut frontier: Vec<u32>, run: &Run) -> Result<bool> {
        while !frontier.is_empty() {
            let mut touched = Vec::new();
            for (step, v) in frontier.drain(..).map(|v| v as usize).enumerate() {
                run.check_at(step)?;
                let edges = &self.edges[self.offsets[v]..self.offsets[v + 1]];
                self.work_left = self.work_left.saturating_sub(edges.len() + 1);
                for &(u, label) in edges {
                    let signature = &mut self.signatures[u as usize];
                    if *signature == 0 {
                        touched.push(u);
                    }
                    // An even step from an odd start never returns to 0.
                    *signature =
                        (*signature | 1).wrapping_add(mix(label ^ u64::from(self.colours[v])) & !1);
                }
            }
            let signed = |u: u32| (u, std::mem::take(&mut self.signatures[u as usize]));
            let signed = touched.into_iter().map(signed).collect();
            if !self.split(signed, &mut frontier) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Gives the nodes of a colour that share a signature a new colour, and adds them to
    /// `recoloured`. False if such a group has more nodes of one side than of the other.
    fn split(&mut self, signed: Vec<(u32, u64)>, recoloured: &mut Vec<u32>) -> bool {
        let mut keyed: Vec<_> =
            signed.iter().map(|&(v, s)| (self.colours[v as usize], s, v)).collect();
        keyed.sort_unstable();
        for cell in keyed.chunk_by(|x, y| x.0 == y.0) {
            let (old, groups) = (cell[0].0, cell.chunk_by(|x, y| x.1 == y.1));
            let whole = cell.len() == self.sizes[old as usize];
            let stays =
                groups.clone().max_by_key(|group| group.len()).filter(|_| whole).map(|g| g[0].1);
            for group in groups {
                if 2 * group.iter().filter(|node| (node.2 as usize) < self.n).count() != group.len()
                {
                    return false;
                }
                if stays != Some(group[0].1) {
                    for &(_, _, v) in group {
                        self.colours[v as usize] = self.sizes.len() as u32;
                        self.trail.push((v, old));
                        recoloured.push(v);
                    }
                    self.sizes[old as usize] -= group.len();
                    self.sizes.push(group.len());
                }
            }
        }
        true
    }
}
