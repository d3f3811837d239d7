//! The aligned meshes of a study that has no ledger, as version 0.1.0 wrote them.

use std::path::Path;

use super::label::Label;
use super::surfaces::{BONE, aligned, surface_files};
use crate::base::{Result, Run};
use crate::collection::MeshSource;
use crate::geometry::Mesh;
use crate::io::file::{failure_at, load};
use crate::io::outputs::{Author, FileSet, Origin, Outputs, digest_of_bytes, origin_of};
use crate::io::spreadsheet::from_text;

/// Adopts each mesh that its specimen and `motions.csv` reproduce. That of a specimen that is gone
/// cannot be checked, and is set aside.
pub fn settle(
    folder: &Path,
    labels: &[Label],
    meshes: MeshSource,
    inputs: &FileSet,
    run: &Run,
) -> Result<()> {
    let table = folder.join("motions.csv");
    if origin_of(&table) != Origin::Unlisted {
        return Ok(());
    }
    let (former, motions): (Vec<_>, Vec<_>) = motions_in(&table, run).into_iter().unzip();
    let (outputs, current) = (Outputs::of(Author::Study), surface_files(labels));
    for (name, motion) in surface_files(&former).iter().zip(motions) {
        let file = folder.join(name);
        if origin_of(&file) != Origin::Unlisted || inputs.contains(&file) {
            continue;
        }
        if let Some(at) = current.iter().position(|other| other == name) {
            let mesh = aligned(&*meshes(at, run)?, &motion, run)?;
            outputs.adopt(&file, &digest_of_bytes(&as_written(&mesh)));
        } else {
            outputs.set_aside(&file).map_err(failure_at(&file))?;
        }
    }
    Ok(())
}

fn motions_in(table: &Path, run: &Run) -> Vec<(Label, [f64; 12])> {
    let motion = |row: csv::StringRecord| {
        let entries: Option<Vec<_>> = row.iter().skip(1).map(|cell| cell.parse().ok()).collect();
        let label = Label { name: from_text(row.get(0)?).into(), ..Label::default() };
        Some((label, entries?.try_into().ok()?))
    };
    let bytes = load(table, run).unwrap_or_default();
    csv::Reader::from_reader(&bytes[..]).into_records().flatten().filter_map(motion).collect()
}

fn as_written(Mesh { vertices, faces }: &Mesh) -> Vec<u8> {
    let header = format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty double x\n\
         property double y\nproperty double z\nproperty uchar red\nproperty uchar green\n\
         property uchar blue\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
        vertices.len(),
        faces.len()
    );
    let vertices = vertices.iter().flat_map(|v| v.iter().flat_map(|x| x.to_le_bytes()).chain(BONE));
    let faces =
        faces.iter().flat_map(|f| [3].into_iter().chain(f.iter().flat_map(|v| v.to_le_bytes())));
    header.bytes().chain(vertices).chain(faces).collect()
}
