//! Allocation that fails with an error, where `vec!` would abort the host.

use super::{Error, Result, machine};

/// `length` zeros. The pages are not touched until they are used.
pub fn zeroed<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    let values = bytemuck::allocation::try_zeroed_vec(length);
    values.inspect(machine::prefer_large_pages).map_err(|()| refused(length, size_of::<T>()))
}

/// `length` copies of `value`.
pub fn filled<T: Clone>(length: usize, value: T) -> Result<Vec<T>> {
    let mut values = with_capacity(length)?;
    values.resize(length, value);
    Ok(values)
}

/// An empty vector with room for `capacity` items.
pub fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    reserve(&mut values, capacity)?;
    machine::prefer_large_pages(&values);
    Ok(values)
}

/// Makes room for `more` further items.
pub fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    values.try_reserve(more).map_err(|_| refused(values.len().saturating_add(more), size_of::<T>()))
}

#[cold]
fn refused(length: usize, item_bytes: usize) -> Error {
    let size = readable(length as f64 * item_bytes as f64);
    Error::OutOfMemory(format!("the system refused a block of {size}"))
}

pub(super) fn readable(bytes: f64) -> String {
    let units = ["bytes", "kB", "MB", "GB", "TB", "PB", "EB"];
    let power = ((bytes.max(1.0).log10() / 3.0) as usize).min(units.len() - 1);
    format!("{:.*} {}", power.min(1), bytes / 1000f64.powi(power as i32), units[power])
}
