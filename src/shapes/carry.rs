//! Carries what lies on the vertices or the faces of one shape to the other.

use super::atlas::{Atlas, FaceUv, NO_UV};
use super::result::{ShapeMatch, VertexMap};
use crate::base::{Matrix, Result, Run, UNMATCHED, gather, invalid, memory};
use crate::geometry::Mesh;

/// One direction of a match. Each vertex of the receiving shape gets what the giving shape has at
/// its image.
#[derive(Clone, Copy, Debug)]
pub struct Carrier<'a> {
    receiver: &'a Mesh,
    giver: &'a Mesh,
    /// What errors call the giver.
    name: &'static str,
    map: &'a [u32],
    faces: &'a [u32],
    barycentric: &'a [[f64; 3]],
}

impl ShapeMatch {
    /// What carries data from the target to the source.
    pub fn carrier(&self) -> Carrier<'_> {
        let Self { source, target, map, faces, barycentric, .. } = self;
        Carrier { receiver: source, giver: target, name: "the target", map, faces, barycentric }
    }

    /// What carries data from the source to the target.
    pub fn reversed(&self) -> Carrier<'_> {
        Carrier::new([&self.target, &self.source], &self.reverse, "the source")
    }

    /// A row for each source vertex, from one for each target vertex: [`Carrier::carry`].
    ///
    /// ```
    /// let pair = pcgm::creature(2000)?;
    /// let found = pcgm::match_shapes(&pair.source, &pair.target, &pcgm::Options::default())?;
    /// let on_target = &pair.target.vertices;
    /// let heights = pcgm::Matrix::from_fn(on_target.len(), 1, |i, _| on_target[i][1])?;
    /// assert!((found.carry(&heights)?[(7, 0)] - found.images[7][1]).abs() < 1e-9);
    /// # Ok::<(), pcgm::Error>(())
    /// ```
    pub fn carry(&self, values: &Matrix) -> Result<Matrix> {
        self.carrier().carry(values)
    }

    /// A label for each source vertex, from one for each target vertex: [`Carrier::carry_labels`].
    pub fn carry_labels<T: Clone>(&self, labels: &[T]) -> Result<Vec<Option<T>>> {
        self.carrier().carry_labels(labels)
    }

    /// UVs for the source's faces, from those of the target's: [`Carrier::carry_uv`].
    pub fn carry_uv(&self, uv: &[FaceUv]) -> Result<Vec<FaceUv>> {
        self.carrier().carry_uv(uv)
    }
}

