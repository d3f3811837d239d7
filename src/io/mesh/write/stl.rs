//! Binary STL, which holds only the corners of triangles, in single precision.

use std::path::Path;

use super::painted::{Painted, cannot_hold};
use crate::base::Result;
use crate::geometry::{Point, direction};
use crate::io::file::write_file;
use crate::io::mesh::frame::LPS_MARK;

pub(super) fn write(path: &Path, painted: &Painted) -> Result<()> {
    let Painted { mesh, look } = painted;
    let overflows = |&x: &f64| x.is_finite() && (x as f32).is_infinite();
    let lost = [
        (!look.colours.is_empty(), "colours"),
        (!look.uv.is_empty(), "UVs"),
        (painted.has_texture(), "a texture"),
        (mesh.faces.is_empty(), "points without faces"),
        (mesh.vertices.as_flattened().iter().any(overflows), "coordinates beyond 3e38"),
        (u32::try_from(mesh.faces.len()).is_err(), "so many faces"),
    ];
    if let Some((_, what)) = lost.iter().find(|(is_lost, _)| *is_lost) {
        return Err(cannot_hold(path, what));
    }
    write_file(path, |file| {
        write!(file, "{LPS_MARK:80}")?;
        file.write_all(&(mesh.faces.len() as u32).to_le_bytes())?;
        for face in &mesh.faces {
            let [a, b, c] = face.map(|corner| Point::from(mesh.vertices[corner as usize]));
            let points = [direction((b - a).cross(&(c - a))), a, b, c].map(<[f64; 3]>::from);
            let bytes = points.map(|point| point.map(|x| (x as f32).to_le_bytes()));
            file.write_all(bytes.as_flattened().as_flattened())?;
            file.write_all(&[0; 2])?;
        }
        Ok(())
    })
}
