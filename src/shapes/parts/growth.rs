//! A two-way map grows until a surface ends.
//!
//! In each step the patches that hold pairs carry the nodes about them across, and each takes the
//! nearest partner. A node that finds it on the other's rim, and is not wanted back, lies outside.

use std::f32::consts::PI;

use crate::base::{Factor, Matrix, Result, Run, UNMATCHED, inverse_map, multiply};
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::patches::Patches;
use crate::shapes::prepare::side::{Oriented, TwoWayMap};
use crate::shapes::refine::closest::Features;
use crate::shapes::tuning::SAME_ANSWER;
use crate::shapes::tuning::parts::{COVERED, FUNCTION_WEIGHT, SUPPORT, Stage};

/// The steps of one stage, on as many leading nodes as make both sides equally dense.
pub(super) struct OverlapGrowth<'a> {
    pairing: &'a Pairing<'a>,
    stage: Stage,
    pub sizes: [usize; 2],
    /// The area of each node's cell, in the pair's unit.
    pub areas: [Vec<f32>; 2],
    pub on_rim: [Vec<bool>; 2],
    /// For each of all nodes, the leading one whose cell holds it.
    cells: [Vec<u32>; 2],
    patches: [Patches; 2],
    patch_areas: [Vec<f32>; 2],
}

impl<'a> OverlapGrowth<'a> {
    pub fn new(pairing: &'a Pairing<'a>, stage: Stage, run: &Run) -> Result<Self> {
        run.check()?;
        let sides = &pairing.sides;
        let area = |own: usize| (sides[own].scale / pairing.unit()).powi(2);
        let wanted = |own: usize| (stage.density * area(own)).ceil() as usize;
        let sizes = [0, 1].map(|own| wanted(own).min(sides[own].nodes.len()));
        let cells = [0, 1].map(|own| sides[own].sampled.nearest_samples(sizes[own]));
        let mut areas = sizes.map(|size| vec![0.0; size]);
        let mut on_rim = sizes.map(|size| vec![false; size]);
        for (own, side) in sides.iter().enumerate() {
            for (node, &cell) in cells[own].iter().enumerate() {
                areas[own][cell as usize] += area(own) * side.sampled.surface.areas[node] as f32;
                on_rim[own][cell as usize] |= side.prepared.outline.on_rim[node];
            }
        }
        let patches = pairing.patches(stage.radius * pairing.unit(), sizes, run)?;
        let patch_areas = [0, 1].map(|own| patches[own].areas(&areas[own]));
        Ok(Self { pairing, stage, sizes, areas, on_rim, cells, patches, patch_areas })
    }

    /// The pairs of a `two_way` of any nodes, each moved to this stage's nodes.
    pub fn adopt(&self, two_way: &TwoWayMap) -> TwoWayMap {
        let mut maps = self.sizes.map(|size| vec![UNMATCHED; size]);
        for (own, map) in two_way.maps.iter().enumerate() {
            let coarse = self.pairing.sides[own].sampled.nearest_samples(map.len().max(1));
            // The leading nodes come last, as they need not be moved.
            for (&cell, &holder) in self.cells[own].iter().zip(&coarse).rev() {
                if let Some(&image) = map.get(holder as usize).filter(|&&image| image != UNMATCHED)
                {
                    maps[own][cell as usize] = self.cells[1 - own][image as usize];
                }
            }
        }
        if two_way.maps[1].is_empty() {
            maps[1] = inverse_map(&maps[0], self.sizes[1]);
        }
        TwoWayMap { maps, mirrored: two_way.mirrored }
    }

    pub fn grow(&self, two_way: &mut TwoWayMap, run: &Run) -> Result<()> {
        for _ in 0..self.stage.steps {
            let grown = self.step(two_way, run)?;
            if grown == *two_way || grown.maps[0].iter().all(|&image| image == UNMATCHED) {
                break;
            }
            *two_way = grown;
        }
        Ok(())
    }

