//! Landmarks: their files, and their transfer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use libc::c_char;

use super::handle::{State, pcgm_solver, with_idle};
use super::inputs::Input;
use super::meshes::Shapes;
use super::pointers;
use super::record::Record;
use super::status::{Outcome, fail, pcgm_status};
use super::view::{MatrixView, pcgm_matrix};
use crate::base::{Matrix, NamedArray, Run, Values};
use crate::io::{Landmarks, read_landmarks_within, write_landmarks};
use crate::io::{TransferBatch, TransferFiles, transfer_files};
use crate::landmarks::{LandmarkTransfer, transfer_landmarks};
use crate::options::{Job, Options};
use crate::shapes::transfer_points;

unsafe fn copy_points(points: *const pcgm_matrix, name: &str, run: &Run) -> Outcome<Vec<[f64; 3]>> {
    let view = unsafe { MatrixView::new(points, name) }?;
    run.require_memory(&format!("a copy of {name}"), 2.0 * view.dense_bytes())?;
    view.to_rows(run)
}

/// Puts the k×3 `points` on the mesh in `slot`, until that is replaced. A row of NaN is not placed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_landmarks(
    solver: *mut pcgm_solver,
    slot: usize,
    points: *const pcgm_matrix,
) -> pcgm_status {
    let set = |state: &mut State| {
        let points = unsafe { copy_points(points, "landmarks", &state.copying()) }?;
        match &mut state.problem.input {
            Input::Shapes(shapes) if slot < shapes.count() => {
                Arc::make_mut(shapes).landmarks[slot] = Some(points);
                Ok(())
            }
            _ => fail!(PCGM_OUT_OF_ORDER, "slot is {slot}, which holds no mesh"),
        }
    };
    unsafe { with_idle(solver, set) }
}

/// Sets the n×3 `images` of a shape match, for `pcgm_solver_transfer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_images(
    solver: *mut pcgm_solver,
    images: *const pcgm_matrix,
) -> pcgm_status {
    let set = |state: &mut State| {
        let images = unsafe { copy_points(images, "images", &state.copying()) }?;
        let Input::Shapes(shapes) = &mut state.problem.input else {
            fail!(PCGM_OUT_OF_ORDER, "the meshes must be set before the images");
        };
        Arc::make_mut(shapes).images = images;
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Sets the input of the job "transfer_files", which does what `pcgm transfer` does. `templates`
/// has a line with a mesh's path and a line with its landmarks' for each template. `targets` has a
/// line for each mesh or folder. `format` is "mrk.json", "fcsv", "tps" or "csv". The result has a
/// row of `points` and of `spread` for each target, a line of `names` and of `errors` for each, a
/// line of `labels` for each landmark, and the count `computed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_transfer_files(
    solver: *mut pcgm_solver,
    templates: *const c_char,
    targets: *const c_char,
    out: *const c_char,
    format: *const c_char,
) -> pcgm_status {
    let set = |state: &mut State| {
        let paths = |text: &str| text.lines().map(PathBuf::from).collect::<Vec<_>>();
        let templates = paths(unsafe { pointers::text(templates, "templates") }?);
        let targets = paths(unsafe { pointers::text(targets, "targets") }?);
        let (out, format) =
            unsafe { (pointers::path(out)?, pointers::text(format, "format")?.into()) };
        let (templates, []) = templates.as_chunks() else {
            fail!(PCGM_INVALID, "templates must have two lines for each: a mesh and its landmarks");
        };
        let files = TransferFiles { templates: templates.to_vec(), targets, out, format };
        state.problem.input = Input::TransferFiles(Arc::new(files));
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Writes the k×3 `points` to a .mrk.json, .fcsv, .tps or .csv file. `labels` has a line for each
/// point, or is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_write_landmarks(
    solver: *mut pcgm_solver,
    path: *const c_char,
    points: *const pcgm_matrix,
    labels: *const c_char,
) -> pcgm_status {
    let write = |state: &mut State| {
        let path = unsafe { pointers::path(path) }?;
        let points = unsafe { copy_points(points, "points", &state.copying()) }?;
        let text = (!labels.is_null()).then(|| unsafe { pointers::text(labels, "labels") });
        let labels =
            text.transpose()?.map(|text| text.lines().map(String::from).collect::<Vec<_>>());
        Ok(write_landmarks(path, &points, labels.as_deref())?)
    };
    unsafe { with_idle(solver, write) }
}

/// The landmarks of all slots but the last, on the mesh in the last.
pub(super) fn from_templates(shapes: &Shapes, options: &Options) -> Outcome<LandmarkTransfer> {
    let meshes = shapes.meshes()?;
    let (target, templates) = meshes.split_last().expect("the first slot is filled");
    let template = |(slot, mesh)| Ok((mesh, landmarks_in(shapes, slot)?));
    let templates = templates.iter().enumerate().map(template).collect::<Outcome<Vec<_>>>()?;
    Ok(transfer_landmarks(&templates, target, options)?)
}

/// The landmarks of the source, carried along the images.
pub(super) fn along_images(shapes: &Shapes, options: &Options) -> Outcome<Record> {
    let (meshes, run) = (shapes.meshes()?, options.begin()?);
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

pub(super) fn from_file(path: &Path, options: &Options) -> Outcome<Record> {
    let Landmarks { points, labels } = read_landmarks_within(path, &Job::ReadMesh.begin(options)?)?;
    Ok(with_lines(Record::named("points", points), "labels", &labels))
}

pub(super) fn between_files(files: &TransferFiles, options: &Options) -> Outcome<Record> {
    let TransferBatch { labels, targets, computed } = transfer_files(files, options)?;
    let table = |width: usize, row: fn(&LandmarkTransfer) -> &[f64]| {
        let entry =
            |i: usize, at: usize| targets[i].1.as_ref().map_or(f64::NAN, |found| row(found)[at]);
        Matrix::from_fn(targets.len(), width * labels.len(), entry)
    };
    let mut record = Record::named("points", table(3, |found| found.points.as_flattened())?);
    record.fields.extend(Record::named("spread", table(1, |found| &found.spread)?).fields);
    record.fields.extend(Record::named("computed", computed).fields);
    let errors = targets.iter().map(|target| target.1.as_ref().err().map(ToString::to_string));
    let record = with_lines(record, "errors", errors.map(Option::unwrap_or_default));
    let record = with_lines(record, "names", targets.iter().map(|target| &target.0));
    Ok(with_lines(record, "labels", &labels))
}

/// `record` with a text called `name`, which has a line for each of `entries`.
fn with_lines(
    mut record: Record,
    name: &str,
    entries: impl IntoIterator<Item = impl AsRef<str>>,
) -> Record {
    let line = |entry: &str| entry.replace(['\n', '\0'], " ") + "\n";
    let values = Values::Text(entries.into_iter().map(|entry| line(entry.as_ref())).collect());
    let array = NamedArray { name: name.into(), shape: Vec::new(), values };
    record.fields.push((pointers::c_string(name), array));
    record
}
