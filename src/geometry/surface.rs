//! The reduced shape that all matching works on.

use super::geodesic::edge_length;
use super::mesh::direction;
use super::sampling::{Cells, cells_from, farthest_cells, farthest_points};
use super::{Graph, Point, Repaired};
use crate::base::{Lists, Result, Run, gather, memory};

/// Evenly spread vertices of a [`Repaired`] shape, called nodes, in farthest-point order.
///
/// A node stands for the cell of vertices that are nearest to it along the edges, so limbs that
/// touch in space stay apart. It is joined to two rings of cells, which lets a shortest path run
/// in almost any direction, however the shape was meshed.
#[derive(Clone, Debug)]
pub struct Surface {
    /// For each node, its vertex in the repaired shape.
    pub vertices: Vec<u32>,
    /// The position of each node.
    pub positions: Vec<Point>,
    /// The outward unit normal around each node, or zero where there is none.
    pub normals: Vec<Point>,
    /// The area of each node's cell. The sum is 1.
    pub areas: Vec<f64>,
    /// The edges between nodes.
    pub graph: Graph,
    /// For each vertex of the repaired shape, the node whose cell holds it.
    pub node_of: Vec<u32>,
}

impl Surface {
    /// Reduces `shape` to at most `nodes` nodes.
    pub fn new(shape: &Repaired, nodes: usize, run: &Run) -> Result<Self> {
        let cells = farthest_cells(shape, nodes.max(1), run)?;
        let touching = touching_cells(shape, &cells, run)?;
        let mut surface = Self::unjoined(shape, cells, run)?;
        surface.graph = surface.join_two_rings(&touching, run)?;
        Ok(surface)
    }

    /// `shape`, which this is a reduction of, reduced to at most `count` nodes instead. Only cells
    /// that touch are joined, as the vertices of a mesh are.
    pub fn finer(&self, shape: &Repaired, count: usize, run: &Run) -> Result<Self> {
        let (vertices, count) = (shape.positions.len(), count.max(2 * self.count()));
        let cells = if vertices <= count {
            let all = || (0..vertices as u32).collect();
            Cells { samples: all(), cell_of: all(), distances: vec![0.0; vertices] }
        } else {
            cells_from(shape, (&self.vertices, 1.5 * self.spacing() as f32), count, run)?
        };
        let touching = touching_cells(shape, &cells, run)?;
        let mut surface = Self::unjoined(shape, cells, run)?;
        let edges = || {
            touching
                .entries()
                .map(|(from, &to)| (from, (to, edge_length(surface.chord(from, to).norm()))))
        };
        surface.graph = Lists::group(surface.count(), edges, run)?;
        Ok(surface)
    }

    fn unjoined(shape: &Repaired, cells: Cells, run: &Run) -> Result<Self> {
        let count = cells.samples.len();
        let radius = cells.distances.iter().fold(f32::MIN_POSITIVE, |a, &b| a.max(b));
        // No cell is without area, so that dividing by one is safe.
        let mut areas = memory::filled(count, 1e-9 / count as f64)?;
        let mut normals = memory::filled(count, Point::zeros())?;
        for (vertex, &cell) in cells.cell_of.iter().enumerate() {
            run.check_at(vertex)?;
            let closeness = f64::from(1.0 - cells.distances[vertex] / radius).powi(2);
            areas[cell as usize] += shape.areas[vertex];
            normals[cell as usize] += shape.normals[vertex] * (shape.areas[vertex] * closeness);
        }
        Ok(Self {
            positions: gather(cells.samples.iter().map(|&v| shape.positions[v as usize]), run)?,
            normals: gather(normals.into_iter().map(direction), run)?,
            areas,
            graph: Graph::default(),
            vertices: cells.samples,
            node_of: cells.cell_of,
        })
    }

    /// The same nodes, in the order of farthest points in space.
    pub fn in_spatial_order(mut self, run: &Run) -> Result<Self> {
        fn pick<T: Copy>(values: &[T], order: &[u32]) -> Vec<T> {
            order.iter().map(|&node| values[node as usize]).collect()
        }
        let order = farthest_points(&self.positions, self.count(), run)?;
        let mut renumbered = memory::zeroed::<u32>(order.len())?;
        order.iter().zip(0..).for_each(|(&old, new)| renumbered[old as usize] = new);
        let new = |old: u32| renumbered[old as usize];
        self.node_of.iter_mut().for_each(|node| *node = new(*node));
        let edges = || self.graph.entries().map(|(from, edge)| (new(from), (new(edge.0), edge.1)));
        Ok(Self {
            vertices: pick(&self.vertices, &order),
            positions: pick(&self.positions, &order),
            normals: pick(&self.normals, &order),
            areas: pick(&self.areas, &order),
            graph: Lists::group(order.len(), edges, run)?,
            node_of: self.node_of,
        })
    }

    /// The number of nodes.
    pub fn count(&self) -> usize {
        self.vertices.len()
    }

    /// The usual distance between neighbouring nodes.
    pub fn spacing(&self) -> f64 {
        (self.count() as f64).sqrt().recip()
    }

    fn join_two_rings(&self, touching: &Lists<u32>, run: &Run) -> Result<Graph> {
        let mut edges = Vec::new();
        let mut lengths = memory::filled(self.count(), f64::INFINITY)?;
        let mut reached = Vec::new();
        for node in 0..self.count() as u32 {
            run.check()?;
            for &middle in &touching[node as usize] {
                let first_leg = self.chord(node, middle).norm();
                for &end in touching[middle as usize].iter().chain([&middle]) {
                    if end > node {
                        let length = &mut lengths[end as usize];
                        if length.is_infinite() {
                            reached.push(end);
                            *length = self.arc(node, end);
                        }
                        if end != middle {
                            *length = length.min(first_leg + self.chord(middle, end).norm());
                        }
                    }
                }
            }
            memory::reserve(&mut edges, 2 * reached.len())?;
            for end in reached.drain(..) {
                let length =
                    edge_length(std::mem::replace(&mut lengths[end as usize], f64::INFINITY));
                edges.extend([(node, (end, length)), (end, (node, length))]);
            }
        }
        Lists::group(self.count(), || edges.iter().copied(), run)
    }

    fn chord(&self, from: u32, to: u32) -> Point {
        self.positions[to as usize] - self.positions[from as usize]
    }

    /// The length of the cubic curve that leaves both nodes in their tangent planes.
    fn arc(&self, from: u32, to: u32) -> f64 {
        let chord = self.chord(from, to);
        let rise = |node: u32| self.normals[node as usize].dot(&direction(chord));
        let (a, b) = (rise(from), -rise(to));
        chord.norm() * (1.0 + (2.0 * a * a + a * b + 2.0 * b * b) / 30.0)
    }
}

/// For each cell, those that an edge of the shape leads to.
fn touching_cells(shape: &Repaired, cells: &Cells, run: &Run) -> Result<Lists<u32>> {
    let mut crossings = Vec::new();
    for (step, (from, &(to, _))) in shape.graph.entries().enumerate() {
        run.check_at(step)?;
        let crossing = (cells.cell_of[from as usize], cells.cell_of[to as usize]);
        if crossing.0 != crossing.1 {
            memory::reserve(&mut crossings, 1)?;
            crossings.push(crossing);
        }
    }
    Lists::group(cells.samples.len(), || crossings.iter().copied(), run)?.sorted_by(|&c| c, run)
}
