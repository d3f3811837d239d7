//! The tuned numbers of `align_scans`. Those of the search are in
//! `registration/surfaces/tuning.rs`.

/// About how many points each scan is thinned to. More resolve finer features, and time grows
/// nearly with the square (`benches/scans.py`).
pub const SAMPLES: usize = 3000;
/// The points that are drawn on a mesh whose vertices are fewer: its faces may be large.
pub const MESH_POINTS: usize = 60_000;
/// The source points that the last ICP, `overlap` and `rmse` rest on.
pub const PROBES: usize = 4000;
/// How far from the target a point pulls in each step of that ICP, in spacings. Without it,
/// clean samplings of a terrain end 1.6 times as far apart; on 3DLoMatch it gains nothing.
pub const THRESHOLDS: [f64; 5] = [0.7, 0.5, 0.5, 0.35, 0.35];
