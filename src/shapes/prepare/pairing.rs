//! Two prepared shapes, and all that a match of them works from.

use std::borrow::Cow;

use super::guides::{self, Guides};
use super::patches::Patches;
use super::prepared::PreparedShape;
use super::side::{Side, TwoWayMap};
use crate::base::{Matching, Result, Run, UNMATCHED, invalid, inverse_map};
use crate::options::{Mirror, Options, Protocol};
use crate::problem::Pairwise;
use crate::shapes::result::Part;
use crate::shapes::settings::ShapeSettings;
use crate::shapes::tuning::{PAPER_STARTS, STARTS, parts};

/// With units kept, a source that is this many times the target's size, or its fraction, must be in
/// other units.
const MOST_RATIO: f64 = 100.0;
const MOST_RATIO_OF_A_PART: f64 = 2.0;

pub(crate) struct Pairing<'a> {
    pub sides: [Side<'a>; 2],
    pub settings: ShapeSettings,
    pub options: &'a Options,
    pub guides: Guides,
    /// The values that a two-way map's `mirrored` may have.
    pub handedness: &'static [bool],
    /// Whether both are sheets, of which just one was turned over to face outward. A reflection
    /// then keeps the orientation that the caller's faces have.
    is_rewound: bool,
}

impl<'a> Pairing<'a> {
    pub fn new(
        shapes: [&'a PreparedShape; 2],
        options: &'a Options,
        settings: ShapeSettings,
        run: &Run,
    ) -> Result<Self> {
        for (shape, name) in shapes.iter().zip(["source", "target"]) {
            let (sampled, metric) = (&shape.sampled, settings.metric);
            if sampled.metric != metric {
                return Err(invalid!(
                    "metric is {metric}, but {name} was prepared as {}",
                    sampled.metric
                ));
            }
            let (asked, held) = (settings.samples, sampled.count());
            if held < asked.min(shape.shape.positions.len()) {
                return Err(invalid!("samples is {asked}, but {name} was prepared with {held}"));
            }
        }
        let ratio = if settings.keep_scale || settings.part != Part::Neither {
            shapes[0].shape.scale / shapes[1].shape.scale
        } else {
            1.0
        };
        let most = if settings.part == Part::Source { MOST_RATIO_OF_A_PART } else { MOST_RATIO };
        if !(MOST_RATIO.recip()..=most).contains(&ratio) {
            return Err(invalid!(
                "source has {:.3e} times the area of target, but parts and scale = keep need both in \
                 the same units, and with part_to_whole the part must be the source",
                ratio * ratio
            ));
        }
        let sides = [Side::new(shapes[0], ratio), Side::new(shapes[1], 1.0)];
        let guides = guides::gather(&sides, options, run)?;

        let [first, second] = shapes.map(|shape| &shape.outline);
        let are_sheets = first.is_sheet && second.is_sheet;
        let turned = first.is_turned_over.zip(second.is_turned_over);
        let is_rewound = are_sheets && turned.is_some_and(|(first, second)| first != second);
        let may_curl = are_sheets && first.is_developable && second.is_developable;
        let handedness: &[bool] = match settings.mirror {
            Some(Mirror::Require) => &[true],
            Some(Mirror::Allow) => &[false, true],
            None if may_curl => &[false, true],
            _ if is_rewound => &[false, true],
            _ => &[false],
        };
        Ok(Self { sides, settings, options, guides, handedness, is_rewound })
    }

    pub fn shapes(&self) -> [&'a PreparedShape; 2] {
        self.sides.each_ref().map(|side| side.prepared)
    }

    /// Whether `two_way` turns the caller's left into right.
    pub fn is_mirror_image(&self, two_way: &TwoWayMap) -> bool {
        let was_asked = matches!(self.settings.mirror, Some(Mirror::Allow | Mirror::Require));
        two_way.mirrored && (was_asked || !self.is_rewound)
    }

    /// How many starts a search has, unless the caller says.
    pub fn usual_starts(&self) -> usize {
        match self.settings.protocol {
            Protocol::Paper => PAPER_STARTS,
            Protocol::Full if !self.are_wholes() => self.handedness.len() * parts::STARTS,
            Protocol::Full => self.handedness.len() * STARTS,
        }
    }

    pub fn starts(&self) -> usize {
        let starts = self.options.starts.unwrap_or(self.usual_starts());
        if self.are_wholes() { starts } else { starts.min(parts::MOST_STARTS) }
    }

    pub fn are_wholes(&self) -> bool {
        self.settings.part == Part::Neither
    }

    /// Whether all of side `own` has a partner, but not all of the other.
    pub fn lies_inside(&self, own: usize) -> bool {
        self.settings.part == [Part::Source, Part::Target][own]
    }

    pub fn smaller_side(&self) -> usize {
        usize::from(!self.lies_inside(0) && self.sides[0].scale > self.sides[1].scale)
    }

    /// How many samples of each side a round of `size` has.
    pub fn sizes(&self, size: usize) -> [usize; 2] {
        let [n, m] = self.sample_counts();
        [size.min(n).min(m); 2]
    }

    pub fn sample_counts(&self) -> [usize; 2] {
        self.sides.each_ref().map(|side| side.sampled.count())
    }

    pub fn node_counts(&self) -> [usize; 2] {
        self.sides.each_ref().map(|side| side.nodes.len())
    }

    /// For each side, the share of the area that is nearest to each of the first `sizes` nodes.
    pub fn shares(&self, sizes: [usize; 2]) -> [Vec<f32>; 2] {
        [0, 1].map(|s| self.sides[s].shares(sizes[s]))
    }

    /// The same pair as if the caller had given no landmarks.
    pub fn without_landmarks(&self) -> Self {
        Self { sides: self.sides.clone(), guides: self.guides.without_landmarks(), ..*self }
    }

    /// Patches over the first `sizes` nodes of each side.
    pub fn patches(&self, radius: f32, sizes: [usize; 2], run: &Run) -> Result<[Patches; 2]> {
        let of = |own: usize| Patches::new(&self.sides[own], radius, sizes[own], run);
        Ok([of(0)?, of(1)?])
    }

    /// The concave solver's problem on the first `sizes` samples.
    pub fn energy(
        &self,
        matching: Matching,
        sizes: [usize; 2],
        run: &Run,
    ) -> Result<Pairwise<'static>> {
        let kernel = |s: usize| {
            let side = &self.sides[s];
            side.sampled.kernel(self.settings.kernel, sizes[s], side.scale.into(), run)
        };
        let (a, b) = (kernel(0)?, kernel(1)?);
        let linear = self.guides.linear_term(&a, sizes, run)?.map(Cow::Owned);
        Pairwise::new(Cow::Owned(a), Cow::Owned(b), linear, self.options.energy, matching, run)?
            .accelerated(run)
    }

