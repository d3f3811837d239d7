//! What the alignment of scans reads of the options.

use super::tuning::SAMPLES;
use crate::options::{Mirror, Options, Scale};
use crate::registration::{SurfaceSettings, TurnLimits};

/// The options of [`align_scans`](super::align_scans).
pub fn scan_settings(options: &Options) -> SurfaceSettings {
    SurfaceSettings {
        samples: options.samples.unwrap_or(SAMPLES),
        scale: 1.0,
        fits_scale: options.scale == Some(Scale::Remove),
        on_curves: false,
        limits: TurnLimits::new(options, Mirror::Forbid, 3),
        seed: options.seed,
    }
}
