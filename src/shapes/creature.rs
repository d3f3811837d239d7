//! A generated four-legged creature in two poses, for the demo, the tests and the benchmarks.
//!
//! Each pose is a cage of quadrilaterals, smoothed by subdivision. The two cages have the same
//! quadrilaterals, so a place in one of them names the same body point in both poses.

use std::collections::BTreeMap;

use nalgebra::{Rotation3, Vector3};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::base::{Error, Result, memory, random, record};
use crate::geometry::Mesh;

type Point = Vector3<f64>;

const SUBDIVISIONS: usize = 4;
const MOST_VERTICES: usize = 20_000_000;
/// How far a vertex may stray from its grid point, in cells.
const JITTER: f64 = 0.25;

record! {
    /// One creature in two poses, each a closed manifold mesh wound outwards.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Creature {
        /// Standing, with its head towards +x and its back towards +y. Left mirrors right.
        pub source: Mesh,
        /// Leaping and turned, with fewer vertices, which are numbered at random.
        pub target: Mesh,
        /// For each source vertex, the target vertex nearest to the same point of the body.
        pub truth: Vec<u32>,
    }
}

/// The pair whose source has about `vertices` vertices, and at least 1,300.
pub fn creature(vertices: usize) -> Result<Creature> {
    if vertices > MOST_VERTICES {
        return Err(Error::TooLarge(format!("a creature has at most {MOST_VERTICES} vertices")));
    }
    let cage = Cage::posed(0);
    let quads = cage.quads.clone();
    let cells = ((vertices as f64 / quads.len() as f64).sqrt().round() as usize).max(3);
    let (standing, leaping) = (cage.smoothed(), Cage::posed(1).smoothed());
    let source = Meshing::new(&quads, cells, 0)?;
    let mut target = Meshing::new(&quads, cells - 1, 1)?;
    target.shuffle()?;

    let target_mesh = target.mesh(&leaping)?;
    let mut truth = memory::with_capacity(source.places.len())?;
    truth.extend(source.places.iter().map(|&place| {
        let point = leaping.at(place);
        let gap = |&v: &u32| (Point::from(target_mesh.vertices[v as usize]) - point).norm();
        target.around(place).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0)
    }));
    Ok(Creature { source: source.mesh(&standing)?, target: target_mesh, truth })
}

/// A quadrilateral of the cage, and two coordinates from 0 to 1 inside it.
type Place = (usize, f64, f64);

/// A piece of a limb: its length, the radius at its end, and its direction in each pose.
type Bone = (f64, f64, [[f64; 3]; 2]);

const AHEAD: [f64; 3] = [1.0, 0.0, 0.0];
const SPINE: [Bone; 10] = [
    (0.36, 0.36, [AHEAD, AHEAD]),
    (0.30, 0.39, [AHEAD, [1.0, 0.1, 0.0]]),
    (0.30, 0.39, [AHEAD, [1.0, 0.2, 0.1]]),
    (0.34, 0.32, [AHEAD, [1.0, 0.3, 0.15]]),
    (0.24, 0.19, [[1.0, 0.6, 0.0], [1.0, 0.5, 0.3]]),
    (0.24, 0.15, [[0.6, 1.0, 0.0], [1.0, 0.5, 0.5]]),
    (0.20, 0.23, [[1.0, 0.8, 0.0], [1.0, 0.3, 0.8]]),
    (0.20, 0.25, [[1.0, 0.1, 0.0], [0.8, 0.0, 1.0]]),
    (0.18, 0.14, [[1.0, -0.3, 0.0], [0.7, -0.3, 1.0]]),
    (0.20, 0.11, [[1.0, -0.3, 0.0], [0.7, -0.3, 1.0]]),
];
const TAIL: [Bone; 5] = [
    (0.22, 0.17, [[-1.0, 0.1, 0.0], [-1.0, 0.3, 0.0]]),
    (0.26, 0.11, [[-1.0, -0.1, 0.0], [-1.0, 0.9, 0.0]]),
    (0.26, 0.09, [[-1.0, -0.4, 0.0], [-0.4, 1.0, -0.2]]),
    (0.26, 0.07, [[-1.0, -0.4, 0.0], [0.0, 1.0, -0.3]]),
    (0.26, 0.05, [[-1.0, 0.0, 0.0], [0.6, 1.0, -0.3]]),
];
const HIND_LEG: [Bone; 4] = [
    (0.16, 0.20, [[0.0, -0.7, 1.0], [-0.2, -0.7, 1.0]]),
    (0.34, 0.13, [[0.2, -1.0, 0.1], [-0.6, -1.0, 0.2]]),
    (0.36, 0.10, [[-0.2, -1.0, 0.0], [-1.0, -0.5, 0.1]]),
    (0.26, 0.14, [[0.2, -1.0, 0.0], [-1.0, -0.7, 0.0]]),
];
const FRONT_LEG: [Bone; 4] = [
    (0.14, 0.17, [[0.0, -0.7, 1.0], [0.3, -0.6, 1.0]]),
    (0.32, 0.11, [[0.0, -1.0, 0.1], [0.9, -0.8, 0.3]]),
    (0.32, 0.09, [[0.0, -1.0, 0.0], [1.0, -0.2, 0.1]]),
    (0.24, 0.11, [[0.2, -1.0, 0.0], [0.6, -1.0, 0.0]]),
];
const EAR: [Bone; 2] = [
    (0.08, 0.08, [[0.0, 0.8, 1.0], [0.0, 0.8, 1.0]]),
    (0.24, 0.07, [[-0.2, 1.0, 0.5], [-0.2, 1.0, 0.6]]),
];
/// Without it, distances along the surface could hardly tell the back from the belly.
const FIN: [Bone; 2] = [
    (0.16, 0.17, [[0.0, 1.0, 0.0], [-0.2, 1.0, 0.0]]),
    (0.32, 0.08, [[-0.4, 1.0, 0.0], [-0.6, 1.0, 0.0]]),
];

