use crate::base::{Matching, Matrix};
use crate::options::{Candidates, EnergyKind, Options, Scale, Strategy};
use crate::solve::Constraints;

/// What the searches on bare matrices read from the options.
#[derive(Clone, Copy)]
pub struct GraphSettings<'a> {
    pub matching: Matching,
    pub energy: EnergyKind,
    pub linear: Option<&'a Matrix>,
    pub fixed: &'a [[u32; 2]],
    pub start: Option<&'a [u32]>,
    pub strategy: Strategy,
    pub starts: Option<usize>,
    pub start_size: Option<usize>,
    pub seed: u64,
    pub candidates: Option<&'a Candidates>,
    /// Of the source and of the target.
    pub descriptors: [Option<&'a Matrix>; 2],
    pub tolerance: Option<f64>,
    /// Whether a partial matching allows for different units. A tolerance says that they are known.
    pub fits_scale: bool,
    /// Whether the graphs stand in for ones with huge values, whose own search is still to come.
    pub is_narrowed: bool,
}

impl<'a> GraphSettings<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            matching: options.matching,
            energy: options.energy,
            linear: options.linear.as_deref(),
            fixed: &options.fixed,
            start: options.start.as_deref(),
            strategy: options.strategy,
            starts: options.starts,
            start_size: options.start_size,
            seed: options.seed,
            candidates: options.candidates.as_ref(),
            descriptors: [
                options.source_descriptors.as_deref(),
                options.target_descriptors.as_deref(),
            ],
            tolerance: options.tolerance,
            fits_scale: options
                .scale
                .map_or(options.tolerance.is_none(), |scale| scale == Scale::Remove),
            is_narrowed: false,
        }
    }

    pub fn constraints(&self) -> Constraints<'a> {
        Constraints { linear: self.linear, fixed: self.fixed, start: self.start }
    }
}
