//! Where a surface ends, and whether it has an outside.

use std::f64::consts::TAU;

use crate::base::{Result, Run, memory};
use crate::geometry::{Point, Repaired, Surface};
use crate::shapes::tuning::{DEVELOPABLE, NORMAL_STEP, OPEN_NORMAL, OPEN_RIM, RIM_GAP};

#[derive(Clone, Debug)]
pub(crate) struct Outline {
    /// For each node, whether the surface ends in its cell.
    pub on_rim: Vec<bool>,
    /// About the length of the longest rim, at area 1.
    pub longest_rim: f64,
    /// Whether it is so wide open that its volume does not tell which side is the outside.
    pub is_sheet: bool,
    /// Whether it is a closed mesh with no handle, by Euler's formula.
    pub is_sphere: bool,
    /// Whether it could be laid flat, and so be curled either way.
    pub is_developable: bool,
    /// Whether the side that faces out is the back in the caller's winding. A cloud has none.
    pub is_turned_over: Option<bool>,
}

impl Outline {
    pub fn new(shape: &Repaired, surface: &Surface, given_faces: usize, run: &Run) -> Result<Self> {
        let on_rim = match shape.faces.is_empty() {
            true => (0..surface.count()).map(|node| has_open_side(surface, node)).collect(),
            false => rim_of_faces(shape, surface, run)?,
        };
        let longest_rim = largest_group(surface, &on_rim) as f64 * surface.spacing();
        let mean: Point = surface.normals.iter().zip(&surface.areas).map(|(n, &a)| n * a).sum();
        let is_meshed = !shape.faces.is_empty();
        let edges = (0..shape.positions.len()).map(|v| shape.graph[v].len()).sum::<usize>() / 2;
        Ok(Self {
            on_rim,
            longest_rim,
            is_sheet: mean.norm() > OPEN_NORMAL || (is_meshed && longest_rim > OPEN_RIM),
            is_sphere: shape.positions.len() + shape.faces.len() == edges + 2,
            is_developable: directions(&surface.normals) as f64 * NORMAL_STEP <= DEVELOPABLE,
            is_turned_over: is_meshed.then(|| 2 * shape.report.flipped_faces > given_faces),
        })
    }
}

/// How many of `normals` lie a step apart.
fn directions(normals: &[Point]) -> usize {
    let mut distinct: Vec<&Point> = Vec::new();
    for normal in normals {
        if distinct.iter().all(|&other| (other - normal).norm() > NORMAL_STEP) {
            distinct.push(normal);
        }
    }
    distinct.len()
}

/// Round an inner vertex, each neighbour comes once after it in a face and once before.
fn rim_of_faces(shape: &Repaired, surface: &Surface, run: &Run) -> Result<Vec<bool>> {
    let mut unpaired: Vec<u32> = memory::zeroed(shape.positions.len())?;
    for (step, &[a, b, c]) in shape.faces.iter().enumerate() {
        run.check_at(step)?;
        for (corner, others) in [(a, b ^ c), (b, a ^ c), (c, a ^ b)] {
            unpaired[corner as usize] ^= others;
        }
    }
    let mut on_rim = vec![false; surface.count()];
    for (&node, &unpaired) in surface.node_of.iter().zip(&unpaired) {
        on_rim[node as usize] |= unpaired != 0;
    }
    Ok(on_rim)
}

/// Whether the neighbours of `node` leave a wide angle of its tangent plane empty.
fn has_open_side(surface: &Surface, node: usize) -> bool {
    let (centre, normal) = (surface.positions[node], surface.normals[node]);
    let arms = surface.graph[node].iter().map(|edge| surface.positions[edge.0 as usize] - centre);
    let first = normal.cross(&arms.clone().next().unwrap_or_default());
    let second = normal.cross(&first);
    let mut angles: Vec<f64> = arms.map(|arm| arm.dot(&second).atan2(arm.dot(&first))).collect();
    angles.sort_unstable_by(f64::total_cmp);
    angles.extend(angles.first().map(|angle| angle + TAU));
    angles.windows(2).any(|pair| pair[1] - pair[0] > RIM_GAP)
}

/// The most `marked` nodes that hang together.
fn largest_group(surface: &Surface, marked: &[bool]) -> usize {
    let mut waiting = marked.to_vec();
    let size_from = |seed: usize| {
        let (mut front, mut size) = (vec![seed], 0);
        while let Some(node) = front.pop() {
            if std::mem::take(&mut waiting[node]) {
                size += 1;
                front.extend(surface.graph[node].iter().map(|edge| edge.0 as usize));
            }
        }
        size
    };
    (0..marked.len()).map(size_from).max().unwrap_or(0)
}
