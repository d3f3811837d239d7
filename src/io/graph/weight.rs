//! The weight of an edge, in a cell or among its attributes.

use crate::io::rows::starts_attributes;

pub fn weight(cell: &str) -> Result<f64, String> {
    cell.parse().ok().filter(|weight: &f64| weight.is_finite()).ok_or_else(|| {
        format!("{cell:?} is not a weight like 1234.5; if it is none, add a header with \"source\" and \"target\"")
    })
}

/// The cells before those that NetworkX's attributes were split into, and those cells.
pub fn split_attributes<T: AsRef<str>>(cells: &[T]) -> (&[T], &[T]) {
    let start = cells.iter().position(|cell| starts_attributes(cell.as_ref()));
    cells.split_at(start.unwrap_or(cells.len()))
}

/// The weight in such `attributes` as `{'weight': np.float64(4.0), 'a': 1}`.
pub fn weight_among(attributes: &[&str]) -> Result<Option<f64>, String> {
    let words = attributes.iter().flat_map(|cell| cell.split([' ', ',', '{', '}', ':']));
    let mut words = words.filter(|word| !word.is_empty());
    let value = words.find(|word| word.trim_matches(['\'', '"']) == "weight").and(words.next());
    value.and_then(|value| value.trim_end_matches(')').rsplit('(').next()).map(weight).transpose()
}
