//! Collections and landmarks, on generated lumps whose true correspondence is known.

mod bad_input;
mod bones;
mod fuzz;
mod landmarks;
mod lumps;
mod mirror_images;
#[path = "../support/mutation.rs"]
mod mutation;
mod outputs;
mod resuming;
mod shape_space;
mod stored_format;
mod study;
mod synchronisation;