impl<'a> Carrier<'a> {
    /// `along` goes from the receiver's vertices to the giver.
    pub(crate) fn new(
        [receiver, giver]: [&'a Mesh; 2],
        along: &'a VertexMap,
        name: &'static str,
    ) -> Self {
        let VertexMap { map, faces, barycentric } = along;
        Self { receiver, giver, name, map, faces, barycentric }
    }

    /// `values`, which has a row for each vertex, blended over the face that holds each image. On a
    /// point cloud it is the row of the nearest point. A vertex with no image gets NaN.
    pub fn carry(&self, values: &Matrix) -> Result<Matrix> {
        self.carry_rows(values, true, &Run::serial())
    }

    /// The label of the vertex that is nearest to each image, if there is an image.
    pub fn carry_labels<T: Clone>(&self, labels: &[T]) -> Result<Vec<Option<T>>> {
        self.require_rows(labels.len())?;
        gather(self.map.iter().map(|&image| labels.get(image as usize).cloned()), &Run::serial())
    }

    /// UVs for the three corners of each face. A face that lands on a seam stays on the side that
    /// holds its middle, and its corners stop at the seam. One with a corner that has no image gets
    /// NaN.
    pub fn carry_uv(&self, uv: &[FaceUv]) -> Result<Vec<FaceUv>> {
        Ok(self.carry_faces(uv, &[], &Run::serial())?.0)
    }

    pub(crate) fn has_faces(&self) -> bool {
        !self.receiver.faces.is_empty()
    }

    pub(crate) fn carry_rows(&self, values: &Matrix, blend: bool, run: &Run) -> Result<Matrix> {
        self.require_rows(values.rows())?;
        let (rows, cols) = (self.map.len(), values.cols());
        run.require_memory("the carried values", 8.0 * rows as f64 * cols as f64)?;
        let mut carried = Matrix::zeros(rows, cols)?;
        for vertex in 0..rows {
            run.check_at(vertex)?;
            let (row, nearest) = (carried.row_mut(vertex), self.map[vertex]);
            match self.giver.faces.get(self.faces[vertex] as usize) {
                _ if nearest == UNMATCHED => row.fill(f64::NAN),
                Some(face) if blend => {
                    let corners = face.map(|corner| values.row(corner as usize));
                    for (j, value) in row.iter_mut().enumerate() {
                        *value = blended(corners.map(|row| row[j]), self.barycentric[vertex]);
                    }
                }
                _ => row.copy_from_slice(values.row(nearest as usize)),
            }
        }
        Ok(carried)
    }

    /// [`Self::carry_uv`], with the giver's face under the middle of each face, or [`UNMATCHED`].
    /// Where `materials` of two faces differ, there is a seam too.
    pub(crate) fn carry_faces(
        &self,
        uv: &[FaceUv],
        materials: &[u32],
        run: &Run,
    ) -> Result<(Vec<FaceUv>, Vec<u32>)> {
        self.require_map()?;
        self.receiver.require_corners()?;
        let (name, given, count) = (self.name, self.giver.faces.len(), self.receiver.faces.len());
        if given == 0 || count == 0 {
            return Err(invalid!("UVs lie on faces, so both shapes must have some"));
        } else if uv.len() != given {
            return Err(invalid!("uv has {} rows, but {name} has {given} faces", uv.len()));
        }
        run.require_memory("the carried UVs", Atlas::memory(self.giver) + 52.0 * count as f64)?;
        let mut atlas = Atlas::new(self.giver, uv, materials, run)?;
        let (mut carried, mut under) =
            (memory::filled(count, NO_UV)?, memory::filled(count, UNMATCHED)?);
        for (at, face) in self.receiver.faces.iter().enumerate() {
            run.check()?;
            let images = face.map(|v| (self.faces[v as usize], self.barycentric[v as usize]));
            if images.iter().all(|image| image.0 != UNMATCHED) {
                (carried[at], under[at]) = atlas.triangle(images);
            }
        }
        Ok((carried, under))
    }

    fn require_rows(&self, rows: usize) -> Result<()> {
        let (name, vertices) = (self.name, self.giver.vertices.len());
        if rows != vertices {
            let is_reversed = rows == self.receiver.vertices.len();
            let hint = if is_reversed { "; for the other way, carry in reverse" } else { "" };
            return Err(invalid!(
                "there are {rows} rows, but {name} has {vertices} vertices{hint}"
            ));
        }
        self.require_map()
    }

    /// A match's fields are open to the caller, and come back from other languages.
    fn require_map(&self) -> Result<()> {
        let (name, vertices) = (self.name, self.receiver.vertices.len());
        if [self.map.len(), self.faces.len(), self.barycentric.len()] != [vertices; 3] {
            return Err(invalid!("map, faces and barycentric must have {vertices} rows each"));
        }
        for (what, images, count) in [
            ("map", self.map, self.giver.vertices.len()),
            ("faces", self.faces, self.giver.faces.len()),
        ] {
            if let Some(at) = images.iter().position(|&i| i != UNMATCHED && i as usize >= count) {
                return Err(invalid!(
                    "{what}{at} is {image}, but {name} has only {count}"; image = images[at], at = [at]
                ));
            }
        }
        self.giver.require_corners()
    }
}

/// It stays between the values that have a share, so that a colour of 1 is not rounded above 1.
fn blended(values: [f64; 3], weights: [f64; 3]) -> f64 {
    let (mut sum, mut low, mut high) = (0.0, f64::INFINITY, f64::NEG_INFINITY);
    for (value, weight) in values.into_iter().zip(weights).filter(|share| share.1 != 0.0) {
        (sum, low, high) = (sum + weight * value, low.min(value), high.max(value));
    }
    if low <= high { sum.clamp(low, high) } else { f64::NAN }
}
