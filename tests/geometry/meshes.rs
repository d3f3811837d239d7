//! Shapes whose geometry is known.

use std::f64::consts::{PI, TAU};

use pcgm::internal::{Point, Repaired, Surface, normal, stream};
use pcgm::{Mesh, Run};

/// The image of the unit square under `place`, as a grid of `cells` by `cells`.
pub fn grid(cells: u32, place: impl Fn(f64, f64) -> [f64; 3]) -> Mesh {
    let mut mesh = Mesh::default();
    for (i, j) in (0..=cells).flat_map(|i| (0..=cells).map(move |j| (i, j))) {
        mesh.vertices.push(place(f64::from(i) / f64::from(cells), f64::from(j) / f64::from(cells)));
        if i < cells && j < cells {
            let (here, next) = (i * (cells + 1) + j, (i + 1) * (cells + 1) + j);
            mesh.faces.extend([[here, next, next + 1], [here, next + 1, here + 1]]);
        }
    }
    mesh
}

pub fn plane(cells: u32) -> Mesh {
    grid(cells, |u, v| [u, v, 0.0])
}

/// A unit sphere, wound outward, with repeated vertices at its poles and along its seam.
pub fn sphere(cells: u32) -> Mesh {
    grid(cells, |u, v| {
        let (ring, turn) = ((PI * u.min(1.0 - u)).sin(), TAU * v.fract());
        [ring * turn.cos(), ring * turn.sin(), (PI * u).cos()]
    })
}

/// A closed, clean mesh with no symmetry.
pub fn potato(cells: u32) -> Mesh {
    let ball = repaired(&sphere(cells));
    let mut random = stream(1, 0);
    let mut swell = |p: &Point| {
        let noise = Point::from_fn(|_, _| 3e-4 * normal(&mut random));
        (p * (1.0 + 0.2 * (9.0 * p.x + 1.0).sin() + 0.1 * (7.0 * p.y + 5.0 * p.z).cos()) + noise)
            .into()
    };
    Mesh { vertices: ball.positions.iter().map(&mut swell).collect(), faces: ball.faces }
}

pub fn repaired(mesh: &Mesh) -> Repaired {
    Repaired::new(mesh, "mesh", &Run::serial()).unwrap()
}

pub fn surface(mesh: &Mesh, nodes: usize) -> Surface {
    Surface::new(&repaired(mesh), nodes, &Run::serial()).unwrap()
}

/// Adds `other` to `mesh`, with each of its vertices moved by `place`.
pub fn append(mesh: &mut Mesh, other: &Mesh, place: impl Fn(Point) -> Point) {
    let first = mesh.vertices.len() as u32;
    mesh.vertices.extend(other.vertices.iter().map(|&p| <[f64; 3]>::from(place(p.into()))));
    mesh.faces.extend(other.faces.iter().map(|face| face.map(|corner| corner + first)));
}
