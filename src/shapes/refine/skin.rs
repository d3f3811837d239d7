//! A surface that is bent as rigidly as possible (Sorkine and Alexa 2007) toward where it is pulled.
//!
//! Patches each follow their own pairs. A skin is one sheet, so a limb keeps its length, and goes
//! on where its pairs are wrong or missing.

use nalgebra::Matrix3;

use crate::base::{Result, Run, conjugate_gradients};
use crate::geometry::Graph;
use crate::registration::Procrustes;
use crate::shapes::prepare::side::{Oriented, Vector};
use crate::shapes::tuning::skin::{
    CARRIER_REACH, FIRST_NORMAL_WEIGHT, FIRST_TURN_RINGS, SOLVER_STEPS,
};

pub(crate) struct Skin<'a> {
    rest: &'a [Oriented],
    graph: &'a Graph,
    mirrored: bool,
    positions: Vec<Vector>,
    turns: Vec<Matrix3<f32>>,
}

/// What its partners ask of one point. At z, their energy is zᵀ·stiffness·z − 2·zᵀ·force.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pull {
    stiffness: Matrix3<f32>,
    force: Vector,
    normal: Vector,
}

impl Pull {
    /// Pulls onto the tangent plane at `goal`, and `sliding` times as hard along it.
    pub fn add(&mut self, goal: &Oriented, weight: f32, sliding: f32) {
        let across = goal.normal * goal.normal.transpose();
        let stiffness = (across * (1.0 - sliding) + Matrix3::identity() * sliding) * weight;
        self.stiffness += stiffness;
        self.force += stiffness * goal.position;
        self.normal += goal.normal * weight;
    }

    /// Pulls onto `position`, and leaves the normal free.
    pub fn hold(&mut self, position: Vector, weight: f32) {
        self.stiffness += Matrix3::identity() * weight;
        self.force += position * weight;
    }
}

impl<'a> Skin<'a> {
    /// The points `rest`, which `graph` joins, laid at `places`.
    pub fn new(
        rest: &'a [Oriented],
        graph: &'a Graph,
        places: &[Oriented],
        mirrored: bool,
    ) -> Self {
        let positions = places.iter().map(|place| place.position).collect();
        let mut skin = Self { rest, graph, mirrored, positions, turns: Vec::new() };
        skin.turn(|point| places[point].normal * FIRST_NORMAL_WEIGHT, FIRST_TURN_RINGS);
        skin
    }

    /// Where `point` is now.
    pub fn place(&self, point: usize) -> Oriented {
        let normal = self.turns[point] * self.rest[point].normal;
        Oriented { position: self.positions[point], normal }
    }

    /// Where every point is now.
    pub fn places(&self) -> Vec<Oriented> {
        (0..self.positions.len()).map(|point| self.place(point)).collect()
    }

    /// Moves the points toward the balance of their `pulls` and their edges, and turns them anew.
    /// At `stiffness` 1, a point's edges together hold it as firmly as a pull of weight 1.
    /// Its turn heeds such a pull's normal `normal_weight` times as much as its edges.
    pub fn relax(
        &mut self,
        pulls: &[Pull],
        stiffness: f32,
        normal_weight: f32,
        run: &Run,
    ) -> Result<()> {
        let edges: usize = (0..pulls.len()).map(|point| self.graph[point].len()).sum();
        let spring = stiffness * pulls.len() as f32 / edges.max(1) as f32;
        let resistance = |shifts: &[Vector], point: usize| {
            let around = &self.graph[point];
            let sum: Vector = around.iter().map(|edge| shifts[edge.0 as usize]).sum();
            let by_edges = (shifts[point] * around.len() as f32 - sum) * spring;
            pulls[point].stiffness * shifts[point] + by_edges
        };
        let unbalanced = |point: usize| {
            let turned =
                |(other, edge): (usize, Vector)| (self.turns[point] + self.turns[other]) * edge;
            let by_edges = self.edges(point).map(turned).sum::<Vector>() * (spring / 2.0);
            pulls[point].force - by_edges - resistance(&self.positions, point)
        };
        let forces = (0..pulls.len()).map(unbalanced).collect();
        let multiply = |shifts: &[Vector], out: &mut [Vector]| {
            out.iter_mut().enumerate().for_each(|(point, own)| *own = resistance(shifts, point));
        };
        conjugate_gradients(&mut self.positions, forces, multiply, |_| 1.0, SOLVER_STEPS, run)?;
        self.turn(|point| pulls[point].normal * normal_weight, 0);
        run.check()
    }

