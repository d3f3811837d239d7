//! The jobs on landmarks.

use std::path::Path;

use super::record::Record;
use super::shapes::Shapes;
use crate::base::Matrix;
use crate::ffi::status::{Outcome, fail};
use crate::io::transfer::missing_targets;
use crate::io::{Landmarks, TransferBatch, TransferFiles, read_landmarks_within, transfer_files};
use crate::landmarks::{LandmarkTransfer, transfer_landmarks};
use crate::options::{Job, Options};
use crate::shapes::transfer_points;

/// The landmarks of all slots but the last, on the mesh in the last.
pub fn from_templates(shapes: &Shapes, options: &Options) -> Outcome<LandmarkTransfer> {
    let meshes = shapes.meshes()?;
    let (target, templates) = meshes.split_last().expect("the first slot is filled");
    let template = |(slot, mesh)| Ok((mesh, landmarks_in(shapes, slot)?));
    let templates = templates.iter().enumerate().map(template).collect::<Outcome<Vec<_>>>()?;
    Ok(transfer_landmarks(&templates, target, options)?)
}

/// The landmarks of the source, carried along the images.
pub fn along_images(shapes: &Shapes, options: &Options) -> Outcome<Record> {
    let (meshes, run) = (shapes.meshes()?, Job::Transfer.begin(options)?);
    let points =
        transfer_points([&meshes[0], &meshes[1]], &shapes.images, landmarks_in(shapes, 0)?, &run)?;
    Ok(Record::named("points", points))
}

fn landmarks_in(shapes: &Shapes, slot: usize) -> Outcome<&[[f64; 3]]> {
    match &shapes.landmarks[slot] {
        Some(points) => Ok(points),
        None => fail!(PCGM_OUT_OF_ORDER, "the mesh in slot {slot} has no landmarks"),
    }
}

pub fn from_file(path: &Path, options: &Options) -> Outcome<Record> {
    let Landmarks { points, labels } = read_landmarks_within(path, &Job::ReadMesh.begin(options)?)?;
    Ok(with_lines(Record::named("points", points), "labels", &labels))
}

pub fn missing(files: &TransferFiles, options: &Options) -> Outcome<Record> {
    let targets = missing_targets(files, options)?.into_iter();
    Ok(Record::of_paths(targets.flat_map(|target| [target.mesh, target.landmarks, target.record])))
}

pub fn between_files(files: &TransferFiles, options: &Options) -> Outcome<Record> {
    let TransferBatch { labels, targets, computed } = transfer_files(files, options)?;
    let table = |width: usize, row: fn(&LandmarkTransfer) -> &[f64]| {
        let entry =
            |i: usize, at: usize| targets[i].1.as_ref().map_or(f64::NAN, |found| row(found)[at]);
        Matrix::from_fn(targets.len(), width * labels.len(), entry)
    };
    let mut record = Record::named("points", table(3, |found| found.points.as_flattened())?);
    record.fields.extend(Record::named("spread", table(1, |found| &found.spread)?).fields);
    record.fields.extend(Record::named("confidence", table(1, |found| &found.confidence)?).fields);
    let is_other_side = |found: &LandmarkTransfer| found.mirror_fits_better.contains(&true);
    let other_side = targets.iter().map(|target| target.1.as_ref().is_ok_and(is_other_side));
    record.fields.extend(Record::named("mirror_fits_better", Vec::from_iter(other_side)).fields);
    record.fields.extend(Record::named("computed", computed).fields);
    let errors = targets.iter().map(|target| target.1.as_ref().err().map(ToString::to_string));
    let record = with_lines(record, "errors", errors.map(Option::unwrap_or_default));
    let record = with_lines(record, "names", targets.iter().map(|target| &target.0));
    Ok(with_lines(record, "labels", &labels))
}

/// `record` with a text called `name`, which has a line for each of `entries`.
fn with_lines(
    record: Record,
    name: &str,
    entries: impl IntoIterator<Item = impl AsRef<str>>,
) -> Record {
    let line = |entry: &str| entry.replace(['\n', '\0'], " ") + "\n";
    record.with_text(name, entries.into_iter().map(|entry| line(entry.as_ref())).collect())
}