    fn step(&self, two_way: &TwoWayMap, run: &Run) -> Result<TwoWayMap> {
        let firm = self.without_tears(two_way);
        let reached = [0, 1].map(|own| self.reached(&firm, own));
        let mut maps = self.sizes.map(|size| vec![UNMATCHED; size]);
        if reached.iter().all(|nodes| !nodes.is_empty()) {
            for (own, partners) in
                self.features(&reached, two_way, run)?.closest(run)?.iter().enumerate()
            {
                for (&(node, _), &partner) in reached[own].iter().zip(partners) {
                    maps[own][node as usize] = reached[1 - own][partner as usize].0;
                }
            }
        }
        let nearest = TwoWayMap { maps, mirrored: two_way.mirrored };
        Ok(keeping(&nearest, |own, node, image| {
            self.pairing.lies_inside(own)
                || !self.on_rim[1 - own][image as usize]
                || round_trip(self.pairing, &nearest, own, node) < self.stage.overhang
        }))
    }

    /// The nodes of side `own` that have enough pairs about them, and where those take them.
    fn reached(&self, two_way: &TwoWayMap, own: usize) -> Vec<(u32, Oriented)> {
        let (from, to) = (&self.pairing.sides[own], &self.pairing.sides[1 - own]);
        let patches = &self.patches[own];
        let motions = patches.fit(from, to, &two_way.pairs(own, &self.areas), two_way.mirrored);
        let carried = |node: usize| {
            let (moved, support) = patches.extended(from, &motions, &self.patch_areas[own], node);
            (support > SUPPORT).then_some((node as u32, moved))
        };
        (0..self.sizes[own]).filter_map(carried).collect()
    }

    /// A pair costs how far each node is from where the other is carried.
    fn features(
        &self,
        reached: &[Vec<(u32, Oriented)>; 2],
        two_way: &TwoWayMap,
        run: &Run,
    ) -> Result<Features> {
        let carried = self.carried_functions(two_way, run)?;
        let (guides, lever) =
            (self.pairing.guides.steering(&two_way.maps[0], self.sizes)?, self.patches[0].lever);
        let mut features = Features::new(
            reached.each_ref().map(Vec::len),
            12 + guides[0].cols() + carried[0].cols(),
        )?;
        for (own, nodes) in reached.iter().enumerate() {
            for (row, &(node, moved)) in nodes.iter().enumerate() {
                let home = self.pairing.sides[own].nodes[node as usize];
                for place in if own == 0 { [home, moved] } else { [moved, home] } {
                    features.push(own, row, &place.flattened(lever));
                }
                features.push(own, row, carried[own].row(node as usize));
                features.push(own, row, guides[own].row(node as usize));
            }
        }
        Ok(features)
    }

    /// The whole's first eigenfunctions on each side: on the part, as far as its own can stand for
    /// them. They pull a limb along where the patches would let it slide. Two parts have none.
    fn carried_functions(&self, two_way: &TwoWayMap, run: &Run) -> Result<[Matrix<f32>; 2]> {
        let functions = self.pairing.sides.each_ref().map(|side| &side.sampled.functions);
        let count = self.stage.functions.min(functions[0].cols()).min(functions[1].cols());
        let Some(part) = (0..2).find(|&own| count > 0 && self.pairing.lies_inside(own)) else {
            return Ok([Matrix::zeros(self.sizes[0], 0)?, Matrix::zeros(self.sizes[1], 0)?]);
        };
        // By Weyl's law, a slip of δ moves the first k eigenfunctions by kδ√π.
        let weight =
            (FUNCTION_WEIGHT / PI).sqrt() / count as f32 * self.pairing.sides[1 - part].scale;
        let on_whole = Matrix::from_fn(self.sizes[1 - part], count, |j, k| {
            weight * functions[1 - part][(j, k)]
        })?;
        let (images, total) =
            (filled(self.pairing, two_way, part), self.areas[part].iter().sum::<f32>());
        let pulled = Matrix::from_fn(self.sizes[part], count, |i, k| {
            self.areas[part][i] / total * on_whole[(images[i] as usize, k)]
        })?;
        let basis = || Factor::from(functions[part]).leading(self.sizes[part], count);
        let on_part = multiply(basis(), &multiply(basis().transposed(), &pulled, run)?, run)?;
        Ok(if part == 0 { [on_part, on_whole] } else { [on_whole, on_part] })
    }

