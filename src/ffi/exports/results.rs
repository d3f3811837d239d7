//! Reading the result of the last job.

use std::ffi::CString;

use libc::c_char;

use super::handle::{pcgm_solver, with_idle};
use crate::base::{NamedArray, StopReason, Values};
use crate::ffi::numbering::Numbering;
use crate::ffi::pointers::{c_string, fill, output, require_struct, text};
use crate::ffi::state::record::Record;
use crate::ffi::state::solver::State;
use crate::ffi::status::{Outcome, fail, pcgm_status};
use crate::io::Notice;

/// The entry of a map for a node with no partner.
pub const PCGM_UNMATCHED: i32 = -1;

/// Why a job ended.
pub type pcgm_stop_reason = i32;
/// The search ran to its end.
pub const PCGM_CONVERGED: pcgm_stop_reason = 0;
/// The time limit passed, and the result is the best so far.
pub const PCGM_TIME_LIMIT: pcgm_stop_reason = 1;
/// The job was cancelled, and the result is the best so far.
pub const PCGM_CANCELLED: pcgm_stop_reason = 2;

/// What a field of a result holds.
pub type pcgm_kind = i32;
/// Real numbers, read as doubles.
pub const PCGM_REALS: pcgm_kind = 0;
/// Whole numbers, read as doubles.
pub const PCGM_COUNTS: pcgm_kind = 1;
/// Nodes, vertices or faces, read as ints or doubles.
pub const PCGM_INDICES: pcgm_kind = 2;
/// 0 or 1, read as ints or doubles.
pub const PCGM_FLAGS: pcgm_kind = 3;
/// A string with its NUL, read as text.
pub const PCGM_TEXT: pcgm_kind = 4;
/// Raw data, read as bytes.
pub const PCGM_BYTES: pcgm_kind = 5;

/// The description of a field of a result.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pcgm_field {
    /// `sizeof(pcgm_field)`, which you set.
    pub struct_size: usize,
    /// Such as "map", or "reverse.map" for a part. It lasts as long as the result.
    pub name: *const c_char,
    /// What it holds.
    pub kind: pcgm_kind,
    /// 0 for a scalar, 1 for a vector and 2 for a matrix.
    pub rank: i32,
    /// The number of rows, which is 1 for a scalar.
    pub rows: usize,
    /// The number of columns, which is 1 unless it is a matrix.
    pub cols: usize,
    /// The length of the buffer that it needs.
    pub length: usize,
}

pub(super) unsafe fn with_result(
    solver: *const pcgm_solver,
    read: impl FnOnce(&Record, Numbering) -> Outcome,
) -> pcgm_status {
    let read = |state: &mut State| match &state.result {
        Some(record) => read(record, state.numbering),
        None => fail!(PCGM_OUT_OF_ORDER, "there is no result: no job has run, or the last failed"),
    };
    unsafe { with_idle(solver, read) }
}

fn find<'a>(record: &'a Record, name: &str) -> Outcome<&'a (CString, NamedArray)> {
    let Some(field) = record.fields.iter().find(|field| field.0.as_bytes() == name.as_bytes())
    else {
        let names: Vec<_> = record.fields.iter().map(|field| field.0.to_string_lossy()).collect();
        fail!(PCGM_INVALID, "the result has no field {name:?}, only {}", names.join(", "));
    };
    Ok(field)
}

unsafe fn with_values(
    solver: *const pcgm_solver,
    name: *const c_char,
    read: impl FnOnce(&str, &Values, Numbering) -> Outcome,
) -> pcgm_status {
    let read = |record: &Record, numbering| {
        let name = unsafe { text(name, "name") }?;
        read(name, &find(record, name)?.1.values, numbering)
    };
    unsafe { with_result(solver, read) }
}

unsafe fn describe((name, array): &(CString, NamedArray), field: *mut pcgm_field) -> Outcome {
    unsafe { require_struct(field, "field") }?;
    let side = |axis: usize| array.shape.get(axis).copied().unwrap_or(1);
    let (rank, rows, cols) = (array.shape.len() as i32, side(0), side(1));
    let (kind, length) = match &array.values {
        Values::Reals(values) => (PCGM_REALS, values.len()),
        Values::Counts(values) => (PCGM_COUNTS, values.len()),
        Values::Indices(values) => (PCGM_INDICES, values.len()),
        Values::Flags(values) => (PCGM_FLAGS, values.len()),
        Values::Text(text) => (PCGM_TEXT, text.len() + 1),
        Values::Bytes(bytes) => (PCGM_BYTES, bytes.len()),
    };
    let struct_size = unsafe { (*field).struct_size };
    let name = name.as_ptr();
    unsafe { field.write(pcgm_field { struct_size, name, kind, rank, rows, cols, length }) };
    Ok(())
}

/// Copies the target of each source node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_get_map(
    solver: *const pcgm_solver,
    buffer: *mut i32,
    length: usize,
) -> pcgm_status {
    unsafe { pcgm_solver_get_ints(solver, c"map".as_ptr(), buffer, length) }
}

/// Gives the energy of the map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_get_energy(
    solver: *const pcgm_solver,
    energy: *mut f64,
) -> pcgm_status {
    unsafe { pcgm_solver_get_doubles(solver, c"energy".as_ptr(), energy, 1) }
}

