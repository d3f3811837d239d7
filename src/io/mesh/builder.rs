//! Collects a mesh as it is parsed. Memory follows what a file holds, never what it claims.

use std::path::Path;

use super::appearance::Appearance;
use super::frame::AnatomicalFrame;
use super::paint::Paint;
use super::polygons::mend_fans;
use crate::base::{Error, Result, Run, memory};
use crate::geometry::Mesh;
use crate::io::text::check_now_and_then;

/// The most vertices that a mesh file may have.
pub const MOST_VERTICES: usize = 50_000_000;
/// The most triangles that a mesh file may have, once its polygons are split.
pub const MOST_TRIANGLES: usize = 100_000_000;

pub(super) struct Builder<'a> {
    mesh: Mesh,
    /// The first face, and the number of faces, of each polygon with more than three corners.
    polygons: Vec<[u32; 2]>,
    /// That of the file. The finished mesh is in LPS.
    pub frame: AnatomicalFrame,
    /// The file, and what else the parser holds whatever the mesh.
    pub held_bytes: usize,
    /// What the parser keeps for each vertex beside its position.
    pub extra_vertex_bytes: usize,
    /// The first and the latest corner of the polygon in hand, and how many it has so far.
    polygon: (u32, u32, usize),
    /// None if only the geometry is wanted.
    paint: Option<Paint>,
    /// The size of the paint at which the memory is next checked.
    paint_allowance: usize,
    pub run: &'a Run,
}

impl<'a> Builder<'a> {
    pub fn new(file_bytes: usize, paint: Option<Paint>, run: &'a Run) -> Self {
        let (mesh, polygons) = Default::default();
        Self {
            mesh,
            polygons,
            frame: AnatomicalFrame::Lps,
            held_bytes: file_bytes,
            extra_vertex_bytes: 0,
            polygon: (0, 0, 0),
            paint,
            paint_allowance: 1 << 16,
            run,
        }
    }

    pub fn clear(&mut self) {
        (self.mesh, self.polygons) = Default::default();
        self.paint.iter_mut().for_each(|paint| *paint = Paint::default());
    }

    /// Lets `add` add to the paint, if that is wanted.
    #[inline]
    pub fn paint(&mut self, add: impl FnOnce(&mut Paint) -> Result<()>) -> Result<()> {
        let Some(paint) = &mut self.paint else { return Ok(()) };
        add(paint)?;
        if paint.bytes() > self.paint_allowance {
            self.paint_allowance = paint.bytes() + paint.bytes() / 8;
            self.require_room(0)?;
        }
        Ok(())
    }

    pub fn face_count(&self) -> usize {
        self.mesh.faces.len()
    }

    pub fn vertex_count(&self) -> usize {
        self.mesh.vertices.len()
    }

    /// Takes the frame from what stands before the first vertex.
    pub fn read_frame(&mut self, header: &[u8]) {
        if self.mesh.vertices.is_empty() {
            self.frame = AnatomicalFrame::marked_in(header);
        }
    }

    pub fn add_vertex(&mut self, position: [f64; 3]) -> Result<()> {
        if self.mesh.vertices.len() == self.mesh.vertices.capacity() {
            let more = self.growth(self.vertex_count(), MOST_VERTICES, "vertices")?;
            memory::reserve(&mut self.mesh.vertices, more)?;
        }
        self.mesh.vertices.push(self.frame.to_lps(position));
        require_at_most(self.vertex_count() as u64, MOST_VERTICES, "vertices")
    }

    pub fn start_polygon(&mut self) {
        self.polygon.2 = 0;
    }

    /// Adds a corner to the polygon in hand. One with fewer than three leaves no face.
    pub fn add_corner(&mut self, vertex: u32) -> Result<()> {
        let (first, latest, count) = self.polygon;
        self.polygon = (if count == 0 { vertex } else { first }, vertex, count + 1);
        if count == 3 {
            memory::reserve(&mut self.polygons, 1)?;
            self.polygons.push([self.mesh.faces.len() as u32 - 1, 2]);
        } else if let (4.., Some([_, faces])) = (count, self.polygons.last_mut()) {
            *faces += 1;
        }
        if count < 2 { Ok(()) } else { self.add_triangle([first, latest, vertex]) }
    }

    pub fn add_triangle(&mut self, corners: [u32; 3]) -> Result<()> {
        let count = self.mesh.faces.len();
        if count == self.mesh.faces.capacity() {
            let more = self.growth(count, MOST_TRIANGLES, "triangles")?;
            memory::reserve(&mut self.mesh.faces, more)?;
        }
        self.mesh.faces.push(corners);
        check_now_and_then(count, self.run)?;
        require_at_most(count as u64 + 1, MOST_TRIANGLES, "triangles")
    }

    /// How much a full list of `count` items grows, if doubling the mesh stays within the limit.
    fn growth(&self, count: usize, most: usize, what: &str) -> Result<usize> {
        require_at_most(count as u64 + 1, most, what)?;
        self.require_room(0).map(|()| count.max(64))
    }

    /// Fails unless every list can double, with `more` bytes beside them.
    fn require_room(&self, more: usize) -> Result<()> {
        let vertex_bytes = size_of::<[f64; 3]>() + self.extra_vertex_bytes;
        let held = self.vertex_count() as f64 * vertex_bytes as f64
            + size_of_val(self.mesh.faces.as_slice()) as f64
            + size_of_val(self.polygons.as_slice()) as f64
            + self.paint.as_ref().map_or(0, Paint::bytes) as f64;
        self.run.require_memory("reading it", self.held_bytes as f64 + 2.0 * held + more as f64)
    }

    /// `path` is that of the file.
    pub fn finish(mut self, path: &Path) -> Result<(Mesh, Appearance)> {
        let points = self.paint.as_mut().map_or(&mut [][..], |paint| &mut paint.corners);
        mend_fans(&mut self.mesh, points, &self.polygons, self.run)?;
        if let Some(more @ 1..) = self.paint.as_ref().map(|paint| paint.finished_bytes(&self.mesh))
        {
            self.require_room(more)?;
        }
        let appearance = self.paint.map(|paint| paint.finish(&self.mesh, path, self.run));
        Ok((self.mesh, appearance.transpose()?.unwrap_or_default()))
    }
}

/// Refuses a file with `count` of `what`, if that is over `most`.
#[inline]
pub(super) fn require_at_most(count: u64, most: usize, what: &str) -> Result<()> {
    match count <= most as u64 {
        true => Ok(()),
        false => Err(Error::TooLarge(format!("{count} {what}, and the limit is {most}"))),
    }
}

/// Refuses a header that claims more than the limits allow. `place` says where it does so.
pub(super) fn require_claim(place: &str, vertices: u64, faces: u64) -> Result<()> {
    require_at_most(vertices, MOST_VERTICES, "vertices")
        .and_then(|()| require_at_most(faces, MOST_TRIANGLES, "faces"))
        .map_err(|error| match error {
            Error::TooLarge(text) => Error::TooLarge(format!("{place}: the header claims {text}")),
            other => other,
        })
}

/// The vertex that a face names as `index`, counted from 0, or why there is none.
#[inline]
pub(super) fn vertex_among(index: f64, count: u64) -> std::result::Result<u32, String> {
    match index >= 0.0 && index < count as f64 && f64::from(index as u32) == index {
        true => Ok(index as u32),
        false => Err(format!("a face uses vertex {index}, but there are {count}, counted from 0")),
    }
}
