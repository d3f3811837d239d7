//! The caller's pointers, checked and turned into references.

use std::ffi::{CStr, CString};
use std::mem::MaybeUninit;
use std::path::PathBuf;

use libc::c_char;

use super::status::{Outcome, fail};

pub fn require<T>(pointer: *const T, name: &str) -> Outcome {
    if pointer.is_null() {
        fail!(PCGM_INVALID, "{name} is null");
    }
    if !pointer.is_aligned() {
        fail!(PCGM_INVALID, "{name} is not aligned to {} bytes", align_of::<T>());
    }
    Ok(())
}

/// Checks a struct that starts with its own size.
pub unsafe fn require_struct<T>(pointer: *const T, name: &str) -> Outcome {
    require(pointer, name)?;
    let (given, least) = (unsafe { pointer.cast::<usize>().read() }, size_of::<T>());
    if given < least {
        fail!(PCGM_INVALID, "{name}.struct_size is {given}, but must be at least {least}");
    }
    Ok(())
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    require(pointer, name)?;
    let bytes = unsafe { CStr::from_ptr(pointer) };
    bytes.to_str().or_else(|_| fail!(PCGM_INVALID, "{name} is {bytes:?}, which is not UTF-8"))
}

/// A path in the system's own bytes, or on Windows in UTF-8.
pub unsafe fn path(pointer: *const c_char) -> Outcome<PathBuf> {
    #[cfg(unix)]
    {
        use std::os::unix::ffi::OsStrExt;
        require(pointer, "path")?;
        Ok(std::ffi::OsStr::from_bytes(unsafe { CStr::from_ptr(pointer) }.to_bytes()).into())
    }
    #[cfg(not(unix))]
    unsafe { text(pointer, "path") }.map(PathBuf::from)
}

pub unsafe fn output<'a, T>(pointer: *mut T, name: &str) -> Outcome<&'a mut MaybeUninit<T>> {
    require(pointer, name)?;
    Ok(unsafe { &mut *pointer.cast() })
}

/// Writes the field `name` to a buffer of `length` items, if it fits.
pub unsafe fn fill<T>(
    (buffer, length): (*mut T, usize),
    name: &str,
    values: impl ExactSizeIterator<Item = T>,
) -> Outcome {
    let count = values.len();
    if length < count {
        fail!(PCGM_SHORT_BUFFER, "length is {length}, but {name} needs {count}");
    }
    if count > 0 {
        require(buffer, "buffer")?;
    }
    values.enumerate().for_each(|(at, value)| unsafe { buffer.add(at).write(value) });
    Ok(())
}

/// The library's own text, which holds no NUL, for C.
pub fn c_string(text: impl Into<Vec<u8>>) -> CString {
    CString::new(text).unwrap_or_default()
}
