//! Small pieces that fit on each other, for two-way maps to grow from.
//!
//! The piece about each handle of the smaller shape is laid, normal on normal, on every place of
//! the larger one, with every turn. Each handle keeps its own best, or the smoothest would take all.

use std::f32::consts::TAU;

use nalgebra::Matrix3;

use super::growth::OverlapGrowth;
use crate::base::{Order, Result, Run, UNMATCHED};
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::side::{Side, TwoWayMap, Vector};
use crate::shapes::tuning::LEVER;
use crate::shapes::tuning::parts::{HANDLES, SEED_NODES, SEED_RADIUS, SEED_SLIP, TURNS};
use crate::solve::race::keep_distinct;

/// The most nodes about a place. A power of two, as their numbers share a word with a cost.
const WIDTH: usize = 64;

/// The nodes about a centre, in a frame on its normal.
struct Piece {
    centre: u32,
    frame: Matrix3<f32>,
    nodes: Vec<u32>,
    /// A column for each node: its position, its normal as an arm, and its distance.
    rows: [[f32; WIDTH]; 7],
}

/// One way to lay a piece on a place.
struct Overlay<'a> {
    place: &'a Piece,
    turn: f32,
    cost: f32,
}

/// About as many two-way maps as the search has starts. There is at least one.
pub(super) fn overlays(
    pairing: &Pairing,
    growth: &OverlapGrowth,
    run: &Run,
) -> Result<Vec<TwoWayMap>> {
    let own = pairing.smaller_side();
    let (from, to, sizes) = (&pairing.sides[own], &pairing.sides[1 - own], growth.sizes);
    let radius = SEED_RADIUS * pairing.unit();
    let piece_at = |place: usize| Ok(Piece::new(to, sizes[1 - own], place as u32, radius, WIDTH));
    let places = run.try_map(sizes[1 - own], piece_at)?;
    let mut handles: Vec<u32> = (0..sizes[own] as u32).collect();
    handles.sort_rising(|&node| growth.on_rim[own][node as usize]);
    let starts = pairing.starts().div_ceil(pairing.handedness.len());
    handles.truncate(((HANDLES * from.scale / pairing.unit()) as usize).clamp(1, starts));

    let hands = pairing.handedness;
    let seeds = run.try_map(handles.len() * hands.len(), |index| {
        run.report("matching", index as f64 / (handles.len() * hands.len()) as f64);
        let (handle, mirrored) = (handles[index / hands.len()], hands[index % hands.len()]);
        let piece = Piece::new(from, sizes[own], handle, radius, SEED_NODES);
        let seed = SeedPiece { own, piece, mirrored, most_slip: (SEED_SLIP * radius).powi(2) };
        let tried = seed.laid_on(&places, pairing, run)?;
        let best = keep_distinct(tried, starts / handles.len(), |x, y| x.is_like(y, to, radius));
        Ok(best.iter().map(|overlay| seed.two_way(overlay, sizes)).collect::<Vec<_>>())
    })?;
    Ok(seeds.concat())
}

/// The piece about a handle of side `own`.
struct SeedPiece {
    own: usize,
    piece: Piece,
    mirrored: bool,
    /// The squared distance beyond which a node has no partner.
    most_slip: f32,
}

impl SeedPiece {
    /// Every way to lay it on one of `places`, the best first.
    fn laid_on<'a>(
        &self,
        places: &'a [Piece],
        pairing: &Pairing,
        run: &Run,
    ) -> Result<Vec<Overlay<'a>>> {
        let (count, mut tried) = (self.piece.nodes.len(), Vec::new());
        for place in places {
            run.check()?;
            let mut pair = [self.piece.centre, place.centre];
            pair.rotate_left(self.own);
            let guidance = pairing.guides.cost(pair[0], pair[1]);
            for turn in (0..TURNS).map(|k| TAU * k as f32 / TURNS as f32) {
                let found = partners(&self.piece, place, turn, self.mirrored);
                let slips = found[..count].iter().map(|partner| partner.0.min(self.most_slip));
                tried.push(Overlay {
                    place,
                    turn,
                    cost: slips.sum::<f32>() / count as f32 + guidance,
                });
            }
        }
        tried.sort_rising(|x| x.cost);
        Ok(tried)
    }

    /// The pairs that `overlay` makes among the first `sizes` nodes.
    fn two_way(&self, &Overlay { place, turn, .. }: &Overlay, sizes: [usize; 2]) -> TwoWayMap {
        let mut maps = sizes.map(|size| vec![UNMATCHED; size]);
        let mut pair = |node: u32, image: u32| {
            maps[self.own][node as usize] = image;
            maps[1 - self.own][image as usize] = node;
        };
        pair(self.piece.centre, place.centre);
        let found = partners(&self.piece, place, turn, self.mirrored);
        for (&node, (slip, column)) in self.piece.nodes.iter().zip(found) {
            if let Some(&image) = place.nodes.get(column).filter(|_| slip < self.most_slip) {
                pair(node, image);
            }
        }
        TwoWayMap { maps, mirrored: self.mirrored }
    }
}