    /// Leaves out the nodes whose image leads back to somewhere else.
    pub fn without_tears(&self, two_way: &TwoWayMap) -> TwoWayMap {
        keeping(two_way, |own, node, _| {
            let gap = round_trip(self.pairing, two_way, own, node);
            gap < self.stage.tear || gap.is_infinite()
        })
    }

    /// The share of the source nodes that either two-way map matches which both take to one place.
    pub fn agreement(&self, first: &TwoWayMap, second: &TwoWayMap) -> f32 {
        let (nodes, near) = (&self.pairing.sides[1].nodes, SAME_ANSWER * self.pairing.unit());
        let position = |node: u32| nodes.get(node as usize).map(|node| node.position);
        let (mut same, mut either) = (0.0, f32::MIN_POSITIVE);
        for (&a, &b) in first.maps[0].iter().zip(&second.maps[0]) {
            either += f32::from(a.min(b) != UNMATCHED);
            same +=
                f32::from(position(a).zip(position(b)).is_some_and(|(a, b)| (a - b).norm() < near));
        }
        same / either
    }
}

/// How far from `node` its image leads back, in the pair's unit. Infinite if it leads nowhere.
pub(super) fn round_trip(pairing: &Pairing, two_way: &TwoWayMap, own: usize, node: u32) -> f32 {
    let nodes = &pairing.sides[own].nodes;
    let back = two_way.maps[1 - own].get(two_way.maps[own][node as usize] as usize);
    let gap = |back: &Oriented| (back.position - nodes[node as usize].position).norm();
    back.and_then(|&back| nodes.get(back as usize)).map_or(f32::INFINITY, gap) / pairing.unit()
}

/// Gives every node of a part an image, and leaves the whole matched only where the part lies.
/// A part that was closed up has no rim to say where that ends.
pub(super) fn cover_part(pairing: &Pairing, two_way: &mut TwoWayMap) {
    let Some(part) = (0..2).find(|&own| pairing.lies_inside(own)) else { return };
    two_way.maps[part] = filled(pairing, two_way, part);
    *two_way = keeping(two_way, |own, node, _| {
        own == part || round_trip(pairing, two_way, own, node) < COVERED
    });
}

/// The map from side `own`, in which a node with no image has that of the nearest with one.
fn filled(pairing: &Pairing, two_way: &TwoWayMap, own: usize) -> Vec<u32> {
    let (nodes, map) = (&pairing.sides[own].nodes, &two_way.maps[own]);
    let borrowed = |node: usize| {
        let gap = |&other: &usize| (nodes[other].position - nodes[node].position).norm().to_bits();
        let nearest = (0..map.len()).filter(|&other| map[other] != UNMATCHED).min_by_key(gap);
        nearest.map_or(0, |nearest| map[nearest])
    };
    (0..map.len())
        .map(|node| if map[node] == UNMATCHED { borrowed(node) } else { map[node] })
        .collect()
}

/// `two_way` with the pairs that `keeps` accepts, given their side, node and image.
fn keeping(two_way: &TwoWayMap, keeps: impl Fn(usize, u32, u32) -> bool) -> TwoWayMap {
    let of = |own: usize| {
        let kept = |(node, &image): (u32, &u32)| {
            if image != UNMATCHED && keeps(own, node, image) { image } else { UNMATCHED }
        };
        (0..).zip(&two_way.maps[own]).map(kept).collect()
    };
    TwoWayMap { maps: [0, 1].map(of), mirrored: two_way.mirrored }
}
