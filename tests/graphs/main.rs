//! Graphs that are not concave, partial matching of matrices, and quadratic assignment.

mod copies;
mod huge_values;
mod large;
mod limits;
mod networks;
mod partial;
mod path;
mod qap;
#[allow(dead_code)]
#[path = "../solver/reference.rs"]
mod reference;
