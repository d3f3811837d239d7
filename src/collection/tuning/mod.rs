//! The tuned numbers of a collection. Lengths are at area 1. Unless another benchmark is named,
//! they were chosen on the teeth of `benches/collection.py`.
//!
//! "Without" gives what was measured with that stage off on every third tooth, where the error of
//! landmarks is 0.0721 by the motions and 0.052 by the points, and 0.080 by points that are not
//! fitted. A number with no figure has not been measured alone.

pub(super) mod survey;

/// How many nodes stand for a surface, unless there are more samples. More resolve finer
/// differences, and cost memory. Stored pairs hold node numbers, so it cannot change.
pub(super) const NODES: usize = 2500;
/// Discs of this radius about the nodes cover the surface. It follows from [`NODES`]. Without discs,
/// one more of 24 teeth gets the wrong genus.
pub(super) const DISC_RADIUS: f64 = 0.015;
/// At how many nodes the distance between two surfaces is measured: time against noise.
pub(super) const PROBES: usize = 250;
/// The radius over which the displacements of matched samples are averaged: detail against the noise
/// of sampling. Without it, points that are not fitted have 0.093.
pub(super) const SMOOTHING_RADIUS: f64 = 0.4;

// The race of a rigid pair. More of each finds the best motion more often, and takes longer.

/// How many starts descend.
pub(super) const STARTS: usize = 12;
/// On how many samples they descend. Without the descent: 0.0723, and 84 pairs are replaced and not
/// 70.
pub(super) const START_SIZE: usize = 48;
/// How many motions survive a round.
pub(super) const SURVIVORS: usize = 6;
/// Rough fits within this factor of the best are fitted closely too. Without them, 103 pairs are
/// replaced.
pub(super) const CLOSE_CALL: f64 = 1.1;
/// The fit that ranks the survivors.
pub(super) const ROUGH_FIT: Precision = Precision { probes: 48, least_gain: 0.03 };
/// The fit that gives the dissimilarity.
pub(super) const CLOSE_FIT: Precision = Precision { probes: PROBES, least_gain: 0.005 };

/// How hard a rigid fit tries.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    /// The most nodes of either shape at which the distance is measured.
    pub probes: usize,
    /// It ends at the first step that gains less than this share.
    pub least_gain: f64,
}

// What counts as one answer. Wider margins replace less, and narrower ones restart sound pairs.

/// Motions less than 30° apart are the same but for detail.
pub(super) const AGREEING_COSINE: f64 = 0.866;
/// So are maps between bending shapes whose images lie this close on average. No benchmark set it.
pub(super) const AGREEING_GAP: f64 = 0.12;

// Synchronisation.

/// How many neighbours of either shape give a route. More outvote more, but are less alike. Among
/// all teeth, routes replace one pair that the poses do not; bending shapes have only routes.
pub(super) const NEIGHBOURS: usize = 4;
/// Between unlike shapes a wrong alignment may fit a little better than the right one. What most
/// routes agree on is taken if it fits worse by no more than this factor. At 1: 0.090, with 6.7% of
/// the pairs far off.
pub(super) const CONSENSUS_MARGIN: f64 = 1.3;

// Mirror images. A shape's asymmetry is its distance from its own mirror image. Higher bars mirror
// fewer symmetric shapes on noise, and miss more true mirror images of nearly symmetric ones.

/// An asymmetry that no noise explains. The mouse skulls have up to 0.005, and a quarter of the
/// teeth, picked blindly, had 0.027 or more.
pub(super) const PLAIN_ASYMMETRY: f64 = 0.022;
/// The distance that the choice of nodes alone may put between copies of a smooth shape.
pub(super) const SAMPLING_NOISE: f64 = 0.001;
/// How many times the noise an asymmetry must be, where one pair is all the evidence. Noisy copies
/// of a symmetric ring set this and the next.
pub(super) const DECISIVE_FOR_A_PAIR: f64 = 3.0;
/// The same for a very large collection.
pub(super) const DECISIVE_FOR_MANY: f64 = 1.4;

// The study's flags. Lower limits find more faults, and flag more sound shapes. These flag none
// of the 30 skulls, but do flag one with a fifth cut off. Of the 116 teeth, one counts as broken, and
// the two most alike as duplicates.

/// A shape is broken if it fits the template this many times worse than the median shape,
pub(super) const BROKEN_MISFIT: f64 = 2.5;
/// and worse than this.
pub(super) const LEAST_BROKEN_MISFIT: f64 = 0.003;
/// Two shapes are one if their Procrustes distance is this share of that between neighbours,
pub(super) const DUPLICATE_GAP: f64 = 0.3;
/// or below this.
pub(super) const IDENTICAL: f64 = 5e-4;
/// A shape this many times larger or smaller than the median is in another unit. The nearest two
/// units differ by 10.
pub(super) const OTHER_UNIT: f64 = 6.0;
