//! The ends of a shape that have several tips, and their images.

use crate::base::{Lists, Order, Result, Run, UNMATCHED, inverse_map, quantile};
use crate::geometry::{Graph, Relief, farthest_by, walk_downhill};
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::side::Oriented;
use crate::shapes::refine::working::Working;
use crate::shapes::tuning::thin::{END_DEPTH, LARGEST_END, LEVER, UNEQUAL_ENDS};
use crate::solve::race::starts::FEATURES;

/// The points of each end of the source that has several tips, and those of its image.
pub(super) fn ends(both: &[Working], reliefs: &[Relief]) -> Vec<[Vec<u32>; 2]> {
    let area = |side: usize, points: &[u32]| {
        points.iter().map(|&point| both[side].surface.areas[point as usize]).sum::<f64>()
    };
    let (graph, heights, depth) = (&both[0].surface.graph, &reliefs[0].heights, END_DEPTH);
    let (mut ends, mut is_taken) = (Vec::new(), vec![false; heights.len()]);
    for &tip in &reliefs[0].tips {
        let (level, top) = (heights[tip as usize] - depth, heights[tip as usize]);
        let own =
            if is_taken[tip as usize] { Vec::new() } else { reliefs[0].above(graph, tip, level) };
        let is_open = |point: usize| {
            !is_taken[point] && heights[point] <= top && both[0].partners[point] != UNMATCHED
        };
        let is_new = own.iter().all(|&point| is_open(point as usize));
        if !is_new
            || reliefs[0].tips.iter().filter(|tip| own.contains(tip)).count() < 2
            || area(0, &own) > LARGEST_END
        {
            continue;
        }
        own.iter().for_each(|&point| is_taken[point as usize] = true);
        let image = |&point: &u32| both[0].partners[point as usize];
        let below = |&point: &u32| {
            f64::from(reliefs[1].heights[image(&point) as usize] - heights[point as usize])
        };
        let near_rim = own.iter().filter(|&&point| heights[point as usize] < level + depth / 4.0);
        let Some(shift) = quantile(&mut Vec::from_iter(near_rim.map(below)), 0.5) else { continue };
        let mut images: Vec<u32> = own.iter().map(image).collect();
        images.sort_rising(|&x| reliefs[1].heights[x as usize]);
        let other = reliefs[1].above(
            &both[1].surface.graph,
            images[images.len() / 2],
            level + shift as f32,
        );
        let is_matched = other.iter().all(|&point| both[1].partners[point as usize] != UNMATCHED);
        if is_matched
            && (area(1, &other) / area(0, &own)).ln().abs() < UNEQUAL_ENDS
            && own.len().min(other.len()) >= 2 * FEATURES
        {
            ends.push([own, other]);
        }
    }
    ends
}

/// An end of one side, in its own numbering.
pub(super) struct Part {
    pub points: Vec<Oriented>,
    /// Where the map so far takes them.
    pub places: Vec<Oriented>,
    pub graph: Graph,
    /// From 0 at the rim to 1 at the highest tip.
    pub heights: Vec<f32>,
    pub tips: Vec<u32>,
    /// The node of each, which the caller's hints are about.
    pub nodes: Vec<u32>,
}

impl Part {
    pub fn new(
        pairing: &Pairing,
        side: usize,
        working: &Working,
        relief: &Relief,
        points: &[u32],
        run: &Run,
    ) -> Result<Self> {
        let numbers = &inverse_map(points, working.points.len());
        let inside = |at: usize, edges: &mut Vec<(u32, f32)>| {
            let all = working.surface.graph[points[at] as usize].iter();
            edges.extend(
                all.map(|edge| (numbers[edge.0 as usize], edge.1))
                    .filter(|edge| edge.0 != UNMATCHED),
            );
        };
        let heights = || points.iter().map(|&point| relief.heights[point as usize]);
        let (low, high) = (heights().fold(f32::MAX, f32::min), heights().fold(0.0, f32::max));
        let pick = |all: &[Oriented]| points.iter().map(|&point| all[point as usize]).collect();
        let nodes = pairing.sides[side].prepared.surface();
        let node = |&point: &u32| nodes.node_of[working.surface.vertices[point as usize] as usize];
        Ok(Self {
            points: pick(&working.points),
            places: pick(&working.places),
            graph: Lists::from_fn(points.len(), inside, run)?,
            heights: heights().map(|height| (height - low) / (high - low).max(1e-9)).collect(),
            tips: relief
                .tips
                .iter()
                .map(|&tip| numbers[tip as usize])
                .filter(|&tip| tip != UNMATCHED)
                .collect(),
            nodes: points.iter().map(node).collect(),
        })
    }

    /// The tips, and then points that lie far apart.
    pub fn samples(&self, count: usize, run: &Run) -> Result<Vec<u32>> {
        let apart =
            |x: usize, y: usize| self.points[x].squared_gap(&self.points[y], LEVER / 3.0).into();
        let far = farthest_by(self.heights.iter().map(|&height| height.into()), count, apart, run)?;
        let others = far.into_iter().filter(|point| !self.tips.contains(point));
        Ok(self.tips.iter().copied().chain(others).take(count).collect())
    }

    /// Where the way up from `point` ends.
    pub fn summit(&self, point: usize) -> usize {
        walk_downhill(&self.graph, point as u32, |other| -self.heights[other as usize]).0 as usize
    }

    /// How firmly the map so far holds `point`: not at all from half way up.
    pub fn hold(&self, point: usize) -> f32 {
        (1.0 - 2.0 * self.heights[point]).max(0.0).powi(2)
    }
}
