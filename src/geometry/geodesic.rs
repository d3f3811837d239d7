//! Shortest paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Point;
use crate::base::{Lists, Matrix, Result, Run, memory};

/// For each vertex, its neighbours and the lengths of the edges to them.
pub type Graph = Lists<(u32, f32)>;

/// How many sources share one pass over the graph, each in a vector lane.
const LANES: usize = 32;
/// Edge lengths are kept in this range, so that distinct vertices are apart and sums are finite.
const LENGTHS: (f32, f32) = (1e-12, 1e12);

/// One vertex's distances from the sources of a batch, on whole cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([f32; LANES]);

/// The graph of `edges`, which may repeat.
pub(super) fn join_both_ways<I: Iterator<Item = [u32; 2]>>(
    positions: &[Point],
    edges: impl Fn() -> I,
    run: &Run,
) -> Result<Graph> {
    let both_ways = || edges().flat_map(|[a, b]| [(a, b), (b, a)]);
    let neighbours = Lists::group(positions.len(), both_ways, run)?.sorted_by(|&v| v, run)?;
    let measure = |(a, &b): (u32, &u32)| {
        (a, (b, edge_length((positions[a as usize] - positions[b as usize]).norm())))
    };
    Lists::group(positions.len(), || neighbours.entries().map(measure), run)
}

pub(super) fn edge_length(length: f64) -> f32 {
    (length as f32).clamp(LENGTHS.0, LENGTHS.1)
}

/// Dijkstra's algorithm. It lowers `distances` to those from `source`, goes no further where they
/// are low already or beyond `reach`, and shows `settle` each vertex that it lowered, the nearest first.
pub fn spread(
    graph: &Graph,
    source: u32,
    (distances, reach): (&mut [f32], f32),
    run: &Run,
    mut settle: impl FnMut(u32),
) -> Result<()> {
    // The bits of floats that are not negative sort as the floats do.
    let entry = |distance: f32, v: u32| Reverse(u64::from(distance.to_bits()) << 32 | u64::from(v));
    let mut front = BinaryHeap::from([entry(0.0, source)]);
    distances[source as usize] = 0.0;
    let mut step = 0;
    while let Some(Reverse(bits)) = front.pop() {
        run.check_seldom(step)?;
        step += 1;
        let (distance, vertex) = (f32::from_bits((bits >> 32) as u32), bits as u32);
        if distance > distances[vertex as usize] {
            continue;
        }
        settle(vertex);
        for &(other, length) in &graph[vertex as usize] {
            if distance + length < distances[other as usize].min(reach) {
                distances[other as usize] = distance + length;
                front.push(entry(distance + length, other));
            }
        }
    }
    Ok(())
}

/// The length of the shortest path to each vertex of a connected graph (a row) from each of the
/// `sources` (a column).
///
/// Paths from sources that lie close together run much the same way. So one run of Dijkstra's
/// algorithm gives a whole batch an order in which a few sweeps settle all its lanes.
pub fn geodesic_distances(graph: &Graph, sources: &[u32], run: &Run) -> Result<Matrix<f32>> {
    let mut table = Matrix::zeros(graph.count(), sources.len())?;
    let mut waiting: Vec<bool> = memory::zeroed(graph.count())?;
    sources.iter().for_each(|&source| waiting[source as usize] = true);
    // Each batch fills the next columns, which are put in the sources' order at the end.
    let (mut column_of, mut filled): (Vec<u32>, _) = (memory::zeroed(graph.count())?, 0);
    let mut lanes = memory::filled(graph.count(), Lanes([0.0; LANES]))?;
    let mut order = memory::with_capacity(graph.count())?;
    for &leader in sources {
        if !waiting[leader as usize] {
            continue;
        }
        order.clear();
        let mut from_leader = memory::filled(graph.count(), f32::INFINITY)?;
        spread(graph, leader, (&mut from_leader, f32::INFINITY), run, |vertex| order.push(vertex))?;
        let batch = order.iter().map(|&v| v as usize).filter(|&v| std::mem::take(&mut waiting[v]));
        let batch: Vec<usize> = batch.take(LANES).collect();
        lanes.fill(Lanes([f32::INFINITY; LANES]));
        let mut stale: Vec<bool> = memory::zeroed(graph.count())?;
        for (lane, &source) in batch.iter().enumerate() {
            (lanes[source].0[lane], column_of[source]) = (0.0, (filled + lane) as u32);
            graph[source].iter().for_each(|edge| stale[edge.0 as usize] = true);
        }
        while sweep(graph, &order, &mut lanes, &mut stale) {
            run.check()?;
            order.reverse();
        }
        for (vertex, Lanes(distances)) in lanes.iter().enumerate() {
            table.row_mut(vertex)[filled..][..batch.len()]
                .copy_from_slice(&distances[..batch.len()]);
        }
        filled += batch.len();
    }
    let columns = Vec::from_iter(sources.iter().map(|&source| column_of[source as usize]));
    let mut by_batch = vec![0.0; sources.len()];
    for vertex in 0..graph.count() {
        run.check_at(vertex)?;
        by_batch.copy_from_slice(table.row(vertex));
        let entries = table.row_mut(vertex).iter_mut().zip(&columns);
        entries.for_each(|(entry, &column)| *entry = by_batch[column as usize]);
    }
    Ok(table)
}

/// Lowers each stale vertex to what its neighbours offer, and tells whether any changed.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn sweep(graph: &Graph, order: &[u32], lanes: &mut [Lanes], stale: &mut [bool]) -> bool {
    let mut changed = false;
    for &vertex in order {
        let vertex = vertex as usize;
        if !std::mem::take(&mut stale[vertex]) {
            continue;
        }
        let Lanes(mut best) = lanes[vertex];
        for &(other, length) in &graph[vertex] {
            for (best, distance) in best.iter_mut().zip(&lanes[other as usize].0) {
                let offer = distance + length;
                *best = if *best < offer { *best } else { offer };
            }
        }
        if best.iter().zip(&lanes[vertex].0).fold(false, |any, (new, old)| any | (new < old)) {
            lanes[vertex] = Lanes(best);
            graph[vertex].iter().for_each(|edge| stale[edge.0 as usize] = true);
            changed = true;
        }
    }
    changed
}

/// Walks along `graph` from `start` for as long as that lowers the `cost`. Gives the end and its
/// cost.
pub fn walk_downhill<C: PartialOrd + Copy>(
    graph: &Graph,
    start: u32,
    cost: impl Fn(u32) -> C,
) -> (u32, C) {
    let mut best = (start, cost(start));
    loop {
        let from = best.0;
        let around = graph[from as usize].iter().map(|edge| (edge.0, cost(edge.0)));
        best = around.fold(best, |best, next| if next.1 < best.1 { next } else { best });
        if best.0 == from {
            return best;
        }
    }
}
