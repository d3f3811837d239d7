//! The options of a shape match, checked and with every default filled in.

use super::result::Part;
use super::tuning::{FULL_SIZES, JUDGED_SAMPLES, PAPER_SIZES, parts};
use crate::base::{Matching, Result, invalid};
use crate::options::{Kernel, Metric, Mirror, Options, Protocol, Scale};

#[derive(Clone, Copy, Debug)]
pub(crate) struct ShapeSettings {
    pub protocol: Protocol,
    pub metric: Metric,
    pub kernel: Kernel,
    /// Each has a race of its own.
    pub matchings: &'static [Matching],
    /// `None` keeps orientation, where the shapes have one.
    pub mirror: Option<Mirror>,
    /// Which shapes the caller says are incomplete.
    pub part: Part,
    /// Whether one of them may turn out to be a part all the same.
    pub may_find_part: bool,
    /// Whether one of them may turn out to be fused to itself.
    pub may_find_joins: bool,
    /// The most two-way maps that a search on parts holds at once.
    pub most_seeds: usize,
    pub keep_scale: bool,
    pub start_size: usize,
    pub samples: usize,
}

impl ShapeSettings {
    pub fn new(options: &Options) -> Result<Self> {
        let paper = options.protocol == Protocol::Paper;
        let part = match (options.part_to_whole, options.matching) {
            (true, _) => Part::Source,
            (false, Matching::Partial) => Part::Both,
            (false, _) => Part::Neither,
        };
        let wholes = part == Part::Neither;
        let refusals = [
            (
                options.part_to_whole && options.matching == Matching::Partial,
                "matching is partial, but part_to_whole matches all of the source",
            ),
            (
                options.part_to_whole && options.matching == Matching::Bijective,
                "matching is bijective, but part_to_whole leaves some of the target unmatched",
            ),
            (
                !wholes && options.scale == Some(Scale::Remove),
                "scale is remove, but parts need both shapes in the same units",
            ),
            (
                paper && options.mirror.is_some_and(|mirror| mirror != Mirror::Allow),
                "the paper's protocol cannot tell left from right, so mirror must be allow",
            ),
            (paper && !wholes, "the paper's protocol has no part_to_whole or partial matching"),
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
                Matching::Auto if !paper => &[Matching::Bijective, Matching::OneSided],
                Matching::OneSided => &[Matching::OneSided],
                _ => &[Matching::Injective],
            },
            mirror: options.mirror.or(paper.then_some(Mirror::Allow)),
            part,
            may_find_part: wholes
                && !paper
                && options.matching != Matching::Bijective
                && options.scale != Some(Scale::Remove),
            may_find_joins: wholes
                && !paper
                && options.metric != Some(Metric::Euclidean)
                && options.start.is_none(),
            most_seeds: options.starts.unwrap_or(parts::STARTS).min(parts::MOST_STARTS),
            keep_scale: options.scale == Some(Scale::Keep),
            start_size: options.start_size.unwrap_or(start_size).min(samples),
            samples,
        })
    }

    /// How many samples a prepared shape holds the distances of.
    pub fn prepared_samples(&self) -> usize {
        self.samples.max(JUDGED_SAMPLES)
    }
}
