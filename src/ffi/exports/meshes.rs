//! Meshes as input and output.

use std::sync::Arc;

use libc::c_char;

use super::handle::{pcgm_solver, with_idle};
use super::results::with_result;
use crate::base::{Run, gather, memory};
use crate::ffi::pointers;
use crate::ffi::state::carry::corner_uv;
use crate::ffi::state::problem::Input;
use crate::ffi::state::record::Record;
use crate::ffi::state::solver::State;
use crate::ffi::status::{Outcome, fail, guard, pcgm_status};
use crate::ffi::view::{MatrixView, pcgm_matrix};
use crate::geometry::Mesh;
use crate::io::mesh::write::colour_bytes;
use crate::io::{Appearance, Label, Material, write_mesh, write_ply};
use crate::shapes;
use crate::shapes::PreparedShape;

/// A shape that is repaired and sampled once. Any number of solvers may use it at once.
pub struct pcgm_shape(Arc<PreparedShape>);

unsafe fn copy_mesh(
    state: &State,
    vertices: *const pcgm_matrix,
    faces: *const pcgm_matrix,
) -> Outcome<Mesh> {
    let (vertices, run) = (unsafe { MatrixView::new(vertices, "V") }?, &state.copying());
    let faces = (!faces.is_null()).then(|| unsafe { MatrixView::new(faces, "F") }).transpose()?;
    let bytes = vertices.dense_bytes() + faces.as_ref().map_or(0.0, MatrixView::dense_bytes);
    run.require_memory("a copy of the mesh", 2.0 * bytes)?;
    Ok(Mesh {
        vertices: vertices.to_rows(run)?,
        faces: faces.map_or(Ok(Vec::new()), |faces| state.numbering.rows(&faces, run))?,
    })
}

fn put(
    state: &mut State,
    slot: usize,
    mesh: Mesh,
    prepared: Option<Arc<PreparedShape>>,
) -> Outcome {
    let input = &mut state.problem.input;
    if slot == 0 && !matches!(input, Input::Shapes(_)) {
        *input = Input::Shapes(Arc::default());
    }
    let shapes = match input {
        // No job is running, so nothing else holds them and nothing is cloned.
        Input::Shapes(shapes) if slot <= shapes.count() => Arc::make_mut(shapes),
        _ => fail!(PCGM_OUT_OF_ORDER, "slot is {slot}, but the slot before it is empty"),
    };
    let count = shapes.count().max(slot + 1);
    shapes.meshes.resize_with(count, Mesh::default);
    shapes.prepared.resize(count, None);
    shapes.labels.resize_with(count, Label::default);
    shapes.landmarks.resize(count, None);
    shapes.landmarks[slot] = None;
    let name = state.numbering.outward(slot as u32).to_string();
    shapes.labels[slot] = Label { name, ..Label::default() };
    (shapes.meshes[slot], shapes.prepared[slot]) = (mesh, prepared);
    Ok(())
}

/// Puts a mesh in `slot`: `PCGM_SOURCE`, `PCGM_TARGET`, or its place in a collection. Slots are
/// filled in order, and may then be replaced. `vertices` is n×3. `faces` is k×3, or null for a
/// point cloud.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_mesh(
    solver: *mut pcgm_solver,
    slot: usize,
    vertices: *const pcgm_matrix,
    faces: *const pcgm_matrix,
) -> pcgm_status {
    let set = |state: &mut State| {
        let mesh = unsafe { copy_mesh(state, vertices, faces) }?;
        put(state, slot, mesh, None)
    };
    unsafe { with_idle(solver, set) }
}

/// Puts a prepared shape in `slot`. You may free the shape at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_shape(
    solver: *mut pcgm_solver,
    slot: usize,
    shape: *const pcgm_shape,
) -> pcgm_status {
    let set = |state: &mut State| {
        pointers::require(shape, "shape")?;
        put(state, slot, Mesh::default(), Some(Arc::clone(unsafe { &(*shape).0 })))
    };
    unsafe { with_idle(solver, set) }
}

/// Gives the shape that `pcgm_solver_prepare_shape` made, for you to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_get_shape(
    solver: *const pcgm_solver,
    shape: *mut *mut pcgm_shape,
) -> pcgm_status {
    let read = |record: &Record, _| {
        let Some(prepared) = record.shape.clone() else {
            fail!(PCGM_OUT_OF_ORDER, "the last job was not prepare_shape");
        };
        let shape = unsafe { pointers::output(shape, "shape") }?;
        shape.write(Box::into_raw(Box::new(pcgm_shape(prepared))));
        Ok(())
    };
    unsafe { with_result(solver, read) }
}

