//! The tuned numbers of landmark transfer. Lengths are at area 1.

pub(super) mod parts;

/// A pair whose surfaces lie this close after a rigid motion is not matched as a bending one too,
/// which would take three times as long. The mouse skulls lie within 0.011 of each other.
pub(super) const SURELY_RIGID: f64 = 0.012;
/// Nor is a sure pair of bones whose survey costs less than this. On such teeth the fit is the better.
pub(super) const UNLIKE_BONES: f64 = -3.9;
/// Otherwise the bending match is taken if it distorts distances along the surface by less than
/// this share of what the fit does. More serves changes of pose, and less serves unlike bones.
/// It was set on 14 pairs of teeth, and 26 of FAUST and SHREC07.
pub(super) const BENDING_ADVANTAGE: f64 = 0.95;
/// Below this share it is taken even against a part that is missing, or a bone of the other side. People
/// in other poses have 0.2 to 0.5, cut femurs above 1, and teeth of opposite sides above 0.85.
pub(super) const CLEAR_BENDING: f64 = 0.7;
/// The step in the logarithm of that share that makes the bending match e times as likely.
pub(super) const ADVANTAGE_NOISE: f64 = 0.07;
/// The distortion at which a right map has half of its landmarks right, and the step that changes those
/// odds by e. People have up to 0.07, and unlike animals 0.12.
pub(super) const EVEN_DISTORTION: f64 = 0.12;
/// See [`EVEN_DISTORTION`].
pub(super) const DISTORTION_NOISE: f64 = 0.025;
/// On how many samples that distortion is measured: time against noise.
pub(super) const DISTORTION_SAMPLES: usize = 64;

/// An estimate this many median gaps from the consensus has half the weight. More averages the
/// templates' own errors better, and less resists a wrong template better. From five sound
/// templates, a plain mean does as well on the skulls.
pub(super) const OUTLYING: f64 = 2.5;
/// A template with less than this share of the surest one's confidence has no say in the position.
pub(super) const DISTRUSTED: f64 = 0.25;
/// The lead that one sure template more for a position than against it gives. No benchmark set it.
pub(super) const VOTE_LEAD: f64 = 2.0;

/// A landmark this far from its mesh is an error. No benchmark set it.
pub(super) const FAR: f64 = 0.08;
/// So is a mean gap above this.
pub(super) const FAR_ON_AVERAGE: f64 = 0.02;
/// So is a mean gap above this, if another frame or unit makes it [`EXPLAINED`] times smaller.
pub(super) const SUSPECT: f64 = 0.004;
/// See [`SUSPECT`].
pub(super) const EXPLAINED: f64 = 4.0;
/// The ratios between metres, inches, centimetres, millimetres and micrometres.
pub(super) const UNIT_RATIOS: [f64; 5] = [10.0, 25.4, 100.0, 1e3, 1e6];
/// Edges are cut to this length, so that a near vertex leads to the nearest face.
pub(super) const LONGEST_EDGE: f64 = 0.04;
