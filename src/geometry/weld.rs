//! The first step of a repair: one vertex for each position, and one face for each triple.

use std::collections::HashMap;

use super::{Mesh, RepairReport};
use crate::base::{Error, Lists, Result, Run, UNMATCHED, gather, invalid, memory};

/// A face whose corners ascend, so that nothing after it depends on how the file winds it.
#[derive(Clone, Copy, Default)]
pub(super) struct SortedFace {
    pub corners: [u32; 3],
    /// Whether the face winds against the order of `corners`.
    pub reversed: bool,
    /// The caller's number for it.
    pub origin: u32,
}

/// For each vertex the first one at its position, or [`UNMATCHED`] if it is not finite.
pub fn weld_vertices(
    mesh: &Mesh,
    name: &str,
    report: &mut RepairReport,
    run: &Run,
) -> Result<Vec<u32>> {
    let count = mesh.vertices.len();
    let mut seen = HashMap::new();
    seen.try_reserve(count).map_err(|error| Error::OutOfMemory(error.to_string()))?;
    let weld = |(position, vertex): (&[f64; 3], u32)| {
        if !position.iter().all(|x| x.is_finite()) {
            report.non_finite_vertices += 1;
            return UNMATCHED;
        }
        // Adding 0 turns −0 into 0.
        let first = *seen.entry(position.map(|x| (x + 0.0).to_bits())).or_insert(vertex);
        report.repeated_vertices += usize::from(first != vertex);
        first
    };
    let welded = gather(mesh.vertices.iter().zip(0..).map(weld), run)?;
    match welded.iter().position(|&first| first == UNMATCHED) {
        Some(at) if 2 * report.non_finite_vertices > count => Err(invalid!(
            "{name}: most vertices are not finite; the first is vertex {vertex}, at {:?}",
            mesh.vertices[at]; vertex = at
        )),
        _ => Ok(welded),
    }
}

/// The distinct faces that have three distinct, finite corners.
pub(super) fn usable_faces(
    mesh: &Mesh,
    welded: &[u32],
    name: &str,
    report: &mut RepairReport,
    run: &Run,
) -> Result<Vec<SortedFace>> {
    let (count, mut faces) = (welded.len(), memory::with_capacity(mesh.faces.len())?);
    for (origin, face) in mesh.faces.iter().enumerate() {
        run.check_at(origin)?;
        if let Some(corner) = face.iter().find(|&&corner| corner as usize >= count) {
            return Err(invalid!(
                "{name}: face {origin} has vertex {corner}, but there are only {count} vertices"; origin, corner
            ));
        }
        let mut corners @ [a, b, c] = face.map(|corner| welded[corner as usize]);
        if corners.contains(&UNMATCHED) {
            continue;
        }
        if a == b || b == c || a == c {
            report.degenerate_faces += 1;
            continue;
        }
        corners.sort_unstable();
        let reversed = (a > b) ^ (a > c) ^ (b > c);
        faces.push(SortedFace { corners, reversed, origin: origin as u32 });
    }
    let by_corner = Lists::group(count, || faces.iter().map(|f| (f.corners[0], *f)), run)?;
    let by_corner = by_corner.sorted_by(|face| (face.corners, face.origin), run)?;
    let listed = faces.len();
    faces.clear();
    for vertex in 0..count {
        run.check_at(vertex)?;
        faces.extend(by_corner[vertex].chunk_by(|a, b| a.corners == b.corners).map(|same| same[0]));
    }
    report.repeated_faces = listed - faces.len();
    Ok(faces)
}
