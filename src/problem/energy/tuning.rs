//! The tuned numbers of the energies.

/// The rank of a sketch. A higher one makes early steps dearer and leaves fewer for the true
/// matrices (`benches/single_runs.py`).
pub const RANK: usize = 24;
/// Below this size a sketch saves less than it costs (`benches/single_runs.py`).
pub const LOW_RANK_FROM: usize = 160;
/// The share of the squared norm that a sketch must hold. It parts distances and wide kernels from
/// adjacency matrices (`benches/graphs.py`).
pub const LEAST_SHARE: f32 = 0.9;
/// Up to this share of entries that are not zero, a product by lists of edges is quicker than the
/// dense one (`benches/graphs.py`).
pub const SPARSE: f64 = 0.15;
/// The weight in a soft map below which a pair may be left out of such a product (`benches/matrices.py`).
pub const FAINT: f32 = 1e-4;
