//! Options, set by name.

use std::ffi::CString;
use std::sync::LazyLock;

use libc::c_char;

use super::handle::{pcgm_solver, with_idle};
use crate::ffi::pointers::{c_string, require_struct, text};
use crate::ffi::state::solver::State;
use crate::ffi::status::{Outcome, fail, guard, pcgm_status};
use crate::ffi::view::{MatrixView, pcgm_matrix};
use crate::options::{OPTIONS, OptionKind, OptionSpec, OptionValue, Options};

/// The description of an option. Its text lasts as long as the library is loaded.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pcgm_option {
    /// `sizeof(pcgm_option)`, which you set.
    pub struct_size: usize,
    /// The name to set it by.
    pub name: *const c_char,
    /// What it takes, in words.
    pub takes: *const c_char,
    /// The default, in words.
    pub default_value: *const c_char,
    /// What it does.
    pub help: *const c_char,
}

static DESCRIPTIONS: LazyLock<Vec<[CString; 4]>> = LazyLock::new(|| {
    let describe = |spec: &OptionSpec| {
        [spec.name, &spec.kind.describe(), spec.default, spec.help].map(c_string)
    };
    OPTIONS.iter().map(describe).collect()
});

/// The number of options.
#[unsafe(no_mangle)]
pub extern "C" fn pcgm_option_count() -> usize {
    OPTIONS.len()
}

/// Describes the option at `index`, from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_describe_option(
    index: usize,
    option: *mut pcgm_option,
) -> pcgm_status {
    guard(|| {
        unsafe { require_struct(option, "option") }?;
        let Some(texts) = DESCRIPTIONS.get(index) else {
            fail!(PCGM_INVALID, "index is {index}, but there are {} options", OPTIONS.len());
        };
        let [name, takes, default_value, help] = texts.each_ref().map(|text| text.as_ptr());
        unsafe { *option = pcgm_option { name, takes, default_value, help, ..*option } };
        Ok(())
    })
}

unsafe fn set(
    solver: *mut pcgm_solver,
    name: *const c_char,
    value: impl FnOnce(&State, &OptionSpec) -> Outcome<OptionValue>,
) -> pcgm_status {
    let set = |state: &mut State| {
        let spec = OptionSpec::find(unsafe { text(name, "name") }?)?;
        let value = value(state, spec)?;
        state.options.set(spec.name, value)?;
        state.standing.note_set(spec.name);
        Ok(())
    };
    unsafe { with_idle(solver, set) }
}

/// Sets an option that is a number, a count or a flag (0 or 1). Set `memory_limit` before any
/// input, so that it guards the copies too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_number(
    solver: *mut pcgm_solver,
    name: *const c_char,
    value: f64,
) -> pcgm_status {
    unsafe { set(solver, name, |_, _| Ok(OptionValue::Number(value))) }
}

/// Sets an option that is a choice, or a number that is written out, such as a 64-bit seed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_text(
    solver: *mut pcgm_solver,
    name: *const c_char,
    value: *const c_char,
) -> pcgm_status {
    unsafe { set(solver, name, |_, spec| Ok(OptionValue::Text(text(value, spec.name)?.into()))) }
}

/// Sets an option that is a matrix, k×2 pairs or a map. A 1×1 matrix also serves as a number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_matrix(
    solver: *mut pcgm_solver,
    name: *const c_char,
    value: *const pcgm_matrix,
) -> pcgm_status {
    let convert = |state: &State, spec: &OptionSpec| {
        let (view, run) = (unsafe { MatrixView::new(value, spec.name) }?, &state.copying());
        Ok(match (spec.kind, view.shape()) {
            (OptionKind::Matrix, _) => {
                OptionValue::Matrix(unsafe { view.lent(state.borrows) }.to_dense(run)?)
            }
            (OptionKind::Pairs, _) | (OptionKind::Candidates, (0, _)) => {
                OptionValue::Pairs(state.numbering.rows(&view, run)?)
            }
            (OptionKind::Candidates, (_, 2)) => OptionValue::Pairs(
                state.numbering.table(&view, run)?.values().as_chunks().0.to_vec(),
            ),
            (OptionKind::Candidates, _) => OptionValue::Nearest(state.numbering.table(&view, run)?),
            (OptionKind::Map, _) => OptionValue::Map(state.numbering.map(&view, run)?),
            (_, (1, 1)) => OptionValue::Number(view.to_vector(run)?[0]),
            (kind, (rows, cols)) => {
                let (name, takes) = (spec.name, kind.describe());
                fail!(PCGM_INVALID, "{name} is {rows}×{cols}, but must be {takes}")
            }
        })
    };
    unsafe { set(solver, name, convert) }
}

/// Sets the option `linear`: the n×m cost of each pair, where +infinity forbids it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_set_linear(
    solver: *mut pcgm_solver,
    linear: *const pcgm_matrix,
) -> pcgm_status {
    unsafe { pcgm_solver_set_matrix(solver, c"linear".as_ptr(), linear) }
}

/// Gives one option its default again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_reset_option(
    solver: *mut pcgm_solver,
    name: *const c_char,
) -> pcgm_status {
    unsafe { set(solver, name, |_, _| Ok(OptionValue::Default)) }
}

/// Gives every option its default again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_reset_options(solver: *mut pcgm_solver) -> pcgm_status {
    let reset = |state: &mut State| {
        state.options = Options::default();
        Ok(())
    };
    unsafe { with_idle(solver, reset) }
}

/// Makes the options that are set now serve all later jobs, each of which takes those that it
/// reads. Without this, an option that the next job does not read is an error. That stays so for
/// `fixed` and `landmarks` until a job has read them, as known pairs must not be dropped in silence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pcgm_solver_keep_options(solver: *mut pcgm_solver) -> pcgm_status {
    let keep = |state: &mut State| {
        state.standing.keep_all();
        Ok(())
    };
    unsafe { with_idle(solver, keep) }
}
