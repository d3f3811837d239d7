use crate::base::random::mix;
use crate::base::{Result, Run};

/// For each node, how many there are that refinement cannot tell from it, beginning at the `own`
/// hashes. `edges` gives a node's neighbours, each with a hash of the edge.
pub fn class_sizes<I: Iterator<Item = (u32, u64)>>(
    own: Vec<u64>,
    edges: impl Fn(usize) -> I,
    run: &Run,
) -> Result<Vec<u32>> {
    let mut colouring = Colouring::new(own.len(), edges, None);
    colouring.begin(own, run)?;
    Ok(colouring.colours.iter().map(|&colour| colouring.sizes[colour as usize] as u32).collect())
}

pub(super) struct Colouring<E> {
    edges: E,
    /// If the nodes are those of two graphs, where the second begins. Each colour must then have as
    /// many nodes of one as of the other.
    first_target: Option<u32>,
    pub colours: Vec<u32>,
    /// The number of nodes of each colour.
    pub sizes: Vec<usize>,
    /// Between two graphs, every recoloured node with its old colour.
    trail: Vec<(u32, u32)>,
    /// Zero between refinements.
    signatures: Vec<u64>,
    /// The nodes and edges visited.
    pub work: usize,
}

impl<I: Iterator<Item = (u32, u64)>, E: Fn(usize) -> I> Colouring<E> {
    pub fn new(nodes: usize, edges: E, first_target: Option<u32>) -> Self {
        let (colours, sizes, signatures) = (vec![0; nodes], vec![nodes], vec![0; nodes]);
        Self { edges, first_target, colours, sizes, trail: Vec::new(), signatures, work: 0 }
    }

    /// Colours the nodes by their `own` hashes, and refines.
    pub fn begin(&mut self, own: Vec<u64>, run: &Run) -> Result<bool> {
        Ok(self.split((0..).zip(own).collect(), &mut Vec::new())
            && self.refine((0..self.colours.len() as u32).collect(), run)?)
    }

    /// A state to go back to.
    pub fn mark(&self) -> (usize, usize) {
        (self.trail.len(), self.sizes.len())
    }

    pub fn back_to(&mut self, (trail, colours): (usize, usize)) {
        for (v, old) in self.trail.drain(trail..).rev() {
            self.colours[v as usize] = old;
            self.sizes[old as usize] += 1;
        }
        self.sizes.truncate(colours);
    }

    /// Splits colours by their edges to the recoloured nodes, until nothing changes. False if
    /// the sides then differ.
    pub fn refine(&mut self, mut frontier: Vec<u32>, run: &Run) -> Result<bool> {
        while !frontier.is_empty() {
            let mut touched = Vec::new();
            for (step, v) in frontier.drain(..).map(|v| v as usize).enumerate() {
                run.check_at(step)?;
                self.work += 1;
                for (u, label) in (self.edges)(v) {
                    self.work += 1;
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
    pub fn split(&mut self, signed: Vec<(u32, u64)>, recoloured: &mut Vec<u32>) -> bool {
        let mut keyed: Vec<_> =
            signed.iter().map(|&(v, s)| (self.colours[v as usize], s, v)).collect();
        keyed.sort_unstable();
        for cell in keyed.chunk_by(|x, y| x.0 == y.0) {
            let (old, groups) = (cell[0].0, cell.chunk_by(|x, y| x.1 == y.1));
            let whole = cell.len() == self.sizes[old as usize];
            let stays =
                groups.clone().max_by_key(|group| group.len()).filter(|_| whole).map(|g| g[0].1);
            for group in groups {
                let among = |first: u32| group.iter().filter(|node| node.2 < first).count();
                if self.first_target.is_some_and(|first| 2 * among(first) != group.len()) {
                    return false;
                }
                if stays != Some(group[0].1) {
                    for &(_, _, v) in group {
                        self.colours[v as usize] = self.sizes.len() as u32;
                        self.trail.extend(self.first_target.map(|_| (v, old)));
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
