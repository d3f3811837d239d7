//! Bends the clean shape onto the fused one. Of the fused one it reads only where its nodes lie in
//! space, which no join disturbs.

use crate::base::{Lists, Result, Run};
use crate::geometry::Graph;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::patches::Patches;
use crate::shapes::prepare::side::{Oriented, TwoWayMap};
use crate::shapes::refine::closest::Features;
use crate::shapes::refine::skin::{Pull, Skin};
use crate::shapes::tuning::joins::{Draping, NORMAL_WEIGHT, RELAXATIONS, STRAIN_WEIGHT};
use crate::shapes::tuning::skin::Stiffening;
use crate::solve::Scored;

/// What all two-way maps share that are draped on one number of nodes.
pub(super) struct Drape<'a> {
    pairing: &'a Pairing<'a>,
    clean: usize,
    plan: &'a Draping,
    sizes: [usize; 2],
    shares: [Vec<f32>; 2],
    /// Between the leading nodes of the clean side whose cells are near each other.
    graph: Graph,
    /// They lay the skin down at first.
    patches: Patches,
}

impl<'a> Drape<'a> {
    pub fn new(
        pairing: &'a Pairing<'a>,
        clean: usize,
        plan: &'a Draping,
        run: &Run,
    ) -> Result<Self> {
        let sizes = pairing.node_counts().map(|count| count.min(plan.nodes));
        let side = &pairing.sides[clean];
        let cells = side.sampled.nearest_samples(sizes[clean]);
        let between_cells = || {
            let edges = side.sampled.surface.graph.entries();
            let edges =
                edges.map(|(a, &(b, length))| (cells[a as usize], (cells[b as usize], length)));
            edges.filter(|(from, edge)| *from != edge.0)
        };
        Ok(Self {
            pairing,
            clean,
            plan,
            sizes,
            shares: pairing.shares(sizes),
            graph: Lists::group(sizes[clean], between_cells, run)?.sorted_by(|edge| edge.0, run)?,
            patches: Patches::new(side, plan.radius * pairing.unit(), sizes[clean], run)?,
        })
    }

    /// From a `start` on at most as many nodes. The cost is the logarithm of the misfit that is
    /// left: the gap between the surfaces, and the strain of the skin.
    pub fn fitted(&self, start: &TwoWayMap, run: &Run) -> Result<Scored<TwoWayMap>> {
        let mut two_way = start.clone();
        let (clean, fused) = (&self.pairing.sides[self.clean], &self.pairing.sides[1 - self.clean]);
        let count = self.sizes[self.clean];
        let first_shares = self.pairing.shares(two_way.maps.each_ref().map(Vec::len));
        let mut pairs = two_way.pairs(self.clean, &first_shares);
        let motions = self.patches.fit(clean, fused, &pairs, two_way.mirrored);
        let mut places: Vec<_> =
            (0..count).map(|node| self.patches.moved(clean, &motions, node)).collect();
        let mut skin = Skin::new(&clean.nodes, &self.graph, &places, two_way.mirrored);
        let (unit, mut mean_gap) = (self.pairing.unit(), 0.0);
        for stage in Stiffening::steps(self.plan.stages) {
            let (lever, mut pulls) = (stage.lever * unit, vec![Pull::default(); count]);
            mean_gap = 0.0;
            for &(node, image, share) in &pairs {
                let goal = &fused.nodes[image as usize];
                let gap = places[node as usize].squared_gap(goal, lever) / (unit * unit);
                let weight = stage.trust(gap) * share * count as f32 / 2.0;
                pulls[node as usize].add(goal, weight, stage.sliding);
                mean_gap += share * gap.sqrt() / 2.0;
            }
            for _ in 0..RELAXATIONS {
                skin.relax(&pulls, stage.stiffness, NORMAL_WEIGHT, run)?;
            }
            places = skin.places();
            two_way.maps = self.closest(&places, &two_way.maps[0], lever, run)?;
            pairs = two_way.pairs(self.clean, &self.shares);
        }
        // An exact copy leaves neither.
        let [gap, strain] = [mean_gap, skin.strain()].map(|misfit| (misfit + 1e-6).ln());
        Ok(Scored { map: two_way, cost: (gap + STRAIN_WEIGHT * strain).into() })
    }

    /// The maps between the fused shape and the clean one at `places`, which follow on `forth`.
    fn closest(
        &self,
        places: &[Oriented],
        forth: &[u32],
        lever: f32,
        run: &Run,
    ) -> Result<[Vec<u32>; 2]> {
        let guides = self.pairing.guides.steering(forth, self.sizes)?;
        let mut features = Features::new(self.sizes, 6 + guides[0].cols())?;
        for (own, side) in self.pairing.sides.iter().enumerate() {
            let nodes = if own == self.clean { places } else { &side.nodes[..self.sizes[own]] };
            for (node, place) in nodes.iter().enumerate() {
                features.push(own, node, &place.flattened(lever));
                features.push(own, node, guides[own].row(node));
            }
        }
        features.closest(run)
    }
}
