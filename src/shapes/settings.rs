//! The options of a shape match, checked and with every default filled in.

use super::prepare::sampled::{NODES, Sampled};
use crate::base::{Matching, Result, invalid};
use crate::descent::Descent;
use crate::options::{Kernel, Metric, Mirror, Options, Protocol, Scale};

/// Samples in the first and the last round of the race.
const FULL_SIZES: [usize; 2] = [40, 120];
const PAPER_SIZES: [usize; 2] = [300, 1500];
/// Candidates are refined and judged on at least this many samples.
const JUDGED_SAMPLES: usize = 400;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub protocol: Protocol,
    pub metric: Metric,
    pub kernel: Kernel,
    /// Each has a race of its own.
    pub matchings: &'static [Matching],
    /// The values that `mirrored` may have.
    pub handedness: &'static [bool],
    pub part: bool,
    pub keep_scale: bool,
    pub start_size: usize,
    pub samples: usize,
}

impl Settings {
    pub fn new(options: &Options) -> Result<Self> {
        let (paper, part) = (options.protocol == Protocol::Paper, options.part_to_whole);
        let refusals = [
            (
                options.matching == Matching::Partial,
                "matching is partial; shapes take part_to_whole",
            ),
            (
                part && options.matching == Matching::Bijective,
                "matching is bijective, but part_to_whole leaves some of the target unmatched",
            ),
            (
                part && options.scale == Some(Scale::Remove),
                "scale is remove, but part_to_whole needs both shapes in the same units",
            ),
            (
                paper && options.mirror.is_some_and(|mirror| mirror != Mirror::Allow),
                "the paper's protocol cannot tell left from right, so mirror must be allow",
            ),
            (paper && part, "the paper's protocol has no part_to_whole"),
        ];
        if let Some((_, message)) = refusals.iter().find(|refusal| refusal.0) {
            return Err(invalid!("{message}"));
        }
        let [start_size, samples] = if paper { PAPER_SIZES } else { FULL_SIZES };
        let samples = options.samples.unwrap_or(samples.max(options.start_size.unwrap_or(0)));
        let default_mirror = if paper { Mirror::Allow } else { Mirror::Forbid };
        Ok(Self {
            protocol: options.protocol,
            metric: options.metric.unwrap_or(Metric::Geodesic),
            kernel: options.kernel.unwrap_or(if paper { Kernel::Distance } else { Kernel::C31 }),
            matchings: match options.matching {
                // A bijection covers the target, but forces limbs of unlike sizes out of place.
                Matching::Auto if !paper && !part => &[Matching::Bijective, Matching::OneSided],
                Matching::Auto if part => &[Matching::OneSided],
                Matching::OneSided => &[Matching::OneSided],
                _ => &[Matching::Injective],
            },
            handedness: match options.mirror.unwrap_or(default_mirror) {
                Mirror::Forbid => &[false],
                Mirror::Allow => &[false, true],
                Mirror::Require => &[true],
            },
            part,
            keep_scale: part || options.scale == Some(Scale::Keep),
            start_size: options.start_size.unwrap_or(start_size).min(samples),
            samples,
        })
    }

    /// How many samples a prepared shape holds the distances of.
    pub fn prepared_samples(&self) -> usize {
        self.samples.max(JUDGED_SAMPLES)
    }

    /// In how many directions a coupling has a map.
    pub fn directions(&self) -> usize {
        if self.part { 1 } else { 2 }
    }

    /// The peak, in bytes, of matching prepared shapes with `vertices` between them.
    pub fn memory(&self, vertices: usize, threads: usize) -> f64 {
        let samples = self.prepared_samples();
        let descents = threads.min(16) as f64 * Descent::bytes(samples, samples);
        let refinement = 4e3 * NODES.max(samples) as f64;
        2.0 * Sampled::memory(samples) + descents + refinement + 160.0 * vertices as f64
    }
}
