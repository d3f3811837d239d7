//! The loss of a coupling, from the input and in double precision.

use std::collections::HashMap;

use rand::seq::SliceRandom;

use super::side::Side;
use super::space::Space;
use super::tuning::LOSS_WORK;
use crate::assignment::Flow;
use crate::base::vector::sum_of;
use crate::base::{Lists, Matrix, MatrixRef, Result, Run, random};

/// The nodes in a band.
const TILE: usize = 128;
/// A distance takes as long as this many multiply-adds, beside those of its coordinates.
const DISTANCE_WORK: f64 = 20.0;
/// A job that has stopped still does this share of [`LOSS_WORK`].
const SHARE_IF_STOPPED: f64 = 0.01;

/// Σ (A_ik − B_jl)² T_ij T_kl. Between many points, the pairs that are summed stand for all.
pub fn loss(sides: &[Side; 2], coupling: &[Flow], run: &Run) -> Result<f64> {
    let (spaces, steady) = (sides.each_ref().map(|side| side.space), &run.unstoppable());
    if let [Space::Stored(a), Space::Stored(b)] = spaces
        && spaces.iter().any(|space| space.is_sparse())
    {
        return by_rows([a, b], coupling, steady);
    }
    let count = spaces[0].size().max(spaces[1].size()).div_ceil(TILE);
    let (ours, theirs) = (bands(coupling, spaces, 0, count)?, bands(coupling, spaces, 1, count)?);
    let (shift, mut sum, mut covered, mut work) = (sides[0].mean, 0.0, 0.0, 0.0);
    // Each diagonal of tiles holds every node once, which makes a few of them a good sample.
    let tiles = (0..count).flat_map(|offset| (0..count).map(move |at| (at, (at + offset) % count)));
    let mut tiles = tiles.map(|(at, other)| [&ours[at], &theirs[other]]).peekable();
    let is_sampled = matches!(spaces[0], Space::Points { .. });
    while tiles.peek().is_some() {
        let allowed = LOSS_WORK * if run.check().is_ok() { 1.0 } else { SHARE_IF_STOPPED };
        if is_sampled && work > allowed && covered > 0.0 {
            break;
        }
        let mut batch = Vec::new();
        let batch_ends = work + SHARE_IF_STOPPED * LOSS_WORK;
        while work < batch_ends
            && let Some(tile) = tiles.next()
        {
            for (side, band) in tile.into_iter().enumerate() {
                let each = DISTANCE_WORK + spaces[1 - side].dimension() as f64;
                work += TILE as f64 * (each * band.partners.len() as f64 + band.flows.len() as f64);
            }
            covered += tile[0].mass * tile[1].mass;
            batch.push(tile);
        }
        let sums = steady.try_map(batch.len(), |at| tile(spaces, batch[at], shift, steady))?;
        sum += sums.into_iter().sum::<f64>();
    }
    let mass: f64 = ours.iter().map(|band| band.mass).sum();
    Ok(if tiles.peek().is_some() { sum / covered * mass * mass } else { sum }.max(0.0))
}

/// Some nodes of one side, with their flows.
#[derive(Default)]
struct Band {
    nodes: Vec<u32>,
    partners: Vec<u32>,
    /// The places of a node and of its partner, and the mass between them.
    flows: Vec<(u32, u32, f64)>,
    mass: f64,
}

fn bands(coupling: &[Flow], spaces: [Space; 2], side: usize, count: usize) -> Result<Vec<Band>> {
    let ends = |flow: &Flow| [flow.source, flow.target];
    let entries =
        || coupling.iter().map(|flow| (ends(flow)[side], (ends(flow)[1 - side], flow.mass)));
    let by_node = Lists::group(spaces[side].size(), entries, &Run::serial())?;
    let mut nodes = Vec::from_iter(0..by_node.count() as u32);
    if let Space::Points { .. } = spaces[side] {
        nodes.shuffle(&mut random::stream(0, side as u64));
    }
    let band = |at: usize| {
        let nodes = nodes[at * nodes.len() / count..(at + 1) * nodes.len() / count].to_vec();
        let (mut band, mut places) = (Band::default(), HashMap::new());
        for (place, &node) in (0..).zip(&nodes) {
            for &(partner, mass) in &by_node[node as usize] {
                let other = *places.entry(partner).or_insert_with(|| {
                    band.partners.push(partner);
                    band.partners.len() as u32 - 1
                });
                band.flows.push((place, other, mass));
                band.mass += mass;
            }
        }
        Band { nodes, ..band }
    };
    Ok((0..count).map(band).collect())
}

