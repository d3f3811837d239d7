//! The tuned numbers of landmark transfer. Lengths are at area 1.

/// A pair whose surfaces lie this close after a rigid motion is not matched as a bending one too,
/// which would take three times as long. The mouse skulls lie within 0.011 of each other.
pub(super) const SURELY_RIGID: f64 = 0.012;
/// Otherwise the bending match is taken if it distorts distances along the surface by less than
/// this share of what the fit does. More serves changes of pose, and less serves unlike bones.
/// It was set on 14 pairs of teeth, and 26 of FAUST and SHREC07.
pub(super) const BENDING_ADVANTAGE: f64 = 0.95;
/// On how many samples that distortion is measured: time against noise.
pub(super) const DISTORTION_SAMPLES: usize = 64;

/// An estimate this many median gaps from the consensus has half the weight. More averages the
/// templates' own errors better, and less resists a wrong template better. From five sound
/// templates, a plain mean does as well on the skulls.
pub(super) const OUTLYING: f64 = 2.5;

/// A landmark this far from its mesh is an error. No benchmark set it.
pub(super) const FAR: f64 = 0.08;
/// So is a mean gap above this.
pub(super) const FAR_ON_AVERAGE: f64 = 0.02;
/// So is a mean gap above this, if another frame or unit makes it [`EXPLAINED`] times smaller.
pub(super) const SUSPECT: f64 = 0.004;
/// See [`SUSPECT`].
pub(super) const EXPLAINED: f64 = 4.0;