struct Cage {
    points: Vec<Point>,
    quads: Vec<[usize; 4]>,
}

impl Cage {
    fn posed(pose: usize) -> Self {
        // The cross-section of the hips, with a face on either side. The belly is the narrow edge.
        let hips = [[-0.22, -0.16], [0.22, -0.25], [0.22, 0.25], [-0.22, 0.16]];
        let points = hips.map(|[y, z]| Point::new(0.0, y, z)).to_vec();
        let mut cage = Self { points, quads: vec![[0, 1, 2, 3], [3, 2, 1, 0]] };
        let spine = cage.grow(0, &SPINE, pose, |direction| direction);
        cage.grow(1, &TAIL, pose, |direction| direction);
        let quad_on = |bone: usize, side: usize| spine + 4 * bone + side;
        cage.grow(quad_on(2, 1), &FIN, pose, |direction| direction);
        let head = Rotation3::from_euler_angles(0.0, -0.85 * pose as f64, 0.0);
        for (side, z) in [(0, -1.0), (2, 1.0)] {
            let outwards = |d: Point| Point::new(d.x, d.y, z * d.z);
            cage.grow(quad_on(0, side), &HIND_LEG, pose, outwards);
            cage.grow(quad_on(3, side), &FRONT_LEG, pose, outwards);
            cage.grow(quad_on(7, side), &EAR, pose, |direction| head * outwards(direction));
        }
        let turn = Rotation3::from_scaled_axis(Point::new(0.9, 2.0, -0.6) * pose as f64);
        cage.points.iter_mut().for_each(|point| *point = turn * *point);
        cage
    }

    /// Pulls a limb out of `quad`, which becomes its tip. Each bone adds four quadrilaterals, and
    /// the first one's number is returned.
    fn grow(
        &mut self,
        quad: usize,
        bones: &[Bone],
        pose: usize,
        turn: impl Fn(Point) -> Point,
    ) -> usize {
        let first = self.quads.len();
        let corners = self.quads[quad].map(|corner| self.points[corner]);
        let mut centre = corners.iter().sum::<Point>() / 4.0;
        let mut facing = (corners[2] - corners[0]).cross(&(corners[3] - corners[1]));
        let mut spokes = corners.map(|corner| (corner - centre).normalize());
        let direction = |bone: usize| turn(bones[bone].2[pose].into()).normalize();
        for (bone, &(length, radius, _)) in bones.iter().enumerate() {
            centre += length * direction(bone);
            let joint = direction(bone) + direction((bone + 1).min(bones.len() - 1));
            let bend = Rotation3::rotation_between(&facing, &joint).unwrap_or_default();
            (facing, spokes) = (joint, spokes.map(|spoke| bend * spoke));
            let (old, new) = (self.quads[quad], [0, 1, 2, 3].map(|c| self.points.len() + c));
            self.points.extend(spokes.map(|spoke| centre + radius * spoke));
            self.quads.extend((0..4).map(|c| [old[c], old[(c + 1) % 4], new[(c + 1) % 4], new[c]]));
            self.quads[quad] = new;
        }
        first
    }

    fn smoothed(self) -> Self {
        (0..SUBDIVISIONS).fold(self, |cage, _| cage.subdivided())
    }

    /// One Catmull-Clark step. Quadrilateral `4q + c` is the quarter of `q` at its corner `c`.
    fn subdivided(&self) -> Self {
        let mut points = vec![Point::zeros(); self.points.len()];
        let mut valences = vec![0.0; self.points.len()];
        let (mut edges, mut quads) = (BTreeMap::new(), Vec::new());
        for quad in &self.quads {
            let centre = quad.iter().map(|&corner| self.points[corner]).sum::<Point>() / 4.0;
            let middle = points.len();
            points.push(centre);
            let halves = [0, 1, 2, 3].map(|c| {
                let (from, to) = (quad[c], quad[(c + 1) % 4]);
                let half = *edges.entry((from.min(to), from.max(to))).or_insert_with(|| {
                    points.push(Point::zeros());
                    points.len() - 1
                });
                points[half] += (centre + self.points[from]) / 4.0;
                points[from] += centre + self.points[to];
                valences[from] += 1.0;
                half
            });
            quads.extend((0..4).map(|c| [quad[c], halves[c], middle, halves[(c + 3) % 4]]));
        }
        for ((point, old), valence) in points.iter_mut().zip(&self.points).zip(valences) {
            *point = (*point / valence + old * (valence - 2.0)) / valence;
        }
        Self { points, quads }
    }

