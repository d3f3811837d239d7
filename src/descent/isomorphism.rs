//! An exact copy of a graph, by colour refinement. Symmetric graphs, on which a gradient cannot
//! tell nodes apart, are the easy case here.

use super::tuning::{COLOURING_PATIENCE, MOST_COLOURED_EDGES};
use crate::base::{Matrix, Result, Run, memory};

/// The bytes that the search takes at most on graphs of `n` nodes.
pub fn isomorphism_bytes(n: usize) -> f64 {
    16.0 * (2.0 * (n as f64).powi(2)).min(MOST_COLOURED_EDGES as f64)
}

/// A permutation that holds the `fixed` pairs and under which `b` equals `a`, if one is found.
pub fn isomorphism(
    a: &Matrix,
    b: &Matrix,
    fixed: &[[u32; 2]],
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    let n = a.rows();
    if n != b.rows() || fingerprint(a, run)? != fingerprint(b, run)? {
        return Ok(None);
    }
    let Some(mut colouring) = Colouring::new([a, b], run)? else { return Ok(None) };
    let diagonals = (0..2 * n).map(|v| (v as u32, label([a, b][v / n][(v % n, v % n)])));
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
        if a.row(i).iter().zip(&map).any(|(&entry, &l)| entry != b[(j as usize, l as usize)]) {
            return Ok(None);
        }
    }
    Ok(Some(map))
}

fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (bits ^ bits >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// A hash of `entry` for which −0 is 0.
fn label(entry: f64) -> u64 {
    mix((entry + 0.0).to_bits() ^ 1)
}

/// A hash of the entries that does not depend on their order.
fn fingerprint(matrix: &Matrix, run: &Run) -> Result<u64> {
    (0..matrix.rows()).try_fold(0, |sum: u64, i| {
        run.check_at(i)?;
        Ok(matrix.row(i).iter().fold(sum, |sum, &entry| sum.wrapping_add(label(entry))))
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
    fn new(graphs: [&Matrix; 2], run: &Run) -> Result<Option<Self>> {
        let (n, absent) = (graphs[0].rows(), majority(graphs[0], run)?);
        let (mut offsets, mut edges) = (vec![0], Vec::new());
        for v in 0..2 * n {
            run.check_at(v)?;
            memory::reserve(&mut edges, n)?;
            let (graph, i) = (graphs[v / n], v % n);
            for k in
                (0..n).filter(|&k| k != i && (graph[(i, k)] != absent || graph[(k, i)] != absent))
            {
                edges.push(((v - i + k) as u32, mix(label(graph[(i, k)])) ^ label(graph[(k, i)])));
            }
            if edges.len() > MOST_COLOURED_EDGES {
                return Ok(None);
            }
            offsets.push(edges.len());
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
