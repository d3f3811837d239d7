//! Graphs that are not concave, partial matching of matrices, and quadratic assignment.

mod copies;
mod hints;
mod huge_values;
mod large;
mod lattices;
mod limits;
mod networks;
mod partial;
mod path;
mod qap;
#[allow(dead_code)]
#[path = "../solver/reference.rs"]
mod reference;
