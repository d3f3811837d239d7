//! Statuses, the text of the last error, and the one panic guard.

use std::any::Any;
use std::cell::Cell;
use std::ffi::CStr;
use std::panic::{AssertUnwindSafe, catch_unwind};

use libc::c_char;

use crate::base::{Error, Message, message};

/// What a call returns: `PCGM_OK`, or the kind of failure.
pub type pcgm_status = i32;
/// The call did its work. A job that was stopped, but had an answer, counts.
pub const PCGM_OK: pcgm_status = 0;
/// An argument or an option is wrong.
pub const PCGM_INVALID: pcgm_status = 1;
/// The forbidden pairs leave no matching.
pub const PCGM_INFEASIBLE: pcgm_status = 2;
/// More memory is needed than `memory_limit` allows or the system gives.
pub const PCGM_OUT_OF_MEMORY: pcgm_status = 3;
/// The input is past a documented limit on size.
pub const PCGM_TOO_LARGE: pcgm_status = 4;
/// A file cannot be read or written.
pub const PCGM_IO: pcgm_status = 5;
/// A file's content is malformed.
pub const PCGM_FORMAT: pcgm_status = 6;
/// A time limit or a cancel came before there was any answer.
pub const PCGM_STOPPED: pcgm_status = 7;
/// Another call must come first, such as the job before its result.
pub const PCGM_OUT_OF_ORDER: pcgm_status = 8;
/// The solver is in another call, or its job has not been waited for.
pub const PCGM_BUSY: pcgm_status = 9;
/// An output buffer is too short. Nothing was written to it.
pub const PCGM_SHORT_BUFFER: pcgm_status = 10;
/// A bug in the library.
pub const PCGM_INTERNAL: pcgm_status = 11;

const NAMES: [&CStr; 12] = [
    c"ok",
    c"invalid",
    c"infeasible",
    c"out_of_memory",
    c"too_large",
    c"io",
    c"format",
    c"stopped",
    c"out_of_order",
    c"busy",
    c"short_buffer",
    c"internal",
];
const ERROR_BYTES: usize = 2048;

thread_local! {
    // A plain array, so that the host's threads are left with nothing to free.
    static LAST_ERROR: Cell<[u8; ERROR_BYTES]> = const { Cell::new([0; ERROR_BYTES]) };
}

pub(super) struct Failure {
    pub status: pcgm_status,
    pub text: Message,
}

pub(super) type Outcome<T = ()> = Result<T, Failure>;

/// Returns a [`Failure`] with a status and the arguments of `message!`.
macro_rules! fail {
    ($status:ident, $($text:tt)*) => {
        return Err($crate::ffi::status::Failure {
            status: $crate::ffi::$status,
            text: $crate::base::message!($($text)*),
        })
    };
}
pub(super) use fail;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid(_) => PCGM_INVALID,
            Error::Infeasible(_) => PCGM_INFEASIBLE,
            Error::OutOfMemory(_) => PCGM_OUT_OF_MEMORY,
            Error::TooLarge(_) => PCGM_TOO_LARGE,
            Error::Io(_) => PCGM_IO,
            Error::Format(_) => PCGM_FORMAT,
            Error::Stopped(_) => PCGM_STOPPED,
        };
        let text = match error {
            Error::Invalid(message) => message,
            Error::Infeasible(message) => message.after("infeasible: "),
            _ => error.to_string().into(),
        };
        Self { status, text }
    }
}

/// Turns a panic into a failure.
pub(super) fn contained<T>(body: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(bug(panic)))
}

#[cold]
fn bug(panic: Box<dyn Any + Send>) -> Failure {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    let cause = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    Failure { status: PCGM_INTERNAL, text: message!("a bug in pcgm: {cause}") }
}

/// Runs the body of an export, and keeps the text of its failure.
pub(super) fn guard(body: impl FnOnce() -> Outcome) -> pcgm_status {
    contained(body).map_or_else(remember, |()| PCGM_OK)
}

#[cold]
fn remember(Failure { status, text }: Failure) -> pcgm_status {
    let fits = |&end: &usize| text.is_char_boundary(end);
    let end = (0..=text.len().min(ERROR_BYTES - 1)).rfind(fits).unwrap_or(0);
    let mut bytes = [0; ERROR_BYTES];
    bytes[..end].copy_from_slice(&text.as_bytes()[..end]);
    LAST_ERROR.set(bytes);
    status
}

/// Why this thread's last failed call failed, in UTF-8. It stays until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn pcgm_last_error() -> *const c_char {
    LAST_ERROR.with(|bytes| bytes.as_ptr().cast())
}

/// The name of a status, such as "out_of_memory", or "unknown".
#[unsafe(no_mangle)]
pub extern "C" fn pcgm_status_name(status: pcgm_status) -> *const c_char {
    NAMES.get(status as usize).unwrap_or(&c"unknown").as_ptr()
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn pcgm_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