    /// The two-way map of a `map` into the first `targets` samples. A target that the map misses
    /// goes back with the nearest one that it hits.
    pub fn both_ways(&self, map: Vec<u32>, targets: usize, mirrored: bool) -> TwoWayMap {
        let mut back = inverse_map(&map, targets);
        for (target, source) in (0..).zip(&mut back).filter(|(_, source)| **source == UNMATCHED) {
            let gap = |&i: &usize| self.sides[1].distance(map[i], target).to_bits();
            *source = (0..map.len()).min_by_key(gap).unwrap_or(0) as u32;
        }
        TwoWayMap { maps: [map, back], mirrored }
    }

    /// The root mean square distance between the images of the first samples under two maps from
    /// the source, as a share of its size.
    pub fn separation(&self, first: &[u32], second: &[u32]) -> f32 {
        self.separation_on(1, first, second) / self.sides[0].scale
    }

    /// The root mean square distance between the first entries of two maps to side `own`.
    pub fn separation_on(&self, own: usize, first: &[u32], second: &[u32]) -> f32 {
        const COMPARED: usize = 60;
        let (side, images) = (&self.sides[own], first.iter().zip(second).take(COMPARED));
        let squares = images.map(|(&j, &l)| side.distance(j, side.sample_at(l)).powi(2));
        (squares.sum::<f32>() / first.len().min(COMPARED) as f32).sqrt()
    }

    /// The geometric mean of the two sizes. It shrinks more slowly than a part does, as the
    /// features that a part shows are no smaller than the whole's.
    pub fn unit(&self) -> f32 {
        self.sides[0].scale.sqrt()
    }
}
