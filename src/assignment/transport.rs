//! The transport problem, by the network simplex method on a strongly feasible tree (Cunningham,
//! 1976). It starts from any feasible flows and any prices, so a step of Frank-Wolfe pays only for
//! what has changed since the step before.

use crate::base::{Matrix, Result, Run};

/// A row of costs is padded to a multiple of this.
pub const STRIDE: usize = 8;
/// An arc enters only if it gains this much, and more than the rounding of its prices.
const LEAST_GAIN: (f64, f64) = (1e-10, 1e-13);
/// Exact arithmetic cannot cycle. This ends the search if rounding should.
const MOST_PASSES: usize = 10_000;
const NONE: u32 = u32::MAX;

/// An entry of a coupling.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    pub source: u32,
    pub target: u32,
    pub mass: f64,
}

impl Flow {
    pub fn pair(&self) -> (usize, usize) {
        (self.source as usize, self.target as usize)
    }
}

/// Sorts `flows` by source and target, and adds up those of one pair.
pub fn merge_flows(flows: &mut Vec<Flow>) {
    flows.sort_unstable_by_key(|flow| u64::from(flow.source) << 32 | u64::from(flow.target));
    flows.dedup_by(|next, kept| {
        let is_repeat = next.pair() == kept.pair();
        kept.mass += if is_repeat { next.mass } else { 0.0 };
        is_repeat
    });
}

/// The flows that lie the share `step` of the way `from` some `to` others.
pub fn between(from: &[Flow], to: &[Flow], step: f64) -> Vec<Flow> {
    let scaled = |share: f64| move |&flow: &Flow| Flow { mass: share * flow.mass, ..flow };
    let all = from.iter().map(scaled(1.0 - step)).chain(to.iter().map(scaled(step)));
    let mut flows = Vec::from_iter(all.filter(|flow| flow.mass > 0.0));
    merge_flows(&mut flows);
    flows
}

