//! The tuned numbers for many scans. Lengths are in spacings of the thinned clouds.
//!
//! The rooms kitchen, lab and hotel1 of `benches/many.py` set them, and home1 was held out.

use crate::registration::surfaces::tuning::Effort;

// Which pairs are matched.

/// A glance at a pair takes about a fortieth of the time of `align_scans`.
pub const GLANCE: Effort = Effort {
    candidates: 1200,
    anchors: 100,
    enough: (20, 5.0),
    refinements: &[(3, 250, &[2.5, 1.5, 1.0])],
};
/// The points that it looks at, and the share of the distinctive ones that they are taken from.
pub const KEYPOINTS: (usize, f64) = (600, 0.7);
/// The pairs that are glanced at for each scan: at first, and at most in each later round.
pub const GLANCES: (usize, usize) = (6, 4);
/// The points by which a scan is compared with all others, and about how many of theirs they meet in all.
pub const SKETCH: (usize, usize) = (48, 30_000);
/// The later rounds, and the pairs that each of them matches thoroughly, for each scan.
pub const ROUNDS: (usize, f64) = (6, 0.4);
/// The most of those that lead out of one group in a round.
pub const TRIES: usize = 4;
/// The best poses of a pair that are proposed.
pub const PROPOSALS: usize = 3;

// Joining.

/// The log odds of a link between two groups: a constant, and the weights of the best odds of a pair that
/// agrees with it, of the log of the number of those, of the log of its clearance and of the share that it
/// explains. They are near those of a logistic regression on 1,025 links in rooms and parts of rooms.
pub const ODDS: [f64; 5] = [-3.3, 1.0, 1.45, 2.5, 5.5];
/// The log odds that join two groups while more pairs may still be matched.
pub const SURE: f64 = 3.0;
/// A link with lower odds is not looked at, and none gains more than the second number by that look.
pub const LOOKS: (f64, f64) = (-8.0, 6.0);
/// It is looked at again once the pairs of scans between its groups have grown by this factor.
pub const STALE: f64 = 1.5;
/// Two motions of a scan are one answer if its points end this near each other, on average.
pub const SAME_POSE: f64 = 5.0;
/// The most pairs of scans that are checked when two groups meet, the points of each, and the
/// thresholds of their ICP.
pub const CONTACTS: (usize, usize, &[f64]) = (10, 250, &[4.0, 3.0, 2.0, 1.5, 1.0, 1.0]);
/// The points that tell whether two scans meet, and how near the other they must come.
pub const TOUCH: (usize, f64) = (48, 3.0);
/// The share of those from which they do.
pub const TOUCHING: f64 = 0.08;

// The joint fit.

/// The scans that each is fitted to, at most, and the points of each pair.
pub const NEIGHBOURS: (usize, usize) = (12, 300);
/// The thresholds of its steps: first toward the pairs' own motions, and then of ICP.
pub const THRESHOLDS: [&[f64]; 2] = [&[12.0, 6.0, 4.0], &[2.5, 1.5, 1.0, 1.0, 0.7, 0.5]];