    /// The point of a smoothed cage at a place of the cage that it came from.
    fn at(&self, (mut quad, mut u, mut v): Place) -> Point {
        for _ in 0..SUBDIVISIONS {
            let (corner, along, across) = match (u > 0.5, v > 0.5) {
                (false, false) => (0, u, v),
                (true, false) => (1, v, 1.0 - u),
                (true, true) => (2, 1.0 - u, 1.0 - v),
                (false, true) => (3, 1.0 - v, u),
            };
            (quad, u, v) = (4 * quad + corner, 2.0 * along, 2.0 * across);
        }
        let [a, b, c, d] = self.quads[quad].map(|corner| self.points[corner]);
        a.lerp(&b, u).lerp(&d.lerp(&c, u), v)
    }
}

/// An uneven grid of `cells` × `cells` on each quadrilateral of the cage.
struct Meshing {
    cells: usize,
    places: Vec<Place>,
    /// The vertex at each grid point of each quadrilateral.
    grid: Vec<u32>,
}

impl Meshing {
    fn new(quads: &[[usize; 4]], cells: usize, seed: u64) -> Result<Self> {
        let mut random = random::stream(seed, 0);
        let mut places = memory::with_capacity(quads.len() * cells * cells + 2)?;
        let mut grid = memory::with_capacity(quads.len() * (cells + 1) * (cells + 1))?;
        let mut on_borders = BTreeMap::new();
        for (number, &[a, b, c, d]) in quads.iter().enumerate() {
            for (i, j) in (0..=cells).flat_map(|i| (0..=cells).map(move |j| (i, j))) {
                let inside = |step: usize| step > 0 && step < cells;
                let mut add = || {
                    let [u, v] = [i, j].map(|step| {
                        let shift = random.random_range(-JITTER..JITTER);
                        (step as f64 + if inside(step) { shift } else { 0.0 }) / cells as f64
                    });
                    places.push((number, u, v));
                    places.len() as u32 - 1
                };
                grid.push(if inside(i) && inside(j) {
                    add()
                } else {
                    // Neighbours agree on the corners' bilinear weights along their border.
                    let (k, l) = (cells - i, cells - j);
                    let mut weights = [(a, k * l), (b, i * l), (c, i * j), (d, k * j)]
                        .map(|pair| (pair.1 > 0).then_some(pair));
                    weights.sort_unstable();
                    *on_borders.entry(weights).or_insert_with(add)
                });
            }
        }
        Ok(Self { cells, places, grid })
    }

    fn shuffle(&mut self) -> Result<()> {
        let mut numbers = memory::with_capacity(self.places.len())?;
        numbers.extend(0..self.places.len() as u32);
        numbers.shuffle(&mut random::stream(0, 1));
        let mut places = memory::filled(numbers.len(), (0, 0.0, 0.0))?;
        for (&number, &place) in numbers.iter().zip(&self.places) {
            places[number as usize] = place;
        }
        self.places = places;
        self.grid.iter_mut().for_each(|vertex| *vertex = numbers[*vertex as usize]);
        Ok(())
    }

    /// The corners of a cell, anticlockwise.
    fn cell(&self, quad: usize, i: usize, j: usize) -> [u32; 4] {
        let side = self.cells + 1;
        [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
            .map(|(i, j)| self.grid[(quad * side + i) * side + j])
    }

    fn around(&self, (quad, u, v): Place) -> impl Iterator<Item = u32> {
        let [i, j] = [u, v].map(|t| ((t * self.cells as f64) as usize).min(self.cells - 1));
        self.cell(quad, i, j).into_iter()
    }

    fn mesh(&self, surface: &Cage) -> Result<Mesh> {
        let mut vertices: Vec<[f64; 3]> = memory::with_capacity(self.places.len())?;
        vertices.extend(self.places.iter().map(|&place| <[f64; 3]>::from(surface.at(place))));
        let (cells, count) = (self.cells, self.places.len() - 2);
        let mut faces = memory::with_capacity(2 * count)?;
        let length = |from: u32, to: u32| {
            (Point::from(vertices[from as usize]) - Point::from(vertices[to as usize])).norm()
        };
        for cell in 0..count {
            let [a, b, c, d] = self.cell(cell / cells / cells, cell / cells % cells, cell % cells);
            let first_is_shorter = length(a, c) < length(b, d);
            faces.extend(match first_is_shorter {
                true => [[a, b, c], [a, c, d]],
                false => [[a, b, d], [b, c, d]],
            });
        }
        Ok(Mesh { vertices, faces })
    }
}
