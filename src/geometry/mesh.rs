use crate::base::{Result, invalid, record};

record! {
    /// A triangle mesh as the caller numbers it. With no faces it is a point cloud.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Mesh {
        /// The position of each vertex.
        pub vertices: Vec<[f64; 3]>,
        /// The three vertices of each face, counted from 0.
        pub faces: Vec<[u32; 3]>,
    }
}

impl Mesh {
    /// Fails if a face has a corner that is no vertex.
    pub(crate) fn require_corners(&self) -> Result<()> {
        let count = self.vertices.len();
        match self.faces.iter().position(|face| face.iter().any(|&v| v as usize >= count)) {
            Some(at) => Err(invalid!(
                "face {at} is {corners}, but there are {count} vertices"; corners = self.faces[at], at
            )),
            None => Ok(()),
        }
    }
}

/// A position or a direction in space.
pub type Point = nalgebra::Vector3<f64>;

/// The normal of `face`, as long as the face's area is large.
pub fn area_normal(positions: &[Point], face: [u32; 3]) -> Point {
    let [a, b, c] = face.map(|corner| positions[corner as usize]);
    (b - a).cross(&(c - a)) / 2.0
}

/// The direction of `vector`, or zero if it has none.
pub fn direction(vector: Point) -> Point {
    vector.try_normalize(0.0).unwrap_or_default()
}

/// The square of the distance between two points.
#[inline(always)]
pub fn squared_distance(x: Point, y: Point) -> f64 {
    (x.x - y.x).powi(2) + (x.y - y.y).powi(2) + (x.z - y.z).powi(2)
}
