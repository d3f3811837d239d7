//! The tuned numbers of the job. Those of its energies and its race are beside them.

/// Where no n×m matrix is held anyway, a smooth coupling has about this many entries at most.
pub const SMOOTH_ENTRIES: f64 = 1e7;