    /// What takes the surface between the points along, if those are about `spacing` apart.
    pub fn carrier(&self, spacing: f32) -> Carrier<'_> {
        let stretch = |point: usize| {
            // Across the surface, where no edge says anything, the map is the turn.
            let ridge = 0.3 * spacing * spacing;
            let (mut cross, mut spread) = (self.turns[point] * ridge, Matrix3::identity() * ridge);
            for (other, edge) in self.edges(point) {
                cross += (self.positions[other] - self.positions[point]) * edge.transpose();
                spread += edge * edge.transpose();
            }
            spread.try_inverse().map_or(self.turns[point], |inverse| cross * inverse)
        };
        let stretches = (0..self.positions.len()).map(stretch).collect();
        Carrier { skin: self, stretches, reach: CARRIER_REACH * spacing }
    }

    /// How far the edges are from rigid copies of themselves, as a share of their length.
    pub fn strain(&self) -> f32 {
        let (mut off, mut total) = (0.0, f32::MIN_POSITIVE);
        for (point, (position, turn)) in self.positions.iter().zip(&self.turns).enumerate() {
            for (other, edge) in self.edges(point) {
                off += (self.positions[other] - position - turn * edge).norm();
                total += edge.norm();
            }
        }
        off / total
    }

    /// The neighbours of `point`, each with the edge to it at rest.
    fn edges(&self, point: usize) -> impl Iterator<Item = (usize, Vector)> {
        let neighbours = self.graph[point].iter().map(|edge| edge.0 as usize);
        neighbours.map(move |other| (other, self.rest[other].position - self.rest[point].position))
    }

    /// Gives each point the turn that fits the edges about it, and takes its normal toward
    /// `normal`, whose length is its weight. It heeds as many more `rings` of neighbours.
    fn turn(&mut self, normal: impl Fn(usize) -> Vector, rings: usize) {
        let covariance = |point: usize| {
            let (mut sum, mut squares) = (Matrix3::zeros(), 1e-20);
            for (other, edge) in self.edges(point) {
                sum += (self.positions[other] - self.positions[point]) * edge.transpose();
                squares += edge.norm_squared();
            }
            sum / squares + normal(point) * self.rest[point].normal.transpose()
        };
        let points = 0..self.positions.len();
        let mut covariances: Vec<Matrix3<f32>> = points.clone().map(covariance).collect();
        for _ in 0..rings {
            let shared = |point: usize| {
                let around = self.graph[point].iter().map(|edge| covariances[edge.0 as usize]);
                (covariances[point] + around.sum::<Matrix3<f32>>())
                    / (1 + self.graph[point].len()) as f32
            };
            covariances = points.clone().map(shared).collect();
        }
        Procrustes::quickly(&mut covariances, self.mirrored);
        self.turns = covariances;
    }
}

/// An affine map about each point of a skin.
pub(crate) struct Carrier<'a> {
    skin: &'a Skin<'a>,
    stretches: Vec<Matrix3<f32>>,
    reach: f32,
}

impl Carrier<'_> {
    /// Where the blend of the maps about `point` takes a `vertex` in its cell.
    pub fn carried(&self, vertex: &Oriented, point: usize) -> Oriented {
        let Skin { rest, graph, positions, turns, .. } = self.skin;
        let (mut sum, mut total) = (Oriented::default(), 0.0);
        for near in graph[point].iter().map(|edge| edge.0 as usize).chain([point]) {
            let offset = vertex.position - rest[near].position;
            let closeness = (1.0 - offset.norm_squared() / (self.reach * self.reach)).max(0.0);
            let weight = closeness.powi(2) + 1e-6 * f32::from(near == point);
            sum.position += (positions[near] + self.stretches[near] * offset) * weight;
            sum.normal += turns[near] * vertex.normal * weight;
            total += weight;
        }
        Oriented { position: sum.position / total, normal: sum.normal / total }
    }
}
