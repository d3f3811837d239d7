//! The nearest nodes of each node, which is what survives outliers, bending and a change of scale.

use std::sync::OnceLock;

use super::affinities::SideAffinities;
use super::tuning::{CROWDING, PROFILE_NODES};
use crate::base::{Result, Run, memory, quantile};
use crate::geometry::{PointTree, spread_nodes};

/// A node's nearest others.
pub struct Neighbourhood {
    /// The node itself, and then the others, nearest first.
    pub nodes: Vec<u32>,
    /// The gap to the last neighbour.
    pub radius: f64,
    /// The gaps from the node to its neighbours, in radii.
    pub gaps: Vec<f32>,
}

impl Neighbourhood {
    /// The nearest others.
    pub fn neighbours(&self) -> &[u32] {
        &self.nodes[1..]
    }

    /// Sets `gaps` to those from `node` to the neighbours, in radii.
    pub fn gaps_from(&self, side: SideAffinities, node: u32, gaps: &mut [f32]) {
        let per_radius = self.radius.recip();
        for (gap, &k) in gaps.iter_mut().zip(self.neighbours()) {
            *gap = (side.gap(node, k) * per_radius) as f32;
        }
    }
}

/// The neighbourhoods of one side, each found when it is first needed.
pub struct Neighbourhoods<'a> {
    side: SideAffinities<'a>,
    /// How many neighbours a node has.
    pub size: usize,
    tree: Option<PointTree>,
    found: Vec<OnceLock<Neighbourhood>>,
}

impl<'a> Neighbourhoods<'a> {
    /// The most bytes that those of `n` sources and `m` targets take.
    pub fn bytes(n: usize, m: usize) -> f64 {
        let crowding = (n.max(m) as f64 / n.min(m).max(1) as f64).min(CROWDING.1);
        let crowded = if crowding > CROWDING.0 { crowding * n.max(m) as f64 } else { 0.0 };
        300.0 * ((n + m) as f64 + crowded)
    }

    pub fn new(side: SideAffinities<'a>, size: usize, run: &Run) -> Result<Self> {
        let tree = match side {
            SideAffinities::Distances(places @ [_, ..]) => Some(PointTree::new(places, run)?),
            _ => None,
        };
        let mut found = memory::with_capacity(side.size())?;
        found.resize_with(side.size(), OnceLock::new);
        Ok(Self { side, size, tree, found })
    }

    /// The tree of a side that is a set of points, and not empty.
    pub fn tree(&self) -> &PointTree {
        self.tree.as_ref().expect("the side has points")
    }

    /// That of `node`.
    pub fn around(&self, node: u32) -> &Neighbourhood {
        self.found[node as usize].get_or_init(|| {
            let nodes = self.nearest(node, self.size);
            let radius = self.side.gap(node, nodes[nodes.len() - 1]);
            let gaps = nodes[1..].iter().map(|&k| (self.side.gap(node, k) / radius) as f32);
            Neighbourhood { radius, gaps: gaps.collect(), nodes }
        })
    }

    /// The quartiles of the gap from a node to its nearest other, among at least two nodes.
    pub fn gap_quartiles(&self) -> [f64; 3] {
        let gap = |i: u32| self.side.gap(i, self.around(i).nodes[1]);
        let mut gaps: Vec<f64> = spread_nodes(self.side.size(), PROFILE_NODES).map(gap).collect();
        [0.25, 0.5, 0.75].map(|share| quantile(&mut gaps, share).unwrap_or(0.0))
    }

    /// `node`, and then up to `count` others, nearest first.
    pub fn nearest(&self, node: u32, count: usize) -> Vec<u32> {
        let mut near = Vec::with_capacity(count + 2);
        if let (Some(tree), SideAffinities::Distances(places)) = (&self.tree, self.side) {
            tree.several_nearest(&places[node as usize], count + 1, &mut near);
        } else {
            near.extend((0..self.side.size() as u32).map(|k| (k, self.side.gap(node, k))));
            // Gaps sort as their bits do.
            let key = |&(k, gap): &(u32, f64)| (gap.to_bits(), k);
            if near.len() > count + 1 {
                near.select_nth_unstable_by_key(count + 1, key);
                near.truncate(count + 1);
            }
            near.sort_unstable_by_key(key);
        }
        let mut nodes = Vec::with_capacity(count + 1);
        nodes.push(node);
        nodes.extend(near.iter().map(|near| near.0).filter(|&k| k != node).take(count));
        nodes
    }
}
