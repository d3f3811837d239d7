//! Mesh and landmark files.

mod appearance;
mod bad_files;
mod clouds;
mod creature;
mod formats;
mod frames;
mod fuzz;
mod graphs;
mod landmarks;
#[path = "../support/mutation.rs"]
mod mutation;
mod polygons;
mod samples;
mod tables;
mod writing;
