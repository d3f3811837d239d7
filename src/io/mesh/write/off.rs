//! OFF, which holds a colour and one UV for each vertex.

use std::path::Path;

use super::painted::{Painted, cannot_hold};
use crate::base::{Result, memory};
use crate::io::file::write_file;
use crate::io::mesh::frame::LPS_MARK;

pub(super) fn write(path: &Path, painted: &Painted) -> Result<()> {
    let Painted { mesh, look } = painted;
    if painted.has_texture() {
        return Err(cannot_hold(path, "a texture"));
    }
    let mut points =
        memory::filled(if look.uv.is_empty() { 0 } else { mesh.vertices.len() }, None)?;
    for (&vertex, &point) in mesh.faces.as_flattened().iter().zip(look.uv.as_flattened()) {
        if *points[vertex as usize].get_or_insert(point) != point {
            return Err(cannot_hold(path, "UVs that have seams or gaps"));
        }
    }
    let announced = [("ST", look.uv.len()), ("C", look.colours.len())];
    let prefix: String = announced.iter().filter(|x| x.1 > 0).map(|x| x.0).collect();
    write_file(path, |file| {
        writeln!(file, "{prefix}OFF\n# {LPS_MARK}")?;
        writeln!(file, "{} {} 0", mesh.vertices.len(), mesh.faces.len())?;
        for (at, [x, y, z]) in mesh.vertices.iter().enumerate() {
            write!(file, "{x:?} {y:?} {z:?}")?;
            if let Some([r, g, b]) = painted.colour_bytes(at) {
                write!(file, " {r} {g} {b} 255")?;
            }
            if let Some([u, v]) = points.get(at).map(|point| point.unwrap_or_default()) {
                write!(file, " {u:?} {v:?}")?;
            }
            writeln!(file)?;
        }
        mesh.faces.iter().try_for_each(|[a, b, c]| writeln!(file, "3 {a} {b} {c}"))
    })
}