/// Frees a prepared shape. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_shape_free(shape: *mut pcgm_shape) -> pcgm_status {
    guard(|| {
        if !shape.is_null() {
            drop(unsafe { Box::from_raw(shape) });
        }
        Ok(())
    })
}

fn colour_shares(colours: &MatrixView, run: &Run) -> Outcome<Vec<[f64; 3]>> {
    let most = if colours.holds_integers() { 255.0 } else { 1.0 };
    let (rows, cols) = colours.shape();
    if rows > 0 && cols != 3 && cols != 4 {
        fail!(PCGM_INVALID, "colours is {rows}×{cols}, but must have 3 columns");
    }
    let given = colours.to_dense(run)?;
    let mut shares = memory::filled(rows, [f64::NAN; 3])?;
    for (at, &value) in given.values().iter().enumerate().filter(|(_, value)| !value.is_nan()) {
        let (i, j) = (at / cols, at % cols);
        if !(0.0..=most).contains(&value) {
            fail!(PCGM_INVALID, "colours{at} is {value}, but must be from 0 to {most}"; at = [i, j]);
        } else if j < 3 {
            shares[i][j] = value / most;
        } else if value < most {
            fail!(PCGM_INVALID, "colours{at} is {value}, but no transparency is written"; at = [i, j]);
        }
    }
    Ok(shares)
}

/// Writes a binary PLY file. `colours` is null, or n×3: integers up to 255, or reals up to 1. NaN
/// is grey, and a fourth column must be opaque.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_write_ply(
    solver: *mut pcgm_solver,
    path: *const c_char,
    vertices: *const pcgm_matrix,
    faces: *const pcgm_matrix,
    colours: *const pcgm_matrix,
) -> pcgm_status {
    let write = |state: &mut State| {
        let (path, mesh) = unsafe { (pointers::path(path)?, copy_mesh(state, vertices, faces)?) };
        let colours = match colours.is_null() {
            true => Vec::new(),
            false => {
                let run = &state.copying();
                let shares = colour_shares(&unsafe { MatrixView::new(colours, "colours") }?, run)?;
                gather(shares.into_iter().map(colour_bytes), run)?
            }
        };
        Ok(state.notices.watch(|| write_ply(path, &mesh, &colours))?)
    };
    unsafe { with_idle(solver, write) }
}

/// Writes a PLY, OBJ, OFF or STL file, as the name says. What the format cannot hold is an error.
/// Each of the last four may be null or empty. `colours` is as for `pcgm_solver_write_ply`. `uv` is k×6, with
/// the u and v of each face's three corners, or n×2, with those of each vertex. `texture` is the path
/// of their image; an OBJ file names it in a .mtl file beside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_write_mesh(
    solver: *mut pcgm_solver,
    path: *const c_char,
    vertices: *const pcgm_matrix,
    faces: *const pcgm_matrix,
    colours: *const pcgm_matrix,
    uv: *const pcgm_matrix,
    texture: *const c_char,
) -> pcgm_status {
    let write = |state: &mut State| {
        let (path, mesh) = unsafe { (pointers::path(path)?, copy_mesh(state, vertices, faces)?) };
        let (mut look, run) = (Appearance::default(), &state.copying());
        if !colours.is_null() {
            look.colours = colour_shares(&unsafe { MatrixView::new(colours, "colours") }?, run)?;
        }
        if !uv.is_null() {
            let uv = unsafe { MatrixView::new(uv, "uv") }?.to_dense(run)?;
            look.uv = if uv.rows() == 0 { Vec::new() } else { corner_uv(&uv, &mesh, run)? };
        }
        if !texture.is_null() && unsafe { *texture } != 0 {
            look.materials.push(Material::textured(unsafe { pointers::path(texture) }?));
        }
        Ok(state.notices.watch(|| write_mesh(path, &mesh, &look))?)
    };
    unsafe { with_idle(solver, write) }
}

/// Generates the demo's creature in two poses, with about `vertices` vertices. The result has
/// `source.vertices`, `source.faces`, the same for `target`, and the true map `truth`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_creature(
    solver: *mut pcgm_solver,
    vertices: usize,
) -> pcgm_status {
    let generate = |state: &mut State| {
        state.result = None;
        state.copying().require_memory("the creature", 400.0 * vertices as f64)?;
        state.result = Some(Record::from(shapes::creature(vertices)?));
        Ok(())
    };
    unsafe { with_idle(solver, generate) }
}
