//! The nearest nodes of each node, which is what survives outliers, bending and a change of scale.

use std::sync::OnceLock;

use crate::base::{Result, memory};
use crate::energy::Affinities;

/// The nodes in a neighbourhood: two vectors of eight lanes.
pub const NEIGHBOURS: usize = 16;
/// Neighbours that a seed grows among.
const SURROUNDINGS: usize = 64;

/// A node's nearest others.
pub struct Neighbourhood {
    /// The node itself, and then the others, nearest first.
    pub nodes: Vec<u32>,
    /// The gap to the last neighbour.
    pub radius: f64,
    /// The mean gap to all nodes.
    pub remoteness: f64,
    /// The gaps from the node to its neighbours, in radii.
    pub(super) gaps: Vec<f32>,
}

impl Neighbourhood {
    fn new(side: Affinities, node: u32, neighbours: usize, count: usize) -> Self {
        let (n, origin) = (side.size(), side.at(node, node));
        // Any entry of the row brings the units within the range of single precision.
        let probes = (0..n as u32).step_by(n.div_ceil(8)).map(|k| side.gap(node, k));
        let unit = Some(probes.fold(0.0, f64::max)).filter(|unit| unit.is_normal()).unwrap_or(1.0);
        let mut row = Vec::with_capacity(n);
        side.append_row(node, origin, unit.recip(), &mut row);
        let remoteness = row.iter().map(|gap| gap.abs()).sum::<f32>() / n as f32;
        // Magnitudes sort as their bits do.
        let key = |(gap, k): (&f32, u64)| u64::from(gap.abs().to_bits()) << 32 | k;
        let mut keys: Vec<u64> = row.iter().zip(0..).map(key).collect();
        keys.swap_remove(node as usize);
        if keys.len() > count {
            keys.select_nth_unstable(count);
            keys.truncate(count);
        }
        keys.sort_unstable();
        let nodes: Vec<u32> = [node].into_iter().chain(keys.iter().map(|&k| k as u32)).collect();
        let neighbours = &nodes[1..=keys.len().min(neighbours)];
        let radius = side.gap(node, nodes[neighbours.len()]);
        let gaps = neighbours.iter().map(|&k| (side.gap(node, k) / radius) as f32).collect();
        Self { nodes, radius, remoteness: f64::from(remoteness) * unit, gaps }
    }

    /// The nearest others.
    pub fn neighbours(&self) -> &[u32] {
        &self.nodes[1..=self.gaps.len()]
    }

    /// Sets `gaps` to those from `node` to the neighbours, in radii.
    pub(super) fn gaps_from(&self, side: Affinities, node: u32, gaps: &mut [f32]) {
        let per_radius = self.radius.recip();
        for (gap, &k) in gaps.iter_mut().zip(self.neighbours()) {
            *gap = (side.gap(node, k) * per_radius) as f32;
        }
    }
}

/// The neighbourhoods of one side, each found when it is first needed.
pub struct Neighbourhoods<'a> {
    side: Affinities<'a>,
    neighbours: usize,
    count: usize,
    found: Vec<OnceLock<Neighbourhood>>,
}

impl<'a> Neighbourhoods<'a> {
    /// The bytes that a node takes at most.
    pub const BYTES: f64 = 2000.0;

    /// Those of the source, and of a target that has `crowding` times as many nodes in the same
    /// space.
    pub fn of([source, target]: [Affinities<'a>; 2], crowding: f64) -> Result<[Self; 2]> {
        let new = |side: Affinities<'a>, neighbours, count| {
            let mut found = memory::with_capacity(side.size())?;
            found.resize_with(side.size(), OnceLock::new);
            Ok(Self { side, neighbours, count, found })
        };
        let crowd = (crowding * NEIGHBOURS as f64) as usize;
        Ok([new(source, NEIGHBOURS, SURROUNDINGS)?, new(target, crowd, crowd)?])
    }

    /// How many times more neighbours than usual a node has.
    pub fn crowding(&self) -> f64 {
        self.neighbours as f64 / NEIGHBOURS as f64
    }

    /// That of `node`.
    pub fn around(&self, node: u32) -> &Neighbourhood {
        let find = || Neighbourhood::new(self.side, node, self.neighbours, self.count);
        self.found[node as usize].get_or_init(find)
    }
}