/// The part of the loss in which i is in a band of sources, and l in one of targets.
fn tile([a, b]: [Space; 2], [ours, theirs]: [&Band; 2], shift: f64, run: &Run) -> Result<f64> {
    let from_a = a.block(&ours.nodes, &theirs.partners, run)?.transposed()?;
    let from_b = b.block(&ours.partners, &theirs.nodes, run)?;
    let (a_t, a_squares) = carried(from_a, theirs, ours, shift)?;
    let (t_b, b_squares) = carried(from_b, ours, theirs, shift)?;
    let cross = sum_of(a_t.transposed()?.values(), t_b.values(), |x, y| x * y);
    Ok(a_squares + b_squares - 2.0 * cross)
}

/// `block` has a row for each partner of `band`, and a column for each node of `other`. Gives it
/// with a row for each node of `band`, and its weighted sum of squares, both less `shift`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn carried(mut block: Matrix, band: &Band, other: &Band, shift: f64) -> Result<(Matrix, f64)> {
    block.values_mut().iter_mut().for_each(|entry| *entry -= shift);
    let (mut of_rows, mut of_cols) = (vec![0.0; block.rows()], vec![0.0; block.cols()]);
    other.flows.iter().for_each(|&(node, _, mass)| of_cols[node as usize] += mass);
    let mut sums = Matrix::zeros(band.nodes.len(), block.cols())?;
    for &(node, partner, mass) in &band.flows {
        of_rows[partner as usize] += mass;
        for (sum, entry) in sums.row_mut(node as usize).iter_mut().zip(block.row(partner as usize))
        {
            *sum += mass * entry;
        }
    }
    let mut squares = 0.0;
    for (row, mass) in of_rows.into_iter().enumerate() {
        squares += mass * sum_of(block.row(row), &of_cols, |entry, mass| mass * entry * entry);
    }
    Ok((sums, squares))
}

/// The same from the stored entries alone.
fn by_rows([a, b]: [MatrixRef; 2], coupling: &[Flow], run: &Run) -> Result<f64> {
    let (n, m) = (a.shape().0, b.shape().0);
    let flows = Lists::group(n, || coupling.iter().map(|flow| (flow.source, *flow)), run)?;
    let (mut p, mut q) = (vec![0.0; n], vec![0.0; m]);
    for flow in coupling {
        p[flow.source as usize] += flow.mass;
        q[flow.target as usize] += flow.mass;
    }
    let squares = |matrix: MatrixRef, masses: &[f64]| {
        let row = |i| matrix.stored_row(i).map(|(k, x)| masses[k] * x * x).sum::<f64>();
        masses.iter().enumerate().map(|(i, mass)| mass * row(i)).sum::<f64>()
    };
    let (mut a_t, mut cross) = (vec![0.0; m], 0.0);
    for i in 0..n {
        let reached = || a.stored_row(i).flat_map(|(k, x)| flows[k].iter().map(move |f| (f, x)));
        reached().for_each(|(flow, x)| a_t[flow.target as usize] += x * flow.mass);
        for flow in &flows[i] {
            let row = b.stored_row(flow.target as usize);
            cross += flow.mass * row.map(|(l, y)| a_t[l] * y).sum::<f64>();
        }
        reached().for_each(|(flow, _)| a_t[flow.target as usize] = 0.0);
    }
    Ok((squares(a, &p) + squares(b, &q) - 2.0 * cross).max(0.0))
}