impl Piece {
    /// The first `most` of the leading `size` nodes that lie within `radius` of `centre`. A piece
    /// that others are laid on, which is one that takes all it can hold, reaches a little farther.
    fn new(side: &Side, size: usize, centre: u32, radius: f32, most: usize) -> Self {
        let (origin, sample) = (side.nodes[centre as usize].position, side.sample_at(centre));
        let offset = |node: u32| side.nodes[node as usize].position - origin;
        let distance = |node: u32| match node == centre {
            true => 0.0,
            false => side.distance(node, sample).max(offset(node).norm()),
        };
        let ring = side.sampled.surface.graph[centre as usize].iter().map(|edge| edge.0);
        let frame =
            side.frame(centre, ring.chain([centre]).map(|n| side.nodes[n as usize].normal).sum());
        let reach = if most == WIDTH { 1.15 * radius } else { radius };
        let nodes: Vec<u32> =
            (0..size as u32).filter(|&n| distance(n) < reach).take(most).collect();
        let mut rows = [[1e3; WIDTH]; 7];
        for (column, &node) in nodes.iter().enumerate() {
            let at = frame * offset(node);
            let arm = frame * side.nodes[node as usize].normal * (LEVER * radius);
            let values = [at.x, at.y, at.z, arm.x, arm.y, arm.z, distance(node)];
            rows.iter_mut().zip(values).for_each(|(row, value)| row[column] = value);
        }
        Self { centre, frame, nodes, rows }
    }
}

impl Overlay<'_> {
    /// Whether two overlays on `side` lie near each other and point much the same way.
    fn is_like(&self, other: &Self, side: &Side, radius: f32) -> bool {
        const NEAR: f32 = 0.6;
        let [first, second] =
            [self, other].map(|overlay| side.nodes[overlay.place.centre as usize]);
        let heading = |overlay: &Self| {
            overlay.place.frame.tr_mul(&Vector::new(overlay.turn.cos(), overlay.turn.sin(), 0.0))
        };
        (first.position - second.position).norm() < NEAR * radius
            && first.normal.dot(&second.normal) > NEAR
            && heading(self).dot(&heading(other)) > NEAR
    }
}

/// For each node of `piece`, once turned, the squared distance to the nearest of `place`, and the
/// column of that one.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn partners(piece: &Piece, place: &Piece, turn: f32, mirrored: bool) -> [(f32, usize); SEED_NODES] {
    let ((sin, cos), flip) = (turn.sin_cos(), if mirrored { -1.0 } else { 1.0 });
    let (mut found, mask) = ([(0.0, 0); SEED_NODES], WIDTH as u32 - 1);
    for (node, found) in found.iter_mut().enumerate().take(piece.nodes.len()) {
        let mut seen = piece.rows.each_ref().map(|row| row[node]);
        for first in [0, 3] {
            let (x, y) = (seen[first], flip * seen[first + 1]);
            (seen[first], seen[first + 1]) = (cos * x - sin * y, sin * x + cos * y);
        }
        let mut costs = [0.0f32; WIDTH];
        for (row, own) in place.rows.iter().zip(seen) {
            costs
                .iter_mut()
                .zip(row)
                .for_each(|(cost, other)| *cost += (own - other) * (own - other));
        }
        let keys = costs.iter().zip(0..).map(|(cost, column)| cost.to_bits() & !mask | column);
        let key = keys.fold(u32::MAX, u32::min);
        *found = (f32::from_bits(key), (key & mask) as usize);
    }
    found
}
