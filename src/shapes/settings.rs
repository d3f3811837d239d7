//! The options of a shape match, checked and with every default filled in.

use super::tuning::{FULL_SIZES, JUDGED_SAMPLES, PAPER_SIZES};
use crate::base::{Matching, Result, invalid};
use crate::options::{Kernel, Metric, Mirror, Options, Protocol, Scale};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub protocol: Protocol,
    pub metric: Metric,
    pub kernel: Kernel,
    /// Each has a race of its own.
    pub matchings: &'static [Matching],
    /// `None` keeps orientation, where the shapes have one.
    pub mirror: Option<Mirror>,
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
            mirror: options.mirror.or(paper.then_some(Mirror::Allow)),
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
}