/// Gives the convexity bound, its natural logarithm, and 1 if the energy is concave or else 0.
/// Any of the three may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_get_bound(
    solver: *const pcgm_solver,
    bound: *mut f64,
    log_bound: *mut f64,
    concave: *mut i32,
) -> pcgm_status {
    let read = |record: &Record, _| {
        for (name, to) in [("bound", bound), ("log_bound", log_bound)] {
            if let (Values::Reals(value), false) = (&find(record, name)?.1.values, to.is_null()) {
                unsafe { output(to, name) }?.write(value[0]);
            }
        }
        if let (Values::Flags(is), false) = (&find(record, "concave")?.1.values, concave.is_null())
        {
            unsafe { output(concave, "concave") }?.write(is[0].into());
        }
        Ok(())
    };
    unsafe { with_result(solver, read) }
}

/// Gives the reason why the job ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_get_stop_reason(
    solver: *const pcgm_solver,
    reason: *mut pcgm_stop_reason,
) -> pcgm_status {
    let read = |_: &str, values: &Values, _| {
        let is = |reason: StopReason| matches!(values, Values::Text(text) if text == reason.name());
        let stops =
            [(StopReason::TimeLimit, PCGM_TIME_LIMIT), (StopReason::Cancelled, PCGM_CANCELLED)];
        let code = stops.into_iter().find(|stop| is(stop.0)).map_or(PCGM_CONVERGED, |stop| stop.1);
        unsafe { output(reason, "reason") }?.write(code);
        Ok(())
    };
    unsafe { with_values(solver, c"stop_reason".as_ptr(), read) }
}

/// Gives the number of the result's fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_field_count(
    solver: *const pcgm_solver,
    count: *mut usize,
) -> pcgm_status {
    unsafe {
        with_result(solver, |r, _| output(count, "count").map(|c| _ = c.write(r.fields.len())))
    }
}

/// Describes the field at `index`, from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_field_at(
    solver: *const pcgm_solver,
    index: usize,
    field: *mut pcgm_field,
) -> pcgm_status {
    let read = |record: &Record, _| match record.fields.get(index) {
        Some(found) => unsafe { describe(found, field) },
        None => fail!(PCGM_INVALID, "index is {index}, of {} fields", record.fields.len()),
    };
    unsafe { with_result(solver, read) }
}

/// Describes the field called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_field(
    solver: *const pcgm_solver,
    name: *const c_char,
    field: *mut pcgm_field,
) -> pcgm_status {
    unsafe { with_result(solver, |record, _| describe(find(record, text(name, "name")?)?, field)) }
}

/// Copies a field of any kind but text or bytes, row by row. For an empty field `buffer` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_get_doubles(
    solver: *const pcgm_solver,
    name: *const c_char,
    buffer: *mut f64,
    length: usize,
) -> pcgm_status {
    let to = (buffer, length);
    let read = |name: &str, values: &Values, numbering: Numbering| unsafe {
        match values {
            Values::Reals(all) => fill(to, name, all.iter().copied()),
            Values::Counts(all) => fill(to, name, all.iter().map(|&count| count as f64)),
            Values::Indices(all) => {
                fill(to, name, all.iter().map(|&i| numbering.outward(i).into()))
            }
            Values::Flags(all) => fill(to, name, all.iter().map(|&flag| flag.into())),
            _ => fail!(PCGM_INVALID, "{name} holds no numbers"),
        }
    };
    unsafe { with_values(solver, name, read) }
}

/// Copies a field of indices or flags, row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_get_ints(
    solver: *const pcgm_solver,
    name: *const c_char,
    buffer: *mut i32,
    length: usize,
) -> pcgm_status {
    let to = (buffer, length);
    let read = |name: &str, values: &Values, numbering: Numbering| unsafe {
        match values {
            Values::Indices(all) => fill(to, name, all.iter().map(|&i| numbering.outward(i))),
            Values::Flags(all) => fill(to, name, all.iter().map(|&flag| flag.into())),
            _ => fail!(PCGM_INVALID, "{name} holds neither indices nor flags"),
        }
    };
    unsafe { with_values(solver, name, read) }
}

/// Copies a field of text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_get_text(
    solver: *const pcgm_solver,
    name: *const c_char,
    buffer: *mut c_char,
    length: usize,
) -> pcgm_status {
    let read = |name: &str, values: &Values, _| match values {
        Values::Text(text) => unsafe {
            fill((buffer.cast(), length), name, format!("{text}\0").bytes())
        },
        _ => fail!(PCGM_INVALID, "{name} is not text"),
    };
    unsafe { with_values(solver, name, read) }
}

/// Copies a field of bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_get_bytes(
    solver: *const pcgm_solver,
    name: *const c_char,
    buffer: *mut u8,
    length: usize,
) -> pcgm_status {
    let read = |name: &str, values: &Values, _| match values {
        Values::Bytes(bytes) => unsafe { fill((buffer, length), name, bytes.iter().copied()) },
        _ => fail!(PCGM_INVALID, "{name} is not bytes"),
    };
    unsafe { with_values(solver, name, read) }
}

/// Gives what the user should be told about files, since the last call of this function: a line for
/// each that was kept beside an output, or removed. The text lasts until the next such call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_take_notices(
    solver: *mut pcgm_solver,
    lines: *mut *const c_char,
) -> pcgm_status {
    let take = |state: &mut State| {
        let lines = unsafe { output(lines, "lines") }?;
        let line = |notice: Notice| notice.to_string().replace('\n', " ") + "\n";
        state.told = c_string(state.notices.take().into_iter().map(line).collect::<String>());
        lines.write(state.told.as_ptr());
        Ok(())
    };
    unsafe { with_idle(solver, take) }
}
