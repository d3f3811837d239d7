//! Refinement: smooth the maps, send each node where the smooth maps point, and repeat more finely.
//!
//! Two smooth models vote. Rigid patches predict a position and a normal in space. The Laplacian's
//! first eigenfunctions, carried across as in ZoomOut (Melzi et al. 2019), keep limbs apart.

use std::f32::consts::PI;

use super::closest::Features;
use crate::base::vector::{add_scaled, dot};
use crate::base::{Factor, Matrix, Result, Run, multiply};
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::patches::Patches;
use crate::shapes::prepare::side::TwoWayMap;
use crate::shapes::tuning::{ON_NODES, ON_SAMPLES, Schedule};

/// The steps from two-way maps of one size to two-way maps of another.
pub(crate) struct Refinement<'a> {
    pairing: &'a Pairing<'a>,
    sizes: [usize; 2],
    /// The shares of the area of the nodes that come in, and of those that go out.
    shares: [[Vec<f32>; 2]; 2],
    steps: Vec<([Patches; 2], usize)>,
    spectral_weight: f32,
}

impl<'a> Refinement<'a> {
    /// From two-way maps of the first `sizes` samples to those that are judged.
    pub fn to_samples(pairing: &'a Pairing<'a>, sizes: [usize; 2], run: &Run) -> Result<Self> {
        Self::new(pairing, [sizes, pairing.sample_counts()], &ON_SAMPLES, run)
    }

    /// From the two-way maps that are judged to two-way maps of all nodes.
    pub fn to_nodes(pairing: &'a Pairing<'a>, run: &Run) -> Result<Self> {
        let sizes = [pairing.sample_counts(), pairing.node_counts()];
        Self::new(pairing, sizes, &ON_NODES, run)
    }

    fn new(
        pairing: &'a Pairing<'a>,
        sizes: [[usize; 2]; 2],
        schedule: &Schedule,
        run: &Run,
    ) -> Result<Self> {
        let available =
            pairing.sides.iter().map(|side| side.sampled.functions.cols()).min().unwrap_or(0);
        let step = |at: usize| {
            let (radius, functions) = schedule.steps[at];
            let patches = pairing.patches(radius * pairing.unit(), sizes[1], run)?;
            Ok((patches.map(|own| own.with_lever(schedule.lever)), functions.min(available)))
        };
        Ok(Self {
            pairing,
            sizes: sizes[1],
            shares: sizes.map(|sizes| pairing.shares(sizes)),
            steps: run.try_map(schedule.steps.len(), step)?,
            spectral_weight: schedule.spectral_weight,
        })
    }

    /// Takes every step. If the job stops, `two_way` is as the last finished step left it.
    pub fn improve(&self, two_way: &mut TwoWayMap, run: &Run) -> Result<()> {
        for (at, (patches, functions)) in self.steps.iter().enumerate() {
            run.report("refining", at as f64 / self.steps.len() as f64);
            let shares = &self.shares[at.min(1)];
            let guides = self.pairing.guides.steering(&two_way.maps[0], self.sizes)?;
            let mut features =
                Features::new(self.sizes, functions + 6 * patches.len() + guides[0].cols())?;
            if *functions > 0 {
                self.add_spectral(&mut features, two_way, shares, *functions, run)?;
            }
            for (own, patches) in patches.iter().enumerate() {
                self.add_spatial(&mut features, two_way, shares, patches, own);
            }
            for (side, rows) in guides.iter().enumerate() {
                (0..self.sizes[side]).for_each(|node| features.push(side, node, rows.row(node)));
            }
            two_way.maps = features.closest(run)?;
        }
        Ok(())
    }

    /// With f and g the two sides' eigenfunctions and C the functional map, a pair costs
    /// |fC − g|² + |f − gCᵀ|².
    fn add_spectral(
        &self,
        features: &mut Features,
        two_way: &TwoWayMap,
        shares: &[Vec<f32>; 2],
        count: usize,
        run: &Run,
    ) -> Result<()> {
        let functions = self.pairing.sides.each_ref().map(|side| &side.sampled.functions);
        let leading = |s: usize, rows: usize| Factor::from(functions[s]).leading(rows, count);
        let own = |s: usize, node: usize| &functions[s].row(node)[..count];
        let mut pulled = Matrix::zeros(two_way.maps[0].len(), count)?;
        for (node, image, weight) in two_way.pairs(0, shares) {
            add_scaled(pulled.row_mut(node as usize), weight / 2.0, own(1, image as usize));
        }
        let transfer = multiply(leading(0, pulled.rows()).transposed(), &pulled, run)?;
        let forth = multiply(leading(0, self.sizes[0]), &transfer, run)?;
        let back = multiply(leading(1, self.sizes[1]), &transfer.transposed()?, run)?;
        // By Weyl's law, a slip of δ moves the first k eigenfunctions by kδ√π.
        let weight = self.spectral_weight / (PI * (count * count) as f32);
        let squares =
            |first: &[f32], second: &[f32]| weight * (dot(first, first) + dot(second, second));
        for node in 0..self.sizes[0] {
            let bias = squares(forth.row(node), own(0, node));
            features.push_scaled(0, node, forth.row(node), weight * 2.0, bias);
        }
        for node in 0..self.sizes[1] {
            features.push_scaled(1, node, own(1, node), 1.0, squares(own(1, node), back.row(node)));
        }
        Ok(())
    }

    /// A pair costs the squared distance from where the patches take the node of side `own`.
    fn add_spatial(
        &self,
        features: &mut Features,
        two_way: &TwoWayMap,
        shares: &[Vec<f32>; 2],
        patches: &Patches,
        own: usize,
    ) {
        let (from, to) = (&self.pairing.sides[own], &self.pairing.sides[1 - own]);
        let motions = patches.fit(from, to, &two_way.pairs(own, shares), two_way.mirrored);
        let lever = patches.lever;
        for node in 0..self.sizes[own] {
            features.push(own, node, &patches.moved(from, &motions, node).flattened(lever));
        }
        for node in 0..self.sizes[1 - own] {
            features.push(1 - own, node, &to.nodes[node].flattened(lever));
        }
    }
}
