//! The meshes on which the detail is fitted. They are finer than the nodes, and of bounded size.

use super::charts::Charts;
use crate::base::{Lists, Result, Run, UNMATCHED, gather};
use crate::geometry::{Graph, Locator, Surface, is_torn, walk_downhill};
use crate::shapes::prepare::side::{Oriented, Side, TwoWayMap, Vector};
use crate::shapes::tuning::skin::WORKING_VERTICES;

/// One side's working mesh, and where a map takes its points.
pub(super) struct Working {
    pub surface: Surface,
    pub points: Vec<Oriented>,
    /// The image of each point,
    pub places: Vec<Oriented>,
    /// and a point of the other side near it. It is unmatched outside the overlap.
    pub partners: Vec<u32>,
    /// The edges that the map does not tear.
    pub untorn: Graph,
    /// The tips of thin parts, each with the place at which it is held.
    pub pins: Vec<(u32, Vector)>,
}

impl Working {
    /// Those of both sides, with the images that the charts of `two_way` give.
    pub fn both(
        sides: &[Side; 2],
        two_way: &TwoWayMap,
        is_one_sheet: bool,
        locators: &[Locator],
        run: &Run,
    ) -> Result<Vec<Self>> {
        let finer = |side: usize| {
            let prepared = sides[side].prepared;
            prepared.surface().finer(&prepared.shape, WORKING_VERTICES, run)
        };
        let surfaces = run.try_map(2, finer)?;
        let laid = run.try_map(2, |own| {
            let (nodes, other_nodes, other) = (
                sides[own].prepared.surface(),
                sides[1 - own].prepared.surface(),
                &surfaces[1 - own],
            );
            let charts = Charts::new(sides, two_way, own, run)?;
            let lay = |(&vertex, position): (&u32, _)| {
                let node = nodes.node_of[vertex as usize] as usize;
                let Some(image) = charts.image(node, position) else {
                    return (Oriented::default(), UNMATCHED);
                };
                let home =
                    other.node_of[other_nodes.vertices[two_way.maps[own][node] as usize] as usize];
                let gap = |point: u32| (other.positions[point as usize] - image).norm_squared();
                let partner = walk_downhill(&other.graph, home, gap).0;
                let position =
                    locators[1 - own].locate(&image, other.vertices[partner as usize]).position;
                (
                    Oriented {
                        position: position.cast(),
                        normal: other.normals[partner as usize].cast(),
                    },
                    partner,
                )
            };
            gather(surfaces[own].vertices.iter().zip(&surfaces[own].positions).map(lay), run)
        })?;
        let working = |(surface, laid): (Surface, Vec<_>)| {
            let points = surface.positions.iter().zip(&surface.normals);
            let points = points
                .map(|(at, normal)| Oriented { position: at.cast(), normal: normal.cast() })
                .collect();
            let (places, partners): (Vec<Oriented>, Vec<u32>) = laid.into_iter().unzip();
            let holds = |&(from, (to, length)): &(u32, (u32, f32))| {
                let gap = (places[from as usize].position - places[to as usize].position).norm();
                is_one_sheet
                    || (partners[from as usize].max(partners[to as usize]) != UNMATCHED
                        && !is_torn(length.into(), gap.into()))
            };
            let edges = || surface.graph.entries().map(|(from, &edge)| (from, edge)).filter(holds);
            let untorn = Lists::group(surface.count(), edges, run)?;
            Ok(Self { surface, points, places, partners, untorn, pins: Vec::new() })
        };
        surfaces.into_iter().zip(laid).map(working).collect()
    }
}