/// The north-west corner rule: sends up to `most` of what is left of the `sources` to the `targets`,
/// both in their order, and drops from them those that it has used up.
pub fn north_west(
    [sources, targets]: [&mut &[u32]; 2],
    mut most: f64,
    [supplies, demands]: &mut [Vec<f64>; 2],
    flows: &mut Vec<Flow>,
) {
    while most > 0.0
        && let (Some(&source), Some(&target)) = (sources.first(), targets.first())
    {
        let (supply, demand) = (&mut supplies[source as usize], &mut demands[target as usize]);
        let mass = supply.min(*demand).min(most);
        if mass > 0.0 {
            flows.push(Flow { source, target, mass });
            (*supply, *demand, most) = (*supply - mass, *demand - mass, most - mass);
        }
        *sources = &sources[usize::from(*supply <= 0.0)..];
        *targets = &targets[usize::from(*demand <= 0.0)..];
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    /// The nodes of its subtree.
    size: u32,
    /// On the arc to the parent.
    mass: f64,
}

/// A spanning tree of the sources, then the targets, and last a root that no mass can reach. Each
/// connected piece of the flows hangs from the root by a source, at whatever price it is given.
#[derive(Default)]
pub struct Simplex {
    sources: usize,
    nodes: Vec<Node>,
    /// The neighbours of each node in preorder.
    next: Vec<u32>,
    previous: Vec<u32>,
    /// An arc of the tree costs its source's price less its target's.
    prices: Vec<f64>,
    /// The subtree that a pivot moves, and the place of each node in it.
    moved: Vec<u32>,
    places: Vec<u32>,
}

impl Simplex {
    /// Replaces `flows` by the cheapest ones with the same sums of rows and columns, and `prices`,
    /// one for each target, by their duals. Each row of `costs` must be
    /// padded to [`STRIDE`]. A pair without a flow may cost +infinity.
    pub fn solve(
        &mut self,
        costs: &Matrix<f32>,
        flows: &mut Vec<Flow>,
        prices: &mut [f64],
        run: &Run,
    ) -> Result<()> {
        self.plant((costs.rows(), costs.cols()), |pair| costs[pair], flows, prices);
        optimise(self, costs, run)?;
        self.harvest(flows);
        prices.copy_from_slice(&self.prices[self.sources..][..prices.len()]);
        Ok(())
    }

    /// Replaces `flows`, between `shape` nodes, by the cheapest ones on the same pairs. Those have
    /// no cycle.
    pub fn prune(
        &mut self,
        shape: (usize, usize),
        cost: impl Fn((usize, usize)) -> f32,
        flows: &mut Vec<Flow>,
        run: &Run,
    ) -> Result<()> {
        self.plant(shape, &cost, flows, &vec![0.0; shape.1]);
        let arcs = Vec::from_iter(flows.iter().map(|flow| (flow.pair(), cost(flow.pair()))));
        let mut idle = 0;
        for (step, &((i, j), cost)) in
            arcs.iter().cycle().take(MOST_PASSES * arcs.len()).enumerate()
        {
            run.check_at(step)?;
            idle = if self.try_arc(i, j, cost) { 0 } else { idle + 1 };
            if idle == arcs.len() {
                break;
            }
        }
        self.harvest(flows);
        Ok(())
    }

    fn harvest(&self, flows: &mut Vec<Flow>) {
        flows.clear();
        for (node, &Node { parent, mass, .. }) in (0..).zip(&self.nodes) {
            if mass > 0.0 {
                let target = parent.max(node) - self.sources as u32;
                flows.push(Flow { source: parent.min(node), target, mass });
            }
        }
    }

    /// Builds the tree of `flows`, depth first. A node that has none gets a price that keeps it out.
    fn plant(
        &mut self,
        (n, padded): (usize, usize),
        cost: impl Fn((usize, usize)) -> f32,
        flows: &[Flow],
        prices: &[f64],
    ) {
        let root = n + prices.len();
        self.sources = n;
        self.nodes.clear();
        self.nodes.resize(root + 1, Node { parent: NONE, size: 1, mass: 0.0 });
        self.prices.clear();
        self.prices.resize(n, f64::NEG_INFINITY);
        self.prices.resize(n + padded, f64::INFINITY);
        for list in [&mut self.next, &mut self.previous, &mut self.moved, &mut self.places] {
            list.resize(root + 1, 0);
        }
        // Both ends of each flow, in a linked list for each node.
        let (mut first, mut later) = (vec![NONE; root], vec![NONE; 2 * flows.len()]);
        let node_at = |end: u32| match flows[end as usize / 2].pair() {
            (i, _) if end.is_multiple_of(2) => i,
            (_, j) => n + j,
        };
        for end in 0..later.len() as u32 {
            later[end as usize] = std::mem::replace(&mut first[node_at(end)], end);
        }
        let (mut last, mut stack, mut in_cycles) = (root, Vec::new(), Vec::new());
        for top in 0..n {
            if self.nodes[top].parent != NONE || first[top] == NONE {
                continue;
            }
            let (_, j) = flows[first[top] as usize / 2].pair();
            self.nodes[top].parent = root as u32;
            self.prices[top] = f64::from(cost((top, j))) + prices[j];
            stack.push((top, NONE));
            while let Some((node, arrival)) = stack.pop() {
                self.link(last as u32, node as u32);
                last = node;
                let mut end = first[node];
                while end != NONE {
                    let (other, flow) = (node_at(end ^ 1), flows[end as usize / 2]);
                    if self.nodes[other].parent == NONE {
                        let cost = f64::from(cost(flow.pair()));
                        self.nodes[other] = Node { parent: node as u32, size: 1, mass: flow.mass };
                        self.prices[other] =
                            self.prices[node] + if node < n { -cost } else { cost };
                        stack.push((other, end ^ 1));
                    } else if end != arrival && node < n {
                        in_cycles.push(flow);
                    }
                    end = later[end as usize];
                }
            }
        }
        self.link(last as u32, root as u32);
        while last != root {
            let Node { parent, size, .. } = self.nodes[last];
            self.nodes[parent as usize].size += size;
            last = self.previous[last] as usize;
        }
        for flow in in_cycles {
            let (i, j) = flow.pair();
            let reduced = f64::from(cost((i, j))) + self.prices[n + j] - self.prices[i];
            self.pivot(i, n + j, reduced, flow.mass);
        }
    }

    #[inline(always)]
    fn link(&mut self, first: u32, second: u32) {
        self.next[first as usize] = second;
        self.previous[second as usize] = first;
    }

    /// Brings in the arc from `source` to `target`, which carries `held` already.
    #[inline(always)]
    fn pivot(&mut self, source: usize, target: usize, reduced: f64, held: f64) {
        let (n, nodes) = (self.sources, &mut self.nodes[..]);
        // Of the arcs that run dry, the last one on the way round from the apex leaves. That keeps
        // every empty arc pointing to the root, which rules out cycling.
        let (mut down, mut up) = (source, target);
        let (mut on_down, mut on_up) = ((f64::INFINITY, 0), (f64::INFINITY, 0));
        while down != up {
            if nodes[down].size < nodes[up].size {
                if down < n && nodes[down].mass < on_down.0 {
                    on_down = (nodes[down].mass, down);
                }
                down = nodes[down].parent as usize;
            } else {
                if up >= n && nodes[up].mass <= on_up.0 {
                    on_up = (nodes[up].mass, up);
                }
                up = nodes[up].parent as usize;
            }
        }
        let apex = down;
        let ((pushed, top), inner, outer, sign) = match on_up.0 <= on_down.0 {
            true => (on_up, target, source, -1.0),
            false => (on_down, source, target, 1.0),
        };
        let count = nodes[top].size;
        let change = |node: usize| if node < n { -sign * pushed } else { sign * pushed };
        let mut node = outer;
        while node != apex {
            nodes[node].mass -= change(node);
            nodes[node].size += count;
            node = nodes[node].parent as usize;
        }
        node = nodes[top].parent as usize;
        while node != apex {
            nodes[node].mass += change(node);
            nodes[node].size -= count;
            node = nodes[node].parent as usize;
        }
        node = top;
        for (place, moved) in (0..).zip(&mut self.moved[..count as usize]) {
            (*moved, self.places[node]) = (node as u32, place);
            self.prices[node] += sign * reduced;
            node = self.next[node] as usize;
        }
        self.link(self.previous[top], node as u32);

        // The subtree now hangs from `inner`. Each node on the way up to its old top follows with
        // what it has beside the one below it.
        let (after, mut last) = (self.next[outer], outer as u32);
        let mut hung = Node { parent: outer as u32, size: count, mass: held + pushed };
        let end = self.places[inner] + self.nodes[inner].size;
        let (mut node, mut below) = (inner, end..end);
        loop {
            let old = std::mem::replace(&mut self.nodes[node], hung);
            let own = self.places[node]..self.places[node] + old.size;
            for piece in [own.start..below.start, below.end..own.end] {
                if !piece.is_empty() {
                    self.link(last, self.moved[piece.start as usize]);
                    last = self.moved[piece.end as usize - 1];
                }
            }
            if node == top {
                break;
            }
            hung =
                Node { parent: node as u32, size: count - old.size, mass: old.mass + change(node) };
            (node, below) = (old.parent as usize, own);
        }
        self.link(last, after);
    }

    /// Pivots on the pair of source `i` and target `j`, if that gains.
    #[inline(always)]
    fn try_arc(&mut self, i: usize, j: usize, cost: f32) -> bool {
        let (ours, theirs) = (self.prices[i], self.prices[self.sources + j]);
        let reduced = f64::from(cost) + theirs - ours;
        let gains = reduced < -LEAST_GAIN.0 - LEAST_GAIN.1 * (ours.abs() + theirs.abs());
        if gains {
            self.pivot(i, self.sources + j, reduced, 0.0);
        }
        gains
    }
}

/// Goes round the rows, and brings in the best arc of each, until none gains.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn optimise(tree: &mut Simplex, costs: &Matrix<f32>, run: &Run) -> Result<()> {
    let (n, mut idle) = (costs.rows(), 0);
    for (step, i) in (0..n).cycle().take(MOST_PASSES * n).enumerate() {
        if step % 256 == 255 {
            run.check()?;
        }
        let row = costs.row(i);
        let found = cheapest_below(row, &tree.prices[n..], tree.prices[i] - LEAST_GAIN.0);
        idle = if found.is_some_and(|j| tree.try_arc(i, j, row[j])) { 0 } else { idle + 1 };
        if idle == n {
            break;
        }
    }
    Ok(())
}

/// The column with the least cost plus price, if that is below `limit`.
#[inline(always)]
fn cheapest_below(costs: &[f32], prices: &[f64], limit: f64) -> Option<usize> {
    let blocks = || costs.as_chunks::<STRIDE>().0.iter().zip(prices.as_chunks::<STRIDE>().0);
    let mut leasts = [limit; STRIDE];
    for (costs, prices) in blocks() {
        for lane in 0..STRIDE {
            let value = f64::from(costs[lane]) + prices[lane];
            leasts[lane] = if value < leasts[lane] { value } else { leasts[lane] };
        }
    }
    let leasts = std::hint::black_box(leasts);
    let (mut lane, mut least) = (0, leasts[0]);
    for (other, &value) in leasts.iter().enumerate() {
        (lane, least) = if value < least { (other, value) } else { (lane, least) };
    }
    if least >= limit {
        return None;
    }
    let block = blocks().position(|(costs, prices)| f64::from(costs[lane]) + prices[lane] == least);
    block.map(|block| block * STRIDE + lane)
}
