//! The jobs that use a finished shape match.

use super::record::Record;
use super::shapes::{Cargo, Shapes};
use crate::base::{Matrix, Run, Values, gather};
use crate::ffi::status::{Outcome, fail};
use crate::geometry::Mesh;
use crate::io::Label;
use crate::options::{Job, Options};
use crate::shapes::{Carrier, FaceUv, VertexMap, viewpoints};

pub fn values(shapes: &Shapes, options: &Options) -> Outcome<Record> {
    let (Cargo { values, blends, .. }, run) = (&shapes.cargo, Job::Transfer.begin(options)?);
    Ok(Record::named("values", carrier(shapes)?.0.carry_rows(values, *blends, &run)?))
}

pub fn uv(shapes: &Shapes, options: &Options) -> Outcome<Record> {
    let ((carrier, giver), run) = (carrier(shapes)?, Job::Transfer.begin(options)?);
    let (uv, _) = carrier.carry_faces(&corner_uv(&shapes.cargo.values, giver, &run)?, &[], &run)?;
    Ok(Record::named("uv", bytemuck::cast_vec::<FaceUv, [f64; 6]>(uv)))
}

pub fn turns(shapes: &Shapes, options: &Options) -> Outcome<Record> {
    let (meshes, run) = (shapes.meshes()?, Job::Transfer.begin(options)?);
    let turns = viewpoints([&meshes[0], &meshes[1]], &shapes.cargo.along.map, None, &run)?;
    Ok(Record::named("turns", Matrix::from_fn(6, 3, |i, j| turns[i / 3][(i % 3, j)])?))
}

/// With the mesh that it takes from.
fn carrier(shapes: &Shapes) -> Outcome<(Carrier<'_>, &Mesh)> {
    let (meshes, Cargo { along, is_reversed, .. }) = (shapes.meshes()?, &shapes.cargo);
    if along.map.is_empty() {
        fail!(PCGM_OUT_OF_ORDER, "carrying needs the map of a shape match to be set");
    }
    let (giver, name) = if *is_reversed { (0, "the source") } else { (1, "the target") };
    Ok((Carrier::new([&meshes[1 - giver], &meshes[giver]], along, name), &meshes[giver]))
}

/// The UVs of each face of `mesh`, from a row for each face, for each vertex, or for each corner.
pub fn corner_uv(uv: &Matrix, mesh: &Mesh, run: &Run) -> Outcome<Vec<FaceUv>> {
    let (vertices, faces) = (mesh.vertices.len(), mesh.faces.len());
    let points = uv.values().as_chunks::<2>().0;
    run.require_memory("a copy of uv", 48.0 * faces as f64)?;
    mesh.require_corners()?;
    Ok(match (uv.rows(), uv.cols()) {
        _ if faces == 0 => fail!(PCGM_INVALID, "UVs lie on faces, but the shape has none"),
        (rows, 2) if rows == vertices => {
            gather(mesh.faces.iter().map(|face| face.map(|v| points[v as usize])), run)?
        }
        shape if shape == (faces, 6) || shape == (3 * faces, 2) => {
            gather(points.as_chunks().0.iter().copied(), run)?
        }
        (rows, cols) => fail!(
            PCGM_INVALID,
            "uv is {rows}×{cols}, but must have a u and a v for each corner of {faces} faces, or \
             for each of {vertices} vertices"
        ),
    })
}

/// The two meshes and the map, or the reverse map, of the shape match in `record`.
pub fn shapes_of_match(record: Option<&Record>, is_reversed: bool, run: &Run) -> Outcome<Shapes> {
    let field = |part: &str, name: &str| {
        let mut fields = record.into_iter().flat_map(|record| &record.fields);
        match fields.find(|field| field.1.name.strip_prefix(part) == Some(name)) {
            Some((_, array)) => Ok(&array.values),
            None => fail!(PCGM_OUT_OF_ORDER, "the last job was not match_shapes"),
        }
    };
    let indices = |part, name| -> Outcome<&[u32]> {
        Ok(if let Values::Indices(all) = field(part, name)? { all } else { &[] })
    };
    let points = |part, name| -> Outcome<Vec<[f64; 3]>> {
        let all = if let Values::Reals(all) = field(part, name)? { &all[..] } else { &[] };
        Ok(gather(all.as_chunks().0.iter().copied(), run)?)
    };
    let mesh = |part| -> Outcome<Mesh> {
        let faces = gather(indices(part, "faces")?.as_chunks().0.iter().copied(), run)?;
        Ok(Mesh { vertices: points(part, "vertices")?, faces })
    };
    let part = if is_reversed { "reverse." } else { "" };
    let along = VertexMap {
        barycentric: points(part, "barycentric")?,
        map: gather(indices(part, "map")?.iter().copied(), run)?,
        faces: gather(indices(part, "faces")?.iter().copied(), run)?,
    };
    Ok(Shapes {
        meshes: vec![mesh("source.")?, mesh("target.")?],
        prepared: vec![None; 2],
        labels: vec![Label::default(); 2],
        landmarks: vec![None; 2],
        cargo: Cargo { along, is_reversed, ..Cargo::default() },
        ..Shapes::default()
    })
}
